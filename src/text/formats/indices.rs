//! Parses a wiring as a list of cell indices for each button: `[[0,1],[1,2]]`.

use super::names::check_limit;
use super::table;
use super::{WiringMeaning, wiring_meaning};
use crate::model::fail;
use crate::text::lex::brackets;
use crate::text::lex::markup::is_comment;
use crate::text::lex::tokens::{self, is_digits, is_separator, tokens};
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

/// Every meaning of such lists. If `cells` is not given, the largest index is the last cell.
///
/// Lists with no 0 may count from 1, but only if they `are_typed` as a wiring. The key `buttons`,
/// which douse writes, always counts from 0.
pub(crate) fn meanings(
    text: &str,
    cells: Option<usize>,
    most: usize,
    are_typed: bool,
) -> Result<Vec<WiringMeaning>> {
    let text = table::strip_comments(text, |_| false)?;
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
    // A lone flat list is the outer list, so it must be empty: a wiring with no buttons.
    if depth == 1 && lists.len() == 1 && !lists.remove(0).is_empty() {
        fail!(Invalid, "{ADVICE}");
    }

    let indices = || lists.iter().flatten().copied();
    let last = indices().max();
    let count = cells.unwrap_or_else(|| last.map_or(0, |last| last.saturating_add(1)));
    let from_1 = last.filter(|&last| {
        !indices().any(|index| index == 0) && cells.is_none_or(|cells| cells == last)
    });
    let from_1 = from_1.filter(|&cells| are_typed && cells <= most).map(|cells| {
        let lists = lists.iter().map(|list| list.iter().map(|index| index - 1).collect());
        let cell_names = (1..=cells).map(|number| number.to_string()).collect();
        let wiring = Wiring { cell_names, ..Wiring::new(cells, lists.collect()) };
        wiring_meaning(wiring, "lists that count from 1", &format!("give ⟨size={cells}⟩"))
    });
    if from_1.is_some() && cells.is_some() {
        return Ok(Vec::from_iter(from_1));
    }
    let wiring = Wiring::new(count, lists);
    let width = wiring.width_as_matrix().filter(|&width| cells.is_none_or(|cells| cells == width));
    let matrix = width
        .map(|width| WiringMeaning::unsupported(Some(width), "a matrix", "give it as ⟨matrix⟩"));
    let remedy = match matrix {
        Some(_) => "name the cells, as in ⟨wiring=a: A A B; b: B C⟩".into(),
        None => format!("give ⟨size={count}⟩"),
    };
    let from_0 = wiring_meaning(wiring, "lists of indices from 0", &remedy);
    Ok([from_0].into_iter().chain(matrix).chain(from_1).collect())
}
