//! Text in aligned columns.

use anstream::adapter::strip_str;

/// Lines up `rows` behind `indent`. Cells may be styled.
pub(super) fn align<const N: usize>(indent: &str, rows: &[[String; N]]) -> Vec<String> {
    let width = |cell: &str| strip_str(cell).flat_map(str::chars).count();
    let widths: [usize; N] =
        std::array::from_fn(|column| rows.iter().map(|row| width(&row[column])).max().unwrap_or(0));
    let line = |row: &[String; N]| {
        let used = row.iter().zip(widths).filter(|&(_, widest)| widest > 0);
        let cells: String = used.map(|(cell, widest)| cell.clone() + &" ".repeat(widest + 2 - width(cell))).collect();
        format!("{indent}{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}
