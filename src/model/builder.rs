//! [`PuzzleBuilder`], which collects settings in any order and checks them against each other.
//!
//! The setters never fail. Every error comes from [`PuzzleBuilder::build`], so that it can name
//! both of the settings that conflict.

use std::sync::Arc;

use super::button::Button;
use super::layout::Layout;
use super::puzzle::{Puzzle, Reach, Rules};
use super::rule::{Preset, Rule, Target, Turns};
use super::stamp::Stamp;
use super::states::States;
use super::wiring::Wiring;
use super::{costs, steps};
use crate::model::fail;
use crate::{Board, Result};

/// The most rows, columns or lamps.
pub(crate) const MAX_SIDE: usize = 100_000;

/// The most places, with headroom so that arithmetic on indices cannot overflow. Only a 32-bit
/// machine can reach it.
const MAX_PLACES: usize = usize::MAX / 4;

/// A size as it was given: `N` or `RxC`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Size {
    Side(usize),
    Rectangle(usize, usize),
}

impl Size {
    /// The number of cells that this size means for a wiring, where `N` is N cells and not N×N.
    pub(crate) fn cells_of_a_list(self) -> usize {
        match self {
            Self::Side(cells) => cells,
            Self::Rectangle(rows, cols) => rows.saturating_mul(cols),
        }
    }
}

/// Describes a [`Puzzle`]. Errors name each setting by its key, as [`Settings`](crate::text::Settings)
/// has it.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PuzzleBuilder {
    pub(crate) preset: Option<Preset>,
    pub(crate) size: Option<Size>,
    pub(crate) rule: Option<Rule>,
    pub(crate) reach: Option<usize>,
    pub(crate) stencil: Option<(usize, Board)>,
    pub(crate) stamp: Option<Stamp>,
    pub(crate) wiring: Option<Arc<Wiring>>,
    /// The key of the setting that gave the wiring, for errors to name.
    pub(crate) wired_by: Option<&'static str>,
    /// What was wrong with the wiring, kept until `build` can report it.
    pub(crate) fault: Option<String>,
    pub(crate) turns: Option<Turns>,
    pub(crate) stops: Option<bool>,
    /// Set by a preset that leaves the buttons to the user.
    pub(crate) needs_buttons: bool,
    pub(crate) costs: Option<Arc<[Vec<u64>]>>,
    pub(crate) wrap: bool,
    pub(crate) modulus: Option<u8>,
    pub(crate) states: Option<States>,
    pub(crate) target: Option<Target>,
    pub(crate) shape: Option<Board>,
    pub(crate) pressable: Option<Board>,
}

impl Puzzle {
    /// Starts from the plus rule, mod 2, flat, with every light to be turned off.
    pub fn builder() -> PuzzleBuilder {
        PuzzleBuilder::default()
    }

    /// Plain Lights Out of the given size.
    pub fn lights(rows: usize, cols: usize) -> Result<Self> {
        Self::builder().rectangle(rows, cols).build()
    }

    /// A well-known puzzle. [`Preset::Plates`] gets four plates with no links; give the builder your own wiring.
    pub fn preset(preset: Preset) -> Self {
        let builder = Self::builder().preset(preset);
        let builder = if preset == Preset::Plates { builder.graph(4, &[]) } else { builder };
        builder.build().expect("presets are valid puzzles")
    }
}

impl PuzzleBuilder {
    /// Takes the size, rule and modulus of a well-known puzzle.
    pub fn preset(self, preset: Preset) -> Self {
        Self { preset: Some(preset), ..self }
    }

    /// The side of a square or a hexagon, or the lamps of a ring.
    pub fn size(self, side: usize) -> Self {
        Self { size: Some(Size::Side(side)), ..self }
    }

    /// The rows and columns of a grid.
    pub fn rectangle(self, rows: usize, cols: usize) -> Self {
        Self { size: Some(Size::Rectangle(rows, cols)), ..self }
    }

    /// Which cells a press reaches.
    pub fn rule(self, rule: Rule) -> Self {
        Self { rule: Some(rule), ..self }
    }

