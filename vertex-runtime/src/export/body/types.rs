//! The types that an exported body can have, and their unification.

use std::{cell::RefCell, fmt, rc::Rc};

use super::items::ItemId;
use crate::numbers::ElementType;

/// An integer type, with the width that it has on a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Int {
    pub name: &'static str,
    pub bits: u32,
}

impl Int {
    pub const USIZE: Self = Self { name: "usize", bits: 32 };
    pub const I32: Self = Self { name: "i32", bits: 32 };

    pub fn named(name: &str) -> Option<Self> {
        const NAMES: [&str; 10] = ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "usize", "isize"];
        NAMES.into_iter().find(|&known| known == name).map(|name| Self { name, bits: name[1..].parse().unwrap_or(32) })
    }

    pub fn is_signed(self) -> bool {
        self.name.starts_with('i')
    }

    /// Whether the host gives it more bits than a tile does.
    pub fn is_pointer_sized(self) -> bool {
        self.name.ends_with("size")
    }

    pub fn min(self) -> i128 {
        if self.is_signed() { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn max(self) -> i128 {
        self.min() + (1 << self.bits) - 1
    }

    pub fn holds(self, value: i128) -> bool {
        (self.min()..=self.max()).contains(&value)
    }

    pub fn wrap(self, value: i128) -> i128 {
        (value - self.min()).rem_euclid(1 << self.bits) + self.min()
    }
}

/// What kind of type it is. The comments give the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Head {
    Int(Int),
    F32,
    /// Only a constant can have it.
    F64,
    Half,
    Bool,
    Ordering,
    Never,
    /// The type of something that has been refused. It agrees with any other, so that one mistake is one refusal.
    Refused,
    /// A const argument. A `bool` is 0 or 1, and a variant is its position.
    Const(i128),
    Tuple,
    /// The element and the length.
    Array,
    /// The element and the length.
    Packed,
    Slice,
    Ref,
    Mut,
    Option,
    Range,
    RangeInclusive,
    RangeFrom,
    /// Any other iterator, by its item.
    Iter,
    /// The parameters, and then the result.
    Closure,
    /// A struct or an enum of the user's, or the vertex itself, with its arguments.
    Item(ItemId),
    /// The element, and the position of the field that it views. The second is only a hint, for warnings.
    Edge,
    /// An edge of one value.
    Scalar,
    /// What indexing gives.
    Rows,
    /// The element, and the two sizes of a group.
    Padded,
    Lanes,
    Mask,
    LaneIndex,
    Strided,
    LaneLoop,
    /// The 32 accumulators that a `fold` leaves.
    Folded,
    Team,
    TeamLoop,
    WorkerSums,
}

/// What a type that is not yet known may turn out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Open {
    Any,
    Integer,
    Float,
}

#[derive(Clone, Debug)]
pub(super) enum Ty {
    Known(Head, Rc<[Ty]>),
    Variable(Rc<RefCell<Result<Ty, Open>>>),
}

impl From<Head> for Ty {
    fn from(head: Head) -> Self {
        Self::new(head, [])
    }
}

impl From<Int> for Ty {
    fn from(int: Int) -> Self {
        Head::Int(int).into()
    }
}

impl Ty {
    pub fn new(head: Head, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Known(head, arguments.into_iter().collect())
    }

    pub fn open(open: Open) -> Self {
        Self::Variable(Rc::new(RefCell::new(Err(open))))
    }

    pub fn fresh() -> Self {
        Self::open(Open::Any)
    }

    pub fn unit() -> Self {
        Head::Tuple.into()
    }

    pub fn constant(value: usize) -> Self {
        Head::Const(value as i128).into()
    }

    /// A quarter has none.
    pub fn of_element(element: ElementType) -> Option<Self> {
        let int = |prefix| Int::named(&format!("{prefix}{}", 8 * element.bytes())).map(Self::from);
        match (element, element.integer_range()) {
            (ElementType::F32, _) => Some(Head::F32.into()),
            (ElementType::Half, _) => Some(Head::Half.into()),
            (ElementType::Bool, _) => Some(Head::Bool.into()),
            (ElementType::Quarter, _) | (_, None) => None,
            (_, Some((least, _))) => int(if least < 0 { 'i' } else { 'u' }),
        }
    }

    /// This type, with any variable at its top replaced by what it has been found to be.
    fn top(&self) -> Self {
        match self {
            Self::Variable(cell) => cell.borrow().as_ref().map_or_else(|_| self.clone(), Self::top),
            known => known.clone(),
        }
    }

    /// Its head, or else what it may still be.
    pub fn state(&self) -> Result<Head, Open> {
        match self.top() {
            Self::Known(head, _) => Ok(head),
            Self::Variable(cell) => Err(*cell.borrow().as_ref().err().unwrap_or(&Open::Any)),
        }
    }

    pub fn head(&self) -> Option<Head> {
        self.state().ok()
    }

    pub fn is(&self, head: Head) -> bool {
        self.head() == Some(head)
    }

    pub fn arguments(&self) -> Rc<[Self]> {
        if let Self::Known(_, arguments) = self.top() { arguments } else { Rc::new([]) }
    }

    pub fn argument(&self, at: usize) -> Self {
        self.arguments().get(at).cloned().unwrap_or(Head::Refused.into())
    }

    pub fn int(&self) -> Option<Int> {
        if let Some(Head::Int(int)) = self.head() { Some(int) } else { None }
    }

    pub fn value(&self) -> Option<i128> {
        if let Some(Head::Const(value)) = self.head() { Some(value) } else { None }
    }

