//! Text that could be taken for another board or another puzzle: it is read rightly, or refused.

use douse::internals::Random;
use douse::internals::oracle::compare_readers;
use douse::text::Settings;
use douse::{Board, Puzzle, Target};

use crate::reading::{entries, flagged, read, settings};

#[test]
fn remarks_are_skipped_and_pastes_are_read() {
    let cases = [
        ("100\n110\n\n---\n\n011\n001\n\n# the end\n", "", "100/110 011/001"),
        ("100\n110\n=====\n0111\n0011\n// done", "", "100/110 0111/0011"),
        ("10\n11\n---\n01\n00\n* * *\n", "", "10/11 01/00"),
        ("10\n# half way\n11\n---\n01\n00\n% end", "--size 2", "10/11 01/00"),
        ("O#\n##\n\n-----\n\n#O\nOO\n# one more comment", "", "10/00 01/11"),
        ("10/01\n---\n11/00\n###\n", "", "10/01 11/00"),
        ("101\n\n---\n\n011\n", "--rule ring", "101 011"),
        ("---\n-x-\n---\n\n---\n---\n---\n", "", "000/010/000 000/000/000"),
        ("---", "--rule ring", "000"),
        ("| A | B | C |\n|---|:-:|---|\n| 1 | 0 | 0 |\n| 1 | 1 | 0 |\n", "", "100/110"),
        ("| | | |\n|-|-|-|\n|x|-|-|\n|-|-|-|\n", "", "100/000"),
        ("A | B\n--|--\nx | -\n- | -\n", "", "10/00"),
        ("| 1 | 0 | 0 |\n|-|-|-|\n| 1 | 1 | 0 |\n", "", "100/110"),
        ("+---+---+\n| 1 | 0 |\n+---+---+\n| 1 | 1 |\n+---+---+\n", "", "10/11"),
        ("|-|-|\n|x|-|\n", "", "00/10"),
        ("```011\n101\n110```", "", "011/101/110"),
        ("```xx-\n-x-\n```\n```json\n[[1,0],[0,1]]\n```", "", "110/010 10/01"),
        ("[0][1][1]\n[1] [0] [0]\n", "", "011/100"),
        ("[[\"110\",\"100\"],[\"01\",\"11\"]]", "", "110/100 01/11"),
        ("⬜️⬛️⬛\n⬜⬜️⬛️\n", "--on ⬜️", "100/110"),
        ("⬜️⬛️\n⬜⬛️\n", "--states ⬛️⬜️", "10/10"),
        ("1️⃣0️⃣\n0️⃣0️⃣", "", "10/00"),
        ("1,0;0,0\n1,1;0,1", "", "10/00 11/01"),
        ("X X X\nX X X\nX X X", "", "111/111/111"),
        ("Level 101\n110\n100\n000", "", "110/100/000"),
        ("Level 10 of 100 - 3x4\n1100\n1000\n0001", "", "1100/1000/0001"),
        ("Garden of stars 84403\n12345\n67801", "--mod 9 --size 2x5", "12345/67801"),
        ("# a\n10\n11\n# b\n01\n00\n# c\n", "", "10/11 01/00"),
        ("Room 101\n110\n100", "", "110/100"),
        ("Nivel 9\n110\n100\n\nNivel 101\n011\n001", "", "110/100 011/001"),
        ("Level 10/10, saved 2011-10-01\n11000\n10000", "", "11000/10000"),
        ("Pack of 2\nThe last one 3 11/10 # hard\nb 1 01/11 // easy\n", "", "11/10 01/11"),
        ("[\n{\"board\": \"10/01\"}, {\n\"board\": \"11/01\"}\n]\n11/00", "", "10/01 11/01 11/00"),
        ("array([[[1, 0],\n [0, 1]],\n\n [[1, 1],\n [0, 0]]], dtype=uint8)", "", "10/01 11/00"),
    ];
    for (text, flags, expected) in cases {
        assert_eq!(read(text, flags), expected, "{text}");
        compare_readers(text.repeat(3).as_bytes(), &settings(flags), 7);
    }
    let level = entries(b"The last one 3 11/10 # hard", "").unwrap().remove(0);
    assert_eq!((level.name.as_deref(), level.par), (Some("The last one"), Some(3)));
}

