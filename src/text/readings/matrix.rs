//! A matrix of signed whole numbers: a row for each button, and a column for each cell.

use std::sync::Arc;

use super::names::check_limit;
use super::{Buttons, wired};
use crate::model::{Button, Size, excerpt, fail};
use crate::problem::{MAX_LINKS, max_wired};
use crate::settings::Settings;
use crate::text::choose::{Odds, list};
use crate::text::lex::tokens::{
    self, DASHES, ROW_MARKS, is_digits, is_parted, is_separator, tokens,
};
use crate::text::lex::{labels, size};
use crate::text::segment::table::{self, Row};
use crate::{Error, ErrorKind, Message, Result, Wiring};

const ADVICE: &str = "write a row for each button, with a step for each cell";
/// Nested lists have no header and no packed digits.
const AS_LISTS: &str = "write the rows as lists in a list";

pub(crate) fn readings(text: &str, modulus: u8) -> Result<Vec<Buttons>> {
    if text.trim_start_matches(is_separator).starts_with("%%MatrixMarket") {
        fail!(Invalid, "this is a Matrix Market file, which lists entries; {ADVICE}");
    }
    // Numbers alone after a comment mark may be a row.
    let text = table::uncommented(text, |comment| !comment.contains(char::is_alphabetic))?;
    let most = max_wired(modulus);
    let rows = table::of_numbers(&text, ADVICE, &|rows| check_limit(rows, most, "rows"))?;
    let usual = parse(&rows, most);
    let rivals = match &rows[..] {
        [] => fail!(Invalid, "there are no rows; write them as 1 -1 0; 0 1 2"),
        [only] => vec![packed_rows(*only, modulus), barred_rows(*only, most)],
        [first, below @ ..] => {
            vec![headed(*first, below, most), entries(*first, below), numbered_rows(&rows)]
        }
    };
    let sense = if rows.len() == 1 { "one button" } else { "a button in every row" };
    list(usual.map(|wiring| wired(wiring, sense, AS_LISTS)), rivals.into_iter().flatten())
}

fn too_many_links() -> Error {
    let message = format!("the buttons reach more cells in all than the limit of {MAX_LINKS}");
    Error::new(ErrorKind::TooLarge, message)
}

impl Settings {
    /// Sets `matrix` from numbers, which is far quicker and smaller than from text. `row` is given each
    /// button's index, and fills in its steps for each cell.
    ///
    /// A matrix that is too large at every modulus is refused as soon as that shows.
    ///
    /// ```
    /// let rows = [[1, -1, 0], [0, 2, 1]];
    /// let settings = douse::text::Settings::new().set("mod", "4")?;
    /// let settings = settings.set_matrix(2, 3, |button, steps| steps.copy_from_slice(&rows[button]))?;
    /// assert_eq!(settings.puzzle()?.reached(0), [(0, 1), (1, 3)]);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn set_matrix(
        self,
        buttons: usize,
        cells: usize,
        mut row: impl FnMut(usize, &mut [i32]),
    ) -> Result<Self> {
        check_sides(buttons, cells, 2).map_err(|error| error.about("matrix"))?;
        let (mut steps, mut links) = (vec![0; cells], 0);
        let button = |index: usize| {
            row(index, &mut steps);
            let button = Button::of_row(&steps);
            links += button.len();
            if links > MAX_LINKS { Err(too_many_links().about("matrix")) } else { Ok(button) }
        };
        let wiring = Wiring::of_terms(cells, (0..buttons).map(button).collect::<Result<_>>()?);
        Ok(Self { matrix: Some(wiring.into()), ..self.set("matrix", "")? })
    }
}

fn check_sides(buttons: usize, cells: usize, modulus: u8) -> Result<()> {
    check_limit(buttons, max_wired(modulus), "rows")?;
    check_limit(cells, max_wired(modulus), "columns")
}

/// A matrix that came as numbers has one reading.
pub(crate) fn given(wiring: &Arc<Wiring>, modulus: u8) -> Result<Vec<Buttons>> {
    check_sides(wiring.buttons.len(), wiring.cells, modulus)?;
    Ok(vec![
        Buttons::new(Ok(Arc::clone(wiring)), "a button in every row", "").with_cells(wiring.cells),
    ])
}

fn is_packed(token: &str) -> bool {
    token.len() > 1 && is_digits(token)
}

