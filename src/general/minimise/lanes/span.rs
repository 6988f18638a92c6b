//! Visits every sum of some generators.
//!
//! The sums of the last few generators are tabulated in a panel. The multiples of the others are
//! counted through in mixed radix, like the wheels of an odometer, so each step mostly adds one
//! word.

use std::ops::Range;

use super::groups::{Groups, Word};
use super::panel::Panel;

/// The most bytes that a panel's words may take.
const MAX_BYTES: usize = 1 << 24;

/// Sums are numbered in mixed radix, with the last generator lowest.
pub(crate) struct Span {
    /// The number of multiples of each generator.
    orders: Vec<u8>,
    /// For each generator outside the panel: its word, and the word that wraps its last multiple to
    /// 0.
    wheels: Vec<[Word; 2]>,
    pub(crate) panel: Panel,
}

impl Span {
    /// The panel gets at least `wanted` sums, if there are as many and they fit.
    pub(crate) fn new(
        groups: &Groups,
        mut rows: Vec<Word>,
        orders: Vec<u8>,
        wanted: usize,
    ) -> Self {
        debug_assert!(rows.len() == orders.len() && orders.iter().all(|&order| order > 1));
        let mut sums = vec![0; groups.stride()];
        while let Some(&order) = orders[..rows.len()].last()
            && sums.len() < wanted * groups.stride()
            && sums.len() * usize::from(order) <= MAX_BYTES
        {
            let row = rows.pop().expect("each order has a row");
            let len = sums.len();
            for times in 1..usize::from(order) {
                sums.extend_from_within((times - 1) * len..);
                groups.add(&mut sums[times * len..], &row);
            }
        }
        let wheel = |(row, &order): (Word, &u8)| {
            let mut back = vec![0; row.len()];
            groups.add_times(&mut back, &row, groups.ring.neg(order - 1));
            [row, back]
        };
        let wheels = rows.into_iter().zip(&orders).map(wheel).collect();
        Self { orders, wheels, panel: Panel::new(groups, &sums) }
    }

    /// The number of positions of the odometer.
    pub(crate) fn steps(&self) -> u64 {
        self.orders[..self.wheels.len()].iter().map(|&order| u64::from(order)).product()
    }

    /// Each generator, last first, with its multiple in the sum that has this number.
    pub(crate) fn digits(&self, mut number: u64) -> impl Iterator<Item = (usize, u8)> {
        self.orders.iter().enumerate().rev().map(move |(row, &order)| {
            let digit = number % u64::from(order);
            number /= u64::from(order);
            (row, digit as u8)
        })
    }

    /// For each odometer position in `steps`, calls `visit` with the number of the first sum there,
    /// and with `word` plus that sum.
    pub(crate) fn run(
        &self,
        groups: &Groups,
        mut word: Word,
        steps: Range<u64>,
        mut visit: impl FnMut(u64, &[u8]),
    ) {
        let sums = self.panel.len() as u64;
        let mut digits = [0; u64::BITS as usize];
        for (row, digit) in self.digits(steps.start * sums).filter(|&(_, digit)| digit > 0) {
            digits[row] = digit;
            groups.add_times(&mut word, &self.wheels[row][0], digit);
        }
        for step in steps {
            visit(step * sums, &word);
            for (row, [forward, back]) in self.wheels.iter().enumerate().rev() {
                digits[row] += 1;
                if digits[row] < self.orders[row] {
                    groups.add(&mut word, forward);
                    break;
                }
                digits[row] = 0;
                groups.add(&mut word, back);
            }
        }
    }
}
