//! The one rule for a text that could be meant in several ways.
//!
//! Each reader lists its [`Reading`]s, the usual one first. Those that contradict the evidence are
//! dropped, and the likeliest of the rest is taken. Unless that leaves no doubt, a note names another
//! reading, and how to say each.

use crate::{Error, Message, Result};

/// How likely a reading is to be meant, going by its text alone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Odds {
    /// Not worth a note, but taken if nothing else fits.
    Remote,
    /// That of the usual reading. Among equals, the first is taken.
    Fair,
    /// The usual reading is almost surely not meant.
    Strong,
}

/// One way that a text could be meant.
pub(crate) struct Reading<T> {
    /// An error, if douse can only suspect this reading. Choosing it refuses the text.
    pub(crate) meaning: Result<T>,
    /// The cells that it gives the puzzle, if it says.
    pub(crate) cells: Option<usize>,
    pub(crate) odds: Odds,
    /// What the text is then, to follow "is read as".
    sense: String,
    /// How to say so beyond doubt.
    remedy: String,
    /// What else the user should know, if it is taken.
    pub(crate) remark: Option<Message>,
}

impl<T> Reading<T> {
    pub(crate) fn new(
        meaning: Result<T>,
        sense: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        let (sense, remedy) = (sense.into(), remedy.into());
        Self { meaning, cells: None, odds: Odds::Fair, sense, remedy, remark: None }
    }

    /// A reading that is never taken.
    pub(crate) fn suspected(sense: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (sense, remedy) = (sense.into(), remedy.into());
        Self::new(Err(Error::invalid(format!("this looks like {sense}; {remedy}"))), sense, remedy)
    }

    pub(crate) fn with_cells(self, cells: usize) -> Self {
        Self { cells: Some(cells), ..self }
    }

    pub(crate) fn with_odds(self, odds: Odds) -> Self {
        Self { odds, ..self }
    }

    /// Gives it [`Odds::Strong`] if a sign of that is there.
    pub(crate) fn strong_if(self, sign: bool) -> Self {
        if sign { self.with_odds(Odds::Strong) } else { self }
    }

    /// Places its refusal on a line.
    pub(crate) fn at(self, line: u64, text: &str) -> Self {
        Self { meaning: self.meaning.map_err(|error| error.at(line, text)), ..self }
    }

    /// Whether the puzzle could have one of these numbers of cells.
    pub(crate) fn fits(&self, cells: &[usize]) -> bool {
        self.cells.is_none_or(|own| cells.contains(&own))
    }
}

/// The usual reading, if the text has it, and then its rivals. With no reading, the usual one's error.
pub(crate) fn list<T>(
    usual: Result<Reading<T>>,
    rivals: impl IntoIterator<Item = Reading<T>>,
) -> Result<Vec<Reading<T>>> {
    let rivals: Vec<_> = rivals.into_iter().collect();
    match usual {
        Err(error) if rivals.iter().all(|rival| rival.meaning.is_err()) => Err(error),
        usual => Ok(usual.into_iter().chain(rivals).collect()),
    }
}

/// Whether a reading agrees with something else that is given.
pub(crate) type Evidence<'a, T> = &'a dyn Fn(&Reading<T>) -> bool;

/// Chooses among the readings of what messages call `subject`, and adds any notes.
///
/// Evidence against every reading tells nothing: it is at fault itself, and is refused in its turn.
pub(crate) fn choose<T>(
    subject: &str,
    mut readings: Vec<Reading<T>>,
    evidence: &[Evidence<T>],
    notes: &mut Vec<Message>,
) -> Result<T> {
    let mut ranked: Vec<usize> = (0..readings.len()).collect();
    ranked.sort_by_key(|&index| std::cmp::Reverse(readings[index].odds));
    let mut left = ranked.clone();
    for agrees in evidence {
        if left.len() > 1 && left.iter().any(|&index| agrees(&readings[index])) {
            left.retain(|&index| agrees(&readings[index]));
        }
    }

    let chosen = left[0];
    let still_fits = left.get(1).filter(|&&index| readings[index].odds > Odds::Remote);
    let was_expected = [0, ranked[0]].into_iter().find(|&index| index != chosen);
    let doubt = still_fits.copied().or(was_expected).map(|other| {
        let [taken, other] = [chosen, other].map(|index| &readings[index]);
        Message(format!(
            "{subject} is read as {}, not as {}; for the first, {}; for the second, {}",
            taken.sense, other.sense, taken.remedy, other.remedy
        ))
    });
    let Reading { meaning, remark, .. } = readings.swap_remove(chosen);
    meaning.inspect(|_| notes.extend(doubt.into_iter().chain(remark)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The cells of the reading that is chosen, and whether there is a note.
    fn chosen(rival: Odds, board: &[usize]) -> (usize, bool) {
        let reading = |cells: usize| Reading::new(Ok(cells), "", "").with_cells(cells);
        let readings = vec![reading(2), reading(3).with_odds(rival)];
        let mut notes = Vec::new();
        let cells = choose("", readings, &[&|reading| reading.fits(board)], &mut notes);
        (cells.unwrap(), !notes.is_empty())
    }

    #[test]
    fn only_an_expected_reading_with_no_rival_goes_without_a_note() {
        assert_eq!(chosen(Odds::Fair, &[2]), (2, false));
        assert_eq!(chosen(Odds::Remote, &[2, 3]), (2, false));
        assert_eq!(chosen(Odds::Fair, &[2, 3]), (2, true));
        assert_eq!(chosen(Odds::Fair, &[]), (2, true));
        assert_eq!(chosen(Odds::Strong, &[2]), (2, true));
        assert_eq!(chosen(Odds::Strong, &[2, 3]), (3, true));
        assert_eq!(chosen(Odds::Remote, &[3]), (3, true));
    }
}
