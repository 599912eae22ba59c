//! Workers that meet in one byte or one word, and the splits that keep them apart.

use vertex_runtime::{
    finding::{Finding, Kind, Severity},
    prelude::*,
    tile::WorkerOrder,
};

use crate::{
    faulty::{Divide, Double, Negate, Scatter, Smooth},
    outcome::{findings, findings_on, halves, kinds, line_of, only},
};

/// The workers of the earlier access and of the later.
fn workers(race: &Finding) -> [u8; 2] {
    [race.other.as_ref().unwrap(), &race.access].map(|access| access.worker.unwrap())
}

fn lines(race: &Finding) -> [String; 2] {
    [race.other.as_ref().unwrap(), &race.access].map(line_of)
}

#[test]
fn two_writers_of_one_element_race() {
    let scatter = |indices| Scatter::binding().indices(indices).x([1.0, 2.0, 3.0]).table([0.0; 4]);
    let race = only(Kind::WriteRace, findings(scatter([3_u32, 0, 3])));
    assert_eq!((race.severity, race.field, race.element), (Severity::Error, Some("table"), Some(3)));
    assert_eq!(workers(&race), [0, 2]);
    assert_eq!(kinds(scatter([3, 0, 2])), []);
}

#[test]
fn one_worker_may_write_an_element_twice() {
    let binding = Scatter::binding().indices([0_u32, 1, 2, 3, 4, 5, 0]).x([1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]);
    assert_eq!(kinds(binding.table([0.0; 6])), []);
}

#[test]
fn all_workers_storing_one_value_is_a_warning_of_its_own() {
    let scatter = |x| Scatter::binding().indices([1_u32; 6]).x(x).table([0.0; 2]);
    let repeat = only(Kind::SameValue, findings(scatter([7.0_f32; 6])));
    assert_eq!((repeat.severity, repeat.element, repeat.count), (Severity::Warning, Some(1), 5));
    assert!(kinds(scatter([7.0, 7.0, 7.0, 8.0, 7.0, 7.0])).contains(&Kind::WriteRace));
}

#[test]
fn a_race_in_place_has_both_lines() {
    let race = only(Kind::ReadRace, findings(Smooth::binding().x([1.0; 16])));
    assert_eq!((race.field, race.element, race.count), (Some("x"), Some(4), 3));
    assert_eq!(workers(&race), [0, 1]);
    assert_eq!(lines(&race), ["let mean = (self.x[i] + self.x[i + 1]) * 0.5;", "self.x[i] = mean;"]);
    assert_eq!(kinds(Smooth::binding().x([1.0; 5])), [], "worker 0 has all of it");
}

#[test]
fn a_split_inside_a_word_races_in_any_order() {
    for (worker_order, first) in [(WorkerOrder::ASCENDING, [0, 1]), (WorkerOrder::DESCENDING, [5, 4])] {
        let mut tile = Tile::default().with(Settings { worker_order, ..Settings::default() });
        let x = tile.place(&halves([1.0; 6])).unwrap();
        let race = only(Kind::WordRace, findings_on(&mut tile, Negate::<Half>::binding().x(x).grain(1)));
        assert_eq!((workers(&race), race.count), (first, 3));
        assert_eq!((race.address.unwrap() - x.address()) / 4, u32::from(first[0]) / 2);
    }
}

#[test]
fn even_splits_and_floats_share_no_word() {
    assert_eq!(kinds(Negate::<Half>::binding().x(halves([1.0; 13])).grain(2)), []);
    assert_eq!(kinds(Negate::<f32>::binding().x([1.0; 6]).grain(1)), []);
}

#[test]
fn worker_0_may_do_everything() {
    assert_eq!(kinds(Negate::<Half>::binding().x(halves([1.0; 7])).grain(7)), []);
}

#[test]
fn a_word_safe_team_can_take_an_edge_that_starts_inside_a_word() -> Result<(), Error> {
    let mut tile = Tile::default();
    let x = tile.place(&halves([6.0; 41]))?.slice(1..41);
    assert_eq!(findings_on(&mut tile, Divide::<Half>::binding().x(x).by(halves([2.0; 40]))), []);
    assert_eq!(tile.read(x), halves([3.0; 40]));
    Ok(())
}

