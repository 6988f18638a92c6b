//! Draws an answer as a PNG with a palette. It is encoded a line of pixels at a time, so a giant
//! board needs no image in memory.

use std::f64::consts::TAU;
use std::io::{self, Write};

use super::palette::{BACK, DARK, LIT, Overlay, PAPER, PRESS, WITNESS, blend};
use crate::model::fail;
use crate::{Answer, Entry, Result, Rule};

/// The most cells of a picture.
const MAX_CELLS: usize = 1 << 30;
/// Small boards are enlarged to about this many pixels a side.
const TARGET_PIXELS: usize = 800;
/// A ring with more lamps than this would be mostly paper, and is drawn as a strip.
const MAX_RING_LAMPS: usize = 8192;
/// The palette has the background, then this many shades for cells, and then as many for marks. If
/// buttons turn both ways, the second half of the marks' shades are for backward presses.
const SHADES: u8 = 127;
/// The fewest pixels a side for a cell to have a gap round it, and a shape for its mark.
const MIN_DETAILED_PIXELS: usize = 8;

/// Works out each pixel, as an index into the palette.
struct Painter<'a> {
    entry: &'a Entry,
    overlay: Overlay,
}

impl Painter<'_> {
    fn palette(&self) -> Vec<u8> {
        let cells = (0..SHADES).map(|shade| blend(DARK, LIT, shade, SHADES - 1));
        let mark = |shade: u8| {
            let amount = usize::from(shade) * usize::from(self.entry.puzzle.modulus() - 1);
            let amount = amount.div_ceil(usize::from(SHADES - 1)) as u8;
            match self.entry.puzzle.signed(amount) {
                _ if self.overlay.is_witness => {
                    blend(blend(PAPER, WITNESS, 1, 4), WITNESS, shade, SHADES - 1)
                }
                ..0 => blend(BACK, blend(PAPER, BACK, 1, 4), shade, SHADES - 1),
                _ => blend(blend(PAPER, PRESS, 1, 4), PRESS, shade, SHADES - 1),
            }
        };
        [PAPER].into_iter().chain(cells).chain((0..SHADES).map(mark)).flatten().collect()
    }

    /// Scales a value from the range of the modulus to the range of the shades.
    #[inline]
    fn shade(&self, value: u8) -> u8 {
        let top = self.entry.puzzle.modulus() - 1;
        (u16::from(value) * u16::from(SHADES - 1) / u16::from(top)) as u8
    }

    /// The pixel of a cell that is too small for any detail.
    #[inline]
    fn plain_pixel(&self, place: usize) -> u8 {
        match self.overlay.at(place) {
            0 if !self.entry.puzzle.has_cell(place) => 0,
            0 => 1 + self.shade(self.entry.board.at(place)),
            mark => 1 + SHADES + self.shade(mark),
        }
    }

    /// The pixel at a point of a cell, with each coordinate from -1 to 1. A press is a block in the
    /// middle, and a cell of the witness has a frame.
    fn detailed_pixel(&self, place: usize, across: f64, down: f64) -> u8 {
        let distance = across.abs().max(down.abs());
        let is_on_mark = if self.overlay.is_witness { distance > 0.7 } else { distance < 0.45 };
        match self.plain_pixel(place) {
            _ if distance > 0.93 => 0,
            pixel if is_on_mark => pixel,
            _ if !self.entry.puzzle.has_cell(place) => 0,
            _ => 1 + self.shade(self.entry.board.at(place)),
        }
    }

    /// Fills line `y` of a grid whose cells are `scale` pixels a side.
    fn grid_line(&self, scale: usize, y: usize, pixels: &mut [u8]) {
        let layout = self.entry.puzzle.layout();
        let places = layout.row(y / scale);
        let indent = (layout.cols() - places.len()) * scale / 2;
        let within = |offset: usize| (2 * offset + 1) as f64 / scale as f64 - 1.0;
        for (place, pixels) in places.zip(pixels[indent..].chunks_mut(scale)) {
            if scale < MIN_DETAILED_PIXELS {
                pixels.fill(self.plain_pixel(place));
                continue;
            }
            for (x, pixel) in pixels.iter_mut().enumerate() {
                *pixel = self.detailed_pixel(place, within(x), within(y % scale));
            }
        }
    }

    /// A line of pixels of a ring, whose lamps go clockwise from the top.
    fn ring_line(&self, y: usize, pixels: &mut [u8]) {
        let lamps = self.entry.puzzle.places();
        let radius = pixels.len() as f64 / 2.0;
        let length = TAU * radius / lamps as f64;
        let thickness = length.clamp(radius / 16.0, radius / 3.0);
        for (x, pixel) in pixels.iter_mut().enumerate() {
            let (right, up) = (x as f64 + 0.5 - radius, radius - y as f64 - 0.5);
            let outward = 2.0 * ((right * right + up * up).sqrt() - radius) / thickness + 1.0;
            if outward.abs() <= 1.0 {
                let along = (right.atan2(up) / TAU + 1.0) * lamps as f64 + 0.5;
                let lamp = along as usize % lamps;
                *pixel = match length < MIN_DETAILED_PIXELS as f64 {
                    true => self.plain_pixel(lamp),
                    false => self.detailed_pixel(lamp, 2.0 * along.fract() - 1.0, outward),
                };
            }
        }
    }
}

/// Draws a PNG: each cell from dark to yellow, with a blue block for a press, a purple one for a
/// press back, or a red frame for a cell of the witness. A big board gets one pixel a cell.
pub fn write_png(entry: &Entry, answer: &Answer, out: impl Write) -> Result<()> {
    entry.puzzle.refuse_stops("a picture")?;
    let puzzle = &entry.puzzle;
    let layout = puzzle.layout();
    if puzzle.places() > MAX_CELLS {
        fail!(
            TooLarge,
            "a picture has at most {MAX_CELLS} cells, and this board has {}",
            puzzle.places()
        );
    }
    if puzzle.is_wiring() {
        fail!(Unsupported, "a wiring's picture needs its labels; name a .svg file");
    }
    let painter = Painter { entry, overlay: Overlay::new(entry, answer)? };
    let is_round = puzzle.rule() == Some(Rule::Ring) && puzzle.places() <= MAX_RING_LAMPS;
    let scale = (TARGET_PIXELS / layout.rows().max(layout.cols())).clamp(1, 64);
    let (width, height) = match is_round {
        true => (TARGET_PIXELS.max(puzzle.places() / 2), TARGET_PIXELS.max(puzzle.places() / 2)),
        false => (layout.cols() * scale, layout.rows() * scale),
    };

    let failed = |error| match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    };
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(painter.palette());
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header().map_err(failed)?;
    let mut stream = writer.stream_writer().map_err(failed)?;
    let mut pixels = vec![0; width];
    for y in 0..height {
        pixels.fill(0);
        if is_round {
            painter.ring_line(y, &mut pixels);
        } else {
            painter.grid_line(scale, y, &mut pixels);
        }
        stream.write_all(&pixels)?;
    }
    stream.finish().map_err(failed)?;
    Ok(writer.finish().map_err(failed)?)
}
