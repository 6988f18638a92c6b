//! Text for the user that names settings, and leaves their spelling to the front end.
//!
//! In the source, `⟨mod⟩` marks a setting and `⟨mod=3⟩` a setting with a value. Whatever a user
//! typed passes through [`excerpt`] first, so it cannot hold a mark.

use std::fmt;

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
pub(crate) fn plainly(key: &str, value: Option<&str>) -> String {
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
        f.write_str(&self.spelled(plainly))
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

/// A user's text on one line, with nothing that a terminal would obey.
pub fn printable(text: &str) -> String {
    // Line and paragraph separators, and what reorders the text after it.
    let reflows = |c: char| matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.replace(|c: char| c.is_control() && c != '\t' || reflows(c), "\u{fffd}")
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
