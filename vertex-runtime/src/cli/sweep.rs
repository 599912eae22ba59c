//! `vertex sweep`.

use std::ops::ControlFlow;

use indicatif::{ProgressBar, ProgressStyle};

use super::{
    choices::targets,
    console::{self, BAD, GOOD, styled},
    failure::Failure,
    program::program,
    selection::Selection,
};
use crate::{
    sweep::{self, Summary, SweepError},
    target::Target,
    text::counted,
};

/// Run vertices on awkward inputs made from their declarations, in every mode and order of workers
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  vertex sweep\n  vertex sweep ReduceAdd --cases 1000 --seed 7")]
pub(super) struct SweepArgs {
    /// Part of a name, in any case, with * for any text
    pattern: Option<String>,
    /// Cases for each vertex
    #[arg(long, value_name = "N", default_value_t = sweep::Sweep::default().cases)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    cases: usize,
    /// The seed of the first case. Each later case has the next
    #[arg(long, value_name = "S", default_value_t)]
    seed: u64,
    /// The chip [default: ipu2, or else the one that has what the vertex needs]
    #[arg(long, value_parser = targets())]
    target: Option<Target>,
    #[command(flatten)]
    selection: Selection,
}

impl SweepArgs {
    pub fn execute(&self) -> Result<(), Failure> {
        let instances = self.selection.matching(self.pattern.as_deref())?;
        let sweep = sweep::Sweep { cases: self.cases, seed: self.seed, target: self.target };
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len}").expect("the template is valid");
        let progress = ProgressBar::new(instances.len() as u64).with_style(style);
        let (mut failed, mut total) = (0, Summary::default());
        let report = |outcome: Result<Summary, SweepError>| {
            progress.inc(1);
            let printed = progress.suspend(|| match outcome {
                Ok(summary) => {
                    console::report(&summary.warnings);
                    console::print(&summary.to_string()).map(|()| total.merge(summary))
                }
                Err(error) => {
                    failed += 1;
                    console::complain(&explain(&error, &self.selection));
                    Ok(())
                }
            });
            printed.map_or_else(ControlFlow::Break, ControlFlow::Continue)
        };
        let ending = sweep::in_parallel(&instances, |&instance| sweep.run_instance(instance), report);
        progress.finish_and_clear();
        ending.break_value().map_or(Ok(()), Err)?;
        let swept = counted(total.instances + failed, "instantiation");
        if failed > 0 {
            return Err(Failure::Faulted(format!("{failed} of {swept} failed")));
        }
        let (cases, warnings) = (counted(self.cases, "case"), counted(total.warnings.len(), "warning"));
        let skipped =
            if total.skipped.is_empty() { String::new() } else { format!(", {} skipped", total.skipped.len()) };
        console::print(&format!("{}: {swept}, {cases} each, {warnings}{skipped}\n", styled(GOOD, "passed")))
    }
}

fn explain(error: &SweepError, selection: &Selection) -> String {
    let heading = styled(BAD, "failed");
    let SweepError::Failed(failure) = error else { return format!("{heading}: {error}\n") };
    let words = [program(), "sweep".to_owned(), failure.binding.instance().name()].into_iter().chain(selection.words());
    let words = words.map(|word| shell_word(&word)).collect::<Vec<_>>().join(" ");
    let replay = format!("{words} --cases 1 --seed {} --target {}", failure.seed, failure.target);
    format!("{heading}: {failure:#}\n\nTo replay it:\n  {replay}\n")
}

fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|letter| letter.is_ascii_alphanumeric() || "_-.:=/".contains(letter));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
