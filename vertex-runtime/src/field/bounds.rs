//! How a body is stopped when it goes out of bounds.

use crate::execution::Site;

/// The payload that unwinds such a body.
pub(crate) enum OutOfBounds {
    Element {
        /// The position of the edge or row in the launch's table.
        slot: u32,
        /// The host address of the view's start, and how many elements it has of what width.
        view: usize,
        len: usize,
        width: usize,
        /// The first index that is outside, and its lane.
        index: usize,
        lane: usize,
        write: bool,
        site: Site,
    },
    Row {
        field: u8,
        row: usize,
        site: Site,
    },
}

impl OutOfBounds {
    #[cold]
    #[inline(never)]
    pub(super) fn row(field: u8, row: usize, site: Site) -> ! {
        std::panic::resume_unwind(Box::new(Self::Row { field, row, site }))
    }

    /// Lanes `step` apart from `start` have left a view. The arguments are those that a hot loop has at hand.
    #[cold]
    #[inline(never)]
    pub(super) fn element(
        slot: u32,
        view: usize,
        len: usize,
        start: usize,
        step: usize,
        (width, write): (usize, bool),
        site: Site,
    ) -> ! {
        let lane = steps_inside(start, step, len);
        let index = start.wrapping_add(lane.wrapping_mul(step));
        std::panic::resume_unwind(Box::new(Self::Element { slot, view, len, width, index, lane, write, site }))
    }
}

/// How many indices, from `start` and `step` apart, come before the first that is not below `len`.
#[inline]
pub(super) fn steps_inside(start: usize, step: usize, len: usize) -> usize {
    match step as isize {
        _ if start >= len => 0,
        0 => usize::MAX,
        1.. => (len - start).div_ceil(step),
        backwards => start / backwards.unsigned_abs() + 1,
    }
}
