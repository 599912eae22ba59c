//! The base classes and members of the thirty reference instantiations, as PopLibs and ipu-stack declare them.

fn bytes(element: &str) -> usize {
    if element == "float" { 4 } else { 2 }
}

fn edge(role: &str, element: &str, layout: &str, align: usize) -> String {
    format!("{role}<Vector<{element}, {layout}, {align}>>")
}

/// A bare pointer that is aligned only as its elements are.
fn pointer(role: &str, element: &str, name: &str) -> String {
    format!("{} {name}", edge(role, element, "ONE_PTR", bytes(element)))
}

fn layer_norm() -> [(String, String); 3] {
    let [source, scale, bias, right] = ["source", "scale", "bias", "right"].map(|name| pointer("Input", "half", name));
    let (statistics, scratch) = (pointer("Output", "float", "destination"), pointer("InOut", "float", "scratch"));
    let moments = format!("MultiVertex; {source}; {statistics}; unsigned int width; {scratch}; unsigned int stage");
    let adding = format!("{moments}; {right}; {}", pointer("Output", "half", "residual"));
    let apply = format!(
        "MultiVertex; {source}; {scale}; {bias}; {}; {}; unsigned int rows; unsigned int width; unsigned int parts",
        pointer("Input", "float", "moments"),
        pointer("Output", "half", "destination")
    );
    [("LayerNormMoments".into(), moments), ("AddLayerNormMoments".into(), adding), ("LayerNormApply".into(), apply)]
}

fn inverse_std_deviation([mean, power, out]: [&str; 3], stable: bool) -> (String, String) {
    let members = format!(
        "Vertex; Vector<{}, SPAN, 4> mean; Vector<{}, ONE_PTR, 4> power; Vector<{}, ONE_PTR, 4> iStdDev; \
         float scaleVar; float eps",
        edge("Input", mean, "SPAN", 2 * bytes(mean)),
        edge("Input", power, "ONE_PTR", 2 * bytes(power)),
        edge("Output", out, "ONE_PTR", 4)
    );
    (format!("poplin::InverseStdDeviation<{mean},{power},{out},{stable}>"), members)
}

fn reduce_add([out, partial]: [&str; 2]) -> [(String, String); 3] {
    let result = edge("Output", out, "COMPACT_PTR", 8);
    let middle = format!("{result} out; unsigned short numPartials; unsigned short numElems");
    let (row, initial) = (edge("Input", partial, "ONE_PTR", 8), edge("Input", partial, "COMPACT_PTR", 8));
    let interleaved = format!("Input<Vector<{partial}, COMPACT_PTR, 16, true>>");
    [
        ("false,false", format!("Vector<{row}, COMPACT_PTR, 4> partials; {middle}")),
        ("true,false", format!("{initial} partials; {middle}; {initial} initialPartial")),
        ("true,true", format!("{interleaved} partials; {middle}; {initial} initialPartial")),
    ]
    .map(|(flags, members)| (format!("poplin::ReduceAdd<{out},{partial},{flags}>"), format!("MultiVertex; {members}")))
}

fn scalar_multiply() -> [(String, String); 4] {
    let middle = format!("{}; float tolerance", pointer("Input", "float", "in2"));
    let [input, in_out] = ["Input", "InOut"].map(|role| edge(role, "half", "SPAN", 8));
    let output = edge("Output", "half", "ONE_PTR", 8);
    [
        ("1D", format!("MultiVertex; {input} in1; {middle}; {output} out")),
        ("1DInplace", format!("MultiVertex; {in_out} in1Out; {middle}")),
        ("2D", format!("Vertex; Vector<{input}, SPAN, 4> in1; {middle}; Vector<{output}, ONE_PTR, 4> out")),
        ("2DInplace", format!("Vertex; Vector<{in_out}, SPAN, 4> in1Out; {middle}")),
    ]
    .map(|(form, members)| (format!("popops::ScalarMultiply{form}<half,float>"), members))
}

fn normalise_image([from, to]: [&str; 2]) -> (String, String) {
    let [channels, out] = ["Input", "Output"].map(|role| edge(role, to, "ONE_PTR", 8));
    let members = format!(
        "MultiVertex; {} in; {out} out; {channels} scales; {channels} offsets; {to} inScale; unsigned int packedNPixels",
        edge("Input", from, "ONE_PTR", 4)
    );
    (format!("popops::NormaliseImage<{from},{to}>"), members)
}

/// Each name, with its base class and members. Default layouts and alignments are spelled out, and `const` is left out.
pub fn classes() -> Vec<(String, String)> {
    let (f, h) = ("float", "half");
    let mut classes = Vec::from(layer_norm());
    for types in [[f, f, f], [f, f, h], [h, f, h], [h, h, h]] {
        classes.extend([false, true].map(|stable| inverse_std_deviation(types, stable)));
    }
    classes.extend([[f, f], [h, f], [f, h], [h, h]].into_iter().flat_map(reduce_add));
    classes.extend(scalar_multiply());
    classes.extend([[f, f], [h, h], ["unsigned char", h]].map(normalise_image));
    assert_eq!(classes.len(), 30);
    classes
}
