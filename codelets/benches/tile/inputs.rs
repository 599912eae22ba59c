//! An input of about a given size for each of the library's PopLibs vertices.

use codelets::normalise_image::pack_pixels;
use vertex_runtime::{
    numbers::{Precision, Value, Values},
    prelude::*,
    tile::Argument,
    vertex::Instance,
};

/// Rows in an input that has them. Fifteen keeps 30,000 elements within the reach of a short span.
const ROWS: usize = 15;

struct Maker(Binding);

impl Maker {
    fn values(&self, field: &str, len: usize) -> Argument {
        let descriptor = self.0.instance().descriptor();
        let element = descriptor.fields[descriptor.field_position(field).expect("the vertex has the field")].element;
        let value =
            |at: usize| if element.is_float() { Value::Float(1.0 + (at % 7) as f64 / 4.0) } else { Value::Integer(1) };
        Values::convert((0..len).map(value), element, Precision::Exact).expect("every type holds these").into()
    }

    fn flat(self, fields: &[&str], len: usize) -> Self {
        fields.iter().fold(self, |maker, field| {
            let values = maker.values(field, len);
            maker.set(field, values)
        })
    }

    fn rows(self, fields: &[&str], rows: usize, len: usize) -> Self {
        fields.iter().fold(self, |maker, field| {
            let values = Argument::Rows(vec![maker.values(field, len); rows]);
            maker.set(field, values)
        })
    }

    fn set(self, field: &str, argument: impl Into<Argument>) -> Self {
        Self(self.0.set(field, argument))
    }

    fn has(&self, field: &str) -> bool {
        self.0.instance().descriptor().field_position(field).is_some()
    }
}

/// In-place vertices get a factor that keeps their data in range however often they run.
///
/// It is `None` for the vertices of a network's operations, which the graph benchmark and the `classify` example time.
pub fn input(instance: &'static Instance, elements: usize) -> Option<Binding> {
    let (maker, rows) = (Maker(Binding::new(instance)), ROWS.min(elements.div_ceil(100)));
    let (len, family) = (elements / rows / 4 * 4, instance.descriptor().family.rsplit("::").next());
    let multiply = |maker: Maker| maker.set("in2", [-1.0]).set("tolerance", 0.01);
    let moments =
        |maker: Maker| maker.flat(&["source"], elements).flat(&["scratch"], 24).set("width", elements).set("stage", 0);
    let made = match family.unwrap_or_default() {
        "LayerNormMoments" => moments(maker).set("destination", [0.0, 0.0]),
        "AddLayerNormMoments" => moments(maker).set("destination", [0.0, 0.0]).flat(&["right"], elements),
        "LayerNormMomentsSupervisor" => maker.flat(&["source"], rows * len).set("rows", rows).set("width", len),
        "LayerNormApply" => {
            let maker = maker.flat(&["source"], rows * len).flat(&["scale", "bias"], len).flat(&["moments"], 2 * rows);
            maker.set("rows", rows).set("width", len).set("parts", 1)
        }
        "InverseStdDeviation" => maker.rows(&["mean", "power"], rows, len).set("eps", 0.01).set("scaleVar", 1.0),
        "ReduceAdd" => {
            let maker = maker.set("numPartials", 4).set("numElems", elements / 4);
            match maker.has("initialPartial") {
                true => maker.flat(&["partials"], elements).flat(&["initialPartial"], elements / 4),
                false => maker.rows(&["partials"], 4, elements / 4),
            }
        }
        "ScalarMultiply1D" => multiply(maker).flat(&["in1"], elements),
        "ScalarMultiply1DInplace" => multiply(maker).flat(&["in1Out"], elements),
        "ScalarMultiply2D" => multiply(maker).rows(&["in1"], rows, len),
        "ScalarMultiply2DInplace" => multiply(maker).rows(&["in1Out"], rows, len),
        "NormaliseImage" => {
            let maker = maker.flat(&["in"], elements / 3 * 3).flat(&["scales", "offsets"], 3);
            maker.set("inScale", 0.5).set("packedNPixels", pack_pixels(elements / 3))
        }
        "Cast1D" | "Cast1DSingleWorker" => {
            let maker = maker.flat(&["src"], elements).set("numElems", elements);
            if maker.has("metadata") { maker.set("metadata", 0x80) } else { maker }
        }
        "Fill" => maker.set("in", 1).set("out", Unwritten(elements)),
        "UnaryOp1D" => maker.flat(&["in"], elements).set("out", Unwritten(elements)),
        "BinaryOp1D" => maker.flat(&["in1", "in2"], elements).set("out", Unwritten(elements)),
        "ScaledAdd2D" => maker.rows(&["A", "B"], rows, len).set("scaleB", 0.0),
        "MultiSlice" => {
            let maker = maker.set("offsets", (0..rows as u32).rev().collect::<Vec<_>>()).flat(&["baseT"], rows * len);
            let maker = maker.set("baseOffset", 0).set("numBaseElements", rows).set("regionSize", len);
            let maker = maker.set("indicesAreSorted", false).set("splitSingleRegion", false);
            maker.set("maxElementsPerWorker", rows.div_ceil(WORKERS))
        }
        "DynamicSlice2D" => {
            let maker = maker.rows(&["baseT"], rows, len).set("offset", 0).set("numRegions", 1);
            maker.set("numSubElements", rows).set("numBaseElements", rows)
        }
        "Uniform" => maker.set("out", Unwritten(elements)).set("offset", 0).set("scale", 9),
        _ => return None,
    };
    Some(made.0)
}
