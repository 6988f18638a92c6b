//! Boards as people type them, refusals, and the fast reader against the forgiving one.

use douse::Puzzle;
use douse::internals::oracle::{compare_readers, small_puzzle, some_boards, with_some_costs};
use douse::internals::{Random, cases};
use douse::text::{Entry, Reader, Settings};

pub fn settings(flags: &str) -> Settings {
    let pairs = flags.split("--").skip(1).map(|flag| flag.trim().split_once(' ').unwrap());
    pairs.fold(Settings::new(), |settings, (key, value)| settings.set(key, value).unwrap())
}

/// An error as the command prints it.
pub fn flagged(error: &douse::Error) -> String {
    error.spelled(|key, value| format!("--{key} {}", value.unwrap_or("")).trim_end().into())
}

pub fn entries(text: &[u8], flags: &str) -> douse::Result<Vec<Entry>> {
    Reader::new(text, &settings(flags))?.collect()
}

/// Each board as its values, with `/` between rows and a space between boards.
pub fn read(text: impl AsRef<[u8]>, flags: &str) -> String {
    let show = |Entry { puzzle, board, .. }: &Entry| {
        let cell = |at: usize| {
            if puzzle.has_cell(at) { format!("{:x}", board.get(at).unwrap()) } else { "_".into() }
        };
        puzzle.rows().map(|row| row.map(cell).collect::<String>()).collect::<Vec<_>>().join("/")
    };
    match entries(text.as_ref(), flags) {
        Ok(entries) => entries.iter().map(show).collect::<Vec<_>>().join(" "),
        Err(error) => format!("error: {error}"),
    }
}

