//! Values: the names of registers, and constants.

use super::{
    Operand, Parsed, Type,
    tokens::{Tokens, unquote},
    unsupported,
};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::cpp) enum Value<'a> {
    /// The result of an instruction, or a parameter.
    Local(&'a str),
    /// The address of a function or a variable, plus so many bytes.
    Global(&'a str, i64),
    Integer(i64),
    /// A float, as it is written.
    Float(String),
    /// All bits clear. Undefined values are given this too, so that a body's result never depends on the optimiser.
    Zero,
    /// The lanes, elements or members, in order.
    Aggregate(Vec<Value<'a>>),
}

impl Value<'_> {
    pub fn parts(&self) -> &[Self] {
        if let Self::Aggregate(parts) = self { parts } else { &[] }
    }

    pub fn integer(&self) -> Option<i64> {
        match self {
            Self::Integer(value) => Some(*value),
            Self::Zero => Some(0),
            _ => None,
        }
    }
}

/// Where a `getelementptr` leads, relative to its base.
#[derive(Clone, Debug, Default, PartialEq)]
pub(in crate::cpp) struct Offset<'a> {
    pub bytes: i64,
    /// The indices that are not constants, each with its stride in bytes.
    pub scaled: Vec<(Operand<'a>, u32)>,
    /// The name of the class, if this selects a member of one.
    pub class: Option<String>,
}

impl<'a> Tokens<'a> {
    /// A type and a value, with any attributes between.
    pub fn operand(&mut self) -> Parsed<Operand<'a>> {
        let ty = self.ty()?;
        self.attributes()?;
        Ok(Operand { value: self.value(&ty)?, ty })
    }

    /// Skips the attributes of a parameter, which are promises that a faulty body may break. Gives its alignment, and
    /// the type that it points at if that is passed by value.
    pub fn attributes(&mut self) -> Parsed<(u32, Option<Type>)> {
        const SKIPPED: &str = "noundef nonnull zeroext signext noalias nocapture captures readonly writeonly readnone \
            returned inreg sret dereferenceable dereferenceable_or_null dead_on_unwind dead_on_return writable immarg \
            nofpclass range initializes nofree nofreeobj alignstack noext";
        let (mut align, mut by_value) = (1, None);
        loop {
            if self.eat("align") {
                align = self.number()?;
            } else if self.eat("byval") {
                self.expect("(")?;
                by_value = self.list(")", Self::ty)?.pop();
            } else if self.peek().starts_with(char::is_lowercase) && SKIPPED.split(' ').any(|word| word == self.peek())
            {
                self.take();
                self.skip_group();
            } else {
                return Ok((align, by_value));
            }
        }
    }

    pub fn value(&mut self, ty: &Type) -> Parsed<Value<'a>> {
        self.nested(|tokens| tokens.value_within_depth(ty))
    }

    fn value_within_depth(&mut self, ty: &Type) -> Parsed<Value<'a>> {
        let start = self.clone();
        let parts =
            |tokens: &mut Self, closing| tokens.list(closing, |it| Ok(it.operand()?.value)).map(Value::Aggregate);
        Ok(match self.take() {
            "zeroinitializer" | "null" | "undef" | "poison" | "false" => Value::Zero,
            "true" => Value::Integer(1),
            "[" => parts(self, "]")?,
            "{" => parts(self, "}")?,
            "<" if self.eat("{") => {
                let members = parts(self, "}")?;
                self.expect(">")?;
                members
            }
            "<" => parts(self, ">")?,
            "splat" => Value::Aggregate(vec![self.enclosed(Self::operand)?.value; ty.lanes() as usize]),
            "ptrtoint" | "inttoptr" => self.enclosed(|tokens| {
                let from = tokens.operand()?;
                tokens.expect("to").and_then(|()| tokens.ty())?;
                Ok(from.value)
            })?,
            "getelementptr" => {
                self.skip_flags();
                match self.enclosed(Self::element_pointer)? {
                    (Value::Global(name, at), offset) if offset.scaled.is_empty() => {
                        Value::Global(name, at.wrapping_add(offset.bytes))
                    }
                    (Value::Zero, offset) if offset.scaled.is_empty() => Value::Integer(offset.bytes),
                    _ => return start.unexpected(),
                }
            }
            token if token.starts_with('%') => Value::Local(token),
            token if token.starts_with('@') => Value::Global(token, 0),
            token if token.starts_with("c\"") => {
                Value::Aggregate(unquote(token).into_iter().map(|byte| Value::Integer(byte.into())).collect())
            }
            token if matches!(ty, Type::Half | Type::Float | Type::Double) && is_float(token) => {
                let payload = if self.peek() == "(" { Some(self.enclosed(|it| Ok(it.take()))?) } else { None };
                let payload = payload.filter(|payload| is_float(payload)).map(|payload| format!("({payload})"));
                Value::Float(token.to_owned() + &payload.unwrap_or_default())
            }
            token => Value::Integer(token.parse().or_else(|_| start.unexpected())?),
        })
    }

    fn enclosed<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.expect("(")?;
        let inside = parse(self)?;
        self.expect(")")?;
        Ok(inside)
    }

    /// Skips the flags by which an instruction promises something of its operands. Says whether `nsw` was one.
    pub fn skip_flags(&mut self) -> bool {
        const FLAGS: &str = "nsw nuw nusw exact inbounds inrange disjoint nneg samesign volatile fast nnan ninf nsz \
            arcp contract afn reassoc";
        let mut signed = false;
        while FLAGS.split(' ').any(|flag| flag == self.peek()) {
            match self.take() {
                "nsw" => signed = true,
                "inrange" => self.skip_group(),
                _ => {}
            }
        }
        signed
    }

    /// The base and the offset of a `getelementptr`.
    pub fn element_pointer(&mut self) -> Parsed<(Value<'a>, Offset<'a>)> {
        let mut ty = Type::Array(0, self.ty()?.into());
        self.expect(",")?;
        let (base, mut offset) = (self.operand()?.value, Offset::default());
        while self.eat_operand_comma() {
            self.eat("inrange");
            let index = self.operand()?;
            let bytes;
            (bytes, ty) = match (&ty, index.value.integer()) {
                (Type::Struct(layout), Some(member)) => {
                    offset.class = Some(layout.class.clone());
                    ty.part(member as u32).map(|(bytes, member)| (bytes.into(), member))?
                }
                (Type::Array(_, element) | Type::Vector(_, element), constant) => {
                    if constant.is_none() {
                        offset.scaled.push((index, element.size()));
                    }
                    (constant.unwrap_or(0).wrapping_mul(element.size().into()), Type::clone(element))
                }
                _ => return unsupported("an index into a type that has no parts"),
            };
            offset.bytes = offset.bytes.wrapping_add(bytes);
        }
        Ok((base, offset))
    }
}

/// Whether `token` is one of the ways in which versions of LLVM write a float: `1.5e+00`, `0xH3C00`, `f0x3F800000`,
/// `+inf` and so on.
fn is_float(token: &str) -> bool {
    token.strip_prefix('f').unwrap_or(token).starts_with(|first: char| first.is_ascii_digit() || "+-".contains(first))
}
