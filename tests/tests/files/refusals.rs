//! A bad file gets a message that names the cause.

use std::fs::File;

use vertex_runtime::files::MAX_FILE_BYTES;
use zip::CompressionMethod;

use crate::{probes::probe, saved::*};

#[test]
fn an_inexact_array_names_both_types_and_the_flag() {
    let array = npy("<f8", "2,", &le!(f64: 0.5, 0.1));
    probe("Flat<half>").npy("data", &array).refuses(&["`data`", "float64", "0.1 at element 1", "half", "--round"]);
}

#[test]
fn rounding_does_not_excuse_a_value_out_of_range() {
    let rounded = |name, dtype, data: Vec<u8>| probe(name).npy("data", &npy(dtype, "1,", &data)).rounded();
    rounded("Flat<u8>", "<i8", le!(i64: 256)).refuses(&["int64", "256", "0 to 255"]);
    rounded("Flat<u8>", "<i8", le!(i64: -1)).refuses(&["-1", "0 to 255"]);
    rounded("Flat<int>", "<f4", le!(f32: 1.5)).refuses(&["1.5", "whole number"]);
    rounded("Flat<half>", "<f4", le!(f32: 1e5)).refuses(&["65504"]);
    probe("Scalars").set("gain=1").npy("count", &npy("<i8", "", &le!(i64: 65536))).refuses(&["`count`", "65535"]);
}

#[test]
fn quarters_and_floats_do_not_pass_for_each_other() {
    probe("Flat<quarter>").npy("data", &floats(&[2.0])).rounded().refuses(&["floats", "bytes"]);
    let file = |dtype| safetensors("data", dtype, &[1], &[0x40]);
    probe("Flat<float>").file("in.safetensors", &file("F8_E4M3FNUZ")).refuses(&["float8", "scale"]);
    probe("Flat<quarter>").file("in.safetensors", &file("F8_E4M3")).refuses(&["`data`", "F8_E4M3", "FNUZ"]);
}

#[test]
fn a_missing_row() {
    for last in ["myRows.2", "myRows.99999999999"] {
        let arrays = [("myRows.0", floats(&[1.0])), (last, floats(&[2.0]))];
        probe("Nested").npz(&arrays).refuses(&["`myRows.1`", "nothing", last]);
    }
}

#[test]
fn the_wrong_nesting() {
    probe("Nested").npy("myRows", &floats(&[1.0, 2.0])).refuses(&["shape [2]", "2-d array"]);
    probe("Flat<float>").npz(&[("data.0", floats(&[1.0]))]).refuses(&["`data`", "rows"]);
    probe("Scalars").set("count=1").npy("gain", &floats(&[1.0, 2.0])).refuses(&["`gain`", "2 elements"]);
}

#[test]
fn a_key_given_twice() {
    for pair in [["myRows", "my_rows"], ["myRows.0", "my_rows.00"], ["myRows", "myRows.0"], ["myRows.3", "myRows"]] {
        probe("Nested").npz(&pair.map(|key| (key, floats(&[])))).refuses(&["in.npz", "twice", pair[0], pair[1]]);
    }
}

#[test]
fn an_unknown_key_is_named_as_plain_text() {
    probe("Flat<float>").npz(&[("date", floats(&[1.0]))]).refuses(&["`date`", "such as `data`"]);
    probe("Flat<float>").npz(&[("a\u{1b}[2J", floats(&[1.0]))]).refuses(&["`a\\u{1b}[2J`"]);
}

#[test]
fn arrays_of_other_things() {
    let refused = |array, cause| probe("Nested").npz(&[("myRows", array)]).refuses(&["`myRows`", cause]);
    refused(npy("|O", "2,", b"\x80\x04"), "object array");
    refused(npy("<U1", "1,", &[0; 4]), "<U1");
    refused(npy("<c8", "1,", &[0; 8]), "<c8");
    refused(npy_with_header("{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (1,)}", &[0; 4]), "structured");
}

#[test]
fn a_file_cut_at_any_length() {
    let array = floats(&[1.0, 2.0]);
    for len in 0..array.len() {
        probe("Flat<float>").npy("data", &array[..len]).refuses(&["an array.npy", "truncated"]);
    }
    let tensors = safetensors("data", "F32", &[1], &[0; 4]);
    for (name, file) in [("in.npz", npz(&[("data", array)])), ("in.safetensors", tensors)] {
        for len in 0..file.len() {
            probe("Flat<float>").file(name, &file[..len]).refuses(&[name, "truncated"]);
        }
    }
}

#[test]
fn a_flipped_bit_in_an_archive() {
    let mut file = npz(&[("data", npy("|u1", "4,", b"mark"))]);
    let at = file.windows(4).position(|window| window == b"mark").unwrap();
    file[at] ^= 1;
    probe("Flat<u8>").file("in.npz", &file).refuses(&["`data`", "checksum"]);
}

