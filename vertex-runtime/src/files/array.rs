//! An array as a file or a person gives it, and its conversion to a field's type.

use std::{borrow::Cow, fmt, io};

use half::bf16;

use super::error::{MAX_FILE_BYTES, invalid, too_big};
use crate::{
    binding::{Mistake, MistakeKind, range_of},
    descriptor::{FieldRow, Form},
    numbers::{ElementType, Plain, Precision, QuarterFormat, Value, Values},
};

/// The type of the numbers in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dtype {
    Element(ElementType),
    /// One of safetensors' FNUZ types: quarters, in a format that the file states.
    Fnuz(QuarterFormat),
    F64,
    BF16,
}

impl Dtype {
    pub fn bytes(self) -> usize {
        match self {
            Self::Element(element) => element.bytes(),
            Self::Fnuz(_) => 1,
            Self::F64 => 8,
            Self::BF16 => 2,
        }
    }

    fn decode(self, bytes: &[u8]) -> Value {
        match self {
            Self::Element(element) => Value::decode(element, bytes),
            Self::Fnuz(_) => Value::decode(ElementType::Quarter, bytes),
            Self::F64 => Value::Float(f64::from_bits(u64::read(bytes))),
            Self::BF16 => Value::Float(bf16::from_bits(u16::read(bytes)).to_f64()),
        }
    }
}

impl fmt::Display for Dtype {
    /// NumPy's name for it.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bits = 8 * self.bytes();
        match self {
            Self::Fnuz(QuarterFormat::F143) => f.write_str("float8_e4m3fnuz"),
            Self::Fnuz(QuarterFormat::F152) => f.write_str("float8_e5m2fnuz"),
            Self::BF16 => f.write_str("bfloat16"),
            Self::Element(ElementType::Bool) => f.write_str("bool"),
            Self::F64 | Self::Element(ElementType::Quarter | ElementType::Half | ElementType::F32) => {
                write!(f, "float{bits}")
            }
            Self::Element(integer) if matches!(integer.integer_range(), Some((0, _))) => write!(f, "uint{bits}"),
            Self::Element(_) => write!(f, "int{bits}"),
        }
    }
}

#[derive(Clone, Debug)]
enum Data {
    /// Little-endian bytes from a file.
    Binary(Dtype, Vec<u8>),
    /// Numbers from an assignment, which have no dtype.
    Text(Vec<Value>),
}

/// Numbers in C order.
#[derive(Clone, Debug)]
pub(super) struct Array {
    shape: Vec<usize>,
    data: Data,
}

/// An array to write to a file, with its key.
pub(super) struct NamedArray<'a> {
    pub key: String,
    pub shape: Vec<usize>,
    pub values: Cow<'a, Values>,
}

/// The arrays of an old file that a new one keeps.
#[derive(Clone, Copy)]
pub(super) struct Kept<'a> {
    pub file: &'a [u8],
    /// Whether the array with this key is kept.
    pub keeps: &'a dyn Fn(&str) -> bool,
}

/// Refuses axes whose lengths multiply to more than a file may hold. An empty axis counts as 1, since the rows
/// of an array are made even if they have no elements.
fn check_shape(axes: impl IntoIterator<Item = usize>) -> io::Result<()> {
    let len = axes.into_iter().fold(1_usize, |len, axis| len.saturating_mul(axis.max(1)));
    if len > MAX_FILE_BYTES { Err(too_big("its shape claims")) } else { Ok(()) }
}

impl Array {
    pub fn from_bytes(dtype: Dtype, shape: Vec<usize>, bytes: Vec<u8>) -> io::Result<Self> {
        check_shape(shape.iter().copied())?;
        let (needed, held) = (shape.iter().product::<usize>() * dtype.bytes(), bytes.len());
        if held != needed {
            let fault = if held < needed { "truncated" } else { "damaged" };
            return Err(invalid(format!(
                "it is {fault}: {shape:?} of {dtype} takes {needed} bytes, and it has {held}"
            )));
        }
        Ok(Self { shape, data: Data::Binary(dtype, bytes) })
    }

