//! Sorting and searching, whose accesses depend on comparisons.

use vertex_runtime::{prelude::*, tile::Bindable};

use super::data::Data;

#[vertex(name = "plain::ShellSort")]
struct ShellSort {
    keys: Input<[i32]>,
    #[edge(layout = OnePtr, len = keys.len())]
    sorted: Output<[i32]>,
}

#[vertex]
impl ShellSort {
    fn compute(&self) {
        let len = self.keys.len();
        for i in 0..len {
            self.sorted[i] = self.keys[i];
        }
        for gap in [301, 132, 57, 23, 10, 4, 1] {
            for i in gap..len {
                let key = self.sorted[i];
                let mut at = i;
                while at >= gap && self.sorted[at - gap] > key {
                    self.sorted[at] = self.sorted[at - gap];
                    at -= gap;
                }
                self.sorted[at] = key;
            }
        }
    }
}

#[vertex(name = "plain::Merge")]
struct Merge {
    left: Input<[u32]>,
    right: Input<[u32]>,
    #[edge(len = left.len() + right.len())]
    merged: Output<[u32]>,
}

#[vertex]
impl Merge {
    fn compute(&self) {
        let (mut i, mut j) = (0, 0);
        for at in 0..self.merged.len() {
            if j == self.right.len() || (i < self.left.len() && self.left[i] <= self.right[j]) {
                self.merged[at] = self.left[i];
                i += 1;
            } else {
                self.merged[at] = self.right[j];
                j += 1;
            }
        }
    }
}

/// For each key, the number of elements of a sorted table that are less.
#[vertex(name = "plain::BinarySearch")]
struct BinarySearch {
    table: Input<[u32]>,
    keys: Input<[u32]>,
    #[edge(layout = OnePtr, len = keys.len())]
    ranks: Output<[u32]>,
}

#[vertex]
impl BinarySearch {
    fn compute(&self, worker: usize) {
        for i in (worker..self.keys.len()).step_by(WORKERS) {
            let key = self.keys[i];
            let (mut low, mut high) = (0, self.table.len());
            while low < high {
                let middle = (low + high) / 2;
                if self.table[middle] < key {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            self.ranks[i] = low as u32;
        }
    }
}

pub fn cases(data: &mut Data) -> Vec<Binding> {
    const KEYS: std::ops::Range<u32> = 0..1_000_000;
    vec![
        ShellSort::binding().keys(data.integers::<i32>(1000, KEYS)).into_binding(),
        Merge::binding().left(data.sorted(1500, KEYS)).right(data.sorted(2500, KEYS)).into_binding(),
        BinarySearch::binding().table(data.sorted(4000, KEYS)).keys(data.integers::<u32>(600, KEYS)).into_binding(),
    ]
}
