//! Finding an instantiation by name.

use codelets as _;
use vertex_runtime::{
    prelude::*,
    registry::{self, LookupError},
};

#[vertex(name = "north::Side")]
#[derive(Clone, Copy)]
enum Side {
    LeftHand,
}

#[vertex(name = "north::Twin", instances(LeftHand, -3))]
struct North<const SIDE: Side, const N: i32> {}

#[vertex]
impl<const SIDE: Side, const N: i32> North<SIDE, N> {
    fn compute(&self) {}
}

#[vertex(name = "south::Twin<north::Side::LEFT_HAND, -3>")]
struct South {}

#[vertex]
impl South {
    fn compute(&self) {}
}

#[track_caller]
fn found(name: &str) -> String {
    registry::find(name).unwrap().name()
}

#[test]
fn every_spelling_finds_the_same_instantiation() {
    let spellings = [
        "popops::NormaliseImage<unsigned char,half>",
        " popops :: NormaliseImage < unsigned   char , half > ",
        "::popops::NormaliseImage<u8, f16>",
        "NormaliseImage<u8,Half>",
        "NormaliseImage::<u8, half::f16>",
        "__runCodelet_popops__NormaliseImage___unsigned_char_half",
        "popops__NormaliseImage___unsigned_char_half",
    ];
    for spelling in spellings {
        assert_eq!(found(spelling), spellings[0]);
    }
}

#[test]
fn a_variant_can_be_written_in_either_language() {
    for spelling in
        ["north::Twin<north::Side::LEFT_HAND,-3>", "north::Twin<Side::LeftHand, -3>", "north::Twin<LeftHand,-3>"]
    {
        assert_eq!(found(spelling), "north::Twin<north::Side::LEFT_HAND,-3>");
    }
}

#[test]
fn every_name_and_symbol_finds_its_own_instantiation() {
    for instance in registry::all().unwrap() {
        let symbol = instance.descriptor().symbol();
        assert!(symbol.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_'), "{symbol}");
        assert_eq!([found(&instance.name()), found(&symbol)], [instance.name(), instance.name()]);
    }
}

#[test]
fn a_miss_says_what_there_is() {
    let names = [
        "NormalizeImage<half,half>",
        "normaliseimage",
        "NormaliseImage<int,half>",
        "NormaliseImage",
        "poplin::NormaliseImage<half,half>",
        "Twin<LeftHand,-3>",
        "Zzz",
    ];
    insta::assert_snapshot!(names.map(|name| registry::find(name).unwrap_err().to_string()).join("\n\n"));
}

#[test]
fn a_namespace_matches_whole_or_not_at_all() {
    assert!(registry::find("ops::NormaliseImage<half,half>").is_err());
}

#[test]
fn nonsense_is_a_miss() {
    for name in ["", "<", ">", "::", "<,>", "é<é>", "Total<", "Total<,>", "Total<>>", &"<".repeat(100_000)] {
        assert!(registry::find(name).is_err(), "{name}");
    }
}

#[test]
fn a_pattern_matches_parts_of_names() {
    let count = |pattern| registry::matching(pattern).map(|instances| instances.len());
    assert_eq!(count("normalise_image"), Ok(3));
    assert_eq!(count("Normalise*, half>"), Ok(2));
    assert_eq!(count("NormaliseImage<u8,f16>"), Ok(1));
    assert!(matches!(count("Zzz"), Err(LookupError::Unknown { .. })));
}
