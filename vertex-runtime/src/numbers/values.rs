//! Numbers on the host, whose type is known only at run time.

use std::fmt;

use half::f16;

use super::{Element, ElementType, Half, Plain, Quarter};

/// A host type that holds one element: the element type itself, or [`half::f16`] for [`Half`].
#[diagnostic::on_unimplemented(
    message = "a tile has no element type `{Self}`",
    note = "use `bool`, an integer of 8 to 64 bits, `f32`, `Half`, `f16` or `Quarter`"
)]
pub trait HostElement: Copy + Into<Self::Element> + From<Self::Element> {
    /// The type on the tile.
    type Element: Element;
}

macro_rules! host_elements {
    ($($element:ty),*) => {$(
        impl HostElement for $element {
            type Element = Self;
        }
    )*};
}

host_elements!(bool, u8, i8, u16, i16, u32, i32, u64, i64, Quarter, Half, f32);

impl HostElement for f16 {
    type Element = Half;
}

/// Whether a conversion may round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    /// Only values that the type holds exactly.
    Exact,
    /// Floats round to nearest. A fraction is still no integer, and a value out of range is still refused.
    Rounded,
}

/// One number, of no particular width.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A truth value.
    Bool(bool),
    /// A whole number, or the byte that encodes a quarter.
    Integer(i128),
    /// A float.
    Float(f64),
}

impl Value {
    /// The value if it is a whole number.
    pub fn to_integer(self) -> Option<i128> {
        match self {
            Self::Bool(value) => Some(value.into()),
            Self::Integer(value) => Some(value),
            Self::Float(value) => (value.fract() == 0.0).then_some(value as i128),
        }
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Bool(value) => value.into(),
            Self::Integer(value) => value as f64,
            Self::Float(value) => value,
        }
    }

    /// Decodes the element at the start of `bytes`.
    pub(crate) fn decode(element: ElementType, bytes: &[u8]) -> Self {
        match element {
            ElementType::Bool => Self::Bool(bool::read(bytes)),
            ElementType::U8 | ElementType::Quarter => Self::Integer(u8::read(bytes).into()),
            ElementType::I8 => Self::Integer(i8::read(bytes).into()),
            ElementType::U16 => Self::Integer(u16::read(bytes).into()),
            ElementType::I16 => Self::Integer(i16::read(bytes).into()),
            ElementType::U32 => Self::Integer(u32::read(bytes).into()),
            ElementType::I32 => Self::Integer(i32::read(bytes).into()),
            ElementType::U64 => Self::Integer(u64::read(bytes).into()),
            ElementType::I64 => Self::Integer(i64::read(bytes).into()),
            ElementType::Half => Self::Float(Half::read(bytes).to_f32().into()),
            ElementType::F32 => Self::Float(f32::read(bytes).into()),
        }
    }

    /// The encoding as `element`, in the low bytes, or `None` if that type cannot hold the value.
    fn encode(self, element: ElementType, precision: Precision) -> Option<u64> {
        if let Some((least, greatest)) = element.integer_range() {
            return self.to_integer().filter(|value| (least..=greatest).contains(value)).map(|value| value as u64);
        }
        let value = self.to_f64();
        let (bits, held) = if element == ElementType::Half {
            let half = f16::from_f32(round_to_odd(value));
            (half.to_bits().into(), half.to_f64())
        } else {
            ((value as f32).to_bits().into(), f64::from(value as f32))
        };
        let exact = match self {
            Self::Integer(whole) => held as i128 == whole,
            _ => held == value || value.is_nan(),
        };
        let in_range = held.is_finite() == value.is_finite();
        (in_range && (exact || precision == Precision::Rounded)).then_some(bits)
    }
}

/// The float next to `value` whose last bit is set, unless it is exact. Rounding that again cannot meet a false tie.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if !nearest.is_finite() || f64::from(nearest) == value {
        return nearest;
    }
    let towards_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
    f32::from_bits(towards_zero | 1)
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bool(value) => value.fmt(f),
            Self::Integer(value) => value.fmt(f),
            // A float from a tile would otherwise show the digits of its exact `f64`.
            Self::Float(value) if f64::from(value as f32) == value => fmt::Debug::fmt(&(value as f32), f),
            Self::Float(value) => fmt::Debug::fmt(&value, f),
        }
    }
}

