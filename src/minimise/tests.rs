//! Each method against a plainer one, on kernels too large for the naive engine.

use super::part::{Coset, Method, Part};
use super::sublattice::Sublattices;
use super::syndrome::Trellis;
use super::*;
use crate::random::Random;
use crate::{Backend, Puzzle, Rule, Solver};

fn cpus() -> impl Iterator<Item = Cpu> {
    Backend::available().map(|backend| Cpu::new(backend).unwrap())
}

fn random_coset(code: &Howell, heaviest: usize, random: &mut Random) -> Coset {
    let (ring, len) = (code.matrix.ring().clone(), code.matrix.cols());
    let member = ring.pack((0..len).map(|_| random.below(ring.modulus().into()) as u8));
    Coset { ring, member, weights: (0..len).map(|_| 1 + random.below(heaviest) as u64).collect() }
}

fn random_part(cpu: Cpu, modulus: u8, rows: usize, cols: usize, random: &mut Random) -> Part {
    let entries: Vec<u8> = (0..rows * cols).map(|_| random.below(modulus.into()) as u8).collect();
    let matrix =
        Matrix::from_fn(&Ring::new(modulus), rows, cols, |row, col| entries[row * cols + col]);
    Part::new(cpu, (0..cols).collect(), Howell::new(cpu, matrix), None)
}

/// The least cost, by trying every sum of rows an entry at a time.
fn least_by_hand(code: &Howell, coset: &Coset) -> u64 {
    let mut members = vec![(0..code.matrix.cols()).map(|col| coset.get(col)).collect::<Vec<_>>()];
    for (row, order) in code.orders().enumerate() {
        for index in 0..members.len() * usize::from(order - 1) {
            let sum = members[index]
                .iter()
                .enumerate()
                .map(|(col, &a)| coset.ring.add(a, code.matrix.get(row, col)));
            members.push(sum.collect());
        }
    }
    let cost =
        |member: &Vec<u8>| member.iter().zip(&coset.weights).map(|(&a, w)| u64::from(a) * w).sum();
    members.iter().map(cost).min().unwrap()
}

/// The proved least member by one method.
fn least(part: &Part, method: &Method, coset: &Coset) -> Coset {
    let mut coset = coset.clone();
    assert_eq!(part.run(method, &mut coset, &Watch::endless()), coset.cost());
    coset
}

#[test]
fn transform_is_exact_in_every_lane_width() {
    // The total weight picks i16, i32 or i64 lanes. Rank 18 takes more than one block.
    for (rank, cols, heaviest) in
        [(1, 3, 1), (5, 40, 1), (9, 70, 5000), (13, 30, 1 << 30), (18, 24, 3), (9, 33_000, 1)]
    {
        let mut members = Vec::new();
        for cpu in cpus() {
            let mut random = Random::new(rank as u64);
            let part = random_part(cpu, 2, rank, cols, &mut random);
            let coset = random_coset(&part.code, heaviest, &mut random);
            let found = least(&part, &Method::Transform(part.code.matrix.bit_columns()), &coset);
            if members.is_empty() {
                assert_eq!(found.cost(), least_by_hand(&part.code, &coset), "rank {rank}");
            }
            members.push(found.member);
        }
        assert!(members.iter().all(|member| *member == members[0]), "rank {rank}");
    }
}

#[test]
fn walk_and_syndromes_are_exact() {
    let mut random = Random::new(1);
    for (modulus, rows, cols) in
        [(3, 9, 12), (4, 7, 10), (6, 5, 7), (8, 4, 6), (12, 4, 6), (255, 2, 3), (2, 12, 20)]
    {
        for cpu in cpus() {
            let part = random_part(cpu, modulus, rows, cols, &mut random);
            let coset = random_coset(&part.code, 1, &mut random);
            let expected = least_by_hand(&part.code, &coset);
            assert_eq!(least(&part, &Method::Walk, &coset).cost(), expected, "mod {modulus}");
            let trellis = Trellis::new(cpu, &part.code, f64::MAX).unwrap();
            assert_eq!(
                least(&part, &Method::Syndromes(trellis), &coset).cost(),
                expected,
                "mod {modulus}"
            );
        }
    }
}

