//! Computes the cost of every key of one class of lines, with one key in each SIMD lane.
//!
//! The cost of a key is the sum, over the lines, of the least cost that any of the line's locals
//! gives.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32};

use super::lines::{Keys, Lines};
use crate::general::minimise::lanes::{GROUP_NS, Groups, Panel, Prices, Span, Word};
use crate::general::minimise::sink::Sink;
use crate::general::minimise::task_log::Stage;
use crate::simd::lanes::{BLOCK, Lanes, Table};
use crate::simd::{Cpu, dispatch};

/// The fewest keys in the panel: enough to repay picking each line's tables.
const PANEL_KEYS: usize = 2000;
/// The time of a task.
const TASK_NS: f64 = 300_000.0;
/// The fixed time to try a local, as a number of groups.
const LOCAL_GROUPS: usize = 2;

/// Lines whose costs depend on the same part of the key.
pub(super) struct Class {
    cpu: Cpu,
    pub(super) groups: Groups,
    /// For each line, its groups and how many locals it has.
    lines: Vec<(Range<usize>, usize)>,
    /// Word `n` holds the `n`-th local of every line that has one. Lines are disjoint, so they can
    /// share it.
    locals: Vec<Word>,
    pub(super) keys: Span,
    pub(super) keys_log2: f64,
    key_ns: f64,
}

impl Class {
    pub(super) fn new(cpu: Cpu, all: &Lines, members: &[usize], keys: &Keys) -> Self {
        let ring = keys.rows.ring();
        let members = || members.iter().map(|&line| &all.all[line]);
        let groups = Groups::new(cpu, ring, members().map(|line| &line.columns[..]));
        let mut lines: Vec<(Range<usize>, usize)> = Vec::new();
        let mut locals = Vec::new();
        for line in members() {
            let start = lines.last().map_or(0, |(last, _)| last.end);
            lines.push((
                start..start + line.columns.len().div_ceil(Groups::size(ring)),
                line.locals.len(),
            ));
            locals.resize(locals.len().max(line.locals.len()), vec![0; groups.stride()]);
            for (all, local) in locals.iter_mut().zip(&line.locals) {
                groups.add(all, &groups.word(local));
            }
        }

        let word = |row: usize| {
            let mut long = ring.zeros(all.relaxed.matrix.cols());
            keys.rows
                .support(row)
                .for_each(|(at, value)| ring.set(&mut long, keys.columns[at], value));
            groups.word(&long)
        };
        let span = Span::new(
            &groups,
            (0..keys.orders.len()).map(word).collect(),
            keys.orders.clone(),
            PANEL_KEYS,
        );
        let weighed = |(groups, locals): &(Range<usize>, usize)| {
            locals
                * (LOCAL_GROUPS
                    + groups.clone().filter(|&group| !span.panel.is_zero(group)).count())
        };
        let key_ns = lines.iter().map(weighed).sum::<usize>() as f64 * GROUP_NS;
        Self { cpu, groups, lines, locals, keys: span, keys_log2: keys.size_log2(), key_ns }
    }

    /// The time of a scan.
    pub(super) fn time_ns(&self) -> f64 {
        self.keys_log2.exp2() * self.key_ns
    }

    /// Adds each key to the word `start`, and passes those within the sink's limit to `sink`.
    /// Returns false if it was stopped first.
    pub(super) fn scan(
        &self,
        prices: &Prices,
        start: &Word,
        sink: &dyn Sink,
        stage: &Stage,
    ) -> bool {
        let steps = self.keys.steps();
        let per_task = (TASK_NS / (self.key_ns * self.keys.panel.len() as f64)).max(1.0) as u64;
        let tasks = steps.div_ceil(per_task);
        stage.share(0..tasks, tasks > 2, &|tasks| {
            let mut weigher = PanelWeigher::new(self, prices, &self.keys.panel);
            let mut found = Vec::new();
            for task in tasks {
                let steps = task * per_task..steps.min((task + 1) * per_task);
                self.keys.run(&self.groups, start.clone(), steps, |first, word| {
                    let Some(limit) = sink.limit(first) else { return };
                    weigher.weigh(word, limit, &mut |index, cost| {
                        found.push((cost, first + index as u64))
                    });
                    if !found.is_empty() {
                        sink.accept(&found);
                        found.clear();
                    }
                });
            }
        })
    }
}

