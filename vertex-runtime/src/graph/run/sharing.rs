//! Judges the vertices that share a tensor by the bytes that they touched.

use crate::{
    finding::{Access, Finding, Kind},
    numbers::registers::Site,
    shadow::{Place, Run},
    target::WORD,
    tile::Launch,
};

/// Consecutive bytes that one vertex read or wrote.
#[derive(Clone, Copy)]
struct Touched<'a> {
    launch: &'a Launch,
    vertex: u32,
    start: u32,
    end: u32,
    site: Site,
    field: u8,
    write: bool,
}

/// The accesses to shared tensors on one tile, in one execution of a compute set.
#[derive(Default)]
pub(super) struct Accesses<'a>(Vec<Touched<'a>>);

impl<'a> Accesses<'a> {
    pub fn add(&mut self, launch: &'a Launch, vertex: u32, runs: &[Run]) {
        for run @ &Run { site, field, write, .. } in runs {
            run.for_each_range(|range| {
                self.0.push(Touched {
                    launch,
                    vertex,
                    start: range.start as u32,
                    end: range.end as u32,
                    site,
                    field,
                    write,
                });
            });
        }
    }

    /// Reports the lowest race of each kind.
    #[inline]
    pub fn judge(mut self, findings: &mut Vec<Finding>) {
        if self.0.is_empty() {
            return;
        }
        self.0.sort_by_key(|touched| touched.start);
        let writes =
            self.clash(Kind::WriteRace, [true, true], 1).or_else(|| self.clash(Kind::WordRace, [true, true], WORD));
        let reads =
            self.clash(Kind::ReadRace, [true, false], 1).or_else(|| self.clash(Kind::ReadRace, [false, true], 1));
        findings.extend(writes.into_iter().chain(reads));
    }

    /// The first two accesses of different vertices that meet in a `unit` of bytes, and that write or not as `roles` say.
    fn clash(&self, kind: Kind, roles: [bool; 2], unit: u32) -> Option<Finding> {
        // The two that reach furthest, of different vertices. One of them is not the next access's own.
        let mut furthest: Vec<Touched<'_>> = Vec::new();
        for &later in &self.0 {
            let meets =
                |earlier: &&Touched<'_>| earlier.vertex != later.vertex && earlier.end > later.start / unit * unit;
            if later.write == roles[1]
                && let Some(finding) = furthest.iter().find(meets).and_then(|&earlier| race(kind, earlier, later))
            {
                return Some(finding);
            }
            if later.write == roles[0] {
                furthest.push(later);
                furthest.sort_by_key(|touched| std::cmp::Reverse(touched.end));
                furthest.dedup_by_key(|touched| touched.vertex);
                furthest.truncate(2);
            }
        }
        None
    }
}

fn race(kind: Kind, earlier: Touched<'_>, later: Touched<'_>) -> Option<Finding> {
    let place = Place::of(&later.launch.plan, later.field, later.start);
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
    let access = |touched: Touched<'_>| Access {
        worker: None,
        location: Some(touched.site.into()),
        label: format!("vertex {} {} here", touched.vertex, if touched.write { "writes" } else { "reads" }),
    };
    Some(Finding { other: Some(access(earlier)), hint: Some(hint), ..place.finding(kind, message, access(later))? })
}
