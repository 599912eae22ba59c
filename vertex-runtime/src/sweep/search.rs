//! Tries cases, and shrinks the first that fails.

use super::{
    Case, Failure, Summary, SweepError,
    case::Recipe,
    complete::complete,
    trial::{Verdict, try_out},
};
use crate::{
    binding::{Binding, unavailable},
    execution::unwind,
    registry,
    target::Target,
    vertex::Instance,
};

/// Tries at an input that meets the contracts, for one case.
const TRIES: u64 = 2000;
/// Smaller cases to try after a failure.
const SHRINKS: usize = 600;

/// Sweeps every instantiation that [matches](registry::matching) `pattern`, with the default [`Sweep`].
pub fn sweep(pattern: &str) -> Result<Summary, SweepError> {
    Sweep::default().run(pattern)
}

/// How to sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sweep {
    /// Cases for each instantiation. 50 by default.
    pub cases: usize,
    /// The seed of the first case. Each later case has the next.
    pub seed: u64,
    /// The target. By default it is ipu2, or else the one that has what the vertex needs.
    pub target: Option<Target>,
}

impl Default for Sweep {
    fn default() -> Self {
        Self { cases: 50, seed: 0, target: None }
    }
}

impl Sweep {
    /// Sweeps every instantiation that [matches](registry::matching) `pattern`, and stops at the first failure.
    pub fn run(&self, pattern: &str) -> Result<Summary, SweepError> {
        let mut total = Summary::default();
        for instance in registry::matching(pattern)? {
            let Summary { instances, cases, warnings } = self.run_instance(instance)?;
            (total.instances, total.cases) = (total.instances + instances, total.cases + cases);
            total.warnings.extend(warnings);
        }
        Ok(total)
    }

    /// Sweeps one instantiation.
    pub fn run_instance(&self, instance: &'static Instance) -> Result<Summary, SweepError> {
        let has_it =
            |&target: &Target| instance.descriptor().fields.iter().all(|field| unavailable(field, target).is_none());
        let target = self.target.or([Target::Ipu2, Target::Ipu1].into_iter().find(has_it)).unwrap_or_default();
        let search = Search { instance, target, generate: Recipe::of(instance) };
        let mut summary = Summary { instances: 1, cases: self.cases, warnings: Vec::new() };
        for seed in (0..self.cases as u64).map(|case| self.seed.wrapping_add(case)) {
            let attempt = search.first_input(seed)?;
            match attempt.verdict {
                Verdict::Passed(warnings) => {
                    warnings.into_iter().for_each(|warning| warning.collapse_into(&mut summary.warnings))
                }
                Verdict::Failed(..) => return Err(search.shrink(attempt, seed)),
            }
        }
        Ok(summary)
    }
}

struct Attempt {
    stream: u64,
    choices: Vec<usize>,
    binding: Binding,
    verdict: Verdict,
}

struct Search {
    instance: &'static Instance,
    target: Target,
    generate: Option<fn(&mut Case)>,
}

impl Search {
    /// The error is why the choices make no input.
    fn attempt(&self, stream: u64, replay: Option<&[usize]>) -> Result<Attempt, String> {
        let mut case = Case::new(self.instance, stream, replay);
        if let Some(generate) = self.generate {
            unwind::install_hook();
            let generated = unwind::quietly(|| generate(&mut case));
            generated.map_err(|payload| format!("its generator panicked: {}", unwind::explain(&*payload).0))?;
        }
        complete(&mut case, self.target).map_err(|mistake| mistake.to_string())?;
        let verdict = try_out(&case.binding, self.target).map_err(|refusal| refusal.mistakes[0].to_string())?;
        Ok(Attempt { stream, choices: case.choices, binding: case.binding, verdict })
    }

    fn first_input(&self, seed: u64) -> Result<Attempt, SweepError> {
        let mut reason = String::new();
        for nth in 0..TRIES {
            match self.attempt(seed.wrapping_mul(TRIES).wrapping_add(nth), None) {
                Ok(attempt) => return Ok(attempt),
                Err(why) => reason = why,
            }
        }
        Err(SweepError::NoInput { vertex: self.instance.name(), reason })
    }

    /// Lowers each choice in turn to the least at which the case still fails, until none will go lower.
    fn shrink(&self, mut best: Attempt, seed: u64) -> SweepError {
        let (mut budget, mut improved) = (SHRINKS, true);
        while std::mem::take(&mut improved) {
            for at in 0..best.choices.len() {
                let choice = best.choices.get(at).copied().unwrap_or(0);
                let lower = (0..choice).filter(|&lower| lower <= 40 || lower == choice / 2 || lower + 4 >= choice);
                let smaller = lower.take(budget).inspect(|_| budget -= 1).find_map(|lower| {
                    let mut choices = best.choices.clone();
                    choices[at] = lower;
                    self.attempt(best.stream, Some(&choices))
                        .ok()
                        .filter(|attempt| matches!(attempt.verdict, Verdict::Failed(..)))
                });
                if let Some(smaller) = smaller {
                    (best, improved) = (smaller, true);
                }
            }
        }
        let Verdict::Failed(settings, cause) = best.verdict else { unreachable!("only a failure replaces the best") };
        SweepError::Failed(Box::new(Failure { binding: best.binding, seed, target: self.target, settings, cause }))
    }
}
