//! Files made and read without the product's own code.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{Cursor, Write},
    path::Path,
};

use serde_json::json;
use vertex_runtime::half::f16;
use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

/// The little-endian bytes of some numbers.
macro_rules! le {
    ($type:ty: $($value:expr),*) => {
        [$($value),*].into_iter().flat_map(<$type>::to_le_bytes).collect::<Vec<u8>>()
    };
}
pub(crate) use le;

pub fn npy_with_header(header: &str, data: &[u8]) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00", &(header.len() as u16 + 1).to_le_bytes()[..], header.as_bytes(), b"\n", data].concat()
}

pub fn npy(dtype: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    npy_with_header(&format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({shape}), }}"), data)
}

pub fn fortran_npy(dtype: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    npy_with_header(&format!("{{'descr': '{dtype}', 'fortran_order': True, 'shape': ({shape}), }}"), data)
}

pub fn floats(values: &[f32]) -> Vec<u8> {
    let data: Vec<u8> = values.iter().flat_map(|value| value.to_le_bytes()).collect();
    npy("<f4", &format!("{},", values.len()), &data)
}

pub fn npz_by(method: CompressionMethod, arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (key, array) in arrays {
        archive.start_file(format!("{key}.npy"), SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(array).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn npz(arrays: &[(&str, Vec<u8>)]) -> Vec<u8> {
    npz_by(CompressionMethod::Stored, arrays)
}

pub fn safetensors(key: &str, dtype: &str, shape: &[u64], data: &[u8]) -> Vec<u8> {
    let tensor = json!({ "dtype": dtype, "shape": shape, "data_offsets": [0, data.len()] });
    let header = json!({ "__metadata__": { "format": "pt" }, key: tensor }).to_string();
    [&(header.len() as u64).to_le_bytes()[..], header.as_bytes(), data].concat()
}

/// An array of floats or halves, as NumPy would load it.
#[derive(Debug, PartialEq)]
pub struct Loaded {
    pub dtype: String,
    pub shape: Vec<u64>,
    pub values: Vec<f32>,
}

pub fn load(path: &Path) -> BTreeMap<String, Loaded> {
    let mut archive = ZipArchive::new(File::open(path).unwrap()).unwrap();
    let members = 0..archive.len();
    let member = |index| {
        let member = archive.by_index(index).unwrap();
        let key = member.name().unwrap().strip_suffix(".npy").unwrap().to_owned();
        let array = npyz::NpyFile::new(member).unwrap();
        let (dtype, shape) = (array.dtype().descr().replace('\'', ""), array.shape().to_vec());
        let values = match array.try_data::<f16>() {
            Ok(halves) => halves.map(|half| half.unwrap().to_f32()).collect(),
            Err(floats) => floats.into_vec().unwrap(),
        };
        (key, Loaded { dtype, shape, values })
    };
    members.map(member).collect()
}
