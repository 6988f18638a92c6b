//! Wirings with names: `B: A C`, `1: [1, 2]` or `B->(A,C)`.

use std::collections::{HashMap, HashSet};
use std::str::FromStr;

use super::row::is_space;
use crate::model::{excerpt, fail};
use crate::{Error, Message, Result, Wiring};

fn names(list: &str) -> impl Iterator<Item = &str> {
    list.split(|c| is_space(c) || ",[](){}\"'".contains(c)).filter(|name| !name.is_empty())
}

/// Sorts `2` before `10`, and `a2` before `A10`.
fn natural_key(name: &str) -> Vec<(bool, usize, Vec<u8>)> {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| {
        let digits = &run[run.iter().take_while(|&&byte| byte == b'0').count()..];
        if run[0].is_ascii_digit() {
            (false, digits.len(), digits.to_vec())
        } else {
            (true, 0, run.to_ascii_lowercase())
        }
    };
    runs.map(key).collect()
}

/// A button's name and the cells that it turns.
fn button(entry: &str) -> Result<(&str, Vec<&str>)> {
    let arrow = entry.split_once("->").or_else(|| entry.split_once('→'));
    let Some((head, list)) = arrow.or_else(|| entry.split_once(':')) else {
        fail!(Invalid, "`{}` is no button; write `B: A C` or `B->(A,C)`", excerpt(entry));
    };
    if list.contains([':', '→']) || list.contains("->") {
        fail!(Invalid, "`{}` holds several buttons; part them with `;`", excerpt(entry));
    }
    let &[name] = &names(head).collect::<Vec<_>>()[..] else {
        fail!(Invalid, "`{}` needs one name before its cells", excerpt(entry));
    };
    Ok((name, arrow.map(|_| name).into_iter().chain(names(list)).collect()))
}

/// A button as it was typed.
struct Button<'a> {
    name: &'a str,
    cells: Vec<&'a str>,
    line: u64,
}

impl FromStr for Wiring {
    type Err = Error;

    /// Buttons are parted by `;` or lines. Cells are in the natural order of their names, unless a
    /// `cells:` entry lists them.
    fn from_str(text: &str) -> Result<Self> {
        parse(text).map(|(wiring, _)| wiring)
    }
}

/// A wiring, and a note if the order of its cells may come as a surprise.
pub(super) fn parse(text: &str) -> Result<(Wiring, Option<Message>)> {
    let (listed, buttons) = entries(text)?;
    let (cells, note) = match listed {
        Some(cells) => (cells, None),
        None => infer_cells(&buttons)?,
    };
    let mut indices = HashMap::new();
    for (index, &cell) in cells.iter().enumerate() {
        if indices.insert(cell, index).is_some() {
            fail!(Invalid, "`cells:` lists `{}` twice", excerpt(cell));
        }
    }

    let mut wiring = Wiring::new(cells.len(), Vec::new());
    for button in buttons {
        let index = |cell: &&str| {
            let unknown =
                || Error::invalid(format!("cell `{}` is not in the `cells:` list", excerpt(cell)));
            indices.get(cell).copied().ok_or_else(|| unknown().at(button.line, ""))
        };
        wiring.buttons.push(button.cells.iter().map(index).collect::<Result<_>>()?);
        wiring.button_names.push(excerpt(button.name));
    }
    wiring.cell_names = cells.into_iter().map(excerpt).collect();
    Ok((wiring, note))
}

/// The `cells:` entry, if there is one, and the buttons.
fn entries(text: &str) -> Result<(Option<Vec<&str>>, Vec<Button<'_>>)> {
    let mut listed = None;
    let mut buttons = Vec::new();
    let mut known = HashSet::new();
    for (line, entries) in (1..).zip(text.lines()) {
        for entry in entries.split([';', '\r']).filter(|entry| names(entry).next().is_some()) {
            let (name, cells) = button(entry).map_err(|error| error.at(line, ""))?;
            if !known.insert(name) {
                let error = Error::invalid(format!("`{}` is defined twice", excerpt(name)));
                return Err(error.at(line, entries));
            }
            if name.eq_ignore_ascii_case("cells") {
                listed = Some(cells);
            } else {
                buttons.push(Button { name, cells, line });
            }
        }
    }
    if buttons.is_empty() {
        fail!(Invalid, "there are no buttons; write them as `A: A B; B: B C`");
    }
    Ok((listed, buttons))
}

