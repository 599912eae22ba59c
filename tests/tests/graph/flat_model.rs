//! Random views, mappings, copies and vertices, against a model in which a view is a list of places in one array.

use proptest::prelude::*;
use vertex_runtime::{
    graph::{Graph, ProblemKind, Program, Tensor},
    prelude::{Half, Mode},
};

use crate::fixtures::{AddOne, Dice, halves, seeded};

const TILES: usize = 3;

/// A tensor, with the shape and the places in the array that it should have.
#[derive(Clone)]
struct View {
    tensor: Tensor<Half>,
    shape: Vec<usize>,
    places: Vec<usize>,
}

impl View {
    /// A view of `shape`, in which `place` gives the place of each coordinate.
    fn new(tensor: Tensor<Half>, shape: Vec<usize>, place: impl Fn(Vec<usize>) -> usize) -> Self {
        assert_eq!(tensor.shape(), shape, "{:?}", tensor.flaw());
        let along = |position: usize, axis: usize| position / shape[axis + 1..].iter().product::<usize>() % shape[axis];
        let coordinate = |position| (0..shape.len()).map(|axis| along(position, axis)).collect();
        let places = (0..shape.iter().product()).map(|position| place(coordinate(position))).collect();
        Self { tensor, shape, places }
    }

    fn at(&self, coordinate: &[usize]) -> usize {
        self.places[coordinate.iter().zip(&self.shape).fold(0, |position, (at, len)| position * len + at)]
    }

    fn prefix(&self, len: usize) -> Self {
        Self::new(self.tensor.flatten().slice(0..len), vec![len], |at| self.places[at[0]])
    }

    fn reshape(&self, shape: Vec<usize>) -> Self {
        Self { tensor: self.tensor.reshape(&shape), shape, places: self.places.clone() }
    }

    fn with_len(&self, axis: usize, len: usize) -> Vec<usize> {
        [&self.shape[..axis], &[len], &self.shape[axis + 1..]].concat()
    }

    fn slice(&self, axis: usize, start: usize, len: usize) -> Self {
        Self::new(self.tensor.slice_axis(axis, start..start + len), self.with_len(axis, len), |mut at| {
            at[axis] += start;
            self.at(&at)
        })
    }

    fn join(&self, other: &Self, axis: usize) -> Self {
        let (tensor, own) = (Tensor::concat([&self.tensor, &other.tensor], axis), self.shape[axis]);
        Self::new(tensor, self.with_len(axis, own + other.shape[axis]), |mut at| {
            let part = if at[axis] < own { self } else { other };
            at[axis] -= if at[axis] < own { 0 } else { own };
            part.at(&at)
        })
    }

    fn vary(&self, variables: &[Self], dice: &mut Dice) -> Self {
        let (rank, all) = (self.shape.len(), self.places.len());
        let axis = dice.below(rank);
        let (len, cut) = (self.shape[axis], dice.below(self.shape[axis].max(1)));
        match dice.below(13) {
            0 | 1 => self.slice(axis, cut / 2, len - cut),
            2 if rank > 1 && self.shape[0] > 0 => {
                let row = dice.below(self.shape[0]);
                Self::new(self.tensor.index(row), self.shape[1..].to_vec(), |at| self.at(&[&[row], &at[..]].concat()))
            }
            3 | 4 => {
                let mut order = Vec::from_iter(0..rank);
                order.rotate_left(axis);
                let shape = order.iter().map(|&axis| self.shape[axis]).collect();
                Self::new(self.tensor.permute(order), shape, |mut at| {
                    at.rotate_right(axis);
                    self.at(&at)
                })
            }
            5 | 6 => self.slice(axis, cut, len - cut).join(&self.slice(axis, 0, cut), axis),
            7 => self.prefix(all).join(&variables[dice.below(variables.len())].prefix(2), 0),
            8 => {
                let (thin, shape) = (self.slice(axis, cut, len.min(1)), [&[2], &self.shape[..]].concat());
                Self::new(thin.tensor.broadcast(&shape), shape, |mut at| {
                    at[axis + 1] = 0;
                    thin.at(&at[1..])
                })
            }
            10 => {
                let (tensor, places) = (self.tensor.regions(&[all / 2..all, all / 3..all / 2]), &self.places);
                let places = [&places[all / 2..], &places[all / 3..all / 2]].concat();
                Self::new(tensor, vec![places.len()], |at| places[at[0]])
            }
            9 if dice.below(4) == 0 => self.slice(axis, cut, 0),
            _ => {
                let rows = (1..=1 + dice.below(6)).rfind(|&rows| all.is_multiple_of(rows)).unwrap();
                self.reshape(vec![rows, all / rows])
            }
        }
    }

