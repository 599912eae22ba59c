//! What lasts between launches, and edges that overlap.

use vertex_runtime::{finding::Kind, prelude::*, tile::MemoryError};
use vertex_tests::all_settings;

use crate::{
    faulty::{Double, Total},
    outcome::{findings_on, only},
};

#[test]
fn one_launch_reads_what_another_wrote() -> Result<(), Error> {
    let mut tile = Tile::default();
    let doubled = tile.bind(Double::binding().x([1.0; 6]))?;
    let total = tile.bind(Total::binding().x(doubled.out).clear(true))?;
    for (input, sum) in [(1.0_f32, 12.0), (2.5, 30.0)] {
        tile.write(doubled.x, &[input; 6])?;
        tile.run(&doubled)?;
        tile.run(&total)?;
        assert_eq!(tile.read(total.sum), [sum]);
    }
    Ok(())
}

#[test]
fn unbinding_gives_memory_back() -> Result<(), Error> {
    let mut tile = Tile::default();
    let big = || Total::binding().x(vec![0.0; 100_000]).clear(true);
    let launch = tile.bind(big())?;
    assert!(tile.bind(big()).is_err());
    tile.unbind(launch);
    tile.bind(big())?;
    Ok(())
}

#[test]
fn requests_for_memory_are_refused_with_the_cause() -> Result<(), Error> {
    let (mut tile, memory) = (Tile::default(), Target::Ipu2.memory());
    let x = tile.place_at(memory.start, &[1_u32, 2])?;
    assert!(matches!(tile.place_at(memory.start + 4, &[3_u32]), Err(MemoryError::Taken { .. })));
    assert!(matches!(tile.place_at(memory.start + 10, &[3_u32]), Err(MemoryError::Misaligned { .. })));
    assert!(matches!(tile.place_at(memory.end - 4, &[3_u32, 4]), Err(MemoryError::Taken { .. })));
    assert!(matches!(tile.reserve::<u64>(usize::MAX), Err(MemoryError::Full { .. })));
    assert_eq!(tile.write(x, &[3_u32]), Err(MemoryError::Length { given: 1, len: 2 }));
    tile.place_at(memory.end - 4, &[3_u32])?;
    assert_eq!(tile.read(x), [1, 2]);
    Ok(())
}

#[vertex]
struct Append {
    value: Input<u32>,
    log: InOut<[u32]>,
    next: State<u32>,
    recent: State<[u32]>,
}

#[vertex]
impl Append {
    fn compute(&self) {
        let at = self.next.get() as usize;
        self.log[at] = self.value.get();
        self.recent[at % self.recent.len()] = self.value.get();
        self.next.set(self.next.get() + 1);
    }
}

#[test]
fn state_that_compute_changes_lasts() -> Result<(), Error> {
    for mode in [Mode::Checked, Mode::Fast] {
        let mut tile = Tile::default().with(mode);
        let launch = tile.bind(Append::binding().value(0).log(Unwritten(3)).next(0).recent([0; 2]))?;
        for value in [10_u32, 20, 30] {
            tile.write(launch.value, &[value])?;
            assert_eq!(tile.run(&launch)?.warnings, []);
        }
        assert_eq!((tile.read(launch.log), tile.read(launch.recent)), (vec![10, 20, 30], vec![30, 20]));
        assert_eq!(tile.read(launch.as_ref().state())[12..16], [3, 0, 0, 0], "it is in the vertex state");
        only(Kind::OutOfBounds, tile.run(&launch).unwrap_err().findings);
    }
    Ok(())
}

#[vertex]
struct CountOnAll {
    count: State<u32>,
}

#[vertex]
impl CountOnAll {
    fn compute(&self, _worker: usize) {
        self.count.set(self.count.get() + 1);
    }
}

#[test]
fn state_is_checked_like_an_edge() {
    let races = findings_on(&mut Tile::default(), CountOnAll::binding().count(0));
    assert!(races.iter().all(|race| race.field == Some("count")));
    assert!([Kind::ReadRace, Kind::WriteRace].iter().all(|&kind| races.iter().any(|race| race.kind == kind)));
}

#[vertex]
struct Increment {
    from: Input<[u32]>,
    #[edge(len = from.len())]
    to: Output<[u32]>,
}

#[vertex]
impl Increment {
    fn compute(&self) {
        lanes(self.from.len()).each(|i| self.to[i] = self.from[i] + 1);
    }
}

#[test]
fn lanes_over_edges_that_overlap_give_the_result_of_a_loop() -> Result<(), Error> {
    for settings in all_settings() {
        for (from, to) in [(0, 0), (0, 1), (1, 0), (0, 31), (0, 70)] {
            let mut tile = Tile::default().with(settings);
            let mut expected: Vec<u32> = (0..140).map(|i| 7 * i).collect();
            let all = tile.place(&expected)?;
            let binding = Increment::binding().from(all.slice(from..from + 70)).to(all.slice(to..to + 70));
            assert_eq!(findings_on(&mut tile, binding), []);
            (0..70).for_each(|i| expected[to + i] = expected[from + i] + 1);
            assert_eq!(tile.read(all), expected, "from {from} to {to} with {settings:?}");
        }
    }
    Ok(())
}
