//! Parses the terms of a button, each a cell and the steps that it turns: `A`, `-B`, `2*C` or
//! `-2*D`.

use super::names::Names;
use crate::model::{excerpt, fail};
use crate::text::lex::brackets::OPENERS;
use crate::text::lex::tokens::{DASHES, is_bracket, is_digits, words};
use crate::{Error, Result};

const TIMES: [char; 3] = ['*', '×', '·'];

fn is_sign(c: char) -> bool {
    c == '+' || DASHES.contains(&c)
}

/// Calls `turn` with each cell in a button's list, and its steps. A word that is `listed` is always
/// a name, even if it looks like steps.
pub(crate) fn parse<'a>(
    list: &'a str,
    listed: &Names,
    mut turn: impl FnMut(&'a str, i32) -> Result<()>,
) -> Result<()> {
    let is_listed = |name: &str| listed.get(name).is_some();
    let mut words =
        words(list).filter(|&word| is_listed(word) || !["|", "/"].contains(&word)).peekable();
    // The sign and the factor may be words of their own, as in `- 2 * C`.
    let mut factor = None;
    let mut awaits_times = false;
    while let Some(mut rest) = words.next() {
        while !rest.is_empty() {
            let (digits, tail) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
            let after = if tail.is_empty() { words.peek().copied().unwrap_or("") } else { tail };
            let multiplies = !digits.is_empty() && after.starts_with(TIMES);
            let is_name = is_listed(rest) && !(multiplies && tail.is_empty() && !is_listed(after));
            let unsigned = rest.strip_prefix(is_sign).filter(|_| factor.is_none());
            if std::mem::take(&mut awaits_times) {
                rest = rest.strip_prefix(TIMES).unwrap_or(rest);
            } else if let Some(unsigned) = unsigned.filter(|_| !is_name) {
                factor = Some(if rest.starts_with('+') { 1 } else { -1 });
                rest = unsigned;
            } else if multiplies && !is_name {
                factor = digits
                    .parse()
                    .ok()
                    .and_then(|times: i32| times.checked_mul(factor.unwrap_or(1)));
                if factor.is_none() {
                    fail!(
                        Invalid,
                        "`{}` steps are past the limit of {}",
                        excerpt(digits),
                        i32::MAX
                    );
                }
                (rest, awaits_times) = (tail, true);
            } else if !is_name
                && (rest.starts_with(is_sign) || rest.contains('+') || rest.contains(TIMES))
            {
                return Err(ambiguous(rest));
            } else {
                turn(std::mem::take(&mut rest), factor.take().unwrap_or(1))?;
            }
        }
    }
    if factor.is_some() {
        fail!(Invalid, "`{}` ends in a step with no cell; write steps as -B or 2*C", excerpt(list));
    }
    Ok(())
}

/// Refuses `B'`, `B(2)` and `((0, 1), (2))`. Their primes and brackets mean something, but would be
/// skipped as separators.
pub(crate) fn check_marks(list: &str) -> Result<()> {
    let groups = || list.split(OPENERS).skip(1).filter_map(|group| group.split(is_bracket).next());
    if groups().count() > 1 && groups().any(|group| words(group).count() > 1) {
        fail!(
            Invalid,
            "`{}` has groups in brackets; list the cells with none, write steps as -B or 2*C, and a cell (0, 1) as 0_1",
            excerpt(list)
        );
    }
    for word in list.split(|c: char| c.is_whitespace() || c == ',') {
        let word = word.trim_start_matches(['[', '(', '{']);
        let has_prime = word.contains('\'') && !word.starts_with('\'');
        let in_brackets = word
            .split_once('(')
            .map(|(_, rest)| rest.trim_matches(|c| is_sign(c) || ")]}".contains(c)));
        if has_prime || in_brackets.is_some_and(is_digits) {
            return Err(ambiguous(word));
        }
    }
    Ok(())
}

/// Whether a name is also a way to write steps of a `known` cell, as `2B`, `Bx2`, `B-` and `A-B` are.
pub(crate) fn could_be_steps(name: &str, known: impl Fn(&str) -> bool) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let after_count = name.trim_start_matches(is_digit);
    if after_count.len() < name.len() && !after_count.is_empty() {
        return known(after_count)
            || after_count
                .strip_prefix(['x', 'X', '.'])
                .is_some_and(|cell| known(cell) && !is_digits(cell));
    }
    let before_count = name.trim_end_matches(is_digit);
    let stem = match before_count.len() < name.len() {
        true => before_count.strip_suffix(['x', '^', '=', '-', '−', '–']),
        false => name.strip_suffix(DASHES),
    };
    stem.is_some_and(&known) || name.split_once(DASHES).is_some_and(|(a, b)| known(a) && known(b))
}

pub(crate) fn ambiguous(word: &str) -> Error {
    Error::invalid(format!(
        "`{}` could be steps or a name; write steps as -B, 2*C or -2*D with spaces between, or list the name in a `cells:` entry",
        excerpt(word)
    ))
}
