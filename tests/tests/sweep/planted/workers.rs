//! Bugs in how six workers divide the work.

use vertex_runtime::prelude::*;

planted! {
    /// Two workers may be given one place.
    RepeatedPlace() {
        #[edge(values = 0..totals.len())]
        places: Input<[u32]>,
        totals: InOut<[f32]>,
    } {
        fn compute(&self, worker: usize) {
            for (i, place) in self.places.iter().enumerate() {
                if worker == if BUG { i } else { place as usize } % WORKERS {
                    self.totals[place as usize] += 1.0;
                }
            }
        }
    } => "places: length 2; totals: length 1";

    /// Rows of halves may share a word, unless each starts on one.
    NeighbouringRows() {
        #[rows(align = if BUG { 2 } else { 4 })]
        rows: Rows<Output<[Half]>>,
    } {
        fn compute(&self, worker: usize) {
            for row in (worker..self.rows.len()).step_by(WORKERS) {
                (0..self.rows[row].len()).for_each(|i| self.rows[row][i] = Half::from_f32(row as f32));
            }
        }
    } => ", 1]";

    /// A worker with nothing to add leaves its partial sum unwritten for the next phase.
    IdleWorker() {
        x: Input<[f32]>,
        #[edge(len = WORKERS, allow(unwritten_output))]
        partials: Output<[f32]>,
        sum: Output<f32>,
    } {
        fn compute(&self, supervisor: Supervisor) {
            supervisor.run_all(|team| {
                team.each_worker(|worker| {
                    let mine = share(self.x.len(), worker);
                    if !BUG || !mine.is_empty() {
                        self.partials[worker] = lanes(mine).sum(|i| self.x[i]);
                    }
                });
            });
            self.sum.set(lanes(WORKERS).sum(|i| self.partials[i]));
        }
    } => "x: length 0";

    /// The split changes for long inputs, and no longer keeps words whole.
    LongSplit() {
        #[edge(align = 4)]
        out: Output<[u8]>,
    } {
        fn compute(&self, worker: usize) {
            let len = self.out.len();
            let even = len * worker / WORKERS..len * (worker + 1) / WORKERS;
            lanes(if BUG && len > 4096 { even } else { share(len, worker) }).each(|i| self.out[i] = worker as u8);
        }
    } => "out: length 4097";

    /// The last worker takes the remainder, but only with one setting of a flag.
    FlaggedRemainder() {
        out: Output<[u32]>,
        reversed: bool,
    } {
        fn compute(&self, worker: usize) {
            let (len, each) = (self.out.len(), self.out.len() / WORKERS);
            let takes_rest = worker == WORKERS - 1 && !(BUG && self.reversed && len % WORKERS == 5);
            lanes(worker * each..if takes_rest { len } else { (worker + 1) * each }).each(|i| self.out[i] = 0);
        }
    } => "out: length 5; reversed: true";
}
