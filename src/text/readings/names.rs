//! The names of cells, and the order that they are put in.

use std::collections::HashSet;

use crate::text::cells::row::is_space;

/// The words of a list, whatever its brackets, commas and quotes.
pub(crate) fn words(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c| is_space(c) || ",[](){}\"'".contains(c)).filter(|name| !name.is_empty())
}

/// Each name once, in the order that they first come.
pub(crate) fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut seen = HashSet::new();
    names.filter(|&name| seen.insert(name)).collect()
}

/// In natural order.
pub(crate) fn sorted<'a>(names: &[&'a str]) -> Vec<&'a str> {
    let mut sorted = names.to_vec();
    sorted.sort_by_cached_key(|&name| (natural_key(name), name));
    sorted
}

/// Sorts `2` before `10`, and `a2` before `A10`.
fn natural_key(name: &str) -> Vec<(bool, usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| {
        let digits = &run[run.iter().take_while(|&&byte| byte == b'0').count()..];
        if run[0].is_ascii_digit() {
            (false, digits.len(), digits.to_vec())
        } else {
            (true, 0, run.to_ascii_lowercase())
        }
    };
    runs.map(key).collect()
}

/// Whether nobody would expect sorted names in any other order: they differ only in their numbers, or
/// are letters that run on or were typed in order.
pub(crate) fn has_obvious_order(sorted: &[&str], as_typed: &[&str]) -> bool {
    let stem = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let stems: Vec<Vec<char>> = sorted.iter().map(|name| stem(name).chars().collect()).collect();
    let runs_on = |pair: &[Vec<char>]| match (&pair[0][..], &pair[1][..]) {
        (&[a], &[b]) => sorted == as_typed || u32::from(a).abs_diff(b.into()) <= 1,
        (a, b) => a == b,
    };
    stems.windows(2).all(runs_on)
}
