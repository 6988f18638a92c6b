//! From a puzzle's chase to its [`Circuit`]: chase from no seeds, solve the core for the seeds, chase
//! again, and weigh every solution.

use std::collections::HashMap;

use super::circuit::{Circuit, Gate, Input, Wire};
use super::lanes::Table;
use crate::algebra::{Howell, Ring};
use crate::problem::{Link, Problem};
use crate::reduce::Chase;
use crate::simd::Cpu;

/// The most links, and the most shuffles for weighing one aim's solutions. At about an eighth of an
/// instruction a board for each, more would be no quicker than solving each board by itself.
const MAX_LINKS: usize = 1 << 16;
const MAX_WEIGHINGS: usize = 1 << 16;
const MAX_SOLUTIONS_LOG2: f64 = 11.0;

/// A wire, unless the value is 0 for every board.
type Value = Option<Wire>;

struct Compiler<'a> {
    ring: &'a Ring,
    /// How many values can be the digits of one wire.
    group: usize,
    wires: Wire,
    tables: Vec<Table>,
    known_tables: HashMap<Table, u32>,
    known_groups: HashMap<Vec<Wire>, Wire>,
    gates: Vec<Gate>,
    inputs: Vec<Input>,
}

impl Circuit {
    /// `None` unless the problem fits, and has few enough solutions to weigh them all. `orders` are
    /// those of its kernel.
    pub(crate) fn new(cpu: Cpu, problem: &Problem, orders: &[u8]) -> Option<Self> {
        let solutions_log2: f64 = orders.iter().map(|&order| f64::from(order).log2()).sum();
        if !problem.fits_lanes() || problem.links > MAX_LINKS || solutions_log2 > MAX_SOLUTIONS_LOG2
        {
            return None;
        }
        let chase = Chase::with_schedule(cpu, problem, true).ok()?;
        let quiet = every_quiet_pattern(&chase, &problem.ring, problem.slots());
        let (varying, common): (Vec<usize>, Vec<usize>) =
            problem.buttons().partition(|&slot| quiet.iter().any(|pattern| pattern[slot] != 0));
        let mut compiler = Compiler::new(problem);
        if quiet.len() * varying.len().div_ceil(compiler.group) > MAX_WEIGHINGS {
            return None;
        }

        let needs = problem.aims().map(|(_, aim)| {
            aim.iter()
                .map(|aim| {
                    compiler.table(|value| problem.ring.sub(aim, problem.ring.reduce(value.into())))
                })
                .collect()
        });
        let needs = needs.collect();
        let (presses, checks) = compiler.solve(&chase);
        let common_costs = compiler.costs(problem, &presses, &common, &quiet[..1]).concat();
        let solution_costs = compiler.costs(problem, &presses, &varying, &quiet);
        let modulus = problem.ring.modulus();
        Some(Self {
            cpu,
            modulus,
            wires: compiler.wires as usize,
            needs,
            checks,
            presses,
            quiet,
            common_costs,
            solution_costs,
            costs_per_byte: 255 / (compiler.group * usize::from(modulus - 1)),
            tables: compiler.tables,
            gates: compiler.gates,
            inputs: compiler.inputs,
        })
    }
}

/// The whole kernel, the empty pattern first.
fn every_quiet_pattern(chase: &Chase, ring: &Ring, slots: usize) -> Vec<Vec<u8>> {
    let kernel = chase.kernel(usize::MAX);
    debug_assert_eq!(kernel.rows(), chase.generators());
    let mut patterns = vec![vec![0; slots]];
    for (row, order) in chase.orders().enumerate() {
        for index in 0..patterns.len() * usize::from(order - 1) {
            let mut sum = patterns[index].clone();
            kernel.support(row).for_each(|(slot, times)| sum[slot] = ring.add(sum[slot], times));
            patterns.push(sum);
        }
    }
    patterns
}

/// The digits of a group's value, lowest first.
fn digits(mut value: u8, modulus: u8) -> impl Iterator<Item = u8> {
    std::iter::repeat_with(move || {
        let digit = value % modulus;
        value /= modulus;
        digit
    })
}

