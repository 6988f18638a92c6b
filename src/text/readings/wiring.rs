//! Wirings with names: `B: A -C`, `1: [1, 2]` or `B->(A,C)`.

use std::collections::{HashMap, HashSet};
use std::str::FromStr;

use super::indices;
use super::names::{self, words};
use super::terms::{self, Step};
use crate::model::{Term, excerpt, fail};
use crate::{Error, Message, Result, Wiring};

/// An entry as it was typed.
struct Entry<'a> {
    name: &'a str,
    /// Whether it has an arrow, and so turns the cell of its own name too.
    turns_itself: bool,
    list: &'a str,
    line: u64,
}

struct Button<'a> {
    name: &'a str,
    steps: Vec<Step<'a>>,
    line: u64,
}

impl FromStr for Wiring {
    type Err = Error;

    /// Buttons are parted by `;` or lines. Cells are in the natural order of their names, unless a
    /// `cells:` entry lists them. Lists of indices, such as `[[0,1],[1,2]]`, are taken too.
    fn from_str(text: &str) -> Result<Self> {
        let parsed =
            if indices::are_lists(text) { indices::parse(text, None) } else { parse(text) };
        parsed.map(|(wiring, _)| wiring)
    }
}

/// A wiring, and a note if the order of its cells may come as a surprise.
pub(crate) fn parse(text: &str) -> Result<(Wiring, Vec<Message>)> {
    let (lists, entries): (Vec<_>, Vec<_>) =
        entries(text)?.into_iter().partition(|entry| entry.name.eq_ignore_ascii_case("cells"));
    if entries.is_empty() {
        fail!(Invalid, "there are no buttons; write them as `A: A B; B: B C`");
    }
    let listed: Option<Vec<&str>> = lists.last().map(|entry| words(entry.list).collect());
    let always_names = listed.iter().flatten().copied().collect();
    let buttons =
        entries.iter().map(|entry| button(entry, &always_names)).collect::<Result<Vec<_>>>()?;
    let (cells, notes) = match listed {
        Some(cells) => (cells, Vec::new()),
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
        let term = |&Step { cell, steps }: &Step| match indices.get(cell) {
            Some(&index) => Ok(Term::new(index, steps)),
            None if terms::could_be_steps(cell, |name| indices.contains_key(name)) => {
                Err(terms::ambiguous(cell))
            }
            None => fail!(Invalid, "cell `{}` is not in the `cells:` list", excerpt(cell)),
        };
        let terms = button.steps.iter().map(term).collect::<Result<_>>();
        wiring.buttons.push(terms.map_err(|error| error.at(button.line, ""))?);
        wiring.button_names.push(excerpt(button.name));
    }
    wiring.cell_names = cells.into_iter().map(excerpt).collect();
    Ok((wiring, notes))
}

fn entries(text: &str) -> Result<Vec<Entry<'_>>> {
    let mut entries = Vec::new();
    let mut known = HashSet::new();
    for (line, whole) in (1..).zip(text.lines()) {
        for text in whole.split([';', '\r']).filter(|text| words(text).next().is_some()) {
            let entry = entry(text, line).map_err(|error| error.at(line, ""))?;
            if !known.insert(entry.name) {
                let error = Error::invalid(format!("`{}` is defined twice", excerpt(entry.name)));
                return Err(error.at(line, whole));
            }
            entries.push(entry);
        }
    }
    Ok(entries)
}

fn entry(text: &str, line: u64) -> Result<Entry<'_>> {
    let arrow = text.split_once("->").or_else(|| text.split_once('→'));
    let Some((head, list)) = arrow.or_else(|| text.split_once(':')) else {
        fail!(Invalid, "`{}` is no button; write `B: A C` or `B->(A,C)`", excerpt(text));
    };
    if list.contains([':', '→']) || list.contains("->") {
        fail!(Invalid, "`{}` holds several buttons; part them with `;`", excerpt(text));
    }
    // A button's name may have spaces, as in `lever 2`; a cell's may not.
    let name = match words(head).collect::<Vec<_>>()[..] {
        [name] => name,
        [_, _, ..] if arrow.is_none() && !head.contains(',') => head.trim(),
        _ => fail!(Invalid, "`{}` needs one name before its cells", excerpt(text)),
    };
    Ok(Entry { name, turns_itself: arrow.is_some(), list, line })
}

fn button<'a>(entry: &Entry<'a>, listed: &HashSet<&str>) -> Result<Button<'a>> {
    let mut steps = terms::parse(entry.list, listed).map_err(|error| error.at(entry.line, ""))?;
    if entry.turns_itself {
        steps.insert(0, Step { cell: entry.name, steps: 1 });
    }
    Ok(Button { name: entry.name, steps, line: entry.line })
}

/// The cells that some button turns, in natural order.
fn infer_cells<'a>(buttons: &[Button<'a>]) -> Result<(Vec<&'a str>, Vec<Message>)> {
    let as_typed =
        names::distinct(buttons.iter().flat_map(|button| &button.steps).map(|step| step.cell));
    let known: HashSet<&str> =
        as_typed.iter().copied().chain(buttons.iter().map(|button| button.name)).collect();
    if let Some(&name) =
        as_typed.iter().find(|name| terms::could_be_steps(name, |name| known.contains(name)))
    {
        let user = buttons.iter().find(|button| button.steps.iter().any(|step| step.cell == name));
        return Err(terms::ambiguous(name).at(user.map_or(1, |button| button.line), ""));
    }
    if let Some(run) = run_together(buttons, &as_typed) {
        fail!(
            Invalid,
            "`{}` looks like several cells run together, or a mask; part the names with spaces, give masks \
             as ⟨matrix⟩, or name every cell in a `cells:` entry",
            excerpt(run)
        );
    }
    let width = buttons[0].steps.len();
    let is_mask = |button: &Button| button.steps.len() == width;
    let repeats =
        |button: &Button| names::distinct(button.steps.iter().map(|step| step.cell)).len() < width;
    let is_numeric =
        as_typed.iter().all(|cell| cell.parse::<usize>().is_ok_and(|number| number < width));
    if is_numeric
        && as_typed.contains(&"0")
        && width > 2
        && buttons.iter().all(is_mask)
        && buttons.iter().any(repeats)
    {
        fail!(
            Invalid,
            "these look like masks or rows of steps; give them as ⟨matrix⟩, or name every cell in a `cells:` entry"
        );
    }

    let cells = names::sorted(&as_typed);
    let mut notes = Vec::new();
    if !names::has_obvious_order(&cells, &as_typed) {
        let order = excerpt(&cells.join(" "));
        notes.push(Message(format!(
            "the cells are in the order {order}; a `cells:` entry in ⟨wiring⟩ sets another"
        )));
    }
    Ok((cells, notes))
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
        |button: &Button| button.steps.iter().filter(|step| step.cell != button.name).count() <= 1;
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
