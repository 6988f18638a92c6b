//! The full list of quiet patterns, for a puzzle that has few.
//!
//! It also breaks ties. Among equally cheap solutions, the lexicographically first wins, so a board
//! gets the same presses alone as it does in a batch.

use crate::general::algebra::{Matrix, Ring};
use crate::general::problem::Problem;

/// The most quiet patterns that are listed.
const MAX_PATTERNS: usize = 1 << 12;
/// The most bytes that the list may take.
const MAX_ENTRIES: usize = 1 << 22;

/// Every vector of the kernel, with a byte for each slot. The zero vector is first.
pub(crate) struct QuietPatterns {
    modulus: u8,
    slots: usize,
    entries: Vec<u8>,
    has_order_two: bool,
}

/// `a + b` mod `modulus`, in a form that becomes a few vector instructions.
#[inline(always)]
pub(super) fn add(a: u8, b: u8, modulus: u8) -> u8 {
    let back = modulus - b;
    a.wrapping_sub(back).wrapping_add(if a < back { modulus } else { 0 })
}

impl QuietPatterns {
    /// Lists every combination of the generators, or returns `None` if there are too many. `kernel`
    /// computes the generators, and `orders` has the order of each.
    pub(crate) fn new(
        ring: &Ring,
        slots: usize,
        orders: &[u8],
        kernel: impl FnOnce() -> Matrix,
    ) -> Option<Self> {
        let count =
            orders.iter().try_fold(1_usize, |count, &order| count.checked_mul(order.into()))?;
        if count > MAX_PATTERNS || count * slots > MAX_ENTRIES || slots == 0 {
            return None;
        }
        let (modulus, kernel) = (ring.modulus(), kernel());
        let mut entries = vec![0; count * slots];
        let (mut filled, mut has_order_two) = (slots, true);
        for (row, &order) in orders.iter().enumerate() {
            let generator: Vec<u8> = (0..slots).map(|slot| kernel.get(row, slot)).collect();
            has_order_two &= generator.iter().all(|&step| add(step, step, modulus) == 0);
            for start in (filled..filled * usize::from(order)).step_by(slots) {
                let (known, new) = entries.split_at_mut(start);
                for ((sum, &old), &step) in
                    new.iter_mut().zip(&known[start - filled..]).zip(&generator)
                {
                    *sum = add(old, step, modulus);
                }
            }
            filled *= usize::from(order);
        }
        Some(Self { modulus, slots, entries, has_order_two })
    }

    /// Whether every pattern is its own negative. Bit `i` of a pattern's index then says whether it
    /// includes generator `i`.
    pub(super) fn has_order_two(&self) -> bool {
        self.has_order_two
    }

    /// A bit for each generator that presses a slot, if they all have order 2.
    pub(super) fn column(&self, slot: usize) -> usize {
        let generators = (0..self.patterns().len().ilog2()).map(|bit| 1 << bit);
        generators.filter(|&index| self.pattern(index)[slot] != 0).sum()
    }

    pub(crate) fn patterns(&self) -> std::slice::ChunksExact<'_, u8> {
        self.entries.chunks_exact(self.slots)
    }

    #[inline(always)]
    fn pattern(&self, index: usize) -> &[u8] {
        &self.entries[index * self.slots..][..self.slots]
    }

    /// Whichever of the patterns `a` and `b` gives the lexicographically smaller sum with
    /// `presses`.
    #[inline]
    pub(super) fn earlier(&self, presses: &[u8], a: usize, b: usize) -> usize {
        let mut slots = presses.iter().zip(self.pattern(a).iter().zip(self.pattern(b)));
        let (&press, (&of_a, &of_b)) =
            slots.find(|(_, (a, b))| a != b).expect("the patterns differ");
        if add(press, of_a, self.modulus) < add(press, of_b, self.modulus) { a } else { b }
    }

    #[inline(always)]
    pub(super) fn add_to(&self, presses: &mut [u8], index: usize) {
        for (press, &step) in presses.iter_mut().zip(self.pattern(index)) {
            *press = add(*press, step, self.modulus);
        }
    }

    /// Replaces a solution by the lexicographically first one of the same cost, which is the one
    /// that a circuit chooses.
    pub(crate) fn break_tie(&self, problem: &Problem, presses: &mut [u8]) {
        let cost = problem.cost_model.total(presses);
        let mut other = presses.to_vec();
        let mut first = 0;
        for index in 1..self.patterns().len() {
            other.copy_from_slice(presses);
            self.add_to(&mut other, index);
            if problem.cost_model.total(&other) == cost {
                first = self.earlier(presses, first, index);
            }
        }
        self.add_to(presses, first);
    }
}
