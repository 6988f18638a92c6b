//! Parses a wiring whose buttons and cells have names: `B: A -C`, `1: [1, 2]` or `B->(A,C)`.

use std::collections::HashSet;
use std::str::FromStr;
use std::sync::Arc;

use super::names::{Names, check_limit};
use super::{WiringMeaning, indices, shorthands, terms, wiring_meaning};
use crate::model::{Term, excerpt, fail};
use crate::text::lex::markup::{self, Markup};
use crate::text::lex::tokens::words;
use crate::text::meaning;
use crate::{Error, Result, Wiring};

impl FromStr for Wiring {
    type Err = Error;

    /// Buttons are separated by `;` or line breaks. Cells are in the natural order of their names,
    /// unless a `cells:` entry lists them. Lists of indices, such as `[[0,1],[1,2]]`, are accepted
    /// too.
    fn from_str(text: &str) -> Result<Self> {
        meaning::unique(meanings(text, None, usize::MAX)?).map(Arc::unwrap_or_clone)
    }
}

/// Every meaning of a wiring with at most `most` buttons and `most` cells. `cells` is the number of
/// cells if it is known, which only lists of indices need.
pub(crate) fn meanings(
    text: &str,
    cells: Option<usize>,
    most: usize,
) -> Result<Vec<WiringMeaning>> {
    if indices::are_lists(text) {
        return indices::meanings(text, cells, most, true);
    }
    let (lists, buttons): (Vec<Definition>, Vec<_>) = definitions(text, most)?
        .into_iter()
        .partition(|definition| definition.name.eq_ignore_ascii_case("cells"));
    if buttons.is_empty() {
        fail!(Invalid, "there are no buttons; write them as `A: A B; B: B C`");
    }
    let names = lists
        .last()
        .map_or(Ok(Names::new(most)), |definition| Names::listed(definition.list, most))?;
    let as_names = |wiring| {
        wiring_meaning(wiring, "one cell for each name", "list the names in a `cells:` entry")
    };
    Ok(match wire(&buttons, &names, true) {
        Ok(wiring) if names.are_listed => vec![as_names(wiring)],
        Ok(wiring) => {
            let others = Vec::from_iter(shorthands::second_meanings(&wiring));
            [as_names(wiring)].into_iter().chain(others).collect()
        }
        Err(error) => match wire(&buttons, &names, false) {
            Ok(wiring) if !names.are_listed => {
                let steps = shorthands::misspelled_steps(&wiring, error);
                vec![steps, as_names(wiring)]
            }
            _ => return Err(error),
        },
    })
}

/// One `name: list` as it was typed. It defines a button, or lists the cells.
struct Definition<'a> {
    name: &'a str,
    /// Whether it has an arrow, and so turns the cell of its own name too.
    turns_itself: bool,
    list: &'a str,
    line: u64,
}

fn is_definition(text: &str) -> bool {
    text.contains([':', '→']) || text.contains("->")
}

/// Whether a text is a comment or a rule, with no button in it. `#2 A B` is not: it is a button
/// that lacks its colon.
fn is_markup(text: &str) -> bool {
    let is_numbered =
        text.trim_start().strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_numeric));
    !is_definition(text) && !is_numbered && Markup::of(text).is_some()
}

/// Splits a wiring into its definitions, and drops the comments.
fn definitions(text: &str, most: usize) -> Result<Vec<Definition<'_>>> {
    let mut definitions = Vec::new();
    let mut known = HashSet::new();
    for (line, whole) in (1..).zip(text.lines()) {
        let content = markup::unfenced(whole).unwrap_or(whole);
        let mark = content.split_whitespace().next().filter(|&mark| mark != ";");
        if is_markup(content)
            || markup::names_a_language(whole)
            || mark.is_some_and(markup::is_comment_mark)
        {
            continue;
        }
        // A comment after a button ends where the next button starts.
        let mut is_in_comment = false;
        for text in content.split([';', '\r']).filter(|text| words(text).next().is_some()) {
            if is_markup(text) || is_in_comment && !is_definition(text) {
                continue;
            }
            let is_mark = |comment: &str| {
                comment.split_whitespace().next().is_some_and(markup::is_comment_mark)
            };
            let split = markup::trailing_comments(text)
                .find(|split| is_definition(split.0) && is_mark(split.1));
            is_in_comment |= split.is_some();
            let definition = definition(split.map_or(text, |split| split.0), line)
                .map_err(|error| error.at(line, ""))?;
            if !known.insert(definition.name) {
                let error =
                    Error::invalid(format!("`{}` is defined twice", excerpt(definition.name)));
                return Err(error.at(line, whole));
            }
            definitions.push(definition);
            // The limit allows one extra definition, for `cells:`.
            check_limit(definitions.len() - 1, most, "buttons")?;
        }
    }
    Ok(definitions)
}

