//! Messages for the user, and the escaping that makes a user's own text safe to print.
//!
//! A setting is `--mod 3` on the command line, but is spelled otherwise in Python or JSON. So a
//! message only marks it, as `⟨mod⟩` or `⟨mod=3⟩`, and the front end supplies a [`Spelling`].
//! Whatever a user typed passes through [`excerpt`] first, so it cannot hold a mark.

use std::{fmt, io};

/// How a front end writes a setting, given its key and perhaps a value.
///
/// ```
/// let flag: douse::Spelling = |key, value| match value {
///     Some(value) => format!("--{key} {value}"),
///     None => format!("--{key}"),
/// };
/// let error = douse::Puzzle::builder().size(5).reach(2).build().unwrap_err();
/// assert_eq!(error.spelled(flag), "--reach applies only to --rule ring");
/// assert_eq!(error.to_string(), "`reach` applies only to `rule = ring`");
/// ```
pub type Spelling = fn(key: &str, value: Option<&str>) -> String;

/// The library's own [`Spelling`].
pub(crate) fn default_spelling(key: &str, value: Option<&str>) -> String {
    match value {
        Some(value) => format!("`{key} = {value}`"),
        None => format!("`{key}`"),
    }
}

/// A sentence for the user, which may name settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message(pub(crate) String);

impl Message {
    /// The text, with each setting spelled as a front end has it.
    pub fn spelled(&self, spelling: Spelling) -> String {
        let mut text = String::new();
        let mut rest = self.0.as_str();
        while let Some((before, key, value, after)) = split_at_mark(rest) {
            text.extend([before, &spelling(key, value)]);
            rest = after;
        }
        text + rest
    }

    /// The key of the first setting that it names.
    pub(super) fn setting(&self) -> Option<&str> {
        split_at_mark(&self.0).map(|(_, key, _, _)| key)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(default_spelling))
    }
}

/// The text before the first mark, its key and its value, and the text after it.
fn split_at_mark(text: &str) -> Option<(&str, &str, Option<&str>, &str)> {
    let (before, rest) = text.split_once('⟨')?;
    let (mark, after) = rest.split_once('⟩')?;
    Some(match mark.split_once('=') {
        Some((key, value)) => (before, key, Some(value), after),
        None => (before, mark, None, after),
    })
}

/// Whether a terminal would act on a character in place of showing it: a control character, a line
/// or paragraph separator, or a bidirectional override.
fn is_terminal_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{206f}')
}

/// A user's text on one line, with U+FFFD in place of each character that a terminal would act on.
pub fn printable(text: &str) -> String {
    text.replace(|c| c != '\t' && is_terminal_control(c), "\u{fffd}")
}

/// Writes compact JSON, with an escape for each character that a terminal would act on.
pub fn write_json(value: &(impl serde::Serialize + ?Sized), out: impl io::Write) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Escaping))?)
}

struct Escaping;

impl serde_json::ser::Formatter for Escaping {
    fn write_string_fragment<W>(&mut self, out: &mut W, text: &str) -> io::Result<()>
    where
        W: io::Write + ?Sized,
    {
        if text.bytes().all(|byte| byte < 0x7f) {
            return out.write_all(text.as_bytes());
        }
        text.chars().try_for_each(|c| match is_terminal_control(c) {
            true => write!(out, "\\u{:04x}", u32::from(c)),
            false => out.write_all(c.encode_utf8(&mut [0; 4]).as_bytes()),
        })
    }
}

/// The start of a user's text, [printable] and short enough for a message.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 72;
    let mut chars = text.trim().chars();
    let mut shown: String = chars.by_ref().take(SHOWN).collect();
    if chars.next().is_some() {
        shown.push('…');
    }
    printable(&shown).replace('⟨', "<").replace('⟩', ">")
}
