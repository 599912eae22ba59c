//! `dot_products`, against the lane loops whose bits and findings it promises.

use vertex_runtime::{finding::Kind, prelude::*};
use vertex_tests::{assert_same_bits, every_way};

const ROWS: usize = 5;

/// The products of up to five rows with each row of `right`, by `dot_products` unless it is `plain`.
#[vertex(instances([f32, Half]))]
struct Products<T: Float> {
    left: Input<[T]>,
    right: Input<[T]>,
    #[edge(len = ROWS * columns, allow(non_finite))]
    out: Output<[f32]>,
    len: usize,
    columns: usize,
    plain: bool,
}

#[vertex]
impl<T: Float> Products<T> {
    fn compute(&self, team: Team) {
        let (len, columns) = (self.len, self.columns);
        if self.plain {
            return team.leader(|| {
                for at in 0..ROWS * columns {
                    let (left, right) = (self.left.skip(at / columns * len), self.right.skip(at % columns * len));
                    self.out[at] = lanes(len.min(left.len())).sum(|k| left[k].widen() * right[k].widen());
                }
            });
        }
        team.split(columns).each(|column| {
            let products = self.left.dot_products::<ROWS>(self.right, len, column);
            for row in 0..ROWS {
                self.out[row * columns + column] = products[row];
            }
        });
    }
}

fn products(element: &str, left: &[f64], right: &[f64], len: usize, columns: usize) -> Binding {
    let binding = Binding::named(&format!("Products<{element}>")).unwrap();
    binding.set("left", left).set("right", right).set("len", len).set("columns", columns).set("plain", false)
}

#[test]
fn they_have_the_bits_of_a_lane_loop_on_every_instruction_set() {
    let noise =
        |count: usize| Vec::from_iter((0..count).map(|at| (at as f64 * 1.7).sin() * 10_f64.powi(at as i32 % 5 - 2)));
    for (rows, len, columns) in [(5, 70, 37), (4, 64, 32), (1, 31, 1), (3, 1, 14), (0, 3, 2), (5, 0, 3), (4, 33, 31)] {
        for element in ["float", "half"] {
            let binding = products(element, &noise(rows * len), &noise(columns * len + 3)[3..], len, columns);
            let expected = every_way::<f32>(&binding.clone().set("plain", true), "out");
            assert_same_bits(&every_way(&binding, "out"), &expected, element);
            let mut tile = Tile::default().with(Settings { plain: true, ..Settings::default() });
            let launch = tile.bind(binding).unwrap();
            tile.run(&launch).unwrap();
            assert_same_bits(&tile.read(launch.buffer("out").unwrap()), &expected, "one index at a time");
        }
    }
}

fn kinds(binding: Binding) -> Vec<Kind> {
    let mut tile = Tile::default();
    let launch = tile.bind(binding).unwrap();
    let findings = tile.run(&launch).map_or_else(|fault| fault.findings, |report| report.warnings);
    findings.iter().map(|finding| finding.kind).collect()
}

#[test]
fn they_have_the_findings_of_a_lane_loop() {
    let cases = [
        ("float", &[1e19, 1e-12][..], &[1e19, 1e-12][..], &[][..]),
        ("float", &[1e20, 0.0], &[1e20, 0.0], &[Kind::Overflow]),
        ("float", &[1e-20, 1.0], &[1e-20, 1.0], &[Kind::Underflow]),
        ("half", &[65504.0, 6e-8], &[65504.0, 6e-8], &[]),
        ("half", &[f64::INFINITY, 0.0], &[0.0, 0.0], &[Kind::InvalidOperation]),
        ("half", &[1.0, 1.0], &[1.0], &[Kind::OutOfBounds]),
    ];
    for (element, left, right, expected) in cases {
        for plain in [false, true] {
            let mut found = kinds(products(element, left, right, 2, 1).set("plain", plain));
            found.dedup();
            assert_eq!(found, expected, "{left:?} by {right:?}, {plain}");
        }
    }
    let unwritten = products("half", &[1.0; 2], &[], 2, 1).set("right", Unwritten(2));
    assert_eq!(kinds(unwritten), [Kind::UnwrittenRead]);
}
