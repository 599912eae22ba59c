//! Every path that generated code uses. None of this is API.

pub use inventory::submit;

pub use crate::{
    descriptor::{Constraint, Descriptor, Enumeration, Formula, Separation, TemplateArgument, VertexKind, layout},
    execution::progress::LoopWatch,
    field::{
        Count, Execution, Field, Frame,
        member::{Member, Members, Place},
        sugar::{IndexShared, IndexUnique, IndexView, Iterated, Leaf, LeafShared, LeafUnique},
    },
    finding::{Kind, Level, Levels, Location, Source},
    instrument::{Fingerprint, NoFingerprint, NotPrimitive, Probe, Receiver},
    lanes::{Host, LaneIndex, Mask, Strided},
    numbers::{Element, ElementType, Part, Plain},
    registry::Registration,
    sweep::{Case, Generated, Recipe},
    tile::{Bindable, Binding, Bound, IntoArgument, Launch, Typed},
    vertex::{Draw, Instance, Instantiated, Supervisor, Team, declaring::*, names::*},
};
