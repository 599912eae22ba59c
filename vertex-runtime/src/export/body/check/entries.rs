//! Calls of the table's entries.

use proc_macro2::Span;

use super::{
    Checker,
    annotations::not_found,
    calls::Written,
    operators::Obligation,
    signature::{Instantiation, Parameter},
    unknown_type,
};
use crate::{
    descriptor::closest,
    export::body::{
        files::{Checked, Problem, refuse},
        table::{ENTRIES, Entry, Flag},
        tree::{Expr, Kind},
        types::{Head, Ty},
    },
};

impl Checker<'_> {
    pub(super) fn call_builtin(
        &mut self,
        receiver: Expr,
        name: &str,
        explicit: &[Ty],
        given: Vec<Expr>,
        written: &Written<'_>,
        span: Span,
    ) -> Checked<Expr> {
        let is_borrowed = receiver.ty.is(Head::Mut);
        let mut receiver = receiver.peeled();
        let find = |ty: &Ty| {
            entries(name).filter(|entry| entry.is_method).find_map(|entry| Instantiation::for_receiver(entry, ty))
        };
        let (ty, mut method) = (receiver.ty.clone(), find(&receiver.ty));
        if method.is_none() && ty.is(Head::Array) {
            method = find(&Ty::new(Head::Slice, [ty.argument(0)]));
            receiver = receiver.into_slice();
        }
        let method = method.ok_or_else(|| not_in_table(&ty, name, span))?;
        if method.entry.has(Flag::Stores) || name.ends_with("_mut") {
            receiver.lend_mutably();
        }
        // An adaptor on `&mut iterator` advances the iterator itself, and not a copy.
        if is_borrowed && method.receiver.is(Head::Iter) && !method.entry.has(Flag::Changes) && name != "len" {
            receiver = self.call_builtin(receiver, "by_ref", &[], Vec::new(), &[], span)?;
        }
        self.call_entry(method, Some(receiver), explicit, given, written, span)
    }

    pub(super) fn call_entry(
        &mut self,
        mut used: Instantiation,
        receiver: Option<Expr>,
        explicit: &[Ty],
        given: Vec<Expr>,
        written: &Written<'_>,
        span: Span,
    ) -> Checked<Expr> {
        let (parameters, result) = used.signature(explicit);
        self.notes.entries.push(used.entry);
        used.obligations.into_iter().for_each(|obligation| self.require(obligation, span));
        if matches!(result.head(), Some(Head::Lanes | Head::Folded | Head::Packed)) {
            self.elements.push(result.argument(0));
        }
        let written = if matches!(parameters[..], [Parameter::Text]) { &[] } else { written };
        let ty = |parameter| {
            let open = Ty::fresh();
            match parameter {
                Parameter::Of(ty) => return Some(ty),
                Parameter::Each(element) => self.require(Obligation::Each(open.clone(), element), span),
                Parameter::Loop => self.require(Obligation::Loop(open.clone()), span),
                Parameter::Text => return None,
            }
            Some(open)
        };
        let types: Vec<_> = parameters.into_iter().filter_map(ty).collect();
        let operands = receiver.into_iter().chain(self.operands(&types, given, written, span)?).collect();
        Ok(Expr::new(Kind::Builtin(used.entry, operands, used.letters), result, span))
    }

    /// What a `for` would make of `source`, and its item.
    pub(super) fn iterator(&mut self, source: Expr) -> Checked<(Expr, Ty)> {
        use Head::*;
        let (span, outer) = (source.span, source.ty.head());
        let method = match (outer, source.ty.peeled().head()) {
            (_, Some(Refused)) => return Ok((source, Refused.into())),
            (Some(Iter | Range | RangeInclusive | RangeFrom), _) => None,
            (Some(Mut), Some(Iter | Range | RangeInclusive | RangeFrom)) => Some("by_ref"),
            (Some(Array | Edge), _) => Some("into_iter"),
            (Some(Mut), Some(Array | Slice)) => Some("iter_mut"),
            (_, Some(Array | Slice | Edge | Rows)) => Some("iter"),
            (_, None) => return Err(unknown_type(span)),
            _ => {
                return refuse(
                    &span,
                    format!("a loop over a `{}` does not export", source.ty),
                    "loop over a range, an array or an edge",
                );
            }
        };
        let iterator = match method {
            Some(method) => self.call_builtin(source, method, &[], Vec::new(), &[], span)?,
            None => source,
        };
        let item = iterator.ty.argument(0);
        Ok((iterator, item))
    }
}

pub(super) fn entries(name: &str) -> impl Iterator<Item = &'static Entry> {
    ENTRIES.iter().filter(move |entry| entry.name == name && !entry.receiver.is_empty())
}

pub(super) fn not_in_table(ty: &Ty, name: &str, span: Span) -> Problem {
    let (message, remedy) = match (ty.head(), name) {
        (Some(Head::Item(_)), "random") => (
            "random numbers need built-ins that cannot be checked without the SDK".to_owned(),
            "pass them in an edge, or write this vertex by hand from `--declaration`".to_owned(),
        ),
        (Some(Head::Item(_)), _) => return not_found(&span, name),
        (Some(Head::Lanes | Head::Mask | Head::Folded | Head::LaneIndex), _) if !name.contains("quarter") => (
            format!("`{name}` would show that the emulator has 32 lanes, where a tile has 4"),
            "use a plain loop, or the `sum`, `min`, `max` or `fold(..).reduce(..)` of a lane loop".to_owned(),
        ),
        (_, "collect" | "to_vec") => (
            format!("`{name}` needs a heap, which a tile does not have"),
            "fill an array, as `std::array::from_fn` does".to_owned(),
        ),
        _ => {
            let takes = |entry: &&'static Entry| entry.is_method && Instantiation::for_receiver(entry, ty).is_some();
            let near = closest(name, ENTRIES.iter().filter(takes).map(|entry| entry.name));
            let instead = near.first().map_or(String::new(), |near| format!(", or with `{near}`"));
            (
                format!("`{name}` of `{ty}` is not in the export's table"),
                format!("write it with operators or a loop{instead}"),
            )
        }
    };
    Problem { span, message, remedy }
}
