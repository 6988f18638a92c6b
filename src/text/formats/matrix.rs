//! A matrix of signed whole numbers: a row for each button and a column for each cell, or as equations,
//! a row for each cell and a column for each button.

use std::sync::Arc;

use super::names::check_limit;
use super::table::{self, Row};
use super::{WiringMeaning, wiring_meaning};
use crate::general::problem::{MAX_LINKS, max_dense_size};
use crate::model::settings::Settings;
use crate::model::{Button, excerpt, fail};
use crate::text::lex::tokens::{self, DASHES, is_digits, is_separated, is_separator, tokens};
use crate::{Error, ErrorKind, Result, Wiring};

const ADVICE: &str = "write rows of whole numbers, as in 1 -1 0; 0 1 2";

/// If `is_transposed`, the rows are equations.
pub(crate) fn meanings(text: &str, modulus: u8, is_transposed: bool) -> Result<Vec<WiringMeaning>> {
    if text.trim_start_matches(is_separator).starts_with("%%MatrixMarket") {
        fail!(Invalid, "this is a Matrix Market file, which lists entries; {ADVICE}");
    }
    // Numbers alone after a comment mark may be a row.
    let text = table::strip_comments(text, |comment| !comment.contains(char::is_alphabetic))?;
    let most = max_dense_size(modulus);
    let rows = table::numeric_rows(&text, ADVICE, &|rows| check_limit(rows, most, "rows"))?;
    let parse = |rows: &[Row]| {
        parse(rows, most).map(|wiring| if is_transposed { wiring.transposed() } else { wiring })
    };
    let [first, below @ ..] = &rows[..] else { fail!(Invalid, "there are no rows; {ADVICE}") };

    // `110 111 101` is one row, or three of packed digits.
    let is_row =
        |token: &str| is_packed(token) && token.bytes().all(|digit| digit - b'0' < modulus);
    if below.is_empty()
        && first.depth < 2
        && is_separated(first.text)
        && tokens(first.text).all(is_row)
    {
        let packed = tokens(first.text).take(most + 1).map(|text| Row { text, depth: 0, ..*first });
        if let Ok(packed) = parse(&Vec::from_iter(packed)) {
            let packed = wiring_meaning(packed, "rows of packed digits", "part the rows with /");
            let one = parse(&rows)
                .map(|one| wiring_meaning(one, "one row", "write it as a list in a list"));
            return Ok(one.into_iter().chain([packed]).collect());
        }
    }
    let mut meanings = table::meanings(&rows, |rows| parse(rows).map(Arc::new))?;
    for meaning in &mut meanings {
        meaning.cells = meaning.value.as_ref().ok().map(|wiring| wiring.cells);
    }
    let sparse_size =
        sparse_size(*first, below).map(|[rows, cols]| if is_transposed { rows } else { cols });
    meanings.extend(
        sparse_size
            .map(|cells| WiringMeaning::unsupported(Some(cells), "a list of entries", ADVICE)),
    );
    Ok(meanings)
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
        row: impl FnMut(usize, &mut [i32]),
    ) -> Result<Self> {
        let wiring =
            wiring_from_rows(buttons, cells, row).map_err(|error| error.about("matrix"))?;
        Ok(Self { matrix: Some(wiring.into()), ..self.set("matrix", "")? })
    }

    /// Like [`Self::set_matrix`], for `equations`: `row` is given each cell's index, and fills in the
    /// steps of each button.
    pub fn set_equations(
        self,
        cells: usize,
        buttons: usize,
        row: impl FnMut(usize, &mut [i32]),
    ) -> Result<Self> {
        let wiring =
            wiring_from_rows(cells, buttons, row).map_err(|error| error.about("equations"))?;
        Ok(Self { matrix: Some(wiring.transposed().into()), ..self.set("equations", "")? })
    }
}

