//! The rewriter on damaged IR. It must neither panic nor let an access through.

use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

use super::{Reason, Rewritten, Variant, rewrite};
use crate::cpp::{class::Class, discover, unit::Unit};

const SAMPLE: &str = include_str!("sample.ll");

/// Both variants of each class in `ir`.
fn rewritten(ir: &str) -> Vec<Rewritten> {
    let units = [Unit::new(ir.to_owned(), "# 1 \"sample.cpp\"\n".to_owned())];
    let classes = discover::classes(&units[0], 0).into_iter().flatten();
    let both =
        |class: Class| [Variant::Fast, Variant::Checked].map(|it| rewrite(&units, &class, class.descriptor.fields, it));
    classes.flat_map(both).collect()
}

/// The rewritten functions load and store only through host addresses that the rewriter itself has made, and call
/// nothing of the input's by name.
fn assert_confined(ir: &str) {
    let functions = ir.split("\ndefine ").filter(|text| text.split('(').next().is_some_and(|it| it.contains(" @f")));
    let numbered = functions.filter(|text| text.split(" @f").nth(1).is_some_and(|it| it.starts_with(char::is_numeric)));
    for line in numbered.flat_map(|text| text.lines().take_while(|line| *line != "}")) {
        for (at, _) in line.match_indices("ptr %") {
            let name = line[at + 4..].split([',', ')', ' ']).next().unwrap();
            assert!(name.starts_with("%t") || name == "%cx" || name.ends_with(".memory"), "{line}");
        }
        assert!(!line.contains(" asm ") && !line.contains("inttoptr") && !line.contains("@_Z"), "{line}");
    }
}

#[test]
fn the_sample_is_understood() {
    let copies = rewritten(SAMPLE);
    assert_eq!(copies.len(), 2);
    for copy in copies {
        assert!(!copy.reasons.iter().any(|it| matches!(it, Reason::Unsupported(_) | Reason::Undefined(_))));
        assert!(copy.ir.contains("@f1(") && copy.sites.iter().any(|site| (site.line, site.column) == (9, 12)));
        assert_confined(&copy.ir);
    }
}

#[test]
fn an_unknown_instruction_is_refused_and_not_copied() {
    for unknown in
        ["va_arg ptr %6, half", "load atomic half, ptr %6 seq_cst, align 2", "call half @llvm.new.f16(ptr %6)"]
    {
        let copies = rewritten(&SAMPLE.replace("load half, ptr %15, align 2", unknown));
        assert!(
            copies.iter().all(|copy| copy.reasons.iter().any(|it| matches!(it, Reason::Unsupported(_)))),
            "{unknown}"
        );
        assert!(!copies[0].ir.contains(&unknown[..11]), "{unknown}");
    }
}

#[test]
fn mutations_are_survived() {
    const ODD: [&str; 12] =
        ["", "(", "[", "{", "\"", "é", "4294967295", "-9223372036854775808", "%class.Sample", "!1", "i0", "\n}\n"];
    let words: Vec<_> = SAMPLE.split_inclusive([' ', '\n', '(', ',']).collect();
    let mut copies = 0;
    for seed in 0..1500 {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut below = |limit: usize| generator.next_u64() as usize % limit;
        let mut mutant = words.clone();
        for _ in 0..1 + below(4) {
            let (at, other) = (below(mutant.len()), below(mutant.len()));
            match below(4) {
                0 => mutant[at] = ODD[below(ODD.len())],
                1 => mutant[at] = mutant[other],
                2 => mutant.insert(at, ODD[below(ODD.len())]),
                _ => mutant.swap(at, other),
            }
        }
        for copy in rewritten(&mutant.concat()) {
            assert_confined(&copy.ir);
            copies += 1;
        }
    }
    assert!(copies > 1500, "most mutants should still have a class to rewrite, but there were {copies} copies");
}
