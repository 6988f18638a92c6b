//! The line of a level in a pack: `NAME PAR ROWS`, or `PAR ID` for Flip, and perhaps a comment.

use super::flip;
use crate::text::lex::markup;
use crate::text::lex::tokens::span;

/// The name, the par and the board of a line that has the form of a level. The board is not checked.
pub(crate) fn split(line: &str) -> Option<(Option<&str>, u64, &str)> {
    /// The most words before the board.
    const MAX_WORDS: usize = 64;
    let words: Vec<&str> = line.split_whitespace().take(MAX_WORDS).collect();
    let is_board = |&at: &usize| {
        let ends_the_level =
            words.get(at + 1).is_none_or(|next| markup::surely_starts_comment(next));
        let has_par = words[at - 1].parse::<u64>().is_ok();
        has_par && ends_the_level && (at > 1 && words[at].contains('/') || flip::is_id(words[at]))
    };
    let at = (1..words.len()).find(is_board)?;
    // A level that is commented out must not pass for a level with a longer name.
    if markup::is_comment_mark(words[0]) {
        return None;
    }
    // In `easy 3 110 100/000` a slash is missing, and 110 is a row and not the par.
    let first_row = words[at].split('/').next()?;
    let follows_number = at > 2 && words[at - 2].parse::<u64>().is_ok();
    if follows_number && (first_row.is_empty() || first_row.len() == words[at - 1].len()) {
        return None;
    }
    let name = line[..span(line, words[at - 1]).start].trim();
    Some(((at > 1).then_some(name), words[at - 1].parse().ok()?, words[at]))
}
