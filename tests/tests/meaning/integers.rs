//! Integer overflow is the same located error in every profile, and `usize` has 32 bits.

use vertex_runtime::{finding::Kind, prelude::*, tile::Bindable};

use crate::fixtures::{clean, kinds, only, source_at};

#[vertex]
fn doubled<T: Integer>(value: T) -> T {
    value + value
}

struct Counter(i32);

impl Counter {
    #[vertex]
    fn add(&mut self, amount: i32) -> Self {
        self.0 += amount;
        Self(self.0)
    }
}

bodies! {
    fn add_in_marked_method(this, x: i32, y: i32) {
        y[0] = Counter(x[0]).add(x[1]).0;
    }
    fn add(this, x: i32, y: i32) {
        y[0] = x[0] + x[1];
    }
    fn add_in_place(this, x: i32, y: i32) {
        y[0] += x[0];
    }
    fn add_in_local(this, x: i32, y: i32) {
        let mut total = y[0];
        total += x[0];
        y[0] = total;
    }
    fn add_by_iterator(this, x: i32, y: i32) {
        y[0] = x.iter().sum();
    }
    fn add_by_reference(this, x: i32, y: i32) {
        y[0] = [x[0]].iter().map(|value| value + value).next().unwrap_or(0);
    }
    fn add_in_lanes(this, x: i32, y: i32) {
        lanes(1).each(|i| y[i] += x[i]);
    }
    fn sum_in_lanes(this, x: i32, y: i32) {
        y[0] = lanes(x.len()).sum(|i| x[i]);
    }
    fn sum_by_team(this, x: i32, y: i32, team: Team) {
        let sums = team.sum(x.len(), |i| x[i]);
        team.leader(|| y[0] = sums.of(0));
    }
    fn add_in_generic_helper(this, x: i32, y: i32) {
        y[0] = doubled(x[0]);
    }
    fn add_in_nested_function(this, x: i32, y: i32) {
        fn twice(value: i32) -> i32 {
            2 * value
        }
        y[0] = twice(x[0]);
    }
    fn add_wrapping(this, x: i32, y: i32) {
        y[0] = x[0].wrapping_add(x[1]);
        lanes(1..2).each(|i| y[i] = x[i].wrapping_add(x[0]));
    }
    fn less_one_in_tail(this, x: u32, y: u32) {
        lanes(y.len()).each(|i| y[i] -= 1);
    }
    fn sixth(this, x: u32, y: u32) {
        y[0] = (x[0] * 0xAAAB) >> 18;
    }
    fn sixth_of_count(this, x: u32, y: u32) {
        y[0] = ((x[0] as usize * 0xAAAB) >> 18) as u32;
    }
    fn bucket(this, x: u32, y: u32) {
        let key = x[0] as usize;
        y[0] = (key.wrapping_mul(2654435761) % 1000) as u32;
        y[1] = (usize::wrapping_sub(key, 8) / 2) as u32;
        y[2] = ((key << 30) >> 30) as u32;
        y[3] = (!key >> 28) as u32;
        y[4] = (usize::MAX >> 31) as u32 + key.leading_zeros();
        y[5] = key.checked_mul(1 << 30).map_or(0, |_| 1);
    }
    fn others(this, x: i32, y: i32) {
        let value = y[0];
        y[0] = match x[0] {
            0 => -value,
            1 => value.abs(),
            2 => value / -1,
            3 => value.pow(2),
            4 => 1 << (value >> 26).unsigned_abs(),
            _ => value - 1,
        };
    }
}

const BIG: i32 = 2_000_000_000;

#[test]
fn a_sum_that_does_not_fit_is_an_error_however_it_is_written() {
    let bodies = [
        add,
        add_in_place,
        add_in_local,
        add_by_iterator,
        add_by_reference,
        add_in_lanes,
        sum_in_lanes,
        sum_by_team,
        add_in_generic_helper,
        add_in_nested_function,
        add_in_marked_method,
    ];
    for body in bodies {
        let error = only(Kind::IntegerOverflow, body(&[BIG; 2], &[BIG]));
        assert!(error.access.location.unwrap().file.ends_with("integers.rs"), "{error}");
        assert_eq!(clean::<i32>(body(&[BIG / 2; 2], &[BIG / 2])), [BIG]);
    }
}

