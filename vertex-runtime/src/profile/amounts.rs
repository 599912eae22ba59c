//! Numbers as people read them.

use std::fmt::Display;

/// A whole number, with its thousands set apart.
pub(super) fn count(number: impl Display) -> String {
    let mut digits = number.to_string();
    (1..digits.len()).rev().skip(2).step_by(3).for_each(|at| digits.insert(at, ','));
    digits
}

pub(super) fn cycles(estimate: Option<u64>) -> String {
    estimate.map_or("unknown".to_owned(), count)
}

pub(super) fn size(bytes: impl TryInto<u64>) -> String {
    let bytes = bytes.try_into().unwrap_or(u64::MAX);
    match (bytes.max(1).ilog(1024) as usize).min(4) {
        0 => format!("{bytes} B"),
        power => {
            format!("{:.1} {}", bytes as f64 / (1_u64 << (10 * power)) as f64, ["KiB", "MiB", "GiB", "TiB"][power - 1])
        }
    }
}

pub(super) fn percent(fraction: Option<f64>) -> String {
    fraction.map_or("-".to_owned(), |fraction| format!("{:.1}%", 100.0 * fraction))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_and_units_change_at_their_boundaries() {
        assert_eq!([0, 999, 1000, 123_456, 1_234_567].map(count), ["0", "999", "1,000", "123,456", "1,234,567"]);
        assert_eq!([0, 1023, 1024, 3 << 19].map(size), ["0 B", "1023 B", "1.0 KiB", "1.5 MiB"]);
    }
}
