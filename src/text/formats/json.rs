//! Parses a JSON object that carries a board, and perhaps its own puzzle.
//!
//! The keys are those of the settings, and their values go through the same parsers as the
//! command's flags.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::indices;
use crate::model::settings::{Setting, Settings, TABLE, Takes};
use crate::model::{Layout, excerpt, fail};
use crate::text::cells::symbols::Alphabet;
use crate::text::context::Context;
use crate::text::lex::tokens::{line_breaks, span, words};
use crate::text::resolve::PendingSettings;
use crate::text::segment::classify::Grammar;
use crate::{Board, Entry, Error, Puzzle, Result, Turns};

/// The keys that describe the entry, and not its puzzle.
const ENTRY_KEYS: [&str; 5] = ["board", "name", "par", "presses", "moves"];

fn known_keys() -> impl Iterator<Item = &'static str> {
    ENTRY_KEYS.into_iter().chain(Settings::keys())
}

/// An object's keys in order, including repeats, with their values as unparsed text.
pub(crate) struct Object<'a>(Vec<(Key<'a>, &'a RawValue)>);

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
    /// Parses an object, and splits off the values of its ignored keys. Those are the keys in its
    /// own `ignore-keys`, or else in `ignored`. Known keys may be in any letter case.
    pub(crate) fn read(
        json: &'a str,
        ignored: &HashSet<String>,
    ) -> serde_json::Result<(Self, Vec<&'a RawValue>)> {
        let mut object: Self = serde_json::from_str(json)?;
        let own = object
            .0
            .iter()
            .find(|(key, raw)| key.0.eq_ignore_ascii_case("ignore-keys") && raw.get() != "null");
        let own = own.map(|(_, raw)| key_set(&joined(raw)));
        let is_ignored =
            |(key, _): &mut (Key, _)| own.as_ref().unwrap_or(ignored).contains(&*key.0);
        let ignored = object.0.extract_if(.., is_ignored).map(|(_, raw)| raw).collect();
        for (Key(key), _) in
            object.0.iter_mut().filter(|(key, _)| key.0.contains(char::is_uppercase))
        {
            if let Some(known) = known_keys().find(|known| known.eq_ignore_ascii_case(key)) {
                *key = known.into();
            }
        }
        Ok((object, ignored))
    }

    /// A key's value. Null is as good as no key.
    pub(crate) fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.0.iter().find(|(own, raw)| own.0 == key && raw.get() != "null").map(|pair| pair.1)
    }

    /// If the object is a pack, with a list of levels and no board: the list's key and its text.
    fn pack(&self) -> Option<(&str, &'a str)> {
        let starts =
            |raw: &str| raw.split_whitespace().flat_map(str::chars).take(3).collect::<String>();
        let is_pack = |raw: &str| ["[{\"", "[[["].contains(&&*starts(raw));
        let mut lists = self.0.iter().map(|(key, raw)| (&*key.0, raw.get()));
        lists.find(|&(key, raw)| {
            self.get("board").is_none() && !known_keys().any(|known| known == key) && is_pack(raw)
        })
    }

    /// The value of the first key that is unknown or repeated, and what is wrong with it.
    fn faulty_key(&self) -> Option<(&'a RawValue, String)> {
        let mut seen = Vec::new();
        for (Key(key), raw) in &self.0 {
            if !known_keys().any(|known| known == key) {
                let known = known_keys().collect::<Vec<_>>().join(", ");
                return Some((
                    raw,
                    format!(
                        "unknown key `{}`; name it in ⟨ignore-keys⟩ if it is the game's own, or choose from {known}",
                        excerpt(key)
                    ),
                ));
            }
            if seen.contains(&key) {
                return Some((raw, format!("duplicate key `{key}`")));
            }
            seen.push(key);
        }
        None
    }

    /// The settings that the object gives, as text.
    pub(crate) fn settings(&self) -> Vec<(&'static Setting, String)> {
        let given = |setting: &'static Setting| {
            Some((setting, as_setting(setting, self.get(setting.key)?)))
        };
        TABLE.iter().filter_map(given).collect()
    }
}

