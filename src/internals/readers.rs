//! A differential test of the template fast path against the parser. The property tests and the
//! fuzz target both run it. It panics if the two disagree.

use std::collections::VecDeque;

use crate::simd::Cpu;
use crate::solver::count_in_words;
use crate::stream::gather::{Gatherer, Record, Stop};
use crate::text::{Reader, Settings};
use crate::{Backend, Engine, Entry, Options, Result, Solver};

/// Reads a text with the parser alone, and again with templates in front of it, and compares the
/// entries and the error. The second pass gets the text `chunk` bytes at a time, and `chunk` also
/// picks its SIMD backend. Returns how many boards matched a template.
pub fn compare_readers(text: &[u8], settings: &Settings, chunk: usize) -> usize {
    struct Trickle<'a>(&'a [u8], usize);
    impl std::io::Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
            let len = buffer.len().min(self.1);
            self.0.read(&mut buffer[..len])
        }
    }

    let context = format!("{:?} {settings:?}", String::from_utf8_lossy(text));
    let Ok(mut slow) = Reader::new(text, settings) else { return 0 };
    let mut reader = Reader::new(Trickle(text, chunk.max(1)), settings).expect("it is the same");
    let backends: Vec<Backend> = Backend::available().collect();
    let mut gatherer =
        Gatherer::new(Cpu::new(backends[chunk % backends.len()]).expect("it is available"));
    let mut last = None;
    let mut taken = 0;
    loop {
        let (entry, expected) = match (reader.next(), slow.next()) {
            (Some(Ok(entry)), Some(Ok(expected))) => (entry, expected),
            (end, expected) => {
                let shown = |end: Option<Result<Entry>>| {
                    end.map(|end| end.err().map(|error| error.to_string()))
                };
                assert_eq!(shown(end), shown(expected), "{context}");
                return taken;
            }
        };
        assert_eq!(fields(&entry), fields(&expected), "{context}");

        let wiring_varies =
            last.replace(entry.puzzle.clone()).is_some_and(|last| last != entry.puzzle);
        gatherer.kinds.extend(reader.kind(wiring_varies));
        let mut stop = Stop::Full;
        while stop != Stop::Unmatched {
            gatherer.clear();
            // Fixed-width records take another path when no details are kept, so test both.
            gatherer.has_details = !gatherer.has_details;
            let mut wirings = VecDeque::new();
            let mut take = |buttons: &[u64], difference| {
                wirings.push_back((buttons.to_vec(), difference));
                true
            };
            stop = reader.gather(&mut gatherer, 50, &mut take).expect("reading memory cannot fail");
            for record @ Record { kind, index, .. } in gatherer.records() {
                let expected = slow
                    .next()
                    .and_then(Result::ok)
                    .unwrap_or_else(|| panic!("only the fast path takes it: {context}"));
                let batch = &gatherer.kinds[kind].batch;
                if batch.is_empty() {
                    let (buttons, difference) = wirings.pop_front().expect("it is a wiring");
                    compare_wiring(&buttons, difference, &expected);
                } else if gatherer.has_details {
                    let entry = gatherer.entry(record);
                    assert_eq!(fields(&entry), fields(&expected), "{context}");
                } else {
                    assert_eq!(
                        (batch.puzzle(), batch.get(index)),
                        (&expected.puzzle, Some(expected.board)),
                        "{context}"
                    );
                }
                taken += 1;
            }
        }
    }
}

fn fields(entry: &Entry) -> impl PartialEq + std::fmt::Debug {
    let Entry { puzzle, board, name, par, presses, moves, net_presses, columns, line } = entry;
    (puzzle, board, name, par, presses, moves, net_presses, columns, line)
}

/// Checks a small wiring against the parser's entry for it. With few buttons, also checks its count
/// against the naive solver.
fn compare_wiring(buttons: &[u64], difference: u64, Entry { puzzle, board, .. }: &Entry) {
    let bits = |cells: &mut dyn Iterator<Item = (usize, u8)>| {
        cells.fold(0, |bits, (cell, value)| bits ^ u64::from(value) << cell)
    };
    let wired = (0..puzzle.slots()).map(|slot| bits(&mut puzzle.reached(slot).into_iter()));
    let [from, to] =
        [board, &puzzle.solved_board()].map(|cells| bits(&mut cells.iter().enumerate()));
    assert_eq!(
        (buttons.to_vec(), difference),
        (wired.collect(), from ^ to),
        "{puzzle:?} {board:?}"
    );
    assert!(puzzle.aims().count() == 1 && puzzle.free_cells().is_empty());
    if buttons.len() <= 16 {
        let naive = Solver::with_options(puzzle, &Options::new().engine(Engine::Naive));
        let expected = naive.and_then(|naive| naive.solve(board)).expect("the puzzle is small");
        assert_eq!(
            count_in_words(buttons, difference),
            Some(expected.count()),
            "{puzzle:?} {board:?}"
        );
    }
}
