//! The operations of a network on random shapes, views and mappings, against flat models in `f64`.
//!
//! The inputs are small multiples of a quarter, so sums and products are exact in float whatever their order.

use codelets::ops::{self, BinaryOp, Comparison, ShapeError, UnaryOp};
use proptest::prelude::*;
use vertex_runtime::{
    graph::{Engine, Graph, Program, Tensor},
    prelude::*,
};

use crate::fixtures::*;

/// A tensor's values on the host.
struct Array {
    shape: Vec<usize>,
    values: Vec<f64>,
}

fn coordinates(shape: &[usize]) -> impl Iterator<Item = Vec<usize>> {
    let along = |position: usize, axis: usize| position / shape[axis + 1..].iter().product::<usize>() % shape[axis];
    (0..shape.iter().product()).map(move |position| (0..shape.len()).map(|axis| along(position, axis)).collect())
}

impl Array {
    /// The element at `coordinate`, which may be that of a shape to which this broadcasts.
    fn at(&self, coordinate: &[usize]) -> f64 {
        let own = coordinate[coordinate.len() - self.shape.len()..].iter().zip(&self.shape);
        self.values[own.fold(0, |position, (at, len)| position * len + at % len)]
    }

    /// The elements that agree with `coordinate` on all but `axes`.
    fn along(&self, coordinate: &[usize], axes: &[usize]) -> Vec<f64> {
        let lens = Vec::from_iter(axes.iter().map(|&axis| self.shape[axis]));
        let mut coordinate = coordinate.to_vec();
        let element = |free: Vec<usize>| {
            axes.iter().zip(free).for_each(|(&axis, at)| coordinate[axis] = at);
            self.at(&coordinate)
        };
        coordinates(&lens).map(element).collect()
    }
}

struct Case {
    graph: Graph,
    steps: Vec<Program>,
    dice: Dice,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        Self { graph: Graph::new(dice.pick(&Target::ALL)), steps: Vec::new(), dice }
    }

    /// A shape of `rank` axes and a few thousand elements at most.
    fn shape(&mut self, rank: usize) -> Vec<usize> {
        let mut room = 3000;
        let mut shape = Vec::from_iter((0..rank).map(|_| {
            let len = self.dice.pick(&[0, 1, 1, 2, 3, 3, 5, 5, 8, 9, 17, 33, 70, 301]).min(room);
            room /= len.max(1);
            len
        }));
        shape.rotate_left(self.dice.below(rank.max(1)));
        shape
    }

    /// `shape` without some of its first axes, and with some others of length 1. The last `kept` are left alone.
    fn thin(&mut self, shape: &[usize], kept: usize) -> Vec<usize> {
        let (free, last) = shape.split_at(shape.len() - kept);
        let thinned = free[self.dice.below(free.len() + 1)..].iter().map(|&len| self.dice.pick(&[1, len]));
        thinned.chain(last.iter().copied()).collect()
    }

    /// A variable that a step fills, and that is on no tile, on one, spread evenly, or dealt out in small pieces.
    fn filled<T: Convert>(&mut self, shape: &[usize], value: fn(usize) -> f32) -> Tensor<T> {
        let values = Vec::from_iter((0..shape.iter().product()).map(|_| value(self.dice.below(33)).cast::<T>()));
        let tensor = self.graph.variable::<T>("input", shape);
        match self.dice.below(4) {
            0 => self.graph.map(&tensor, 5),
            1 => self.graph.map_tensor_linearly(&tensor),
            2 => (0..tensor.len()).step_by(7).for_each(|start| {
                self.graph.map(&tensor.flatten().slice(start..tensor.len().min(start + 7)), start % 11);
            }),
            _ => {}
        }
        self.steps.push(Program::host_write(&tensor, move |elements| elements.copy_from_slice(&values)));
        tensor
    }

    /// A view of `shape`, each of whose elements is `value` of a number from 0 to 32.
    fn view<T: Convert>(&mut self, shape: &[usize], value: fn(usize) -> f32) -> Tensor<T> {
        let (rank, axis) = (shape.len(), self.dice.below(shape.len().max(1)));
        let with_len = |len| [&shape[..axis], &[len], &shape[axis + 1..]].concat();
        match if rank == 0 { 0 } else { self.dice.below(6) } {
            1 | 2 => {
                let mut order = Vec::from_iter(0..rank);
                order.swap(axis, rank - 1);
                self.filled(&Vec::from_iter(order.iter().map(|&axis| shape[axis])), value).permute(order)
            }
            3 => {
                let wider = self.filled(&with_len(shape[axis] + 1), value);
                self.graph.map(&wider.slice_axis(axis, 0..1), 0);
                wider.slice_axis(axis, 1..shape[axis] + 1)
            }
            4 => {
                let parts = [shape[axis] / 2, shape[axis].div_ceil(2)].map(|len| self.filled(&with_len(len), value));
                Tensor::concat(&parts, axis)
            }
            5 if !shape.contains(&0) => self.filled(&with_len(1), value).broadcast(shape),
            _ => self.filled(shape, value),
        }
    }

    fn numbers<T: Convert>(&mut self, shape: &[usize]) -> Tensor<T> {
        self.view(shape, |number| (number as f32 - 16.0) / 4.0)
    }

    fn run(mut self) -> Engine {
        let mode = self.dice.pick(&[Mode::Checked, Mode::Checked, Mode::Fast]);
        let mut engine = self.graph.compile(Program::sequence(self.steps), mode).unwrap();
        assert!(engine.run().is_ok_and(|report| report.warnings.is_empty()), "{:?}", engine.record().findings);
        engine
    }
}

