//! Names, symbols, fields and `assembly` flags, against what PopLibs 3.4 declares.

use vertex_runtime::{export, prelude::*, registry};

/// The exported class on one line: its constraints, name and base, and then its data members.
fn class(name: &str) -> String {
    let text = export::cpp(&[registry::find(name).unwrap()], Target::Ipu2).unwrap();
    let (_, class) = text.split_once("template <>\nclass ").unwrap();
    let code = class.lines().map(|line| line.split("//").next().unwrap().trim()).take_while(|line| *line != "};");
    let members = code.filter(|line| !line.ends_with(");") && !line.starts_with("static"));
    let members: Vec<_> = members.filter_map(|line| line.strip_suffix(';').or(line.strip_suffix(" {"))).collect();
    members.join("; ").replace("VectorLayout::", "").replace("VectorListLayout::", "").replace("const ", "")
}

fn cast_class(family: &str, (src, src_align): (&str, usize), (dst, dst_align): (&str, usize)) -> String {
    let base = if family == "Cast1D" { "MultiVertex" } else { "Vertex" };
    let metadata = if [src, dst].contains(&"quarter") { "; Input<unsigned char> metadata" } else { "" };
    format!(
        "[[poplar::constraint(\"elem(*src) != elem(*dst)\")]] {family}<{src}, {dst}> : public {base}; \
         Input<Vector<{src}, ONE_PTR, {src_align}>> src; Output<Vector<{dst}, ONE_PTR, {dst_align}>> dst; \
         unsigned int numElems{metadata}"
    )
}

#[test]
fn a_cast_is_aligned_as_its_pair_of_types_needs() {
    let between_floats = [
        (("float", 8), ("half", 4)),
        (("half", 8), ("float", 8)),
        (("float", 8), ("quarter", 8)),
        (("half", 8), ("quarter", 8)),
        (("quarter", 8), ("float", 8)),
        (("quarter", 8), ("half", 8)),
    ];
    let with_integers = [
        (("float", 8), ("unsigned char", 4)),
        (("half", 8), ("unsigned char", 4)),
        (("unsigned char", 8), ("float", 8)),
        (("unsigned char", 8), ("half", 8)),
        (("float", 4), ("int", 4)),
        (("half", 2), ("int", 4)),
        (("int", 4), ("float", 4)),
        (("int", 4), ("half", 2)),
    ];
    let families =
        [("Cast1D", &between_floats[..]), ("Cast1D", &with_integers), ("Cast1DSingleWorker", &between_floats)];
    for (family, pairs) in families {
        for &(src, dst) in pairs {
            assert_eq!(class(&format!("popops::{family}<{},{}>", src.0, dst.0)), cast_class(family, src, dst));
        }
    }
    assert!(registry::find("popops::Cast<float,half>").is_err());
}

#[test]
fn scaled_add_has_four_arguments_and_takes_its_scale_from_an_edge() {
    for element in ["float", "half"] {
        for (flag, constraint) in [(false, ""), (true, "[[poplar::constraint(\"elem(**A) != elem(**B)\")]] ")] {
            let name = format!("ScaledAdd2D<{element}, {element}, {element}, {flag}>");
            let expected = format!(
                "{constraint}{name} : public Vertex; Vector<InOut<Vector<{element}, SHORT_SPAN, 8>>, SPAN, 4> A; \
                 Vector<Input<Vector<{element}, ONE_PTR, 8>>, ONE_PTR, 4> B; Input<{element}> scaleB"
            );
            assert_eq!(class(&name), expected);
        }
    }
    assert!(registry::find("ScaledAdd2D<half,half,half,true,false>").is_err());
}

#[test]
fn the_other_families_have_the_fields_of_their_cpp() {
    let classes = [
        "Fill<half> : public Vertex; half in; Output<Vector<half, SPAN, 2>> out",
        "UnaryOp1D<popops::expr::UnaryOpType::SQRT, half> : public MultiVertex; \
         Input<Vector<half, ONE_PTR, 8>> in; Output<Vector<half, SPAN, 8>> out",
        "BinaryOp1D<popops::expr::BinaryOpType::ADD, int> : public MultiVertex; \
         Input<Vector<int, ONE_PTR, 8>> in1; Input<Vector<int, ONE_PTR, 8>> in2; Output<Vector<int, SPAN, 8>> out",
        "BinaryOp1D<popops::expr::BinaryOpType::LESS_THAN, half> : public MultiVertex; \
         Input<Vector<half, ONE_PTR, 8>> in1; Input<Vector<half, ONE_PTR, 8>> in2; Output<Vector<bool, SPAN, 8>> out",
        "MultiSlice<half> : public MultiVertex; Input<Vector<unsigned int, SPAN, 4>> offsets; \
         Input<Vector<half, ONE_PTR, 2>> baseT; Output<Vector<half, ONE_PTR, 4>> subT; unsigned int baseOffset; \
         unsigned int numBaseElements; unsigned short regionSize; bool indicesAreSorted; bool splitSingleRegion; \
         unsigned int maxElementsPerWorker",
        "DynamicSlice2D<half> : public Vertex; Input<unsigned int> offset; \
         Input<VectorList<half, COMPACT_DELTAN, 2>> baseT; unsigned short numSubElements; \
         Output<VectorList<half, COMPACT_DELTAN, 2>> subT; unsigned short numRegions; unsigned int numBaseElements",
        "Uniform<half> : public MultiVertex; Output<Vector<half, SPAN, 8>> out; float offset; float scale",
        "Uniform<int> : public MultiVertex; Output<Vector<int, SPAN, 8>> out; int offset; unsigned int scale",
    ];
    for expected in classes {
        assert_eq!(class(expected.split_once(" : ").unwrap().0), expected);
    }
}

#[test]
fn symbols_are_those_that_the_assembly_defines() {
    for (name, symbol) in [
        ("ScaledAdd2D<half,half,half,true>", "popops__ScaledAdd2D___half_half_half_true"),
        ("BinaryOp1D<Add,float>", "popops__BinaryOp1D___popops__expr__BinaryOpType__ADD_float"),
        ("BinaryOp1D<LessThanEqual,half>", "popops__BinaryOp1D___popops__expr__BinaryOpType__LESS___THAN___EQUAL_half"),
        ("MultiSlice<u8>", "popops__MultiSlice___unsigned_char"),
        ("Fill<u64>", "popops__Fill___unsigned_long_long"),
        ("Uniform<int>", "poprand__Uniform___int"),
    ] {
        let (instance, symbol) = (registry::find(name).unwrap(), format!("__runCodelet_{symbol}"));
        assert_eq!(instance.descriptor().symbol(), symbol);
        assert_eq!(registry::find(&symbol).unwrap().name(), instance.name());
    }
}

#[test]
fn assembly_is_marked_just_where_poplibs_has_it() {
    for instance in registry::all().unwrap() {
        let (descriptor, name) = (instance.descriptor(), instance.name());
        let has_any = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        let expected = match descriptor.family.split_once("::") {
            // The layer norms have no namespace, and are not from PopLibs.
            None => continue,
            Some((_, "UnaryOp1D")) => has_any(&["RELU", "TANH"]),
            Some((_, "BinaryOp1D")) => has_any(&["ADD", "SUBTRACT", "MULTIPLY"]) && !name.ends_with(",int>"),
            Some((_, "NormaliseImage")) => name.contains("unsigned char"),
            Some((_, family)) => !["Cast1D", "Cast1DSingleWorker", "InverseStdDeviation"].contains(&family),
        };
        assert_eq!(descriptor.assembly, expected, "{name}");
    }
}
