//! Tests of the whole product, from the outside. They are in `tests/`; this library holds what they share.
