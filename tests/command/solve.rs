//! `douse solve`: streams, errors and exit codes.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::json;

use crate::run::{json, output, run, shell};

#[test]
fn json_has_the_documented_keys() {
    let answer = |flags: &str| json(&output(&format!("douse solve --json {flags}")));
    assert_eq!(
        answer("--board 11/10"),
        json!({"status": "minimum", "count": 1, "presses": [[1, 0], [0, 0]]})
    );
    assert_eq!(
        answer("--size 1x2 --board 10"),
        json!({"status": "unsolvable", "count": null, "presses": null, "witness": [[1, 1]]})
    );
    assert_eq!(
        answer("--wiring 'A: A; B: B' --mod 3 --target uniform --board 21"),
        json!({"status": "minimum", "count": 1, "target": 2, "presses": [0, 1]})
    );
    let bound = answer("--any --all-on 19");
    let [lower, count] = ["lower_bound", "count"].map(|key| bound[key].as_u64().expect(key));
    assert!(bound["status"] == "bound" && 0 < lower && lower <= 141 && 141 <= count, "{bound}");
    let all = answer("--all-on 5 --all-solutions --limit 3");
    assert_eq!((&all["complete"], all["solutions"].as_array().unwrap().len()), (&json!(false), 3));
}

#[test]
fn a_long_stream_is_answered_in_order_by_every_route() {
    for (puzzle, engine) in [
        ("--size 10", "sweep"),
        ("--size 5", "sweep"),
        ("--size 10", "sliced"),
        ("--size 5", "sliced"),
        ("--preset safe", "sweep"),
        ("--preset lights-out-2000", "direct"),
    ] {
        // Two runs of boards that are typed differently, so the fast path has to stop and restart.
        let script = format!(
            "douse generate {puzzle} --random --count 70000 --seed 1 > a; sed 's/$/\r/' a > b; cat a b a > c
             douse solve {puzzle} --json a | sed 's/.*\"count\"://; s/,.*//; s/null/-1/' > one; cat one one one > all
             douse solve {puzzle} --threads 3 c | cmp - all && douse solve {puzzle} --threads 1 --simd scalar < c | cmp - all &&
             cat c | douse solve {puzzle} --engine {engine} | cmp - all && douse solve {puzzle} a - a < b | cmp - all && wc -l < all"
        );
        assert_eq!(output(&script).trim(), "210000");
    }
}

#[test]
fn a_long_file_is_the_same_in_every_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let text = output("douse generate --size 4 --random --count 60000 --seed 1");
    let marked = format!("\u{feff}{text}");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(folder.path().join("plain"), &text).unwrap();
    std::fs::write(folder.path().join("marked"), marked).unwrap();
    std::fs::write(folder.path().join("wide"), utf16).unwrap();
    std::fs::write(folder.path().join("later"), format!("skip\n{text}")).unwrap();
    let script =
        "cat plain | douse solve > a; douse solve marked | cmp - a && douse solve wide | cmp - a &&
        { read line; douse solve; } < later | cmp - a && wc -l < a";
    assert_eq!(crate::run::run_in(folder.path(), script).out.trim(), "60000");
}

#[test]
fn boards_before_a_bad_one_are_answered() {
    let ran = run(
        "douse generate --random --count 60000 --seed 2 | sed '600001s/./?/' > f; douse solve --threads 2 f",
    );
    assert_eq!((ran.code, ran.out.lines().count()), (2, 54_545));
    assert!(
        ran.err.starts_with("douse: f: line 600001: ") && ran.err.contains("`?`"),
        "{}",
        ran.err
    );
}

