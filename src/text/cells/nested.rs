//! Parses lists in brackets into boards. A flat list is a row, a list of rows is a board, and any
//! deeper list holds several boards.

use super::row::{RowSyntax, Rows};
use crate::Result;
use crate::model::fail;
use crate::text::lex::brackets::{List, Lists};

/// The most lists side by side that are held at once.
const MAX_SIBLINGS: usize = 1 << 20;

/// Something found in a list.
pub(crate) enum Item<'a> {
    Rows(Rows),
    Json(List<'a>),
    /// A title in brackets.
    Text,
}

/// The boards and JSON objects in some lists.
pub(crate) fn parse<'a>(lists: Lists<'a>, syntax: RowSyntax) -> Result<Vec<Item<'a>>> {
    let mut items = Vec::new();
    collect(lists, false, syntax, &mut items)?;
    Ok(items)
}

/// Descends to the lists that are rows. `is_inner` says whether `lists` are inside another list.
fn collect<'a>(
    lists: Lists<'a>,
    is_inner: bool,
    syntax: RowSyntax,
    items: &mut Vec<Item<'a>>,
) -> Result<()> {
    let siblings = lists.take(MAX_SIBLINGS + 1).collect::<Result<Vec<_>>>()?;
    if siblings.len() > MAX_SIBLINGS {
        fail!(TooLarge, "a list holds more than the limit of {MAX_SIBLINGS} lists");
    }
    if siblings.iter().any(|list| !list.is_object() && !list.is_nested()) {
        items.extend(boards(&siblings, is_inner, syntax)?.into_iter().map(Item::Rows));
        return Ok(());
    }
    for list in siblings {
        match list.is_object() {
            true => items.push(Item::Json(list)),
            false => collect(list.items(), true, syntax, items)?,
        }
    }
    Ok(())
}

/// Parses consecutive flat lists. They are the rows of one board, unless each is a board with its
/// rows as strings, as in `["01", "11"]`.
fn boards(siblings: &[List], is_inner: bool, syntax: RowSyntax) -> Result<Vec<Rows>> {
    let mut rows = Rows { is_board: is_inner || siblings.len() > 1, ..Rows::default() };
    let mut boards = Vec::new();
    for list in siblings {
        let body = list.flat()?;
        // A bare number in a list is never packed digits.
        let syntax = RowSyntax { is_single_column: !body.contains(['"', '\'']), ..syntax };
        let part =
            if rows.is_board { Rows::parse(body, syntax)? } else { lone_list(body, syntax)? };
        if part.cells.is_empty() {
            fail!(Invalid, "a list is empty; give at least one cell, and type 0 for a dark one");
        }
        if siblings.len() > 1 && part.lens.len() > 1 && !syntax.is_single_column {
            boards.push(part);
            continue;
        }
        rows.is_board |= part.is_board;
        rows.is_packed |= part.is_packed;
        rows.cells.extend(part.cells);
        rows.lens.extend(part.lens);
    }
    if !boards.is_empty() {
        if !rows.cells.is_empty() {
            fail!(Invalid, "a list mixes boards with rows");
        }
        return Ok(boards);
    }
    if !is_inner && siblings.len() > 1 && rows.cells.len() == siblings.len() {
        // `[1][0][1]` is a row of cells in boxes.
        rows = Rows { lens: vec![rows.cells.len()], is_board: false, ..rows };
    }
    Ok(vec![rows])
}

/// Parses a flat list that stands alone. As in MATLAB, `;` ends a row, and so does a line break
/// that follows no comma.
fn lone_list(body: &str, syntax: RowSyntax) -> Result<Rows> {
    let lines = body.split([';', '\n']).map(str::trim).filter(|line| !line.is_empty());
    let lines = lines.flat_map(|line| [line, if line.ends_with(',') { "" } else { "/" }]);
    Rows::parse(&lines.collect::<String>(), syntax)
}
