//! Wirings with names: `B: A -C`, `1: [1, 2]` or `B->(A,C)`.

use std::collections::HashSet;
use std::str::FromStr;
use std::sync::Arc;

use super::names::{Names, check_limit};
use super::{Buttons, indices, shorthands, terms, wired};
use crate::model::{Button, Term, excerpt, fail};
use crate::text::choose::{Odds, choose, list};
use crate::text::lex::remarks::{self, Remark};
use crate::text::lex::tokens::{is_digits, words};
use crate::{Error, Message, Result, Wiring};

const LIST_CELLS: &str = "list the names in a `cells:` entry";

impl FromStr for Wiring {
    type Err = Error;

    /// Buttons are parted by `;` or lines. Cells are in the natural order of their names, unless a
    /// `cells:` entry lists them. Lists of indices, such as `[[0,1],[1,2]]`, are taken too.
    fn from_str(text: &str) -> Result<Self> {
        let wiring = choose("", readings(text, None, usize::MAX)?, &[], &mut Vec::new())?;
        Ok(Arc::unwrap_or_clone(wiring))
    }
}

/// `cells` counts those of lists of indices. There may be `most` buttons, and as many cells.
pub(crate) fn readings(text: &str, cells: Option<usize>, most: usize) -> Result<Vec<Buttons>> {
    if indices::are_lists(text) {
        return indices::readings(text, cells, most);
    }
    let mut comments = Vec::new();
    let usual =
        entries(text, most, Some(&mut comments)).and_then(|entries| spellings(&entries, most));
    if comments.is_empty() {
        return usual;
    }
    // A comment mark can be a name too, or the start of one.
    let named = entries(text, most, None).and_then(|entries| spellings(&entries, most));
    let Some(Ok(named)) = named.into_iter().flatten().next().map(|reading| reading.meaning) else {
        return usual;
    };
    let named = wired(
        Arc::unwrap_or_clone(named),
        format!("having a name `{}`", excerpt(comments[0])),
        LIST_CELLS,
    );
    match usual {
        Ok(mut usual) if comments.into_iter().any(remarks::is_comment_mark) => {
            usual.push(named.with_odds(Odds::Remote));
            Ok(usual)
        }
        usual => list(Ok(named), usual.into_iter().flatten()),
    }
}

/// A button, or the list of the cells, as it was typed.
struct Entry<'a> {
    name: &'a str,
    /// Whether it has an arrow, and so turns the cell of its own name too.
    turns_itself: bool,
    list: &'a str,
    line: u64,
}

fn is_entry(text: &str) -> bool {
    text.contains([':', '→']) || text.contains("->")
}

/// A comment or a rule with no button in it. `#2 A B` is a button that lost its colon.
fn is_remark(text: &str) -> bool {
    let is_numbered =
        text.trim_start().strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_numeric));
    !is_entry(text) && !is_numbered && Remark::of(text).is_some()
}

/// With `comments`, these are left out, and the first word of each is added there.
fn entries<'a>(
    text: &'a str,
    most: usize,
    mut comments: Option<&mut Vec<&'a str>>,
) -> Result<Vec<Entry<'a>>> {
    let first_word = |text: &'a str| text.split_whitespace().next().unwrap_or("");
    let mut entries = Vec::new();
    let mut known = HashSet::new();
    for (line, whole) in (1..).zip(text.lines()) {
        let content = remarks::unfenced(whole).unwrap_or(whole);
        let mark = first_word(content);
        if is_remark(content) || remarks::names_a_language(whole) {
            continue;
        }
        if let Some(comments) =
            comments.as_mut().filter(|_| mark != ";" && remarks::is_comment_mark(mark))
        {
            comments.push(mark);
            continue;
        }
        // A comment after a button ends where the next button starts.
        let mut is_in_comment = false;
        for mut text in content.split([';', '\r']).filter(|text| words(text).next().is_some()) {
            if is_remark(text) || is_in_comment && !is_entry(text) {
                continue;
            }
            let mut splits = remarks::trailing_comments(text);
            let split = splits.find(|split| {
                is_entry(split.0) && remarks::surely_starts_comment(first_word(split.1))
            });
            if let Some((comments, (before, comment))) = comments.as_mut().zip(split) {
                comments.push(first_word(comment));
                (text, is_in_comment) = (before, true);
            }
            let entry = entry(text, line).map_err(|error| error.at(line, ""))?;
            if !known.insert(entry.name) {
                let error = Error::invalid(format!("`{}` is defined twice", excerpt(entry.name)));
                return Err(error.at(line, whole));
            }
            entries.push(entry);
            // One more may list the cells.
            check_limit(entries.len() - 1, most, "buttons")?;
        }
    }
    Ok(entries)
}

fn entry(text: &str, line: u64) -> Result<Entry<'_>> {
    let arrow = text.split_once("->").or_else(|| text.split_once('→'));
    let Some((head, list)) = arrow.or_else(|| text.split_once(':')) else {
        fail!(Invalid, "`{}` is no button; write `B: A C` or `B->(A,C)`", excerpt(text));
    };
    if is_entry(list) {
        fail!(Invalid, "`{}` holds several buttons; part them with `;`", excerpt(text));
    }
    // A button's name may have spaces, as in `lever 2`; a cell's may not.
    let name = match words(head).take(2).collect::<Vec<_>>()[..] {
        [name] => name,
        [_, _] if arrow.is_none() && !head.contains(',') => head.trim(),
        _ => fail!(Invalid, "`{}` needs one name before its cells", excerpt(text)),
    };
    Ok(Entry { name, turns_itself: arrow.is_some(), list, line })
}

