//! The sweep: what it finds, what it lets pass, and what it says.

mod advice;
mod coverage;
mod extremes;
mod outcome;
mod planted;
mod references;
mod work;
