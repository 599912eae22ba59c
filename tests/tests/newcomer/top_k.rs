//! A selection by insertion, for any number type.

use vertex_runtime::{prelude::*, sweep::sweep};

/// The `k` greatest elements, greatest first, and where they are. Of equals, the earliest comes first.
#[vertex(name = "demo::TopK", instances([f32, Half, i32]), requires(k <= x.len(), k > 0))]
pub struct TopK<T: Number> {
    x: Input<[T]>,
    #[edge(len = k)]
    values: Output<[T]>,
    #[edge(len = k)]
    indices: Output<[u32]>,
    k: usize,
}

#[vertex]
impl<T: Number> TopK<T> {
    fn compute(&self) {
        for (index, value) in self.x.iter().enumerate() {
            let mut at = index.min(self.k - 1);
            if index >= self.k && value <= self.values[at] {
                continue;
            }
            self.values[at] = value;
            self.indices[at] = index as u32;
            while at > 0 && self.values[at - 1] < self.values[at] {
                self.values.swap(at - 1, at);
                self.indices.swap(at - 1, at);
                at -= 1;
            }
        }
    }
}

#[test]
fn halves_are_given_and_compared_as_literals() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(TopK::<Half>::binding().x([1.0, 5.0, 3.0, 5.0, -2.0]).k(3))?;
    tile.run(&launch)?;
    assert_eq!(tile.read(launch.values), [5.0, 5.0, 3.0]);
    assert_eq!(tile.read(launch.indices), [1, 3, 2]);
    Ok(())
}

#[test]
fn integers_are_ranked_by_name() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(Binding::named("TopK<int>")?.set("x", [-4, 9, 0, 7]).set("k", 2))?;
    tile.run(&launch)?;
    assert_eq!(tile.read(launch.buffer::<i32>("values")?), [9, 7]);
    Ok(())
}

#[test]
fn it_passes_the_sweep() {
    assert_eq!(sweep("TopK").unwrap().cases, 150);
}