#[test]
fn every_way_to_type_one_board() {
    let forms = [
        "1100\n0101\n0011",
        "1100\r\n0101\r\n0011\r\n\r\n",
        "1100\r0101\r0011\r",
        "\u{feff}  1 1 0 0  \n\t0 1 0 1\n 0\u{a0}0 1 1\n\u{1a}",
        "sep=;\n1;1;0;0\n0;1;0;1\n0;0;1;1\n;;;\n",
        ",,,,\n,1,1,0,0\n,0,1,0,1\n,0,0,1,1\n",
        "A,B,C,D\n\"1\",\"1\",\"0\",\"0\"\n0, 1, 0, 1,\n0,0,1,1\n",
        "1\t1\t0\t0\n0\t1\t0\t1\n0\t0\t1\t1\n",
        "| 1 | 1 | 0 | 0 |\n| 0 | 1 | 0 | 1 |\n| 0 | 0 | 1 | 1 |\n",
        "1100/0101/0011",
        "xx--|-x-x|--xx",
        "1100 0101 0011",
        "1 1 0 0; 0 1 0 1; 0 0 1 1",
        "[[1,1,0,0],[0,1,0,1],[0,0,1,1]]",
        "[\n [\n  1,\n  1,\n  0,\n  0\n ],\n [0, 1, 0, 1],\n [0, 0, 1, 1]\n]",
        "board = [(True, True, False, False), (False, True, False, True), (False, False, True, True),]",
        "[[1. 1. 0. 0.]\n [0. 1. 0. 1.]\n [0. 0. 1. 1.]]",
        "np.array([[1, 1, 0, 0],\n  [0, 1, 0, 1],\n  [0, 0, 1, 1]], dtype=uint8)",
        "A = [1 1 0 0; 0 1 0 1; 0 0 1 1];",
        "[1 1 0 0\n 0 1 0 1\n 0 0 1 1]",
        "{{1, 1, 0, 0}, {0, 1, 0, 1}, {0, 0, 1, 1}}",
        "[1, 1, 0, 0]\n[0, 1, 0, 1]\n[0, 0, 1, 1]",
        "['1100', '0101', '0011']",
        "on on off off\nOFF ON OFF ON\noff off on on",
        "Oo##\n#o#O\n##OO",
        "##..\n.#.#\n..##",
        "* * . .\n. * . *\n. . * *",
        "xX..\n.x.X\n..XX",
        "oo..\n.o.o\n..oo",
        "■■□□\n□■□■\n□□■■",
        "Level 12 (hard)\n# exported 2026-01-02\n\n3 4\n1100\n0101\n0011",
        "```text\n１１００\n0101\n0011\n```",
        "1.000e+00 1.000e+00 0.000e+00 0.000e+00\n0 1 0 1\n0 0 1 1",
        "Level 1\n1100\n0101\n0011",
        "{\"mod\": 2.0, \"par\": 3.0, \"board\": \"1100/0101/0011\"}",
        "3x4\n\n1100\n0101\n0011",
        "first 5 1100/0101/0011",
        "{\"board\": [[1,1,0,0],[0,1,0,1],[0,0,1,1]]}",
        "[\n {\n  \"name\": \"a ] b\",\n  \"board\": [\"OO##\", \"#O#O\", \"##OO\"]\n }\n]",
    ];
    for form in forms {
        let little: Vec<u8> = "\u{feff}"
            .encode_utf16()
            .chain(form.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect();
        let big: Vec<u8> = little.chunks(2).flat_map(|pair| [pair[1], pair[0]]).collect();
        for bytes in [form.as_bytes(), &little, &big] {
            assert_eq!(read(bytes, ""), "1100/0101/0011", "{form}");
            assert_eq!(read(bytes, "--size 3x4"), "1100/0101/0011", "{form}");
            compare_readers(bytes, &Settings::new(), 5);
        }
    }
}

#[test]
fn settings_and_context_decide() {
    let cases = [
        ("10\n\n01\n11\n\n\n00\n1001\n", "--size 2", "10/01 11/00 10/01"),
        ("2\n10\n01\n1 3\n101\n", "", "10/01 101"),
        ("2 2\n1 1\n1 0\n", "", "11/10"),
        ("2 2\n1 1\n1 0\n0 0", "--mod 3", "22/11/10/00"),
        ("[[[1,0],[0,1]],[[1,1],[0,0]]]", "", "10/01 11/00"),
        ("XO/OO", "--on x", "10/00"),
        ("Xx/xx", "--on X", "10/00"),
        ("bw/ww", "--on w", "01/11"),
        ("O#/##\n##/##\n#./..\n##/##", "", "10/00 00/00 10/00 11/11"),
        ("1_/01\n11/01", "", "1_/01 11/01"),
        ("10/01", "--shape 10/11", "1_/01"),
        ("ne/SW", "--states NESW", "01/23"),
        ("12/31", "--states 123", "01/20"),
        ("11 3\n0 10", "--mod 12", "b3/0a"),
        ("11;3\n0;10", "--mod 12", "b3/0a"),
        ("012/345", "--mod 12", "012/345"),
        ("[[11],[10]]", "--mod 12", "b/a"),
        (" 1 0\n0 1 1\n 0 0\n", "--rule hex", "10/011/00"),
        ("101\n10\n\n1111", "--rule ring", "10110 1111"),
        ("10\n\n1\n011", "--rule ring --size 3", "101 011"),
        ("101\n0 1 1", "--wiring a: x y; b->(x)", "101 011"),
        ("{\"buttons\":[[0]],\"mod\":16,\"board\":[12]}", "--size 5", "c"),
        ("{\"board\":[[1,null],[2,1]]}", "--mod 3", "1_/21"),
        ("2x1:f,8", "", "01"),
    ];
    for (text, flags, expected) in cases {
        assert_eq!(read(text, flags), expected, "{text} {flags}");
    }
    let sized = format!("01 10\n10 10\n{}", "0000000001\n".repeat(10));
    assert_eq!(read(&sized, ""), format!("01/10 {}", ["0000000001"; 10].join("/")));
    assert_eq!(read("10 10\n11 10\n\n101\n010", ""), "10/10 11/10 101/010");
    compare_readers(sized.as_bytes(), &Settings::new(), 99);
    let dark = entries("##########\n".repeat(10).as_bytes(), "").unwrap();
    assert_eq!(dark[0].board.sum(), 0);
}

#[test]
fn refusals_name_the_line_and_the_remedy() {
    let cases = [
        ("10/01\n101\n1?1\n", "", 3, "`?`"),
        ("101\n10\n111\n", "", 2, "row 2 has 2 cells"),
        ("101\n111\n\n", "--size 3", 1, "cut off"),
        ("101\n\n111\n\n000", "", 1, "--size"),
        ("012\n000\n400", "--preset safe", 3, "--mod 5"),
        ("012\n000\n300", "", 1, "--preset safe"),
        ("12/21", "", 1, "--states 12"),
        ("XO\nOX", "", 1, "--on"),
        ("bb\nbb", "", 1, "--on"),
        ("##\n##", "", 1, "--on"),
        ("O#\n.O", "", 2, "`.`"),
        ("1,,0\n1,0,1", "", 1, "nothing stands"),
        (",1,0\n1,0,\n", "", 2, "another column"),
        ("4\n101\n010\n111", "", 1, "the size is 4x4"),
        ("2\n10\n01\n11\n00", "", 4, "too many"),
        ("1100\n11 00\n", "", 2, "several rows"),
        ("11/11", "--shape 10/11", 1, "hole"),
        ("10/01\nthe end", "", 2, "stray"),
        ("[[1,0],\n[0,1]", "", 1, "never closed"),
        ("[[1,0],\n[0,1)]", "", 2, "does not match"),
        ("[[1,0],1]", "", 1, "list"),
        ("[[[[[[[[[1]]]]]]]]]", "", 1, "limit of 8"),
        ("10/01\n\0\u{1}", "", 2, "binary"),
        ("{\"board\":\"10/01\",\n\"modulus\":3}", "", 2, "unknown key `modulus`"),
        ("{\"mod\":2,\"mod\":3}", "", 1, "duplicate"),
        ("{\"buttons\":[[0,2]],\"board\":[1,1]}", "", 1, "index 2"),
        ("{\"board\":[[1,0],[0,-1]]}", "", 1, "`-`"),
        ("{\"mod\":256,\"board\":\"10/01\"}", "", 1, "2 to 255"),
        ("5x5c#12", "", 1, "descriptive ID"),
        ("2x2:ff,f", "", 1, "needs 4"),
        // A mistyped first row is no title.
        ("1O01\n0110\n0110\n1001", "", 1, "`O`"),
        ("lOOl\n0110\n0110\n1001", "", 1, "`l`"),
        ("ab01\n0110\n0110\n1001", "", 1, "`a`"),
        ("1001 oops\n0110\n0110", "", 1, "among other text"),
        ("NaN,1,0\n1,1,1\n1,1,0", "", 1, "stray"),
        ("about 1 0 1\n1 1 1\n1 1 0", "", 1, "stray"),
        ("RGR\nGGR\nRRG\n\n101\n111", "", 1, "--states"),
        ("11/10\n2\n", "--size 2", 2, "no board follows"),
        ("4>\u{1}Y\u{2}\u{3}", "", 1, "binary"),
        ("OO#q\nO##O\nO##O", "", 1, "`q`"),
        ("TRUE,FLASE,TRUE\nTRUE,TRUE,TRUE\nTRUE,TRUE,FALSE", "", 1, "stray"),
        ("1x0/011/110\n110/011/110", "", 1, "`x`"),
        ("a 3 1x0/011/110\nb 3 110/011/110", "", 1, "`x`"),
    ];
    for (text, flags, line, cause) in cases {
        let error = entries(text.as_bytes(), flags).expect_err(text);
        assert!(error.line() == Some(line) && flagged(&error).contains(cause), "{text}: {error}");
    }
}

#[test]
fn contradictory_settings_name_both_sides() {
    let cases = [
        ("--preset safe --mod 3", "--mod 4"),
        ("--preset safe --size 4", "--size 3"),
        ("--rule x --stencil 111", "--stencil cannot be used with --rule"),
        ("--wiring a: b --wrap true", "--wiring cannot be used with --wrap"),
        ("--states abc --mod 4", "3 states"),
        ("--reach 2", "--rule ring"),
        ("--stencil 11/11 --size 3", "odd sides"),
        ("--size 3 --target 2", "--target"),
        ("--size 3 --shape 11/11", "--shape"),
        ("--size 0", "--size"),
        ("--wiring cells: a; b: c", "`c`"),
        ("--wiring a: b; a: c", "twice"),
    ];
    for (flags, cause) in cases {
        let error = settings(flags).puzzle().expect_err(flags);
        assert!(flagged(&error).contains(cause), "{flags}: {error}");
        assert!(!error.to_string().contains("--"), "{flags}: {error}");
    }
}

#[test]
fn wirings_order_their_cells_naturally() {
    let puzzle = settings("--wiring 10: [10, 2]\n2->(1, 1) --mod 3").puzzle().unwrap();
    assert_eq!([0, 1, 2].map(|place| puzzle.cell_name(place)), ["1", "2", "10"]);
    let pressed =
        puzzle.apply(&puzzle.parse("000").unwrap(), &[0, 1].into_iter().collect()).unwrap();
    assert_eq!(pressed.to_vec(), [2, 1, 0]);
    assert_eq!(settings("--wiring cells: Z A; B: A").puzzle().unwrap().cell_name(0), "Z");
}

#[test]
fn what_is_written_is_read_back() {
    let mut random = Random::new(1);
    for _ in 0..1000 {
        let puzzle = small_puzzle(&mut |bound| random.below(bound));
        let puzzle = with_some_costs(&puzzle, &mut |bound| random.below(bound));
        let board = some_boards(&puzzle, 2, &mut random).remove(1);
        let text =
            String::from_utf8(cases::text(&puzzle, std::slice::from_ref(&board)).unwrap()).unwrap();
        assert_eq!(puzzle.parse(&text).ok().as_ref(), Some(&board), "{puzzle:?}\n{text}");

        let (mut entry, mut json) = (Entry::new(puzzle.clone(), board), Vec::new());
        let presses = (0..puzzle.slots()).map(|slot| {
            u8::from(puzzle.has_button(slot))
                * if puzzle.turns() == douse::Turns::Up { 11 } else { puzzle.modulus() - 1 }
        });
        (entry.name, entry.par, entry.presses) =
            (Some("a \"b\"".into()), Some(3), Some(presses.collect()));
        entry.write_json(&mut json).unwrap();
        let back = entries(&json, "").unwrap_or_else(|error| panic!("{error}")).remove(0);
        let effect = |entry: &Entry| {
            entry.puzzle.apply(&entry.board, entry.presses.as_ref().unwrap()).unwrap()
        };
        assert_eq!(
            (&back.name, back.par, &back.board, effect(&back)),
            (&entry.name, entry.par, &entry.board, effect(&entry))
        );
        assert_eq!((back.puzzle.target(), back.puzzle.turns()), (puzzle.target(), puzzle.turns()));
        assert_eq!(back.puzzle.costs(), puzzle.costs());
        assert!((0..puzzle.slots()).all(|slot| back.puzzle.reached(slot) == puzzle.reached(slot)));
    }
}

#[test]
fn the_fast_reader_agrees_with_the_forgiving_one() {
    let mut random = Random::new(2);
    for (size, modulus) in
        [("10x10", "2"), ("16x16", "2"), ("1x7", "2"), ("5x3", "2"), ("3x3", "4"), ("20x20", "3")]
    {
        let sized = settings(&format!("--size {size} --mod {modulus}"));
        let puzzle = sized.puzzle().unwrap();
        let plain = String::from_utf8(
            cases::text(&puzzle, &some_boards(&puzzle, 270, &mut random)).unwrap(),
        )
        .unwrap();
        let holed: String = plain
            .lines()
            .map(|row| format!("{}\n", row.replacen(['0', '1', '2', '3'], "_", 1)))
            .collect();
        let judge = plain.replace('1', "O").replace('0', "#").replace("\n\n", "\n");
        for text in [
            plain.replace('\n', "\r\n"),
            plain.replace('0', "0 ").replace('1', "1 "),
            judge,
            holed,
            plain,
        ] {
            for settings in [&sized, &settings(&format!("--mod {modulus}"))] {
                let mut bytes = text.clone().into_bytes();
                compare_readers(&bytes, settings, 1 << 20);
                for _ in 0..3 {
                    let at = random.below(bytes.len());
                    bytes[at] = b"01#O\n\r _2x"[random.below(10)];
                    compare_readers(&bytes, settings, 1 + random.below(5000));
                }
            }
        }
    }
}

#[test]
fn the_fast_reader_takes_a_whole_run() {
    let puzzle = Puzzle::lights(10, 10).unwrap();
    let text = cases::text(&puzzle, &some_boards(&puzzle, 5000, &mut Random::new(3))).unwrap();
    assert_eq!(compare_readers(&text, &Settings::new(), 1 << 20), 4999);
}

#[test]
fn errors_name_their_setting_and_keep_their_source() {
    let error = settings("--mod ⟨size⟩").puzzle().unwrap_err();
    assert_eq!(error.setting(), Some("mod"));
    assert_eq!(flagged(&error), "--mod: `<size>` is not a modulus from 2 to 255");

    let puzzle = Puzzle::lights(3, 3).unwrap();
    let full = puzzle.write_board(&puzzle.all_on(), &mut [0; 4][..]).unwrap_err();
    let source = std::error::Error::source(&full).unwrap().downcast_ref::<std::io::Error>();
    assert_eq!(source.unwrap().kind(), std::io::ErrorKind::WriteZero);
}

#[test]
fn utf_16_needs_its_mark_however_it_arrives() {
    let text = "\u{feff}Level 𝟙\r\n110\r\n100\r\n\r\n011\r\n001\r\n";
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(unit).collect();
        assert_eq!(read(&bytes, ""), "110/100 011/001");
        assert_eq!(entries(&bytes, "").unwrap()[0].name.as_deref(), Some("Level 𝟙"));
        assert!(read(&bytes[2..], "").contains("save it as UTF-8"));
        (1..=5).for_each(|chunk| _ = compare_readers(&bytes, &Settings::new(), chunk));
    }
}
