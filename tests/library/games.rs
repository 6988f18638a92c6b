//! Two-way dials, signed steps, matrices, graphs, free cells and states as words.

use std::collections::{HashMap, VecDeque};

use douse::internals::Random;
use douse::internals::oracle::small_puzzle;
use douse::study::{self, Verdict};
use douse::text::Settings;
use douse::{
    Answer, Board, Control, Engine, ErrorKind, Options, Puzzle, Rule, Solver, Target, Turns,
};

use crate::reading::{entries, flagged, read};

fn described(key: &str, text: &str) -> douse::Result<Puzzle> {
    Settings::new().set("mod", "10")?.set(key, text)?.puzzle()
}

/// Each button's steps mod 10, as a digit for each cell.
fn matrix(key: &str, text: &str) -> String {
    let puzzle = described(key, text).unwrap_or_else(|error| panic!("{text}: {error}"));
    let row = |slot: usize| {
        let mut steps = vec![b'0'; puzzle.places()];
        puzzle.reached(slot).into_iter().for_each(|(cell, by)| steps[cell] += by);
        String::from_utf8(steps).unwrap()
    };
    (0..puzzle.slots()).map(row).collect::<Vec<_>>().join("/")
}

#[test]
fn minima_match_a_search_move_by_move() {
    let mut random = Random::new(1);
    let mut searched = 0;
    for _ in 0..600 {
        let puzzle = small_puzzle(&mut |bound| random.below(bound));
        let modulus = puzzle.modulus();
        if u64::from(modulus).checked_pow(puzzle.cells() as u32).is_none_or(|boards| boards > 3000)
        {
            continue;
        }
        // A move is so many presses, and this knows nothing else of costs.
        let moves: Vec<u8> = match puzzle.turns() {
            Turns::Up => vec![1],
            Turns::Both => vec![1, modulus - 1],
            _ => (1..modulus).collect(),
        };
        let start = study::random_boards(&puzzle, random.word()).next().unwrap();
        let mut distances = HashMap::from([(start.clone(), 0)]);
        let mut queue = VecDeque::from([start.clone()]);
        let mut expected = None;
        while let Some(board) = queue.pop_front() {
            let distance = distances[&board];
            if puzzle.is_solved(&board) {
                expected = Some(distance);
                break;
            }
            for slot in (0..puzzle.slots()).filter(|&slot| puzzle.has_button(slot)) {
                let mut next = board.clone();
                for times in 1..modulus {
                    puzzle.press(&mut next, slot).unwrap();
                    if moves.contains(&times) && !distances.contains_key(&next) {
                        distances.insert(next.clone(), distance + 1);
                        queue.push_back(next.clone());
                    }
                }
            }
        }
        assert_eq!(
            Solver::new(&puzzle).unwrap().solve(&start).unwrap().minimum(),
            expected,
            "{puzzle:?} {start:?}"
        );
        searched += 1;
    }
    assert!(searched > 200, "{searched}");
}

#[test]
fn bounds_hold_under_every_way_of_turning() {
    let mut random = Random::new(2);
    for _ in 0..400 {
        let puzzle = small_puzzle(&mut |bound| random.below(bound));
        let board = douse::internals::solvable_board(&puzzle, &mut random);
        let minimum = Solver::new(&puzzle).unwrap().solve(&board).unwrap().minimum().unwrap();
        let any = Solver::with_options(&puzzle, &Options::new().any(true))
            .unwrap()
            .solve(&board)
            .unwrap();
        let found = any.solution().unwrap();
        assert!((found.lower_bound()..=found.count()).contains(&minimum), "{puzzle:?} {board:?}");
    }
}

