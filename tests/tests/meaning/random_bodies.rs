//! Random lane and team bodies, held against their plain reading: one worker and one index at a time.

use std::collections::BTreeMap;

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use vertex_runtime::{finding::Kind, lanes::InstructionSet, prelude::*, tile::Bindable};

/// The elements of each edge. No access of a loop of 70, with a stride of 3, leaves it.
const LEN: usize = 256;
/// The indices of an inner loop.
const INNER: usize = 3;

/// `edge[i * stride + offset]`, or with a stride of 0 the scalar `edge[offset]`.
#[derive(Clone, Copy, Debug, Plain)]
#[repr(C)]
struct Operand {
    edge: u32,
    stride: i32,
    offset: u32,
}

/// `to = 3 * from + 1`, plus with `nested` the sum of the first elements of `from`'s edge.
#[derive(Clone, Copy, Debug, Plain)]
#[repr(C)]
struct Statement {
    to: Operand,
    from: Operand,
    nested: u32,
}

const ALONE: u8 = 0;
const SPLIT: u8 = 1;
const INTERLEAVED: u8 = 2;
const SHARES: u8 = 3;

#[vertex(allow(same_value))]
struct Interpreter {
    program: Input<[u32]>,
    a: InOut<[u32]>,
    b: InOut<[u32]>,
    start: usize,
    count: usize,
    division: u8,
    grain: usize,
    one_by_one: bool,
}

#[vertex]
impl Interpreter {
    fn compute(&self, team: Team) {
        let (indices, body) = (self.start..self.start + self.count, |i| self.statements(i));
        let alone =
            |indices| if self.one_by_one { lanes(indices).one_by_one().each(body) } else { lanes(indices).each(body) };
        let shared = match self.division {
            ALONE => return team.leader(|| alone(indices.clone())),
            SHARES => {
                let own = |worker| share(self.count, worker);
                return team.each_worker(|worker| alone(self.start + own(worker).start..self.start + own(worker).end));
            }
            SPLIT => team.split(indices),
            _ => team.interleaved(indices, self.grain),
        };
        if self.one_by_one { shared.one_by_one() } else { shared }.each(body);
    }

    fn statements(&self, i: LaneIndex) {
        for Statement { to, from, nested } in self.program.cast::<Statement>() {
            let [target, source] = [to, from].map(|operand| if operand.edge == 0 { self.a } else { self.b });
            let extra = if nested == 0 { 1 } else { 1 + lanes(INNER).sum(|j| source[j] >> 8) };
            if to.stride == 0 {
                target[to.offset as usize] = source[from.offset as usize].wrapping_mul(3).wrapping_add(extra);
                continue;
            }
            let value = match from.stride {
                0 => Lanes::splat(source[from.offset as usize]),
                1 => source[i + from.offset as usize],
                stride => source[i * stride as usize + from.offset as usize],
            };
            let value = value.wrapping_mul(3).wrapping_add(extra);
            match to.stride {
                1 => target[i + to.offset as usize] = value,
                stride => target[i * stride as usize + to.offset as usize] = value,
            }
        }
    }
}

#[derive(Clone, Debug)]
struct Body {
    program: Vec<Statement>,
    start: usize,
    count: usize,
    division: u8,
    grain: usize,
    one_by_one: bool,
    /// Where `b` starts in the memory that starts with `a`.
    b: usize,
    instruction_set: InstructionSet,
}

/// What the plain reading gives, and whether any element that is written is touched by two indices, or two workers.
struct Reading {
    memory: Vec<u32>,
    indices_meet: bool,
    workers_meet: bool,
}

fn initial() -> Vec<u32> {
    (0..2 * LEN as u32).map(|at| at.wrapping_mul(2_654_435_761)).collect()
}

impl Body {
    fn worker_of(&self, position: usize) -> usize {
        match self.division {
            ALONE => 0,
            INTERLEAVED => position / self.grain % WORKERS,
            _ => (0..WORKERS).find(|&worker| share(self.count, worker).contains(&position)).unwrap(),
        }
    }

