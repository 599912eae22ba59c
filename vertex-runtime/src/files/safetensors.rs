//! Named arrays in the safetensors format.

use std::io;

use safetensors::{Dtype as Label, SafeTensors, tensor::TensorView};

use super::{
    array::{Array, Dtype, Kept, NamedArray},
    error::{in_array, invalid},
};
use crate::numbers::{ElementType, QuarterFormat};

/// The first match serves in each direction. A quarter is written as its byte, since only its metadata knows its format.
const LABELS: [(Label, Dtype); 16] = [
    (Label::BOOL, Dtype::Element(ElementType::Bool)),
    (Label::U8, Dtype::Element(ElementType::U8)),
    (Label::I8, Dtype::Element(ElementType::I8)),
    (Label::U16, Dtype::Element(ElementType::U16)),
    (Label::I16, Dtype::Element(ElementType::I16)),
    (Label::U32, Dtype::Element(ElementType::U32)),
    (Label::I32, Dtype::Element(ElementType::I32)),
    (Label::U64, Dtype::Element(ElementType::U64)),
    (Label::I64, Dtype::Element(ElementType::I64)),
    (Label::U8, Dtype::Element(ElementType::Quarter)),
    (Label::F8_E4M3FNUZ, Dtype::Fnuz(QuarterFormat::F143)),
    (Label::F8_E5M2FNUZ, Dtype::Fnuz(QuarterFormat::F152)),
    (Label::F16, Dtype::Element(ElementType::Half)),
    (Label::F32, Dtype::Element(ElementType::F32)),
    (Label::F64, Dtype::F64),
    (Label::BF16, Dtype::BF16),
];

fn open(bytes: &[u8]) -> io::Result<SafeTensors<'_>> {
    SafeTensors::deserialize(bytes)
        .map_err(|error| invalid(format!("it is not a .safetensors file, or is truncated ({error})")))
}

pub(super) fn decode(bytes: &[u8]) -> io::Result<Vec<(String, Array)>> {
    let mut tensors = open(bytes)?.tensors();
    tensors.sort_by(|a, b| a.0.cmp(&b.0));
    tensors.into_iter().map(|(key, view)| array_of(&view).map_err(in_array(&key)).map(|array| (key, array))).collect()
}

fn array_of(view: &TensorView<'_>) -> io::Result<Array> {
    let Some(&(_, dtype)) = LABELS.iter().find(|(label, _)| *label == view.dtype()) else {
        return Err(invalid(format!(
            "its dtype is {}, and a tile's only narrower floats are the FNUZ ones",
            view.dtype()
        )));
    };
    Array::from_bytes(dtype, view.shape().to_vec(), view.data().to_vec())
}

/// The arrays that are `kept` keep their dtypes and shapes, and the old file's `__metadata__` is kept with them.
pub(super) fn encode(entries: &[NamedArray<'_>], kept: Option<Kept<'_>>) -> io::Result<Vec<u8>> {
    let views = entries.iter().map(|NamedArray { key, shape, values }| {
        let found = LABELS.iter().find(|(_, dtype)| *dtype == Dtype::Element(values.element()));
        let (label, _) = found.expect("every element type has a label");
        TensorView::new(*label, shape.clone(), values.bytes()).map(|view| (key.clone(), view))
    });
    let mut views = views.collect::<Result<Vec<_>, _>>().map_err(invalid)?;
    let mut notes = None;
    if let Some(Kept { file, keeps }) = kept {
        views.extend(open(file)?.tensors().into_iter().filter(|(key, _)| keeps(key)));
        notes = SafeTensors::read_metadata(file).map_err(invalid)?.1.metadata().clone();
    }
    safetensors::serialize(views, notes).map_err(invalid)
}
