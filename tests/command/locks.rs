//! `--stops` through the command.

use crate::run::{json, output, run};

const LOCK: &str = "--preset plates --matrix '1 1 -1; 0 1 -1; -1 0 1'";

#[test]
fn json_has_the_moves_in_order_or_the_reason() {
    let answer = json(&output("douse solve --preset plates --matrix '1 1; 0 1' --board 17 --json"));
    assert_eq!(
        answer,
        json(r#"{"status":"minimum","count":9,"presses":[3,-6],"moves":[[1,-6],[0,3]]}"#)
    );
    let answer =
        json(&output("douse solve --preset plates --matrix '1 1; 1 -1' --board 34 --json"));
    assert!(answer["moves"].is_null() && answer["reason"] == "no_whole_turns", "{answer}");
}

#[test]
fn every_board_of_a_file_has_the_stops() {
    assert_eq!(output(&format!("yes 271 | head -600 | douse solve {LOCK} | uniq")), "7\n");
    // The preset goes with each line's own wiring, and the other way round.
    let line = r#"{"matrix":[[1,1,-1],[0,1,-1],[-1,0,1]],"board":"271"}"#;
    assert_eq!(
        output(&format!(
            "yes '{line}' | head -50 | douse solve --preset plates --turns any | uniq"
        )),
        "2\n"
    );
    let line = r#"{"preset":"plates","board":"17"}"#;
    assert_eq!(output(&format!("echo '{line}' | douse solve --matrix '1 1; 0 1'")), "9\n");
    // These would be 1 each if the lights wrapped round.
    let lines = r#"{"buttons":[[0]],"board":[1]}\n{"buttons":[[0,1]],"board":[1,1]}\n"#.repeat(9);
    assert_eq!(output(&format!("printf '{lines}' | douse solve --stops | uniq")), "-1\n");
}

#[test]
fn levels_are_made_and_checked() {
    let generate = format!("douse generate {LOCK} --par 5..9 --ramp --count 5 --seed 1");
    assert!(
        output(&format!("{generate} --json | douse solve --check"))
            .ends_with("5 levels: all sound\n")
    );
    assert_eq!(output(&format!("{generate} | douse solve {LOCK}")), "5\n6\n7\n8\n9\n");
    let level = |moves: &str| {
        run(&format!(
            r#"echo '{{"preset":"plates","matrix":[[1,1],[0,1]],"board":"17","par":9,"moves":{moves}}}' | douse solve --check"#
        ))
    };
    assert_eq!(level("[[1,-6],[0,3]]").code, 0);
    for wrong in ["[[0,3],[1,-6]]", "[[9,1]]", "[]"] {
        assert!(level(wrong).out.contains("do not solve it"), "{wrong}");
    }
    assert_eq!(level("[1,2]").code, 2);
}

#[test]
fn nothing_ignores_the_flag() {
    for command in [
        "solve --board 271 --closest",
        "solve --board 271 --all-solutions",
        "solve --board 271 --picture a.svg",
        "solve --board 271 --checkpoint a",
        "solve --board 271 --engine sweep",
        "export lp --board 271",
        "analyze",
        "bench",
        "stress --library a.so",
    ] {
        let ran = run(&format!("douse {command} {LOCK}; status=$?; ls; exit $status"));
        assert!(
            ran.code == 2 && ran.err.contains("--stops") && ran.out.is_empty(),
            "{command}: {}{}",
            ran.out,
            ran.err
        );
    }
    let ran = run("douse solve --preset plates --board 271");
    assert!(ran.code == 2 && ran.err.contains("--wiring"), "{}", ran.err);
}
