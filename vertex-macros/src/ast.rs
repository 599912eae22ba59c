//! A declaration as parsed. It keeps the user's tokens, so that errors can point at them.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{
    Attribute, Expr, ExprRange, GenericArgument, GenericParam, Generics, Ident, ItemStruct, LitStr, Path, Type,
    Visibility,
};

use crate::spelling::{camel_case, conditions, single_ident};

pub const LAYOUTS: &[&str] = &[
    "Span",
    "ShortSpan",
    "OnePtr",
    "CompactPtr",
    "ScaledPtr32",
    "ScaledPtr64",
    "ScaledPtr128",
    "DeltaN",
    "DeltaNElements",
    "CompactDeltaN",
];

/// The path to `vertex_runtime`.
pub struct Runtime(pub Path);

impl Default for Runtime {
    fn default() -> Self {
        Self(syn::parse_quote!(::vertex_runtime))
    }
}

/// It stands for the hidden module through which all generated code goes.
impl ToTokens for Runtime {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let path = &self.0;
        tokens.extend(quote::quote!(#path::__private));
    }
}

/// One kind in `allow(..)`, `warn(..)` or `deny(..)`.
pub struct LevelSetting {
    pub level: Ident,
    pub kind: Ident,
}

/// `instances(..)` or `except(..)`: for each parameter, the arguments that it takes.
pub struct Product {
    pub keyword: Ident,
    pub choices: Vec<Vec<GenericArgument>>,
}

/// `elem(a) != elem(b) if CONDITION`.
pub struct Constraint {
    pub separation: Ident,
    pub fields: [Ident; 2],
    pub condition: Option<Expr>,
}

/// What is in `#[vertex(..)]`.
#[derive(Default)]
pub struct Options {
    pub runtime: Runtime,
    pub name: Option<LitStr>,
    pub instances: Vec<Product>,
    pub except: Vec<Product>,
    pub requires: Vec<Expr>,
    pub constraints: Vec<Constraint>,
    pub cycles: Option<Expr>,
    pub assembly: Option<Expr>,
    pub generate: Option<Expr>,
    pub tolerance: Option<Expr>,
    pub cpp: Option<LitStr>,
    pub cpp_flags: Vec<LitStr>,
    pub levels: Vec<LevelSetting>,
    pub helpers: bool,
    /// Whether any of it could not be read, so that what is missing may not be the user's omission.
    pub incomplete: bool,
}

/// What is in one `#[edge(..)]`, `#[state(..)]` or `#[rows(..)]`.
#[derive(Default)]
pub struct Placement {
    pub attribute: Option<Attribute>,
    pub layout: Option<Type>,
    pub align: Option<Expr>,
    pub interleaved: Option<Expr>,
    pub len: Option<Expr>,
}

pub struct Field {
    /// The attributes that are not ours.
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub ident: Ident,
    pub ty: Type,
    pub name: Option<LitStr>,
    pub stored: Option<Type>,
    pub over_read: Option<u8>,
    pub values: Option<ExprRange>,
    pub outer: Placement,
    pub rows: Placement,
    pub levels: Vec<LevelSetting>,
    /// Whether it has an error, so that nothing more should be said about it.
    pub broken: bool,
}

impl Field {
    pub fn poplar_name(&self) -> String {
        self.name.as_ref().map_or_else(|| camel_case(&self.ident), LitStr::value)
    }

    pub fn conditions(&self) -> TokenStream {
        conditions(&self.attributes)
    }
}

pub struct Declaration {
    pub options: Options,
    pub item: ItemStruct,
    pub fields: Vec<Field>,
}

impl Declaration {
    pub fn field(&self, ident: &Ident) -> Option<&Field> {
        self.fields.iter().find(|field| field.ident == *ident)
    }
}

#[derive(Clone)]
pub enum ParameterKind {
    Type,
    Bool,
    Integer,
    Enum(Box<Type>),
}

#[derive(Clone)]
pub struct Parameter {
    pub ident: Ident,
    pub kind: ParameterKind,
}

/// The type and const parameters. A const one is taken for an enum unless its type is a `bool` or an integer by name.
pub fn parameters(generics: &Generics) -> Vec<Parameter> {
    const INTEGERS: &[&str] = &["u8", "u16", "u32", "u64", "usize", "i8", "i16", "i32", "i64", "isize"];
    let parameter = |parameter: &GenericParam| match parameter {
        GenericParam::Lifetime(_) => None,
        GenericParam::Type(parameter) => Some(Parameter { ident: parameter.ident.clone(), kind: ParameterKind::Type }),
        GenericParam::Const(parameter) => {
            let kind = match single_ident(&parameter.ty) {
                Some(name) if name == "bool" => ParameterKind::Bool,
                Some(name) if INTEGERS.iter().any(|integer| name == integer) => ParameterKind::Integer,
                _ => ParameterKind::Enum(Box::new(parameter.ty.clone())),
            };
            Some(Parameter { ident: parameter.ident.clone(), kind })
        }
    };
    generics.params.iter().filter_map(parameter).collect()
}

/// One argument in a name template.
pub enum NameArgument {
    Parameter(Parameter),
    Element(&'static str),
    Bool(bool),
    Integer(i128),
    Variant { of: String, name: String },
}

/// What `check` works out, for `expand`.
pub struct Analysis {
    pub family: String,
    pub arguments: Vec<NameArgument>,
    pub instances: Vec<Vec<GenericArgument>>,
}

/// Who runs `compute`, as its signature says.
#[derive(Clone, Copy)]
pub enum Runner {
    OneWorker,
    EachWorker,
    Team,
    Supervisor,
}
