//! Shows the values of an edge. Looking at them is not an access, so it changes no finding.

use std::fmt;

use super::{Edge, Execution, View};
use crate::{
    execution::doubt,
    numbers::{Element, Plain},
    text::{write_element, write_list},
};

impl<M: Execution> View<M> {
    /// Element `at`, unless it is outside the view or a checked launch knows that nothing has written it.
    fn peek<T: Plain>(&self, at: usize) -> Option<T> {
        let spot = self.window.element::<T>(at)?;
        if M::SCREENS {
            doubt();
        } else if M::GENERAL {
            let (start, checker) = (self.offset_of(spot.host_address()), self.mode.monitor().checker);
            let mut written = (start..start + size_of::<T>()).map(|offset| checker.is_written(offset));
            // The padding of a struct need not have been written.
            if !(if T::IS_DENSE { written.all(|it| it) } else { written.any(|it| it) }) {
                return None;
            }
        }
        Some(spot.read())
    }
}

impl<T: Element, D, L, M: Execution> fmt::Debug for Edge<T, D, L, M> {
    /// Shows the value, or `unwritten`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_element(f, self.view.peek::<T>(0))
    }
}

impl<T: Plain + fmt::Debug, D, L, M: Execution> fmt::Debug for Edge<[T], D, L, M> {
    /// Shows the elements that are within the edge, whatever its layout, with `unwritten` for those that have no value.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let len = self.view.window.len::<T>();
        write_list(f, len, len, ", ", |f, at| write_element(f, self.view.peek::<T>(at)))
    }
}
