//! A labelled drawing for boards of ordinary size.

use std::fmt::Write as _;
use std::io::Write;

use unicode_width::UnicodeWidthStr;

use super::palette::{Colour, DARK, LIT, PAPER, blend, overlay};
use crate::model::{Entry, Layout, fail};
use crate::{Answer, Result};

/// The most cells and buttons of a drawing.
const MAX_CELLS: usize = 250 * 250;
/// The distance between cells, and the height of a line of text.
const PITCH: f64 = 48.0;
const LINE: f64 = 22.0;
/// The widest that a character of text is taken to be.
const LETTER: f64 = 8.5;
/// A ring or a wiring is folded after this many.
const FOLD: usize = 16;

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Keeps a user's text as text.
fn escape(text: &str) -> String {
    let safe = |c: char| match c {
        '<' | '>' | '&' | '"' | '\'' => format!("&#{};", u32::from(c)),
        '\u{fffe}' | '\u{ffff}' => " ".into(),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(safe).collect()
}

/// Shapes, and how far they reach.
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
        let (y, right) = (self.height + LINE, 2.0 + LETTER * text.width() as f64);
        let style = "text-anchor=\"start\"";
        self.add(
            format_args!("<text x=\"2\" y=\"{}\" {style}>{}</text>", y - 6.0, escape(text)),
            (right, y + 4.0),
        );
    }

    fn label(&mut self, (x, y): (f64, f64), colour: Colour, text: &str) {
        let (fill, text) = (hex(colour), escape(text));
        self.add(
            format_args!("<text x=\"{x}\" y=\"{:.1}\" fill=\"{fill}\">{text}</text>", y + 5.0),
            (x, y + 12.0),
        );
    }

    /// A disc with a number on it.
    fn mark(&mut self, (x, y): (f64, f64), radius: f64, colour: Colour, text: &str) {
        let style = format!("fill=\"{}\" stroke=\"#fff\" stroke-width=\"2\"", hex(colour));
        self.add(
            format_args!("<circle cx=\"{x}\" cy=\"{y:.1}\" r=\"{radius}\" {style}/>"),
            (x + radius, y + radius),
        );
        if !text.is_empty() {
            self.label((x, y), PAPER, text);
        }
    }
}

/// Draws an SVG: the cells from dark to yellow, with a blue disc on each button to press, or a red
/// one on each cell of the witness.
pub fn write_svg(entry: &Entry, answer: &Answer, mut out: impl Write) -> Result<()> {
    let (puzzle, layout) = (&entry.puzzle, entry.puzzle.layout());
    if puzzle.places().max(puzzle.slots()) > MAX_CELLS {
        fail!(TooLarge, "an SVG has at most {MAX_CELLS} cells; name a .png file for this board");
    }
    let (marks, colour) = overlay(entry, answer)?;
    let mut canvas = Canvas::default();
    entry.name.iter().for_each(|name| canvas.line(name));
    canvas.line(&match answer.solution().map(crate::Solution::count) {
        None => "No solution".into(),
        Some(1) => "1 press".into(),
        Some(count) if answer.minimum().is_some() => format!("{count} presses, the fewest"),
        Some(count) => format!("{count} presses, not proved the fewest"),
    });

    // A list has a name under each item, which may need more room than the item.
    let names = (0..puzzle.places())
        .map(|at| puzzle.cell_name(at))
        .chain((0..puzzle.slots()).map(|at| puzzle.button_name(at)));
    let step = PITCH.max(LETTER * names.map(|name| name.width() + 1).max().unwrap_or(0) as f64);
    let listed = |top: f64, index: usize| {
        (
            step * ((index % FOLD) as f64 + 0.5),
            top + (PITCH + LINE) * (index / FOLD) as f64 + PITCH / 2.0,
        )
    };
    let (top, numbered) = (canvas.height, puzzle.modulus() > 2 || puzzle.0.states.is_some());
    let number = |times: u8| if puzzle.modulus() > 2 { times.to_string() } else { String::new() };
    let over_cells = !puzzle.is_wiring() || answer.solution().is_none();
    for (row, places) in puzzle.rows().enumerate() {
        for place in places.clone().filter(|&place| puzzle.has_cell(place)) {
            let col = (place - places.start) as f64 + (layout.cols() - places.len()) as f64 / 2.0;
            let (x, y) = match layout {
                Layout::List { .. } => listed(top, place),
                Layout::Hex { .. } => {
                    (PITCH * (col + 0.5), top + PITCH * (0.875 * row as f64 + 0.5))
                }
                Layout::Grid { .. } => (PITCH * (col + 0.5), top + PITCH * (row as f64 + 0.5)),
            };
            let (value, last) = (entry.board.at(place), puzzle.modulus() - 1);
            let (fill, corner) = (
                hex(blend(DARK, LIT, value, last)),
                if let Layout::Grid { .. } = layout { 7 } else { 22 },
            );
            let (left, up) = (x - 22.0, y - 22.0);
            canvas.add(
                format_args!("<rect x=\"{left}\" y=\"{up}\" width=\"44\" height=\"44\" rx=\"{corner}\" fill=\"{fill}\"/>"),
                (x + PITCH / 2.0, y + PITCH / 2.0),
            );
            let mark = marks.as_ref().filter(|_| over_cells).map_or(0, |marks| marks.at(place));
            // A number and a mark share the cell, corner to corner.
            let shift = if numbered && mark > 0 { 9.0 } else { 0.0 };
            if numbered {
                let ink = if value > last / 2 { DARK } else { PAPER };
                canvas.label((x - shift, y - shift + shift / 4.0), ink, &puzzle.symbol(value));
            }
            if mark > 0 {
                canvas.mark((x + shift, y + shift), 12.0, colour, &number(mark));
            }
            if puzzle.is_list() {
                canvas.label((x, y + 34.0), DARK, &puzzle.cell_name(place));
                canvas.width = canvas.width.max(x + step / 2.0);
            }
        }
    }
    if let Some(presses) = marks.filter(|presses| !over_cells && presses.sum() > 0) {
        canvas.line("Press:");
        let top = canvas.height;
        for (index, (slot, times)) in
            presses.iter().enumerate().filter(|press| press.1 > 0).enumerate()
        {
            let (x, y) = listed(top, index);
            canvas.mark((x, y), 18.0, colour, &format!("{times}×"));
            canvas.label((x, y + 32.0), DARK, &puzzle.button_name(slot));
            canvas.width = canvas.width.max(x + step / 2.0);
        }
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
