//! The enums that describe a puzzle: its rule, a preset, what counts as a move, and its target.

use crate::Board;
use crate::model::impl_names;

/// Which cells a press on a grid reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// The cell and its four neighbours.
    #[default]
    Plus,
    /// The cell and its four diagonal neighbours.
    X,
    /// The 3×3 block around the cell.
    Block,
    /// The whole row and column, the cell itself once.
    RowCol,
    /// The cell and its knight moves.
    Knight,
    /// The cell and its six neighbours, on a hexagon whose rows grow and then shrink.
    Hex,
    /// A circle of lamps: the lamp and [`reach`](crate::PuzzleBuilder::reach) more to each side.
    Ring,
}

impl Rule {
    pub(crate) const NAMES: [(&str, Self); 7] = [
        ("plus", Self::Plus),
        ("x", Self::X),
        ("block", Self::Block),
        ("rowcol", Self::RowCol),
        ("knight", Self::Knight),
        ("hex", Self::Hex),
        ("ring", Self::Ring),
    ];

    /// The (down, right) steps from a pressed cell to those it reaches, in reading order. Hex
    /// steps are on the hexagon sheared into a square. Empty for rules that depend on the size.
    pub(super) fn steps(self) -> Vec<(isize, isize)> {
        let reaches = |&(down, right): &(isize, isize)| {
            let (near, far) = (down.abs().min(right.abs()), down.abs().max(right.abs()));
            match self {
                Self::Plus => near + far <= 1,
                Self::X => near == far && far <= 1,
                Self::Block => far <= 1,
                Self::Knight => far == 0 || (near, far) == (1, 2),
                Self::Hex => far <= 1 && down * right >= 0,
                Self::RowCol | Self::Ring => false,
            }
        };
        (-2..=2).flat_map(|down| (-2..=2).map(move |right| (down, right))).filter(reaches).collect()
    }
}

impl_names!(Rule, "rule");

/// A well-known puzzle. All but [`Self::Plates`] fix the size, the rule and the modulus.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Preset {
    /// 3×3 dials, [`Rule::RowCol`], mod 4.
    Safe,
    /// The 5×5 toy.
    LightsOut,
    /// The 4×4 torus.
    Mini,
    /// 5×5, mod 3.
    LightsOut2000,
    /// 7×7, [`Rule::RowCol`], mod 4.
    AlienTiles,
    /// Linked plates: the states `1234567`, with [stops](crate::PuzzleBuilder::stops). It needs a wiring. Unless
    /// they are given, the target is `4` and the turns are [`Turns::Both`].
    Plates,
}

impl Preset {
    pub(crate) const NAMES: [(&str, Self); 6] = [
        ("safe", Self::Safe),
        ("lights-out", Self::LightsOut),
        ("mini", Self::Mini),
        ("lights-out-2000", Self::LightsOut2000),
        ("alien-tiles", Self::AlienTiles),
        ("plates", Self::Plates),
    ];

    /// The side, the rule, the modulus, and whether it wraps, if it is a grid.
    pub(super) fn grid(self) -> Option<(usize, Rule, u8, bool)> {
        Some(match self {
            Self::Safe => (3, Rule::RowCol, 4, false),
            Self::LightsOut => (5, Rule::Plus, 2, false),
            Self::Mini => (4, Rule::Plus, 2, true),
            Self::LightsOut2000 => (5, Rule::Plus, 3, false),
            Self::AlienTiles => (7, Rule::RowCol, 4, false),
            Self::Plates => return None,
        })
    }
}

impl_names!(Preset, "preset");

/// What one move is. An answer counts moves.
///
/// Whichever it is, presses are given as how far forward each button ends up, from 0 to the modulus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Turns {
    /// One press.
    #[default]
    Up,
    /// One press, forwards or backwards.
    Both,
    /// One button turned by any amount.
    Any,
}

impl Turns {
    pub(crate) const NAMES: [(&str, Self); 3] =
        [("up", Self::Up), ("both", Self::Both), ("any", Self::Any)];
}

impl_names!(Turns, "way of turning");

/// The state to reach.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Every cell at this value.
    Value(u8),
    /// This board.
    Board(Board),
    /// Every cell at any one value, whichever is cheapest.
    Uniform,
    /// Some cells at given values. Any value will do in the others.
    Partial {
        /// The values to reach.
        values: Board,
        /// A mask of the cells that must reach them.
        counted: Board,
    },
}

impl Default for Target {
    fn default() -> Self {
        Self::Value(0)
    }
}
