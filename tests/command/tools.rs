//! `generate`, `analyze`, `solve --check`, `bench` and the help.

use serde_json::json;

use crate::run::{json, output, run};

#[test]
fn generated_levels_check_out_with_no_flags() {
    let puzzles = [
        "--preset safe",
        "--rule hex --size 3",
        "--rule ring --size 9 --reach 2 --states abc",
        "--shape 110/111/011 --mod 12",
        "--preset safe --turns both",
        "--size 3 --states red,green,blue --turns any --target 'red ? red/? ? ?/blue blue green'",
        "--matrix '1 -1 0; 0 2 1; 1 1 1' --mod 7 --turns both",
        "--graph '1 2; 2 3; 3 4; 4 5; 2 5'  --mod 3",
        "--size 3 --stencil 010/121/010 --mod 5",
        "--wiring 'A->(B); B->(C); C: C' --mod 6 --target uniform",
    ];
    for puzzle in puzzles {
        let made = format!("douse generate {puzzle} --par 3 --count 4 --seed 1");
        assert_eq!(
            output(&format!("{made} --json | douse solve --check")),
            "par 3: 4\n4 levels: all sound\n"
        );
        assert_eq!(output(&format!("{made} | douse solve {puzzle}")), "3\n".repeat(4));
    }
    let ran = run("douse generate --size 4 --par 8");
    assert!(ran.code == 2 && ran.err.contains("more than 7"));
    let ran = run("douse generate --size 9 --par 38 --time-limit 0.05");
    assert!(ran.code == 3 && ran.err.contains("ran out of time"));
}

#[test]
fn check_names_each_faulty_level() {
    let ran = run(
        r#"printf '%s\n' 'good 1 110/100/000' 'easy 3 110/100/000' '{"name":"dead","size":"1x2","board":"10"}' \
        '{"board":"11/10","presses":"01/00"}' > pack; douse solve --check pack"#,
    );
    let expected = "pack: line 2: easy: wrong par: stated 3, but the minimum is 1\npack: line 3: dead: unsolvable\n\
        pack: line 4: level 4: the stated presses do not solve it in par\npar 1: 3\n4 levels: 1 unsolvable, 2 wrongly stated\n";
    assert_eq!((ran.code, &*ran.out), (1, expected));
}

#[test]
fn analyze_json_has_the_documented_keys() {
    let safe = json(&output("douse analyze --preset safe --distribution --json"));
    let keys = ["cells", "buttons", "rank", "nullity", "solutions_per_board", "solvable_boards"]
        .map(|key| &safe[key]);
    assert_eq!(json!(keys), json!([9, 9, null, null, "16", "16384"]));
    assert_eq!(
        safe["distribution"]
            .as_array()
            .unwrap()
            .iter()
            .map(|count| count.as_u64().unwrap())
            .sum::<u64>(),
        16_384
    );
    let giant = json(&output("douse analyze --size 24999 --json"));
    assert_eq!(
        json!([giant["nullity"], giant["solutions_per_board"], giant["solvable_boards"]]),
        json!([32, "4294967296", null])
    );
}

#[test]
fn past_the_distribution_there_is_still_a_hardest_board() {
    let ran = run("douse analyze --distribution");
    assert!(ran.code == 0 && ran.err.contains("2^100"), "{}", ran.err);
    let board = ran.out.split_once("A hardest board, with par 100:\n").unwrap().1;
    assert_eq!(output(&format!("echo '{board}' | douse solve")), "100\n");

    let ran = run("douse analyze --size 9 --distribution --json --time-limit 0");
    let found = json(&ran.out);
    let keys = ["distribution", "hardest_par", "hardest_par_bounds"].map(|key| &found[key]);
    assert_eq!((ran.code, json!(keys)), (3, json!([null, null, [37, 41]])));
    assert_eq!(output(&format!("echo '{}' | douse solve", found["hardest"])), "37\n");
}

