//! One array in NumPy's format.

use std::io::{self, Write};

use super::{
    array::{Array, Dtype},
    error::invalid,
    python::{self, PyValue},
};
use crate::numbers::{ElementType, Values};

const MAGIC: &[u8] = b"\x93NUMPY";

/// The longest header that `numpy.load` takes by default.
const MAX_HEADER_BYTES: usize = 10_000;

/// NumPy pads a header so that the data starts on a multiple of this.
const DATA_ALIGN: usize = 64;

/// Each type with NumPy's spellings of it, of which the first is the one that NumPy writes. C's `long` is taken to have
/// 64 bits. A quarter has no spelling, and is written as its byte.
const SPELLINGS: [(Dtype, &[&str]); 13] = [
    (Dtype::Element(ElementType::Bool), &["b1", "?", "bool", "bool_"]),
    (Dtype::Element(ElementType::U8), &["u1", "B", "uint8", "ubyte"]),
    (Dtype::Element(ElementType::I8), &["i1", "b", "int8", "byte"]),
    (Dtype::Element(ElementType::U16), &["u2", "H", "uint16", "ushort"]),
    (Dtype::Element(ElementType::I16), &["i2", "h", "int16", "short"]),
    (Dtype::Element(ElementType::U32), &["u4", "I", "uint32", "uintc"]),
    (Dtype::Element(ElementType::I32), &["i4", "i", "int32", "intc"]),
    (Dtype::Element(ElementType::U64), &["u8", "L", "Q", "N", "P", "uint64", "uint", "uintp", "ulong", "ulonglong"]),
    (Dtype::Element(ElementType::I64), &["i8", "l", "q", "n", "p", "int64", "int", "int_", "intp", "long", "longlong"]),
    (Dtype::Element(ElementType::Quarter), &["u1"]),
    (Dtype::Element(ElementType::Half), &["f2", "e", "float16", "half"]),
    (Dtype::Element(ElementType::F32), &["f4", "f", "float32", "single"]),
    (Dtype::F64, &["f8", "d", "float64", "float", "double"]),
];

pub(super) fn decode(bytes: &[u8]) -> io::Result<Array> {
    let (header, data) = split(bytes)?;
    let Header { dtype, is_big_endian, is_fortran, shape } = Header::parse(&String::from_utf8_lossy(header))?;
    let mut data = data.to_vec();
    if is_big_endian {
        data.chunks_exact_mut(dtype.bytes()).for_each(<[u8]>::reverse);
    }
    let mut array = Array::from_bytes(dtype, shape, data)?;
    if is_fortran {
        array.reorder_from_fortran();
    }
    Ok(array)
}

/// The text of the header, and the data that follows it.
fn split(bytes: &[u8]) -> io::Result<(&[u8], &[u8])> {
    let (len, rest) = match bytes.strip_prefix(MAGIC) {
        Some([1, 0, a, b, rest @ ..]) => (u16::from_le_bytes([*a, *b]).into(), rest),
        Some([2 | 3, 0, a, b, c, d, rest @ ..]) => (u32::from_le_bytes([*a, *b, *c, *d]) as usize, rest),
        Some([major, minor, _, _, _, _, ..]) => {
            return Err(invalid(format!("it is version {major}.{minor} of the format, and not 1.0, 2.0 or 3.0")));
        }
        _ => return Err(invalid("it is not a .npy array, or is truncated")),
    };
    if len > MAX_HEADER_BYTES {
        return Err(invalid(format!("its header claims {len} bytes, and the limit is {MAX_HEADER_BYTES}")));
    }
    rest.split_at_checked(len).ok_or_else(|| invalid("it is truncated in its header"))
}

struct Header {
    dtype: Dtype,
    is_big_endian: bool,
    is_fortran: bool,
    shape: Vec<usize>,
}

impl Header {
    fn parse(text: &str) -> io::Result<Self> {
        let damaged = |why: &str| invalid(format!("its header is damaged: {why}"));
        let Some(PyValue::Dict(entries)) = python::parse(text) else {
            return Err(damaged("it is not a Python dictionary of strings, flags and sizes"));
        };
        let (mut descr, mut order, mut shape) = (None, None, None);
        for (key, value) in entries {
            match key {
                PyValue::Str(key) if key == "descr" => descr = Some(value),
                PyValue::Str(key) if key == "fortran_order" => order = Some(value),
                PyValue::Str(key) if key == "shape" => shape = Some(value),
                _ => return Err(damaged("it has a key other than `descr`, `fortran_order` and `shape`")),
            }
        }
        let (dtype, is_big_endian) = dtype_of(&descr.ok_or_else(|| damaged("it has no `descr`"))?)?;
        let Some(PyValue::Bool(is_fortran)) = order else { return Err(damaged("`fortran_order` must be a bool")) };
        let shape = shape.as_ref().and_then(sizes).ok_or_else(|| damaged("`shape` must be a tuple of sizes"))?;
        Ok(Self { dtype, is_big_endian, is_fortran, shape })
    }
}

fn sizes(tuple: &PyValue) -> Option<Vec<usize>> {
    let PyValue::Tuple(items) = tuple else { return None };
    items.iter().map(|item| if let PyValue::Int(size) = item { Some(*size) } else { None }).collect()
}

/// The type that `descr` names, and whether it is big-endian.
fn dtype_of(descr: &PyValue) -> io::Result<(Dtype, bool)> {
    let is_single = |shape: &PyValue| {
        *shape == PyValue::Int(1) || sizes(shape).is_some_and(|sizes| sizes.iter().all(|&size| size == 1))
    };
    let code = match descr {
        PyValue::Str(code) => code,
        // A type may come with a shape of its own, which changes nothing if it has one element.
        PyValue::Tuple(pair) if pair.len() == 2 && is_single(&pair[1]) => return dtype_of(&pair[0]),
        _ => return Err(invalid("it is a structured array: save plain numbers, one array a field")),
    };
    let name = code.strip_prefix(['<', '>', '=', '|']).unwrap_or(code);
    match SPELLINGS.iter().find(|(_, spellings)| spellings.contains(&name)) {
        Some(&(dtype, _)) => Ok((dtype, code.starts_with('>'))),
        None if name.starts_with('O') => {
            Err(invalid("it is an object array: save rows of different lengths as `field.0`, `field.1`, .."))
        }
        None => {
            let code = code.escape_debug();
            Err(invalid(format!("its dtype is `{code}`, not bool, an integer, or a float of 16 to 64 bits")))
        }
    }
}

pub(super) fn encode(shape: &[usize], values: &Values, mut to: impl Write) -> io::Result<()> {
    let found = SPELLINGS.iter().find(|(dtype, _)| *dtype == Dtype::Element(values.element()));
    let code = found.expect("every element type has a spelling").1[0];
    let order = if values.element().bytes() == 1 { '|' } else { '<' };
    let axes: String = shape.iter().map(|axis| format!("{axis},")).collect();
    let header = format!("{{'descr': '{order}{code}', 'fortran_order': False, 'shape': ({axes}), }}");
    // The version and the length of the header take two bytes each, and the header ends with a newline.
    let preamble = MAGIC.len() + 4;
    let len = (preamble + header.len() + 1).next_multiple_of(DATA_ALIGN) - preamble;
    let padded = format!("{header:0$}\n", len - 1);
    to.write_all(&[MAGIC, &[1, 0], &(len as u16).to_le_bytes(), padded.as_bytes()].concat())?;
    to.write_all(values.bytes())
}
