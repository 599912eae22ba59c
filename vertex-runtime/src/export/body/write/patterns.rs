//! Patterns, as tests and declarations.

use super::{Writer, code::Code, unit::member_name};
use crate::export::body::{
    check::Record,
    tree::{Expr, Kind, Pattern, Shape, Value, VariableId},
};

/// A variable of a pattern, and what it stands for once the pattern has matched.
pub(super) type Binding = (VariableId, Code);

impl Writer<'_, '_> {
    /// Whether `subject` matches `pattern`. Until they are declared, its variables stand for parts of the subject.
    pub(super) fn test(
        &mut self,
        pattern: &Pattern,
        subject: &Expr,
        bindings: &mut Vec<Binding>,
        is_conditional: bool,
    ) -> Code {
        let (statements, code, effects) = self.apart(|this| this.value(subject));
        self.statements.extend(statements);
        let is_tested_once =
            !pattern.binds() && matches!(*pattern.shape, Shape::Option(None) | Shape::Variant(..) | Shape::Anything);
        let code = match *subject.kind {
            Kind::Variable(_) | Kind::Field(_) | Kind::ValueOf(_) | Kind::Constant(..) | Kind::SizeOf(_) => code,
            _ if is_tested_once && !effects.writes() && !matches!(*pattern.shape, Shape::Variant(..)) => code,
            _ if is_conditional => self.lasting_temporary(&code, subject),
            _ => {
                let code = self.temporary("subject", &code, subject);
                if !pattern.binds()
                    && let Some(declaration) = self.statements.last_mut()
                {
                    declaration.insert_str(0, "[[maybe_unused]] ");
                }
                code
            }
        };
        self.tests(pattern, &code, bindings)
    }

    /// Declares the variables of a pattern that cannot fail, as parts of `subject`.
    pub(super) fn bind(&mut self, pattern: &Pattern, subject: &Code) {
        let mut bindings = Vec::new();
        self.tests(pattern, subject, &mut bindings);
        self.declare_all(bindings);
    }

    /// The declaration of a parameter or a loop's item, which is then taken apart by `pattern`.
    pub(super) fn unpacked(&mut self, pattern: &Pattern, is_parameter: bool) -> String {
        // `&x` of a reference that is itself a copy.
        if let Shape::Deref(inner) = &*pattern.shape
            && let (Shape::Bind { variable, is_borrowed: false, also: None }, false) =
                (&*inner.shape, self.unit.is_pointer(&pattern.ty))
        {
            return self.declare(*variable, is_parameter);
        }
        let name = self.names.claim("item");
        let declaration = self.declaration(&name, &pattern.ty, is_parameter, pattern.span);
        self.bind(pattern, &Code::atom(name));
        if pattern.binds() { declaration } else { format!("[[maybe_unused]] {declaration}") }
    }

    pub(super) fn declare_all(&mut self, bindings: Vec<Binding>) {
        for (variable, value) in bindings {
            // A guard has read the subject, and not the variable.
            self.locals[variable].is_read = false;
            let declaration = self.declare(variable, false);
            self.push(format!("{declaration} = {value};"));
        }
    }

    fn tests(&mut self, pattern: &Pattern, subject: &Code, bindings: &mut Vec<Binding>) -> Code {
        let mut tests = Vec::new();
        match &*pattern.shape {
            Shape::Anything => {}
            Shape::Bind { variable, is_borrowed, also } => {
                let ty = &self.function.variables[*variable].ty;
                let value =
                    if *is_borrowed && self.unit.is_pointer(ty) { subject.prefix("&") } else { subject.clone() };
                if ty.holds_code() {
                    (self.locals[*variable].carried.reads, self.locals[*variable].carried.stores) = (true, true);
                }
                self.locals[*variable].code = Some(value.clone());
                bindings.push((*variable, value));
                tests.extend(also.iter().map(|also| self.tests(also, subject, bindings)));
            }
            Shape::Deref(inner) => {
                let is_pointer = self.unit.is_pointer(&pattern.ty);
                self.effects.reads |= is_pointer;
                tests.push(self.tests(
                    inner,
                    &if is_pointer { subject.prefix("*") } else { subject.clone() },
                    bindings,
                ));
            }
            Shape::Members(members) => {
                tests.extend(
                    members
                        .iter()
                        .map(|(name, it)| self.tests(it, &subject.member(&member_name(name, None)), bindings)),
                );
            }
            Shape::Elements(elements) => {
                tests.extend(elements.iter().map(|(at, it)| self.tests(it, &subject.index(at), bindings)))
            }
            Shape::Slice { len, is_open, elements } => {
                self.effects.reads = true;
                tests.push(
                    subject.member("len").binary(if *is_open { ">=" } else { "==" }, &Code::atom(format!("{len}u"))),
                );
                let position =
                    |at: isize| if at < 0 { format!("{} - {}", subject.member("len"), -at) } else { at.to_string() };
                tests.extend(elements.iter().map(|(at, it)| self.tests(it, &subject.index(position(*at)), bindings)));
            }
            Shape::Option(None) => tests.push(subject.member("is_some").prefix("!")),
            Shape::Option(Some(inner)) => {
                tests.extend([subject.member("is_some"), self.tests(inner, &subject.member("value"), bindings)])
            }
            Shape::Variant(variant, members) => {
                tests.push(match Record::of(self.unit.items, &pattern.ty) {
                    Some(Ok(record)) if record.is_plain_enum() => subject
                        .binary("==", &self.literal(&Value::Integer(*variant as i128), &pattern.ty, pattern.span)),
                    _ => subject.member("variant").binary("==", &Code::atom(variant.to_string())),
                });
                let member = |name| subject.member(&member_name(name, Some(*variant)));
                tests.extend(members.iter().map(|(name, it)| self.tests(it, &member(name), bindings)));
            }
            Shape::Compare(bounds) => {
                for (symbol, bound) in bounds {
                    let bound = self.value(bound);
                    tests.push(self.compare(&pattern.ty, subject, symbol, &bound, pattern.span));
                }
            }
            Shape::Either(cases) => {
                return Code::join("||", cases.iter().map(|case| self.tests(case, subject, bindings)));
            }
        }
        Code::join("&&", tests)
    }

    /// Whether a constant matches, if that is plain to see and nothing is bound.
    pub(super) fn matches(&self, pattern: &Pattern, value: &Value) -> Option<bool> {
        match (&*pattern.shape, value) {
            (Shape::Anything, _) => Some(true),
            (Shape::Variant(variant, _), &Value::Integer(at)) => Some(*variant as i128 == at),
            (Shape::Compare(bounds), Value::Integer(_)) if let [("==", other)] = &bounds[..] => {
                Some(self.evaluate(other)? == *value)
            }
            (Shape::Either(cases), _) => {
                cases.iter().try_fold(false, |any, case| Some(any | self.matches(case, value)?))
            }
            _ => None,
        }
    }
}
