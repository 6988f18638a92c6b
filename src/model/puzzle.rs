//! The rules of a puzzle. Presses commute, so a puzzle is `board + A·presses = target (mod M)`,
//! and this file defines `A`. With [end stops](super::stops) they do not.

use std::ops::Range;
use std::sync::Arc;

use super::layout::Layout;
use super::rule::{Rule, Target, Turns};
use super::stamp::Stamp;
use super::states::States;
use super::steps::{self, Step};
use super::wiring::Wiring;
use crate::model::fail;
use crate::{Board, Result};

/// The rules of a toggle puzzle: its cells, its buttons, the modulus and the target.
///
/// A press adds its steps, usually 1, modulo the modulus, to each cell that it reaches. Cloning is cheap.
///
/// ```
/// use douse::{Puzzle, Rule};
///
/// let puzzle = Puzzle::builder().size(3).rule(Rule::RowCol).modulus(4).build()?;
/// let board = puzzle.parse("333/300/300")?;
/// let pressed = puzzle.apply(&board, &puzzle.parse("100/000/000")?)?;
/// assert!(puzzle.is_solved(&pressed));
/// # Ok::<(), douse::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Puzzle(pub(crate) Arc<Rules>);

/// Everything that defines a puzzle, after the builder has checked it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Rules {
    pub(crate) layout: Layout,
    pub(crate) reach: Reach,
    /// The stamp from which `reach` and `pressable` were derived, kept so that it can be written
    /// out.
    pub(crate) stamp: Option<Stamp>,
    pub(crate) wrap: bool,
    pub(crate) modulus: u8,
    /// The symbols of the states, if they are not digits from 0.
    pub(crate) states: Option<States>,
    pub(crate) turns: Turns,
    /// Whether the dials have end stops.
    pub(crate) stops: bool,
    /// What a move costs at each slot. `None` if the moves are what counts.
    pub(crate) costs: Option<Arc<[u32]>>,
    pub(crate) target: Target,
    /// A mask of the places that have a cell. `None` stands for all ones.
    pub(crate) shape: Option<Board>,
    /// A mask of the slots that have a button. `None` stands for all ones.
    pub(crate) pressable: Option<Board>,
}

/// What a press reaches.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    /// The same offsets from every button. They lead to distinct cells, even on a torus, and their
    /// weights are below the modulus unless there are stops.
    Steps {
        steps: Vec<Step>,
        /// `None` for a stencil or a stamp.
        rule: Option<Rule>,
    },
    RowCol,
    Wiring(Arc<Wiring>),
}

impl Puzzle {
    /// The number of states of a cell.
    pub fn modulus(&self) -> u8 {
        self.0.modulus
    }

    /// The state to reach.
    pub fn target(&self) -> &Target {
        &self.0.target
    }

    /// What one move is.
    pub fn turns(&self) -> Turns {
        self.0.turns
    }

    /// What one move costs at each of the [slots](Self::slots), if the puzzle has costs.
    pub fn costs(&self) -> Option<&[u32]> {
        self.0.costs.as_deref()
    }

    /// What a solver minimises: the total cost of some presses or, with no costs, their moves.
    pub fn cost(&self, presses: &Board) -> u64 {
        let Some(costs) = self.costs() else { return self.moves(presses) };
        let of_button = |(amount, &cost)| u64::from(self.moves_for(amount)) * u64::from(cost);
        presses.iter().zip(costs).map(of_button).sum()
    }

    /// The same rules with other costs.
    pub(crate) fn with_costs(&self, costs: Option<Arc<[u32]>>) -> Self {
        Self(Arc::new(Rules { costs, ..Rules::clone(&self.0) }))
    }

    /// Fails if the puzzle has costs. `work` names a feature that can only count moves.
    pub(crate) fn refuse_costs(&self, work: &str) -> Result<()> {
        if self.costs().is_some() {
            fail!(Unsupported, "{work} counts moves, and cannot honour ⟨costs⟩; drop it");
        }
        Ok(())
    }