#[test]
fn shares_cover_every_size_once_in_whole_words() {
    for count in 0..200 {
        let shares: Vec<_> = (0..WORKERS).map(|worker| share(count, worker)).collect();
        assert!(shares.iter().cloned().flatten().eq(0..count));
        assert!(shares.iter().all(|share| share.is_empty() || share.start % 4 == 0));
    }
}

#[test]
fn tiny_and_empty_sizes_leave_workers_idle() {
    for count in [0, 2, 6, 10] {
        assert_eq!(kinds(Negate::<Half>::binding().x(vec![Half::MAX; count]).grain(4)), []);
    }
}

/// Each worker writes its element, and then reads the next worker's.
#[vertex]
struct Rotate {
    #[edge(len = WORKERS, allow(unwritten_output))]
    scratch: Output<[u32]>,
    #[edge(len = WORKERS)]
    out: Output<[u32]>,
    barrier: bool,
}

#[vertex]
impl Rotate {
    fn compute(&self, supervisor: Supervisor) {
        let write = |team: Team| team.each_worker(|worker| self.scratch[worker] = worker as u32);
        let read = |team: Team| team.each_worker(|worker| self.out[worker] = self.scratch[(worker + 1) % WORKERS]);
        if self.barrier {
            supervisor.run_all(write);
            supervisor.run_all(read);
        } else {
            supervisor.run_all(|team| {
                write(team);
                read(team);
            });
        }
        self.out[0] += 10;
    }
}

#[test]
fn the_end_of_a_phase_is_a_barrier() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(Rotate::binding().barrier(true))?;
    assert_eq!(tile.run(&launch)?.warnings, []);
    assert_eq!(tile.read(launch.out), [11, 2, 3, 4, 5, 0]);
    let race = only(Kind::ReadRace, findings(Rotate::binding().barrier(false)));
    assert_eq!((race.field, workers(&race), race.count), (Some("scratch"), [1, 0], 6));
    Ok(())
}

/// Every worker clears the first `count` halves, and worker 0 one more if `uneven`.
#[vertex]
struct ClearOnAll {
    #[edge(align = 4)]
    x: InOut<[Half]>,
    count: usize,
    uneven: bool,
}

#[vertex]
impl ClearOnAll {
    fn compute(&self, worker: usize) {
        for i in 0..self.count + usize::from(self.uneven && worker == 0) {
            self.x[i] = Half::from_f32(0.0);
        }
    }
}

#[test]
fn storing_the_same_half_can_still_lose_its_neighbour() {
    let clear = |count, uneven| kinds(ClearOnAll::binding().x(halves([1.0; 4])).count(count).uneven(uneven));
    assert_eq!(clear(3, false), [Kind::SameValue]);
    assert_eq!(clear(2, true), [Kind::SameValue]);
    assert_eq!(clear(3, true), [Kind::WordRace, Kind::SameValue]);
}

#[test]
fn an_input_races_with_an_output_that_overlaps_it() -> Result<(), Error> {
    let mut tile = Tile::default();
    let all = tile.place(&[1.0_f32; 13])?;
    let mut double =
        |to: usize| findings_on(&mut tile, Double::binding().x(all.slice(0..12)).out(all.slice(to..to + 12)));
    assert_eq!(double(0), [], "in place, each worker keeps to its own");
    let race = only(Kind::ReadRace, double(1));
    assert_eq!((race.field, race.element, workers(&race)), (Some("x"), Some(2), [0, 1]));
    Ok(())
}

#[vertex]
struct RowEach {
    #[edge(len = 2)]
    rows: Rows<Output<[u8]>>,
}

#[vertex]
impl RowEach {
    fn compute(&self, worker: usize) {
        if let Some(row) = self.rows.iter().nth(worker) {
            lanes(row.len()).each(|i| row[i] = Lanes::splat(1));
        }
    }
}

#[test]
fn rows_that_share_a_word_race_and_both_are_named() -> Result<(), Error> {
    let mut tile = Tile::default();
    let all = tile.reserve::<u8>(9)?;
    let mut cut_at = |at| findings_on(&mut tile, RowEach::binding().rows([all.slice(0..at), all.slice(at..9)]));
    assert_eq!(cut_at(4), []);
    let race = only(Kind::WordRace, cut_at(6));
    assert_eq!((race.row, race.element, race.address), (Some(1), Some(0), Some(all.address() + 6)));
    assert_eq!(race.message, "workers 0 and 1 write `rows[0][4]` and `rows[1][0]`, which share a 32-bit word");
    Ok(())
}
