//! Pictures of an answer: the board, with the presses or the witness drawn over it.

mod palette;
mod png;
mod svg;

pub use self::png::write_png;
pub use self::svg::write_svg;
