//! Functions, methods and closures.

use std::collections::BTreeSet;

use proc_macro2::Span;

use super::{
    Frame, Kept, Local, Unit, Writer,
    code::{Code, Effects, braced, list},
    statements::Destination,
    unit::{Callee, OWN, declarator},
};
use crate::export::{
    body::{
        check::{FunctionSyntax, check_function, unknown_type},
        declaration::Declaration,
        files::{Checked, name_of, refuse},
        tree::{Body, Expr, Function, FunctionId, Kind, Shape, VariableId},
        types::{Head, Ty},
    },
    comment::comment,
    names::Names,
};

/// Calls may be nested to this depth. A generic function that calls itself with ever new arguments ends here too.
const MAX_DEPTH: usize = 64;

/// The class of one instantiation, as its methods are written.
pub(in crate::export::body) struct Class<'a> {
    pub declaration: &'a Declaration,
    /// The definitions of its methods other than `compute`.
    pub methods: Vec<String>,
    names: Names,
    depth: usize,
}

/// What a function is given.
struct Call<'e> {
    operands: &'e [Expr],
    /// Whether a closure or an iterator among them may have effects.
    may_act: bool,
}

/// A function in C++, less its name.
struct Definition {
    template: String,
    result: String,
    parameters: String,
    body: String,
    effects: Effects,
}

impl<'a> Class<'a> {
    pub fn new(declaration: &'a Declaration) -> Self {
        let mut names = Names::default();
        let class = declaration.instance.descriptor().family.rsplit("::").next();
        declaration
            .fields
            .iter()
            .map(|field| field.descriptor.name)
            .chain(class)
            .for_each(|name| drop(names.claim(name)));
        Self { declaration, methods: Vec::new(), names, depth: 0 }
    }

    /// What follows the name of `compute`: its parameters and its body.
    pub fn compute(&mut self, unit: &mut Unit<'a>) -> Checked<String> {
        let Declaration { compute, arguments, .. } = self.declaration;
        let syntax = FunctionSyntax::of(unit.items, *compute).expect("the declaration has found it");
        let definition = self.define(unit, syntax, arguments, None)?;
        Ok(format!("({}) {}", definition.parameters, definition.body))
    }

    /// The function `id` for some generic arguments, which is written if it has not been.
    fn callee(
        &mut self,
        unit: &mut Unit<'a>,
        id: FunctionId,
        arguments: &[Ty],
        call: &Call<'_>,
        span: Span,
    ) -> Checked<Callee> {
        let operands = call.operands;
        let syntax = FunctionSyntax::of(unit.items, id).ok_or_else(|| unknown_type(span))?;
        let (name, is_method) =
            (name_of(&syntax.signature.ident), syntax.signature.receiver().is_some() && is_vertex(&operands[0]));
        let owner = if is_method { self.declaration.instance.name() } else { String::new() };
        let key =
            format!("{owner} {id:?} {} {}", call.may_act, list(&arguments.iter().map(Ty::key).collect::<Vec<_>>()));
        match unit.functions.get(&key) {
            Some(Some(callee)) => return Ok(callee.clone()),
            None if self.depth < MAX_DEPTH => {}
            _ => {
                let message = format!("`{name}` calls itself, so Poplar could not work out the size of its stack");
                return refuse(&span, message, "write it as a loop, with an array for what is left to do");
            }
        }
        unit.functions.insert(key.clone(), None);
        self.depth += 1;
        let definition = self.define(unit, syntax, arguments, Some(call));
        self.depth -= 1;
        let Definition { template, result, parameters, body, effects } =
            definition.inspect_err(|_| drop(unit.functions.remove(&key)))?;
        let name = if is_method { self.names.claim(&name.to_lowercase()) } else { unit.global(&name) };
        let above = syntax.attributes.iter().find(|it| !it.path().is_ident("doc")).map(|it| it.pound_token.span);
        let line = above.unwrap_or(syntax.signature.fn_token.span).start().line;
        let comments: String =
            syntax.definition.file.comments_above(line).into_iter().map(|line| comment("//", line)).collect();
        let text = format!("{comments}{template}VX_INLINE {}({parameters}) {body}", declarator(&result, &name));
        if is_method { &mut self.methods } else { &mut unit.definitions }.push(text);
        let callee =
            Callee { name: if is_method { format!("this->{name}") } else { format!("{OWN}::{name}") }, effects };
        unit.functions.insert(key, Some(callee.clone()));
        Ok(callee)
    }

    /// Only `compute` has no `call`.
    fn define(
        &mut self,
        unit: &mut Unit<'a>,
        syntax: FunctionSyntax<'a>,
        arguments: &[Ty],
        call: Option<&Call<'_>>,
    ) -> Checked<Definition> {
        let given = &call.iter().flat_map(|call| call.operands).map(|operand| operand.ty.clone()).collect::<Vec<_>>();
        let (function, notes) = check_function(unit.items, self.declaration, syntax, arguments, given)?;
        let is_partial = !notes.problems.is_empty();
        unit.notes.problems.extend(notes.problems);
        unit.notes.entries.extend(notes.entries);
        let mut writer = Writer {
            unit,
            class: self,
            locals: vec![Local::default(); function.variables.len()],
            function: &function,
            names: Names::default(),
            frame: Frame::default(),
            statements: Vec::new(),
            effects: Effects::default(),
            field_names: Vec::new(),
            fields: BTreeSet::new(),
            is_partial,
        };
        Ok(writer.definition(&function, syntax.signature.receiver().is_some(), call))
    }
}

fn is_vertex(receiver: &Expr) -> bool {
    matches!(&*receiver.kind, Kind::Borrow(inner) if matches!(*inner.kind, Kind::This))
}

