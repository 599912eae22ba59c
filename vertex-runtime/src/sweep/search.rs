//! Tries inputs, within a bound on the work of each.

use super::{
    Coverage,
    budget::Budget,
    input::SweepInput,
    random::{CaseRandom, SMALL},
    subject::{Rejection, SweptVertex},
    trial::{CaseFailure, Pass, Stop, Trial, other_settings},
};
use crate::{finding::Finding, tile::Settings};

/// The small inputs of one case.
const INPUTS: usize = 12;
/// Drafts to try for each of them.
const DRAFTS: usize = 4;
/// Drafts to try before a case is found to have no input.
const MOST_DRAFTS: usize = 2000;
/// How many of those get an exhaustive search.
const EXHAUSTIVE_DRAFTS: usize = 6;
/// The accesses that a small input may take, beyond a few for each element.
const SMALL_BUDGET: u64 = 1 << 14;
/// The accesses after which a case takes no more small inputs.
const CASE_BUDGET: u64 = 1 << 15;
/// The work that one instantiation may spend on inputs that looked like spins, and were not.
const PATIENCE: u64 = 1 << 21;
/// If work grows by more than this when sizes double, it is not plainly a polynomial.
const STEEP: u64 = 64;

/// An input that failed, before it is shrunk.
#[derive(Clone)]
pub(super) struct Counterexample {
    pub input: SweepInput,
    pub flaw: CaseFailure,
}

/// What became of an input that did not fail.
pub(super) enum Tried {
    /// It passed, or did so without its extremes.
    Passed { work: u64 },
    /// It has too much to do. One of this scale was tried in its place, if any would run.
    Lightened { scale: i128 },
    /// It could not be run, for this reason.
    Refused(Rejection),
}

pub(super) type Searched<T> = Result<T, Box<Counterexample>>;

/// The sweep of one instantiation, with what it has covered so far. A later case draws nothing from that, so each can
/// be replayed alone.
pub(super) struct Search<'a> {
    pub subject: &'a SweptVertex<'a>,
    pub coverage: Coverage,
    pub warnings: Vec<Finding>,
    pub others: Vec<Settings>,
    patience: u64,
}

impl<'a> Search<'a> {
    pub fn new(subject: &'a SweptVertex<'a>, cases: usize) -> Self {
        let coverage = Coverage::new(subject.instance.descriptor(), subject.target, cases);
        Self {
            subject,
            coverage,
            warnings: Vec::new(),
            others: other_settings(subject.instance.kind()),
            patience: PATIENCE,
        }
    }

    /// Tries the small inputs of a case. The first runs in every way, and each of the others in two. If there is none,
    /// this says why.
    pub fn small_inputs(&mut self, random: &mut CaseRandom) -> Searched<Option<Rejection>> {
        let (mut tried, mut spent, mut scale, mut refusal) = (0, 0, None, String::new());
        for draft in 0..MOST_DRAFTS {
            let is_last_resort = draft >= INPUTS * DRAFTS;
            if tried == INPUTS || spent > CASE_BUDGET || is_last_resort && tried > 0 {
                break;
            }
            let exhaustive = is_last_resort && draft < INPUTS * DRAFTS + EXHAUSTIVE_DRAFTS;
            let draft = self.subject.draw(random, |number| scale.map_or(number, |it: i128| number.clamp(-it, it)));
            let others = if tried == 0 { self.others.clone() } else { vec![random.pick(&self.others)] };
            let outcome = match self.subject.make_with(draft, &[], exhaustive) {
                Ok(input) => self.try_input(&self.reduced(input), Budget::Accesses(SMALL_BUDGET), &others)?,
                Err(refusal) => Tried::Refused(refusal),
            };
            match outcome {
                Tried::Passed { work } => (tried, spent) = (tried + 1, spent + work),
                Tried::Lightened { scale: lighter } => {
                    (tried, spent, scale) = (tried + 1, spent + 3 * SMALL_BUDGET / 2, Some(lighter.min(SMALL)));
                }
                Tried::Refused(why) => refusal = why,
            }
        }
        Ok((tried == 0).then_some(refusal))
    }