fn read<T: Convert>(engine: &Engine, tensor: &Tensor<T>) -> Array {
    let values = engine.read(tensor).unwrap().into_iter().map(|value| value.cast::<f32>().into()).collect();
    Array { shape: tensor.shape().to_vec(), values }
}

/// `result` must have this shape, and be what `model` gives for each coordinate, rounded to `T` and give or take
/// `error`.
#[track_caller]
fn expect<T: Convert>(
    engine: &Engine,
    result: &Tensor<T>,
    shape: &[usize],
    error: f64,
    model: impl Fn(&[usize]) -> f64,
) {
    assert_eq!(result.shape(), shape);
    for (coordinate, made) in coordinates(shape).zip(read(engine, result).values) {
        let expected = f64::from((model(&coordinate) as f32).cast::<T>().cast::<f32>());
        assert!(
            (made - expected).abs() <= error * (expected.abs() + 1e-3),
            "{made} is not {expected} at {coordinate:?}"
        );
    }
}

/// What rounding differently in one place can change a result by.
fn last_place<T: Float>() -> f64 {
    if size_of::<T>() == 2 { 1e-3 } else { 1e-4 }
}

fn matmul<T: Float>(mut case: Case) {
    let batch = Vec::from_iter((0..case.dice.below(3)).map(|_| 1 + case.dice.below(3)));
    let [rows, inner, columns] = case.shape(3)[..] else { unreachable!() };
    let mut shapes = [[rows, inner], [inner, columns]].map(|matrix| [&batch[..], &matrix].concat());
    let thinned = case.dice.below(2);
    shapes[thinned] = case.thin(&shapes[thinned], 2);
    let [left, right] = shapes.map(|shape| case.numbers::<T>(&shape));
    let product = ops::matmul(&mut case.graph, &mut case.steps, &left, &right).unwrap();
    let engine = case.run();
    let (left, right) = (read(&engine, &left), read(&engine, &right));
    expect(&engine, &product, &[&batch[..], &[rows, columns]].concat(), 0.0, |at| {
        let (batch, &[row, column]) = at.split_last_chunk().unwrap();
        (0..inner).map(|k| left.at(&[batch, &[row, k]].concat()) * right.at(&[batch, &[k, column]].concat())).sum()
    });
}

