//! Moves the numbers of a draft until it meets the contracts.
//!
//! A contract is opaque code, so this is a local search. It takes the first contract that fails, and tries likely
//! values for the variables which that depends on, nearest first. It keeps the first move that meets this contract and
//! all those before it, and goes on to the next.

use super::{
    draft::{Draft, DraftVariable},
    moves::{self, DraftMove},
    outline::{Obstacle, Outliner},
};
use crate::{binding::sizes::Sizes, numbers::ElementType};

/// An exhaustive search tries every value up to this one.
const SCANNED: i128 = 4200;

/// One search.
#[derive(Clone, Copy)]
pub(super) struct Repair<'a> {
    pub outliner: &'a Outliner,
    /// Numbers that are likely to matter to the contracts.
    pub hints: &'a [f64],
    /// Variables that are changed only if no other will do, and then only upwards.
    pub kept: &'a [DraftVariable],
    /// Whether to go on to moves that are many, and seldom needed.
    pub exhaustive: bool,
    /// The position of the requirement that is met before the others.
    pub first: usize,
}

impl Repair<'_> {
    /// The shapes of the repaired draft. Those of the error are of the draft as it was left.
    pub fn run(mut self, draft: &mut Draft) -> Result<Sizes, Sizes> {
        loop {
            match self.outliner.outline(draft, self.first) {
                (sizes, None) => return Ok(sizes),
                (sizes, Some(obstacle)) if self.pass(obstacle, &sizes, draft) => {}
                // Every move that meets this requirement may break an earlier one, which is easier to mend afterwards.
                (_, Some(Obstacle { requirement: Some(stuck), .. })) if stuck > self.first => self.first = stuck,
                (sizes, _) => return Err(sizes),
            }
        }
    }

    fn pass(&self, obstacle: Obstacle, sizes: &Sizes, draft: &mut Draft) -> bool {
        let mut groups = self.outliner.variables(obstacle.fields);
        if groups.is_empty() {
            return false;
        }
        let turn = draft.seed as usize % groups.len();
        groups.rotate_left(turn);
        let (floats, integers): (Vec<_>, Vec<_>) = groups.into_iter().partition(|group| self.float(group[0]).is_some());
        let all = integers.concat();
        let (mut kept, mut loose): (Vec<_>, Vec<_>) = integers.into_iter().partition(|group| self.is_kept(group));
        // One requirement may ask the same of several variables, so they are also moved together.
        kept.extend((!kept.is_empty() && kept.len() + loose.len() > 1).then_some(all));
        loose.extend((loose.len() > 1).then(|| loose.concat()));

        let named = (0..self.outliner.descriptor.fields.len()).filter(|position| obstacle.fields >> position & 1 == 1);
        let peers = named.map(|position| sizes.shape(position));
        let tiers = moves::for_integer(peers.clone(), self.hints);
        let try_float = |group: &[DraftVariable], draft: &mut Draft| {
            let moves = self.float(group[0]).map(|element| moves::for_float(element, peers.clone(), self.hints));
            moves.is_some_and(|moves| self.try_moves(obstacle, group, &moves, draft))
        };
        let try_tiers = |groups: &[Vec<DraftVariable>], draft: &mut Draft| {
            tiers.iter().any(|moves| groups.iter().any(|group| self.try_moves(obstacle, group, moves, draft)))
        };
        // Empty data meets most contracts and tests the least, so few drafts try it first.
        let try_nothing = |draft: &mut Draft| {
            loose.iter().any(|group| self.try_moves(obstacle, group, &[DraftMove::Set(0), DraftMove::Set(-1)], draft))
        };
        let prefers_nothing = (draft.seed >> 40).is_multiple_of(8) && self.kept.is_empty() && !self.exhaustive;
        prefers_nothing && try_nothing(draft)
            || floats.iter().any(|group| try_float(group, draft))
            || try_tiers(&loose, draft)
            || try_tiers(&kept, draft)
            || self.exhaustive && self.try_everything(obstacle, &loose, &tiers[..2].concat(), draft)
            || try_nothing(draft)
    }

    fn is_kept(&self, group: &[DraftVariable]) -> bool {
        group.iter().any(|variable| self.kept.contains(variable))
    }

    /// The type of a variable that is a float.
    fn float(&self, variable: DraftVariable) -> Option<ElementType> {
        let DraftVariable::State(position) = variable else { return None };
        Some(self.outliner.descriptor.fields[position].element).filter(|element| element.is_float())
    }

    /// Scans each group, and then tries `moves` of each after a move of all together.
    fn try_everything(
        &self,
        obstacle: Obstacle,
        groups: &[Vec<DraftVariable>],
        moves: &[DraftMove],
        draft: &mut Draft,
    ) -> bool {
        let scan: Vec<DraftMove> = (1..=SCANNED).map(DraftMove::Set).collect();
        if groups.iter().any(|group| self.try_moves(obstacle, group, &scan, draft)) {
            return true;
        }
        let [_, .., together] = groups else { return false };
        let after = |first: &DraftMove| {
            let mut moved = draft.clone();
            together.iter().for_each(|&variable| moved[variable] = first.apply(moved[variable]));
            groups.iter().any(|group| self.try_moves(obstacle, group, moves, &mut moved)).then_some(moved)
        };
        moves.iter().find_map(after).map(|moved| *draft = moved).is_some()
    }

    /// Makes the first of `moves` that passes `obstacle`, if one does.
    fn try_moves(&self, obstacle: Obstacle, group: &[DraftVariable], moves: &[DraftMove], draft: &mut Draft) -> bool {
        let before: Vec<i128> = group.iter().map(|&variable| draft[variable]).collect();
        let passes = |draft: &Draft| {
            self.outliner.outline(draft, self.first).1.is_none_or(|next| next.progress > obstacle.progress)
        };
        for step in moves {
            let mut is_allowed = true;
            for (&variable, &was) in group.iter().zip(&before) {
                draft[variable] = step.apply(was);
                is_allowed &= draft[variable] >= was || !self.kept.contains(&variable);
                is_allowed &= draft[variable] > 0 || was <= 0 || matches!(step, DraftMove::Set(_));
            }
            if is_allowed && passes(draft) {
                if let (&[variable], &[was], None) = (group, &before[..], self.float(group[0])) {
                    self.vary(variable, was, draft, passes);
                }
                return true;
            }
        }
        group.iter().zip(before).for_each(|(&variable, was)| draft[variable] = was);
        false
    }

    /// A long move lands on the same few round numbers. So half of the drafts go back to the edge of what passes, and
    /// the others go on by as much as they `wanted`, if that passes too.
    fn vary(&self, variable: DraftVariable, wanted: i128, draft: &mut Draft, passes: impl Fn(&Draft) -> bool) {
        let (mut good, mut bad) = (draft[variable], wanted);
        let to_the_edge = draft.seed >> 32 & 1 == 0 || self.kept.contains(&variable);
        let mut passes_at = |value| {
            draft[variable] = value;
            passes(draft)
        };
        if to_the_edge {
            while good.abs_diff(bad) > 1 {
                let middle = good.midpoint(bad);
                *(if passes_at(middle) { &mut good } else { &mut bad }) = middle;
            }
        } else if good > wanted + 8 && passes_at(good + wanted) {
            good += wanted;
        }
        draft[variable] = good;
    }
}
