//! The check of the fast readers that the property tests and the fuzz target both run. It panics on a
//! fault.

use std::collections::VecDeque;

use crate::simd::Cpu;
use crate::solver::count_in_words;
use crate::stream::gather::{Gathered, Stop};
use crate::text::{Reader, Settings};
use crate::{Backend, Engine, Entry, Options, Result, Solver};

/// Reads a text with the forgiving reader alone, and again with the fast ones in front, and compares
/// the entries and the error. The second pass gets
/// the text `chunk` bytes at a time, and that picks its backend. Returns how many boards the fast readers took.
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
    let mut gathered =
        Gathered::new(Cpu::new(backends[chunk % backends.len()]).expect("it is available"));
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
        assert_eq!(parts(&entry), parts(&expected), "{context}");

        let is_rewired =
            last.replace(entry.puzzle.clone()).is_some_and(|last| last != entry.puzzle);
        gathered.kinds.extend(reader.kind(is_rewired));
        let mut stop = Stop::Full;
        while stop != Stop::Unknown {
            gathered.clear();
            // Without details, bare records take another way.
            gathered.has_details = !gathered.has_details;
            let mut machines = VecDeque::new();
            let mut take = |buttons: &[u64], need| {
                machines.push_back((buttons.to_vec(), need));
                true
            };
            stop = reader.gather(&mut gathered, 50, &mut take).expect("reading memory cannot fail");
            for (record, (kind, index)) in gathered.records() {
                let expected = slow
                    .next()
                    .and_then(Result::ok)
                    .unwrap_or_else(|| panic!("only the fast path takes it: {context}"));
                let batch = &gathered.kinds[kind].batch;
                if batch.is_empty() {
                    let (buttons, need) = machines.pop_front().expect("it is a machine");
                    compare_machine(&buttons, need, &expected);
                } else if gathered.has_details {
                    let entry = gathered.entry(record, (kind, index));
                    assert_eq!(parts(&entry), parts(&expected), "{context}");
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

fn parts(entry: &Entry) -> impl PartialEq + std::fmt::Debug {
    let Entry { puzzle, board, name, par, presses, columns, line } = entry;
    (puzzle, board, name, par, presses, columns, line)
}

/// Checks a machine against the entry that the forgiving reader makes of it, and a small one's count
/// against the naive engine.
fn compare_machine(buttons: &[u64], need: u64, Entry { puzzle, board, .. }: &Entry) {
    let bits = |lamps: &mut dyn Iterator<Item = (usize, u8)>| {
        lamps.fold(0, |bits, (lamp, value)| bits ^ u64::from(value) << lamp)
    };
    let wired = (0..puzzle.slots()).map(|slot| bits(&mut puzzle.reached(slot).into_iter()));
    let [from, to] =
        [board, &puzzle.solved_board()].map(|lamps| bits(&mut lamps.iter().enumerate()));
    assert_eq!((buttons.to_vec(), need), (wired.collect(), from ^ to), "{puzzle:?} {board:?}");
    assert!(puzzle.aims().count() == 1 && puzzle.free_cells().is_empty());
    if buttons.len() <= 16 {
        let naive = Solver::with_options(puzzle, &Options::new().engine(Engine::Naive));
        let expected = naive.and_then(|naive| naive.solve(board)).expect("the puzzle is small");
        assert_eq!(count_in_words(buttons, need), Some(expected.count()), "{puzzle:?} {board:?}");
    }
}
