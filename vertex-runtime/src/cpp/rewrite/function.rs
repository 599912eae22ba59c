//! Rewrites one function, statement by statement.

use std::{
    collections::{HashMap, HashSet},
    fmt::Write,
};

use super::{
    emitter::{Emitter, register},
    linker::Linker,
    reason::Reason,
};
use crate::cpp::{
    abi::Context,
    ir::{Extremum, Function, Instruction, Parsed, Statement, Type, Unsupported, Uses, Value, unsupported},
};
use crate::finding::Location;

/// A function keeps no more bytes of variables than this on the host's stack. The rest are in regions.
const MAX_PRIVATE_BYTES: u32 = 2048;

/// The first parameter of every function. The second is the site of the latest call that the user's code made.
pub(super) fn context_parameter() -> String {
    format!("ptr align 8 dereferenceable({}) %cx", size_of::<Context>())
}

struct Rewriter<'f, 'l, 'a> {
    out: Emitter<'l, 'a>,
    uses: Uses<'f, 'a>,
    /// The site at which each register is computed.
    sites: HashMap<&'a str, String>,
    private_bytes: u32,
    /// The blocks so far, to any of which a branch is a turn of a loop.
    begun: HashSet<String>,
    has_loop: bool,
    has_regions: bool,
}

/// Stands for what a function does before it returns, which is known only once all of it has been seen.
const EPILOGUE: &str = "; epilogue\n";

pub(super) fn rewrite(linker: &mut Linker<'_>, number: usize) {
    let symbol = linker.functions.items[number];
    let function = linker.parse_function(symbol).expect("it was parsed when it was given its number");
    let unit = &linker.units[symbol.0];
    let subprogram = function.subprogram.and_then(|subprogram| unit.module.node(subprogram));
    let location = subprogram.filter(|&it| unit.source_of(it).is_some()).map(|it| unit.declared_at(it));

    let mut out = Emitter::new(linker, symbol.0, number);
    out.reads_ahead = subprogram.is_some_and(|it| it.qualified_name() == "ipu::load_postinc");
    let (uses, begun) = (Uses::new(&function), HashSet::new());
    let mut rewriter =
        Rewriter { out, uses, sites: HashMap::new(), private_bytes: 0, begun, has_loop: false, has_regions: false };
    rewriter.locate(location);
    let text = rewriter.function(&function);
    linker.text += &text;
}

impl<'a> Rewriter<'_, '_, 'a> {
    fn locate(&mut self, location: Option<Location>) {
        if let Some(location) = location {
            self.out.site = self.out.linker.sites.number(location).to_string();
        }
    }

    fn function(mut self, function: &Function<'a>) -> String {
        let (mut parameters, own_site) = (context_parameter() + ", i32 %caller", self.out.site.clone());
        for parameter in &function.parameters {
            let name = register(parameter.name);
            let _ = write!(parameters, ", {} {name}", parameter.ty);
            if let Some(ty) = &parameter.by_value {
                // The function may change what it is passed by value, so it works on a copy.
                parameters += ".original";
                self.has_regions = true;
                let own = self.out.located_call("i64", "@push", format_args!("i64 {}", ty.size()));
                self.out.emit(format_args!("{name} = {own}"));
                let arguments = format!("i64 {name}, i64 {name}.original, i32 {}", ty.size());
                self.out.emit(self.out.located_call("void", "@copy", arguments));
            }
        }
        self.out.emit(format_args!("br label {}", register(&function.blocks[0].label)));
        for block in &function.blocks {
            let label = register(&block.label);
            let _ = writeln!(self.out.text, "{}:", &label[1..]);
            self.begun.insert(label);
            if !block.statements.iter().any(|statement| self.statement(statement)) {
                self.out.stop_if("true", Reason::Unreachable);
                self.out.emit("unreachable");
            }
        }

        let (mut prologue, mut epilogue) = (self.out.entry, String::new());
        if self.has_regions {
            prologue += "  %mark = call i32 @mark(ptr %cx)\n";
            epilogue += "  call void @pop(ptr %cx, i32 %mark)\n";
        }
        if self.has_loop {
            prologue += "  %turns = alloca i64\n  store i64 0, ptr %turns\n  %fuel = call i64 @fuel(ptr %cx)\n";
            let _ = writeln!(epilogue, "  call void @settle(ptr %cx, i32 {own_site}, ptr %turns)");
        }
        // A recursion that became a loop would never run out of stack, nor be counted as a loop.
        format!(
            "define internal {} @f{}({parameters}) uwtable \"disable-tail-calls\"=\"true\" {{\n{prologue}{}}}\n",
            function.returns,
            self.out.function,
            self.out.text.replace(EPILOGUE, &epilogue)
        )
    }

