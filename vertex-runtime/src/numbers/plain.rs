//! Values that are only their bytes, and so can lie in tile memory.

use std::panic::RefUnwindSafe;

/// A value that is only its bytes, so that an edge can be [viewed](crate::field::Edge::cast) as a vector of them.
///
/// Derive it for a `#[repr(C)]` struct of such values.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[derive(Clone, Copy, Plain)]
/// #[repr(C)]
/// struct Account {
///     id: u32,
///     balance: u32,
/// }
///
/// #[vertex]
/// struct Deposit {
///     words: InOut<[u32]>,
/// }
///
/// #[vertex]
/// impl Deposit {
///     fn compute(&self) {
///         self.words.cast::<Account>()[1].balance += 5;
///     }
/// }
///
/// let mut tile = Tile::default();
/// let launch = tile.bind(Deposit::binding().words([1_u32, 10, 2, 20]))?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(launch.words), [1, 10, 2, 25]);
/// # Ok::<(), Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "tile memory cannot be viewed as `{Self}`",
    note = "use an element type, `Float2`, `Half2`, `Half4`, an array, or a `#[repr(C)]` struct with `#[derive(Plain)]`"
)]
pub trait Plain: Copy + RefUnwindSafe + 'static {
    /// The alignment that the tile needs to load or store one.
    const ALIGN: usize;

    /// Whether it has no padding.
    #[doc(hidden)]
    const IS_DENSE: bool = true;

    /// Decodes `size_of::<Self>()` little-endian bytes.
    fn read(bytes: &[u8]) -> Self;

    /// Encodes into `size_of::<Self>()` little-endian bytes.
    fn write(self, bytes: &mut [u8]);

    /// Passes each of its parts to `visit`, with its offset plus `offset`. Padding is not one.
    #[doc(hidden)]
    fn for_each_part(&self, offset: usize, visit: impl Fn(usize, Part) + Copy) {
        let mut bytes = vec![0; size_of::<Self>()];
        self.write(&mut bytes);
        bytes.iter().zip(offset..).for_each(|(byte, offset)| byte.for_each_part(offset, visit));
    }
}

/// A piece of a [`Plain`] value that the checker takes as one access. None crosses a word if the value is aligned.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// One, two or four bytes, in the low bits.
    #[expect(missing_docs, reason = "the variant says what they are")]
    Bits { bits: u32, width: usize },
    /// A float, which must be finite if it is stored.
    Float(f32),
}

impl<T: Plain, const N: usize> Plain for [T; N] {
    const ALIGN: usize = T::ALIGN;
    const IS_DENSE: bool = T::IS_DENSE;

    #[inline(always)]
    fn read(bytes: &[u8]) -> Self {
        std::array::from_fn(|at| T::read(&bytes[at * size_of::<T>()..]))
    }

    #[inline(always)]
    fn write(self, bytes: &mut [u8]) {
        for (at, value) in self.into_iter().enumerate() {
            value.write(&mut bytes[at * size_of::<T>()..]);
        }
    }

    #[inline(always)]
    fn for_each_part(&self, offset: usize, visit: impl Fn(usize, Part) + Copy) {
        for (at, value) in self.iter().enumerate() {
            value.for_each_part(offset + at * size_of::<T>(), visit);
        }
    }
}
