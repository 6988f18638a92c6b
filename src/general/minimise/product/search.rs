//! The product method: a scan of every key if the lines form one class, or a list search if they
//! form three.

use super::class::{Class, PanelWeigher};
use super::lines::{Keys, Lines};
use super::residues::Residues;
use crate::general::algebra::{Howell, Matrix, System, Workspace};
use crate::general::minimise::best::Best;
use crate::general::minimise::coset::Coset;
use crate::general::minimise::lanes::{Panel, Prices, Word};
use crate::general::minimise::lists::{self, JoinStep, Limits, SplitCoset};
use crate::general::minimise::method::{Job, Method};
use crate::general::minimise::sink::Sink;
use crate::general::minimise::task_log::{Stage, TaskLog};
use crate::model::{Bounds, Watch};
use crate::simd::{Cpu, dispatch};

/// Looking for the structure takes up to a few milliseconds, so it has to save more than that.
const WORTHWHILE_LOG2: f64 = 22.0;
/// A code with more columns or rows than these is not examined.
const MAX_COLUMNS: usize = 4096;
const MAX_ROWS: usize = 256;
/// A class has fewer than 2^48 keys.
const KEY_BITS: u32 = 48;
/// The list search gives up after this many pairs, which take some minutes.
const BUDGET: u128 = 1 << 36;
/// A task pairs up to this many old keys with up to this many new ones.
const OLD_KEYS: usize = 1024;
const NEW_KEYS: usize = 512;

/// Takes any modulus, costs and weights, if the rows or the columns of the grid have the structure.
pub(crate) fn offer(job: &Job) -> Option<Box<dyn Method>> {
    let matrix = &job.code.matrix;
    if job.rival_log2 <= WORTHWHILE_LOG2 || matrix.cols() > MAX_COLUMNS || matrix.rows() > MAX_ROWS
    {
        return None;
    }
    let (rows, cols): (Vec<usize>, Vec<usize>) = job.positions?.iter().copied().unzip();
    let found =
        [rows, cols].into_iter().filter_map(|labels| Product::find(job.cpu, job.code, &labels));
    Some(Box::new(found.min_by(|a, b| a.time_log2().total_cmp(&b.time_log2()))?))
}

pub(crate) struct Product {
    lines: Lines,
    residues: Residues,
    /// One or three.
    classes: Vec<Class>,
    /// `lifts[a][b]` has a row for each generator of class `a`'s keys: a member of the relaxed code
    /// that has that key in class `a`, and key 0 in class `b` if that is another class.
    lifts: Vec<Vec<Matrix>>,
    pub(crate) limits: Limits,
}

/// Computes one of [`Product::lifts`]: extends each generator of `keys` to a member of the relaxed
/// code that is zero on the columns `unseen`.
fn lift(cpu: Cpu, relaxed: &Matrix, keys: &Keys, unseen: &[usize]) -> Option<Matrix> {
    let ring = relaxed.ring();
    let system = System::new(cpu, &relaxed.select_columns(&[&keys.columns, unseen].concat()));
    let mut lifts = Matrix::zeros(ring, keys.orders.len(), relaxed.cols());
    let mut work = Workspace::default();
    for row in 0..keys.orders.len() {
        let mut wanted = vec![0; keys.columns.len() + unseen.len()];
        keys.rows.support(row).for_each(|(at, value)| wanted[at] = value);
        let multiples = system.solve(cpu, &wanted, &mut work)?;
        dispatch!(cpu, simd => for (source, &times) in multiples.iter().enumerate() {
            ring.add_scaled(simd, lifts.row_mut(row), relaxed.row(source), times);
        });
    }
    Some(lifts)
}