/// A vector of elements in the tile's encoding.
///
/// ```
/// use vertex_runtime::numbers::{ElementType, Values};
///
/// let values = Values::new(&[1_u16, 258]);
/// assert_eq!((values.element(), values.bytes()), (ElementType::U16, &[1, 0, 2, 1][..]));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Values {
    element: ElementType,
    bytes: Vec<u8>,
}

impl Values {
    /// Encodes `values`.
    pub fn new<T: HostElement>(values: &[T]) -> Self {
        Self::encode::<T::Element>(values)
    }

    /// Encodes `values` as `T`, for a caller that knows the element type and not the host's.
    pub(crate) fn encode<T: Element>(values: &[impl Copy + Into<T>]) -> Self {
        let mut bytes = vec![0; values.len() * size_of::<T>()];
        for (to, &value) in bytes.chunks_exact_mut(size_of::<T>()).zip(values) {
            Plain::write(value.into(), to);
        }
        Self { element: T::TYPE, bytes }
    }

    /// Takes little-endian `bytes` as they are, less any part of an element at the end.
    pub fn from_bytes(element: ElementType, mut bytes: Vec<u8>) -> Self {
        bytes.truncate(bytes.len() / element.bytes() * element.bytes());
        Self { element, bytes }
    }

    /// Converts `values` to `element`.
    ///
    /// # Errors
    /// The first value that the type cannot hold, with its position.
    pub fn convert(
        values: impl IntoIterator<Item = Value>,
        element: ElementType,
        precision: Precision,
    ) -> Result<Self, (usize, Value)> {
        let mut bytes = Vec::new();
        for (at, value) in values.into_iter().enumerate() {
            let bits = value.encode(element, precision).ok_or((at, value))?;
            bytes.extend_from_slice(&bits.to_le_bytes()[..element.bytes()]);
        }
        Ok(Self { element, bytes })
    }

    /// The type of the elements.
    pub fn element(&self) -> ElementType {
        self.element
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.bytes.len() / self.element.bytes()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    /// The little-endian encoding.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The elements, one by one.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Value> + DoubleEndedIterator + Clone {
        self.bytes.chunks_exact(self.element.bytes()).map(|bytes| Value::decode(self.element, bytes))
    }

    /// The elements, if they are of type `T`.
    pub fn to_vec<T: HostElement>(&self) -> Option<Vec<T>> {
        let elements = self.bytes.chunks_exact(size_of::<T::Element>());
        (self.element == T::Element::TYPE).then(|| elements.map(|bytes| T::from(T::Element::read(bytes))).collect())
    }

    /// The first position at which the two differ in their bits, taking all NaNs as one.
    pub fn first_difference(&self, other: &Self) -> Option<usize> {
        if self.element != other.element || self.len() != other.len() {
            return Some(0);
        }
        self.iter().zip(other.iter()).position(|pair| match pair {
            (Value::Float(a), Value::Float(b)) => a.to_bits() != b.to_bits() && !(a.is_nan() && b.is_nan()),
            (a, b) => a != b,
        })
    }
}

/// How a contract sees a number: wide enough that arithmetic on it does not wrap.
pub trait Widened {
    type Wide;

    fn widen_value(value: Value) -> Self::Wide;
}

macro_rules! widened {
    ($($($element:ty),* => $wide:ty, |$value:ident| $convert:expr;)*) => {$($(
        impl Widened for $element {
            type Wide = $wide;

            fn widen_value($value: Value) -> $wide {
                $convert
            }
        }
    )*)*};
}

widened! {
    bool => bool, |value| value.to_f64() != 0.0;
    u8, u16, u32, u64, Quarter => usize, |value| value.to_integer().unwrap_or(0) as usize;
    i8, i16, i32, i64 => i64, |value| value.to_integer().unwrap_or(0) as i64;
    Half, f32 => f32, |value| value.to_f64() as f32;
}
