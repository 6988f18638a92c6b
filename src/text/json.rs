//! A JSON object that carries a board, and perhaps its own puzzle.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::draft::Form;
use super::settings::{Context, Settings};
use super::symbols::Alphabet;
use super::units::Grammar;
use crate::model::{Layout, excerpt, fail};
use crate::{Entry, Error, Puzzle, Result, Wiring};

/// Most values are kept as text, and go through the same parsers as the flags.
type Field<'a> = Option<&'a RawValue>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Object<'a> {
    #[serde(borrow)]
    board: Field<'a>,
    name: Field<'a>,
    par: Field<'a>,
    presses: Field<'a>,
    buttons: Option<Vec<Vec<usize>>>,
    preset: Field<'a>,
    size: Field<'a>,
    rule: Field<'a>,
    reach: Field<'a>,
    stencil: Field<'a>,
    wrap: Field<'a>,
    #[serde(rename = "mod")]
    modulus: Field<'a>,
    states: Field<'a>,
    on: Field<'a>,
    target: Field<'a>,
    shape: Field<'a>,
    pressable: Field<'a>,
    wiring: Field<'a>,
}

/// A string's contents, or any other value as JSON without needless escapes.
fn text(raw: &RawValue) -> String {
    let decoded = raw.get().starts_with('"') || raw.get().contains('\\');
    match decoded.then(|| serde_json::from_str(raw.get())) {
        Some(Ok(Value::String(text))) => text,
        Some(Ok(value)) => value.to_string(),
        _ => raw.get().strip_suffix(".0").unwrap_or(raw.get()).to_owned(),
    }
}

/// The settings of the last object, which the next is likely to share.
pub(super) type Cache = Option<(Settings, Context)>;

/// Reads an object that starts on `line`. Its keys take the place of the same `flags`.
pub(super) fn parse(json: &str, line: u64, flags: &Settings, cache: &mut Cache) -> Result<Entry> {
    let object: Object = serde_json::from_str(json).map_err(|error| {
        let (message, below) = (error.to_string(), error.line().saturating_sub(1));
        let cause = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
        let cause: String =
            cause.replace("unknown field", "unknown key").chars().take(400).collect();
        let message =
            format!("JSON, column {}: {}", error.column(), cause.replace(char::is_control, "?"));
        Error::invalid(message).at(line + below as u64, json.lines().nth(below).unwrap_or(""))
    })?;
    entry(object, line, flags, cache)
        .map_err(|error| error.at(line, json.lines().next().unwrap_or("")))
}

fn entry(mut object: Object, line: u64, flags: &Settings, cache: &mut Cache) -> Result<Entry> {
    let Some(board) = object.board.map(text) else { fail!(Invalid, "the object has no \"board\"") };
    let mut settings = settings(&object, flags)?;
    if let Some(buttons) = object.buttons.take() {
        if object.wiring.is_some() {
            fail!(Invalid, "\"buttons\" cannot be used with \"wiring\"; drop one of them");
        }
        // The board says how many cells there are.
        let list =
            Grammar { form: Form::Wired, layout: None, ..settings.resolve_grammar()?.grammar };
        let cells = list.parse(&board).map_err(|error| error.within("\"board\""))?.board.len();
        settings.buttons = Some(Wiring::new(cells, buttons));
    }
    let context = match cache.take() {
        Some((known, context)) if known == settings => context,
        _ => settings.resolve()?,
    };
    let (_, context) = cache.insert((settings, context));

    let typed = context.grammar.parse(&board).map_err(|error| error.within("\"board\""))?;
    let puzzle = context.puzzle(&typed)?;
    let presses = object.presses.map(|presses| presses_grammar(&puzzle).parse(&text(presses)));
    let presses = presses.transpose().map_err(|error| error.within("\"presses\""))?;
    let par = |raw| {
        text(raw).parse().map_err(|_| Error::invalid("\"par\" must be a whole number of presses"))
    };
    let par = object.par.map(par).transpose()?;
    let mut entry = Entry::new(puzzle, typed.board);
    (entry.name, entry.par, entry.line) = (object.name.map(text), par, line);
    entry.presses = presses.map(|typed| typed.board);
    Ok(entry)
}

fn presses_grammar(puzzle: &Puzzle) -> Grammar {
    let alphabet = Alphabet { modulus: u8::MAX, states: None, on: None };
    let layout =
        if puzzle.is_wiring() { Layout::List { len: puzzle.slots() } } else { puzzle.layout() };
    Grammar { alphabet, layout: Some(layout), ..puzzle.grammar() }
}

fn settings(object: &Object, flags: &Settings) -> Result<Settings> {
    // A new kind of puzzle drops the flags that described the old kind.
    let rewired = object.buttons.is_some() || object.wiring.is_some() || object.preset.is_some();
    let reruled = rewired || object.rule.is_some() || object.stencil.is_some();
    let restated = object.preset.is_some() || object.modulus.is_some() || object.states.is_some();
    let mut settings = flags.clone();
    settings.values.retain(|&key, _| match key {
        "preset" | "size" | "wrap" | "shape" | "pressable" => !rewired,
        "rule" | "reach" | "stencil" | "wiring" => !reruled,
        "mod" => !restated,
        _ => true,
    });

    let fields = [
        ("preset", object.preset),
        ("size", object.size),
        ("rule", object.rule),
        ("reach", object.reach),
        ("stencil", object.stencil),
        ("wrap", object.wrap),
        ("mod", object.modulus),
        ("states", object.states),
        ("on", object.on),
        ("target", object.target),
        ("shape", object.shape),
        ("pressable", object.pressable),
        ("wiring", object.wiring),
    ];
    for (key, raw) in fields {
        let Some(raw) = raw else { continue };
        let value = text(raw);
        let is_list = raw.get().starts_with(['[', '{']);
        if is_list && matches!(key, "states" | "on" | "wiring") {
            fail!(
                Invalid,
                "\"{key}\" is a string, as its flag takes it, not `{}`",
                excerpt(&value)
            );
        }
        settings = settings
            .set(key, if key == "size" { value.trim_matches(['[', ']']) } else { &value })?;
    }
    Ok(settings)
}
