//! The checkpoint format: three lines of text, the ledger's records in binary, and a checksum.
//!
//! ```text
//! douse checkpoint 1                                  the format's version
//! {"shard":[1,1],"lower":7765,"presses":[…],…}        what is known
//! {"size":"131x131",…,"board":[…]}                    the question, as a level in JSON
//! …                                                   the records, in little-endian words
//! 8 bytes                                             the XXH64 of all that comes before
//! ```
//!
//! A record is five 64-bit words, followed by its notes: the search's hash, its extent, its stage,
//! its task, and the number of notes. A note is its number, its length and its words.

use std::io::{BufReader, Read, Write};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh64::{Xxh64, xxh64};

use super::run::Search;
use crate::model::{Button, Extent, Reach, Record, Records, Rules, Shard, fail};
use crate::text::{Reader, Settings};
use crate::{Board, Error, Puzzle, Result, Wiring};

const MAGIC: &str = "douse checkpoint ";
const FORMAT: &str = "1";
/// The version of the records' meaning. It must change whenever a search changes its stages, its
/// tasks or its notes. A file with another plan keeps its bounds and presses, but loses its
/// records.
const PLAN: u32 = 1;
const EXTENTS: [Extent; 3] = [Extent::Begun, Extent::Partial, Extent::Finished];

/// The second line of a checkpoint.
#[derive(Serialize, Deserialize)]
struct Header {
    shard: [u32; 2],
    plan: u32,
    done: bool,
    lower: u64,
    /// How far to turn each button forward.
    presses: Option<Vec<u8>>,
    /// How the board is named and drawn.
    name: Option<String>,
    columns: Option<usize>,
    wiring: Option<StoredWiring>,
}

/// The details of a wiring that a level in JSON omits. The order of the terms matters, since it can
/// decide a tie between solutions.
#[derive(Serialize, Deserialize)]
struct StoredWiring {
    /// For each button, its cells with their steps.
    terms: Vec<Vec<(usize, i32)>>,
    cell_names: Vec<String>,
    button_names: Vec<String>,
    grid_width: Option<usize>,
}

impl StoredWiring {
    fn new(wiring: &Wiring) -> Self {
        let terms =
            |button: &Button| button.terms().map(|term| (term.cell(), term.steps)).collect();
        Self {
            terms: wiring.buttons.iter().map(terms).collect(),
            cell_names: wiring.cell_names.clone(),
            button_names: wiring.button_names.clone(),
            grid_width: wiring.grid_width,
        }
    }

    /// The puzzle with this wiring in place of its own, unless it does not fit.
    fn restore(self, puzzle: &Puzzle) -> Option<Puzzle> {
        let (Self { terms, cell_names, button_names, grid_width }, cells) = (self, puzzle.places());
        let fits = puzzle.is_wiring()
            && terms.len() == puzzle.slots()
            && terms.iter().flatten().all(|term| term.0 < cells)
            && grid_width.is_none_or(|width| cells.is_multiple_of(width) && terms.len() == cells);
        let wiring = fits.then(|| Wiring {
            cell_names,
            button_names,
            grid_width,
            ..Wiring::with_steps(cells, terms)
        })?;
        let rules = Rules {
            layout: wiring.layout(),
            reach: Reach::Wiring(wiring.into()),
            ..Rules::clone(&puzzle.0)
        };
        Some(Puzzle(rules.into()))
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("this checkpoint is damaged: {cause}"))
}

impl Search {
    /// Writes the search in a form that every later release can read.
    pub fn write(&self, mut out: impl Write) -> Result<()> {
        let known = &self.known;
        let header = Header {
            shard: [self.shard.number(), self.shard.count()],
            plan: PLAN,
            done: self.is_done,
            lower: known.lower,
            presses: known.best.as_ref().map(|best| best.1.to_vec()),
            name: known.entry.name.clone(),
            columns: known.entry.columns,
            wiring: known.entry.puzzle.wiring().map(StoredWiring::new),
        };
        let header = serde_json::to_string(&header).map_err(std::io::Error::from)?;
        let mut bytes =
            [format!("{MAGIC}{FORMAT}\n{header}\n").as_bytes(), &known.question].concat();
        let mut hash = Xxh64::new(0);
        let mut put = |words: &[u64]| {
            for words in words.chunks(1 << 13) {
                bytes.extend(words.iter().flat_map(|word| word.to_le_bytes()));
                if bytes.len() >= 1 << 16 {
                    hash.update(&bytes);
                    out.write_all(&bytes)?;
                    bytes.clear();
                }
            }
            std::io::Result::Ok(())
        };
        for (&name, Record { extent, position: [stage, task], notes }) in &self.records {
            put(&[name, *extent as u64, *stage, *task, notes.len() as u64])?;
            for (number, words) in notes {
                put(&[*number, words.len() as u64])?;
                put(words)?;
            }
        }
        hash.update(&bytes);
        bytes.extend(hash.digest().to_le_bytes());
        Ok(out.write_all(&bytes)?)
    }