    /// Says whether the statement ends its block.
    fn statement(&mut self, statement: &Statement<'a>) -> bool {
        let unit = &self.out.linker.units[self.out.unit];
        self.locate(statement.location.and_then(|location| unit.location(unit.module.node(location)?)));
        match (&statement.instruction, statement.result) {
            // clang places a store at its `=`, and the place that is assigned says more.
            (Ok(Instruction::Store { address: Value::Local(address), .. }), _) if self.sites.contains_key(address) => {
                self.out.site = self.sites[address].clone();
            }
            (_, Some(result)) if statement.location.is_some() => _ = self.sites.insert(result, self.out.site.clone()),
            _ => {}
        }
        let instruction = statement.instruction.as_ref().map_err(Clone::clone);
        match (instruction.and_then(|it| self.instruction(statement.result, it)), statement.result) {
            (Ok(Some(text)), Some(result)) => self.out.emit(format_args!("{} = {text}", register(result))),
            (Ok(Some(text)), None) => _ = self.out.compute(text),
            (Ok(None), result) => {
                self.out.refused.extend(result);
                return matches!(statement.instruction, Ok(Instruction::Branch { .. } | Instruction::Return(_)));
            }
            (Err(Unsupported(what)), result) => {
                self.out.stop_if("true", Reason::Unsupported(what));
                self.out.refused.extend(result);
            }
        }
        false
    }

    /// Writes all but the instruction that gives the result, and gives that.
    fn instruction(&mut self, result: Option<&'a str>, instruction: &Instruction<'a>) -> Parsed<Option<String>> {
        let (out, named) = (&mut self.out, || result.map_or_else(|| unsupported("a result with no name"), Ok));
        Ok(Some(match instruction {
            Instruction::Alloca { ty, count } => {
                let (name, total) = (named()?, self.private_bytes + ty.size());
                if count.is_none() && total <= MAX_PRIVATE_BYTES && self.uses.only_accesses(name) {
                    self.private_bytes = total;
                    out.private_variable(name, ty.size())
                } else {
                    self.has_regions = true;
                    out.shared_variable(ty, count.as_ref())?
                }
            }
            Instruction::Load { ty, address, align } => out.load(ty, address, *align)?,
            Instruction::Store { stored, address, align } => return out.store(stored, address, *align).map(|()| None),
            Instruction::ElementPointer { base, offset } => out.element_pointer(named()?, base, offset)?,
            Instruction::Binary { opcode, signed, ty, operands } => out.binary(opcode, *signed, ty, operands)?,
            Instruction::Compare { opcode, predicate, ty, operands } => out.compare(opcode, predicate, ty, operands)?,
            Instruction::Cast { opcode, from, to } => out.cast(opcode, from, to)?,
            Instruction::Rearrange { opcode, operands, indices } => out.rearrange(opcode, operands, indices)?,
            Instruction::Phi { ty, incoming } => {
                let pair = |(value, block): &(Value<'a>, &str)| {
                    Ok(format!("[{}, {}]", out.value(ty, value)?, register(block)))
                };
                format!("phi {ty} {}", incoming.iter().map(pair).collect::<Parsed<Vec<_>>>()?.join(", "))
            }
            Instruction::Call { returns, callee, arguments } => match (Extremum::of(instruction), result) {
                (Some(extremum), Some(result)) if self.uses.only_reads(result) => {
                    out.extremum(result, &extremum, arguments)?
                }
                _ => return out.call(returns, callee, arguments),
            },
            Instruction::Branch { condition, cases, otherwise } => {
                let targets = cases.iter().map(|(_, target)| target).chain([otherwise]);
                if targets.into_iter().any(|target| self.begun.contains(&register(target))) {
                    self.has_loop = true;
                    out.emit(out.located_call("void", "@turn", "ptr %turns, i64 %fuel"));
                }
                let ty = condition.as_ref().map_or(&Type::Void, |condition| &condition.ty);
                let text =
                    match (condition.as_ref().map(|it| out.typed(it)).transpose()?, &cases[..], register(otherwise)) {
                        (None, _, otherwise) => format!("br label {otherwise}"),
                        (Some(condition), [(1, then)], otherwise) if *ty == Type::Integer(1) => {
                            format!("br {condition}, label {}, label {otherwise}", register(then))
                        }
                        (Some(condition), _, otherwise) => {
                            let cases = cases
                                .iter()
                                .map(|(value, target)| format!("{ty} {value}, label {} ", register(target)));
                            format!("switch {condition}, label {otherwise} [{}]", cases.collect::<String>())
                        }
                    };
                out.emit(text);
                return Ok(None);
            }
            Instruction::Return(value) => {
                let value = value.as_ref().map_or(Ok("void".to_owned()), |value| out.typed(value))?;
                out.text += EPILOGUE;
                out.emit(format_args!("ret {value}"));
                return Ok(None);
            }
            Instruction::Unreachable | Instruction::Nothing => return Ok(None),
        }))
    }
}
