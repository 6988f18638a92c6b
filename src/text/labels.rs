//! Finds the header and the row labels that a table could have. The table may be a board, a matrix,
//! costs or an edge list, as a spreadsheet, pandas or Markdown writes it.
//!
//! ```text
//!      ,A,B,C      a header with an empty corner: the first column holds labels
//!     0,1,0,0
//!     1,0,1,1      with no such header, a column that counts from 0 or 1 may be labels or values
//! ```

use std::collections::HashSet;

use super::lex::size;
use super::lex::tokens::{self, fields, span, tokens, whole_number};
use super::meaning::Meaning;
use crate::Result;
use crate::model::{Size, fail};

/// Numbers are taken for labels only if they leave this many values. `0 1` above `1 1` is just a 2×2.
const MIN_VALUES: usize = 3;

/// What the first line of a table is.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) enum FirstLine {
    #[default]
    Row,
    /// A header that cannot be a row.
    Header,
    /// A header that numbers the columns, and so looks like a row.
    Numbers,
    /// A size line that looks like a row, such as `2 2`.
    Size,
}

/// One way to divide a table into labels and values.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Labelling {
    pub(crate) first_line: FirstLine,
    pub(crate) has_row_labels: bool,
    /// The number of rows of values, and of columns.
    pub(crate) rows: usize,
    pub(crate) cols: usize,
}

impl Labelling {
    /// Whether it takes numbers for labels, and leaves fewer than [`MIN_VALUES`] values.
    pub(crate) fn is_too_small(&self) -> bool {
        let takes_numbers = self.first_line == FirstLine::Numbers
            || self.first_line == FirstLine::Row && self.has_row_labels;
        takes_numbers && self.rows * self.cols < MIN_VALUES
    }

    /// A row without its label.
    pub(crate) fn values<'a>(&self, row: &'a str) -> &'a str {
        if self.has_row_labels { split_label(row).1 } else { row }
    }

    /// Wraps `value` as the meaning of a table with this labelling. `as_values` is the advice for a
    /// user who meant every number as a value.
    pub(crate) fn meaning<T>(&self, value: T, as_values: &str) -> Meaning<T> {
        let (description, remedy) = match (self.first_line, self.has_row_labels) {
            (FirstLine::Row | FirstLine::Header, false) => ("a table with no labels", as_values),
            (FirstLine::Row | FirstLine::Header, true) => {
                ("one with row labels", "delete its first column")
            }
            (FirstLine::Numbers, false) => ("one with a header", "delete its first line"),
            (FirstLine::Numbers, true) => ("one with labels", "delete its first line and column"),
            (FirstLine::Size, _) => ("one below a size line", "delete its first line"),
        };
        Meaning::new(value, description, remedy)
    }
}

/// The number that a label such as `3`, `3.` or `3:` stands for.
fn number(label: &str) -> Option<i32> {
    whole_number(label.trim_end_matches([':', ')']))
}

/// A row's first number or field, and the rest of the row.
fn split_label(row: &str) -> (&str, &str) {
    let first = tokens(row).next().filter(|token| number(token).is_some());
    let label = first.or_else(|| fields(row).next()).unwrap_or(row);
    (label, &row[span(row, label).end..])
}

/// Whether labels count up from 0 or from 1.
pub(crate) fn counts_up(labels: &[&str]) -> bool {
    let from = |first: i32| labels.iter().zip(first..).all(|(label, n)| number(label) == Some(n));
    from(0) || from(1)
}

/// Whether labels form a sequence, as in `A B C`, `0 1 2` or `V1 V2 V3`.
fn are_sequence(labels: &[&str]) -> bool {
    /// A label's stem, and its number or else its last character.
    fn split(label: &str) -> Option<(&str, u32)> {
        let stem = label.trim_end_matches(|c: char| c.is_ascii_digit());
        let last = || label.char_indices().last().map(|(at, last)| (&label[..at], last.into()));
        label[stem.len()..].parse().ok().map(|number| (stem, number)).or_else(last)
    }
    let follows = |pair: &[&str]| {
        let both = split(pair[0]).zip(split(pair[1]));
        both.is_some_and(|(a, b)| a.0 == b.0 && b.1.checked_sub(a.1) == Some(1))
    };
    labels.len() > 1 && labels.windows(2).all(follows)
}

pub(crate) fn are_distinct(labels: &[&str]) -> bool {
    labels.iter().collect::<HashSet<_>>().len() == labels.len()
}

/// Whether a header says that its table lists the places of cells, and not their values.
pub(crate) fn names_coordinates(header: &str) -> bool {
    const PAIRS: [[&str; 2]; 6] =
        [["row", "col"], ["row", "column"], ["col", "row"], ["r", "c"], ["x", "y"], ["i", "j"]];
    let labels: Vec<&str> = tokens(header).take(4).collect();
    let starts =
        |pair: &[&str; 2]| pair.iter().zip(&labels).all(|(a, b)| a.eq_ignore_ascii_case(b));
    (labels.len() == 2 || labels.len() == 3 && !are_sequence(&labels)) && PAIRS.iter().any(starts)
}

