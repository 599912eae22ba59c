//! Loops, and the ways out of them.

use super::{
    Writer,
    code::{Code, braced},
    statements::Destination,
};
use crate::export::body::{
    tree::{Expr, Kind, LabelId, Pattern, Shape, Value},
    types::Head,
};

/// A loop or a labelled block that is being written.
pub(super) struct Label {
    id: LabelId,
    is_loop: bool,
    destination: Destination,
    /// Whether a `goto` leaves it, and whether one goes on to its next turn.
    is_left: bool,
    is_continued: bool,
}

/// The greatest step that cannot take a length on a tile past 32 bits.
const SMALL_STEP: i128 = 1 << 20;

impl Writer<'_, '_> {
    /// Writes `head` and a block, with any labels that the block jumps to.
    fn labelled(
        &mut self,
        id: LabelId,
        head: Option<String>,
        destination: &Destination,
        write: impl FnOnce(&mut Self),
    ) {
        let label = Label {
            id,
            is_loop: head.is_some(),
            destination: destination.clone(),
            is_left: false,
            is_continued: false,
        };
        self.frame.labels.push(label);
        let mut body = self.scope(write);
        let label = self.frame.labels.pop().expect("it was pushed above");
        if label.is_continued {
            body = vec![braced(&body), format!("next_{id}:;")];
        }
        self.push(format!("{}{}", head.map_or(String::new(), |head| head + " "), braced(&body)));
        self.statements.extend(label.is_left.then(|| format!("end_{id}:;")));
    }

    pub(super) fn labelled_block(&mut self, id: LabelId, destination: &Destination, write: impl FnOnce(&mut Self)) {
        self.labelled(id, None, destination, write);
    }

    /// The label `id`, and whether C++'s own `break` and `continue` refer to it.
    fn label(&mut self, id: LabelId) -> (&mut Label, bool) {
        let is_innermost = self.frame.labels.iter().rfind(|label| label.is_loop).is_some_and(|label| label.id == id);
        (self.frame.labels.iter_mut().rfind(|label| label.id == id).expect("checking has found it"), is_innermost)
    }

    pub(super) fn leave(&mut self, id: LabelId, value: Option<&Expr>) {
        let destination = self.label(id).0.destination.clone();
        value.iter().for_each(|value| self.nested(value, &destination));
        if !matches!(destination, Destination::Result) {
            let (label, is_innermost) = self.label(id);
            label.is_left |= !is_innermost;
            self.push(if is_innermost { "break;".to_owned() } else { format!("goto end_{id};") });
        }
    }

    pub(super) fn next_turn(&mut self, id: LabelId) {
        let (label, is_innermost) = self.label(id);
        label.is_continued |= !is_innermost;
        self.push(if is_innermost { "continue;".to_owned() } else { format!("goto next_{id};") });
    }

    pub(super) fn repeat(&mut self, id: LabelId, condition: Option<&Expr>, body: &Expr, destination: &Destination) {
        let (mark, mut bindings) = (self.names.mark(), Vec::new());
        // The condition may itself leave the loop, or go on to its next turn.
        self.frame.labels.push(Label {
            id,
            is_loop: true,
            destination: destination.clone(),
            is_left: false,
            is_continued: false,
        });
        let (mut before, holds, _) =
            self.apart(|this| condition.map_or(Code::atom("true"), |it| this.condition(it, &mut bindings, false)));
        let early = self.frame.labels.pop().expect("it was pushed above");
        let head = if before.is_empty() { format!("while ({holds})") } else { "while (true)".to_owned() };
        before.extend(
            (!before.is_empty()).then(|| format!("if ({}) {}", holds.prefix("!"), braced(&["break;".to_owned()]))),
        );
        self.labelled(id, Some(head), destination, |this| {
            *this.label(id).0 = early;
            this.statements = before;
            this.declare_all(bindings);
            this.deliver(body, &Destination::Nowhere);
        });
        self.names.release(mark);
    }

