//! A user's own command, over codelets that change their state, warn and fail.

use vertex_runtime::prelude::*;

/// Counts its launches, and fails the one that reaches `limit`.
#[vertex]
struct Counter {
    launches: State<u32>,
    untouched: State<u32>,
    limit: u32,
}

#[vertex]
impl Counter {
    fn compute(&self) -> bool {
        self.launches.set(self.launches.get().wrapping_add(1));
        self.launches.get() != self.limit
    }
}

/// Copies whole pairs, and so drops the tail of an odd length.
#[vertex(
    name = "own::Pairs<T>",
    instances(u8),
    requires(from.len() < 1000),
    constraints(elem(from) != elem(to)),
    deny(overflow)
)]
struct Pairs<T: Element> {
    /// What to copy.
    #[edge(layout = ShortSpan, interleaved)]
    from: Input<[T]>,
    #[edge(layout = ScaledPtr128, len = from.len(), allow(stale_output))]
    to: Output<[T]>,
}

#[vertex]
impl<T: Element> Pairs<T> {
    fn compute(&self) {
        for at in 0..self.from.len() / 2 * 2 {
            self.to[at] = self.from[at];
        }
    }
}

fn main() -> std::process::ExitCode {
    vertex_runtime::cli::main()
}
