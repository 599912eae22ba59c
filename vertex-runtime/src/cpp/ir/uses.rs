//! What a function does with the pointers that it makes.

use std::collections::{HashMap, HashSet};

use super::{Function, Instruction, Statement, Type, Value};

/// Pointers are followed through no more steps than this.
const MAX_STEPS: usize = 32;

/// A call to `std::min` or `std::max` of two numbers.
///
/// These take and return references, which would put both operands in checked memory. They are so common in inner
/// loops that such a call is turned into loads and a comparison, where the result is only read.
pub(in crate::cpp) struct Extremum {
    pub is_min: bool,
    pub ty: Type,
    /// The instruction that tests for "less than".
    pub less: &'static str,
}

impl Extremum {
    pub fn of(instruction: &Instruction<'_>) -> Option<Self> {
        let Instruction::Call { callee: Value::Global(name, _), .. } = instruction else { return None };
        let (function, argument) = name.strip_prefix("@_ZSt3")?.strip_suffix("ERKT_S2_S2_")?.split_once('I')?;
        let (signed, unsigned, float) = ("icmp slt", "icmp ult", "fcmp olt");
        let (ty, less) = match argument {
            "s" => (Type::Integer(16), signed),
            "t" => (Type::Integer(16), unsigned),
            "i" => (Type::Integer(32), signed),
            "j" => (Type::Integer(32), unsigned),
            "m" => (Type::Integer(64), unsigned),
            "Dh" => (Type::Half, float),
            "f" => (Type::Float, float),
            _ => return None,
        };
        matches!(function, "min" | "max").then_some(Self { is_min: function == "min", ty, less })
    }
}

pub(in crate::cpp) struct Uses<'f, 'a> {
    users: HashMap<&'a str, Vec<&'f Statement<'a>>>,
}

impl<'f, 'a> Uses<'f, 'a> {
    pub fn new(function: &'f Function<'a>) -> Self {
        Self { users: function.users() }
    }

    /// Whether the function only reads through `pointer`, and lets no other code have it.
    pub fn only_reads(&self, pointer: &'a str) -> bool {
        self.stays_within(pointer, false, 0, &mut HashSet::new())
    }

    /// Whether the function only reads and writes through `pointer`, and lets no other code have it.
    pub fn only_accesses(&self, pointer: &'a str) -> bool {
        self.stays_within(pointer, true, 0, &mut HashSet::new())
    }

    fn stays_within(&self, pointer: &'a str, may_write: bool, steps: usize, seen: &mut HashSet<&'a str>) -> bool {
        let is_pointer = |value: &Value<'_>| *value == Value::Local(pointer);
        if steps == MAX_STEPS || !seen.insert(pointer) {
            // One that is met again is already being judged.
            return steps < MAX_STEPS;
        }
        self.users.get(pointer).into_iter().flatten().all(|user| {
            let mut result_stays =
                |may_write| user.result.is_some_and(|result| self.stays_within(result, may_write, steps + 1, seen));
            match &user.instruction {
                Ok(Instruction::Load { .. }) => true,
                Ok(Instruction::Store { stored, .. }) => may_write && !is_pointer(&stored.value),
                Ok(Instruction::ElementPointer { base, .. }) => is_pointer(base) && result_stays(may_write),
                Ok(call @ Instruction::Call { .. }) if Extremum::of(call).is_some() => result_stays(false),
                Ok(Instruction::Call { callee: Value::Global(name, _), arguments, .. }) if is_block_operation(name) => {
                    may_write || arguments.first().is_some_and(|(to, _)| !is_pointer(&to.value))
                }
                _ => false,
            }
        })
    }
}

/// Whether `name` is the intrinsic for `memcpy`, `memmove` or `memset`.
pub(in crate::cpp) fn is_block_operation(name: &str) -> bool {
    ["@llvm.memcpy.", "@llvm.memmove.", "@llvm.memset."].iter().any(|prefix| name.starts_with(prefix))
}
