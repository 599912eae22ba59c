//! Puts what the checker sees into words.

use std::fmt;

use super::{
    Plan, Run,
    dependence::Dependence,
    plan::members,
    races::{Party, Race},
};
use crate::{
    execution::{Site, first_of, state},
    finding::{Access, Finding, Kind, Location, Severity},
    memory::ByteSet,
    text::counted,
};

/// An element of a field, such as `partials[2][17]`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FieldElement<'a> {
    pub plan: &'a Plan,
    pub field: usize,
    pub row: Option<usize>,
    /// From the start of memory. An access out of bounds may be anywhere.
    pub offset: i64,
}

impl<'a> FieldElement<'a> {
    /// The element of `field` that holds `offset`.
    pub fn of(plan: &'a Plan, field: u8, offset: usize) -> Self {
        let field = usize::from(field);
        let row = plan.pieces(field).iter().position(|slot| slot.range().contains(&offset)).unwrap_or(0);
        Self { plan, field, row: plan.descriptor.fields[field].form.is_nested().then_some(row), offset: offset as i64 }
    }

    pub fn element(self) -> i64 {
        let start = self.plan.pieces(self.field)[self.row.unwrap_or(0)].start;
        self.offset
            .wrapping_sub(start.into())
            .div_euclid(self.plan.descriptor.fields[self.field].element.bytes() as i64)
    }

    /// The message for an access here, which is outside its edge or row.
    pub fn out_of_bounds(self) -> String {
        let bytes = self.plan.pieces(self.field)[self.row.unwrap_or(0)].len as usize;
        let elements = counted(bytes / self.plan.descriptor.fields[self.field].element.bytes(), "element");
        format!("{self} is out of bounds: the {} has {elements}", if self.row.is_some() { "row" } else { "edge" })
    }

    /// A finding here, unless its kind is allowed on the field.
    pub fn finding(self, kind: Kind, message: String, access: Access) -> Option<Finding> {
        let field = &self.plan.descriptor.fields[self.field];
        let severity = Severity::at(field.levels.of(kind))?;
        Some(Finding {
            field: Some(field.name),
            row: self.row,
            element: Some(self.element()),
            address: u32::try_from(self.offset.wrapping_add(self.plan.target.memory().start.into())).ok(),
            ..Finding::new(kind, severity, self.plan.descriptor.name(), message, access)
        })
    }
}

impl fmt::Display for FieldElement<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let field = &self.plan.descriptor.fields[self.field];
        let row = self.row.map_or(String::new(), |row| format!("[{row}]"));
        let element = if field.form.fixed_len() == Some(1) { String::new() } else { format!("[{}]", self.element()) };
        write!(f, "`{}{row}{element}`", field.name)
    }
}

/// What makes two findings of a launch the same one.
type Identity = (Kind, u8, Location, Option<Location>);

/// The findings of one launch. A repeat only adds to a count, and an allowed one is remembered as `None`.
#[derive(Default)]
pub(super) struct Findings(Vec<(Identity, Option<Finding>)>);

impl Findings {
    fn add(&mut self, identity: Identity, describe: impl FnOnce() -> Option<Finding>) {
        match self.0.iter_mut().find(|(known, _)| *known == identity) {
            Some((_, finding)) => finding.iter_mut().for_each(|finding| finding.count += 1),
            None => self.0.push((identity, describe())),
        }
    }

    #[inline]
    pub fn move_into(&mut self, findings: &mut Vec<Finding>) {
        if !self.0.is_empty() {
            findings.extend(self.0.drain(..).filter_map(|(_, finding)| finding));
        }
    }

    pub fn race(&mut self, plan: &Plan, race: &Race) {
        let &Race { kind, earlier: (earlier, earlier_offset), later: (later, offset) } = race;
        let field_of = |party: Party, offset: usize| {
            let holds = |&field: &usize| plan.ranges(1 << field).any(|range| range.contains(&offset));
            let found = || members(plan.writable).chain(members(plan.aliased)).find(holds).unwrap_or(0) as u8;
            party.field.unwrap_or_else(found)
        };
        let field = field_of(later, offset);
        self.add((kind, field, later.site.location(), Some(earlier.site.location())), || {
            let (place, a, b) = (FieldElement::of(plan, field, offset), earlier.worker, later.worker);
            let (reader, writer) = if later.write { (a, b) } else { (b, a) };
            let message = match kind {
                Kind::ReadRace => format!("worker {reader} reads {place}, which worker {writer} writes"),
                Kind::WordRace => {
                    let neighbour = FieldElement::of(plan, field_of(earlier, earlier_offset), earlier_offset);
                    format!("workers {a} and {b} write {neighbour} and {place}, which share a 32-bit word")
                }
                Kind::SameValue => format!("workers {a} and {b} both store the same value in {place}"),
                _ => format!("workers {a} and {b} both write {place}"),
            };
            let access = |party: Party| {
                Access::by(
                    Some(party.worker),
                    party.site.location(),
                    if party.write { "writes here" } else { "reads here" },
                )
            };
            Some(Finding { other: Some(access(earlier)), ..place.finding(kind, message, access(later))? })
        });
    }

