//! `elem` and `region` constraints, when the tile places the data and when a test pins it.

use vertex_runtime::{
    memory::Extent,
    prelude::*,
    tile::{Launch, MistakeKind},
};

declare! {
    #[constraints(elem(*a) != elem(**b))]
    ElementsApart { a: Input<[u8]>, b: Rows<Input<[u8]>> }
    #[constraints(region(a) != region(b))]
    RegionsApart { a: Input<[u8]>, b: Rows<Input<[u8]>> }
    #[constraints(region(a) != region(c), region(c) != region(d), region(d) != region(b))]
    RegionChain { a: Input<[u8]>, b: Input<[u8]>, c: Input<[u8]>, d: Input<[u8]> }
    #[constraints(region(a) != region(b), region(b) != region(c), region(c) != region(a))]
    RegionCycle { a: Input<[u8]>, b: Input<[u8]>, c: Input<[u8]> }
}

#[vertex(instances([true, false]), constraints(elem(a) != elem(b) if APART))]
struct MaybeApart<const APART: bool> {
    a: Input<[u8]>,
    b: Rows<Input<[u8]>>,
}

#[vertex]
impl<const APART: bool> MaybeApart<APART> {
    fn compute(&self) {}
}

/// Where region 1 starts on ipu2.
const UPPER: u32 = 0x8_0000;

fn element(address: u32) -> u32 {
    if address < UPPER { address >> 14 << 14 } else { address >> 15 << 15 }
}

fn region(address: u32) -> u32 {
    (address >= UPPER).into()
}

/// Whether no byte of `a` has the same `unit` as a byte of `b`.
fn apart(launch: &Launch, unit: fn(u32) -> u32) -> bool {
    let units = |extent: Extent| unit(extent.address())..=unit(extent.addresses().end - 1);
    let a = units(launch.extents(0)[0]);
    launch.extents(1).into_iter().map(units).all(|b| a.end() < b.start() || b.end() < a.start())
}

#[test]
fn placement_keeps_them_apart() -> Result<(), Error> {
    for (a, row) in [(1, 1), (16_384, 20_000), (100, 130_000), (400_000, 60_000)] {
        let bind = |name| {
            let binding = Binding::named(name).unwrap().set("a", Unwritten(a));
            Tile::default().bind(binding.set("b", vec![vec![0_u8; row]; 3]))
        };
        assert!(apart(&bind("ElementsApart")?, element), "{a} and {row}");
        assert!(apart(&bind("RegionsApart")?, region), "{a} and {row}");
    }
    Ok(())
}

#[test]
fn placement_keeps_away_from_what_is_pinned() -> Result<(), Error> {
    for (name, unit) in [("ElementsApart", element as fn(u32) -> u32), ("RegionsApart", region)] {
        let mut tile = Tile::default();
        let row = tile.place_at(0x4_C100, &[0_u8; 8])?;
        assert!(apart(&tile.bind(Binding::named(name)?.set("a", [0_u8; 8]).set("b", [row]))?, unit));
    }
    Ok(())
}

/// The mistake with two bytes of `a` at one address and the last row of `b` at another.
fn pinned(name: &str, a: u32, b: u32) -> Option<String> {
    let mut tile = Tile::default();
    let [a, b] = [a, b].map(|address| tile.place_at(address, &[0_u8; 2]).unwrap());
    let error = tile.bind(Binding::named(name).unwrap().set("a", a).set("b", [b.slice(0..0), b])).err()?;
    assert_eq!(error.mistakes.iter().map(|mistake| mistake.kind).collect::<Vec<_>>(), [MistakeKind::Constraint]);
    Some(error.mistakes[0].to_string())
}

#[test]
fn pinned_addresses_in_one_element_are_refused() {
    let mistake = "given data of both in 0x50000..0x54000; needs `elem(a) != elem(b)`";
    assert_eq!(pinned("ElementsApart", 0x5_0000, 0x5_3FFE).as_deref(), Some(mistake));
    assert_eq!(pinned("ElementsApart", 0x5_3FFE, 0x5_4000), None);
    assert!(pinned("ElementsApart", 0x5_3FFF, 0x5_5000).is_some(), "its last byte counts");
    assert!(pinned("ElementsApart", UPPER, UPPER + 0x4000).is_some(), "an element of region 1 is twice as big");
    assert_eq!(pinned("ElementsApart", UPPER, UPPER + 0x8000), None);
}

#[test]
fn pinned_addresses_in_one_region_are_refused() {
    assert!(pinned("RegionsApart", 0x4_C000, UPPER - 2).unwrap().ends_with("needs `region(a) != region(b)`"));
    assert_eq!(pinned("RegionsApart", UPPER - 2, UPPER), None);
}

#[test]
fn a_constraint_can_depend_on_a_parameter() {
    assert!(pinned("MaybeApart<true>", 0x5_0000, 0x5_0004).is_some());
    assert_eq!(pinned("MaybeApart<false>", 0x5_0000, 0x5_0004), None);
}

#[test]
fn a_chain_of_regions_is_placed_round_whatever_is_pinned() -> Result<(), Error> {
    for pin in [None, Some(0x5_0000), Some(UPPER)] {
        let (mut tile, chain) = (Tile::default(), RegionChain::binding().a([0_u8]).c([0_u8]).d([0_u8]));
        let chain = match pin {
            Some(address) => chain.b(tile.place_at(address, &[0_u8])?),
            None => chain.b([0_u8]),
        };
        let launch = tile.bind(chain)?;
        let [a, b, c, d] = [launch.a, launch.b, launch.c, launch.d].map(|buffer| region(buffer.address()));
        assert!(a != c && c != d && d != b, "{pin:?}");
    }
    Ok(())
}

#[test]
fn an_odd_cycle_of_regions_is_refused_unless_an_edge_is_empty() {
    let bind = |len| Tile::default().bind(RegionCycle::binding().a([0_u8]).b([0_u8]).c(vec![0_u8; len]));
    let mistakes = bind(1).unwrap_err().mistakes;
    assert_eq!((mistakes[0].kind, &*mistakes[0].needed), (MistakeKind::Constraint, "`region(c) != region(a)`"));
    assert!(bind(0).is_ok());
}