#[test]
fn a_cut_basis_says_so() {
    for (flags, shown) in [("", 4), ("--patterns 0", 0), ("--patterns 7", 7), ("--patterns all", 8)]
    {
        let text = output(&format!("douse analyze --size 9 {flags}"));
        assert_eq!(text.matches("Quiet pattern").count(), shown);
        assert_eq!(text.contains(&format!("Shown: {shown} of the 8 ")), shown < 8);
        let found = json(&output(&format!("douse analyze --size 9 {flags} --json")));
        assert_eq!(found["quiet_patterns"].as_array().unwrap().len(), shown);
        assert_eq!(found["quiet_patterns_complete"], shown == 8);
    }
    assert_eq!(output("douse analyze --size 79 --patterns all | grep -c Quiet"), "64\n");
}

#[test]
fn a_ramp_is_named_and_reads_back() {
    let ramp = "douse generate --size 4 --ramp --count 7 --seed 1";
    assert_eq!(output(&format!("{ramp} | douse solve")), "1\n2\n3\n4\n5\n6\n7\n");
    let last = json(&output(&format!("{ramp} | douse solve --json | tail -1")));
    assert_eq!(last["name"], "Level 7");
    for (flags, cause) in [
        ("--size 4x5 --par 3 --symmetry quarter-turn", "cannot have quarter-turn"),
        ("--wiring 'A: A B' --par 1 --unique", "drop --unique"),
        ("--size 4 --par 1 --count 4 --unique", "only 3 with par 1 exist"),
        ("--par 10 --symmetry both-axes", "only 0 with par 10 exist"),
    ] {
        let ran = run(&format!("douse generate {flags}"));
        assert!(ran.code == 2 && ran.out.is_empty() && ran.err.contains(cause), "{}", ran.err);
    }
}

#[test]
fn check_remarks_on_duplicates_and_solved_levels_without_failing() {
    let pack = r#"printf '%s\n' 'a 1 110/100/000' 'b 0 000/000/000' 'c 1 000/001/011' 'd 1 110/100/000' \
        '{"board":"110/100/000","target":1}' > pack; douse solve --check pack"#;
    let ran = run(pack);
    let remarks = "douse: pack: line 2: b: already solved\n\
        douse: pack: line 3: c: a duplicate of level 1, turned or mirrored\n\
        douse: pack: line 4: d: a duplicate of level 1\n";
    assert_eq!((ran.code, &*ran.err), (0, remarks));
    let original = |line: &str| json(line)["duplicate_of"].as_u64();
    let originals: Vec<_> = output(&format!("{pack} --json")).lines().map(original).collect();
    assert_eq!(originals, [None, None, Some(1), Some(1), None]);
}

#[test]
fn help_lists_only_what_a_command_obeys() {
    assert!(output("douse solve --help").contains("--ignore-keys"));
    for command in ["generate", "analyze", "stress", "bench"] {
        let help = output(&format!("douse {command} --help"));
        assert!(!help.contains("--ignore-keys") && !help.contains("--on "), "{command}");
    }
    assert!(!output("douse analyze --help").contains("--engine"));
    let plain = output("douse analyze --size 4");
    assert_eq!(output("douse analyze --size 4 --engine direct --on x --ignore-keys id"), plain);
}

#[test]
fn bench_checks_every_case() {
    let rows: Vec<_> = output("douse bench --json --duration 0").lines().map(json).collect();
    assert_eq!(rows.len(), douse::internals::cases::standard().len());
    assert!(rows.iter().all(|row| row["boards_per_second"].as_f64() > Some(0.0)));
}

#[test]
fn every_help_has_examples() {
    for command in [
        "",
        "solve",
        "merge",
        "export",
        "generate",
        "analyze",
        "judge",
        "stress",
        "bench",
        "completions",
    ] {
        assert!(output(&format!("douse {command} --help")).contains("Examples:\n"), "{command}");
    }
    assert!(output("douse completions bash").contains("--all-solutions"));
}
