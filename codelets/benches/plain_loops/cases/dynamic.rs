//! Dynamic programming, which reads and rewrites one table many times.

use vertex_runtime::{prelude::*, tile::Bindable};

use super::data::Data;

/// The edit distance from `a` to each prefix of `b`.
#[vertex(name = "plain::EditDistance")]
struct EditDistance {
    a: Input<[u8]>,
    b: Input<[u8]>,
    #[edge(layout = OnePtr, len = b.len() + 1)]
    distances: Output<[u16]>,
}

#[vertex]
impl EditDistance {
    fn compute(&self) {
        let row = self.distances;
        for j in 0..self.b.len() + 1 {
            row[j] = j as u16;
        }
        for i in 0..self.a.len() {
            let mut diagonal = row[0];
            row[0] = i as u16 + 1;
            for j in 0..self.b.len() {
                let replaced = diagonal + u16::from(self.a[i] != self.b[j]);
                diagonal = row[j + 1];
                row[j + 1] = replaced.min(diagonal.min(row[j]) + 1);
            }
        }
    }
}

/// The greatest profit for each capacity.
#[vertex(name = "plain::Knapsack")]
struct Knapsack {
    weights: Input<[u32]>,
    #[edge(layout = OnePtr, len = weights.len())]
    profits: Input<[u32]>,
    best: Output<[u32]>,
}

#[vertex]
impl Knapsack {
    fn compute(&self) {
        for capacity in 0..self.best.len() {
            self.best[capacity] = 0;
        }
        for item in 0..self.weights.len() {
            let (weight, profit) = (self.weights[item] as usize, self.profits[item]);
            for capacity in (weight..self.best.len()).rev() {
                self.best[capacity] = self.best[capacity].max(self.best[capacity - weight] + profit);
            }
        }
    }
}

pub fn cases(data: &mut Data) -> Vec<Binding> {
    let (weights, profits) = (data.integers::<u32>(30, 1..80), data.integers::<u32>(30, 1..1000));
    vec![
        EditDistance::binding().a(data.integers::<u8>(90, 0..4)).b(data.integers::<u8>(110, 0..4)).into_binding(),
        Knapsack::binding().weights(weights).profits(profits).best(Unwritten(500)).into_binding(),
    ]
}
