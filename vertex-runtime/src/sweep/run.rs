//! The ways to start a sweep.

use std::ops::ControlFlow;

use super::{
    Failure, Model, Skipped, Summary, SweepError, Tolerance,
    climb::climb,
    compare::{Oracle, Provenance},
    outcome::where_contracts_go,
    parallel::in_parallel,
    random::CaseRandom,
    search::{Counterexample, Search},
    shrink::shrink,
    subject::SweptVertex,
};
use crate::{binding::unavailable, descriptor::FieldDescriptor, registry, target::Target, vertex::Instance};

/// Sweeps every instantiation that [matches](registry::matching) `pattern`, with the default [`Sweep`].
///
/// # Errors
/// As for [`Sweep::run`].
pub fn sweep(pattern: &str) -> Result<Summary, SweepError> {
    Sweep::default().run(pattern)
}

/// [`sweep`], which also holds the results against a [`Model`].
///
/// # Errors
/// As for [`Sweep::run_against`].
pub fn sweep_against(
    pattern: &str,
    tolerance: Tolerance,
    model: impl Fn(&mut Model) + Sync,
) -> Result<Summary, SweepError> {
    Sweep::default().run_against(pattern, tolerance, model)
}

/// How to sweep.
///
/// ```
/// use vertex_runtime::{prelude::*, sweep::Sweep};
///
/// # #[vertex]
/// # struct Swept { x: InOut<[f32]> }
/// # #[vertex]
/// # impl Swept { fn compute(&self) { for i in 0..self.x.len() { self.x[i] *= 2.0; } } }
/// // `Swept` doubles its one field, `x: InOut<[f32]>`.
/// let summary = Sweep { cases: 2, seed: 7, ..Sweep::default() }.run("Swept")?;
/// assert_eq!((summary.instances, summary.cases), (1, 2));
/// # Ok::<(), vertex_runtime::sweep::SweepError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sweep {
    /// Cases for each instantiation, each of several inputs. 50 by default.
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
    /// Sweeps every instantiation that [matches](registry::matching) `pattern`.
    ///
    /// # Errors
    /// If nothing matches. Otherwise it is the error of the first instantiation to [fail](Self::run_instance).
    pub fn run(&self, pattern: &str) -> Result<Summary, SweepError> {
        self.run_matching(pattern, None)
    }

    /// [`run`](Self::run), which also holds the results against a [`Model`].
    ///
    /// # Errors
    /// As for [`run`](Self::run), or if a result is further from the model than `tolerance`.
    pub fn run_against(
        &self,
        pattern: &str,
        tolerance: Tolerance,
        model: impl Fn(&mut Model) + Sync,
    ) -> Result<Summary, SweepError> {
        self.run_matching(pattern, Some(Oracle { source: Provenance::Model(&model), tolerance }))
    }

    /// Sweeps one instantiation.
    ///
    /// # Errors
    /// [`SweepError::Failed`] has the smallest failing input that was found. It is also an error if no input, or next
    /// to none, meets the contracts, or if a body in C++ cannot be loaded.
    pub fn run_instance(&self, instance: &'static Instance) -> Result<Summary, SweepError> {
        self.run_one(instance, None)
    }

    /// Sweeps one instantiation, and holds its results against those of `twin`, another body with the same fields.
    /// The inputs come from the declaration of `instance`.
    ///
    /// # Errors
    /// As for [`run_instance`](Self::run_instance), or if the fields or the results of the two differ.
    pub fn run_twins(
        &self,
        instance: &'static Instance,
        twin: &'static Instance,
        tolerance: Tolerance,
    ) -> Result<Summary, SweepError> {
        let interface = |field: &FieldDescriptor| (field.name, field.element, field.role, field.form);
        let [ours, theirs] = [instance, twin].map(|it| it.descriptor().fields.iter().map(interface));
        if ours.ne(theirs) {
            return Err(SweepError::Unlike { vertex: instance.name(), twin: twin.name() });
        }
        self.run_one(instance, Some(Oracle { source: Provenance::Twin(twin), tolerance }))
    }

    fn run_matching(&self, pattern: &str, oracle: Option<Oracle<'_>>) -> Result<Summary, SweepError> {
        self.run_each(&registry::matching(pattern)?, |instance| self.run_one(instance, oracle))
    }

    /// Sweeps C++ bodies against their Rust twins, whatever tolerance those declare.
    #[cfg(all(feature = "cpp", feature = "export"))]
    pub(crate) fn run_exactly(&self, bodies: &[&'static Instance]) -> Result<Summary, SweepError> {
        let oracle = |twin| Oracle { source: Provenance::Twin(twin), tolerance: Tolerance::EXACT };
        self.run_each(bodies, |body| self.run_one(body, body.twin().map(oracle)))
    }

    fn run_each(
        &self,
        instances: &[&'static Instance],
        run: impl Fn(&'static Instance) -> Result<Summary, SweepError> + Sync,
    ) -> Result<Summary, SweepError> {
        let (sweep_one, mut total) = (|&instance: &_| run(instance), Summary::default());
        let add = |outcome: Result<_, _>| {
            outcome.map(|summary| total.merge(summary)).map_or_else(ControlFlow::Break, ControlFlow::Continue)
        };
        in_parallel(instances, sweep_one, add).break_value().map_or(Ok(total), Err)
    }

    /// Sweeps each body that a vertex has. Unless there is another oracle, one in C++ is held against its Rust twin.
    fn run_one(&self, instance: &'static Instance, oracle: Option<Oracle<'_>>) -> Result<Summary, SweepError> {
        let unloaded = |reason: &str| SweepError::Body { vertex: instance.name(), reason: reason.to_owned() };
        let body = instance.cpp_body().unwrap_or(instance.runnable()).map_err(unloaded)?;
        let rust = body.twin().filter(|&twin| std::ptr::eq(twin, instance));
        let alone = rust.map(|rust| self.run_body(rust, oracle)).transpose()?;
        let tolerance = Tolerance::of(body.descriptor().tolerance);
        let twin = body.twin().map(|twin| Oracle { source: Provenance::Twin(twin), tolerance });
        let mut summary = self.run_body(body, oracle.or(twin))?;
        summary.warnings.extend(alone.into_iter().flat_map(|alone| alone.warnings));
        Ok(summary)
    }

    fn run_body(&self, instance: &'static Instance, oracle: Option<Oracle<'_>>) -> Result<Summary, SweepError> {
        let descriptor = instance.descriptor();
        let lack = |target| descriptor.fields.iter().find_map(|field| unavailable(field, target));
        let suitable = || [Target::Ipu2, Target::Ipu1].into_iter().find(|&target| lack(target).is_none());
        let target = self.target.or_else(suitable).unwrap_or_default();
        match (lack(target), self.target) {
            (Some(mistake), Some(_)) => {
                let skipped = vec![Skipped { vertex: instance.name(), reason: mistake.to_string() }];
                return Ok(Summary { skipped, ..Summary::default() });
            }
            (Some(mistake), None) => {
                return Err(SweepError::NoInput { vertex: instance.name(), reason: mistake.to_string() });
            }
            (None, _) => {}
        }

        let subject = SweptVertex::new(instance, target, oracle);
        let mut search = Search::new(&subject, self.cases);
        for seed in (0..self.cases as u64).map(|case| self.seed.wrapping_add(case)) {
            let mut random = CaseRandom::new(seed);
            let fail = |found: Box<Counterexample>| {
                let Counterexample { input, flaw } = shrink(&subject, *found);
                let offsets = input.draft.fields.iter().map(|field| field.offsets).collect();
                let (binding, settings, cause) = (input.binding, flaw.settings, *flaw.cause);
                SweepError::Failed(Box::new(Failure { binding, seed, target, settings, cause, offsets }))
            };
            if let Some(reason) = search.small_inputs(&mut random).map_err(fail)? {
                let reason = reason + where_contracts_go(instance);
                return Err(SweepError::NoInput { vertex: instance.name(), reason });
            }
            climb(&mut search, seed, &mut random).map_err(fail)?;
        }

        let Search { coverage, warnings, .. } = search;
        let shortfall = match (coverage.inputs, coverage.compared, oracle) {
            (0, ..) => Some("no input ran to its end".to_owned()),
            (_, 0, Some(_)) => Some("no result was compared with the model or the twin".to_owned()),
            _ => coverage.shortfall(descriptor),
        };
        match shortfall {
            Some(reason) => Err(SweepError::TooLittle { coverage: Box::new(coverage), reason }),
            None => {
                Ok(Summary { instances: 1, cases: self.cases, warnings, coverage: vec![coverage], skipped: Vec::new() })
            }
        }
    }
}
