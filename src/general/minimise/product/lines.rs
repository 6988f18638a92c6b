//! Finds the product structure of a code by linear algebra: the locals of each line, the generators
//! of the keys, and the classes of lines.

use std::collections::BTreeMap;

use crate::general::algebra::{Block, Howell, Matrix};
use crate::simd::Cpu;

/// The most lines, so that their prices add up within 16 bits.
const MAX_LINES: usize = 256;
/// A line has at most 2^8 locals.
const MAX_LOCALS_LOG2: f64 = 8.0;
/// The slack in comparing the logarithms of two sizes. Sizes that differ do so by a factor of 2 or
/// more.
pub(super) const TOLERANCE: f64 = 0.01;

pub(super) struct Line {
    pub(super) columns: Vec<usize>,
    /// The generators of its locals, restricted to its own columns.
    span: Howell,
    /// Every local, zero first, as a vector of the code's full length.
    pub(super) locals: Vec<Vec<Block>>,
}

pub(super) struct Lines {
    cpu: Cpu,
    pub(super) all: Vec<Line>,
    /// The code, plus every local.
    pub(super) relaxed: Howell,
}

/// The generators of the relaxed code, restricted to some lines and taken modulo their locals.
pub(super) struct Keys {
    /// The columns of those lines, line by line.
    pub(super) columns: Vec<usize>,
    /// The generators, on those columns. Each key is exactly one sum of multiples below `orders`.
    pub(super) rows: Matrix,
    pub(super) orders: Vec<u8>,
}

impl Keys {
    pub(super) fn size_log2(&self) -> f64 {
        self.orders.iter().map(|&order| f64::from(order).log2()).sum()
    }
}

impl Line {
    /// A line's locals are the restrictions to it of the codewords that are zero outside it and one
    /// `other` line. `None` if there are too many.
    fn new(cpu: Cpu, code: &Matrix, columns: &[usize], other: &[usize]) -> Option<Self> {
        let is_outside = |col: &usize| !columns.contains(col) && !other.contains(col);
        let outside: Vec<usize> = (0..code.cols()).filter(is_outside).collect();
        // In a Howell form, the rows that are zero on the leading columns span every codeword that
        // is.
        let form = Howell::new(cpu, code.select_columns(&[&outside, columns, other].concat()));
        let within = (0..form.pivots.len()).filter(|&row| form.pivots[row].col >= outside.len());
        let own: Vec<usize> = (outside.len()..).take(columns.len()).collect();
        let span = Howell::new(cpu, form.matrix.select_rows(within).select_columns(&own));
        if span.size_log2() > MAX_LOCALS_LOG2 + TOLERANCE {
            return None;
        }

        let ring = code.ring();
        let local = |number: u64| {
            let mut short = ring.zeros(columns.len());
            span.add_member(cpu, &mut short, number);
            let mut long = ring.zeros(code.cols());
            ring.support(&short).for_each(|(at, value)| ring.set(&mut long, columns[at], value));
            long
        };
        Some(Self {
            columns: columns.to_vec(),
            locals: (0..span.size()).map(local).collect(),
            span,
        })
    }
}

impl Lines {
    /// `labels` gives the line of each column. `None` if there are too few or too many lines or
    /// locals.
    pub(super) fn new(
        cpu: Cpu,
        code: &Howell,
        labels: impl Iterator<Item = usize>,
    ) -> Option<Self> {
        let mut members: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        labels.enumerate().for_each(|(col, label)| members.entry(label).or_default().push(col));
        let members: Vec<Vec<usize>> = members.into_values().collect();
        if !(3..=MAX_LINES).contains(&members.len()) {
            return None;
        }
        let line = |at: usize| {
            Line::new(cpu, &code.matrix, &members[at], &members[(at + 1) % members.len()])
        };
        // Most kernels have no such structure, and one line shows it.
        line(members.len() / 2).filter(|middle| middle.locals.len() > 1)?;
        let all: Vec<Line> = (0..members.len()).map(line).collect::<Option<_>>()?;

        let mut relaxed = code.matrix.clone();
        for line in &all {
            // In mixed radix, the generators have these numbers.
            let mut number = 1;
            for order in line.span.orders() {
                relaxed.push_row(&line.locals[number]);
                number *= usize::from(order);
            }
        }
        Some(Self { cpu, all, relaxed: Howell::new(cpu, relaxed) })
    }

    pub(super) fn keys(&self, lines: &[usize]) -> Keys {
        let ring = self.relaxed.matrix.ring();
        let mut columns = Vec::new();
        // For each column, the least positive value there of a local that is zero on all earlier
        // columns.
        let mut steps = Vec::new();
        for line in lines.iter().map(|&line| &self.all[line]) {
            steps.resize(columns.len() + line.columns.len(), ring.modulus());
            line.span
                .pivots
                .iter()
                .for_each(|pivot| steps[columns.len() + pivot.col] = pivot.value);
            columns.extend(&line.columns);
        }
        let seen = Howell::new(self.cpu, self.relaxed.matrix.select_columns(&columns));
        let orders = seen.pivots.iter().map(|pivot| steps[pivot.col] / pivot.value);
        let (rows, orders): (Vec<usize>, _) =
            orders.enumerate().filter(|&(_, order)| order > 1).unzip();
        Keys { columns, rows: seen.matrix.select_rows(rows), orders }
    }

    /// Groups the lines that depend on the same half of the key. `None` unless that gives three
    /// classes, any two of which determine the whole key. There are 2^`all_log2` whole keys.
    pub(super) fn three_classes(&self, all_log2: f64) -> Option<Vec<Vec<usize>>> {
        let has =
            |lines: &[usize], log2: f64| (self.keys(lines).size_log2() - log2).abs() < TOLERANCE;
        let mut classes: Vec<Vec<usize>> = Vec::new();
        for line in 0..self.all.len() {
            has(&[line], all_log2 / 2.0).then_some(())?;
            let same = classes.iter().position(|class| has(&[class[0], line], all_log2 / 2.0));
            match same {
                Some(class) => classes[class].push(line),
                None if classes.len() < 3 => classes.push(vec![line]),
                None => return None,
            }
        }
        let together =
            |class: usize| has(&[classes[class][0], classes[(class + 1) % 3][0]], all_log2);
        (classes.len() == 3 && (0..3).all(together)).then_some(classes)
    }
}
