//! Checks blocked elimination against the one-pivot algorithm, and products against plain integers.

use super::product::Factors;
use super::{Block, Howell, Matrix, Ring, System, Workspace, pivot};
use crate::Backend;
use crate::model::random::Random;
use crate::simd::{Cpu, dispatch};

fn cpus() -> impl Iterator<Item = Cpu> {
    Backend::available().map(|backend| Cpu::new(backend).unwrap())
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Dense,
    Sparse,
    /// With repeated rows, and with empty and repeated columns.
    Repeating,
    /// Each row and some columns are multiples of a random residue, so that few pivots are units.
    Scaled,
}

fn draw(modulus: u8, rows: usize, cols: usize, kind: Kind, random: &mut Random) -> Matrix {
    let ring = Ring::new(modulus);
    let mut matrix = Matrix::zeros(&ring, rows, cols);
    let divisors: Vec<u8> = (1..modulus).filter(|&d| modulus.is_multiple_of(d)).collect();
    for row in 0..rows {
        let scale = divisors[random.below(divisors.len())];
        for col in 0..cols {
            let any = random.below(modulus.into()) as u8;
            let value = match kind {
                Kind::Sparse if random.below(cols / 3 + 1) > 0 => 0,
                Kind::Repeating if row % 50 == 49 => matrix.get(row - 7, col),
                Kind::Repeating if col % 97 == 5 => 0,
                Kind::Repeating if col % 41 == 40 => matrix.get(row, col - 9),
                Kind::Scaled => ring.mul(ring.mul(any, scale), divisors[col % 5 % divisors.len()]),
                _ => any,
            };
            matrix.set(row, col, value);
        }
    }
    matrix
}

/// Matrices just large enough for strips, whose sides fall on and around the ends of blocks.
fn draws() -> impl Iterator<Item = (String, Matrix)> {
    let mut random = Random::new(1);
    let kinds = [Kind::Dense, Kind::Sparse, Kind::Repeating, Kind::Scaled];
    let moduli = [2, 3, 4, 6, 7, 8, 9, 12, 128, 210, 251, 255];
    let cases = moduli.into_iter().flat_map(move |modulus| kinds.map(|kind| (modulus, kind)));
    cases.map(move |(modulus, kind)| {
        let least = match modulus {
            2 => 512,
            4 => 768,
            _ => 128,
        };
        let rows = least + [0, 1, 2, 63, 64, 65][random.below(6)];
        let cols = [1, 63, least - 1, least, rows, rows, rows + 1, 2 * least + 1][random.below(8)];
        let name = format!("{kind:?} {rows}×{cols} mod {modulus}");
        (name, draw(modulus, rows, cols, kind, &mut random))
    })
}

fn pivot_by_pivot(mut matrix: Matrix) -> Howell {
    let pivots = pivot::eliminate(Cpu::best(), &mut matrix);
    Howell { matrix, pivots }
}

fn assert_same(form: &Howell, plain: &Howell, name: &str) {
    let pivots =
        |form: &Howell| -> Vec<_> { form.pivots.iter().map(|p| (p.col, p.value)).collect() };
    assert_eq!(pivots(form), pivots(plain), "{name}");
    assert!(form.matrix.blocks() == plain.matrix.blocks(), "{name}");
}

/// `x·A`, in plain integers.
fn times(x: &[u8], a: &Matrix) -> Vec<u8> {
    let term = |row: usize, col| u32::from(x[row]) * u32::from(a.get(row, col));
    (0..a.cols())
        .map(|col| a.ring().reduce((0..a.rows()).map(|row| term(row, col)).sum()))
        .collect()
}

#[test]
fn products_by_strips_match_integers_for_every_modulus() {
    let mut random = Random::new(1);
    for modulus in 3..=255 {
        let ring = Ring::new(modulus);
        let width = ring.per_block();
        let mut block = |rows: usize| {
            let mut matrix = Matrix::zeros(&ring, rows, width);
            for (row, col) in (0..rows).flat_map(|row| (0..width).map(move |col| (row, col))) {
                // The first rows and columns make the largest sums there are.
                let is_largest = if rows == width { col < 8 } else { row < 2 };
                let any = random.below(modulus.into()) as u8;
                matrix.set(row, col, if is_largest { modulus - 1 } else { any });
            }
            matrix
        };
        let rows = 3 + usize::from(modulus % 7);
        let (start, factors, terms) = (block(rows), block(rows), block(width));
        for cpu in cpus() {
            let mut sums = start.blocks().to_vec();
            Factors::new(&ring, factors.blocks()).add_product(
                cpu,
                &ring,
                &mut sums,
                terms.blocks(),
            );
            for row in 0..rows {
                let x: Vec<u8> = (0..width).map(|col| factors.get(row, col)).collect();
                for (col, product) in times(&x, &terms).into_iter().enumerate() {
                    let expected = ring.add(start.get(row, col), product);
                    assert_eq!(ring.get(&sums[row..], col), expected, "mod {modulus}, {cpu:?}");
                }
            }
        }
    }
}

#[test]
fn elimination_by_strips_gives_the_same_form_as_one_pivot_at_a_time() {
    for (name, matrix) in draws() {
        let (rows, cols) = (matrix.rows(), matrix.cols());
        assert_eq!(matrix.transposed().get(cols - 1, rows - 2), matrix.get(rows - 2, cols - 1));
        assert!(matrix.transposed().transposed().blocks() == matrix.blocks());
        let plain = pivot_by_pivot(matrix.clone());
        for cpu in cpus() {
            assert_same(&Howell::new(cpu, matrix.clone()), &plain, &format!("{name}, {cpu:?}"));
        }
    }
}

#[test]
fn a_large_system_solves_as_its_whole_form_does() {
    let (mut random, mut work) = (Random::new(2), Workspace::default());
    for (name, a) in draws() {
        let (ring, rows, cols) = (a.ring(), a.rows(), a.cols());
        let entry =
            |row, col| if col < cols { a.get(row, col) } else { u8::from(col == cols + row) };
        let mut image = pivot_by_pivot(Matrix::from_fn(ring, rows, cols + rows, entry));
        let rank = image.pivots.partition_point(|pivot| pivot.col < cols);
        let quiet = image.matrix.select_rows(rank..image.pivots.len());
        let kernel = pivot_by_pivot(quiet.select_columns(&Vec::from_iter(cols..cols + rows)));
        image.matrix.truncate(rank);
        image.pivots.truncate(rank);

        let mut any = |len| (0..len).map(|_| random.below(ring.modulus().into()) as u8).collect();
        let (x, other): (Vec<u8>, Vec<u8>) = (any(rows), any(cols));
        let solvable = times(&x, &a);
        for cpu in cpus() {
            let (system, name) = (System::new(cpu, &a), format!("{name}, {cpu:?}"));
            let found = system.solve(cpu, &solvable, &mut work).expect(&name);
            assert_eq!(times(found, &a), solvable, "{name}");
            for b in [&solvable, &other] {
                let (mut sum, mut values): (Vec<Block>, _) = (ring.zeros(cols + rows), Vec::new());
                dispatch!(cpu, simd => image.combine(simd, b, &mut sum));
                ring.unpack(&sum, cols + rows, &mut values);
                let expected = (values[..cols] == b[..]).then_some(&values[cols..]);
                assert_eq!(system.solve(cpu, b, &mut work), expected, "{name}");
            }
            assert_same(&system.kernel, &kernel, &name);
            assert_same(&system.image, &image, &name);
        }
    }
}
