//! Data at random addresses, found again from the bytes of the vertex state alone.

use proptest::{collection::vec, prelude::*, test_runner::RngSeed};
use vertex_runtime::{
    prelude::*,
    tile::{Argument, MistakeKind},
};

use crate::{
    decoder::{
        Dump,
        Encoding::{self, DeltaN, DeltaNElements, Flat, Nested},
        Pointer::{One, Scaled32, Scaled64, Scaled128, ShortSpan, Span},
    },
    vertices::bind,
};

/// A vertex, the alignment of its data, and its encoding on ipu1 and on later targets.
const LAYOUTS: &[(&str, usize, Option<Encoding>, Option<Encoding>)] = &[
    ("InSpan", 1, Some(Flat(Span)), Some(Flat(Span))),
    ("InShortSpan", 1, Some(Flat(ShortSpan)), Some(Flat(ShortSpan))),
    ("InOnePtr", 1, Some(Flat(One)), Some(Flat(One))),
    ("InScalar", 1, Some(Flat(One)), Some(Flat(One))),
    ("InScaledPtr32", 4, Some(Flat(Scaled32)), None),
    ("InScaledPtr64", 8, Some(Flat(Scaled64)), None),
    ("InScaledPtr128", 16, Some(Flat(Scaled128)), Some(Flat(Scaled128))),
    ("InCompactPtr<1>", 1, Some(Flat(One)), Some(Flat(One))),
    ("InCompactPtr<2>", 2, Some(Flat(One)), Some(Flat(One))),
    ("InCompactPtr<4>", 4, Some(Flat(Scaled32)), Some(Flat(One))),
    ("InCompactPtr<8>", 8, Some(Flat(Scaled64)), Some(Flat(One))),
    ("InCompactPtr<16>", 16, Some(Flat(Scaled64)), Some(Flat(One))),
    ("InRowsOfSpans", 1, Some(Nested(Span, Span)), Some(Nested(Span, Span))),
    ("InRowsOfShortSpans", 1, Some(Nested(ShortSpan, ShortSpan)), Some(Nested(ShortSpan, ShortSpan))),
    ("InRowsOfScaled", 16, Some(Nested(Scaled32, Scaled128)), Some(Nested(One, Scaled128))),
    ("InRowsOfScalars", 1, Some(Nested(Span, One)), Some(Nested(Span, One))),
    ("InDeltaN", 1, Some(DeltaN), None),
    ("InDeltaNElements", 1, None, Some(DeltaNElements(0))),
    ("InCompactDeltaN<2>", 2, Some(DeltaN), Some(DeltaNElements(1))),
    ("InCompactDeltaN<16>", 16, Some(DeltaN), Some(DeltaNElements(4))),
];

/// Memory that is left for the state, the table and any other field.
const SPARE: u32 = 8192;

/// Binds `x` to pieces of one buffer that fills the tile, and decodes it. A piece is a place and a length.
fn round_trip<T: Element>(tile: &mut Tile, layout: (&str, usize, Encoding), pieces: &[(usize, usize)]) {
    let ((name, align, encoding), memory) = (layout, tile.target().memory());
    let all = tile.reserve_at::<T>(memory.start + SPARE, (memory.len() - SPARE as usize) / size_of::<T>()).unwrap();
    let piece = |&(place, len): &(usize, usize)| {
        let (len, unit) = (if name.contains("Scalar") { 1 } else { len }, align.div_ceil(size_of::<T>()));
        let start = place % (all.len() - len) / unit * unit;
        all.slice(start..start + len)
    };
    let mut pieces: Vec<_> = pieces.iter().map(piece).collect();
    let x = if let Flat(_) = encoding {
        pieces = vec![pieces.first().copied().unwrap_or_else(|| piece(&(0, 0)))];
        pieces[0].into()
    } else {
        Argument::Rows(pieces.iter().map(|&piece| piece.into()).collect())
    };

    let launch = bind(tile, name, x).unwrap();
    let decoded = Dump::of(tile).field(encoding, launch.state().address(), pieces.len() as u32);
    assert_eq!(decoded.len(), pieces.len(), "{name}");
    for ((address, len), piece) in decoded.into_iter().zip(&pieces) {
        assert_eq!((address, len.map_or(piece.len(), |len| len as usize)), (piece.address(), piece.len()), "{name}");
    }
    assert!(launch.extents(0).into_iter().eq(pieces.iter().map(|piece| **piece)), "{name}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_layout_round_trips(
        pieces in prop_oneof![vec((any::<usize>(), 0..2048_usize), 0..3), vec((any::<usize>(), 0..2048_usize), 250..600)],
    ) {
        for &(name, align, on_ipu1, later) in LAYOUTS {
            for (target, encoding) in [(Target::Ipu1, on_ipu1), (Target::Ipu2, later)] {
                let (mut tile, Some(encoding)) = (Tile::new(target), encoding) else { continue };
                if name.starts_with("InCompactDeltaN") {
                    round_trip::<u16>(&mut tile, (name, align, encoding), &pieces);
                } else {
                    round_trip::<u8>(&mut tile, (name, align, encoding), &pieces);
                }
            }
        }
    }
}

#[test]
fn a_layout_is_refused_where_the_target_lacks_it() {
    for &(name, _, on_ipu1, later) in LAYOUTS {
        for (target, encoding) in [(Target::Ipu1, on_ipu1), (Target::Ipu2, later), (Target::Ipu21, later)] {
            let mistakes = Tile::new(target).bind(Binding::named(name).unwrap()).unwrap_err().mistakes;
            let lacks = mistakes.iter().any(|mistake| mistake.kind == MistakeKind::Target);
            assert_eq!(lacks, encoding.is_none(), "{name} on {target}");
        }
    }
}

#[test]
fn a_body_sees_the_rows_of_a_list() -> Result<(), Error> {
    for target in Target::ALL {
        let mut tile = Tile::new(target);
        let launch = bind(&mut tile, "InCompactDeltaN<16>", [vec![1_u16, 2, 3], vec![], vec![1000; 2500]])?;
        tile.run(&launch)?;
        assert_eq!(tile.read(launch.buffer::<u32>("sums")?), [6, 0, 2_500_000]);
    }
    Ok(())
}
