//! Lists as JSON, Python, NumPy, MATLAB and Mathematica write them.

use super::row::{Rows, Style, is_separator, is_space};
use crate::model::{excerpt, fail};
use crate::{Error, ErrorKind, Result};

/// The deepest that brackets may nest.
pub(crate) const MAX_DEPTH: usize = 8;
/// The most lists side by side that are held at once.
const MAX_SIBLINGS: usize = 1 << 20;

pub(crate) fn too_deep() -> Error {
    Error::new(ErrorKind::TooLarge, format!("brackets nest deeper than the limit of {MAX_DEPTH}"))
}

pub(crate) fn closer(open: u8) -> Option<u8> {
    [*b"[]", *b"{}", *b"()"].into_iter().find(|pair| pair[0] == open).map(|pair| pair[1])
}

/// Where a line's list starts, after any `board =` or `np.array(`.
pub(crate) fn start(line: &str) -> Option<usize> {
    let at = line.find(['[', '{', '('])?;
    if crate::text::lex::remarks::is_comment(&line[..at]) {
        return None;
    }
    let prefix = line[..at].trim_matches(is_space);
    let list = line[at + 1..].trim_start();
    if line[at..].starts_with('(') && prefix.ends_with(char::is_alphabetic) {
        return list.starts_with('[').then_some(line.len() - list.len());
    }
    (prefix.is_empty() || prefix.ends_with('=')).then_some(at)
}

/// Follows brackets over any number of lines.
#[derive(Default)]
pub(crate) struct Nesting {
    closers: Vec<u8>,
    quoted: bool,
    escaped: bool,
}

impl Nesting {
    fn is_open(&self) -> bool {
        !self.closers.is_empty()
    }

    /// Takes bytes until the outermost bracket closes, and returns how many that was.
    pub(crate) fn feed(&mut self, text: &str) -> Result<Option<usize>> {
        for (index, byte) in text.bytes().enumerate() {
            if self.quoted {
                self.quoted = self.escaped || byte != b'"';
                self.escaped = !self.escaped && byte == b'\\';
            } else if byte == b'"' {
                self.quoted = true;
            } else if let Some(closer) = closer(byte) {
                if self.closers.len() == MAX_DEPTH {
                    return Err(too_deep());
                }
                self.closers.push(closer);
            } else if b"]})".contains(&byte) {
                if self.closers.pop() != Some(byte) {
                    fail!(Invalid, "`{}` does not match the bracket before it", char::from(byte));
                }
                if !self.is_open() {
                    return Ok(Some(index + 1));
                }
            }
        }
        Ok(None)
    }
}

/// Whether this is what follows the list in `array([…], dtype=uint8)`.
pub(crate) fn is_tail(text: &str) -> bool {
    text.starts_with("dtype") && !text.contains(['[', '/'])
        || text.trim_end_matches(is_separator) == ")"
}

/// The lists that stand side by side in `text`, brackets included. Empty if it starts with none.
fn lists(mut text: &str) -> Result<Vec<&str>> {
    let mut lists = Vec::new();
    loop {
        text = text.trim_start_matches(|c: char| is_space(c) || matches!(c, ',' | ';'));
        let is_list = text.bytes().next().and_then(closer).is_some();
        if text.is_empty() || !is_list && (lists.is_empty() || is_tail(text)) {
            return Ok(lists);
        }
        let Some(len) = Nesting::default().feed(text)?.filter(|_| is_list) else {
            fail!(Invalid, "expected a list in brackets, but found `{}`", excerpt(text));
        };
        if lists.len() == MAX_SIBLINGS {
            fail!(TooLarge, "a list holds more than the limit of {MAX_SIBLINGS} lists");
        }
        lists.push(&text[..len]);
        text = &text[len..];
    }
}

fn inside(list: &str) -> &str {
    &list[1..list.len() - 1]
}

fn is_object(list: &str) -> bool {
    let body = inside(list).trim_start();
    list.starts_with('{')
        && (body.is_empty() || body.starts_with(['"', '\'']) && body.contains(':'))
}

pub(crate) enum Item<'a> {
    Rows(Rows),
    Json(&'a str),
}

/// The boards and JSON objects in balanced text that starts with a bracket. A flat list is a row.
pub(crate) fn parse<'a>(text: &'a str, style: Style) -> Result<Vec<Item<'a>>> {
    let mut items = Vec::new();
    collect(&lists(text)?, false, style, &mut items)?;
    Ok(items)
}

fn collect<'a>(
    siblings: &[&'a str],
    nested: bool,
    style: Style,
    items: &mut Vec<Item<'a>>,
) -> Result<()> {
    let children =
        |list: &'a str| if is_object(list) { Ok(Vec::new()) } else { lists(inside(list)) };
    let children = siblings.iter().map(|&list| children(list)).collect::<Result<Vec<_>>>()?;
    let is_flat = |index: usize| children[index].is_empty() && !is_object(siblings[index]);
    if !(0..siblings.len()).any(is_flat) {
        for (&list, children) in siblings.iter().zip(&children) {
            if is_object(list) {
                items.push(Item::Json(list));
            } else {
                collect(children, true, style, items)?;
            }
        }
        return Ok(());
    }

    let mut rows = Rows { whole: nested || siblings.len() > 1, ..Rows::default() };
    let mut boards = Vec::new();
    for body in siblings.iter().map(|&list| inside(list)) {
        if body.contains(['[', '{', '(']) {
            fail!(
                Invalid,
                "a list mixes cells with lists; give a list of rows, each a list of cells"
            );
        }
        // A bare number in a list is never packed digits.
        let style = Style { single: !body.contains(['"', '\'']), ..style };
        let part = if rows.whole {
            Rows::parse(body, style)?
        } else {
            // In a flat list, `;` ends a row, and so does a line break that follows no comma.
            let lines = body.split([';', '\n']).map(str::trim).filter(|line| !line.is_empty());
            let lines = lines.flat_map(|line| [line, if line.ends_with(',') { "" } else { "/" }]);
            Rows::parse(&lines.collect::<String>(), style)?
        };
        if part.cells.is_empty() {
            fail!(Invalid, "a list is empty; give at least one cell, and type 0 for a dark one");
        }
        if siblings.len() > 1 && part.lens.len() > 1 && !style.single {
            // Each list has its rows as strings, and so is a board.
            boards.push(Item::Rows(part));
            continue;
        }
        rows.whole |= part.whole;
        rows.cells.extend(part.cells);
        rows.lens.extend(part.lens);
    }
    if !boards.is_empty() {
        if !rows.cells.is_empty() {
            fail!(Invalid, "a list mixes boards with rows");
        }
        items.extend(boards);
        return Ok(());
    }
    if !nested && siblings.len() > 1 && rows.cells.len() == siblings.len() {
        // `[1][0][1]` is a row of cells in boxes.
        rows = Rows { lens: vec![rows.cells.len()], whole: false, ..rows };
    }
    items.push(Item::Rows(rows));
    Ok(())
}
