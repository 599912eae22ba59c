//! The vertex that is being swept, and the making of its inputs.

use super::{
    Case,
    case::Recipe,
    compare::Oracle,
    draft::{Draft, DraftVariable},
    input::SweepInput,
    moves::literals,
    outline::Outliner,
    random::CaseRandom,
    repair::Repair,
};
use crate::{binding::sizes::Sizes, execution::unwind, target::Target, vertex::Instance};

/// Why a draft makes no input.
pub(super) type Rejection = String;

/// What every case of one instantiation has in common.
pub(super) struct SweptVertex<'a> {
    pub instance: &'static Instance,
    pub target: Target,
    pub oracle: Option<Oracle<'a>>,
    generate: Option<fn(&mut Case)>,
    hints: Vec<f64>,
}

impl<'a> SweptVertex<'a> {
    pub fn new(instance: &'static Instance, target: Target, oracle: Option<Oracle<'a>>) -> Self {
        let hints = literals(instance.descriptor());
        let mut subject = Self { instance, target, oracle, generate: Recipe::of(instance), hints };
        // A constant with a name has no literal. One exhaustive search, up from 1, finds it for all later searches.
        let ones = subject.draw(&mut CaseRandom::new(0), |_| 1);
        if let Ok(input) = subject.make_with(ones, &[], true) {
            subject.hints.extend(input.integers().map(|variable| input.draft[variable] as f64).filter(|&it| it > 1.0));
        }
        subject
    }

    /// A random draft, with `change` applied to each of its sizes and to its integer state.
    pub fn draw(&self, random: &mut CaseRandom, change: impl FnMut(i128) -> i128) -> Draft {
        let descriptor = self.instance.descriptor();
        let mut draft = Draft::draw(descriptor, self.target, random);
        draft.change_counts(descriptor, change);
        draft
    }

    /// The input nearest to `draft` that meets the contracts. The `kept` variables change last, and only upwards.
    pub fn make(&self, draft: Draft, kept: &[DraftVariable]) -> Result<SweepInput, Rejection> {
        self.make_with(draft, kept, false)
    }

    /// `input` with no integer beyond `scale`, except where the contracts need more.
    pub fn scaled(&self, input: &SweepInput, scale: i128) -> Option<SweepInput> {
        self.make(input.scaled_to(scale), &input.integers().collect::<Vec<_>>()).ok()
    }

    /// [`make`](Self::make), with the choice of an exhaustive search.
    pub fn make_with(&self, draft: Draft, kept: &[DraftVariable], exhaustive: bool) -> Result<SweepInput, Rejection> {
        let mut case = Case::new(self.instance, draft);
        if let Some(generate) = self.generate {
            unwind::install_hook();
            let generated = unwind::quietly(|| generate(&mut case));
            generated.map_err(|payload| format!("its generator panicked: {}", unwind::explain(&*payload).0))?;
        }
        let outliner = Outliner::new(&case, self.target).map_err(|mistake| mistake.to_string())?;
        match (Repair { outliner: &outliner, hints: &self.hints, kept, exhaustive, first: 0 }).run(&mut case.draft) {
            Ok(sizes) => Ok(SweepInput::new(case, &outliner, &sizes)),
            Err(sizes) => Err(self.explain(&sizes)),
        }
    }

    fn explain(&self, sizes: &Sizes) -> Rejection {
        let mut broken = self.instance.descriptor().requirements.iter().filter_map(|it| sizes.check_requirement(it));
        let otherwise = "no sizes were found for which each `len` fits the tile, and each `values` has a value";
        broken.next().map_or(otherwise.to_owned(), |mistake| mistake.to_string())
    }
}