fn pairs<T: Float>(mut case: Case) {
    let rank = case.dice.below(4);
    let shape = case.shape(rank);
    let mut shapes = [shape.clone(), case.thin(&shape, 0)];
    shapes.rotate_left(case.dice.below(2));
    let (left, right) =
        (case.numbers::<T>(&shapes[0]), case.view::<T>(&shapes[1], |number| number as f32 / 4.0 + 0.25));
    let (operation, model) = case.dice.pick::<(_, fn(f64, f64) -> f64)>(&[
        (BinaryOp::Add, |a, b| a + b),
        (BinaryOp::Subtract, |a, b| a - b),
        (BinaryOp::Multiply, |a, b| a * b),
        (BinaryOp::Divide, |a, b| a / b),
        (BinaryOp::Maximum, f64::max),
    ]);
    let result = ops::binary(&mut case.graph, &mut case.steps, operation, &left, &right).unwrap();
    let is_less = ops::compare(&mut case.graph, &mut case.steps, Comparison::LessThan, &left, &right).unwrap();
    let engine = case.run();
    let (left, right) = (read(&engine, &left), read(&engine, &right));
    expect(&engine, &result, &shape, 0.0, |at| model(left.at(at), right.at(at)));
    expect(&engine, &is_less, &shape, 0.0, |at| (left.at(at) < right.at(at)).into());
}

fn each<T: Float>(mut case: Case) {
    let rank = case.dice.below(4);
    let shape = case.shape(rank);
    let (input, Case { graph, steps, .. }) = (case.numbers::<T>(&shape), &mut case);
    let (gelu, tanh) =
        (ops::gelu(graph, steps, &input).unwrap(), ops::unary(graph, steps, UnaryOp::Tanh, &input).unwrap());
    let (halves, integers) =
        (ops::cast::<Half>(graph, steps, &input).unwrap(), ops::cast::<i32>(graph, steps, &input).unwrap());
    let engine = case.run();
    let input = read(&engine, &input);
    let normal = |x: f64| 0.5 + 0.5 * f64::from(Float::erf((x / 2_f64.sqrt()) as f32));
    expect(&engine, &gelu, &shape, 1e-3, |at| input.at(at) * normal(input.at(at)));
    expect(&engine, &tanh, &shape, last_place::<T>(), |at| input.at(at).tanh());
    expect(&engine, &halves, &shape, 0.0, |at| input.at(at));
    expect(&engine, &integers, &shape, 0.0, |at| input.at(at).trunc());
}

fn reductions<T: Float>(mut case: Case) {
    let rank = case.dice.below(5);
    let shape = case.shape(rank);
    let (mut axes, kept): (Vec<_>, Vec<_>) = (0..rank).partition(|_| case.dice.below(2) == 0);
    axes.reverse();
    let (input, rare, common) = (
        case.numbers::<T>(&shape),
        case.view(&shape, |it| f32::from(it == 0)),
        case.view(&shape, |it| f32::from(it > 0)),
    );
    let Case { graph, steps, .. } = &mut case;
    let (sum, max) = (ops::sum(graph, steps, &input, &axes).unwrap(), ops::max(graph, steps, &input, &axes));
    let (any, all) = (ops::any(graph, steps, &rare, &axes).unwrap(), ops::all(graph, steps, &common, &axes).unwrap());
    let engine = case.run();
    let [input, rare, common] = [read(&engine, &input), read(&engine, &rare), read(&engine, &common)];
    let reduced = |array: &Array, at: &[usize]| {
        let coordinate = (0..rank).map(|axis| kept.iter().position(|&it| it == axis).map_or(0, |own| at[own]));
        array.along(&Vec::from_iter(coordinate), &axes)
    };
    let left = Vec::from_iter(kept.iter().map(|&axis| shape[axis]));
    expect(&engine, &sum, &left, 0.0, |at| reduced(&input, at).into_iter().sum());
    expect(&engine, &any, &left, 0.0, |at| reduced(&rare, at).contains(&1.0).into());
    expect(&engine, &all, &left, 0.0, |at| (!reduced(&common, at).contains(&0.0)).into());
    match max {
        Ok(max) => expect(&engine, &max, &left, 0.0, |at| reduced(&input, at).into_iter().fold(f64::MIN, f64::max)),
        Err(_) => assert!(axes.iter().any(|&axis| shape[axis] == 0)),
    }
}

