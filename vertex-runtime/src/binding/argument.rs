//! What is given for each field of a vertex, before anything is checked.

use super::{launch::Launch, mistake::Mistake};
use crate::{
    memory::{Buffer, Extent},
    numbers::{Element, ElementType, Half, HostElement, Quarter, Value, Values},
    registry::{self, LookupError},
    vertex::Instance,
};

/// Data that already has a place: an [`Extent`] on a tile, or a tensor in a graph.
pub trait Located {
    /// The type of its elements, and how many there are.
    fn element_and_len(&self) -> (ElementType, usize);
}

impl Located for Extent {
    fn element_and_len(&self) -> (ElementType, usize) {
        (self.element(), self.len())
    }
}

/// So many elements that nothing has written yet, for an Output or scratch with no `len` in its declaration.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// #[vertex]
/// struct Ones {
///     out: Output<[u32]>,
/// }
///
/// #[vertex]
/// impl Ones {
///     fn compute(&self) {
///         self.out.fill(1);
///     }
/// }
///
/// let mut tile = Tile::default();
/// let launch = tile.bind(Ones::binding().out(Unwritten(3)))?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(launch.out), [1, 1, 1]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unwritten(pub usize);

/// What is given for one field, or one row.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Argument<P = Extent> {
    /// Elements from the host, which must have the field's type.
    Values(Values),
    /// One number, which is converted to the field's type. A float rounds.
    Number(Value),
    /// Numbers, each converted to the field's type.
    Numbers(Vec<Value>),
    /// Data that already has a place.
    Located(P),
    /// So many unwritten elements.
    Unwritten(usize),
    /// One argument for each row.
    Rows(Vec<Self>),
    /// What was given could not be converted. Binding reports that along with any other mistakes.
    Refused(Box<Mistake>),
}

macro_rules! numbers {
    ($($($number:ty),* => |$value:ident| $convert:expr;)*) => {$($(
        impl<P> From<$number> for Argument<P> {
            fn from($value: $number) -> Self {
                Self::Number($convert)
            }
        }
    )*)*};
}

numbers! {
    bool => |value| Value::Bool(value);
    u8, i8, u16, i16, u32, i32, u64, i64 => |value| Value::Integer(value.into());
    usize => |value| Value::Integer(value as i128);
    Quarter => |value| Value::Integer(value.to_bits().into());
    f32 => |value| Value::Float(value.into());
    f64 => |value| Value::Float(value);
    Half, half::f16 => |value| Value::Float(value.to_f32().into());
}

/// A type whose slices convert to an [`Argument`]: an element, an `f64` literal, or a row.
pub trait SliceItem<P>: Sized {
    /// The argument that `items` make together.
    fn collect(items: &[Self]) -> Argument<P>;
}

macro_rules! elements {
    ($($element:ty),*) => {$(
        impl<P> SliceItem<P> for $element {
            fn collect(items: &[Self]) -> Argument<P> {
                Argument::Values(Values::new(items))
            }
        }
    )*};
}

elements!(bool, u8, i8, u16, i16, u32, i32, u64, i64, Quarter, Half, half::f16, f32);

// A tile has no `f64`, so these are literals whose type the field decides.
impl<P> SliceItem<P> for f64 {
    fn collect(items: &[Self]) -> Argument<P> {
        Argument::Numbers(items.iter().copied().map(Value::Float).collect())
    }
}

macro_rules! sequences {
    ($([$($generics:tt)*] $sequence:ty;)*) => {$(
        impl<P, T: SliceItem<P>, $($generics)*> From<$sequence> for Argument<P> {
            fn from(items: $sequence) -> Self {
                T::collect(&items[..])
            }
        }

        impl<P, T: SliceItem<P>, $($generics)*> SliceItem<P> for $sequence {
            fn collect(rows: &[Self]) -> Argument<P> {
                Argument::Rows(rows.iter().map(|row| T::collect(&row[..])).collect())
            }
        }
    )*};
}

sequences! {
    [] &[T];
    [] Vec<T>;
    [] &Vec<T>;
    [const N: usize] [T; N];
    [const N: usize] &[T; N];
}

