//! Emits the code, and cannot fail. Whatever has an error still expands, as a stub, so that one mistake is one error.

mod binding;
pub mod body;
mod context;
mod descriptor;
pub mod embed;
pub mod enumeration;
mod loops;
pub mod plain;
mod source;
pub mod structure;
