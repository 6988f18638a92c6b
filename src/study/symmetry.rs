//! Rotations and mirror images of a board.

use crate::model::{Layout, fail, impl_names};
use crate::{Puzzle, Result};

/// The most places, times the turns that are compared.
pub(super) const MAX_WORK: usize = 1 << 24;

/// A way in which a board can look like itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// Mirrored left to right.
    Mirror,
    /// Mirrored left to right, and top to bottom.
    BothAxes,
    /// Turned by half a circle.
    HalfTurn,
    /// Turned by a quarter of a circle.
    QuarterTurn,
}

impl Symmetry {
    /// The name of each symmetry, as it is parsed and displayed.
    pub fn names() -> impl Iterator<Item = &'static str> {
        Self::NAMES.into_iter().map(|(name, _)| name)
    }

    const NAMES: [(&str, Self); 4] = [
        ("mirror", Self::Mirror),
        ("both-axes", Self::BothAxes),
        ("half-turn", Self::HalfTurn),
        ("quarter-turn", Self::QuarterTurn),
    ];

    /// Its motions, less the one that moves nothing: whether each mirrors, and its quarter turns.
    fn isometries(self) -> &'static [(bool, usize)] {
        match self {
            Self::Mirror => &[(true, 0)],
            Self::BothAxes => &[(true, 0), (false, 2), (true, 2)],
            Self::HalfTurn => &[(false, 2)],
            Self::QuarterTurn => &[(false, 1), (false, 2), (false, 3)],
        }
    }
}

impl_names!(Symmetry, "symmetry");

/// How many of a layout's smallest turns make a full circle.
pub(super) fn rotation_order(layout: Layout) -> usize {
    match layout {
        Layout::Grid { rows, cols } if rows == cols => 4,
        Layout::Grid { .. } => 2,
        Layout::Hex { .. } => 6,
        Layout::List { len } => len,
    }
}

/// Perhaps a mirroring from left to right, and then some of the layout's smallest turns.
#[derive(Clone, Copy)]
pub(super) struct Isometry {
    layout: Layout,
    mirrors: bool,
    turns: usize,
}

impl Isometry {
    /// Every one of a layout, starting with that which moves nothing.
    pub(super) fn all(layout: Layout) -> impl Iterator<Item = Self> {
        (0..rotation_order(layout))
            .flat_map(move |turns| [false, true].map(|mirrors| Self { layout, mirrors, turns }))
    }

    /// Where a place goes.
    pub(super) fn apply(self, mut place: usize) -> usize {
        let layout = self.layout;
        if self.mirrors {
            let row = layout.row(layout.position(place).0);
            place = row.start + row.end - 1 - place;
        }
        if let Layout::List { len } = layout {
            return (place + self.turns) % len;
        }
        let turn = |(row, col): (usize, usize), _| match layout {
            Layout::Hex { side } => (row + side - 1 - col, row),
            _ if rotation_order(layout) == 4 => (col, layout.rows() - 1 - row),
            _ => (layout.rows() - 1 - row, layout.cols() - 1 - col),
        };
        let (row, col) = (0..self.turns).fold(layout.position(place), turn);
        layout.place(row, col).expect("a turn maps the layout onto itself")
    }

    /// Whether each place is like the one that it goes to.
    pub(super) fn keeps<T: PartialEq>(self, of_place: impl Fn(usize) -> T) -> bool {
        (0..self.layout.places()).all(|place| of_place(place) == of_place(self.apply(place)))
    }
}

pub(super) fn check_has_isometries(puzzle: &Puzzle, setting: &str, turns: usize) -> Result<()> {
    if puzzle.is_wiring() {
        fail!(Invalid, "a wiring has no rotations or mirror images; drop ⟨{setting}⟩");
    }
    if puzzle.places().saturating_mul(turns) > MAX_WORK {
        fail!(TooLarge, "this board is too large for ⟨{setting}⟩");
    }
    Ok(())
}

/// The sets of places that a symmetry makes alike. By default, each place is alone.
#[derive(Clone, Default)]
pub(super) struct Orbits(Vec<Isometry>);

impl Orbits {
    /// Fails if no board of the puzzle can have the symmetry.
    pub(super) fn new(puzzle: &Puzzle, symmetry: Symmetry) -> Result<Self> {
        check_has_isometries(puzzle, "symmetry", 4)?;
        let layout = puzzle.layout();
        let mut isometries = Vec::new();
        for &(mirrors, quarters) in symmetry.isometries() {
            let quartered = quarters * rotation_order(layout);
            if !quartered.is_multiple_of(4) {
                fail!(Impossible, "the board is {layout}, which cannot have {symmetry} symmetry");
            }
            let isometry = Isometry { layout, mirrors, turns: quartered / 4 };
            if !isometry.keeps(|place| puzzle.has_cell(place)) {
                fail!(Impossible, "the board's holes do not have {symmetry} symmetry");
            }
            isometries.push(isometry);
        }
        Ok(Self(isometries))
    }

    /// A place and those like it, each once.
    pub(super) fn of(&self, place: usize) -> impl Iterator<Item = usize> + use<> {
        let mut all = [place; 4];
        for (image, isometry) in all[1..].iter_mut().zip(&self.0) {
            *image = isometry.apply(place);
        }
        (0..all.len()).filter(move |&at| !all[..at].contains(&all[at])).map(move |at| all[at])
    }

    /// The first of the places like this one.
    pub(super) fn representative(&self, place: usize) -> usize {
        self.of(place).fold(place, usize::min)
    }

    /// Gives every place its leader's value.
    pub(super) fn spread(&self, cells: &[u8]) -> Vec<u8> {
        (0..cells.len()).map(|place| cells[self.representative(place)]).collect()
    }

    /// Whether the rules have the symmetry too, so that symmetric presses keep a board symmetric.
    pub(super) fn preserve_rules(&self, puzzle: &Puzzle) -> bool {
        let aim = puzzle.solved_board();
        let role = |place: usize| (puzzle.has_button(place), puzzle.counts(place), aim.at(place));
        let keeps_reach = |isometry: Isometry, slot: usize| {
            let mut moved = puzzle.reached(slot);
            moved.iter_mut().for_each(|(place, _)| *place = isometry.apply(*place));
            moved.sort_unstable();
            moved == puzzle.reached(isometry.apply(slot))
        };
        // Every named rule has all the symmetries of its layout.
        let is_named = puzzle.rule().is_some();
        self.0.iter().all(|&isometry| {
            isometry.keeps(role)
                && (is_named || puzzle.button_slots().all(|slot| keeps_reach(isometry, slot)))
        })
    }
}
