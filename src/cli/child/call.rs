//! One call of a library's `solve`: how many boards it gets, and where its two buffers lie.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Error, Result};

/// The widest alignment that a vector instruction can need.
pub const LINE: usize = 64;

/// Where a buffer lies between its two guard pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// This many bytes after the first guard, which ends at a page boundary.
    Offset(usize),
    /// Right up against the second guard.
    End,
}

impl Position {
    pub const ALIGNED: Self = Self::Offset(0);

    /// How far past a multiple of [`LINE`] a buffer of `len` bytes starts.
    pub fn misalignment(self, len: usize) -> usize {
        match self {
            Self::Offset(offset) => offset % LINE,
            Self::End => len.wrapping_neg() % LINE,
        }
    }
}

/// The positions of both buffers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub boards: Position,
    pub minima: Position,
}

impl Placement {
    pub const ALIGNED: Self = Self { boards: Position::ALIGNED, minima: Position::ALIGNED };
}

/// As an argument of the child process, it is written like `17:end:12`.
#[derive(Clone, Copy, Debug)]
pub struct Call {
    pub count: usize,
    pub placement: Placement,
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.count)?;
        [self.placement.boards, self.placement.minima].iter().try_for_each(
            |position| match position {
                Position::Offset(offset) => write!(f, ":{offset}"),
                Position::End => f.write_str(":end"),
            },
        )
    }
}

impl FromStr for Call {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = text.split(':');
        let count = parts.next().unwrap_or_default().parse::<u32>()? as usize;
        let mut position = |unit: usize| match parts.next().context("a position is missing")? {
            "end" => anyhow::Ok(Position::End),
            offset => Ok(Position::Offset(offset.parse::<usize>()? % LINE / unit * unit)),
        };
        let placement = Placement { boards: position(1)?, minima: position(size_of::<i32>())? };
        Ok(Self { count, placement })
    }
}
