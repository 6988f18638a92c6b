//! The cost of each group of columns, as tables for a byte shuffle.
//!
//! A table entry is one byte, but a weight can be in the billions. So a *price* is a cost divided
//! by a common unit and rounded down, and a column's *share* is its weight in that unit. A price
//! never overstates a cost, so it is safe for pruning. Unless prices are exact, the caller computes
//! the true cost of each member that passes.

use std::collections::HashMap;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::groups::Groups;
use crate::general::algebra::Ring;
use crate::general::problem::Costs;
use crate::simd::lanes::{Lanes, Table, Values, load, shuffle, store};
use crate::simd::{Cpu, dispatch};

/// Weights are capped at this many times the median. Otherwise one huge weight would round all the
/// others down to zero.
const MAX_OVER_MEDIAN: u64 = 8;

/// A price times the [unit](Self::unit) is never above the true cost.
pub(crate) struct Prices {
    pub(crate) unit: u64,
    /// Whether a price times the unit always equals the cost, as when the weights are equal or
    /// small.
    pub(crate) are_exact: bool,
    /// The highest price of one group.
    pub(super) highest: u8,
    /// For each group, where its tables start: one for each byte that may be added to it.
    starts: Vec<u32>,
    tables: Vec<Table>,
    /// Above mod 16, a value does not fit a nibble, so prices are computed by this instead. A table
    /// then holds only the added value, in byte 0, and the column's share, in byte 1.
    wide: Option<WidePrices>,
}

struct WidePrices {
    cpu: Cpu,
    ring: Ring,
    costs: Costs,
    /// A price is a cost times its column's share, shifted down by this.
    shift: u32,
}

/// The cap on the weights: the highest of them, or [`MAX_OVER_MEDIAN`] times their median if less.
fn weight_cap(weights: impl Iterator<Item = u64> + Clone) -> u64 {
    let positive = weights.filter(|&weight| weight > 0);
    let heaviest = positive.clone().max().unwrap_or(0);
    if positive.clone().all(|weight| MAX_OVER_MEDIAN * weight >= heaviest) {
        return heaviest;
    }
    let mut positive: Vec<u64> = positive.collect();
    let middle = positive.len() / 2;
    heaviest.min(MAX_OVER_MEDIAN * *positive.select_nth_unstable(middle).1)
}

impl Prices {
    pub(crate) fn new(groups: &Groups, costs: &Costs, weight: impl Fn(usize) -> u64) -> Self {
        let ring = &groups.ring;
        let max_cost = costs.highest();
        let weights = || (0..groups.len()).flat_map(|group| groups.columns(group)).map(&weight);
        let weight_cap = weight_cap(weights());
        let common =
            weights().map(|weight| weight.min(weight_cap)).fold(0, num_integer::gcd).max(1);
        // Choose the unit so that a byte holds any group's price, or above mod 16 any share.
        let is_wide = ring.modulus() > 16;
        let most =
            weight_cap / common * if is_wide { 1 } else { max_cost * Groups::size(ring) as u64 };
        let unit = common * most.div_ceil(u8::MAX.into()).max(1);
        let shift = ((weight_cap / unit * max_cost) | 1).ilog2().saturating_sub(7);
        let wide = is_wide.then(|| WidePrices {
            cpu: groups.cpu,
            ring: ring.clone(),
            costs: costs.clone(),
            shift,
        });

        let mut known = HashMap::new();
        let mut tables = Vec::new();
        let mut last = None;
        let mut start = |group: usize| {
            let mut shares = [0; 4];
            shares
                .iter_mut()
                .zip(groups.columns(group))
                .for_each(|(share, col)| *share = weight(col).min(weight_cap) / unit);
            if let Some((_, start)) = last.filter(|&(same, _)| same == shares) {
                return start;
            }
            let start = *known.entry(shares).or_insert_with(|| {
                let start = tables.len() as u32;
                tables.extend((0..ring.modulus().max(16)).map(|added| match is_wide {
                    true => std::array::from_fn(|at| if at == 0 { added } else { shares[0] as u8 }),
                    false => table(groups, costs, shares, added),
                }));
                start
            });
            last.insert((shares, start)).1
        };
        let starts = (0..groups.len()).map(&mut start).collect();
        let highest = match is_wide {
            true => ((weight_cap / unit * max_cost) >> shift) as u8,
            false => tables.as_flattened().iter().copied().max().unwrap_or(0),
        };
        let are_exact =
            unit == common && shift == 0 && weights().all(|weight| weight <= weight_cap);
        Self { unit: unit << shift, are_exact, highest, starts, tables, wide }
    }