impl Product {
    /// `labels` has the line of each column. `None` unless those lines have the structure.
    pub(crate) fn find(cpu: Cpu, code: &Howell, labels: &[usize]) -> Option<Self> {
        let lines = Lines::new(cpu, code, labels.iter().copied())?;
        let residues = Residues::new(cpu, code, &lines)?;
        let every: Vec<usize> = (0..lines.all.len()).collect();
        let members = lines.three_classes(lines.keys(&every).size_log2()).unwrap_or(vec![every]);
        let keys: Vec<Keys> = members.iter().map(|members| lines.keys(members)).collect();
        if keys[0].size_log2() >= KEY_BITS.into() {
            return None;
        }

        let lifts_of = |(class, own): (usize, &Keys)| {
            let unseen = |other: usize| if other == class { &[][..] } else { &keys[other].columns };
            (0..keys.len())
                .map(|other| lift(cpu, &lines.relaxed.matrix, own, unseen(other)))
                .collect()
        };
        let lifts = keys.iter().enumerate().map(lifts_of).collect::<Option<_>>()?;
        let classes = members
            .iter()
            .zip(&keys)
            .map(|(members, keys)| Class::new(cpu, &lines, members, keys))
            .collect();
        Some(Self {
            lines,
            residues,
            classes,
            lifts,
            limits: Limits { capacity: None, budget: BUDGET },
        })
    }

    #[cfg(test)]
    pub(crate) fn classes(&self) -> usize {
        self.classes.len()
    }
}

impl Method for Product {
    /// The time of the scans. For three classes it is doubled, to allow for the pairs.
    fn time_log2(&self) -> f64 {
        let scans: f64 = self.classes.iter().map(Class::time_ns).sum();
        scans.log2() + if self.classes.len() > 1 { 1.0 } else { 0.0 }
    }

    fn minimise(&self, cpu: Cpu, code: &Howell, coset: &mut Coset, watch: &Watch<Coset>) -> Bounds {
        let start = coset.clone();
        let prices =
            |class: &Class| Prices::new(&class.groups, &start.costs, |col| start.weights[col]);
        let search = KeySearch {
            cpu,
            code,
            product: self,
            start: &start,
            prices: self.classes.iter().map(prices).collect(),
            words: self.classes.iter().map(|class| class.groups.word(&start.member)).collect(),
            best: Best::new(start.cost()),
        };
        let best = &search.best;
        let poll = |lower: u64| best.poll(watch, lower, |index| search.member(index));
        let lower = match self.classes.len() {
            1 if TaskLog::new(watch)
                .single_stage(best, &|| poll(0), |stage| search.scan(0, &search, stage)) =>
            {
                best.cost()
            }
            1 => 0,
            _ => lists::search(&search, self.limits, best, watch, &poll),
        };
        *coset = search.member(best.index());
        Bounds { lower, best: best.cost() }
    }
}

/// Packs two (class, key) pairs into an index for [`Best`]. With only one class, the second pair is
/// (0, 0). The top bit keeps it apart from index 0.
///
/// ```text
/// │ 1 │ class │ key │ class │ key │
/// ```
fn index([first, second]: [(usize, u64); 2]) -> u128 {
    let half = |(class, key): (usize, u64)| (class as u128) << KEY_BITS | u128::from(key);
    1 << 127 | half(first) << 64 | half(second)
}

/// The search of one coset.
struct KeySearch<'a> {
    cpu: Cpu,
    code: &'a Howell,
    product: &'a Product,
    start: &'a Coset,
    /// The prices of each class.
    prices: Vec<Prices>,
    /// The starting member, as a word of each class.
    words: Vec<Word>,
    best: Best,
}

