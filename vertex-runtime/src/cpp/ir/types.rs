//! Types, and their layout on a 64-bit host.

use std::{fmt, rc::Rc};

use super::{Parsed, tokens::Tokens, unsupported};
use crate::cpp::abi;

/// No tile could hold a type of more bytes than this. The limit keeps every size and offset within 32 bits.
const MAX_BYTES: u64 = 1 << 30;
const MAX_LANES: u32 = abi::MAX_LANES as u32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(in crate::cpp) enum Type {
    Void,
    Integer(u32),
    Half,
    Float,
    Double,
    Pointer,
    Vector(u32, Rc<Type>),
    Array(u32, Rc<Type>),
    Struct(Rc<Struct>),
}

#[derive(Debug, PartialEq, Eq)]
pub(in crate::cpp) struct Struct {
    /// The name of its C++ class, without namespaces or arguments.
    pub class: String,
    pub packed: bool,
    /// The offset and type of each member.
    pub members: Vec<(u32, Type)>,
    size: u32,
    align: u32,
}

impl Type {
    /// The distance between two in an array.
    pub fn size(&self) -> u32 {
        match self {
            Self::Array(len, element) => len * element.size(),
            Self::Struct(layout) => layout.size,
            Self::Void => 0,
            _ => self.width().next_power_of_two(),
        }
    }

    /// The bytes that a load or a store of one touches.
    pub fn width(&self) -> u32 {
        match self {
            Self::Integer(bits) => bits.div_ceil(8),
            Self::Half => 2,
            Self::Float => 4,
            Self::Double | Self::Pointer => 8,
            Self::Vector(lanes, element) => lanes * element.width(),
            Self::Void | Self::Array(..) | Self::Struct(_) => self.size(),
        }
    }

    fn align(&self) -> u32 {
        match self {
            Self::Array(_, element) => element.align(),
            Self::Struct(layout) => layout.align,
            _ => self.size().max(1),
        }
    }

    /// The type of a vector's lanes, or this type itself.
    pub fn lane(&self) -> &Self {
        if let Self::Vector(_, element) = self { element } else { self }
    }

    pub fn lanes(&self) -> u32 {
        if let Self::Vector(lanes, _) = self { *lanes } else { 1 }
    }

    /// A type of the same shape, with lanes of `lane`.
    pub fn with_lane(&self, lane: Self) -> Self {
        if let Self::Vector(lanes, _) = self { Self::Vector(*lanes, Rc::new(lane)) } else { lane }
    }

    /// The offset and type of a member or an element.
    pub fn part(&self, index: u32) -> Parsed<(u32, Self)> {
        let part = match self {
            Self::Struct(layout) => layout.members.get(index as usize).cloned(),
            Self::Array(len, element) if index < *len => Some((index * element.size(), Self::clone(element))),
            _ => None,
        };
        part.map_or_else(|| unsupported("a part that its type does not have"), Ok)
    }

    /// Its name within the name of an overloaded intrinsic.
    pub fn suffix(&self) -> String {
        match self {
            Self::Half | Self::Float | Self::Double => format!("f{}", 8 * self.width()),
            Self::Vector(lanes, element) => format!("v{lanes}{}", element.suffix()),
            _ => self.to_string(),
        }
    }

    fn structure(class: &str, packed: bool, types: Vec<Self>) -> Parsed<Self> {
        let (mut end, mut widest, mut members) = (0_u64, 1, Vec::new());
        for member in types {
            let align = if packed { 1 } else { member.align() };
            let start = end.next_multiple_of(align.into());
            (end, widest) = (within_limit(start + u64::from(member.size()))?, widest.max(align));
            members.push((start as u32, member));
        }
        let size = end.next_multiple_of(widest.into()) as u32;
        Ok(Self::Struct(Rc::new(Struct { class: class.to_owned(), packed, members, size, align: widest })))
    }
}

fn within_limit(bytes: u64) -> Parsed<u64> {
    if bytes > MAX_BYTES { unsupported("a type that is far larger than a tile's memory") } else { Ok(bytes) }
}

/// The type in rewritten IR. A body's pointer is a plain `i64` there, so LLVM itself would refuse an access through
/// one that has not been translated by a check.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Integer(bits) => write!(f, "i{bits}"),
            Self::Half => f.write_str("half"),
            Self::Float => f.write_str("float"),
            Self::Double => f.write_str("double"),
            Self::Pointer => f.write_str("i64"),
            Self::Vector(lanes, element) => write!(f, "<{lanes} x {element}>"),
            Self::Array(len, element) => write!(f, "[{len} x {element}]"),
            Self::Struct(layout) => {
                let members: Vec<_> = layout.members.iter().map(|(_, member)| member.to_string()).collect();
                let (open, close) = if layout.packed { ("<{", "}>") } else { ("{", "}") };
                write!(f, "{open}{}{close}", members.join(", "))
            }
        }
    }
}

fn integer_bits(token: &str) -> Option<u32> {
    token.strip_prefix('i')?.parse().ok()
}

impl Tokens<'_> {
    pub fn at_type(&self) -> bool {
        let token = self.peek();
        matches!(token, "void" | "half" | "float" | "double" | "ptr" | "x86_fp80" | "fp128" | "bfloat" | "metadata")
            || token.starts_with(['%', '<', '[', '{'])
            || integer_bits(token).is_some()
    }

    pub fn ty(&mut self) -> Parsed<Type> {
        self.nested(|tokens| tokens.type_of_class(""))
    }

    fn type_of_class(&mut self, class: &str) -> Parsed<Type> {
        Ok(match self.take() {
            "void" => Type::Void,
            "half" => Type::Half,
            "float" => Type::Float,
            "double" => Type::Double,
            "ptr" => Type::Pointer,
            "x86_fp80" | "fp128" => return unsupported("`long double`"),
            "{" => Type::structure(class, false, self.list("}", Self::ty)?)?,
            "<" if self.eat("{") => {
                let members = self.list("}", Self::ty)?;
                self.expect(">")?;
                Type::structure(class, true, members)?
            }
            "<" => match self.repeated(">")? {
                (lanes @ 1..=MAX_LANES, lane @ (Type::Integer(_) | Type::Half | Type::Float | Type::Double)) => {
                    Type::Vector(lanes, Rc::new(lane))
                }
                _ => return unsupported(format!("a vector of pointers, or of more than {MAX_LANES} lanes")),
            },
            "[" => {
                let (len, element) = self.repeated("]")?;
                within_limit(u64::from(len) * u64::from(element.size()))?;
                Type::Array(len, Rc::new(element))
            }
            token => match (integer_bits(token), self.module.type_definition(token)) {
                (Some(bits @ 1..=64), _) => Type::Integer(bits),
                (_, Some(definition)) => {
                    // A name is like `%"class.demo::Scale.12"`.
                    let class = token.split(['.', '"', '<']).nth(1 + usize::from(token.starts_with("%\"")));
                    let class = class.and_then(|path| path.rsplit(':').next()).unwrap_or_default();
                    self.follow(definition).nested(|tokens| tokens.type_of_class(class))?
                }
                _ => return unsupported(format!("the type `{token}`")),
            },
        })
    }

    fn repeated(&mut self, closing: &str) -> Parsed<(u32, Type)> {
        let len = self.number()?;
        self.expect("x")?;
        let element = self.ty()?;
        self.expect(closing)?;
        Ok((len, element))
    }
}
