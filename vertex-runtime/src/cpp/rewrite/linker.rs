//! Gathers what one vertex can reach in a set of files, and gives each function, variable and site a number.

use std::{
    collections::{BTreeSet, HashMap},
    fmt::Write,
    hash::Hash,
};

use super::{reason::Reason, support::Variant};
use crate::cpp::{
    abi::{self, pointer},
    ir::{Function, Global, Parsed, Type, Value, unsupported},
    unit::Unit,
};
use crate::finding::Location;

/// Variables whose initial values point at each other are followed no further than this.
const MAX_NESTING: usize = 64;

/// A list in which each item is once, and is known by its position.
#[derive(Debug)]
pub(super) struct Numbered<T> {
    pub items: Vec<T>,
    positions: HashMap<T, usize>,
}

impl<T: Clone + Eq + Hash> Numbered<T> {
    fn new(first: impl IntoIterator<Item = T>) -> Self {
        let mut list = Self { items: Vec::new(), positions: HashMap::new() };
        first.into_iter().for_each(|item| _ = list.number(item));
        list
    }

    pub fn number(&mut self, item: T) -> usize {
        *self.positions.entry(item).or_insert_with_key(|item| {
            self.items.push(item.clone());
            self.items.len() - 1
        })
    }
}

/// A definition: the position of its file, and its name there.
pub(super) type Symbol<'a> = (usize, &'a str);

/// What a function returns and takes, as rewritten IR spells them.
pub(super) type Signature = (String, Vec<String>);

/// A global variable. The library exports a table of their initial values, in the same order.
#[derive(Clone, Debug)]
pub(in crate::cpp) struct Variable {
    pub name: Option<String>,
    pub address: u32,
    pub bytes: u32,
    pub is_constant: bool,
}

pub(super) struct Linker<'a> {
    pub units: &'a [Unit],
    pub variant: Variant,
    /// The names of the vertex's class and its bases, a member of which may be a field.
    pub classes: &'a [String],
    pub functions: Numbered<Symbol<'a>>,
    signatures: HashMap<usize, Signature>,
    /// The functions whose addresses are taken, and the signatures of the calls through pointers.
    pub addressed: BTreeSet<usize>,
    pub indirect_calls: Numbered<Signature>,
    pub variables: Vec<Variable>,
    variable_pointers: HashMap<Symbol<'a>, Parsed<u64>>,
    nesting: usize,
    pub sites: Numbered<Location>,
    pub reasons: Numbered<Reason>,
    /// Declarations and helpers, each of which is needed once.
    pub needs: BTreeSet<String>,
    pub sets_float_control: bool,
    pub text: String,
}

impl<'a> Linker<'a> {
    pub fn new(units: &'a [Unit], classes: &'a [String], variant: Variant) -> Self {
        Self {
            units,
            variant,
            classes,
            functions: Numbered::new([]),
            signatures: HashMap::new(),
            addressed: BTreeSet::new(),
            indirect_calls: Numbered::new([]),
            variables: Vec::new(),
            variable_pointers: HashMap::new(),
            nesting: 0,
            sites: Numbered::new([]),
            reasons: Numbered::new(Reason::FIRST),
            needs: BTreeSet::new(),
            sets_float_control: false,
            text: String::new(),
        }
    }

