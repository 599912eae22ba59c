//! What `#[vertex]` leaves in a program for an export: the text of each file, and the values of constants.

/// Registers the file of one marked item. Without the `export` feature it is nothing.
#[cfg(feature = "export")]
#[doc(hidden)]
#[macro_export]
macro_rules! __embed_file {
    ($path:literal, $file:literal, $line:literal, $column:literal, $runtime:literal, [$(($name:literal, $constant:path)),*]) => {
        $crate::__private::submit! {
            $crate::__private::EmbeddedFile {
                item: $crate::__private::Location { file: $file, line: $line, column: $column },
                module: ::core::module_path!(),
                is_program: ::core::option_env!("CARGO_BIN_NAME").is_some(),
                runtime: $runtime,
                text: ::core::include_str!($path),
                constants: &[$(($name, || {
                    #[allow(unused_imports)]
                    use $crate::__private::{NotPrintable as _, Printable as _};
                    #[allow(deprecated)]
                    (&$crate::__private::Named(&$constant)).__printed()
                })),*],
            }
        }
    };
}

#[cfg(not(feature = "export"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __embed_file {
    ($($anything:tt)*) => {};
}

#[cfg(feature = "export")]
pub use registered::*;

#[cfg(feature = "export")]
mod registered {
    use std::{any::type_name, fmt::Debug};

    use crate::finding::Location;

    /// The name of a constant's type, and its value as `{:?}` shows it.
    pub type Printed = Option<(&'static str, String)>;

    type Printer = fn() -> Printed;

    /// The file of one marked item.
    #[derive(Debug)]
    pub struct EmbeddedFile {
        /// Where the item's name is, or its `impl`.
        pub item: Location,
        /// The path of the item's module.
        pub module: &'static str,
        /// Whether its crate is a program.
        pub is_program: bool,
        /// What the item calls this crate.
        pub runtime: &'static str,
        /// The whole file.
        pub text: &'static str,
        /// The constants that the item names, as it spells them.
        pub constants: &'static [(&'static str, Printer)],
    }

    inventory::collect!(EmbeddedFile);

    /// A constant of any type. Method look-up takes [`Printable`] where it can, since that needs no further `&`.
    #[derive(Debug)]
    pub struct Named<'a, T>(pub &'a T);

    /// A constant that has `Debug`.
    pub trait Printable {
        /// Its type and value.
        fn __printed(&self) -> Printed;
    }

    impl<T: Debug> Printable for Named<'_, T> {
        fn __printed(&self) -> Printed {
            Some((type_name::<T>(), format!("{:?}", self.0)))
        }
    }

    /// Any other constant.
    pub trait NotPrintable {
        /// Nothing.
        fn __printed(&self) -> Printed {
            None
        }
    }

    impl<T> NotPrintable for &Named<'_, T> {}
}
