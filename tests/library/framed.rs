//! Titled boards, levels and JSON lines: the fast readers against the forgiving one.

use douse::internals::oracle::{compare_readers, some_boards};
use douse::internals::{Random, everyday_puzzle};
use douse::text::{Reader, Settings};
use douse::{Board, Control, Entry, Pipeline, Printing, Puzzle, Report, Solver};

/// The text of the record with some number.
type Form<'a> = &'a dyn Fn(usize, &Board) -> String;

fn settings(pairs: &[(&str, &str)]) -> Settings {
    pairs.iter().fold(Settings::new(), |settings, (key, value)| settings.set(key, value).unwrap())
}

fn rows(puzzle: &Puzzle, board: &Board, between: &str) -> String {
    puzzle.display(board).to_string().trim().replace('\n', between)
}

fn lists(puzzle: &Puzzle, board: &Board) -> String {
    let mut text = Vec::new();
    puzzle.write_json(board, &mut text).unwrap();
    String::from_utf8(text).unwrap()
}

/// The fast readers take all but the first few records, and agree whatever is changed or however the
/// text arrives.
fn check(records: &[String], settings: &Settings, random: &mut Random) {
    let text = records.concat();
    for (text, chunk) in
        [(text.clone(), 1 << 20), (text.replace('\n', "\r\n"), 1 << 20), (text.clone(), 7)]
    {
        let taken = compare_readers(text.as_bytes(), settings, chunk);
        assert!(taken + 8 >= records.len(), "only {taken} like {:?}", records[0]);
    }
    let short = records[..8].concat().into_bytes();
    for _ in 0..150 {
        let mut bytes = short.clone();
        let at = bytes.len() / 2 + random.below(bytes.len() / 2);
        let symbols = b"0129#.O\n\r ,\"\\[]}/_x-\xff";
        let symbol = symbols[random.below(symbols.len())];
        match random.below(3) {
            0 => bytes[at] = symbol,
            1 => bytes.insert(at, symbol),
            _ => _ = bytes.remove(at),
        }
        compare_readers(&bytes, settings, 1 + random.below(300));
    }
}

#[test]
fn framed_boards_are_read_alike() {
    let mut random = Random::new(1);
    for (side, modulus) in [("3", "4"), ("5", "2"), ("10", "2"), ("4", "3")] {
        let puzzle = settings(&[("size", side), ("mod", modulus)]).puzzle().unwrap();
        let boards = some_boards(&puzzle, 150, &mut random);
        let forms: [Form; 7] = [
            &|n, board| format!("Level {}\n{}\n\n", 73 * n + 2, rows(&puzzle, board, "\n")),
            &|n, board| format!("# wereld {}-{n:03}\n{}\n\n", n / 10, rows(&puzzle, board, "\n")),
            &|n, board| format!("Case #{n}:\n{}\n", rows(&puzzle, board, "/")),
            &|n, board| format!("cave{n} {} {}\n", n % 30, rows(&puzzle, board, "/")),
            &|_, board| format!("{{\"board\":\"{}\"}}\n", rows(&puzzle, board, "/")),
            &|n, board| {
                let board = lists(&puzzle, board).replace(',', ", ");
                format!(
                    "{{\"id\": {n}, \"board\": {board}, \"name\": \"é[{}\"}}\n",
                    "x".repeat(n % 5)
                )
            },
            &|n, board| {
                let board = lists(&puzzle, board);
                format!(
                    "{{\"name\":{n},\"mod\":{modulus},\"board\":{board},\"par\":{n},\"presses\":{board}}}\n"
                )
            },
        ];
        for form in forms {
            let records: Vec<_> =
                boards.iter().enumerate().map(|(n, board)| form(n, board)).collect();
            check(&records, &settings(&[("mod", modulus), ("ignore-keys", "id")]), &mut random);
            check(
                &records,
                &settings(&[("mod", modulus), ("size", side), ("ignore-keys", "id")]),
                &mut random,
            );
        }
    }
}

