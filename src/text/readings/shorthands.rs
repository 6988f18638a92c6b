//! Ways of writing a wiring that douse does not take, and that would pass for names: `ABD`, `110`,
//! `1-3` or `2B`. Each is a rival of the reading as names, which wins if the board fits it alone.

use std::collections::HashSet;

use super::Buttons;
use crate::model::{Button, Term};
use crate::text::lex::tokens::{DASHES, is_digits};
use crate::{Error, Wiring};

/// The rivals of a wiring that has no `cells:` entry.
pub(crate) fn suspect(wiring: &Wiring) -> impl Iterator<Item = Buttons> {
    let rules = [run_together, packed_masks, spaced_masks, ranges];
    rules.map(|rule| rule(wiring)).into_iter().flatten()
}

/// Whether no button turns two cells, its own aside. That is hardly a puzzle.
fn turns_one_cell_each(wiring: &Wiring) -> bool {
    wiring.buttons.iter().zip(&wiring.button_names).all(|(button, own)| {
        button.terms().filter(|term| wiring.cell_names[term.cell()] != *own).count() <= 1
    })
}

/// Whether a suspect name is used twice, as a real name would be.
fn recurs(wiring: &Wiring, is_suspect: impl Fn(&str) -> bool) -> bool {
    let mut seen = HashSet::new();
    let mut cells = wiring.buttons.iter().flat_map(Button::terms).map(Term::cell);
    cells.any(|cell| is_suspect(&wiring.cell_names[cell]) && !seen.insert(cell))
}

/// A name that is all digits, all capitals or all small letters, and no button's.
fn is_run(wiring: &Wiring, name: &str) -> bool {
    let kinds = [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase];
    name.len() > 1
        && kinds.into_iter().any(|kind| name.as_bytes().iter().all(kind))
        && !wiring.button_names.iter().any(|own| own == name)
}

/// `1: ABD; 2: BC`, or `AC` beside the cells `A` and `C`.
fn run_together(wiring: &Wiring) -> Option<Buttons> {
    let names = || wiring.cell_names.iter().map(String::as_str);
    // `10` follows `9`, and `AA` follows `Z`.
    if names().any(|name| ["9", "Z", "z"].contains(&name)) {
        return None;
    }
    let characters: HashSet<char> = names().flat_map(str::chars).collect();
    let are_reused = characters.len() < names().flat_map(str::chars).count()
        && characters.len() <= 2 * wiring.buttons.len();
    let is_word = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.as_bytes().is_sorted()
    };
    let singles: String = names().filter(|name| name.len() == 1).collect();
    let is_of_singles = |name: &str| name.len() > 1 && name.chars().all(|c| singles.contains(c));

    let is_trivial = are_reused && wiring.buttons.len() > 1 && turns_one_cell_each(wiring);
    let is_suspect = |name: &str| is_trivial && !is_word(name) || is_of_singles(name);
    let run = names().find(|name| is_suspect(name) && is_run(wiring, name))?;
    let reading = Buttons::suspected(
        format!("several cells run together in `{run}`"),
        "part the names with spaces, give masks as ⟨matrix⟩, or name every cell in a `cells:` entry",
    );
    Some(
        reading
            .with_cells(characters.len())
            .strong_if(is_trivial || !recurs(wiring, is_of_singles)),
    )
}

fn masks(width: usize) -> Buttons {
    let remedy = "give them as ⟨matrix⟩, or name every cell in a `cells:` entry";
    Buttons::suspected("masks or rows of steps", remedy).with_cells(width)
}

/// `P: 110; Q: 011`.
fn packed_masks(wiring: &Wiring) -> Option<Buttons> {
    let width = wiring.cell_names.first()?.len();
    let is_mask = |name: &String| name.len() == width && is_digits(name);
    (wiring.cell_names.iter().all(is_mask)
        && turns_one_cell_each(wiring)
        && run_together(wiring).is_some())
    .then(|| masks(width).strong_if(true))
}

/// `P: 1 1 0; Q: 0 1 1`.
fn spaced_masks(wiring: &Wiring) -> Option<Buttons> {
    let width = wiring.buttons[0].len();
    let is_step = |name: &String| name.parse().is_ok_and(|steps: usize| steps < width);
    let repeats =
        |button: &Button| button.terms().map(Term::cell).collect::<HashSet<_>>().len() < width;
    let is_masks = width > 2
        && wiring.cell_names.iter().all(is_step)
        && wiring.cell_names.iter().any(|name| name == "0")
        && wiring.buttons.iter().all(|terms| terms.len() == width)
        && wiring.buttons.iter().any(repeats);
    is_masks.then(|| masks(width).strong_if(wiring.cells < width))
}

/// `1-3`, `1..3` or `A-C`, where every name with a dash runs upwards.
fn ranges(wiring: &Wiring) -> Option<Buttons> {
    let value = |end: &str| end.parse().ok().or_else(|| Some(u32::from(end.parse::<char>().ok()?)));
    let ends = |name: &str| {
        let (from, to) = name.split_once("..").or_else(|| name.split_once(DASHES))?;
        Some(
            value(from)
                .zip(value(to))
                .filter(|ends| ends.0 < ends.1 && is_digits(from) == is_digits(to)),
        )
    };
    let name = wiring.cell_names.iter().find(|name| ends(name).is_some())?;
    let spans =
        wiring.cell_names.iter().map(|name| ends(name).unwrap_or(value(name).zip(value(name))));
    let spans: Vec<(u32, u32)> = spans.collect::<Option<_>>()?;
    let cells = spans.iter().map(|span| span.1).max()? - spans.iter().map(|span| span.0).min()?;
    let reading = Buttons::suspected(
        format!("a range of cells in `{name}`"),
        "name each cell, or list such names in a `cells:` entry",
    );
    let cells = cells as usize + 1;
    // If the board cannot tell, they may well be the names of edges.
    Some(reading.with_cells(cells).strong_if(cells != wiring.cells || turns_one_cell_each(wiring)))
}

/// The rival of names such as `2B` or `A-`, which failed with `error` when they were read as steps.
pub(crate) fn misspelled_steps(named: &Wiring, error: Error) -> Buttons {
    let stem = |name: &'_ str| name.trim_matches(|c: char| !c.is_alphabetic()).to_owned();
    let stem_or_name = |name: &String| {
        Some(stem(name)).filter(|stem| !stem.is_empty()).unwrap_or_else(|| name.clone())
    };
    let stems: HashSet<String> = named.cell_names.iter().map(stem_or_name).collect();
    let is_marked = |name: &str| {
        !name.chars().all(char::is_alphanumeric)
            || name.starts_with(char::is_numeric) && !is_digits(name)
    };
    // `A+` is the same as a name or as a step, and `*` alone is no step.
    let is_harmless = |name: &str| {
        !is_marked(name.trim_end_matches('+')) || !name.contains(char::is_alphanumeric)
    };
    let marked = || named.cell_names.iter().filter(|name| is_marked(name));
    let are_harmless = marked().next().is_some() && marked().all(|name| is_harmless(name));
    let is_likely = stems.len() == named.cells || !recurs(named, is_marked);
    let reading = Buttons::new(Err(error), "steps", "write them as -B, 2*C or -2*D");
    reading.with_cells(stems.len()).strong_if(is_likely && !are_harmless)
}
