//! Pastes that read as a board, though not the one that was meant. Each is refused with its cause.

use crate::Error;
use crate::text::cells::row::{is_gap, tokens};

/// Whether a line is numbers of which some have a comma inside, such as `1,0;0,1`. With
/// `only_zeros`, the numbers must also be whole.
pub(crate) fn has_decimal_commas(line: &str, only_zeros: bool) -> bool {
    if !line.contains(',') {
        return false;
    }
    let fields = || {
        line.split(|c| is_gap(c) || c == ';' || c == '|').filter(|field| !["", ","].contains(field))
    };
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_number = |field: &str| match field.split_once(',') {
        Some((whole, fraction)) => {
            is_digits(whole)
                && is_digits(fraction)
                && (!only_zeros || fraction.bytes().all(|byte| byte == b'0'))
        }
        None => is_digits(field),
    };
    fields().all(is_number)
        && fields().nth(1).is_some()
        && fields().any(|field| field.contains(','))
}

pub(crate) fn decimal_commas() -> Error {
    Error::invalid(
        "these look like numbers with decimal commas; type 1 for 1,0, or part rows with /",
    )
}

/// Whether labels run on, as in `A B C`, `0 1 2` or `c1 c2 c3`.
fn is_sequence(labels: &[&str]) -> bool {
    let split = |label: &str| {
        let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
        let last = || {
            Some((label[..label.char_indices().last()?.0].to_owned(), label.chars().last()?.into()))
        };
        label[stem.len()..]
            .parse::<u32>()
            .map(|number| (stem.to_owned(), number))
            .ok()
            .or_else(last)
    };
    let follows = |pair: &[&str]| {
        split(pair[0])
            .zip(split(pair[1]))
            .is_some_and(|(a, b)| a.0 == b.0 && b.1.checked_sub(a.1) == Some(1))
    };
    labels.len() >= 2 && labels.windows(2).all(follows)
}

/// Whether a row is only the numbers of the columns.
pub(crate) fn numbers_the_columns(row: &str) -> bool {
    let labels: Vec<&str> = tokens(row).collect();
    is_sequence(&labels) && ["0", "1"].contains(&labels[0])
}

/// Whether a title is the header of a table whose first column, of `cols`, labels its `rows`.
/// `counts` says whether that column counts them.
pub(crate) fn heads_labelled_rows(title: &str, rows: usize, cols: usize, counts: bool) -> bool {
    let labels: Vec<&str> = tokens(title).collect();
    let is_delimited = title.contains([',', ';', '\t', '|']) && !title.contains(", ");
    if labels.len() + 1 == cols {
        // The corner is empty.
        return labels.len() >= 2 && (is_sequence(&labels) || is_delimited && counts);
    }
    let has_corner = labels.len() == cols && cols >= 3 && !is_sequence(&labels);
    has_corner
        && counts
        && rows >= 3
        && (is_sequence(&labels[1..]) || is_delimited && rows + 1 == cols)
}

pub(crate) fn labels() -> Error {
    Error::invalid("the rows or the columns seem to have labels; leave only the cells")
}

/// Whether a title labels one column more than the rows have cells.
pub(crate) fn heads_an_empty_column(title: &str, cols: usize) -> bool {
    let labels: Vec<&str> = tokens(title).collect();
    labels.len() == cols + 1 && is_sequence(&labels)
}

pub(crate) fn empty_column() -> Error {
    Error::invalid("the header has a column with no cells; type 0 in it, or drop its label")
}

pub(crate) fn spaces_for_off() -> Error {
    Error::invalid(
        "a space seems to stand for a dark cell, but spaces only part cells; type 0 or . there",
    )
}

pub(crate) fn count_above(cells: usize) -> Error {
    Error::invalid(format!(
        "this line seems to count the {cells} cells below it; drop it, or type the board on one line"
    ))
}
