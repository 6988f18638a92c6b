//! Lowers a puzzle to a [`Problem`], as a compiler lowers source code: named rules become a ring, a
//! cost function, and the [`Class`] that says which engines apply. The size limits are here too.

use super::costs::{CostModel, Costs};
use crate::general::algebra::Ring;
use crate::model::{Button, Layout, Reach, Rules, fail};
use crate::{Board, Puzzle, Result, Rule, Target, Turns, Wiring};

/// The longest side of a [`Class::Lights`] board, whose rows are `u16`s.
pub(crate) const MAX_PACKED_SIDE: usize = 16;
/// The most cells, and the most buttons, of [`Class::Dials`]: they fill a `u32`.
const MAX_DIALS: usize = crate::dials::word::MAX;
/// A circuit takes at most this many places and slots. A block of boards is then a few megabytes.
const MAX_LANE_PLACES: usize = 1 << 14;
/// The most places of a puzzle whose press matrix is written out.
pub(crate) const MAX_PLACES: usize = 1 << 22;
/// The most entries of a sparse press matrix: about 1 GiB.
pub(crate) const MAX_LINKS: usize = 1 << 27;

/// The most unknowns, and the most equations, of a dense system.
pub(crate) const fn max_dense_size(modulus: u8) -> usize {
    if modulus == 2 { 20_000 } else { 4096 }
}

/// The most quiet patterns, of `len` buttons each, that are written out for a search.
///
/// This keeps the planning of a search to about a second. A kernel with more generators is searched
/// only in part, so the answer is a bound and not a proved minimum.
pub(crate) fn max_kernel_rows(len: usize) -> usize {
    const MAX_ENTRIES: usize = 1 << 26;
    if len <= max_dense_size(2) { len } else { MAX_ENTRIES / len }
}

/// Mod 2, a button with more terms than this is bounded by its length, without reading them.
const LONG_LIST: usize = 256;

/// The most specialised engine that can solve a problem. In every class but [`Self::General`], an
/// amount of `k` costs `k`, and every cell counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    /// [`Self::Plus`], with no side above [`MAX_PACKED_SIDE`].
    Lights { rows: usize, cols: usize },
    /// A whole, flat rectangle mod 2, where a press flips a cell and its four neighbours.
    Plus { rows: usize, cols: usize },
    /// The same on a torus with both sides at least 3, and with one aim.
    Torus { rows: usize, cols: usize },
    /// Mod 4, with up to [`MAX_DIALS`] places and slots.
    Dials,
    /// Anything else.
    General,
}

/// The problem of finding the cheapest `presses` with `A·presses = aim - board (mod M)`.
///
/// It does not store `A`, which a very large board would have no memory for. The engines that need
/// the matrix ask for it.
pub(crate) struct Problem {
    puzzle: Puzzle,
    pub(crate) ring: Ring,
    pub(crate) class: Class,
    pub(crate) cost_model: CostModel,
    /// Whether several boards meet the target, as when any uniform board will do.
    pub(crate) has_choice_of_aims: bool,
    /// A mask of the cells that have an equation, unless all do.
    pub(super) counted: Option<Board>,
    /// The rows and columns that the places lie in. This only ever affects the speed.
    pub(crate) extent: (usize, usize),
    /// The width of the grid that the buttons lie on, if they do. It too is only a hint.
    pub(crate) width: Option<usize>,
    /// Whether a press turns only cells near its button, so that a chase can take the places in
    /// order.
    pub(crate) is_local: bool,
    /// An upper bound on the number of entries of the press matrix.
    pub(crate) links: usize,
    /// The most that one move can reduce the distance in [`Self::lower_bound`].
    max_progress: u64,
    /// The cost of the cheapest move.
    min_weight: u64,
}

