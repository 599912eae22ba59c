//! The changes to a number that are likely to meet a contract.

use std::ops::RangeInclusive;

use crate::{
    descriptor::{Descriptor, Shape},
    numbers::ElementType,
};

/// A change to each variable of a group.
#[derive(Clone, Copy, Debug)]
pub(super) enum DraftMove {
    Add(i128),
    /// Up to a multiple of this.
    Round(i128),
    Divide(i128),
    Set(i128),
}

impl DraftMove {
    pub fn apply(self, value: i128) -> i128 {
        match self {
            Self::Add(step) => value.saturating_add(step),
            Self::Round(unit) => (value.max(1).saturating_add(unit - 1) / unit).saturating_mul(unit),
            Self::Divide(by) => (value / by).max(1),
            Self::Set(value) => value,
        }
    }
}

/// The numbers that are written in the contracts.
pub(super) fn literals(descriptor: &Descriptor) -> Vec<f64> {
    let values = descriptor.fields.iter().filter_map(|field| Some(field.values?.text));
    let texts = descriptor.requirements.iter().map(|requirement| requirement.text).chain(values);
    let words = texts.flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter)));
    let numbers = words.flat_map(|word| word.split("..")).filter_map(|word| word.replace('_', "").parse::<f64>().ok());
    numbers.filter(|number| number.is_finite()).collect()
}

/// Moves for an integer, in sets of falling likelihood. `peers` are the fields that the contract names.
pub(super) fn for_integer<'a>(peers: impl Iterator<Item = &'a Shape>, hints: &[f64]) -> [Vec<DraftMove>; 4] {
    let peers = distinct(peers.flat_map(|shape| {
        let first_row = shape.row_lens().next().unwrap_or(0);
        [shape.len(), shape.elements(), first_row].map(|len| len as i128).into_iter().chain(shape.value.to_integer())
    }));
    let hints = distinct(hints.iter().map(|&hint| hint as i128));
    let known = distinct(peers.iter().chain(&hints).copied());
    let pairs = known.iter().flat_map(|&a| known.iter().flat_map(move |&b| [a.saturating_mul(b), a + b, a - b, a / b]));
    let product = peers.iter().fold(1, |product, &peer| peer.saturating_mul(product));
    let combined = distinct(pairs.chain(peers.iter().map(|peer| product / peer)));

    let up = |steps: RangeInclusive<i128>| steps.map(DraftMove::Add);
    let units = (2..=16).map(|bits| 1 << bits).chain([3, 6, 12, 24]);
    let down = (1..=8).map(|step| DraftMove::Add(-step)).chain((1..=8).map(|bits| DraftMove::Divide(1 << bits)));
    [
        up(1..=3).chain(hints.into_iter().map(DraftMove::Round)).chain(up(4..=8)).collect(),
        units.map(DraftMove::Round).chain(around(&known)).collect(),
        down.chain(around(&combined)).collect(),
        up(9..=40).chain([DraftMove::Set(1)]).collect(),
    ]
}

/// Moves for the rank of a float.
pub(super) fn for_float<'a>(
    element: ElementType,
    peers: impl Iterator<Item = &'a Shape>,
    hints: &[f64],
) -> Vec<DraftMove> {
    let known = peers.map(|shape| shape.value.to_f64()).chain(hints.iter().flat_map(|&hint| [hint, -hint]));
    let near = known.flat_map(|known| [known, known + 0.5, known - 0.5, known * 1.5, known * 0.75]);
    near.map(|number| DraftMove::Set(element.rank_near(number))).collect()
}

/// Moves to each of `numbers`, and then to their positive neighbours.
fn around(numbers: &[i128]) -> impl Iterator<Item = DraftMove> {
    let near = [0, 1, -1].into_iter().flat_map(|step| numbers.iter().map(move |number| number + step));
    near.filter(|&number| number > 0).map(DraftMove::Set)
}

/// The positive numbers among `numbers` that a field could hold, each once.
fn distinct(numbers: impl Iterator<Item = i128>) -> Vec<i128> {
    let mut numbers: Vec<i128> = numbers.filter(|number| (1..=u64::MAX.into()).contains(number)).collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}
