//! Each method against a plainer one, on kernels too large for the naive engine.

use super::coset::Coset;
use super::information::{self, Effort};
use super::lists::Limits;
use super::method::{Job, Method, Offer};
use super::planner::OFFERS;
use super::sublattice::Sublattices;
use super::{local, rowcol, transform};
use crate::algebra::{Howell, Matrix, Ring};
use crate::model::{Bounds, Clock};
use crate::problem::Costs;
use crate::random::Random;
use crate::simd::Cpu;
use crate::{Backend, Puzzle, Rule, Solver};

fn cpus() -> impl Iterator<Item = Cpu> {
    Backend::available().map(|backend| Cpu::new(backend).unwrap())
}

fn random_coset(code: &Howell, heaviest: usize, random: &mut Random) -> Coset {
    let (ring, len) = (code.matrix.ring().clone(), code.matrix.cols());
    let member = ring.pack((0..len).map(|_| random.below(ring.modulus().into()) as u8));
    let weights = (0..len).map(|_| 1 + random.below(heaviest) as u64).collect();
    Coset { costs: Costs::linear(ring.modulus()), ring, member, weights }
}

fn random_code(modulus: u8, rows: usize, cols: usize, random: &mut Random) -> Howell {
    let entries: Vec<u8> = (0..rows * cols).map(|_| random.below(modulus.into()) as u8).collect();
    let entry = |row: usize, col: usize| entries[row * cols + col];
    Howell::new(Cpu::best(), Matrix::from_fn(&Ring::new(modulus), rows, cols, entry))
}

fn kernel(puzzle: &Puzzle) -> Howell {
    Howell::new(Cpu::best(), Solver::new(puzzle).unwrap().kernel(usize::MAX))
}

/// What a method makes of the job that a coset poses.
fn prepare(offer: Offer, cpu: Cpu, code: &Howell, coset: &Coset) -> Option<Box<dyn Method>> {
    let weighted = coset.weights.iter().any(|&weight| weight != coset.weights[0]);
    offer(&Job { cpu, code, costs: &coset.costs, weighted, positions: None, rival_log2: f64::MAX })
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
    let cost = |member: &Vec<u8>| (0..).zip(member).map(|(col, &a)| coset.cost_of(col, a)).sum();
    members.iter().map(cost).min().unwrap()
}

/// The proved least member by one method, checked to lie in the coset.
fn least(method: &dyn Method, cpu: Cpu, code: &Howell, start: &Coset) -> Coset {
    let mut coset = start.clone();
    let bounds = method.minimise(cpu, code, &mut coset, &Clock::endless().silent());
    assert_eq!(bounds, Bounds::exact(coset.cost()));
    assert_in_coset(cpu, code, start, &coset);
    coset
}

fn assert_in_coset(cpu: Cpu, code: &Howell, start: &Coset, coset: &Coset) {
    let mut difference = coset.clone();
    difference.add(cpu, &start.member, start.ring.modulus() - 1);
    let mut wider = code.matrix.clone();
    wider.push_row(&difference.member);
    assert!(Howell::new(cpu, wider).orders().eq(code.orders()), "it left the coset");
}

#[test]
fn transform_is_exact_in_every_lane_width() {
    // The total weight picks i16, i32 or i64 lanes. Rank 18 takes more than one block.
    for (rank, cols, heaviest) in
        [(1, 3, 1), (5, 40, 1), (9, 70, 5000), (13, 30, 1 << 30), (18, 24, 3), (9, 33_000, 1)]
    {
        let mut random = Random::new(rank as u64);
        let code = random_code(2, rank, cols, &mut random);
        let coset = random_coset(&code, heaviest, &mut random);
        let search = |cpu| {
            least(&*prepare(transform::offer, cpu, &code, &coset).unwrap(), cpu, &code, &coset)
        };
        let found: Vec<Coset> = cpus().map(search).collect();
        assert_eq!(found[0].cost(), least_by_hand(&code, &coset), "rank {rank}");
        assert!(found.iter().all(|other| other.member == found[0].member), "rank {rank}");
    }
}

#[test]
fn every_method_honours_the_costs_or_declines() {
    let mut random = Random::new(1);
    let shapes = [
        (3, 9, 12),
        (4, 7, 10),
        (6, 5, 7),
        (8, 4, 6),
        (12, 4, 6),
        (35, 2, 4),
        (255, 2, 3),
        (2, 12, 20),
    ];
    let mut codes =
        shapes.map(|(modulus, rows, cols)| random_code(modulus, rows, cols, &mut random)).to_vec();
    codes.push(kernel(&Puzzle::builder().rectangle(5, 7).rule(Rule::RowCol).build().unwrap()));

    let mut taken = [0; OFFERS.len()];
    for code in &codes {
        let modulus = code.matrix.ring().modulus();
        let table: Vec<u8> = (0..modulus)
            .map(|amount| amount.min(1) * (1 + random.below(usize::from(modulus) - 1) as u8))
            .collect();
        let uneven = Costs::new(modulus, |amount| table[usize::from(amount)]);
        let plain = random_coset(code, 1, &mut random);
        let cosets = [
            Coset { weights: vec![3; code.matrix.cols()], ..plain.clone() },
            Coset { costs: uneven.clone(), ..plain },
            Coset { costs: uneven, ..random_coset(code, 9, &mut random) },
        ];
        for coset in &cosets {
            let expected = least_by_hand(code, coset);
            for (cpu, (index, offer)) in
                cpus().flat_map(|cpu| std::iter::repeat(cpu).zip(OFFERS.into_iter().enumerate()))
            {
                if let Some(method) = prepare(offer, cpu, code, coset) {
                    let cost = least(&*method, cpu, code, coset).cost();
                    assert_eq!(cost, expected, "method {index}, mod {modulus}");
                    taken[index] += 1;
                }
            }
        }
    }
    // The sublattices need a grid, and have a test of their own.
    assert_eq!(taken.map(|jobs| jobs > 0), [true, true, true, true, false]);
}

