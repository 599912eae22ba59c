//! What the bodies of one file share: the user's helpers, types and constants, each of which is written once.

use std::collections::{BTreeSet, HashMap};

use proc_macro2::Span;

use super::code::{Code, Effects, braced, list};
use crate::export::{
    body::{
        check::{Notes, Record, doubles, unknown_type},
        files::{Checked, Problem, name_of, refuse},
        items::Items,
        tree::Value,
        types::{Head, Int, Ty},
    },
    names::{Names, identifier},
};

/// The namespace of the user's own definitions.
pub(in crate::export) const OWN: &str = "own";

/// A function that has been written, for one list of generic arguments.
#[derive(Clone)]
pub(super) struct Callee {
    pub name: String,
    pub effects: Effects,
}

pub(in crate::export::body) struct Unit<'a> {
    pub items: &'a Items<'a>,
    pub notes: Notes,
    pub warnings: Vec<Problem>,
    /// Each is after those that it uses.
    pub definitions: Vec<String>,
    /// The names in capitals, which a system header may have taken for macros.
    pub capitals: BTreeSet<String>,
    /// The pieces of the support code that are needed although the text does not name them.
    pub pieces: BTreeSet<&'static str>,
    names: Names,
    /// A function has `None` while it is being written.
    pub(super) functions: HashMap<String, Option<Callee>>,
    /// The names of types and constants, by their keys.
    defined: HashMap<String, String>,
}

impl<'a> Unit<'a> {
    pub fn new(items: &'a Items<'a>) -> Self {
        let (notes, warnings, definitions, capitals, pieces, names, functions, defined) = Default::default();
        Self { items, notes, warnings, definitions, capitals, pieces, names, functions, defined }
    }

    /// A name that no other definition has.
    pub(super) fn global(&mut self, name: &str) -> String {
        let name = self.names.claim(name);
        self.note_capitals(&name);
        name
    }

    fn note_capitals(&mut self, name: &str) {
        self.capitals.extend(
            (name.starts_with(char::is_uppercase) && !name.contains(char::is_lowercase)).then(|| name.to_owned()),
        );
    }

    /// Whether C++ has no name for the type that an export could write.
    pub(super) fn is_opaque(ty: &Ty) -> bool {
        ty.contains(&|inner| matches!(inner.head(), Some(Head::Iter | Head::Closure | Head::Rows | Head::TeamLoop)))
    }

    /// Whether a shared reference to `ty` is a pointer. Any other is a copy, since what it refers to cannot change.
    /// `is_large` of the support code agrees.
    pub(super) fn is_large(&self, ty: &Ty) -> bool {
        match ty.head() {
            Some(Head::Array | Head::Packed) => true,
            Some(Head::Tuple | Head::Option) => ty.arguments().iter().any(|member| self.is_large(member)),
            _ => Record::of(self.items, ty).is_some_and(|record| !record.is_ok_and(|record| record.is_plain_enum())),
        }
    }

    pub(super) fn is_pointer(&self, ty: &Ty) -> bool {
        let referent = ty.argument(0);
        ty.is(Head::Mut) && !referent.is(Head::Slice) || ty.is(Head::Ref) && self.is_large(&referent)
    }

    /// The C++ for `ty`, which is needed by the code at `span`.
    pub(super) fn spell(&mut self, ty: &Ty, span: Span) -> Checked<String> {
        let Some(head) = ty.head() else { return Err(unknown_type(span)) };
        let template = match head {
            Head::Int(int) => return Ok(integer_type(int).to_owned()),
            Head::F32 => return Ok("float".to_owned()),
            Head::Half => return Ok("half".to_owned()),
            Head::Bool | Head::Refused => return Ok("bool".to_owned()),
            Head::F64 => return Err(doubles(span)),
            Head::Const(value) => return Ok(value.to_string()),
            Head::Item(_) => return self.record(ty, span),
            Head::Ref | Head::Mut | Head::Scalar => {
                let referent = self.spell(&ty.argument(0), span)?;
                return Ok(match head {
                    Head::Ref if self.is_pointer(ty) => format!("const {referent} *"),
                    _ if head == Head::Scalar || self.is_pointer(ty) => format!("{referent} *"),
                    _ => referent,
                });
            }
            Head::Edge | Head::Slice => return Ok(format!("vx::View<{}>", self.spell(&ty.argument(0), span)?)),
            Head::Mask => return Ok("vx::Lanes<bool>".to_owned()),
            Head::Iter | Head::Closure | Head::Rows | Head::TeamLoop => {
                let message = format!("C++ would have to name the type of this `{ty}`");
                return refuse(&span, message, "give it a `let` of its own, outside any tuple, array or branch");
            }
            _ if ty.is_unit() => "Unit".to_owned(),
            Head::Tuple if !(2..=6).contains(&ty.arguments().len()) => {
                return refuse(&span, "only tuples of two to six members export", "use a struct or an array");
            }
            Head::Tuple => format!("Tuple{}", ty.arguments().len()),
            _ => format!("{head:?}"),
        };
        let arguments =
            ty.arguments().iter().map(|argument| self.spell(argument, span)).collect::<Checked<Vec<_>>>()?;
        Ok(if arguments.is_empty() {
            format!("vx::{template}")
        } else {
            format!("vx::{template}<{}>", list(&arguments))
        })
    }

