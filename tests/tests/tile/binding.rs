//! Binding by type and by name, and all that it refuses.

use vertex_runtime::{
    half::f16,
    prelude::*,
    tile::{BindError, MistakeKind},
};

use crate::{faulty::Total, outcome::halves};

/// Picks the last element of a matrix, and scales it.
#[vertex(requires(num_columns % 4 == 0, num_rows > 0), cycles = num_rows * num_columns)]
struct Corner {
    #[edge(layout = OnePtr, align = 8, len = num_rows * num_columns)]
    matrix: Input<[u8]>,
    #[edge(len = 2)]
    #[rows(len = row + 1)]
    factors: Rows<Input<[Half]>>,
    #[edge(len = num_columns / 4)]
    out: Output<[f32]>,
    #[state(stored = u16)]
    num_rows: usize,
    #[state(stored = u16)]
    num_columns: usize,
}

#[vertex]
impl Corner {
    fn compute(&self) {
        let last = f32::from(self.matrix[self.num_rows * self.num_columns - 1]);
        for i in 0..self.out.len() {
            self.out[i] = last * self.factors[1][1].widen();
        }
    }
}

fn sized(rows: usize, columns: usize) -> Binding {
    let binding = Binding::named("Corner").unwrap().set("factors", [vec![1.0], vec![2.0, 0.5]]);
    binding.set("matrix", vec![6_u8; rows * columns]).set("numRows", rows).set("num_columns", columns)
}

fn valid() -> Binding {
    sized(2, 4)
}

#[track_caller]
fn refusal(binding: Binding) -> BindError {
    Tile::default().bind(binding).unwrap_err()
}

/// Asserts that the binding has this mistake and no other.
#[track_caller]
fn refused(binding: Binding, kind: MistakeKind, text: &str) {
    let mistakes: Vec<_> = refusal(binding).mistakes.iter().map(|it| (it.kind, it.to_string())).collect();
    assert_eq!(mistakes, [(kind, text.to_owned())]);
}

#[test]
fn by_type_and_by_name_agree() -> Result<(), Error> {
    let mut tile = Tile::default();
    let factors = [vec![f16::ONE], vec![f16::ONE, f16::from_f32(0.5)]];
    let typed = tile.bind(Corner::binding().matrix([6; 8]).factors(factors).num_rows(2).num_columns(4))?;
    let named = tile.bind(valid())?;
    assert_eq!(tile.run(&typed)?, tile.run(&named)?);
    assert_eq!(tile.read(typed.out), [3.0]);
    assert_eq!(tile.read(named.buffer::<f32>("out")?), [3.0]);
    assert!(named.buffer::<u32>("out").is_err() && named.rows::<f32>("out").is_err());
    Ok(())
}

#[test]
fn counts_stored_in_16_bits_multiply_past_65535() -> Result<(), Error> {
    let mut tile = Tile::default();
    let mut matrix = vec![0_u8; 300 * 400];
    matrix[300 * 400 - 1] = 8;
    let launch = tile.bind(sized(300, 400).set("matrix", matrix))?;
    assert_eq!(tile.run(&launch)?.cycles, Some(120_000));
    assert_eq!(tile.read(launch.buffer::<f32>("out")?), [4.0; 100]);
    Ok(())
}

#[test]
fn a_count_must_fit_its_storage() {
    assert!(Tile::default().bind(sized(65_535, 4)).is_ok());
    let needs = "needs a whole number from 0 to 65535 (unsigned short)";
    refused(sized(65_536, 4), MistakeKind::Range, &format!("`numRows`: given 65536; {needs}"));
    refused(valid().set("numRows", -1), MistakeKind::Range, &format!("`numRows`: given -1; {needs}"));
    refused(valid().set("numRows", 1.5), MistakeKind::Range, &format!("`numRows`: given 1.5; {needs}"));
}

#[test]
fn a_field_must_be_given_and_must_exist() {
    let total = || Binding::named("Total").unwrap().set("clear", true);
    refused(total(), MistakeKind::Missing, "`x`: given nothing; needs a vector of float");
    let unknown = "`matrx`: given a field that the vertex does not have; needs a field that it has, such as `matrix`";
    refused(valid().set("matrx", 1), MistakeKind::Unknown, unknown);
}

#[test]
fn elements_and_nesting_must_match() {
    refused(valid().set("matrix", [0_i32; 8]), MistakeKind::ElementType, "`matrix`: given int; needs unsigned char");
    refused(valid().set("matrix", [[0_u8; 8]]), MistakeKind::Nesting, "`matrix`: given rows; needs one vector");
    refused(valid().set("factors", [1.0]), MistakeKind::Nesting, "`factors`: given one vector; needs rows");
}

#[test]
fn lengths_must_meet_their_contracts() {
    let short = "`matrix`: given 7 elements; needs 8 (len = num_rows * num_columns)";
    refused(valid().set("matrix", [0_u8; 7]), MistakeKind::Length, short);
    refused(valid().set("factors", [[1.0]]), MistakeKind::Length, "`factors`: given 1 row; needs 2 (len = 2)");
    let row = "`factors.1`: given 1 element; needs 2 (len = row + 1)";
    refused(valid().set("factors", [[1.0], [1.0]]), MistakeKind::Length, row);
}

#[test]
fn requirements_must_hold() {
    refused(sized(2, 6), MistakeKind::Requirement, "`numColumns`: given numColumns = 6; needs `num_columns % 4 == 0`");
}

#[test]
fn a_table_of_rows_counts_towards_its_field_when_the_tile_is_full() {
    let binding = || codelets::scalar_multiply::ScalarMultiply2DInplace::binding().in2([2.0]).tolerance(0.0);
    let bind = |rows| Tile::default().bind(binding().in1_out(vec![Vec::<Half>::new(); rows]));
    assert_eq!(
        bind(80_000).err().unwrap().mistakes[0].to_string(),
        "`in1Out`: given 640020 bytes in all, 640000 of them in `in1Out` and its table of 80000 rows; \
         needs 1044 fewer, since 638976 are free on this ipu2 tile"
    );
    assert!(bind(79_000).is_ok());
}

#[test]
fn data_must_fit_the_tile() {
    let total = |kib: usize| Total::binding().x(vec![0.0; kib * 256]).clear(true);
    let error = Tile::default().bind(total(700)).unwrap_err();
    assert_eq!((error.mistakes[0].kind, error.mistakes[0].field.as_deref()), (MistakeKind::Memory, Some("x")));
    assert!(error.to_string().contains("716800") && error.to_string().contains("638976"), "{error}");
    assert!(Tile::default().bind(total(623)).is_ok());
    assert!(Tile::new(Target::Ipu1).bind(total(257)).is_err());
    assert_eq!(refusal(valid().set("out", Unwritten(usize::MAX))).mistakes[0].kind, MistakeKind::Length);
}

#[test]
fn all_mistakes_come_at_once_and_take_no_memory() -> Result<(), Error> {
    let mut tile = Tile::default();
    let matrix = tile.place(&[0_u8; 13])?.slice(1..13);
    let binding = sized(1, 6).set("matrix", matrix).set("factors", [halves([1.0; 2]); 2]);
    let free = tile.reserve::<u8>(1)?;
    tile.free(free)?;
    insta::assert_snapshot!(tile.bind(binding.set("out", [0_u32]).set("rows", 1)).unwrap_err());
    assert_eq!(tile.reserve::<u8>(1)?, free);
    Ok(())
}
