//! Calls of the table's entries.

use super::{
    Effects, Kept, Writer,
    code::{Code, Precedence},
    expressions::Root,
};
use crate::export::body::{
    check::doubles,
    layout::Layout,
    table::{Entry, Flag, class_admits},
    tree::{Expr, Kind},
    types::{Head, Int, Ty},
};

impl Writer<'_, '_> {
    pub(super) fn builtin(&mut self, expr: &Expr, entry: &Entry, operands: &[Expr], letters: &[(String, Ty)]) -> Code {
        let kept = |at| {
            if at == 0 && entry.has(Flag::Changes) && self.root(&operands[0]) != Root::Value {
                Kept::ByReference
            } else {
                Kept::ByValue
            }
        };
        let (mut codes, effects) =
            self.operands(&operands.iter().enumerate().map(|(at, operand)| (operand, kept(at))).collect::<Vec<_>>());
        let of_closure =
            operands.iter().zip(effects).rfind(|(operand, _)| operand.ty.peeled().is(Head::Closure)).map(|(_, it)| it);
        let of_closure = of_closure.unwrap_or_default();
        self.check_entry(expr, entry, operands, letters, of_closure);
        self.note_effects(entry, operands);

        // Only the receiver comes before a parameter that takes lanes or one value.
        let parameters = entry.signature.split_once('(').map_or("", |(_, rest)| rest).split(", ");
        for ((code, operand), _) in
            codes.iter_mut().zip(operands).skip(1).zip(parameters).filter(|(_, it)| it.starts_with("Each<"))
        {
            *code = self.spread(code.clone(), &operand.ty, &Head::Lanes.into(), operand.span);
        }
        if entry.has(Flag::Changes) && self.root(&operands[0]) == Root::Constant {
            codes[0] = Code::call("vx::copy", &codes[..1]);
        } else if entry.has(Flag::Changes) && self.root(&operands[0]) == Root::Value && operands[0].ty.is(Head::Option)
        {
            codes[0] = self.lasting_temporary(&codes[0], &operands[0]);
        }
        // Four lanes of the outer loop would be mixed up with those of the inner one.
        if entry.has(Flag::Loops) && of_closure.has_lane_loop {
            codes[0] = Code::call("vx::one_by_one", &codes[..1]);
        }
        if entry.name.starts_with("wrapping_sh") && expr.ty.is(Head::Lanes) {
            self.unit.pieces.insert("IntegerLaneOperators");
        }
        if entry.cpp.is_empty() {
            return Code::call(&format!("vx::{}", entry.name), &codes);
        }
        self.fill_in(expr, entry, &codes, letters, of_closure.writes())
    }

