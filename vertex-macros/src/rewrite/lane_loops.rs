//! Finds the lane loops whose closures do something for each index that cannot be done for 32 at once.
//!
//! They are made to go one index at a time. This goes by spelling, so a wrong guess only costs speed, and what it
//! misses inside a helper is refused by a checked launch.

use proc_macro2::TokenStream;
use syn::{
    Block, Expr, ExprClosure, ExprMethodCall, Ident, Pat, parse_quote_spanned,
    visit::{self, Visit},
    visit_mut::{self, VisitMut},
};

use super::{
    effects::changes_shared_state,
    macros::within_one_function,
    probe::{Probe, generated},
};
use crate::spelling::{is_among, mentions};

const LOOP_METHODS: &[&str] = &["each", "fold", "sum", "min", "max"];
/// Methods that draw, count or loop.
const PER_INDEX: &[&str] = &["uniform", "bits", "count", "fill", "each", "each_worker", "leader", "run_all"];

pub fn rewrite(body: &mut Block, probe: &Probe<'_>) {
    LaneLoops { probe, in_team: false }.visit_block_mut(body);
}

struct LaneLoops<'a> {
    probe: &'a Probe<'a>,
    /// Whether this is in a closure that only some workers of a team run.
    in_team: bool,
}

/// The last name in the path of the function that `expr` calls, and the name before it.
fn callee(expr: &Expr) -> Option<(Option<&Ident>, &Ident)> {
    let Expr::Call(call) = expr else { return None };
    let Expr::Path(function) = &*call.func else { return None };
    let mut names = function.path.segments.iter().rev().map(|segment| &segment.ident);
    names.next().map(|name| (names.next(), name))
}

fn is_team_loop(expr: &Expr) -> bool {
    matches!(expr, Expr::MethodCall(call) if is_among(&call.method, &["split", "interleaved"]) || call.method == "one_by_one" && is_team_loop(&call.receiver))
}

fn is_lane_loop(expr: &Expr) -> bool {
    callee(expr).is_some_and(|(_, name)| name == "lanes")
        || matches!(expr, Expr::MethodCall(call) if call.method == "one_by_one")
}

/// What a closure is seen to do.
#[derive(Default)]
struct Survey {
    needs_each_index: bool,
    has_pattern: bool,
    /// The parameters of the closures that it gives to `Lanes::from_fn`.
    lane_numbers: Vec<Ident>,
}

impl Visit<'_> for Survey {
    fn visit_expr(&mut self, expr: &Expr) {
        match (expr, callee(expr)) {
            (Expr::MethodCall(call), _) => {
                self.needs_each_index |= is_among(&call.method, PER_INDEX) || changes_shared_state(call)
            }
            (_, Some((_, name))) if name == "lanes" => self.needs_each_index = true,
            (_, Some((Some(of), name))) if of == "Lanes" && name == "cycle" => self.has_pattern = true,
            (Expr::Call(call), Some((Some(of), name))) if of == "Lanes" && name == "from_fn" => {
                self.needs_each_index = true;
                if let Some(Expr::Closure(closure)) = call.args.first()
                    && let Some(Pat::Ident(lane)) = closure.inputs.first()
                {
                    self.lane_numbers.push(lane.ident.clone());
                }
            }
            _ => {}
        }
        visit::visit_expr(self, expr);
    }
}

/// Renames each `to_array` of which an index takes only its own lane, as in `from_fn(|lane| table[keys[lane]])`.
struct OwnLanes<'a> {
    lane_numbers: &'a [Ident],
    closure: &'a ExprClosure,
}

