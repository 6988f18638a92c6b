//! Cells whose tokens differ in length, as numbers and words do.
//!
//! One vector pass finds where the tokens start. A token and the gap after it are then one key of a
//! hash table, which gives the value, and which gap it was. No lookup waits for the one before it.
//!
//! ```text
//! bytes    1 7 , ␣ 5 , ␣ 2 0 4 ] , ␣ [ 8
//! starts   ▲       ▲     ▲             ▲
//! keys     ╰──────╯╰────╯╰────────────╯
//! ```

use std::collections::HashMap;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::spelling::Spelling;
use super::{Matched, text};
use crate::random::Random;
use crate::simd::lookup;

/// The most bytes of a key, and the most different gaps.
const MAX_KEY: usize = 64;
const MAX_GAPS: usize = 16;
const SLOTS: usize = 1 << 11;

/// What a key stands for. Its form says which gap it has, and whether it is a hole.
#[derive(Clone, Copy)]
struct Meaning {
    form: u8,
    value: u8,
}

/// 64 bytes from the start of a token, with room for a key at any place in them.
type Window = [u8; 64 + MAX_KEY];

const NOTHING: Meaning = Meaning { form: u8::MAX, value: 0 };

/// Every key, and in front of them a table of those that fit a word and found their slot free.
struct Keys {
    all: HashMap<Vec<u8>, Meaning>,
    multiplier: u64,
    words: Box<[u64; SLOTS]>,
    meanings: Box<[Meaning; SLOTS]>,
}

/// [`Keys`] as a loop keeps them, in registers.
#[derive(Clone, Copy)]
struct Borrowed<'a> {
    all: &'a HashMap<Vec<u8>, Meaning>,
    multiplier: u64,
    words: &'a [u64; SLOTS],
    meanings: &'a [Meaning; SLOTS],
}

pub(crate) struct Tokens {
    head: Vec<u8>,
    tail: Vec<u8>,
    /// A byte is part of a gap if the entries of its two halves share a bit.
    low_halves: [u8; 16],
    /// The form of each place, and the holes that are typed as a cell at 0.
    forms: Vec<u8>,
    zeros: Vec<usize>,
    keys: Keys,
}

/// For each length, a mask of so many bytes. A key too long for a word becomes 0, which no slot has.
const MASKS: [u64; 256] = {
    let mut masks = [0; 256];
    let mut len = 1;
    while len <= 8 {
        masks[len] = u64::MAX >> (64 - 8 * len);
        len += 1;
    }
    masks
};

const HIGH_HALVES: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

fn is_gap(low_halves: &[u8; 16], byte: u8) -> bool {
    low_halves[usize::from(byte & 15)] & HIGH_HALVES[usize::from(byte >> 4)] != 0
}

fn as_word(key: &[u8]) -> Option<u64> {
    (key.len() <= 8).then(|| key.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)))
}

#[inline(always)]
fn slot(word: u64, multiplier: u64) -> usize {
    (word.wrapping_mul(multiplier) >> (64 - SLOTS.ilog2())) as usize
}

impl Keys {
    /// The commonest keys come first, and there are `common` of them.
    fn new(entries: Vec<(Vec<u8>, Meaning)>, common: usize) -> Self {
        const TRIES: usize = 200;
        let short = || entries.iter().filter_map(|(key, meaning)| Some((as_word(key)?, *meaning)));
        let words: Vec<u64> = short().map(|entry| entry.0).collect();
        // Numerals are so regular that some multipliers spread them with no collision.
        let loss = |multiplier: &u64| {
            let mut is_taken = [false; SLOTS];
            let weights = words.iter().enumerate().take(2 * common).map(|(index, &word)| {
                usize::from(std::mem::replace(&mut is_taken[slot(word, *multiplier)], true))
                    << (4 * usize::from(index < common))
            });
            weights.sum::<usize>()
        };
        let mut random = Random::new(0);
        let multiplier =
            (0..TRIES.min(common)).map(|_| random.word() | 1).min_by_key(loss).unwrap_or(1);

        let (mut words, mut meanings) = (Box::new([u64::MAX; SLOTS]), Box::new([NOTHING; SLOTS]));
        for (word, meaning) in short().rev() {
            (words[slot(word, multiplier)], meanings[slot(word, multiplier)]) = (word, meaning);
        }
        Self { all: entries.into_iter().collect(), multiplier, words, meanings }
    }

    #[inline(always)]
    fn borrowed(&self) -> Borrowed<'_> {
        Borrowed {
            all: &self.all,
            multiplier: self.multiplier,
            words: &self.words,
            meanings: &self.meanings,
        }
    }
}

#[cold]
#[inline(never)]
fn find(all: &HashMap<Vec<u8>, Meaning>, bytes: &[u8; MAX_KEY], len: usize) -> Meaning {
    bytes.get(..len).and_then(|key| all.get(key)).copied().unwrap_or(NOTHING)
}

impl Borrowed<'_> {
    /// The meaning of the first `len` bytes. It ends in a gap, or has no zero byte.
    #[inline(always)]
    fn get(self, bytes: &[u8; MAX_KEY], len: usize) -> Meaning {
        let word = u64::from_le_bytes(*bytes.first_chunk().expect("a word fits"))
            & MASKS[len % MASKS.len()];
        let slot = slot(word, self.multiplier);
        if self.words[slot] == word { self.meanings[slot] } else { find(self.all, bytes, len) }
    }
}