impl Problem {
    pub(crate) fn new(puzzle: &Puzzle) -> Self {
        // Every field is named, so that a new rule does not compile until it is lowered here.
        let Rules {
            layout,
            reach,
            stamp: _,
            wrap,
            modulus,
            states: _,
            turns,
            stops,
            costs: weights,
            target,
            shape,
            pressable,
        } = &*puzzle.0;
        let (rows, cols) = (layout.rows(), layout.cols());
        let costs = match turns {
            Turns::Up => Costs::linear(*modulus),
            Turns::Both => Costs::new(*modulus, |amount| amount.min(modulus - amount)),
            Turns::Any => Costs::new(*modulus, |amount| amount.min(1)),
        };

        let (has_choice_of_aims, counted) = match target {
            Target::Value(_) | Target::Board(_) => (false, None),
            Target::Uniform => (true, None),
            Target::Partial { values: _, counted } => (false, Some(counted.clone())),
        };
        let (links, max_progress) = match reach {
            Reach::Steps { steps, rule: _ } => {
                let progress = steps.iter().map(|step| costs.of(step.weight)).sum();
                (puzzle.buttons().saturating_mul(steps.len()), progress)
            }
            Reach::RowCol => {
                let line = rows + cols - 1;
                (puzzle.buttons().saturating_mul(line), line as u64)
            }
            Reach::Wiring(wiring) => {
                let progress = |button: &Button| {
                    // Mod 2 no term costs more than 1, so a long list need not be read.
                    if *modulus == 2 && button.len() > LONG_LIST {
                        return button.len() as u64;
                    }
                    button.terms().map(|term| costs.of(term.forward(*modulus))).sum()
                };
                let buttons = wiring.buttons.iter();
                (buttons.clone().map(Button::len).sum(), buttons.map(progress).max().unwrap_or(0))
            }
        };

        let whole = shape.is_none() && pressable.is_none();
        let plus = matches!(reach, Reach::Steps { rule: Some(Rule::Plus), .. });
        let lights_out = plus && whole && *modulus == 2;
        let class = if *stops || !costs.is_linear() || weights.is_some() || counted.is_some() {
            Class::General
        } else if lights_out && !wrap && rows.max(cols) <= MAX_PACKED_SIDE {
            Class::Lights { rows, cols }
        } else if lights_out && !wrap {
            Class::Plus { rows, cols }
        } else if lights_out && rows.min(cols) >= 3 && !has_choice_of_aims {
            Class::Torus { rows, cols }
        } else if *modulus == 4 && puzzle.places().max(puzzle.slots()) <= MAX_DIALS {
            Class::Dials
        } else {
            Class::General
        };

        let min_weight = weights
            .as_ref()
            .and_then(|weights| puzzle.button_slots().map(|slot| weights[slot]).min());
        Self {
            puzzle: puzzle.clone(),
            ring: Ring::new(*modulus),
            class,
            cost_model: CostModel { moves: costs, weights: weights.clone() },
            has_choice_of_aims,
            counted,
            extent: (rows, cols),
            width: matches!(layout, Layout::Grid { .. }).then_some(cols),
            is_local: matches!(reach, Reach::Steps { .. }),
            links,
            max_progress,
            min_weight: min_weight.map_or(1, u64::from),
        }
    }

    pub(crate) fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The length of a board.
    pub(crate) fn places(&self) -> usize {
        self.puzzle.places()
    }

    /// The length of the presses.
    pub(crate) fn slots(&self) -> usize {
        self.puzzle.slots()
    }