fn parse(rows: &[Row], most: usize) -> Result<Wiring> {
    check_limit(rows.len(), most, "rows")?;
    // `110/011` is packed digits, but a bare number in a list never is.
    let packed =
        rows.iter().all(|row| row.depth == 0 && is_packed(row.text.trim_matches(is_separator)));
    let turns = |row: &Row| row.text.bytes().filter(|byte| (b'1'..=b'9').contains(byte)).count();
    if packed && rows.iter().map(turns).sum::<usize>() > MAX_LINKS {
        return Err(too_many_links());
    }

    let mut wiring = Wiring::new(0, Vec::new());
    for (index, row) in rows.iter().enumerate() {
        let blame = |message: String| Error::invalid(message).at(row.line, row.text);
        let steps =
            numbers(row.text, packed, most).map_err(|error| error.at(row.line, row.text))?;
        let (number, len) = (index + 1, steps.len());
        if index == 0 {
            wiring.cells = len;
        } else if len == wiring.cells + 1 && labels::numbers_the_columns(rows[0].text) {
            return Err(blame(labels::LABELS.into()));
        } else if len != wiring.cells {
            let first = wiring.cells;
            return Err(blame(format!(
                "row {number} has {len} numbers, but the first has {first}; type 0 for no step"
            )));
        } else if row.depth == 0 && tokens::margin(row.text) != tokens::margin(rows[0].text) {
            return Err(blame(format!(
                "row {number} starts in another column than the first; type 0 for no step"
            )));
        }
        wiring.buttons.push(Button::of_row(&steps));
    }
    Ok(wiring)
}

fn numbers(row: &str, packed: bool, most: usize) -> Result<Vec<i32>> {
    let row = row.trim_matches(is_separator);
    let numbers: Vec<i32> = if packed {
        row.bytes().take(most + 1).map(|digit| i32::from(digit - b'0')).collect()
    } else if let Some(numbers) = plain_numbers(row, most) {
        numbers
    } else if !row.is_empty() && tokens::around_empty_field(row).is_some() {
        fail!(Invalid, "a number is missing; type 0 for no step");
    } else {
        tokens(row).take(most + 1).map(number).collect::<Result<_>>()?
    };
    check_limit(numbers.len(), most, "columns").map(|()| numbers)
}

/// A row as a program writes it, read with no branch on its bytes: integers, each followed by spaces
/// or by a delimiter, or by both. `None` for any other row, right or wrong.
fn plain_numbers(row: &str, most: usize) -> Option<Vec<i32>> {
    /// Below this, one more digit cannot overflow.
    const SMALL: i32 = 1 << 27;
    (row.len() <= 16 * most).then_some(())?;
    let bytes = [b" ", row.as_bytes(), b" "].concat();
    let fits = |((&before, &byte), &after): ((&u8, &u8), &u8)| {
        let (follows, leads) = (before.is_ascii_digit(), after.is_ascii_digit());
        let is_delimiter = (byte == b',') | (byte == b'\t') | (byte == b';') | (byte == b'|');
        let is_digit = byte.is_ascii_digit() & ((byte != b'0') | follows | !leads);
        is_digit | (byte == b' ') | is_delimiter & follows | (byte == b'-') & !follows & leads
    };
    let windows = bytes.iter().zip(&bytes[1..]).zip(&bytes[2..]);
    windows.fold(true, |all, window| all & fits(window)).then_some(())?;

    let mut numbers = vec![0; bytes.len() / 2 + 1];
    // `sign` and `inside` are masks. A number is stored again and again until it ends.
    let (mut len, mut value, mut sign, mut inside, mut seen) = (0, 0_i32, 0, 0, 0);
    for &byte in &bytes[1..] {
        let is_digit = -i32::from(byte.is_ascii_digit());
        numbers[len] = (value ^ sign).wrapping_sub(sign);
        len += (inside & !is_digit & 1) as usize;
        value = value.wrapping_mul(10).wrapping_add(i32::from(byte & 15)) & is_digit;
        sign = sign & is_digit | -i32::from(byte == b'-');
        (inside, seen) = (is_digit, seen | value);
    }
    numbers.truncate(len.min(most + 1));
    (0..SMALL).contains(&seen).then_some(numbers)
}

fn number(token: &str) -> Result<i32> {
    if let &[digit @ b'0'..=b'9'] = token.as_bytes() {
        return Ok(i32::from(digit - b'0'));
    }
    let digits = token.trim_start_matches(DASHES).trim_start_matches('+');
    if is_packed(digits) && digits.starts_with('0') {
        fail!(
            Invalid,
            "`{}` looks like packed digits; part the numbers with spaces, and the rows with /",
            excerpt(token)
        );
    }
    tokens::whole_number(token).ok_or_else(|| {
        Error::invalid(format!(
            "`{}` is not a whole number within ±{}; give only the steps, with no labels",
            excerpt(token),
            i32::MAX
        ))
    })
}

/// `110 111 101`. Steps that the modulus does not need count against one button.
fn packed_rows(only: Row, modulus: u8) -> Option<Buttons> {
    let parts = tokens(only.text);
    (only.depth < 2 && is_parted(only.text) && parts.clone().all(is_packed)).then_some(())?;
    let most = max_wired(modulus);
    let rows: Vec<Row> = parts.take(most + 1).map(|text| Row { text, depth: 0, ..only }).collect();
    let are_states =
        rows.iter().flat_map(|row| row.text.bytes()).all(|digit| digit - b'0' < modulus);
    let is_step = |row: &Row| row.text.parse().is_ok_and(|steps: u8| steps < modulus);
    let reading = wired(parse(&rows, most).ok()?, "rows of packed digits", "part the rows with /");
    Some(match are_states {
        true => reading.strong_if(!rows.iter().all(is_step)),
        false => reading.with_odds(Odds::Remote),
    })
}

