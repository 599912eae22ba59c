//! Every choice that decides one input.

use super::{
    data::{Distribution, Domain},
    random::CaseRandom,
};
use crate::{
    binding::{
        block::{Offset, Offsets},
        sizes::Sizes,
    },
    descriptor::{Descriptor, FieldDescriptor, Form},
    numbers::ElementType,
    target::Target,
};

/// The lengths of a field's rows, and the sizes that a generator asks for, repeat after this many.
pub(super) const CYCLE: usize = 8;
/// An alignment in bytes that is more than a body has any reason to test for.
const GENEROUS: u32 = 128;

/// One number of a draft.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DraftVariable {
    /// The length, or the number of rows, of the field at this position.
    Len(usize),
    /// The length of a row of the field at a position, and of every [`CYCLE`]th row after it.
    RowLen(usize, usize),
    /// The rank of the scalar state at this position.
    State(usize),
    /// What a generator gets from this call of `Case::size`.
    Generated(usize),
}

/// Every choice that decides one input. Those that the declaration or a generator overrules are ignored.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Draft {
    pub fields: Vec<FieldDraft>,
    pub generated: [i128; CYCLE],
    /// What a generator gets from its first calls of `Case::below`.
    pub picks: Vec<usize>,
    /// The seed of the elements, and of any further picks.
    pub seed: u64,
    /// How many elements of each field are drawn and left out, so that a vector can shrink from its front.
    pub skip: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct FieldDraft {
    /// The field's [`Variable::Len`] or [`Variable::State`].
    number: i128,
    row_lens: [i128; CYCLE],
    pub distribution: Distribution,
    pub offsets: Offsets,
}

impl Draft {
    /// Applies `change` to every size, and to all state that may be one.
    pub fn change_counts(&mut self, descriptor: &Descriptor, mut change: impl FnMut(i128) -> i128) {
        let fields = self.fields.iter_mut().zip(descriptor.fields);
        let counted = fields.filter(|(_, field)| !field.form.is_inline() || is_count(field.element));
        let numbers = counted.flat_map(|(field, _)| field.row_lens.iter_mut().chain([&mut field.number]));
        numbers.chain(&mut self.generated).for_each(|number| *number = change(*number));
    }

    /// Takes away the first row of every field, so that each of the others keeps its length and its placement.
    pub fn drop_first_row(&mut self, descriptor: &Descriptor) {
        for (field, _) in self.fields.iter_mut().zip(descriptor.fields).filter(|(_, field)| field.form.is_nested()) {
            field.number -= 1;
            field.row_lens.rotate_left(1);
            field.offsets.rotate_left(1);
        }
    }

    pub fn draw(descriptor: &'static Descriptor, target: Target, random: &mut CaseRandom) -> Self {
        let (may_be_extreme, placement) = (random.one_in(3), random.below(3));
        let no_sizes = Sizes::new(descriptor, target);
        let fields = descriptor.fields.iter().enumerate().map(|(position, field)| {
            let distribution = Distribution::draw(random, may_be_extreme);
            let number = match field.form {
                Form::Value => {
                    let fixed = no_sizes.interval(position).and_then(|interval| Domain::new(&interval.ok()?));
                    state(field, fixed, distribution, random)
                }
                form if form.is_nested() && !random.one_in(6) => random.below(CYCLE) as i128,
                form if form.is_nested() => random.size().min(33),
                _ => random.size(),
            };
            let row_lens = if random.one_in(4) { [random.size(); CYCLE] } else { [(); CYCLE].map(|()| random.size()) };
            let generous = Offset((GENEROUS / field.data().align as u32).max(2));
            let offsets = [(); 2].map(|()| match placement {
                0 => Offset::LEAST_ALIGNED,
                1 => generous,
                _ => random.pick(&[Offset(1), Offset(1), Offset(2), Offset(3), Offset(4), generous, generous]),
            });
            FieldDraft { number, row_lens, distribution, offsets }
        });
        let fields = fields.collect();
        Self { fields, generated: [(); CYCLE].map(|()| random.size()), picks: Vec::new(), seed: random.bits(), skip: 0 }
    }
}

/// Whether state of this type may be a count.
pub(super) fn is_count(element: ElementType) -> bool {
    !element.is_float() && !matches!(element, ElementType::Bool | ElementType::Quarter)
}

/// A value for scalar state. `fixed` is what its contract allows, if that does not depend on other fields.
///
/// Wide integers stay small unless a contract vouches for them, since one may count the turns of a loop. A climb takes
/// them to their limits by degrees.
fn state(field: &FieldDescriptor, fixed: Option<Domain>, distribution: Distribution, random: &mut CaseRandom) -> i128 {
    let element = field.element;
    let domain = fixed.unwrap_or_else(|| Domain::whole(element));
    let is_narrow = element.bytes() == 1 && distribution.magnitude.is_extreme();
    if element.is_float() || is_narrow || element == ElementType::Bool || domain.is_promised && random.one_in(2) {
        return domain.draws(distribution.magnitude, CaseRandom::new(random.bits()))();
    }
    let size = random.size();
    domain.clamp(if domain.clamp(-1) < 0 && random.one_in(3) { -size } else { size })
}

impl std::ops::Index<DraftVariable> for Draft {
    type Output = i128;

    fn index(&self, variable: DraftVariable) -> &i128 {
        match variable {
            DraftVariable::Len(field) | DraftVariable::State(field) => &self.fields[field].number,
            DraftVariable::RowLen(field, row) => &self.fields[field].row_lens[row % CYCLE],
            DraftVariable::Generated(call) => &self.generated[call % CYCLE],
        }
    }
}

impl std::ops::IndexMut<DraftVariable> for Draft {
    fn index_mut(&mut self, variable: DraftVariable) -> &mut i128 {
        match variable {
            DraftVariable::Len(field) | DraftVariable::State(field) => &mut self.fields[field].number,
            DraftVariable::RowLen(field, row) => &mut self.fields[field].row_lens[row % CYCLE],
            DraftVariable::Generated(call) => &mut self.generated[call % CYCLE],
        }
    }
}
