//! Files as people save them give the same values as a clean one.

use vertex_runtime::half::{bf16, f16};
use zip::CompressionMethod;

use crate::{probes::probe, saved::*};

#[test]
fn a_compressed_archive() {
    let file = npz_by(CompressionMethod::Deflated, &[("data", floats(&[1.0, 2.5]))]);
    assert_eq!(probe("Flat<float>").file("IN.NPZ", &file).rows(), [[1.0, 2.5]]);
}

#[test]
fn a_flat_edge_of_any_shape_is_read_in_c_order() {
    let counting: Vec<u8> = (0..12).collect();
    let expected: Vec<f64> = (0..12).map(f64::from).collect();
    for shape in ["12,", "3, 4", "2, 1, 3, 2"] {
        assert_eq!(probe("Flat<u8>").npy("data", &npy("|u1", shape, &counting)).rows()[0], expected);
    }
    let by_columns = fortran_npy("<u2", "2, 3, 2", &le!(u16: 0, 6, 2, 8, 4, 10, 1, 7, 3, 9, 5, 11));
    assert_eq!(probe("Flat<u16>").npy("data", &by_columns).rows()[0], expected);
    assert_eq!(probe("Flat<u8>").npy("data", &npy("|u1", "", &[7])).rows(), [[7.0]]);
    assert_eq!(probe("Flat<u8>").npy("data", &fortran_npy("|u1", "3, 0", &[])).rows(), [[0.0; 0]]);
}

#[test]
fn big_endian_arrays() {
    let arrays = [
        npy(">f2", "1,", &f16::from_f32(258.0).to_be_bytes()),
        npy(">f4", "1,", &258_f32.to_be_bytes()),
        npy(">f8", "1,", &258_f64.to_be_bytes()),
        npy(">i4", "1,", &258_i32.to_be_bytes()),
    ];
    for array in arrays {
        assert_eq!(probe("Flat<float>").npy("data", &array).rows(), [[258.0]]);
    }
}

#[test]
fn a_header_of_the_second_version() {
    let first = floats(&[3.0]);
    let second = [&b"\x93NUMPY\x02\x00"[..], &first[8..10], &[0, 0], &first[10..]].concat();
    assert_eq!(probe("Flat<float>").npy("data", &second).rows(), [[3.0]]);
}

#[test]
fn pythons_default_types_serve_for_state_and_round() {
    for shape in ["", "1,", "1, 1"] {
        let arrays = [("count", npy("<i8", shape, &le!(i64: 65535))), ("gain", npy("<f8", shape, &le!(f64: 0.1)))];
        assert_eq!(probe("Scalars").npz(&arrays).rows(), [[65535.0], [f16::from_f64(0.1).to_f64()]]);
    }
}

#[test]
fn another_type_converts_when_that_is_exact_or_allowed() {
    assert_eq!(probe("Flat<half>").npy("data", &npy("<f8", "2,", &le!(f64: 0.5, -3.0))).rows(), [[0.5, -3.0]]);
    assert_eq!(probe("Flat<u8>").npy("data", &npy("<f8", "1,", &le!(f64: 255.0))).rows(), [[255.0]]);
    assert_eq!(probe("Flat<bool>").npy("data", &npy("<i8", "2,", &le!(i64: 0, 1))).rows(), [[0.0, 1.0]]);
    let tenth = npy("<f8", "1,", &le!(f64: 0.1));
    assert_eq!(probe("Flat<float>").npy("data", &tenth).rounded().rows(), [[f64::from(0.1_f32)]]);
}

#[test]
fn rows_are_ordered_by_number_in_either_spelling() {
    let mut keys: Vec<_> = (0..12).map(|row| (format!("{}.{row}", ["myRows", "my_rows"][row % 2]), row)).collect();
    keys.sort();
    let arrays: Vec<_> = keys.iter().map(|(key, row)| (key.as_str(), floats(&vec![1.0; *row]))).collect();
    let lens: Vec<_> = probe("Nested").npz(&arrays).rows().iter().map(Vec::len).collect();
    assert_eq!(lens, (0..12).collect::<Vec<_>>());
}

#[test]
fn rows_with_one_header_keep_their_own_data_and_lengths() {
    let big_endian = npy(">f4", "1,", &2_f32.to_be_bytes());
    let mut arrays = [("myRows.0", floats(&[1.0])), ("myRows.1", big_endian), ("myRows.2", floats(&[3.0]))];
    assert_eq!(probe("Nested").npz(&arrays).rows(), [[1.0], [2.0], [3.0]]);
    arrays[2].1.pop();
    probe("Nested").npz(&arrays).refuses(&["`myRows.2`", "truncated"]);
}

