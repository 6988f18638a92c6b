//! A JSON object that carries a board, and perhaps its own puzzle.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::context::Context;
use super::draft::Form;
use super::settings::Settings;
use super::symbols::Alphabet;
use super::table::{Setting, TABLE, Takes};
use super::units::Grammar;
use crate::model::{Layout, excerpt, fail};
use crate::{Entry, Error, Puzzle, Result};

/// The keys that describe the entry, and not its puzzle.
const ENTRY_KEYS: [&str; 4] = ["board", "name", "par", "presses"];

/// An object's keys in order, repeats too. Values stay text, for the same parsers as the flags.
struct Object<'a>(Vec<(Key<'a>, &'a RawValue)>);

#[derive(serde::Deserialize)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'a> Deserialize<'a> for Object<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Object<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(pair) = map.next_entry()? {
            self.0.push(pair);
        }
        Ok(self)
    }
}

impl<'a> Object<'a> {
    /// A key's value. Null is as good as no key.
    fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.0.iter().find(|(own, raw)| own.0 == key && raw.get() != "null").map(|pair| pair.1)
    }

    /// The value of the first key that is unknown or repeated, and what is wrong with it.
    fn faulty_key(&self) -> Option<(&'a RawValue, String)> {
        let known = || ENTRY_KEYS.into_iter().chain(TABLE.iter().map(|setting| setting.key));
        let mut seen = Vec::new();
        for (Key(key), raw) in &self.0 {
            if !known().any(|known| known == key) {
                let known = known().collect::<Vec<_>>().join(", ");
                return Some((raw, format!("unknown key `{}`; choose from {known}", excerpt(key))));
            }
            if seen.contains(&key) {
                return Some((raw, format!("duplicate key `{key}`")));
            }
            seen.push(key);
        }
        None
    }

    fn settings(&self) -> Result<Vec<(&'static Setting, String)>> {
        let mut settings = Vec::new();
        for setting in TABLE {
            let Some(raw) = self.get(setting.key) else { continue };
            if matches!(setting.takes, Takes::Symbols(_)) && raw.get().starts_with(['[', '{']) {
                fail!(Invalid, "\"{}\" is a string, not `{}`", setting.key, excerpt(raw.get()));
            }
            let mut value = text(raw);
            if matches!(setting.takes, Takes::Text(_))
                && value.len() > 1
                && raw.get().starts_with(|c: char| c.is_ascii_digit())
            {
                // A number is one value, and the point keeps it from being read as packed cells.
                value.push('.');
            }
            settings.push((setting, value));
        }
        Ok(settings)
    }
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
    // An error on one of the object's lines, counted from 0.
    let blame = |error: Error, below: usize| {
        error.at(line + below as u64, json.lines().nth(below).unwrap_or(""))
    };
    let object: Object = serde_json::from_str(json).map_err(|error| {
        let message = error.to_string();
        let cause = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
        let message = format!("JSON, column {}: {}", error.column(), excerpt(cause));
        blame(Error::invalid(message), error.line().saturating_sub(1))
    })?;
    if let Some((raw, fault)) = object.faulty_key() {
        let offset = raw.get().as_ptr().addr() - json.as_ptr().addr();
        return Err(blame(Error::invalid(fault), json[..offset].matches('\n').count()));
    }
    entry(&object, flags, cache).map_err(|error| blame(error, 0))
}

fn entry(object: &Object, flags: &Settings, cache: &mut Cache) -> Result<Entry> {
    let Some(board) = object.get("board").map(text) else {
        fail!(Invalid, "the object has no \"board\"")
    };
    let about_board = |error: Error| error.within("\"board\"");
    let mut settings = flags.overlaid(object.settings()?);
    if object.get("buttons").is_some() && object.get("size").is_none() {
        // The board says how many cells there are.
        let mut unwired = settings.clone();
        unwired.values.remove("buttons");
        let list =
            Grammar { form: Form::Wired, layout: None, ..unwired.resolve_grammar()?.grammar };
        let cells = list.parse(&board).map_err(about_board)?.board.len();
        settings.values.insert("size", cells.to_string());
    }
    let context = match cache.take() {
        Some((known, context)) if known == settings => context,
        _ => settings.resolve()?,
    };
    let (_, context) = cache.insert((settings, context));

    let typed = context.grammar.parse(&board).map_err(about_board)?;
    let mut entry = Entry::new(context.puzzle(&typed)?, typed.board);
    entry.notes.append(&mut context.notes);
    entry.name = object.get("name").map(text);
    if let Some(presses) = object.get("presses") {
        let typed = presses_grammar(&entry.puzzle).parse(&text(presses));
        entry.presses = Some(typed.map_err(|error| error.within("\"presses\""))?.board);
    }
    if let Some(par) = object.get("par") {
        let Ok(par) = text(par).parse() else {
            fail!(Invalid, "\"par\" must be a whole number of presses")
        };
        entry.par = Some(par);
    }
    Ok(entry)
}

fn presses_grammar(puzzle: &Puzzle) -> Grammar {
    let alphabet = Alphabet::plain(u8::MAX);
    let layout =
        if puzzle.is_wiring() { Layout::List { len: puzzle.slots() } } else { puzzle.layout() };
    Grammar { alphabet, layout: Some(layout), ..puzzle.grammar() }
}
