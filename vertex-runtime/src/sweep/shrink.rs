//! Makes a failing input small: first its draft, and then its elements.

use std::{collections::VecDeque, ops::Range};

use super::{
    budget::Budget,
    data::{Magnitude, Order},
    draft::{Draft, DraftVariable},
    input::{SweepInput, joined, split},
    search::Counterexample,
    subject::SweptVertex,
    trial::{Stop, Trial, is_over_budget},
};
use crate::{binding::block::Offset, numbers::ElementType, tile::Settings};

/// The accesses that shrinking may spend on drafts, and then again on elements.
const ALLOWANCE: u64 = 1 << 23;
/// What making and binding an input costs, in accesses.
const OVERHEAD: u64 = 1 << 11;
/// An input with at most this many elements is quick enough to try again with other data.
const TINY: u64 = 64;
/// The most spans of a field that are kept to be cleared. Past that, too many elements matter for it to be of use.
const MOST_SPANS: usize = 64;
/// The accesses within which a smaller input must fail.
const BUDGET: u64 = 1 << 22;
/// Those within which it must end, if the failure is a spin.
const SPIN_BUDGET: u64 = 1 << 17;

pub(super) fn shrink(subject: &SweptVertex<'_>, found: Counterexample) -> Counterexample {
    let other = Some(found.flaw.settings).filter(|&settings| settings != Settings::default());
    let mut shrinker = Shrinker { subject, best: found.clone(), other, allowance: ALLOWANCE };
    loop {
        let before = shrinker.best.input.draft.clone();
        shrinker.sizes();
        shrinker.picks();
        shrinker.placement_and_distributions();
        if shrinker.best.input.draft == before {
            break;
        }
    }
    shrinker.allowance = ALLOWANCE;
    shrinker.elements();
    // Under the small budget of shrinking, a spin may have given way to an input that only has much to do.
    let trial = Trial { subject, input: &shrinker.best.input };
    if is_over_budget(&found.flaw.cause) && trial.run(Budget::Patient, &[]).is_ok() { found } else { shrinker.best }
}

struct Shrinker<'a> {
    subject: &'a SweptVertex<'a>,
    best: Counterexample,
    /// The way of running that failed, unless it is the default one.
    other: Option<Settings>,
    allowance: u64,
}

/// Numbers that are simpler than `number`, simplest first: the small ones, and those beside each power of two.
fn landmarks(number: i128) -> impl Iterator<Item = i128> {
    let powers = (4..64).flat_map(|exponent| [-1, 0, 1].map(|beside| (1 << exponent) + beside));
    let magnitudes = (0..15).chain(powers).take_while(move |&magnitude| magnitude <= number.abs());
    let signed = magnitudes.flat_map(move |it| [Some(it), (number < 0 && it > 0).then_some(-it)]).flatten();
    signed.filter(move |&simpler| simpler != number)
}

