//! Detects shorthands in a wiring that douse does not support, and that would pass for names of
//! cells: `ABD`, `110`, `1-3` or `2B`.
//!
//! Each becomes a second, unsupported meaning. Unless the board's number of cells rules it out, the
//! wiring is refused, and so is never silently misread.

use std::collections::HashSet;

use super::WiringMeaning;
use crate::Wiring;
use crate::model::{Button, Term};
use crate::text::lex::tokens::{DASHES, is_digits};

/// The second meanings of a wiring that has no `cells:` entry.
pub(crate) fn second_meanings(wiring: &Wiring) -> impl Iterator<Item = WiringMeaning> {
    // If no button turns two other cells, the names hardly make a puzzle. The shorthand is then so
    // likely that no board rules it out.
    let is_trivial = wiring.buttons.iter().zip(&wiring.button_names).all(|(button, own)| {
        button.terms().filter(|term| wiring.cell_names[term.cell()] != *own).count() <= 1
    });
    let found = [run_together(wiring, is_trivial), spaced_masks(wiring), ranges(wiring)];
    let found = found.into_iter().flatten();
    found.map(move |(cells, description, remedy)| {
        WiringMeaning::unsupported((!is_trivial).then_some(cells), &description, remedy)
    })
}

/// The cells that a shorthand would give, what it is, and how to write it instead.
type Shorthand = (usize, String, &'static str);

/// Names or bits with no spaces between: `1: ABD; 2: BC`, `P: 110; Q: 011`, or `AC` next to the
/// cells `A` and `C`.
fn run_together(wiring: &Wiring, is_trivial: bool) -> Option<Shorthand> {
    let names = || wiring.cell_names.iter().map(String::as_str);
    // `10` follows `9`, and `AA` follows `Z`.
    if names().any(|name| ["9", "Z", "z"].contains(&name)) {
        return None;
    }
    let characters: HashSet<char> = names().flat_map(str::chars).collect();
    let are_reused = characters.len() < names().flat_map(str::chars).count()
        && characters.len() <= 2 * wiring.buttons.len();
    let singles: String = names().filter(|name| name.len() == 1).collect();
    let is_run = |name: &&str| {
        let kinds = [u8::is_ascii_digit, u8::is_ascii_uppercase, u8::is_ascii_lowercase];
        let is_word =
            name.starts_with(|c: char| c.is_ascii_lowercase()) && !name.as_bytes().is_sorted();
        name.len() > 1
            && (is_trivial && are_reused && wiring.buttons.len() > 1 && !is_word
                || name.chars().all(|c| singles.contains(c)))
            && kinds.into_iter().any(|kind| name.as_bytes().iter().all(kind))
            && !wiring.button_names.iter().any(|own| own == name)
    };
    let description =
        format!("masks, or several cells run together in `{}`", names().find(is_run)?);
    Some((characters.len(), description, "give masks as ⟨matrix⟩, and part names with spaces"))
}

/// The rows of a matrix, with names: `P: 1 1 0; Q: 0 1 1`.
fn spaced_masks(wiring: &Wiring) -> Option<Shorthand> {
    let width = wiring.width_as_matrix()?;
    let is_step = |name: &String| name.parse().is_ok_and(|steps: usize| steps < width);
    let turns_0 =
        |button: &Button| button.terms().any(|term: Term| wiring.cell_names[term.cell()] == "0");
    (width > 2 && wiring.cell_names.iter().all(is_step) && wiring.buttons.iter().any(turns_0))
        .then(|| (width, "masks or rows of steps".into(), "give them as ⟨matrix⟩"))
}

/// Ranges such as `1-3`, `1..3` or `A-C`, provided that every one of them runs upwards.
fn ranges(wiring: &Wiring) -> Option<Shorthand> {
    let value = |end: &str| end.parse().ok().or_else(|| Some(u32::from(end.parse::<char>().ok()?)));
    let ends = |name: &'_ str| {
        name.split_once("..").or_else(|| name.split_once(DASHES)).map(|(from, to)| {
            value(from)
                .zip(value(to))
                .filter(|ends| ends.0 < ends.1 && is_digits(from) == is_digits(to))
        })
    };
    let name = wiring.cell_names.iter().find(|name| ends(name).is_some())?;
    let spans =
        wiring.cell_names.iter().map(|name| ends(name).unwrap_or(value(name).zip(value(name))));
    let spans: Vec<(u32, u32)> = spans.collect::<Option<_>>()?;
    let cells = spans.iter().map(|span| span.1).max()? - spans.iter().map(|span| span.0).min()?;
    Some((cells as usize + 1, format!("a range of cells in `{name}`"), "name each cell of it"))
}

/// The meaning in which names such as `2B` or `A-` are steps in a notation that douse does not
/// read.
pub(crate) fn misspelled_steps(named: &Wiring, error: crate::Error) -> WiringMeaning {
    fn stem(name: &str) -> &str {
        Some(name.trim_matches(|c: char| !c.is_alphabetic()))
            .filter(|stem| !stem.is_empty())
            .unwrap_or(name)
    }
    let stems: HashSet<&str> = named.cell_names.iter().map(|name| stem(name)).collect();
    let mut steps =
        WiringMeaning::unsupported(Some(stems.len()), "steps", "write them as -B, 2*C or -2*D");
    steps.value = Err(error);
    steps
}
