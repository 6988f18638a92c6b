//! Many words stored transposed, one in each byte lane, and the scan of them for cheap sums.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u32x16};

use super::groups::Groups;
use super::prices::Prices;
use crate::simd::lanes::{BLOCK, Lanes};
use crate::simd::{Cpu, dispatch};

/// After each run of this many groups, stop if every lane has reached the cutoff.
const GROUPS_PER_CHECK: usize = 8;

pub(crate) struct Panel {
    cpu: Cpu,
    len: usize,
    groups: usize,
    /// For each block of 128 words, one line of lanes for each group. Unused lanes are 0.
    lines: Vec<Lanes<u8>>,
}

impl Panel {
    /// Transposes words that lie end to end.
    pub(crate) fn new(groups: &Groups, words: &[u8]) -> Self {
        let len = words.len() / groups.stride();
        let mut lines = vec![Lanes::default(); len.div_ceil(BLOCK) * groups.len()];
        for (index, word) in words.chunks(groups.stride()).enumerate() {
            let block = &mut lines[index / BLOCK * groups.len()..][..groups.len()];
            block.iter_mut().zip(word).for_each(|(line, &byte)| line.0[index % BLOCK] = byte);
        }
        Self { cpu: groups.cpu, len, groups: groups.len(), lines }
    }

    /// The number of words.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The line for each group of the block that has word `first`.
    #[inline(always)]
    pub(crate) fn block(&self, first: usize) -> &[Lanes<u8>] {
        &self.lines[first / BLOCK * self.groups..][..self.groups]
    }

    /// Whether a group is 0 in every word.
    pub(crate) fn is_zero(&self, group: usize) -> bool {
        self.lines.iter().skip(group).step_by(self.groups).all(|line| line.0 == [0; BLOCK])
    }

    /// Adds `word` to each word from index `first` on, and calls `hit`, in order, with the index
    /// and the price of each sum that is priced below `cutoff`. `hit` returns the new cutoff, and
    /// this returns the last one.
    pub(crate) fn scan(
        &self,
        prices: &Prices,
        word: &[u8],
        first: usize,
        mut cutoff: u64,
        hit: &mut dyn FnMut(usize, u64) -> u64,
    ) -> u64 {
        dispatch!(self.cpu, simd => for start in (first / BLOCK * BLOCK..self.len).step_by(BLOCK) {
            let lines = self.block(start);
            if u8::try_from(cutoff).is_ok_and(|cutoff| !may_be_below(simd, prices, word, lines, cutoff)) {
                continue;
            }
            let totals = add_up(simd, prices, word, lines);
            if totals.0.iter().fold(u32::MAX, |least, &total| least.min(total)) as u64 >= cutoff {
                continue;
            }
            for index in start.max(first)..self.len.min(start + BLOCK) {
                let total = u64::from(totals.0[index % BLOCK]);
                if total < cutoff {
                    cutoff = hit(index, total);
                }
            }
        });
        cutoff
    }
}

/// A quick filter in saturating bytes: whether any lane is priced below `cutoff`. Most blocks fail
/// it after a few groups.
#[inline(always)]
fn may_be_below<S: Simd>(
    simd: S,
    prices: &Prices,
    word: &[u8],
    lines: &[Lanes<u8>],
    cutoff: u8,
) -> bool {
    let mut sums = [u8x64::splat(simd, 0); 2];
    let mut tables = prices.tables(word);
    for lines in lines.chunks(GROUPS_PER_CHECK) {
        for (line, table) in lines.iter().zip(&mut tables) {
            let [low, high] = prices.of(simd, table, line);
            sums = [sums[0].saturating_add(low), sums[1].saturating_add(high)];
        }
        if sums[0].min(sums[1]).simd_lt(cutoff).all_false() {
            return false;
        }
    }
    true
}

/// The full price of each lane. It adds in bytes for as long as they cannot overflow, then widens.
#[inline(always)]
fn add_up<S: Simd>(simd: S, prices: &Prices, word: &[u8], lines: &[Lanes<u8>]) -> Lanes<u32> {
    let mut totals = Lanes::default();
    let mut tables = prices.tables(word);
    for lines in lines.chunks(usize::from(u8::MAX / prices.highest.max(1))) {
        let mut sums = [u8x64::splat(simd, 0); 2];
        for (line, table) in lines.iter().zip(&mut tables) {
            let [low, high] = prices.of(simd, table, line);
            sums = [sums[0] + low, sums[1] + high];
        }
        for (totals, sum) in totals.0.chunks_exact_mut(64).zip(sums) {
            let (low, high) = sum.widen();
            let ((a, b), (c, d)) = (low.widen(), high.widen());
            for (totals, sum) in totals.chunks_exact_mut(16).zip([a, b, c, d]) {
                (u32x16::from_slice(simd, totals) + sum).store_slice(totals);
            }
        }
    }
    totals
}
