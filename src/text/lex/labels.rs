//! The labels of a table's columns and rows.

use super::tokens::tokens;

/// What to tell the user about labels that cannot be taken off safely.
pub(crate) const LABELS: &str = "the rows or the columns seem to have labels; leave only the cells";

/// A label's stem, and its number or else its last character.
fn split(label: &str) -> Option<(&str, u32)> {
    let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
    let numbered = label[stem.len()..].parse().ok().map(|number| (stem, number));
    numbered.or_else(|| label.char_indices().last().map(|(at, last)| (&label[..at], last.into())))
}

/// Whether labels run on, as in `A B C`, `0 1 2` or `c1 c2 c3`.
pub(crate) fn run_on<'a>(labels: impl Iterator<Item = &'a str> + Clone) -> bool {
    let follows = |(a, b)| {
        split(a).zip(split(b)).is_some_and(|(a, b)| a.0 == b.0 && b.1.checked_sub(a.1) == Some(1))
    };
    let mut pairs = labels.clone().zip(labels.skip(1)).peekable();
    pairs.peek().is_some() && pairs.all(follows)
}

/// Whether labels count from 0 or from 1.
pub(crate) fn count<'a>(labels: impl Iterator<Item = &'a str> + Clone) -> bool {
    matches!(labels.clone().next(), Some("0" | "1")) && run_on(labels)
}

/// Whether a row is only the numbers of the columns.
pub(crate) fn numbers_the_columns(row: &str) -> bool {
    count(tokens(row))
}