#[test]
fn sublattices_agree_with_the_transform_however_short_the_lists() {
    let mut random = Random::new(2);
    for (rows, cols) in
        [(19, 19), (23, 23), (30, 30), (33, 33), (19, 39), (23, 47), (29, 29), (62, 62)]
    {
        let kernel = Solver::new(&Puzzle::lights(rows, cols).unwrap()).unwrap().kernel(usize::MAX);
        let hint: Vec<usize> =
            (0..rows * cols).map(|at| at / cols % 2 * 2 + at % cols % 2).collect();
        for cpu in cpus() {
            let part = Part::new(cpu, Vec::new(), Howell::new(cpu, kernel.clone()), None);
            let transform = Method::Transform(part.code.matrix.bit_columns());
            let mut cosets = vec![
                random_coset(&part.code, 1, &mut random),
                random_coset(&part.code, 9, &mut random),
            ];
            // Every cost of the all-pressed member is shared by many keys.
            cosets.push(Coset {
                member: Ring::new(2).pack((0..rows * cols).map(|_| 1)),
                ..cosets[0].clone()
            });
            for coset in cosets {
                let expected = least(&part, &transform, &coset).cost();
                for capacity in [Some(1), Some(5), None] {
                    let mut search = Sublattices::measure(&part.code.matrix, &hint).unwrap();
                    (search.capacity, search.patient) = (capacity, true);
                    let found = least(&part, &Method::Sublattices(Box::new(search)), &coset);
                    assert_eq!(found.cost(), expected, "{rows}x{cols}, lists of {capacity:?}");
                }
            }
        }
    }
}

#[test]
fn rowcol_agrees_with_the_general_search() {
    let mut random = Random::new(3);
    for (rows, cols) in [(3, 3), (3, 9), (9, 3), (7, 7), (11, 9), (17, 5), (3, 19)] {
        let puzzle = Puzzle::builder().rectangle(rows, cols).rule(Rule::RowCol).build().unwrap();
        let kernel = Solver::new(&puzzle).unwrap().kernel(usize::MAX);
        for cpu in cpus() {
            let special = Plan::new(cpu, &kernel, None);
            assert!(matches!(special.search, Search::RowCol(_)));
            let general =
                Plan { half: Some(1), search: Search::Parts(Parts::new(cpu, &kernel, None)) };
            for _ in 0..5 {
                let start: Vec<u8> = (0..rows * cols).map(|_| random.below(2) as u8).collect();
                let (mut a, mut b) = (start.clone(), start);
                let bounds = special.minimise(&mut a, &|| 0, &Watch::endless());
                assert_eq!(bounds, general.minimise(&mut b, &|| 0, &Watch::endless()));
                assert_eq!(bounds.best, a.iter().map(|&times| u64::from(times)).sum::<u64>());
                let effect =
                    |presses: &[u8]| puzzle.apply(&puzzle.all_on(), &presses.into()).unwrap();
                assert_eq!(effect(&a), effect(&b));
            }
        }
    }
}

#[test]
fn local_search_finds_a_planted_light_member() {
    let (cpu, mut random) = (Cpu::best(), Random::new(4));
    for modulus in [2, 3] {
        let part = random_part(cpu, modulus, 70, 200, &mut random);
        let mut coset = random_coset(&part.code, 1, &mut random);
        coset.member = coset.ring.pack((0..200).map(|col| u8::from(col % 50 == 7)));
        (0..70).step_by(2).for_each(|row| coset.add(cpu, part.code.matrix.row(row), 1));
        local::improve(cpu, &part.code, &mut coset, 2000, &Watch::endless());
        assert_eq!(coset.cost(), 4);
    }
}