impl Tokens {
    pub(super) fn new(Spelling { text, places, legend }: &Spelling) -> Option<Self> {
        let (head, tail) = (&text[..places.first()?.0.start], &text[places.last()?.0.end..]);
        let mut gaps: Vec<&[u8]> = Vec::new();
        let mut hole = None;
        let (mut forms, mut zeros) = (Vec::new(), Vec::new());
        for (place, (span, is_cell)) in places.iter().enumerate() {
            // The last token has the empty gap, and no other may.
            let gap = places.get(place + 1).map_or(&[][..], |next| &text[span.end..next.0.start]);
            let kind = gaps.iter().position(|&known| known == gap).unwrap_or(gaps.len());
            gaps.extend((kind == gaps.len()).then_some(gap));
            (kind < MAX_GAPS && gap.is_empty() == (place + 1 == places.len())).then_some(())?;

            let token = &text[span.clone()];
            let is_hole = !is_cell && token != legend[0];
            (!is_hole || *hole.get_or_insert(token) == token).then_some(())?;
            zeros.extend((!is_cell && !is_hole).then_some(place));
            forms.push(2 * kind as u8 + u8::from(is_hole));
        }

        let mut low_halves = [0; 16];
        for &byte in gaps.iter().copied().flatten().chain([tail.first()?]) {
            low_halves[usize::from(byte & 15)] |=
                HIGH_HALVES[usize::from(byte.is_ascii().then_some(byte >> 4)?)];
        }
        let mut entries = Vec::new();
        for (gap, kind) in gaps.iter().zip(0_u8..) {
            let cells = legend
                .iter()
                .zip(0..u8::MAX)
                .map(|(token, value)| (&token[..], Meaning { form: 2 * kind, value }));
            for (token, meaning) in
                cells.chain(hole.map(|hole| (hole, Meaning { form: 2 * kind + 1, value: 0 })))
            {
                let is_distinct = !token.iter().any(|&byte| is_gap(&low_halves, byte));
                (is_distinct && token.len() + gap.len() <= MAX_KEY).then_some(())?;
                entries.push(([token, gap].concat(), meaning));
            }
        }
        let keys = Keys::new(entries, legend.len());
        Some(Self { head: head.into(), tail: tail.into(), low_halves, forms, zeros, keys })
    }

    pub(super) fn places(&self) -> usize {
        self.forms.len()
    }

    /// Matches one board, and appends its values.
    #[inline(always)]
    pub(super) fn stage<S: Simd>(&self, simd: S, bytes: &[u8], staged: &mut Vec<u8>) -> Matched {
        let first = if self.head.is_empty() { 0 } else { text(&self.head, bytes)? };
        let before = staged.len();
        staged.resize(before + self.places(), 0);
        let values = &mut staged[before..];
        let last = values.len() - 1;
        let start = self.read(simd, bytes, first, &mut values[..last])?;

        let token: &[u8; MAX_KEY] = bytes[start..].first_chunk().ok_or(start)?;
        let len =
            token.iter().take_while(|&&byte| byte != 0 && !is_gap(&self.low_halves, byte)).count();
        let Meaning { form, value } = self.keys.borrowed().get(token, len);
        values[last] = value;
        if form != self.forms[last] || self.zeros.iter().any(|&place| values[place] != 0) {
            return Err(start);
        }
        let end = start + len;
        text(&self.tail, &bytes[end..]).map(|len| end + len).map_err(|at| end + at)
    }

    /// Fills in `values` from the tokens at `start`, and returns where the next token starts. It is a
    /// function of its own so that its loop has all the registers.
    #[inline(never)]
    fn read<S: Simd>(&self, simd: S, bytes: &[u8], start: usize, values: &mut [u8]) -> Matched {
        simd.vectorize(
            #[inline(always)]
            || self.read_windows(simd, bytes, start, values),
        )
    }

    /// Where tokens start in a window, but for the one at its first byte.
    #[inline(always)]
    fn starts<S: Simd>(&self, simd: S, window: &Window) -> u64 {
        let vector = u8x64::from_slice(simd, &window[..64]);
        let classes =
            lookup(simd, &self.low_halves, vector & 15) & lookup(simd, &HIGH_HALVES, vector >> 4);
        let in_tokens = classes.simd_eq(0).to_bitmask();
        in_tokens & !(in_tokens << 1) & !1
    }

    #[inline(always)]
    fn read_windows<S: Simd>(
        &self,
        simd: S,
        bytes: &[u8],
        mut start: usize,
        mut values: &mut [u8],
    ) -> Matched {
        let (keys, mut forms) = (self.keys.borrowed(), &self.forms[..]);
        let mut window: &Window = bytes[start..].first_chunk().ok_or(start)?;
        let mut starts = self.starts(simd, window);
        while !values.is_empty() {
            // The next window begins at the last token of this one. It is scanned now, so that it is ready
            // when the loop below ends, which cannot be foreseen.
            let next_window = bytes[start + starts.checked_ilog2().ok_or(start)? as usize..]
                .first_chunk()
                .unwrap_or(window);
            let next_starts = self.starts(simd, next_window);
            let (now, later) = values.split_at_mut(values.len().min(starts.count_ones() as usize));
            let mut at = 0;
            for (value, &form) in now.iter_mut().zip(forms) {
                let next = starts.trailing_zeros() as usize;
                starts &= starts - 1;
                let meaning =
                    keys.get(window[at % 64..].first_chunk().expect("a key fits"), next - at);
                if meaning.form != form {
                    return Err(start + at);
                }
                (*value, at) = (meaning.value, next);
            }
            (forms, values) = (&forms[now.len()..], later);
            (start, window, starts) = (start + at, next_window, next_starts);
        }
        Ok(start)
    }
}
