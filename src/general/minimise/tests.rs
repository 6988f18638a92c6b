//! Each method against a plainer one, on kernels too large for the naive engine.

use super::classes::Classes;
use super::coset::Coset;
use super::information::{self, Effort};
use super::lists::Limits;
use super::method::{Job, Method, Offer};
use super::planner::OFFERS;
use super::policy::Policy;
use super::product::Product;
use super::sublattice::Sublattices;
use super::{local, rowcol, transform, walk};
use crate::general::algebra::{Howell, Matrix, Ring};
use crate::general::problem::Costs;
use crate::model::random::Random;
use crate::model::{Bounds, Clock};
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
    offer(&Job {
        cpu,
        policy: &Policy::default(),
        code,
        costs: &coset.costs,
        weighted,
        positions: None,
        reflections: &Vec::new,
        equations: &|| None,
        rival_log2: f64::MAX,
    })
}

/// The least cost, by trying every sum of rows an entry at a time.
fn least_by_brute_force(code: &Howell, coset: &Coset) -> u64 {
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
        assert_eq!(found[0].cost(), least_by_brute_force(&code, &coset), "rank {rank}");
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
        (4, 9, 30),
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
        let mut with_outliers = random_coset(code, 3, &mut random);
        with_outliers.weights[..2].copy_from_slice(&[0, 1_000_000_000]);
        let cosets = [
            Coset { weights: vec![3; code.matrix.cols()], ..plain.clone() },
            Coset { costs: uneven.clone(), ..plain },
            Coset { costs: uneven, ..random_coset(code, 9, &mut random) },
            random_coset(code, 1_000_000_000, &mut random),
            with_outliers,
        ];
        for coset in &cosets {
            let expected = least_by_brute_force(code, coset);
            for (cpu, (index, (name, offer))) in
                cpus().flat_map(|cpu| std::iter::repeat(cpu).zip(OFFERS.into_iter().enumerate()))
            {
                if let Some(method) = prepare(offer, cpu, code, coset) {
                    let cost = least(&*method, cpu, code, coset).cost();
                    assert_eq!(cost, expected, "{name}, mod {modulus}");
                    taken[index] += 1;
                }
            }
        }
    }
    // The last three need equations or a grid, and have tests of their own.
    assert_eq!(taken.map(|jobs| jobs > 0), [true, true, true, true, true, false, false, false]);
}