    pub fn from_text(shape: Vec<usize>, values: Vec<Value>) -> Self {
        Self { shape, data: Data::Text(values) }
    }

    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// The format of its quarters, if its dtype states one.
    pub fn quarter_format(&self) -> Option<QuarterFormat> {
        if let Data::Binary(Dtype::Fnuz(format), _) = self.data { Some(format) } else { None }
    }

    /// Puts data that is in Fortran order into C order.
    pub fn reorder_from_fortran(&mut self) {
        let Data::Binary(dtype, bytes) = &mut self.data else { return };
        let axes: Vec<usize> = self.shape.iter().copied().filter(|&axis| axis > 1).collect();
        let mut reordered = Vec::with_capacity(bytes.len());
        for at in 0..bytes.len() / dtype.bytes() {
            // Split the C position into its index on each axis, and combine those with the first axis varying fastest.
            let (from, _) =
                axes.iter().rev().fold((0, at), |(from, rest), axis| (from * axis + rest % axis, rest / axis));
            reordered.extend_from_slice(&bytes[from * dtype.bytes()..][..dtype.bytes()]);
        }
        *bytes = reordered;
    }

    /// The slices along the first axis.
    pub fn rows(&self) -> impl Iterator<Item = Self> {
        fn part<T: Clone>(items: &[T], row: usize, rows: usize) -> Vec<T> {
            items[items.len() / rows * row..][..items.len() / rows].to_vec()
        }
        let (&rows, shape) = self.shape.split_first().unwrap_or((&1, &[]));
        let len = shape.iter().product();
        (0..rows).map(move |row| Self {
            shape: vec![len],
            data: match &self.data {
                Data::Binary(dtype, bytes) => Data::Binary(*dtype, part(bytes, row, rows)),
                Data::Text(values) => Data::Text(part(values, row, rows)),
            },
        })
    }

    /// The elements, in the type of the field of `row`. Text and scalar state always round.
    pub fn convert(self, row: FieldRow, precision: Precision) -> Result<Values, Mistake> {
        let element = row.0.element;
        match self.data {
            Data::Binary(dtype, bytes) if dtype == Dtype::Element(element) && element != ElementType::Bool => {
                Ok(Values::from_bytes(element, bytes))
            }
            Data::Binary(Dtype::Fnuz(_), bytes) if element == ElementType::Quarter => {
                Ok(Values::from_bytes(element, bytes))
            }
            Data::Binary(dtype @ Dtype::Fnuz(_), _) => {
                let given = format!("{dtype}, which has no value without a scale");
                Err(Mistake::new(MistakeKind::ElementType, row, given, element))
            }
            Data::Binary(dtype, bytes) => {
                let values = bytes.chunks_exact(dtype.bytes()).map(|bytes| dtype.decode(bytes));
                let precision = if row.0.form == Form::Value { Precision::Rounded } else { precision };
                convert(values, Some(dtype), row, precision)
            }
            Data::Text(values) => convert(values.into_iter(), None, row, Precision::Rounded),
        }
    }
}

fn convert(
    values: impl ExactSizeIterator<Item = Value> + Clone,
    dtype: Option<Dtype>,
    row: FieldRow,
    precision: Precision,
) -> Result<Values, Mistake> {
    let element = row.0.element;
    // The float 2.0 would otherwise pass for the byte 2, which encodes something else.
    if element == ElementType::Quarter && values.clone().any(|value| matches!(value, Value::Float(_))) {
        let needed = "the bytes that encode its quarters, as integers or as an FNUZ type of safetensors";
        return Err(Mistake::new(MistakeKind::ElementType, row, "floats", needed));
    }
    let is_single = values.len() == 1;
    Values::convert(values, element, precision).map_err(|(at, value)| {
        let place = if is_single { String::new() } else { format!(" at element {at}") };
        let given = dtype.map_or(format!("{value}{place}"), |dtype| format!("{dtype} with {value}{place}"));
        if Values::convert([value], element, Precision::Rounded).is_err() {
            return Mistake::new(MistakeKind::Range, row, given, range_of(element));
        }
        let needed =
            format!("{element} ({}), which cannot hold that exactly: --round allows rounding", Dtype::Element(element));
        Mistake::new(MistakeKind::ElementType, row, given, needed)
    })
}
