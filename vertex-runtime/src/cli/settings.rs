//! The flags that choose a tile and how it runs.

use super::choices::{one_of, targets};
use crate::{
    lanes::InstructionSet,
    numbers::{FloatEnvironment, Overflow, Rounding, Traps},
    target::Target,
    tile::{Mode, Settings, Tile},
};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Trap {
    Invalid,
    DivisionByZero,
    Overflow,
    All,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The tile")]
pub(super) struct TileFlags {
    /// The chip
    #[arg(long, default_value_t, value_parser = targets())]
    target: Target,
    /// Whether to look for races, unwritten memory and bad arithmetic. Both modes check bounds
    #[arg(long, default_value_t, value_parser = one_of([("checked", Mode::Checked), ("fast", Mode::Fast)]))]
    mode: Mode,
    /// The host code that runs: portable, avx2 or avx512. All give the same results
    #[arg(long, value_name = "SET", default_value_t)]
    instruction_set: InstructionSet,
    /// What a half or a quarter becomes when it is too big
    #[arg(long, default_value = "saturate")]
    #[arg(value_parser = one_of([("saturate", Overflow::Saturate), ("nan", Overflow::Nan)]))]
    overflow: Overflow,
    /// How results round to half or quarter
    #[arg(long, default_value = "nearest")]
    #[arg(value_parser = one_of([("nearest", Rounding::Nearest), ("stochastic", Rounding::Stochastic)]))]
    rounding: Rounding,
    /// The floating-point exceptions that fail the run, with commas between
    #[arg(long, value_delimiter = ',')]
    traps: Vec<Trap>,
    /// The seed of the workers' generators, for random numbers and stochastic rounding
    #[arg(long, value_name = "S", default_value_t)]
    seed: u32,
    /// Stop a checked launch after so many accesses, and not when a loop seems to spin
    #[arg(long, value_name = "N")]
    access_budget: Option<u64>,
}

impl TileFlags {
    pub fn tile(&self) -> Tile {
        let &Self { target, mode, instruction_set, overflow, rounding, seed, access_budget, .. } = self;
        let has = |trap| self.traps.contains(&trap) || self.traps.contains(&Trap::All);
        let traps = Traps {
            invalid: has(Trap::Invalid),
            division_by_zero: has(Trap::DivisionByZero),
            overflow: has(Trap::Overflow),
        };
        let environment = FloatEnvironment { overflow, rounding, traps };
        let access_budget = access_budget.unwrap_or(Settings::default().access_budget);
        let settings = Settings { mode, instruction_set, environment, access_budget, ..Settings::default() };
        let mut tile = Tile::new(target).with(settings);
        tile.seed(seed);
        tile
    }
}
