//! Type, bool, integer and enum parameters, and what can depend on them.

use vertex_runtime::{descriptor::Role, numbers::ElementType, prelude::*, registry};

#[vertex(name = "demo::Operation")]
#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Add = 4,
    TakeAway,
}

#[vertex(
    name = "demo::Step",
    instances([Add, Operation::TakeAway], i32, [true, false], [1, 3]),
    except(Add, _, _, 3),
    except(TakeAway, _, false, _),
    except(TakeAway, _, _, 1),
    cycles = if OP == Operation::Add { 1 } else { 2 }
)]
struct Step<const OP: Operation, T, const KEEPS: bool, const TIMES: u8>
where
    T: Number,
{
    #[edge(layout = OnePtr, len = count, align = if matches!(OP, Operation::Add) { 4 } else { 16 })]
    x: InOutIf<KEEPS, [T]>,
    #[state(stored = If<KEEPS, u8, u32>)]
    count: usize,
    by: T,
}

#[vertex]
impl<const OP: Operation, T: Number, const KEEPS: bool, const TIMES: u8> Step<OP, T, KEEPS, TIMES> {
    fn compute(&self) {
        for i in 0..self.count {
            let start = if KEEPS { self.x[i] } else { T::ZERO };
            self.x[i] = (0..TIMES).fold(start, |value, _| apply::<OP, T>(value, self.by));
        }
    }
}

#[vertex]
fn apply<const OP: Operation, T: Number>(a: T, b: T) -> T {
    match OP {
        Operation::Add => a + b,
        Operation::TakeAway => a - b,
    }
}

#[test]
fn a_product_has_all_that_is_not_excepted() {
    let names: Vec<_> = registry::matching("demo::Step").unwrap().iter().map(|instance| instance.name()).collect();
    let expected = ["ADD,int,false,1", "ADD,int,true,1", "TAKE_AWAY,int,true,3"];
    assert_eq!(names, expected.map(|arguments| format!("demo::Step<demo::Operation::{arguments}>")));
}

#[test]
fn direction_storage_and_alignment_follow_the_parameters() {
    let declared = |name| {
        let fields = registry::find(name).unwrap().descriptor().fields;
        (fields[0].role, fields[0].outer.align, fields[1].element)
    };
    assert_eq!(declared("Step<Add,i32,false,1>"), (Role::Output, 4, ElementType::U32));
    assert_eq!(declared("Step<TakeAway,i32,true,3>"), (Role::InOut, 16, ElementType::U8));
}

#[test]
fn the_body_follows_the_parameters() -> Result<(), Error> {
    let cases = [("Step<Add,int,false,1>", 2, 1), ("Step<Add,int,true,1>", 12, 1), ("Step<TakeAway,int,true,3>", 4, 2)];
    for (name, result, cycles) in cases {
        let mut tile = Tile::default();
        let launch = tile.bind(Binding::named(name)?.set("x", [10]).set("count", 1).set("by", 2))?;
        assert_eq!(tile.run(&launch)?.cycles, Some(cycles));
        assert_eq!(tile.read(launch.buffer::<i32>("x")?), [result]);
    }
    Ok(())
}

#[test]
fn an_enum_is_given_by_type_as_its_discriminant() -> Result<(), Error> {
    let binding = Step::<{ Operation::TakeAway as u32 }, i32, true, 3>::binding().x([10]).count(1).by(1);
    let mut tile = Tile::default();
    let launch = tile.bind(binding)?;
    assert_eq!(tile.run(&launch)?.warnings, []);
    assert_eq!(tile.read(launch.x), [7]);
    Ok(())
}
