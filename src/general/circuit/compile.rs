//! Compiles a puzzle into a [`Circuit`].
//!
//! The compiler goes through the steps of [`Chase::solve`] symbolically, and emits a gate wherever
//! that would compute a value: it chases with no seed pressed, solves the core for the seeds, and
//! chases again. Values that are zero for every board are folded away. Last, it builds the tables
//! that count the moves of every solution.

use std::collections::HashMap;
use std::sync::Arc;

use super::gates::{Finish, Gate, Gates, Input, MAX_NIBBLE_MODULUS, NO_TABLE, Wire};
use super::quiet::QuietPatterns;
use super::run::{Circuit, Objective};
use super::transform::Transform;
use super::weights::{CHUNK_WIRES, Chunk, MoveCounter};
use crate::general::algebra::{Howell, Ring};
use crate::general::problem::{Link, Problem};
use crate::general::reduce::Chase;
use crate::simd::Cpu;
use crate::simd::lanes::Table;

/// A press matrix with more entries than this would take too long to compile.
const MAX_LINKS: usize = 1 << 19;
/// The same limit for the entries of the dense core.
const MAX_CORE: usize = 1 << 21;
/// The most values in a *group*, which share one wire as its base-M digits.
const MAX_GROUP: usize = 4;

/// A symbolic value: the wire that holds it, or `None` if it is 0 for every board.
type Value = Option<Wire>;

struct Compiler<'a> {
    ring: &'a Ring,
    /// How many values can be the digits of one wire.
    group: usize,
    /// The number of wires so far.
    wires: Wire,
    gates: Gates,
    /// The table already made for each list of factors, indexed by [`from_digits`] of the list.
    known_tables: [Option<u32>; 256],
    /// The wire already made for each group.
    known_groups: HashMap<[Value; MAX_GROUP], Wire>,
    /// A wire that is always 0, once one is needed.
    zero: Value,
}

impl Circuit {
    /// Whether a puzzle's circuit would weigh its solutions by a transform. This compiles nothing.
    pub(crate) fn would_transform(problem: &Problem, quiet: &QuietPatterns) -> bool {
        Transform::suits(problem, quiet)
    }

    /// `None` if it would be too large.
    pub(crate) fn new(cpu: Cpu, problem: &Problem, quiet: Arc<QuietPatterns>) -> Option<Self> {
        let sparse = problem.with_line_sums();
        let chased = sparse.as_ref().unwrap_or(problem);
        let chase =
            (chased.links <= MAX_LINKS).then(|| Chase::with_schedule(cpu, chased, true))?.ok()?;
        let checks = chase.schedule.checks.len();
        if checks * checks.max(chase.schedule.seeds.len()) > MAX_CORE {
            return None;
        }

        let ring = &problem.ring;
        let mut compiler = Compiler {
            ring,
            group: MAX_NIBBLE_MODULUS.ilog(ring.modulus()).max(1) as usize,
            wires: problem.places() as Wire,
            gates: Gates { modulus: ring.modulus(), ..Gates::default() },
            known_tables: [None; 256],
            known_groups: HashMap::new(),
            zero: None,
        };
        let need =
            |cell: usize| (cell < problem.places() && problem.counts(cell)).then_some(cell as Wire);
        let (presses, checks) =
            compiler.solve(&chase, &(0..chased.places()).map(need).collect::<Vec<_>>());
        // The line sums of `rowcol` come before the puzzle's own slots. A slot with no button is
        // never pressed.
        let mut wires = vec![compiler.wire(None); problem.slots()];
        for slot in problem.buttons() {
            wires[slot] = compiler.wire(presses[chased.slots() - problem.slots() + slot]);
        }
        let mut counter = |slots: Vec<usize>| compiler.move_counter(problem, slots, &wires, &quiet);
        let objective = match &problem.cost_model.weights {
            _ if Transform::suits(problem, &quiet) => {
                Objective::Transform(Transform::new(problem, &quiet, &wires))
            }
            None => Objective::Moves(counter(problem.buttons().collect())?.into()),
            Some(weights) => {
                let with = |bit: u32| {
                    Vec::from_iter(problem.buttons().filter(|&slot| weights[slot] >> bit & 1 == 1))
                };
                let digits = (0..u32::BITS)
                    .map(|bit| (bit, with(bit)))
                    .filter(|(_, slots)| !slots.is_empty());
                Objective::Costs(
                    digits
                        .map(|(bit, slots)| Some((bit, counter(slots)?)))
                        .collect::<Option<_>>()?,
                )
            }
        };
        Some(Self {
            cpu,
            wires: compiler.wires as usize,
            aims: problem.aims().map(|(_, aim)| aim.to_vec()).collect(),
            gates: compiler.gates,
            checks,
            presses: wires,
            quiet,
            objective,
        })
    }
}

