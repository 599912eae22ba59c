//! A place in a codelet's source, in one word.
#![expect(unsafe_code, reason = "the checker stores a site at each first access, and an enum would take two words")]

use std::{
    collections::HashSet,
    fmt, panic,
    ptr::NonNull,
    sync::{LazyLock, Mutex, PoisonError},
};

use crate::finding::Location;

/// A line and column of a codelet, in Rust or in any other language.
///
/// It points at the compiler's `&'static panic::Location` or, with its lowest bit set, at a `&'static Location` of
/// ours. Both are aligned, so that bit is otherwise clear.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Site(NonNull<u8>);

// SAFETY: a site stands for a `&'static` of a type that is `Sync`.
unsafe impl Send for Site {}
// SAFETY: as for `Send`.
unsafe impl Sync for Site {}

const _: () = assert!(align_of::<Location>() > 1 && align_of::<panic::Location<'_>>() > 1);

impl Site {
    /// The place in Rust source from which the current `#[track_caller]` function was called.
    #[inline(always)]
    #[track_caller]
    pub fn caller() -> Self {
        Self(NonNull::from(panic::Location::caller()).cast())
    }

    /// A place in any file, with the line and the column counted from 1.
    ///
    /// Each distinct place is kept for as long as the program runs, so make a site once and copy it.
    pub fn new(file: &str, line: u32, column: u32) -> Self {
        static KEPT: LazyLock<Mutex<(HashSet<&'static str>, HashSet<&'static Location>)>> =
            LazyLock::new(Mutex::default);
        let (files, locations) = &mut *KEPT.lock().unwrap_or_else(PoisonError::into_inner);
        let file = files.get(file).copied().unwrap_or_else(|| String::from(file).leak());
        let location = Location { file, line, column };
        let location = locations.get(&location).copied().unwrap_or_else(|| Box::leak(Box::new(location)));
        files.insert(file);
        locations.insert(location);
        Self(NonNull::from(location).cast().map_addr(|address| address | 1))
    }

    /// Its file, line and column.
    pub fn location(self) -> Location {
        let pointer = self.0.as_ptr();
        if pointer.addr() & 1 == 1 {
            // SAFETY: only `new` sets the bit, on a pointer that came from a `&'static Location`.
            unsafe { *pointer.map_addr(|address| address & !1).cast::<Location>() }
        } else {
            // SAFETY: only `caller` leaves the bit clear, on a pointer that came from a `&'static panic::Location`.
            Location::from(unsafe { &*pointer.cast::<panic::Location<'static>>() })
        }
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.location(), f)
    }
}