impl<'a> Compiler<'a> {
    fn new(problem: &'a Problem) -> Self {
        Self {
            ring: &problem.ring,
            group: 16_u8.ilog(problem.ring.modulus()) as usize,
            wires: problem.places() as Wire,
            tables: Vec::new(),
            known_tables: HashMap::new(),
            known_groups: HashMap::new(),
            gates: Vec::new(),
            inputs: Vec::new(),
        }
    }

    fn table(&mut self, entry: impl Fn(u8) -> u8) -> u32 {
        let table = std::array::from_fn(|value| entry(value as u8));
        *self.known_tables.entry(table).or_insert_with(|| {
            self.tables.push(table);
            self.tables.len() as u32 - 1
        })
    }

    /// A multiple of a value, unless it is always 0.
    fn times(&mut self, value: Value, factor: u8) -> Option<Input> {
        let ring = self.ring;
        let wire = value.filter(|_| factor != 0)?;
        Some(Input { wire, table: self.table(|value| ring.mul(value, factor)) })
    }

    /// Adds a gate, with a new wire for its output unless one is given to reuse.
    fn gate(&mut self, inputs: &[Input], reduces: bool, output: Value) -> Wire {
        let output = output.unwrap_or_else(|| {
            self.wires += 1;
            self.wires - 1
        });
        self.inputs.extend(inputs);
        self.gates.push(Gate { inputs: inputs.len() as u32, output, reduces });
        output
    }

    /// The sum mod M of any number of inputs, each below M.
    fn sum(&mut self, mut inputs: Vec<Input>, output: Value) -> Value {
        let per_gate = usize::from(u8::MAX / (self.ring.modulus() - 1));
        let mut output = output;
        while inputs.len() > per_gate {
            let some = inputs.split_off(inputs.len() - per_gate);
            // The next gate takes this one's output, so they can share a wire.
            output = Some(self.gate(&some, true, output));
            inputs.extend(self.times(output, 1));
        }
        (!inputs.is_empty()).then(|| self.gate(&inputs, true, output))
    }

    /// A wire with these as its digits.
    fn grouped(&mut self, wires: &[Wire]) -> Wire {
        if let [only] = *wires {
            return only;
        }
        if let Some(&known) = self.known_groups.get(wires) {
            return known;
        }
        let modulus = self.ring.modulus();
        let digit = |(place, &wire)| Input {
            wire,
            table: self.table(|value| value % modulus * modulus.pow(place)),
        };
        let inputs: Vec<Input> = (0..).zip(wires).map(digit).collect();
        let group = self.gate(&inputs, false, None);
        self.known_groups.insert(wires.to_vec(), group);
        group
    }

    /// The inputs of a dense sum of multiples, a group of wires to each.
    fn dot(&mut self, wires: &[Wire], factors: &[u8]) -> Vec<Input> {
        let ring = self.ring;
        let groups = wires.chunks(self.group).zip(factors.chunks(self.group));
        let input = |(wires, factors): (&[Wire], &[u8])| {
            let term = |(digit, &factor)| u32::from(ring.mul(digit, factor));
            let entry =
                |value| ring.reduce(digits(value, ring.modulus()).zip(factors).map(term).sum());
            Input { wire: self.grouped(wires), table: self.table(entry) }
        };
        groups.filter(|(_, factors)| factors.iter().any(|&factor| factor != 0)).map(input).collect()
    }

    /// `factor` times what a cell still needs after the presses of `links`.
    fn missing(
        &mut self,
        cell: u32,
        links: &[Link],
        presses: &[Value],
        factor: u8,
        output: Value,
    ) -> Value {
        let ring = self.ring;
        let mut inputs = Vec::from_iter(self.times(Some(cell), factor));
        for link in links {
            inputs.extend(
                self.times(presses[link.button as usize], ring.neg(ring.mul(link.weight, factor))),
            );
        }
        self.sum(inputs, output)
    }

    /// Fills in the forced presses from the seeds. A second chase overwrites the wires of the first.
    fn chase(&mut self, chase: &Chase, presses: &mut [Value]) {
        for step in &chase.schedule.steps {
            let (button, others) = step.split(&chase.schedule.links);
            presses[button] =
                self.missing(step.cell, others, presses, step.inverse, presses[button]);
        }
    }

