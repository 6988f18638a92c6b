//! Runs that are stopped at every turn, and shards, against one long run and the naive solver.

use std::collections::BTreeSet;
use std::time::Duration;

use super::{Merge, Search, Shard};
use crate::general::minimise::{Policy, trials};
use crate::internals::verify;
use crate::model::random::Random;
use crate::study::solvable_board;
use crate::{
    Answer, Backend, Control, Engine, Entry, Options, Puzzle, Rule, Solver, Target, Turns, Wiring,
    on_threads,
};

fn solver(entry: &Entry, policy: &Policy, backend: Backend) -> Solver {
    let mut options = Options::new().backend(backend);
    options.policy = policy.clone();
    Solver::with_options(&entry.puzzle, &options).unwrap()
}

fn reread(search: &Search) -> Search {
    let mut bytes = Vec::new();
    search.write(&mut bytes).unwrap();
    Search::read(&bytes[..]).unwrap()
}

fn outcome(answer: &Answer) -> (Option<u64>, Option<Vec<u8>>, Option<u8>) {
    let solution = answer.solution();
    (
        answer.minimum(),
        solution.map(|found| found.presses().to_vec()),
        solution.and_then(|found| found.target()),
    )
}

/// Finishes one part in short runs, each from bytes and on the next backend. Returns it, and how
/// many runs that took.
fn in_short_runs(entry: &Entry, solvers: &[Solver], shard: Shard, minimum: u64) -> (Search, usize) {
    let (mut search, mut runs) = (Search::new(entry, shard).unwrap(), 0);
    while !search.is_done() {
        // With no time at all, a run does one task.
        let control = Control::new().time_limit(Duration::from_micros((runs as u64 / 4).pow(3)));
        let solver = &solvers[runs % solvers.len()];
        let answer = on_threads(1 + runs % 3, || search.run(solver, &control, |_| Ok(()))).unwrap();
        let solution = answer.solution().unwrap();
        assert!((solution.lower_bound()..=solution.cost()).contains(&minimum), "{entry:?}");
        (search, runs) = (reread(&search), runs + 1);
    }
    (search, runs)
}

/// Returns the most runs that a part took, and whether the shards left anything to each other.
fn check(entry: &Entry, policy: &Policy, counts: &[u32]) -> (usize, bool) {
    let solvers =
        Vec::from_iter(Backend::available().map(|backend| solver(entry, policy, backend)));
    let long = solvers[0].solve(&entry.board).unwrap();
    let Some(minimum) = long.minimum() else { return (0, false) };
    let (mut most_runs, mut is_divided) = (0, false);
    for &count in counts {
        let mut merge = Merge::new();
        for number in 1..=count {
            if number > 1 && minimum > 0 {
                assert!(merge.answer(&solvers[0], &Control::new()).unwrap().count().is_bound());
            }
            let (part, runs) =
                in_short_runs(entry, &solvers, Shard::new(number, count).unwrap(), minimum);
            (most_runs, is_divided) = (most_runs.max(runs), is_divided || !part.known.is_proved());
            merge.add(part).unwrap();
        }
        // With no time of its own, it can only use the parts' work.
        let merged = merge.answer(&solvers[0], &Control::new().time_limit(Duration::ZERO)).unwrap();
        assert_eq!(verify(&entry.puzzle, &entry.board, &merged), Ok(()));
        assert_eq!(merged.minimum(), Some(minimum), "{count} parts of {entry:?} under {policy:?}");
        // A search that is stopped just as it meets a bound may have other presses.
        if most_runs == 1 || minimum > solvers[0].problem().lower_bound(&entry.board) + 2 {
            assert_eq!(
                outcome(&merged),
                outcome(&long),
                "{count} parts of {entry:?} under {policy:?}"
            );
        }
    }
    (most_runs, is_divided)
}

fn wiring(cells: usize, buttons: usize, random: &mut Random) -> crate::PuzzleBuilder {
    let button = |_| (0..cells).filter(|_| random.below(2) == 0).collect();
    Puzzle::builder().wiring(Wiring::new(cells, (0..buttons).map(button).collect()))
}

fn question(builder: crate::PuzzleBuilder, random: &mut Random) -> Entry {
    let puzzle = builder.build().unwrap();
    let board =
        (0..4).map(|_| solvable_board(&puzzle, random)).max_by_key(crate::Board::sum).unwrap();
    Entry::new(puzzle, board)
}