    pub fn dependence(&mut self, plan: &Plan, dependence: &Dependence) {
        let &Dependence { source, sink, offset } = dependence;
        self.add((Kind::LaneDependence, sink.touch.field, sink.site.location(), Some(source.site.location())), || {
            let verb = |run: Run| if run.touch.write { "writes" } else { "reads" };
            let access = |run: Run, which: &str| Access {
                worker: None,
                location: Some(run.site.location()),
                label: format!("{which} index {} it here", verb(run)),
            };
            let place = FieldElement::of(plan, sink.touch.field, offset);
            let message =
                format!("an index of a lane loop {} {place}, which an earlier index {}", verb(sink), verb(source));
            let finding = place.finding(Kind::LaneDependence, message, access(sink, "the later"))?;
            Some(Finding { other: Some(access(source, "the earlier")), ..finding })
        });
    }

    pub fn bad_read(&mut self, plan: &Plan, kind: Kind, read: &Run, offset: usize) {
        self.add((kind, read.touch.field, read.site.location(), None), || {
            let place = FieldElement::of(plan, read.touch.field, offset);
            let message = match kind {
                Kind::StaleOutput => format!("{place} is an Output, and is read before this launch writes it"),
                _ => format!("{place} is read, but nothing has written it"),
            };
            let worker = first_of(read.workers_at(offset)).filter(|_| read.workers != super::run::SUPERVISOR);
            place.finding(kind, message, Access::by(worker, read.site.location(), "reads it"))
        });
    }

    #[cold]
    pub fn unwritten_output(&mut self, plan: &Plan, field: usize, fresh: &ByteSet) {
        let (declared, ranges) = (&plan.descriptor.fields[field], || plan.ranges(1 << field));
        self.add((Kind::UnwrittenOutput, field as u8, declared.location, None), || {
            let place = FieldElement::of(plan, field as u8, ranges().find_map(|range| fresh.first_missing(range))?);
            let all = ranges().map(|range| range.len()).sum::<usize>() / declared.element.bytes();
            let missing =
                ranges().map(|range| fresh.count_missing(range)).sum::<usize>().div_ceil(declared.element.bytes());
            let message = match missing {
                _ if missing == all => format!("the launch writes nothing to its Output `{}`", declared.name),
                1 => format!("the launch leaves {place} unwritten"),
                _ => format!("the launch leaves {missing} of {all} elements unwritten, from {place} on"),
            };
            let label = "declared an Output here".to_owned();
            place.finding(
                Kind::UnwrittenOutput,
                message,
                Access { worker: None, location: Some(declared.location), label },
            )
        });
    }

    pub fn alignment(&mut self, plan: &Plan, field: u8, offset: usize, align: usize, site: Site) {
        let kind = if offset.is_multiple_of(align) { Kind::LuckyAlignment } else { Kind::Misaligned };
        self.add((kind, field, site.location(), None), || {
            let place = FieldElement::of(plan, field, offset);
            let declared = &plan.descriptor.fields[place.field];
            let (promised, within) = (declared.data().align, place.element() * declared.element.bytes() as i64);
            let message = if kind == Kind::Misaligned {
                format!("an access at {place}, byte offset {within}, needs alignment {align} and does not have it")
            } else {
                format!("an access at {place} needs alignment {align}, but the field only promises {promised}")
            };
            let worker = state::worker_of(0);
            place.finding(kind, message, Access::by(worker, site.location(), "makes a wide access"))
        });
    }

    #[cfg(feature = "cpp")]
    pub fn over_read(&mut self, place: FieldElement<'_>, beyond: usize, site: Site) {
        self.add((Kind::OverRead, place.field as u8, site.location(), None), || {
            let (name, beyond) = (place.plan.descriptor.fields[place.field].name, counted(beyond, "byte"));
            let row = place.row.map_or(String::new(), |row| format!("[{row}]"));
            let message = format!("a load at {place} goes {beyond} past the end of `{name}{row}`");
            place.finding(Kind::OverRead, message, Access::by(state::worker_of(0), site.location(), "reads it"))
        });
    }

    pub fn non_finite(&mut self, plan: &Plan, field: u8, offset: usize, value: f32, worker: Option<u8>, site: Site) {
        self.add((Kind::NonFinite, field, site.location(), None), || {
            let place = FieldElement::of(plan, field, offset);
            place.finding(
                Kind::NonFinite,
                format!("{value} is stored in {place}"),
                Access::by(worker, site.location(), "stores it"),
            )
        });
    }
}