    fn random(variables: &[Self], dice: &mut Dice) -> Self {
        let start = variables[dice.below(variables.len())].clone();
        (0..dice.below(6)).fold(start, |view, _| view.vary(variables, dice))
    }

    fn repeats(&self) -> bool {
        (1..self.places.len()).any(|at| self.places[..at].contains(&self.places[at]))
    }
}

/// Adds a copy, or a compute set that adds one in two vertices, and does the same to `array`.
fn step(graph: &mut Graph, [from, to]: [&View; 2], array: &mut [Option<f32>], dice: &mut Dice) -> Program {
    let values: Vec<_> = from.places.iter().map(|&place| array[place]).collect();
    let computes = values.iter().all(Option::is_some) && dice.below(2) == 0;
    for (&place, value) in to.places.iter().zip(values) {
        array[place] = value.map(|value| value + f32::from(computes));
    }
    if !computes {
        return Program::copy(&from.tensor, &to.tensor);
    }
    let (set, cut) = (graph.compute_set("add"), dice.below(from.places.len() + 1));
    for part in [0..cut, cut..from.places.len()] {
        let vertex = AddOne::<Half>::binding().from(from.tensor.slice(part.clone())).to(to.tensor.slice(part));
        graph.add_vertex(set, dice.below(TILES), vertex);
    }
    set.into()
}

fn hold_against_the_model(dice: &mut Dice, mode: Mode) {
    let (mut graph, mut variables, mut tiles) = (Graph::default(), Vec::new(), Vec::new());
    for name in ["a", "b", "unwritten"] {
        let shape = vec![2 + dice.below(3), 1 + dice.below(4), 1 + dice.below(5)];
        let (tensor, tile) = (graph.variable(name, &shape), dice.below(TILES));
        graph.map(&tensor, tile);
        let places = Vec::from_iter(tiles.len()..tiles.len() + tensor.len());
        tiles.resize(tiles.len() + places.len(), tile);
        variables.push(View { tensor, shape, places });
    }
    for _ in 0..dice.below(6) {
        let (view, tile) = (View::random(&variables, dice), dice.below(TILES));
        graph.map(&view.tensor, tile);
        view.places.iter().for_each(|&place| tiles[place] = tile);
    }
    let view = View::random(&variables, dice);
    let mapped =
        graph.mapping(&view.tensor).into_iter().flat_map(|(elements, tile)| elements.map(move |_| tile.unwrap()));
    assert!(mapped.eq(view.places.iter().map(|&place| tiles[place])));

    let written = variables[2].places[0];
    let mut array: Vec<_> = (0..tiles.len()).map(|place| (place < written).then_some(place as f32)).collect();
    let (mut steps, mut repeats) = (Vec::new(), false);
    while steps.len() < 5 {
        let [from, to] = [(); 2].map(|()| View::random(&variables, dice));
        let [from, to] = [&from, &to].map(|view| view.prefix(from.places.len().min(to.places.len())));
        if !to.repeats() || dice.below(8) == 0 {
            repeats |= to.repeats();
            steps.push(step(&mut graph, [&from, &to], &mut array, dice));
        }
    }
    let mut engine = match graph.compile(Program::sequence(steps), mode) {
        Ok(engine) => engine,
        Err(error) => {
            let kinds = [ProblemKind::Broadcast, ProblemKind::TwoWriters];
            return assert!(repeats && error.problems().iter().all(|problem| kinds.contains(&problem.kind)), "{error}");
        }
    };
    assert!(!repeats, "a step writes an element twice");
    for variable in &variables[..2] {
        engine.write(&variable.tensor, &halves(variable.places.iter().map(|&place| place as f32))).unwrap();
    }
    assert_eq!(engine.run().unwrap().warnings, []);
    let elements = variables.iter().flat_map(|variable| variable.tensor.flatten().rows());
    for (element, expected) in elements.zip(&array).filter(|(_, expected)| expected.is_some() || mode == Mode::Checked)
    {
        assert_eq!(engine.read(&element).ok().map(|value| value[0].to_f32()), *expected);
    }
    if let Some(expected) = view.places.iter().map(|&place| array[place]).collect::<Option<Vec<_>>>() {
        assert_eq!(engine.read(&view.tensor).unwrap(), halves(expected));
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_graph_moves_what_a_flat_array_would(seed: u64, checked: bool) {
        let mode = if checked { Mode::Checked } else { Mode::Fast };
        hold_against_the_model(&mut Dice::new(seed), mode);
    }
}
