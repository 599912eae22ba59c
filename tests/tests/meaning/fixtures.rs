//! Short vertices with two edges, and what becomes of them.

use std::{fs, path::Path};

use vertex_runtime::{
    finding::{Access, Finding, Kind},
    numbers::{HostElement, Values},
    prelude::*,
};
use vertex_tests::every_way;

/// Declares vertices with the InOuts `x` and `y`, and for each a function of that name that binds it.
macro_rules! bodies {
    ($(fn $name:ident($this:ident, $x:ident: $of_x:ty, $y:ident: $of_y:ty $(, $argument:ident: $runner:ident)?) { $($body:tt)* })*) => {$(
        fn $name(x: &[$of_x], y: &[$of_y]) -> Binding {
            #[allow(non_camel_case_types)]
            #[vertex]
            struct $name {
                #[edge(align = 8)]
                x: InOut<[$of_x]>,
                #[edge(align = 8)]
                y: InOut<[$of_y]>,
            }

            #[vertex]
            impl $name {
                fn compute(&self $(, $argument: $runner)?) {
                    #[allow(unused_variables)]
                    let ($this, $x, $y) = (self, self.x, self.y);
                    $($body)*
                }
            }

            crate::fixtures::bind(stringify!($name), x, y)
        }
    )*};
}

pub fn bind<X: HostElement, Y: HostElement>(name: &str, x: &[X], y: &[Y]) -> Binding {
    Binding::named(name).unwrap().set("x", Values::new(x)).set("y", Values::new(y))
}

#[track_caller]
pub fn findings_with(settings: Settings, binding: Binding) -> Vec<Finding> {
    let mut tile = Tile::default().with(settings);
    let launch = tile.bind(binding).unwrap();
    tile.run(&launch).map_or_else(|fault| fault.findings, |report| report.warnings)
}

#[track_caller]
pub fn kinds(binding: Binding) -> Vec<Kind> {
    findings_with(Settings::default(), binding).iter().map(|finding| finding.kind).collect()
}

/// The one finding of a checked launch, which must be of this kind.
#[track_caller]
pub fn only(kind: Kind, binding: Binding) -> Finding {
    let mut findings = findings_with(Settings::default(), binding);
    assert!(findings.len() == 1 && findings[0].kind == kind, "expected one {kind}: {findings:#?}");
    findings.remove(0)
}

/// What `y` holds after a launch that has no finding, and that gives the same in every way.
#[track_caller]
pub fn clean<T: Element>(binding: Binding) -> Vec<T> {
    assert_eq!(findings_with(Settings::default(), binding.clone()), []);
    every_way(&binding, "y")
}

/// The source from the place at which `access` is said to be, to the end of its line.
pub fn source_at(access: &Access) -> String {
    let location = access.location.unwrap();
    let text = fs::read_to_string(Path::new("..").join(location.file)).unwrap();
    text.lines().nth(location.line as usize - 1).unwrap()[location.column as usize - 1..].to_owned()
}

pub fn halves(values: &[f32]) -> Vec<Half> {
    values.iter().copied().map(Half::from_f32).collect()
}