#[test]
fn any_tokens_sizes_and_plain_titles_are_read_alike() {
    let mut random = Random::new(3);
    let alphabets: [(&str, &str, &[&str]); 6] = [
        ("mod", "2", &["□", "■"]),
        ("mod", "2", &["False", "True"]),
        ("mod", "2", &["0.", "1."]),
        ("states", "red,green,turquoise", &["red", "green", "turquoise"]),
        ("mod", "12", &[]),
        ("mod", "255", &[]),
    ];
    let headings = ["", "@\n", "#\n", "@\n#\n"];
    let titles =
        ["The garden", "Día 1011", "Case #7:", "# part 2", "12. Warm up (hard)", "x marks it"];
    for (key, value, tokens) in alphabets {
        let settings = settings(&[(key, value)]);
        let states = value.parse().unwrap_or(tokens.len());
        let gap =
            if tokens.first() == Some(&"□") { "" } else { [" ", ", ", "\t"][random.below(3)] };
        let heading = headings[random.below(headings.len())];
        let mut record = |n: usize| {
            let (rows, cols) = [(3, 4), (4, 5)][random.below(2)];
            let mut token = |place: usize| match (
                place,
                if place < 2 { place } else { random.below(states) },
            ) {
                (5, _) => "_".to_owned(),
                (_, value) => tokens.get(value).map_or(value.to_string(), |&token| token.into()),
            };
            let cells: Vec<String> = (0..rows * cols).map(&mut token).collect();
            let lines: Vec<String> = cells.chunks(cols).map(|row| row.join(gap)).collect();
            let heading = heading.replace('#', &format!("{rows}x{cols}"));
            let title = if n < 4 { titles[0] } else { titles[n % titles.len()] };
            format!("{}{}\n\n", heading.replace('@', title), lines.join("\n"))
        };
        check(&(0..60).map(&mut record).collect::<Vec<_>>(), &settings, &mut random);
    }
}

#[test]
fn comments_tables_and_padding_are_read_alike() {
    let mut random = Random::new(6);
    for modulus in ["2", "12", "200"] {
        let settings = settings(&[("mod", modulus)]);
        let puzzle = settings.clone().set("size", "4").unwrap().puzzle().unwrap();
        let boards = some_boards(&puzzle, 60, &mut random);
        let table = |board: &Board, line: &dyn Fn(usize, Vec<String>) -> String, width: usize| {
            let cells = |row: &[u8]| row.iter().map(|cell| format!("{cell:width$}")).collect();
            board
                .to_vec()
                .chunks(4)
                .enumerate()
                .map(|(at, row)| line(at, cells(row)) + "\n")
                .collect::<String>()
        };
        let spaced = |board: &Board, width| table(board, &|_, cells| cells.join(" "), width);
        let forms: [Form; 6] = [
            &|n, board| format!("// board {n}/60, seed={}\n{}\n", 101 * n, spaced(board, 1)),
            &|n, board| format!("# no. {n} [é]\n% 1011 of them\n{}", spaced(board, 1)),
            &|_, board| format!("{}\n", spaced(board, 4)),
            &|_, board| format!("{}\n", table(board, &|_, cells| cells.join(", "), 3)),
            &|n, board| {
                let rows = table(board, &|_, cells| format!("{} |", cells.join(" | ")), 3);
                format!("Level {n}\nA | B | C | D |\n--:|--:|--:|--:|\n{rows}\n")
            },
            &|_, board| {
                format!(
                    ",a,b,c,d\n{}\n",
                    table(board, &|at, cells| format!("{at},{}", cells.join(",")), 1)
                )
            },
        ];
        for form in forms {
            let records =
                Vec::from_iter(boards.iter().enumerate().map(|(n, board)| form(n, board)));
            check(&records, &settings, &mut random);
        }
    }
}

#[test]
fn the_items_of_a_list_are_read_alike() {
    let mut random = Random::new(5);
    let puzzle = Puzzle::lights(3, 4).unwrap();
    let boards = some_boards(&puzzle, 40, &mut random);
    let forms: [Form; 2] = [
        &|n, board| {
            format!("  {{\n    \"par\": {n},\n    \"board\": {}\n  }},\n", lists(&puzzle, board))
        },
        &|_, board| format!(" {},\n", lists(&puzzle, board).replace("],", "],\n  ")),
    ];
    for form in forms {
        let items = boards.iter().enumerate().map(|(n, board)| form(n, board));
        let records: Vec<String> =
            ["[\n".into()].into_iter().chain(items).chain(["]\n10/01\n".into()]).collect();
        check(&records, &Settings::new(), &mut random);
    }
}

