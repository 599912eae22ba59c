//! What a vertex's generator says of an input.

use super::{
    draft::{Draft, DraftVariable},
    random::CaseRandom,
};
use crate::{
    binding::{Argument, Binding, Unwritten},
    vertex::Instance,
};

/// One input for a sweep, in the making.
///
/// A vertex declared with `generate = function` has `function` called on it first. That sets the fields of which
/// contracts cannot say enough, and the sweep makes the rest. Take every random choice from the case, so that a
/// failure can be replayed and shrunk.
///
/// ```
/// # use vertex_runtime::sweep::Case;
/// fn permutation(case: &mut Case) {
///     let mut places: Vec<u32> = (0..case.size() as u32).collect();
///     (1..places.len()).for_each(|last| places.swap(last, case.below(last + 1)));
///     case.set("places", places);
/// }
/// ```
#[derive(Debug)]
pub struct Case {
    /// The fields that the generator has given. One that the sweep is to fill has only lengths, as if it were unwritten.
    pub(super) binding: Binding,
    /// The positions of those that the sweep is to fill.
    pub(super) filled: Vec<usize>,
    /// The draft, with every pick that has been made.
    pub(super) draft: Draft,
    pub(super) sizes_taken: usize,
    pub(super) picks_taken: usize,
    random: CaseRandom,
}

impl Case {
    pub(super) fn new(instance: &'static Instance, draft: Draft) -> Self {
        let (binding, random) = (Binding::new(instance), CaseRandom::new(draft.seed));
        Self { binding, filled: Vec::new(), draft, sizes_taken: 0, picks_taken: 0, random }
    }

    /// An awkward size. Most are up to 260, but in some cases one grows by degrees, for as long as the input fits.
    pub fn size(&mut self) -> usize {
        self.sizes_taken += 1;
        self.draft[DraftVariable::Generated(self.sizes_taken - 1)] as usize
    }

    /// A number below `bound`, or 0 if that is 0.
    pub fn below(&mut self, bound: usize) -> usize {
        let fresh = self.random.below(bound);
        if self.picks_taken == self.draft.picks.len() {
            self.draft.picks.push(fresh);
        }
        let pick = &mut self.draft.picks[self.picks_taken];
        *pick = bound.saturating_sub(1).min(*pick);
        self.picks_taken += 1;
        *pick
    }

    /// True or false.
    pub fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    /// Gives a field, as [`Binding::set`] does.
    pub fn set(&mut self, field: &str, argument: impl Into<Argument>) {
        let position = self.position(field);
        self.filled.retain(|&filled| Some(filled) != position);
        self.binding.give(field, argument.into());
    }

    /// Gives a field `len` random elements of its type, within any `values` that it declares.
    pub fn fill(&mut self, field: &str, len: usize) {
        self.set(field, Unwritten(len));
        self.filled.extend(self.position(field));
    }

    /// Gives a field rows of random elements, of these lengths.
    pub fn fill_rows(&mut self, field: &str, lens: impl IntoIterator<Item = usize>) {
        self.set(field, Argument::Rows(lens.into_iter().map(Argument::Unwritten).collect()));
        self.filled.extend(self.position(field));
    }

    fn position(&self, field: &str) -> Option<usize> {
        self.binding.instance().descriptor().field_position(field)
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
        inventory::iter::<Self>()
            .find(|recipe| std::ptr::eq(recipe.instance.descriptor(), instance.descriptor()))
            .map(|recipe| recipe.generate)
    }
}