impl OwnLanes<'_> {
    fn is_lane(&self, expr: &Expr) -> bool {
        matches!(expr, Expr::Path(path) if self.lane_numbers.iter().any(|lane| path.path.is_ident(lane)))
    }

    /// Whether every use of the local `array` is `array[lane]`.
    fn is_only_indexed(&self, array: &Ident) -> bool {
        struct Uses<'a>(&'a OwnLanes<'a>, &'a Ident, bool);

        impl Visit<'_> for Uses<'_> {
            fn visit_expr(&mut self, expr: &Expr) {
                match expr {
                    Expr::Index(index) if matches!(*index.expr, Expr::Path(_)) && self.0.is_lane(&index.index) => {}
                    Expr::Path(path) => self.2 &= !path.path.is_ident(self.1),
                    Expr::Macro(call) => self.2 &= !mentions(call.mac.tokens.clone(), &|word| word == self.1),
                    _ => visit::visit_expr(self, expr),
                }
            }
        }

        let mut uses = Uses(self, array, true);
        uses.visit_expr(&self.closure.body);
        uses.2
    }

    fn rename(&self, pattern: Option<&Pat>, value: &mut Expr) {
        match (pattern, value) {
            (Some(Pat::Type(typed)), value) => self.rename(Some(&typed.pat), value),
            (Some(Pat::Tuple(parts)), Expr::Tuple(values)) => {
                parts.elems.iter().zip(&mut values.elems).for_each(|(part, value)| self.rename(Some(part), value));
            }
            (_, Expr::MethodCall(call))
                if call.method == "to_array"
                    && pattern
                        .is_none_or(|it| matches!(it, Pat::Ident(array) if self.is_only_indexed(&array.ident))) =>
            {
                call.method = Ident::new("__own_lanes", call.method.span());
            }
            _ => {}
        }
    }
}

impl VisitMut for OwnLanes<'_> {
    fn visit_local_mut(&mut self, local: &mut syn::Local) {
        local.init.iter_mut().for_each(|init| self.rename(Some(&local.pat), &mut init.expr));
        visit_mut::visit_local_mut(self, local);
    }

    fn visit_expr_index_mut(&mut self, index: &mut syn::ExprIndex) {
        if self.is_lane(&index.index) {
            self.rename(None, &mut index.expr);
        }
        visit_mut::visit_expr_index_mut(self, index);
    }
}

impl LaneLoops<'_> {
    /// `one_by_one` is the name of the receiver's method that makes it go one index at a time.
    fn set_pace(call: &mut ExprMethodCall, one_by_one: &str) {
        let Some(Expr::Closure(closure)) = call.args.last_mut() else { return };
        let mut survey = Survey::default();
        survey.visit_expr(&closure.body);
        if !survey.lane_numbers.is_empty() {
            OwnLanes { lane_numbers: &survey.lane_numbers, closure: &closure.clone() }
                .visit_expr_mut(&mut closure.body);
        }
        let pace = match survey {
            Survey { needs_each_index: true, .. } => one_by_one,
            Survey { has_pattern: true, .. } if one_by_one == "one_by_one" => "__with_pattern",
            _ => return,
        };
        let (span, receiver) = (generated(call.method.span()), &call.receiver);
        let pace = Ident::new(pace, span);
        call.receiver = parse_quote_spanned!(span=> #receiver.#pace());
    }
}

impl VisitMut for LaneLoops<'_> {
    within_one_function!();

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let Expr::MethodCall(call) = expr else { return visit_mut::visit_expr_mut(self, expr) };
        let is_team_sum = call.method == "sum" && call.args.len() == 2;
        let is_of_team = is_team_sum || is_team_loop(&call.receiver) && call.method == "each";
        if is_team_sum {
            Self::set_pace(call, "__one_by_one");
        } else if is_of_team || is_among(&call.method, LOOP_METHODS) && is_lane_loop(&call.receiver) {
            Self::set_pace(call, "one_by_one");
        }
        let outer = self.in_team;
        self.in_team |= is_of_team || is_among(&call.method, &["each_worker", "leader"]);
        visit_mut::visit_expr_method_call_mut(self, call);
        self.in_team = outer;
        if outer && changes_shared_state(call) {
            let (span, check) = (
                generated(call.method.span()),
                self.probe.call("shared_in_team", call.method.span(), TokenStream::new()),
            );
            *expr = parse_quote_spanned!(span=> ({ #check; #call }));
        }
    }
}