    pub fn is_unit(&self) -> bool {
        self.is(Head::Never) || self.is(Head::Tuple) && self.arguments().is_empty()
    }

    pub fn is_integer(&self) -> bool {
        matches!(self.state(), Ok(Head::Int(_)) | Err(Open::Integer))
    }

    pub fn is_float(&self) -> bool {
        matches!(self.state(), Ok(Head::F32 | Head::F64 | Head::Half) | Err(Open::Float))
    }

    pub fn is_scalar(&self) -> bool {
        self.is_integer() || self.is_float() || self.is(Head::Bool)
    }

    pub fn is_reference(&self) -> bool {
        matches!(self.head(), Some(Head::Ref | Head::Mut))
    }

    /// Whether nothing at all is known of it.
    pub fn is_open(&self) -> bool {
        self.state() == Err(Open::Any)
    }

    /// What is behind any references.
    pub fn peeled(&self) -> Self {
        if self.is_reference() { self.argument(0).peeled() } else { self.clone() }
    }

    /// Whether it, or any type within it, passes `test`.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.arguments().iter().any(|argument| argument.contains(test))
    }

    /// Whether using it may run closures.
    pub fn holds_code(&self) -> bool {
        self.contains(&|ty| matches!(ty.head(), Some(Head::Closure | Head::Iter)))
    }

    /// Whether all of it has been inferred.
    pub fn is_known(&self) -> bool {
        self.head().is_some_and(|head| head != Head::Refused) && self.significant().iter().all(Self::is_known)
    }

    /// The arguments that tell two types apart.
    fn significant(&self) -> Vec<Self> {
        let arguments = self.arguments();
        arguments[..if self.is(Head::Edge) { 1 } else { arguments.len() }].to_vec()
    }

    pub fn is_same_variable(&self, other: &Self) -> bool {
        matches!((self.top(), other.top()), (Self::Variable(a), Self::Variable(b)) if Rc::ptr_eq(&a, &b))
    }

    /// Makes the two the same, or says that they cannot be.
    pub fn unify(&self, other: &Self) -> bool {
        self.relate(other, true)
    }

    /// Whether they might be made the same. Neither changes.
    pub fn may_be(&self, other: &Self) -> bool {
        self.relate(other, false)
    }

    fn relate(&self, other: &Self, binds: bool) -> bool {
        match (self.top(), other.top()) {
            _ if self.is_same_variable(other) => true,
            (variable @ Self::Variable(_), ty) | (ty, variable @ Self::Variable(_)) => {
                let (variable, ty) = if ty.is_open() { (ty, variable) } else { (variable, ty) };
                let Self::Variable(cell) = &variable else { return false };
                let fits = match variable.state() {
                    _ if ty.is(Head::Refused) => true,
                    Err(Open::Integer) => ty.is_integer(),
                    Err(Open::Float) => ty.is_float() && !ty.is(Head::Half),
                    _ => !ty.contains(&|inner| inner.is_same_variable(&variable)),
                };
                if fits && binds {
                    *cell.borrow_mut() = Ok(ty);
                }
                fits
            }
            (refused @ Self::Known(Head::Refused, _), ty) | (ty, refused @ Self::Known(Head::Refused, _)) => {
                ty.arguments().iter().all(|argument| argument.relate(&refused, binds))
            }
            (a, b) => {
                let (ours, theirs) = (a.significant(), b.significant());
                if a.is(Head::Edge) && b.is(Head::Edge) {
                    a.argument(1).relate(&b.argument(1), binds);
                }
                a.head() == b.head()
                    && ours.len() == theirs.len()
                    && ours.iter().zip(&theirs).all(|(a, b)| a.relate(b, binds))
            }
        }
    }

    /// Text that is the same for two types just when they are.
    pub fn key(&self) -> String {
        let arguments: Vec<_> = self.significant().iter().map(Self::key).collect();
        format!("{:?}<{}>", self.head(), arguments.join(","))
    }
}

impl fmt::Display for Ty {
    /// As Rust writes it, near enough for a message.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let arguments: Vec<_> = self.significant().iter().map(ToString::to_string).collect();
        let list = arguments.join(", ");
        match self.state() {
            Err(Open::Integer) => f.write_str("{integer}"),
            Err(Open::Float) => f.write_str("{float}"),
            Err(Open::Any) | Ok(Head::Refused) => f.write_str("_"),
            Ok(Head::Int(int)) => f.write_str(int.name),
            Ok(head @ (Head::F32 | Head::F64 | Head::Bool)) => f.write_str(&format!("{head:?}").to_lowercase()),
            Ok(Head::Const(value)) => value.fmt(f),
            Ok(Head::Tuple) => write!(f, "({list})"),
            Ok(Head::Array) => write!(f, "[{}]", arguments.join("; ")),
            Ok(Head::Slice) => write!(f, "[{list}]"),
            Ok(Head::Ref) => write!(f, "&{list}"),
            Ok(Head::Mut) => write!(f, "&mut {list}"),
            Ok(Head::Iter) => write!(f, "impl Iterator<Item = {list}>"),
            Ok(Head::Edge) => write!(f, "Edge<[{list}]>"),
            Ok(Head::Scalar) => write!(f, "Edge<{list}>"),
            Ok(Head::Folded) => write!(f, "Lanes<{list}>"),
            Ok(Head::Closure) => f.write_str("{closure}"),
            Ok(Head::Item(_)) => f.write_str("{your type}"),
            Ok(head) if list.is_empty() => write!(f, "{head:?}"),
            Ok(head) => write!(f, "{head:?}<{list}>"),
        }
    }
}
