//! Buffers and launches that are another tile's, or whose memory has been freed.

use std::panic::{AssertUnwindSafe, catch_unwind};

use vertex_runtime::{
    finding::Kind,
    memory::Buffer,
    prelude::*,
    tile::{MemoryError, MistakeKind},
};

use crate::outcome::only;

#[vertex]
struct Mirror {
    x: Input<[u32]>,
    #[edge(len = x.len())]
    y: Output<[u32]>,
    unused: Rows<Input<[u32]>>,
}

#[vertex]
impl Mirror {
    fn compute(&self) {
        lanes(self.x.len()).each(|i| self.y[i] = self.x[i]);
    }
}

/// A complete typed binding. Its type has no name that a function could return.
macro_rules! mirror {
    () => {
        Mirror::binding().x([1_u32, 2]).unused([[0_u32]])
    };
}

/// Checks that every use of `buffer` and of its slices is refused, with `cause` in the message.
#[track_caller]
fn refused_everywhere(tile: &mut Tile, buffer: Buffer<u32>, cause: &str) {
    for buffer in [buffer, buffer.slice(1..2), buffer.slice(0..0)] {
        let written = tile.write(buffer, &vec![9_u32; buffer.len()]);
        for outcome in [written, tile.free(buffer), tile.check(buffer), tile.try_read(buffer).map(drop)] {
            assert!(outcome.unwrap_err().to_string().contains(cause));
        }
        for (binding, field) in [(mirror!().x(buffer), "x"), (mirror!().unused([buffer]), "unused.0")] {
            let mistakes = tile.bind(binding).unwrap_err().mistakes;
            assert_eq!((mistakes.len(), mistakes[0].kind), (1, MistakeKind::Handle));
            assert!(mistakes[0].field.as_deref() == Some(field) && mistakes[0].given.contains(cause));
        }
        let panic = catch_unwind(AssertUnwindSafe(|| tile.read(buffer))).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains(cause));
        assert!(!tile.is_written(buffer));
    }
}

#[test]
fn another_tiles_buffer_is_refused() -> Result<(), Error> {
    let (mut tile, mut other) = (Tile::default(), Tile::default());
    let (own, foreign) = (tile.place(&[1_u32, 2])?, other.place(&[3_u32, 4])?);
    assert_eq!(own.address(), foreign.address());
    refused_everywhere(&mut tile, foreign, "another tile");
    assert_eq!((tile.try_read(own)?, other.try_read(foreign)?), (vec![1, 2], vec![3, 4]));
    Ok(())
}

#[test]
fn a_freed_buffer_is_refused_when_its_address_has_a_new_owner() -> Result<(), Error> {
    let mut tile = Tile::default();
    let old = tile.place(&[1_u32, 2])?;
    tile.free(old)?;
    let new = tile.place(&[3_u32, 4])?;
    assert_eq!(new.address(), old.address());
    refused_everywhere(&mut tile, old, "has been freed");
    tile.place(&[5_u32, 6])?;
    assert_eq!(tile.read(new), [3, 4]);
    Ok(())
}

#[test]
fn unbinding_ends_the_launchs_own_buffers_and_not_those_it_was_given() -> Result<(), Error> {
    let mut tile = Tile::default();
    let given = tile.place(&[1_u32, 2])?;
    let launch = tile.bind(mirror!().x(given))?;
    let (x, y, row, state) = (launch.x, launch.y, launch.unused[0], launch.as_ref().state());
    tile.unbind(launch);
    tile.place_at(y.address(), &[3_u32, 4])?;
    refused_everywhere(&mut tile, y, "has been freed");
    assert!(tile.check(row).is_err() && tile.check(state).is_err());
    assert_eq!(tile.read(x), [1, 2]);
    Ok(tile.free(x)?)
}

#[test]
fn only_a_whole_buffer_of_the_users_can_be_freed() -> Result<(), Error> {
    let mut tile = Tile::default();
    let (buffer, launch) = (tile.place(&[1_u32, 2])?, tile.bind(mirror!())?);
    for part in [0..1, 1..2, 0..0] {
        assert!(matches!(tile.free(buffer.slice(part)), Err(MemoryError::Partial { .. })));
    }
    for own in [*launch.x, *launch.y, *launch.as_ref().state()] {
        assert!(matches!(tile.free(own), Err(MemoryError::OwnedByLaunch { .. })));
    }
    let later = tile.place(&[7_u32; 2])?;
    tile.run(&launch)?;
    assert_eq!(tile.read(launch.y), [1, 2]);
    tile.unbind(launch);
    assert_eq!((tile.read(buffer), tile.read(later)), (vec![1, 2], vec![7, 7]));
    Ok(tile.free(buffer.slice(0..2))?)
}

#[test]
fn a_launch_never_touches_the_new_owner_of_a_freed_buffer() -> Result<(), Error> {
    for mode in [Mode::Checked, Mode::Fast] {
        let mut tile = Tile::default().with(mode);
        let (shared, unrelated) = (tile.place(&[0_u32; 2])?, tile.place(&[0_u32])?);
        let (reader, writer) = (tile.bind(mirror!().x(shared))?, tile.bind(mirror!().y(shared))?);
        tile.run(&writer)?;
        tile.free(unrelated)?;
        tile.run(&writer)?;
        tile.run(&reader)?;
        tile.free(shared)?;
        let new = tile.place_at(shared.address(), &[7_u32, 8])?;
        for _ in 0..2 {
            let finding = only(Kind::OutOfBounds, tile.run(&writer).unwrap_err().findings);
            assert!(finding.to_string().contains("the buffer of `y` has been freed"), "{finding}");
            assert_eq!(only(Kind::UnwrittenRead, tile.run(&reader).unwrap_err().findings).field, Some("x"));
        }
        assert_eq!(tile.read(reader.y), [1, 2]);
        tile.unbind(writer);
        assert_eq!(tile.read(new), [7, 8]);
    }
    Ok(())
}

#[test]
fn a_launch_faults_without_the_launch_that_owned_its_edge_and_on_another_tile() -> Result<(), Error> {
    let mut tile = Tile::default();
    let first = tile.bind(mirror!())?;
    let second = tile.bind(mirror!().x(first.y))?;
    tile.run(&first)?;
    tile.run(&second)?;
    let finding = only(Kind::OutOfBounds, Tile::default().run(&first).unwrap_err().findings);
    assert!(finding.message.contains("another tile"), "{finding}");
    tile.unbind(first);
    let third = tile.bind(mirror!())?;
    tile.run(&third)?;
    only(Kind::UnwrittenRead, tile.run(&second).unwrap_err().findings);
    Ok(())
}
