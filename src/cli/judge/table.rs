//! The table of supported judges.
//!
//! To add a judge, add an entry here. `judge`, `stress`, `bench` and `generate` all work from it.

use crate::{PuzzleBuilder, Rule, Target};

/// How an input gives the size of a board.
#[derive(Clone, Copy, PartialEq)]
pub enum Sizing {
    /// The input has no size, and every board has these rows and columns.
    Fixed(usize, usize),
    /// A line gives the side of a square, between these limits.
    Square(usize, usize),
    /// A line gives the rows and the columns, each up to this limit.
    Rectangle(usize),
    /// A line gives the length of a single row, between these limits. The row to reach follows the
    /// board.
    Row(usize, usize),
    /// A line `[.##.] (3) (1,3) {…}` holds the lights to reach from dark, and the buttons.
    Machine,
}

/// How an input delimits its boards.
#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    /// Exactly one board.
    One,
    /// A line with the number of boards, and then the boards.
    Counted,
    /// A name above each, until the name `end`. Answers repeat the name.
    Named,
    /// Boards until the end of the input.
    All,
}

/// What the judge expects as output.
#[derive(Clone, Copy, PartialEq)]
pub enum Reply {
    /// The minimum of each board.
    Minimum,
    /// The grid of presses. Of the shortest solutions, it is the lexicographically first.
    Presses,
    /// The same, below `PUZZLE #1` and so on.
    NumberedPresses,
    /// The sum of the minima.
    Sum,
    /// The sum of the fewest presses that take each machine's counters to the values in its braces.
    CounterSum,
}

impl Reply {
    pub fn has_presses(self) -> bool {
        matches!(self, Self::Presses | Self::NumberedPresses)
    }
}

pub struct Judge {
    pub names: &'static [&'static str],
    pub about: &'static str,
    /// Sets the puzzle's rules, apart from its size.
    pub rules: fn(PuzzleBuilder) -> PuzzleBuilder,
    pub sizing: Sizing,
    pub framing: Framing,
    /// The judge's stated limits on an input, if any. `douse judge` accepts more, with a note.
    pub max_boards: Option<usize>,
    pub max_name_len: Option<usize>,
    /// The symbols of states 0, 1, …, and what stands between cells.
    pub symbols: &'static str,
    pub gap: &'static str,
    pub reply: Reply,
    /// What to print for an unsolvable board. `None` if the judge promises that there are none.
    pub unsolvable: Option<&'static str>,
}

const LIGHTS: Judge = Judge {
    names: &["boj-14939"],
    about: "10x10 Lights Out, O on and # off",
    rules: |plain| plain,
    sizing: Sizing::Fixed(10, 10),
    framing: Framing::One,
    max_boards: None,
    max_name_len: None,
    symbols: "#O",
    gap: "",
    reply: Reply::Minimum,
    unsolvable: Some("-1"),
};

const DIGITS: Judge = Judge { symbols: "01", gap: " ", ..LIGHTS };

const MACHINES: Judge = Judge {
    names: &["aoc-2025-10"],
    about: "Advent of Code 2025, day 10, part 1",
    sizing: Sizing::Machine,
    framing: Framing::All,
    symbols: ".#",
    reply: Reply::Sum,
    unsolvable: None,
    ..LIGHTS
};

pub const JUDGES: &[Judge] = &[
    LIGHTS,
    Judge {
        names: &["boj-14927"],
        about: "N, then NxN lights as 0 and 1",
        sizing: Sizing::Square(2, 18),
        ..DIGITS
    },
    Judge {
        names: &["boj-24778", "kattis-safe"],
        about: "Cracking the Safe: 3x3 dials, mod 4",
        rules: |plain| plain.rule(Rule::RowCol).modulus(4),
        sizing: Sizing::Fixed(3, 3),
        symbols: "0123",
        ..DIGITS
    },
    Judge {
        names: &["boj-10472", "kattis-flipfive"],
        about: "Flip Five: a count, then 3x3 boards of * and .",
        sizing: Sizing::Fixed(3, 3),
        framing: Framing::Counted,
        max_boards: Some(50),
        symbols: ".*",
        ..LIGHTS
    },
    Judge {
        names: &["uva-10309"],
        about: "Turn the Lights Off: named 10x10 boards",
        framing: Framing::Named,
        max_name_len: Some(100),
        ..LIGHTS
    },
    Judge {
        names: &["poj-3279"],
        about: "Fliptile: prints the grid of presses",
        sizing: Sizing::Rectangle(15),
        reply: Reply::Presses,
        unsolvable: Some("IMPOSSIBLE"),
        ..DIGITS
    },
    Judge {
        names: &["poj-1753"],
        about: "Flip Game: 4x4 of b and w, either colour wins",
        rules: |plain| plain.target(Target::Uniform),
        sizing: Sizing::Fixed(4, 4),
        symbols: "wb",
        unsolvable: Some("Impossible"),
        ..LIGHTS
    },
    MACHINES,
    Judge {
        names: &["aoc-2025-10-2"],
        about: "Advent of Code 2025, day 10, part 2: counters",
        reply: Reply::CounterSum,
        ..MACHINES
    },
    Judge {
        names: &["poj-1222"],
        about: "Extended Lights Out: a count, then 5x6 boards; prints the presses",
        sizing: Sizing::Fixed(5, 6),
        framing: Framing::Counted,
        reply: Reply::NumberedPresses,
        unsolvable: None,
        ..DIGITS
    },
    Judge {
        names: &["poj-1681"],
        about: "Painter's Problem: a count, then N and NxN of w and y",
        sizing: Sizing::Square(1, 15),
        framing: Framing::Counted,
        max_boards: Some(20),
        symbols: "yw",
        unsolvable: Some("inf"),
        ..LIGHTS
    },
    Judge {
        names: &["boj-2138"],
        about: "N, then a row of bulbs and the row to reach",
        sizing: Sizing::Row(2, 100_000),
        gap: "",
        ..DIGITS
    },
];