/// The cells that some button turns, in natural order.
fn infer_cells<'a>(buttons: &[Button<'a>]) -> Result<(Vec<&'a str>, Option<Message>)> {
    let mut used = HashSet::new();
    let as_typed: Vec<&str> = buttons
        .iter()
        .flat_map(|button| &button.cells)
        .copied()
        .filter(|&cell| used.insert(cell))
        .collect();
    if let Some(run) = run_together(buttons, &as_typed) {
        fail!(
            Invalid,
            "`{}` looks like several cells run together, or a mask; list the names of the cells that \
             each button turns, parted by spaces, or name every cell in a `cells:` entry",
            excerpt(run)
        );
    }
    let is_mask =
        |button: &Button| button.cells.len() == buttons[0].cells.len() && button.cells.len() > 2;
    if used.iter().all(|cell| ["0", "1"].contains(cell)) && buttons.iter().all(is_mask) {
        fail!(Invalid, "these look like masks; list the names of the cells that each button turns");
    }

    let mut cells = as_typed.clone();
    cells.sort_by_cached_key(|&name| (natural_key(name), name));
    let note = (!has_obvious_order(&cells, &as_typed)).then(|| {
        Message(format!(
            "the cells are in the order {}; a `cells:` entry in ⟨wiring⟩ sets another",
            excerpt(&cells.join(" "))
        ))
    });
    Ok((cells, note))
}

/// Whether nobody would expect sorted names in any other order: they differ only in their numbers, or
/// are letters that run on or were typed in order.
fn has_obvious_order(sorted: &[&str], as_typed: &[&str]) -> bool {
    let stem = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
    let stems: Vec<Vec<char>> = sorted.iter().map(|name| stem(name).chars().collect()).collect();
    let runs_on = |pair: &[Vec<char>]| match (&pair[0][..], &pair[1][..]) {
        (&[a], &[b]) => sorted == as_typed || u32::from(a).abs_diff(b.into()) <= 1,
        (a, b) => a == b,
    };
    stems.windows(2).all(runs_on)
}

/// A name such as `ABDE` or `110` that more likely stands for several cells.
fn run_together<'a>(buttons: &[Button<'a>], cells: &[&'a str]) -> Option<&'a str> {
    let is_run = |cell: &&str| {
        let is_all = |kind: fn(&u8) -> bool| cell.as_bytes().iter().all(kind);
        cell.len() > 1
            && [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase]
                .into_iter()
                .any(is_all)
    };
    let is_cell = |name: &str| cells.contains(&name);
    let is_own = |cell: &str| buttons.iter().any(|button| button.name == cell);
    // `10` follows `9`, and `AA` follows `Z`.
    if ["9", "Z", "z"].into_iter().any(is_cell) {
        return None;
    }
    let mut runs = cells.iter().copied().filter(is_run);

    // Every button turns one cell, and their names are spelled from the same few characters.
    let lists_one =
        |button: &Button| button.cells.iter().filter(|&&cell| cell != button.name).count() <= 1;
    let characters: HashSet<char> = cells.iter().flat_map(|cell| cell.chars()).collect();
    let spelled: usize = cells.iter().map(|cell| cell.chars().count()).sum();
    if buttons.iter().all(lists_one)
        && characters.len() < spelled
        && characters.len() <= 2 * buttons.len()
    {
        let is_word = |run: &str| {
            run.starts_with(|c: char| c.is_ascii_lowercase()) && !run.as_bytes().is_sorted()
        };
        if let Some(run) = runs.clone().find(|run| !is_own(run) && !is_word(run)) {
            return Some(run);
        }
    }
    let singles: HashSet<char> =
        cells.iter().filter(|cell| cell.len() == 1).flat_map(|cell| cell.chars()).collect();
    runs.find(|run| run.chars().all(|c| singles.contains(&c)) && !is_own(run))
}

/// Refuses lists of indices that are surely the rows of a matrix, and remarks on those that may be.
pub(super) fn check_index_lists(lists: &[Vec<usize>], cells: usize) -> Result<Option<Message>> {
    let has_repeat = |list: &Vec<usize>| list.iter().collect::<HashSet<_>>().len() < list.len();
    let is_rectangle = lists.iter().all(|list| list.len() == lists[0].len());
    if !is_rectangle || !lists.iter().any(has_repeat) {
        return Ok(None);
    }
    let is_binary = lists.iter().flatten().all(|&index| index <= 1);
    let is_turned = |cell: usize| lists.iter().any(|row| row[cell] == 1);
    if cells > 2
        && lists.len() > 1
        && lists[0].len() == cells
        && is_binary
        && (0..cells).all(is_turned)
    {
        fail!(
            Invalid,
            "this looks like a matrix of 0 and 1; list the indices of each button's cells"
        );
    }
    let note =
        "the buttons are read as lists of indices, where a repeat adds again, not as a matrix";
    Ok((lists[0].len() == cells).then(|| Message(note.into())))
}