    fn record(&mut self, ty: &Ty, span: Span) -> Checked<String> {
        if let Some(name) = self.defined.get(&ty.key()) {
            return match name.as_str() {
                "" => refuse(&span, "this type refers to itself", "link its values by their positions in an array"),
                _ => Ok(format!("{OWN}::{name}")),
            };
        }
        let record = Record::of(self.items, ty).ok_or_else(|| unknown_type(span))??;
        if !record.is_enum
            && record.attributes.iter().any(|it| it.path().segments.last().is_some_and(|last| last.ident == "vertex"))
        {
            return refuse(
                &span,
                "the vertex itself is passed as a value",
                "make the function a method, or pass the fields that it needs",
            );
        }
        self.defined.insert(ty.key(), String::new());
        let definition = self.definition(&record, span).inspect_err(|_| drop(self.defined.remove(&ty.key())))?;
        let name = self.global(&name_of(record.ident));
        self.definitions
            .push(format!("{} {name} {definition};", if record.is_plain_enum() { "enum class" } else { "struct" }));
        self.defined.insert(ty.key(), name);
        self.record(ty, span)
    }

    /// An enum with fields is a struct that has the position of its variant, and the members of them all.
    fn definition(&mut self, record: &Record<'_>, span: Span) -> Checked<String> {
        if record.is_plain_enum() {
            record.variants.iter().for_each(|variant| self.note_capitals(&identifier(&variant.name)));
            let variants: Vec<_> =
                record.variants.iter().map(|it| format!("{} = {},", identifier(&it.name), it.discriminant)).collect();
            let is_wide = record.variants.iter().any(|variant| !Int::I32.holds(variant.discriminant));
            return Ok(format!("{}{}", if is_wide { ": long long " } else { "" }, braced(&variants)));
        }
        let mut members = vec!["static constexpr bool is_large = true;".to_owned()];
        if record.is_enum {
            members.push(format!(
                "unsigned variant; // {}",
                list(&record.variants.iter().map(|it| identifier(&it.name)).collect::<Vec<_>>())
            ));
        }
        for (at, variant) in record.variants.iter().enumerate() {
            for (name, ty) in &variant.members {
                let name = member_name(name, record.is_enum.then_some(at));
                self.note_capitals(&name);
                members.push(format!("{};", declarator(&self.spell(ty, span)?, &name)));
            }
        }
        members[0].insert_str(0, "[[maybe_unused]] ");
        Ok(braced(&members))
    }

    /// A constant that keeps its name.
    pub(super) fn constant(&mut self, name: &str, value: &Value, ty: &Ty, span: Span) -> Checked<Code> {
        let key = format!("{name} {} {value:?}", ty.key());
        if !self.defined.contains_key(&key) {
            let (spelt, value) = (self.spell(ty, span)?, self.value(value, ty, span)?);
            let name = self.global(name.rsplit("::").next().unwrap_or(name));
            let value = value.text.strip_prefix(&spelt).filter(|rest| rest.starts_with('{')).unwrap_or(&value.text);
            self.definitions.push(format!("VX_CONSTANT {spelt} {name} = {value};"));
            self.defined.insert(key.clone(), name);
        }
        Ok(Code::atom(format!("{OWN}::{}", self.defined[&key])))
    }

