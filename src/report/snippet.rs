//! Short text that is prepared once and copied many times.
//!
//! A copy of 16 bytes is one load and one store, while a copy of a varying length is a call to
//! `memcpy`. So a snippet is padded with spaces to whole blocks, and copied with its padding.
//! Whatever is written next overwrites the excess.

/// The number of bytes that are copied at a time.
pub(super) const BLOCK: usize = 16;

#[derive(Clone)]
pub(super) struct Snippet {
    /// The first block is stored inline, since most snippets have no other.
    head: [u8; BLOCK],
    tail: Box<[[u8; BLOCK]]>,
    /// The length in bytes, without the padding.
    pub(super) len: usize,
    /// The columns that it takes on a terminal. It is 0 for text that is never aligned.
    pub(super) width: usize,
}

impl Snippet {
    pub(super) fn new(text: impl AsRef<[u8]>) -> Self {
        Self::with_width(text.as_ref(), 0)
    }

    pub(super) fn with_width(text: &[u8], width: usize) -> Self {
        let block =
            |start: usize| std::array::from_fn(|at| text.get(start + at).copied().unwrap_or(b' '));
        let tail = (BLOCK..text.len()).step_by(BLOCK).map(block).collect();
        Self { head: block(0), tail, len: text.len(), width }
    }

    /// Writes it at `at`, and returns where it ends. `text` must have room for a block after that.
    #[inline(always)]
    pub(super) fn put(&self, text: &mut [u8], at: usize) -> usize {
        text[at..at + BLOCK].copy_from_slice(&self.head);
        if self.len > BLOCK {
            let (blocks, _) = text[at + BLOCK..].as_chunks_mut();
            blocks.iter_mut().zip(&self.tail).for_each(|(to, block)| *to = *block);
        }
        at + self.len
    }
}

/// The length in bytes of the longest.
pub(super) fn longest(snippets: &[Snippet]) -> usize {
    snippets.iter().map(|snippet| snippet.len).max().unwrap_or(0)
}

/// The width in columns of the widest.
pub(super) fn widest(snippets: &[Snippet]) -> usize {
    snippets.iter().map(|snippet| snippet.width).max().unwrap_or(0)
}
