//! `douse judge` on many boards: batching must not change an answer, an error or when it is printed.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use douse::study::Random;

use crate::run::{run, run_in, shell};

fn grid(random: &mut Random, [rows, cols]: [usize; 2], symbols: [&str; 2]) -> String {
    let row = |_| (0..cols).map(|_| symbols[random.below(2)]).collect::<String>() + "\n";
    (0..rows).map(row).collect()
}

/// One case for a judge.
fn case(judge: &str, random: &mut Random) -> String {
    let side = 1 + random.below(15);
    match judge {
        "flipfive" => grid(random, [3, 3], [".", "*"]),
        "10309" => format!("é\u{1b} {side}\n{}", grid(random, [10, 10], ["#", "o"])),
        "1222" => grid(random, [5, 6], ["0 ", "1\u{a0}"]),
        "1681" => format!("{side}\n{}", grid(random, [side; 2], ["y", "w"])),
        _ => {
            let lights = [side, side, side, 64, 65][random.below(5)];
            let pair = |light| format!("({light},{}) ({light})", random.below(lights));
            let buttons: Vec<_> = (0..side.min(6)).map(pair).collect();
            format!("[#{}] {} {{}}\n", ".".repeat(lights - 1), buttons.join(" "))
        }
    }
}

#[test]
fn many_cases_are_answered_as_each_is_by_itself() {
    let (folder, random) = (tempfile::tempdir().unwrap(), &mut Random::new(1));
    for (judge, head) in [
        ("flipfive", "700\n"),
        ("10309", ""),
        ("1222", "700\n"),
        ("1681", "700\n"),
        ("2025-10", ""),
    ] {
        for (ending, last, code) in
            [("\n", None, 0), ("\r\n", Some("x\nx\n"), 2), (" \r\r", Some("\n\0\n"), 2)]
        {
            let mut cases: Vec<_> = (0..700).map(|_| case(judge, random)).collect();
            last.inspect(|&last| cases[699] = last.into());
            let text = (head.to_owned() + &cases.concat()).replace('\n', ending);
            std::fs::write(folder.path().join("in"), text).unwrap();
            let [batched, one_by_one] = ["auto", "direct"].map(|engine| {
                let ran =
                    run_in(folder.path(), &format!("douse judge {judge} in --engine {engine}"));
                (ran.code, ran.out, ran.err)
            });
            assert_eq!(batched, one_by_one);
            assert_eq!(batched.0, code, "{judge}: {}", batched.2);
        }
    }
}

#[test]
fn an_error_names_its_line_after_the_answers_above_it() {
    let ran = run(
        "(echo 3000; yes ... | head -n 6000; echo '.x.') | sed 's/$/\r/' | douse judge flipfive",
    );
    assert!(ran.out == "0\n".repeat(2000) && ran.err.contains("line 6002: stray"), "{}", ran.err);
    let ran = run("(yes '[#] (0)' | head -n 2000; echo '[#.] (1)'; echo x) | douse judge 2025-10");
    assert!(ran.err.contains("line 2001: this has no solution"), "{}", ran.err);
}

#[test]
fn a_waiting_program_gets_each_answer() {
    let mut child =
        shell("douse judge flipfive").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    // A board may end at half a line ending, or come with a part of the next.
    for (text, answer) in
        [("3\n.*.\n***\n.*.\r", "1"), ("\n...\n...\n...\n**.\n*", "0"), ("..\n...\n", "1")]
    {
        input.write_all(text.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer);
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}
