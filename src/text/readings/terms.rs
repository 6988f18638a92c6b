//! What a button does to a cell, as a wiring spells it: `A`, `-B`, `2*C` or `-2*D`.

use std::collections::HashSet;

use super::names::words;
use crate::Result;
use crate::model::{excerpt, fail};

const MINUS: [char; 3] = ['-', '−', '–'];
const TIMES: [char; 3] = ['*', '×', '·'];

#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub(crate) cell: &'a str,
    pub(crate) steps: i32,
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_sign(c: char) -> bool {
    c == '+' || MINUS.contains(&c)
}

/// The steps of a button's list. A name that is `listed` is always a name.
pub(crate) fn parse<'a>(list: &'a str, listed: &HashSet<&str>) -> Result<Vec<Step<'a>>> {
    check_marks(list)?;
    let mut steps = Vec::new();
    let mut words = words(list).peekable();
    // What stands before a name may be spaced, as in `- 2 * C`.
    let mut factor = None;
    let mut awaits_times = false;
    while let Some(mut rest) = words.next() {
        while !rest.is_empty() {
            let digits = rest.len() - rest.trim_start_matches(|c: char| c.is_ascii_digit()).len();
            let after = if digits == rest.len() {
                words.peek().copied().unwrap_or("")
            } else {
                &rest[digits..]
            };
            if awaits_times {
                rest = rest.strip_prefix(TIMES).unwrap_or(rest);
                awaits_times = false;
            } else if listed.contains(rest)
                && !(digits == rest.len() && after.starts_with(TIMES) && !listed.contains(after))
            {
                steps.push(Step {
                    cell: std::mem::take(&mut rest),
                    steps: factor.take().unwrap_or(1),
                });
            } else if let Some(unsigned) = rest.strip_prefix(is_sign).filter(|_| factor.is_none()) {
                factor = Some(if rest.starts_with('+') { 1 } else { -1 });
                rest = unsigned;
            } else if digits > 0 && after.starts_with(TIMES) {
                let times = rest[..digits]
                    .parse()
                    .ok()
                    .and_then(|times: i32| times.checked_mul(factor.unwrap_or(1)));
                if times.is_none() {
                    fail!(
                        Invalid,
                        "`{}` steps are past the limit of {}",
                        excerpt(&rest[..digits]),
                        i32::MAX
                    );
                }
                factor = times;
                rest = &rest[digits..];
                awaits_times = true;
            } else if rest.starts_with(is_sign) || rest.contains(|c| c == '+' || TIMES.contains(&c))
            {
                return Err(ambiguous(rest));
            } else {
                steps.push(Step {
                    cell: std::mem::take(&mut rest),
                    steps: factor.take().unwrap_or(1),
                });
            }
        }
    }
    if factor.is_some() {
        fail!(Invalid, "`{}` ends in a step with no cell; write steps as -B or 2*C", excerpt(list));
    }
    Ok(steps)
}

/// Refuses `B'` and `B(2)`, whose marks would otherwise only part names.
fn check_marks(list: &str) -> Result<()> {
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
        false => name.strip_suffix(MINUS),
    };
    stem.is_some_and(&known) || name.split_once(MINUS).is_some_and(|(a, b)| known(a) && known(b))
}

pub(crate) fn ambiguous(word: &str) -> crate::Error {
    crate::Error::invalid(format!(
        "`{}` could be steps or a name; write steps as -B, 2*C or -2*D with spaces between, or list the name in a `cells:` entry",
        excerpt(word)
    ))
}