    /// How many lamps to each side a press on a [`Rule::Ring`] reaches. The default is 1.
    pub fn reach(self, lamps: usize) -> Self {
        Self { reach: Some(lamps), ..self }
    }

    /// In place of a rule: a pattern `cols` wide, with odd sides, centred on the pressed cell. Each
    /// value, up to 9, is the steps that a press turns that cell.
    pub fn stencil(self, cols: usize, pattern: Board) -> Self {
        Self { stencil: Some((cols, pattern)), ..self }
    }

    /// In place of a rule: a pattern `cols` wide, with a button wherever it lies within the board and turns
    /// no hole. Each value, up to 9, is the steps that a press turns that cell. A button's slot is the place
    /// of the pattern's top left corner.
    ///
    /// ```
    /// let four_in_a_row = douse::Puzzle::builder().rectangle(1, 6).stamp(4, vec![1; 4].into()).build()?;
    /// assert_eq!(four_in_a_row.buttons(), 3);
    /// assert_eq!(four_in_a_row.reached(2), [(2, 1), (3, 1), (4, 1), (5, 1)]);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn stamp(self, cols: usize, pattern: Board) -> Self {
        Self { stamp: Some(Stamp { cols, pattern }), ..self }
    }

    /// In place of a grid: buttons wired to cells in any way.
    pub fn wiring(self, wiring: Wiring) -> Self {
        self.wired("wiring", Ok(wiring))
    }

    /// In place of a grid: a row for each button, with the steps that it turns each cell.
    ///
    /// ```
    /// let levers = douse::Puzzle::builder().matrix(&[[1, -1, 0], [0, -1, 1]]).modulus(4).build()?;
    /// assert_eq!(levers.reached(1), [(1, 3), (2, 1)]);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn matrix(self, rows: &[impl AsRef<[i32]>]) -> Self {
        let len = |index: usize| rows.get(index).map_or(0, |row| row.as_ref().len());
        let wiring = match (0..rows.len()).find(|&index| len(index) != len(0)) {
            Some(index) => Err(format!(
                "row {} has {} numbers, but the first has {}",
                index + 1,
                len(index),
                len(0)
            )),
            None => Ok(Wiring::of_terms(
                len(0),
                rows.iter().map(|row| Button::of_row(row.as_ref())).collect(),
            )),
        };
        self.wired("matrix", wiring)
    }

    /// In place of a grid: the matrix A of Ax = b, with a row for each cell and a column for each button.
    /// It is [`Self::matrix`] transposed.
    ///
    /// ```
    /// let levers = douse::Puzzle::builder().equations(&[[1, 0], [-1, -1], [0, 1]]).modulus(4).build()?;
    /// assert_eq!(levers.reached(1), [(1, 3), (2, 1)]);
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn equations(self, rows: &[impl AsRef<[i32]>]) -> Self {
        let this = self.matrix(rows);
        let wiring = this.wiring.map(|wiring| Arc::new(wiring.transposed()));
        Self { wiring, wired_by: Some("equations"), ..this }
    }

    /// In place of a grid: each vertex, from 0, is a cell and a button, which turns it and its
    /// neighbours. An edge that is given again, either way round, counts once.
    pub fn graph(self, vertices: usize, edges: &[(usize, usize)]) -> Self {
        let wiring = match edges.iter().find(|(a, b)| *a.max(b) >= vertices) {
            _ if vertices > MAX_SIDE => {
                Err(format!("{vertices} vertices are past the limit of {MAX_SIDE}"))
            }
            Some(edge) => Err(format!("the edge {edge:?} leaves the {vertices} vertices")),
            None => Ok(Wiring::of_graph(vertices, edges)),
        };
        self.wired("graph", wiring)
    }

    pub(crate) fn wired(self, key: &'static str, wiring: Result<Wiring, String>) -> Self {
        let fault = wiring.as_ref().err().cloned();
        Self { wiring: wiring.ok().map(Arc::new), wired_by: Some(key), fault, ..self }
    }

    /// What one move is.
    pub fn turns(self, turns: Turns) -> Self {
        Self { turns: Some(turns), ..self }
    }

    /// Gives the dials end stops. They do not wrap round, and a move that would take any of them below its first
    /// state or past its last is illegal. A solution is then a list of [moves](crate::Solution::moves) in order.
    ///
    /// ```
    /// use douse::{Puzzle, Solver, Target, Turns};
    ///
    /// let builder = Puzzle::builder().matrix(&[[1, 1], [0, 1]]).modulus(7).turns(Turns::Both);
    /// let lock = builder.target(Target::Value(3)).stops(true).build()?;
    /// let answer = Solver::new(&lock)?.solve(&vec![0, 6].into())?;
    /// assert_eq!(answer.minimum(), Some(9));
    /// assert_eq!(answer.solution().and_then(|solution| solution.moves()), Some(&[(1, -6), (0, 3)][..]));
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn stops(self, stops: bool) -> Self {
        Self { stops: Some(stops), ..self }
    }

    /// What one move of each button costs, from 0 to 10^9: rows for a grid, or one row of them all. A
    /// solver then finds the least total cost, and not the fewest moves.
    ///
    /// ```
    /// use douse::{Puzzle, Solver};
    ///
    /// let puzzle = Puzzle::builder().rectangle(1, 2).costs(&[[9, 5]]).build()?;
    /// let answer = Solver::new(&puzzle)?.solve(&puzzle.all_on())?;
    /// assert_eq!(answer.minimum(), Some(5));
    /// assert_eq!(answer.solution().map(|solution| solution.count()), Some(1));
    /// # Ok::<(), douse::Error>(())
    /// ```
    pub fn costs(self, rows: &[impl AsRef<[u64]>]) -> Self {
        Self { costs: Some(rows.iter().map(|row| row.as_ref().to_vec()).collect()), ..self }
    }

    /// Joins opposite edges into a torus. A cell reached twice by wrapping counts once.
    pub fn wrap(self, wrap: bool) -> Self {
        Self { wrap, ..self }
    }

    /// The number of states of a cell, from 2. It need not be prime.
    pub fn modulus(self, modulus: u8) -> Self {
        Self { modulus: Some(modulus), ..self }
    }

    /// What stands for states 0, 1, … in text: symbols, as in `NESW`, or words or numbers with
    /// commas, as in `12,3,6,9`. They set the modulus.
    pub fn states(self, symbols: &str) -> Self {
        Self { states: Some(States::new(symbols)), ..self }
    }

    /// The state to reach.
    pub fn target(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    /// A mask of the cells that exist. A hole has no cell and no button.
    pub fn shape(self, mask: Board) -> Self {
        Self { shape: Some(mask), ..self }
    }

    /// A mask of the cells that have a button.
    pub fn pressable(self, mask: Board) -> Self {
        Self { pressable: Some(mask), ..self }
    }

    /// Checks the settings against each other. Unless there is a stamp, it allocates nothing in proportion
    /// to the size.
    pub fn build(self) -> Result<Puzzle> {
        let this = self.settle()?;
        if this.needs_buttons && this.wiring.is_none() {
            fail!(
                Invalid,
                "⟨preset=plates⟩ needs the links between the plates; give ⟨wiring⟩ or ⟨matrix⟩"
            );
        }
        let Some(layout) = this.layout()? else {
            fail!(Invalid, "the puzzle has no size; give ⟨size⟩, ⟨preset⟩ or ⟨wiring⟩");
        };
        let shape = checked_mask("⟨shape⟩", this.shape.clone(), layout)?;
        let possible_buttons = match &this.stamp {
            Some(stamp) => checked_mask(
                "⟨stamp⟩",
                Some(stamp.corners(layout, this.wrap, shape.as_ref())?),
                layout,
            )?,
            None => shape.clone(),
        };
        let pressable = match checked_mask("⟨pressable⟩", this.pressable.clone(), layout)? {
            Some(mask) => Some(masked(&mask, possible_buttons.as_ref())),
            None => possible_buttons,
        };
        if shape.as_ref().is_some_and(|shape| shape.sum() == 0) {
            fail!(Invalid, "the shape has no cells");
        }
        let wrap = this.rule == Some(Rule::Ring) || this.wrap && this.rule != Some(Rule::RowCol);
        let presses = match (&this.wiring, layout) {
            (Some(wiring), Layout::List { .. }) => Layout::List { len: wiring.buttons.len() },
            _ => layout,
        };
        let costs = this.costs.as_ref().map(|rows| costs::by_slot(rows, presses)).transpose()?;
        let puzzle = Puzzle(Arc::new(Rules {
            layout,
            reach: this.build_reach(layout, wrap)?,
            stamp: this.stamp,
            wrap,
            modulus: this.modulus.unwrap_or(2),
            states: this.states,
            turns: this.turns.unwrap_or_default(),
            stops: this.stops == Some(true),
            // With no buttons there is nothing to cost.
            costs: costs.filter(|costs| !costs.is_empty()),
            target: canonical_target(this.target.unwrap_or_default(), shape.as_ref(), layout)?,
            shape,
            pressable,
        }));
        match puzzle.target() {
            Target::Value(value) if *value >= puzzle.modulus() => {
                fail!(Invalid, "⟨target={value}⟩ is no state mod {}", puzzle.modulus())
            }
            Target::Partial { .. }
                if puzzle.0.states.iter().flat_map(|states| &states.0).any(|name| name == "?") =>
            {
                fail!(Invalid, "⟨states⟩ names `?`, which ⟨target⟩ needs for any value")
            }
            Target::Board(values) | Target::Partial { values, .. } => {
                puzzle.check(values).map_err(|e| e.about("target"))?
            }
            _ => {}
        }
        Ok(puzzle)
    }

    /// Expands the preset and the states, and refuses settings that contradict each other.
    pub(crate) fn settle(mut self) -> Result<Self> {
        let wired_by = format!("⟨{}⟩", self.wired_by.unwrap_or("wiring"));
        if let Some(fault) = &self.fault {
            fail!(Invalid, "{wired_by}: {fault}");
        }
        if self.preset.take_if(|preset| *preset == Preset::Plates).is_some() {
            let states = States::new("1234567");
            if self.states.replace(states.clone()).is_some_and(|given| given != states)
                || self.modulus.is_some_and(|given| given != 7)
            {
                fail!(
                    Invalid,
                    "⟨preset=plates⟩ means ⟨states={states}⟩, but others were given; use ⟨stops⟩ with those"
                );
            }
            self.target.get_or_insert(Target::Value(3));
            self.turns.get_or_insert(Turns::Both);
            if self.stops.replace(true) == Some(false) {
                fail!(
                    Invalid,
                    "⟨preset=plates⟩ means ⟨stops⟩; for plates that wrap round, give ⟨states⟩ instead"
                );
            }
            self.needs_buttons =
                self.rule.is_none() && self.stencil.is_none() && self.stamp.is_none();
        }
        if let Some(names @ States(states)) = &self.states {
            names.check()?;
            if let Some(modulus) = self.modulus.filter(|&m| usize::from(m) != states.len()) {
                fail!(Invalid, "⟨states⟩ names {} states, but ⟨mod⟩ is {modulus}", states.len());
            }
            self.modulus = Some(states.len() as u8);
        }
        if let Some(modulus @ 0..2) = self.modulus {
            fail!(Invalid, "⟨mod={modulus}⟩ is out of range; the modulus is 2 to 255");
        }
        let is_hex = self.rule == Some(Rule::Hex);
        let clashes = [
            ("⟨stencil⟩", self.stencil.is_some(), "⟨rule⟩", self.rule.is_some()),
            ("⟨stencil⟩", self.stencil.is_some(), "⟨preset⟩", self.preset.is_some()),
            ("⟨stamp⟩", self.stamp.is_some(), "⟨rule⟩", self.rule.is_some()),
            ("⟨stamp⟩", self.stamp.is_some(), "⟨preset⟩", self.preset.is_some()),
            ("⟨stamp⟩", self.stamp.is_some(), "⟨stencil⟩", self.stencil.is_some()),
            ("⟨wrap⟩", self.wrap, "⟨rule=hex⟩", is_hex),
        ];
        let grid_only = [
            ("⟨preset⟩", self.preset.is_some()),
            ("⟨rule⟩", self.rule.is_some()),
            ("⟨stencil⟩", self.stencil.is_some()),
            ("⟨stamp⟩", self.stamp.is_some()),
            ("⟨wrap⟩", self.wrap),
            ("⟨shape⟩", self.shape.is_some()),
            ("⟨pressable⟩", self.pressable.is_some()),
        ];
        let wired = grid_only.map(|(flag, given)| (&*wired_by, self.wiring.is_some(), flag, given));
        // Each entry names two settings that exclude each other, with whether each was given.
        if let Some((a, _, b, _)) = clashes.into_iter().chain(wired).find(|c| c.1 && c.3) {
            fail!(Invalid, "{a} cannot be used with {b}; drop one of them");
        }
        if let Some(preset) = self.preset.take()
            && let Some((side, rule, modulus, wrap)) = preset.grid()
        {
            let square = [Size::Side(side), Size::Rectangle(side, side)];
            let fixed = [
                ("size", side.to_string(), self.size.is_some_and(|size| !square.contains(&size))),
                ("rule", rule.to_string(), self.rule.is_some_and(|given| given != rule)),
                ("mod", modulus.to_string(), self.modulus.is_some_and(|given| given != modulus)),
            ];
            if let Some((key, value, _)) = fixed.iter().find(|setting| setting.2) {
                fail!(Invalid, "⟨preset={preset}⟩ means ⟨{key}={value}⟩, but another was given");
            }
            let wrap = self.wrap || wrap;
            self = self.size(side).rule(rule).modulus(modulus).wrap(wrap);
        }
        if self.reach.is_some() && self.rule != Some(Rule::Ring) {
            fail!(Invalid, "⟨reach⟩ applies only to ⟨rule=ring⟩");
        }
        Ok(self)
    }

    /// The layout, or `None` if nothing fixes a size. The preset must already be expanded.
    pub(crate) fn layout(&self) -> Result<Option<Layout>> {
        if let Some(wiring) = &self.wiring {
            let len = wiring.cells;
            if len == 0 {
                fail!(Invalid, "the wiring has no cells");
            }
            if len > Wiring::MAX_CELLS {
                fail!(
                    TooLarge,
                    "the wiring has {len} cells, past the limit of {}",
                    Wiring::MAX_CELLS
                );
            }
            if self.size.is_some_and(|size| size.cells_of_a_list() != len) {
                let key = self.wired_by.unwrap_or("wiring");
                fail!(Invalid, "⟨size⟩ contradicts ⟨{key}⟩, which has {len} cells; drop ⟨size⟩");
            }
            return Ok(Some(wiring.layout()));
        }
        let Some(size) = self.size else { return Ok(None) };
        let (rows, cols) = match size {
            Size::Side(side) => (side, side),
            Size::Rectangle(rows, cols) => (rows, cols),
        };
        check_size(if self.rule == Some(Rule::Ring) { 1 } else { rows }, cols, MAX_PLACES)?;
        Ok(Some(match (self.rule, size) {
            (Some(Rule::Hex), Size::Side(side)) => Layout::Hex { side },
            (Some(Rule::Ring), Size::Side(len) | Size::Rectangle(1, len)) => Layout::List { len },
            (Some(Rule::Hex), _) => fail!(Invalid, "⟨size⟩ for ⟨rule=hex⟩ is one number, the side"),
            (Some(Rule::Ring), _) => {
                fail!(Invalid, "⟨size⟩ for ⟨rule=ring⟩ is the lamps, one number")
            }
            _ => Layout::Grid { rows, cols },
        }))
    }

    /// Works out what a press reaches, from the wiring, the stamp, the stencil or the rule.
    fn build_reach(&self, layout: Layout, wrap: bool) -> Result<Reach> {
        if let Some(wiring) = &self.wiring {
            for (button, terms) in wiring.buttons.iter().enumerate() {
                if let Some(cell) = terms.first_cell_out_of_range(wiring.cells) {
                    let last = wiring.cells - 1;
                    fail!(Invalid, "button {button} lists index {cell}, out of range 0 to {last}");
                }
            }
            return Ok(Reach::Wiring(Arc::clone(wiring)));
        }
        let (mut steps, rule) = match (&self.stamp, &self.stencil, self.rule.unwrap_or_default()) {
            (Some(stamp), ..) => (stamp.steps()?, None),
            (_, Some((cols, pattern)), _) => {
                let steps = steps::of_stencil(*cols, pattern)?;
                let rule = (steps == steps::of_rule(Rule::Plus)).then_some(Rule::Plus);
                (steps, rule)
            }
            (.., Rule::RowCol) => return Ok(Reach::RowCol),
            (.., Rule::Ring) => {
                let reach = self.reach.unwrap_or(1).min(layout.cols());
                (steps::of_ring(reach as isize), Some(Rule::Ring))
            }
            (.., rule) => (steps::of_rule(rule), Some(rule)),
        };
        if wrap {
            steps::wrap(
                if self.stamp.is_some() { "stamp" } else { "stencil" },
                &mut steps,
                layout,
            )?;
        }
        for step in steps.iter_mut().filter(|_| self.stops != Some(true)) {
            step.weight %= self.modulus.unwrap_or(2);
        }
        Ok(Reach::Steps { steps, rule })
    }
}

