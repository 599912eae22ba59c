//! What every example does with its graph: compile it, run it with a progress bar, and report.

use std::{error::Error, fs, path::PathBuf, process::ExitCode};

use indicatif::{ProgressBar, ProgressStyle};
use vertex_runtime::{
    graph::{Engine, Graph, Program, Record},
    prelude::Mode,
    profile::Profile,
};

pub type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// The options that every example has.
#[derive(clap::Args)]
pub struct Driver {
    /// How much is checked: checked or fast.
    #[arg(long, default_value_t)]
    mode: Mode,
    /// Write the profile here, as one HTML page.
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Driver {
    /// Compiles the graph. One that is refused still gets its report.
    pub fn compile(&self, graph: Graph, program: Program) -> Outcome<Engine> {
        graph.compile(program, self.mode).or_else(|refusal| {
            self.write_report(refusal.record())?;
            Err(refusal.into())
        })
    }

    /// Runs the program, and prints its profile.
    pub fn run(&self, engine: &mut Engine) -> Outcome {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} steps, {eta} left")?;
        let bar = ProgressBar::no_length().with_style(style);
        let ending = engine.run_with_progress(|progress| {
            if let (1, Some(total)) = (progress.done, progress.total) {
                bar.set_length(total);
            }
            bar.set_position(progress.done);
        });
        bar.finish_and_clear();
        self.write_report(engine.record())?;
        ending?;
        println!("{}", Profile::new(engine.record()));
        Ok(())
    }

    fn write_report(&self, record: &Record) -> Outcome {
        let Some(path) = &self.report else { return Ok(()) };
        Ok(fs::write(path, Profile::new(record).to_html()).map_err(|why| format!("{}: {why}", path.display()))?)
    }
}

/// Prints the error of an example that failed.
pub fn exit(outcome: Outcome) -> ExitCode {
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
