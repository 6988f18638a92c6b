//! Splits a line into tokens, names, fields or rows. Every format uses these, so all accept the
//! same separators.

use std::ops::Range;

/// What a spreadsheet or a table puts between its columns, the likeliest first.
const DELIMITERS: [char; 4] = [';', '|', ',', '\t'];
/// The characters that may separate rows on one line.
pub(crate) const ROW_MARKS: [char; 3] = ['/', ';', '|'];
/// A minus or a dash, as typed and as typeset.
pub(crate) const DASHES: [char; 4] = ['-', '−', '–', '—'];

/// White space, or something invisible: a byte-order mark, a zero-width space or DOS's end of file.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}')
}

/// A space or a quote. Quotes only ever wrap tokens, so they can be treated as spaces.
pub(crate) fn is_gap(c: char) -> bool {
    is_space(c) || matches!(c, '"' | '\'')
}

/// Anything that separates two tokens.
pub(crate) fn is_separator(c: char) -> bool {
    is_gap(c) || matches!(c, ',' | ';' | '|' | '/')
}

pub(crate) fn is_bracket(c: char) -> bool {
    matches!(c, '[' | ']' | '(' | ')' | '{' | '}')
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// A whole number, perhaps written as a float or with a typographic minus.
pub(crate) fn whole_number(token: &str) -> Option<i32> {
    token.parse().ok().or_else(|| {
        let number: f64 = token.replace(DASHES, "-").parse().ok()?;
        (number.fract() == 0.0 && number.abs() <= f64::from(i32::MAX)).then_some(number as i32)
    })
}

/// The cells or the numbers of a text.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|token| !token.is_empty())
}

/// The names in a text. Unlike a [token](tokens), a name may have `/` or `|` inside it.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let parts = |c: char| is_gap(c) || is_bracket(c) || c == ',' || c == ';';
    text.split(parts).filter(|word| !word.is_empty())
}

/// The fields of a table's line. Unlike a [token](tokens), a field may have spaces, if the line has a
/// [delimiter].
pub(crate) fn fields(line: &str) -> impl Iterator<Item = &str> {
    let delimiter = delimiter(line);
    let parts = move |c: char| delimiter.map_or(is_gap(c), |delimiter| c == delimiter);
    line.split(parts)
        .map(|field| field.trim_matches(is_separator))
        .filter(|field| !field.is_empty())
}

/// Whether a line is single digits, each padded with zeros, such as `01 00 01`.
pub(crate) fn is_zero_padded(line: &str) -> bool {
    let is_padded = |token: &str| {
        token.len() > 1 && is_digits(token) && token.trim_start_matches('0').len() < 2
    };
    !line.contains('/') && is_separated(line) && tokens(line).all(is_padded)
}

/// Whether a text has two tokens or more.
pub(crate) fn is_separated(text: &str) -> bool {
    tokens(text).nth(1).is_some()
}

/// Splits a line into rows. `/` always separates rows. So do the other `marks`, unless they are
/// what separates the cells, as in `1;0;1`.
pub(crate) fn rows_of<'a>(
    line: &'a str,
    marks: &'a [char],
) -> impl Iterator<Item = &'a str> + Clone {
    let widths = || line.split('/').map(|row| tokens(row).count());
    let is_even = || widths().min() == widths().max();
    let part_rows = line.contains(|c| c != '/' && marks.contains(&c))
        && (line.split(marks).any(is_separated) || !is_even());
    let marks = if part_rows { marks } else { &['/'] };
    line.split(marks)
}

/// The character that separates a line's columns, or `None` if only spaces do.
pub(crate) fn delimiter(line: &str) -> Option<char> {
    let body = line.trim_matches(is_separator);
    DELIMITERS.into_iter().find(|&c| body.contains(c))
}

/// The number of empty spreadsheet columns before a line's first token.
pub(crate) fn margin(line: &str) -> usize {
    let lead = &line[..line.len() - line.trim_start_matches(is_separator).len()];
    if lead.is_empty() { 0 } else { lead.matches(delimiter(line).unwrap_or(',')).count() }
}

/// If a line has an empty field, as `1,,0` does, the separator on both sides of it.
pub(crate) fn around_empty_field(line: &str) -> Option<char> {
    let body = line.trim_matches(is_separator);
    let mut separators = ['/', ';', '|', ','].into_iter().chain(delimiter(body));
    separators.find(|&c| body.split(c).any(|field| field.chars().all(is_gap)))
}

/// Whether a line is numbers of which some have a comma inside, such as `1,0;0,1`. With
/// `only_zeros`, the numbers must also be whole.
pub(crate) fn has_decimal_commas(line: &str, only_zeros: bool) -> bool {
    let fields = || {
        line.split(|c| is_gap(c) || c == ';' || c == '|')
            .filter(|&field| !field.is_empty() && (field != "," || !line.contains('"')))
    };
    let is_number = |field: &str| {
        let (whole, fraction) = field.split_once(',').unwrap_or((field, "0"));
        let is_whole = || fraction.bytes().all(|byte| byte == b'0');
        is_digits(whole) && is_digits(fraction) && (!only_zeros || is_whole())
    };
    line.contains(',')
        && fields().all(is_number)
        && fields().nth(1).is_some()
        && fields().any(|field| field.contains(','))
}

/// The error message for [decimal commas](has_decimal_commas).
pub(crate) const DECIMAL_COMMAS: &str =
    "these look like numbers with decimal commas; type 1 for 1,0, or part rows with /";

/// The range of `slice` within `text`, of which it must be a subslice.
pub(crate) fn span(text: &str, slice: &str) -> Range<usize> {
    let start = slice.as_ptr().addr() - text.as_ptr().addr();
    start..start + slice.len()
}

/// How many lines end in a text.
pub(crate) fn line_breaks(text: &str) -> u64 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u64
}
