//! Methods, functions and constants beside `compute`.

use vertex_runtime::prelude::*;

#[vertex(cycles = Self::TAPS * x.len())]
struct Filter {
    x: Input<[i32]>,
    #[edge(layout = OnePtr, len = x.len())]
    out: Output<[i32]>,
    totals: Rows<Output<[i32]>>,
}

#[vertex]
impl Filter {
    const TAPS: usize = 2;

    fn compute(&self, team: Team) {
        scale(team, self.x, self.out, Self::gain());
        team.leader(|| self.store_total());
    }

    const fn gain() -> i32 {
        let taps = [3; Self::TAPS];
        taps[0] + taps[1]
    }
}

#[vertex(helpers)]
impl Filter {
    #[inline(never)]
    fn store_total(&self) {
        first_row(self.totals)[0] = lanes(self.x.len()).sum(|i| self.at(i));
    }

    fn at(&self, i: LaneIndex) -> Lanes<i32> {
        let values: Lanes<i32> = self.x[i];
        values
    }
}

#[vertex]
fn scale<T: Number>(team: Team, from: Input<[T]>, to: Output<[T], OnePtr>, gain: T) {
    team.split(from.len()).each(|i| to[i] = from[i] * gain);
}

#[vertex]
fn first_row(rows: Rows<Output<[i32]>>) -> Output<[i32]> {
    rows[0]
}

#[test]
fn helpers_take_and_give_edges_and_lanes() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(Filter::binding().x([1, 2, 3]).totals([Unwritten(1)]))?;
    let report = tile.run(&launch)?;
    assert_eq!((report.warnings, report.cycles), (vec![], Some(6)));
    assert_eq!((tile.read(launch.out), tile.read(launch.totals[0])), (vec![6, 12, 18], vec![6]));
    Ok(())
}