impl KeySearch<'_> {
    /// The cheapest member with the keys of an [`index`]. Index 0 is the start.
    fn member(&self, index: u128) -> Coset {
        if index == 0 {
            return self.start.clone();
        }
        let Product { lines, residues, classes, lifts, .. } = self.product;
        let half =
            |bits: u128| ((bits >> KEY_BITS) as usize & 3, bits as u64 & ((1 << KEY_BITS) - 1));
        let [first, second] = [half(index >> 64), half(index)];
        let ring = &self.start.ring;
        let mut added = ring.zeros(self.code.matrix.cols());
        for ((class, key), (other, _)) in [(first, second), (second, first)] {
            dispatch!(self.cpu, simd => for (row, times) in classes[class].keys.digits(key) {
                ring.add_scaled(simd, &mut added, lifts[class][other].row(row), times);
            });
        }
        residues.cheapest_member(self.cpu, self.code, lines, self.start, added)
    }

    /// Given a lower bound on the `cost` of the keys in `index`, offers their true cheapest member
    /// if it could win.
    fn offer(&self, cost: u64, index: u128) {
        if self.best.limit_from(index).is_some_and(|limit| cost <= limit) {
            self.best.offer(self.member(index).cost(), index);
        }
    }

    /// The words that these keys of `class` add to class `third`, when class `other` has key 0.
    fn words_of(
        &self,
        keys: impl Iterator<Item = u64>,
        [class, other, third]: [usize; 3],
    ) -> Vec<u8> {
        let Product { classes, lifts, .. } = self.product;
        let (groups, lifts) = (&classes[third].groups, &lifts[class][other]);
        let generators: Vec<Word> =
            (0..lifts.rows()).map(|row| groups.word(lifts.row(row))).collect();
        let mut words = Vec::new();
        for key in keys {
            let start = words.len();
            words.resize(start + groups.stride(), 0);
            for (row, times) in classes[class].keys.digits(key) {
                groups.add_times(&mut words[start..], &generators[row], times);
            }
        }
        words
    }
}

/// With one class, the true cost of each key that could win is computed as soon as the scan finds
/// it.
impl Sink for KeySearch<'_> {
    fn wants_only_best(&self) -> bool {
        false
    }

    fn limit(&self, first: u64) -> Option<u64> {
        self.best.limit_from(index([(0, first), (0, 0)]))
    }

    fn accept(&self, found: &[(u64, u64)]) {
        let mut cheapest_first = found.to_vec();
        cheapest_first.sort_unstable();
        cheapest_first
            .into_iter()
            .for_each(|(cost, key)| self.offer(cost, index([(0, key), (0, 0)])));
    }
}

impl SplitCoset for KeySearch<'_> {
    fn key_bits(&self) -> Vec<u32> {
        self.product.classes.iter().map(|class| class.keys_log2.ceil() as u32).collect()
    }

    fn scan(&self, part: usize, sink: &dyn Sink, stage: &Stage) -> bool {
        self.product.classes[part].scan(&self.prices[part], &self.words[part], sink, stage)
    }

    fn codewords(&self, _: [usize; 2]) -> f64 {
        1.0
    }

    /// Two keys fix the third, so the old keys of a task are a panel of the third class's words.
    fn pair(&self, step: &JoinStep, best: &Best, stage: &Stage) -> bool {
        let &JoinStep { new_part, old_part, old_list, .. } = step;
        let third = 3 - new_part - old_part;
        let class = &self.product.classes[third];
        let level =
            |level: usize| old_list.keys(level).iter().map(move |&key| (old_list.cost(level), key));
        let old: Vec<(u64, u64)> = (0..step.old_levels).flat_map(level).collect();

        let tasks = old
            .chunks(OLD_KEYS)
            .flat_map(|old| step.new_keys.chunks(NEW_KEYS).map(move |new| (old, new)));
        let is_parallel = old.len() > OLD_KEYS || step.new_keys.len() > NEW_KEYS;
        stage.share(tasks, is_parallel, &|tasks| {
            for (old, new) in tasks {
                let old_words =
                    self.words_of(old.iter().map(|&(_, key)| key), [old_part, new_part, third]);
                let mut new_words = self.words_of(new.iter().copied(), [new_part, old_part, third]);
                class.groups.add(&mut new_words, &self.words[third]);
                let panel = Panel::new(&class.groups, &old_words);
                let mut weigher = PanelWeigher::new(class, &self.prices[third], &panel);
                let known = step.frontiers[new_part];
                for (&key, word) in new.iter().zip(new_words.chunks(class.groups.stride())) {
                    let Some(limit) = best.cost().checked_sub(known + old[0].0) else { break };
                    weigher.weigh(word, limit, &mut |at, cost| {
                        let (old_cost, old_key) = old[at];
                        self.offer(
                            known + old_cost + cost,
                            index([(new_part, key), (old_part, old_key)]),
                        );
                    });
                }
            }
        })
    }
}