    fn fill_in(
        &mut self,
        expr: &Expr,
        entry: &Entry,
        codes: &[Code],
        letters: &[(String, Ty)],
        is_ordered: bool,
    ) -> Code {
        if entry.cpp == "$0" {
            return codes[0].clone();
        }
        let mut parts = entry.cpp.split('$');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (word, rest) = part.split_at(part.find(|letter: char| !letter.is_alphanumeric()).unwrap_or(part.len()));
            let is_argument = text.ends_with(['(', ' ']) && rest.starts_with([',', ')']) && !entry.cpp.starts_with('(');
            text += &match (word, word.parse::<usize>()) {
                (_, Ok(at)) if is_argument || text.ends_with("= ") => codes[at].text.clone(),
                (_, Ok(at)) => codes[at].at(Precedence::Postfix),
                ("name", _) => entry.name.to_owned(),
                ("order", _) => format!("vx::Order::{}", if is_ordered { "Kept" } else { "Any" }),
                ("result", _) => self.spell(&expr.ty, expr.span),
                _ => {
                    let (_, ty) = letters
                        .iter()
                        .find(|(letter, _)| letter == word)
                        .expect("the table names only its own letters");
                    self.spell(ty, expr.span)
                }
            };
            text += rest;
        }
        Code::from_template(text, entry.cpp.starts_with('('))
    }

    fn note_effects(&mut self, entry: &Entry, operands: &[Expr]) {
        let refers = |ty: &Ty| {
            matches!(
                ty.head(),
                Some(Head::Edge | Head::Slice | Head::Scalar | Head::Rows | Head::Iter | Head::Mut | Head::Ref)
            )
        };
        let only_measures = matches!(entry.name, "len" | "is_empty") && !operands[0].ty.is(Head::Iter);
        self.effects.reads |= !only_measures && operands.iter().any(|operand| operand.ty.contains(&refers));
        self.effects.has_lane_loop |= entry.has(Flag::Loops);

        match operands.first() {
            Some(receiver) if entry.has(Flag::Changes) => self.changes(receiver),
            Some(receiver) if entry.has(Flag::Stores) && receiver.ty.is(Head::Slice) => self.changes(receiver),
            _ => self.effects.stores |= entry.has(Flag::Stores),
        }
    }

    /// Whether `comparison` is a closure that finds two values equal only if they are the same.
    fn has_no_ties(&self, comparison: &Expr) -> bool {
        fn variable(expr: &Expr) -> Option<usize> {
            match &*expr.kind {
                Kind::Deref(inner) | Kind::Borrow(inner) => variable(inner),
                Kind::Variable(id) => Some(*id),
                _ => None,
            }
        }

        let Kind::Closure { body, first_variable, .. } = &*comparison.kind else { return false };
        let Some(Kind::Builtin(entry, operands, _)) = self.simplified(&body.value).map(|it| &*it.kind) else {
            return false;
        };
        let mut compared: Vec<_> = operands.iter().map(variable).collect();
        compared.sort_unstable();
        matches!(entry.name, "cmp" | "total_cmp") && compared == [Some(*first_variable), Some(first_variable + 1)]
    }

    fn check_entry(
        &mut self,
        expr: &Expr,
        entry: &Entry,
        operands: &[Expr],
        letters: &[(String, Ty)],
        of_closure: Effects,
    ) {
        let (name, span, items) = (entry.name, expr.span, self.unit.items);
        let any_letter = |test: fn(&Ty) -> bool| letters.iter().any(|(_, ty)| test(ty));
        if any_letter(|ty| ty.is(Head::F64)) {
            self.recover(Err(doubles(span)), ());
        }
        if any_letter(|ty| ty.is_unit() || ty.holds_code()) {
            self.refuse(
                span,
                format!("`{name}` does not export for `()`, a closure or an iterator"),
                "write it with `if let` or a `for` loop",
            );
        }
        if let Some((_, ty)) = letters.iter().find(|(letter, ty)| !class_admits(letter, ty)) {
            self.refuse(
                span,
                format!("`{name}` does not export for a `{ty}`"),
                "use it on numbers, or write it with a loop",
            );
        }
        if (entry.has(Flag::Wide) || matches!(name, "sum" | "product"))
            && any_letter(|ty| ty.int().is_some_and(Int::is_pointer_sized))
        {
            self.needs_mark(&format!("`{name}` of a `usize`"), span);
        }
        if entry.has(Flag::WideIfSigned)
            && any_letter(|ty| ty.int().is_some_and(|int| int.is_pointer_sized() && int.is_signed()))
        {
            self.needs_mark(&format!("`{name}` of an `isize`"), span);
        }
        if entry.has(Flag::Inexact) && expr.ty.is(Head::F32) {
            self.needs_mark(&format!("`{name}`"), span);
        }
        if entry.has(Flag::Lazy) && of_closure.writes() {
            self.refuse(
                span,
                format!("the closure of this `{name}` may change a variable or an edge"),
                "make the change in a `for` loop",
            );
        }

        if entry.has(Flag::Pattern) && !matches!(operands[0].ty.argument(1).value(), Some(1 | 2 | 4) | None) {
            self.refuse(
                span,
                "a tile has four lanes, so the length of a `cycle` must divide 4",
                "keep the pattern in an array, and use a plain loop",
            );
        }
        if name == "sort_unstable_by" && !self.has_no_ties(&operands[1]) {
            self.refuse(
                span,
                "the order that this leaves ties in is not fixed",
                "use `sort_by`, or compare whole numbers with `cmp` or `total_cmp`",
            );
        }
        if entry.has(Flag::Whole) {
            self.refuse_padding(&operands[0].ty.argument(0), span);
        }
        if entry.has(Flag::Layout) && expr.ty.is_known() {
            let element = expr.ty.argument(0);
            let [host, tile] = [Layout::on_host(items, &element), Layout::on_tile(items, &element)];
            if host.zip(tile).is_none_or(|(host, tile)| host.size != tile.size) {
                self.refuse(
                    span,
                    "this type would not have the same size in C++",
                    "make it plain `#[repr(C)]`, and a multiple of its short vectors' alignment in size",
                );
            }
        }
        if matches!(name, "fill" | "dot_products") && operands[0].ty.is(Head::Edge) {
            self.check_alignment(&operands[0].ty);
        }
    }
}