/// The keys in the value of `ignore-keys`.
fn key_set(keys: &str) -> HashSet<String> {
    keys.split(',').map(str::trim).filter(|key| !key.is_empty()).map(str::to_owned).collect()
}

/// A key's value, as the text that its flag would be given.
fn as_setting(setting: &Setting, raw: &RawValue) -> String {
    let is_number = raw.get().starts_with(|c: char| c.is_ascii_digit());
    match setting.takes {
        Takes::Symbols(_) => joined(raw),
        // A number is one value, and the point keeps it from being read as packed cells.
        Takes::Text(_) if is_number && text(raw).len() > 1 => text(raw) + ".",
        _ => text(raw),
    }
}

impl Settings {
    /// The settings of a JSON object that describes a puzzle, and has no board.
    ///
    /// ```
    /// use douse::text::Settings;
    ///
    /// let puzzle = Settings::from_json(r#"{"size": [3, 4], "mod": 5}"#)?.puzzle()?;
    /// assert_eq!(Settings::from_json(&puzzle.to_json())?.puzzle()?, puzzle);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn from_json(json: &str) -> Result<Self> {
        let (object, _) =
            Object::read(json, &HashSet::new()).map_err(|error| malformed(&error, json, 1))?;
        if let Some((_, fault)) = object.faulty_key() {
            return Err(Error::invalid(fault));
        }
        if let Some(key) = ENTRY_KEYS.iter().find(|key| object.get(key).is_some()) {
            fail!(Invalid, "\"{key}\" belongs to a level; leave only the keys of the puzzle");
        }
        Ok(Self::new().overlaid(object.settings()))
    }

    /// Like [`Self::set`], with the value that the key would have in a JSON object.
    ///
    /// ```
    /// let settings = douse::text::Settings::new().set_json("size", "[2, 3]")?;
    /// assert_eq!(settings.set_json("states", r#"["red", "green"]"#)?.puzzle()?.symbol(1), "green");
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn set_json(self, key: &str, json: &str) -> Result<Self> {
        let setting = Setting::named(key)?;
        let raw = serde_json::from_str(json)
            .map_err(|error| Error::invalid(excerpt(&error.to_string())).about(setting.key))?;
        self.set(key, &as_setting(setting, raw))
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

/// [`text`], or the items of a list with commas between.
fn joined(raw: &RawValue) -> String {
    match serde_json::from_str::<Vec<&RawValue>>(raw.get()) {
        Ok(items) => items.into_iter().map(text).collect::<Vec<_>>().join(","),
        Err(_) => text(raw),
    }
}

/// What the objects of one input share.
pub(crate) struct ObjectCache {
    /// The reader's settings, which an object's own keys override.
    pub(crate) flags: Settings,
    /// The keys that those settings say to ignore.
    pub(crate) ignored: HashSet<String>,
    /// The settings of the last object, which the next is likely to share.
    pub(crate) last: Option<(Settings, Context)>,
}

impl ObjectCache {
    pub(crate) fn new(flags: &Settings) -> Self {
        Self {
            flags: flags.clone(),
            ignored: key_set(flags.get("ignore-keys").unwrap_or("")),
            last: None,
        }
    }
}

/// What an object holds.
pub(crate) enum Contents<'a> {
    Entry(Box<Entry>),
    /// A list of levels, and the line on which it starts.
    Pack(&'a str, u64),
}

/// Converts serde's error for `json`, which starts on `line` of the input.
fn malformed(error: &serde_json::Error, json: &str, line: u64) -> Error {
    let (message, below) = (error.to_string(), error.line().saturating_sub(1));
    let cause = message.rsplit_once(" at line ").map_or(&*message, |parts| parts.0);
    Error::invalid(format!("JSON, column {}: {}", error.column(), excerpt(cause)))
        .at(line + below as u64, json.lines().nth(below).unwrap_or(""))
}

/// Reads an object that starts on `line`.
pub(crate) fn parse<'a>(
    json: &'a str,
    line: u64,
    objects: &mut ObjectCache,
) -> Result<Contents<'a>> {
    // An error on one of the object's lines, counted from 0.
    let blame = |error: Error, below: usize| {
        error.at(line + below as u64, json.lines().nth(below).unwrap_or(""))
    };
    let (object, _) =
        Object::read(json, &objects.ignored).map_err(|error| malformed(&error, json, line))?;
    let lines_above = |value: &str| line_breaks(&json[..span(json, value).start]);
    if let Some((key, levels)) = object.pack() {
        let Some((Key(other), _)) =
            object.0.iter().find(|(other, _)| other.0 != key && other.0 != "name")
        else {
            return Ok(Contents::Pack(levels, line + lines_above(levels)));
        };
        let [key, other] = [key, other].map(excerpt);
        let message = format!(
            "`{other}` stands beside the levels under `{key}`; move it into each level, or name it in ⟨ignore-keys⟩"
        );
        return Err(blame(Error::invalid(message), 0));
    }
    if let Some((raw, fault)) = object.faulty_key() {
        return Err(blame(Error::invalid(fault), lines_above(raw.get()) as usize));
    }
    entry(&object, json, objects)
        .map(|entry| Contents::Entry(entry.into()))
        .map_err(|error| blame(error, 0))
}

