//! The check of the fast readers that the property tests and the fuzz target both run. It panics on a
//! fault.

use crate::solver::count_in_words;
use crate::text::fast::frame::{Frame, Names};
use crate::text::{Reader, Settings};
use crate::{Backend, Batch, Engine, Entry, Options, Result, Solver};

/// Reads a text with the forgiving reader alone, and again with the fast ones in front, and compares
/// the boards, their names, the line of each that is read slowly, and the error. The second pass gets
/// the text `chunk` bytes at a time. Returns how many boards the fast readers took.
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
        let parts = |entry: &Entry| (entry.puzzle.clone(), entry.board.clone(), entry.name.clone());
        assert_eq!((parts(&entry), entry.line), (parts(&expected), expected.line), "{context}");

        let mut expect = || {
            taken += 1;
            let next = slow.next().and_then(Result::ok);
            next.unwrap_or_else(|| panic!("only the fast reader takes it: {context}"))
        };
        let is_rewired =
            last.replace(entry.puzzle.clone()).is_some_and(|last| last != entry.puzzle);
        let frame = reader.frame(&entry, is_rewired, Backend::best());
        let mut batch = Batch::new(&entry.puzzle);
        let mut names = Names::default();
        loop {
            batch.clear();
            let count = match &frame {
                None => reader.read_batch(&mut batch, 1000),
                Some(frame) if frame.has_machines() => {
                    reader.read_machines(frame, 1000, |buttons, need| {
                        compare_machine(buttons, need, &expect());
                        true
                    })
                }
                Some(frame) => reader.read_framed(frame, &mut batch, &mut names, 1000),
            };
            for (index, board) in (0..).map_while(|index| batch.get(index)).enumerate() {
                let is_named = frame.as_ref().is_some_and(Frame::has_names);
                let name = is_named.then(|| names.get(index).to_owned());
                assert_eq!((entry.puzzle.clone(), board, name), parts(&expect()), "{context}");
            }
            if count.expect("reading memory cannot fail") == 0 {
                break;
            }
        }
    }
}

/// Checks a machine against the entry that the forgiving reader makes of it, and a small one's count
/// against the naive engine.
fn compare_machine(buttons: &[u64], need: u64, Entry { puzzle, board, notes, .. }: &Entry) {
    let bits = |lamps: &mut dyn Iterator<Item = (usize, u8)>| {
        lamps.fold(0, |bits, (lamp, value)| bits ^ u64::from(value) << lamp)
    };
    let wired = (0..puzzle.slots()).map(|slot| bits(&mut puzzle.reached(slot).into_iter()));
    let [from, to] =
        [board, &puzzle.solved_board()].map(|lamps| bits(&mut lamps.iter().enumerate()));
    assert_eq!((buttons.to_vec(), need), (wired.collect(), from ^ to), "{puzzle:?} {board:?}");
    assert!(notes.is_empty() && puzzle.aims().count() == 1 && puzzle.free_cells().is_empty());
    if buttons.len() <= 16 {
        let naive = Solver::with_options(puzzle, &Options::new().engine(Engine::Naive));
        let expected = naive.and_then(|naive| naive.solve(board)).expect("the puzzle is small");
        assert_eq!(count_in_words(buttons, need), Some(expected.count()), "{puzzle:?} {board:?}");
    }
}
