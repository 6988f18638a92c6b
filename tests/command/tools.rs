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
    let ran = run("douse analyze --size 10 --distribution");
    assert!(ran.code == 2 && ran.err.contains("2^100") && ran.out.is_empty());
}

#[test]
fn bench_checks_every_case() {
    let rows: Vec<_> = output("douse bench --json --duration 0").lines().map(json).collect();
    assert_eq!(rows.len(), douse::internals::cases::all().len());
    assert!(rows.iter().all(|row| row["boards_per_second"].as_f64() > Some(0.0)));
}

#[test]
fn every_help_has_examples() {
    for command in ["", "solve", "generate", "analyze", "judge", "stress", "bench", "completions"] {
        assert!(output(&format!("douse {command} --help")).contains("Examples:\n"), "{command}");
    }
    assert!(output("douse completions bash").contains("--all-solutions"));
}
