//! Elimination of one [strip](super::strips) by two matrix products, for any modulus above 2. This
//! is the panel factorisation of a blocked LU decomposition, adapted to the Howell form.
//!
//! 1. Choose a few rows that span everything in the strip below the earlier pivots. If M is prime,
//!    there is at most one for each column.
//! 2. Bring `[chosen rows | I]` to Howell form. Its left half has the new pivots, and its right
//!    half is the *transform* that turns the chosen rows into the pivot rows.
//! 3. Multiply the chosen rows by the transform.
//! 4. Subtract from every other row its multiples of the pivot rows, which is a second product.
//!
//! Only the last two steps are replayed on the other strips.

use std::slice::{from_mut, from_ref};

use super::matrix::Matrix;
use super::pivot::{self, Pivot};
use super::product::Factors;
use super::ring::{Block, Ring};
use super::strips::{Clear, Operations, Strip};
use crate::simd::Cpu;

/// The row operations that clear one strip.
pub(super) struct Panel {
    ring: Ring,
    /// The number of earlier pivots, and so the row of its first.
    rank: usize,
    /// The spanning rows, which are swapped into rows `rank`, `rank + 1`, and so on.
    chosen: Vec<usize>,
    /// The number of rows that replace them: one for each pivot, and then any that are zero in this
    /// strip but may not be in later ones.
    new_rows: usize,
    /// The matrix that takes the chosen rows to the new ones, cut into pieces one block wide.
    transform: Vec<Factors>,
    pivots: Vec<Pivot>,
    /// Entry `(row, col)` is the multiple of the pivot row of `col` that is added to `row`.
    multiples: Factors,
}

impl Operations for Panel {
    fn find(cpu: Cpu, ring: &Ring, strip: &mut Strip, rank: usize, clear: Clear) -> Self {
        let (chosen, width) = (spanning_rows(cpu, ring, strip, rank), ring.per_block());
        let mut form = Matrix::zeros(ring, chosen.len(), width + chosen.len());
        for (index, &row) in chosen.iter().enumerate() {
            form.row_mut(index)[0] = strip[row];
            form.set(index, width + index, 1);
        }
        let mut pivots = pivot::eliminate(cpu, &mut form);
        pivots.retain(|pivot| pivot.col < width);
        let new_rows = form.rows();
        let columns = |block| (0..new_rows).map(|row| form.row(row)[block]).collect::<Vec<_>>();
        let transform =
            (1..form.row(0).len()).map(|block| Factors::new(ring, &columns(block))).collect();

        let multiples = Factors::new(ring, &[]);
        let mut panel =
            Self { ring: ring.clone(), rank, chosen, new_rows, transform, pivots, multiples };
        panel.make_pivot_rows(cpu, strip);
        panel.multiples = panel.find_multiples(cpu, strip, clear);
        panel.add_multiples(cpu, strip);
        panel
    }

    fn pivots(&self) -> impl Iterator<Item = Pivot> {
        self.pivots.iter().copied()
    }

    fn replay(&self, cpu: Cpu, strips: &mut dyn Iterator<Item = &mut Strip>) {
        for strip in strips {
            self.make_pivot_rows(cpu, strip);
            self.add_multiples(cpu, strip);
        }
    }
}

impl Panel {
    /// The first product: replaces the chosen rows by the pivot rows.
    fn make_pivot_rows(&self, cpu: Cpu, strip: &mut Strip) {
        for (to, &from) in (self.rank..).zip(&self.chosen) {
            strip.swap(to, from);
        }
        let own = self.rank..self.rank + self.chosen.len();
        let mut new_rows = vec![Block::default(); self.new_rows];
        let chosen = strip[own.clone()].chunks(self.ring.per_block());
        for (factors, terms) in self.transform.iter().zip(chosen) {
            factors.add_product(cpu, &self.ring, &mut new_rows, terms);
        }
        strip.splice(own, new_rows);
    }

