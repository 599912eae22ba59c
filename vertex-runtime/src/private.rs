//! Every path that generated code uses. None of this is API.

pub use inventory::submit;

pub use crate::{
    descriptor::{Constraint, Descriptor, Enumeration, Formula, Separation, TemplateArgument, VertexKind, layout},
    field::{
        Count, Execution, Field, Frame,
        sugar::{IndexShared, IndexUnique, IndexView, Iterated},
    },
    finding::{Kind, Level, Levels, Location, Source},
    lanes::Host,
    numbers::{Element, ElementType, Plain},
    registry::Registration,
    sweep::{Case, Generated, Recipe},
    tile::{Bindable, Binding, Bound, IntoArgument, Launch, Typed},
    vertex::{Draw, Instance, Instantiated, declaring::*},
};
