//! From one solution and the kernel to the least solution.
//!
//! This is nearest-codeword search, NP-hard in general, so the structure of the kernel picks the
//! method. Nothing here sees a board. A [`Plan`] is made once for a kernel:
//!
//! 1. Each button gets its column of the kernel's generators. A zero column never changes.
//! 2. If every quiet pattern presses a button 0 or M/2 times, as it always does mod 2, the problem
//!    is binary. Equal columns then flip together, and merge into one column with a weight.
//! 3. Columns that share no generator split into independent [`Part`]s, and each takes the cheapest
//!    method that applies to it.

mod classes;
mod every;
mod least;
mod local;
mod part;
mod rowcol;
mod sublattice;
mod syndrome;
mod transform;
mod walk;

#[cfg(test)]
mod tests;

pub(crate) use every::Enumerator;

use self::classes::Classes;
use self::part::{Coset, Part};
use self::rowcol::RowCol;
use crate::algebra::{Howell, Matrix, Ring};
use crate::model::{Bounds, Watch};
use crate::simd::Cpu;

/// Gives a total that the caller knows cannot be beaten. A slow search is skipped once it is met.
pub(crate) type Floor<'a> = &'a dyn Fn() -> u64;

/// How to search the cosets of one kernel.
pub(crate) struct Plan {
    /// What a flip adds to a button, if the problem is binary.
    half: Option<u8>,
    search: Search,
}

enum Search {
    RowCol(RowCol),
    Parts(Parts),
}

impl Plan {
    /// `width` is a hint: the buttons lie on a grid that wide. It only ever affects the speed.
    pub(crate) fn new(cpu: Cpu, kernel: &Matrix, width: Option<usize>) -> Self {
        let modulus = kernel.ring().modulus();
        let halved = |row: usize| kernel.support(row).all(|(_, value)| value == modulus / 2);
        if modulus != 2 && !(modulus.is_multiple_of(2) && (0..kernel.rows()).all(halved)) {
            let search = Search::Parts(Parts::new(cpu, kernel, width));
            return Self { half: None, search };
        }
        let bit = |row: usize, col: usize| u8::from(kernel.get(row, col) != 0);
        let bits = (modulus != 2)
            .then(|| Matrix::from_fn(&Ring::new(2), kernel.rows(), kernel.cols(), bit));
        let bits = bits.as_ref().unwrap_or(kernel);
        let search = RowCol::new(cpu, bits)
            .map_or_else(|| Search::Parts(Parts::new(cpu, bits, width)), Search::RowCol);
        Self { half: Some(modulus / 2), search }
    }

    /// Replaces `presses` by the least member of their coset, or the best found before the watch
    /// stops. A proved result depends on neither the backend nor the threads.
    pub(crate) fn minimise(&self, presses: &mut [u8], floor: Floor, watch: &Watch) -> Bounds {
        match (&self.search, self.half) {
            (Search::RowCol(rowcol), half) => rowcol.minimise(presses, half.unwrap_or(1), watch),
            (Search::Parts(parts), None) => parts.minimise_dials(presses, floor, watch),
            (Search::Parts(parts), Some(half)) => {
                let flip = |times: u8| if times >= half { times - half } else { times + half };
                let costs = presses.iter().map(|&times| [times.into(), flip(times).into()]);
                let (flips, bounds) = parts.minimise_flips(costs, 0, floor, watch);
                for (times, _) in presses.iter_mut().zip(flips).filter(|pair| pair.1) {
                    *times = flip(*times);
                }
                bounds
            }
        }
    }
}

/// A kernel split into independent parts.
pub(crate) struct Parts {
    classes: Classes,
    /// Cheapest first, so that a time limit costs the least.
    parts: Vec<Part>,
}