    /// The presses of some solution, and wires that are all 0 if it is one.
    fn solve(&mut self, chase: &Chase) -> (Vec<Value>, Vec<Wire>) {
        let schedule = &chase.schedule;
        let mut presses = vec![None; schedule.slots];
        self.chase(chase, &mut presses);
        let mut residue = |&cell: &u32| {
            self.missing(cell, schedule.links.of(cell), &presses, 1, None)
                .expect("it has the cell's need")
        };
        let residues: Vec<Wire> = schedule.checks.iter().map(&mut residue).collect();

        let image = &chase.system.image;
        let (rows, coefficients) = self.combination(image, &residues);
        let column = |col: usize| -> Vec<u8> {
            rows.iter().map(|&row| image.matrix.get(row, col)).collect()
        };
        // A pivot of 1 is met by construction.
        let is_met =
            |col: usize| image.pivots.iter().any(|pivot| pivot.col == col && pivot.value == 1);
        let mut checks = Vec::new();
        for (col, &residue) in residues.iter().enumerate().filter(|&(col, _)| !is_met(col)) {
            checks.extend(self.shortfall(residue, &coefficients, &column(col)));
        }
        for (index, &seed) in schedule.seeds.iter().enumerate() {
            let inputs = self.dot(&coefficients, &column(residues.len() + index));
            presses[seed as usize] = self.sum(inputs, None);
        }
        self.chase(chase, &mut presses);
        (presses, checks)
    }

    /// A residue, less a dense sum.
    fn shortfall(&mut self, residue: Wire, wires: &[Wire], factors: &[u8]) -> Value {
        let negated: Vec<u8> = factors.iter().map(|&factor| self.ring.neg(factor)).collect();
        let mut inputs = self.dot(wires, &negated);
        inputs.extend(self.times(Some(residue), 1));
        self.sum(inputs, None)
    }

    /// The rows of a Howell form and their coefficients, as [`Howell::combine`] finds them.
    fn combination(&mut self, image: &Howell, residues: &[Wire]) -> (Vec<usize>, Vec<Wire>) {
        let pivots = || image.pivots.iter().enumerate();
        let units = pivots().filter(|(_, pivot)| pivot.value == 1);
        let (mut rows, mut coefficients): (Vec<usize>, Vec<Wire>) =
            units.map(|(row, pivot)| (row, residues[pivot.col])).unzip();
        for (row, pivot) in pivots().filter(|(_, pivot)| pivot.value > 1) {
            let column: Vec<u8> =
                rows.iter().map(|&row| image.matrix.get(row, pivot.col)).collect();
            let wire = self
                .shortfall(residues[pivot.col], &coefficients, &column)
                .expect("it has the residue");
            let quotient = Input { wire, table: self.table(|value| value / pivot.value) };
            rows.push(row);
            coefficients.push(self.gate(&[quotient], false, Some(wire)));
        }
        (rows, coefficients)
    }

    /// For each quiet pattern, the inputs whose sum is the cost of some buttons once it is added.
    fn costs(
        &mut self,
        problem: &Problem,
        presses: &[Value],
        slots: &[usize],
        quiet: &[Vec<u8>],
    ) -> Vec<Vec<Input>> {
        let ring = self.ring;
        let mut zero = None;
        let mut costs = vec![Vec::new(); quiet.len()];
        for slots in slots.chunks(self.group) {
            let mut wire = |&slot: &usize| {
                presses[slot]
                    .unwrap_or_else(|| *zero.get_or_insert_with(|| self.gate(&[], false, None)))
            };
            let wires: Vec<Wire> = slots.iter().map(&mut wire).collect();
            let wire = self.grouped(&wires);
            // Most patterns share their digits with an earlier one.
            let mut tables = [None; 16];
            for (costs, pattern) in costs.iter_mut().zip(quiet) {
                let added =
                    slots.iter().rfold(0, |added, &slot| added * ring.modulus() + pattern[slot]);
                let cost = |(digit, &slot): (u8, &usize)| {
                    problem.costs.of(ring.add(digit, pattern[slot])) as u8
                };
                let entry = |value| digits(value, ring.modulus()).zip(slots).map(cost).sum();
                let table = *tables[usize::from(added)].get_or_insert_with(|| self.table(entry));
                costs.push(Input { wire, table });
            }
        }
        costs
    }
}
