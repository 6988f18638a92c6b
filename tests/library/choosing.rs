//! However a puzzle is spelled, it is read as it was meant, or an error names the real doubt.
//!
//! `DOUSE_SPELLINGS=1000000` runs more cases.

use douse::ErrorKind;
use douse::internals::Random;
use douse::internals::oracle::compare_readers;
use douse::text::{Entry, Reader, Settings};

use crate::reading::{entries, flagged, read, settings};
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
        let message = read.err().map(|error| error.to_string());
        if message.as_ref().is_some_and(|text| case.causes.iter().any(|cause| text.contains(cause)))
        {
            excused += 1;
        } else {
            faults.push(format!("{:?} {:?}: {message:?}", case.flags, case.text));
        }
    }
    faults.sort_by_key(String::len);
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(40)].join("\n")
    );
    println!("{excused} of {cases} were refused");
    assert!(excused < cases / 10, "{excused}");
}

/// The first entry's buttons, each as a digit for each cell; or the error.
fn wired(flags: &str, text: &str) -> String {
    let entry = match entries(text.as_bytes(), flags) {
        Ok(mut entries) => entries.remove(0),
        Err(error) => return flagged(&error),
    };
    let button = |slot: usize| {
        let mut steps = vec![b'0'; entry.puzzle.places()];
        entry.puzzle.reached(slot).into_iter().for_each(|(cell, by)| steps[cell] += by);
        String::from_utf8(steps).unwrap()
    };
    (0..entry.puzzle.slots()).map(button).collect::<Vec<_>>().join("/")
}

