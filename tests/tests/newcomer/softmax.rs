//! A softmax over rows, on one tile and in a graph.

use vertex_runtime::{graph::Graph, prelude::*, profile::Profile, sweep::sweep};

/// The softmax of each row. Taking the row's greatest element off first keeps `exp` from overflowing.
#[vertex(name = "demo::Softmax", instances([f32, Half]), cycles = 20 + 9 * x.row_lens().sum::<usize>())]
pub struct Softmax<T: Float> {
    x: Rows<Input<[T]>>,
    #[edge(len = x.len())]
    #[rows(align = 4, len = x[row].len())]
    y: Rows<Output<[T]>>,
}

#[vertex]
impl<T: Float> Softmax<T> {
    fn compute(&self, worker: usize) {
        for row in (worker..self.x.len()).step_by(WORKERS) {
            let (x, y) = (self.x[row], self.y[row]);
            let max = lanes(x.len()).max(|i| x[i].widen());
            let sum = lanes(x.len()).sum(|i| (x[i].widen() - max).exp());
            lanes(x.len()).each(|i| y[i] = ((x[i].widen() - max).exp() / sum).narrow());
        }
    }
}

#[test]
fn large_and_ragged_rows_are_stable() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(Softmax::<Half>::binding().x([vec![60000.0; 2], vec![], vec![-900.0; 4]]))?;
    assert!(tile.run(&launch)?.warnings.is_empty());
    assert_eq!(tile.read_rows(&launch.y), [vec![0.5; 2], vec![], vec![0.25; 4]]);
    Ok(())
}

#[test]
fn it_matches_a_model_in_double() -> Result<(), Error> {
    let x: Vec<f64> = (0..45).map(|i| f64::from(i) / 8.0).collect();
    let mut tile = Tile::default();
    let launch = tile.bind(Binding::named("Softmax<float>")?.set("x", [&x]))?;
    tile.run(&launch)?;
    let (y, sum) = (tile.read(launch.rows::<f32>("y")?[0]), x.iter().map(|x| x.exp()).sum::<f64>());
    assert!((0..45).all(|i| (f64::from(y[i]) * sum / x[i].exp() - 1.0).abs() < 1e-6), "{y:?}");
    Ok(())
}

#[test]
fn it_passes_the_sweep() {
    assert_eq!(sweep("Softmax").unwrap().cases, 100);
}

#[test]
fn it_runs_in_a_graph_with_a_profile() -> Result<(), Box<dyn std::error::Error>> {
    let mut graph = Graph::new(Target::Ipu2);
    let (x, y) = (graph.variable::<Half>("x", [60, 33]), graph.variable::<Half>("y", [60, 33]));
    let set = graph.compute_set("softmax");
    for tile in 0..10 {
        let [x, y] = [&x, &y].map(|tensor| tensor.slice(tile * 6..tile * 6 + 6));
        graph.map(&x, tile);
        graph.map(&y, tile);
        graph.add_vertex(set, tile, Softmax::<Half>::binding().x(x.rows()).y(y.rows()));
    }
    let mut engine = graph.compile(set, Mode::Checked)?;
    engine.write(&x, &[Half::ONE; 60 * 33])?;
    engine.run()?;
    assert_eq!(engine.read(&y)?, [Half::from_f32(1.0 / 33.0); 60 * 33]);
    assert!(Profile::new(engine.record()).to_html().contains("demo::Softmax"));
    Ok(())
}
