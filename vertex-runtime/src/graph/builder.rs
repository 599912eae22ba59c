//! A graph under construction.

use std::{
    fmt::Display,
    ops::Range,
    panic::Location,
    sync::atomic::{AtomicU64, Ordering},
};

use super::{
    AnyTensor, CompileError, Engine, Options, ProblemKind, Program, Tensor, compile,
    interval::Interval,
    problem::{Problems, Subject},
    split::{MIN_BYTES_PER_TILE, split_evenly},
    variable::{Mapping, Variable},
    vertices::VertexSet,
    view::len_of,
};
use crate::{
    binding::Bindable,
    numbers::{Element, HostElement, Values},
    target::{Target, WORD},
};

/// The bytes of each tile that a graph keeps for code and stacks, unless [`Graph::set_reserve`] says otherwise.
pub const DEFAULT_RESERVE: usize = 16 << 10;

/// Vertices that run together, none of which sees another's writes.
///
/// [`Graph`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ComputeSet {
    pub(super) graph: u64,
    pub(super) index: usize,
}

/// Variables, their places on a chip's tiles, and the vertices that work on them.
///
/// No method fails. Every mistake is kept for [`compile`](Self::compile), which reports them together.
///
/// ```
/// use vertex_runtime::{graph::Graph, prelude::*};
///
/// #[vertex]
/// struct DoubleRow {
///     x: InOut<[f32]>,
/// }
///
/// #[vertex]
/// impl DoubleRow {
///     fn compute(&self) {
///         lanes(self.x.len()).each(|i| self.x[i] *= 2.0);
///     }
/// }
///
/// let mut graph = Graph::new(Target::Ipu2);
/// let matrix = graph.variable::<f32>("matrix", [2, 3]);
/// let set = graph.compute_set("double");
/// for (tile, row) in matrix.rows().into_iter().enumerate() {
///     graph.map(&row, tile);
///     graph.add_vertex(set, tile, DoubleRow::binding().x(row));
/// }
///
/// let mut engine = graph.compile(set, Mode::Checked)?;
/// engine.write(&matrix, &[1.5; 6])?;
/// engine.run()?;
/// assert_eq!(engine.read(&matrix)?, [3.0; 6]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Graph {
    pub(super) id: u64,
    pub(super) target: Target,
    pub(super) variables: Vec<Variable>,
    pub(super) sets: Vec<VertexSet>,
    pub(super) problems: Problems,
    /// Whether a variable is transient unless it is kept.
    pub(super) all_transient: bool,
    pub(super) reserve: usize,
    /// The names of the open scopes, each followed by a slash.
    prefix: String,
}

impl Default for Graph {
    /// An empty graph for ipu2.
    fn default() -> Self {
        Self::new(Target::default())
    }
}

impl Graph {
    /// An empty graph for one chip.
    pub fn new(target: Target) -> Self {
        static GRAPHS: AtomicU64 = AtomicU64::new(1);
        let (id, (variables, sets, problems, prefix)) = (GRAPHS.fetch_add(1, Ordering::Relaxed), Default::default());
        Self { id, target, variables, sets, problems, all_transient: false, reserve: DEFAULT_RESERVE, prefix }
    }

    /// The chip.
    pub fn target(&self) -> Target {
        self.target
    }

    /// The bytes that each tile has for data, beyond its [reserve](Self::set_reserve).
    pub fn room(&self) -> usize {
        self.target.tile_bytes() - self.reserve
    }

    /// Keeps so many bytes at the bottom of each tile for code and stacks, in place of [`DEFAULT_RESERVE`].
    #[track_caller]
    pub fn set_reserve(&mut self, bytes: usize) {
        let (has, caller) = (self.target.tile_bytes(), Location::caller());
        if bytes <= has {
            self.reserve = bytes;
        } else {
            let message = format!("a reserve of {bytes} bytes is more than the {has} that a tile has, at {caller}");
            self.problems.add_message(ProblemKind::Memory, message);
        }
    }

    /// Calls `build`, and puts `name` and a slash before the name of each variable and compute set that it adds.
    pub fn scope<R>(&mut self, name: impl Display, build: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.prefix.len();
        self.prefix += &format!("{name}/");
        let built = build(self);
        self.prefix.truncate(outer);
        built
    }

    /// Adds a variable, which starts unwritten and on no tile. The name is for messages and profiles.
    #[track_caller]
    pub fn variable<T: Element>(&mut self, name: impl Into<String>, shape: impl AsRef<[usize]>) -> Tensor<T> {
        self.declare(name.into(), shape.as_ref(), None)
    }

    /// Adds a constant, with `values` in row-major order. It too must be mapped.
    #[track_caller]
    pub fn constant<T: HostElement>(
        &mut self,
        name: impl Into<String>,
        shape: impl AsRef<[usize]>,
        values: &[T],
    ) -> Tensor<T::Element> {
        self.declare(name.into(), shape.as_ref(), Some(Values::new(values)))
    }

