//! What the code that `#[vertex]` generates is written in.

use super::{Supervisor, Team};
use crate::{
    descriptor::{
        Descriptor, Enumeration, FieldDescriptor, Form, Formula, LayoutKind, Placement, Role, TemplateArgument,
        ValueRange, VertexKind, layout::Layout,
    },
    execution::{ActiveWorkers, state},
    field::{Execution, Field, Frame},
    finding::{Levels, Location},
    numbers::ElementType,
    target::WORKERS,
};

/// Implemented by `#[vertex]` on a struct.
#[diagnostic::on_unimplemented(message = "this type is not a vertex", note = "mark its struct with `#[vertex]`")]
pub trait Declared {
    const DESCRIPTOR: &'static Descriptor;
    /// The struct with its hidden parameter.
    type In<M: Execution>;

    fn decode<M: Execution>(frame: Frame<M>) -> Self::In<M>;
}

/// Implemented by `#[vertex]` on the `impl` that has `compute`.
#[diagnostic::on_unimplemented(
    message = "this vertex has no `compute`",
    label = "declared here",
    note = "add an `impl` marked `#[vertex]`, with `fn compute(&self)`"
)]
pub trait Body: Declared {
    const KIND: VertexKind;
    const COMPUTE: Location;
    const RETURNS_BOOL: bool;
    const LOOPS: Loops;

    /// Gives the set of workers that returned false.
    fn run<M: Execution>(frame: Frame<M>) -> u8;
}

/// What the loops of a body look like, which says how best to compile it.
#[derive(Clone, Copy, Debug)]
pub struct Loops {
    pub may_have_lanes: bool,
    /// Whether some are nested, and so probably short, or have a stride.
    pub is_intricate: bool,
    /// Whether every innermost loop looks like one that the compiler can vectorise.
    pub is_vectorised: bool,
}

/// What `compute` returns.
pub trait Status {
    fn failed(self) -> bool;
}

impl Status for () {
    #[inline(always)]
    fn failed(self) -> bool {
        false
    }
}

impl Status for bool {
    #[inline(always)]
    fn failed(self) -> bool {
        !self
    }
}

#[inline(always)]
pub fn on_one_worker<M: Execution, S: Status>(_: M, compute: impl FnOnce() -> S) -> u8 {
    compute().failed().into()
}

#[inline(always)]
pub fn on_each_worker<M: Execution, S: Status>(_: M, compute: impl Fn(usize) -> S) -> u8 {
    let mut failed = 0;
    for at in 0..WORKERS {
        let worker = if M::CHECKED { state::worker_in_order(at) } else { at };
        if M::CHECKED {
            state::switch_to::<M>(ActiveWorkers::only(worker));
        }
        failed |= u8::from(compute(worker).failed()) << worker;
    }
    failed
}

#[inline(always)]
pub fn on_team<M: Execution, S: Status>(mode: M, compute: impl Fn(Team<M>) -> S) -> u8 {
    let (is_plain, mut failed) = (M::GENERAL && state::plain().is_some(), 0);
    for at in 0..if is_plain { WORKERS } else { 1 } {
        if is_plain {
            state::run_alone(state::worker_in_order(at));
        }
        if compute(Team::new(mode)).failed() {
            failed |= if is_plain { state::workers().set } else { ActiveWorkers::TEAM.set };
        }
    }
    failed
}

#[inline(always)]
pub fn on_supervisor<M: Execution, S: Status>(mode: M, compute: impl FnOnce(Supervisor<M>) -> S) -> u8 {
    compute(Supervisor::new(mode)).failed().into()
}

/// What one `#[edge(..)]`, `#[state(..)]` or `#[rows(..)]` gives.
#[derive(Clone, Copy, Debug)]
pub struct Given {
    pub layout: Option<LayoutKind>,
    pub align: Option<usize>,
    pub interleaved: bool,
    pub len: Option<Formula<usize>>,
}

impl Given {
    /// Stands for a `len` where it only matters that there is one.
    pub const ANY_LEN: Formula<usize> = Formula { text: "", reads: &[], evaluate: |_, _| 0 };

    const fn is_nothing(&self) -> bool {
        self.layout.is_none() && self.align.is_none() && !self.interleaved && self.len.is_none()
    }

    const fn or_defaults(self, default_layout: LayoutKind, natural_align: usize) -> Placement {
        let layout = if let Some(layout) = self.layout { layout } else { default_layout };
        let least = if layout.least_align() > natural_align { layout.least_align() } else { natural_align };
        let align = if let Some(align) = self.align { align } else { least };
        Placement { layout, align, interleaved: self.interleaved, len: self.len }
    }
}

/// A field as it is written, before defaults.
#[derive(Clone, Copy, Debug)]
pub struct Written {
    pub kind: (ElementType, Role, Form),
    pub outer: Given,
    pub rows: Given,
}

/// The alignment of a table of rows, whose entries are words.
pub(crate) const TABLE_ALIGN: usize = 4;
/// Beyond this an alignment can mean nothing to the hardware, whose smallest memory element is this big.
const MAX_ALIGN: usize = 16 << 10;

