//! A struct in tile memory is read and written member by member, and a field may permit an over-read.

use vertex_runtime::{finding::Kind, prelude::*, tile::Bindable};
use vertex_tests::every_way;

use crate::fixtures::{clean, halves, kinds, only};

#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Point {
    x: f32,
    y: f32,
}

impl Point {
    fn total(self) -> f32 {
        self.x + self.y
    }
}

#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Particle {
    at: Point,
    force: f32,
}

#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Cell {
    sent: u32,
    particles: [Particle; 2600],
}

/// It has three bytes of padding.
#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Tagged<T>(u8, T);

bodies! {
    fn all_pairs(this, x: f32, y: f32, worker: usize) {
        let bodies = y.cast::<Particle>();
        bodies[worker].force = (0..WORKERS).map(|other| bodies[other].at.total()).sum();
    }
    fn all_pairs_whole(this, x: f32, y: f32, worker: usize) {
        let bodies = y.cast::<Particle>();
        bodies[worker].force = bodies.iter().map(|other| other.at.x).sum();
    }
    fn nudge(this, x: f32, y: f32, worker: usize) {
        let cell = y.cast::<Cell>();
        for i in (worker..cell[0].particles.len()).step_by(WORKERS) {
            cell[0].particles[i].at.x += x[0];
        }
        if worker == 0 {
            cell[0].sent = 0;
        }
    }
    fn past_the_array(this, x: u32, y: f32) {
        y.cast::<Cell>()[0].particles[x[0] as usize].force = 1.0;
    }
    fn parts_of_pairs(this, x: f32, y: f32, worker: usize) {
        let pairs = y.cast::<Float2>();
        match worker {
            0 => pairs[0][0] = x[0],
            1 => pairs[0].0[1] *= x[0],
            _ => {}
        }
    }
    fn parts_of_halves(this, x: Half, y: Half, worker: usize) {
        if worker < 2 {
            y.cast::<Half2>()[0][worker] = x[0];
        }
    }
    fn ordinary_structs(this, x: f32, y: f32) {
        let mut points = [Point { x: 1.0, y: 2.0 }].map(|at| Particle { at, force: 0.0 });
        points[0].at.x += x[0];
        points[0].force = points[0].at.total();
        let borrowed = &mut points[0].at.y;
        *borrowed = 0.0;
        y[0] = points[0].force + points[0].at.y;
    }
}

#[test]
fn workers_may_read_one_member_and_write_another() {
    let forces: Vec<_> = clean::<f32>(all_pairs(&[], &[1.0; 18])).chunks(3).map(|body| body[2]).collect();
    assert_eq!(forces, [12.0; 6]);
    assert!(kinds(all_pairs_whole(&[], &[1.0; 18])).contains(&Kind::ReadRace));
}

#[test]
fn a_member_of_a_member_is_changed_alone() {
    let cell = clean::<f32>(nudge(&[0.5], &[1.0; 7801]));
    assert_eq!(cell[0], 0.0);
    assert!(cell[1..].chunks(3).all(|particle| particle == [1.5, 1.0, 1.0]));
}

#[test]
fn an_array_in_a_struct_has_its_own_bounds() {
    assert_eq!(kinds(past_the_array(&[2599], &[0.0; 8000])), []);
    only(Kind::OutOfBounds, past_the_array(&[2600], &[0.0; 8000]));
}

#[test]
fn a_number_of_a_short_vector_is_stored_alone() {
    assert_eq!(clean::<f32>(parts_of_pairs(&[3.0], &[1.0, 2.0])), [3.0, 6.0]);
    only(Kind::WordRace, parts_of_halves(&halves(&[1.0]), &halves(&[0.0; 2])));
}

#[test]
fn members_of_locals_keep_their_meaning() {
    assert_eq!(clean::<f32>(ordinary_structs(&[4.0], &[0.0])), [7.0]);
}

/// Writes the members that `stores` has a bit for, and reads the second or the whole.
#[vertex]
struct Tag {
    #[edge(len = 2, allow(unwritten_output))]
    scratch: Output<[u32]>,
    #[edge(len = 2)]
    out: Output<[u32]>,
    stores: u8,
    whole: bool,
}

#[vertex]
impl Tag {
    fn compute(&self) {
        let (scratch, out) = (self.scratch.cast::<Tagged<u32>>(), self.out.cast::<Tagged<u32>>());
        if self.stores & 1 != 0 {
            self.scratch.cast::<u8>()[0] = 1;
        }
        if self.stores & 2 != 0 {
            scratch[0].1 = 2;
        }
        out[0].0 = 0;
        out[0].1 = if self.whole { scratch.get(0).1 } else { scratch[0].1 };
    }
}

#[test]
fn only_the_members_that_are_read_need_be_written() {
    let tag = |stores, whole| kinds(Tag::binding().stores(stores).whole(whole).into_binding());
    assert_eq!([tag(2, false), tag(3, true)], [[], []]);
    assert_eq!([tag(1, false), tag(2, true)], [[Kind::UnwrittenRead]; 2]);
}

#[vertex]
struct LastPair {
    #[edge(align = 4, over_read = 4)]
    x: Input<[Half]>,
    pair: usize,
    #[edge(align = 4, len = 6)]
    out: Output<[Half]>,
}

#[vertex]
impl LastPair {
    fn compute(&self) {
        self.out.cast::<Half2>()[0] = self.x.cast::<Half2>()[self.pair];
        lanes(4).each(|i| self.out[i + 2] = self.x[i]);
    }
}

#[test]
fn an_over_read_gives_poison_as_far_as_it_is_permitted() {
    let last_pair = |pair| LastPair::binding().x(halves(&[1.0, 2.0, 3.0])).pair(pair).into_binding();
    assert_eq!(kinds(last_pair(1)), []);
    let out = every_way::<Half>(&last_pair(1), "out");
    assert!(out[0] == 3.0 && out[1].is_nan() && out[4] == 3.0 && out[5].is_nan(), "{out:?}");
    only(Kind::OutOfBounds, last_pair(2));
}
