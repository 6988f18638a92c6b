//! A puzzle described in words: the command's flags, or the keys of a JSON object.

use std::collections::BTreeMap;

use super::context::Context;
use super::lex::lines::{Lines, MAX_LINE};
use super::table::{Read, Setting, TABLE};
use crate::model::fail;
use crate::{Message, Puzzle, Result};

/// Puzzle settings as text, by the names of the command's flags. They need not fix a size, since a
/// [`Reader`](super::Reader) can take that from each board.
///
/// ```
/// let settings = douse::text::Settings::new().set("size", "3x4")?.set("rule", "knight")?;
/// assert_eq!(settings.puzzle()?.cells(), 12);
/// # Ok::<(), douse::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub(super) values: BTreeMap<&'static str, String>,
}

impl Settings {
    /// No settings: plain Lights Out, of each board's own size.
    pub fn new() -> Self {
        Self::default()
    }

    /// The key of every setting.
    pub fn keys() -> impl Iterator<Item = &'static str> {
        TABLE.iter().map(|setting| setting.key)
    }

    /// Sets what the command's puzzle flag of that name does; a flag with no value takes `true` or
    /// `false`. The value is checked when the settings are used. The error for an unknown key lists
    /// them all.
    pub fn set(mut self, key: &str, value: &str) -> Result<Self> {
        self.values.insert(Setting::named(key)?.key, value.to_owned());
        Ok(self)
    }

    /// A setting's value, as its flag would be given it.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.values.get(key).map(String::as_str)
    }

    /// Like [`Self::set`], with the value read from a file, in any encoding that boards can have.
    pub fn set_from(self, key: &str, source: impl std::io::Read) -> Result<Self> {
        let mut lines = Lines::new(source);
        let mut line = String::new();
        let mut text = String::new();
        while lines.read_line(&mut line)? {
            text.extend([&line, "\n"]);
            if text.len() > MAX_LINE {
                fail!(TooLarge, "the file is longer than the limit of {} MiB", MAX_LINE >> 20);
            }
        }
        self.set(key, &text)
    }

    /// Remarks for the user on how the settings are read. A [`Reader`](super::Reader) passes them on
    /// with its first entry.
    pub fn notes(&self) -> Result<Vec<Message>> {
        Ok(self.resolve()?.notes)
    }

    /// Whether the settings fix the size. If not, each board gives its own.
    pub fn has_size(&self) -> Result<bool> {
        Ok(self.resolve()?.grammar.layout.is_some())
    }

    /// The puzzle, if the settings fix its size.
    pub fn puzzle(&self) -> Result<Puzzle> {
        self.resolve()?.build()
    }

    /// These settings, with those of a JSON object in their place. A new kind of puzzle drops what
    /// described the old kind.
    pub(super) fn overlaid(&self, own: Vec<(&'static Setting, String)>) -> Self {
        let mut settings = self.clone();
        for old in TABLE {
            if own.iter().any(|(new, _)| new.replaces.contains(&old.aspect)) {
                settings.values.remove(old.key);
            }
        }
        settings.values.extend(own.into_iter().map(|(new, value)| (new.key, value)));
        settings
    }

    /// Every setting that says how boards are read.
    pub(super) fn resolve_grammar(&self) -> Result<Context> {
        let mut context = Context::new();
        for (setting, text) in self.given() {
            if let Read::Rules(read) = setting.read {
                read(&mut context, text).map_err(|error| error.about(setting.key))?;
            }
        }
        context.settle()?;
        Ok(context)
    }

    pub(super) fn resolve(&self) -> Result<Context> {
        let mut context = self.resolve_grammar()?;
        for (setting, text) in self.given() {
            if let Read::Cells(read) = setting.read {
                read(&mut context, text).map_err(|error| error.about(setting.key))?;
            }
        }
        context.finish()
    }

    fn given(&self) -> impl Iterator<Item = (&'static Setting, &String)> {
        TABLE.iter().filter_map(|setting| Some((setting, self.values.get(setting.key)?)))
    }
}
