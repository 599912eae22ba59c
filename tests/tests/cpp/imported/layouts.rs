use vertex_runtime::prelude::*;

#[vertex(name = "layouts::Constrained<false>", cpp = "tests/cpp/codelets/layouts.cpp")]
pub struct Constrained {
    a: Input<[f32]>,
    c: Input<[f32]>,
    b: Rows<Input<[f32]>>,
}

#[vertex(
    name = "layouts::Constrained<true>",
    constraints(elem(a) != elem(b), region(a) != region(c)),
    assembly,
    cpp = "tests/cpp/codelets/layouts.cpp"
)]
pub struct Constrained2 {
    a: Input<[f32]>,
    c: Input<[f32]>,
    b: Rows<Input<[f32]>>,
}

#[vertex(
    name = "layouts::Flat<poplar::VectorLayout::COMPACT_PTR>",
    cpp = "tests/cpp/codelets/layouts.cpp"
)]
pub struct FlatCompactPtr {
    #[edge(layout = CompactPtr)]
    in_: Input<[i16]>,
    #[edge(layout = CompactPtr, align = 16)]
    out: Output<[i16]>,
    count: u32,
}

#[vertex(
    name = "layouts::Flat<poplar::VectorLayout::ONE_PTR>",
    cpp = "tests/cpp/codelets/layouts.cpp"
)]
pub struct FlatOnePtr {
    #[edge(layout = OnePtr)]
    in_: Input<[i16]>,
    #[edge(layout = OnePtr, align = 16)]
    out: Output<[i16]>,
    count: u32,
}

#[vertex(
    name = "layouts::Flat<poplar::VectorLayout::SCALED_PTR128>",
    cpp = "tests/cpp/codelets/layouts.cpp"
)]
pub struct FlatScaledPtr128 {
    #[edge(layout = ScaledPtr128)]
    in_: Input<[i16]>,
    #[edge(layout = ScaledPtr128)]
    out: Output<[i16]>,
    count: u32,
}

#[vertex(
    name = "layouts::Flat<poplar::VectorLayout::SCALED_PTR32>",
    cpp = "tests/cpp/codelets/layouts.cpp"
)]
pub struct FlatScaledPtr32 {
    #[edge(layout = ScaledPtr32)]
    in_: Input<[i16]>,
    #[edge(layout = ScaledPtr32, align = 16)]
    out: Output<[i16]>,
    count: u32,
}

#[vertex(
    name = "layouts::Flat<poplar::VectorLayout::SCALED_PTR64>",
    cpp = "tests/cpp/codelets/layouts.cpp"
)]
pub struct FlatScaledPtr64 {
    #[edge(layout = ScaledPtr64)]
    in_: Input<[i16]>,
    #[edge(layout = ScaledPtr64, align = 16)]
    out: Output<[i16]>,
    count: u32,
}

#[vertex(
    name = "layouts::Flat<poplar::VectorLayout::SHORT_SPAN>",
    cpp = "tests/cpp/codelets/layouts.cpp"
)]
pub struct FlatShortSpan {
    #[edge(layout = ShortSpan)]
    in_: Input<[i16]>,
    #[edge(layout = ShortSpan, align = 16)]
    out: Output<[i16]>,
    count: u32,
}

#[vertex(
    name = "layouts::Flat<poplar::VectorLayout::SPAN>",
    cpp = "tests/cpp/codelets/layouts.cpp"
)]
pub struct FlatSpan {
    in_: Input<[i16]>,
    #[edge(align = 16)]
    out: Output<[i16]>,
    count: u32,
}

#[vertex(
    name = "layouts::List<poplar::VectorListLayout::COMPACT_DELTAN>",
    cpp = "tests/cpp/codelets/layouts.cpp"
)]
pub struct ListCompactDeltan {
    #[edge(layout = CompactDeltaN)]
    rows: Rows<InOut<[i16]>>,
}

#[vertex(
    name = "layouts::List<poplar::VectorListLayout::DELTAN>",
    cpp = "tests/cpp/codelets/layouts.cpp"
)]
pub struct ListDeltan {
    #[edge(layout = DeltaN)]
    rows: Rows<InOut<[i16]>>,
}

#[vertex(
    name = "layouts::List<poplar::VectorListLayout::DELTANELEMENTS>",
    cpp = "tests/cpp/codelets/layouts.cpp"
)]
pub struct ListDeltanelements {
    #[edge(layout = DeltaNElements)]
    rows: Rows<InOut<[i16]>>,
}

#[vertex(name = "layouts::Nested", cpp = "tests/cpp/codelets/layouts.cpp")]
pub struct Nested {
    #[rows(layout = ShortSpan, align = 8, interleaved)]
    rows: Rows<InOut<[i16]>>,
}

#[vertex(name = "layouts::Rest", cpp = "tests/cpp/codelets/layouts.cpp")]
pub struct Rest {
    scalar: Input<f32>,
    scalars: Rows<Input<f32>>,
    total: Output<f32>,
    history: State<[f32]>,
    weights: [Half; 2],
    sign: i8,
    enabled: bool,
    launches: State<u64>,
}