impl Shrinker<'_> {
    /// Keeps `input` if it fails.
    fn offer(&mut self, input: SweepInput) -> bool {
        if self.allowance == 0 {
            return false;
        }
        let spins = is_over_budget(&self.best.flaw.cause);
        let budget = Budget::Accesses(if spins { SPIN_BUDGET } else { BUDGET });
        let outcome = Trial { subject: self.subject, input: &input }.run(budget, self.other.as_slice());
        let work = match &outcome {
            Ok(pass) => pass.work,
            Err(Stop::OverBudget(_)) => budget.accesses(&input),
            Err(_) => 0,
        };
        self.allowance = self.allowance.saturating_sub(OVERHEAD + work.max(input.bulk()));
        self.best = match outcome {
            Err(Stop::Failed(flaw)) => Counterexample { input, flaw },
            Err(Stop::OverBudget(flaw)) if spins => Counterexample { input, flaw },
            _ => return false,
        };
        true
    }

    /// Keeps the input of `draft` if it is simpler and fails. The failure may need certain elements, so this also tries
    /// those from the end of the data and, if that is cheap, others altogether.
    fn offer_smaller(&mut self, draft: Draft, kept: &[DraftVariable], dropped: usize) -> bool {
        let Ok(input) = self.subject.make(draft, kept) else { return false };
        if self.allowance == 0 || input.complexity() >= self.best.input.complexity() {
            return false;
        }
        let (draft, seeds) = (input.draft.clone(), if input.bulk() <= TINY { 1..4 } else { 0..0 });
        let from_the_end = (dropped > 0).then(|| Draft { skip: draft.skip + dropped, ..draft.clone() });
        let reseeded = seeds.map(|step| Draft { seed: draft.seed.wrapping_add(step << 8), ..draft.clone() });
        self.offer(input)
            || from_the_end.into_iter().chain(reseeded).any(|draft| {
                let other = self.subject.make(draft, kept).ok();
                other.filter(|it| it.complexity() < self.best.input.complexity()).is_some_and(|it| self.offer(it))
            })
    }

    /// Lowers a number to a landmark, and then by ever smaller steps. `attempt` says whether it took the new number.
    fn lower(&mut self, current: impl Fn(&Self) -> i128, attempt: impl Fn(&mut Self, i128) -> bool) {
        let _ = landmarks(current(self)).any(|simpler| attempt(self, simpler));
        let mut step = if current(self).abs() > 15 { current(self) / 2 } else { 0 };
        while step != 0 && self.allowance > 0 {
            let before = current(self);
            if step.abs() >= before.abs() || !attempt(self, before - step) || current(self) == before {
                step /= 2;
            }
        }
    }

    fn sizes(&mut self) {
        if self.best.input.integers().count() > 1 {
            self.lower(
                |it| it.best.input.scale(),
                |it, scale| it.offer_smaller(it.best.input.scaled_to(scale), &[], 0),
            );
        }
        let fields = self.subject.instance.descriptor().fields;
        for variable in self.best.input.variables.concat() {
            let attempt = |it: &mut Self, number: i128| {
                let mut draft = it.best.input.draft.clone();
                let was = std::mem::replace(&mut draft[variable], number);
                let is_size = !matches!(variable, DraftVariable::State(at) if fields[at].element.is_float());
                let dropped = u32::try_from(was - number).ok().filter(|_| is_size).unwrap_or(0);
                it.offer_smaller(draft, &[variable], dropped as usize)
            };
            match variable {
                DraftVariable::State(at) if fields[at].element.is_float() => {
                    let element = fields[at].element;
                    let _ = round_floats(element, self.best.input.draft[variable]).any(|rank| attempt(self, rank));
                }
                _ => self.lower(|it| it.best.input.draft[variable], attempt),
            }
        }
        let without_rows = |it: &Self, rows| {
            let mut draft = it.best.input.draft.clone();
            (0..rows).for_each(|_| draft.drop_first_row(it.subject.instance.descriptor()));
            draft
        };
        while [2, 1].into_iter().any(|rows| self.offer_smaller(without_rows(self, rows), &[], 0)) {}
    }

    fn picks(&mut self) {
        let mut at = 0;
        while at < self.best.input.draft.picks.len() && self.allowance > 0 {
            let current = |it: &Self| it.best.input.draft.picks.get(at).map_or(0, |&pick| pick as i128);
            self.lower(current, |it, pick| {
                let mut draft = it.best.input.draft.clone();
                draft.picks.get_mut(at).map(|place| *place = pick as usize).is_some() && it.offer_smaller(draft, &[], 0)
            });
            at += 1;
        }
    }

    /// Keeps the input of the best draft after `change`, if that is another input which fails and is no larger.
    fn offer_changed(&mut self, change: impl FnOnce(&mut Draft)) -> bool {
        let mut draft = self.best.input.draft.clone();
        change(&mut draft);
        let input = (draft != self.best.input.draft).then(|| self.subject.make(draft, &[]).ok()).flatten();
        input.filter(|input| input.complexity() <= self.best.input.complexity()).is_some_and(|input| self.offer(input))
    }

    fn placement_and_distributions(&mut self) {
        self.offer_changed(|draft| {
            draft.fields.iter_mut().for_each(|field| field.offsets = [Offset::LEAST_ALIGNED; 2])
        });
        for at in 0..self.best.input.draft.fields.len() {
            let offsets = self.best.input.draft.fields[at].offsets;
            let limits = [1, 2, 4, 8, 16, 32, 64].into_iter().filter(|&limit| limit <= offsets[0].0.max(offsets[1].0));
            let mut simpler = limits.flat_map(|limit| [[Offset(limit); 2], offsets.map(|it| Offset(it.0.min(limit)))]);
            let _ = simpler.any(|it| it == offsets || self.offer_changed(|draft| draft.fields[at].offsets = it));
            if self.best.input.extremes.contains(&at) {
                self.offer_changed(|draft| draft.fields[at].distribution.magnitude = Magnitude::Modest);
            }
            // Data that is all alike fails the same way at any length.
            if self.best.input.drawn[at].is_some() {
                self.offer_changed(|draft| draft.fields[at].distribution.order = Order::Constant);
            }
        }
    }

    /// Clears ever smaller spans of each field that the sweep drew, and then simplifies the few elements that are left.
    fn elements(&mut self) {
        let fields = self.subject.instance.descriptor().fields;
        let drawn: Vec<_> =
            self.best.input.drawn.iter().cloned().enumerate().filter_map(|(at, it)| Some((at, it?))).collect();
        for (at, domain) in &drawn {
            self.overwrite(*at, 0..self.best.input.shapes[*at].elements(), domain.clamp(0));
        }
        for (at, domain) in &drawn {
            let (at, len, element) = (*at, self.best.input.shapes[*at].elements(), fields[*at].element);
            let mut spans = VecDeque::from(vec![0..len; usize::from(len > 0)]);
            while let Some(span) = spans.pop_front().filter(|_| self.allowance > 0 && spans.len() < MOST_SPANS) {
                if self.overwrite(at, span.clone(), domain.clamp(0)) {
                    continue;
                }
                if span.len() > 1 {
                    let middle = span.start.midpoint(span.end);
                    spans.extend([span.start..middle, middle..span.end]);
                    continue;
                }
                let current =
                    |it: &Self| element.rank(&it.bytes(at)[span.start * element.bytes()..][..element.bytes()]);
                let attempt = |it: &mut Self, rank| domain.clamp(rank) == rank && it.overwrite(at, span.clone(), rank);
                if element.is_float() {
                    let _ = round_floats(element, current(self)).any(|rank| attempt(self, rank));
                } else {
                    self.lower(current, attempt);
                }
            }
        }
    }

    fn bytes(&self, position: usize) -> Vec<u8> {
        self.best.input.binding.arguments[position].as_ref().map(joined).unwrap_or_default()
    }

    /// Whether the input still fails with `rank` in each element of `span`, in which case it keeps that.
    fn overwrite(&mut self, position: usize, span: Range<usize>, rank: i128) -> bool {
        let field = &self.subject.instance.descriptor().fields[position];
        let (width, mut bytes) = (field.element.bytes(), self.bytes(position));
        let old = &mut bytes[span.start * width..span.end * width];
        let new = field.element.encode_rank(rank)[..width].repeat(span.len());
        if *old == new {
            return true;
        }
        old.copy_from_slice(&new);
        let mut input = self.best.input.clone();
        input.binding.arguments[position] = Some(split(field, &input.shapes[position], &bytes));
        self.offer(input)
    }
}

/// The ranks of round numbers that are nearer to zero than the float of this `rank`.
fn round_floats(element: ElementType, rank: i128) -> impl Iterator<Item = i128> {
    let number = element.value_of(rank).to_f64();
    let decade = 10_f64.powf(number.abs().log10().floor()).copysign(number);
    let round = [0.0, 1.0, -1.0, decade, number.trunc()].map(|round| element.rank_near(round));
    round.into_iter().filter(move |round| round.abs() < rank.abs() || *round == -rank && rank < 0)
}