#[test]
fn what_could_be_misread_is_refused_with_its_cause() {
    let cases = [
        ("Board: 110\n011\n101", "", 1, "cells among other text"),
        ("#REF!,#REF!\n1,0\n0,1", "", 1, "spreadsheet's error"),
        ("1\t0\n#N/A\t#N/A\n0\t1", "--size 2", 2, "spreadsheet's error"),
        ("#DIV/0!;1;0\n1;0;0\n0;1;0", "", 1, "stray"),
        ("Board:110\n011\n101\n111", "", 1, "cells among other text"),
        ("the first row is 1 1 0 here\n1 1 1\n1 0 1", "", 1, "cells among other text"),
        ("Row one OO#\n#OO\nO#O", "", 1, "cells among other text"),
        ("Lamps: 1011\n011010", "--rule ring", 1, "cells among other text"),
        ("a 1 10/11\nfinal ? 1000/0000/0000/0000\nb 1 10/11", "", 2, "NAME PAR ROWS"),
        ("a 1 10/11\n# b 1 100/110/100\nc 1 10/11", "", 2, "NAME PAR ROWS"),
        ("100\n110\n100\n\n# was 100/110/101\n", "", 5, "cells among other text"),
        ("board: [[1,0],[0,1]]\n11/10", "", 1, "cells among other text"),
        ("O#O\n#OO\n#note#O", "", 3, "stray"),
        ("100\n110\n# more\n100\n", "", 3, "inside a board or between"),
        ("10\n11\n---\n10\n11\n01", "", 4, "inside a board or between"),
        ("0 1\n1 1 1\n0 1 0", "", 2, "row 2 has 3 cells, but the first row has 2 cells"),
        ("NE/SW", "--states N E S W", 0, "with commas, as in --states N,E,S,W"),
        ("0,0;1,0;1,0\n1,0;0,0;0,0\n", "", 1, "decimal commas"),
        ("0,0\t1,0\n1,0\t0,0\n", "", 1, "decimal commas"),
        ("\"0,0\",\"1,0\"\n\"1,0\",\"0,0\"\n", "", 1, "decimal commas"),
        ("X X\n XX\nXX ", "", 1, "space"),
        ("X X\nX X\nX X", "", 1, "space"),
        ("1 1\n 11\n11 ", "", 1, "space"),
        ("XXX\nX X\nXXX", "", 2, "space"),
        ("10\n0110010011", "--rule ring", 1, "count the 10 cells"),
        ("5\n01100", "--rule ring", 1, "count the 5 cells"),
        ("[{\"board\":\"10/01\"},\n[1,0]]", "", 2, "mixes"),
        ("{\"buttons\":[[1,1,0],[0,1,1]],\"board\":[1,0,1]}", "", 1, "matrix"),
        ("000/010/000", "--target 000/0_0/000", 1, "hole at r2c2"),
        ("10101", "--rule ring --target 0001", 1, "has 4 cells"),
        ("10/01", "--on 👍🏽", 0, "several characters"),
        ("10101", "--wiring 1: ABD; 2: BC; 3: ACE", 0, "run together in `ABD`"),
        ("101", "--wiring 1: A B; 2: B C; 3: AC", 0, "run together in `AC`"),
        ("101", "--wiring a: 12; b: 23; c: 13", 0, "run together in `12`"),
        ("101", "--wiring P: 110; Q: 011; R: 101", 0, "masks"),
        ("101", "--wiring P: 1 1 0; Q: 0 1 1", 0, "masks"),
        ("red,yellow,yellow\nred,red,red", "--states red,green,blue", 1, "`yellow`"),
        ("n/a,n/a\n1,0\n1,1", "", 1, "stray"),
        ("NaN,NaN,NaN\n1,0,1\n0,1,1", "", 1, "stray"),
        ("3\n2 2\n10\n01\n1 3\n101", "", 1, "counts 3 boards, but the input has 2"),
        ("{\"mod\":3,\"levels\":[{\"board\":\"10/01\"}]}", "", 1, "`mod` stands beside"),
        ("10/01", "--mod 3 --pressable 12/11", 0, "only 0 and 1"),
    ];
    for (text, flags, line, cause) in cases {
        let error = entries(text.as_bytes(), flags).expect_err(text);
        let found = (error.line().unwrap_or(0), flagged(&error).contains(cause));
        assert_eq!(found, (line, true), "{text} {flags}: {error}");
    }
}

