//! The IR of one file. It is only indexed at first, and each part is parsed when it is asked for.

use std::{collections::HashMap, ops::Range};

use super::{
    Function, Node, Operand, Parsed,
    function::debug_node,
    tokens::{Tokens, token_len},
};

#[derive(Debug)]
pub(in crate::cpp) struct Module {
    text: String,
    /// Where each function, variable and named type is defined, by its name with its sigil.
    definitions: HashMap<String, Range<usize>>,
    /// Where each numbered node of metadata is defined.
    nodes: HashMap<u32, Range<usize>>,
}

/// What a name with an `@` is defined as.
pub(in crate::cpp) enum Global<'a> {
    Function(Function<'a>),
    Variable {
        initial: Operand<'a>,
        is_constant: bool,
        /// Its `DIGlobalVariableExpression`.
        debug: Option<&'a str>,
    },
}

impl Module {
    pub fn new(text: String) -> Self {
        let (mut definitions, mut nodes, mut start) = (HashMap::new(), HashMap::new(), 0);
        while let Some(len) = text[start..].find('\n') {
            let (line, mut end) = (&text[start..start + len], start + len);
            if let Some(at) = line.strip_prefix("define ").and(line.find(" @")) {
                end = text[start..].find("\n}").map_or(end, |close| start + close + 1);
                let name = &line[at + 1..];
                definitions.insert(name[..token_len(name)].to_owned(), start..end);
            } else if let Some(rest) = line[token_len(line)..].strip_prefix(" = ") {
                let (name, range) = (&line[..token_len(line)], end - rest.len()..end);
                match name.strip_prefix('!').map(str::parse) {
                    Some(Ok(number)) => drop(nodes.insert(number, range)),
                    _ if rest.starts_with("external ") || rest.starts_with("extern_weak ") => {}
                    _ => drop(definitions.insert(name.to_owned(), range)),
                }
            }
            start = end + 1;
        }
        Self { text, definitions, nodes }
    }

    fn definition(&self, name: &str) -> Option<&str> {
        Some(&self.text[self.definitions.get(name)?.clone()])
    }

    pub(super) fn type_definition(&self, name: &str) -> Option<&str> {
        self.definition(name)?.strip_prefix("type ")
    }

    /// The name under which it defines `name`. That differs for an alias, such as the second symbol of a constructor.
    pub fn symbol(&self, name: &str) -> Option<&str> {
        let definition = self.definition(name).filter(|_| !self.is_function(name));
        let alias = definition.filter(|text| text.split(' ').take(6).any(|word| word == "alias"));
        let name = alias.and_then(|text| text.rsplit(' ').next()).unwrap_or(name);
        Some(self.definitions.get_key_value(name)?.0)
    }

    /// Whether it has a definition of `name` that other files can use.
    pub fn exports(&self, name: &str) -> bool {
        let linkage = self.definition(name).and_then(|text| text.trim_start_matches("define ").split(' ').next());
        linkage.is_some_and(|linkage| !["internal", "private", "appending"].contains(&linkage))
    }

    pub fn is_function(&self, name: &str) -> bool {
        self.definition(name).is_some_and(|text| text.starts_with("define "))
    }

    /// The function or variable `name`, unless it is only declared here.
    pub fn global(&self, name: &str) -> Option<Parsed<Global<'_>>> {
        let text = self.definition(name)?;
        if self.is_function(name) {
            return Some(Function::parse(self, text).map(Global::Function));
        }
        let mut tokens = Tokens::new(self, text);
        let debug = debug_node(text);
        Some(loop {
            match tokens.take() {
                kind @ ("global" | "constant") => {
                    let is_constant = kind == "constant";
                    break tokens.operand().map(|initial| Global::Variable { initial, is_constant, debug });
                }
                "" => break Tokens::new(self, text).unexpected(),
                _ => {}
            }
        })
    }

    /// The functions whose `DISubprogram` is `chosen`, in no order.
    pub fn functions_where(&self, chosen: impl Fn(Node<'_>) -> bool) -> impl Iterator<Item = Function<'_>> {
        let texts = self.definitions.values().map(|range| &self.text[range.clone()]);
        let subprogram = |text: &str| self.node(debug_node(text.strip_prefix("define ")?.lines().next()?)?);
        let texts = texts.filter(move |text| subprogram(text).is_some_and(&chosen));
        texts.filter_map(|text| Function::parse(self, text).ok())
    }

    /// The node of metadata that `reference`, such as `!12`, names.
    pub fn node(&self, reference: &str) -> Option<Node<'_>> {
        let range = self.nodes.get(&reference.strip_prefix('!')?.parse().ok()?)?;
        Some(Node { module: self, text: &self.text[range.clone()] })
    }

    /// Every node of metadata, in no order.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        self.nodes.values().map(|range| Node { module: self, text: &self.text[range.clone()] })
    }
}
