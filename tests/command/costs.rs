//! `--costs`, `--closest`, `--stamp`, `--lit` and `--all-solutions --any`.

use serde_json::json;

use crate::run::{json, output, run};

#[test]
fn json_has_the_cost_beside_the_moves() {
    let answer = |flags: &str| json(&output(&format!("douse solve --json {flags}")));
    assert_eq!(
        answer("--size 1x2 --board 11 --costs '9 5'"),
        json!({"status": "minimum", "count": 1, "cost": 5, "presses": [[0, 1]]})
    );
    assert_eq!(
        answer("--size 1x2 --board 10 --costs '9 5'"),
        json!({"status": "unsolvable", "count": null, "cost": null, "presses": null, "witness": [[1, 1]]})
    );
    assert_eq!(
        answer("--size 1x3 --board 110 --stamp 111 --costs '9 0 0' --closest"),
        json!({"status": "minimum", "left": 1, "count": 1, "cost": 9, "presses": [[1, 0, 0]]})
    );
    let bound = answer("--all-on 5 --any --costs \"$(yes 1000 | head -25 | xargs)\"");
    assert!(bound["status"] == "bound" && bound["lower_bound"] == 5000, "{bound}");
}

#[test]
fn a_file_is_answered_as_each_of_its_boards_is() {
    let costs = "--costs '1 0 3 4/5 1000000000 7 8/9 1 2 3/4 5 6 7'";
    for puzzle in [
        "--size 4 --closest",
        "--size 4 --closest --target uniform --mod 3",
        "--preset safe --closest",
        "--size 6 --stamp 11/11 --closest",
        &format!("--size 4 {costs}"),
        &format!("--size 4 --mod 4 --turns both --closest {costs}"),
    ] {
        let rules = puzzle.replace(" --closest", "");
        for form in ["", "--json", "--show"] {
            let script = format!(
                "douse generate --random --seed 1 --count 12 --json {rules} > boards
                 douse solve {puzzle} {form} boards | grep . > together
                 while read -r board; do echo \"$board\" | douse solve {puzzle} {form}; done < boards > apart
                 diff together apart && wc -l < apart"
            );
            assert!(output(&script).trim().parse::<usize>().unwrap() >= 12);
        }
    }
}

