//! Splits a setting's text into rows, without its comments, titles and labels. Matrices, costs,
//! graphs and lists of indices all share this.

use std::borrow::Cow;

use crate::model::Size;
use crate::text::cells::symbols::{Alphabet, Cell};
use crate::text::labels::{self, FirstLine, Labelling};
use crate::text::lex::brackets::{self, List, Lists, Nesting};
use crate::text::lex::markup::{self, Markup};
use crate::text::lex::size;
use crate::text::lex::tokens::{self, ROW_MARKS, is_separator, line_breaks, tokens, whole_number};
use crate::text::meaning::Meaning;
use crate::text::titles::{self, AdjacentBoard, MAX_TITLES};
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

/// Removes comments and fences, and replaces box-drawing characters. Every line break is kept, so
/// line numbers stay right. A comment for which `is_content` is true is kept too.
pub(crate) fn strip_comments(text: &str, is_content: fn(&str) -> bool) -> Result<Cow<'_, str>> {
    let has_any = |[a, b, c]: [u8; 3]| memchr::memchr3(a, b, c, text.as_bytes()).is_some();
    let may_have_comment = |line: &str| markup::is_comment(line) || markup::names_a_separator(line);
    if !has_any(*b"#/%") && !has_any([b'`', 0xe2, b'=']) && !text.lines().any(may_have_comment) {
        return Ok(text.into());
    }
    let mut kept = String::new();
    for (number, line) in (1..).zip(text.lines()) {
        if line.contains('#')
            && let Some(error) = markup::spreadsheet_errors(line).next()
        {
            return Err(error.at(number, line));
        }
        let inside = markup::unfenced(line).unwrap_or(line);
        let is_comment = Markup::of(inside) == Some(Markup::Comment) && !is_content(inside);
        let mut trailing = markup::trailing_comments(inside).filter(|split| !is_content(split.1));
        if !is_comment && !markup::names_a_language(line) && !markup::names_a_separator(line) {
            match trailing.next().map_or(inside, |split| split.0) {
                content if content.is_ascii() => kept += content,
                content => kept += &markup::without_box_drawing(content, |_| false),
            }
        }
        kept.push('\n');
    }
    Ok(kept.into())
}

/// The first line of a text, and the rest without that line's ending.
fn split_line(text: &str) -> (&str, &str) {
    let end = memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
    let ending = if text[end..].starts_with("\r\n") { 2 } else { 1 };
    (&text[..end], text.get(end + ending..).unwrap_or(""))
}

/// Calls `take` on each row of a text that has been through [`strip_comments`], and gives its
/// errors that row's line. `advice` is added to any error in the brackets.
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
            && !matches!(Markup::of(first), Some(Markup::Border | Markup::Rule(_)))
        {
            let is_underlined = markup::underlines(split_line(rest).0);
            take(Row { text: first, line, depth: 0, is_underlined })?;
        }
        (text, line) = (rest, line + 1);
    }
    Ok(())
}

/// The rows of a table of numbers that has been through [`strip_comments`], without its titles.
/// `check_limit` is called with the number of rows so far.
///
/// `/` always separates rows. So does `;`, and `|` if there is only one line, unless they separate
/// the numbers.
pub(crate) fn numeric_rows<'a>(
    text: &'a str,
    advice: &str,
    check_limit: &dyn Fn(usize) -> Result<()>,
) -> Result<Vec<Row<'a>>> {
    let mut lines = Vec::new();
    for_each_row(text, advice, |row| {
        lines.push(row);
        check_limit(lines.len().saturating_sub(MAX_TITLES))
    })?;
    lines.drain(..count_titles(&lines, MAX_TITLES));
    if let [first, _, ..] = lines[..]
        && lines.iter().all(|row| row.depth == 0 && tokens::has_decimal_commas(row.text, true))
    {
        return Err(Error::invalid(tokens::DECIMAL_COMMAS).at(first.line, first.text));
    }

    // A lone flat list may hold several rows: one in each string, or separated as in plain text.
    let is_alone = lines.len() == 1;
    let mut rows = Vec::new();
    for row in lines {
        let may_part = memchr::memchr2(b'/', b';', row.text.as_bytes()).is_some();
        if !may_part && !is_alone {
            rows.push(row);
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
            let marks = 1 + usize::from(is_plain) + usize::from(is_plain && is_alone);
            let parts = tokens::rows_of(text, &ROW_MARKS[..marks]);
            for text in parts.filter(|text| breaks.is_empty() || !text.chars().all(is_separator)) {
                rows.push(Row { text, line, depth: if is_quoted { 0 } else { row.depth }, ..row });
                check_limit(rows.len() - 1)?;
            }
        }
    }
    Ok(rows)
}

