//! One generated input, and the choices that made it.

use rand_xoshiro::{
    Xoshiro256PlusPlus,
    rand_core::{Rng, SeedableRng},
};

use crate::{
    binding::{Argument, Binding},
    numbers::{ElementType, Precision, Value, Values},
    vertex::Instance,
};

/// Sizes below, at and just past a word, a round of workers, and a vector of lanes.
const AWKWARD: &[usize] = &[
    0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 13, 16, 23, 24, 25, 31, 32, 33, 36, 47, 48, 49, 63, 64, 65, 95, 96, 97, 100,
    128, 191, 192, 193, 260,
];

/// One input for a sweep, in the making.
///
/// A vertex declared with `generate = function` has `function` called on it first. That sets the fields of which
/// contracts cannot say enough, and the sweep makes the rest. Take every random choice from the case, so that a
/// failure can be replayed and shrunk.
#[derive(Debug)]
pub struct Case {
    pub(super) binding: Binding,
    /// Every choice so far. Shrinking replays these with some made smaller.
    pub(super) choices: Vec<usize>,
    replay: Option<Vec<usize>>,
    chooser: Xoshiro256PlusPlus,
    data: Xoshiro256PlusPlus,
}

impl Case {
    pub(super) fn new(instance: &'static Instance, seed: u64, replay: Option<&[usize]>) -> Self {
        let [chooser, data] = [seed, !seed].map(Xoshiro256PlusPlus::seed_from_u64);
        Self {
            binding: Binding::new(instance),
            choices: Vec::new(),
            replay: replay.map(<[usize]>::to_vec),
            chooser,
            data,
        }
    }

    fn choose(&mut self, most: usize, fresh: impl FnOnce(u64) -> usize) -> usize {
        let choice = match &self.replay {
            Some(replay) => replay.get(self.choices.len()).map_or(0, |&choice| choice.min(most)),
            None => fresh(self.chooser.next_u64()),
        };
        self.choices.push(choice);
        choice
    }

    /// An awkward size, of up to 260.
    pub fn size(&mut self) -> usize {
        // Half of them are small, so that the product of several still fits a tile.
        self.choose(usize::MAX, |bits| AWKWARD[(bits >> 1) as usize % if bits & 1 == 0 { 12 } else { AWKWARD.len() }])
    }

    /// A number below `bound`, or 0 if that is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        self.choose(bound.saturating_sub(1), |bits| bits as usize % bound.max(1))
    }

    /// True or false.
    pub fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    /// Gives a field, as [`Binding::set`] does.
    pub fn set(&mut self, field: &str, argument: impl Into<Argument>) {
        self.binding.give(field, argument.into());
    }

    /// Gives a field `len` random elements of its type.
    pub fn fill(&mut self, field: &str, len: usize) {
        let values = self.values_for(field, len);
        self.set(field, values);
    }

    /// Gives a field rows of random elements, of these lengths.
    pub fn fill_rows(&mut self, field: &str, lens: impl IntoIterator<Item = usize>) {
        let rows = lens.into_iter().map(|len| self.values_for(field, len)).collect();
        self.set(field, Argument::Rows(rows));
    }

    fn values_for(&mut self, field: &str, len: usize) -> Argument {
        let descriptor = self.binding.instance().descriptor();
        let element =
            descriptor.field_position(field).map_or(ElementType::U8, |position| descriptor.fields[position].element);
        self.values(element, len).into()
    }

    /// Modest values, on which sums and products stay in range: floats within 4 of zero, and integers within 15.
    pub(super) fn values(&mut self, element: ElementType, len: usize) -> Values {
        let value = |bits: u64| match element.integer_range() {
            None => Value::Float((bits >> 40) as f64 / f64::from(1 << 21) - 4.0),
            Some((least, greatest)) => {
                let (least, greatest) =
                    if element == ElementType::Quarter { (0, 255) } else { (least.max(-15), greatest.min(15)) };
                Value::Integer(least + i128::from(bits) % (greatest - least + 1))
            }
        };
        Values::convert((0..len).map(|_| value(self.data.next_u64())), element, Precision::Rounded)
            .expect("the values are in range")
    }
}

/// A vertex with `generate = ..`.
pub trait Generated {
    /// The function.
    const GENERATE: fn(&mut Case);
}

/// What `#[vertex]` submits for each instantiation of such a vertex.
#[derive(Debug)]
pub struct Recipe {
    instance: &'static Instance,
    generate: fn(&mut Case),
}

inventory::collect!(Recipe);

impl Recipe {
    /// The recipe of `instance`, which is a `V`.
    pub const fn new<V: Generated>(instance: &'static Instance) -> Self {
        Self { instance, generate: V::GENERATE }
    }

    pub(super) fn of(instance: &Instance) -> Option<fn(&mut Case)> {
        inventory::iter::<Self>().find(|recipe| std::ptr::eq(recipe.instance, instance)).map(|recipe| recipe.generate)
    }
}
