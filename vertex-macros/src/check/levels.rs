//! `allow(..)`, `warn(..)` and `deny(..)`.

use crate::{ast::LevelSetting, errors::Errors, spelling::remedy};

const OF_MEMORY: &[&str] = &[
    "unwritten_read",
    "stale_output",
    "unwritten_output",
    "write_race",
    "read_race",
    "word_race",
    "same_value",
    "misaligned",
    "lucky_alignment",
    "non_finite",
    "over_read",
];
const OF_CODE: &[&str] =
    &["overflow", "underflow", "invalid_operation", "division_by_zero", "double_precision", "heap_allocation"];
const FATAL: &[&str] = &[
    "out_of_bounds",
    "lane_dependence",
    "team_misuse",
    "integer_overflow",
    "stack_overflow",
    "trap",
    "returned_false",
    "access_budget",
    "read_only_write",
    "unsupported",
    "panic",
    "out_of_range",
];

pub fn check(settings: &[LevelSetting], on_field: bool, errors: &mut Errors) {
    for (at, LevelSetting { kind, .. }) in settings.iter().enumerate() {
        let name = kind.to_string();
        let is = |kinds: &[&str]| kinds.contains(&name.as_str());
        if is(FATAL) {
            errors.at(kind, format!("`{name}` always fails the launch, so its level cannot be set"));
        } else if is(OF_CODE) && on_field {
            errors.at(
                kind,
                format!("`{name}` comes from the body's own code, not from a field: set it in `#[vertex(..)]`"),
            );
        } else if !is(OF_MEMORY) && !is(OF_CODE) {
            errors.at(
                kind,
                format!("no kind of finding is named `{name}`: {}", remedy(&name, &[OF_MEMORY, OF_CODE].concat())),
            );
        } else if settings[..at].iter().any(|earlier| earlier.kind == *kind) {
            errors.at(kind, format!("the level of `{name}` is set twice: remove one"));
        }
    }
}