    #[track_caller]
    fn declare<T: Element>(&mut self, name: String, shape: &[usize], constant: Option<Values>) -> Tensor<T> {
        let name = self.prefix.clone() + &name;
        let checked = len_of(shape, T::TYPE).and_then(|len| match constant.as_ref().map(Values::len) {
            Some(given) if given != len => Err(format!("{given} values were given for shape {shape:?}")),
            _ => Ok(AnyTensor::of_variable(self.id, self.variables.len() as u32, T::TYPE, shape)),
        });
        let tensor = Tensor::new(checked.map_err(|why| format!("`{name}`: {why}")));
        match tensor.0.check(self.id) {
            Err(why) => self.problems.add_unusable(&why, || why.to_string()),
            Ok(()) => {
                let (shape, mapping) = (shape.to_vec(), Mapping::default());
                self.variables.push(Variable { name, element: T::TYPE, shape, constant, mapping, is_transient: None });
            }
        }
        tensor
    }

    /// Says that the host does not need the variables under `tensor`, so that each holds memory only from the first
    /// step that uses it to the last. The engine then refuses to read or write it between runs.
    ///
    /// A variable that a program may read before writing it, as it does a weight, lasts all the same. So no result
    /// depends on what is marked.
    ///
    /// ```
    /// use vertex_runtime::{graph::{Graph, Program}, prelude::*};
    ///
    /// let mut graph = Graph::default();
    /// let chain = [(); 4].map(|()| graph.variable::<f32>("link", [100]));
    /// chain.iter().for_each(|link| graph.map(link, 0));
    /// chain[1..3].iter().for_each(|link| graph.mark_transient(link));
    /// let copies = chain.windows(2).map(|pair| Program::copy(&pair[0], &pair[1]));
    /// let engine = graph.compile(Program::sequence(copies), Mode::Checked)?;
    /// assert_eq!(Vec::from_iter(engine.record().steps.iter().map(|step| step.live_bytes)), [1200, 1600, 1200]);
    /// # Ok::<(), vertex_runtime::graph::CompileError>(())
    /// ```
    #[track_caller]
    pub fn mark_transient<T: Element>(&mut self, tensor: &Tensor<T>) {
        self.mark(&tensor.0, true);
    }

    /// [Marks](Self::mark_transient) every variable, whenever it is added, except those that are [kept](Self::keep).
    pub fn mark_all_transient(&mut self) {
        self.all_transient = true;
    }

    /// Makes the variables under `tensor` last, so that the host can read them after a run.
    #[track_caller]
    pub fn keep<T: Element>(&mut self, tensor: &Tensor<T>) {
        self.mark(&tensor.0, false);
    }

    #[track_caller]
    fn mark(&mut self, tensor: &AnyTensor, is_transient: bool) {
        for interval in self.intervals(tensor) {
            self.variables[interval.variable as usize].is_transient = Some(is_transient);
        }
    }

    /// Puts the elements of `tensor` on `tile`, wherever they were before.
    ///
    /// A tile keeps its elements of a variable side by side, in the variable's order.
    #[track_caller]
    pub fn map<T: Element>(&mut self, tensor: &Tensor<T>, tile: usize) {
        let Some(tile) = self.check_tile(tile) else { return };
        for Interval { variable, start, end } in self.intervals(&tensor.0) {
            self.variables[variable as usize].mapping.assign(start..end, tile);
        }
    }

    /// Spreads `tensor` evenly over the tiles, in order from tile 0, in multiples of `grain` elements.
    ///
    /// The multiples are rounded up to whole 32-bit words. A tile may get as little as one of them, which
    /// [`map_tensor_linearly`](Self::map_tensor_linearly) avoids.
    #[track_caller]
    pub fn map_linearly<T: Element>(&mut self, tensor: &Tensor<T>, grain: usize) {
        let (flat, len) = (tensor.flatten(), tensor.len());
        let grain = grain.clamp(1, len.max(1));
        let mut each = len.div_ceil(self.target.tiles()).max(1).next_multiple_of(grain);
        while !(each * size_of::<T>()).is_multiple_of(WORD as usize) {
            each += grain;
        }
        for (tile, start) in (0..len.max(1)).step_by(each).enumerate() {
            self.map(&flat.slice(start..len.min(start + each)), tile);
        }
    }

