//! Cuts the input into *blocks*, each a board with the lines above it.
//!
//! `classify` labels each line by its own form, and `lists` joins the lines of a list for it.
//! `scanner` groups the lines into blocks, with `heading` for what is above a board and `unlabel`
//! for boards that are typed as tables.
//!
//! A board is returned as soon as its last line is read, because the writer may be waiting for the
//! answer. So these modules look ahead only where a line is ambiguous.

pub(crate) mod classify;
mod heading;
mod lists;
pub(crate) mod scanner;
mod unlabel;
