//! However a puzzle is spelled, it is read as it was meant, or a message names the real doubt.
//!
//! `DOUSE_SPELLINGS=1000000` runs more cases.

use douse::internals::Random;
use douse::internals::oracle::compare_readers;
use douse::text::{Entry, Reader, Settings};

use crate::spellings::{Case, case};

fn is_as_meant(case: &Case, entries: &[Entry]) -> bool {
    let rows = |Entry { puzzle, board, .. }: &Entry| -> Vec<Vec<u8>> {
        puzzle.rows().map(|row| board.to_vec()[row].to_vec()).collect()
    };
    let buttons = |Entry { puzzle, .. }: &Entry| -> Vec<Vec<u8>> {
        let button = |slot: usize| {
            let mut steps = vec![0; puzzle.places()];
            puzzle.reached(slot).into_iter().for_each(|(cell, by)| steps[cell] = by);
            steps
        };
        (0..puzzle.slots()).map(button).collect()
    };
    entries.iter().map(rows).eq(case.boards.iter().cloned())
        && case.buttons.as_ref().is_none_or(|meant| buttons(&entries[0]) == *meant)
}

#[test]
fn no_spelling_is_misread_in_silence() {
    let cases = std::env::var("DOUSE_SPELLINGS").map_or(20_000, |cases| cases.parse().unwrap());
    let mut random = Random::new(1);
    let mut excused = 0;
    let mut faults = Vec::new();
    for _ in 0..cases {
        let case = case(&mut random);
        let set =
            |settings: Settings, (key, value): &(&str, String)| settings.set(key, value).unwrap();
        let settings = case.flags.iter().fold(Settings::new(), set);
        compare_readers(case.text.as_bytes(), &settings, 1 + random.below(200));

        let mut entries = Vec::new();
        let read = Reader::new(case.text.as_bytes(), &settings).and_then(|mut reader| {
            reader.try_for_each(|entry| entry.map(|entry| entries.push(entry)))
        });
        if read.is_ok() && is_as_meant(&case, &entries) {
            continue;
        }
        let notes = entries.iter().flat_map(|entry| &entry.notes).map(ToString::to_string);
        let messages: Vec<String> =
            notes.chain(read.err().map(|error| error.to_string())).collect();
        if messages.iter().any(|message| case.causes.iter().any(|cause| message.contains(cause))) {
            excused += 1;
        } else {
            faults.push(format!("{:?} {:?}: {messages:?}", case.flags, case.text));
        }
    }
    faults.sort_by_key(String::len);
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(40)].join("\n")
    );
    println!("{excused} of {cases} got a message in place of their meaning");
    assert!(excused < cases / 10, "{excused}");
}
