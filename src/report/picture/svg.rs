//! Draws an answer as an SVG, with a caption and labels, for boards of ordinary size.

use std::f64::consts::TAU;
use std::fmt::Write as _;
use std::io::Write;

use unicode_width::UnicodeWidthStr;

use super::palette::{BACK, Colour, DARK, LIT, Overlay, PAPER, PRESS, WITNESS, blend};
use crate::model::printable;
use crate::model::{Entry, Layout, fail};
use crate::report::explain::{describe_cost, describe_wrong_cells};
use crate::{Answer, Count, Puzzle, Result, Rule, Turns};

/// The most cells and buttons of a drawing.
const MAX_CELLS: usize = 250 * 250;
/// The least distance between the centres of cells.
const PITCH: f64 = 48.0;
/// The height of a line of text.
const LINE_HEIGHT: f64 = 22.0;
/// An upper estimate of a character's width, since the font is not known.
const CHAR_WIDTH: f64 = 8.5;
/// A wiring has this many cells in a row, unless it was typed as a rectangle.
const ITEMS_PER_ROW: usize = 16;

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Escapes a user's text for XML, and drops the characters that XML forbids.
fn escape(text: &str) -> String {
    let safe = |c: char| match c {
        '<' | '>' | '&' | '"' | '\'' => format!("&#{};", u32::from(c)),
        '\u{fffe}' | '\u{ffff}' => " ".into(),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    printable(&text.chars().map(safe).collect::<String>())
}

/// The SVG elements so far, and their bounding box.
#[derive(Default)]
struct Canvas {
    body: String,
    width: f64,
    height: f64,
}

impl Canvas {
    fn add(&mut self, shape: std::fmt::Arguments, (right, bottom): (f64, f64)) {
        writeln!(self.body, "{shape}").expect("writing to a string cannot fail");
        (self.width, self.height) = (self.width.max(right), self.height.max(bottom));
    }

    /// A line of text below everything so far.
    fn line(&mut self, text: &str) {
        let y = self.height + LINE_HEIGHT;
        let right = 2.0 + CHAR_WIDTH * text.width() as f64;
        let style = "text-anchor=\"start\"";
        self.add(
            format_args!("<text x=\"2\" y=\"{}\" {style}>{}</text>", y - 6.0, escape(text)),
            (right, y + 4.0),
        );
    }

    fn label(&mut self, (x, y): (f64, f64), colour: Colour, text: &str) {
        let width = text.width();
        let fill = hex(colour);
        let text = escape(text);
        self.add(
            format_args!("<text x=\"{x:.1}\" y=\"{:.1}\" fill=\"{fill}\">{text}</text>", y + 5.0),
            (x + CHAR_WIDTH * width as f64 / 2.0, y + 12.0),
        );
    }

    /// A square with rounded corners.
    fn tile(&mut self, (x, y): (f64, f64), half: f64, corner: f64, style: &str) {
        let (left, up) = (x - half, y - half);
        let side = 2.0 * half;
        self.add(
            format_args!("<rect x=\"{left:.1}\" y=\"{up:.1}\" width=\"{side}\" height=\"{side}\" rx=\"{corner}\" {style}/>"),
            (x + half + 2.0, y + half + 2.0),
        );
    }

    /// A disc with a number on it.
    fn mark(&mut self, (x, y): (f64, f64), radius: f64, colour: Colour, text: &str) {
        let style = format!("fill=\"{}\" stroke=\"#fff\" stroke-width=\"2\"", hex(colour));
        self.add(
            format_args!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius}\" {style}/>"),
            (x + radius, y + radius),
        );
        if !text.is_empty() {
            self.label((x, y), PAPER, text);
        }
    }
}

/// Works out the coordinates of each cell.
struct Arrangement<'a> {
    puzzle: &'a Puzzle,
    top: f64,
    /// The distance between the cells of a grid.
    pitch: f64,
    /// The distance between the items of a list, which must leave room for their names.
    step: f64,
    /// The items in each row of a list.
    fold: usize,
}

impl<'a> Arrangement<'a> {
    fn new(entry: &'a Entry, top: f64) -> Self {
        let puzzle = &entry.puzzle;
        let room = |widest: Option<usize>| CHAR_WIDTH * (widest.unwrap_or(0) + 1) as f64;
        let states = (0..puzzle.modulus()).map(|value| puzzle.symbol(value).width());
        // A word shares its cell with a mark.
        let pitch = PITCH.max(room(states.max()) + PITCH / 4.0);
        let cells = (0..puzzle.places()).map(|at| puzzle.cell_name(at));
        let names = cells.chain((0..puzzle.slots()).map(|at| puzzle.button_name(at)));
        let step = pitch.max(room(names.map(|name| name.width()).max()));
        Self { puzzle, top, pitch, step, fold: entry.columns.unwrap_or(ITEMS_PER_ROW).max(1) }
    }

