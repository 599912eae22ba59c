//! What a codelet and its tests need: `use vertex_runtime::prelude::*;`.

pub use vertex_macros::{Plain, vertex};

pub use crate::{
    descriptor::layout::{OnePtr, Span},
    field::{If, InOut, InOutIf, Input, Output, Rows, State},
    lanes::{LaneIndex, Lanes, Mask, lanes},
    numbers::{
        Convert, Element, Float, Float2, Float4, Half, Half2, Half4, Integer, Number, Ordered, Plain, Quarter,
        QuarterMetadata,
    },
    target::{Target, WORKERS},
    tile::{Binding, Error, Mode, Settings, Tile, Unwritten},
    vertex::{Draw, Supervisor, Team, share},
};
