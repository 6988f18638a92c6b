//! [`Settings`], a puzzle described as pairs of strings. The command's flags and the keys of a JSON
//! object both take this form, so every front end shares one parser and one set of errors.

mod table;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use table::{Notation, Read, TABLE, Value};
pub use table::{Setting, Takes};

use crate::{Preset, Result, Wiring};

/// Puzzle settings as text, by the names of the command's flags. They need not fix a size, since a
/// [`Reader`](crate::text::Reader) can take that from each board.
///
/// ```
/// let settings = douse::text::Settings::new().set("size", "3x4")?.set("rule", "knight")?;
/// assert_eq!(settings.puzzle()?.cells(), 12);
/// # Ok::<(), douse::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// A matrix may be hundreds of megabytes, so copies share their values.
    pub(crate) values: BTreeMap<&'static str, Arc<String>>,
    /// The value of `matrix` or `equations`, if it was given as numbers and not as text.
    pub(crate) matrix: Option<Arc<Wiring>>,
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
    pub fn set(self, key: &str, value: &str) -> Result<Self> {
        self.set_owned(key, value.to_owned())
    }

    /// Like [`Self::set`], with no copy of a long value.
    pub fn set_owned(mut self, key: &str, value: String) -> Result<Self> {
        self.insert(Setting::named(key)?, value);
        Ok(self)
    }

    fn insert(&mut self, setting: &Setting, value: String) {
        self.matrix.take_if(|_| matches!(setting.key, "matrix" | "equations"));
        self.values.insert(setting.key, value.into());
    }

    /// A setting's value, as it would be typed after its flag. It is empty for a matrix that was
    /// given as numbers.
    pub fn get(&self, key: &str) -> Option<&str> {
        self.values.get(key).map(|value| value.as_str())
    }

    /// These settings, overridden by the keys of a JSON object. A key also drops the settings that
    /// it would conflict with: a `wiring` drops a `size`, for example.
    pub(crate) fn overlaid(&self, own: Vec<(&'static Setting, String)>) -> Self {
        let mut settings = self.clone();
        // This preset says nothing of the buttons, so it goes with any others.
        let is_plates = |setting: &Setting, value: &str| {
            setting.key == "preset"
                && value.parse().is_ok_and(|preset: Preset| preset == Preset::Plates)
        };
        for (old, _) in self.given().filter(|&(old, value)| !is_plates(old, value)) {
            if own
                .iter()
                .any(|(new, value)| new.replaces.contains(&old.aspect) && !is_plates(new, value))
            {
                settings.values.remove(old.key);
            }
        }
        own.into_iter().for_each(|(new, value)| settings.insert(new, value));
        settings
    }

    /// The settings that have a value, in the table's order.
    pub(crate) fn given(&self) -> impl Iterator<Item = (&'static Setting, &str)> {
        TABLE.iter().filter_map(|setting| Some((setting, self.get(setting.key)?)))
    }
}
