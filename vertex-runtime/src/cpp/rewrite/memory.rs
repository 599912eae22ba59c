//! Rewrites what touches memory or makes a pointer.

use std::fmt::Write;

use super::{
    emitter::{Emitter, Private, copy, register},
    reason::Reason,
    support::{DATA, POISON},
};
use crate::cpp::{
    abi::MAX_ALIGN,
    ir::{Extremum, Offset, Operand, Parsed, Type, Value, unsupported},
};

/// The side of an access, with what the checker needs to know of it.
enum Direction<'s> {
    /// A load may pass the end of an edge whose elements are narrower than its reach.
    Read { reach: u32 },
    /// `floats` points at what is stored if that is floats, one of which is not finite. Otherwise it is null.
    Write { floats: &'s str },
}

impl<'a> Emitter<'_, 'a> {
    fn private_of(&self, pointer: &Value<'a>) -> Option<Private<'a>> {
        if let Value::Local(name) = pointer { self.private.get(name).copied() } else { None }
    }

    /// Makes `name` a private variable, and gives the offset of its start.
    pub fn private_variable(&mut self, name: &'a str, bytes: u32) -> String {
        let memory = register(name) + ".memory";
        let _ = writeln!(self.entry, "  {memory} = alloca [{bytes} x i8], align 8");
        self.emit(format_args!("call void @llvm.memset.p0.i32(ptr {memory}, i8 {POISON}, i32 {bytes}, i1 false)"));
        self.private.insert(name, Private { variable: name, bytes });
        copy("i32", 0)
    }

    /// Makes a region for a variable that other functions can reach.
    pub fn shared_variable(&mut self, ty: &Type, count: Option<&Operand<'a>>) -> Parsed<String> {
        let count = count.map_or(Ok("1".to_owned()), |count| self.width(count))?;
        let count = self.compute(format_args!("zext i32 {count} to i64"));
        let bytes = self.compute(format_args!("mul i64 {count}, {}", ty.size()));
        Ok(self.located_call("i64", "@push", format_args!("i64 {bytes}")))
    }

    /// A size in 32 bits. One that needs more is as far out of bounds as the largest that does not.
    fn width(&mut self, size: &Operand<'a>) -> Parsed<String> {
        let size = self.resized(size, 64, "zext")?;
        let is_small = self.compute(format_args!("icmp ult i64 {size}, {}", i32::MAX));
        let capped = self.compute(format_args!("select i1 {is_small}, i64 {size}, i64 {}", i32::MAX));
        Ok(self.compute(format_args!("trunc i64 {capped} to i32")))
    }

    pub fn element_pointer(&mut self, result: &'a str, base: &Value<'a>, offset: &Offset<'a>) -> Parsed<String> {
        let mut bytes = (offset.bytes as i32).to_string();
        for (index, stride) in &offset.scaled {
            let index = self.resized(index, 32, "sext")?;
            let step = self.compute(format_args!("mul i32 {index}, {stride}"));
            bytes = self.compute(format_args!("add i32 {bytes}, {step}"));
        }
        let start = self.value(&Type::Pointer, base)?;
        if let Some(private) = self.private_of(base) {
            self.private.insert(result, private);
            return Ok(format!("add i32 {start}, {bytes}"));
        }
        let moved = format!("call i64 @advance(i64 {start}, i32 {bytes})");
        if !offset.class.as_ref().is_some_and(|class| self.linker.classes.contains(class)) {
            return Ok(moved);
        }
        let member = self.compute(moved);
        self.members.insert(result, member.clone());
        Ok(format!("call i64 @member(ptr %cx, i64 {member})"))
    }

    /// Checks an access, and gives its host address.
    fn access(&mut self, pointer: &Value<'a>, width: &str, align: u32, direction: Direction<'_>) -> Parsed<String> {
        let (value, align) = (self.value(&Type::Pointer, pointer)?, align.clamp(1, MAX_ALIGN));
        let common = format!("i64 {value}, i32 {width}, i32 {align}");
        let (helper, arguments) = match (self.private_of(pointer), direction) {
            (Some(Private { variable, bytes }), _) => {
                let (memory, reason) = (register(variable), self.linker.reasons.number(Reason::OutsideLocal(bytes)));
                ("@private", format!("ptr {memory}.memory, i32 {bytes}, i32 {value}, i32 {width}, i32 {reason}"))
            }
            (None, Direction::Read { reach }) => ("@read", format!("{common}, i32 {reach}")),
            (None, Direction::Write { floats }) => ("@write", format!("{common}, ptr {floats}")),
        };
        Ok(self.compute(self.located_call("ptr", helper, arguments)))
    }

    pub fn load(&mut self, ty: &Type, pointer: &Value<'a>, align: u32) -> Parsed<String> {
        let width = ty.width();
        let is_number = matches!(ty, Type::Integer(8 | 16 | 32 | 64) | Type::Half | Type::Float);
        let member = if let (Value::Local(name), true) = (pointer, is_number) { self.members.get(name) } else { None };
        if let Some(member) = member {
            let bits = Type::Integer(8 * width);
            let value = self.compute(self.located_call(&bits, format_args!("@member.{bits}"), format!("i64 {member}")));
            return Ok(format!("bitcast {bits} {value} to {ty}"));
        }
        let reach = if self.reads_ahead { u8::MAX.into() } else { width };
        let host = self.access(pointer, &width.to_string(), needed_align(ty, align), Direction::Read { reach })?;
        if *ty == Type::Pointer && self.private_of(pointer).is_some() {
            let high = self.compute(format_args!("getelementptr i8, ptr {host}, i64 4"));
            let [address, number] = [host, high].map(|at| self.compute(format_args!("load i32, ptr {at}, align 1")));
            return Ok(format!("call i64 @pointer(i32 {number}, i32 {address})"));
        }
        Ok(format!("load {ty}, ptr {host}, align 1, !tbaa {DATA}"))
    }

    pub fn store(&mut self, stored: &Operand<'a>, pointer: &Value<'a>, align: u32) -> Parsed<()> {
        let (ty, value, is_private) = (&stored.ty, self.typed(stored)?, self.private_of(pointer).is_some());
        let mut floats = "null".to_owned();
        if self.is_checked() && !is_private && *ty.lane() == Type::Float {
            let (copy, infinity) = (self.allocate(ty), Self::splat(ty, "0x7FF0000000000000"));
            self.emit(format_args!("store {value}, ptr {copy}, align 8"));
            let plain = self.value(ty, &stored.value)?;
            let magnitude = self.external_call(ty, &format!("@llvm.fabs.{}", ty.suffix()), &[(ty.clone(), plain)]);
            let magnitude = self.compute(magnitude);
            let not_finite = self.compute(format_args!("fcmp ueq {ty} {magnitude}, {infinity}"));
            let not_finite = self.any(ty, &not_finite);
            floats = self.compute(format_args!("select i1 {not_finite}, ptr {copy}, ptr null"));
        }
        let direction = Direction::Write { floats: &floats };
        let host = self.access(pointer, &ty.width().to_string(), needed_align(ty, align), direction)?;
        if *ty == Type::Pointer && is_private {
            // Kept in two halves, a pointer that steps through a loop is seen to stay in one region.
            let address = self.compute(format_args!("trunc {value} to i32"));
            let number = self.compute(format_args!("call i32 @number_of({value})"));
            let high = self.compute(format_args!("getelementptr i8, ptr {host}, i64 4"));
            self.emit(format_args!("store i32 {address}, ptr {host}, align 1"));
            self.emit(format_args!("store i32 {number}, ptr {high}, align 1"));
        } else {
            self.emit(format_args!("store {value}, ptr {host}, align 1, !tbaa {DATA}"));
        }
        Ok(())
    }

    /// `memcpy`, `memmove` or `memset`.
    pub fn block_operation(&mut self, arguments: &[(Operand<'a>, u32)]) -> Parsed<()> {
        let [(to, to_align), (from, from_align), (size, _), ..] = arguments else {
            return unsupported("a copy that has too few arguments");
        };
        let width = self.width(size)?;
        // A copy that is shorter than its type's alignment is made with narrower accesses.
        let most = size.value.integer().map_or(MAX_ALIGN, |size| 1 << size.trailing_zeros().min(MAX_ALIGN.ilog2()));
        if from.ty == Type::Pointer {
            let from = self.access(&from.value, &width, most.min(*from_align), Direction::Read { reach: 0 })?;
            let to = self.access(&to.value, &width, most.min(*to_align), Direction::Write { floats: "null" })?;
            self.emit(format_args!("call void @llvm.memmove.p0.p0.i32(ptr {to}, ptr {from}, i32 {width}, i1 false)"));
            return Ok(());
        }
        let byte = self.typed(from)?;
        let to = self.access(&to.value, &width, most.min(*to_align), Direction::Write { floats: "null" })?;
        self.emit(format_args!("call void @llvm.memset.p0.i32(ptr {to}, {byte}, i32 {width}, i1 false), !tbaa {DATA}"));
        Ok(())
    }

    /// Puts the lesser or the greater of two numbers in a private variable named `result`.
    pub fn extremum(&mut self, result: &'a str, of: &Extremum, arguments: &[(Operand<'a>, u32)]) -> Parsed<String> {
        let (Extremum { is_min, ty, less }, [(a, _), (b, _)]) = (of, arguments) else {
            return unsupported("a `std::min` or `std::max` that does not have two arguments");
        };
        let mut load = |pointer| self.load(ty, pointer, ty.width()).map(|load| self.compute(load));
        let (a, b) = (load(&a.value)?, load(&b.value)?);
        let (left, right) = if *is_min { (&b, &a) } else { (&a, &b) };
        let takes_b = self.compute(format_args!("{less} {ty} {left}, {right}"));
        let chosen = self.compute(format_args!("select i1 {takes_b}, {ty} {b}, {ty} {a}"));
        let start = self.private_variable(result, ty.size());
        self.emit(format_args!("store {ty} {chosen}, ptr {}.memory", register(result)));
        Ok(start)
    }
}

/// clang gives all the alignment that it knows of, which can be more than the access needs.
fn needed_align(ty: &Type, known: u32) -> u32 {
    // A tile's pointers have 4 bytes.
    known.min(if *ty == Type::Pointer { 4 } else { ty.width().next_power_of_two() })
}