#[test]
fn the_pipeline_prints_what_each_board_gets_by_itself() {
    let mut random = Random::new(4);
    let spelling: douse::Spelling = |key, _| key.into();
    for draw in 0..45 {
        let puzzle = everyday_puzzle(&mut random, 2..=9);
        let mut text = Vec::new();
        for (number, board) in some_boards(&puzzle, 140, &mut random).into_iter().enumerate() {
            let mut entry = Entry::new(puzzle.clone(), board);
            entry.name = Some(format!("n{number}"));
            entry.write_json(&mut text).unwrap();
        }
        let coloured = draw % 2 == 0;
        let printing =
            [Printing::Counts, Printing::Json, Printing::Words { coloured, spelling }][draw % 3];
        let solver = Solver::new(&puzzle).unwrap();
        let answers = |is_piped: bool| {
            let mut reader = Reader::new(&text[..], &Settings::new()).unwrap();
            let mut pipeline = Pipeline::new(&Control::new());
            let (mut out, mut alone) = (Vec::new(), 0);
            while let Some(entry) = reader.next().transpose().unwrap() {
                let answer = solver.solve(&entry.board).unwrap();
                let report =
                    Report::new(&entry, &answer).unwrap().coloured(coloured).spelled(spelling);
                match printing {
                    Printing::Counts => out.extend(format!("{}\n", answer.count()).bytes()),
                    Printing::Json => report.write_json(&mut out).unwrap(),
                    _ => out.extend(format!("\n{report}").bytes()),
                }
                alone += 1;
                if is_piped {
                    pipeline.print(&mut reader, &solver, printing, &mut out).unwrap();
                }
            }
            (String::from_utf8(out).unwrap(), alone)
        };
        let (piped, alone) = answers(true);
        assert_eq!(piped, answers(false).0, "{puzzle:?}");
        assert!(alone <= 2, "{alone} of {puzzle:?}");
    }
}

#[test]
fn a_numbered_title_may_look_like_a_row_once_its_series_is_known() {
    let board = "1000000001\n".repeat(10);
    let text = format!("Nr 9999\n{board}\nNr 1000000001\n{board}\n");
    let read = |text: &str| {
        Reader::new(text.as_bytes(), &Settings::new()).unwrap().collect::<Result<Vec<_>, _>>()
    };
    assert_eq!(read(&text).unwrap()[1].name.as_deref(), Some("Nr 1000000001"));
    // Above a board that is a row short, it may be that row.
    assert!(read(&format!("Nr 9999\n{board}\nNr 1000000001\n{}\n", &board[11..])).is_err());
}

#[test]
fn a_symbol_alone_in_json_is_read_as_it_is_by_itself() {
    let taken = |boards: &[&str], more: &dyn Fn(usize) -> String| {
        let line = |(n, board)| format!("{{\"board\":\"{board}\"{}}}\n", more(n));
        let text: String = boards.iter().enumerate().map(line).collect();
        compare_readers(text.as_bytes(), &Settings::new(), 1 << 20)
    };
    assert_eq!(taken(&["X./.X", "../..", "XX/XX", ".X/X."], &|_| String::new()), 3);
    // By itself `#` is refused, whatever came before.
    assert_eq!(taken(&["O#/#O", "#O/O#", "##/##"], &|_| String::new()), 0);
    assert_eq!(taken(&[".#.", "#..", "...", "###"], &|n| format!(",\"buttons\":[[{}]]", n % 3)), 1);
}

#[test]
fn lines_with_their_own_wirings_are_read_alike() {
    let mut random = Random::new(2);
    for form in 0..5 {
        let mut machine = |n: usize| {
            let lamps = 2 + n % 63;
            let button = |_| {
                let first = random.below(lamps);
                (0..lamps).filter(|&lamp| lamp == first || random.below(3) == 0).collect()
            };
            let buttons: Vec<Vec<usize>> = (0..1 + n % 13).map(button).collect();
            // All dark and all lit, at every length, and then at random.
            let state: Vec<usize> =
                (0..lamps).map(|_| if n < 126 { n / 63 } else { random.below(2) }).collect();
            let text =
                |symbols: [char; 2]| state.iter().map(|&lit| symbols[lit]).collect::<String>();
            match form {
                0 => format!("{{\"buttons\": {buttons:?}, \"board\": {state:?}}}\n"),
                1 => format!(
                    "{{\"board\":\"{}\",\"wiring\":{buttons:?}}}\n",
                    text(['.', '#']).replacen('#', ".", 1)
                )
                .replace(' ', ""),
                2 => format!(
                    "{{\"mod\":2,\"buttons\":{buttons:?},\"board\":\"{}\",\"target\":1}}\n",
                    text(['0', '1'])
                ),
                3 => format!(
                    "{{\"target\":{state:?},\"buttons\":{buttons:?},\"board\":{:?}}}\n",
                    vec![0; lamps]
                ),
                _ => format!(
                    "{{\"name\":\"m{n}\",\"buttons\":{buttons:?},\"board\":{:?},\"target\":\"{}\"}}\n",
                    vec![1; lamps],
                    text(['0', '1'])
                ),
            }
        };
        let records: Vec<String> = (0..200).map(&mut machine).collect();
        check(&records, &Settings::new(), &mut random);
    }
}
