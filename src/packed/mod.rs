//! Small puzzles in machine words: the home ground, and the hottest loops.

pub(crate) mod dials;
pub(crate) mod lights;

/// Boards in a block of a batch. Every backend's vectors divide it four times or more.
pub(crate) const BLOCK: usize = 128;

/// One word of each board in a block.
#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
pub(crate) struct Lanes<T>(pub(crate) [T; BLOCK]);

impl<T: Copy + Default> Default for Lanes<T> {
    fn default() -> Self {
        Self([T::default(); BLOCK])
    }
}