    /// The moves that some presses take.
    ///
    /// ```
    /// use douse::{Puzzle, Turns};
    ///
    /// let puzzle = Puzzle::builder().rectangle(1, 3).modulus(8).turns(Turns::Both).build()?;
    /// assert_eq!(puzzle.moves(&vec![2, 0, 7].into()), 3);
    /// assert_eq!(puzzle.signed(7), -1);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn moves(&self, presses: &Board) -> u64 {
        match self.0.turns {
            Turns::Up => presses.sum(),
            _ => presses.iter().map(|amount| u64::from(self.moves_for(amount))).sum(),
        }
    }

    /// A button's amount as it is shown: negative if [`Turns::Both`] makes backwards the shorter
    /// way.
    pub fn signed(&self, amount: u8) -> i16 {
        let modulus = self.modulus();
        let is_back = self.0.turns == Turns::Both && (modulus / 2 + 1..modulus).contains(&amount);
        i16::from(amount) - if is_back { i16::from(modulus) } else { 0 }
    }

    /// The moves that turn one button by an amount.
    pub(crate) fn moves_for(&self, amount: u8) -> u8 {
        match self.0.turns {
            Turns::Up | Turns::Both => self.signed(amount).unsigned_abs() as u8,
            Turns::Any => amount.min(1),
        }
    }

    /// The length of a board: the cells and the holes.
    pub fn places(&self) -> usize {
        self.0.layout.places()
    }

    /// The number of cells.
    pub fn cells(&self) -> usize {
        self.0.shape.as_ref().map_or(self.places(), |shape| shape.sum() as usize)
    }

    /// The number of buttons.
    pub fn buttons(&self) -> usize {
        self.0.pressable.as_ref().map_or(self.slots(), |mask| mask.sum() as usize)
    }

    /// The length of a list of presses: the buttons of a wiring, or else the places.
    pub fn slots(&self) -> usize {
        self.wiring().map_or(self.places(), |wiring| wiring.buttons.len())
    }

    /// The named rule. `None` for a wiring, a stamp, and a stencil that is not the plus.
    pub fn rule(&self) -> Option<Rule> {
        match self.0.reach {
            Reach::Steps { rule, .. } => rule,
            Reach::RowCol => Some(Rule::RowCol),
            Reach::Wiring(_) => None,
        }
    }

    /// The places of the longest row.
    pub fn columns(&self) -> usize {
        self.0.layout.cols()
    }

    /// The places of each row. A ring or a wiring is one row.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Range<usize>> + use<> {
        let layout = self.0.layout;
        (0..layout.rows()).map(move |row| layout.row(row))
    }

    /// Whether this place has a cell, not a hole.
    pub fn has_cell(&self, place: usize) -> bool {
        place < self.places() && self.0.shape.as_ref().is_none_or(|shape| shape.at(place) == 1)
    }

    /// Whether this place has a cell whose value matters to the target.
    pub fn counts(&self, place: usize) -> bool {
        match &self.0.target {
            Target::Partial { counted, .. } => counted.get(place) == Some(1),
            _ => self.has_cell(place),
        }
    }

    /// Whether this index into a solution's presses has a button.
    pub fn has_button(&self, slot: usize) -> bool {
        slot < self.slots() && self.0.pressable.as_ref().is_none_or(|mask| mask.at(slot) == 1)
    }

    /// Whether the buttons are a list of their own, not one on each cell.
    pub fn is_wiring(&self) -> bool {
        self.wiring().is_some() && self.is_list()
    }

    /// Whether a board is one flat list, as for a ring or a wiring, and not rows.
    pub fn is_list(&self) -> bool {
        matches!(self.0.layout, Layout::List { .. })
    }

    /// The board with every cell at 1. Without holes it takes no memory.
    pub fn all_on(&self) -> Board {
        self.filled(1)
    }

    /// The cells that one press of a button turns, in order, each with how far it goes.
    ///
    /// It is empty where there is no button. These are residues, so with stops use [`Self::steps`].
    pub fn reached(&self, slot: usize) -> Vec<(usize, u8)> {
        let mut visits = Vec::new();
        if self.has_button(slot) {
            self.for_each_reached(slot, |cell, steps| visits.push((cell, steps)));
        }
        visits.sort_unstable();
        visits.dedup_by(|(cell, steps), (kept, total)| {
            *total = self.turned(*total, *steps, u8::from(cell == kept));
            cell == kept
        });
        visits.retain(|&(_, steps)| steps != 0);
        visits
    }

    /// Presses one button once, in place. After an error, such as hitting a stop, the board is as it was.
    ///
    /// ```
    /// let puzzle = douse::Puzzle::lights(2, 3)?;
    /// let mut board = puzzle.parse("000/000")?;
    /// puzzle.press(&mut board, 1)?;
    /// assert_eq!(puzzle.display(&board).to_string(), "111\n010");
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn press(&self, board: &mut Board, slot: usize) -> Result<()> {
        self.press_by(board, slot, 1)
    }

    /// The board after some presses, given as a count for each of the [slots](Self::slots). With stops it fails,
    /// since their order matters; use [`Self::replay`].
    pub fn apply(&self, board: &Board, presses: &Board) -> Result<Board> {
        self.refuse_stops("applying presses in no order")?;
        self.check(board)?;
        self.check_presses(presses)?;
        let mut cells = board.to_vec();
        for (slot, times) in presses.iter().enumerate().filter(|&(_, times)| times > 0) {
            self.check_button(slot)?;
            self.turn(&mut cells, slot, times);
        }
        Ok(cells.into())
    }

    pub(crate) fn check_presses(&self, presses: &Board) -> Result<()> {
        if presses.len() != self.slots() {
            fail!(Invalid, "the presses have {} entries, not {}", presses.len(), self.slots());
        }
        Ok(())
    }

    /// Whether the board meets the target.
    pub fn is_solved(&self, board: &Board) -> bool {
        let Target::Partial { values, .. } = &self.0.target else {
            return self.aims().any(|(_, aim)| aim == *board);
        };
        let is_right = |place: usize| !self.counts(place) || board.at(place) == values.at(place);
        self.check(board).is_ok() && (0..self.places()).all(is_right)
    }

    /// The places at which a board misses the target. For a uniform target, `value` is the one to
    /// reach.
    pub(crate) fn wrong_cells(&self, cells: &[u8], value: Option<u8>) -> Vec<usize> {
        let aim = value.map_or_else(|| self.solved_board(), |value| self.filled(value));
        (0..self.places())
            .filter(|&place| self.counts(place) && cells[place] != aim.at(place))
            .collect()
    }

    /// The places at which a board misses the target. A uniform target is taken to be the board's
    /// most common value, which is returned too.
    ///
    /// # Panics
    ///
    /// If the board has fewer places than the puzzle.
    pub fn nearest_target(&self, board: &Board) -> (Option<u8>, Vec<usize>) {
        let cells = board.to_vec();
        let mut tally = [0_usize; 256];
        (0..self.places())
            .filter(|&place| self.counts(place))
            .for_each(|place| tally[usize::from(cells[place])] += 1);
        let commonest = (0..self.modulus()).rev().max_by_key(|&value| tally[usize::from(value)]);
        let value = commonest.filter(|_| *self.target() == Target::Uniform);
        (value, self.wrong_cells(&cells, value))
    }

    /// What stands for a value in text: its digits, or its symbol or word if the states are named.
    pub fn symbol(&self, value: u8) -> String {
        let named = self.0.states.as_ref().and_then(|states| states.0.get(usize::from(value)));
        named.cloned().unwrap_or_else(|| value.to_string())
    }

    /// What to call a cell: its name in a wiring, `r2c3` on a grid, or its number. Rows, columns
    /// and lamps count from 1, and the indices of a wiring from 0.
    pub fn cell_name(&self, place: usize) -> String {
        self.name(place, self.wiring().map(|wiring| &wiring.cell_names))
    }

    /// Fails if it is unclear which cell each value of a board belongs to; with `None`, of any board.
    ///
    /// That is so for a wiring or a graph whose cells are named in words and not listed in a `cells:`
    /// entry, unless the board is the same with the names as typed and with them sorted. Boards that are
    /// read from text have been checked.
    pub fn check_cell_order(&self, board: Option<&Board>) -> Result<()> {
        let are_equal = |a, b| board.is_some_and(|board| board.get(a) == board.get(b));
        self.wiring().map_or(Ok(()), |wiring| wiring.check_order(are_equal))
    }

    /// What to call a button, in the manner of [`Self::cell_name`].
    pub fn button_name(&self, slot: usize) -> String {
        self.name(slot, self.wiring().map(|wiring| &wiring.button_names))
    }

    fn name(&self, index: usize, names: Option<&Vec<String>>) -> String {
        let layout = self.0.layout;
        match names.filter(|_| self.is_list()) {
            Some(names) => names.get(index).cloned().unwrap_or_else(|| format!("#{index}")),
            None if self.is_list() || index >= self.places() => {
                format!("#{}", index.saturating_add(1))
            }
            None => {
                let (row, _) = layout.position(index);
                format!("r{}c{}", row + 1, index - layout.row(row).start + 1)
            }
        }
    }

    pub(crate) fn layout(&self) -> Layout {
        self.0.layout
    }

    pub(crate) fn wiring(&self) -> Option<&Wiring> {
        match &self.0.reach {
            Reach::Wiring(wiring) => Some(wiring),
            _ => None,
        }
    }

    /// The cells in which any value will do.
    pub(crate) fn free_cells(&self) -> Vec<usize> {
        let Target::Partial { .. } = self.0.target else { return Vec::new() };
        (0..self.places()).filter(|&place| self.has_cell(place) && !self.counts(place)).collect()
    }

    /// The board with every cell at `value`.
    pub(crate) fn filled(&self, value: u8) -> Board {
        match &self.0.shape {
            Some(shape) => shape.clone().map(|exists| exists * value),
            None => Board::filled(self.places(), value),
        }
    }

    /// Every board that meets the target, each with its value if the target is uniform. Cells that
    /// do not count are 0.
    pub(crate) fn aims(&self) -> impl Iterator<Item = (Option<u8>, Board)> + '_ {
        let choices = if self.0.target == Target::Uniform { self.modulus() } else { 1 };
        (0..choices).map(|choice| match &self.0.target {
            Target::Value(value) => (None, self.filled(*value)),
            Target::Board(values) | Target::Partial { values, .. } => (None, values.clone()),
            Target::Uniform => (Some(choice), self.filled(choice)),
        })
    }

    /// A board that meets the target. It has 0 wherever any value will do.
    pub fn solved_board(&self) -> Board {
        self.aims().next().expect("every target has an aim").1
    }

    /// A cell's value after `times` presses that each turn it by `steps`.
    pub(super) fn turned(&self, value: u8, steps: u8, times: u8) -> u8 {
        let total = u16::from(value) + u16::from(steps) * u16::from(times);
        (total % u16::from(self.modulus())) as u8
    }

    /// Presses a button `times` times.
    pub(crate) fn turn(&self, cells: &mut [u8], slot: usize, times: u8) {
        self.for_each_reached(slot, |cell, steps| {
            cells[cell] = self.turned(cells[cell], steps, times);
        });
    }

    /// The slots that have a button.
    pub(crate) fn button_slots(&self) -> impl DoubleEndedIterator<Item = usize> + '_ {
        (0..self.slots()).filter(|&slot| self.has_button(slot))
    }

    /// Calls `visit` with each cell that a press turns, and by how much. A wiring may list a cell
    /// more than once, and its steps then add up.
    #[inline(always)]
    pub(crate) fn for_each_reached(&self, slot: usize, mut visit: impl FnMut(usize, u8)) {
        let layout = self.0.layout;
        let (rows, cols) = (layout.rows(), layout.cols());
        if let Some(wiring) = self.wiring() {
            let modulus = self.modulus();
            return wiring.buttons[slot]
                .terms()
                .for_each(|term| visit(term.cell(), term.forward(modulus)));
        }
        let (row, col) = layout.position(slot);
        let mut visit_at = |row: usize, col: usize, weight: u8| {
            if let Some(place) = layout.place(row, col).filter(|&place| self.has_cell(place)) {
                visit(place, weight);
            }
        };
        let Reach::Steps { steps, .. } = &self.0.reach else {
            (0..cols).for_each(|other| visit_at(row, other, 1));
            return (0..rows)
                .filter(|&other| other != row)
                .for_each(|other| visit_at(other, col, 1));
        };
        // On a torus every step is forward, so one subtraction wraps it. On a flat board, a step
        // off the edge gives an index out of range, which `visit_at` skips.
        let go = |from: usize, step: isize, len: usize| {
            let to = from.wrapping_add_signed(step);
            if self.0.wrap && to >= len { to - len } else { to }
        };
        for &Step { down, right, weight } in steps {
            visit_at(go(row, down, rows), go(col, right, cols), weight);
        }
    }

    /// The rows of the smallest stencil with this puzzle's steps, if it has no named rule or stamp.
    pub(crate) fn stencil(&self) -> Option<String> {
        let Reach::Steps { steps, rule: None } = &self.0.reach else { return None };
        self.0
            .stamp
            .is_none()
            .then(|| steps::to_stencil(steps, self.0.wrap.then_some(self.0.layout)))
    }

    /// The mask of the buttons, or `None` if the shape and the stamp already imply it.
    pub(crate) fn explicit_pressable(&self) -> Option<&Board> {
        let Rules { layout, stamp, wrap, shape, pressable, .. } = &*self.0;
        let implied =
            stamp.as_ref().and_then(|stamp| stamp.corners(*layout, *wrap, shape.as_ref()).ok());
        pressable.as_ref().filter(|&mask| Some(mask) != implied.as_ref().or(shape.as_ref()))
    }

    pub(super) fn check_button(&self, slot: usize) -> Result<()> {
        if !self.has_button(slot) {
            fail!(Invalid, "{} is pressed, but has no button", self.button_name(slot));
        }
        Ok(())
    }

    /// Checks that a board is a state of this puzzle: its length, its values and its holes.
    pub fn check(&self, board: &Board) -> Result<()> {
        if board.len() != self.places() {
            let (len, layout) = (board.len(), self.0.layout);
            fail!(Invalid, "the board has {len} cells, but the puzzle is {layout}");
        }
        if board.ceiling() >= self.modulus() {
            let (value, modulus) = (board.ceiling(), self.modulus());
            fail!(Invalid, "the board has a {value}, but mod {modulus} stops at {}", modulus - 1);
        }
        if let Some(shape) = &self.0.shape
            && let Some(place) = board.first_outside(shape)
        {
            fail!(Invalid, "{} is a hole, but the board has a value there", self.cell_name(place));
        }
        Ok(())
    }
}
