//! What every example does with its graph: compile it, run it with a progress bar, and report.

use std::{
    error::Error,
    fmt::Display,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    time::{Duration, Instant},
};

use image::{ImageReader, RgbImage};
use indicatif::{ProgressBar, ProgressStyle};
use vertex_runtime::{
    graph::{CompileError, Engine, Graph, Program, Record},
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
    /// Compiles the graph, and writes a first report: a graph that is refused gets one, and a path that cannot be
    /// written is found before a long run.
    pub fn compile(&self, graph: Graph, program: Program) -> Outcome<Engine> {
        let compiled = graph.compile(program, self.mode);
        self.write_report(compiled.as_ref().map_or_else(CompileError::record, Engine::record))?;
        Ok(compiled?)
    }

    /// Runs the program, prints its profile, and gives the time that the run took.
    pub fn run(&self, engine: &mut Engine) -> Outcome<Duration> {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} steps, {eta} left")?;
        let bar = ProgressBar::no_length().with_style(style);
        let start = Instant::now();
        let ending = engine.run_with_progress(|progress| {
            if let (1, Some(total)) = (progress.done, progress.total) {
                bar.set_length(total);
            }
            bar.set_position(progress.done);
        });
        let elapsed = start.elapsed();
        bar.finish_and_clear();
        self.write_report(engine.record())?;
        ending?;
        say(Profile::new(engine.record())).map(|()| elapsed)
    }

    fn write_report(&self, record: &Record) -> Outcome {
        let Some(path) = &self.report else { return Ok(()) };
        Ok(fs::write(path, Profile::new(record).to_html()).map_err(|why| format!("{}: {why}", path.display()))?)
    }
}

/// The pixels of a PNG or JPEG.
#[allow(dead_code, reason = "only some examples take a picture")]
pub fn read_picture(path: &Path) -> Outcome<RgbImage> {
    let decode = || ImageReader::open(path)?.with_guessed_format()?.decode();
    Ok(decode().map_err(|why| format!("{}: {why}", path.display()))?.into_rgb8())
}

/// Prints a line of the result.
pub fn say(line: impl Display) -> Outcome {
    Ok(write_line(io::stdout(), line)?)
}

/// A reader that has gone, as `head` does, has all that it wants.
pub fn write_line(mut to: impl Write, line: impl Display) -> io::Result<()> {
    writeln!(to, "{line}").or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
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