/// The readings of entries whose signs and numbers may be steps, or parts of names.
fn spellings(entries: &[Entry], most: usize) -> Result<Vec<Buttons>> {
    let as_names = || wire(entries, false, most).ok().filter(|named| !named.is_listed);
    let signed = match wire(entries, true, most) {
        Ok(signed) => signed,
        Err(error) => {
            let Some(Wired { wiring, .. }) = as_names() else { return Err(error) };
            let steps = shorthands::misspelled_steps(&wiring, error);
            return Ok(vec![wired(wiring, "names with no steps", LIST_CELLS), steps]);
        }
    };
    let mut readings = Vec::new();
    if !signed.is_listed {
        readings.extend(shorthands::suspect(&signed.wiring));
    }
    // `-2` and `+x` make good names, but `-B` does not.
    let is_name =
        |word: &str| word.starts_with('+') || word.strip_prefix('-').is_some_and(is_digits);
    if let Some(name) =
        entries.iter().flat_map(|entry| words(entry.list)).find(|word| is_name(word))
        && let Some(named) = as_names()
    {
        let reading =
            wired(named.wiring, format!("having a cell named `{}`", excerpt(name)), LIST_CELLS);
        readings.push(reading.with_odds(if name.starts_with('+') {
            Odds::Remote
        } else {
            Odds::Fair
        }));
    }
    let mut usual = wired(signed.wiring, "one cell for each name", LIST_CELLS);
    usual.remark = signed.order.map(|order| {
        Message(format!(
            "the cells are in the order {order}; a `cells:` entry in ⟨wiring⟩ sets another"
        ))
    });
    list(Ok(usual), readings)
}

struct Wired {
    wiring: Wiring,
    /// Whether a `cells:` entry lists the cells.
    is_listed: bool,
    /// If not, their order, where it may surprise.
    order: Option<String>,
}

/// Without `has_steps`, every word is a name.
fn wire(entries: &[Entry], has_steps: bool, most: usize) -> Result<Wired> {
    let (lists, buttons): (Vec<&Entry>, Vec<_>) =
        entries.iter().partition(|entry| entry.name.eq_ignore_ascii_case("cells"));
    if buttons.is_empty() {
        fail!(Invalid, "there are no buttons; write them as `A: A B; B: B C`");
    }
    let mut listed = Names::new(most);
    for (index, cell) in lists.last().into_iter().flat_map(|entry| words(entry.list)).enumerate() {
        if listed.add(cell)? != index {
            fail!(Invalid, "`cells:` lists `{}` twice", excerpt(cell));
        }
    }

    let is_listed = !lists.is_empty();
    let mut met = Names::new(most);
    let mut wiring = Wiring::new(0, Vec::new());
    for button in &buttons {
        let mut turned = Vec::new();
        let mut turn = |cell, steps: i32| {
            let number = match listed.get(cell) {
                _ if !is_listed => met.add(cell)?,
                Some(number) => number,
                None if terms::could_be_steps(cell, |name| listed.get(name).is_some()) => {
                    return Err(terms::ambiguous(cell));
                }
                None => fail!(Invalid, "cell `{}` is not in the `cells:` list", excerpt(cell)),
            };
            turned.push(Term::new(number, steps));
            Ok(())
        };
        let own = if button.turns_itself { turn(button.name, 1) } else { Ok(()) };
        let read = own.and_then(|()| match has_steps {
            true => terms::parse(button.list, &listed, turn),
            false => words(button.list).try_for_each(|cell| turn(cell, 1)),
        });
        read.map_err(|error| error.at(button.line, ""))?;
        wiring.buttons.push(Button::List(turned));
        wiring.button_names.push(excerpt(button.name));
    }

    let own: HashSet<&str> = buttons.iter().map(|button| button.name).collect();
    let is_known = |name: &str| met.get(name).is_some() || own.contains(name);
    if let Some(cell) =
        met.as_typed.iter().position(|name| has_steps && terms::could_be_steps(name, is_known))
    {
        let user =
            wiring.buttons.iter().position(|button| button.terms().any(|term| term.cell() == cell));
        return Err(terms::ambiguous(met.as_typed[cell]).at(buttons[user.unwrap_or(0)].line, ""));
    }
    let (mut cells, places) = met.sorted();
    if is_listed {
        cells = listed.as_typed;
    } else {
        let placed = |term: Term| Term::new(places[term.cell()], term.steps);
        wiring.buttons.iter_mut().for_each(|button| *button = button.terms().map(placed).collect());
    }
    wiring.cells = cells.len();
    wiring.cell_names = cells.into_iter().map(excerpt).collect();
    let order = met.surprising_order(&wiring).filter(|_| !is_listed);
    Ok(Wired { wiring, is_listed, order })
}