/// The digits of a group's value, lowest first.
fn digits(mut value: u8, modulus: u8) -> impl Iterator<Item = u8> {
    std::iter::repeat_with(move || {
        let digit = value % modulus;
        value /= modulus;
        digit
    })
}

/// The value of a group with these digits.
fn from_digits(digits: impl DoubleEndedIterator<Item = u8>, modulus: u8) -> u8 {
    digits.rfold(0, |value, digit| value * modulus + digit)
}

fn table(entry: impl Fn(u8) -> u8) -> Table {
    std::array::from_fn(|value| entry(value as u8))
}

impl Compiler<'_> {
    fn fits_nibble(&self) -> bool {
        self.ring.modulus() <= MAX_NIBBLE_MODULUS
    }

    /// An input that is the dot product of a wire's digits with `factors`. `None` if that is always
    /// 0.
    fn times(&mut self, value: Value, factors: &[u8]) -> Option<Input> {
        let (ring, modulus) = (self.ring, self.ring.modulus());
        let key = from_digits(factors.iter().copied(), modulus);
        let wire = value.filter(|_| key != 0)?;
        let fits_nibble = self.fits_nibble();
        let tables = &mut self.gates.tables;
        let table = *self.known_tables[usize::from(key)].get_or_insert_with(|| {
            let index = tables.len() as u32;
            let term = |(digit, &factor)| u32::from(ring.mul(digit, factor));
            let back = u32::from(ring.neg(factors[0]));
            match fits_nibble {
                true => tables.push(table(|value| {
                    ring.reduce(digits(value, modulus).zip(factors).map(term).sum())
                })),
                false if back == 1 => return NO_TABLE,
                false => tables.extend(
                    [1, 16].map(|unit| table(|half| ring.reduce(u32::from(half) * unit * back))),
                ),
            }
            index
        });
        Some(Input { wire, table })
    }

    /// Adds a gate, with a new wire for its output unless one is given to reuse.
    fn gate(&mut self, inputs: &[Input], finish: Finish, output: Value) -> Wire {
        let output = output.unwrap_or_else(|| {
            self.wires += 1;
            self.wires - 1
        });
        self.gates.inputs.extend(inputs);
        self.gates.gates.push(Gate { inputs: inputs.len() as u32, output, finish });
        output
    }

    /// The wire that holds a value, even if the value is always 0.
    fn wire(&mut self, value: Value) -> Wire {
        value.or(self.zero).unwrap_or_else(|| {
            let zero = self.gate(&[], Finish::Keep, None);
            *self.zero.insert(zero)
        })
    }

    /// The sum mod M of any number of inputs. It takes several gates if one would overflow a byte.
    fn sum(&mut self, mut inputs: Vec<Input>, mut output: Value) -> Value {
        let per_gate = if self.fits_nibble() {
            usize::from(u8::MAX / (self.ring.modulus() - 1))
        } else {
            usize::MAX
        };
        while inputs.len() > per_gate {
            let some = inputs.split_off(inputs.len() - per_gate);
            // The next gate takes this one's output, so they can share a wire.
            output = Some(self.gate(&some, Finish::Reduce, output));
            inputs.extend(self.times(output, &[1]));
        }
        (!inputs.is_empty()).then(|| self.gate(&inputs, Finish::Reduce, output))
    }

    /// A wire with these as its digits.
    fn pack_digits(&mut self, wires: &[Wire]) -> Wire {
        if let [only] = *wires {
            return only;
        }
        let key = std::array::from_fn(|place| wires.get(place).copied());
        if let Some(&known) = self.known_groups.get(&key) {
            return known;
        }
        let modulus = self.ring.modulus();
        let digit = |(place, &wire)| {
            let scaled = table(|value| value % modulus * modulus.pow(place));
            let tables = &mut self.gates.tables;
            let known = tables.iter().position(|table| *table == scaled).unwrap_or(tables.len());
            tables.extend((known == tables.len()).then_some(scaled));
            Input { wire, table: known as u32 }
        };
        let inputs: Vec<Input> = (0..).zip(wires).map(digit).collect();
        let group = self.gate(&inputs, Finish::Keep, None);
        self.known_groups.insert(key, group);
        group
    }

    /// Inputs that sum to the dot product of `wires` and `factors`, with one input for each group.
    fn dot(&mut self, wires: &[Wire], factors: &[u8]) -> Vec<Input> {
        let groups = wires.chunks(self.group).zip(factors.chunks(self.group));
        let groups = groups.filter(|(_, factors)| factors.iter().any(|&factor| factor != 0));
        let input = |(wires, factors): (&[Wire], &[u8])| {
            let group = self.pack_digits(wires);
            self.times(Some(group), factors)
        };
        groups.filter_map(input).collect()
    }

    /// `factor · (need - what the presses of links add)`.
    fn remaining(
        &mut self,
        need: Value,
        links: &[Link],
        presses: &[Value],
        factor: u8,
        output: Value,
    ) -> Value {
        let ring = self.ring;
        let mut inputs = Vec::from_iter(self.times(need, &[factor]));
        for link in links {
            inputs.extend(
                self.times(
                    presses[link.button as usize],
                    &[ring.neg(ring.mul(link.weight, factor))],
                ),
            );
        }
        self.sum(inputs, output)
    }

    /// Fills in the forced presses from the seeds. A second chase overwrites the wires of the first.
    fn chase(&mut self, chase: &Chase, needs: &[Value], presses: &mut [Value]) {
        for step in &chase.schedule.steps {
            let (button, others) = step.split(&chase.schedule.links);
            presses[button] = self.remaining(
                needs[step.cell as usize],
                others,
                presses,
                step.inverse,
                presses[button],
            );
        }
    }

    /// Emits the whole solve. Returns the presses of each slot, and wires that are all 0 exactly if
    /// those presses solve the board.
    fn solve(&mut self, chase: &Chase, needs: &[Value]) -> (Vec<Value>, Vec<Wire>) {
        let schedule = &chase.schedule;
        let mut presses = vec![None; schedule.slots];
        self.chase(chase, needs, &mut presses);
        let mut residue = |&cell: &u32| {
            let remaining =
                self.remaining(needs[cell as usize], schedule.links.of(cell), &presses, 1, None);
            self.wire(remaining)
        };
        let residues: Vec<Wire> = schedule.checks.iter().map(&mut residue).collect();

        let image = &chase.system.image;
        let (rows, coefficients) = self.combination(image, &residues);
        let column = |col: usize| -> Vec<u8> {
            rows.iter().map(|&row| image.matrix.get(row, col)).collect()
        };
        // The equation in the column of a pivot of 1 always holds, so it needs no check.
        let is_met =
            |col: usize| image.pivots.iter().any(|pivot| pivot.col == col && pivot.value == 1);
        let mut checks = Vec::new();
        for (col, &residue) in residues.iter().enumerate().filter(|&(col, _)| !is_met(col)) {
            checks.extend(self.subtract_dot(residue, &coefficients, &column(col)));
        }
        for (index, &seed) in schedule.seeds.iter().enumerate() {
            let inputs = self.dot(&coefficients, &column(residues.len() + index));
            presses[seed as usize] = self.sum(inputs, None);
        }
        self.chase(chase, needs, &mut presses);
        (presses, checks)
    }

    /// `residue` minus the dot product of `wires` and `factors`.
    fn subtract_dot(&mut self, residue: Wire, wires: &[Wire], factors: &[u8]) -> Value {
        let negated: Vec<u8> = factors.iter().map(|&factor| self.ring.neg(factor)).collect();
        let mut inputs = self.dot(wires, &negated);
        inputs.extend(self.times(Some(residue), &[1]));
        self.sum(inputs, None)
    }

    /// Emits [`Howell::combine`]. Returns the rows of the form, and the wire that holds the
    /// coefficient of each.
    fn combination(&mut self, image: &Howell, residues: &[Wire]) -> (Vec<usize>, Vec<Wire>) {
        let pivots = || image.pivots.iter().enumerate();
        let units = pivots().filter(|(_, pivot)| pivot.value == 1);
        let (mut rows, mut coefficients): (Vec<usize>, Vec<Wire>) =
            units.map(|(row, pivot)| (row, residues[pivot.col])).unzip();
        for (row, pivot) in pivots().filter(|(_, pivot)| pivot.value > 1) {
            let column: Vec<u8> =
                rows.iter().map(|&row| image.matrix.get(row, pivot.col)).collect();
            let rest = self.subtract_dot(residues[pivot.col], &coefficients, &column);
            let inputs = Vec::from_iter(self.times(rest, &[1]));
            rows.push(row);
            coefficients.push(self.gate(&inputs, Finish::Divide(pivot.value), rest));
        }
        (rows, coefficients)
    }

    /// Builds the counter for the moves of `slots`. `None` if the modulus is too large for tables,
    /// and the moves follow neither formula of [`MoveCounter::highest`].
    fn move_counter(
        &mut self,
        problem: &Problem,
        slots: Vec<usize>,
        presses: &[Wire],
        quiet: &QuietPatterns,
    ) -> Option<MoveCounter> {
        let (ring, costs, modulus) = (self.ring, &problem.cost_model.moves, self.ring.modulus());
        let highest = costs.highest() as u8;
        let turns_both_ways = highest > 1 && costs.of(modulus - 1) == 1;
        let by_formula =
            |amount: u8| amount.min(if turns_both_ways { modulus - amount } else { highest });
        if !self.fits_nibble()
            && (0..modulus).any(|amount| costs.of(amount) != u64::from(by_formula(amount)))
        {
            return None;
        }
        // For each value that a pattern adds to a group, the cost of each value of the group.
        let group = self.group;
        let cost = |added: u8, value: u8| -> u8 {
            let pairs = digits(value, modulus).zip(digits(added, modulus)).take(group);
            pairs.map(|(digit, added)| costs.of(ring.add(digit, added)) as u8).sum()
        };
        let tables = std::array::from_fn(|added| table(|value| cost(added as u8, value)));

        let fits_nibble = self.fits_nibble();
        let mut chunks = |slots: &[usize], patterns: usize| -> Vec<Chunk> {
            let chunk = |slots: &[usize]| {
                let wire = |slots: &[usize]| {
                    self.pack_digits(&slots.iter().map(|&slot| presses[slot]).collect::<Vec<_>>())
                };
                let wires = slots.chunks(group).map(wire).collect();
                let mut keys = Vec::new();
                for pattern in quiet.patterns().take(patterns) {
                    let added = |slots: &[usize]| {
                        from_digits(slots.iter().map(|&slot| pattern[slot]), modulus)
                    };
                    keys.extend(
                        slots
                            .chunks(group)
                            .map(added)
                            .map(|added| if fits_nibble { added } else { modulus - added }),
                    );
                }
                Chunk { wires, keys }
            };
            slots.chunks(CHUNK_WIRES * group).map(chunk).collect()
        };
        let (varying, common): (Vec<usize>, Vec<usize>) =
            slots.into_iter().partition(|&slot| quiet.patterns().any(|pattern| pattern[slot] != 0));
        Some(MoveCounter {
            modulus,
            tables,
            common: chunks(&common, 1),
            varying: chunks(&varying, usize::MAX),
            per_byte: 255 / (group * usize::from(highest)),
            highest,
            turns_both_ways,
        })
    }
}