#[test]
fn the_error_has_the_operands_and_the_place() {
    let error = only(Kind::IntegerOverflow, sixth(&[98_304], &[0]));
    assert_eq!(error.message, "98304 * 43691 overflows `u32`");
    assert!(source_at(&error.access).starts_with("x[0] * 0xAAAB"));
    assert_eq!(clean::<u32>(sixth(&[98_303], &[0])), [16_383]);
}

#[test]
fn wrapping_is_legal_where_it_is_asked_for() {
    assert_eq!(clean::<i32>(add_wrapping(&[BIG; 2], &[0; 2])), [BIG.wrapping_add(BIG); 2]);
}

#[test]
fn lanes_do_not_overflow_where_the_plain_loop_would_not() {
    let alternating: Vec<i32> = (0..192).map(|at| if at % 2 == 0 { BIG } else { -BIG }).collect();
    for body in [sum_in_lanes, sum_by_team] {
        assert_eq!(clean::<i32>(body(&alternating, &[1])), [0]);
    }
    assert_eq!(clean::<u32>(less_one_in_tail(&[], &[1; 3])), [0; 3]);
    only(Kind::IntegerOverflow, less_one_in_tail(&[], &[1, 1, 0]));
}

#[test]
fn a_usize_has_32_bits() {
    only(Kind::IntegerOverflow, sixth_of_count(&[98_304], &[0]));
    assert_eq!(clean::<u32>(sixth_of_count(&[98_303], &[0])), [16_383]);
    assert_eq!(clean::<u32>(bucket(&[7], &[0; 6])), [143, u32::MAX / 2, 3, 15, 30, 0]);
}

#[test]
fn every_operation_that_can_overflow_is_checked() {
    for operation in 0..6 {
        assert_eq!(kinds(others(&[operation], &[i32::MIN])), [Kind::IntegerOverflow], "{operation}");
        assert_eq!(kinds(others(&[operation], &[-46_340])), [], "{operation}");
    }
}

#[vertex(cycles = 3 * (x.len() - 1), requires(width * 2 - 2 < 1000))]
struct Estimated {
    x: Input<[f32]>,
    width: usize,
}

#[vertex]
impl Estimated {
    fn compute(&self) {}
}

#[test]
fn a_contract_that_overflows_refuses_the_binding() {
    let bind = |len, width| Tile::default().bind(Estimated::binding().x(vec![0.0; len]).width(width).into_binding());
    assert_eq!(bind(1, 1).unwrap().cycles(), Some(0));
    assert!(
        bind(0, 1).unwrap_err().to_string().contains("`cycles = 3 * (x.len() - 1)` can be computed (0 - 1 overflows")
    );
    assert!(bind(1, 0).unwrap_err().to_string().contains("0 - 2 overflows"));
}

#[vertex]
struct Sized32 {
    x: f32,
    least: i32,
    #[edge(len = 5)]
    out: Output<[i64]>,
}

#[vertex]
impl Sized32 {
    fn compute(&self) {
        let least = self.least as isize;
        self.out[0] = self.x as usize as i64;
        self.out[1] = -self.x as isize as i64;
        self.out[2] = (least | !least).trailing_ones().into();
        self.out[3] = least.saturating_neg() as i64;
        self.out[4] = least.checked_div(-1).map_or(7, |quotient| quotient as i64);
    }
}

#[test]
fn floats_saturate_and_signed_sizes_end_at_32_bits() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(Sized32::binding().x(5e9).least(i32::MIN))?;
    tile.run(&launch)?;
    assert_eq!(tile.read(launch.out), [u32::MAX.into(), i32::MIN.into(), 32, i32::MAX.into(), 7]);
    Ok(())
}
