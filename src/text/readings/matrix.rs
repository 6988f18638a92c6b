//! A matrix of signed whole numbers: a row for each button, and a column for each cell.

use crate::model::{Term, excerpt, fail};
use crate::problem::MAX_WIRED;
use crate::text::cells::brackets;
use crate::text::cells::row::{is_separator, is_space, tokens};
use crate::text::lex::remarks;
use crate::text::segment::doubts;
use crate::{Error, Message, Result, Wiring};

pub(crate) fn parse(text: &str) -> Result<(Wiring, Vec<Message>)> {
    remarks::refuse_spreadsheet_errors(text)?;
    let first = text.lines().find(|line| !is_remark(line)).unwrap_or("");
    let rows = match brackets::start(first) {
        Some(at) => bracketed_rows(text, first.as_ptr().addr() - text.as_ptr().addr() + at)?,
        None => plain_rows(text)?,
    };
    // `110/011` is packed digits, but a bare number in a list never is.
    let is_packed = |(_, row): &(u64, &str)| {
        let digits = row.trim_matches(is_separator);
        digits.len() > 1 && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    let packed = rows.iter().all(is_packed)
        && (brackets::start(first).is_none() || text.contains(['"', '\'']));

    let mut cells = None;
    let mut buttons: Vec<Vec<Term>> = Vec::new();
    for (line, row) in rows {
        let steps = numbers(row, packed).map_err(|error| error.at(line, row))?;
        let cells = *cells.get_or_insert(steps.len());
        if steps.len() != cells {
            let (number, len) = (buttons.len() + 1, steps.len());
            let message = format!(
                "row {number} has {len} numbers, but the first has {cells}; type 0 for no step"
            );
            return Err(Error::invalid(message).at(line, row));
        }
        buttons.push(Wiring::row(&steps));
    }
    let Some(cells) = cells else {
        fail!(Invalid, "there are no rows; write them as 1 -1 0; 0 1 2")
    };
    Ok((Wiring::of_terms(cells, buttons), Vec::new()))
}

/// A line with no numbers: blank, a comment, a fence or a table's border.
fn is_remark(line: &str) -> bool {
    let is_words = remarks::is_comment(line) && line.contains(char::is_alphabetic);
    let is_fence =
        remarks::unfenced(line).is_some_and(|rest| rest.chars().all(char::is_alphabetic));
    line.chars().all(is_separator)
        || is_words
        || is_fence
        || remarks::is_border(line) && !line.contains(char::is_numeric)
}

fn push<'a>(rows: &mut Vec<(u64, &'a str)>, line: u64, row: &'a str) -> Result<()> {
    if rows.len() == MAX_WIRED {
        fail!(TooLarge, "the matrix is past the limit of {MAX_WIRED} rows");
    }
    rows.push((line, row));
    Ok(())
}

/// Each row with its line. `/` parts rows, and so does `;`, unless it is what parts the numbers.
fn plain_rows(text: &str) -> Result<Vec<(u64, &str)>> {
    let mut rows = Vec::new();
    let lines = || (1..).zip(text.lines()).filter(|(_, line)| !is_remark(line));
    if let Some((number, line)) = lines().next().filter(|_| lines().nth(1).is_some())
        && lines().all(|(_, line)| doubts::has_decimal_commas(line, true))
    {
        return Err(doubts::decimal_commas().at(number, line));
    }
    for (number, line) in lines() {
        let parts_rows = line.split(';').any(|group| tokens(group).nth(1).is_some());
        for row in line.split(|c| c == '/' || c == ';' && parts_rows).filter(|row| !is_remark(row))
        {
            push(&mut rows, number, row)?;
        }
    }
    Ok(rows)
}

/// The innermost lists from `start` on, each with its line. A list by itself has rows as plain text
/// does, or as strings.
fn bracketed_rows(text: &str, start: usize) -> Result<Vec<(u64, &str)>> {
    let mut rows = Vec::new();
    let mut line = 1 + text[..start].matches('\n').count() as u64;
    let mut open: Option<(u64, usize)> = None;
    let mut depth = 0_usize;
    let mut deepest = 0;
    for (at, c) in text.char_indices().skip_while(|&(at, _)| at < start) {
        match c {
            '\n' => line += 1,
            '[' | '{' | '(' => {
                if open.is_some_and(|(_, from)| !text[from..at].chars().all(is_separator)) {
                    return Err(Error::invalid("a list mixes numbers with lists").at(line, ""));
                }
                open = Some((line, at + 1));
                depth += 1;
                deepest = deepest.max(depth);
            }
            ']' | '}' | ')' if depth > 0 => {
                if let Some((line, from)) = open.take() {
                    push(&mut rows, line, &text[from..at])?;
                }
                depth -= 1;
            }
            _ if open.is_some() || is_separator(c) => {}
            _ if depth == 0 && brackets::is_tail(text[at..].trim_end()) => break,
            _ => return Err(Error::invalid("expected a row in brackets").at(line, &text[at..])),
        }
    }
    if depth > 0 || deepest > 2 {
        fail!(
            Invalid,
            "expected a list of rows, each a list of numbers, with every bracket closed"
        );
    }
    let [(first, body)] = rows[..] else { return Ok(rows) };
    if body.contains(['"', '\'']) {
        return Ok(body
            .split(['"', '\''])
            .filter(|row| !is_remark(row))
            .map(|row| (first, row))
            .collect());
    }
    if deepest > 1 {
        return Ok(rows);
    }
    Ok(plain_rows(body)?.into_iter().map(|(line, row)| (first + line - 1, row)).collect())
}

fn numbers(row: &str, packed: bool) -> Result<Vec<i32>> {
    let row = row.trim_matches(is_separator);
    let numbers: Vec<i32> = if packed {
        row.bytes().take(MAX_WIRED + 1).map(|digit| i32::from(digit - b'0')).collect()
    } else {
        let delimiter = [';', '|', ',', '\t'].into_iter().find(|&c| row.contains(c));
        if delimiter
            .is_some_and(|delimiter| row.split(delimiter).any(|field| field.chars().all(is_space)))
        {
            fail!(Invalid, "a number is missing; type 0 for no step");
        }
        tokens(row).take(MAX_WIRED + 1).map(number).collect::<Result<_>>()?
    };
    if numbers.len() > MAX_WIRED {
        fail!(TooLarge, "the matrix is past the limit of {MAX_WIRED} columns");
    }
    Ok(numbers)
}

/// A whole number, perhaps written as a float or with a typographic minus.
fn number(token: &str) -> Result<i32> {
    let digits = token.trim_start_matches(['-', '+', '−', '–']);
    if digits.len() > 1
        && digits.starts_with('0')
        && digits.bytes().all(|byte| byte.is_ascii_digit())
    {
        fail!(
            Invalid,
            "`{}` looks like packed digits; part the numbers with spaces, and the rows with /",
            excerpt(token)
        );
    }
    if let Ok(number) = token.parse() {
        return Ok(number);
    }
    match token.replace(['−', '–'], "-").parse::<f64>() {
        Ok(number) if number.fract() == 0.0 && number.abs() <= f64::from(i32::MAX) => {
            Ok(number as i32)
        }
        _ => fail!(
            Invalid,
            "`{}` is not a whole number within ±{}; give only the steps, with no labels",
            excerpt(token),
            i32::MAX
        ),
    }
}