/// `1 1 0 | 0 1 1`, where bars part rows as they do in a board.
fn barred_rows(only: Row, most: usize) -> Option<Buttons> {
    let parts = tokens::rows_of(only.text.trim_matches(is_separator), &ROW_MARKS).take(most + 1);
    let rows: Vec<Row> = parts.map(|text| Row { text, ..only }).collect();
    (only.depth < 2 && rows.len() > 1).then_some(())?;
    let wiring = parse(&rows, most).ok()?;
    Some(wired(wiring, "rows between bars", "part the rows with /").with_odds(Odds::Strong))
}

/// A first row that is a size line, or that labels the columns.
fn headed(first: Row, below: &[Row], most: usize) -> Option<Buttons> {
    let labels = tokens(first.text);
    let width = labels.clone().count();
    // The rows and the columns may come in either order.
    let stated = match size::parse(first.text) {
        Some(Size::Side(side)) => (side == below.len()).then_some(side),
        Some(Size::Rectangle(rows, cols)) if rows == below.len() => Some(cols),
        Some(Size::Rectangle(cols, rows)) => (rows == below.len()).then_some(cols),
        None => None,
    };
    // `0 1` and `1 2` are too common as rows, unless a program wrote them.
    let is_numbered = labels::count(labels.clone())
        && (width > 2 || tokens::delimiter(first.text).is_some() && first.line < below[0].line);
    let is_word = |label: &str| label.contains(char::is_alphabetic) && number(label).is_err();
    let is_worded = width > 1 && labels.clone().all(is_word);
    (first.depth == 0 && (stated.is_some() || is_numbered || is_worded)).then_some(())?;

    let wiring = parse(below, most).ok()?;
    let shown = excerpt(first.text);
    if stated == Some(wiring.cells) {
        return Some(wired(
            wiring,
            format!("buttons below the size line `{shown}`"),
            "drop that line",
        ));
    }
    ((is_numbered || is_worded) && width == wiring.cells).then_some(())?;
    let mut reading =
        wired(wiring, format!("buttons below the header `{shown}`"), "drop that line");
    if !first.is_underlined && !labels::run_on(labels) {
        reading.remark =
            Some(Message(format!("the first line of ⟨matrix⟩, `{shown}`, is read as a header")));
    }
    Some(reading.strong_if(first.is_underlined))
}

/// `ROWS COLUMNS ENTRIES`, and then `ROW COLUMN STEP` for each entry, as sparse matrices are saved.
fn entries(first: Row, below: &[Row]) -> Option<Buttons> {
    let three = |row: &Row| {
        let numbers = tokens(row.text).take(4).map(|token| number(token).ok());
        <[i32; 3]>::try_from(numbers.collect::<Option<Vec<_>>>()?).ok()
    };
    let [rows, cols, count] = three(&first).filter(|_| first.depth == 0)?;
    let is_inside =
        |[row, col, _]: [i32; 3]| (1..=rows).contains(&row) && (1..=cols).contains(&col);
    (count as usize == below.len() && below.iter().all(|row| three(row).is_some_and(is_inside)))
        .then(|| Buttons::suspected("a list of entries", ADVICE).with_cells(cols as usize))
}

/// A first column that counts the rows.
fn numbered_rows(rows: &[Row]) -> Option<Buttons> {
    labels::count(rows.iter().map(|row| tokens(row.text).next().unwrap_or(""))).then(|| {
        let reading = Buttons::suspected("rows with labels", "leave only the steps");
        reading.with_cells(tokens(rows[0].text).count() - 1).with_odds(Odds::Remote)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    #[test]
    fn plain_rows_are_read_as_their_tokens_are() {
        let numbers = ["0", "1", "7", "-1", "250", "-0", "134217727", "2147483648", "4294967297"];
        let others = [" ", "  ", ",", ", ", "\t", ";", "|", "-", "+", ".", "0", "/", "−", "\"", ""];
        let (mut random, mut plain) = (Random::new(1), 0);
        for _ in 0..20_000 {
            // Most rows keep to the first few of each.
            let (some, gaps) = (1 + random.below(numbers.len()), 1 + random.below(others.len()));
            let mut text = String::new();
            for _ in 0..[1, 2, 3, 8, 16, 33][random.below(6)] {
                text += numbers[random.below(some)];
                (0..1 + random.below(8) / 7).for_each(|_| text += others[random.below(gaps)]);
            }
            let row = text.trim_matches(is_separator);
            let Some(found) = plain_numbers(row, 32) else { continue };
            assert_eq!(tokens::around_empty_field(row), None, "{row}");
            assert_eq!(
                tokens(row).take(33).map(number).collect::<Result<_>>().ok(),
                Some(found),
                "{row}"
            );
            plain += 1;
        }
        assert!(plain > 5000, "{plain}");
    }
}
