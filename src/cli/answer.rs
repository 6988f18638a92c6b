//! Prints one board's answer, for `solve` and `merge`.

use std::io::Write;

use anyhow::Result;

use super::output::{self, Output};
use crate::{Answer, Entry, Report, Solutions};

/// Prints an answer as JSON, in words with `show`, or otherwise as its count. `all` holds the
/// solutions to list, if any.
pub fn print(
    entry: &Entry,
    answer: &Answer,
    all: Option<&Solutions>,
    [json, show]: [bool; 2],
    out: &mut Output,
) -> Result<()> {
    let report = Report::new(entry, answer)?.coloured(out.is_coloured()).spelled(output::as_flag);
    let report = all.map_or(report, |all| report.with_solutions(all));
    if json {
        report.write_json(&mut *out)?;
    } else if show {
        write!(out, "{report}")?;
    } else {
        write!(out, "{}\n{}", report.line(), report.solutions())?;
    }
    Ok(out.flush()?)
}

/// Describes the bounds of an answer that is not proved. Returns `None` for a proved one.
pub fn describe_bounds(answer: &Answer) -> Option<String> {
    let Answer::Bound(found) = answer else { return None };
    Some(match (answer.left().filter(|left| left.is_bound()), found.left_lower_bound()) {
        (Some(left), Some(lower)) => {
            format!("the fewest cells left are from {lower} to {}", left.presses().unwrap_or(lower))
        }
        _ => format!("the minimum is from {} to {}", found.lower_bound(), found.cost()),
    })
}
