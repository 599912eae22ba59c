//! Draws the elements of a field. They are [ranks](crate::descriptor::Interval) until they are encoded.

use super::random::CaseRandom;
use crate::{
    descriptor::{Interval, ValueRange},
    numbers::ElementType,
};

/// Longer data repeats this many elements, which is much quicker than drawing them all. It is a prime, so that an index
/// that has lost its high bits still reads a different value.
const PERIOD: usize = 521;

/// The part of a type's range that elements come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Magnitude {
    /// Integers within 15 of zero and floats within 4, on which sums and products stay in range.
    Modest,
    NotNegative,
    Negative,
    /// Modest values, mixed with the ends of the range and with powers of two.
    Corners,
    /// Any finite value.
    Whole,
}

/// How each element is related to its neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Shuffled,
    Runs,
    Constant,
    Ascending,
    Descending,
}

/// How the elements of one field are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Distribution {
    pub magnitude: Magnitude,
    pub order: Order,
}

impl Magnitude {
    pub fn is_extreme(self) -> bool {
        matches!(self, Self::Corners | Self::Whole)
    }
}

impl Distribution {
    pub fn draw(random: &mut CaseRandom, may_be_extreme: bool) -> Self {
        use {Magnitude::*, Order::*};
        let modest = random.pick(&[Modest, Modest, Modest, NotNegative, Negative]);
        Self {
            magnitude: if may_be_extreme { random.pick(&[modest, Corners, Corners, Whole]) } else { modest },
            order: random.pick(&[Shuffled, Shuffled, Shuffled, Shuffled, Runs, Constant, Ascending, Descending]),
        }
    }
}

/// The finite values that a field may hold. There is at least one.
#[derive(Clone, Debug)]
pub(super) struct Domain {
    element: ElementType,
    least: i128,
    greatest: i128,
    /// Whether a contract vouches for all of them, so that none counts as extreme.
    pub is_promised: bool,
}

impl Domain {
    /// `None` if the interval has no finite value.
    pub fn new(interval: &Interval) -> Option<Self> {
        let element = interval.element;
        let finite = element.rank_near(f64::INFINITY) - 1;
        let (least, greatest) = (*interval.ranks.start().max(&-finite), *interval.ranks.end().min(&finite));
        // The bytes of quarters are not in the order of their magnitudes, so no part of them is modest.
        let is_promised = interval.is_closed || matches!(element, ElementType::Bool | ElementType::Quarter);
        (least <= greatest).then_some(Self { element, least, greatest, is_promised })
    }

    pub fn whole(element: ElementType) -> Self {
        Self::new(&ValueRange::FULL.of(element)).expect("every type has finite values")
    }

    pub fn clamp(&self, rank: i128) -> i128 {
        rank.clamp(self.least, self.greatest)
    }

    /// The least and the greatest value that is not extreme.
    pub fn modest(&self) -> (i128, i128) {
        if self.is_promised {
            return (self.least, self.greatest);
        }
        let (centre, reach) = (self.number(self.clamp(0)), if self.element.is_float() { 4.0 } else { 15.0 });
        (self.rank(centre - reach), self.rank(centre + reach))
    }

    fn number(&self, rank: i128) -> f64 {
        self.element.value_of(rank).to_f64()
    }

    fn rank(&self, number: f64) -> i128 {
        self.clamp(self.element.rank_near(number))
    }

    /// An endless supply of values.
    pub fn draws(&self, magnitude: Magnitude, mut random: CaseRandom) -> impl FnMut() -> i128 {
        let (low, high) = match (magnitude, self.modest()) {
            (Magnitude::NotNegative, (low, high)) if low < 0 && high >= 0 => (0, high),
            (Magnitude::Negative, (low, high)) if low < 0 && high >= 0 => {
                (low, self.element.rank_near(if self.element.is_float() { -0.125 } else { -1.0 }).max(low))
            }
            (_, modest) => modest,
        };
        let (from, to) = (self.number(low), self.number(high));
        move || {
            let (bits, way) = (random.bits(), random.bits() % 16);
            let among = |low: i128, high: i128| low + i128::from(bits) % (high - low + 1);
            match (magnitude, way) {
                (Magnitude::Whole, _) => among(self.least, self.greatest),
                (Magnitude::Corners, 0..2) => self.clamp(self.least + way as i128 * among(0, 1)),
                (Magnitude::Corners, 2..4) => self.clamp(self.greatest - (way as i128 - 2) * among(0, 1)),
                (Magnitude::Corners, 4..8) => self.near_a_power_of_two(bits),
                (_, 14) => low,
                (_, 15) => high,
                _ if !self.element.is_float() => among(low, high),
                _ => {
                    let number = from + (to - from) * (bits as f64 / u64::MAX as f64);
                    // Whole numbers make ties, within a field and with others.
                    self.rank(if way >= 11 { number.round() } else { number }).clamp(low, high)
                }
            }
        }
    }

    fn near_a_power_of_two(&self, bits: u64) -> i128 {
        let exponents = 8 * self.element.bytes() as u64 + 1;
        let power = self.element.rank_near(((bits >> 8) % exponents).try_into().map_or(1.0, |by| 2_f64.powi(by)));
        // The rank of a tiny float is near 0.
        let rank = if self.element.is_float() && bits & 6 == 0 { 1 } else { power } + i128::from((bits >> 3) % 3) - 1;
        self.clamp(if bits & 1 == 1 && self.least < 0 { -rank } else { rank })
    }

    /// The encoding of `len` elements, which leaves out the first `skip` that `seed` gives.
    pub fn fill(&self, distribution: Distribution, seed: u64, skip: usize, len: usize) -> Vec<u8> {
        let mut draw = self.draws(distribution.magnitude, CaseRandom::new(seed));
        let (mut repeats, mut ranks) = (CaseRandom::new(!seed), Vec::new());
        for _ in 0..(skip + len).min(PERIOD) {
            ranks.push(match (distribution.order, ranks.last()) {
                (Order::Constant, Some(&last)) => last,
                (Order::Runs, Some(&last)) if !repeats.one_in(4) => last,
                _ => draw(),
            });
        }
        let drawn = ranks.len().max(1);
        ranks.rotate_left(skip % drawn);
        ranks.truncate(len);
        // Sorted data stays sorted by repeating each element, and not the whole.
        let mut copies = len.div_ceil(PERIOD);
        match distribution.order {
            Order::Ascending => ranks.sort_unstable(),
            Order::Descending => ranks.sort_unstable_by(|a, b| b.cmp(a)),
            _ => copies = 1,
        }
        let (width, mut bytes) = (self.element.bytes(), Vec::new());
        for rank in ranks {
            let encoded = &self.element.encode_rank(rank)[..width];
            if copies == 1 { bytes.extend_from_slice(encoded) } else { bytes.append(&mut encoded.repeat(copies)) }
        }
        while bytes.len() < len * width {
            bytes.extend_from_within(..);
        }
        bytes.truncate(len * width);
        bytes
    }
}
