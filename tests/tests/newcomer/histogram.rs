//! Six workers that count apart, and combine after a barrier.

use vertex_runtime::{prelude::*, sweep::sweep};

/// Counts the elements in each of `counts.len()` equal bins from `low` to `high`. The end bins take those outside.
#[vertex(name = "demo::Histogram", instances([f32, Half]), requires(low < high, !counts.is_empty()))]
pub struct Histogram<T: Float> {
    x: Input<[T]>,
    counts: Output<[u32]>,
    #[edge(layout = OnePtr, len = WORKERS * counts.len())]
    partials: Output<[u32]>,
    low: f32,
    high: f32,
}

#[vertex]
impl<T: Float> Histogram<T> {
    fn compute(&self, supervisor: Supervisor) {
        let bins = self.counts.len();
        supervisor.run_all(|team| {
            team.each_worker(|worker| {
                let mine = self.partials.slice(worker * bins..(worker + 1) * bins);
                mine.fill(0);
                for i in share(self.x.len(), worker) {
                    let bin = (self.x[i].widen() - self.low) / (self.high - self.low) * bins as f32;
                    mine[(bin as usize).min(bins - 1)] += 1;
                }
            });
        });
        supervisor.run_all(|team| {
            team.split(bins).each(|i| {
                self.counts[i] = 0;
                for worker in 0..WORKERS {
                    self.counts[i] += self.partials[worker * bins + i];
                }
            });
        });
    }
}

#[test]
fn every_worker_is_counted() -> Result<(), Error> {
    let x: Vec<f32> = (0..400).map(|i| (i % 40) as f32).collect();
    let mut tile = Tile::default();
    let launch = tile.bind(Histogram::<f32>::binding().x(x).counts(Unwritten(40)).low(-0.5).high(39.5))?;
    assert!(tile.run(&launch)?.warnings.is_empty());
    assert_eq!(tile.read(launch.counts), [10; 40]);
    Ok(())
}

#[test]
fn the_end_bins_take_what_is_outside() -> Result<(), Error> {
    let binding = Binding::named("Histogram<half>")?.set("x", [-7.0, 0.2, 9.0]).set("counts", Unwritten(2));
    let mut tile = Tile::default();
    let launch = tile.bind(binding.set("low", 0).set("high", 1))?;
    tile.run(&launch)?;
    assert_eq!(tile.read(launch.buffer::<u32>("counts")?), [2, 1]);
    Ok(())
}

#[test]
fn it_passes_the_sweep() {
    assert_eq!(sweep("Histogram").unwrap().cases, 100);
}