impl Written {
    pub const fn describe(
        self,
        name: &'static str,
        doc: &'static str,
        location: Location,
        over_read: u8,
        levels: Levels,
        values: Option<Formula<ValueRange>>,
    ) -> FieldDescriptor {
        let (element, role, form) = self.kind;
        let (outer, rows) = self.placements();
        FieldDescriptor { name, doc, location, element, role, form, outer, rows, over_read, values, levels }
    }

    const fn placements(self) -> (Placement, Option<Placement>) {
        let (element, _, form) = self.kind;
        let data_layout = if form.fixed_len().is_some() { LayoutKind::OnePtr } else { LayoutKind::Span };
        if form.is_nested() {
            (
                self.outer.or_defaults(LayoutKind::Span, TABLE_ALIGN),
                Some(self.rows.or_defaults(data_layout, element.bytes())),
            )
        } else {
            (self.outer.or_defaults(data_layout, element.bytes()), None)
        }
    }

    /// An option that the field's type has no use for.
    pub const fn form_mistake(self) -> Option<&'static str> {
        let ((_, _, form), (outer, rows)) = (self.kind, self.placements());
        let data = if form.is_nested() { self.rows } else { self.outer };
        Some(if form.is_inline() && !self.outer.is_nothing() {
            "this field is kept in the vertex state itself, so it has no `layout`, `align`, `interleaved` or `len`"
        } else if !form.is_nested() && !self.rows.is_nothing() {
            "`#[rows(..)]` is for a field of type `Rows<..>`: use `#[edge(..)]`"
        } else if form.fixed_len().is_some() && (data.layout.is_some() || data.len.is_some()) {
            "an edge of one value is always a bare pointer, with no `layout` or `len`: for a vector, write `[T]`"
        } else if outer.layout.is_list() && !matches!(form, Form::Rows)
            || matches!(rows, Some(rows) if rows.layout.is_list())
        {
            "a list layout goes in the `#[edge(..)]` of a field of type `Rows<Input<[T]>>`"
        } else if outer.layout.is_list() && self.rows.layout.is_some() {
            "a list lays out its own rows: remove `layout` from `#[rows(..)]`"
        } else {
            return None;
        })
    }

    pub const fn outer_alignment_mistake(self) -> Option<&'static str> {
        match self.placements() {
            (table, Some(_)) => {
                alignment_mistake(table, TABLE_ALIGN, "a table of rows needs an alignment of at least 4")
            }
            (data, None) => alignment_mistake(data, self.kind.0.bytes(), BELOW_ELEMENT),
        }
    }

    pub const fn row_alignment_mistake(self) -> Option<&'static str> {
        match self.placements() {
            (_, Some(rows)) => alignment_mistake(rows, self.kind.0.bytes(), BELOW_ELEMENT),
            (_, None) => None,
        }
    }
}

const BELOW_ELEMENT: &str = "this alignment is below the size of the element: raise it, or remove `align`";

const fn alignment_mistake(level: Placement, natural: usize, below_natural: &'static str) -> Option<&'static str> {
    Some(if !level.align.is_power_of_two() {
        "an alignment must be a power of two, in bytes"
    } else if level.align > MAX_ALIGN {
        "an alignment can be at most 16384, the size of a memory element"
    } else if level.align < natural {
        below_natural
    } else if level.align < level.layout.least_align() {
        "this alignment is below the layout's: `ScaledPtr32` needs 4, `ScaledPtr64` 8, and `ScaledPtr128` 16"
    } else {
        return None;
    })
}

/// `T`, unless `CHECK` has an error. Then this is an error too, and the compiler says no more about its uses.
pub type Vetted<const CHECK: usize, T> = <[(); CHECK] as Vet>::Passed<T>;

pub trait Vet {
    type Passed<T>;
}

impl Vet for [(); 0] {
    type Passed<T> = T;
}

pub const fn is_field<T: Field>() -> usize {
    0
}

pub const fn is_layout<T: Layout>() -> usize {
    0
}

/// Gives back `discriminant`, once the compiler has seen that the variant is of the right enum.
pub const fn discriminant<E>(_variant: &E, discriminant: u32) -> u32 {
    discriminant
}

/// The variant that an enum parameter stands for, and its name as a template argument.
pub const fn variant<E: Enumeration>(discriminant: u32) -> (E, TemplateArgument) {
    let mut at = 0;
    while E::VARIANTS[at].0 != discriminant {
        at += 1;
    }
    (E::VARIANTS[at].1, E::VARIANTS[at].2)
}

/// Runs `body` with the instruction set of `M` enabled, for a function that is not inlined into `compute`.
#[inline(always)]
pub fn out_of_line<M: Execution, R>(body: impl FnOnce() -> R) -> R {
    fearless_simd::Simd::vectorize(<M::Isa as crate::simd::isa::Isa>::simd(), body)
}

/// The alignment of a struct, from those of its fields.
pub const fn greatest(alignments: &[usize]) -> usize {
    let (mut greatest, mut at) = (1, 0);
    while at < alignments.len() {
        greatest = if alignments[at] > greatest { alignments[at] } else { greatest };
        at += 1;
    }
    greatest
}

/// The least of a struct's `offsets` that is not below `offset`, or else its `size`.
pub const fn next_member(offsets: &[usize], offset: usize, size: usize) -> usize {
    let (mut next, mut at) = (size, 0);
    while at < offsets.len() {
        next = if offset <= offsets[at] && offsets[at] < next { offsets[at] } else { next };
        at += 1;
    }
    next
}
