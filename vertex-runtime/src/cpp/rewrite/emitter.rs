//! Writes the instructions of one rewritten function.

use std::{
    collections::{HashMap, HashSet},
    fmt::{Display, Write},
};

use super::{linker::Linker, reason::Reason, support::Variant};
use crate::cpp::ir::{Operand, Parsed, Type, Value, unsupported};

/// A local variable that only its own function can reach. It stays an `alloca`, which the optimiser can keep in
/// registers, and a pointer into it is only an offset.
#[derive(Clone, Copy)]
pub(super) struct Private<'a> {
    pub variable: &'a str,
    pub bytes: u32,
}

pub(super) struct Emitter<'l, 'a> {
    pub linker: &'l mut Linker<'a>,
    /// The position of the function's file, and the function's own number.
    pub unit: usize,
    pub function: usize,
    /// The site of the statement that is being rewritten. In a library's function it is that of the user's call.
    pub site: String,
    /// Whether this is a load that steps its pointer, which a pipelined loop makes once too often.
    pub reads_ahead: bool,
    pub private: HashMap<&'a str, Private<'a>>,
    /// The pointers that may be to a field, each with the pointer into the vertex object that it was made from.
    pub members: HashMap<&'a str, String>,
    /// The results of statements that were refused, and which are therefore never reached.
    pub refused: HashSet<&'a str>,
    /// What goes at the start of the function, and the rest.
    pub entry: String,
    pub text: String,
    temporaries: usize,
}

/// The name of a register or a block in rewritten IR.
pub(super) fn register(name: &str) -> String {
    let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '.' };
    format!("%v{}", name.trim_start_matches('%').chars().map(plain).collect::<String>())
}

impl<'l, 'a> Emitter<'l, 'a> {
    pub fn new(linker: &'l mut Linker<'a>, unit: usize, function: usize) -> Self {
        let (private, members, refused, entry, text) = Default::default();
        let site = "%caller".to_owned();
        Self {
            linker,
            unit,
            function,
            site,
            reads_ahead: false,
            private,
            members,
            refused,
            entry,
            text,
            temporaries: 0,
        }
    }

    pub fn is_checked(&self) -> bool {
        self.linker.variant == Variant::Checked
    }

    /// Writes an instruction that has no result.
    pub fn emit(&mut self, instruction: impl Display) {
        let _ = writeln!(self.text, "  {instruction}");
    }

    /// Writes an instruction, and gives the name of its result.
    pub fn compute(&mut self, instruction: impl Display) -> String {
        let name = self.temporary();
        self.emit(format_args!("{name} = {instruction}"));
        name
    }

    /// Host memory for the function's own use.
    pub fn allocate(&mut self, ty: impl Display) -> String {
        let name = self.temporary();
        let _ = writeln!(self.entry, "  {name} = alloca {ty}, align 8");
        name
    }

    fn temporary(&mut self) -> String {
        self.temporaries += 1;
        format!("%t{}", self.temporaries)
    }

    /// A call to a function that takes the context and the site before `arguments`.
    pub fn located_call(&self, returns: impl Display, function: impl Display, arguments: impl Display) -> String {
        let arguments = arguments.to_string();
        let comma = if arguments.is_empty() { "" } else { ", " };
        format!("call {returns} {function}(ptr %cx, i32 {}{comma}{arguments})", self.site)
    }

    /// A call to an intrinsic or a function of the host's, with its declaration.
    pub fn external_call(&mut self, returns: impl Display, name: &str, arguments: &[(Type, String)]) -> String {
        let types: Vec<_> = arguments.iter().map(|(ty, _)| ty.to_string()).collect();
        self.linker.needs.insert(format!("declare {returns} {name}({})\n", types.join(", ")));
        let arguments: Vec<_> = arguments.iter().map(|(ty, value)| format!("{ty} {value}")).collect();
        format!("call {returns} {name}({})", arguments.join(", "))
    }

    pub fn value(&mut self, ty: &Type, value: &Value<'a>) -> Parsed<String> {
        match value {
            Value::Local(name) if self.refused.contains(name) => Ok("zeroinitializer".to_owned()),
            Value::Local(name) => Ok(register(name)),
            constant => self.linker.constant(self.unit, ty, constant),
        }
    }

    pub fn typed(&mut self, operand: &Operand<'a>) -> Parsed<String> {
        Ok(format!("{} {}", operand.ty, self.value(&operand.ty, &operand.value)?))
    }

    /// An integer in another width. `extend` is `zext` or `sext`.
    pub fn resized(&mut self, operand: &Operand<'a>, bits: u32, extend: &str) -> Parsed<String> {
        let from = match operand.ty {
            Type::Integer(from) => from,
            Type::Pointer => 64,
            _ => return unsupported("an index or a size that is not an integer"),
        };
        let opcode = [extend, "bitcast", "trunc"][(from.cmp(&bits) as isize + 1) as usize];
        let operand = self.typed(operand)?;
        Ok(self.compute(format_args!("{opcode} {operand} to i{bits}")))
    }

    /// A constant with `lane` in every lane.
    pub fn splat(ty: &Type, lane: impl Display) -> String {
        match ty {
            Type::Vector(lanes, of) => format!("<{}>", vec![format!("{of} {lane}"); *lanes as usize].join(", ")),
            _ => lane.to_string(),
        }
    }

    /// Whether any lane of `mask`, which has the shape of `ty`, is set.
    pub fn any(&mut self, ty: &Type, mask: &str) -> String {
        let (masks, lanes) = (ty.with_lane(Type::Integer(1)), ty.lanes());
        let bits = self.compute(format_args!("bitcast {masks} {mask} to i{lanes}"));
        self.compute(format_args!("icmp ne i{lanes} {bits}, 0"))
    }

    pub fn stop_if(&mut self, condition: &str, reason: Reason) {
        let reason = self.linker.reasons.number(reason);
        self.emit(self.located_call("void", "@stop_if", format_args!("i1 {condition}, i32 {reason}")));
    }

    /// Reports arithmetic in double, if this is checked code.
    pub fn report_double(&mut self) {
        if self.is_checked() {
            let reason = self.linker.reasons.number(Reason::DoublePrecision);
            self.emit(self.located_call("void", "@report", format_args!("i32 {reason}")));
        }
    }

    /// Stops the launch in place of an instruction, and gives a stand-in for that instruction's result.
    pub fn stop(&mut self, returns: &Type, reason: Reason) -> Option<String> {
        self.stop_if("true", reason);
        (*returns != Type::Void).then(|| copy(returns, "zeroinitializer"))
    }
}

/// An instruction whose result is `value`.
pub(super) fn copy(ty: impl Display, value: impl Display) -> String {
    format!("select i1 true, {ty} {value}, {ty} {value}")
}