    /// The slots that have a button, in order.
    pub(crate) fn buttons(&self) -> impl Iterator<Item = usize> + '_ {
        self.puzzle.button_slots()
    }

    /// Whether a place has an equation.
    pub(crate) fn counts(&self, place: usize) -> bool {
        self.counted
            .as_ref()
            .map_or_else(|| self.puzzle.has_cell(place), |mask| mask.at(place) == 1)
    }

    /// Calls `visit(cell, steps)` for each cell that counts and that the button in `slot` turns. A
    /// cell may be visited more than once, and its steps then add up.
    #[inline(always)]
    pub(super) fn for_each_turned(&self, slot: usize, mut visit: impl FnMut(usize, u8)) {
        let Some(mask) = &self.counted else { return self.puzzle.for_each_reached(slot, visit) };
        self.puzzle.for_each_reached(slot, |cell, steps| {
            if mask.at(cell) == 1 {
                visit(cell, steps);
            }
        });
    }

    /// Whether the puzzle is small enough for a [circuit](crate::general::circuit), so that a batch
    /// should store a byte for each cell.
    pub(crate) fn fits_lanes(&self) -> bool {
        self.places().max(self.slots()) <= MAX_LANE_PLACES && !self.puzzle.has_stops()
    }

    /// An equivalent sparse problem for the `rowcol` rule. `None` for any other rule.
    ///
    /// A `rowcol` press turns a whole row and column, so the matrix is too dense to chase. This
    /// adds an unknown for the total presses of each row and each column (before the slots), and an
    /// equation that defines each total (after the places). A cell's equation then has three terms:
    /// its row's total, plus its column's, minus its own button, which is in both.
    pub(crate) fn with_line_sums(&self) -> Option<Self> {
        matches!(self.puzzle.0.reach, Reach::RowCol).then_some(())?;
        let ((rows, cols), places) = (self.extent, self.places());
        let lines = |place: usize| [place / cols, rows + place % cols];
        let mut buttons: Vec<Vec<(usize, i32)>> =
            (0..rows + cols).map(|line| vec![(places + line, 1)]).collect();
        let mut counted: Vec<u8> = (0..places).map(|place| self.counts(place).into()).collect();
        counted.resize(places + rows + cols, 1);
        for place in 0..places {
            let mut own = Vec::new();
            if self.counts(place) {
                lines(place).into_iter().for_each(|line| buttons[line].push((place, 1)));
                own.push((place, -1));
            }
            own.extend(lines(place).map(|line| (places + line, -1)));
            if !self.puzzle.has_button(place) {
                // This place has no button, so an extra equation forces its presses to 0.
                own = vec![(counted.len(), 1)];
                counted.push(1);
            }
            buttons.push(own);
        }
        let wiring = Wiring::with_steps(counted.len(), buttons);
        let puzzle = Puzzle::builder().wiring(wiring).modulus(self.ring.modulus()).build().ok()?;
        Some(Self { counted: Some(counted.into()), ..Self::new(&puzzle) })
    }

    /// The *aims*: every board that meets the target. If there is a choice, each comes with the
    /// value that all its cells have.
    pub(crate) fn aims(&self) -> impl Iterator<Item = (Option<u8>, Board)> + '_ {
        self.puzzle.aims()
    }

    /// The board that meets the target, unless there is a choice.
    pub(crate) fn only_aim(&self) -> Option<Board> {
        (!self.has_choice_of_aims).then(|| self.puzzle.solved_board())
    }

    /// The *need*, `aim - board`: what the presses must add to each cell that counts.
    pub(crate) fn need(&self, board: &Board, aim: &Board) -> Board {
        let minus = |aim, cell| self.ring.sub(aim, cell);
        match aim.constant() {
            Some(aim) => board.clone().map(|cell| minus(aim, cell)),
            None => aim.iter().zip(board.iter()).map(|(aim, cell)| minus(aim, cell)).collect(),
        }
    }

    /// [`Self::need`], a byte a cell, into a buffer.
    pub(crate) fn write_need(&self, board: &Board, aim: &Board, need: &mut Vec<u8>) {
        board.write_bytes(need);
        match aim.constant() {
            Some(aim) => need.iter_mut().for_each(|cell| *cell = self.ring.sub(aim, *cell)),
            None => {
                for (cell, aim) in need.iter_mut().zip(aim.iter()) {
                    *cell = self.ring.sub(aim, *cell);
                }
            }
        }
    }

    /// [`Self::need`] for a board of bytes, with 0 where a cell does not count.
    pub(crate) fn counted_need(&self, board: &[u8], aim: &Board) -> Vec<u8> {
        let need = |(place, &cell): (usize, &u8)| {
            self.ring.sub(aim.at(place), cell) * u8::from(self.counts(place))
        };
        board.iter().enumerate().map(need).collect()
    }

    /// A quick lower bound on the cost of any presses that add `need`.
    ///
    /// Measure the distance to the aim as the moves that it would take to turn each cell
    /// separately. That distance obeys the triangle inequality, so one move reduces it by at most
    /// `max_progress`.
    pub(crate) fn lower_bound(&self, need: &Board) -> u64 {
        let wrong = if self.cost_model.moves.is_linear() && self.counted.is_none() {
            need.sum()
        } else {
            let counted = need.iter().enumerate().filter(|&(place, _)| self.counts(place));
            counted.map(|(_, amount)| self.cost_model.moves.of(amount)).sum()
        };
        wrong.div_ceil(self.max_progress.max(1)) * self.min_weight
    }

    /// The most unknowns, and the most equations, that are eliminated.
    pub(crate) fn max_dense(&self) -> usize {
        max_dense_size(self.ring.modulus())
    }

    /// Refuses a problem whose press matrix is too large to write out.
    pub(crate) fn check_limits(&self) -> Result<()> {
        let (places, slots) = (self.places(), self.slots());
        if !self.is_local && places.max(slots) > self.max_dense() {
            fail!(
                TooLarge,
                "the puzzle has {slots} buttons and {places} cells; the limit for a wiring or \
                 rowcol mod {} is {} of each",
                self.ring.modulus(),
                self.max_dense()
            );
        }
        if places > MAX_PLACES {
            fail!(
                TooLarge,
                "the puzzle has {places} cells, past the limit of {MAX_PLACES}; only flat, whole \
                 plus-rule boards mod 2 can be larger"
            );
        }
        if self.links > MAX_LINKS {
            let links = self.links;
            fail!(
                TooLarge,
                "the buttons reach {links} cells in all, past the limit of {MAX_LINKS}"
            );
        }
        Ok(())
    }
}
