//! The vertex's fields, which a method turns into views at its top, and the contracts that the compiler can use.

use super::{Writer, code::Code};
use crate::{
    descriptor::{Form, LayoutKind, Placement},
    export::body::{
        files::{Problem, name_of},
        types::{Head, Ty},
    },
};

fn has_length(level: &Placement) -> bool {
    matches!(level.layout, LayoutKind::Span | LayoutKind::ShortSpan) || level.layout.is_list()
}

impl Writer<'_, '_> {
    /// Claims a name for the view of each field.
    pub(super) fn reserve_fields(&mut self) {
        let fields = &self.class.declaration.fields;
        self.field_names = fields.iter().map(|field| self.names.claim_for_good(&field.name.to_lowercase())).collect();
    }

    pub(super) fn field(&mut self, at: usize) -> Code {
        self.fields.insert(at);
        Code::atom(self.field_names.get(at).cloned().unwrap_or_default())
    }

    /// A view of each field that has been used, and what is promised of them.
    pub(super) fn field_views(&mut self) -> Vec<String> {
        let (declaration, mut statements) = (self.class.declaration, Vec::new());
        for at in self.fields.clone() {
            let (field, name) = (&declaration.fields[at], &self.field_names[at].clone());
            let (descriptor, member) = (field.descriptor, format!("this->{}", field.descriptor.name));
            let (data, element) = (descriptor.data(), descriptor.element);
            // An edge of one value that asks for an alignment or a region is declared as a bare pointer.
            let is_pointer = data.align != element.bytes() || data.interleaved;
            let pointer = format!("vx::aligned<{}>(&{member}[0])", data.align);
            let value = match descriptor.form {
                Form::Value if field.ty.is(Head::Scalar) => format!("&{member}"),
                Form::Value => member,
                Form::Array(_) => {
                    statements.push(format!("const auto &{name} = vx::as_array({member});"));
                    continue;
                }
                Form::Scalar if is_pointer => pointer,
                Form::Scalar => format!("vx::aligned<{}>(&*{member})", data.align),
                Form::Vector if has_length(data) => format!("vx::view({pointer}, {member}.size())"),
                Form::Vector => format!("vx::view({pointer})"),
                Form::Rows => format!(
                    "vx::rows<{}, {}>({member})",
                    data.align,
                    has_length(data) || descriptor.outer.layout.is_list()
                ),
                Form::ScalarRows => format!("vx::scalar_rows<{is_pointer}>({member})"),
            };
            statements.push(format!("{} = {value};", self.declaration(name, &field.ty, false, field.span)));
        }
        let requirements = declaration.instance.descriptor().requirements.iter();
        let promises = requirements.filter_map(|requirement| self.promise(&syn::parse_str(requirement.text).ok()?));
        statements.extend(promises.map(|promise| format!("__builtin_assume({promise});")));
        statements
    }

    /// A contract in C++, if it is about fields that are used and has nothing that could overflow.
    fn promise(&self, contract: &syn::Expr) -> Option<Code> {
        use syn::{BinOp, Expr};
        let field = |expr: &Expr| {
            let Expr::Path(path) = expr else { return None };
            let fields = &self.class.declaration.fields;
            let at =
                fields.iter().position(|field| Some(&field.name) == path.path.get_ident().map(name_of).as_ref())?;
            self.fields.contains(&at).then(|| (&fields[at], Code::atom(&self.field_names[at])))
        };
        let len = |expr: &Expr| {
            field(expr)
                .filter(|(it, _)| it.ty.is(Head::Edge) && has_length(it.descriptor.data()))
                .map(|(_, view)| view.member("len"))
        };
        let (zero, of) = (Code::atom("0u"), |expr: &Expr| self.promise(expr));
        let divisor = |expr: &Expr| of(expr).filter(|code| matches!(expr, Expr::Lit(_)) && code.text != zero.text);
        Some(match contract {
            Expr::Paren(inner) => of(&inner.expr)?,
            Expr::Lit(syn::ExprLit { lit: syn::Lit::Int(value), .. }) => {
                Code::atom(format!("{}u", value.base10_parse::<u32>().ok()?))
            }
            Expr::Path(_) => {
                field(contract).filter(|(it, _)| it.ty.int().is_some_and(|int| !int.is_signed() && int.bits == 32))?.1
            }
            Expr::MethodCall(call) => match (call.method.to_string().as_str(), call.args.first()) {
                ("len", None) => len(&call.receiver)?,
                ("is_multiple_of", Some(by)) => of(&call.receiver)?.binary("%", &divisor(by)?).binary("==", &zero),
                _ => return None,
            },
            Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => of(&both.left)?.binary("&&", &of(&both.right)?),
            Expr::Binary(rest) if matches!(rest.op, BinOp::Rem(_)) => {
                of(&rest.left)?.binary("%", &divisor(&rest.right)?)
            }
            Expr::Binary(test) => {
                let symbol = match test.op {
                    BinOp::Eq(_) => "==",
                    BinOp::Ne(_) => "!=",
                    BinOp::Lt(_) => "<",
                    BinOp::Le(_) => "<=",
                    BinOp::Gt(_) => ">",
                    BinOp::Ge(_) => ">=",
                    _ => return None,
                };
                of(&test.left)?.binary(symbol, &of(&test.right)?)
            }
            _ => return None,
        })
    }

    /// Warns if lanes reach a narrow edge whose declaration does not let a tile move four elements at once.
    pub(super) fn check_alignment(&mut self, edge: &Ty) {
        let Some(field) = edge.argument(1).value().and_then(|at| self.class.declaration.fields.get(at as usize)) else {
            return;
        };
        let (descriptor, needed) = (field.descriptor, 4 * field.descriptor.element.bytes());
        if needed <= 8
            && descriptor.data().align < needed
            && edge.argument(0).key() == Ty::of_element(descriptor.element).map_or(String::new(), |it| it.key())
        {
            let attribute = if descriptor.form.is_nested() { "rows" } else { "edge" };
            self.unit.warnings.push(Problem::new(
                &field.span,
                format!(
                    "lanes reach `{}`, which is aligned to only {}, so a tile will move its elements in pieces",
                    field.name,
                    descriptor.data().align
                ),
                format!("declare `#[{attribute}(align = {needed})]`"),
            ));
        }
    }
}
