//! Prints the figures.

/// One figure for each codelet.
pub struct Column {
    heading: &'static str,
    figures: Vec<f64>,
    is_ratio: bool,
}

impl Column {
    pub fn times(heading: &'static str, seconds: impl Iterator<Item = f64>) -> Self {
        Self { heading, figures: seconds.map(|seconds| seconds * 1e6).collect(), is_ratio: false }
    }

    /// How many times as quick as `baseline` these times are.
    pub fn speed_against(&self, baseline: &Self) -> Self {
        let figures = baseline.figures.iter().zip(&self.figures).map(|(theirs, ours)| theirs / ours).collect();
        Self { heading: "speed", figures, is_ratio: true }
    }

    fn geometric_mean(&self) -> f64 {
        (self.figures.iter().map(|figure| figure.ln()).sum::<f64>() / self.figures.len() as f64).exp()
    }

    fn worst(&self) -> Option<f64> {
        self.figures.iter().copied().reduce(f64::min).filter(|_| self.is_ratio)
    }
}

pub fn print(names: &[String], columns: &[&Column]) {
    let line = |label: &str, cell: &dyn Fn(&Column) -> String| {
        let cells: String = columns.iter().map(|column| format!("{:>11}", cell(column))).collect();
        println!("{label:<22}{cells}");
    };
    line("Microseconds a launch", &|column| column.heading.to_owned());
    for (at, name) in names.iter().enumerate() {
        line(name, &|column| format!("{:.3}", column.figures[at]));
    }
    line("Geometric mean", &|column| format!("{:.3}", column.geometric_mean()));
    if columns.iter().any(|column| column.is_ratio) {
        line("Worst", &|column| column.worst().map(|worst| format!("{worst:.3}")).unwrap_or_default());
    }
}
