//! The speed of one tile. Each group starts with a baseline, and the run ends with a table of ratios to them.

mod inputs;
mod launch;
mod library;
mod ports;
mod ratios;

use std::time::Duration;

use criterion::Criterion;

fn main() {
    let criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(10))
        .measurement_time(Duration::from_millis(40))
        .sample_size(10)
        .nresamples(1001)
        .configure_from_args();
    let mut suite = ratios::Suite::new(criterion);
    ports::measure(&mut suite);
    launch::measure(&mut suite);
    library::instruction_sets(&mut suite);
    library::against_memcpy(&mut suite);
    suite.print();
}
