//! The instructions that are understood.

use super::{
    Parsed, Type, Value,
    tokens::{Tokens, unquote},
    unsupported,
    value::Offset,
};

#[derive(Clone, Debug, PartialEq)]
pub(in crate::cpp) struct Operand<'a> {
    pub ty: Type,
    pub value: Value<'a>,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::cpp) enum Instruction<'a> {
    Alloca {
        ty: Type,
        count: Option<Operand<'a>>,
    },
    Load {
        ty: Type,
        address: Value<'a>,
        align: u32,
    },
    Store {
        stored: Operand<'a>,
        address: Value<'a>,
        align: u32,
    },
    ElementPointer {
        base: Value<'a>,
        offset: Offset<'a>,
    },
    /// Arithmetic or logic. `signed` marks C++'s signed arithmetic, which must not overflow.
    Binary {
        opcode: &'a str,
        signed: bool,
        ty: Type,
        operands: [Value<'a>; 2],
    },
    Compare {
        opcode: &'a str,
        predicate: &'a str,
        ty: Type,
        operands: [Value<'a>; 2],
    },
    Cast {
        opcode: &'a str,
        from: Operand<'a>,
        to: Type,
    },
    /// An instruction that only rearranges its operands. `indices` are those of `extractvalue` and `insertvalue`.
    Rearrange {
        opcode: &'a str,
        operands: Vec<Operand<'a>>,
        indices: Vec<u32>,
    },
    Phi {
        ty: Type,
        incoming: Vec<(Value<'a>, &'a str)>,
    },
    /// Each argument comes with the alignment that is promised of it.
    Call {
        returns: Type,
        callee: Value<'a>,
        arguments: Vec<(Operand<'a>, u32)>,
    },
    /// A branch or a switch: the block for each value of the condition, and for all others.
    Branch {
        condition: Option<Operand<'a>>,
        cases: Vec<(i64, &'a str)>,
        otherwise: &'a str,
    },
    Return(Option<Operand<'a>>),
    Unreachable,
    /// Debug information, or assembly that has no instruction.
    Nothing,
}

impl<'a> Instruction<'a> {
    /// Every value that it uses.
    pub fn values(&self) -> Vec<&Value<'a>> {
        fn of<'b, 'a: 'b>(operands: impl IntoIterator<Item = &'b Operand<'a>>) -> Vec<&'b Value<'a>> {
            operands.into_iter().map(|operand| &operand.value).collect()
        }
        match self {
            Self::Alloca { count: operand, .. } | Self::Branch { condition: operand, .. } | Self::Return(operand) => {
                of(operand)
            }
            Self::Load { address, .. } => vec![address],
            Self::Store { stored, address, .. } => vec![address, &stored.value],
            Self::ElementPointer { base, offset } => [vec![base], of(offset.scaled.iter().map(|it| &it.0))].concat(),
            Self::Binary { operands, .. } | Self::Compare { operands, .. } => operands.iter().collect(),
            Self::Cast { from, .. } => vec![&from.value],
            Self::Rearrange { operands, .. } => of(operands),
            Self::Phi { incoming, .. } => incoming.iter().map(|(value, _)| value).collect(),
            Self::Call { callee, arguments, .. } => [of(arguments.iter().map(|it| &it.0)), vec![callee]].concat(),
            Self::Unreachable | Self::Nothing => Vec::new(),
        }
    }
}

impl<'a> Tokens<'a> {
    /// An instruction, from its opcode on.
    pub fn instruction(&mut self) -> Parsed<Instruction<'a>> {
        let _ = self.eat("tail") || self.eat("notail") || self.eat("musttail");
        let opcode = self.take();
        let signed = self.skip_flags();
        Ok(match opcode {
            "alloca" => {
                let ty = self.ty()?;
                Instruction::Alloca { ty, count: self.eat_operand_comma().then(|| self.operand()).transpose()? }
            }
            "load" | "store" if self.peek() == "atomic" => return unsupported("an atomic operation"),
            "atomicrmw" | "cmpxchg" | "fence" => return unsupported("an atomic operation"),
            "load" => {
                let ty = self.ty()?;
                let (address, align) = self.address()?;
                Instruction::Load { ty, address, align }
            }
            "store" => {
                let stored = self.operand()?;
                let (address, align) = self.address()?;
                Instruction::Store { stored, address, align }
            }
            "getelementptr" => {
                self.element_pointer().map(|(base, offset)| Instruction::ElementPointer { base, offset })?
            }
            "add" | "sub" | "mul" | "udiv" | "sdiv" | "urem" | "srem" | "shl" | "lshr" | "ashr" | "and" | "or"
            | "xor" | "fadd" | "fsub" | "fmul" | "fdiv" | "frem" => {
                self.pair().map(|(ty, operands)| Instruction::Binary { opcode, signed, ty, operands })?
            }
            "icmp" | "fcmp" if self.peek().chars().all(|letter| letter.is_ascii_lowercase()) => {
                let predicate = self.take();
                self.pair().map(|(ty, operands)| Instruction::Compare { opcode, predicate, ty, operands })?
            }
            "trunc" | "zext" | "sext" | "fptrunc" | "fpext" | "fptoui" | "fptosi" | "uitofp" | "sitofp" | "bitcast"
            | "ptrtoint" | "ptrtoaddr" | "inttoptr" => {
                let from = self.operand()?;
                self.expect("to")?;
                Instruction::Cast { opcode, from, to: self.ty()? }
            }
            "fneg" | "freeze" | "select" | "extractelement" | "insertelement" | "shufflevector" | "extractvalue"
            | "insertvalue" => {
                let (mut operands, mut indices) = (vec![self.operand()?], Vec::new());
                while self.eat_operand_comma() {
                    if self.at_type() { operands.push(self.operand()?) } else { indices.push(self.number()?) }
                }
                Instruction::Rearrange { opcode, operands, indices }
            }
            "phi" => self.phi()?,
            "call" => self.call()?,
            "br" | "switch" => self.branch(opcode)?,
            "ret" => Instruction::Return((!self.eat("void")).then(|| self.operand()).transpose()?),
            "unreachable" => Instruction::Unreachable,
            _ => return unsupported(format!("the instruction `{opcode}`")),
        })
    }

    fn address(&mut self) -> Parsed<(Value<'a>, u32)> {
        self.expect(",")?;
        let address = self.operand()?.value;
        self.expect(",").and_then(|()| self.expect("align"))?;
        Ok((address, self.number()?))
    }

    fn pair(&mut self) -> Parsed<(Type, [Value<'a>; 2])> {
        let Operand { ty, value } = self.operand()?;
        self.expect(",")?;
        let operands = [value, self.value(&ty)?];
        Ok((ty, operands))
    }

    fn label(&mut self) -> Parsed<&'a str> {
        self.eat(",");
        self.expect("label")?;
        self.name('%')
    }

    fn phi(&mut self) -> Parsed<Instruction<'a>> {
        let (ty, mut incoming) = (self.ty()?, Vec::new());
        while incoming.is_empty() || self.eat_operand_comma() {
            self.expect("[")?;
            let value = self.value(&ty)?;
            self.expect(",")?;
            incoming.push((value, self.name('%')?));
            self.expect("]")?;
        }
        Ok(Instruction::Phi { ty, incoming })
    }

    fn branch(&mut self, opcode: &str) -> Parsed<Instruction<'a>> {
        let condition = (self.peek() != "label").then(|| self.operand()).transpose()?;
        let mut cases = Vec::new();
        if opcode == "br" && condition.is_some() {
            cases.push((1, self.label()?));
        }
        let otherwise = self.label()?;
        if self.eat("[") {
            while !self.eat("]") {
                let Some(value) = self.operand()?.value.integer() else { return self.unexpected() };
                cases.push((value, self.label()?));
            }
        }
        Ok(Instruction::Branch { condition, cases, otherwise })
    }

    /// Skips the linkage, calling convention and attributes that come before a type.
    pub fn skip_to_type(&mut self) {
        while !self.at_type() && !self.take().is_empty() {
            self.skip_group();
        }
    }

    fn call(&mut self) -> Parsed<Instruction<'a>> {
        self.skip_to_type();
        let returns = self.ty()?;
        self.skip_group();
        if self.eat("asm") {
            while !self.peek().starts_with('"') && !self.take().is_empty() {}
            let is_empty = returns == Type::Void && has_no_instruction(&String::from_utf8_lossy(&unquote(self.peek())));
            return if is_empty { Ok(Instruction::Nothing) } else { unsupported("inline assembly") };
        }
        let callee = self.value(&Type::Pointer)?;
        if matches!(callee, Value::Global(name, _) if name.starts_with("@llvm.dbg.")) {
            return Ok(Instruction::Nothing);
        }
        self.expect("(")?;
        let arguments = self.list(")", |tokens| {
            let ty = tokens.ty()?;
            let (align, _) = tokens.attributes()?;
            Ok((Operand { value: tokens.value(&ty)?, ty }, align))
        })?;
        Ok(Instruction::Call { returns, callee, arguments })
    }
}

/// Whether an assembly statement, as the prelude quotes it, is empty or a comment and gives no value.
fn has_no_instruction(statement: &str) -> bool {
    let (template, operands) = statement.split_once(':').unwrap_or((statement, ""));
    let is_comment = |line: &str| {
        let line = line.trim_matches(['"', ' ']);
        line.is_empty() || line.starts_with('#') || line.starts_with("//")
    };
    template.split("\\n").all(is_comment) && !operands.contains("\"=")
}