#[test]
fn levels_are_made_by_walking_under_every_rule() {
    let counted = (0..36).map(|place| u8::from(place % 17 > 0)).collect();
    let partial = Target::Partial { values: Board::filled(36, 1), counted };
    for (turns, target, par) in [
        (Turns::Both, Target::Value(0), 50),
        (Turns::Any, Target::Value(0), 30),
        (Turns::Both, partial, 30),
    ] {
        let puzzle =
            Puzzle::builder().size(6).modulus(5).turns(turns).target(target).build().unwrap();
        let solver = Solver::new(&puzzle).unwrap();
        for level in study::levels(&solver, par..=par, 3, 1, &Control::new()).unwrap() {
            let level = level.unwrap();
            assert_eq!(level.par, Some(par));
            assert_eq!(study::check(&solver, &level, &Control::new()).unwrap().0, Verdict::Sound);
        }
        let beyond = if turns == Turns::Any { 37 } else { 73 };
        let error = study::levels(&solver, beyond..=beyond, 1, 1, &Control::new()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Impossible);
    }
}

#[test]
fn an_engine_that_cannot_honour_a_rule_says_so() {
    let safe = Puzzle::builder().size(3).rule(Rule::RowCol).modulus(4);
    let counted = Board::from(vec![0, 1, 1, 1, 1, 1, 1, 1, 1]);
    let partial = Target::Partial { values: Board::filled(9, 0), counted };
    for builder in [
        safe.clone().turns(Turns::Both),
        safe.target(partial.clone()),
        Puzzle::builder().size(3).target(partial),
    ] {
        let error =
            Solver::with_options(&builder.build().unwrap(), &Options::new().engine(Engine::Sweep))
                .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
    }
}

#[test]
fn a_witness_leaves_free_cells_out() {
    let entry = entries(b"1000", "--wiring a: A B; b: C D --target 00??").unwrap().remove(0);
    let answer = Solver::new(&entry.puzzle).unwrap().solve(&entry.board).unwrap();
    let Answer::Unsolvable(witness) = answer else { panic!("{answer:?}") };
    assert_eq!(witness.weights().unwrap().to_vec(), [1, 1, 0, 0]);
}

#[test]
fn every_way_to_describe_the_same_buttons() {
    let forms = [
        ("wiring", "a: A -B; b: 2*B -2*C"),
        ("wiring", "lever 1: +A, −B\nlever 2: 2 * B - 2 * C"),
        ("wiring", "A->(-B); b: B B -C -C"),
        ("wiring", "1: [1, -2]; 2: [2*2, -2*3]"),
        ("wiring", "cells: -x 2B a*b; p: -x -2B; q: 2*2B -2*a*b"),
        ("matrix", "1 -1 0\n0 2 -2\n"),
        ("matrix", "1 -1 0; 0 2 -2"),
        ("matrix", "1,-1,0/0,12,-12"),
        ("matrix", "\u{feff}1;-1;0\r\n0;+2;−2\r\n;;\r\n"),
        ("matrix", "# levers\n1\t-1\t0\t\n0\t2.0\t-2.000e+00\t\n"),
        ("matrix", "| 1 | -1 | 0 |\n|---|---|---|\n| 0 | 2 | -2 |"),
        ("matrix", "sep=;\n1;-1;0\n0;2;-2"),
        ("matrix", "190/028"),
        ("matrix", "Levers of 1/2/2026\n1 -1 0\n0 2 -2"),
        ("matrix", ",0,1,2\n0,1,-1,0\n1,0,2,-2"),
        ("equations", "1 0; -1 2; 0 -2"),
        ("matrix", "[[1, -1, 0],\n [0,\n 2, -2]]"),
        ("matrix", "A = [1 -1 0; 0 2 -2];"),
        ("matrix", "np.array([[ 1., -1.,  0.],\n [ 0.,  2., -2.]])"),
        ("matrix", "{{1, -1, 0}, {0, 2, -2}}"),
        ("matrix", "[\"190\", \"028\"]"),
    ];
    for (key, text) in forms {
        assert_eq!(matrix(key, text), "190/028", "{text}");
    }
    assert_eq!(matrix("wiring", "[[0, 1], (1, 2, 2)]"), "110/012");
    assert_eq!(matrix("matrix", "[[11], [12]]"), "1/2");
    let built = Puzzle::builder().modulus(10).matrix(&[[1, -1, 0], [0, 2, -2]]).build().unwrap();
    assert_eq!(built, described("matrix", "1 -1 0; 0 2 -2").unwrap());
}

