//! What no tile can do is reported, and a long launch is not.

use vertex_runtime::{finding::Kind, prelude::*};

use crate::fixtures::{clean, findings_with, kinds, only, source_at};

#[vertex]
fn depth(levels: u32) -> u32 {
    if levels == 0 { 0 } else { std::hint::black_box(depth(levels - 1)) + 1 }
}

bodies! {
    fn six_tables(this, x: u32, y: u32, worker: usize) {
        let table = [1_u32; 40_000];
        y[worker] = table[x[0] as usize];
    }
    fn one_table(this, x: u32, y: u32) {
        for _ in 0..5 {
            let table = [1_u32; 40_000];
            y[0] += table[x[0] as usize];
        }
    }
    fn recursive(this, x: u32, y: u32) {
        y[0] = depth(x[0]);
    }
    fn on_the_heap(this, x: u32, y: u32) {
        let mut seen = Vec::new();
        seen.push(x[0]);
        y[0] = seen[0];
    }
    fn in_double(this, x: f32, y: f32) {
        y[0] = (x[0] as f64).sqrt() as f32;
    }
    fn untyped_literals(this, x: u32, y: f32) {
        let mut step = 1.0;
        for _ in 0..x[0] {
            step *= 0.5;
        }
        y[0] = step as f32;
    }
    fn constant_in_double(this, x: f32, y: f32) {
        y[0] = x[0] * (std::f64::consts::PI / 2.0) as f32;
    }
    fn pairwise_total(this, x: f32, y: f32) {
        let mut total = 0.0;
        for i in 0..x.len() {
            for j in 0..x.len() {
                total += x[i] * x[j];
            }
        }
        y[0] = total;
    }
    fn long_count(this, x: u32, y: u32) {
        let (mut done, wanted) = (0, x[0]);
        while done < wanted {
            done += 1;
        }
        y[0] = done;
    }
    fn launches_another(this, x: u32, y: u32) {
        y[0] = u32::from(kinds(spin(&[1], &[])) == [Kind::Panic]);
    }
    fn spin(this, x: u32, y: u32) {
        let is_ready = x[0] != 0;
        loop {
            if is_ready {
                break;
            }
        }
    }
}

#[vertex(allow(heap_allocation, double_precision))]
struct HostLike {
    y: Output<f32>,
}

#[vertex]
impl HostLike {
    fn compute(&self) {
        let terms: Vec<f64> = (1..4).map(f64::from).collect();
        self.y.set(terms.iter().sum::<f64>() as f32);
    }
}

#[test]
fn local_arrays_must_fit_the_tile_on_every_worker() {
    assert!(only(Kind::StackOverflow, six_tables(&[0], &[0; 6])).message.contains("160000 bytes on each of 6 workers"));
    assert_eq!(clean::<u32>(one_table(&[0], &[0])), [5]);
}

#[test]
fn recursion_without_end_is_a_finding() {
    only(Kind::StackOverflow, recursive(&[u32::MAX], &[0]));
    assert_eq!(clean::<u32>(recursive(&[100], &[0])), [100]);
}

#[test]
fn the_heap_and_double_precision_are_warnings_that_can_be_allowed() {
    only(Kind::HeapAllocation, on_the_heap(&[1], &[0]));
    assert_eq!(kinds(in_double(&[4.0], &[0.0])), [Kind::DoublePrecision; 2]);
    only(Kind::DoublePrecision, untyped_literals(&[3], &[0.0]));
    assert_eq!(kinds(constant_in_double(&[1.0], &[0.0])), []);
    assert_eq!(clean::<f32>(Binding::named("HostLike").unwrap()), [6.0]);
}

#[test]
#[cfg_attr(debug_assertions, ignore = "it takes a minute without optimisation")]
fn a_long_launch_is_not_a_spin() {
    assert_eq!(kinds(pairwise_total(&[0.5; 8200], &[0.0])), []);
    assert_eq!(kinds(long_count(&[300_000_000], &[0])), []);
}

#[test]
fn a_loop_that_touches_no_edge_can_spin_too() {
    assert!(source_at(&only(Kind::AccessBudget, spin(&[0], &[])).access).starts_with("loop"));
    assert_eq!(kinds(spin(&[1], &[])), []);
}

#[test]
fn a_budget_stops_a_loop_that_is_making_progress() {
    let within =
        |access_budget| findings_with(Settings { access_budget, ..Settings::default() }, long_count(&[5000], &[0]));
    assert_eq!(within(4000)[0].kind, Kind::AccessBudget);
    assert_eq!(within(6000), []);
}

#[test]
fn a_launch_from_inside_a_body_is_refused_and_spoils_nothing() {
    assert_eq!(clean::<u32>(launches_another(&[], &[0])), [1]);
}
