//! Rewrites arithmetic and conversions, so that halves round as the tile's do and nothing is left undefined.

use super::{
    emitter::{Emitter, copy},
    reason::Reason,
    support,
};
use crate::cpp::{
    abi::{Operation, Service},
    ir::{Operand, Parsed, Type, Value},
};

impl<'a> Emitter<'_, 'a> {
    pub fn binary(&mut self, opcode: &str, signed: bool, ty: &Type, operands: &[Value<'a>; 2]) -> Parsed<String> {
        let (a, mut b) = (self.value(ty, &operands[0])?, self.value(ty, &operands[1])?);
        let bits = if let Type::Integer(bits) = ty.lane() { *bits } else { 64 };
        let operation = match opcode {
            "fadd" | "fsub" | "fmul" | "frem" => Some(Operation::Other),
            "fdiv" => Some(Operation::Divide),
            _ => None,
        };
        match (opcode, operation) {
            (_, Some(operation)) => {
                return Ok(self.float_operation(operation, ty, &[a, b], |_, ty, operands| {
                    format!("{opcode} {ty} {}", operands.join(", "))
                }));
            }
            ("udiv" | "urem", _) => self.stop_if_equal(ty, &[(&b, 0)], Reason::DivisionByZero),
            ("sdiv" | "srem", _) => {
                self.stop_if_equal(ty, &[(&b, 0)], Reason::DivisionByZero);
                self.stop_if_equal(ty, &[(&a, -1 << (bits - 1)), (&b, -1)], Reason::SignedOverflow("division"));
            }
            ("shl" | "lshr" | "ashr", _) => {
                if self.is_checked() {
                    let is_wide = self.compute(format_args!("icmp ugt {ty} {b}, {}", Self::splat(ty, bits - 1)));
                    let is_wide = self.any(ty, &is_wide);
                    self.stop_if(&is_wide, Reason::WideShift);
                }
                b = self.compute(format_args!("urem {ty} {b}, {}", Self::splat(ty, bits)));
            }
            ("add" | "sub" | "mul", _) if signed && self.is_checked() && ty.lanes() == 1 => {
                let (pair, name) = (format!("{{{ty}, i1}}"), format!("@llvm.s{opcode}.with.overflow.{ty}"));
                let call = self.external_call(&pair, &name, &[(ty.clone(), a.clone()), (ty.clone(), b.clone())]);
                let result = self.compute(call);
                let overflows = self.compute(format_args!("extractvalue {pair} {result}, 1"));
                let operation = match opcode {
                    "add" => "addition",
                    "sub" => "subtraction",
                    _ => "multiplication",
                };
                self.stop_if(&overflows, Reason::SignedOverflow(operation));
            }
            _ => {}
        }
        Ok(format!("{opcode} {ty} {a}, {b}"))
    }

    /// Stops if, in one lane, every value equals its constant.
    fn stop_if_equal(&mut self, ty: &Type, tests: &[(&String, i64)], reason: Reason) {
        let masks = ty.with_lane(Type::Integer(1));
        let mut all = Self::splat(&masks, true);
        for (value, constant) in tests {
            let equal = self.compute(format_args!("icmp eq {ty} {value}, {}", Self::splat(ty, constant)));
            all = self.compute(format_args!("and {masks} {all}, {equal}"));
        }
        let any = self.any(ty, &all);
        self.stop_if(&any, reason);
    }

    /// Applies `instruction` to operands of type `ty`. Halves are widened first, and the result is rounded once.
    pub fn float_operation(
        &mut self,
        operation: Operation,
        ty: &Type,
        operands: &[String],
        instruction: impl FnOnce(&mut Self, &Type, &[String]) -> String,
    ) -> String {
        if *ty.lane() == Type::Double {
            self.report_double();
            return instruction(self, ty, operands);
        }
        let floats = ty.with_lane(Type::Float);
        let widen = if *ty == floats { "bitcast" } else { "fpext" };
        let operands: Vec<_> =
            operands.iter().map(|it| self.compute(format!("{widen} {ty} {it} to {floats}"))).collect();
        let result = instruction(self, &floats, &operands);
        let result = self.compute(result);
        self.round(operation, ty, result, &operands)
    }

    /// Turns `result`, which is of floats, into `ty`, which is of floats or of halves.
    fn round(&mut self, operation: Operation, ty: &Type, mut result: String, operands: &[String]) -> String {
        let (floats, lanes, to_half) = (ty.with_lane(Type::Float), ty.lanes(), *ty.lane() == Type::Half);
        if self.is_checked() {
            self.linker.needs.insert(support::judge(lanes));
            let vector = format!("<{lanes} x float>");
            let values = [Some(&result), operands.first(), operands.last()].map(|value| {
                let value = value.unwrap_or(&result);
                format!("{vector} {}", self.compute(format_args!("bitcast {floats} {value} to {vector}")))
            });
            let arguments = format!("i32 {}, i1 {to_half}, {}", operation as u32, values.join(", "));
            let judged = self.compute(self.located_call(&vector, format_args!("@judge.{lanes}"), arguments));
            result = self.compute(format_args!("bitcast {vector} {judged} to {floats}"));
        } else if to_half {
            let masks = ty.with_lane(Type::Integer(1));
            // Both comparisons are false of NaN, which therefore stays.
            for (test, bound) in [("ogt", "65504.0"), ("olt", "-65504.0")] {
                let bound = Self::splat(&floats, bound);
                let beyond = self.compute(format_args!("fcmp {test} {floats} {result}, {bound}"));
                result = self.compute(format_args!("select {masks} {beyond}, {floats} {bound}, {floats} {result}"));
            }
        }
        if to_half { format!("fptrunc {floats} {result} to {ty}") } else { copy(ty, result) }
    }

    pub fn compare(&mut self, opcode: &str, predicate: &str, ty: &Type, operands: &[Value<'a>; 2]) -> Parsed<String> {
        let operands = [self.value(ty, &operands[0])?, self.value(ty, &operands[1])?];
        let service = match predicate {
            "olt" | "ole" | "ogt" | "oge" => Some(Service::OrderedNan),
            "oeq" | "une" => Some(Service::EquatedNan),
            _ => None,
        };
        if let Some(service) = service.filter(|_| self.is_checked()) {
            let has_nan = self.compute(format_args!("fcmp uno {ty} {}", operands.join(", ")));
            let has_nan = self.any(ty, &has_nan);
            self.emit(self.located_call("void", "@service_if", format_args!("i1 {has_nan}, i32 {}", service as u32)));
        }
        if *ty != Type::Pointer {
            return Ok(format!("{opcode} {predicate} {ty} {}", operands.join(", ")));
        }
        // Two edges can be one tensor, and then their pointers are equal although their regions are not.
        let addresses = operands.map(|pointer| self.compute(format_args!("trunc i64 {pointer} to i32")));
        Ok(format!("{opcode} {predicate} i32 {}", addresses.join(", ")))
    }

    pub fn cast(&mut self, opcode: &str, from: &Operand<'a>, to: &Type) -> Parsed<String> {
        let value = self.value(&from.ty, &from.value)?;
        Ok(match (opcode, to.lane()) {
            ("ptrtoint" | "ptrtoaddr", &Type::Integer(bits)) => {
                self.emit(format_args!("call void @expose(ptr %cx, i64 {value})"));
                copy(to, self.resized(from, bits, "zext")?)
            }
            ("inttoptr", _) => {
                let integer = self.resized(from, 64, "zext")?;
                self.located_call("i64", "@adopt", format_args!("i64 {integer}"))
            }
            ("fptosi" | "fptoui", _) => {
                let name = format!("@llvm.{opcode}.sat.{}.{}", to.suffix(), from.ty.suffix());
                self.external_call(to, &name, &[(from.ty.clone(), value)])
            }
            ("fptrunc" | "sitofp" | "uitofp", Type::Half) => {
                let floats = to.with_lane(Type::Float);
                let opcode = if from.ty == floats { "bitcast" } else { opcode };
                let result = self.compute(format_args!("{opcode} {} {value} to {floats}", from.ty));
                self.round(Operation::Other, to, result, &[])
            }
            _ => format!("{opcode} {} {value} to {to}", from.ty),
        })
    }

    pub fn rearrange(&mut self, opcode: &str, operands: &[Operand<'a>], indices: &[u32]) -> Parsed<String> {
        if let ("extractelement" | "insertelement", [vector, .., index]) = (opcode, operands) {
            let (index, lanes) = (self.resized(index, 64, "zext")?, vector.ty.lanes());
            let outside = self.compute(format_args!("icmp uge i64 {index}, {lanes}"));
            self.stop_if(&outside, Reason::OutsideLanes(lanes));
        }
        let mut parts = operands.iter().map(|operand| self.typed(operand)).collect::<Parsed<Vec<_>>>()?;
        parts.extend(indices.iter().map(u32::to_string));
        Ok(format!("{opcode} {}", parts.join(", ")))
    }
}