    /// The definition that `name` means in the file at `unit`.
    pub fn resolve(&self, unit: usize, name: &str) -> Option<Symbol<'a>> {
        let units = self.units;
        let exporters = (0..units.len()).filter(|&other| units[other].module.exports(name));
        // All files share the first definition of a name that they export, as they would after linking.
        let own = units[unit].module.symbol(name).filter(|_| !units[unit].module.exports(name)).map(|_| unit);
        let unit = own.into_iter().chain(exporters).next()?;
        Some((unit, units[unit].module.symbol(name)?))
    }

    pub fn parse_function(&self, (unit, name): Symbol<'a>) -> Parsed<Function<'a>> {
        match self.units[unit].module.global(name) {
            Some(Ok(Global::Function(function))) => Ok(function),
            Some(Err(error)) => Err(error),
            _ => unsupported("a call to something that is not a function"),
        }
    }

    /// The number and the signature of a function, which will be rewritten in its turn.
    pub fn function(&mut self, symbol: Symbol<'a>) -> Parsed<(usize, Signature)> {
        if let Some(&number) = self.functions.positions.get(&symbol) {
            return Ok((number, self.signatures[&number].clone()));
        }
        let function = self.parse_function(symbol)?;
        let parameters = function.parameters.iter().map(|parameter| parameter.ty.to_string()).collect();
        let (number, signature) = (self.functions.number(symbol), (function.returns.to_string(), parameters));
        self.signatures.insert(number, signature.clone());
        Ok((number, signature))
    }

    pub fn signature(&self, function: usize) -> &Signature {
        &self.signatures[&function]
    }

    pub fn function_pointer(function: usize) -> u64 {
        pointer(0, abi::FUNCTIONS_ADDRESS + 4 * function as u32)
    }

    /// A constant of the file at `unit`, as rewritten IR spells it.
    pub fn constant(&mut self, unit: usize, ty: &Type, value: &Value<'a>) -> Parsed<String> {
        Ok(match value {
            Value::Local(_) => return unsupported("a register within a constant"),
            Value::Integer(value) => value.to_string(),
            Value::Float(text) => text.clone(),
            Value::Zero => "zeroinitializer".to_owned(),
            Value::Global(name, offset) => {
                let start = self.address_of(unit, name)?;
                let moved = pointer((start >> 32) as u32, (start as u32).wrapping_add(*offset as u32));
                (if ty.width() < 8 { moved & u64::from(u32::MAX) } else { moved }).to_string()
            }
            Value::Aggregate(parts) => {
                let part = |(index, part)| {
                    let ty = if let Type::Vector(..) = ty { ty.lane().clone() } else { ty.part(index)?.1 };
                    Ok(format!("{ty} {}", self.constant(unit, &ty, part)?))
                };
                let parts = (0..).zip(parts).map(part).collect::<Parsed<Vec<_>>>()?.join(", ");
                match ty {
                    Type::Struct(layout) if layout.packed => format!("<{{{parts}}}>"),
                    Type::Struct(_) => format!("{{{parts}}}"),
                    Type::Array(..) => format!("[{parts}]"),
                    _ => format!("<{parts}>"),
                }
            }
        })
    }

    fn address_of(&mut self, unit: usize, name: &str) -> Parsed<u64> {
        let Some(symbol) = self.resolve(unit, name) else {
            // A table of virtual functions names this for one that is pure.
            let undefined = format!("the undefined symbol `{}`", demangle(name));
            return if name == "@__cxa_pure_virtual" { Ok(0) } else { unsupported(undefined) };
        };
        if self.units[symbol.0].module.is_function(symbol.1) {
            let (function, _) = self.function(symbol)?;
            self.addressed.insert(function);
            return Ok(Self::function_pointer(function));
        }
        if !self.variable_pointers.contains_key(&symbol) {
            let defined = self.define_variable(symbol);
            self.variable_pointers.insert(symbol, defined);
        }
        self.variable_pointers[&symbol].clone()
    }

    fn define_variable(&mut self, symbol: Symbol<'a>) -> Parsed<u64> {
        let module = &self.units[symbol.0].module;
        let Global::Variable { initial, is_constant, debug } = module.global(symbol.1).expect("it was resolved")?
        else {
            unreachable!("a function has no initial value")
        };
        let after = |last: &Variable| (last.address + last.bytes).next_multiple_of(8);
        let (address, bytes) = (self.variables.last().map_or(abi::GLOBALS_ADDRESS, after), initial.ty.size());
        if address - abi::GLOBALS_ADDRESS + bytes > abi::PRIVATE_BYTES || self.nesting == MAX_NESTING {
            return unsupported("more global variables than a tile's memory holds");
        }
        let (number, name) = (self.variables.len(), debug.and_then(|it| module.node(it)?.child("var")?.string("name")));
        self.variables.push(Variable { name, address, bytes, is_constant });

        // Its initial value may point at itself.
        let start = pointer(abi::FIRST_GLOBAL + number as u32, address);
        self.variable_pointers.insert(symbol, Ok(start));
        self.nesting += 1;
        let value = self.constant(symbol.0, &initial.ty, &initial.value);
        self.nesting -= 1;
        let text = value.as_deref().unwrap_or("zeroinitializer");
        let _ = writeln!(self.text, "@g{number} = private constant {} {text}", initial.ty);
        value.map(|_| start)
    }
}

/// The C++ name of a symbol.
pub(super) fn demangle(name: &str) -> String {
    let name = name.trim_matches(['@', '"']);
    let symbol = cpp_demangle::Symbol::new(name).ok().filter(|_| name.starts_with("_Z"));
    symbol.and_then(|symbol| symbol.demangle().ok()).unwrap_or_else(|| name.to_owned())
}