/// Builds the puzzle and the board of an object whose keys are all known.
fn entry(
    object: &Object,
    json: &str,
    ObjectCache { flags, last: cache, .. }: &mut ObjectCache,
) -> Result<Entry> {
    let Some(board) = object.get("board").map(text) else {
        fail!(Invalid, "the object has no \"board\"")
    };
    let about_board = |error: Error| error.within("\"board\"");
    let mut settings = flags.overlaid(object.settings());
    let count_cells = |pending: &PendingSettings| {
        pending.list_grammar().parse(&board).map(|parsed| parsed.board.len()).map_err(about_board)
    };
    let has_lists =
        ["buttons", "wiring"].iter().filter_map(|key| settings.get(key)).any(indices::are_lists);
    if has_lists && settings.get("size").is_none() {
        // The board says how many cells there are.
        let cells = count_cells(&PendingSettings::without_buttons(&settings)?)?;
        settings.values.insert("size", cells.to_string().into());
    }
    let presses = object.get("presses").map(text);
    // Lists of indices can look like a matrix, but not if douse wrote them. It writes `buttons`
    // first, with no spaces, and then `mod`.
    let is_own_output = json.starts_with("{\"buttons\":[[")
        && object.0.get(1).is_some_and(|(key, _)| key.0 == "mod")
        && settings
            .get("buttons")
            .is_some_and(|lists| lists.contains(|c: char| c > '1' && c <= '9'));
    let solves = |mut context: Context| {
        let Some((presses, parsed)) = presses.as_ref().zip(context.grammar.parse(&board).ok())
        else {
            return is_own_output;
        };
        context.puzzle(&parsed).is_ok_and(|puzzle| {
            let pressed = read_presses(&puzzle, presses)
                .and_then(|presses| puzzle.apply(&parsed.board, &presses));
            pressed.is_ok_and(|pressed| puzzle.is_solved(&pressed))
        })
    };
    let context = match cache.take() {
        Some((known, context)) if known == settings => context,
        _ => {
            let pending = PendingSettings::new(&settings)?;
            let cells = pending.cells_to_look_ahead().and_then(|_| count_cells(&pending).ok());
            pending.resolve(&settings, cells.as_slice(), &solves)?
        }
    };
    let (_, context) = cache.insert((settings, context));

    let parsed = context.grammar.parse(&board).map_err(about_board)?;
    let mut entry = Entry::new(context.puzzle(&parsed)?, parsed.board);
    entry.columns = parsed.columns.filter(|_| entry.puzzle.is_wiring());
    entry.name = object.get("name").map(text);
    if entry.puzzle.has_stops() {
        read_order(object, &mut entry)?;
    } else if object.get("moves").is_some() {
        fail!(
            Invalid,
            "\"moves\" is for a puzzle with ⟨stops⟩; name it in ⟨ignore-keys⟩ if it is the game's own"
        );
    } else if let Some(presses) = presses {
        let presses = read_presses(&entry.puzzle, &presses);
        entry.presses = Some(presses.map_err(|error| error.within("\"presses\""))?);
    }
    if let Some(par) = object.get("par") {
        let Ok(par) = text(par).parse() else { fail!(Invalid, "\"par\" must be a whole number") };
        entry.par = Some(par);
    }
    Ok(entry)
}

