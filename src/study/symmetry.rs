//! Rotations and reflections of a board, and the orbits of its places.
//!
//! The isometries of a layout form a dihedral group. A [`Symmetry`] names a subgroup, and a board
//! has that symmetry if it is constant on each of the subgroup's [`Orbits`].

use crate::model::{Layout, fail, impl_names};
use crate::{Puzzle, Result};

/// The limit on places × rotations, which bounds the memory of the permutations.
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

    /// The members of its group other than the identity, each as (whether it mirrors, quarter
    /// turns).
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

/// How many rotations map a layout onto itself.
pub(super) fn rotation_order(layout: Layout) -> usize {
    match layout {
        Layout::Grid { rows, cols } if rows == cols => 4,
        Layout::Grid { .. } => 2,
        Layout::Hex { .. } => 6,
        Layout::List { len } => len,
    }
}

/// An optional left-to-right reflection, followed by `turns` of the layout's smallest rotation.
#[derive(Clone, Copy)]
pub(super) struct Isometry {
    layout: Layout,
    mirrors: bool,
    turns: usize,
}

impl Isometry {
    /// Every isometry of a layout, starting with the identity.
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

    /// Whether a property of places is invariant under it.
    pub(super) fn keeps<T: PartialEq>(self, of_place: impl Fn(usize) -> T) -> bool {
        (0..self.layout.places()).all(|place| of_place(place) == of_place(self.apply(place)))
    }
}

/// Fails if the puzzle has no geometry or is too large. The error blames `setting`.
pub(super) fn check_has_isometries(puzzle: &Puzzle, setting: &str, turns: usize) -> Result<()> {
    if puzzle.is_wiring() {
        fail!(Invalid, "a wiring has no rotations or mirror images; drop ⟨{setting}⟩");
    }
    if puzzle.places().saturating_mul(turns) > MAX_WORK {
        fail!(TooLarge, "this board is too large for ⟨{setting}⟩");
    }
    Ok(())
}

/// The orbits of the places under a symmetry. The default is the trivial group, in which each place
/// is its own orbit.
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

    /// The orbit of a place, with no repeats.
    pub(super) fn of(&self, place: usize) -> impl Iterator<Item = usize> + use<> {
        let mut all = [place; 4];
        for (image, isometry) in all[1..].iter_mut().zip(&self.0) {
            *image = isometry.apply(place);
        }
        (0..all.len()).filter(move |&at| !all[..at].contains(&all[at])).map(move |at| all[at])
    }

    /// The lowest place of this place's orbit.
    pub(super) fn representative(&self, place: usize) -> usize {
        self.of(place).fold(place, usize::min)
    }

    /// Makes a board symmetric, by giving each place the value of its representative.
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
