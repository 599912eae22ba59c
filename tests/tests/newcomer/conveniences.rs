//! What slices and `f32` lead a reader to expect of edges, lanes and halves.

use vertex_runtime::{finding::Kind, prelude::*, vertex::Instantiated};

#[vertex(instances([f32, Half, i32]))]
struct Summary<T: Number> {
    x: Input<[T]>,
    #[edge(len = 3)]
    least_greatest_sum: Output<[T]>,
}

#[vertex]
impl<T: Number> Summary<T> {
    fn compute(&self) {
        self.least_greatest_sum[0] = lanes(self.x.len()).min(|i| self.x[i]);
        self.least_greatest_sum[1] = lanes(self.x.len()).max(|i| self.x[i]);
        self.least_greatest_sum[2] = self.x.iter().sum();
    }
}

fn summary<T: Number>(x: &[T]) -> Vec<T>
where
    Summary<T>: Instantiated,
{
    let binding = Summary::<T>::binding().x(x);
    let mut tile = Tile::default();
    let launch = tile.bind(binding).unwrap();
    tile.run(&launch).unwrap();
    tile.read(launch.least_greatest_sum)
}

#[test]
fn extremes_leave_out_the_tail_and_nan() {
    assert_eq!(summary(&Vec::from_iter(1..=40)), [1, 40, 820]);
    assert_eq!(summary(&[-3.0_f32, f32::NAN, -2.0])[..2], [-3.0, -2.0]);
    assert_eq!(summary(&[Half::NEG_INFINITY])[..2], [f32::NEG_INFINITY; 2]);
}

#[test]
fn nothing_has_the_identities() {
    assert_eq!(summary::<i32>(&[]), [i32::MAX, i32::MIN, 0]);
    assert_eq!(summary::<Half>(&[]), [f32::INFINITY, f32::NEG_INFINITY, 0.0]);
}

#[test]
fn a_sum_of_halves_rounds_at_each_step_and_reports_overflow() {
    assert_eq!(summary(&[2048.0, 1.0, 1.0].map(Half::from_f32))[2], 2048.0);
    let mut tile = Tile::default();
    let launch = tile.bind(Summary::<Half>::binding().x([60000.0; 2])).unwrap();
    assert_eq!(tile.run(&launch).unwrap().warnings[0].kind, Kind::Overflow);
}

#[test]
fn lanes_clamp_and_invert_as_one_value_does() {
    fn agree<T: Float>() {
        let (low, high) = (T::from_f32(0.5), T::from_f32(4.0));
        for (x, expected) in [(-1.0, 2.0), (2.0, 0.5), (9.0, 0.25), (f32::NAN, f32::NAN)] {
            let (x, all): (T, Lanes<T>) = (T::from_f32(x), Lanes::splat(T::from_f32(x)));
            for got in [x.clamp(low, high).recip(), all.clamp(low, high).recip().to_array()[31]] {
                assert!(got.widen() == expected || got.is_nan() && expected.is_nan(), "{x} gives {got}");
            }
        }
    }
    agree::<f32>();
    agree::<Half>();
}

#[vertex]
struct Paint {
    rows: Rows<InOut<[Half]>>,
    plain: InOut<[Half]>,
    colour: Half,
    count: usize,
}

#[vertex]
impl Paint {
    fn compute(&self) {
        for row in self.rows {
            row[..self.count].fill(self.colour);
        }
        lanes(self.count).each(|i| self.plain[i] = self.colour);
    }
}

#[test]
fn one_value_fills_a_view_or_lanes() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(Paint::binding().rows([[0.0; 3]; 2]).plain([1.0; 3]).colour(0.5).count(2))?;
    tile.run(&launch)?;
    assert_eq!(tile.read_rows(&launch.rows), [[0.5, 0.5, 0.0]; 2]);
    assert_eq!(tile.read(launch.plain), [0.5, 0.5, 1.0]);
    Ok(())
}

#[test]
fn a_fill_past_the_end_is_reported_where_it_is_called() {
    let mut tile = Tile::default();
    let launch = tile.bind(Paint::binding().rows([[0.0; 3]]).plain([1.0; 4]).colour(0.5).count(4)).unwrap();
    let report = tile.run(&launch).unwrap_err().to_string();
    assert!(report.contains("out_of_bounds") && report.contains(".fill(self.colour)"), "{report}");
}

#[test]
fn a_literal_that_no_half_can_hold_is_refused() {
    let bind = |value: f64| Tile::default().bind(Summary::<Half>::binding().x([value])).map(drop);
    assert!(bind(65504.0).is_ok());
    let refusal = bind(1e6).unwrap_err().to_string();
    assert!(refusal.contains("`x`"), "{refusal}");
}
