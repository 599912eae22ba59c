//! A lane loop gives what the plain loop gives, or is refused.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use vertex_runtime::{finding::Kind, numbers::Generator, prelude::*, tile::Launch, vertex::Random};
use vertex_tests::all_settings;

use crate::fixtures::{clean, kinds, only, source_at};

#[vertex]
fn sum_of(x: InOut<[f32]>) -> f32 {
    lanes(x.len()).sum(|j| x[j])
}

#[vertex]
fn noise(random: Random<'_>) -> f32 {
    random.uniform()
}

#[vertex]
fn alternating() -> Lanes<u32> {
    Lanes::cycle([0, 1])
}

#[vertex]
fn apply<F>(y: InOut<[u32]>, first: F, second: &impl Fn(Lanes<u32>) -> Lanes<u32>, third: &dyn Fn() -> u32)
where
    F: Fn(Lanes<u32>) -> Lanes<u32>,
{
    lanes(y.len()).each(|i| y[i] = second(first(y[i])) + third());
}

bodies! {
    fn with_closures(this, x: u32, y: u32) {
        apply(y, |value| value + x[0], &|value| value * 2, &|| x[1]);
    }
    fn prefix_sum(this, x: f32, y: f32) {
        lanes(1..y.len()).each(|i| y[i] = y[i] + y[i - 1]);
    }
    fn prefix_sum_in_turn(this, x: f32, y: f32) {
        lanes(1..y.len()).one_by_one().each(|i| y[i] = y[i] + y[i - 1]);
    }
    fn shift_down(this, x: f32, y: f32) {
        lanes(y.len() - 1).each(|i| y[i] = y[i + 1]);
    }
    fn divide_by_first(this, x: u32, y: f32) {
        lanes(x[0] as usize..y.len()).each(|i| y[i] /= y[0]);
    }
    fn tally(this, x: u32, y: u32) {
        lanes(x.len()).each(|_| y[0] += 1);
    }
    fn scalar_scratch(this, x: u32, y: u32) {
        lanes(y.len()).each(|i| {
            x[0] = 7;
            y[i] += x[0];
        });
    }
    fn shift_up(this, x: f32, y: f32) {
        lanes(x.len() - 1).each(|i| y[i + 1] = x[i]);
    }
    fn distances(this, x: f32, y: f32) {
        lanes(x.len()).each(|i| y[i] = lanes(x.len()).sum(|j| (x[i] - x[j]).abs()));
    }
    fn nested_in_helper(this, x: f32, y: f32) {
        lanes(y.len()).each(|i| y[i] = sum_of(x));
    }
    fn stores_at_outer_index(this, x: f32, y: f32) {
        lanes(y.len()).each(|i| lanes(x.len()).each(|j| y[i] += x[j]));
    }
    fn inner_fold(this, x: f32, y: f32) {
        lanes(y.len()).each(|i| y[i] = lanes(x.len()).fold(0.0, |sums, j| sums + x[j] * y[i]).sum());
    }
    fn inner_fold_left_open(this, x: f32, y: f32) {
        lanes(y.len()).each(|i| y[i] = lanes(x.len()).fold(0.0, |sums, j| sums + x[j]));
    }
    fn count_with_atomic(this, x: u32, y: u32) {
        let seen = AtomicU32::new(0);
        lanes(100).each(|_| _ = seen.fetch_add(1, Relaxed));
        y[0] = seen.into_inner();
    }
    fn jitter(this, x: f32, y: f32) {
        lanes(y.len()).each(|i| y[i] += this.random(0).uniform());
    }
    fn jitter_in_helper(this, x: f32, y: f32) {
        lanes(y.len()).each(|i| y[i] += noise(this.random(0)));
    }
    fn pattern_inside(this, x: u32, y: u32) {
        lanes(4..8).each(|i| y[i] = Lanes::cycle([0, 1, 2, 3, 4, 5, 6, 7]));
    }
    fn pattern_outside(this, x: u32, y: u32) {
        let pattern = Lanes::cycle([0, 1, 2, 3, 4, 5, 6, 7]);
        lanes(4..8).each(|i| y[i] = pattern);
    }
    fn pattern_in_helper(this, x: u32, y: u32) {
        lanes(x[0] as usize..y.len()).each(|i| y[i] = alternating());
    }
    fn strided(this, x: i32, y: i32) {
        let stride = x[3];
        lanes(3).each(|i| y[i * stride as usize + 2] = x[i]);
    }
    fn huge_stride(this, x: u64, y: u32) {
        const STEP: usize = 1 << 63;
        lanes(3).each(|i| y[i * STEP] = 1);
    }
    fn lane_sum_inside(this, x: f32, y: f32) {
        lanes(x.len()).each(|i| y[i] = (x[i] + 1.0).sum());
    }
    fn counts(this, x: f32, y: u32) {
        lanes(x.len()).each(|i| y[i] = x[i].le(0.0).count() as u32);
    }
    fn look_up(this, x: u32, y: u32) {
        lanes(y.len()).each(|i| {
            let keys = y[i].to_array();
            y[i] = Lanes::from_fn(|lane| x[keys[lane] as usize - 1]);
        });
    }
    fn reverse_lanes(this, x: u32, y: u32) {
        lanes(y.len()).each(|i| {
            let values = y[i].to_array();
            y[i] = Lanes::from_fn(|lane| values[31 - lane]);
        });
    }
    fn extremes(this, x: u32, y: u32) {
        y[0] = lanes(5..70).min(|i| i.values());
        y[1] = lanes(70).max(|i| i.values());
    }
}

