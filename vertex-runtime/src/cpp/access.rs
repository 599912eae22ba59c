//! Judges the accesses that rewritten code cannot settle by itself.

use std::cell::Cell;

use super::{
    abi::{self, Contents, Region, pointer},
    session::Session,
};
use crate::{
    execution::{Incident, Site, state},
    field::Execution,
    finding::{Access, Finding, Kind, Severity},
    memory::POISON,
    shadow::FieldElement,
    text::counted,
};

/// One load or store, or one side of a copy.
#[derive(Clone, Copy)]
pub(super) struct MemoryAccess {
    pub site: Site,
    pub pointer: u64,
    pub width: u32,
    pub align: u32,
    pub write: bool,
}

impl MemoryAccess {
    fn address(self) -> u32 {
        self.pointer as u32
    }

    fn number(self) -> usize {
        (self.pointer >> 32) as usize % abi::REGIONS
    }

    fn action(self) -> &'static str {
        if self.write { "writes it" } else { "reads it" }
    }
}

impl Session<'_> {
    /// Tells the checker of an access, and gives the host address of `width` bytes that it may use. A load can pass
    /// the end of an edge whose elements are narrower than its `reach`.
    pub fn check(&self, access: MemoryAccess, reach: u32) -> usize {
        let region = self.context.regions[access.number()].get();
        let offset = access.address().wrapping_sub(region.address);
        let end = u64::from(offset) + u64::from(access.width);
        if end > region.bytes.into() || region.contents != Contents::Field || access.write && !region.traits.is_tracked
        {
            return self.check_unusual(access, reach);
        }
        self.note(access, &region);
        region.host + offset as usize
    }

    fn note(&self, access: MemoryAccess, region: &Region) {
        let (MemoryAccess { site, width, align, write, .. }, Some(mode)) = (access, &self.mode) else { return };
        let (monitor, offset) = (mode.monitor(), access.address().wrapping_sub(self.base) as usize);
        if (access.address() | u32::from(region.align)) & (align - 1) != 0 {
            self.check_alignment(access, region.traits.field);
        }
        let unit = 1 << (offset | width as usize | 4).trailing_zeros();
        monitor.note(region.traits, offset, width as usize, unit, write, site);
        self.context.key.set(state::key());
    }

    #[cold]
    fn check_alignment(&self, access: MemoryAccess, field: u8) {
        if let (Some(mode), false) = (&self.mode, self.plan.descriptor.fields[usize::from(field)].form.is_inline()) {
            let offset = access.address().wrapping_sub(self.base) as usize;
            mode.monitor().checker.check_alignment(field, offset, access.align as usize, access.site);
        }
    }

    /// Reports the first of some floats that is not finite, when they are about to be stored in a field.
    #[cold]
    pub fn check_finite(&self, access: MemoryAccess, floats: &[f32]) {
        let (region, first) =
            (self.context.regions[access.number()].get(), floats.iter().position(|it| !it.is_finite()));
        if let (Some(mode), Some(lane), Contents::Field) = (&self.mode, first, region.contents) {
            let offset = (access.address() - self.base) as usize + lane * size_of::<f32>();
            mode.monitor().checker.non_finite(region.traits.field, offset, floats[lane], 0, access.site);
        }
    }

    #[cold]
    #[inline(never)]
    fn check_unusual(&self, access: MemoryAccess, reach: u32) -> usize {
        let region = self.context.regions[access.number()].get();
        let offset = access.address().wrapping_sub(region.address);
        let (end, declared) = (u64::from(offset) + u64::from(access.width), region.traits.over_read);
        let limit = match (access.write, reach > region.element.into()) {
            (true, _) => region.writable,
            (false, true) => region.over_readable,
            (false, false) => region.bytes + u32::from(declared),
        };
        if access.width > 0 && end > limit.into() {
            self.refuse(access);
        }
        let beyond = end.saturating_sub(region.bytes.into()) as u32;
        if beyond == 0 || access.width == 0 {
            return region.host.wrapping_add(offset as usize);
        }

        let inside = access.width.saturating_sub(beyond);
        self.note(MemoryAccess { width: inside, ..access }, &region);
        let place = self.place(access, &region);
        if let (Some(mode), true) = (&self.mode, beyond > declared.into()) {
            mode.monitor().checker.over_read(place, beyond as usize, access.site);
        }
        // A load gets poison for the bytes past the end, so that using them shows. A long copy gets what is there.
        let Some(copy) = self.context.loaded.get(..access.width as usize) else { return region.host + offset as usize };
        for (byte, at) in copy.iter().zip(place.offset as usize..) {
            let is_inside = at < place.offset as usize + inside as usize;
            byte.set(if is_inside { self.launch.memory()[at].get() } else { POISON[at % POISON.len()] });
        }
        copy.as_ptr().expose_provenance()
    }

    fn place(&self, access: MemoryAccess, region: &Region) -> FieldElement<'_> {
        let field = usize::from(region.traits.field);
        let row = self.plan.descriptor.fields[field].form.is_nested().then_some(region.row as usize);
        let offset =
            i64::from(region.address - self.base) + i64::from(access.address().wrapping_sub(region.address) as i32);
        FieldElement { plan: self.plan, field, row, offset }
    }

    /// Stops the launch at an access that its region does not allow.
    #[cold]
    pub fn refuse(&self, access: MemoryAccess) -> ! {
        let region = self.context.regions[access.number()].get();
        let offset = i64::from(access.address().wrapping_sub(region.address) as i32);
        let is_inside = offset >= 0 && offset + i64::from(access.width) <= region.bytes.into();
        let kind =
            if is_inside && region.contents != Contents::Local { Kind::ReadOnlyWrite } else { Kind::OutOfBounds };
        let outside = |what: &str| {
            format!("byte {offset} is out of bounds: {what} has {}", counted(region.bytes as usize, "byte"))
        };
        let message = match region.contents {
            Contents::Field => std::panic::resume_unwind(Box::new(self.refusal(kind, access, &region))),
            Contents::Table if !is_inside => {
                let (name, row) =
                    (self.plan.descriptor.fields[usize::from(region.traits.field)].name, offset.div_euclid(4));
                let message =
                    format!("`{name}[{row}]` is out of bounds: the edge has {}", counted(region.count as usize, "row"));
                let finding = Incident::new(kind, access.site, message, "takes the row")
                    .into_finding(Severity::Error, self.plan.descriptor.name());
                std::panic::resume_unwind(Box::new(Finding { field: Some(name), row: Some(row as usize), ..finding }))
            }
            Contents::Table | Contents::Object if is_inside => {
                "the body writes over the vertex's own fields".to_owned()
            }
            Contents::Table | Contents::Object => outside("the vertex"),
            Contents::Global => {
                let variable = &self.library.variables[access.number() - abi::FIRST_GLOBAL as usize].0;
                let name = variable.name.as_ref().map_or("the constant".to_owned(), |name| format!("`{name}`"));
                if is_inside { format!("{name} is written, but is constant") } else { outside(&name) }
            }
            Contents::Local if region.bytes > 0 => outside("the local variable"),
            Contents::Local if region.address > 0 => {
                "a pointer leads to a local variable of a function that has returned".to_owned()
            }
            Contents::Local if access.pointer < 1 << 16 => "an access goes through a null pointer".to_owned(),
            Contents::Local => format!("a pointer to {:#x} belongs to no field or variable", access.address()),
        };
        Incident::new(kind, access.site, message, access.action()).stop()
    }

    fn refusal(&self, kind: Kind, access: MemoryAccess, region: &Region) -> Finding {
        let (mut place, start) = (self.place(access, region), i64::from(region.address - self.base));
        let message = if kind == Kind::ReadOnlyWrite {
            let role = self.plan.descriptor.fields[place.field].role;
            format!("{place} is written, but is {}", if role.is_state() { "constant" } else { "an Input" })
        } else {
            // An access that starts inside is blamed on its first element that is not.
            place.offset =
                if place.offset < start { place.offset } else { place.offset.max(start + i64::from(region.bytes)) };
            place.out_of_bounds()
        };
        let by = Access::by(state::worker_of(0), access.site.location(), access.action());
        place.finding(kind, message, by).expect("the macro does not let this kind be allowed")
    }

    /// The pointer that `address` stands for, when it has been through 32 bits.
    ///
    /// It is most likely to come from a pointer that has been cast to an integer. If it is in none of those regions it
    /// has overrun the nearest. Only if there are none is it taken for an address that the body was given as data.
    pub fn adopt(&self, address: u32) -> u64 {
        let live = &self.context.regions[..self.context.next_region.get() as usize];
        let regions = || (0..).zip(live.iter().map(Cell::get)).filter(|(_, region)| region.address > 0);
        let distance = |region: &Region| match address.checked_sub(region.address) {
            Some(offset) => (offset + 1).saturating_sub(region.bytes),
            None => region.address - address + 1,
        };
        let exposed = regions().filter(|(_, region)| region.exposed != 0 && address >= self.base / 2);
        let nearest = exposed.min_by_key(|(_, region)| (distance(region), !region.traits.is_tracked));
        let holder = || regions().filter(|(_, it)| distance(it) == 0).min_by_key(|(_, it)| !it.traits.is_tracked);
        let nearest = nearest.filter(|_| address < abi::FUNCTIONS_ADDRESS);
        pointer(nearest.or_else(holder).map_or(0, |(number, _)| number), address)
    }
}
