//! However a puzzle is spelled, it is read as it was meant, or a message names the real doubt.
//!
//! `DOUSE_SPELLINGS=1000000` runs more cases.

use douse::ErrorKind;
use douse::internals::Random;
use douse::internals::oracle::compare_readers;
use douse::text::{Entry, Reader, Settings};

use crate::reading::{entries, read, settings};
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

/// The first entry's buttons, each as a digit for each cell; and its notes.
fn wired(flags: &str, text: &str) -> (String, String) {
    let entry = entries(text.as_bytes(), flags)
        .unwrap_or_else(|error| panic!("{flags}: {error}"))
        .remove(0);
    let button = |slot: usize| {
        let mut steps = vec![b'0'; entry.puzzle.places()];
        entry.puzzle.reached(slot).into_iter().for_each(|(cell, by)| steps[cell] += by);
        String::from_utf8(steps).unwrap()
    };
    let buttons: Vec<String> = (0..entry.puzzle.slots()).map(button).collect();
    (buttons.join("/"), entry.notes.iter().map(ToString::to_string).collect())
}

#[test]
fn evidence_chooses_the_buttons_and_a_note_names_what_else_fits() {
    let cases = [
        ("--matrix 100 111", "101", "100/111", "not as one button"),
        ("--matrix 100 111", "10", "01", "not as rows of packed digits"),
        ("--matrix 10 11 --mod 12", "1 0", ":;", "not as rows of packed digits"),
        ("--matrix [[10, 11]]", "10", "01", ""),
        ("--matrix 1 0 | 1 1", "10", "10/11", "not as one button"),
        ("--matrix 1 0 | 1 1", "1000", "1011", "not as rows between bars"),
        ("--matrix 2 3\n1 0 0\n0 1 1", "101", "100/011", ""),
        ("--matrix 2 2\n1 0\n1 1", "10", "00/10/11", "size line `2 2`"),
        ("--matrix 0,1\n1,1", "10", "01/11", "header `0,1`"),
        ("--matrix a,b\n1,0 # left\n1,1", "10", "10/11", ""),
        ("--graph u v\n1 2", "10", "11/11", "header `u v`"),
        ("--graph u v\n1 2", "1000", "1100/1100/0011/0011", "order"),
        ("--graph 3-2\n2-1\n1-3", "100", "111/111/111", ""),
        ("--graph 1-2, 2-3", "100", "110/111/011", "an edge in each word"),
        ("--wiring n: N NE; e: NE E", "100", "011/101", "order"),
        ("--wiring a: 1 10; b: 10 11; c: 11", "100", "110/011/001", ""),
        ("--wiring a: X+ X-; b: X- Y", "100", "110/011", ""),
        ("--wiring a: X Y # left; b: Y // right", "10", "11/01", ""),
        ("--wiring a: # @; b: @", "10", "11/01", "a name `#`"),
        ("--mod 3 --wiring a: -2 1; b: 1", "10", "12/10", "a cell named `-2`"),
        ("--mod 3 --wiring a: -2 1; b: 2", "100", "101/010", "a cell named `-2`"),
        ("--wiring [[0], [0, 1],] # two", "10", "10/11", ""),
        ("--mod 5", r#"{"buttons": [[0,1,1],[0,0,1],[1,0,0]], "board": [1,2]}"#, "12/21/21", ""),
        (
            "--mod 5",
            r#"{"buttons": [[0,1,1],[1,0,1],[1,1,0]], "board": [4,3,0], "presses": [1,0,0]}"#,
            "120/120/120",
            "not as a matrix",
        ),
    ];
    for (flags, text, buttons, note) in cases {
        let (read, notes) = wired(flags, text);
        assert_eq!(read, buttons, "{flags} {text}");
        assert!(
            notes.contains(note) && note.is_empty() == notes.is_empty(),
            "{flags} {text}: {notes}"
        );
    }
}

#[test]
fn a_board_that_could_be_another_has_a_note() {
    let cases = [
        ("0,1,2\n1,1,0", "--mod 3", "012/110", "header `0,1,2`"),
        ("0,1,2\n1,1,0\n0,0,1", "", "110/001", "is read as a header"),
        ("| 1 | 2 |\n|---|---|\n| 1 | 0 |\n| 0 | 0 |", "--mod 3", "10/00", "is read as a header"),
        ("A B C\n1 0\n0 0", "", "10/00", "column with no cells"),
        ("A B C\n10\n00", "", "10/00", ""),
        ("No. 1\no.\n..", "", "10/00", ""),
        ("Nivel 101\n110\n100", "", "110/100", "is read as a title"),
        ("2\n1 2\n10\n2\n11\n01", "", "10 11/01", ""),
        ("1 0 # top\n0 0 // bottom", "", "10/00", ""),
        ("1;0/0;0", "", "10/00", ""),
        (
            r#"{"name": "a", "Levels": [{"BOARD": "10/00"}, {"board": "11/01"}]}"#,
            "",
            "10/00 11/01",
            "",
        ),
        ("3 4", "--rule ring --mod 12 --target 10", "34", "not as the value 10"),
        ("12/30", "--mod 4 --target 03", "12/30", "is read as the value 3"),
    ];
    for (text, flags, boards, note) in cases {
        assert_eq!(read(text, flags), boards, "{text}");
        let notes = entries(text.as_bytes(), flags).unwrap().remove(0).notes;
        let notes: String = notes.iter().map(ToString::to_string).collect();
        assert!(notes.contains(note) && note.is_empty() == notes.is_empty(), "{text}: {notes}");
    }
}

#[test]
fn buttons_past_a_limit_are_refused_before_the_rest_is_read() {
    let lines = |line: fn(usize) -> String| (0..5000).map(line).collect::<String>() + ": ] ?";
    let texts = [
        ("wiring", lines(|n| format!("b{n}: a\n"))),
        ("wiring", format!("b: {}", lines(|n| format!("c{n} ")).replace(':', "*"))),
        ("matrix", lines(|_| "1 0\n".into())),
        ("graph", lines(|n| format!("a {n}\n"))),
    ];
    for (key, text) in texts {
        let error = settings("--mod 3").set(key, &text).unwrap().puzzle().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{key}: {error}");
    }
}
