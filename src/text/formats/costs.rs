//! Parses the `costs` setting: a table of whole numbers, one for each button.

use std::sync::Arc;

use super::table::{self, Row};
use crate::general::problem::MAX_PLACES;
use crate::model::{MAX_COST, excerpt, fail};
use crate::text::lex::tokens::{self, is_digits, is_separator, tokens};
use crate::text::meaning::Meaning;
use crate::{Error, Result};

const ADVICE: &str = "write a number for each button, as in 1 9 5/2 2 0";

/// One meaning of the setting, as rows of costs.
pub(crate) type CostsMeaning = Meaning<Arc<[Vec<u64>]>>;

pub(crate) fn meanings(text: &str) -> Result<Vec<CostsMeaning>> {
    let check_limit = |count: usize| {
        if count > MAX_PLACES {
            fail!(TooLarge, "there are more costs than the limit of {MAX_PLACES}");
        }
        Ok(())
    };
    // Numbers alone after a comment mark may be a row.
    let text = table::strip_comments(text, |comment| !comment.contains(char::is_alphabetic))?;
    let rows = table::numeric_rows(&text, ADVICE, &check_limit)?;
    if rows.is_empty() {
        fail!(Invalid, "there are no numbers; {ADVICE}");
    }
    check_limit(rows.iter().flat_map(|row| tokens(row.text)).take(MAX_PLACES + 1).count())?;
    table::meanings(&rows, |rows| {
        rows.iter().map(|row| costs(row).map_err(|error| error.at(row.line, row.text))).collect()
    })
}

fn costs(row: &Row) -> Result<Vec<u64>> {
    if tokens::around_empty_field(row.text.trim_matches(is_separator)).is_some() {
        fail!(Invalid, "a number is missing; type 0 where there is no button");
    }
    tokens(row.text).map(cost).collect()
}

fn cost(token: &str) -> Result<u64> {
    if is_digits(token) && token.len() > 1 && token.starts_with('0') {
        fail!(
            Invalid,
            "`{}` starts with 0; part the costs with spaces, and put no commas inside one",
            excerpt(token)
        );
    }
    if token.strip_suffix(".000").is_some_and(|units| matches!(units.parse(), Ok(1..1000_u16))) {
        fail!(Invalid, "`{}` could be in thousands; write it with no point", excerpt(token));
    }
    let cost = tokens::whole_number(token).and_then(|cost| u64::try_from(cost).ok());
    cost.filter(|&cost| cost <= MAX_COST).ok_or_else(|| {
        Error::invalid(format!("`{}` is not a whole number from 0 to {MAX_COST}", excerpt(token)))
    })
}
