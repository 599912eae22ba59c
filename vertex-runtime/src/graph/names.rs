//! Gathers things whose names differ only in the numbers of their scopes, as the layers of a network do.

use rustc_hash::FxHashMap;

/// `name` with a star for each number that is a word of one of its scopes.
fn pattern(name: &str) -> String {
    let (scopes, own) = name.split_at(name.rfind('/').unwrap_or(0));
    let words = scopes.split_inclusive(|letter: char| !letter.is_alphanumeric()).flat_map(|word| {
        let after_digits = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
        let is_number = after_digits.len() < word.len() && !after_digits.starts_with(char::is_alphanumeric);
        if is_number { ["*", after_digits] } else { ["", word] }
    });
    words.chain([own]).collect()
}

/// `items` in groups of one pattern, in the order of their first members. A group is named by its pattern, unless all
/// its members have one name.
pub(crate) fn group_by_pattern<T, N: AsRef<str>>(
    items: impl IntoIterator<Item = T>,
    name_of: impl Fn(&T) -> N,
) -> Vec<(String, Vec<T>)> {
    let (mut groups, mut positions) = (Vec::<(String, Vec<T>)>::new(), FxHashMap::default());
    for item in items {
        let name = name_of(&item);
        let (name, position) = (name.as_ref(), *positions.entry(pattern(name.as_ref())).or_insert(groups.len()));
        match groups.get_mut(position) {
            None => groups.push((name.to_owned(), vec![item])),
            Some((group, members)) => {
                if group != name {
                    *group = pattern(name);
                }
                members.push(item);
            }
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_numbers_in_scopes_are_ignored() {
        let names = ["layer 10/fc1/w", "layer 2/fc2/w", "layer 3/fc1/w", "block.4/x 1", "block.4/x 2", "é 7", "é 8"];
        let groups = group_by_pattern(names, |&name| name);
        let sizes = Vec::from_iter(groups.iter().map(|(name, members)| (name.as_str(), members.len())));
        assert_eq!(sizes[..3], [("layer */fc1/w", 2), ("layer 2/fc2/w", 1), ("block.4/x 1", 1)]);
        assert_eq!(sizes.len(), 6);
    }
}
