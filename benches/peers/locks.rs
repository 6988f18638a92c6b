//! Seeded random locks with end stops, beside a plain breadth-first search. `DOUSE_SEED` picks the locks.
//!
//! Each plate moves itself, and each other plate one time in three, either way. A third of the locks are
//! singular. Two boards in three are scrambled from the target, and the rest are random, so mostly unsolvable.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;

use douse::internals::{Random, cases, solvable_board};
use douse::{Preset, Puzzle, Solver};

use crate::{Result, row};

const STATES: usize = 7;
const LOCKS_OF_A_SIZE: usize = 18;

/// The fewest steps. A board is a number in base 7, and a bit marks each that has been seen.
fn breadth_first(matrix: &[Vec<i32>], board: &[u8]) -> Option<u64> {
    let number = |digits: &mut dyn DoubleEndedIterator<Item = i32>| {
        digits.rfold(0, |sum, digit| sum * STATES as i32 + digit)
    };
    let plates = board.len();
    // For each plate and position, a bit for each move that it allows.
    let moves =
        Vec::from_iter(matrix.iter().flat_map(|row| {
            [1, -1].map(|sign| Vec::from_iter(row.iter().map(|step| sign * step)))
        }));
    let offsets = Vec::from_iter(moves.iter().map(|steps| number(&mut steps.iter().copied())));
    let allows = |plate: usize, value: usize| {
        moves.iter().rfold(0_u32, |bits, steps| {
            bits << 1 | u32::from((0..STATES as i32).contains(&(value as i32 + steps[plate])))
        })
    };
    let allowed = Vec::from_iter(
        (0..plates).map(|plate| std::array::from_fn::<_, STATES, _>(|value| allows(plate, value))),
    );
    let (start, goal) =
        (number(&mut board.iter().map(|&value| value.into())), number(&mut (0..plates).map(|_| 3)));
    let mut seen = vec![0_u64; STATES.pow(plates as u32).div_ceil(64)];
    seen[start as usize / 64] |= 1 << (start % 64);
    let (mut queue, mut head, mut level_end, mut depth) = (vec![start], 0, 1, 0);
    while let Some(&here) = queue.get(head) {
        if head == level_end {
            (level_end, depth) = (queue.len(), depth + 1);
        }
        if here == goal {
            return Some(depth);
        }
        head += 1;
        let (mut legal, mut rest) = (u32::MAX, here as usize);
        for allowed in &allowed {
            (legal, rest) = (legal & allowed[rest % STATES], rest / STATES);
        }
        while legal != 0 {
            let next = (here + offsets[legal.trailing_zeros() as usize]) as usize;
            legal &= legal - 1;
            if seen[next / 64] >> (next % 64) & 1 == 0 {
                seen[next / 64] |= 1 << (next % 64);
                queue.push(next as i32);
            }
        }
    }
    None
}

fn is_singular(matrix: &[Vec<i32>]) -> Result<bool> {
    // No determinant of these sizes is a multiple of both primes, unless it is 0.
    let nullity = |prime| {
        Result::Ok(
            douse::study::analyze(&Puzzle::builder().matrix(matrix).modulus(prime).build()?)?
                .basis_size,
        )
    };
    Ok(nullity(251)? > 0 && nullity(241)? > 0)
}

fn draw(plates: usize, singular: bool, random: &mut Random) -> Result<Vec<Vec<i32>>> {
    loop {
        let mut link = |is_own| if is_own { 1 } else { [-1, 1, 0, 0, 0, 0][random.below(6)] };
        let matrix = Vec::from_iter(
            (0..plates).map(|own| Vec::from_iter((0..plates).map(|plate| link(plate == own)))),
        );
        if is_singular(&matrix)? == singular {
            return Ok(matrix);
        }
    }
}

pub fn compare(_: &Path) -> Result<()> {
    let seed = std::env::var("DOUSE_SEED").map_or(Ok(1), |seed| seed.parse())?;
    let random = &mut Random::new(seed);
    let time =
        |work: &mut dyn FnMut()| cases::time(Duration::from_millis(20), work).as_secs_f64() * 1e9;
    let print = |name: &str, times: &mut [[f64; 2]]| {
        times.sort_by(|a, b| (a[1] / a[0]).total_cmp(&(b[1] / b[0])));
        for (which, [ours, theirs], aim) in
            [("the median", times[times.len() / 2], 50.0), ("the worst", times[0], 1.0)]
        {
            row(&format!("{name}: {which}"), ours, "breadth-first search", theirs, aim);
        }
    };
    let mut all = Vec::new();
    for plates in 4..=9 {
        let mut times = Vec::new();
        for index in 0..LOCKS_OF_A_SIZE {
            let matrix = draw(plates, index % 3 == 0, random)?;
            let puzzle = Puzzle::builder().preset(Preset::Plates).matrix(&matrix).build()?;
            let board = match index / 3 % 3 {
                0 => (0..plates).map(|_| random.below(STATES) as u8).collect(),
                _ => solvable_board(&puzzle, random),
            };
            let (cells, mut answers) = (board.to_vec(), [None; 2]);
            let solve = || Solver::new(&puzzle).and_then(|solver| solver.solve(&board));
            let ours = time(&mut || answers[0] = solve().expect("it is small").minimum());
            let theirs = time(&mut || answers[1] = breadth_first(black_box(&matrix), &cells));
            assert_eq!(answers[0], answers[1], "{matrix:?} {cells:?}");
            times.push([ours, theirs]);
        }
        print(&format!("{plates} plates"), &mut times);
        all.extend(times);
    }
    print("4 to 9 plates", &mut all);
    println!(
        "\ndouse is slower on {} of {}.",
        all.iter().filter(|[ours, theirs]| ours > theirs).count(),
        all.len()
    );
    Ok(())
}
