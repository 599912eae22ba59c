//! Takes one size of an input through the powers of two, up to the limit of its field or of the tile.
//!
//! Each step is about twice the last, so the climb ends with little wasted when the work or the data grows too big.

use std::time::{Duration, Instant};

use super::{
    budget::Budget,
    draft::{CYCLE, Draft, DraftVariable, is_count},
    input::SweepInput,
    outline::sizes_another,
    random::CaseRandom,
    search::{Search, Searched, Tried},
};
use crate::{descriptor::Descriptor, numbers::ElementType};

/// One case in so many has a tall climb.
const TALL_EVERY: u64 = 5;
/// The tall climbs of a default sweep. Among any so many in a row, each direction goes as far as the tile allows.
const TALL_CLIMBS: u64 = 10;
/// The most of those that are spent on one direction. The rest are short after all.
const TALL_ROUNDS: u64 = 6;
/// The first step is at this power of two. A body with much to do may get no farther.
const FIRST: u64 = 5;
/// The height of the input that shows how the work of a step can be bounded.
const SAMPLE: i128 = 64;
/// The height at which a tall climb stops.
const TALL: i128 = 1 << 16;

/// The drafts to try for the start of a climb.
const STARTS: i128 = 16;

/// Two steps of small inputs in a row that take this long end a climb. The budget misses the turns of an iterator that
/// touches no memory, as in `(0..n).fold(..)`, and only this keeps `n` from reaching billions.
const SLOW: Duration = Duration::from_millis(20);

/// Where a climb stops, if its work does not stop it sooner.
#[derive(Clone, Copy, PartialEq)]
enum Goal {
    /// Before the input is large.
    Short,
    /// Past a 16-bit count.
    Tall,
    /// At the most that the tile holds.
    Summit,
}

impl Goal {
    /// The accesses that one step may take, beyond a few for each element.
    fn accesses(self) -> u64 {
        match self {
            Self::Short => 1 << 13,
            Self::Tall => 1 << 16,
            Self::Summit => 1 << 19,
        }
    }
}

/// The variables that grow together, and the sign that they have.
struct Growth {
    variables: Vec<DraftVariable>,
    sign: i128,
}

/// Each size alone, signed state both ways, and then all sizes at once. State that no contract names makes no input
/// larger, so a short climb takes it all the way, and a tall one leaves it out.
fn directions(descriptor: &Descriptor, input: &SweepInput, is_tall: bool) -> Vec<Growth> {
    let (mut directions, mut all) = (Vec::new(), Vec::new());
    for group in &input.variables {
        let (variables, least) = match group[0] {
            DraftVariable::State(position) => {
                let element = descriptor.fields[position].element;
                let requires = descriptor.requirements.iter().any(|requirement| requirement.reads.contains(&position));
                if !is_count(element) || is_tall && !requires && !sizes_another(descriptor, position) {
                    continue;
                }
                (group.clone(), element.integer_range().map_or(0, |(least, _)| least))
            }
            DraftVariable::RowLen(position, _) => {
                ((0..CYCLE).map(|row| DraftVariable::RowLen(position, row)).collect(), 0)
            }
            DraftVariable::Len(_) | DraftVariable::Generated(_) => (group.clone(), 0),
        };
        all.extend(&variables);
        directions.extend((least < 0 && !is_tall).then(|| Growth { variables: variables.clone(), sign: -1 }));
        directions.push(Growth { variables, sign: 1 });
    }
    directions.extend((directions.len() > 1).then_some(Growth { variables: all, sign: 1 }));
    directions
}

struct Climb<'a, 'b> {
    search: &'a mut Search<'b>,
    start: SweepInput,
    direction: Growth,
    goal: Goal,
}

/// The climb of the case with this `seed`. Consecutive seeds take the directions in turn.
pub(super) fn climb(search: &mut Search<'_>, seed: u64, random: &mut CaseRandom) -> Searched<()> {
    let is_tall = seed.is_multiple_of(TALL_EVERY);
    // The cases of each sort are numbered apart, so that neither skips a direction.
    let turn = if is_tall { seed / TALL_EVERY } else { seed - seed / TALL_EVERY - 1 };
    // Where the other sizes are 1, the one that climbs can get farthest.
    let mut starts = (1..=STARTS).map(|most| search.subject.draw(random, |number| 1 + number.abs() % most));
    let Some(ones) = starts.find_map(|draft| search.subject.make(draft, &[]).ok()) else { return Ok(()) };
    let mut directions = directions(search.subject.instance.descriptor(), &ones, is_tall);
    let count = directions.len() as u64;
    if count == 0 {
        return Ok(());
    }
    let round = turn / count;
    let goal = match round % (TALL_CLIMBS / count).max(1) {
        0 if is_tall => Goal::Summit,
        1..TALL_ROUNDS if is_tall => Goal::Tall,
        _ => Goal::Short,
    };
    let varied = search.subject.make(search.subject.draw(random, |number| 1 + number.abs() % 7), &[]);
    let start = varied.ok().filter(|_| goal != Goal::Summit && round % 2 == 1).unwrap_or(ones);
    Climb { search, start, direction: directions.swap_remove((turn % count) as usize), goal }.run(round, random)
}