fn softmax<T: Float>(mut case: Case) {
    let rank = 1 + case.dice.below(3);
    let (shape, axis) = (case.shape(rank), case.dice.below(rank));
    let input = case.view::<T>(&shape, |number| if number < 4 { -200.0 * number as f32 } else { number as f32 / 4.0 });
    let result = ops::softmax(&mut case.graph, &mut case.steps, &input, axis).unwrap();
    let engine = case.run();
    let input = read(&engine, &input);
    expect(&engine, &result, &shape, last_place::<T>(), |at| {
        let own = input.at(at);
        1.0 / input.along(at, &[axis]).into_iter().map(|other| (other - own).exp()).sum::<f64>()
    });
}

fn gather<T: Convert>(mut case: Case) {
    let ranks = [case.dice.below(3), case.dice.below(3)];
    let [row, picks] = ranks.map(|rank| Vec::from_iter((0..rank).map(|_| case.dice.pick(&[0, 1, 2, 3, 5, 7, 18]))));
    let rows = if row.len() < 2 { case.dice.pick(&[33, 900]) } else { 33 };
    let table = case.numbers::<T>(&[&[rows], &row[..]].concat());
    let indices = case.view::<u32>(&picks, if rows == 33 { |it| it as f32 } else { |it| (it * 28) as f32 });
    let result = ops::gather(&mut case.graph, &mut case.steps, &table, &indices).unwrap();
    let engine = case.run();
    let (table, indices) = (read(&engine, &table), read(&engine, &indices));
    expect(&engine, &result, &[&picks[..], &row].concat(), 0.0, |at| {
        table.at(&[&[indices.at(&at[..picks.len()]) as usize], &at[picks.len()..]].concat())
    });
}

macro_rules! in_both_types {
    ($($test:ident: $check:ident,)*) => {
        proptest! {
            #![proptest_config(seeded(60))]
            $(
                #[test]
                fn $test(seed: u64, is_half: bool) {
                    if is_half { $check::<Half>(Case::new(seed)) } else { $check::<f32>(Case::new(seed)) }
                }
            )*
        }
    };
}

in_both_types! {
    a_product_matches_the_model: matmul,
    functions_of_pairs_match_the_model: pairs,
    functions_of_elements_match_the_model: each,
    reductions_match_the_model: reductions,
    softmax_matches_the_model: softmax,
    gather_matches_the_model: gather,
}

fn step_names(engine: &Engine) -> Vec<&str> {
    engine.record().steps.iter().filter(|step| step.vertices() > 0).map(|step| step.name.as_str()).collect()
}

#[test]
fn a_long_inner_axis_is_split_and_its_partials_are_transient() {
    let mut case = Case::new(0);
    let [left, right] = [[2, 4000], [4000, 3]].map(|shape| case.filled::<f32>(&shape, |_| 0.5));
    let product = ops::matmul(&mut case.graph, &mut case.steps, &left, &right).unwrap();
    let engine = case.run();
    expect(&engine, &product, &[2, 3], 0.0, |_| 1000.0);
    assert_eq!(step_names(&engine), ["matmul/transpose", "matmul/products", "matmul/sums"]);
    let transient = engine.record().variables.iter().filter(|variable| variable.live.is_some());
    assert_eq!(
        Vec::from_iter(transient.map(|variable| variable.name.as_str())),
        ["matmul/transposed", "matmul/partials"]
    );
}

