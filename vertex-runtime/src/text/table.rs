//! Text in aligned columns.

/// Lines up `rows` in columns two spaces apart, and gives each line without its ending.
///
/// The first `left` columns are aligned to the left, and the others to the right. `width` measures a cell. A column of
/// empty cells takes no room.
pub(crate) fn table<const N: usize>(rows: &[[String; N]], left: usize, width: fn(&str) -> usize) -> Vec<String> {
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| width(&row[column])).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let cells = (0..N).filter(|&column| widths[column] > 0).map(|column| {
            let (cell, padding) = (&row[column], " ".repeat(widths[column] - width(&row[column])));
            if column < left { format!("{cell}{padding}  ") } else { format!("{padding}{cell}  ") }
        });
        cells.collect::<String>().trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
