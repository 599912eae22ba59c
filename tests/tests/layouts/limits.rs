//! Each limit, at the limit and one past it.

use vertex_runtime::{
    prelude::*,
    registry,
    tile::{Argument, MistakeKind},
};

use crate::vertices::bind;

fn refusal(target: Target, name: &str, x: impl Into<Argument>) -> Option<(MistakeKind, String)> {
    let error = bind(&mut Tile::new(target), name, x).err()?;
    assert_eq!(error.mistakes.len(), 1, "{error}");
    Some((error.mistakes[0].kind, error.mistakes[0].to_string()))
}

/// Asserts that what `make` gives for `limit` is bound whole, and that one more is refused with both numbers.
#[track_caller]
fn limited(target: Target, name: &str, limit: usize, make: impl Fn(usize) -> Argument) {
    let extents = bind(&mut Tile::new(target), name, make(limit)).unwrap().extents(0);
    assert!(extents.len() == limit || extents[0].len() == limit);
    let (kind, text) = refusal(target, name, make(limit + 1)).unwrap();
    assert_eq!(kind, MistakeKind::Limit);
    assert!(text.starts_with("`x") && [limit, limit + 1].iter().all(|it| text.contains(&it.to_string())), "{text}");
}

#[test]
fn a_short_span_counts_to_2047() {
    for target in Target::ALL {
        limited(target, "InShortSpan", 2047, Argument::Unwritten);
        assert_eq!(registry::find("InShortSpan").unwrap().descriptor().fields[0].max_len(target), Some(2047));
    }
}

#[test]
fn rows_and_their_lengths_are_limited_by_the_layout() {
    let limits = [
        (Target::Ipu2, "InRowsOfShortSpans", 2047, 2047),
        (Target::Ipu1, "InDeltaN", 4095, 16_383),
        (Target::Ipu1, "InCompactDeltaN<16>", 4095, 16_383),
        (Target::Ipu2, "InDeltaNElements", 65_535, 2047),
        (Target::Ipu21, "InCompactDeltaN<2>", 65_535, 4095),
        (Target::Ipu2, "InCompactDeltaN<16>", 65_535, 32_767),
    ];
    for (target, name, rows, len) in limits {
        limited(target, name, rows, |rows| Argument::Rows(vec![Argument::Unwritten(0); rows]));
        limited(target, name, len, |len| Argument::Rows(vec![Argument::Unwritten(len)]));
        let field = &registry::find(name).unwrap().descriptor().fields[0];
        assert_eq!((field.max_rows(target), field.max_len(target)), (Some(rows), Some(len)));
    }
}

const SCALED: [(Target, &str, u32); 3] =
    [(Target::Ipu1, "InScaledPtr32", 4), (Target::Ipu1, "InScaledPtr64", 8), (Target::Ipu2, "InScaledPtr128", 16)];

#[test]
fn a_scaled_pointer_reaches_the_last_address_of_its_tile() -> Result<(), Error> {
    for (target, name, align) in SCALED {
        let mut tile = Tile::new(target);
        let last = tile.reserve_at::<u8>(target.memory().end - align, align as usize)?;
        assert_eq!(bind(&mut tile, name, last)?.extents(0), [*last]);
        let half_way = last.slice(align as usize / 2..align as usize);
        assert_eq!(bind(&mut tile, name, half_way).unwrap_err().mistakes[0].kind, MistakeKind::Alignment);
    }
    Ok(())
}

#[test]
fn the_end_of_an_ipu1_tile_is_out_of_a_scaled_pointers_reach() -> Result<(), Error> {
    for (target, name, align) in &SCALED[..2] {
        let mut tile = Tile::new(*target);
        let last = tile.reserve_at::<u8>(target.memory().end - align, *align as usize)?;
        let error = bind(&mut tile, name, last.slice(last.len()..last.len())).unwrap_err();
        assert_eq!(error.mistakes[0].kind, MistakeKind::Limit);
    }
    Ok(())
}

#[test]
fn every_target_has_quarter() {
    for target in Target::ALL {
        assert_eq!(refusal(target, "InQuarters", Unwritten(1)), None);
    }
}

#[test]
fn interleaved_data_has_region_1_and_no_more() -> Result<(), Error> {
    for (target, start, bytes) in [(Target::Ipu1, 0x6_0000, 128 << 10), (Target::Ipu2, 0x8_0000, 416 << 10)] {
        assert_eq!(bind(&mut Tile::new(target), "InInterleaved", Unwritten(bytes))?.extents(0)[0].address(), start);
        assert_eq!(refusal(target, "InInterleaved", Unwritten(bytes + 1)).unwrap().0, MistakeKind::Memory);

        let mut tile = Tile::new(target);
        let across = tile.reserve_at::<u8>(start - 1, 2)?;
        assert_eq!(bind(&mut tile, "InInterleaved", across).unwrap_err().mistakes[0].kind, MistakeKind::Alignment);
        bind(&mut tile, "InInterleaved", across.slice(1..2))?;
    }
    Ok(())
}

#[test]
fn data_and_state_can_fill_a_tile_exactly() {
    for (target, bytes) in [(Target::Ipu1, 262_144), (Target::Ipu2, 638_976)] {
        assert_eq!(refusal(target, "InSpan", Unwritten(bytes - 8)), None);
        assert_eq!(refusal(target, "InSpan", Unwritten(bytes - 7)).unwrap().0, MistakeKind::Memory);
    }
}
