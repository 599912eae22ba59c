//! Quarter conversions on every encoding, against tables from `ml_dtypes`.

use vertex_runtime::{
    finding::Kind,
    numbers::{FloatEnvironment, Overflow, QuarterFormat},
    prelude::*,
};
use vertex_tests::{assert_same_bits, every_way};

const FORMATS: [QuarterFormat; 2] = [QuarterFormat::F143, QuarterFormat::F152];

fn table<T: std::str::FromStr<Err: std::fmt::Debug>>(text: &str) -> Vec<Vec<T>> {
    let rows = text.lines().filter(|line| !line.starts_with('#'));
    rows.map(|row| row.split(' ').map(|word| word.parse().unwrap()).collect()).collect()
}

fn cast(name: &str, len: usize, metadata: QuarterMetadata) -> Binding {
    Binding::named(name).unwrap().set("numElems", len).set("metadata", metadata.to_bits())
}

#[test]
fn every_quarter_widens_to_its_value_times_the_scale() {
    let (values, quarters) =
        (table::<f32>(include_str!("../../tables/quarter.txt")), (0..=255).map(Quarter::from_bits).collect::<Vec<_>>());
    for (column, format) in (1..).zip(FORMATS) {
        for scale in [-31, -1, 0, 5, 31] {
            let metadata = QuarterMetadata::new(format, scale).unwrap();
            let expected: Vec<f32> = values.iter().map(|row| row[column] * 2_f32.powi(scale.into())).collect();
            assert_same_bits(
                &quarters.iter().map(|quarter| quarter.to_f32(metadata)).collect::<Vec<_>>(),
                &expected,
                "one by one",
            );
            assert_same_bits(
                &every_way(&cast("Cast1D<quarter,float>", 256, metadata).set("src", &quarters), "dst"),
                &expected,
                "by lanes",
            );
            assert_eq!(expected.iter().map(|&value| Quarter::from_f32(value, metadata)).collect::<Vec<_>>(), quarters);
        }
    }
}

#[test]
fn every_half_rounds_to_the_nearest_quarter_and_saturates() {
    let (runs, halves) = (
        table::<u16>(include_str!("../../tables/half_to_quarter.txt")),
        (0..=u16::MAX).map(Half::from_bits).collect::<Vec<_>>(),
    );
    for (column, format) in (1..).zip(FORMATS) {
        let metadata = QuarterMetadata::new(format, 0).unwrap();
        let from_table = |half: &Half| match runs[runs.partition_point(|run| run[0] <= half.to_bits()) - 1][column] {
            0x80 if half.to_f32().is_finite() => Quarter::from_bits(if *half < Half::ZERO { 0xFF } else { 0x7F }),
            byte => Quarter::from_bits(byte as u8),
        };
        let expected: Vec<_> = halves.iter().map(from_table).collect();
        assert_same_bits(
            &halves.iter().map(|half| Quarter::from_f32(half.to_f32(), metadata)).collect::<Vec<_>>(),
            &expected,
            "one by one",
        );
        assert_same_bits(
            &every_way(&cast("Cast1D<half,quarter>", halves.len(), metadata).set("src", &halves), "dst"),
            &expected,
            "by lanes",
        );
    }
}

/// The encodings of `floats`, which must be the same one by one and from both forms of the cast.
#[track_caller]
fn encodings<const N: usize>(floats: [f32; N], metadata: u8) -> [u8; N] {
    let metadata = QuarterMetadata::from_bits(metadata);
    let quarters = floats.map(|value| Quarter::from_f32(value, metadata));
    for name in ["Cast1D<float,quarter>", "Cast1DSingleWorker<float,quarter>"] {
        assert_eq!(every_way::<Quarter>(&cast(name, N, metadata).set("src", floats), "dst"), quarters, "{name}");
    }
    quarters.map(Quarter::to_bits)
}

#[test]
fn a_float_is_scaled_before_it_is_rounded() {
    assert_eq!(encodings([2_f32.powi(33), -(2_f32.powi(33)), 8.0], 159), [0x50, 0xD0, 0]);
    assert_eq!(encodings([2_f32.powi(-31)], 0x80 | (-31_i8 as u8 & 0x3F)), [0x40]);
}

#[test]
fn a_float_is_rounded_only_once() {
    assert_eq!(encodings([8.5 + 1.0 / 256.0, 8.5, 9.5 - 1.0 / 1024.0, 9.5], 128), [0x59, 0x58, 0x59, 0x5A]);
    for format in FORMATS {
        let metadata = QuarterMetadata::new(format, -20).unwrap();
        for below in 0..0x7F {
            let [low, high] = [below, below + 1].map(|bits| Quarter::from_bits(bits).to_f32(metadata));
            let tie = low.midpoint(high);
            let expected = [below, below + below % 2, below + 1];
            assert_eq!(encodings([tie.next_down(), tie, tie.next_up()], metadata.to_bits()), expected);
        }
    }
}

#[test]
fn an_infinity_becomes_nan_although_overflow_saturates() {
    for metadata in [0, 128, 159, 0x21] {
        let floats = [f32::INFINITY, f32::NEG_INFINITY, f32::NAN, f32::MAX, -1e20];
        assert_eq!(encodings(floats, metadata), [0x80, 0x80, 0x80, 0x7F, 0xFF]);
    }
}

#[test]
fn an_infinity_is_an_invalid_operation_and_not_an_overflow() -> Result<(), Error> {
    for (value, overflow, bits, kind) in [
        (f32::INFINITY, Overflow::Saturate, 0x80, Kind::InvalidOperation),
        (f32::INFINITY, Overflow::Nan, 0x80, Kind::InvalidOperation),
        (1e6, Overflow::Saturate, 0x7F, Kind::Overflow),
        (1e6, Overflow::Nan, 0x80, Kind::Overflow),
    ] {
        let environment = FloatEnvironment { overflow, ..FloatEnvironment::default() };
        let mut tile = Tile::default().with(Settings { environment, ..Settings::default() });
        let launch =
            tile.bind(cast("Cast1D<float,quarter>", 1, QuarterMetadata::from_bits(128)).set("src", [value]))?;
        let kinds = Vec::from_iter(tile.run(&launch)?.warnings.iter().map(|warning| warning.kind));
        assert_eq!((tile.read(launch.buffer("dst")?), kinds), (vec![Quarter::from_bits(bits)], vec![kind]));
    }
    Ok(())
}

#[test]
fn a_quarter_becomes_the_nearest_half() {
    let quarters = [0x40, 0xC1, 0x7F, 0x80].map(Quarter::from_bits);
    let expected = [1024.0, -1152.0, 65504.0, f32::NAN].map(Half::from_f32);
    for name in ["Cast1D<quarter,half>", "Cast1DSingleWorker<quarter,half>"] {
        let binding = cast(name, 4, QuarterMetadata::new(QuarterFormat::F143, 10).unwrap()).set("src", quarters);
        assert_same_bits(&every_way(&binding, "dst"), &expected, name);
    }
}

#[test]
fn metadata_is_one_byte_with_a_scale_of_up_to_31() {
    assert_eq!(QuarterMetadata::new(QuarterFormat::F143, -1).map(QuarterMetadata::to_bits), Some(0xBF));
    assert_eq!(QuarterMetadata::new(QuarterFormat::F152, 31).map(QuarterMetadata::to_bits), Some(0x1F));
    assert_eq!([32, -32].map(|scale| QuarterMetadata::new(QuarterFormat::F152, scale)), [None, None]);
}
