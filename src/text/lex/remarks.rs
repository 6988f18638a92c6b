//! The shapes of lines that say nothing: comments, rules, table borders and fences.
//!
//! Most of their characters can also be cells, so a shape alone never has a line skipped.

use crate::model::excerpt;
use crate::text::cells::row::is_space;
use crate::{Error, Result};

const COMMENT_MARKS: [&str; 5] = ["#", "//", "%", ";", "--"];
/// The fewest strokes of a rule, as in Markdown.
const MIN_RULE: usize = 3;

pub(crate) fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches(is_space);
    COMMENT_MARKS.iter().any(|mark| line.starts_with(mark))
}

pub(crate) fn is_comment_mark(word: &str) -> bool {
    COMMENT_MARKS.contains(&word)
}

/// An error for each field such as `#REF!` or `#N/A`, whose row would pass for a comment. Spreadsheets
/// translate these, so they are known by their shape.
pub(crate) fn spreadsheet_errors(line: &str) -> impl Iterator<Item = Error> {
    let is_error = |word: &&str| {
        word.starts_with('#')
            && word.contains(char::is_uppercase)
            && !word.contains(char::is_lowercase)
            && (word.ends_with(['!', '?']) || word.starts_with("#N") && word.len() <= 4)
    };
    let fields = line.split([',', ';', '|', '\t', '"']);
    let words = fields.filter_map(|field| field.split_whitespace().next()).filter(is_error);
    words.map(|word| {
        Error::invalid(format!("`{}` is a spreadsheet's error; mend that cell", excerpt(word)))
    })
}

pub(crate) fn refuse_spreadsheet_errors(text: &str) -> Result<()> {
    let mut lines = (1..).zip(text.lines()).filter(|(_, line)| line.contains('#'));
    let first =
        lines.find_map(|(number, line)| Some(spreadsheet_errors(line).next()?.at(number, line)));
    first.map_or(Ok(()), Err)
}

/// The stroke of a rule such as `---`, `=====` or `* * *`, or of an empty comment.
pub(crate) fn rule(line: &str) -> Option<char> {
    let mut strokes = line.chars().filter(|&c| !is_space(c));
    let stroke = strokes.next().filter(|&c| "-=*#~_—─═".contains(c))?;
    let more = strokes.try_fold(0, |count, c| (c == stroke).then_some(count + 1))?;
    (1 + more >= MIN_RULE || stroke == '#').then_some(stroke)
}

/// `|---|:-:|`, `--|--` or `+===+===+`.
pub(crate) fn is_border(line: &str) -> bool {
    line.chars().all(|c| is_space(c) || "-=:|+".contains(c))
        && line.contains(['|', '+'])
        && line.contains(['-', '='])
}

/// A line without the Markdown fences at its ends, if it has any.
pub(crate) fn unfenced(line: &str) -> Option<&str> {
    let line = line.trim_matches(is_space);
    (line.starts_with("```") || line.ends_with("```")).then(|| line.trim_matches('`'))
}
