//! A program that links no vertex.

use vertex_runtime::registry::{self, LookupError};

#[test]
fn every_look_up_says_how_to_link_codelets() {
    for error in [registry::find("Any").err(), registry::matching("*").err(), registry::all().err()] {
        assert_eq!(error, Some(LookupError::Empty));
    }
    assert!(LookupError::Empty.to_string().contains("`use my_codelets as _;`"));
}
