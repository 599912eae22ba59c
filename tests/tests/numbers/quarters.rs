//! Quarter conversions on every encoding, against tables from `ml_dtypes`.

use vertex_runtime::{numbers::QuarterFormat, prelude::*};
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
                &every_way(&cast("Cast<quarter,float>", 256, metadata).set("src", &quarters), "dst"),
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
            0x80 if !half.is_nan() => Quarter::from_bits(if *half < Half::ZERO { 0xFF } else { 0x7F }),
            byte => Quarter::from_bits(byte as u8),
        };
        let expected: Vec<_> = halves.iter().map(from_table).collect();
        assert_same_bits(
            &halves.iter().map(|half| Quarter::from_f32(half.to_f32(), metadata)).collect::<Vec<_>>(),
            &expected,
            "one by one",
        );
        assert_same_bits(
            &every_way(&cast("Cast<half,quarter>", halves.len(), metadata).set("src", &halves), "dst"),
            &expected,
            "by lanes",
        );
    }
}

#[test]
fn metadata_is_one_byte_with_a_scale_of_up_to_31() {
    assert_eq!(QuarterMetadata::new(QuarterFormat::F143, -1).map(QuarterMetadata::to_bits), Some(0xBF));
    assert_eq!(QuarterMetadata::new(QuarterFormat::F152, 31).map(QuarterMetadata::to_bits), Some(0x1F));
    assert_eq!([32, -32].map(|scale| QuarterMetadata::new(QuarterFormat::F152, scale)), [None, None]);
}
