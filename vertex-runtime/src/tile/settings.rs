//! How launches are run.

use crate::{numbers::FloatEnvironment, simd::InstructionSet, target::WORKERS};

/// How much is checked. Both modes validate bindings, check bounds, and give the same bits up to NaN payload.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// let tile = Tile::default().with(Mode::Fast);
/// assert_eq!(tile.settings().mode, Mode::Fast);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "lowercase"))]
pub enum Mode {
    /// With the shadow memory, and the checks of arithmetic, lanes, teams and loops that spin.
    #[default]
    Checked,
    /// Without them.
    Fast,
}

impl std::fmt::Display for Mode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(if *self == Self::Checked { "checked" } else { "fast" })
    }
}

impl std::str::FromStr for Mode {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = [Self::Checked, Self::Fast].into_iter().find(|mode| mode.to_string() == name);
        known.ok_or_else(|| format!("no mode is named `{name}`: use checked or fast"))
    }
}

/// The order in which checked mode runs the workers of a `compute(worker)`. Only a race can make it matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkerOrder(pub(crate) [u8; WORKERS]);

impl WorkerOrder {
    /// 0 to 5, as in fast mode.
    pub const ASCENDING: Self = Self([0, 1, 2, 3, 4, 5]);
    /// 5 to 0.
    pub const DESCENDING: Self = Self([5, 4, 3, 2, 1, 0]);

    /// `None` unless each worker appears once.
    pub fn new(workers: [u8; WORKERS]) -> Option<Self> {
        Self::ASCENDING.0.iter().all(|worker| workers.contains(worker)).then_some(Self(workers))
    }
}

/// How launches are run. Change some and take the rest from `..Settings::default()`.
///
/// ```
/// use vertex_runtime::{prelude::*, tile::WorkerOrder};
///
/// let settings = Settings { worker_order: WorkerOrder::DESCENDING, ..Settings::default() };
/// let tile = Tile::default().with(settings);
/// assert_eq!(tile.settings().mode, Mode::Checked);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    /// How much is checked.
    pub mode: Mode,
    /// Which machine code runs. The default is the fastest that the host has.
    pub instruction_set: InstructionSet,
    /// Overflow, rounding and traps.
    pub environment: FloatEnvironment,
    /// The order of the workers in checked mode.
    pub worker_order: WorkerOrder,
    /// The scalar accesses, and chunks of lane loops, after which a checked launch is stopped.
    ///
    /// The default is `u64::MAX`, for no budget. A loop that spins is then told by its own lack of progress.
    pub access_budget: u64,
    /// Whether to take a body's plain reading: each worker runs all of it alone, and lane loops take one index at a time.
    ///
    /// It is slow. Every body that is not refused gives the same result with and without it.
    pub plain: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            mode: Mode::Checked,
            instruction_set: InstructionSet::default(),
            environment: FloatEnvironment::DEFAULT,
            worker_order: WorkerOrder::ASCENDING,
            access_budget: u64::MAX,
            plain: false,
        }
    }
}

impl From<Mode> for Settings {
    fn from(mode: Mode) -> Self {
        Self { mode, ..Self::default() }
    }
}

/// What [`Tile::with`](super::Tile::with) takes: whole [`Settings`], or a [`Mode`], which keeps the others.
pub trait Configure {
    /// Changes the part of `settings` that this stands for.
    fn apply_to(self, settings: &mut Settings);
}

impl Configure for Settings {
    fn apply_to(self, settings: &mut Settings) {
        *settings = self;
    }
}

impl Configure for Mode {
    fn apply_to(self, settings: &mut Settings) {
        settings.mode = self;
    }
}