#[test]
fn a_waiting_program_gets_each_answer_at_once() {
    for (flags, board) in [
        ("--size 2", "11\n10\n"),
        ("", "11\r\n10\r\n\r\n"),
        ("", "11/10\n"),
        ("--size 1x2", "11\n"),
        ("--matrix '1 1'", "11\n"),
        ("", "{\"board\":\"11/10\"}\n"),
    ] {
        let mut child = shell(&format!("douse solve {flags}"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stdin, mut lines) =
            (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
        for _ in 0..4 {
            stdin.write_all(board.as_bytes()).unwrap();
            assert_eq!(lines.next().unwrap().unwrap(), "1");
        }
        drop(stdin);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn bad_usage_and_input_exit_2_with_the_cause() {
    let cases = [
        ("douse solve missing.txt", "missing.txt"),
        ("mkdir d; douse solve d", "d: "),
        (": > empty; douse solve empty", "empty: line 1: the input is empty"),
        ("douse solve /dev/zero", "binary"),
        ("douse solve --board 11/11 > /dev/full", "cannot write"),
        ("douse generate --random > /dev/full", "cannot write"),
        ("douse solve --all-on 20 --engine sweep", "sweep engine"),
        ("douse solve --all-on 40 --engine naive", "naive engine"),
        ("douse solve --all-on 100001", "limit of 100000"),
        ("douse solve --all-on 100000 --mod 3", "limit"),
        ("douse solve --all-on 200 --rule rowcol", "20000"),
        ("douse solve --all-on 4 --size 5", "contradicts"),
        ("douse solve --all-on 3 --shape @nowhere", "@nowhere"),
        ("douse solve --all-on 3 --threads 0", "--threads"),
        ("douse solve --all-on 3 --time-limit nan", "seconds"),
        ("douse solve --all-on 3 --simd neon && douse solve --all-on 3 --simd avx2", "lacks"),
    ];
    for (script, cause) in
        cases.into_iter().filter(|case| cfg!(target_os = "linux") || !case.0.contains("/dev/full"))
    {
        let ran = run(script);
        assert!(ran.code == 2 && ran.err.contains(cause), "{script}: {} {}", ran.code, ran.err);
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let ran = run(
        "{ douse generate --random --count 99999999; echo $? >&2; } | { douse solve; echo $? >&2; } | head -1",
    );
    assert_eq!((&*ran.err, ran.out.lines().count()), ("0\n0\n", 1));
}

#[test]
fn an_unproved_search_exits_3() {
    let limited = run("douse solve --all-on 159 --time-limit 0.1");
    assert!(
        limited.code == 3 && limited.out.starts_with("<=") && limited.err.contains("not proved")
    );
    assert!(output("douse solve --all-on 159 --any").starts_with("<="));

    // The first answer shows that the handler is in place, and the second board is searched for ever.
    let script = "{ echo 11/10; echo; for i in $(seq 159); do printf '%0159d\\n' 0 | tr 0 1; done; } > f; exec douse solve --time-limit 0 f";
    let folder = tempfile::tempdir().unwrap();
    let mut child = shell(script)
        .current_dir(&folder)
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(lines.next().unwrap().unwrap(), "1");
    output(&format!("sleep 1; kill -INT {}", child.id()));
    assert!(lines.next().unwrap().unwrap().starts_with("<="));
    assert_eq!(child.wait().unwrap().code(), Some(3));
}

#[test]
fn colour_adds_nothing_but_colour() {
    let plain = output("NO_COLOR=1 douse solve --preset safe --board 333/300/300 --show");
    let coloured = output("CLICOLOR_FORCE=1 douse solve --preset safe --board 333/300/300 --show");
    let stripped: String = coloured
        .split('\x1b')
        .map(|part| part.strip_prefix('[').map_or(part, |code| code.split_once('m').unwrap().1))
        .collect();
    assert!(coloured.contains('\x1b') && plain.contains("[3x1]"));
    let words = |text: &str| text.split_whitespace().map(str::to_owned).collect::<Vec<_>>();
    assert_eq!(words(&stripped), words(&plain));
}

#[test]
fn two_way_presses_are_signed_wherever_they_are_told() {
    let solve = "douse solve --wiring '1: A; 2: B; 3: C' --mod 8 --board 631";
    let told = |flags: &str| output(&format!("{solve} {flags}"));
    assert_eq!(
        json(&told("--turns both --json")),
        json!({"status": "minimum", "count": 6, "presses": [2, -3, -1]})
    );
    assert_eq!(
        json(&told("--turns any --json")),
        json!({"status": "minimum", "count": 3, "presses": [2, 5, 7]})
    );
    assert!(told("--turns both --all-solutions").starts_with("6\n\n2 -3 -1\n"));
    assert!(
        told("--turns both --show")
            .ends_with("button 1: forward 2 times, button 2: back 3 times, button 3: back once.\n")
    );
    assert!(told("--show").ends_with("button 1: 2 times, button 2: 5 times, button 3: 7 times.\n"));
    assert!(told("--turns both --picture p.svg; cat p.svg").contains(">−3</text>"));
}

#[test]
fn a_picture_shows_a_ring_as_one_and_a_witness_as_no_press() {
    let svg = |flags: &str| output(&format!("douse solve {flags} --picture p.svg; cat p.svg"));
    let witness = svg("--board 1000/0000/0000/0000");
    assert!(
        witness.contains("stroke-dasharray")
            && witness.contains("not presses")
            && !witness.contains("<circle")
    );

    let number = |line: &str, key: &str| -> f64 {
        line.split(key).nth(1).unwrap().split('"').next().unwrap().parse().unwrap()
    };
    let ring = svg("--rule ring --board 00000000");
    let lamps: Vec<_> = ring
        .lines()
        .filter(|line| line.contains("rx="))
        .map(|line| (number(line, " x=\""), number(line, " y=\"")))
        .collect();
    let across: Vec<f64> = (0..4)
        .map(|at| (lamps[at].0 - lamps[at + 4].0).hypot(lamps[at].1 - lamps[at + 4].1))
        .collect();
    assert!(across.iter().all(|distance| (distance - across[0]).abs() < 0.5), "{lamps:?}");
}

#[test]
fn pictures_keep_labels_as_text_and_old_files_whole() {
    let svg = output(
        "echo '{\"name\":\"<b>&\",\"wiring\":\"<a>: x&y\",\"board\":[1]}' | douse solve --picture p.svg; cat p.svg",
    );
    assert!(
        svg.contains("&#60;b&#62;&#38;</text>") && svg.contains("x&#38;y") && !svg.contains("<a>"),
        "{svg}"
    );

    let folder = tempfile::tempdir().unwrap();
    assert_eq!(
        crate::run::run_in(folder.path(), "douse solve --all-on 1000 --picture p.png").code,
        0
    );
    let file = BufReader::new(std::fs::File::open(folder.path().join("p.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    let marked = pixels.iter().filter(|&&index| index > 127).count();
    assert_eq!(marked.to_string(), output("douse solve --all-on 1000").trim());

    for failing in [
        "douse solve --all-on 300 --picture p.svg",
        "(ulimit -f 1; douse solve --all-on 30 --picture p.svg)",
    ] {
        let ran =
            run(&format!("echo old > p.svg; {failing} > /dev/null; echo $?; cat p.svg; ls -A"));
        assert_eq!(ran.out, "2\nold\np.svg\n", "{}", ran.err);
    }
}

#[test]
fn a_run_of_boards_gives_the_json_of_each_by_itself() {
    use douse::text::{Reader, Settings};

    let puzzles = [
        "size=10",
        "size=5",
        "size=17",
        "preset=safe",
        "preset=lights-out-2000",
        "size=4 rule=hex",
        "size=20 rule=ring",
        "size=4 mod=5 turns=both",
        "size=3 mod=13 states=ABCDEFGHIJKMN",
        "size=3 target=uniform",
        "size=4 mod=3 target=uniform shape=0111/1111/1101/1111",
        "wiring=[[0,1],[1,2],[2,3],[0],[3]]",
    ];
    let folder = tempfile::tempdir().unwrap();
    for keys in puzzles {
        let pairs = || keys.split(' ').map(|pair| pair.split_once('=').unwrap());
        let settings =
            pairs().fold(Settings::new(), |all, (key, value)| all.set(key, value).unwrap());
        let flags: String = pairs().map(|(key, value)| format!(" --{key} '{value}'")).collect();
        let puzzle = settings.puzzle().unwrap();
        let solver = douse::Solver::new(&puzzle).unwrap();
        let boards: Vec<_> = douse::internals::cases::boards(&puzzle).take(200).collect();
        let mut files = [Vec::new(), Vec::new(), Vec::new()];
        for (index, board) in boards.into_iter().enumerate() {
            writeln!(files[0], "{}\n", puzzle.display(&board)).unwrap();
            writeln!(files[1], "Level \"{index}\"\n{}\n", puzzle.display(&board)).unwrap();
            let mut entry = douse::Entry::new(puzzle.clone(), board);
            entry.name = Some(format!("étage {index}"));
            entry.write_json(&mut files[2]).unwrap();
        }
        for text in files {
            let mut expected = Vec::new();
            for entry in Reader::new(&text[..], &settings).unwrap().map(Result::unwrap) {
                let answer = solver.solve(&entry.board).unwrap();
                douse::Report::new(&entry, &answer).unwrap().write_json(&mut expected).unwrap();
            }
            std::fs::write(folder.path().join("boards"), text).unwrap();
            let ran =
                crate::run::run_in(folder.path(), &format!("douse solve --json{flags} boards"));
            assert_eq!(ran.out, String::from_utf8(expected).unwrap(), "{keys}: {}", ran.err);
        }
    }
}

#[test]
fn a_waiting_program_gets_each_answer_of_a_framed_run() {
    let titled = |n: usize| format!("Level {n}\n11/10\n");
    let wired = |n: usize| format!("{{\"buttons\":[[0],[{}]],\"board\":[1,0,0]}}\n", 1 + n % 2);
    let named = |n: usize| format!("{{\"name\":\"{n}\",\"board\":\"11/10\"}}\n");
    for record in [titled, wired, named] {
        let mut child =
            shell("douse solve").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = child.stdin.take().unwrap();
        let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
        for n in 2..30 {
            input.write_all(record(n).as_bytes()).unwrap();
            assert_eq!(answers.next().unwrap().unwrap(), "1");
        }
        drop(input);
        assert!(child.wait().unwrap().success());
    }
}

#[test]
fn no_name_or_state_reaches_the_terminal_as_a_control() {
    for (control, state) in [("007f", "200f"), ("009b", "2066"), ("202e", "202e"), ("061c", "061c")]
    {
        let (name, states) = (format!("a\\u{control}b"), format!("x\\u{state}y,z"));
        let [raw, raw_state] = [control, state]
            .map(|code| char::from_u32(u32::from_str_radix(code, 16).unwrap()).unwrap());
        // Those after the first of each shape take the fast path.
        let level = |rules: &str, board: &str| {
            format!(r#"{{"name":"a{raw}b","states":"{states}",{rules},"board":{board}}}"#) + "\n"
        };
        let wiring = format!(r#""wiring":"B{raw_state}B: P{raw_state}P Q""#);
        let boards = [r#"["z","z"]"#.to_owned(), format!(r#"["z","x{raw_state}y"]"#)];
        let levels = boards.map(|board| level(&wiring, &board).repeat(3)).concat()
            + &format!("{{\"name\":\"a{raw}b\",\"board\":[[1]]}}\n").repeat(3);
        for (command, shown) in [
            ("solve f --json", &*name),
            ("solve f --check --json", &name),
            ("solve f --show", "x\u{fffd}y"),
            ("solve f --show --closest", "P\u{fffd}P"),
            (&format!("generate --random --size 3 --states x{raw_state}y,z --json"), &states),
            (&format!("analyze --size 4 --states x{raw_state}y,z"), "4"),
        ] {
            let out = run(&format!("printf %s '{levels}' > f; douse {command}")).out;
            assert!(out.contains(shown) && !out.contains([raw, raw_state]), "{command}: {out}");
        }
    }
}

#[test]
fn endless_brackets_are_refused_at_the_first_that_is_too_deep() {
    let ran = run("yes [ | douse solve");
    assert!(ran.err.contains("line 9: brackets nest deeper"), "{}", ran.err);
}
