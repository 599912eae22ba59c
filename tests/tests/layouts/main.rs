//! Vertex state, byte for byte as the hardware has it.

/// Declares vertices of which only the fields matter.
macro_rules! declare {
    ($($(#[$($attribute:tt)*])? $name:ident { $($fields:tt)* })*) => {$(
        #[vertex$(($($attribute)*))?]
        struct $name { $($fields)* }

        #[vertex]
        impl $name {
            fn compute(&self) {}
        }
    )*};
}

mod constraints;
mod decoder;
mod dependent_types;
mod encoding;
mod limits;
mod offsets;
mod vertices;