    /// Reads what [`Self::write`] wrote, and checks that the saved presses solve the board.
    pub fn read(source: impl Read) -> Result<Self> {
        let (mut source, mut bytes) = (BufReader::new(source), Vec::new());
        source.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes.is_empty() {
            fail!(Invalid, "it is empty, and so no checkpoint; a new search makes its own file");
        }
        if bytes != MAGIC.as_bytes() {
            fail!(Invalid, "it is not a checkpoint of douse");
        }
        source.read_to_end(&mut bytes)?;
        let is_whole = |(body, sum): &(&[u8], &[u8; 8])| xxh64(body, 0).to_le_bytes() == **sum;
        let Some((body, _)) = bytes.split_last_chunk().filter(is_whole) else {
            return Err(damaged("its checksum is wrong, so it is cut short or changed"));
        };
        let lines = Vec::from_iter(
            body.get(MAGIC.len()..).unwrap_or_default().splitn(4, |&byte| byte == b'\n'),
        );
        if lines[0] != FORMAT.as_bytes() {
            fail!(Unsupported, "this checkpoint is from a later release of douse");
        }
        let [_, header, question, records] = lines[..] else {
            return Err(damaged("it has no question"));
        };
        let header: Header = serde_json::from_slice(header).map_err(damaged)?;
        let entry = Reader::new(question, &Settings::new())?.next();
        let mut entry = entry.ok_or_else(|| damaged("it has no question"))?.map_err(damaged)?;
        (entry.name, entry.columns) = (header.name, header.columns);
        if let Some(stored) = header.wiring {
            entry.puzzle =
                stored.restore(&entry.puzzle).ok_or_else(|| damaged("its wiring does not fit"))?;
        }

        let mut search =
            Self::new(&entry, Shard::new(header.shard[0], header.shard[1]).map_err(damaged)?)?;
        header
            .presses
            .map(|presses| search.known.replay(Board::from(presses)))
            .transpose()
            .map_err(damaged)?;
        search.known.lower = header.lower;
        if search.known.best.as_ref().is_some_and(|best| best.0 < header.lower) {
            return Err(damaged("its presses are below its lower bound"));
        }
        // An answer that is proved needs no records, whichever release found it.
        let is_final = search.known.is_proved() || header.done && search.known.best.is_none();
        search.is_done = is_final || header.done && header.plan == PLAN;
        search.is_redone = !is_final && header.plan != PLAN;
        if header.plan == PLAN {
            search.records =
                read_records(records).ok_or_else(|| damaged("a record is malformed"))?;
        }
        Ok(search)
    }
}

fn read_records(bytes: &[u8]) -> Option<Records> {
    let mut words = bytes.as_chunks::<8>().0;
    let mut take = |count: u64| {
        let taken = words.split_off(..usize::try_from(count).ok()?)?;
        Some(taken.iter().map(|&word| u64::from_le_bytes(word)))
    };
    let mut records = Records::new();
    while let Some(header) = take(5) {
        let [name, extent, stage, task, notes] = Vec::from_iter(header).try_into().ok()?;
        let mut record = Record {
            extent: *EXTENTS.get(extent as usize)?,
            position: [stage, task],
            ..Record::default()
        };
        for _ in 0..notes {
            let [number, len] = Vec::from_iter(take(2)?).try_into().ok()?;
            record.notes.insert((number, take(len)?.collect()));
        }
        records.insert(name, record);
    }
    Some(records)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Control, Entry, ErrorKind, Solver};

    #[test]
    fn another_plan_keeps_the_bounds_and_a_later_format_is_refused() {
        let puzzle = Puzzle::lights(159, 159).unwrap();
        let mut search =
            Search::new(&Entry::new(puzzle.clone(), puzzle.all_on()), Shard::WHOLE).unwrap();
        let control = Control::new().time_limit(std::time::Duration::from_millis(20));
        search.run(&Solver::new(&puzzle).unwrap(), &control, |_| Ok(())).unwrap();
        let edited = |old: &str, new: &str| {
            let mut bytes = Vec::new();
            search.write(&mut bytes).unwrap();
            let at = memchr::memmem::find(&bytes, old.as_bytes()).unwrap();
            let body =
                [&bytes[..at], new.as_bytes(), &bytes[at + old.len()..bytes.len() - 8]].concat();
            Search::read(&[&body[..], &xxh64(&body, 0).to_le_bytes()].concat()[..])
        };

        let redone = edited("\"plan\":1", "\"plan\":0").unwrap();
        assert!(redone.is_redone() && redone.records.is_empty() && !search.records.is_empty());
        assert_eq!(
            (redone.known.lower, &redone.known.best),
            (search.known.lower, &search.known.best)
        );
        assert_eq!(
            edited("checkpoint 1", "checkpoint 2").unwrap_err().kind(),
            ErrorKind::Unsupported
        );
        assert!(
            edited("\"board\":[[1", "\"board\":[[0")
                .unwrap_err()
                .to_string()
                .contains("do not solve")
        );
    }
}
