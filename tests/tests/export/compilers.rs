//! What a compiler for a 32-bit target makes of the exports.

use vertex_runtime::{export, registry, target::Target, vertex::Instance};

use crate::{clang::compile, declared_in, exported, library};

const BY_HAND: &str = include_str!("cpp/by_hand.cpp");
/// A tile's compiler does not unroll these loops, nor make vectors of them.
const OPTIMISED: &str = "-D__IPU__ -O2 -S -fno-unroll-loops -fno-vectorize";

fn exportable(mut instances: Vec<&'static Instance>) -> Vec<&'static Instance> {
    instances.retain(|&instance| {
        !instance.name().starts_with("user::") || export::codelets(&[instance], Target::Ipu2).is_ok()
    });
    instances
}

#[test]
#[ignore = "needs clang"]
fn every_export_compiles_without_a_warning_for_a_tile_and_for_the_cpu() {
    let others = ["plain_loops", "examples", "export/cases", "integers.rs"].map(declared_in).concat();
    let text = exported(&[library(), exportable(others)].concat()).text;
    compile(&text, "-D__IPU__ -S -emit-llvm");
    compile(&text, "-fsyntax-only");
    // A random expression may well compare a variable with itself.
    compile(
        &exported(&declared_in("expressions.rs")).text,
        "-D__IPU__ -fsyntax-only -Wno-tautological-compare -Wno-self-assign",
    );
}

/// A file for one vertex has only some of the support code, which must still be all that it needs.
#[test]
#[ignore = "needs clang"]
fn each_family_compiles_by_itself() {
    let all = [library(), exportable(declared_in("users.rs"))].concat();
    for family in all.chunk_by(|a, b| a.descriptor().family == b.descriptor().family) {
        compile(&exported(&family[..1]).text, "-D__IPU__ -fsyntax-only");
    }
}

/// The instructions of the loop that has `marker` and the fewest of them, among the loops that are one block.
fn hot_loop<'a>(assembly: &'a str, function: &str, marker: &str) -> Vec<&'a str> {
    let start = assembly
        .lines()
        .skip_while(|line| !(line.starts_with("_Z") && line.contains(function) && line.contains("compute")));
    let lines: Vec<_> = start.take_while(|line| !line.starts_with(".Lfunc_end")).collect();
    let blocks = lines.iter().enumerate().filter(|(_, line)| line.starts_with(".LBB")).filter_map(|(at, line)| {
        let label = line.split(':').next()?;
        let block = lines[at + 1..].iter().take_while(|line| !line.starts_with(".LBB"));
        let instructions: Vec<_> =
            block.map(|line| line.trim()).filter(|line| line.starts_with(char::is_alphabetic)).collect();
        let end = instructions.iter().position(|line| line.starts_with('b') && line.ends_with(label))?;
        Some(instructions[..=end].to_vec())
    });
    let hot = blocks.filter(|block| block.iter().any(|line| line.starts_with(marker))).min_by_key(Vec::len);
    hot.unwrap_or_else(|| panic!("{function} has no loop with {marker}:\n{}", lines.join("\n")))
}

#[test]
#[ignore = "needs clang"]
fn hot_loops_are_within_a_quarter_of_those_written_by_hand() {
    let by_hand = compile(BY_HAND, OPTIMISED);
    let families = [
        ("ScalarMultiply1D", "ScalarMultiply1D<half,float>", "vcvt.f16.f32"),
        ("ReduceAdd", "ReduceAdd<half,half,false,false>", "vcvt.f32.f16"),
        ("NormaliseImage", "NormaliseImage<half,half>", "vcvt.f16.f32"),
        ("LayerNormApply", "LayerNormApply", "vcvt.f16.f32"),
        ("ScaledAdd2D", "ScaledAdd2D<half,half,half,false>", "vcvt.f16.f32"),
        ("BinaryOp1D", "BinaryOp1D<popops::expr::BinaryOpType::ADD,half>", "vadd.f16\td"),
    ];
    for (family, name, marker) in families {
        let assembly = compile(&exported(&[registry::find(name).unwrap()]).text, OPTIMISED);
        let (ours, theirs) = (hot_loop(&assembly, family, marker), hot_loop(&by_hand, family, marker));
        println!("{family}: {} instructions, and {} by hand", ours.len(), theirs.len());
        assert!(4 * ours.len() <= 5 * theirs.len(), "{family}: {ours:#?} against {theirs:#?}");
    }
}

/// Arm forgives a misaligned access, and a tile does not. So the alignments are read from the compiler's IR.
#[test]
#[ignore = "needs clang"]
fn declared_alignments_reach_every_vector_access() {
    for name in ["ScalarMultiply1D<half,float>", "ScalarMultiply2D<half,float>", "ReduceAdd<half,half,false,false>"] {
        let exported = exported(&[registry::find(name).unwrap()]);
        let ir = compile(&exported.text, &format!("{OPTIMISED} -emit-llvm"));
        let accesses: Vec<_> =
            ir.lines().filter(|line| line.contains("load <4 x half>") || line.contains("store <4 x half>")).collect();
        assert!(accesses.len() >= 2 && accesses.iter().all(|line| line.contains("align 8")), "{name}: {accesses:#?}");
        assert_eq!(exported.warnings, []);
    }
}
