//! Judges the vertices that share a tensor by the bytes that they touched.

use std::{collections::HashMap, ops::Range};

use crate::{
    execution::Site,
    finding::{Access, Finding, Kind},
    shadow::{FieldElement, Run},
    tile::Launch,
};

/// Bytes in one page of the record, which has pages only where a shared tensor is touched.
const PAGE: usize = 64;

/// An access of one vertex to a byte.
#[derive(Clone, Copy)]
struct Touched {
    site: Site,
    vertex: u32,
    write: bool,
}

/// Who has touched a byte. Of two readers, one is not the vertex that next writes it.
#[derive(Clone, Copy, Default)]
struct Byte {
    writer: Option<Touched>,
    readers: [Option<Touched>; 2],
}

/// The accesses to shared tensors on one tile, in one execution of a compute set.
#[derive(Default)]
pub(super) struct Accesses {
    pages: HashMap<usize, Box<[Byte; PAGE]>>,
    /// The first race of each kind.
    races: Vec<Finding>,
}

impl Accesses {
    pub fn add(&mut self, launch: &Launch, vertex: u32, run: &Run) {
        run.for_each_range(|range| {
            for page in range.start / PAGE..range.end.div_ceil(PAGE) {
                self.add_within_page(
                    launch,
                    vertex,
                    run,
                    range.start.max(page * PAGE)..range.end.min((page + 1) * PAGE),
                );
            }
        });
    }

    fn add_within_page(&mut self, launch: &Launch, vertex: u32, run: &Run, offsets: Range<usize>) {
        let page = self.pages.entry(offsets.start / PAGE).or_insert_with(|| Box::new([Byte::default(); PAGE]));
        let own = Touched { site: run.site, vertex, write: run.touch.write };
        let rival = |touched: &Option<Touched>| touched.filter(|touched| touched.vertex != vertex);
        for offset in offsets {
            let (byte, word) = (page[offset % PAGE], &page[offset % PAGE / 4 * 4..][..4]);
            let races = match (own.write, rival(&byte.writer)) {
                (false, writer) => [None, writer.map(|writer| (Kind::ReadRace, writer))],
                (true, writer) => [
                    writer.map(|writer| (Kind::WriteRace, writer)).or_else(|| {
                        word.iter()
                            .find_map(|neighbour| rival(&neighbour.writer))
                            .map(|writer| (Kind::WordRace, writer))
                    }),
                    byte.readers.iter().find_map(rival).map(|reader| (Kind::ReadRace, reader)),
                ],
            };
            for (kind, earlier) in races.into_iter().flatten() {
                if self.races.iter().all(|known| known.kind != kind) {
                    self.races.extend(race(
                        kind,
                        FieldElement::of(&launch.plan, run.touch.field, offset),
                        earlier,
                        own,
                    ));
                }
            }
            let byte = &mut page[offset % PAGE];
            match byte.readers {
                _ if own.write => byte.writer = Some(own),
                [None, _] => byte.readers[0] = Some(own),
                [first, None] if rival(&first).is_some() => byte.readers[1] = Some(own),
                _ => {}
            }
        }
    }

    /// Reports the races. Stores that share a word matter only if none share a byte.
    #[inline]
    pub fn judge(self, findings: &mut Vec<Finding>) {
        let has_write_race = self.races.iter().any(|race| race.kind == Kind::WriteRace);
        findings.extend(self.races.into_iter().filter(|race| !(has_write_race && race.kind == Kind::WordRace)));
    }
}

fn race(kind: Kind, place: FieldElement<'_>, earlier: Touched, later: Touched) -> Option<Finding> {
    let (a, b) = (earlier.vertex, later.vertex);
    let message = match kind {
        Kind::ReadRace if later.write => format!("vertex {b} writes its shared {place}, which vertex {a} reads"),
        Kind::ReadRace => format!("vertex {b} reads its shared {place}, which vertex {a} writes"),
        Kind::WordRace => {
            format!("vertices {a} and {b} store into the same 32-bit word, which holds the shared {place}")
        }
        _ => format!("vertices {a} and {b} both write the shared {place}"),
    };
    let hint = match kind {
        Kind::ReadRace => "the vertices of a compute set run together: read it in a later compute set",
        Kind::WordRace => {
            "a narrow store rewrites its whole word, so one of these can be lost\n\
             divide the shared tensor among the vertices on multiples of 4 bytes"
        }
        _ => "give each element of the shared tensor to one vertex",
    };
    let access = |touched: Touched| Access {
        worker: None,
        location: Some(touched.site.location()),
        label: format!("vertex {} {} here", touched.vertex, if touched.write { "writes" } else { "reads" }),
    };
    Some(
        Finding { other: Some(access(earlier)), hint: Some(hint), ..place.finding(kind, message, access(later))? }
            .of_vertex(b),
    )
}
