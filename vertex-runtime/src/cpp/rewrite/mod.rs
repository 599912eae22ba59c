//! Turns the IR of a vertex's `compute`, and of all that it can reach, into IR in which every access is checked.
//!
//! This happens before any optimisation, which would merge and drop accesses. Each instruction is written afresh from
//! its parsed form. One that is not understood becomes a stop, so a launch that reaches it is refused at its line.

mod arithmetic;
mod calls;
mod emitter;
mod function;
mod linker;
mod memory;
mod object;
mod reason;
mod support;
#[cfg(test)]
mod tests;

use std::fmt::Write;

use emitter::Emitter;
use linker::Linker;
pub(super) use linker::Variable;
pub(super) use reason::Reason;
pub(super) use support::Variant;

use super::{
    abi::{self, pointer},
    class::Class,
    ir::{Global, Operand, Type, Unsupported, Value},
    unit::Unit,
};
use crate::{
    descriptor::{FieldDescriptor, VertexKind},
    finding::Location,
};

/// The size of rewritten functions past which inlining every check would take clang more than a few seconds.
const LARGE_BYTES: usize = 600 << 10;

/// One copy of a body, ready to compile.
///
/// It exports `vertex_variables`, `void vertex_construct(Context *)`, and `unsigned vertex_compute(Context *, unsigned
/// worker)`, which gives zero for failure.
#[derive(Debug)]
pub(super) struct Rewritten {
    pub ir: String,
    /// Whether it is so large that it should be built for a quick compilation rather than a quick run.
    pub is_large: bool,
    /// The place of each site. The first is `compute` itself.
    pub sites: Vec<Location>,
    pub reasons: Vec<Reason>,
    pub variables: Vec<Variable>,
    /// Whether it changes the floating-point environment, which only the checked variant can follow.
    pub sets_float_control: bool,
}

/// `fields` are those of the vertex as it is declared, which agree with the class's own.
pub(super) fn rewrite(units: &[Unit], class: &Class, fields: &[FieldDescriptor], variant: Variant) -> Rewritten {
    let mut linker = Linker::new(units, &class.hierarchy, variant);
    linker.sites.number(class.compute.location);
    let entries = construct(&mut linker) + &compute(&mut linker, class);

    let mut rewritten = 0;
    while rewritten < linker.functions.items.len() {
        function::rewrite(&mut linker, rewritten);
        rewritten += 1;
    }
    let dispatchers: String =
        (0..linker.indirect_calls.items.len()).map(|call| dispatcher(&mut linker, call)).collect();
    let variables: Vec<_> = (0..linker.variables.len()).map(|number| format!("ptr @g{number}")).collect();
    let table = format!("@vertex_variables = constant [{} x ptr] [{}]\n", variables.len(), variables.join(", "));
    let (prelude, object) = (support::prelude(variant, class.kind), object::helpers(class, fields));
    let needs: String = linker.needs.into_iter().filter(|need| !prelude.contains(need)).collect();
    // The helpers that would be copied most often have the attributes `#0`.
    let is_large = linker.text.len() > LARGE_BYTES;
    let attributes = format!("attributes #0 = {{ {} }}\n", if is_large { "noinline uwtable" } else { "alwaysinline" });
    Rewritten {
        is_large,
        ir: [attributes, prelude, object, needs, linker.text, dispatchers, table, entries].concat(),
        sites: linker.sites.items,
        reasons: linker.reasons.items,
        variables: linker.variables,
        sets_float_control: linker.sets_float_control,
    }
}

/// Calls a function from an entry point. Gives the register of its result.
fn call_from_entry<'a>(
    out: &mut Emitter<'_, 'a>,
    returns: &Type,
    callee: &Value<'a>,
    arguments: Vec<Operand<'a>>,
) -> Option<String> {
    let arguments: Vec<_> = arguments.into_iter().map(|argument| (argument, 1)).collect();
    let call = out.call(returns, callee, &arguments);
    let call = call.unwrap_or_else(|Unsupported(what)| out.stop(returns, Reason::Unsupported(what)));
    call.map(|call| out.compute(call))
}

fn entry_point(heading: &str, out: &Emitter<'_, '_>) -> String {
    format!("define {heading} uwtable {{\n  %caller = add i32 0, 0\n{}{}}}\n", out.entry, out.text)
}

/// Runs the constructors of the files' global variables.
fn construct(linker: &mut Linker<'_>) -> String {
    let (units, mut out) = (linker.units, Emitter::new(linker, 0, 0));
    for (position, unit) in units.iter().enumerate() {
        out.unit = position;
        let Some(Ok(Global::Variable { initial, .. })) = unit.module.global("@llvm.global_ctors") else { continue };
        for constructor in initial.value.parts().iter().filter_map(|entry| entry.parts().get(1)) {
            call_from_entry(&mut out, &Type::Void, constructor, Vec::new());
        }
    }
    out.emit("ret void");
    entry_point("void @vertex_construct(ptr %cx)", &out)
}

fn compute<'a>(linker: &mut Linker<'a>, class: &'a Class) -> String {
    let (compute, mut out) = (&class.compute, Emitter::new(linker, class.unit, 0));
    let this = pointer(abi::OBJECT, abi::OBJECT_ADDRESS + compute.this_offset);
    let mut arguments = vec![Operand { ty: Type::Pointer, value: Value::Integer(this as i64) }];
    if class.kind == VertexKind::MultiVertex {
        arguments.push(Operand { ty: Type::Integer(32), value: Value::Local("%worker") });
    }
    let returns = if compute.returns_bool { Type::Integer(1) } else { Type::Void };
    let succeeded = call_from_entry(&mut out, &returns, &Value::Global(&compute.symbol, 0), arguments);
    let status = out.compute(format_args!("zext i1 {} to i32", succeeded.as_deref().unwrap_or("true")));
    out.emit(format_args!("ret i32 {status}"));
    let (context, worker) = (function::context_parameter(), emitter::register("%worker"));
    entry_point(&format!("i32 @vertex_compute({context}, i32 {worker})"), &out)
}

/// Defines a call through a pointer, as a choice among the functions of its type whose addresses are taken.
fn dispatcher(linker: &mut Linker<'_>, call: usize) -> String {
    let bad_call = linker.reasons.number(Reason::BadCall);
    let signature @ (returns, types) = &linker.indirect_calls.items[call];
    let arguments: String = types.iter().enumerate().map(|(at, ty)| format!(", {ty} %a{at}")).collect();
    let (mut cases, mut blocks) = (String::new(), String::new());
    for &function in linker.addressed.iter().filter(|&&function| linker.signature(function) == signature) {
        let call = format!("call {returns} @f{function}(ptr %cx, i32 %caller{arguments})");
        let _ = write!(cases, " i64 {}, label %to{function}", Linker::function_pointer(function));
        let _ = match returns.as_str() {
            "void" => writeln!(blocks, "to{function}:\n  {call}\n  ret void"),
            _ => writeln!(blocks, "to{function}:\n  %r{function} = {call}\n  ret {returns} %r{function}"),
        };
    }
    format!(
        "define internal {returns} @indirect{call}(ptr %cx, i32 %caller, i64 %target{arguments}) alwaysinline {{
  switch i64 %target, label %bad [{cases} ]
{blocks}bad:
  call void @stop(ptr %cx, i32 %caller, i32 {bad_call})
  unreachable
}}
"
    )
}