#[test]
fn a_target_of_a_digit_for_each_cell_is_a_board() {
    let target =
        |text: &str, flags| entries(text.as_bytes(), flags).unwrap()[0].puzzle.target().clone();
    let board = |values: &[u8]| Target::Board(Board::from(values));
    assert_eq!(target("110", "--size 1x3 --target 001"), board(&[0, 0, 1]));
    assert_eq!(target("110", "--rule ring --target 101"), board(&[1, 0, 1]));
    assert_eq!(target("1 1", "--rule ring --mod 12 --target 1,0"), board(&[1, 0]));
    assert_eq!(target("1 1 0", "--rule ring --mod 12 --target 10"), Target::Value(10));
    assert_eq!(target("10/01", "--target 00"), Target::Value(0));
    assert_eq!(
        target(r#"{"mod":12,"size":"1x2","target":10,"board":[[1,1]]}"#, ""),
        Target::Value(10)
    );
    assert_eq!(target("1_/01", "--target 1_/10"), board(&[1, 0, 1, 0]));
}

#[test]
fn an_order_of_cells_that_may_surprise_is_refused() {
    let is_clear = |wiring: &str| {
        let puzzle = Settings::new().set("wiring", wiring).unwrap().puzzle().unwrap();
        puzzle.check_cell_order(None).is_ok()
    };
    assert!(!is_clear("a: one two; b: two three") && !is_clear("a: right; b: left"));
    for wiring in [
        "a: B A; b: C",
        "a: d10 d2; b: d1",
        "cells: two one; a: two",
        "a: B2 A1; b: A2",
        "1: 1; 2: 10 9",
    ] {
        assert!(is_clear(wiring), "{wiring}");
    }
    // A board that is the same in both orders does not vouch for the next.
    let flags = "--wiring a: one two; b: two three";
    assert!(read("100\n100\n100\n010", flags).starts_with("error: line 4"));
    compare_readers(b"100\n100\n100\n010\n", &settings(flags), 99);
}

#[test]
fn both_readers_remember_the_same_symbols() {
    let board = |first: &str, rest: &str| {
        format!("{first}{}\n{}\n", rest.repeat(9), format!("{}\n", rest.repeat(10)).repeat(9))
    };
    let boards =
        [("O", "."), (".", "."), ("#", "#"), ("O", "#"), ("O", "O"), ("#", "."), ("1", "0")];
    let mut random = Random::new(1);
    for _ in 0..300 {
        let text: String =
            (0..5).map(|_| boards[random.below(boards.len())]).map(|(a, b)| board(a, b)).collect();
        compare_readers(text.as_bytes(), &Settings::new(), usize::MAX);
    }
    let text: String = boards[..3].iter().map(|(a, b)| board(a, b)).collect();
    compare_readers(text.as_bytes(), &Settings::new(), usize::MAX);
    assert_eq!(entries(text.as_bytes(), "").unwrap()[2].board.sum(), 0);
}

#[test]
fn a_flip_game_is_to_be_lit() {
    let game = entries(b"2x1:f,8", "").unwrap().remove(0);
    assert_eq!((game.puzzle.target(), game.board.to_vec()), (&Target::Value(1), vec![0, 1]));
}

#[test]
fn a_hopeless_line_is_refused_from_its_start() {
    // Nothing past the start is looked at, or the error would be the stray character at the end.
    for cell in ["1", "1 ", "10/"] {
        let text = cell.repeat(3 << 20) + "?";
        assert!(read(&text, "").contains("limit of 100000"), "{cell}");
        assert!(read(&text, "--size 5").contains("more cells than 5x5"), "{cell}");
    }
}

#[test]
fn a_list_of_boards_is_read_as_it_comes() {
    use std::io::Read;
    for item in ["{\"board\": \"10/01\"},\n", "[[1,0],\n[0,1]],"] {
        let text = format!("[\n{}", item.repeat(3));
        // It is never closed, and never ends.
        let endless = text.as_bytes().chain(std::io::repeat(b'\n'));
        let reader = douse::text::Reader::new(endless, &Settings::new()).unwrap();
        let lines: Vec<u64> = reader.take(3).map(|entry| entry.unwrap().line).collect();
        assert_eq!(lines, [2, 3, 4]);
    }
}

/// A valid file of three boards, in one of the usual forms.
fn some_file(random: &mut Random) -> String {
    let (rows, cols) = (3 + random.below(4), 3 + random.below(4));
    let symbols = [["0", "1"], ["#", "O"], [".", "#"], ["-", "x"], [".", "*"]][random.below(5)];
    let gap = ["", "", " ", ","][random.below(4)];
    let form = random.below(6);
    let mut text = String::new();
    for (number, board) in (1..=3)
        .zip(douse::study::random_boards(&Puzzle::lights(rows, cols).unwrap(), random.word()))
    {
        let mut cells = board.to_vec();
        // Both symbols are there, and no row is a rule.
        cells.chunks_mut(cols).for_each(|row| row[1] = 1 - row[0]);
        let lines = |gap: &str| -> Vec<String> {
            let row = |row: &[u8]| {
                row.iter().map(|&cell| symbols[usize::from(cell)]).collect::<Vec<_>>().join(gap)
            };
            cells.chunks(cols).map(row).collect()
        };
        text += &match form {
            0 => format!("{}\n\n", lines(gap).join("\n")),
            1 => format!("Level {number}\n{}\n\n", lines(gap).join("\n")),
            2 => format!("{rows} {cols}\n{}\n\n", lines(gap).join("\n")),
            3 => format!("{}\n", lines("").join("/")),
            4 => format!("level{number} 7 {}\n", lines("").join("/")),
            _ => format!("{{\"board\": \"{}\"}}\n", lines("").join("/")),
        };
    }
    text
}

#[test]
fn damage_to_one_line_never_loses_a_row_or_a_board() {
    const MARKS: [&str; 14] =
        ["q", "?", "7", " ", ":", "#", "-", "(", "\"", "`", "é", "\u{200b}", "Z", "."];
    const WORDS: [&str; 9] =
        ["Board: ", "row=", "# ", "// ", "```", " # hard", " (easy)", "first row ", "note"];
    let mut random = Random::new(2);
    let mut losses = Vec::new();
    for _ in 0..20_000 {
        let text = some_file(&mut random);
        let mut lines: Vec<String> = text.lines().map(String::from).collect();
        let at = random.below(lines.len());
        let line = &mut lines[at];
        if line.is_empty() {
            continue;
        }
        let place = random.below(line.len());
        let (mark, word) = (MARKS[random.below(MARKS.len())], WORDS[random.below(WORDS.len())]);
        match random.below(5) {
            0 => drop(line.remove(place)),
            1 => line.insert_str(place, mark),
            2 => line.replace_range(place..=place, mark),
            3 => line.insert_str(0, word),
            _ => line.push_str(word),
        }
        let damaged = lines.join("\n");
        let Ok(after) = entries(damaged.as_bytes(), "") else { continue };
        let before = entries(text.as_bytes(), "").unwrap();
        let changed = before.iter().zip(&after).filter(|(a, b)| a.board != b.board).count();
        let rows = |entries: &[douse::Entry]| {
            entries.iter().map(|entry| entry.puzzle.rows().len()).sum::<usize>()
        };
        // Cells that were typed may be read as another row, but never dropped.
        if after.len() < before.len() || changed > 1 || rows(&after) < rows(&before) {
            losses.push(format!("{:?} in {text:?}", lines[at]));
        }
    }
    assert!(losses.is_empty(), "{} losses:\n{}", losses.len(), losses.join("\n"));
}