#[test]
fn an_index_that_needs_an_earlier_one_is_refused_with_both_places() {
    let refusal = only(Kind::LaneDependence, prefix_sum(&[], &[1.0; 5]));
    assert!(source_at(&refusal.access).starts_with("[i - 1]"));
    assert!(source_at(refusal.other.as_ref().unwrap()).starts_with("[i] = "));
    assert!(refusal.to_string().contains("one_by_one"));
    assert_eq!(clean::<f32>(prefix_sum_in_turn(&[], &[1.0; 5])), [1.0, 2.0, 3.0, 4.0, 5.0]);
    assert_eq!(clean::<f32>(prefix_sum(&[], &[1.0; 2])), [1.0, 2.0]);
}

#[test]
fn an_index_may_read_what_a_later_one_replaces() {
    let y: Vec<f32> = (0..70_u8).map(f32::from).collect();
    assert_eq!(clean::<f32>(shift_down(&[], &y))[..69], y[1..]);
}

#[test]
fn a_scalar_that_the_loop_changes_is_refused() {
    only(Kind::LaneDependence, divide_by_first(&[0], &[2.0; 3]));
    assert_eq!(clean::<f32>(divide_by_first(&[1], &[2.0; 3])), [2.0, 1.0, 1.0]);
    only(Kind::LaneDependence, tally(&[0; 100], &[0]));
    assert_eq!(clean::<u32>(scalar_scratch(&[0], &[1; 40])), [8; 40]);
}

#[test]
fn aliased_edges_give_the_plain_result_in_every_way() -> Result<(), Error> {
    for settings in all_settings() {
        let mut tile = Tile::default().with(settings);
        let both = tile.place(&[1.0_f32, 2.0, 3.0, 4.0])?;
        let launch: Launch = tile.bind(Binding::new(shift_up(&[], &[]).instance()).set("x", both).set("y", both))?;
        assert_eq!(tile.run(&launch)?.warnings, []);
        assert_eq!(tile.read(both), [1.0; 4]);
    }
    Ok(())
}

#[test]
fn nested_loops_give_the_plain_result_or_are_refused() {
    assert_eq!(clean::<f32>(distances(&[0.0, 1.0, 3.0], &[0.0; 3])), [4.0, 3.0, 5.0]);
    assert_eq!(clean::<f32>(inner_fold(&[1.0; 40], &[1.0, 2.0])), [40.0, 80.0]);
    for refused in [nested_in_helper, stores_at_outer_index, inner_fold_left_open] {
        only(Kind::LaneDependence, refused(&[1.0; 3], &[0.0; 3]));
    }
}

#[test]
fn a_scalar_effect_happens_for_each_index() {
    assert_eq!(clean::<u32>(count_with_atomic(&[], &[0])), [100]);
}

#[test]
fn each_index_draws_its_own_number() {
    let mut generator = Generator::for_workers(0, 0)[0];
    assert_eq!(clean::<f32>(jitter(&[], &[0.0; 64])), [(); 64].map(|()| generator.uniform()));
    only(Kind::LaneDependence, jitter_in_helper(&[], &[0.0; 64]));
}

#[test]
fn a_pattern_follows_the_index() {
    for body in [pattern_inside, pattern_outside] {
        assert_eq!(clean::<u32>(body(&[], &[0; 8]))[4..], [4, 5, 6, 7]);
    }
    assert_eq!(clean::<u32>(pattern_in_helper(&[2], &[9; 5])), [9, 9, 0, 1, 0]);
    only(Kind::LaneDependence, pattern_in_helper(&[1], &[9; 5]));
}

#[test]
fn a_stride_may_be_negative() {
    assert_eq!(clean::<i32>(strided(&[1, 2, 3, -1], &[0; 3])), [3, 2, 1]);
    assert_eq!(only(Kind::OutOfBounds, strided(&[1, 2, 3, -2], &[0; 3])).element, Some(-2));
}

#[test]
fn a_wild_stride_is_a_finding_and_the_next_launch_is_healthy() {
    only(Kind::OutOfBounds, huge_stride(&[], &[0; 3]));
    assert_eq!(kinds(strided(&[1, 2, 3, 0], &[0; 3])), []);
}

#[test]
fn nothing_counts_the_lanes_past_the_tail() {
    only(Kind::LaneDependence, lane_sum_inside(&[1.0; 3], &[0.0; 3]));
    only(Kind::LaneDependence, reverse_lanes(&[], &[0; 32]));
    assert_eq!(clean::<u32>(counts(&[1.0, -1.0, 2.0], &[9; 3])), [0, 1, 0]);
    assert_eq!(clean::<u32>(look_up(&[10, 20], &[2, 1, 2])), [20, 10, 20]);
}

#[test]
fn min_and_max_need_no_edge_to_compile() {
    assert_eq!(clean::<u32>(extremes(&[], &[0; 2])), [5, 69]);
}

#[test]
fn a_lane_closure_may_capture_the_closures_that_a_helper_is_given() {
    assert_eq!(clean::<u32>(with_closures(&[1, 100], &[1, 2])), [104, 106]);
}
