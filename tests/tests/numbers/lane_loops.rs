//! Loops, sums and splits cover each index once, at every awkward size.

use vertex_runtime::prelude::*;
use vertex_tests::every_way;

#[vertex]
struct Sums {
    x: Input<[u32]>,
    /// The sum, the greatest, and the sum of the indices from 3.
    #[edge(len = 3)]
    totals: Output<[u32]>,
    #[edge(len = WORKERS)]
    of_workers: Output<[u32]>,
    #[edge(len = 4 * WORKERS)]
    in_parts: Output<[u32]>,
}

#[vertex]
impl Sums {
    fn compute(&self, team: Team) {
        let len = self.x.len();
        team.leader(|| {
            // The lanes past a tail read as zero, so adding one shows whether they count.
            self.totals[0] = lanes(len).sum(|i| self.x[i] + 1);
            self.totals[1] = lanes(len).fold(0, |most, i| most.max(1000 - self.x[i])).reduce(|a, b| a.max(b));
            self.totals[2] = lanes(3..len).sum(|i| i.values());
        });
        let sums = team.sum(len, |i| self.x[i] + 1);
        team.each_worker(|worker| self.of_workers[worker] = sums.of(worker));
        sums.store::<4>(self.in_parts);
    }
}

#[test]
fn sums_count_each_index_once_and_for_its_own_worker() {
    for len in [0, 1, 15, 16, 17, 31, 32, 33, 64, 65, 96, 97, 130, 200] {
        let x: Vec<u32> = (0..len).map(|at| 5 + at * 37 % 101).collect();
        let binding = Binding::named("Sums").unwrap().set("x", &x);
        let least = x.iter().min().map_or(0, |least| 1000 - least);
        assert_eq!(every_way::<u32>(&binding, "totals"), [x.iter().sum::<u32>() + len, least, (3..len).sum()], "{len}");

        let of_worker = |worker| x.chunks(16).skip(worker).step_by(WORKERS).flatten().map(|value| value + 1).sum();
        let expected: Vec<u32> = (0..WORKERS).map(of_worker).collect();
        assert_eq!(every_way::<u32>(&binding, "ofWorkers"), expected, "{len}");
        let parts = every_way::<u32>(&binding, "inParts");
        assert_eq!(parts.chunks(4).map(|parts| parts.iter().sum()).collect::<Vec<u32>>(), expected, "{len}");
    }
}

#[test]
fn shares_are_whole_words_that_cover_every_index() {
    for count in 0..200 {
        let shares: Vec<_> = (0..WORKERS).map(|worker| share(count, worker)).collect();
        assert!(shares.iter().cloned().flatten().eq(0..count), "{shares:?}");
        assert!(shares.iter().all(|share| share.is_empty() || share.start % 4 == 0), "{shares:?}");
    }
}

#[vertex(instances([u8, Half, f32, u64]))]
struct Pad<T: Element> {
    #[edge(len = 3 * groups)]
    x: Input<[T]>,
    #[edge(len = 4 * groups)]
    threes: Output<[T]>,
    #[edge(len = 6 * groups)]
    ones: Output<[T]>,
    groups: usize,
}

#[vertex]
impl<T: Element> Pad<T> {
    fn compute(&self) {
        lanes(self.threes.len()).each(|i| self.threes[i] = self.x.padded::<3, 4>()[i]);
        lanes(self.ones.len()).each(|i| self.ones[i] = self.x.padded::<1, 2>()[i]);
    }
}

fn check_padding<T: Number>() {
    let x: Vec<T> = (1..=57).map(Convert::cast).collect();
    let binding = Binding::named(&format!("Pad<{}>", T::TYPE))
        .unwrap()
        .set("x", (1..=57).map(f64::from).collect::<Vec<_>>())
        .set("groups", 19);
    let padded = |width| x.chunks(width).flat_map(|group| [group, &[T::ZERO]].concat()).collect::<Vec<T>>();
    assert_eq!(every_way::<T>(&binding, "threes"), padded(3));
    assert_eq!(every_way::<T>(&binding, "ones"), padded(1));
}

#[test]
fn a_padded_view_fills_each_group_with_zero_at_every_width() {
    check_padding::<u8>();
    check_padding::<Half>();
    check_padding::<f32>();
    check_padding::<u64>();
}
