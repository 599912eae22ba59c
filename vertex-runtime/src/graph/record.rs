//! Where a graph's memory and cycles go, as data.

use std::{fmt, ops::RangeInclusive};

use super::Problem;
use crate::{finding::Finding, target::Target, tile::Mode};

macro_rules! records {
    ($($record:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
        #[non_exhaustive]
        $record
    )*};
}

records! {
    /// What compiling a graph worked out, and what its runs have done since. It does not grow with their length.
    pub struct Record {
        /// The chip.
        pub target: Target,
        /// How much is checked.
        pub mode: Mode,
        /// The bytes of each tile that are kept for code and stacks. No other figure includes them.
        pub reserve: usize,
        /// The memory of every tile of the chip, in the step in which it needs most.
        pub tiles: Vec<TileMemory>,
        /// What the fullest tile holds when it is fullest.
        pub peak: Peak,
        /// The variables and constants, largest first.
        pub variables: Vec<VariableMemory>,
        /// The same, gathered by name whatever the numbers of their scopes, largest first.
        pub variable_groups: Vec<VariableGroup>,
        /// How many runs have been started, of any program.
        pub runs: u64,
        /// The steps, in the order in which the programs first name them.
        pub steps: Vec<Step>,
        /// What all the runs have found.
        pub findings: Vec<Finding>,
        /// Why the graph was refused, if it was.
        pub problems: Vec<Problem>,
    }

    /// The bytes that one tile holds, not counting code, stacks or the gaps that alignment leaves.
    #[derive(Copy, Default)]
    pub struct TileMemory {
        /// Constants, and variables that last from run to run.
        pub variables: usize,
        /// Vertex state, tables of rows, and values that the host gave for edges.
        pub vertices: usize,
        /// Transient variables, copies of edges, and scratch. All steps share this space.
        pub temporaries: usize,
    }

    /// What one tile holds in the step in which it needs most.
    pub struct Peak {
        /// The tile.
        pub tile: usize,
        /// The name of the step, unless the tile holds the same in all of them.
        pub step: Option<String>,
        /// What is live, largest first.
        pub items: Vec<LiveItem>,
    }

    /// What a part of a tile's memory is for.
    #[derive(Copy, Hash, PartialOrd, Ord)]
    pub enum MemoryUse {
        /// Constants, or variables that last from run to run.
        Variables,
        /// Variables that hold memory only while they are needed.
        TransientVariables,
        /// The state, tables and host values of a compute set's vertices.
        Vertices,
        /// The copies of a compute set's edges, and its scratch.
        Temporaries,
    }

    /// All of a tile's memory that has one use and one name.
    pub struct LiveItem {
        /// What it is for.
        pub usage: MemoryUse,
        /// The name of the variables or the compute sets, with a star for a number in which their scopes differ.
        pub name: String,
        /// Its size.
        pub bytes: usize,
        /// How many separate blocks it is in, which for variables is their number.
        pub blocks: usize,
    }

    /// The memory of one variable or constant.
    pub struct VariableMemory {
        /// Its name.
        pub name: String,
        /// Poplar's name for its element type.
        pub element: &'static str,
        /// Its shape.
        pub shape: Vec<usize>,
        /// Its size.
        pub bytes: usize,
        /// How many tiles have a part of it.
        pub tiles: usize,
        /// The size of the largest part.
        pub most_on_a_tile: usize,
        /// The positions of the steps during which it holds memory, or `None` if it lasts from run to run.
        pub live: Option<RangeInclusive<usize>>,
    }

    /// The memory of all the variables and constants of one name.
    pub struct VariableGroup {
        /// Their name.
        pub name: String,
        /// How many there are.
        pub count: usize,
        /// Whether all of them hold memory only while they are needed, so that they may never be live together.
        pub is_transient: bool,
        /// Poplar's name for their element type, and their shape, if they all have the same.
        pub element_and_shape: Option<(&'static str, Vec<usize>)>,
        /// Their total size.
        pub bytes: usize,
        /// How many tiles have a part of any.
        pub tiles: usize,
        /// The most that they take together on one tile.
        pub most_on_a_tile: usize,
    }

    /// What a step does.
    #[derive(Copy)]
    pub enum StepKind {
        /// It runs a compute set.
        Execute,
        /// It copies one tensor to another.
        Copy,
        /// It gives a tensor to the host.
        HostRead,
        /// It takes a tensor from the host.
        HostWrite,
        /// It prints a tensor, or shows it to the host.
        Inspect,
    }

    /// One step of a program. Every figure but `runs` is for one execution.
    pub struct Step {
        /// The name of the compute set, or of the variables that it moves.
        pub name: String,
        /// What it does.
        pub kind: StepKind,
        /// How many times it has been executed.
        pub runs: u64,
        /// The bytes that are live on the whole chip while it runs.
        pub live_bytes: usize,
        /// The most of those that are on one tile.
        pub most_live_on_a_tile: usize,
        /// The tiles that have vertices, in order.
        pub tiles: Vec<TileLoad>,
        /// The data that it moves on the chip.
        pub traffic: Traffic,
        /// The edges that could not be used in place.
        pub copies: Vec<EdgeCopies>,
        /// The vertices that declare no cycle estimate.
        pub unestimated: Vec<String>,
        /// The vertices for which hardware would run assembly in place of the body.
        pub assembly: Vec<String>,
    }

    /// One tile's part in a compute set.
    #[derive(Copy)]
    pub struct TileLoad {
        /// The tile.
        pub tile: usize,
        /// How many vertices it runs.
        pub vertices: usize,
        /// The estimate of its cycles, if all of those declare one.
        pub cycles: Option<u64>,
    }

    /// Data that moves on the chip.
    #[derive(Copy, Default)]
    pub struct Traffic {
        /// Bytes that tiles receive from other tiles.
        pub exchanged_bytes: u64,
        /// Bytes that are copied within a tile.
        pub local_bytes: u64,
        /// The cycles in which the busiest tile sends or receives, at 4 bytes each. Synchronising is not counted.
        pub exchange_cycles: u64,
    }

    /// Why an edge could not be used in place.
    #[derive(Copy, Hash)]
    pub enum CopyReason {
        /// Some of it is on another tile.
        Remote,
        /// Its elements are not consecutive in the tile's memory.
        Scattered,
        /// It does not start on the alignment that its field declares.
        Misaligned,
        /// A constraint keeps it apart from another edge, and no placement of their variables does.
        Constraint,
        /// It is written, and another vertex writes a part of its first or last 32-bit word.
        SharedWord,
        /// It is read, and the same compute set writes it.
        Overwritten,
    }

    /// The edges of one field that a compute set copies for one reason.
    pub struct EdgeCopies {
        /// The name of the instantiation.
        pub vertex: String,
        /// The field.
        pub field: &'static str,
        /// Why they are copied.
        pub reason: CopyReason,
        /// How many edges there are.
        pub edges: usize,
        /// The size of their copies. Inputs with the same elements on one tile have one copy between them.
        pub bytes: usize,
    }
}

impl TileMemory {
    /// All of the bytes.
    pub fn total(self) -> usize {
        self.variables + self.vertices + self.temporaries
    }
}

impl Step {
    pub(super) fn new(name: String, kind: StepKind) -> Self {
        let (runs, live_bytes, most_live_on_a_tile, tiles, traffic, copies, unestimated, assembly) = Default::default();
        Self { name, kind, runs, live_bytes, most_live_on_a_tile, tiles, traffic, copies, unestimated, assembly }
    }

    /// How many vertices it runs.
    pub fn vertices(&self) -> usize {
        self.tiles.iter().map(|load| load.vertices).sum()
    }

    /// The estimate of the slowest tile's cycles, if every vertex declares one.
    pub fn compute_cycles(&self) -> Option<u64> {
        self.tiles.iter().try_fold(0, |slowest, load| Some(load.cycles?.max(slowest)))
    }

    /// The estimate of its compute and its exchange together.
    pub fn cycles(&self) -> Option<u64> {
        Some(self.compute_cycles()?.saturating_add(self.traffic.exchange_cycles))
    }
}

impl std::ops::Add for Traffic {
    type Output = Self;

    fn add(self, later: Self) -> Self {
        Self {
            exchanged_bytes: self.exchanged_bytes + later.exchanged_bytes,
            local_bytes: self.local_bytes + later.local_bytes,
            exchange_cycles: self.exchange_cycles + later.exchange_cycles,
        }
    }
}

impl fmt::Display for LiveItem {
    /// Says what it is, without its size.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match self.usage {
            MemoryUse::Variables | MemoryUse::TransientVariables => write!(f, "`{name}`"),
            MemoryUse::Vertices => write!(f, "the vertices of `{name}`"),
            MemoryUse::Temporaries => write!(f, "the temporaries of `{name}`"),
        }
    }
}

impl fmt::Display for StepKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Execute => "execute",
            Self::Copy => "copy",
            Self::HostRead => "host read",
            Self::HostWrite => "host write",
            Self::Inspect => "inspect",
        })
    }
}

impl fmt::Display for CopyReason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Remote => "on another tile",
            Self::Scattered => "scattered",
            Self::Misaligned => "misaligned",
            Self::Constraint => "kept apart by a constraint",
            Self::SharedWord => "in a word that another vertex writes",
            Self::Overwritten => "written in the same compute set",
        })
    }
}
