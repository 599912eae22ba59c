//! A crate that has the runtime under another name, and something else under the usual one.
#![forbid(unsafe_code)]

#[expect(unused_extern_crates)]
extern crate core as vertex_runtime;
extern crate vertex_runtime as ipu;

use ipu::{
    prelude::*,
    sweep::{Case, sweep},
};

#[vertex(crate = ipu)]
#[derive(Clone, Copy)]
enum End {
    Low,
}

#[derive(Clone, Copy, Plain)]
#[plain(crate = ipu)]
#[repr(C)]
struct Interval {
    low: u32,
    high: u32,
}

#[vertex(crate = ipu, instances(Low), generate = generate)]
struct Pick<const END: End> {
    #[edge(layout = OnePtr)]
    interval: Input<[u32]>,
    end: Output<u32>,
}

#[vertex(crate = ipu)]
impl<const END: End> Pick<END> {
    fn compute(&self) {
        match END {
            End::Low => self.end.set(first(self.interval).low),
        }
    }
}

#[vertex(crate = ipu)]
#[inline(never)]
fn first(words: ipu::field::Input<[u32], OnePtr>) -> Interval {
    words.cast::<Interval>()[0]
}

fn generate(case: &mut Case) {
    case.fill("interval", 2);
}

#[test]
fn every_attribute_takes_the_path_of_the_runtime() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(Binding::named("Pick<Low>")?.set("interval", [3_u32, 5]))?;
    tile.run(&launch)?;
    assert_eq!(tile.read(launch.buffer::<u32>("end")?), [3]);
    assert_eq!(sweep("Pick").unwrap().instances, 1);
    Ok(())
}
