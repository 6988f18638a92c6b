//! Recognises lines that hold no data: comments, horizontal rules, table borders and Markdown
//! fences.
//!
//! Most of their characters can also be cells: `###` is a row too. So these functions only report a
//! line's form, and the caller decides whether to skip it.

use super::tokens::{is_separator, is_space, span};
use crate::Error;
use crate::model::excerpt;

/// What starts a comment line. The first three also start a comment after other text.
const COMMENT_MARKS: [&str; 5] = ["#", "//", "%", ";", "--"];
/// A horizontal rule repeats its character at least this often, as in Markdown.
const MIN_RULE: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Markup {
    /// `|---|:-:|`, `--|--` or `+===+===+`.
    Border,
    /// A horizontal rule such as `---`, `=====` or `* * *`, or a lone `#`. It holds the repeated
    /// character, which is called the *stroke*.
    Rule(char),
    Comment,
}

impl Markup {
    pub(crate) fn of(line: &str) -> Option<Self> {
        let is_border = line.chars().all(|c| is_space(c) || "-=:|+".contains(c))
            && line.contains(['|', '+'])
            && line.contains(['-', '=']);
        let comment = || is_comment(line).then_some(Self::Comment);
        is_border.then_some(Self::Border).or_else(|| rule(line).map(Self::Rule)).or_else(comment)
    }
}

fn rule(line: &str) -> Option<char> {
    let mut strokes = line.chars().filter(|&c| !is_space(c));
    let stroke = strokes.next().filter(|&c| "-=*#~_—".contains(c))?;
    let more = strokes.try_fold(0, |count, c| (c == stroke).then_some(count + 1))?;
    (1 + more >= MIN_RULE || stroke == '#').then_some(stroke)
}

/// Whether a line is the border that Markdown puts under a table's header.
pub(crate) fn underlines(line: &str) -> bool {
    Markup::of(line) == Some(Markup::Border) && !line.contains('+')
}

pub(crate) fn is_comment(line: &str) -> bool {
    let line = line.trim_start_matches(is_space);
    // `;A;B` is a header with an empty corner.
    let is_row =
        line.starts_with(';') && !line.starts_with("; ") && line.trim_matches(';').contains(';');
    !is_row && COMMENT_MARKS.iter().any(|mark| line.starts_with(mark))
}

pub(crate) fn is_comment_mark(word: &str) -> bool {
    COMMENT_MARKS.contains(&word)
}

/// Whether a word can only start a comment: a lone mark, or the likes of `#hard`. `#O#` and `#2`
/// may be cells or a name.
pub(crate) fn surely_starts_comment(word: &str) -> bool {
    let is_worded = || {
        word.chars().skip(1).all(|c| c.is_ascii_lowercase())
            && word.contains(|c: char| !"#ox".contains(c))
    };
    is_comment_mark(word) || is_comment(word) && is_worded()
}

/// Each way to split a line into some text and a comment after it, the longest comment first.
pub(crate) fn trailing_comments(line: &str) -> impl Iterator<Item = (&str, &str)> {
    let may_have_one = memchr::memchr3(b'#', b'/', b'%', line.as_bytes()).is_some();
    let words = line[..if may_have_one { line.len() } else { 0 }].split_whitespace().skip(1);
    let marks = words.filter(|word| COMMENT_MARKS[..3].iter().any(|mark| word.starts_with(mark)));
    marks.map(|mark| line.split_at(span(line, mark).start))
}

/// A line without the Markdown fences at its ends, if it has any.
pub(crate) fn unfenced(line: &str) -> Option<&str> {
    let line = line.trim_matches(is_space);
    (line.starts_with("```") || line.ends_with("```")).then(|| line.trim_matches('`'))
}

/// Replaces box-drawing characters with `|`, `-` and `+`, unless they are symbols for cells.
pub(crate) fn without_box_drawing(line: &str, is_cell: impl Fn(char) -> bool) -> String {
    let plain = |c: char| match c {
        _ if !('─'..='╿').contains(&c) || is_cell(c) => c,
        '│' | '┃' | '║' | '┆' | '┊' | '╎' => '|',
        '─' | '━' | '═' | '╌' | '┄' => '-',
        _ => '+',
    };
    line.chars().map(plain).collect()
}

/// Whether a line opens a Markdown fence, and names its language.
pub(crate) fn names_a_language(line: &str) -> bool {
    let language = line.trim_matches(is_space).strip_prefix("```");
    language.is_some_and(|word| word.chars().all(|c| c.is_ascii_lowercase() || c == '+'))
}

/// Whether a line is a spreadsheet's `sep=;`.
pub(crate) fn names_a_separator(line: &str) -> bool {
    line.trim_matches(is_separator) == "sep="
}

/// An error for each field such as `#REF!` or `#N/A`, which would make its row pass for a comment.
/// Spreadsheets translate these words, so they are recognised by their shape.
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
