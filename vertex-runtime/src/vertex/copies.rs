//! The compilations of a Rust body, and the way in to each.

use super::declaring::Body;
use crate::{
    descriptor::VertexKind,
    execution::lane_loop::{self, LoopState},
    field::Context,
    memory::SlotTable,
    numbers::control::Generators,
    shadow::{Screen, ScreenScope, Style},
    simd::{
        InstructionSet,
        isa::{Isa, Portable},
    },
};
#[cfg(target_arch = "x86_64")]
use {
    super::declaring::Loops,
    crate::simd::isa::{Avx2Isa, Avx512Isa},
};

// Each of these runs a body, and gives the set of workers that returned false. Tile memory and the screen are unique
// references in the arguments, from which the compiler learns that a store to one changes nothing else.

pub(crate) type FastCopy = fn(&mut [u8], &mut (), &SlotTable, &Generators) -> u8;
pub(crate) type ScreeningCopy = fn(&mut [u8], &mut Screen, &ScreenScope<'_>, &Generators) -> u8;
pub(crate) type GeneralCopy = fn(&Context<'_>) -> u8;

/// The copies of one body. The arrays have an entry for each instruction set.
#[derive(Clone, Copy)]
pub(crate) struct Copies {
    fast: [FastCopy; 3],
    screening: [Option<ScreeningCopy>; 3],
    pub general: GeneralCopy,
}

impl Copies {
    pub const fn of<V: Body>() -> Self {
        let portable = V::fast::<Portable, false> as FastCopy;
        #[cfg(target_arch = "x86_64")]
        let (fast, screening) = {
            let (avx2, avx512): (FastCopy, FastCopy) = match V::LOOPS.is_vectorised {
                true => (V::fast::<Avx2Isa, true>, V::fast::<Avx512Isa, true>),
                false => (V::fast::<Avx2Isa, false>, V::fast::<Avx512Isa, false>),
            };
            // With AVX-512 the compiler leaves up to 64 indices of a plain loop to scalar code, and takes a stride
            // with slow scatters. A screening copy's plain loops are seldom vectorised at all.
            let screening = V::screening::<Avx2Isa> as ScreeningCopy;
            let widest: (FastCopy, ScreeningCopy) = match V::LOOPS {
                Loops { may_have_lanes: true, .. } => (avx512, V::screening::<Avx512Isa>),
                Loops { is_intricate: false, .. } => (avx512, screening),
                Loops { is_intricate: true, .. } => (avx2, screening),
            };
            ([portable, avx2, widest.0], [None, Some(screening), Some(widest.1)])
        };
        #[cfg(not(target_arch = "x86_64"))]
        let (fast, screening) = ([portable; 3], [None; 3]);
        Self { fast, screening, general: V::general }
    }

    #[inline(always)]
    pub fn fast(&self, instruction_set: InstructionSet) -> FastCopy {
        self.fast[instruction_set.tier() as usize]
    }

    #[inline(always)]
    pub fn screening(&self, instruction_set: InstructionSet) -> Option<ScreeningCopy> {
        self.screening[instruction_set.tier() as usize]
    }
}

// These are methods of the vertex's type so that the compiler builds them with its module, in parallel with others.
trait Enter: Body {
    const FIELDS: usize = Self::DESCRIPTOR.fields.len();

    const STYLE: Style = Style {
        is_alone: matches!(Self::KIND, VertexKind::Vertex),
        keeps_hulls: Self::LOOPS.may_have_lanes || matches!(Self::KIND, VertexKind::SupervisorVertex),
    };

    fn fast<I: Isa, const IS_VECTORISED: bool>(
        memory: &mut [u8],
        nothing: &mut (),
        slots: &SlotTable,
        generators: &Generators,
    ) -> u8 {
        I::enter(
            memory,
            nothing,
            (slots, generators),
            #[inline(always)]
            |memory, (), (slots, generators)| {
                let context = Context::without_checker(memory, slots, generators);
                Self::run(context.fast::<I, IS_VECTORISED>().with_fields(Self::FIELDS))
            },
        )
    }

    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "no other host has screening copies"))]
    fn screening<I: Isa>(
        memory: &mut [u8],
        screen: &mut Screen,
        scope: &ScreenScope<'_>,
        generators: &Generators,
    ) -> u8 {
        I::enter(
            memory,
            screen,
            (scope, generators),
            #[inline(always)]
            |memory, screen, (scope, generators)| {
                // It is so already. Seeing it, the compiler drops the tests for a lane loop from code that has none.
                lane_loop::set_current(LoopState::NONE);
                let context = Context::without_checker(memory, &scope.plan.slots, generators);
                Self::run(context.screening::<I>(screen, scope, Self::STYLE).with_fields(Self::FIELDS))
            },
        )
    }

    fn general(context: &Context<'_>) -> u8 {
        Self::run(context.general(!Self::STYLE.is_alone).with_fields(Self::FIELDS))
    }
}

impl<V: Body> Enter for V {}
