//! Clearing a strip by two matrix products, for any modulus above 2.
//!
//! A few of the rows span all that the strip holds below the earlier pivots: at most one for each
//! column, if M is prime. The Howell form of `[those rows | I]` has the new pivots on its left, and
//! on its right how to make their rows. That is the first product. The second takes from every
//! other row its multiples of the pivots' rows.

use std::slice::{from_mut, from_ref};

use super::matrix::Matrix;
use super::pivot::{self, Pivot};
use super::product::Factors;
use super::ring::{Block, Ring};
use super::strips::{Clear, Operations, Strip};
use crate::simd::Cpu;

/// The row operations that clear a strip of dials or of bytes.
pub(super) struct Panel {
    ring: Ring,
    /// The row of its first pivot.
    rank: usize,
    /// The rows that are moved there, one after another.
    chosen: Vec<usize>,
    /// How many rows take their place: one for each pivot, and then some that are zero in the strip.
    made: usize,
    /// What the chosen rows add to those, a block of factors at a time.
    recipes: Vec<Factors>,
    pivots: Vec<Pivot>,
    /// For each row after that, and each column, the multiple of its pivot's row that is added.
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
        let made = form.rows();
        let recipe = |block| (0..made).map(|row| form.row(row)[block]).collect::<Vec<_>>();
        let recipes =
            (1..form.row(0).len()).map(|block| Factors::new(ring, &recipe(block))).collect();

        let multiples = Factors::new(ring, &[]);
        let mut panel = Self { ring: ring.clone(), rank, chosen, made, recipes, pivots, multiples };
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
    /// The first product.
    fn make_pivot_rows(&self, cpu: Cpu, strip: &mut Strip) {
        for (to, &from) in (self.rank..).zip(&self.chosen) {
            strip.swap(to, from);
        }
        let own = self.rank..self.rank + self.chosen.len();
        let mut made = vec![Block::default(); self.made];
        let chosen = strip[own.clone()].chunks(self.ring.per_block());
        for (recipe, terms) in self.recipes.iter().zip(chosen) {
            recipe.add_product(cpu, &self.ring, &mut made, terms);
        }
        strip.splice(own, made);
    }

    fn find_multiples(&self, cpu: Cpu, strip: &Strip, clear: Clear) -> Factors {
        let (ring, rank) = (&self.ring, self.rank);
        // A pivot of 1 is alone in its column, so a row's entry there says how often it is taken.
        let mut taken = strip.clone();
        let first = if clear == Clear::Below { 0 } else { rank };
        taken[first..rank + self.made].fill(Block::default());
        if self.pivots.iter().any(|pivot| pivot.value > 1) {
            for taken in taken.iter_mut().filter(|taken| !taken.is_zero()) {
                let mut rest = [std::mem::take(taken)];
                for (pivot, row) in self.pivots.iter().zip(&strip[rank..]) {
                    let times = ring.get(&rest, pivot.col) / pivot.value;
                    ring.add_multiple(cpu, &mut rest, from_ref(row), ring.neg(times));
                    ring.set(from_mut(taken), pivot.col, times);
                }
            }
        }
        let mut added = vec![Block::default(); taken.len()];
        ring.add_multiple(cpu, &mut added, &taken, ring.neg(1));
        Factors::new(ring, &added)
    }

    /// The second product.
    fn add_multiples(&self, cpu: Cpu, strip: &mut Strip) {
        // A column with no pivot adds nothing.
        let mut terms = vec![Block::default(); self.ring.per_block()];
        for (pivot, &row) in self.pivots.iter().zip(&strip[self.rank..]) {
            terms[pivot.col] = row;
        }
        self.multiples.add_product(cpu, &self.ring, strip, &terms);
    }
}

/// Of the rows from `rank` on, each that the earlier ones do not span.
///
/// Each is reduced from left to right. Where it cannot be, it is mixed into that column's pivot, and
/// the multiple of the new pivot's row that starts later is reduced in its turn.
fn spanning_rows(cpu: Cpu, ring: &Ring, strip: &[Block], rank: usize) -> Vec<usize> {
    // For each column, a member of the span that starts there with the least divisor so far.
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
                    let times = ring.mixer(ring.get(&mixed, col), entry);
                    ring.add_multiple(cpu, &mut mixed, &rest, times);
                    ring.add_multiple(cpu, own, &mixed, ring.normaliser(ring.get(&mixed, col)));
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
