//! Ramps, levels without twins, symmetric levels and hardest boards.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use douse::study::{self, LevelOptions, Symmetry};
use douse::text::Settings;
use douse::{Control, Entry, ErrorKind, Solver};

type Rows = Vec<Vec<u8>>;

/// From settings such as `size=5 mod=3`.
fn solver(settings: &str) -> Solver {
    let pairs = settings.split(' ').map(|pair| pair.split_once('=').unwrap());
    let settings = pairs.fold(Settings::new(), |all, (key, value)| all.set(key, value).unwrap());
    Solver::new(&settings.puzzle().unwrap()).unwrap()
}

/// The levels, each solved again.
fn pack(
    solver: &Solver,
    par: RangeInclusive<u64>,
    count: u64,
    options: LevelOptions,
) -> douse::Result<Vec<Entry>> {
    let levels = study::levels_with(solver, par.clone(), count, 5, &options, &Control::new())?;
    let levels: Vec<Entry> = levels.collect::<douse::Result<_>>()?;
    for level in &levels {
        assert_eq!(solver.solve(&level.board).unwrap().minimum(), level.par);
        assert!(par.contains(&level.par.unwrap()));
    }
    let boards: HashSet<_> = levels.iter().map(|level| &level.board).collect();
    assert_eq!(boards.len() as u64, count);
    Ok(levels)
}

fn rows(level: &Entry) -> Rows {
    level.puzzle.rows().map(|row| level.board.to_vec()[row].to_vec()).collect()
}

fn mirrored(rows: &Rows) -> Rows {
    rows.iter().map(|row| row.iter().rev().copied().collect()).collect()
}

fn upside_down(rows: &Rows) -> Rows {
    rows.iter().rev().cloned().collect()
}

fn turned(rows: &Rows) -> Rows {
    (0..rows[0].len()).map(|col| rows.iter().rev().map(|row| row[col]).collect()).collect()
}

fn has(symmetry: Symmetry, rows: &Rows) -> bool {
    match symmetry {
        Symmetry::Mirror => mirrored(rows) == *rows,
        Symmetry::BothAxes => mirrored(rows) == *rows && upside_down(rows) == *rows,
        Symmetry::HalfTurn => mirrored(&upside_down(rows)) == *rows,
        _ => turned(rows) == *rows,
    }
}

fn pars(levels: &[Entry]) -> Vec<u64> {
    levels.iter().map(|level| level.par.unwrap()).collect()
}

#[test]
fn a_ramp_is_even_as_far_as_boards_exist() {
    let ramp = LevelOptions::new().ramp(true);
    let levels = pack(&solver("size=10"), 1..=1000, 4, ramp.clone()).unwrap();
    assert_eq!(pars(&levels), [1, 34, 67, 100]);
    assert_eq!(levels[3].name.as_deref(), Some("Level 4"));

    // One board has par 0, and 16 have par 1; on 10×10, one has par 100.
    for (puzzle, par, count, expected) in
        [("size=4", 0..=3, 77, [1, 16, 30, 30]), ("size=10", 97..=100, 31, [10, 10, 10, 1])]
    {
        let pars = pars(&pack(&solver(puzzle), par, count, ramp.clone()).unwrap());
        assert!(pars.is_sorted());
        let runs: Vec<usize> = pars.chunk_by(|a, b| a == b).map(<[u64]>::len).collect();
        assert_eq!(runs, expected);
    }
}

#[test]
fn unique_levels_are_one_of_each_kind() {
    let unique = LevelOptions::new().unique(true);
    for (puzzle, par, count) in
        [("size=4", 1..=3, 90), ("size=3x5", 1..=3, 90), ("size=10", 1..=1, 15)]
    {
        let mut seen = HashSet::new();
        for level in pack(&solver(puzzle), par, count, unique.clone()).unwrap() {
            let turns =
                std::iter::successors(Some(rows(&level)), |rows| Some(turned(rows))).take(4);
            let images: HashSet<Rows> = turns.flat_map(|rows| [mirrored(&rows), rows]).collect();
            assert!(images.into_iter().all(|image| seen.insert(image)));
        }
    }
    // The kinds of single presses: a hexagon has a centre, a ring of six, its corners and its sides.
    for (puzzle, kinds) in [("size=4", 3), ("rule=hex size=3", 4), ("rule=ring size=8", 1)] {
        pack(&solver(puzzle), 1..=1, kinds, unique.clone()).unwrap();
        let error = pack(&solver(puzzle), 1..=1, kinds + 1, unique.clone()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Impossible);
    }
    let error = pack(&solver("size=10"), 1..=1, 16, unique).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Stopped);
}

#[test]
fn symmetric_levels_have_their_symmetry() {
    use Symmetry::{BothAxes, HalfTurn, Mirror, QuarterTurn};
    for symmetry in [Mirror, BothAxes, HalfTurn, QuarterTurn] {
        let options = LevelOptions::new().symmetry(symmetry);
        for puzzle in
            ["size=5", "size=10", "size=11", "size=7 mod=3 turns=both", "size=8 target=uniform"]
        {
            let solver = solver(puzzle);
            let levels = pack(&solver, 7..=14, 12, options.clone()).unwrap();
            assert!(levels.iter().all(|level| has(symmetry, &rows(level))), "{puzzle} {symmetry}");
            let board =
                study::symmetric_boards(solver.puzzle(), symmetry, 1).unwrap().next().unwrap();
            assert!(has(symmetry, &rows(&Entry::new(solver.puzzle().clone(), board))));
        }
    }
    let options = LevelOptions::new().symmetry(BothAxes);
    let levels = pack(&solver("rule=hex size=6"), 5..=20, 9, options.clone()).unwrap();
    assert!(levels.iter().all(|level| has(BothAxes, &rows(level))));
    let lopsided = solver("size=12 stencil=010/011/000");
    assert_eq!(pack(&lopsided, 4..=4, 1, options).unwrap_err().kind(), ErrorKind::TooLarge);
}

/// Some of these boards have no symmetric solution.
#[test]
fn every_symmetric_board_of_a_small_puzzle_is_found() {
    let solver = solver("size=4");
    let mut expected = BTreeMap::new();
    for bits in 0..1_u32 << 16 {
        let board = (0..16).map(|at| (bits >> at & 1) as u8).collect();
        let level = Entry::new(solver.puzzle().clone(), board);
        if let Some(par) = solver.solve(&level.board).unwrap().minimum() {
            *expected.entry(par).or_default() += u64::from(has(Symmetry::Mirror, &rows(&level)));
        }
    }
    let options = LevelOptions::new().symmetry(Symmetry::Mirror);
    for (par, count) in expected {
        assert!(count == 0 || pack(&solver, par..=par, count, options.clone()).is_ok());
        let error = pack(&solver, par..=par, count + 1, options.clone()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Impossible);
    }
}

#[test]
fn the_hardest_board_needs_what_is_claimed() {
    for (puzzle, par) in [
        ("size=4", Some(7)),
        ("size=7", Some(49)),
        ("size=6 mod=3", Some(72)),
        ("size=6 mod=3 turns=both", Some(36)),
        ("size=4x9", None),
    ] {
        let solver = solver(puzzle);
        let found = study::hardest(&solver, &Control::new()).unwrap();
        assert!(
            found.at_least <= found.at_most && (par.is_none() || found.par() == par),
            "{puzzle}"
        );
        assert_eq!(solver.solve(&found.board).unwrap().minimum(), Some(found.at_least));
    }
}
