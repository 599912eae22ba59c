//! Accesses outside an edge, a row or a view.

use vertex_runtime::{
    finding::{Finding, Kind, Severity},
    lanes::InstructionSet,
    prelude::*,
};

use crate::{
    faulty::Differences,
    outcome::{findings, findings_on, kinds, line_of, only},
};

/// Reaches `count` elements from `start` in the way that `how` says.
#[vertex]
struct Reach {
    #[edge(layout = OnePtr)]
    pointer: InOut<[f32]>,
    #[edge(layout = CompactPtr)]
    #[rows(layout = OnePtr)]
    rows: Rows<Input<[u16]>>,
    how: u8,
    start: usize,
    count: usize,
}

const LANES: u8 = 0;
const BEFORE: u8 = 1;
const STRIDED: u8 = 2;
const ROW: u8 = 3;
const VIEW: u8 = 4;
const PAIRS: u8 = 5;

#[vertex]
impl Reach {
    fn compute(&self, team: Team) {
        let all = team.split(self.count);
        match self.how {
            LANES => all.each(|i| self.pointer.skip(self.start)[i] = Lanes::splat(1.0)),
            BEFORE => all.each(|i| _ = self.pointer[i - self.start]),
            STRIDED => all.each(|i| _ = self.pointer[i * 3 + self.start]),
            ROW => all.each(|i| _ = self.rows[self.start][i]),
            VIEW => all.each(|i| _ = self.pointer.slice(self.start..self.start + 2)[i]),
            _ => _ = self.pointer.skip(self.start).cast::<[f32; 2]>()[self.count],
        }
    }
}

/// What it finds in 40 floats and rows of 3 and 5, which is the same in each mode and on each instruction set.
#[track_caller]
fn reach(how: u8, start: usize, count: usize) -> Vec<Finding> {
    let on = |mode, instruction_set| {
        let binding = Reach::binding().pointer([0.0; 40]).rows([vec![0_u16; 3], vec![0; 5]]);
        let mut tile = Tile::default().with(Settings { mode, instruction_set, ..Settings::default() });
        findings_on(&mut tile, binding.how(how).start(start).count(count))
    };
    let messages = |findings: &[Finding]| findings.iter().map(|finding| finding.message.clone()).collect::<Vec<_>>();
    let checked = on(Mode::Checked, InstructionSet::default());
    for set in InstructionSet::available() {
        assert_eq!(on(Mode::Checked, set), checked);
        assert_eq!(messages(&on(Mode::Fast, set)), messages(&checked));
    }
    checked
}

#[track_caller]
fn overrun(how: u8, start: usize, count: usize) -> Finding {
    only(Kind::OutOfBounds, reach(how, start, count))
}

#[test]
fn a_read_past_the_end_names_the_element_and_the_line() {
    let mut tile = Tile::default();
    let x = tile.place(&[1.0_f32; 8]).unwrap();
    let finding = only(Kind::OutOfBounds, findings_on(&mut tile, Differences::binding().x(x).out(Unwritten(8))));
    assert_eq!((finding.severity, finding.vertex.as_str()), (Severity::Error, "Differences"));
    assert_eq!((finding.field, finding.element, finding.access.worker), (Some("x"), Some(8), Some(0)));
    assert_eq!(finding.address, Some(x.address() + 32));
    assert_eq!(line_of(&finding.access), "self.out[i] = self.x[i + 1] - self.x[i];");
    assert_eq!(kinds(Differences::binding().x([1.0; 9]).out(Unwritten(8))), []);
}

#[test]
fn an_edge_ends_even_if_its_buffer_goes_on() {
    let mut tile = Tile::default();
    let x = tile.place(&[1.0_f32; 9]).unwrap().slice(0..8);
    only(Kind::OutOfBounds, findings_on(&mut tile, Differences::binding().x(x).out(Unwritten(8))));
}

#[test]
fn an_empty_edge_has_no_first_element() {
    let finding = only(Kind::OutOfBounds, findings(Differences::binding().x([0.0; 0]).out(Unwritten(1))));
    assert_eq!(finding.message, "`x[1]` is out of bounds: the edge has 0 elements");
    assert_eq!(kinds(Differences::binding().x([0.0; 0]).out(Unwritten(0))), []);
}

#[test]
fn lanes_past_a_bare_pointer_blame_the_worker_that_has_the_index() {
    let finding = overrun(LANES, 0, 41);
    assert_eq!((finding.field, finding.element, finding.access.worker), (Some("pointer"), Some(40), Some(5)));
    assert_eq!(finding.access.label, "worker 5 writes it");
    assert_eq!(reach(LANES, 0, 40), []);
}

#[test]
fn an_index_below_zero_is_shown_as_negative() {
    assert_eq!(overrun(BEFORE, 1, 4).message, "`pointer[-1]` is out of bounds: the edge has 40 elements");
    assert_eq!(reach(BEFORE, 0, 4), []);
}

#[test]
fn strided_lanes_report_the_first_that_is_outside() {
    let finding = overrun(STRIDED, 1, 20);
    assert_eq!((finding.element, finding.access.worker), (Some(40), Some(3)));
    assert_eq!(reach(STRIDED, 0, 14), []);
}

#[test]
fn each_row_has_its_own_bounds() {
    let finding = overrun(ROW, 0, 4);
    assert_eq!((finding.field, finding.row, finding.element), (Some("rows"), Some(0), Some(3)));
    assert_eq!(finding.message, "`rows[0][3]` is out of bounds: the row has 3 elements");
    assert_eq!(reach(ROW, 1, 5), []);
}

#[test]
fn a_table_of_rows_has_bounds() {
    let finding = overrun(ROW, 2, 1);
    assert_eq!((finding.field, finding.row, finding.element), (Some("rows"), Some(2), None));
    assert_eq!(finding.message, "`rows[2]` is out of bounds: the edge has 2 rows");
}

#[test]
fn a_view_has_bounds_within_its_edge() {
    assert_eq!(overrun(VIEW, 4, 3).message, "index 2, at `pointer[6]`, is out of bounds: the view has 2 elements");
    assert_eq!(reach(VIEW, 4, 2), []);
}

#[test]
fn a_wide_element_must_be_wholly_inside() {
    assert_eq!(overrun(PAIRS, 1, 19).element, Some(39));
    assert_eq!(reach(PAIRS, 0, 19), []);
}

#[test]
fn a_pointer_past_the_end_is_legal_until_it_is_used() {
    assert_eq!(reach(VIEW, 39, 1), []);
    assert_eq!(overrun(LANES, 100, 1).element, Some(100));
    for pixels in 0..WORKERS {
        let image = Binding::named("NormaliseImage<float,float>").unwrap().set("in", vec![1.0; 3 * pixels]);
        let image = image.set("scales", [1.0; 3]).set("offsets", [0.0; 3]).set("inScale", 1);
        assert_eq!(kinds(image.set("packedNPixels", pixels)), []);
    }
}
