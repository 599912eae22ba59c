//! One input: a draft whose elements have been drawn.

use super::{
    Case,
    data::{Domain, Magnitude},
    draft::{CYCLE, Draft, DraftVariable},
    outline::{Outliner, domain, sizes_another},
};
use crate::{
    binding::{Argument, BindError, Binding, Launch, sizes::Sizes},
    descriptor::{FieldDescriptor, Form, Role, Shape},
    numbers::Values,
    target::Target,
    tile::Tile,
};

/// Binding a row takes about as long as this many accesses.
const ROW_COST: u64 = 32;

/// The bulk from which an input is large.
const LARGE: u64 = 4500;

/// A binding that meets the contracts, with what the sweep knows of how it was made.
#[derive(Clone, Debug)]
pub(super) struct SweepInput {
    pub binding: Binding,
    /// The draft that makes it again with no repair.
    pub draft: Draft,
    pub shapes: Vec<Shape>,
    /// The variables of the draft that had an effect, in [groups](Outliner::variables).
    pub variables: Vec<Vec<DraftVariable>>,
    /// For each field whose elements the sweep drew, what it drew them from.
    pub drawn: Vec<Option<Domain>>,
    /// The fields with extreme values that no contract vouches for.
    pub extremes: Vec<usize>,
}

impl SweepInput {
    /// Draws the elements of a case whose draft gives `sizes`.
    pub fn new(case: Case, outliner: &Outliner, sizes: &Sizes) -> Self {
        let Case { mut binding, filled, mut draft, sizes_taken, picks_taken, .. } = case;
        draft.picks.truncate(picks_taken);
        let fields = outliner.descriptor.fields;
        let shapes: Vec<Shape> = (0..fields.len()).map(|position| sizes.shape(position).clone()).collect();
        let mut variables = outliner.variables(u64::MAX);
        variables.iter_mut().for_each(|group| group.retain(|&variable| settle(variable, &mut draft, fields, &shapes)));
        variables.retain(|group| !group.is_empty());
        variables.extend((0..sizes_taken.min(CYCLE)).map(|call| vec![DraftVariable::Generated(call)]));

        let (mut drawn, mut extremes) = (vec![None; fields.len()], Vec::new());
        for (position, (field, shape)) in fields.iter().zip(&shapes).enumerate() {
            let is_filled = filled.contains(&position);
            if binding.arguments[position].is_some() && !is_filled {
                continue;
            }
            // A field can lack a domain only if it has no elements.
            let domain = domain(sizes, position, field).unwrap_or_else(|| Domain::whole(field.element));
            let distribution = draft.fields[position].distribution;
            let (argument, is_extreme) = if field.form == Form::Value {
                (Argument::Number(shape.value), is_extreme_state(position, &domain, &draft, outliner))
            } else if field.role == Role::Output && !is_filled {
                (arrange(field, shape, Argument::Unwritten), false)
            } else {
                let seed = draft.seed.wrapping_add(position as u64 + 1);
                let bytes = domain.fill(distribution, seed, draft.skip, shape.elements());
                let is_extreme = distribution.magnitude.is_extreme() && !domain.is_promised && !bytes.is_empty();
                drawn[position] = Some(domain);
                (split(field, shape, &bytes), is_extreme)
            };
            binding.arguments[position] = Some(argument);
            extremes.extend(is_extreme.then_some(position));
        }
        Self { binding, draft, shapes, variables, drawn, extremes }
    }

    /// Binds it on a tile of its own, where the draft says.
    pub fn bind(&self, binding: Binding, target: Target) -> Result<(Tile, Launch), BindError> {
        let offsets: Vec<_> = self.draft.fields.iter().map(|field| field.offsets).collect();
        let mut tile = Tile::new(target);
        tile.bind_at(binding, &offsets).map(|launch| (tile, launch))
    }

    /// The least that running it costs, in accesses.
    pub fn bulk(&self) -> u64 {
        self.shapes.iter().map(|shape| shape.elements() as u64 + ROW_COST * shape.row_lens().len() as u64).sum()
    }

    /// Whether it takes a good part of a tile, and of the time of a case.
    pub fn is_large(&self) -> bool {
        self.bulk() >= LARGE
    }