    pub(super) fn for_each(&mut self, id: LabelId, pattern: &Pattern, iterator: &Expr, body: &Expr) {
        if let Some(count) = Counted::of(iterator).filter(|_| pattern.is_plain(self.function)) {
            return self.count(id, pattern, &count, body);
        }
        let (items, mark) = (self.value(iterator), self.names.mark());
        let (unpacking, item, _) = self.apart(|this| match *pattern.shape {
            Shape::Bind { variable, is_borrowed: false, also: None } => this.declare(variable, false),
            _ => this.unpacked(pattern, false),
        });
        self.labelled(id, Some(format!("for ({item} : vx::items({items}))")), &Destination::Nowhere, |this| {
            this.statements = unpacking;
            this.deliver(body, &Destination::Nowhere);
        });
        self.names.release(mark);
    }

    /// A loop over a range, as C++ would write it.
    fn count(&mut self, id: LabelId, pattern: &Pattern, count: &Counted<'_>, body: &Expr) {
        let operands: Vec<_> =
            [count.start, count.end].into_iter().chain(count.step).map(|it| (it, super::Kept::ByValue)).collect();
        let (mut codes, effects) = self.operands(&operands);
        // What is tested at each turn must not change meanwhile, and is not worth computing again.
        for at in (0..codes.len()).filter(|&at| at != usize::from(count.is_reversed)) {
            if effects[at].reads || effects[at].writes() || codes[at].text.contains('(') {
                codes[at] = self.temporary(["start", "end", "step"][at], &codes[at], operands[at].0);
            }
        }
        let mark = self.names.mark();
        let (declaration, index) = match *pattern.shape {
            Shape::Bind { variable, .. } => {
                self.locals[variable].is_read = true;
                (self.declare(variable, true), self.locals[variable].code.clone().expect("it is declared"))
            }
            _ => {
                let name = self.names.claim("turn");
                (self.declaration(&name, &count.start.ty, true, pattern.span), Code::atom(name))
            }
        };
        let (start, end) = (&codes[0], &codes[1]);
        let next = match count.step.map(|step| self.evaluate(step)) {
            None => format!("++{index}"),
            Some(Some(Value::Integer(1..SMALL_STEP))) if self.is_length(count.end) => {
                format!("{index} += {}", codes[2])
            }
            Some(_) => format!("{index} = vx::advance({index}, {}, {end})", codes[2]),
        };
        let head = match count.is_reversed {
            true => format!("for ({declaration} = {end}; {};)", Code::atom(format!("{index}--")).binary(">", start)),
            false => format!("for ({declaration} = {start}; {}; {next})", index.binary("<", end)),
        };
        self.labelled(id, Some(head), &Destination::Nowhere, |this| this.deliver(body, &Destination::Nowhere));
        self.names.release(mark);
    }

    /// Whether `expr` is no greater than the length of something on a tile.
    fn is_length(&self, expr: &Expr) -> bool {
        match &*expr.kind {
            Kind::Builtin(entry, operands, _) => entry.name == "len" && matches!(*operands[0].kind, Kind::Field(_)),
            Kind::Binary(left, operator, _) => {
                matches!(operator.symbol, "-" | "/" | "%" | ">>") && self.is_length(left)
            }
            _ => matches!(self.evaluate(expr), Some(Value::Integer(..SMALL_STEP))),
        }
    }
}

/// `start..end`, with any `rev()` or `step_by(step)`.
struct Counted<'e> {
    start: &'e Expr,
    end: &'e Expr,
    step: Option<&'e Expr>,
    is_reversed: bool,
}

impl<'e> Counted<'e> {
    fn of(iterator: &'e Expr) -> Option<Self> {
        let (range, step, is_reversed) = match &*iterator.kind {
            Kind::Builtin(entry, operands, _) if matches!(entry.name, "rev" | "step_by") => {
                (&operands[0], operands.get(1), entry.name == "rev")
            }
            _ => (iterator, None, false),
        };
        let Kind::Aggregate(ends) = &*range.kind else { return None };
        // Counting down, or in steps, passes the ends of the range. Only an `unsigned` is sure to allow that.
        let is_unsigned = range.ty.argument(0).int().is_some_and(|int| int.bits == 32 && !int.is_signed());
        (range.ty.is(Head::Range) && (is_unsigned || std::ptr::eq(range, iterator))).then(|| Self {
            start: &ends[0].1,
            end: &ends[1].1,
            step,
            is_reversed,
        })
    }
}