    /// The centre of an item in a list that starts at `top`, with `fold` items in a row.
    fn in_list(&self, top: f64, index: usize, fold: usize) -> (f64, f64) {
        let row = (index / fold) as f64;
        (
            self.step * ((index % fold) as f64 + 0.5),
            top + (self.pitch + LINE_HEIGHT) * row + self.pitch / 2.0,
        )
    }

    /// The centre of a lamp of a ring, clockwise from the top, and that of its name outside.
    fn on_ring(&self, place: usize) -> [(f64, f64); 2] {
        let lamps = self.puzzle.places() as f64;
        let radius = (self.step + 6.0) / 2.0 / (TAU / 2.0 / lamps.max(3.0)).sin();
        let outside = radius + self.pitch / 2.0 + self.step / 2.5;
        let centre = outside + self.step / 2.0;
        let (sin, cos) = (TAU * place as f64 / lamps).sin_cos();
        [radius, outside]
            .map(|distance| (centre + distance * sin, self.top + centre - distance * cos))
    }

    /// The centre of a cell, and that of its name if it is given one.
    fn place(&self, place: usize) -> ((f64, f64), Option<(f64, f64)>) {
        let layout = self.puzzle.layout();
        if self.puzzle.rule() == Some(Rule::Ring) {
            let [cell, name] = self.on_ring(place);
            return (cell, Some(name));
        }
        if self.puzzle.is_list() {
            let (x, y) = self.in_list(self.top, place, self.fold);
            return ((x, y), Some((x, y + self.pitch / 2.0 + 10.0)));
        }
        let (row, _) = layout.position(place);
        let places = layout.row(row);
        let col = (place - places.start) as f64 + (layout.cols() - places.len()) as f64 / 2.0;
        let squeeze = if let Layout::Hex { .. } = layout { 0.875 } else { 1.0 };
        ((self.pitch * (col + 0.5), self.top + self.pitch * (squeeze * row as f64 + 0.5)), None)
    }
}

/// The colour of a press, and its amount as it is written on it.
fn press_style(puzzle: &Puzzle, amount: u8) -> (Colour, String) {
    match (puzzle.signed(amount), puzzle.turns()) {
        (back @ ..0, _) => (BACK, format!("−{}", -back)),
        (_, Turns::Both | Turns::Any) if puzzle.modulus() > 2 => (PRESS, format!("+{amount}")),
        _ if puzzle.is_wiring() => (PRESS, format!("{amount}×")),
        _ if puzzle.modulus() == 2 => (PRESS, String::new()),
        _ => (PRESS, amount.to_string()),
    }
}

fn draw_caption(canvas: &mut Canvas, entry: &Entry, answer: &Answer, overlay: &Overlay) {
    let puzzle = &entry.puzzle;
    entry.name.iter().for_each(|name| canvas.line(name));
    if let Some(left) = answer.left().and_then(Count::presses).filter(|&left| left > 0) {
        canvas.line(&format!("No solution: {}.", describe_wrong_cells(left)));
    }
    let least = if puzzle.costs().is_some() { "least" } else { "fewest" };
    canvas.line(&answer.solution().map_or("No solution".into(), |solution| {
        let spent = describe_cost(puzzle, solution.count(), solution.cost())
            .replacen("a cost", "A cost", 1);
        match answer.minimum() {
            Some(1) if puzzle.costs().is_none() => spent,
            Some(_) => format!("{spent}, the {least}"),
            None => format!("{spent}, not proved the {least}"),
        }
    }));
    if overlay.is_witness && !overlay.is_empty() {
        canvas.line("The dashed cells are the proof, not presses:");
        canvas.line(&match puzzle.modulus() {
            2 => "every press flips an even number of them.".into(),
            modulus => format!("no press changes their weighted sum mod {modulus}."),
        });
    }
    if !puzzle.free_cells().is_empty() {
        canvas.line("Any value will do in a cell with a ?.");
    }
}

