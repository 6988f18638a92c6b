//! Wirings as lists of indices: `[[0,1],[1,2]]`.

use super::names::check_limit;
use super::{Buttons, wired};
use crate::model::fail;
use crate::text::lex::brackets;
use crate::text::lex::remarks::is_comment;
use crate::text::lex::tokens::{self, is_digits, is_separator, tokens};
use crate::text::segment::table;
use crate::{Result, Wiring};

const ADVICE: &str =
    "expected the cells of each button, from 0, as in [[0,1],[1,2]]; for steps, use ⟨matrix⟩";

/// Whether a wiring is given this way, and not by names.
pub(crate) fn are_lists(text: &str) -> bool {
    let is_content = |line: &&str| !is_comment(line) && !line.trim_start().starts_with("```");
    let mut lines = text.lines().filter(is_content).filter(|line| !line.chars().all(is_separator));
    let has_name =
        |line: &str| line.split('#').next().is_some_and(|text| text.contains([':', '>', '→']));
    lines.clone().next().and_then(brackets::start).is_some() && !lines.any(has_name)
}

/// With no count of the cells, the last one is the last that is listed.
pub(crate) fn readings(text: &str, cells: Option<usize>, most: usize) -> Result<Vec<Buttons>> {
    let text = table::uncommented(text, |_| false)?;
    let mut lists: Vec<Vec<usize>> = Vec::new();
    let mut depth = 0;
    table::for_each_row(&text, ADVICE, |row| {
        let list = tokens(row.text).map(|token| token.parse().ok().filter(|_| is_digits(token)));
        let list: Option<Vec<usize>> = list.collect();
        let has_gap =
            |list: &Vec<usize>| !list.is_empty() && tokens::around_empty_field(row.text).is_some();
        let is_plain = row.depth > 0 && !row.text.contains(tokens::ROW_MARKS);
        let Some(list) = list.filter(|list| is_plain && !has_gap(list)) else {
            fail!(Invalid, "{ADVICE}")
        };
        lists.push(list);
        depth = row.depth;
        check_limit(lists.len(), most, "buttons")
    })?;
    // A flat list by itself is a list of buttons.
    if depth == 1 && lists.len() == 1 && !lists.remove(0).is_empty() {
        fail!(Invalid, "{ADVICE}");
    }

    let last = lists.iter().flatten().max();
    let is_counted = cells.is_some();
    let cells = cells.unwrap_or_else(|| last.map_or(0, |last| last.saturating_add(1)));
    let wiring = Wiring::new(cells, lists);
    let matrix =
        wiring.width_as_matrix().filter(|&width| !is_counted || width == cells).map(|width| {
            let is_turned = |cell: usize| {
                wiring
                    .buttons
                    .iter()
                    .any(|row| row.terms().nth(cell).is_some_and(|term| term.cell() == 1))
            };
            let is_binary = wiring.buttons.iter().all(|row| row.cell_past(2).is_none());
            let is_plain =
                width > 2 && wiring.buttons.len() > 1 && is_binary && (0..width).all(is_turned);
            Buttons::suspected("a matrix", "give it as ⟨matrix⟩")
                .with_cells(width)
                .strong_if(is_plain)
        });
    let usual =
        wired(wiring, "lists of indices, where a repeat adds again", "name the cells in ⟨wiring⟩");
    Ok([usual].into_iter().chain(matrix).collect())
}
