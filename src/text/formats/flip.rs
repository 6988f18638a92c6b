//! The game IDs of Simon Tatham's Flip: `WxH:MATRIX,GRID`.
//!
//! With N cells, bit `i·N + j` of the matrix says that pressing cell `i` flips cell `j`, and the
//! grid has a bit for each cell that is dark. The aim is to light them all. Both are hex, first bit highest.

use crate::model::fail;
use crate::{Board, Puzzle, Result, Target, Wiring};

/// The columns, the rows, and the rest from its `:` or `#` on.
fn split(text: &str) -> Option<(usize, usize, &str)> {
    let (size, rest) = text.split_at(text.bytes().take(16).position(|byte| b":#".contains(&byte))?);
    let size = size.strip_suffix(['c', 'r']).unwrap_or(size);
    let (cols, rows) = size.split_once('x').unwrap_or((size, size));
    let side = |digits: &str| digits.parse().ok().filter(|_| !digits.starts_with(['0', '+']));
    Some((side(cols)?, side(rows)?, rest))
}

/// Whether a text has the form of a game ID or of a seed. It is not checked further.
pub(crate) fn is_id(text: &str) -> bool {
    // A bare `1#0` is more likely a mistyped row than a seed.
    let has_marks = |rest: &str| rest.starts_with(':') || text.contains(['x', 'c', 'r']);
    split(text).is_some_and(|(_, _, rest)| has_marks(rest) && !rest.contains(' '))
}

/// Decodes `count` bits of hex. `what` names the field in errors.
fn bits(what: &str, hex: &str, count: usize) -> Result<Board> {
    if hex.len() != count.div_ceil(4) {
        fail!(
            Invalid,
            "the Flip ID's {what} has {} hex digits, but its size needs {}",
            hex.len(),
            count.div_ceil(4)
        );
    }
    if let Some(stray) = hex.chars().find(|c| !c.is_ascii_hexdigit()) {
        fail!(Invalid, "stray character {stray:?} in the Flip ID's {what}, which is hex");
    }
    let digits = hex.chars().filter_map(|c| c.to_digit(16));
    Ok(digits
        .flat_map(|digit| [3, 2, 1, 0].map(|bit| (digit >> bit) as u8 & 1))
        .take(count)
        .collect())
}

/// Parses an ID. If its matrix is the usual plus shape, the puzzle is a grid, which solves faster
/// than a wiring.
pub(crate) fn parse(id: &str) -> Result<(Puzzle, Board)> {
    let described =
        split(id).and_then(|(cols, rows, rest)| Some((cols, rows, rest.strip_prefix(':')?)));
    let Some((cols, rows, rest)) = described else {
        fail!(
            Invalid,
            "this is a Flip seed, which only that game can expand; copy its descriptive ID (Game > Specific)"
        );
    };
    let Some((matrix, grid)) = rest.split_once(',') else {
        fail!(Invalid, "a Flip ID is WxH:MATRIX,GRID, and this has no comma");
    };
    let all_lit = Puzzle::builder().target(Target::Value(1));
    let plus = all_lit.clone().rectangle(rows, cols).build()?;
    let cells = plus.places();
    let board = bits("grid", grid, cells)?.map(|dark| 1 - dark);
    let matrix = bits("matrix", matrix, cells.saturating_mul(cells))?;

    let reached =
        |button: usize| (0..cells).filter(|cell| matrix.at(button * cells + cell) == 1).collect();
    let buttons: Vec<Vec<usize>> = (0..cells).map(reached).collect();
    let is_plus = buttons.iter().enumerate().all(|(button, reached)| {
        let mut usual = Vec::new();
        plus.for_each_reached(button, |cell, _| usual.push(cell));
        usual == *reached
    });
    if is_plus {
        return Ok((plus, board));
    }
    Ok((all_lit.wiring(Wiring::on_grid(cols, buttons)).build()?, board))
}