    /// Works out the multiples of the pivot rows that clear each other row.
    fn find_multiples(&self, cpu: Cpu, strip: &Strip, clear: Clear) -> Factors {
        let (ring, rank) = (&self.ring, self.rank);
        // A pivot of 1 is alone in its column, so a row's entry there is the multiple to subtract.
        // With any other pivot, the multiples are found by substitution.
        let mut quotients = strip.clone();
        let first = if clear == Clear::Below { 0 } else { rank };
        quotients[first..rank + self.new_rows].fill(Block::default());
        if self.pivots.iter().any(|pivot| pivot.value > 1) {
            for block in quotients.iter_mut().filter(|block| !block.is_zero()) {
                let mut rest = [std::mem::take(block)];
                for (pivot, row) in self.pivots.iter().zip(&strip[rank..]) {
                    let times = ring.get(&rest, pivot.col) / pivot.value;
                    ring.add_multiple(cpu, &mut rest, from_ref(row), ring.neg(times));
                    ring.set(from_mut(block), pivot.col, times);
                }
            }
        }
        let mut added = vec![Block::default(); quotients.len()];
        ring.add_multiple(cpu, &mut added, &quotients, ring.neg(1));
        Factors::new(ring, &added)
    }

    /// The second product: adds the multiples of the pivot rows to the other rows.
    fn add_multiples(&self, cpu: Cpu, strip: &mut Strip) {
        // A column with no pivot adds nothing.
        let mut terms = vec![Block::default(); self.ring.per_block()];
        for (pivot, &row) in self.pivots.iter().zip(&strip[self.rank..]) {
            terms[pivot.col] = row;
        }
        self.multiples.add_product(cpu, &self.ring, strip, &terms);
    }
}

/// The rows from `rank` on that are not in the span of those before them.
///
/// Each row is reduced from left to right against a growing Howell basis. Where the pivot of a
/// column does not divide the row's entry, the row is new, and is combined with that pivot's row to
/// give a smaller pivot. The multiple of the result that cancels the new pivot is then reduced in
/// the same way.
fn spanning_rows(cpu: Cpu, ring: &Ring, strip: &[Block], rank: usize) -> Vec<usize> {
    // For each column, the vector with the smallest pivot there so far, and that pivot (M if none).
    let mut basis = vec![[Block::default()]; ring.per_block()];
    let mut divisors = vec![ring.modulus(); ring.per_block()];
    let (mut chosen, mut pending) = (Vec::new(), Vec::new());
    for (row, &block) in strip.iter().enumerate().skip(rank) {
        pending.extend((!block.is_zero()).then_some([block]));
        while let Some(mut rest) = pending.pop() {
            for (col, (own, divisor)) in basis.iter_mut().zip(&mut divisors).enumerate() {
                let entry = ring.get(&rest, col);
                if entry == 0 {
                    continue;
                }
                if !entry.is_multiple_of(*divisor) {
                    if chosen.last() != Some(&row) {
                        chosen.push(row);
                    }
                    let mut mixed = std::mem::take(own);
                    let times = ring.gcd_multiplier(ring.get(&mixed, col), entry);
                    ring.add_multiple(cpu, &mut mixed, &rest, times);
                    let unit = ring.normalising_unit(ring.get(&mixed, col));
                    ring.add_multiple(cpu, own, &mixed, unit);
                    *divisor = ring.get(own, col);
                    if *divisor > 1 {
                        let mut multiple = [Block::default()];
                        ring.add_multiple(cpu, &mut multiple, own, ring.modulus() / *divisor);
                        pending.push(multiple);
                    }
                }
                ring.add_multiple(cpu, &mut rest, own, ring.neg(entry / *divisor));
            }
        }
        if chosen.last() == Some(&row) && divisors.iter().all(|&divisor| divisor == 1) {
            break;
        }
    }
    chosen
}
