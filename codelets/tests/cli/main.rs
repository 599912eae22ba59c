//! The `vertex` binary, driven as a user drives it.

mod classify;
mod describe;
mod driver;
mod examples;
mod export;
mod listing;
mod run;
mod statuses;
mod streams;