#[test]
fn sublattices_agree_with_the_transform_however_short_the_lists() {
    let mut random = Random::new(2);
    for (rows, cols) in
        [(19, 19), (23, 23), (30, 30), (33, 33), (19, 39), (23, 47), (29, 29), (62, 62)]
    {
        let (code, hint) = with_parities(rows, cols);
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
        // A row of zero divisors, if there are any, stays unpivoted.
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
            let expected = least_by_brute_force(&code, start);
            // The least effort that is not declined leaves nearly everything to the proof.
            for (table_bytes, proof_ns) in
                [(0, f64::MAX), (300, f64::MAX), (1 << 22, f64::MAX), (300, 0.0), (300, 1e5)]
            {
                let search = |cpu| {
                    let mut coset = start.clone();
                    let effort = Effort { ns: 30_000.0, proof_ns, table_bytes };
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

/// A rule, whether it wraps, the size, the modulus, and the classes of its rows.
type ProductCase = (Rule, bool, (usize, usize), u8, usize);

#[test]
fn small_products_agree_with_enumeration() {
    compare_products(&[(Rule::RowCol, false, (4, 4), 6, 1), (Rule::Block, true, (6, 3), 3, 3)]);
}

#[test]
fn larger_products_agree_with_enumeration() {
    // Mod 6, `rowcol` has locals of zero divisors, or generators besides the product.
    compare_products(&[
        (Rule::RowCol, false, (4, 7), 3, 1),
        (Rule::RowCol, false, (5, 5), 4, 1),
        (Rule::RowCol, false, (5, 5), 6, 1),
        (Rule::RowCol, false, (7, 9), 2, 1),
        (Rule::Block, false, (5, 8), 3, 1),
        (Rule::Block, false, (5, 2), 17, 1),
        (Rule::Block, true, (6, 6), 2, 3),
        (Rule::Block, true, (6, 9), 2, 3),
        (Rule::Block, true, (6, 3), 4, 3),
    ]);
}

/// Each case is searched with lists of one key too.
fn compare_products(puzzles: &[ProductCase]) {
    let mut random = Random::new(6);
    for &(rule, wrap, (rows, cols), modulus, classes) in puzzles {
        let name = format!("{rule} {rows}x{cols} mod {modulus}");
        let builder =
            Puzzle::builder().rectangle(rows, cols).rule(rule).wrap(wrap).modulus(modulus);
        let code = kernel(&builder.build().unwrap());
        let labels: Vec<usize> = (0..rows * cols).map(|at| at / cols).collect();
        let plain = random_coset(&code, 1, &mut random);
        let both = Costs::new(modulus, |amount| amount.min(modulus - amount));
        let mut cosets = vec![
            Coset { costs: both, ..random_coset(&code, 1, &mut random) },
            // Every cost of this member is shared by many keys.
            Coset { member: plain.ring.pack((0..rows * cols).map(|_| 1)), ..plain.clone() },
            plain,
        ];
        if modulus == 2 || code.size_log2() < 17.0 {
            cosets.extend([9, 5000].map(|heaviest| random_coset(&code, heaviest, &mut random)));
        }
        for coset in cosets {
            let every = [transform::offer, walk::offer]
                .into_iter()
                .find_map(|offer| prepare(offer, Cpu::best(), &code, &coset));
            let expected = match every.filter(|_| code.size_log2() >= 17.0) {
                Some(every) => least(&*every, Cpu::best(), &code, &coset).cost(),
                None => least_by_brute_force(&code, &coset),
            };
            for capacity in [Some(1), None] {
                let search = |cpu| {
                    let mut product = Product::find(cpu, &code, &labels).expect(&name);
                    assert_eq!(product.classes(), classes, "{name}");
                    product.limits.capacity = capacity;
                    least(&product, cpu, &code, &coset)
                };
                let found: Vec<Coset> = cpus().map(search).collect();
                assert_eq!(found[0].cost(), expected, "{name}");
                assert!(found.iter().all(|other| other.member == found[0].member), "{name}");
            }
        }
    }
}

/// The kernel of a grid, with the sublattice of each column.
fn with_parities(rows: usize, cols: usize) -> (Howell, Vec<usize>) {
    let hint = (0..rows * cols).map(|at| at / cols % 2 * 2 + at % cols % 2).collect();
    (kernel(&Puzzle::lights(rows, cols).unwrap()), hint)
}

#[test]
fn sublattices_that_give_up_leave_honest_bounds() {
    let (code, hint) = with_parities(30, 30);
    let cpu = Cpu::best();
    let start = random_coset(&code, 1, &mut Random::new(7));
    let expected =
        least(&*prepare(transform::offer, cpu, &code, &start).unwrap(), cpu, &code, &start).cost();
    let mut search = Sublattices::measure(&code.matrix, &hint).unwrap();
    for budget in [0, 1, 10] {
        search.limits.budget = budget;
        let mut coset = start.clone();
        let bounds = search.minimise(cpu, &code, &mut coset, &Clock::endless().silent());
        assert_in_coset(cpu, &code, &start, &coset);
        assert!(0 < bounds.lower && bounds.lower <= expected && !bounds.proved(), "{bounds:?}");
        assert_eq!(bounds.best, coset.cost());
    }
}

#[test]
fn sublattices_use_every_bit_of_a_wide_codeword() {
    let mut random = Random::new(8);
    let ring = Ring::new(2);
    // Four parts, of which any two fix the codeword: x, y, x + y and x + Ay, with A and A + 1
    // invertible.
    const HALF: usize = 33;
    let image = |part: usize, bit: usize| -> u64 {
        let unit = 1 << (bit % HALF);
        // Multiplication by t, modulo t^33 + t^13 + 1.
        let times_t = if bit % HALF == HALF - 1 { 1 << 13 | 1 } else { unit << 1 };
        [[unit, 0], [0, unit], [unit, unit], [unit, times_t]][part][bit / HALF]
    };
    let columns: Vec<(usize, u64)> =
        (0..4 * 90).map(|col| (col % 4, random.word() >> (64 - HALF))).collect();
    let entry = |row: usize, col: usize| {
        (image(columns[col].0, row) & columns[col].1).count_ones() as u8 % 2
    };
    let code = Howell::new(Cpu::best(), Matrix::from_fn(&ring, 2 * HALF, columns.len(), entry));
    assert_eq!(code.matrix.rows(), 66);
    let hint: Vec<usize> = columns.iter().map(|column| column.0).collect();

    // A light member, hidden by a codeword that has the top bits. Information sets give the same
    // answer.
    let cpu = Cpu::best();
    let mut start = random_coset(&code, 1, &mut random);
    start.member = ring.pack((0..columns.len()).map(|col| u8::from(col % 13 == 0)));
    (0..66).filter(|row| row % 3 != 0).for_each(|row| start.add(cpu, code.matrix.row(row), 1));
    let mut other = start.clone();
    let known = Bounds::at_most(start.cost());
    let bounds = information::search(
        cpu,
        &code,
        &mut other,
        known,
        Effort::new(24.0, 40.0),
        &Clock::endless().silent(),
    );
    assert_eq!(bounds, Bounds::exact(28));
    let found = least(&Sublattices::measure(&code.matrix, &hint).unwrap(), cpu, &code, &start);
    assert_eq!(found.member, other.member);
}

#[test]
fn reflections_leave_the_least_member_as_it_is() {
    const SIDE: usize = 125;
    let (code, hint) = with_parities(SIDE, SIDE);
    let all: Vec<usize> = (0..SIDE * SIDE).collect();
    let ones = Matrix::from_fn(&Ring::new(2), 1, all.len(), |_, _| 1);
    let reflections = Classes::single(&ones).reflections(SIDE, &all);
    assert_eq!(reflections.len(), 7);

    let cpu = Cpu::best();
    let mut random = Random::new(9);
    let bits: Vec<u8> = all.iter().map(|_| random.below(2) as u8).collect();
    // Every symmetry, one, and none; each hidden by a codeword.
    for kept in [&reflections[..], &reflections[1..2], &[]] {
        let mut start = random_coset(&code, 1, &mut random);
        let first_image = |col: usize| kept.iter().map(|images| images[col]).fold(col, usize::min);
        start.member = start.ring.pack(all.iter().map(|&col| bits[first_image(col)]));
        (0..code.matrix.rows()).step_by(3).for_each(|row| start.add(cpu, code.matrix.row(row), 1));

        let mut search = Sublattices::measure(&code.matrix, &hint).unwrap();
        let plain = least(&search, cpu, &code, &start);
        search.reflections = reflections.clone();
        assert_eq!(least(&search, cpu, &code, &start).member, plain.member);
    }
}