/// Computes the costs of a panel of a class's words, for one added word after another.
pub(super) struct PanelWeigher<'a> {
    class: &'a Class,
    prices: &'a Prices,
    panel: &'a Panel,
    /// For each group, whether it differs between the panel's words.
    varies: Vec<bool>,
    /// For each line, the groups that do.
    varying: Vec<Vec<usize>>,
    /// The added word, plus each local.
    shifted: Vec<Word>,
    /// For each local of each line, the total price of the groups that do not vary.
    constants: Vec<u8>,
    /// For each local of each line, a table for each group that varies.
    tables: Vec<Table>,
}

impl<'a> PanelWeigher<'a> {
    pub(super) fn new(class: &'a Class, prices: &'a Prices, panel: &'a Panel) -> Self {
        let varies: Vec<bool> =
            (0..class.groups.len()).map(|group| !panel.is_zero(group)).collect();
        let of_line = |(groups, _): &(Range<usize>, _)| {
            groups.clone().filter(|&group| varies[group]).collect()
        };
        let varying = class.lines.iter().map(of_line).collect();
        let shifted = class.locals.clone();
        Self {
            class,
            prices,
            panel,
            varies,
            varying,
            shifted,
            constants: Vec::new(),
            tables: Vec::new(),
        }
    }

    /// Adds `word` to each word of the panel, gives every line its cheapest local, and calls `hit`
    /// with the index and the cost of each result within `limit`. A line's price saturates at 255
    /// units, so the cost is a lower bound.
    pub(super) fn weigh(&mut self, word: &[u8], limit: u64, hit: &mut dyn FnMut(usize, u64)) {
        self.pick_tables(word);
        let unit = self.prices.unit;
        let limit = (limit / unit).min(u16::MAX.into()) as u16;
        dispatch!(self.class.cpu, simd => for first in (0..self.panel.len()).step_by(BLOCK) {
            let totals = self.add_up_lines(simd, self.panel.block(first));
            for (start, totals) in (first..).step_by(32).zip(totals) {
                let mut hits = totals.simd_le(limit).to_bitmask();
                while hits != 0 {
                    let lane = hits.trailing_zeros() as usize % 32;
                    hits &= hits - 1;
                    if start + lane < self.panel.len() {
                        hit(start + lane, u64::from(totals[lane]) * unit);
                    }
                }
            }
        });
    }

    fn pick_tables(&mut self, word: &[u8]) {
        let Class { groups, lines, locals, .. } = self.class;
        for (shifted, local) in self.shifted.iter_mut().zip(locals) {
            shifted.copy_from_slice(local);
            groups.add(shifted, word);
        }
        self.constants.clear();
        self.tables.clear();
        for (groups, locals) in lines {
            for shifted in &self.shifted[..*locals] {
                let mut constant = 0_u8;
                for group in groups.clone() {
                    let table = self.prices.table(group, shifted[group]);
                    if self.varies[group] {
                        self.tables.push(*table);
                    } else {
                        constant = constant.saturating_add(self.prices.of_zero(table));
                    }
                }
                self.constants.push(constant);
            }
        }
    }

    #[inline(always)]
    fn add_up_lines<S: Simd>(&self, simd: S, block: &[Lanes<u8>]) -> [u16x32<S>; BLOCK / 32] {
        let mut totals = [u16x32::splat(simd, 0); BLOCK / 32];
        let mut constants = self.constants.iter();
        let mut tables = self.tables.iter();
        for (varying, &(_, locals)) in self.varying.iter().zip(&self.class.lines) {
            let mut least = [u8x64::splat(simd, u8::MAX); 2];
            for &constant in constants.by_ref().take(locals) {
                let mut sums = [u8x64::splat(simd, constant); 2];
                for (&group, table) in varying.iter().zip(&mut tables) {
                    let [low, high] = self.prices.of(simd, table, &block[group]);
                    sums = [sums[0].saturating_add(low), sums[1].saturating_add(high)];
                }
                least = [least[0].min(sums[0]), least[1].min(sums[1])];
            }
            let ((a, b), (c, d)) = (least[0].widen(), least[1].widen());
            totals = [totals[0] + a, totals[1] + b, totals[2] + c, totals[3] + d];
        }
        totals
    }
}
