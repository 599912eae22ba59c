//! The definition of one function.

use std::collections::HashMap;

use super::{Instruction, Module, Parsed, Type, Value, tokens::Tokens, unsupported};

pub(in crate::cpp) struct Parameter<'a> {
    pub name: &'a str,
    pub ty: Type,
    /// What it points at, if the function has a copy of its own.
    pub by_value: Option<Type>,
}

pub(in crate::cpp) struct Statement<'a> {
    pub result: Option<&'a str>,
    pub instruction: Parsed<Instruction<'a>>,
    /// Its `DILocation`.
    pub location: Option<&'a str>,
}

pub(in crate::cpp) struct Block<'a> {
    /// Its name, without the `%`.
    pub label: String,
    pub statements: Vec<Statement<'a>>,
}

pub(in crate::cpp) struct Function<'a> {
    pub returns: Type,
    pub parameters: Vec<Parameter<'a>>,
    pub blocks: Vec<Block<'a>>,
    /// Its `DISubprogram`.
    pub subprogram: Option<&'a str>,
}

impl<'a> Function<'a> {
    /// `text` runs from `define` to the closing brace.
    pub(super) fn parse(module: &'a Module, text: &'a str) -> Parsed<Self> {
        let (heading, mut body) = text.split_once('\n').unwrap_or((text, ""));
        let mut tokens = Tokens::new(module, heading);
        tokens.skip_to_type();
        let returns = tokens.ty()?;
        tokens.name('@').and_then(|_| tokens.expect("("))?;
        let parameters = tokens.list(")", |tokens| {
            if tokens.peek() == "..." {
                return unsupported("a function with a variable number of arguments");
            }
            let ty = tokens.ty()?;
            let (_, by_value) = tokens.attributes()?;
            Ok(Parameter { name: tokens.name('%')?, ty, by_value })
        })?;

        // The first block has no label, and takes the number after the parameters'.
        let mut blocks = vec![Block { label: parameters.len().to_string(), statements: Vec::new() }];
        while let Some((mut line, _)) = body.split_once('\n') {
            if line.ends_with('[') {
                // A switch has a line for each case.
                let end = body.find("\n  ]").and_then(|close| Some(close + 1 + body[close + 1..].find('\n')?));
                line = &body[..end.unwrap_or(line.len())];
            }
            body = &body[line.len() + 1..];
            if !line.starts_with(' ') {
                let label = line.split_once(':').map(|(label, _)| label.to_owned());
                blocks.extend(label.map(|label| Block { label, statements: Vec::new() }));
            } else if let (false, Some(block)) = (line.trim_start().starts_with("#dbg_"), blocks.last_mut()) {
                let mut tokens = Tokens::new(module, line);
                let result = tokens.name('%').ok().filter(|_| tokens.eat("="));
                block.statements.push(Statement {
                    result,
                    instruction: tokens.instruction(),
                    location: debug_node(line),
                });
            }
        }
        Ok(Self { returns, parameters, blocks, subprogram: debug_node(heading) })
    }

    pub fn statements(&self) -> impl Iterator<Item = &Statement<'a>> {
        self.blocks.iter().flat_map(|block| &block.statements)
    }

    /// For each register, the statements that use it.
    pub fn users(&self) -> HashMap<&'a str, Vec<&Statement<'a>>> {
        let mut users = HashMap::<_, Vec<_>>::new();
        for statement in self.statements() {
            for value in statement.instruction.iter().flat_map(Instruction::values) {
                if let Value::Local(name) = value {
                    users.entry(*name).or_default().push(statement);
                }
            }
        }
        users
    }
}

/// The metadata that a line has as its `!dbg`.
pub(super) fn debug_node(line: &str) -> Option<&str> {
    line.rsplit_once(" !dbg ")?.1.split([',', ' ']).next()
}
