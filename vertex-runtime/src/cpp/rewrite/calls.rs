//! Rewrites calls: to the user's functions, to the stand-in headers, to intrinsics and to the C library.

use std::mem::offset_of;

use super::{
    emitter::{Emitter, copy},
    linker::demangle,
    reason::Reason,
};
use crate::cpp::{
    abi::{Context, Hooks, Operation, Region, Service},
    ir::{Global, Operand, Parsed, Type, Value, is_block_operation, unsupported},
    maths,
};

/// The intrinsics and C functions that take and give only numbers, and whose results are the same on every host.
const EXACT: &str = "fabs floor ceil trunc rint nearbyint round roundeven copysign minnum maxnum minimum maximum fmin \
    fmax fdim fmod remainder nextafter ldexp scalbn ilogb logb lround llround lrint llrint is ctpop bswap bitreverse \
    fshl fshr smin smax umin umax sadd uadd ssub usub smul umul vector";
/// The intrinsics whose last argument would let them give an undefined result.
const FLAGGED: [&str; 3] = ["abs", "ctlz", "cttz"];
const HEAP: &str = "malloc calloc realloc aligned_alloc free _Znwm _Znam _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm";

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

impl<'a> Emitter<'_, 'a> {
    /// Gives the instruction for the call's result, if it has one.
    pub fn call(&mut self, returns: &Type, callee: &Value<'a>, given: &[(Operand<'a>, u32)]) -> Parsed<Option<String>> {
        let arguments: Vec<_> = given.iter().map(|(operand, _)| operand.clone()).collect();
        let signature = (returns.to_string(), arguments.iter().map(|argument| argument.ty.to_string()).collect());
        let (function, mut typed, may_recurse) = match *callee {
            Value::Global(name, _) if is_block_operation(name) => return self.block_operation(given).map(|()| None),
            Value::Global(name, _) => {
                let stand_in = || self.linker.resolve(self.unit, &format!("@__vertex_{}", &name[1..]));
                let Some(symbol) = self.linker.resolve(self.unit, name).or_else(stand_in) else {
                    return self.undefined_call(returns, &name[1..], &arguments);
                };
                let (number, defined) = self.linker.function(symbol)?;
                if defined != signature {
                    return unsupported(format!("a call that does not match the definition of `{}`", demangle(name)));
                }
                // Every cycle of calls has one to a function that was reached no later than its caller.
                (format!("@f{number}"), Vec::new(), number <= self.function)
            }
            _ => {
                let target = format!("i64 {}", self.value(&Type::Pointer, callee)?);
                (format!("@indirect{}", self.linker.indirect_calls.number(signature)), vec![target], true)
            }
        };
        if may_recurse {
            self.emit(self.located_call("void", "@descend", ""));
        }
        for argument in &arguments {
            typed.push(self.typed(argument)?);
        }
        Ok(self.result_of(returns, self.located_call(returns, function, typed.join(", "))))
    }

    fn result_of(&mut self, returns: &Type, call: String) -> Option<String> {
        if *returns == Type::Void {
            self.emit(&call);
        }
        (*returns != Type::Void).then_some(call)
    }

    fn undefined_call(&mut self, returns: &Type, name: &str, arguments: &[Operand<'a>]) -> Parsed<Option<String>> {
        let intrinsic = name.strip_prefix("llvm.").and_then(|rest| rest.split('.').next());
        let nothing = (*returns != Type::Void).then(|| copy(returns, "zeroinitializer"));
        Ok(match (intrinsic, name, arguments) {
            (Some("assume" | "prefetch" | "lifetime" | "is"), ..) if !name.starts_with("llvm.is.fpclass") => nothing,
            // Nothing is ever destroyed or flushed, and streams are not set up.
            (_, "__cxa_atexit" | "fflush" | "_ZNSt8ios_base4InitC1Ev", _) => nothing,
            (Some("expect"), _, [value, ..]) => Some(copy(returns, self.value(returns, &value.value)?)),
            (Some("stacksave"), ..) => {
                let mark = self.compute("call i32 @mark(ptr %cx)");
                Some(format!("zext i32 {mark} to i64"))
            }
            (Some("stackrestore"), _, [mark]) => {
                let mark = self.resized(mark, 32, "zext")?;
                self.result_of(returns, format!("call void @pop(ptr %cx, i32 {mark})"))
            }
            (Some("trap" | "debugtrap" | "ubsantrap"), ..) => self.stop(returns, Reason::Unreachable),
            (_, "__assert_fail", [condition, ..]) => self.stop(returns, Reason::Assertion(self.literal(condition))),
            (_, "abort" | "exit" | "_Exit" | "_ZSt9terminatev", _) => self.stop(returns, Reason::Abort(demangle(name))),
            _ if is_among(HEAP, name) => self.stop(returns, Reason::Heap(demangle(name))),
            (_, "printf", _) => Some(self.print(arguments)?),
            _ if name.starts_with("__vertex_") => self.header_call(returns, name, arguments)?,
            _ => match self.numeric_call(returns, name, intrinsic, arguments)? {
                Some(call) => Some(call),
                None if intrinsic.is_some() => return unsupported(format!("the intrinsic `{name}`")),
                None => self.stop(returns, Reason::Undefined(demangle(name))),
            },
        })
    }

    /// The text of a string literal.
    fn literal(&self, operand: &Operand<'a>) -> String {
        let Value::Global(name, _) = operand.value else { return String::new() };
        let Some(Ok(Global::Variable { initial, .. })) = self.linker.units[self.unit].module.global(name) else {
            return String::new();
        };
        let bytes = initial
            .value
            .parts()
            .iter()
            .filter_map(Value::integer)
            .map(|byte| byte as u8)
            .take_while(|&byte| byte != 0);
        String::from_utf8_lossy(&bytes.collect::<Vec<_>>()).into_owned()
    }

    /// A call to one of the functions that the stand-in headers declare.
    fn header_call(&mut self, returns: &Type, name: &str, arguments: &[Operand<'a>]) -> Parsed<Option<String>> {
        let argument = arguments.first().map(|argument| self.typed(argument)).transpose()?.unwrap_or_default();
        let service = match &name["__vertex_".len()..] {
            "region" => return Ok(Some(self.located_call("i32", "@region", argument))),
            "begin" => return Ok(Some(format!("call i64 @begin(ptr %cx, {argument})"))),
            "count" => {
                return Ok(Some(format!("call i32 @word(ptr %cx, {argument}, i64 {})", offset_of!(Region, count))));
            }
            "worker" => {
                let at = self.compute(format_args!("call ptr @at(ptr %cx, i64 {})", offset_of!(Context, worker)));
                return Ok(Some(format!("load i32, ptr {at}")));
            }
            "random_bits" => Service::RandomBits,
            "float_control" => Service::FloatControl,
            "set_float_control" => Service::SetFloatControl,
            _ => return Ok(self.stop(returns, Reason::Undefined(name.to_owned()))),
        };
        self.linker.sets_float_control |= matches!(service, Service::SetFloatControl);
        let argument = arguments.first().map_or(Ok("0".to_owned()), |argument| self.resized(argument, 64, "zext"))?;
        let result =
            self.compute(self.located_call("i64", "@service", format!("i32 {}, i64 {argument}", service as u32)));
        let opcode = if returns.width() < 8 { "trunc" } else { "bitcast" };
        Ok((*returns != Type::Void).then(|| format!("{opcode} i64 {result} to {returns}")))
    }

    fn hook(&mut self, offset: usize) -> String {
        self.compute(format_args!("call ptr @hook(ptr %cx, i64 {})", offset_of!(Context, hooks) + offset))
    }

    fn print(&mut self, arguments: &[Operand<'a>]) -> Parsed<String> {
        let list = self.allocate(format_args!("[{} x i64]", arguments.len()));
        for (position, argument) in arguments.iter().enumerate() {
            let bits = match argument.ty {
                Type::Double => self.typed(argument).map(|it| self.compute(format_args!("bitcast {it} to i64")))?,
                _ => self.resized(argument, 64, "sext")?,
            };
            let at = self.compute(format_args!("getelementptr i64, ptr {list}, i64 {position}"));
            self.emit(format_args!("store i64 {bits}, ptr {at}"));
        }
        let hook = self.hook(offset_of!(Hooks, print));
        Ok(self.located_call("i32", hook, format_args!("ptr {list}, i32 {}", arguments.len())))
    }

    /// A call to a known function of numbers.
    fn numeric_call(
        &mut self,
        returns: &Type,
        name: &str,
        intrinsic: Option<&str>,
        arguments: &[Operand<'a>],
    ) -> Parsed<Option<String>> {
        let is_number = |ty: &Type| matches!(ty.lane(), Type::Integer(_) | Type::Half | Type::Float | Type::Double);
        if arguments.is_empty() || !arguments.iter().all(|argument| is_number(&argument.ty)) {
            return Ok(None);
        }
        let mut values = arguments.iter().map(|it| self.value(&it.ty, &it.value)).collect::<Parsed<Vec<_>>>()?;
        let of_float = name.strip_suffix('f').filter(|_| arguments[0].ty == Type::Float);
        let function = intrinsic.or(of_float).unwrap_or(name);
        let is_uniform = arguments.iter().all(|argument| argument.ty == *returns);
        let position = maths::FUNCTIONS.iter().position(|(known, _)| *known == function);

        if let (Some(position), true, Type::Half | Type::Float) = (position, is_uniform, returns) {
            return Ok(Some(self.float_operation(Operation::Function, returns, &values, |this, _, operands| {
                let (hook, last) = (this.hook(offset_of!(Hooks, maths)), &operands[operands.len() - 1]);
                format!("call float {hook}(i32 {position}, float {}, float {last}) nounwind memory(none)", operands[0])
            })));
        } else if is_uniform && matches!(function, "sqrt" | "fma" | "fmuladd") {
            return Ok(Some(self.float_operation(Operation::Function, returns, &values, |this, ty, operands| {
                let operands: Vec<_> = operands.iter().map(|operand| (ty.clone(), operand.clone())).collect();
                this.external_call(
                    ty,
                    &format!("@llvm.{}.{}", function.replace("muladd", "ma"), ty.suffix()),
                    &operands,
                )
            })));
        } else if let (true, [.., flag]) = (intrinsic.is_some_and(|it| FLAGGED.contains(&it)), &mut values[..]) {
            *flag = "false".to_owned();
        } else if position.is_some() && *returns == Type::Double {
            self.report_double();
        } else if !is_among(EXACT, function) {
            return Ok(None);
        }
        let operands: Vec<_> = arguments.iter().map(|argument| argument.ty.clone()).zip(values).collect();
        Ok(Some(self.external_call(returns, &format!("@{name}"), &operands)))
    }
}
