//! One array in NumPy's format.

use std::{
    collections::HashMap,
    io::{self, Write},
    ops::Range,
};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar, WriteOptions, WriterBuilder};

use super::{
    array::{Array, Dtype, check_shape},
    error::invalid,
};
use crate::numbers::{ElementType, Values};

/// NumPy's code for each type. A quarter has none, and is written as its byte.
const CODES: [(&str, Dtype); 13] = [
    ("b1", Dtype::Element(ElementType::Bool)),
    ("u1", Dtype::Element(ElementType::U8)),
    ("i1", Dtype::Element(ElementType::I8)),
    ("u2", Dtype::Element(ElementType::U16)),
    ("i2", Dtype::Element(ElementType::I16)),
    ("u4", Dtype::Element(ElementType::U32)),
    ("i4", Dtype::Element(ElementType::I32)),
    ("u8", Dtype::Element(ElementType::U64)),
    ("i8", Dtype::Element(ElementType::I64)),
    ("u1", Dtype::Element(ElementType::Quarter)),
    ("f2", Dtype::Element(ElementType::Half)),
    ("f4", Dtype::Element(ElementType::F32)),
    ("f8", Dtype::F64),
];

/// Room for the 64 axes that NumPy allows, and for padding to a page.
const MAX_HEADER_BYTES: usize = 4096;

/// Reads arrays, and parses each distinct header once: that is most of the cost of a short row.
#[derive(Default)]
pub(super) struct Decoder(HashMap<Vec<u8>, Header>);

impl Decoder {
    pub fn decode(&mut self, bytes: &[u8]) -> io::Result<Array> {
        let text = header_text(bytes)?;
        let (head, mut data) = (&bytes[..text.end], bytes[text.end..].to_vec());
        if !self.0.contains_key(head) {
            check_header(&String::from_utf8_lossy(&bytes[text]))?;
            self.0.insert(head.to_vec(), Header::parse(head)?);
        }
        let Header { dtype, shape, endianness, order } = &self.0[head];
        if *endianness == Endianness::Big {
            data.chunks_exact_mut(dtype.bytes()).for_each(<[u8]>::reverse);
        }
        let mut array = Array::from_bytes(*dtype, shape.clone(), data)?;
        if *order == Order::Fortran {
            array.reorder_from_fortran();
        }
        Ok(array)
    }
}

struct Header {
    dtype: Dtype,
    shape: Vec<usize>,
    endianness: Endianness,
    order: Order,
}

impl Header {
    fn parse(bytes: &[u8]) -> io::Result<Self> {
        let header = NpyHeader::from_reader(bytes).map_err(|_| invalid("its header is damaged"))?;
        let DType::Plain(code) = header.dtype() else { return Err(not_plain()) };
        let name = format!("{}{}", code.type_char().to_str(), code.size_field());
        let Some(&(_, dtype)) = CODES.iter().find(|(known, _)| *known == name) else {
            return Err(invalid(match code.type_char() {
                TypeChar::Object => {
                    "it is an object array: save rows of different lengths as `field.0`, `field.1`, ..".into()
                }
                _ => format!("its dtype is `{code}`, not bool, an integer, or a float of 16 to 64 bits"),
            }));
        };
        let shape = header.shape().iter().map(|&axis| axis as usize).collect();
        Ok(Self { dtype, shape, endianness: code.endianness(), order: header.order() })
    }
}

/// Where the text of the header is. The parser would allocate whatever length is claimed.
fn header_text(bytes: &[u8]) -> io::Result<Range<usize>> {
    let (len, rest) = match bytes.strip_prefix(b"\x93NUMPY") {
        Some([1, _, a, b, rest @ ..]) => (u16::from_le_bytes([*a, *b]).into(), rest),
        Some([_, _, a, b, c, d, rest @ ..]) => (u32::from_le_bytes([*a, *b, *c, *d]) as usize, rest),
        _ => return Err(invalid("it is not a .npy array, or is truncated")),
    };
    if len > MAX_HEADER_BYTES {
        return Err(invalid(format!("its header claims {len} bytes, and the limit is {MAX_HEADER_BYTES}")));
    }
    let start = bytes.len() - rest.len();
    if len <= rest.len() { Ok(start..start + len) } else { Err(invalid("it is truncated in its header")) }
}

/// The parser trusts a header: it backtracks over nested brackets, and multiplies the axes unchecked.
fn check_header(text: &str) -> io::Result<()> {
    if text.contains('[') {
        return Err(not_plain());
    }
    let shape = text.split(['(', ')']).nth(1).filter(|_| text.matches(['{', '(']).count() == 2);
    let axes = shape.and_then(|shape| {
        let axes = shape.split(',').map(str::trim).filter(|axis| !axis.is_empty());
        axes.map(|axis| axis.parse().ok()).collect::<Option<Vec<_>>>()
    });
    check_shape(axes.ok_or_else(|| invalid("its header is damaged"))?)
}

fn not_plain() -> io::Error {
    invalid("it is a structured array, or one of dates: save plain numbers, one array a field")
}

pub(super) fn encode(shape: &[usize], values: &Values, mut to: impl Write) -> io::Result<()> {
    let found = CODES.iter().find(|(_, dtype)| *dtype == Dtype::Element(values.element()));
    let (code, _) = found.expect("every element type has a code");
    let order = if values.element().bytes() == 1 { '|' } else { '<' };
    let dtype = DType::Plain(format!("{order}{code}").parse().map_err(invalid)?);
    let shape: Vec<u64> = shape.iter().map(|&axis| axis as u64).collect();
    WriteOptions::new_header_only().dtype(dtype).shape(&shape).writer(&mut to).write_header_only()?;
    to.write_all(values.bytes())
}