    /// Small sizes may multiply out to a large input. This halves them until they do not, if the contracts allow that.
    fn reduced(&self, mut input: SweepInput) -> SweepInput {
        while input.is_large() {
            match self.subject.scaled(&input, input.scale() / 2) {
                Some(smaller) if smaller.complexity() < input.complexity() => input = smaller,
                _ => break,
            }
        }
        input
    }

    /// Tries `input`, or a smaller one if it needs more than `budget`.
    pub fn try_input(&mut self, input: &SweepInput, budget: Budget, others: &[Settings]) -> Searched<Tried> {
        match self.judge(input, budget, others)? {
            Some(tried) => Ok(tried),
            None => self.lighten(input, budget, others),
        }
    }

    /// `None` if the input goes over `budget`. Where only its extremes are to blame, it is tried without them.
    fn judge(&mut self, input: &SweepInput, budget: Budget, others: &[Settings]) -> Searched<Option<Tried>> {
        match (Trial { subject: self.subject, input }).run(budget, others) {
            Ok(Pass { warnings, work, compared }) => {
                warnings.into_iter().for_each(|warning| warning.collapse_into(&mut self.warnings));
                self.coverage.record(self.subject.instance.descriptor(), &input.shapes, compared);
                Ok(Some(Tried::Passed { work }))
            }
            Err(Stop::OverBudget(_)) if budget != Budget::Patient => Ok(None),
            Err(Stop::OverBudget(flaw) | Stop::Failed(flaw)) => {
                Err(Counterexample { input: input.clone(), flaw }.into())
            }
            Err(Stop::Refused(refusal)) => Ok(Some(Tried::Refused(refusal))),
            Err(Stop::Excused) => match self.subject.make(input.tamed(), &[]) {
                Ok(tame) if tame.extremes.len() < input.extremes.len() => self.judge(&tame, budget, others),
                _ => Ok(Some(Tried::Refused(
                    "its arithmetic overflows on all values that meet the contracts".to_owned(),
                ))),
            },
        }
    }

    /// Tells an input that has much to do from one that spins, by scaling it down.
    ///
    /// Honest work shrinks with the sizes by degrees, so some smaller input uses a good part of the budget. A spin is
    /// a cliff, with an input that needs next to nothing beside one that needs everything. Only the input at the top of
    /// a cliff is run patiently.
    fn lighten(&mut self, input: &SweepInput, budget: Budget, others: &[Settings]) -> Searched<Tried> {
        let (mut light, mut heavy, mut cliff) = (-1, input.scale(), input.clone());
        while heavy - light > 1 {
            let scale = light.midpoint(heavy).max(light + 1);
            let smaller = self.subject.scaled(input, scale);
            // The contracts may round the sizes back up.
            let Some(smaller) = smaller.filter(|smaller| smaller.complexity() < cliff.complexity()) else {
                heavy = scale;
                continue;
            };
            match self.judge(&smaller, budget, others)? {
                Some(Tried::Passed { work }) if work >= budget.accesses(input) / STEEP => {
                    return Ok(Tried::Lightened { scale });
                }
                Some(_) => light = scale,
                None => (heavy, cliff) = (scale, smaller),
            }
        }
        // An extreme element may be a count of turns, which no scale reduces.
        if cliff.extremes.iter().any(|&position| cliff.drawn[position].is_some()) {
            let Ok(tame) = self.subject.make(cliff.tamed(), &[]) else { return Ok(Tried::Lightened { scale: heavy }) };
            cliff = tame;
        }
        if self.patience > 0 {
            let others = if self.patience == PATIENCE { others } else { &[] };
            let work = if let Some(Tried::Passed { work }) = self.judge(&cliff, Budget::Patient, others)? {
                work
            } else {
                PATIENCE
            };
            self.patience = self.patience.saturating_sub(work);
        }
        Ok(Tried::Lightened { scale: heavy })
    }
}