impl Writer<'_, '_> {
    fn definition(&mut self, function: &Function, has_receiver: bool, call: Option<&Call<'_>>) -> Definition {
        let Body { parameters, result, value } = &function.body;
        let is_method = has_receiver && parameters[0].ty.peeled().head() == self.class.declaration.ty.head();
        if is_method {
            self.reserve_fields();
        }
        let mut body = Body {
            parameters: parameters[usize::from(is_method)..].to_vec(),
            result: result.clone(),
            value: value.clone(),
        };
        let mut first = None;
        if call.is_none()
            && let Some(team) = body.parameters.pop_if(|parameter| parameter.ty.is(Head::Team))
        {
            let worker = self.names.claim("workerId");
            self.bind(&team, &Code::atom(format!("vx::Team{{{worker}}}")));
            first = Some(format!("[[maybe_unused]] unsigned {worker}"));
        }
        let team = std::mem::take(&mut self.statements);
        let (mut parameters, result, statements) = self.body(&body, call.is_some_and(|call| call.may_act));
        let mut template = Vec::new();
        for parameter in &mut parameters {
            if let Some((before, name)) =
                parameter.split_once("auto ").filter(|(before, _)| before.is_empty() || before.ends_with('\u{1}'))
            {
                template.push(format!("class T{}", template.len()));
                *parameter = format!("{before}T{} {name}", template.len() - 1);
            }
        }
        let statements = [self.field_views(), team, statements].concat();
        Definition {
            template: if template.is_empty() { String::new() } else { format!("template <{}>\n", list(&template)) },
            result,
            parameters: self.mark_unused(&list(&parameters.into_iter().chain(first).collect::<Vec<_>>())),
            body: self.mark_unused(&braced(&statements)),
            effects: self.effects.outside(0),
        }
    }

    /// Replaces the markers before declarations, now that it is known which variables are never read.
    fn mark_unused(&self, text: &str) -> String {
        let part = |(at, part): (usize, &str)| match part.parse::<VariableId>() {
            Ok(id) if at % 2 == 1 => if self.locals[id].is_read { "" } else { "[[maybe_unused]] " }.to_owned(),
            _ => part.to_owned(),
        };
        text.split('\u{1}').enumerate().map(part).collect()
    }

    /// The parameters, the result and the statements of a function or a closure. `may_act` is as for a [`Call`].
    fn body(&mut self, body: &Body, may_act: bool) -> (Vec<String>, String, Vec<String>) {
        let returns_closures = Unit::is_opaque(&body.result);
        let returns_pointers =
            body.result.contains(&|ty| ty.is(Head::Ref) && self.unit.is_pointer(ty) || ty.is(Head::Slice));
        let outer =
            std::mem::replace(&mut self.frame, Frame { returns_closures, returns_pointers, ..Frame::default() });
        let mut parameters = Vec::new();
        let statements = self.scope(|this| {
            for pattern in &body.parameters {
                parameters.push(match *pattern.shape {
                    Shape::Bind { variable, is_borrowed: false, also: None } => {
                        let reads = pattern.ty.holds_code();
                        this.locals[variable].carried =
                            Effects { reads, stores: reads && may_act, ..Effects::default() };
                        this.declare(variable, true)
                    }
                    _ => this.unpacked(pattern, true),
                });
            }
            this.deliver(&body.value, &if body.result.is_unit() { Destination::Nowhere } else { Destination::Result });
        });
        let result = match &body.result {
            result if result.is_unit() => "void".to_owned(),
            _ if returns_closures => "auto".to_owned(),
            result => self.spell(result, body.value.span),
        };
        (parameters, result, [std::mem::replace(&mut self.frame, outer).hoisted, statements].concat())
    }

    pub(super) fn closure(&mut self, body: &Body, is_move: bool, first_variable: VariableId, span: Span) -> Code {
        let outer = std::mem::take(&mut self.effects);
        let (parameters, result, statements) = self.body(body, true);
        let effects = self.effects.outside(first_variable);
        self.effects = effects;
        self.effects.add(outer);
        // One that outlives its function must copy what it uses. While Rust lends a value, it cannot change anyway.
        let copies = is_move || self.frame.returns_closures;
        if copies && !is_move && (effects.assigns.is_some() || effects.borrows.is_some()) {
            self.refuse(span, "this closure may outlive the variables that it borrows", "write `move` before it");
        }
        let (capture, specifier) = if copies { ("=", " mutable") } else { ("&", "") };
        let result = if result == "void" || result == "auto" { String::new() } else { format!(" -> {result}") };
        let statements = match &statements[..] {
            [only] if only.len() <= 60 && !only.contains(['\n', '/']) => format!("{{ {only} }}"),
            _ => braced(&statements),
        };
        Code::atom(format!("[{capture}]({}){specifier}{result} {statements}", list(&parameters)))
    }

    pub(super) fn call(&mut self, id: FunctionId, arguments: &[Ty], operands: &[Expr], span: Span) -> Code {
        let passed: Vec<_> =
            operands.iter().filter(|operand| !is_vertex(operand)).map(|it| (it, Kept::ByValue)).collect();
        let (codes, effects) = self.operands(&passed);
        let may_act =
            passed.iter().zip(effects).any(|((operand, _), effects)| operand.ty.holds_code() && effects.writes());
        if self.is_partial && arguments.iter().any(|argument| argument.contains(&|ty| ty.is(Head::Refused))) {
            return Code::atom("{}");
        }
        match self.class.callee(self.unit, id, arguments, &Call { operands, may_act }, span) {
            Ok(callee) => {
                self.effects.add(callee.effects);
                Code::call(&callee.name, &codes)
            }
            Err(problem) => {
                self.unit.notes.problems.push(problem);
                Code::atom("{}")
            }
        }
    }
}