    pub(super) fn value(&mut self, value: &Value, ty: &Ty, span: Span) -> Checked<Code> {
        let spelt = self.spell(ty, span)?;
        Ok(match (value, ty.head(), Record::of(self.items, ty).transpose()?) {
            (&Value::Integer(at), _, Some(record)) => {
                Code::atom(format!("{spelt}::{}", identifier(&record.variants[at as usize].name)))
            }
            (&Value::Integer(at), Some(Head::Ordering), _) => {
                Code::atom(format!("{spelt}::{}", ["Less", "Equal", "Greater"][at as usize]))
            }
            (&Value::Integer(value), Some(Head::Int(int)), _) => integer(value, None, int),
            (&Value::Integer(value), ..) => Code::atom((value != 0).to_string()),
            (&Value::Float(value), Some(Head::Half), _) => Code::call("half", &[float(value as f32)]),
            (&Value::Float(value), ..) => float(value as f32),
            (Value::List(values), head, record) => {
                let of = |at: usize| match (&record, head) {
                    (Some(record), _) => record.variants[0].members[at].1.clone(),
                    (_, Some(Head::Tuple)) => ty.argument(at),
                    _ => ty.argument(0),
                };
                let members = values
                    .iter()
                    .enumerate()
                    .map(|(at, it)| self.value(it, &of(at), span))
                    .collect::<Checked<Vec<_>>>()?;
                aggregate(&spelt, ty, &members)
            }
        })
    }
}

/// A value of `ty`, which C++ calls `spelt`, from its members.
pub(super) fn aggregate(spelt: &str, ty: &Ty, members: &[Code]) -> Code {
    const PER_LINE: usize = 8;
    let lines: Vec<_> = members.chunks(PER_LINE).map(|line| format!("{},", list(line))).collect();
    let members = if members.len() > 2 * PER_LINE { braced(&lines) } else { format!("{{{}}}", list(members)) };
    Code::atom(if ty.is(Head::Array) { format!("{spelt}{{{members}}}") } else { format!("{spelt}{members}") })
}

/// The C++ name of a member of a tuple, a struct, or one variant of an enum.
pub(super) fn member_name(name: &str, variant: Option<usize>) -> String {
    match variant {
        Some(variant) => identifier(&format!("v{variant}_{name}")),
        None if name.starts_with(char::is_numeric) => format!("_{name}"),
        None => identifier(name),
    }
}

pub(super) fn declarator(ty: &str, name: &str) -> String {
    if ty.ends_with(['*', '&']) { format!("{ty}{name}") } else { format!("{ty} {name}") }
}

fn integer_type(int: Int) -> &'static str {
    match (int.bits, int.is_signed()) {
        (8, false) => "uint8_t",
        (8, true) => "int8_t",
        (16, false) => "uint16_t",
        (16, true) => "int16_t",
        (32, false) => "unsigned",
        (32, true) => "int",
        (_, false) => "vx::u64",
        (_, true) => "vx::i64",
    }
}

/// An integer of exactly the type `int`. `digits` are those of the source, if it has any.
pub(super) fn integer(value: i128, digits: Option<&str>, int: Int) -> Code {
    let suffix =
        ["", "u", "ll", "ull"][usize::from(int.bits >= 32 && !int.is_signed()) + 2 * usize::from(int.bits == 64)];
    let magnitude =
        |value: i128| Code::atom(format!("{}{suffix}", digits.map_or(value.abs().to_string(), str::to_owned)));
    let code = match value {
        // The magnitude of the least integer does not fit its type.
        _ if value < 0 && value == int.min() && int.bits >= 32 => {
            magnitude(value + 1).prefix("-").binary("-", &Code::atom("1"))
        }
        ..0 => magnitude(value).prefix("-"),
        _ => magnitude(value),
    };
    if int.bits < 32 { Code::call(integer_type(int), &[code]) } else { code }
}

fn float(value: f32) -> Code {
    let magnitude = Code::atom(match value {
        _ if value.is_nan() => "__builtin_nanf(\"\")".to_owned(),
        _ if value.is_infinite() => "__builtin_inff()".to_owned(),
        _ => format!("{:?}f", value.abs()),
    });
    if value.is_sign_negative() { magnitude.prefix("-") } else { magnitude }
}