/// A quick test of whether a line could be a header, a labelled row or a size line. If it is false,
/// [`labellings`] would find no labels.
pub(crate) fn may_start_table(line: &str) -> bool {
    let mut tokens = tokens(line);
    let Some(first) = tokens.next() else { return false };
    let second = tokens.next().unwrap_or("");
    let is_delimiter = |byte| matches!(byte, b',' | b';' | b'|' | b'\t');
    line.bytes().any(is_delimiter)
        || line.as_bytes().windows(2).any(|pair| pair == b"  ")
        || first.starts_with(|c: char| c.is_ascii_digit())
            && (counts_up(&[first]) || size::parse(line).is_some())
        || first.len().abs_diff(second.len()) <= 1 && are_sequence(&[first, second])
        || first.len() <= 3 && names_coordinates(line)
}

/// Every labelling that fits a table, those with fewer labels first. Fails if a header has the
/// wrong number of labels.
///
/// `lines` must have no borders. `is_underlined` says whether a Markdown border was below the first
/// line.
pub(crate) fn labellings(
    lines: &[&str],
    is_underlined: bool,
    is_value: &dyn Fn(&str) -> bool,
) -> Result<Vec<Labelling>> {
    let width = |row: &str| 1 + tokens(split_label(row).1).count();
    let plain = Labelling { rows: lines.len(), cols: width(lines[0]), ..Labelling::default() };
    let Some(cols) = lines.get(1).map(|second| width(second)).filter(|&cols| cols > 1) else {
        return Ok(vec![plain]);
    };
    let header: Vec<&str> = fields(lines[0]).collect();
    if header.is_empty() {
        return Ok(vec![plain]);
    }
    let are_values = |labels: &[&str]| labels.iter().all(|label| is_value(label));
    let are_words = |labels: &[&str]| !labels.iter().any(|label| is_value(label));
    let column: Vec<&str> = lines.iter().map(|row| split_label(row).0).collect();
    let below = |first_line, has_row_labels| Labelling {
        first_line,
        has_row_labels,
        rows: lines.len() - 1,
        cols: cols - usize::from(has_row_labels),
    };

    // The first line can be a header if it counts up, is some other sequence, or is distinct words
    // that are laid out as a table.
    let is_sequence = counts_up(&header)
        || number(header[0]).is_none() && are_sequence(&header) && !are_values(&header);
    let is_aligned = lines[0].trim().contains("  ");
    let is_laid_out = is_underlined
        || is_aligned
        || tokens::delimiter(lines[0]).is_some()
        || names_coordinates(lines[0]);
    let (corner, others) = header.split_at(1);
    // `A,0,1` above `B,1,1` is a row with a label, but `id,0,1` above `0,1,1` is a header.
    let are_numbers = counts_up(others) && (counts_up(&column[1..]) || !are_values(others));
    let is_worded = are_words(corner) && (are_words(others) || others.len() > 1 && are_numbers);
    let has_letters = lines[0].contains(char::is_alphabetic);
    let is_header = is_sequence || is_laid_out && is_worded && has_letters && are_distinct(&header);
    let could_be_labels =
        counts_up(&column[1..]) || are_words(&column[1..]) && are_distinct(&column[1..]);

    // A header that is one label short stands above a column of labels.
    let has_empty_corner = tokens::margin(lines[0]) > tokens::margin(lines[1])
        || is_aligned && lines[0].starts_with(' ') && counts_up(&column[1..]);
    let is_short = header.len() + 1 == cols && (has_empty_corner || is_sequence && cols > 2);
    if is_header && is_short && (could_be_labels || has_empty_corner && are_distinct(&column[1..]))
    {
        return Ok(vec![below(FirstLine::Header, true)]);
    }
    let is_long = header.len() == cols + 1 && !lines[0].contains(", ");
    if is_header && (is_short || is_long) && !are_values(&header) {
        fail!(Invalid, "the header has {} labels, but row 1 has {cols} cells", header.len());
    }

    let is_header = is_header && header.len() == cols;
    // List the labellings: with no header, with one, and with a size line.
    let is_surely_header = is_header && (is_underlined || !are_values(&header));
    let mut labellings = Vec::new();
    if !is_surely_header {
        let has_labels = plain.cols == cols && counts_up(&column);
        labellings.extend((!has_labels || are_values(&column)).then_some(plain));
        labellings.extend(has_labels.then_some(Labelling {
            has_row_labels: true,
            cols: cols - 1,
            ..plain
        }));
    }
    if is_header {
        let first_line = if is_surely_header && !counts_up(&header) {
            FirstLine::Header
        } else {
            FirstLine::Numbers
        };
        // `A` beside `B` and `C` names a column like the others, but `0` may be a corner.
        let is_like_others = is_sequence && (header[0], column[1]) != ("0", "1");
        let may_be_values = are_values(&column[1..]);
        let has_labels = could_be_labels && !(is_like_others && may_be_values);
        labellings.extend((!has_labels || may_be_values).then(|| below(first_line, false)));
        labellings.extend(has_labels.then(|| below(first_line, true)));
    }
    if let Some(Size::Rectangle(rows, 2)) = size::parse(lines[0])
        && (cols == 2 && rows < lines.len() && !is_surely_header)
        && lines
            .get(rows + 1)
            .is_none_or(|next| matches!(size::parse(next), Some(Size::Rectangle(_, 2))))
    {
        labellings.push(Labelling { rows, ..below(FirstLine::Size, false) });
    }
    Ok(labellings)
}
