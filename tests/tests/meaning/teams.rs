//! A team gives what six workers would, or is refused.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use vertex_runtime::{finding::Kind, prelude::*};
use vertex_tests::every_way;

use crate::fixtures::{clean, kinds, only};

bodies! {
    fn total_with_no_barrier(this, x: f32, y: f32, team: Team) {
        let sums = team.sum(x.len(), |i| x[i]);
        team.leader(|| y[0] = (0..WORKERS).map(|worker| sums.of(worker)).sum());
    }
    fn total_in_two_phases(this, x: f32, y: f32, supervisor: Supervisor) {
        supervisor.run_all(|team| team.sum(x.len(), |i| x[i]).store::<1>(y.skip(1)));
        y[0] = y.skip(1).iter().sum();
    }
    fn own_sums(this, x: f32, y: f32, team: Team) {
        let sums = team.word_safe_for(x.cast::<u8>().skip(x[0] as usize - 1)).sum(x.len(), |i| x[i]);
        team.each_worker(|worker| y[worker + 1] = sums.of(worker));
    }
    fn total_in_atomic(this, x: u32, y: u32, team: Team) {
        let total = AtomicU32::new(0);
        team.each_worker(|worker| _ = total.fetch_add(x[worker], Relaxed));
        team.leader(|| y[0] = total.load(Relaxed));
    }
    fn split_in_each_worker(this, x: f32, y: f32, team: Team) {
        team.each_worker(|_| team.split(y.len()).each(|i| y[i] += 1.0));
    }
    fn share_in_each_worker(this, x: f32, y: f32, team: Team) {
        team.each_worker(|worker| lanes(share(y.len(), worker)).each(|i| y[i] += 1.0));
    }
    fn phase_in_phase(this, x: f32, y: f32, supervisor: Supervisor) {
        supervisor.run_all(|_| supervisor.run_all(|team| team.leader(|| y[0] = 1.0)));
    }
    fn any_negative(this, x: f32, y: u32, team: Team) {
        team.split(x.len()).each(|i| y[0] = x[i].lt(0.0).count() as u32);
    }
    fn draws(this, x: u32, y: f32, team: Team) {
        team.each_worker(|worker| y[worker] = this.random(worker * x[0] as usize).uniform());
    }
    fn one_draw_for_all(this, x: f32, y: f32, team: Team) {
        let noise = this.random(0).uniform();
        team.split(y.len()).each(|i| y[i] += noise);
    }
    fn store_and_read_back(this, x: f32, y: f32, worker: usize) {
        x[0] = x[1];
        y[worker] = x[0];
    }
    fn store_twice_and_read_back(this, x: f32, y: f32, worker: usize) {
        x[0] = 0.0;
        x[0] = x[1];
        y[worker] = x[0];
    }
    fn read_then_store(this, x: f32, y: f32, _team: Team) {
        x[0] = x[0].abs();
    }
    fn overwrite_in_a_split(this, x: f32, y: f32, team: Team) {
        team.leader(|| y[20] = 1.0);
        team.split(y.len()).each(|i| y[i] = x[0]);
    }
}

#[test]
fn sums_meet_only_after_a_barrier() {
    assert_eq!(
        only(Kind::TeamMisuse, total_with_no_barrier(&[1.0; 100], &[0.0])).message,
        "worker 0 takes the sum of worker 1"
    );
    assert_eq!(clean::<f32>(total_in_two_phases(&[1.0; 100], &[0.0; 7]))[0], 100.0);
}

#[test]
fn each_worker_may_take_its_own_sum() {
    assert_eq!(clean::<f32>(own_sums(&[1.0; 100], &[0.0; 7]))[1..], [20.0, 16.0, 16.0, 16.0, 16.0, 16.0]);
    assert_eq!(clean::<f32>(own_sums(&[2.0; 100], &[0.0; 7]))[1..], [200.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn workers_share_no_locals() {
    only(Kind::TeamMisuse, total_in_atomic(&[1; 6], &[0]));
}

#[test]
fn work_is_divided_once() {
    only(Kind::TeamMisuse, split_in_each_worker(&[], &[0.0; 30]));
    only(Kind::TeamMisuse, phase_in_phase(&[], &[0.0]));
    assert_eq!(clean::<f32>(share_in_each_worker(&[], &[0.0; 30])), [1.0; 30]);
}

#[test]
fn each_worker_stores_its_own_scalar() {
    let mut x = [1.0; 24];
    assert_eq!(kinds(any_negative(&x, &[0])), [Kind::SameValue]);
    x[7] = -1.0;
    assert_eq!(kinds(any_negative(&x, &[0]))[0], Kind::WriteRace);
}

#[test]
fn a_worker_has_only_its_own_generator() {
    assert!(clean::<f32>(draws(&[1], &[0.0; 6])).windows(2).all(|pair| pair[0] != pair[1]));
    only(Kind::TeamMisuse, draws(&[0], &[0.0; 6]));
    only(Kind::TeamMisuse, one_draw_for_all(&[], &[0.0; 6]));
}

#[test]
fn workers_may_read_back_the_value_that_they_all_store() {
    let binding = store_and_read_back(&[0.0, 3.0], &[0.0; 6]);
    assert_eq!(only(Kind::SameValue, binding.clone()).count, 5);
    assert_eq!(every_way::<f32>(&binding, "y"), [3.0; 6]);
    assert!(kinds(store_twice_and_read_back(&[0.0, 3.0], &[0.0; 6])).contains(&Kind::ReadRace));
    assert!(kinds(read_then_store(&[1.0], &[])).contains(&Kind::ReadRace));
}

#[test]
fn a_shared_loop_is_compared_with_the_value_that_it_replaces() {
    only(Kind::SameValue, overwrite_in_a_split(&[1.0], &[0.0; 24]));
    only(Kind::WriteRace, overwrite_in_a_split(&[2.0], &[0.0; 24]));
}