impl Climb<'_, '_> {
    fn run(&mut self, round: u64, random: &mut CaseRandom) -> Searched<()> {
        let (mut reached, mut was_slow) = (0, false);
        for exponent in FIRST..=64 {
            let power = 1_i128 << exponent;
            let beside = [0, 1, -1, 2 + random.below(190) as i128][(round.wrapping_add(exponent) % 4) as usize];
            let draft = self.draft(random);
            let step = self.step(&draft, power + beside).or_else(|| self.step(&draft, power));
            let Some(input) = step.or_else(|| self.summit(&draft, reached, power)) else { break };
            let height = self.height(&input);
            if height == reached {
                continue;
            }
            let has_arrived = self.goal == Goal::Tall && power >= TALL && input.is_large();
            let started = Instant::now();
            let can_go_on = self.try_step(&input, random)?;
            let is_slow = power > TALL && !input.is_large() && started.elapsed() > SLOW;
            if !can_go_on || height < power - 1 || has_arrived || is_slow && was_slow {
                break;
            }
            was_slow = is_slow;
            reached = height;
        }
        Ok(())
    }

    /// The sizes of the start, with new flags, values and placement.
    fn draft(&self, random: &mut CaseRandom) -> Draft {
        let mut draft = self.search.subject.draw(random, |_| 1);
        let fields = self.search.subject.instance.descriptor().fields;
        let is_flag =
            |variable| matches!(variable, DraftVariable::State(at) if fields[at].element == ElementType::Bool);
        self.start.integers().filter(|&it| !is_flag(it)).for_each(|it| draft[it] = self.start.draft[it]);
        draft
    }

    /// How far an input is in the direction.
    fn height(&self, input: &SweepInput) -> i128 {
        self.direction.variables.iter().map(|&variable| input.draft[variable] * self.direction.sign).max().unwrap_or(0)
    }

    /// An input that binds, at about `height` or at the limit of the field.
    fn step(&self, draft: &Draft, height: i128) -> Option<SweepInput> {
        let (subject, mut draft) = (self.search.subject, draft.clone());
        let variables = &self.direction.variables;
        // A generator may allocate as much as it is told, so it is never told more than could fit.
        if height > subject.target.tile_bytes() as i128
            && variables.iter().any(|it| matches!(it, DraftVariable::Generated(_)))
        {
            return None;
        }
        variables.iter().for_each(|&variable| draft[variable] = height * self.direction.sign);
        let input = subject.make(draft, variables).ok()?;
        (!input.is_large() || self.goal != Goal::Short && input.bind(input.binding.clone(), subject.target).is_ok())
            .then_some(input)
    }

    /// The highest input between two heights, of which the first has one and the second has none.
    fn summit(&self, draft: &Draft, mut low: i128, mut high: i128) -> Option<SweepInput> {
        let mut best = None;
        while self.goal != Goal::Short && high - low > 1 {
            let middle = low.midpoint(high);
            match self.step(draft, middle) {
                Some(input) => (low, best) = (middle, Some(input)),
                None => high = middle,
            }
        }
        best
    }

    /// Whether the climb can go on.
    fn try_step(&mut self, input: &SweepInput, random: &mut CaseRandom) -> Searched<bool> {
        // Unoptimised, a large input takes too long to be run twice.
        let other = (!input.is_large()).then(|| random.pick(&self.search.others));
        let (subject, accesses) = (self.search.subject, self.goal.accesses());
        let sample = (input.bulk() > 4 * SAMPLE as u64).then(|| self.step(&input.draft, SAMPLE)).flatten();
        let sample = sample.filter(|sample| sample.bulk() < input.bulk());
        let budget =
            sample.map_or(Budget::Accesses(accesses), |it| Budget::for_inputs_like(&it, subject.target, accesses));
        // Only the climb to the summit starts a step that it is unlikely to finish, for a fault that comes early.
        let margin = if self.goal == Goal::Summit { 1 } else { 2 };
        Ok(match self.search.try_input(input, budget, other.as_slice())? {
            Tried::Passed { work } => work <= (accesses / margin).saturating_add(4 * input.bulk()),
            Tried::Lightened { .. } => false,
            Tried::Refused(_) => true,
        })
    }
}
