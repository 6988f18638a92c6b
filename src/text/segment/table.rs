//! The rows of a setting's text: a matrix, costs, a graph or lists of indices.

use std::borrow::Cow;

use crate::text::lex::brackets::{self, List, Lists, Nesting};
use crate::text::lex::remarks::{self, Remark};
use crate::text::lex::tokens::{self, ROW_MARKS, is_separator, line_breaks};
use crate::{Error, Result};

/// A line, or the inside of a flat list.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub(crate) text: &'a str,
    pub(crate) line: u64,
    /// How many lists it is in.
    pub(crate) depth: usize,
    /// Whether it stands where Markdown has a header.
    pub(crate) is_underlined: bool,
}

/// A text without its comments and fences, but with all its lines. `is_content` says which comments
/// are none.
pub(crate) fn uncommented(text: &str, is_content: fn(&str) -> bool) -> Result<Cow<'_, str>> {
    let mut kept = String::new();
    // `text[from..]` is not yet in `kept`.
    let mut from = 0;
    let mut at = 0;
    for (number, whole) in (1..).zip(text.split_inclusive('\n')) {
        let line = whole.trim_end_matches(['\r', '\n']);
        if line.contains('#')
            && let Some(error) = remarks::spreadsheet_errors(line).next()
        {
            return Err(error.at(number, line));
        }
        let inside = remarks::unfenced(line).unwrap_or(line);
        let is_language = inside.len() < line.trim().len()
            && inside.trim().chars().all(char::is_alphabetic)
            || remarks::names_a_language(line);
        let is_comment = Remark::of(inside) == Some(Remark::Comment) && !is_content(inside);
        let mut trailing = remarks::trailing_comments(inside).filter(|split| !is_content(split.1));
        let content = match is_comment || is_language || remarks::names_a_separator(line) {
            true => "",
            false => trailing.next().map_or(inside, |split| split.0),
        };
        if content.len() < line.len() {
            kept.extend([&text[from..at], content]);
            from = at + line.len();
        }
        at += whole.len();
    }
    Ok(if from == 0 { text.into() } else { (kept + &text[from..]).into() })
}

/// The first line of a text, and the rest without that line's ending.
fn split_line(text: &str) -> (&str, &str) {
    let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
    let ending = if text[end..].starts_with("\r\n") { 2 } else { 1 };
    (&text[..end], text.get(end + ending..).unwrap_or(""))
}

/// Shows `take` each row of an [`uncommented`] text. Its errors are placed on that row. `advice` is
/// added to any error in the brackets.
pub(crate) fn for_each_row<'a>(
    mut text: &'a str,
    advice: &str,
    mut take: impl FnMut(Row<'a>) -> Result<()>,
) -> Result<()> {
    let mut take = |row: Row<'a>| take(row).map_err(|error| error.at(row.line, row.text));
    let advised = |error: Error| error.advising(advice);
    let mut line = 1;
    while !text.is_empty() {
        let (first, mut rest) = split_line(text);
        if let Some(start) = brackets::start(first) {
            let closed = Nesting::default().feed(&text[start..]);
            let len = closed.and_then(|len| len.ok_or_else(brackets::never_closed));
            let end = start + len.map_err(|error| error.at(line, first))?;
            let tail;
            (tail, rest) = split_line(&text[end..]);
            let lists = &text[start..end + tail.len()];
            let mut take_flat = |list: List<'a>, depth: usize| {
                let text = list.flat().map_err(|error| advised(error).at(list.line, list.text))?;
                take(Row { text, line: list.line, depth, is_underlined: false })
            };
            for list in Lists::new(lists, line) {
                match list.map_err(advised)? {
                    list if list.is_nested() => {
                        list.items().try_for_each(|item| take_flat(item.map_err(advised)?, 2))?
                    }
                    list => take_flat(list, 1)?,
                }
            }
            line += line_breaks(lists);
        } else if !first.chars().all(is_separator)
            && !matches!(Remark::of(first), Some(Remark::Border | Remark::Rule(_)))
        {
            let is_underlined = remarks::underlines(split_line(rest).0);
            take(Row { text: first, line, depth: 0, is_underlined })?;
        }
        (text, line) = (rest, line + 1);
    }
    Ok(())
}

/// The rows of an [`uncommented`] table of numbers. `/` parts rows, and so does `;`, unless it is what parts
/// the numbers. `check_limit` is asked about each number of rows so far.
pub(crate) fn of_numbers<'a>(
    text: &'a str,
    advice: &str,
    check_limit: &dyn Fn(usize) -> Result<()>,
) -> Result<Vec<Row<'a>>> {
    let mut lines = Vec::new();
    for_each_row(text, advice, |row| {
        lines.push(row);
        // One more may be a header.
        check_limit(lines.len() - 1)
    })?;
    if let [first, _, ..] = lines[..]
        && lines.iter().all(|row| row.depth == 0 && tokens::has_decimal_commas(row.text, true))
    {
        return Err(Error::invalid(tokens::DECIMAL_COMMAS).at(first.line, first.text));
    }

    // A list by itself has rows as strings, or as plain text does.
    let is_alone = lines.len() == 1;
    let mut rows = Vec::new();
    for row in lines {
        let may_part = memchr::memchr2(b'/', b';', row.text.as_bytes()).is_some();
        if !may_part && (row.depth == 0 || !is_alone) {
            rows.push(row);
            check_limit(rows.len() - 1)?;
            continue;
        }
        let is_quoted = row.depth > 0 && is_alone && row.text.contains(['"', '\'']);
        let is_plain = row.depth == 0 || row.depth == 1 && is_alone;
        let breaks: &[char] = if is_quoted {
            &['"', '\'']
        } else if is_plain {
            &['\n']
        } else {
            &[]
        };
        for (below, text) in (0..).zip(row.text.split(breaks)) {
            let line = row.line + if is_quoted { 0 } else { below };
            let parts = tokens::rows_of(text, &ROW_MARKS[..if is_plain { 2 } else { 1 }]);
            for text in parts.filter(|text| !breaks.is_empty() <= !text.chars().all(is_separator)) {
                rows.push(Row { text, line, depth: if is_quoted { 0 } else { row.depth }, ..row });
                check_limit(rows.len() - 1)?;
            }
        }
    }
    Ok(rows)
}
