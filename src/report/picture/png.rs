//! A bitmap for boards of any size, written a row at a time.

use std::io::{self, Write};

use super::palette::{DARK, LIT, PAPER, blend, overlay};
use crate::model::{Entry, fail};
use crate::{Answer, Result};

/// The most cells of a picture.
const MAX_CELLS: usize = 1 << 30;
/// Small boards are enlarged to about this many pixels a side.
const SIDE: usize = 800;
/// The palette: paper, then this many shades of cell, then as many of mark.
const SHADES: u8 = 127;

/// Draws a PNG: a square for each cell, from dark to yellow, with blue for presses or red for a
/// witness. A big board gets one pixel a cell.
pub fn write_png(entry: &Entry, answer: &Answer, out: impl Write) -> Result<()> {
    let (puzzle, layout) = (&entry.puzzle, entry.puzzle.layout());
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
    let (marks, colour) = overlay(entry, answer)?;
    let scale = (SIDE / layout.rows().max(layout.cols())).clamp(1, 64);
    let (width, height) = (layout.cols() * scale, layout.rows() * scale);

    let cells = (0..SHADES).map(|shade| blend(DARK, LIT, shade, SHADES - 1));
    let marked =
        (0..SHADES).map(|shade| blend(blend(PAPER, colour, 1, 4), colour, shade, SHADES - 1));
    let shade = |value: u8| {
        (usize::from(value) * usize::from(SHADES - 1) / usize::from(puzzle.modulus() - 1)) as u8
    };
    let failed = |error| match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    };
    let mut encoder = png::Encoder::new(out, width as u32, height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder
        .set_palette([PAPER].into_iter().chain(cells).chain(marked).flatten().collect::<Vec<u8>>());
    encoder.set_filter(png::Filter::NoFilter);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header().map_err(failed)?;
    let mut stream = writer.stream_writer().map_err(failed)?;

    // With room for it, cells have a gap between them, and a mark is a square inside its cell.
    let (gap, inset) = if scale >= 8 { (scale.div_ceil(16), scale / 4) } else { (0, 0) };
    let mut pixels = vec![0; width];
    for row in puzzle.rows() {
        let indent = (layout.cols() - row.len()) * scale / 2;
        for y in 0..scale {
            pixels.fill(0);
            for (place, pixels) in row.clone().zip(pixels[indent..].chunks_mut(scale)) {
                if y < scale - gap && puzzle.has_cell(place) {
                    pixels[..scale - gap].fill(1 + shade(entry.board.at(place)));
                    let (mark, inner) = (
                        marks.as_ref().map_or(0, |marks| marks.at(place)),
                        inset..scale - gap - inset,
                    );
                    if mark > 0 && inner.contains(&y) {
                        pixels[inner].fill(1 + SHADES + shade(mark.min(puzzle.modulus() - 1)));
                    }
                }
            }
            stream.write_all(&pixels)?;
        }
    }
    stream.finish().map_err(failed)?;
    Ok(writer.finish().map_err(failed)?)
}