    /// Spreads `tensor` as Poplar's `mapTensorLinearly` does: in order from tile 0, in multiples of 64 bits, and over
    /// only as many tiles as can each have [`MIN_BYTES_PER_TILE`].
    #[track_caller]
    pub fn map_tensor_linearly<T: Element>(&mut self, tensor: &Tensor<T>) {
        let [grain, min_len] = [size_of::<u64>(), MIN_BYTES_PER_TILE].map(|bytes| bytes / size_of::<T>());
        let flat = tensor.flatten();
        if tensor.is_empty() {
            // There is nothing to place, but a view with a flaw must still be reported.
            self.map(&flat, 0);
        }
        for (tile, elements) in split_evenly(tensor.len(), grain, min_len, self.target.tiles()).enumerate() {
            self.map(&flat.slice(elements), tile);
        }
    }

    /// The longest ranges of `tensor`, in row-major order, that are each on one tile or on none.
    ///
    /// It is empty for a tensor that this graph cannot use.
    pub fn mapping<T: Element>(&self, tensor: &Tensor<T>) -> Vec<(Range<usize>, Option<usize>)> {
        let mut ranges: Vec<(Range<usize>, Option<usize>)> = Vec::new();
        for Interval { variable, start, end } in tensor.0.intervals(self.id).unwrap_or_default() {
            self.variables[variable as usize].mapping.visit(start..end, |elements, tile| {
                let (done, tile) = (ranges.last().map_or(0, |last| last.0.end), tile.map(|tile| tile as usize));
                match ranges.last_mut() {
                    Some(last) if last.1 == tile => last.0.end += elements.len(),
                    _ => ranges.push((done..done + elements.len(), tile)),
                }
            });
        }
        ranges
    }

    /// Adds an empty compute set. The name is for messages and profiles.
    pub fn compute_set(&mut self, name: impl Into<String>) -> ComputeSet {
        self.sets.push(VertexSet::named(self.prefix.clone() + &name.into()));
        ComputeSet { graph: self.id, index: self.sets.len() - 1 }
    }

    /// Adds a vertex on `tile` to `set`, by type or by name.
    ///
    /// Every field must be given. Host values for an edge become the vertex's own, and
    /// [`Unwritten`](crate::tile::Unwritten) is scratch that lasts for one execution of the set.
    #[track_caller]
    pub fn add_vertex(&mut self, set: ComputeSet, tile: usize, binding: impl Bindable<AnyTensor>) {
        if let (Some(set), Some(tile)) = (self.check_set(set), self.check_tile(tile)) {
            self.sets[set].add(self.id, self.target, tile, binding.into_binding(), &mut self.problems);
        }
    }

    /// Lets several vertices of `set` have edges that write `tensor`, all in place on its tile.
    ///
    /// Checked mode then judges them by the bytes that they really touch, as it does the workers of one vertex.
    #[track_caller]
    pub fn share<T: Element>(&mut self, set: ComputeSet, tensor: &Tensor<T>) {
        let intervals = self.intervals(&tensor.0);
        if let Some(set) = self.check_set(set) {
            self.sets[set].shared.extend(intervals);
        }
    }

    /// Checks the graph and `program`, plans every exchange, and gives everything an address.
    ///
    /// `options` may be just a [`Mode`](crate::tile::Mode) or [`Settings`](crate::tile::Settings).
    ///
    /// # Errors
    /// If the graph has any [kind of problem](super::ProblemKind), such as an element on no tile or a tile that is too
    /// full. The error lists them all.
    pub fn compile(self, program: impl Into<Program>, options: impl Into<Options>) -> Result<Engine, CompileError> {
        self.compile_all([program], options)
    }

    /// Like [`compile`](Self::compile), for several programs on the same variables. [`Engine::run_program`] runs one by
    /// its position.
    ///
    /// # Errors
    /// As for [`compile`](Self::compile).
    pub fn compile_all(
        self,
        programs: impl IntoIterator<Item: Into<Program>>,
        options: impl Into<Options>,
    ) -> Result<Engine, CompileError> {
        compile::compile(self, &Vec::from_iter(programs.into_iter().map(Into::into)), options.into())
    }

    #[track_caller]
    fn intervals(&mut self, tensor: &AnyTensor) -> Vec<Interval> {
        let caller = Location::caller();
        tensor.intervals(self.id).unwrap_or_else(|why| {
            self.problems.add_unusable(&why, || format!("the tensor given at {caller} is unusable: {why}"));
            Vec::new()
        })
    }

    #[track_caller]
    fn check_tile(&mut self, tile: usize) -> Option<u32> {
        let (target, caller) = (self.target, Location::caller());
        if tile >= target.tiles() {
            let message = || format!("there is no tile {tile}: {target} has {}, at {caller}", target.tiles());
            self.problems.add(ProblemKind::Tile, Subject::Call(caller), message);
        }
        (tile < target.tiles()).then_some(tile as u32)
    }

    pub(super) fn check_set(&mut self, set: ComputeSet) -> Option<usize> {
        if set.graph != self.id {
            self.problems.add_message(ProblemKind::Program, "a compute set belongs to another graph".to_owned());
        }
        (set.graph == self.id).then_some(set.index)
    }
}
