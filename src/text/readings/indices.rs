//! Wirings as lists of indices: `[[0,1],[1,2]]`.

use std::collections::HashSet;

use crate::model::fail;
use crate::{Message, Result, Wiring};

/// Whether a wiring is given this way, and not by names.
pub(crate) fn are_lists(text: &str) -> bool {
    text.trim_start_matches(crate::text::cells::row::is_space).starts_with(['[', '('])
        && !text.contains([':', '>', '→'])
}

/// With no count of the cells, the last one is the last that is listed.
pub(crate) fn parse(text: &str, cells: Option<usize>) -> Result<(Wiring, Vec<Message>)> {
    let json = text
        .trim_matches(crate::text::cells::row::is_space)
        .replace('(', "[")
        .replace(')', "]")
        .replace(",]", "]");
    let lists: Vec<Vec<usize>> = match serde_json::from_str(&json) {
        Ok(lists) => lists,
        Err(error) => {
            let advice = "expected the cells of each button, from 0, as in [[0,1],[1,2]]; for steps, use ⟨matrix⟩";
            return Err(crate::Error::invalid(advice).at(error.line() as u64, ""));
        }
    };
    let cells = cells
        .unwrap_or_else(|| lists.iter().flatten().max().map_or(0, |last| last.saturating_add(1)));

    let mut notes = Vec::new();
    if let Some(width) = matrix_width(lists.iter().map(|list| list.iter().copied()), cells) {
        let is_binary = lists.iter().flatten().all(|&index| index <= 1);
        let is_turned = |cell: usize| lists.iter().any(|row| row[cell] == 1);
        if width > 2 && lists.len() > 1 && is_binary && (0..width).all(is_turned) {
            fail!(
                Invalid,
                "this looks like a matrix of 0 and 1, not lists of indices; give it as ⟨matrix⟩"
            );
        }
        notes.push(Message("the buttons are read as lists of indices, where a repeat adds again; a matrix goes in ⟨matrix⟩".into()));
    }
    Ok((Wiring::new(cells, lists), notes))
}

/// The length of the lists, if they could be taken for the rows of a matrix: they are equally long,
/// no shorter than the cells, and repeat themselves.
pub(crate) fn matrix_width<L>(
    mut lists: impl Iterator<Item = L> + Clone,
    cells: usize,
) -> Option<usize>
where
    L: ExactSizeIterator<Item = usize>,
{
    let width = lists.clone().next()?.len();
    let is_rectangle = width >= cells && lists.clone().all(|list| list.len() == width);
    (is_rectangle && lists.any(|list| list.collect::<HashSet<_>>().len() < width)).then_some(width)
}