fn is_number(field: &str) -> bool {
    whole_number(field).is_some()
}

/// The labellings of a table of numbers. Lists, and rows that share a line, never have labels.
pub(crate) fn labellings(rows: &[Row]) -> Result<Vec<Labelling>> {
    let is_table = |pair: &[Row]| pair[0].depth + pair[1].depth == 0 && pair[0].line < pair[1].line;
    if !rows.windows(2).all(is_table) {
        return Ok(vec![Labelling::default()]);
    }
    let lines: Vec<&str> = rows.iter().map(|row| row.text).collect();
    let labellings = labels::labellings(&lines, rows[0].is_underlined, &is_number);
    labellings.map_err(|error| error.at(rows[0].line, rows[0].text))
}

/// How many of the first rows of a table of numbers are titles, up to `most`. A line that could be a
/// row is left to be refused as one.
pub(crate) fn count_titles(rows: &[Row], most: usize) -> usize {
    let Some((last, above)) = rows.split_last() else { return 0 };
    let is_title = |&(index, row): &(usize, &Row)| {
        let is_packed = !tokens::is_separated(last.text);
        let width = if is_packed { last.text.trim().len() } else { tokens(last.text).count() };
        let table = AdjacentBoard {
            cells: vec![Cell::Number(0)],
            width,
            places: width,
            is_packed,
            ..AdjacentBoard::default()
        };
        // The rule for titles expects a board's cells, but here any number is a value. So replace
        // each with 0.
        let as_state = |token| if is_number(token) && !is_packed { "0" } else { token };
        let gap = tokens::delimiter(row.text).unwrap_or(' ').to_string();
        let line = Vec::from_iter(tokens::words(row.text).map(as_state)).join(&gap);
        tokens(last.text).last().is_some_and(|token| is_number(token) || tokens::is_digits(token))
            && table.objection_to(&line, &Alphabet::plain(10), false).is_none()
            && labellings(&rows[index..])
                .is_ok_and(|labellings| labellings[0].first_line == FirstLine::Row)
    };
    let is_text = |row: &&Row| {
        titles::is_text(row.text)
            && !tokens(row.text).all(is_number)
            && size::parse(row.text).is_none()
    };
    above
        .iter()
        .take(most.min(MAX_TITLES))
        .take_while(is_text)
        .enumerate()
        .take_while(is_title)
        .count()
}

/// Every meaning of a table of numbers that may have a size line and labels. `parse` is called on
/// the rows of values for each labelling. Its errors are returned only if it fails for all.
pub(crate) fn meanings<T>(
    rows: &[Row],
    parse: impl Fn(&[Row]) -> Result<T>,
) -> Result<Vec<Meaning<T>>> {
    let mut labellings = labellings(rows)?;
    labellings
        .retain(|labelling| labelling.first_line != FirstLine::Size && !labelling.is_too_small());
    labellings.extend(labellings.is_empty().then(Labelling::default));
    // A size line may give the rows and the columns in either order.
    if let [first, second, ..] = rows {
        let len = second.text.trim().len();
        let sides = [
            rows.len() - 1,
            if tokens::is_separated(second.text) { tokens(second.text).count() } else { len },
        ];
        let fits = |size: Size| match size {
            Size::Side(side) => sides == [side; 2],
            Size::Rectangle(rows, cols) => sides == [rows, cols] || sides == [cols, rows],
        };
        let is_size = first.depth == 0
            && (first.line < second.line || sides[1] > 2)
            && size::parse(first.text).is_some_and(fits);
        labellings.extend(
            is_size.then(|| Labelling { first_line: FirstLine::Size, ..Labelling::default() }),
        );
    }

    let meaning = |labelling: &Labelling| {
        let values = rows[usize::from(labelling.first_line != FirstLine::Row)..].iter();
        let values: Vec<Row> =
            values.map(|row| Row { text: labelling.values(row.text), ..*row }).collect();
        Ok(labelling.meaning(parse(&values)?, "write its rows on one line, with / between"))
    };
    let (parsed, errors): (Vec<_>, Vec<_>) =
        labellings.iter().map(meaning).partition(Result::is_ok);
    if parsed.is_empty() { errors } else { parsed }.into_iter().collect()
}