fn definition(text: &str, line: u64) -> Result<Definition<'_>> {
    let arrow = text.split_once("->").or_else(|| text.split_once('→'));
    let Some((head, list)) = arrow.or_else(|| text.split_once(':')) else {
        fail!(Invalid, "`{}` is no button; write `B: A C` or `B->(A,C)`", excerpt(text));
    };
    if is_definition(list) {
        fail!(Invalid, "`{}` holds several buttons; part them with `;`", excerpt(text));
    }
    // A button's name may have spaces, as in `lever 2`; a cell's may not.
    let name = match words(head).take(2).collect::<Vec<_>>()[..] {
        [name] => name,
        [_, _] if arrow.is_none() && !head.contains(',') => head.trim(),
        _ => fail!(Invalid, "`{}` needs one name before its cells", excerpt(text)),
    };
    Ok(Definition { name, turns_itself: arrow.is_some(), list, line })
}

/// Removes a comment with no space after its mark, such as `#note`, from a button's cells. Such a
/// word is a name instead if it is `listed`, or if the first cell has a mark too.
fn without_comment<'a>(list: &'a str, listed: &Names) -> Result<&'a str> {
    let starts_comment =
        |comment: &str| words(comment).next().is_some_and(|word| listed.get(word).is_none());
    let Some((cells, comment)) =
        markup::trailing_comments(list).find(|split| starts_comment(split.1))
    else {
        return Ok(list);
    };
    if words(cells).next().is_some_and(markup::is_comment) {
        return Ok(list);
    }
    if comment[1..].starts_with(char::is_numeric) {
        fail!(
            Invalid,
            "`{}` could be a comment or a name; put a space after the mark, or list the name in a `cells:` entry",
            excerpt(comment)
        );
    }
    Ok(cells)
}

/// Builds the wiring. `listed` has the names from a `cells:` entry, if there is one. Unless
/// `has_steps`, every word is a name, even `-B` or `2*C`.
fn wire<'a>(buttons: &[Definition<'a>], listed: &Names<'a>, has_steps: bool) -> Result<Wiring> {
    let mut names = listed.clone();
    let mut lists: Vec<Vec<Term>> = Vec::new();
    for button in buttons {
        let mut turned = Vec::new();
        let mut turn = |cell, steps: i32| {
            if listed.get(cell).is_none()
                && terms::could_be_steps(cell, |name| listed.get(name).is_some())
            {
                return Err(terms::ambiguous(cell));
            }
            names.number(cell).map(|number| turned.push(Term::new(number, steps)))
        };
        let mut read = || {
            let list = without_comment(button.list, listed)?;
            terms::check_marks(list)?;
            button.turns_itself.then(|| turn(button.name, 1)).transpose()?;
            match has_steps {
                true => terms::parse(list, listed, &mut turn),
                false => words(list).try_for_each(|cell| turn(cell, 1)),
            }
        };
        read().map_err(|error| error.at(button.line, ""))?;
        lists.push(turned);
    }

    let own: HashSet<&str> = buttons.iter().map(|button| button.name).collect();
    let is_known = |name: &str| names.get(name).is_some() || own.contains(name);
    let could_be_steps =
        |name: &&str| has_steps && !names.are_listed && terms::could_be_steps(name, is_known);
    if let Some(cell) = names.as_typed.iter().position(could_be_steps) {
        let user = lists.iter().position(|list| list.iter().any(|term| term.cell() == cell));
        return Err(terms::ambiguous(names.as_typed[cell]).at(buttons[user.unwrap_or(0)].line, ""));
    }
    let mut wiring = names.wire("wiring", |cells, places| {
        let placed = |term: &Term| Term::new(places[term.cell()], term.steps);
        Wiring::of_terms(
            cells,
            lists.iter().map(|list| list.iter().map(placed).collect()).collect(),
        )
    });
    wiring.button_names = buttons.iter().map(|button| excerpt(button.name)).collect();
    Ok(wiring)
}