#[test]
fn each_line_may_have_its_own_costs() {
    let line =
        |costs: &str| format!(r#"{{"buttons":[[0],[1],[0,1]],"costs":{costs},"board":[1,1]}}"#);
    let lines = ["[1,1,5]", "[1,1,1]", "[4,4,7]", "[4,4,9]"].map(line).join("' '");
    assert_eq!(output(&format!("printf '%s\\n' '{lines}' | douse solve")), "2\n1\n7\n8\n");
    let lines = ["[[0],[1]]", "[[0,1],[1]]", "[[0],[0,1]]", "[[0],[0]]"];
    let lines =
        lines.map(|buttons| format!(r#"{{"buttons":{buttons},"board":[1,1]}}"#)).join("' '");
    let solve = |flags: &str| output(&format!("printf '%s\\n' '{lines}' | douse solve {flags}"));
    assert_eq!(solve("--costs '3 5'"), "8\n3\n5\n-1\n");
    assert_eq!(solve("--closest"), "0 2\n0 1\n0 1\n1 1\n");
}

#[test]
fn costs_are_read_however_they_are_saved() {
    for text in [
        r"1 9 5\n2 2 70\n",
        r"\357\273\2771,9,5\r\n2,2,70\r\n",
        r"1;9;5\n2;2;70\n",
        r"# prices\n1\t9\t5\n2\t2\t70",
        r"[[1, 9, 5],\n [2, 2, 70]]",
        r"1.0e+00 9.0e+00 5.0e+00\n2.0e+00 2.0e+00 7.0e+01\n",
        r"1 9 5 2 2 70",
    ] {
        let script = format!("printf '{text}' > costs; douse solve --board 100/110 --costs @costs");
        assert_eq!(output(&script), "2\n", "{text}");
    }
}

#[test]
fn a_par_is_a_cost() {
    let level = |par: u64| {
        format!(r#"{{"size":"1x2","board":"11","costs":[0,5],"par":{par},"presses":[[1,0]]}}"#)
    };
    let ran =
        run(&format!("printf '%s\\n' '{}' '{}' | douse solve --check --json", level(0), level(1)));
    let lines: Vec<_> = ran.out.lines().map(json).collect();
    let told =
        |key: &str| lines.iter().map(|line| line[key].clone()).collect::<serde_json::Value>();
    assert_eq!((ran.code, told("check")), (1, json!(["ok", "wrong_par"])), "{}", ran.err);
    assert_eq!([told("cost"), told("count")], [json!([0, 0]), json!([1, 1])]);
    assert_eq!(told("already_solved"), json!([false, false]));
}

#[test]
fn a_stamp_has_a_button_wherever_it_fits() {
    let buttons =
        |flags: &str| json(&output(&format!("douse analyze --json {flags}")))["buttons"].clone();
    assert_eq!(buttons("--size 4x6 --stamp 111/111"), 12);
    assert_eq!(buttons("--size 4x6 --stamp 111/111 --wrap"), 24);
    assert_eq!(buttons("--size 2 --stamp 111"), 0);
    assert_eq!(buttons("--shape 111/101/111 --stamp 11"), 4);
    assert_eq!(buttons("--shape 111/101/111 --stamp 11 --wrap"), 7);
    assert_eq!(buttons("--size 3 --stamp 11/11 --pressable 111/011/111"), 3);
    // Its corner may lie on a hole.
    let shown = output("douse solve --board _1/11 --stamp 01/11 --show");
    assert!(shown.contains("  1 [ ] O\n") && shown.ends_with("r1c1 once.\n"), "{shown}");
    assert_eq!(output("douse solve --board 210/000 --mod 3 --stamp 12"), "1\n");
}

#[test]
fn lit_cells_have_the_names_that_are_printed() {
    assert_eq!(output("douse solve --rule ring --size 6 --lit '#6,#1,#2'"), "1\n");
    assert_eq!(output("douse solve --rule hex --size 2 --lit 'r1c2 r2c2 r2c3 r3c2'"), "1\n");
    assert_eq!(output("douse solve --wiring 'a: L M; b: M R' --lit L,R"), "2\n");
    assert_eq!(
        output("printf 'r1c1\\r\\nr1c2\\r\\nr2c1\\r\\n' > lit; douse solve --size 9 --lit @lit"),
        "1\n"
    );
    assert_eq!(output("douse solve --size 3 --lit ''"), "0\n");
}

#[test]
fn what_is_wrong_or_cannot_be_honoured_is_named() {
    for (command, named) in [
        ("solve --board 111/111 --costs '1 2/3 4/5 6'", "--costs has 3 rows"),
        ("solve --board 11/11 --costs 12/34", "row 1 of --costs needs 2 numbers"),
        ("solve --size 1x2 --board 11 --costs '1 2 3'", "--costs needs 2 numbers"),
        ("solve --size 1x2 --board 11 --costs '1 -2'", "--costs: `-2`"),
        ("solve --size 1x2 --board 11 --costs '1 1000000001'", "--costs: `1000000001`"),
        ("solve --size 1x2 --board 11 --costs '1 99999999999999999999'", "--costs: `9999"),
        ("solve --size 1x2 --board 11 --costs '1 2.5'", "--costs: `2.5`"),
        ("solve --size 1x2 --board 11 --costs '1,000'", "--costs: `000`"),
        ("solve --size 1x2 --board 11 --costs '1,,2'", "--costs: a number is missing"),
        ("solve --size 1x2 --board 11 --costs ''", "--costs: there are no numbers"),
        ("solve --size 1x2 --board 11 --costs '1 2' --engine sweep", "--costs"),
        ("analyze --size 1x2 --costs '1 2' --distribution", "cannot honour --costs"),
        ("generate --size 1x2 --costs '1 2' --par 1", "cannot honour --costs"),
        ("solve --size 1x2 --board 11 --closest --all-solutions", "--closest"),
        ("solve --size 1x2 --board 11 --closest --check", "--closest"),
        ("analyze --size 8 --stamp 1111/1111 --distribution --closest", "--closest takes up to"),
        ("solve --size 1x2 --board 11 --stamp 00", "--stamp turns no cell"),
        ("solve --size 1x2 --board 11 --stamp 11 --rule x", "--stamp cannot be used with --rule"),
        ("solve --all-on 100000 --stamp 11", "--stamp takes up to"),
        ("solve --size 5 --lit r1c6", "--lit: there is no cell `r1c6`"),
        ("solve --size 5 --lit r0c1", "--lit: there is no cell `r0c1`"),
        ("solve --size 5 --lit r1c1,r1c1", "--lit: `r1c1` is named twice"),
        ("solve --shape 10/11 --lit r1c2", "--lit: `r1c2` is a hole"),
        ("solve --size 1x2 --board 11 --costs '2.000 5'", "--costs: `2.000` could be in thousands"),
        ("solve --size 5 --lit @/dev/null", "the file names no cell"),
        ("solve --lit r1c1", "give --size"),
    ] {
        let ran = run(&format!("douse {command}"));
        assert!(
            ran.code == 2 && ran.out.is_empty() && ran.err.contains(named),
            "{command}: {}",
            ran.err
        );
    }
}