    fn read_plainly(&self, order: [usize; WORKERS]) -> Reading {
        let (mut memory, mut touches) = (initial(), BTreeMap::<usize, Vec<(usize, bool)>>::new());
        for position in
            order.into_iter().flat_map(|worker| (0..self.count).filter(move |&at| self.worker_of(at) == worker))
        {
            let place = |operand: Operand, offset: u32| {
                operand.edge as usize * self.b
                    + (offset as i32 + operand.stride * (self.start + position) as i32) as usize
            };
            for &Statement { to, from, nested } in &self.program {
                let mut read = |at: usize| {
                    touches.entry(at).or_default().push((position, false));
                    memory[at]
                };
                let inner =
                    (0..INNER as u32 * nested).map(|j| read(place(Operand { stride: 0, ..from }, j)) >> 8).sum::<u32>();
                memory[place(to, to.offset)] = read(place(from, from.offset)).wrapping_mul(3).wrapping_add(1 + inner);
                touches.entry(place(to, to.offset)).or_default().push((position, true));
            }
        }
        let meet = |owner: &dyn Fn(usize) -> usize| {
            touches.values().any(|all| all.iter().any(|it| it.1) && all.iter().any(|it| owner(it.0) != owner(all[0].0)))
        };
        Reading {
            memory,
            indices_meet: meet(&|position| position),
            workers_meet: meet(&|position| self.worker_of(position)),
        }
    }

    fn run(&self, mode: Mode) -> Result<Vec<u32>, Vec<Kind>> {
        let mut tile =
            Tile::default().with(Settings { mode, instruction_set: self.instruction_set, ..Settings::default() });
        let memory = tile.place(&initial()).unwrap();
        let words = |operand: Operand| [operand.edge, operand.stride as u32, operand.offset];
        let program: Vec<u32> =
            self.program.iter().flat_map(|it| [&words(it.to)[..], &words(it.from), &[it.nested]].concat()).collect();
        let binding =
            Interpreter::binding().program(program).a(memory.slice(0..LEN)).b(memory.slice(self.b..self.b + LEN));
        let binding = binding.start(self.start).count(self.count).division(self.division).grain(self.grain);
        let launch = tile.bind(binding.one_by_one(self.one_by_one).into_binding()).unwrap();
        let outcome = tile.run(&launch).map_err(|fault| fault.findings.iter().map(|finding| finding.kind).collect());
        outcome.map(|_| tile.read(memory))
    }

    fn check(&self) {
        let plain = self.read_plainly([0, 1, 2, 3, 4, 5]);
        // The inner loop is in a helper, where only `one_by_one` or aliased edges make room for it.
        let takes_each_index = self.one_by_one || self.b < LEN;
        let hides_a_loop = !takes_each_index && self.program.iter().any(|statement| statement.nested != 0);
        match self.run(Mode::Checked) {
            Ok(memory) => {
                assert_eq!(memory, plain.memory);
                assert_eq!(memory, self.read_plainly([5, 4, 3, 2, 1, 0]).memory, "a race has been missed");
                assert_eq!(self.run(Mode::Fast), Ok(memory));
            }
            Err(kinds) => {
                let is_true = |kind: &Kind| match kind {
                    Kind::LaneDependence => hides_a_loop || plain.indices_meet && !takes_each_index,
                    Kind::ReadRace | Kind::WriteRace => plain.workers_meet,
                    _ => false,
                };
                assert!(kinds.iter().all(is_true), "a false alarm: {kinds:?}");
            }
        }
    }
}

fn operands() -> impl Strategy<Value = Operand> + Clone {
    let offsets = prop_oneof![0..3_u32, 0..3_u32, 0..35_u32];
    (0..2_u32, select(&[1, 1, 1, 1, 2, 3, -1, -2, 0][..]), offsets).prop_map(|(edge, stride, offset)| Operand {
        edge,
        stride,
        offset: if stride < 0 { 150 + offset } else { offset },
    })
}

fn bodies() -> impl Strategy<Value = Body> {
    let statements = (operands(), operands(), prop::bool::weighted(0.15)).prop_map(|(to, from, nested)| {
        // Only a scalar can be stored at a scalar index.
        Statement {
            to,
            from: Operand { stride: if to.stride == 0 { 0 } else { from.stride }, ..from },
            nested: nested.into(),
        }
    });
    let program = prop_oneof![8 => vec(statements.clone(), 1..4), 1 => vec(statements, 4..8)];
    let (counts, b) = (prop_oneof![0..4_usize, 0..70_usize], select(&[LEN, LEN, LEN, 0, 1, 33][..]));
    let sets = select(InstructionSet::available().collect::<Vec<_>>());
    (
        program,
        0..3_usize,
        counts,
        select(&[ALONE, ALONE, SPLIT, INTERLEAVED, SHARES][..]),
        1..20_usize,
        prop::bool::weighted(0.2),
        b,
        sets,
    )
        .prop_map(|(program, start, count, division, grain, one_by_one, b, instruction_set)| Body {
            program,
            start,
            count,
            division,
            grain,
            one_by_one,
            b,
            instruction_set,
        })
}

fn seeded(cases: u32) -> ProptestConfig {
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() };
    if std::env::var_os("PROPTEST_CASES").is_some() { config } else { ProptestConfig { cases, ..config } }
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn a_body_gives_its_plain_reading_or_is_rightly_refused(body in bodies()) {
        body.check();
    }
}