#[test]
fn sublattices_agree_with_the_transform_however_short_the_lists() {
    let mut random = Random::new(2);
    for (rows, cols) in
        [(19, 19), (23, 23), (30, 30), (33, 33), (19, 39), (23, 47), (29, 29), (62, 62)]
    {
        let code = kernel(&Puzzle::lights(rows, cols).unwrap());
        let hint: Vec<usize> =
            (0..rows * cols).map(|at| at / cols % 2 * 2 + at % cols % 2).collect();
        for cpu in cpus() {
            let mut cosets =
                vec![random_coset(&code, 1, &mut random), random_coset(&code, 9, &mut random)];
            // Every cost of the all-pressed member is shared by many keys.
            cosets.push(Coset {
                member: Ring::new(2).pack((0..rows * cols).map(|_| 1)),
                ..cosets[0].clone()
            });
            for coset in cosets {
                let transform = prepare(transform::offer, cpu, &code, &coset).unwrap();
                let expected = least(&*transform, cpu, &code, &coset).cost();
                for capacity in [Some(1), Some(5), None] {
                    let mut search = Sublattices::measure(&code.matrix, &hint).unwrap();
                    search.limits = Limits { capacity, budget: u128::MAX };
                    let found = least(&search, cpu, &code, &coset);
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
        let code =
            kernel(&Puzzle::builder().rectangle(rows, cols).rule(Rule::RowCol).build().unwrap());
        for cpu in cpus() {
            for _ in 0..5 {
                let coset = random_coset(&code, 1, &mut random);
                let [special, general] = [rowcol::offer, transform::offer].map(|offer| {
                    least(&*prepare(offer, cpu, &code, &coset).unwrap(), cpu, &code, &coset).cost()
                });
                assert_eq!(special, general, "{rows}x{cols}");
            }
        }
    }
}

#[test]
fn local_search_finds_a_planted_light_member() {
    let (cpu, mut random) = (Cpu::best(), Random::new(4));
    for modulus in [2, 3] {
        let code = random_code(modulus, 70, 200, &mut random);
        let mut coset = random_coset(&code, 1, &mut random);
        coset.member = coset.ring.pack((0..200).map(|col| u8::from(col % 50 == 7)));
        (0..70).step_by(2).for_each(|row| coset.add(cpu, code.matrix.row(row), 1));
        local::improve(cpu, &code, &mut coset, 2000, 0, &Clock::endless().silent());
        assert_eq!(coset.cost(), 4);
    }
}

#[test]
fn information_sets_agree_with_enumeration_however_small_the_tables() {
    let mut random = Random::new(5);
    let shapes = [
        (2, 12, 14),
        (2, 11, 22),
        (2, 10, 45),
        (3, 7, 20),
        (4, 6, 13),
        (6, 5, 11),
        (12, 3, 9),
        (20, 3, 7),
    ];
    for (modulus, rows, cols) in shapes.repeat(4) {
        // A row of zero divisors, if there are any, is a rider.
        let ring = Ring::new(modulus);
        let factor = if modulus > 2 && modulus % 2 == 0 && random.below(2) == 0 { 2 } else { 1 };
        let dense = random_code(modulus, rows, cols, &mut random).matrix;
        let entry = |row, col| ring.mul(dense.get(row, col), if row == 0 { factor } else { 1 });
        let code = Howell::new(Cpu::best(), Matrix::from_fn(&ring, dense.rows(), cols, entry));

        let both = Costs::new(modulus, |amount| amount.min(modulus - amount));
        let any = Costs::new(modulus, |amount| amount.min(1));
        let mut uneven = random_coset(&code, [4, 900][random.below(2)], &mut random);
        uneven.weights[random.below(cols)] = 0;
        let plain = random_coset(&code, 1, &mut random);
        let cosets = [
            Coset { costs: both, ..plain.clone() },
            Coset { costs: any, ..plain.clone() },
            plain,
            uneven,
        ];
        for start in &cosets {
            let expected = least_by_hand(&code, start);
            // The least effort that is not declined leaves nearly everything to the proof.
            for (room, proof_ns) in
                [(0, f64::MAX), (300, f64::MAX), (1 << 22, f64::MAX), (300, 0.0), (300, 1e5)]
            {
                let search = |cpu| {
                    let mut coset = start.clone();
                    let effort = Effort { ns: 30_000.0, proof_ns, room };
                    let known = Bounds::at_most(start.cost());
                    let bounds = information::search(
                        cpu,
                        &code,
                        &mut coset,
                        known,
                        effort,
                        &Clock::endless().silent(),
                    );
                    assert_in_coset(cpu, &code, start, &coset);
                    assert_eq!(bounds.best, coset.cost());
                    assert!(bounds.lower <= expected, "mod {modulus}, {rows}x{cols}");
                    assert!(bounds.proved() || proof_ns < f64::MAX, "mod {modulus}, {rows}x{cols}");
                    (bounds, coset.member)
                };
                let found: Vec<_> = cpus().map(search).collect();
                assert!(found.iter().all(|other| *other == found[0]));
            }
        }
    }
}
