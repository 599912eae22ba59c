//! The files layer.