/// Parses the solution that a level with stops claims.
fn read_order(object: &Object, entry: &mut Entry) -> Result<()> {
    #[derive(serde::Deserialize)]
    #[serde(untagged)]
    enum Amounts {
        List(Vec<i64>),
        Rows(Vec<Vec<i64>>),
    }
    let Ok(moves) = object.get("moves").map(|raw| serde_json::from_str(raw.get())).transpose()
    else {
        fail!(Invalid, "\"moves\" must be a list of [button, amount], in whole numbers")
    };
    entry.moves = moves;
    entry.net_presses = match object.get("presses").map(|raw| serde_json::from_str(raw.get())) {
        None => None,
        Some(_) if entry.moves.is_none() => fail!(
            Invalid,
            "with ⟨stops⟩ the order matters, so \"presses\" needs \"moves\" beside it"
        ),
        Some(Ok(Amounts::List(amounts))) => Some(amounts),
        Some(Ok(Amounts::Rows(rows))) => Some(rows.concat()),
        Some(Err(_)) => fail!(Invalid, "with ⟨stops⟩, \"presses\" must be a list of whole numbers"),
    };
    Ok(())
}

/// Parses presses, and converts each backward turn to the same turn forward.
fn read_presses(puzzle: &Puzzle, text: &str) -> Result<Board> {
    if puzzle.slots() == 0 && text.chars().all(|c| c.is_whitespace() || "[]".contains(c)) {
        return Ok(Board::filled(0, 0));
    }
    let alphabet = Alphabet::plain(u8::MAX);
    let layout =
        if puzzle.is_wiring() { Layout::List { len: puzzle.slots() } } else { puzzle.layout() };
    let grammar = Grammar { alphabet, layout: Some(layout), ..puzzle.grammar() };
    if puzzle.turns() == Turns::Up {
        return Ok(grammar.parse(text)?.board);
    }

    // Parse the numbers without their signs, and then apply the signs.
    let sizes = grammar.parse(&text.replace('-', ""))?.board;
    let is_back: Vec<bool> = words(text)
        .flat_map(|word| word.split('/'))
        .filter(|word| !word.is_empty())
        .map(|word| word.starts_with('-'))
        .collect();
    if is_back.contains(&true) && is_back.len() != sizes.len() {
        fail!(Invalid, "part signed presses with commas or spaces");
    }
    let modulus = puzzle.modulus();
    let most = if puzzle.turns() == Turns::Both { modulus / 2 } else { modulus - 1 };
    if sizes.ceiling() > most {
        fail!(
            Invalid,
            "with ⟨turns={}⟩, no button needs more than {most} either way",
            puzzle.turns()
        );
    }
    let forward = |(slot, size): (usize, u8)| {
        if is_back.get(slot) == Some(&true) { (modulus - size) % modulus } else { size }
    };
    Ok(sizes.iter().enumerate().map(forward).collect())
}
