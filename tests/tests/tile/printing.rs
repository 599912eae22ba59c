//! `{:?}` of edges, inside a body.

use vertex_runtime::prelude::*;

#[vertex]
struct Shows {
    #[edge(layout = OnePtr, len = 3)]
    x: Input<[Half]>,
    rows: Rows<Input<[u8]>>,
    #[edge(len = 40)]
    y: Output<[f32]>,
    total: Output<u32>,
}

#[vertex]
impl Shows {
    fn compute(&self) {
        assert_eq!(
            format!("{:?} {:?} {:?}", self.x, self.x.slice(1..9), self.rows),
            "[1.0, 2.0, 0.5] [2.0, 0.5] [[1], []]"
        );
        assert_eq!(format!("{:?} {:?}", self.total, self.y.slice(0..2)), "unwritten [unwritten, unwritten]");
        self.total.set(7);
        self.y[1] = 1.25;
        assert_eq!(format!("{:?} {:.1?}", self.total, self.y.slice(0..3)), "7 [unwritten, 1.2, unwritten]");
        for at in 2..20 {
            self.y[at] = 2.0;
        }
        lanes(21..39).each(|i| self.y[i] = 3.0);
        assert_eq!(
            format!("{:?} {:?}", self.y.slice(19..22), self.y.skip(38)),
            "[2.0, unwritten, 3.0] [3.0, unwritten]"
        );
        self.y.fill(0.0);
    }
}

#[test]
fn an_edge_shows_what_is_written_so_far_and_draws_no_finding() -> Result<(), Error> {
    let mut tile = Tile::default();
    let binding = Binding::named("Shows")?.set("x", [1.0, 2.0, 0.5]).set("rows", vec![vec![1_u8], vec![]]);
    let launch = tile.bind(binding)?;
    assert_eq!(tile.run(&launch)?.warnings, []);
    Ok(())
}
