//! What a running body reports of itself. The executor turns each incident into a finding.

use std::cell::RefCell;

use super::{Site, doubt, state};
use crate::finding::{Access, Finding, Kind, Severity};

/// A finding that concerns no field, before the vertex and its levels are known.
#[derive(Debug)]
pub(crate) struct Incident {
    pub kind: Kind,
    pub site: Site,
    message: String,
    /// What the worker does at the site, such as "computes it".
    action: &'static str,
    worker: Option<u8>,
    /// A second place that has a part in it, with its label.
    other: Option<(Site, &'static str)>,
    hint: Option<&'static str>,
    count: u64,
}

thread_local! {
    static REPORTS: RefCell<Vec<Incident>> = const { RefCell::new(Vec::new()) };
}

impl Incident {
    /// An incident of scalar code, or of the first index that is executing.
    pub fn new(kind: Kind, site: Site, message: impl Into<String>, action: &'static str) -> Self {
        let worker = state::worker_of(state::chunk().lanes().next().unwrap_or(0));
        Self { kind, site, message: message.into(), action, worker, other: None, hint: None, count: 1 }
    }

    /// The same, blamed on the worker that has `lane`, if it is of one lane.
    pub fn in_lane(self, lane: Option<usize>) -> Self {
        Self { worker: lane.map_or(self.worker, state::worker_of), ..self }
    }

    pub fn with_other(self, site: Site, label: &'static str) -> Self {
        Self { other: Some((site, label)), ..self }
    }

    /// The same, with a remedy in place of its kind's.
    pub fn with_hint(self, hint: &'static str) -> Self {
        Self { hint: Some(hint), ..self }
    }

    /// Stops the launch, by unwinding the body with this as the payload.
    #[cold]
    pub fn stop(self) -> ! {
        std::panic::resume_unwind(Box::new(self))
    }

    /// What happened, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    pub fn into_finding(self, severity: Severity, vertex: String) -> Finding {
        let other = self.other.map(|(site, label)| Access {
            worker: None,
            location: Some(site.location()),
            label: label.to_owned(),
        });
        let access = Access::by(self.worker, self.site.location(), self.action);
        Finding {
            other,
            hint: self.hint,
            count: self.count,
            ..Finding::new(self.kind, severity, vertex, self.message, access)
        }
    }
}

/// Records an incident, and lets the body go on. A repeat only adds to a count, and is not described again.
pub(crate) fn report(kind: Kind, site: Site, describe: impl FnOnce() -> Incident) {
    if state::is_screening() {
        doubt();
    }
    state::with(|state| state.has_reports.set(true));
    REPORTS.with_borrow_mut(|reports| match reports.iter_mut().find(|old| (old.kind, old.site) == (kind, site)) {
        Some(old) => old.count += 1,
        None => reports.push(describe()),
    });
}

/// Whether this launch has reported an incident of this kind.
pub(crate) fn has_reported(kind: Kind) -> bool {
    REPORTS.with_borrow(|reports| reports.iter().any(|report| report.kind == kind))
}

/// What has been reported since the last call.
#[inline]
pub(crate) fn take_reports() -> Vec<Incident> {
    if state::with(|state| state.has_reports.replace(false)) { REPORTS.take() } else { Vec::new() }
}
