//! `vertex export`.

use crate::driver::vertex;

#[test]
fn cpp_has_the_bodies_unless_only_the_declaration_is_asked_for() {
    let whole = vertex("export ScalarMultiply1D ScalarMultiply2D --as cpp").text();
    assert_eq!(whole.matches("::compute(").count(), 2);
    assert_eq!(whole.matches("float effective_scale(").count(), 1);
    let bare = vertex("export ScalarMultiply1D --as cpp --declaration").text();
    assert!(bare.contains("void compute(unsigned workerId);") && !bare.contains("::compute("));
}

#[test]
fn a_warning_stays_out_of_the_file() {
    let ended = vertex("export LayerNormApply --as cpp");
    assert!(ended.status == 0 && ended.err.contains("align = 8") && !ended.out.contains("warning"), "{ended:?}");
}

#[test]
fn a_refusal_shows_its_line_and_offers_the_declaration() {
    let ended = vertex("export LayerNormMomentsSupervisor --as cpp");
    ended.fails(1, "fn compute(&self, supervisor: Supervisor)");
    ended.fails(1, "`--declaration` gives its class alone");
    assert_eq!(ended.out, "");
    vertex("export LayerNormMomentsSupervisor --as cpp --declaration").text();
}