#[test]
fn work_that_no_tile_could_hold_at_once_runs_in_rounds() {
    let mut case = Case::new(0);
    case.graph.set_reserve(case.graph.target().tile_bytes() - 2400);
    let [left, right] = [[240, 32], [120, 32]].map(|shape| case.graph.variable::<f32>("operand", shape));
    assert!(
        ops::matmul(&mut case.graph, &mut case.steps, &left, &right.transpose())
            .unwrap_err()
            .to_string()
            .contains("too large")
    );
    case.graph.set_reserve(case.graph.target().tile_bytes() - 4400);
    let _ = ops::matmul(&mut case.graph, &mut case.steps, &left, &right.transpose()).unwrap();
    let mut engine = case.graph.compile(Program::sequence(case.steps), Mode::Fast).unwrap();
    assert_eq!(step_names(&engine), [["matmul/products"; 2], ["matmul/sums"; 2]].concat());
    run_clean(&mut engine);
}

#[test]
fn softmax_is_silent_on_masks_and_on_rows_that_are_split() {
    let mut case = Case::new(1);
    let mut row = vec![f32::NEG_INFINITY; 3000];
    row[..5].copy_from_slice(&[3e38, f32::MIN, 3e38, 0.0, 2.9e38]);
    let input = case.graph.constant("input", [3000], &row);
    let result = ops::softmax(&mut case.graph, &mut case.steps, &input, 0).unwrap();
    let mut engine = case.graph.compile(Program::sequence(case.steps), Mode::Checked).unwrap();
    run_clean(&mut engine);
    assert!(engine.record().steps[0].vertices() > 1);
    expect(&engine, &result, &[3000], 0.0, |at| if matches!(at, [0 | 2]) { 0.5 } else { 0.0 });
}

#[test]
fn an_index_beyond_the_table_fails_the_run() {
    for (index, is_within) in [(2_u32, true), (3, false)] {
        let (mut graph, mut steps) = (Graph::default(), Vec::new());
        let (table, indices) = (graph.constant("table", [3], &[7, 8, 9]), graph.constant("indices", [], &[index]));
        let row = ops::gather::<i32>(&mut graph, &mut steps, &table, &indices).unwrap();
        let mut engine = graph.compile(Program::sequence(steps), Mode::Fast).unwrap();
        match engine.run() {
            Ok(_) => assert!(is_within && engine.read(&row).unwrap() == [9]),
            Err(error) => assert!(!is_within && error.to_string().contains("index 3 is not within the table's 3 rows")),
        }
    }
}

#[test]
fn what_an_operation_cannot_take_is_refused_by_name() {
    let (graph, steps) = (&mut Graph::default(), &mut Vec::new());
    let (matrix, integers) = (graph.variable::<f32>("matrix", [2, 3]), graph.variable::<i32>("integers", [2]));
    let (batches, huge) =
        ([2, 3].map(|len| matrix.broadcast([len, 2, 3])), matrix.index(0).index(0).broadcast([1 << 20, 1]));
    let errors: [(ShapeError, &str); 9] = [
        (ops::matmul(graph, steps, &matrix, &matrix).unwrap_err(), "`right` has shape [2, 3], and needs 3 rows"),
        (ops::matmul(graph, steps, &matrix.index(0), &matrix).unwrap_err(), "needs at least two axes"),
        (ops::matmul(graph, steps, &batches[0], &batches[1].permute([0, 2, 1])).unwrap_err(), "broadcast with [2]"),
        (ops::matmul(graph, steps, &huge, &huge.transpose()).unwrap_err(), "too large for the tiles"),
        (ops::add(graph, steps, &matrix, &matrix.transpose()).unwrap_err(), "one that broadcasts with [2, 3]"),
        (ops::add(graph, steps, &huge, &huge.transpose()).unwrap_err(), "that a tensor may have"),
        (ops::divide(graph, steps, &integers, &integers).unwrap_err(), "BinaryOp1D<Divide,int>"),
        (ops::sum(graph, steps, &matrix, [1, 1]).unwrap_err(), "the axes [1, 1], which must all differ"),
        (ops::softmax(graph, steps, &matrix, 2).unwrap_err(), "needs an axis 2"),
    ];
    errors.iter().for_each(|(error, reason)| assert!(error.to_string().contains(reason), "{error}"));
    assert!(steps.is_empty());
}