#[test]
fn every_way_to_describe_the_same_graph() {
    let forms = [
        "1 2\n2 10\n",
        "2,10\r\n\r\n1,2\r\n2,1\r\n",
        "1;2\n10;2",
        "1-2; 2-10",
        "a-1 -- a-2; a-2 -- a-3",
        "cells: 1.0 2.0 3.0; 1.0 2.0; 2.0 3.0",
        "1 2; 2 10;",
        "# a path\na -- b # first\nb -- c\nc c",
        "3 2\n1 2\n2 3",
        "source,target\nv1,v2\nv2,v10",
        "0 1 {}\n1 2 {}\n",
        "[[1, 2],\n [2,\n 3]]",
        "[('a', 'b'), ('b', 'c')]",
        "(1, 2)\n(2, 3)",
    ];
    for text in forms {
        assert_eq!(matrix("graph", text), "110/111/011", "{text}");
    }
    // The header counts a vertex with no edge.
    let counted = Settings::new().set("graph", "4 3\n1 2\n1 4\n2 4").unwrap();
    assert!(counted.puzzle_for(4).is_err());
    let counted = Settings::new().set("graph", "5 2\n1 2\n2 5").unwrap();
    assert_eq!(counted.puzzle_for(5).unwrap().reached(2), [(2, 1)]);
    assert_eq!(
        Puzzle::builder().graph(3, &[(0, 1), (1, 0)]).build().unwrap().reached(1),
        [(0, 1), (1, 1)]
    );
}

#[test]
fn unclear_descriptions_are_refused_with_their_line() {
    let cases = [
        (
            "wiring",
            "a: A B\nb: 2B",
            "line 2: `2B` could be steps or a name; write steps as -B, 2*C",
        ),
        ("wiring", "cells: A B; a: 2xB", "`2xB` could be"),
        ("wiring", "a: A+1 B-1", "`A+1` could be"),
        ("wiring", "a: A B; b: B*2", "`B*2` could be"),
        ("wiring", "a: A B; b: A-B", "`A-B` could be"),
        ("wiring", "a: A B; b: B-", "`B-` could be"),
        ("wiring", "a: A B; b: B'", "`B'` could be"),
        ("wiring", "a: A(2) B", "`A(2)` could be"),
        ("wiring", "a: A --B", "could be"),
        ("wiring", "a: A 2*", "no cell"),
        ("wiring", "a: 99999999999*A", "limit of 2147483647"),
        ("wiring", "a: 1 -1 0; b: 0 1 1", "--matrix"),
        ("wiring", "[[1,1,0],[0,1,1]]", "--matrix"),
        ("wiring", "[[0,1],\n[1,-2]]", "line 2: expected the cells"),
        ("matrix", "1 0 1\n\n0 1", "line 3: row 2 has 2 numbers, but the first has 3"),
        ("matrix", "[[1, 0],\n[1]]", "line 2: row 2"),
        ("matrix", "1 0\n1 0.5", "line 2: `0.5` is not a whole number"),
        ("matrix", "a,1,0\nb,0,1", "need a header"),
        ("matrix", "1,1,\n,1,1", "line 2: row 2 starts in another column"),
        ("matrix", "[[1,0),(0,1]]", "does not match"),
        ("matrix", "%%MatrixMarket matrix\n1 1 1\n1 1 1", "Matrix Market"),
        ("graph", "graph G {\n a -- b;\n}", "DOT"),
        ("wiring", "1: 1-3; 2: 2-4", "range of cells"),
        ("matrix", "n/a,n/a\n1,0\n1,1", "not a whole number"),
        ("graph", "1 2\n２ 3", "full-width"),
        ("matrix", "1,,0\n1,0,1", "missing"),
        ("matrix", "110 011 1", "packed digits"),
        ("matrix", "1,0;0,0\n0,0;1,0", "decimal commas"),
        ("matrix", "[[1, 0], [0, 1]", "closed"),
        ("matrix", " ", "no rows"),
        ("matrix", "#DIV/0!,-1,0\n0,-1,1", "`#DIV/0!` is a spreadsheet's error"),
        ("matrix", "1;0\n#NV;1", "line 2: `#NV` is a spreadsheet's error"),
        ("graph", "1\t2\n#N/A\t3\n2\t3", "line 2: `#N/A` is a spreadsheet's error"),
        ("graph", "1,2\n2,#REF!", "line 2: `#REF!` is a spreadsheet's error"),
        ("graph", "1 2\n3\n", "line 2: an edge needs two"),
        ("graph", "1 2\n\n2 3 7\n", "line 3: an edge is two vertices"),
        ("graph", "[[1,2],\n[3]]", "line 2: an edge needs two"),
        ("graph", "[((0, 0), (0, 1))]", "not a pair"),
        ("graph", "1 2\n(0,0) -- (0,1)", "a vertex is one word"),
        ("graph", "1 -> 2", "no direction"),
        ("graph", "4 2\n1 2\n2 3", "a header that counts vertices with no edge"),
        ("graph", "# none", "no edges"),
    ];
    for (key, text, cause) in cases {
        let error = flagged(&described(key, text).expect_err(text));
        assert!(error.starts_with(&format!("--{key}")) && error.contains(cause), "{text}: {error}");
    }
    let too_many = described("matrix", &"1 ".repeat(20_001)).unwrap_err();
    assert_eq!(too_many.kind(), ErrorKind::TooLarge);
    assert!(Puzzle::builder().matrix(&[vec![1, 0], vec![1]]).build().is_err());
    assert!(Puzzle::builder().graph(2, &[(0, 2)]).build().is_err());
}