impl Parts {
    pub(crate) fn new(cpu: Cpu, kernel: &Matrix, width: Option<usize>) -> Self {
        let binary = kernel.ring().modulus() == 2;
        let classes = if binary { Classes::merged(kernel) } else { Classes::single(kernel) };
        let sublattice = |class: usize| {
            let button = classes.first[class];
            width.map(|width| button / width % 2 * 2 + button % width % 2)
        };
        let split = classes::split(&Howell::new(cpu, classes.columns(kernel)));
        let part = |(columns, code): (Vec<usize>, Howell)| {
            let hint: Option<Vec<usize>> = columns.iter().map(|&class| sublattice(class)).collect();
            Part::new(cpu, columns, code, hint.as_deref())
        };
        let mut parts: Vec<Part> = split.into_iter().map(part).collect();
        parts.sort_by(|a, b| a.cost_log2.total_cmp(&b.cost_log2));
        Self { classes, parts }
    }

    /// For a binary kernel: given each button's cost as it is and flipped, chooses which to flip.
    /// The bounds include `fixed`, the cost of whatever else there is.
    pub(crate) fn minimise_flips(
        &self,
        costs: impl Iterator<Item = [u64; 2]>,
        mut fixed: u64,
        floor: Floor,
        watch: &Watch,
    ) -> (Vec<bool>, Bounds) {
        let mut merged = vec![[0; 2]; self.classes.first.len()];
        for (class, [kept, flipped]) in self.classes.iter().zip(costs) {
            match class {
                Some(class) => {
                    merged[class] = [merged[class][0] + kept, merged[class][1] + flipped]
                }
                None => fixed += kept,
            }
        }
        // A column costs its cheaper side anyway, and the difference while it is on the dearer.
        fixed += merged.iter().map(|&[kept, flipped]| kept.min(flipped)).sum::<u64>();
        let before: Vec<u8> =
            merged.iter().map(|[kept, flipped]| u8::from(kept > flipped)).collect();
        let weight = |class: usize| merged[class][0].abs_diff(merged[class][1]);
        let mut after = before.clone();
        let bounds = self.search(&mut after, weight, fixed, floor, watch);
        let flipped = |class: Option<usize>| class.is_some_and(|at| before[at] != after[at]);
        (self.classes.iter().map(flipped).collect(), bounds)
    }

    fn minimise_dials(&self, presses: &mut [u8], floor: Floor, watch: &Watch) -> Bounds {
        let unchanging = self.classes.iter().zip(&*presses).filter(|(class, _)| class.is_none());
        let fixed = unchanging.map(|(_, &times)| u64::from(times)).sum();
        let mut values: Vec<u8> =
            self.classes.first.iter().map(|&button| presses[button]).collect();
        let bounds = self.search(&mut values, |_| 1, fixed, floor, watch);
        self.classes.first.iter().zip(values).for_each(|(&button, times)| presses[button] = times);
        bounds
    }

    /// Minimises `fixed + Σ weight · value` over the coset of `values`, which has one per class.
    fn search(
        &self,
        values: &mut [u8],
        weight: impl Fn(usize) -> u64,
        fixed: u64,
        floor: Floor,
        watch: &Watch,
    ) -> Bounds {
        let coset = |part: &Part| Coset {
            ring: part.code.matrix.ring().clone(),
            member: part.code.matrix.ring().pack(part.columns.iter().map(|&class| values[class])),
            weights: part.columns.iter().map(|&class| weight(class)).collect(),
        };
        let mut cosets: Vec<Coset> = self.parts.iter().map(coset).collect();
        let mut total =
            Bounds { lower: fixed, best: fixed + cosets.iter().map(Coset::cost).sum::<u64>() };
        let floor = if self.parts.iter().any(Part::is_slow) { floor() } else { 0 };
        watch.floor(floor);
        // Every slow part gets a decent solution before any one of them can use up the time, and
        // that may be enough.
        for last in [false, true] {
            for (part, coset) in
                self.parts.iter().zip(&mut cosets).filter(|(part, _)| !last || part.is_slow())
            {
                if last && total.best <= floor {
                    break;
                }
                total.best -= coset.cost();
                watch.frame(total, 1);
                if part.is_slow() && !last {
                    part.warm_up(coset, watch);
                } else {
                    total.lower += part.minimise(coset, watch);
                }
                total.best += coset.cost();
            }
        }
        for (part, coset) in self.parts.iter().zip(&cosets) {
            for (col, &class) in part.columns.iter().enumerate() {
                values[class] = coset.get(col);
            }
        }
        total
    }
}