    /// What shrinking reduces. Between two numbers of one magnitude, the positive one is simpler.
    pub fn complexity(&self) -> (u64, u128) {
        let numbers = self.variables.iter().flatten().map(|&variable| self.draft[variable]);
        let numbers = numbers.chain(self.draft.picks.iter().map(|&pick| pick as i128));
        (self.bulk(), numbers.map(|number| 2 * number.unsigned_abs() + u128::from(number < 0)).sum())
    }

    /// The variables that are whole numbers, and so may decide how much work there is.
    pub fn integers(&self) -> impl Iterator<Item = DraftVariable> {
        let fields = self.binding.instance().descriptor().fields;
        let is_float = |variable| matches!(variable, DraftVariable::State(at) if fields[at].element.is_float());
        self.variables.iter().flatten().copied().filter(move |&variable| !is_float(variable))
    }

    /// The greatest magnitude among [`integers`](Self::integers).
    pub fn scale(&self) -> i128 {
        self.integers().map(|variable| self.draft[variable].abs()).max().unwrap_or(0)
    }

    /// Its draft, with no integer beyond `scale`.
    pub fn scaled_to(&self, scale: i128) -> Draft {
        let mut draft = self.draft.clone();
        self.integers().for_each(|variable| draft[variable] = draft[variable].clamp(-scale, scale));
        draft
    }

    /// Its draft, with modest values in place of its extremes.
    pub fn tamed(&self) -> Draft {
        let mut draft = self.draft.clone();
        for &position in &self.extremes {
            draft.fields[position].distribution.magnitude = Magnitude::Modest;
            let field = &self.binding.instance().descriptor().fields[position];
            if field.form == Form::Value {
                let (low, high) = Domain::whole(field.element).modest();
                draft[DraftVariable::State(position)] = draft[DraftVariable::State(position)].clamp(low, high);
            }
        }
        draft
    }
}

/// Gives `variable` the value that it had in the end, which a limit may have changed. It is false if it had no effect.
fn settle(variable: DraftVariable, draft: &mut Draft, fields: &[FieldDescriptor], shapes: &[Shape]) -> bool {
    draft[variable] = match variable {
        DraftVariable::Len(at) => shapes[at].len() as i128,
        DraftVariable::RowLen(at, row) if row < shapes[at].len() => shapes[at][row].len() as i128,
        DraftVariable::State(at) if fields[at].element.is_float() => {
            fields[at].element.rank_near(shapes[at].value.to_f64())
        }
        DraftVariable::State(at) => shapes[at].value.to_integer().expect("the state is not a float"),
        DraftVariable::RowLen(..) | DraftVariable::Generated(_) => return false,
    };
    true
}

/// Large state is vouched for if it decides a length, or if the contracts would refuse it at the end of its range.
fn is_extreme_state(position: usize, domain: &Domain, draft: &Draft, outliner: &Outliner) -> bool {
    let (variable, (low, high)) = (DraftVariable::State(position), domain.modest());
    if (low..=high).contains(&draft[variable]) || sizes_another(outliner.descriptor, position) {
        return false;
    }
    let mut farthest = draft.clone();
    farthest[variable] = if draft[variable] < low { i128::MIN } else { i128::MAX };
    outliner.outline(&farthest, 0).1.is_none()
}

/// The argument that has `piece(len)` for the field, or for each of its rows.
fn arrange(field: &FieldDescriptor, shape: &Shape, mut piece: impl FnMut(usize) -> Argument) -> Argument {
    if field.form.is_nested() { Argument::Rows(shape.row_lens().map(piece).collect()) } else { piece(shape.len()) }
}

/// The argument whose rows, end to end, are `bytes`.
pub(super) fn split(field: &FieldDescriptor, shape: &Shape, mut bytes: &[u8]) -> Argument {
    arrange(field, shape, |len| {
        let row = bytes.split_off(..len * field.element.bytes()).expect("there are bytes for every element");
        Values::from_bytes(field.element, row.to_vec()).into()
    })
}

/// The reverse of [`split`].
pub(super) fn joined(argument: &Argument) -> Vec<u8> {
    match argument {
        Argument::Rows(rows) => rows.iter().map(joined).collect::<Vec<_>>().concat(),
        Argument::Values(values) => values.bytes().to_vec(),
        _ => Vec::new(),
    }
}
