//! The one table of settings. Flags, help, completions, JSON keys in and out, and
//! [`Settings`](super::Settings) all come from it.

use crate::model::{Button, Layout, Reach, choose, excerpt};
use crate::{Board, Error, Preset, Puzzle, PuzzleBuilder, Result, Rule, Target, Turns, Wiring};

/// One setting, for a front end to make its flags or its help from.
#[non_exhaustive]
pub struct Setting {
    /// Its name, as a flag and as a JSON key.
    pub key: &'static str,
    /// The kind of value that it takes.
    pub takes: Takes,
    /// What it does, in a line.
    pub help: &'static str,
    /// The part of a puzzle that it describes.
    pub(super) aspect: Aspect,
    /// When it is a JSON key, it overrides every flag with one of these aspects.
    pub(super) replaces: &'static [Aspect],
    /// How its text is parsed.
    pub(crate) read: Read,
    /// Its value for a puzzle, or `None` if it need not be written.
    pub(crate) value: fn(&Puzzle) -> Option<Value<'_>>,
}

impl std::fmt::Debug for Setting {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Setting").field("key", &self.key).finish_non_exhaustive()
    }
}

impl Setting {
    /// Every setting, in the order that they are listed.
    pub fn all() -> &'static [Self] {
        TABLE
    }

    pub(crate) fn named(key: &str) -> Result<&'static Self> {
        let keys: Vec<_> = TABLE.iter().map(|setting| (setting.key, setting)).collect();
        choose("setting", key, &keys)
    }
}