/// Gives a partial target a canonical form, so that equal puzzles compare equal. Cells that do not
/// count become 0, and a target in which every cell counts becomes a plain board.
fn canonical_target(target: Target, shape: Option<&Board>, layout: Layout) -> Result<Target> {
    let Target::Partial { values, counted } = target else { return Ok(target) };
    let cells = shape.map_or(layout.places() as u64, Board::sum);
    let counted =
        checked_mask("⟨target⟩", Some(counted), layout)?.map(|counted| masked(&counted, shape));
    Ok(match counted.filter(|counted| counted.sum() < cells) {
        Some(counted) if values.len() == counted.len() => {
            Target::Partial { values: masked(&values, Some(&counted)), counted }
        }
        _ => Target::Board(values),
    })
}

/// The values where a mask has 1, and 0 elsewhere.
fn masked(values: &Board, mask: Option<&Board>) -> Board {
    mask.map_or_else(
        || values.clone(),
        |mask| values.iter().zip(mask.iter()).map(|(a, b)| a * b).collect(),
    )
}

fn check_size(rows: usize, cols: usize, max_places: usize) -> Result<()> {
    if rows.min(cols) == 0 {
        fail!(Invalid, "the size must be at least 1");
    }
    if rows.max(cols) > MAX_SIDE {
        fail!(TooLarge, "a side of {} is past the limit of {MAX_SIDE}", rows.max(cols));
    }
    if rows.checked_mul(cols).is_none_or(|places| places > max_places) {
        fail!(TooLarge, "{rows}x{cols} is past this machine's limit of {max_places} cells");
    }
    Ok(())
}

/// Checks a mask's length and values. A mask of all ones becomes `None`.
fn checked_mask(flag: &str, mask: Option<Board>, layout: Layout) -> Result<Option<Board>> {
    let Some(mask) = mask else { return Ok(None) };
    if mask.len() != layout.places() {
        fail!(Invalid, "{flag} has {} cells, but the puzzle is {layout}", mask.len());
    }
    if mask.ceiling() > 1 {
        fail!(Invalid, "{flag} may hold only 0 and 1");
    }
    Ok((mask.sum() < mask.len() as u64).then_some(mask))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_32_bit_machine_names_its_own_limit() {
        let error = super::check_size(40_000, 40_000, u32::MAX as usize / 4).unwrap_err();
        assert_eq!(
            error.to_string(),
            "40000x40000 is past this machine's limit of 1073741823 cells"
        );
    }
}