#[test]
fn one_array_gives_all_the_rows() {
    let data = le!(f32: 1.0, 2.0, 3.0, 4.0, 5.0, 6.0);
    assert_eq!(probe("Nested").npy("myRows", &npy("<f4", "2, 3", &data)).rows(), [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    let by_columns = fortran_npy("<f4", "2, 3", &data);
    assert_eq!(probe("Nested").npy("myRows", &by_columns).rows(), [[1.0, 3.0, 5.0], [2.0, 4.0, 6.0]]);
    assert_eq!(probe("Nested").npy("myRows", &npy("<f4", "2, 0", &[])).rows(), [[0.0; 0]; 2]);
    assert_eq!(probe("Singles").npy("singles", &floats(&[1.0, 2.0])).rows(), [[1.0], [2.0]]);
}

#[test]
fn zero_rows_are_an_empty_array_or_a_declared_count_of_zero() {
    for shape in ["0,", "0, 4"] {
        assert!(probe("Nested").npy("myRows", &npy("<f8", shape, &[])).rows().is_empty());
    }
    let sum = || probe("ReduceAdd<float,float,false,false>").set("numElems=2");
    assert_eq!(sum().set("numPartials=0").rows(), [[0.0, 0.0]]);
    sum().set("numPartials=1").refuses(&["`partials`", "0 rows", "needs 1"]);
    probe("Nested").refuses(&["`myRows`", "nothing"]);
}

#[test]
fn a_later_file_replaces_whole_fields() {
    let earlier = [("myRows.0", floats(&[1.0])), ("myRows.1", floats(&[2.0]))];
    assert_eq!(probe("Nested").npz(&earlier).npz(&[("my_rows.0", floats(&[3.0]))]).rows(), [[3.0]]);
}

#[test]
fn safetensors_of_each_float_type() {
    let forms = [
        ("F16", le!(f16: f16::from_f32(1.5), f16::from_f32(-2.0))),
        ("BF16", le!(bf16: bf16::from_f32(1.5), bf16::from_f32(-2.0))),
        ("F32", le!(f32: 1.5, -2.0)),
        ("F64", le!(f64: 1.5, -2.0)),
    ];
    for (dtype, data) in forms {
        let file = safetensors("my_rows", dtype, &[2, 1], &data);
        assert_eq!(probe("Nested").file("in.safetensors", &file).rows(), [[1.5], [-2.0]]);
    }
}

#[test]
fn a_quarter_travels_as_its_byte() {
    for dtype in ["U8", "F8_E4M3FNUZ", "F8_E5M2FNUZ"] {
        let file = safetensors("data", dtype, &[2], &[0x40, 0x80]);
        assert_eq!(probe("Flat<quarter>").file("in.safetensors", &file).rows(), [[64.0, 128.0]]);
    }
    assert_eq!(probe("Flat<quarter>").npy("data", &npy("|u1", "1,", &[0xc1])).rows(), [[193.0]]);
}

#[test]
fn headers_that_numpy_loads_but_does_not_write() {
    let padded = format!("{:9000}", "{'descr': '<f4', 'fortran_order': False, 'shape': (2,)}");
    let headers = [
        "{'descr': '<f4', 'fortran_order': False, 'shape': (2L,), }",
        "{u'descr': u'<f4', u'fortran_order': False, u'shape': (1L, 2L)}",
        r#"{"shape":(2,),"fortran_order":False,"descr":"<f4"}"#,
        "{'descr': '=f4', 'fortran_order': (False), 'shape': (0x2, +1, (1))}",
        "{'descr': 'float32', # (a comment) [1]\n 'fortran_order': True,\n\t'shape': (2 ,)}",
        "{'descr': ('f', ()), 'fortran_order': False, 'shape': (9,), 'shape': (2,)}",
        "{'descr': ('<f4', 1), 'fortran_order': False, 'shape': (2, ), }",
        &padded,
    ];
    for header in headers {
        let file = npy_with_header(header, &le!(f32: 1.0, 2.5));
        assert_eq!(probe("Flat<float>").npy("data", &file).rows(), [[1.0, 2.5]], "{header}");
    }
    assert_eq!(probe("Flat<float>").npy("data", &npy(">h", "1,", &[1, 2])).rows(), [[258.0]]);
    assert_eq!(probe("Flat<bool>").npy("data", &npy("?", "1,", &[1])).rows(), [[1.0]]);
}
