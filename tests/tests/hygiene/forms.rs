//! The less usual ways to write a struct, an `impl` and a body.

use vertex_runtime::prelude::*;

#[vertex]
#[derive(Debug)]
struct Nothing;

#[vertex]
impl Nothing {
    #[cfg(not(test))]
    fn compute(&self, worker: usize) -> bool {
        worker > 9
    }

    #[cfg(test)]
    #[expect(clippy::unused_self, clippy::missing_const_for_fn)]
    fn compute(&self) -> bool {
        true
    }
}

#[test]
fn a_vertex_can_have_no_fields_and_a_compute_for_each_cfg() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(Nothing::binding())?;
    assert_eq!(tile.run(&launch)?.warnings, []);
    Ok(())
}

#[vertex(instances([f32, i32], 2), requires({ let x = x.len(); x > 0 }, match row { 0 => false, new => new < 9 }, new > 0))]
#[derive(Debug)]
struct Special<T: Number = f32, const N: usize = 2> {
    #[edge(len = N)]
    x: InOut<[T]>,
    row: usize,
    new: u8,
}

#[vertex]
impl<const LEN: usize> Special<f32, LEN> {
    fn compute(&self) {
        self.x[LEN - 1] = -self.x[0];
    }
}

#[vertex]
impl Special<i32, 2> {
    const LAST: usize = 1;

    fn compute(&self) {
        match self.row {
            Self::LAST => self.x[Self::LAST] = !self.x[0],
            _ => unreachable!("{}", self.x[0]),
        }
    }
}

#[test]
fn each_instance_can_have_an_impl_of_its_own() -> Result<(), Error> {
    let mut tile = Tile::default();
    let floats = tile.bind(<Special>::binding().x([2.0; 2]).row(1).new(1))?;
    let integers = tile.bind(Special::<i32>::binding().x([2; 2]).row(1).new(1))?;
    assert_eq!([tile.run(&floats)?.warnings, tile.run(&integers)?.warnings], [[], []]);
    assert_eq!((tile.read(floats.x), tile.read(integers.x)), (vec![2.0, -2.0], vec![2, -3]));
    assert!(tile.bind(<Special>::binding().x([2.0; 2]).row(1).new(0)).is_err());
    Ok(())
}

#[test]
fn a_vertex_can_be_local_and_use_any_control_flow() -> Result<(), Error> {
    #[vertex]
    struct Local {
        x: InOut<[u32]>,
    }

    #[vertex]
    impl Local {
        fn compute(&self) {
            let steps: [fn(u32) -> u32; 2] = [|value| value + 1, |value| value * 2];
            let found = 'search: {
                for (i, value) in self.x.iter().enumerate() {
                    if value == 0 {
                        break 'search Some(i);
                    }
                }
                None
            };
            let Some(i) = found else { return };
            if let Some(total) = self.total(i) {
                self.x[i] = steps[1](steps[0](total));
            }
        }

        #[inline(never)]
        fn total(&self, count: usize) -> Option<u32> {
            let Some(last) = count.checked_sub(1) else { return Some(0) };
            self.total(last)?.checked_add(self.x[last])
        }
    }

    let mut tile = Tile::default();
    let launch = tile.bind(Local::binding().x([3, 4, 0, 0]))?;
    assert_eq!(tile.run(&launch)?.warnings, []);
    assert_eq!(tile.read(launch.x), [3, 4, 16, 0]);
    Ok(())
}
