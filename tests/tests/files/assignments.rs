//! Values written as text.

use vertex_runtime::{
    files::Inputs,
    half::f16,
    numbers::{Precision, Value},
    registry,
    tile::Tile,
};

use crate::{probes::probe, saved::*};

#[test]
fn typed_floats_round_to_the_field() {
    let expected = [0.1, 1e-3, 2049.0].map(|value| f16::from_f64(value).to_f64());
    assert_eq!(probe("Flat<half>").set(" data = [0.1, 1e-3, 2049] ").rows(), [expected]);
}

#[test]
fn numbers_as_python_prints_them() {
    let row = probe("Flat<float>").set(r#"data=[NaN, nan, "NaN", Infinity, -inf, 1., .5, -0]"#).rows().remove(0);
    assert_eq!(format!("{row:?}"), "[NaN, NaN, NaN, inf, -inf, 1.0, 0.5, -0.0]");
    assert_eq!(probe("Flat<bool>").set("data=[true, False, 1]").rows(), [[1.0, 0.0, 1.0]]);
}

#[test]
fn the_widest_integers_are_exact() {
    for (name, whole) in [("Flat<u64>", u64::MAX.into()), ("Flat<i64>", i128::from(i64::MIN) + 1)] {
        let outputs = probe(name).set(&format!("data={whole}")).outputs().unwrap();
        assert_eq!(outputs.iter().next().unwrap().1[0].iter().next(), Some(Value::Integer(whole)));
    }
    probe("Flat<u64>").set("data=18446744073709551616").refuses(&["18446744073709551616", "0 to"]);
}

#[test]
fn only_rows_may_be_ragged() {
    assert_eq!(probe("Nested").set("myRows=[[1, 2], [], [3]]").rows(), [vec![1.0, 2.0], vec![], vec![3.0]]);
    assert_eq!(probe("Flat<int>").set("data=[[1, 2], [3, 4]]").rows(), [[1.0, 2.0, 3.0, 4.0]]);
    assert_eq!(probe("Singles").set("singles=[1, 2]").rows(), [[1.0], [2.0]]);
    assert!(probe("Nested").set("myRows=[]").rows().is_empty());
    probe("Flat<int>").set("data=[[1, 2], [3]]").refuses(&["`data`", "ragged"]);
    probe("Nested").set("myRows=[[1], 2]").refuses(&["ragged"]);
    probe("Nested").set("myRows=[1, 2]").refuses(&["2-d array"]);
}

#[test]
fn an_assignment_replaces_the_field_or_the_row_of_a_file() {
    let saved = || probe("Nested").npz(&[("myRows", npy("<f8", "2, 1", &le!(f64: 1.0, 0.1)))]);
    assert_eq!(saved().set("my_rows=[[5]]").rows(), [[5.0]]);
    assert_eq!(saved().set("my_rows.1=[5]").npy("myRows.2", &floats(&[6.0])).rows(), [[1.0], [5.0], [6.0]]);
}

#[test]
fn a_bad_assignment_names_the_cause() {
    let cases = [
        ("data", "FIELD=VALUE"),
        ("data=", "not JSON"),
        ("data=1,2", "such as [1, 2]"),
        ("data=[1, 2", "not JSON"),
        ("data=[1 2]", "`1 2` is not a number"),
        ("data=null", "`null` is not a number"),
        ("data=1e999", "too big"),
        ("data=nan", "whole number"),
        ("data=1.5", "whole number"),
        ("data=@absent.npy", "cannot read absent.npy"),
        ("dta=1", "such as `data`"),
    ];
    for (assignment, cause) in cases {
        probe("Flat<int>").set(assignment).refuses(&[cause]);
    }
    probe("Flat<int>").set(&format!("data={}", "[".repeat(100_000))).refuses(&["not JSON"]);
    probe("Nested").set("myRows=[]").set("my_rows=[]").refuses(&["twice"]);
}

#[test]
fn a_size_alone_leaves_a_field_or_a_row_unwritten() -> Result<(), Box<dyn std::error::Error>> {
    let inputs = Inputs::new(registry::find("Nested")?).set("myRows.0=[1]")?.set("myRows.1=Unwritten(3)")?;
    let mut tile = Tile::default();
    let rows = tile.bind(inputs.binding(Precision::Exact))?.rows::<f32>("myRows")?;
    assert_eq!(rows.iter().map(|&row| (row.len(), tile.is_written(row))).collect::<Vec<_>>(), [(1, true), (3, false)]);

    assert_eq!(probe("Flat<int>").set("data=unwritten( 2 )").rows(), [[0.0; 2]]);
    probe("Flat<int>").set("data=Unwritten(-1)").refuses(&["`data`", "Unwritten(8)"]);
    probe("Nested").set("myRows=Unwritten(2)").refuses(&["`Unwritten(2)`", "`myRows.0`"]);
    let huge = |row| format!("myRows.{row}=Unwritten({})", usize::MAX);
    probe("Nested").set(&huge(0)).set(&huge(1)).refuses(&["no more than a tile holds"]);
    Ok(())
}
