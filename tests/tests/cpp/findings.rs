//! Each kind of finding, at its own line, and the legal twin that does not raise it.

use vertex_runtime::{
    finding::{Finding, Kind, Severity},
    prelude::*,
};

use crate::{binding, tile};

const SOURCE: &str = include_str!("codelets/faults.cpp");

fn findings(class: &str, fault: u32, mode: Mode) -> Vec<Finding> {
    let counting = || (1..=12).map(|value| value as f32).collect::<Vec<_>>();
    let binding = binding(&["faults.cpp"], &format!("faults::{class}")).set("fault", fault);
    let binding = match class {
        "DroppedTail" => binding.set("out", Unwritten(4)),
        "StaleOutput" => binding.set("out", [1.0]),
        "StateRace" => binding.set("last", 0),
        _ => binding
            .set("x", counting())
            .set("y", counting())
            .set("h", counting().into_iter().map(Half::from_f32).collect::<Vec<_>>())
            .set("odd", [1.0, 2.0, 3.0])
            .set("rows", [[1.0, 2.0], [3.0, 4.0]])
            .set("scratch", Unwritten(12))
            .set("pair", [1_u32, 2]),
    };
    let mut tile = tile(mode);
    let launch = tile.bind(binding).unwrap();
    tile.run(&launch).map_or_else(|fault| fault.findings, |report| report.warnings)
}

/// A mistake that stops the launch is found in fast mode too. Any other passes there.
fn assert_found(class: &str, kind: Kind, stops: bool, says: &str) {
    let line = SOURCE.lines().position(|line| line.ends_with(&format!("// {class}"))).unwrap() as u32 + 1;
    for mode in crate::MODES {
        assert_eq!(findings(class, 0, mode), [], "the legal twin, in {mode} mode");
        let found = findings(class, 1, mode);
        if mode == Mode::Fast && !stops {
            assert_eq!(found, []);
            continue;
        }
        let [finding] = &found[..] else { panic!("in {mode} mode: {found:#?}") };
        let (location, text) = (finding.access.location.unwrap(), finding.to_string());
        assert_eq!((finding.kind, location.line), (kind, line), "{text}");
        assert!(location.file.ends_with("codelets/faults.cpp"), "{text}");
        assert!(text.contains(says) && text.contains(&format!("// {class}")), "{text}");
        assert!(!stops || finding.severity == Severity::Error, "{text}");
    }
}

macro_rules! cases {
    ($($test:ident: $class:ident, $kind:ident, $stops:literal, $says:literal;)*) => {$(
        #[test]
        #[ignore = "needs clang"]
        fn $test() {
            assert_found(stringify!($class), Kind::$kind, $stops, $says);
        }
    )*};
}

cases! {
    read_past_end: ReadPastEnd, OutOfBounds, true, "`x[12]` is out of bounds: the edge has 12 elements";
    read_before_start: ReadBeforeStart, OutOfBounds, true, "`x[-1]`";
    write_through_cast: WriteThroughCast, OutOfBounds, true, "`y[12]`";
    missing_row: MissingRow, OutOfBounds, true, "`rows[2]` is out of bounds: the edge has 2 rows";
    into_next_row: IntoNextRow, OutOfBounds, true, "`rows[0][2]`";
    in_library: InLibrary, OutOfBounds, true, "`y[12]`";
    long_memset: LongMemset, OutOfBounds, true, "`y[12]`";
    past_state_array: PastStateArray, OutOfBounds, true, "`pair[2]`";
    past_local: PastLocal, OutOfBounds, true, "local variable has 16 bytes";
    past_lent_local: PastLentLocal, OutOfBounds, true, "local variable has 16 bytes";
    past_global: PastGlobal, OutOfBounds, true, "`table` has 12 bytes";
    past_last_lane: PastLastLane, OutOfBounds, true, "2 lanes";
    wild_pointer: WildPointer, OutOfBounds, true, "0x12345678";
    null_pointer: NullPointer, OutOfBounds, true, "null pointer";
    dangling: Dangling, OutOfBounds, true, "has returned";
    through_integer: ThroughInteger, OutOfBounds, true, "`y[12]`";
    null_function: NullFunction, OutOfBounds, true, "not to a function";
    writes_input: WritesInput, ReadOnlyWrite, true, "`x[0]`";
    wide_over_read: WideOverRead, OverRead, false, "2 bytes past the end of `odd`";
    pipelined_over_read: PipelinedOverRead, OverRead, false, "4 bytes past the end of `x`";
    far_over_read: FarOverRead, OutOfBounds, true, "`odd[14]`";
    unwritten_read: UnwrittenRead, UnwrittenRead, false, "`scratch[1]`";
    dropped_tail: DroppedTail, UnwrittenOutput, false, "`out[3]`";
    stale_output: StaleOutput, StaleOutput, false, "`out`";
    write_race: WriteRace, WriteRace, false, "`y[0]`";
    state_race: StateRace, WriteRace, false, "`last`";
    read_race: ReadRace, ReadRace, false, "`y[1]`";
    word_race: WordRace, WordRace, false, "VectorLayout";
    late_write_race: LateWriteRace, WriteRace, false, "`y[6]`";
    late_read_race: LateReadRace, ReadRace, false, "worker 1 reads `y[0]`, which worker 0 writes";
    read_then_race: ReadThenRace, ReadRace, false, "worker 0 reads `y[9]`, which worker 5 writes";
    late_word_race: LateWordRace, WordRace, false, "share a 32-bit word";
    late_unwritten_read: LateUnwrittenRead, UnwrittenRead, false, "`scratch[11]`";
    non_finite: NonFinite, NonFinite, false, "inf is stored in `y[3]`";
    underflow: Underflow, Underflow, false, "subnormal";
    same_value: SameValue, SameValue, false, "`y[0]`";
    misaligned: Misaligned, Misaligned, false, "alignment 8";
    lucky_alignment: LuckyAlignment, LuckyAlignment, false, "only promises 4";
    half_overflow: HalfOverflow, Overflow, false, "72000";
    half_invalid: HalfInvalid, InvalidOperation, false, "NaN";
    float_division: FloatDivision, DivisionByZero, false, "zero";
    integer_division: IntegerDivision, DivisionByZero, true, "an integer is divided by zero";
    least_over_minus_one: LeastOverMinusOne, IntegerOverflow, true, "signed division";
    signed_overflow: SignedOverflow, IntegerOverflow, false, "signed addition";
    wide_shift: WideShift, IntegerOverflow, false, "shift";
    in_double: InDouble, DoublePrecision, false, "0.5f";
    assertion: Assertion, Panic, true, "the assertion `fault == 0` fails";
    returns_false: ReturnsFalse, ReturnedFalse, true, "worker 5";
    recursion: Recursion, StackOverflow, true, "stack";
    huge_local: HugeLocal, StackOverflow, true, "stack";
    spin: Spin, AccessBudget, true, "spin";
    heap: Heap, HeapAllocation, true, "operator new";
    assembly: Assembly, Unsupported, true, "inline assembly";
    undefined: Undefined, Unsupported, true, "`faults::elsewhere(float)`, which has no definition";
    atomic: Atomic, Unsupported, true, "atomic";
}