    /// The table that prices a group once a byte is added to it.
    #[inline(always)]
    pub(crate) fn table(&self, group: usize, added: u8) -> &Table {
        &self.tables[self.starts[group] as usize + usize::from(added)]
    }

    /// For each group, the table that prices it once `word` is added.
    #[inline(always)]
    pub(super) fn tables<'a>(&'a self, word: &'a [u8]) -> impl Iterator<Item = &'a Table> {
        self.starts
            .iter()
            .zip(word)
            .map(|(&start, &added)| &self.tables[start as usize + usize::from(added)])
    }

    /// The price of a group that is 0 before the addition.
    pub(crate) fn of_zero(&self, table: &Table) -> u8 {
        self.wide
            .as_ref()
            .map_or(table[0], |wide| wide.scaled(wide.costs.of(table[0]) as u8, table[1]))
    }

    /// The price of a group in each lane.
    #[inline(always)]
    pub(crate) fn of<S: Simd>(&self, simd: S, table: &Table, lanes: &Lanes<u8>) -> Values<S> {
        match &self.wide {
            None => shuffle(simd, table, load(simd, lanes)),
            Some(wide) => load(simd, &wide.prices(table[0], table[1], lanes)),
        }
    }
}

/// The price of each nibble plus `added`, for a group whose columns have these shares.
fn table(groups: &Groups, costs: &Costs, shares: [u64; 4], added: u8) -> Table {
    let (ring, bits) = (&groups.ring, groups.bits());
    let entry = |nibble: u8, at: usize| u32::from(nibble >> (at * bits) & ((1 << bits) - 1));
    std::array::from_fn(|nibble| {
        let cost = |at: usize| {
            shares[at] * costs.of(ring.reduce(entry(nibble as u8, at) + entry(added, at)))
        };
        (0..Groups::size(ring)).map(cost).sum::<u64>() as u8
    })
}

impl WidePrices {
    #[inline(always)]
    fn scaled(&self, cost: u8, share: u8) -> u8 {
        ((u16::from(cost) * u16::from(share)) >> self.shift) as u8
    }

    #[cold]
    fn prices(&self, added: u8, share: u8, lanes: &Lanes<u8>) -> Lanes<u8> {
        let mut prices = Lanes::default();
        dispatch!(self.cpu, simd => {
            let added = u8x64::splat(simd, added);
            let [a, b] = load(simd, lanes);
            let [a, b] = [self.ring.sum_bytes(simd, a, added), self.ring.sum_bytes(simd, b, added)];
            let mut costs = [a, b];
            // A table for each sixteen amounts.
            let tables = if self.costs.is_linear() { 0 } else { self.ring.modulus().div_ceil(16) };
            for (index, table) in (0..tables).zip(self.costs.shuffle_tables()) {
                let [low, high] = shuffle(simd, table, [a & 15, b & 15]);
                costs = [(a >> 4).simd_eq(index).select(low, costs[0]), (b >> 4).simd_eq(index).select(high, costs[1])];
            }
            store(costs, &mut prices);
            if share != 1 || self.shift != 0 {
                prices.0.iter_mut().for_each(|cost| *cost = self.scaled(*cost, share));
            }
        });
        prices
    }
}
