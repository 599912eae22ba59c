//! Spreads work over the cores.

use std::{
    collections::BTreeMap,
    num::NonZero,
    ops::ControlFlow,
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};

/// Unoptimised bodies have large frames, so a thread gets more stack than a program's main thread has.
const STACK_BYTES: usize = 16 << 20;

/// Does `work` on each item, on all cores. The results go to `report` on this thread and in order, until it breaks.
pub(crate) fn in_parallel<T: Sync, R: Send, B>(
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
    mut report: impl FnMut(R) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (next, work) = (&AtomicUsize::new(0), &work);
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..thread::available_parallelism().map_or(1, NonZero::get).min(items.len()) {
            let sender = sender.clone();
            let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&at| at < items.len());
            // Sending fails once `report` has broken, which stops the thread.
            let serve = move || std::iter::from_fn(take).all(|at| sender.send((at, work(&items[at]))).is_ok());
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, serve).expect("a thread can be started");
        }
        drop(sender);
        let (mut early, mut due) = (BTreeMap::new(), 0);
        for (at, result) in results {
            early.insert(at, result);
            while let Some(result) = early.remove(&due) {
                report(result)?;
                due += 1;
            }
        }
        ControlFlow::Continue(())
    })
}