#[test]
fn every_path_through_the_planner_resumes_and_merges() {
    let (random, mut ran) = (&mut Random::new(1), BTreeSet::new());
    for builder in [
        wiring(7, 16, random),
        wiring(4, 8, random).modulus(4).turns(Turns::Both),
        wiring(5, 9, random).modulus(3).target(Target::Uniform),
        wiring(6, 14, random).costs(&[Vec::from_iter((0..14).map(|_| 1 + random.below(9) as u64))]),
        Puzzle::builder().size(9),
        Puzzle::builder().size(5).rule(Rule::X),
        Puzzle::builder().rectangle(3, 5).rule(Rule::RowCol),
    ] {
        let entry = question(builder, random);
        let naive =
            Solver::with_options(&entry.puzzle, &Options::new().engine(Engine::Naive)).unwrap();
        assert_eq!(
            Solver::new(&entry.puzzle).unwrap().solve(&entry.board).unwrap().count(),
            naive.solve(&entry.board).unwrap().count()
        );
        for policy in trials() {
            check(&entry, &policy, &[1, 3]);
            ran.extend(policy.ran());
        }
    }
    for search in
        ["transform", "walk", "halves", "rowcol", "narrow", "sublattice", "information", "local"]
    {
        assert!(ran.contains(search), "{search}");
    }
}

#[test]
fn searches_of_many_tasks_are_stopped_midway_and_shared_out() {
    let random = &mut Random::new(2);
    let only = |method| trials().into_iter().find(|policy| policy.is_only(method)).unwrap();
    let free = |rows: usize, cols: usize| {
        let counted = (0..rows * cols).map(|place| u8::from(place % 7 > 0)).collect();
        let values = crate::Board::filled(rows * cols, 0);
        Puzzle::builder().rectangle(rows, cols).target(Target::Partial { values, counted })
    };
    let torus =
        |side, modulus| Puzzle::builder().size(side).rule(Rule::Block).wrap(true).modulus(modulus);
    for (builder, policy, is_divisible) in [
        (wiring(40, 63, random), only("transform"), true),
        (wiring(30, 45, random).modulus(3), only("walk"), true),
        (wiring(30, 41, random).modulus(4), only("halves"), true),
        (Puzzle::builder().size(19).rule(Rule::RowCol), only("rowcol"), true),
        (Puzzle::builder().size(13).rule(Rule::RowCol).modulus(4), Policy::default(), true),
        (torus(15, 3), Policy::default(), true),
        (Puzzle::builder().size(39), only("sublattice"), true),
        (wiring(66, 102, random), Policy::default(), true),
        (free(9, 80), Policy::default(), false),
    ] {
        let entry = question(builder, random);
        let (runs, is_divided) = check(&entry, &policy, &[1, 3]);
        assert!(
            runs > 2 && is_divided == is_divisible,
            "{runs} runs, {is_divided}: {:?}",
            entry.puzzle.to_json()
        );
    }
}

#[test]
fn with_no_limit_and_no_exact_method_each_run_gets_further() {
    let random = &mut Random::new(4);
    let entry = question(wiring(80, 160, random).modulus(3), random);
    let no_method = trials().into_iter().rfind(|policy| !policy.has_every_method()).unwrap();
    let solver = solver(&entry, &no_method, Backend::available().last().unwrap());
    for shard in [Shard::WHOLE, Shard::new(2, 3).unwrap()] {
        let mut search = Search::new(&entry, shard).unwrap();
        for _ in 0..3 {
            search = reread(&search);
            let searches = search.records.len();
            search.run(&solver, &Control::new(), |_| Ok(())).unwrap();
            assert!(search.is_out_of_reach() && search.records.len() > searches);
        }
    }
}

#[test]
fn any_question_comes_back_as_it_was() {
    let random = &mut Random::new(3);
    let typed = [
        ("wiring", "B: C -A A; A: 2*C B", "123"),
        ("graph", "b a; a c", "011"),
        ("matrix", "1 -1 0; 0 2 0", "010"),
        ("stamp", "11/10", "011/100/001"),
    ];
    let read = |key, value, text: &str| {
        let settings =
            crate::text::Settings::new().set(key, value).unwrap().set("mod", "4").unwrap();
        crate::text::Reader::new(text.as_bytes(), &settings).unwrap().next().unwrap().unwrap()
    };
    let mut entries = Vec::from(typed.map(|(key, value, board)| read(key, value, board)));
    let flip = crate::text::Reader::new(&b"2x2:edb7,9"[..], &crate::text::Settings::new());
    entries.push(flip.unwrap().next().unwrap().unwrap());
    for _ in 0..200 {
        let puzzle = crate::internals::everyday_puzzle(random, 1..=5);
        entries.push(Entry::new(puzzle.clone(), solvable_board(&puzzle, random)));
    }
    for entry in entries {
        let back = reread(&Search::new(&entry, Shard::WHOLE).unwrap());
        assert_eq!((&back.entry().puzzle, &back.entry().board), (&entry.puzzle, &entry.board));
    }
}