#[test]
fn a_name_that_is_no_archive() {
    probe("Flat<float>").file("in.npy", &floats(&[1.0])).refuses(&["--set FIELD=@FILE"]);
    probe("Flat<float>").file("in.csv", b"1,2").refuses(&[".npz or .safetensors"]);
    probe("Flat<float>").path("absent.npz".into()).refuses(&["cannot read absent.npz"]);
}

#[test]
fn a_header_that_claims_gigabytes() {
    for shape in ["10000000000,", "4294967296, 4294967296, 4294967296", "10000000000, 0"] {
        probe("Nested").npy("myRows", &npy("<f4", shape, &[])).refuses(&["claims", "32 MiB"]);
    }
    probe("Nested").npy("myRows", b"\x93NUMPY\x02\x00\xff\xff\xff\xff{").refuses(&["header claims"]);
    probe("Nested").npy("myRows", &npy("<f4", &"(".repeat(2000), &[])).refuses(&["header is damaged"]);
    let tensors = safetensors("myRows", "F32", &[1 << 40, 0], &[]);
    probe("Nested").file("in.safetensors", &tensors).refuses(&["claims", "32 MiB"]);
    probe("Nested").npy("myRows", &npy("<f4", "30000000, 0", &[])).refuses(&["rows that fit a tile"]);
}

#[test]
fn an_archive_is_judged_by_its_stated_size_and_held_to_it() {
    let stating = |size: u32| {
        let mut file = npz_by(CompressionMethod::Deflated, &[("data", npy("|u1", "100000,", &[0; 100_000]))]);
        let directory = file.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
        file[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
        probe("Flat<u8>").file("in.npz", &file)
    };
    stating(4_000_000_000).refuses(&["unpacks to", "32 MiB"]);
    stating(200).refuses(&["`data`", "size"]);
}

#[test]
fn a_file_at_the_limit_is_read_and_one_past_it_is_not() {
    let of_len = |len: usize, cause| {
        let file = tempfile::Builder::new().suffix(".safetensors").tempfile().unwrap();
        File::set_len(file.as_file(), len as u64).unwrap();
        probe("Flat<u8>").path(file.path().to_owned()).refuses(&[cause]);
    };
    of_len(MAX_FILE_BYTES, "not a .safetensors file");
    of_len(MAX_FILE_BYTES + 1, "32 MiB");
}

#[test]
fn more_elements_than_a_tile_holds() {
    let of_len = |len: usize| probe("Flat<u8>").npy("data", &npy("|u1", &format!("{len},"), &vec![0; len]));
    assert!(of_len(600_000).outputs().is_ok());
    of_len(700_000).refuses(&["700000 elements", "tile"]);
}

#[test]
fn headers_that_numpy_refuses() {
    let refused = |file: &[u8], cause| probe("Flat<u8>").npy("data", file).refuses(&[cause]);
    for (shape, cause) in [("1", "tuple"), ("1.0,", "damaged"), ("1 1", "damaged"), ("1LL1,", "damaged")] {
        refused(&npy("|u1", shape, &[0]), cause);
    }
    refused(&npy_with_header("{'descr': '|u1', 'shape': (1,)}", &[0]), "`fortran_order`");
    refused(&npy_with_header("{'descr': '|u1', 'fortran_order': False, 'shape': (1,), 'x': 1}", &[0]), "a key other");
    refused(&[b"\x93NUMPY\x04", &npy("|u1", "1,", &[0])[7..]].concat(), "version 4.0");
}

#[test]
fn an_fnuz_type_must_agree_with_the_metadata() {
    let given = |dtype, metadata: u8| {
        let file = safetensors("data", dtype, &[1], &[0x40]);
        probe("OneFormat").file("in.safetensors", &file).set(&format!("metadata={metadata}"))
    };
    given("F8_E4M3FNUZ", 3).rounded().refuses(&["`data`", "e4m3fnuz", "`metadata` is 3", "F152"]);
    given("F8_E5M2FNUZ", 128).refuses(&["`data`", "e5m2fnuz", "`metadata` is 128", "F143"]);
    for (dtype, metadata) in [("F8_E4M3FNUZ", 131), ("F8_E5M2FNUZ", 3), ("U8", 0), ("U8", 128)] {
        assert_eq!(given(dtype, metadata).rows(), [[64.0]]);
    }
}

#[test]
fn each_field_and_row_of_quarters_has_its_own_metadata() {
    let given = |left: &str, right: &str| {
        probe("TwoFormats")
            .file("left.safetensors", &safetensors("left", "F8_E4M3FNUZ", &[1], &[1]))
            .file("right.safetensors", &safetensors("right", "F8_E5M2FNUZ", &[2, 1], &[2, 3]))
            .set(&format!("leftMetadata={left}"))
            .set(&format!("metaRight={right}"))
    };
    assert_eq!(given("128", "0").rows(), [[1.0], [2.0], [3.0]]);
    given("0", "0").refuses(&["`left`", "`leftMetadata`"]);
    given("128", "[0, 128]").refuses(&["`right.1`", "`metaRight`"]);
}
