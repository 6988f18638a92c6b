//! Clearing a strip of 64 byte entries, for any modulus, by two matrix products.
//!
//! A few of the rows span all that the strip holds below the earlier pivots: about 64, and more
//! only where some pivots are no units. The Howell form of `[those rows | I]` has the new pivots on
//! its left, and on its right how to make their rows. That is the first product. The second takes
//! from every other row its multiples of the pivots' rows.

use std::slice::{from_mut, from_ref};

use super::matrix::Matrix;
use super::pivot::{self, Pivot};
use super::product::{Factors, TERMS};
use super::ring::{Block, Ring};
use super::strips::{Clear, Operations, Strip};
use crate::simd::Cpu;

/// The row operations that clear a strip of bytes.
pub(super) struct Panel {
    ring: Ring,
    /// The row of its first pivot.
    rank: usize,
    /// The rows that are moved there, one after another.
    chosen: Vec<usize>,
    /// How many rows take their place: one for each pivot, and then some that are zero in the strip.
    made: usize,
    /// What each [`TERMS`] of the chosen rows add to those.
    recipes: Vec<Factors>,
    pivots: Vec<Pivot>,
    /// For each row after that, and each column, the multiple of its pivot's row that is added.
    multiples: Factors,
}

impl Operations for Panel {
    fn find(cpu: Cpu, ring: &Ring, strip: &mut Strip, rank: usize, clear: Clear) -> Self {
        let chosen = spanning_rows(cpu, ring, strip, rank);
        let mut form = Matrix::zeros(ring, chosen.len(), TERMS + chosen.len());
        for (index, &row) in chosen.iter().enumerate() {
            form.row_mut(index)[0] = strip[row];
            form.set(index, TERMS + index, 1);
        }
        let mut pivots = pivot::eliminate(cpu, &mut form);
        pivots.retain(|pivot| pivot.col < TERMS);
        let made = form.rows();
        let recipe = |block| (0..made).map(|row| form.row(row)[block]).collect::<Vec<_>>();
        let recipes = (1..form.row(0).len()).map(|block| Factors::new(&recipe(block))).collect();

        let multiples = Factors::new(&[]);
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
    fn make_pivot_rows(&self, cpu: Cpu, strip: &mut Strip) {
        for (to, &from) in (self.rank..).zip(&self.chosen) {
            strip.swap(to, from);
        }
        let own = self.rank..self.rank + self.chosen.len();
        let mut made = vec![Block::default(); self.made];
        for (recipe, terms) in self.recipes.iter().zip(strip[own.clone()].chunks(TERMS)) {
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
        Factors::new(&added)
    }

    fn add_multiples(&self, cpu: Cpu, strip: &mut Strip) {
        // A column with no pivot adds nothing.
        let mut terms = [Block::default(); TERMS];
        for (pivot, &row) in self.pivots.iter().zip(&strip[self.rank..]) {
            terms[pivot.col] = row;
        }
        self.multiples.add_product(cpu, &self.ring, strip, &terms);
    }
}

/// Each row from `rank` on that those before it, from there, do not span.
fn spanning_rows(cpu: Cpu, ring: &Ring, strip: &[Block], rank: usize) -> Vec<usize> {
    // For each column, a member of the span that starts there with the least divisor so far.
    let mut basis = [[Block::default()]; TERMS];
    let mut divisors = [ring.modulus(); TERMS];
    let (mut chosen, mut pending) = (Vec::new(), Vec::new());
    for (row, &block) in strip.iter().enumerate().skip(rank) {
        let before = divisors;
        pending.push([block]);
        while let Some(mut rest) = pending.pop() {
            for (col, (own, divisor)) in basis.iter_mut().zip(&mut divisors).enumerate() {
                let entry = ring.get(&rest, col);
                if entry == 0 {
                    continue;
                }
                if entry % *divisor != 0 {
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
        if divisors != before {
            chosen.push(row);
        }
        if divisors == [1; TERMS] {
            break;
        }
    }
    chosen
}