impl<P> From<Values> for Argument<P> {
    fn from(values: Values) -> Self {
        Self::Values(values)
    }
}

impl<P> From<Unwritten> for Argument<P> {
    fn from(unwritten: Unwritten) -> Self {
        Self::Unwritten(unwritten.0)
    }
}

impl From<Extent> for Argument {
    fn from(extent: Extent) -> Self {
        Self::Located(extent)
    }
}

impl<T> From<Buffer<T>> for Argument {
    fn from(buffer: Buffer<T>) -> Self {
        Self::Located(buffer.into())
    }
}

impl<T: Element> SliceItem<Extent> for Buffer<T> {
    fn collect(rows: &[Self]) -> Argument {
        Argument::Rows(rows.iter().map(|&row| row.into()).collect())
    }
}

impl<P> Argument<P> {
    /// Elements from the host. Generic code needs this, since `From` is implemented for each element type by name.
    pub fn values<T: HostElement>(values: &[T]) -> Self {
        Self::Values(Values::new(values))
    }
}

/// A vertex and its arguments, given by name. A tile or a graph checks it.
///
/// ```
/// # use vertex_runtime::prelude::*;
/// # #[vertex]
/// # struct Twice { x: InOut<[f32]> }
/// # #[vertex]
/// # impl Twice { fn compute(&self) { for i in 0..self.x.len() { self.x[i] *= 2.0; } } }
/// // `Twice` doubles its one field, `x: InOut<[f32]>`.
/// let mut tile = Tile::default();
/// let launch = tile.bind(Binding::named("Twice")?.set("x", [1.0, 2.0]))?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(launch.buffer::<f32>("x")?), [2.0, 4.0]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a binding does nothing until a tile or a graph takes it"]
pub struct Binding<P = Extent> {
    pub(crate) instance: &'static Instance,
    pub(crate) arguments: Vec<Option<Argument<P>>>,
    pub(crate) unknown: Vec<String>,
}

impl<P> Binding<P> {
    /// A binding of `instance` with nothing given.
    pub fn new(instance: &'static Instance) -> Self {
        // A file that does not load is reported with the binding's other mistakes.
        let instance = instance.runnable().unwrap_or(instance);
        Self { instance, arguments: instance.descriptor().fields.iter().map(|_| None).collect(), unknown: Vec::new() }
    }

    /// A binding of the vertex that [`registry::find`] gives for `name`.
    ///
    /// # Errors
    /// If the name does not pick out exactly one instantiation.
    pub fn named(name: &str) -> Result<Self, LookupError> {
        registry::find(name).map(Self::new)
    }

    /// Gives `field`, in Poplar's spelling or Rust's, in place of anything given for it before.
    pub fn set(mut self, field: &str, argument: impl Into<Argument<P>>) -> Self {
        self.give(field, argument.into());
        self
    }

    pub(crate) fn give(&mut self, field: &str, argument: Argument<P>) {
        match self.instance.descriptor().field_position(field) {
            Some(position) => self.arguments[position] = Some(argument),
            None => self.unknown.push(field.to_owned()),
        }
    }

    #[doc(hidden)]
    pub fn set_at(mut self, position: usize, argument: Argument<P>) -> Self {
        self.arguments[position] = Some(argument);
        self
    }

    /// The instantiation.
    pub fn instance(&self) -> &'static Instance {
        self.instance
    }

    /// The same arguments for another body of the same declaration, such as the one [in C++](Instance::cpp_body).
    ///
    /// # Panics
    /// If `instance` has another declaration.
    pub fn with_body(self, instance: &'static Instance) -> Self {
        assert!(
            std::ptr::eq(instance.descriptor(), self.instance.descriptor()),
            "{instance:?} has another declaration"
        );
        Self { instance, ..self }
    }
}

/// A [`Binding`], or the typed one that a vertex's `binding()` starts.
pub trait Bindable<P> {
    /// What [`Tile::bind`](crate::tile::Tile::bind) returns for it.
    type Launch: From<Launch>;

    /// The same binding, without the vertex's type.
    fn into_binding(self) -> Binding<P>;
}

impl<P> Bindable<P> for Binding<P> {
    type Launch = Launch;

    fn into_binding(self) -> Self {
        self
    }
}