/// A wiring with a button for each of the `rows`, whose steps `row` fills in.
fn wiring_from_rows(
    rows: usize,
    cols: usize,
    mut row: impl FnMut(usize, &mut [i32]),
) -> Result<Wiring> {
    check_sides(rows, cols, 2)?;
    let (mut steps, mut links) = (vec![0; cols], 0);
    let button = |index: usize| {
        row(index, &mut steps);
        let button = Button::of_row(&steps);
        links += button.len();
        if links > MAX_LINKS { Err(too_many_links()) } else { Ok(button) }
    };
    Ok(Wiring::of_terms(cols, (0..rows).map(button).collect::<Result<_>>()?))
}

fn check_sides(buttons: usize, cells: usize, modulus: u8) -> Result<()> {
    check_limit(buttons, max_dense_size(modulus), "rows")?;
    check_limit(cells, max_dense_size(modulus), "columns")
}

/// A matrix that came as numbers has one meaning.
pub(crate) fn given(wiring: &Arc<Wiring>, modulus: u8) -> Result<Vec<WiringMeaning>> {
    check_sides(wiring.buttons.len(), wiring.cells, modulus)?;
    Ok(vec![WiringMeaning::new(Arc::clone(wiring), "", "").with_cells(wiring.cells)])
}

fn is_packed(token: &str) -> bool {
    token.len() > 1 && is_digits(token)
}

/// Parses rows with no labels, one for each button. `most` limits the rows and the columns.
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

/// Parses one row, by a fast path if it can.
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

/// A branchless fast path for a row as a program writes it: integers, each followed by spaces, a
/// delimiter or both. Returns `None` for any other row, valid or not.
///
/// One pass checks each byte against its two neighbours, and a second accumulates the digits.
fn plain_numbers(row: &str, most: usize) -> Option<Vec<i32>> {
    /// Below this, one more digit cannot overflow.
    const SMALL: i32 = 1 << 27;
    (row.len() <= 16 * most).then_some(())?;
    if let Some(digits) = single_digits(row.as_bytes()) {
        return Some(digits);
    }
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
    // `sign` and `inside` are 0 or -1. The current number is stored at every byte, and `len` moves
    // on when it ends. `seen` is the OR of all values, and shows whether one came near overflow.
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

/// A faster path still, for single digits with the same separator between each two, as in `1,0,1`.
fn single_digits(row: &[u8]) -> Option<Vec<i32>> {
    let (pairs, &[last @ b'0'..=b'9']) = row.as_chunks::<2>() else { return None };
    let gap = pairs.first().map(|pair| pair[1]).filter(|gap| b", \t;".contains(gap))?;
    let digit =
        |&pair: &[u8; 2]| u16::from_le_bytes(pair).wrapping_sub(u16::from_le_bytes([b'0', gap]));
    (pairs.iter().map(digit).max()? < 10).then_some(())?;
    Some(pairs.iter().map(|pair| digit(pair).into()).chain([(last - b'0').into()]).collect())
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
            "`{}` is not a whole number within ±{}; row labels need a header above them",
            excerpt(token),
            i32::MAX
        ))
    })
}

/// If the text is a sparse matrix in coordinate format, its numbers of rows and columns. That
/// format is `ROWS COLUMNS ENTRIES`, and then `ROW COLUMN STEP` for each entry.
fn sparse_size(first: Row, below: &[Row]) -> Option<[usize; 2]> {
    let three = |row: &Row| {
        let numbers = tokens(row.text).take(4).map(|token| number(token).ok());
        <[i32; 3]>::try_from(numbers.collect::<Option<Vec<_>>>()?).ok()
    };
    let [rows, cols, count] = three(&first).filter(|_| first.depth == 0)?;
    let is_inside =
        |[row, col, _]: [i32; 3]| (1..=rows).contains(&row) && (1..=cols).contains(&col);
    (count > 0
        && count as usize == below.len()
        && below.iter().all(|row| three(row).is_some_and(is_inside)))
    .then_some([rows as usize, cols as usize])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::random::Random;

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
