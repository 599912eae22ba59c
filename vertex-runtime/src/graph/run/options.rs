//! The choices that are made when a graph is compiled.

use crate::tile::{Mode, Settings};

/// How a graph is run. Change some and take the rest from `..Options::default()`.
///
/// ```
/// use vertex_runtime::{graph::{Graph, Options, Program}, prelude::*};
///
/// let options = Options { seed: 7, settings: Mode::Fast.into(), ..Options::default() };
/// Graph::default().compile(Program::default(), options)?.run()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    /// How each vertex is run.
    pub settings: Settings,
    /// Where the generators start. Each worker of each tile has its own.
    pub seed: u32,
    /// The iterations after which a `repeat_while_true` is taken never to end. A million by default.
    pub loop_limit: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { settings: Settings::default(), seed: 0, loop_limit: 1_000_000 }
    }
}

impl From<Settings> for Options {
    fn from(settings: Settings) -> Self {
        Self { settings, ..Self::default() }
    }
}

impl From<Mode> for Options {
    fn from(mode: Mode) -> Self {
        Settings::from(mode).into()
    }
}
