//! Turns a member of the relaxed code into the cheapest true member with the same key.
//!
//! A *residue* is an element of the quotient of the relaxed code by the true one, so a vector is a
//! codeword exactly if its residue is 0. There are few residues. A dynamic program chooses the
//! locals a line at a time, keeps the cheapest way to reach each residue, and ends at 0.

use super::lines::{Lines, TOLERANCE};
use crate::general::algebra::{Block, Howell};
use crate::general::minimise::coset::Coset;
use crate::simd::{Cpu, dispatch};

/// Decline a code with more than 2^6 residues.
const MAX_RESIDUES_LOG2: f64 = 6.0;

pub(super) struct Residues {
    /// A vector for each residue, 0 first. Elsewhere, a residue is its index in this list.
    all: Vec<Vec<Block>>,
    /// The addition table of the residues.
    sums: Vec<Vec<usize>>,
    /// For each line, the residue of each local.
    of_locals: Vec<Vec<usize>>,
}

/// Reduces a vector modulo the code, to the canonical form of its residue.
fn residue(cpu: Cpu, code: &Howell, mut vector: Vec<Block>) -> Vec<Block> {
    let ring = code.matrix.ring();
    dispatch!(cpu, simd => for (row, pivot) in code.pivots.iter().enumerate() {
        let times = ring.get(&vector, pivot.col) / pivot.value;
        ring.add_scaled(simd, &mut vector, code.matrix.row(row), ring.neg(times));
    });
    vector
}

/// The index of a residue, which is added if it is new.
fn index_of(all: &mut Vec<Vec<Block>>, residue: Vec<Block>) -> usize {
    all.iter().position(|known| *known == residue).unwrap_or_else(|| {
        all.push(residue);
        all.len() - 1
    })
}

impl Residues {
    /// `None` if there are too many.
    pub(super) fn new(cpu: Cpu, code: &Howell, lines: &Lines) -> Option<Self> {
        if lines.relaxed.size_log2() - code.size_log2() > MAX_RESIDUES_LOG2 + TOLERANCE {
            return None;
        }
        let ring = code.matrix.ring();
        let mut all = vec![ring.zeros(code.matrix.cols())];
        let mut of_locals = Vec::new();
        for line in &lines.all {
            let index = |local: &Vec<Block>| index_of(&mut all, residue(cpu, code, local.clone()));
            of_locals.push(line.locals.iter().map(index).collect());
        }

        // The locals' residues generate all the others, so close them under addition.
        let mut sums: Vec<Vec<usize>> = Vec::new();
        while sums.len() < all.len() || sums.iter().any(|row| row.len() < all.len()) {
            sums.resize(all.len(), Vec::new());
            for (a, row) in sums.iter_mut().enumerate() {
                while let Some(b) = all.get(row.len()) {
                    let mut sum = all[a].clone();
                    dispatch!(cpu, simd => ring.add_scaled(simd, &mut sum, b, 1));
                    row.push(index_of(&mut all, residue(cpu, code, sum)));
                }
            }
        }
        Some(Self { all, sums, of_locals })
    }

    /// The cheapest member of the coset of `start` that is `start + added` plus a local for each
    /// line.
    pub(super) fn cheapest_member(
        &self,
        cpu: Cpu,
        code: &Howell,
        lines: &Lines,
        start: &Coset,
        added: Vec<Block>,
    ) -> Coset {
        const UNREACHED: u64 = u64::MAX / 2;
        let ring = &start.ring;
        let mut member = start.clone();
        member.add(cpu, &added, 1);
        let first = residue(cpu, code, added);
        let mut costs: Vec<u64> =
            self.all.iter().map(|known| if *known == first { 0 } else { UNREACHED }).collect();

        // For each line and each residue after it: the local that leads there, and the residue
        // before.
        let mut choices = Vec::new();
        for (line, of_locals) in lines.all.iter().zip(&self.of_locals) {
            let mut next = vec![UNREACHED; costs.len()];
            let mut chosen = vec![(0, 0); costs.len()];
            for (index, (local, &step)) in line.locals.iter().zip(of_locals).enumerate() {
                let cost = |&col: &usize| {
                    member.cost_of(col, ring.add(member.get(col), ring.get(local, col)))
                };
                let cost: u64 = line.columns.iter().map(cost).sum();
                for (before, &after) in self.sums[step].iter().enumerate() {
                    if costs[before] + cost < next[after] {
                        next[after] = costs[before] + cost;
                        chosen[after] = (index, before);
                    }
                }
            }
            costs = next;
            choices.push(chosen);
        }

        debug_assert!(costs[0] < UNREACHED, "every key has a codeword");
        let mut after = 0;
        for (line, chosen) in lines.all.iter().zip(choices).rev() {
            let (local, before) = chosen[after];
            member.add(cpu, &line.locals[local], 1);
            after = before;
        }
        member
    }
}
