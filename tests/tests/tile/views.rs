//! Parts of an edge, and the same bytes as other types.

use vertex_runtime::{
    finding::{Kind, Severity},
    prelude::*,
    tile::MistakeKind,
};

use crate::{
    faulty::{AddPair, ClearPair},
    outcome::{findings, findings_on, halves, kinds, line_of, only},
};

#[test]
fn a_pair_in_an_odd_cell_of_nine_floats_is_misaligned() {
    let clear = |cell| ClearPair::binding().cells([1.0; 27]).cell(cell);
    let finding = only(Kind::Misaligned, findings(clear(1)));
    assert_eq!((finding.severity, finding.field, finding.element), (Severity::Error, Some("cells"), Some(9)));
    assert!(finding.message.contains("byte offset 36") && finding.message.contains("alignment 8"), "{finding}");
    assert_eq!(line_of(&finding.access), "pairs[0] = Float2::splat(0.0);");
    assert_eq!(kinds(clear(2)), []);
}

#[test]
fn an_alignment_that_is_not_declared_is_luck_or_an_error() -> Result<(), Error> {
    let mut tile = Tile::default();
    let x = tile.place(&halves([1.0, 2.0, 4.0]))?;
    let (aligned, shifted) = (x.slice(0..2), x.slice(1..3));

    let lucky = tile.bind(AddPair::<2>::binding().x(aligned))?;
    assert_eq!(only(Kind::LuckyAlignment, tile.run(&lucky)?.warnings).field, Some("x"));
    assert_eq!(tile.read(lucky.sum), halves([3.0]));
    only(Kind::Misaligned, findings_on(&mut tile, AddPair::<2>::binding().x(shifted)));

    assert_eq!(findings_on(&mut tile, AddPair::<4>::binding().x(aligned)), []);
    assert_eq!(tile.bind(AddPair::<4>::binding().x(shifted)).unwrap_err().mistakes[0].kind, MistakeKind::Alignment);
    Ok(())
}

/// It has a byte of padding after `tag`.
#[derive(Clone, Copy, Plain)]
#[repr(C)]
struct Particle {
    position: Float2,
    tag: u8,
    bounces: u16,
    speed: f32,
}

#[vertex]
struct Advance {
    #[edge(align = 8)]
    bytes: InOut<[u8]>,
    offset: usize,
}

#[vertex]
impl Advance {
    fn compute(&self) {
        let particles = self.bytes[self.offset..].cast::<Particle>();
        for (i, old) in particles.iter().enumerate() {
            particles[i] = Particle { position: old.position + old.speed, bounces: old.bounces + 1, ..old };
        }
    }
}

fn particle(position: [f32; 2], bounces: u8, speed: f32) -> Vec<u8> {
    [position[0].to_le_bytes(), position[1].to_le_bytes(), [7, 0xEE, bounces, 0], speed.to_le_bytes()].concat()
}

#[test]
fn a_struct_is_read_and_written_in_its_c_layout() -> Result<(), Error> {
    let mut tile = Tile::default();
    let bytes = [particle([1.0, 2.0], 0, 0.5), particle([3.0, 4.0], 9, -1.0)].concat();
    let launch = tile.bind(Advance::binding().bytes(bytes).offset(0))?;
    assert_eq!(tile.run(&launch)?.warnings, []);
    assert_eq!(tile.read(launch.bytes), [particle([1.5, 2.5], 1, 0.5), particle([2.0, 3.0], 10, -1.0)].concat());
    Ok(())
}

#[test]
fn a_struct_is_checked_as_its_fields_would_be() {
    assert_eq!(kinds(Advance::binding().bytes([0; 24]).offset(8)), []);
    assert_eq!(kinds(Advance::binding().bytes([0; 24]).offset(4)), [Kind::Misaligned; 2]);
    assert_eq!(kinds(Advance::binding().bytes(Unwritten(16)).offset(0)), [Kind::UnwrittenRead]);
    assert_eq!(
        kinds(Advance::binding().bytes(particle([f32::MAX; 2], 0, f32::MAX)).offset(0)),
        [Kind::NonFinite, Kind::Overflow]
    );
}

/// Puts each view of twelve halves in a row of its own.
#[vertex]
struct Views {
    #[edge(layout = OnePtr, align = 8, len = 12)]
    x: Input<[Half]>,
    #[edge(len = 7)]
    #[rows(align = 8, len = 4)]
    out: Rows<Output<[Half]>>,
}

#[vertex]
impl Views {
    fn compute(&self) {
        for (i, value) in self.x[2..6].iter().rev().enumerate() {
            self.out[0][i] = value;
        }
        lanes(4).each(|i| {
            self.out[1][i] = self.x[..9].skip(2)[1..][i + 1];
            self.out[2][i] = self.x[3 * i + 1];
            self.out[3][i] = self.x.padded::<3, 4>()[i + 4];
            self.out[4][i] = self.x[i];
        });
        lanes(2).each(|i| self.out[4][2 * i] = self.x[i + 10]);
        let (pairs, quads) = (self.x.cast::<Half2>(), self.x.cast::<Half4>());
        self.out[5].cast::<Half4>()[0] = quads[2] - quads[0] * Half::from_f32(2.0);
        let out = self.out[6].cast::<Half2>();
        out[0] = pairs[1] * pairs[2];
        out[1] = (pairs[5].cast::<f32>() / 2.0).cast();
    }
}

#[test]
fn views_reach_the_elements_that_pointers_would() -> Result<(), Error> {
    let expected = [
        [5.0, 4.0, 3.0, 2.0],
        [4.0, 5.0, 6.0, 7.0],
        [1.0, 4.0, 7.0, 10.0],
        [3.0, 4.0, 5.0, 0.0],
        [10.0, 1.0, 11.0, 3.0],
        [8.0, 7.0, 6.0, 5.0],
        [8.0, 15.0, 5.0, 5.5],
    ];
    for mode in [Mode::Checked, Mode::Fast] {
        let mut tile = Tile::default().with(mode);
        let launch = tile.bind(Views::binding().x(halves::<12>(std::array::from_fn(|i| i as f32))))?;
        assert_eq!(tile.run(&launch)?.warnings, []);
        assert_eq!(launch.out.iter().map(|&row| tile.read(row)).collect::<Vec<_>>(), expected.map(halves));
    }
    Ok(())
}
