//! One answer, as `solve` and `merge` tell it.

use std::io::Write;

use anyhow::Result;

use super::output::{self, Output};
use crate::{Answer, Entry, Report, Solutions};

/// As JSON, in words, or else as its count.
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

/// What is known of an answer that is not proved.
pub fn range(answer: &Answer) -> Option<String> {
    let Answer::Bound(found) = answer else { return None };
    Some(match (answer.left().filter(|left| left.is_bound()), found.left_lower_bound()) {
        (Some(left), Some(lower)) => {
            format!("the fewest cells left are from {lower} to {}", left.presses().unwrap_or(lower))
        }
        _ => format!("the minimum is from {} to {}", found.lower_bound(), found.cost()),
    })
}
