//! The signatures of the table's entries, as types.
//!
//! Beside the types that a user can write, they have these:
//!
//! | Type | Stands for |
//! |---|---|
//! | `Iter<T>` | Any iterator, and as a parameter anything that can be iterated |
//! | `Each<T>` | A parameter that takes lanes, or one value for them all |
//! | `Loop` | A parameter that takes a count or a range |
//! | `Text` | A parameter that takes a message, which is dropped |
//! | `Result<T>` | A result whose error has no content, and which is so the same as an `Option` |
//! | `Unsigned<T>`, `Signed<T>`, `Bytes<T>` | The integer, or the array of bytes, that is as wide as `T` |
//! | `Total<T, U>` | `U`, which is `T` or what `T` refers to |
//! | `Zeroed<T>` | `T`, whose default must be all zeros |

use syn::Type;

use super::{
    annotations::{simple_type, written_arguments},
    operators::Obligation,
};
use crate::export::body::{
    table::{Entry, class_admits},
    types::{Head, Ty},
};

pub(super) enum Parameter {
    Of(Ty),
    Each(Ty),
    Loop,
    Text,
}

/// One use of an entry, with a new variable for each of its letters.
pub(super) struct Instantiation {
    pub entry: &'static Entry,
    pub letters: Vec<(String, Ty)>,
    pub receiver: Ty,
    pub obligations: Vec<Obligation>,
}

fn parse(text: &str) -> Type {
    syn::parse_str(text).expect("the table's types parse")
}

impl Instantiation {
    pub fn new(entry: &'static Entry) -> Self {
        let mut this = Self { entry, letters: Vec::new(), receiver: Ty::unit(), obligations: Vec::new() };
        if !entry.receiver.is_empty() {
            this.receiver = this.lower(&parse(entry.receiver));
        }
        this
    }

    /// The entry for a receiver of type `ty`, if it takes one.
    pub fn for_receiver(entry: &'static Entry, ty: &Ty) -> Option<Self> {
        let this = Self::new(entry);
        let is_range = matches!(ty.head(), Some(Head::Range | Head::RangeInclusive | Head::RangeFrom));
        let ty =
            if is_range && this.receiver.is(Head::Iter) { Ty::new(Head::Iter, [ty.argument(0)]) } else { ty.clone() };
        (this.receiver.may_be(&ty) && this.admits(&this.receiver, &ty) && this.receiver.unify(&ty)).then_some(this)
    }

    /// Whether each letter in `pattern` may stand for what `ty` has in its place.
    fn admits(&self, pattern: &Ty, ty: &Ty) -> bool {
        match self.letters.iter().find(|(_, letter)| letter.is_same_variable(pattern)) {
            Some((name, _)) => class_admits(name, ty),
            None => pattern.arguments().iter().zip(ty.arguments().iter()).all(|(pattern, ty)| self.admits(pattern, ty)),
        }
    }

    /// The type of a constant.
    pub fn ty(&mut self) -> Ty {
        self.lower(&parse(self.entry.signature))
    }

    /// The parameters and the result, once the letters in angle brackets have taken any `explicit` arguments.
    pub fn signature(&mut self, explicit: &[Ty]) -> (Vec<Parameter>, Ty) {
        let (generics, rest) = self.entry.signature.split_at(self.entry.signature.find('(').unwrap_or_default());
        for (letter, ty) in generics.split(['<', ',', ' ', '>']).filter(|it| !it.is_empty()).zip(explicit) {
            self.letter(letter).unify(ty);
        }
        let Type::FnPtr(function) = parse(&format!("fn{rest}")) else { unreachable!("it starts with `fn`") };
        let parameter = |input: &syn::NamedArg| match named(&input.ty) {
            Some((name, inner)) if name == "Each" => Parameter::Each(self.lower(inner[0])),
            Some((name, _)) if name == "Loop" => Parameter::Loop,
            Some((name, _)) if name == "Text" => Parameter::Text,
            _ => Parameter::Of(self.lower(&input.ty)),
        };
        (function.inputs.iter().map(parameter).collect(), self.result(&function.output))
    }

    fn result(&mut self, result: &syn::ReturnType) -> Ty {
        if let syn::ReturnType::Type(_, ty) = result { self.lower(ty) } else { Ty::unit() }
    }

    fn letter(&mut self, name: &str) -> Ty {
        self.letters.iter().find(|(letter, _)| letter == name).map(|(_, ty)| ty.clone()).unwrap_or_else(|| {
            self.letters.push((name.to_owned(), Ty::fresh()));
            self.letter(name)
        })
    }

    fn lower(&mut self, ty: &Type) -> Ty {
        match ty {
            Type::Tuple(tuple) => Ty::new(Head::Tuple, tuple.elems.iter().map(|it| self.lower(it))),
            Type::Array(array) => Ty::new(Head::Array, [self.lower(&array.elem), self.letter("N")]),
            Type::Slice(slice) => Ty::new(Head::Slice, [self.lower(&slice.elem)]),
            Type::Reference(it) => {
                Ty::new(if it.mutability.is_some() { Head::Mut } else { Head::Ref }, [self.lower(&it.elem)])
            }
            Type::FnPtr(function) => {
                let result = self.result(&function.output);
                Ty::new(Head::Closure, function.inputs.iter().map(|input| self.lower(&input.ty)).chain([result]))
            }
            _ => {
                let (name, arguments) = named(ty).expect("the table has no other kind of type");
                let arguments = arguments.into_iter().map(|argument| self.lower(argument)).collect();
                self.lower_named(&name, arguments)
            }
        }
    }

    fn lower_named(&mut self, name: &str, arguments: Vec<Ty>) -> Ty {
        let mut derived = |obligation: fn(Ty, Ty) -> Obligation, result: Ty| {
            self.obligations.push(obligation(arguments[0].clone(), result.clone()));
            result
        };
        let head = match name {
            "Unsigned" => return derived(Obligation::Unsigned, Ty::fresh()),
            "Signed" => return derived(Obligation::Signed, Ty::fresh()),
            "Bytes" => return derived(Obligation::Bytes, Ty::fresh()),
            "Total" => return derived(Obligation::Peeled, arguments[1].clone()),
            "Zeroed" => return derived(|ty, _| Obligation::Zeroed(ty), arguments[0].clone()),
            "Self" => return self.receiver.clone(),
            "Edge" => return Ty::new(Head::Edge, [arguments[0].clone(), Ty::fresh()]),
            "Option" | "Result" => Head::Option,
            "Range" => Head::Range,
            "RangeInclusive" => Head::RangeInclusive,
            "Iter" => Head::Iter,
            "Scalar" => Head::Scalar,
            "Rows" => Head::Rows,
            "Padded" => Head::Padded,
            "Packed" => Head::Packed,
            "Lanes" => Head::Lanes,
            "LaneLoop" => Head::LaneLoop,
            "Folded" => Head::Folded,
            "TeamLoop" => Head::TeamLoop,
            "WorkerSums" => Head::WorkerSums,
            _ => return simple_type(name).unwrap_or_else(|| self.letter(name)),
        };
        Ty::new(head, arguments)
    }
}

fn named(ty: &Type) -> Option<(String, Vec<&Type>)> {
    let Type::Path(ty) = ty else { return None };
    let segment = ty.path.segments.last()?;
    let types = written_arguments(segment)
        .filter_map(|it| if let syn::GenericArgument::Type(ty) = it { Some(ty) } else { None });
    Some((segment.ident.to_string(), types.collect()))
}