#[test]
fn facts_settle_what_the_buttons_are() {
    let cases = [
        ("--matrix 100 111", "101", "100/111"),
        ("--matrix 100 111", "10", "01"),
        ("--matrix [[10, 11]]", "10", "01"),
        ("--matrix 1 0 | 1 1", "10", "10/11"),
        ("--matrix 2 3\n1 0 0\n0 1 1", "101", "100/011"),
        ("--matrix 0,1\n1,1", "10", "01/11"),
        ("--matrix 0 1 1\n1 0 1", "100", "011/101"),
        ("--matrix 1 1 0 0\n2 0 1 1\n3 0 0 1", "101", "100/011/001"),
        ("--matrix The levers\na,b\n1,0 # left\n1,1", "10", "10/11"),
        ("--matrix ,A,B\nleft,1,0\nright,1,1", "10", "10/11"),
        ("--equations 1 0; 1 1; 0 1", "100", "110/011"),
        ("--equations 0,1\n1,0\n1,1\n0,1", "100", "110/011"),
        ("--graph u v\n1 2", "10", "11/11"),
        ("--graph u v\na b\nb c", "100", "110/111/011"),
        ("--graph u v\na b", "1000", "1100/1100/0011/0011"),
        ("--graph A path of three\n1.0 2.0\n2.0 10.0", "100", "110/111/011"),
        ("--graph ,source,target\n0,1,2\n1,2,3", "100", "110/111/011"),
        ("--graph 3-2\n2-1\n1-3", "100", "111/111/111"),
        ("--graph 1-2, 2-3, 3-1", "100", "111/111/111"),
        ("--graph cells: top mid low NA; top mid; mid low", "1000", "1100/1110/0110/0001"),
        ("--graph top mid; mid low", "010", "110/111/011"),
        ("--wiring a: left; b: right", "10", "10/01"),
        ("--wiring a: 1 10; b: 10 11; c: 11", "100", "110/011/001"),
        ("--wiring a: X+ X-; b: X- Y", "100", "110/011"),
        ("--wiring a: X Y # left; b: Y //right", "10", "11/01"),
        ("--wiring a: X Y #Top; b: Y", "10", "11/01"),
        ("--wiring a: #1 #2; b: #2", "10", "11/01"),
        ("--mod 3 --wiring a: -2 1; b: 1", "10", "12/10"),
        ("--mod 3 --wiring cells: -2 1; a: -2 1; b: 1", "10", "11/01"),
        ("--wiring [[0], [0, 1],] # two", "10", "10/11"),
        ("--wiring [[1], [1, 2]]", "10", "10/11"),
        ("--wiring [[1], [1, 2]]", "010", "010/011"),
        ("--mod 5", r#"{"buttons": [[0,1,1],[0,0,1],[1,0,0]], "board": [1,2]}"#, "12/21/21"),
        ("", r#"{"buttons":[[0,0,1],[1,2,2]],"mod":3,"board":[1,2,0]}"#, "210/012"),
        (
            "--mod 5",
            r#"{"buttons": [[0,1,1],[1,0,1],[1,1,0]], "board": [4,3,0], "presses": [1,0,0]}"#,
            "120/120/120",
        ),
    ];
    for (flags, text, buttons) in cases {
        assert_eq!(wired(flags, text), buttons, "{flags} {text}");
    }
}

#[test]
fn buttons_with_two_meanings_are_refused() {
    let cases = [
        ("--matrix 10 11 --mod 12", "1 0", "rows of packed digits"),
        ("--matrix 2 2\n1 0\n1 1", "10", "size line"),
        ("--matrix 0,1,2\n1,1,0\n0,1,1", "100", "header"),
        ("--matrix 1 0; 1 1; 0 1", "100", "--equations"),
        ("--matrix 1 0; 1 1; 0 1", "1\n0\n0", "--equations"),
        ("--equations 1 1 0; 0 1 1", "10 0", "--matrix"),
        ("--graph 3 2; 1 2; 1 3", "100", "header `3 2`"),
        ("--graph 1-2 2-3", "100", "two edges or one"),
        ("--graph 1,2\n2,NaN", "100", "missing value"),
        ("--graph ann n/a; ann bo", "100", "missing value"),
        ("--graph top mid; mid low", "100", "`cells: top mid low`"),
        ("--graph top mid; mid low --target 100", "000", "`cells: top mid low`"),
        ("--graph top mid; mid low --costs 1 2 3", "111", "`cells: top mid low`"),
        ("--wiring n: N NE; e: NE E", "100", "cells:"),
        ("--wiring a: X Y #2; b: Y", "10", "comment or a name"),
        ("--wiring a: (0, 1) (1, 1); b: (1, 1)", "10", "groups in brackets"),
        ("--wiring cells: up down; a: up; b: down", "down,up\n1,0", "another order"),
        ("--mod 12 --rule ring --target 10", "3 4", "--target 10."),
        ("--costs 1 2\n3 4\n5 6 --wiring [[1], [1, 2]]", "", "count from 1"),
    ];
    for (flags, text, cause) in cases {
        let error = match text {
            "" => flagged(&settings(flags).puzzle().unwrap_err()),
            _ => flagged(&entries(text.as_bytes(), flags).expect_err(flags)),
        };
        assert!(error.contains(cause), "{flags} {text}: {error}");
    }
}

#[test]
fn facts_settle_what_the_board_is() {
    let cases = [
        ("0,1,2\n1,1,0\n0,0,1", "", "110/001"),
        ("0,1,2\n1,1,0", "--mod 3 --size 2x3", "012/110"),
        ("1 0 1\n0 0 0\n\n0 1 2\n1 1 0", "--mod 3", "101/000 012/110"),
        ("0 1\n1 1", "", "01/11"),
        ("0 1 2\n1 11 0\n\n", "--mod 12", "012/1b0"),
        ("| 1 | 2 |\n|---|---|\n| 1 | 0 |\n| 0 | 0 |", "--mod 3", "10/00"),
        (",A,B,C\n1,1,0,0\n2,1,1,0\n3,1,0,0", "--mod 4", "100/110/100"),
        ("   a  b  c\n0  1  0  0\n1  1  1  0", "", "100/110"),
        (",0,1,2\n0,1,0,0\n1,1,1,0", "--mod 3 --size 2x3", "100/110"),
        ("row,c1,c2\ntop,1,0\nlow,1,1", "", "10/11"),
        ("1: 1 0\n2: 1 1", "--mod 3", "10/11"),
        ("1,1,0\n2,1,1\n3,0,0", "", "10/11/00"),
        ("01 00 01\n00 00 01", "--size 2x3", "101/001"),
        ("A B C\n10\n00", "", "10/00"),
        ("No. 1\no.\n..", "", "10/00"),
        ("Nivel 101\n110\n100", "--size 2x3", "110/100"),
        ("2\n1 2\n10\n2\n11\n01", "", "10 11/01"),
        ("1 0 # top\n0 0 // bottom", "", "10/00"),
        ("1;0/0;0", "", "10/00"),
        ("┌───┬───┐\n│ 1 │ 0 │\n├───┼───┤\n│ 1 │ 1 │\n└───┴───┘", "", "10/11"),
        ("─│\n││", "--states ─│", "01/11"),
        ("0.\n.0", "--states .0", "10/01"),
        ("O_\n.O", "", "1_/01"),
        ("O_\nOO", "--shape 10/11", "1_/11"),
        (r#"{"name": "a", "Levels": [{"BOARD": "10/00"}, {"board": "11/01"}]}"#, "", "10/00 11/01"),
    ];
    for (text, flags, boards) in cases {
        assert_eq!(read(text, flags), boards, "{text}");
        compare_readers(format!("{text}\n\n").repeat(4).as_bytes(), &settings(flags), 9);
    }
}

#[test]
fn boards_with_two_meanings_are_refused() {
    let cases = [
        ("0,1,2\n1,1,0", "--mod 3", "--size 2x3"),
        ("0 1 2\n1 11 0\n", "--mod 12", "--size 2x3"),
        ("row,c1,c2\n1,1,0\n2,1,1\n3,1,0", "--mod 4", "row labels"),
        ("1 0\n0 0\n\n0 1\n1 0\n0 0", "", "header"),
        ("2 2\n1 1\n1 0", "--mod 3", "size line"),
        ("0,1,2\n1,1,0", "--mod 3 --rule ring", "--size 6"),
        ("0,1,2\n1,1,0", "--mod 3 --matrix 1 1 0; 0 1 1", "--size 3"),
        ("A B C\n1 0\n0 0", "", "3 labels"),
        ("x y\n0 1\n1 1", "--size 2", "--lit"),
        ("01 01\n01 00", "", "padded with zeros"),
        ("Nivel 101\n110\n100", "", "cells among other text"),
        ("X_X\n_X_", "", "dark cell or a hole"),
        (".0.\n000", "", "--states .0"),
        ("00.0\n0.00\n000.", "", "--states .0"),
        ("12/30", "--mod 4 --target 03", "has 2 cells"),
    ];
    for (text, flags, cause) in cases {
        let error = flagged(&entries(text.as_bytes(), flags).expect_err(text));
        assert!(error.contains(cause), "{text}: {error}");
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
