//! An edge whose type is known only at run time.

use std::fmt;

use super::{Frame, General, OutOfBounds, View, view::Traits};
use crate::{descriptor::Descriptor, execution::Site, numbers::Plain};

/// The bytes of one edge, row or piece of state, as a [`DynamicBody`](crate::vertex::DynamicBody) has them.
///
/// An access out of bounds stops the launch, by unwinding the body.
#[derive(Clone, Copy)]
pub struct RawEdge<'t>(View<General<'t>>);

impl fmt::Debug for RawEdge<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "RawEdge of {} bytes", self.bytes())
    }
}

impl<'t> RawEdge<'t> {
    pub(crate) fn new(
        frame: Frame<General<'t>>,
        descriptor: &Descriptor,
        position: usize,
        row: usize,
        site: Site,
    ) -> Self {
        let field = &descriptor.fields[position];
        let traits = Traits::of(frame.mode(), position, field.role, field.over_read);
        let view = match field.form.is_nested() {
            true => View::new(frame.rows(position), row, traits),
            false => View::new(frame, position, traits).filter(|_| row == 0),
        };
        Self(view.unwrap_or_else(|| OutOfBounds::row(position as u8, row, site)))
    }

    /// Its size in bytes.
    pub fn bytes(&self) -> usize {
        self.0.window.len::<u8>()
    }

    /// Loads a `T` from `offset` bytes into it.
    pub fn read<T: Plain>(&self, offset: usize, site: Site) -> T {
        self.at::<T>(offset).read(0, site)
    }

    /// Stores a `T` at `offset` bytes into it.
    ///
    /// # Panics
    /// If its field is an Input or constant state.
    pub fn write<T: Plain>(&self, offset: usize, value: T, site: Site) {
        assert!(self.0.traits.is_tracked, "a body writes to a field that it can only read, at {site:?}");
        self.at::<T>(offset).write(0, value, site);
    }

    fn at<T: Plain>(&self, offset: usize) -> View<General<'t>> {
        self.0.part::<u8>(offset, size_of::<T>()).cast::<T>()
    }
}