/// The kind of value, with what help calls it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Takes {
    /// `true` or `false`; as a flag, nothing.
    Switch,
    /// One of these names.
    Choice(fn() -> Vec<&'static str>),
    /// A short value, such as a number.
    Word(&'static str),
    /// Any characters at all. In JSON, a list stands for its items with commas between.
    Symbols(&'static str),
    /// Text that may be long enough to keep in a file.
    Text(&'static str),
    /// It is a JSON key, and no flag.
    Json,
}

/// The parts of a puzzle that settings describe. They decide which flags a JSON key overrides.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Aspect {
    Geometry,
    Reach,
    Modulus,
    Other,
}

/// How a setting's text is parsed. A `Word` carries its own parser, and [`text`](crate::text) has
/// those of the others.
#[derive(Clone, Copy)]
pub(crate) enum Read {
    Word(fn(&mut PuzzleBuilder, &str) -> Result<()>),
    Size,
    /// Rows of digits, and their width.
    Pattern(fn(PuzzleBuilder, usize, Board) -> PuzzleBuilder),
    Costs,
    States,
    Lit,
    Buttons(Notation),
    Mask(fn(&mut PuzzleBuilder, Board)),
    Target,
}

/// The formats in which a wiring can be typed.
#[derive(Clone, Copy)]
pub(crate) enum Notation {
    Names,
    Indices,
    Matrix,
    Equations,
    Graph,
}

/// The value of a setting. Boards can be huge, so they are not copied.
pub(crate) enum Value<'a> {
    Plain(serde_json::Value),
    Mask(&'a Board),
    Costs(&'a [u32]),
    /// A state with `?` where a cell does not count.
    Target(&'a Board),
    Lists(&'a Wiring),
    Matrix(&'a Wiring),
}

/// Whether a wiring can be written as lists of indices: every step must be 1, and the lists must
/// not look like the rows of a matrix.
fn fits_lists(wiring: &Wiring) -> bool {
    wiring.buttons.iter().flat_map(Button::terms).all(|term| term.steps == 1)
        && wiring.width_as_matrix().is_none()
}

fn plain(value: impl Into<serde_json::Value>) -> Option<Value<'static>> {
    Some(Value::Plain(value.into()))
}

/// Parses a word, or says what was expected.
fn parsed<T: std::str::FromStr>(text: &str, expected: &str) -> Result<T> {
    text.parse().map_err(|_| Error::invalid(format!("`{}` is not {expected}", excerpt(text))))
}

/// The defaults for the fields that a row of the table omits.
const DEFAULTS: Setting = Setting {
    key: "",
    takes: Takes::Json,
    help: "",
    aspect: Aspect::Other,
    replaces: &[],
    read: Read::Word(|_, _| Ok(())),
    value: |_| None,
};

/// Every setting, in the order in which they are parsed, listed and written.
pub(crate) const TABLE: &[Setting] = &[
    Setting {
        key: "preset",
        takes: Takes::Choice(|| Preset::NAMES.map(|(name, _)| name).into()),
        help: "A well-known puzzle. plates is --states 1234567 --target 4 --turns both --stops, for your own wiring",
        aspect: Aspect::Geometry,
        replaces: &[Aspect::Geometry, Aspect::Reach, Aspect::Modulus],
        read: Read::Word(|to, text| text.parse().map(|preset| to.preset = Some(preset))),
        ..DEFAULTS
    },
    Setting {
        key: "size",
        takes: Takes::Word("RxC"),
        help: "Rows and columns, as RxC or N. For hex, the side; for ring, the lamps",
        aspect: Aspect::Geometry,
        read: Read::Size,
        value: |puzzle| match puzzle.layout() {
            _ if puzzle.wiring().is_some() => None,
            Layout::Grid { rows, cols } => plain(format!("{rows}x{cols}")),
            Layout::Hex { side } | Layout::List { len: side } => plain(side),
        },
        ..DEFAULTS
    },
    Setting {
        key: "rule",
        takes: Takes::Choice(|| Rule::NAMES.map(|(name, _)| name).into()),
        help: "Which cells a press reaches [default: plus]",
        aspect: Aspect::Reach,
        replaces: &[Aspect::Reach],
        read: Read::Word(|to, text| text.parse().map(|rule| to.rule = Some(rule))),
        value: |puzzle| plain(puzzle.rule()?.to_string()),
    },
    Setting {
        key: "reach",
        takes: Takes::Word("K"),
        help: "For a ring: the lamps that a press reaches to each side [default: 1]",
        aspect: Aspect::Reach,
        read: Read::Word(|to, text| {
            parsed(text, "a count of lamps").map(|reach| to.reach = Some(reach))
        }),
        value: |puzzle| match &puzzle.0.reach {
            Reach::Steps { steps, rule: Some(Rule::Ring) } => plain(steps.len() / 2),
            _ => None,
        },
        ..DEFAULTS
    },
    Setting {
        key: "stencil",
        takes: Takes::Text("ROWS"),
        help: "Any pattern with odd sides, centred on the pressed cell, such as 010/111/010. A digit is that many steps",
        aspect: Aspect::Reach,
        replaces: &[Aspect::Reach],
        read: Read::Pattern(PuzzleBuilder::stencil),
        value: |puzzle| plain(puzzle.stencil()?),
    },
    Setting {
        key: "stamp",
        takes: Takes::Text("ROWS"),
        help: "A pattern of any size, such as 11/11, with a button wherever it fits, named by its top left corner. A digit is that many steps",
        aspect: Aspect::Reach,
        replaces: &[Aspect::Reach],
        read: Read::Pattern(PuzzleBuilder::stamp),
        value: |puzzle| plain(puzzle.0.stamp.as_ref()?.to_string()),
    },
    Setting {
        key: "wiring",
        takes: Takes::Text("TEXT"),
        help: "Buttons parted by `;`. `B: A -C 2*D` turns A, C backwards and D twice; `B->(A,C)` turns B too. Or lists of indices, [[0,1],[1,2]]",
        aspect: Aspect::Reach,
        replaces: &[Aspect::Geometry, Aspect::Reach],
        read: Read::Buttons(Notation::Names),
        ..DEFAULTS
    },
    Setting {
        key: "buttons",
        aspect: Aspect::Reach,
        replaces: &[Aspect::Geometry, Aspect::Reach],
        read: Read::Buttons(Notation::Indices),
        value: |puzzle| puzzle.wiring().filter(|wiring| fits_lists(wiring)).map(Value::Lists),
        ..DEFAULTS
    },
    Setting {
        key: "matrix",
        takes: Takes::Text("ROWS"),
        help: "A row for each button and a column for each cell, of signed steps, such as '1 -1 0; 0 2 1'",
        aspect: Aspect::Reach,
        replaces: &[Aspect::Geometry, Aspect::Reach],
        read: Read::Buttons(Notation::Matrix),
        value: |puzzle| puzzle.wiring().filter(|wiring| !fits_lists(wiring)).map(Value::Matrix),
    },
    Setting {
        key: "equations",
        takes: Takes::Text("ROWS"),
        help: "The matrix A of Ax = b: a row for each cell and a column for each button. The same buttons are '1 0; -1 2; 0 1'",
        aspect: Aspect::Reach,
        replaces: &[Aspect::Geometry, Aspect::Reach],
        read: Read::Buttons(Notation::Equations),
        ..DEFAULTS
    },
    Setting {
        key: "graph",
        takes: Takes::Text("EDGES"),
        help: "An edge a line, or parted by `;`. A press turns a vertex and its neighbours",
        aspect: Aspect::Reach,
        replaces: &[Aspect::Geometry, Aspect::Reach],
        read: Read::Buttons(Notation::Graph),
        ..DEFAULTS
    },
    Setting {
        key: "wrap",
        takes: Takes::Switch,
        help: "Join opposite edges into a torus",
        aspect: Aspect::Geometry,
        read: Read::Word(|to, text| parsed(text, "true or false").map(|wrap| to.wrap = wrap)),
        value: |puzzle| plain((puzzle.0.wrap && !puzzle.is_list()).then_some(true)?),
        ..DEFAULTS
    },
    Setting {
        key: "mod",
        takes: Takes::Word("M"),
        help: "The number of states, 2 to 255 [default: 2]",
        aspect: Aspect::Modulus,
        replaces: &[Aspect::Modulus],
        read: Read::Word(|to, text| {
            parsed(text, "a modulus from 2 to 255").map(|modulus| to.modulus = Some(modulus))
        }),
        value: |puzzle| plain(puzzle.modulus()),
    },
    Setting {
        key: "turns",
        takes: Takes::Choice(|| Turns::NAMES.map(|(name, _)| name).into()),
        help: "What one move is. up: a press. both: a press either way. any: a button turned by any amount [default: up]",
        read: Read::Word(|to, text| text.parse().map(|turns| to.turns = Some(turns))),
        value: |puzzle| {
            plain(Some(puzzle.turns()).filter(|&turns| turns != Turns::Up)?.to_string())
        },
        ..DEFAULTS
    },
    Setting {
        key: "stops",
        takes: Takes::Switch,
        help: "Dials do not wrap round: a move that would take one past either end is illegal, and the answer is in order",
        read: Read::Word(|to, text| {
            parsed(text, "true or false").map(|stops| to.stops = Some(stops))
        }),
        value: |puzzle| plain(puzzle.has_stops().then_some(true)?),
        ..DEFAULTS
    },
    Setting {
        key: "costs",
        takes: Takes::Text("ROWS"),
        help: "What one move of each button costs, from 0 to 10^9, such as '1 9 5/2 2 0'. The answer is the least total cost",
        read: Read::Costs,
        value: |puzzle| puzzle.costs().map(Value::Costs),
        ..DEFAULTS
    },
    Setting {
        key: "states",
        takes: Takes::Symbols("SYMBOLS"),
        help: "The symbols of states 0, 1, ..., such as NESW, or words or numbers such as red,green,blue. Sets the modulus",
        replaces: &[Aspect::Modulus],
        read: Read::States,
        value: |puzzle| plain(puzzle.0.states.as_ref()?.to_string()),
        ..DEFAULTS
    },
    Setting {
        key: "on",
        takes: Takes::Symbols("CHARS"),
        help: "The lit symbols, where the text does not settle it",
        read: Read::Lit,
        ..DEFAULTS
    },
    Setting {
        key: "shape",
        takes: Takes::Text("MASK"),
        help: "A board of 0 and 1: which cells exist",
        aspect: Aspect::Geometry,
        read: Read::Mask(|to, mask| to.shape = Some(mask)),
        value: |puzzle| puzzle.0.shape.as_ref().map(Value::Mask),
        ..DEFAULTS
    },
    Setting {
        key: "pressable",
        takes: Takes::Text("MASK"),
        help: "A board of 0 and 1: which cells have a button",
        aspect: Aspect::Geometry,
        read: Read::Mask(|to, mask| to.pressable = Some(mask)),
        value: |puzzle| puzzle.explicit_pressable().map(Value::Mask),
        ..DEFAULTS
    },
    Setting {
        key: "target",
        takes: Takes::Text("T"),
        help: "One value for all cells, a board with ? where any value will do, or `uniform` for any one value [default: 0]",
        read: Read::Target,
        value: |puzzle| match puzzle.target() {
            Target::Value(0) => None,
            Target::Value(value) if puzzle.0.states.is_none() => plain(*value),
            Target::Value(value) => plain(puzzle.symbol(*value)),
            Target::Uniform => plain("uniform"),
            Target::Board(values) | Target::Partial { values, .. } => Some(Value::Target(values)),
        },
        ..DEFAULTS
    },
    Setting {
        key: "ignore-keys",
        takes: Takes::Symbols("KEYS"),
        help: "JSON keys that are the game's own, such as id,tier. Other unknown keys are errors",
        ..DEFAULTS
    },
];