fn draw_cell(
    canvas: &mut Canvas,
    entry: &Entry,
    overlay: &Overlay,
    arrangement: &Arrangement,
    place: usize,
) {
    let puzzle = &entry.puzzle;
    let ((x, y), name) = arrangement.place(place);
    let value = entry.board.at(place);
    let last = puzzle.modulus() - 1;
    let ink = if value > last / 2 { DARK } else { PAPER };
    let half = arrangement.pitch / 2.0 - 2.0;
    let corner = if let Layout::Grid { .. } = puzzle.layout() { 7.0 } else { half };
    canvas.tile((x, y), half, corner, &format!("fill=\"{}\"", hex(blend(DARK, LIT, value, last))));

    let mark = if overlay.is_witness || !puzzle.is_wiring() { overlay.at(place) } else { 0 };
    // If a cell shows both a value and a mark, they move to opposite corners.
    let is_written = last > 1 || puzzle.0.states.is_some();
    let shift = if is_written && mark > 0 { 9.0 } else { 0.0 };
    if is_written {
        let symbol = puzzle.symbol(value);
        canvas.label(
            (if symbol.width() > 2 { x } else { x - shift }, y - 0.75 * shift),
            ink,
            &symbol,
        );
    }
    if mark > 0 && overlay.is_witness {
        let dashes = format!(
            "fill=\"none\" stroke=\"{}\" stroke-width=\"4\" stroke-dasharray=\"7 4\"",
            hex(WITNESS)
        );
        canvas.tile((x, y), half - 1.0, corner, &dashes);
        if last > 1 {
            canvas.label((x + 0.5 * shift, y + shift), ink, &format!("×{mark}"));
        }
    } else if mark > 0 {
        let (colour, text) = press_style(puzzle, mark);
        canvas.mark((x + shift, y + shift + (half - 22.0) / 2.0), 12.0, colour, &text);
    }
    if !puzzle.counts(place) {
        canvas.label((x + 0.6 * half, y - 0.55 * half), ink, "?");
    }
    if let Some(at) = name {
        canvas.label(at, DARK, &puzzle.cell_name(place));
    }
}

/// Lists the presses of a wiring, whose buttons are not on its cells.
fn draw_buttons(canvas: &mut Canvas, overlay: &Overlay, arrangement: &Arrangement) {
    let puzzle = arrangement.puzzle;
    canvas.line("Press:");
    let top = canvas.height;
    for (index, slot) in (0..puzzle.slots()).filter(|&slot| overlay.at(slot) > 0).enumerate() {
        let (x, y) = arrangement.in_list(top, index, ITEMS_PER_ROW);
        let (colour, text) = press_style(puzzle, overlay.at(slot));
        canvas.mark((x, y), 18.0, colour, &text);
        canvas.label((x, y + 32.0), DARK, &puzzle.button_name(slot));
    }
}

/// Draws an SVG: the cells from dark to yellow, with a disc on each button to press, or dashes round
/// each cell of the witness.
pub fn write_svg(entry: &Entry, answer: &Answer, mut out: impl Write) -> Result<()> {
    entry.puzzle.refuse_stops("a picture")?;
    let puzzle = &entry.puzzle;
    if puzzle.places().max(puzzle.slots()) > MAX_CELLS {
        fail!(TooLarge, "an SVG has at most {MAX_CELLS} cells; name a .png file for this board");
    }
    let overlay = Overlay::new(entry, answer)?;
    let mut canvas = Canvas::default();
    draw_caption(&mut canvas, entry, answer, &overlay);
    let arrangement = Arrangement::new(entry, canvas.height);
    for place in 0..puzzle.places() {
        if puzzle.has_cell(place) {
            draw_cell(&mut canvas, entry, &overlay, &arrangement, place);
        } else if overlay.at(place) > 0 {
            // A stamp's corner may lie on a hole.
            let (colour, text) = press_style(puzzle, overlay.at(place));
            canvas.mark(arrangement.place(place).0, 12.0, colour, &text);
        }
    }
    if puzzle.is_wiring() && !overlay.is_witness && !overlay.is_empty() {
        draw_buttons(&mut canvas, &overlay, &arrangement);
    }

    let (width, height) = (canvas.width.ceil() + 20.0, canvas.height.ceil() + 20.0);
    writeln!(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"-10 -10 {width} {height}\" font-family=\"sans-serif\" font-size=\"15\" \
         text-anchor=\"middle\">\n<rect x=\"-10\" y=\"-10\" width=\"{width}\" height=\"{height}\" \
         fill=\"#fff\"/>\n{}</svg>",
        canvas.body
    )?;
    Ok(())
}
