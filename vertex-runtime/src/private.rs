//! Every path that generated code uses. None of this is API.

pub use inventory::submit;

#[cfg(feature = "cpp")]
pub use crate::cpp::cpp_file;
#[cfg(feature = "export")]
pub use crate::export::embedded::{EmbeddedFile, Named, NotPrintable, Printable};
pub use crate::{
    __embed_file as embed_file,
    descriptor::{
        Constraint, Descriptor, Enumeration, Formula, RangeEnd, Separation, TemplateArgument, ValueRange, VertexKind,
        layout,
    },
    execution::progress::LoopWatch,
    field::{
        Execution, Field,
        declared::Count,
        member::{Member, Members, PackedPlace, Place, Through},
        sugar::{
            InPlace, IndexShared, IndexUnique, IndexView, Iterated, Leaf, LeafShared, LeafUnique, Loaded, NotRows,
            Reached,
        },
        window::Frame,
    },
    finding::{Kind, Level, Levels, Location, Source},
    instrument::{Fingerprint, IsPrimitive, NoFingerprint, NotPrimitive, Probe, Receiver, StackGuard, TileNumber},
    lanes::{Host, LaneIndex, Mask, Strided},
    numbers::{Element, ElementType, Plain, plain::Part},
    registry::Registration,
    sweep::{
        Case,
        case::{Generated, Recipe},
    },
    tile::{Bindable, Binding, Bound, IntoArgument, Launch, Typed},
    vertex::{CppFile, Draw, Instance, Instantiated, MaybeBody, NoBody, Supervisor, Team, declaring::*, names::*},
};