#[test]
fn boards_in_words_and_in_rows() {
    let six = "--wiring a: A B C; b: D E F";
    let cases = [
        ("red Green\nblue red", "--states red,green,blue", "01/20"),
        ("Level 1\n12,3\n9,_\n\n6 6/3 3", "--states 12,3,6,9", "01/3_ 22/11"),
        ("[[\"off\",\"on\"],[\"on\",\"on\"]]", "--states on,off", "10/00"),
        ("ab/ca", "--states a, b, c", "01/20"),
        ("-1 0\n1 -1", "--states -1,0,1", "01/20"),
        ("{\"states\":[12,3,6,9],\"target\":12,\"board\":[[9,6],[3,12]]}", "", "32/10"),
        ("{\"id\":7,\"size\":\"big\",\"board\":\"10/01\"}", "--ignore-keys id, size", "10/01"),
        ("{\"id\":7,\"ignore-keys\":[\"id\"],\"board\":\"10/01\"}", "", "10/01"),
        ("{\"wiring\":[[0],[1]],\"board\":[1,0,1]}", "", "101"),
        ("{\"graph\":[[1,2],[2,3]],\"board\":\"101\"}", "", "101"),
        ("101\n011\n\n1\n11\n000", six, "101011 111000"),
    ];
    for (text, flags, expected) in cases {
        assert_eq!(read(text, flags), expected, "{text}");
    }
    let columns: Vec<_> = entries(b"101\n011\n1\n11\n000\n101011\n10/10/11", six)
        .unwrap()
        .iter()
        .map(|entry| entry.columns)
        .collect();
    assert_eq!(columns, [Some(3), None, None, Some(2)]);

    let refusals = [
        ("red gren\nblue red", "--states red,green,blue", "`gren` is not one of"),
        ("0 1\n1 0", "--states red,green", "`0` is not one of"),
        ("1?/01", "--target 1?/00", "`?`"),
        ("{\"tier\":1,\"board\":\"10/01\"}", "--ignore-keys id", "unknown key `tier`"),
        (
            "{\"mod\":4,\"turns\":\"both\",\"board\":\"10/01\",\"presses\":[[3,0],[0,0]]}",
            "",
            "more than 2",
        ),
        ("101", "--size 1x3 --mod 3 --wrap true --stencil 010/121/010", "both 1 and 2"),
        ("10/01", "--states a,,b", "no word"),
        ("10", "--matrix 1 0 --graph 1 2", "describes the buttons too"),
    ];
    for (text, flags, cause) in refusals {
        let error = flagged(&entries(text.as_bytes(), flags).expect_err(text));
        assert!(error.contains(cause), "{text}: {error}");
    }
}
