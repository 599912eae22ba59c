//! The bodies that the tests export. Those called `table::..` use every entry of the table between them.
#![allow(clippy::all, reason = "they take each way of writing a thing, and not only the best")]

mod collections;
mod floats;
mod lanes;
mod language;
mod users;

mod integers {
    include!(concat!(env!("OUT_DIR"), "/integers.rs"));
}

#[allow(dead_code, unused, reason = "it is random")]
mod expressions {
    include!(concat!(env!("OUT_DIR"), "/expressions.rs"));
}
