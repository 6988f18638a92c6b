//! Variable-width cells, such as numbers and words.
//!
//! As in simdjson, one vector pass classifies the bytes and finds where the tokens start. A token
//! with the gap after it is then one *key* of a hash table, which gives the cell's value and says
//! which gap followed. The lookups do not depend on each other, so the CPU overlaps them.
//!
//! ```text
//! bytes    1 7 , ␣ 5 , ␣ 2 0 4 ] , ␣ [ 8
//! starts   ▲       ▲     ▲             ▲
//! keys     ╰──────╯╰────╯╰────────────╯
//! ```
//!
//! Where spaces pad the tokens into columns, the gaps differ from board to board. Then spaces are in no
//! key, and any other piece of a gap is a key of its own.
//!
//! ```text
//! bytes    ␣ 7 ␣ | ␣ ␣ ␣ 5 ␣ | ␣ 2 0 4
//! keys       ─   ─       ─   ─   ╰───╯
//! ```

use std::collections::HashMap;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::sample::Sample;
use super::{Matched, literal};
use crate::model::random::Random;
use crate::simd::lookup;

/// The most bytes of a key.
const MAX_KEY: usize = 64;
/// The most different gaps after cells.
const MAX_GAPS: usize = 16;
/// The bytes that may separate padded tokens.
const PUNCTUATION: &[u8] = b" \t\r\n,;|/\"'[](){}";
/// The size of the direct-mapped table in [`KeyTable`].
const SLOTS: usize = 1 << 11;

/// What a key stands for. Two keys have the same `class` if they have the same gap, and are both
/// cells or both the same literal. A record matches if its keys have the same classes as the
/// sample's.
#[derive(Clone, Copy)]
struct KeyInfo {
    class: u8,
    value: u8,
}

/// 64 bytes from the start of a token, with room for a key at any place in them.
type Window = [u8; 64 + MAX_KEY];

const NO_MATCH: KeyInfo = KeyInfo { class: u8::MAX, value: 0 };

/// A map of every key, behind a direct-mapped cache with a multiplicative hash. The cache holds the
/// keys that fit in a `u64`, except for those that lost a collision.
struct KeyTable {
    all: HashMap<Vec<u8>, KeyInfo>,
    multiplier: u64,
    words: Box<[u64; SLOTS]>,
    infos: Box<[KeyInfo; SLOTS]>,
}

/// A [`KeyTable`] by value, so that a loop keeps its pointers in registers.
#[derive(Clone, Copy)]
struct KeyTableRef<'a> {
    all: &'a HashMap<Vec<u8>, KeyInfo>,
    multiplier: u64,
    words: &'a [u64; SLOTS],
    infos: &'a [KeyInfo; SLOTS],
}

/// A matcher for boards that are typed like one sample.
pub(crate) struct Tokens {
    /// The literal text before the first token, and after the last.
    head: Vec<u8>,
    tail: Vec<u8>,
    /// The set of gap bytes, as a nibble lookup: a byte is in it if this table's entry for its low
    /// nibble shares a bit with the entry of [`HIGH_NIBBLES`] for its high one.
    low_nibbles: [u8; 16],
    /// The class that each key of a board must have, in order.
    classes: Vec<u8>,
    /// The index and the value of each key that looks like a cell but must not vary, such as a row
    /// label.
    fixed: Vec<(usize, u8)>,
    /// If the tokens are padded, which keys are places. If not, all are.
    padded: Option<Vec<usize>>,
    keys: KeyTable,
}

/// For each length, a mask of that many bytes. A key too long for a `u64` is masked to 0, which no
/// slot holds.
const MASKS: [u64; 256] = {
    let mut masks = [0; 256];
    let mut len = 1;
    while len <= 8 {
        masks[len] = u64::MAX >> (64 - 8 * len);
        len += 1;
    }
    masks
};

/// One bit for each high nibble of ASCII. No other byte is ever in a gap.
const HIGH_NIBBLES: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

fn is_gap(low_nibbles: &[u8; 16], byte: u8) -> bool {
    low_nibbles[usize::from(byte & 15)] & HIGH_NIBBLES[usize::from(byte >> 4)] != 0
}

fn as_word(key: &[u8]) -> Option<u64> {
    (key.len() <= 8).then(|| key.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)))
}

#[inline(always)]
fn slot(word: u64, multiplier: u64) -> usize {
    (word.wrapping_mul(multiplier) >> (64 - SLOTS.ilog2())) as usize
}

impl KeyTable {
    /// Tries random multipliers, and keeps the one with the fewest collisions. The first `common`
    /// entries are the most frequent, so their collisions weigh more and they win their slots.
    fn new(entries: Vec<(Vec<u8>, KeyInfo)>, common: usize) -> Self {
        const TRIES: usize = 200;
        let short = || entries.iter().filter_map(|(key, info)| Some((as_word(key)?, *info)));
        let words: Vec<u64> = short().map(|entry| entry.0).collect();
        // Numerals are so regular that some multipliers spread them with no collision.
        let collisions = |multiplier: &u64| {
            let mut is_taken = [false; SLOTS];
            let weights = words.iter().enumerate().take(2 * common).map(|(index, &word)| {
                usize::from(std::mem::replace(&mut is_taken[slot(word, *multiplier)], true))
                    << (4 * usize::from(index < common))
            });
            weights.sum::<usize>()
        };
        let mut random = Random::new(0);
        let multiplier =
            (0..TRIES.min(common)).map(|_| random.word() | 1).min_by_key(collisions).unwrap_or(1);

        let (mut words, mut infos) = (Box::new([u64::MAX; SLOTS]), Box::new([NO_MATCH; SLOTS]));
        for (word, info) in short().rev() {
            (words[slot(word, multiplier)], infos[slot(word, multiplier)]) = (word, info);
        }
        Self { all: entries.into_iter().collect(), multiplier, words, infos }
    }

    #[inline(always)]
    fn borrowed(&self) -> KeyTableRef<'_> {
        KeyTableRef {
            all: &self.all,
            multiplier: self.multiplier,
            words: &self.words,
            infos: &self.infos,
        }
    }
}

#[cold]
#[inline(never)]
fn find(all: &HashMap<Vec<u8>, KeyInfo>, bytes: &[u8; MAX_KEY], len: usize) -> KeyInfo {
    bytes.get(..len).and_then(|key| all.get(key)).copied().unwrap_or(NO_MATCH)
}

impl KeyTableRef<'_> {
    /// Looks up the key in the first `len` bytes. It must not end in a zero byte, which would look
    /// like a shorter key.
    #[inline(always)]
    fn get(self, bytes: &[u8; MAX_KEY], len: usize) -> KeyInfo {
        let word = u64::from_le_bytes(*bytes.first_chunk().expect("a word fits"))
            & MASKS[len % MASKS.len()];
        let slot = slot(word, self.multiplier);
        if self.words[slot] == word { self.infos[slot] } else { find(self.all, bytes, len) }
    }
}

/// Matches a literal. If `is_padded`, spaces are ignored, in the literal and before each of its
/// bytes.
#[inline(always)]
fn match_padded(expected: &[u8], is_padded: bool, bytes: &[u8]) -> Matched {
    if !is_padded {
        return if expected.is_empty() { Ok(0) } else { literal(expected, bytes) };
    }
    expected.iter().filter(|&&byte| byte != b' ').try_fold(0, |at, &byte| {
        let at = at + spaces(&bytes[at..]);
        if bytes[at] == byte { Ok(at + 1) } else { Err(at) }
    })
}

fn spaces(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| byte == b' ').count()
}

impl Tokens {
    pub(super) fn new(Sample { text, places, legend, is_padded }: &Sample) -> Option<Self> {
        let (head, tail) = (&text[..places.first()?.0.start], &text[places.last()?.0.end..]);
        // The keys of the sample, each as its literal token (`None` for a cell) and its gap.
        let mut keys: Vec<(Option<&[u8]>, &[u8])> = Vec::new();
        let mut indices = Vec::new();
        for (place, (span, is_cell)) in places.iter().enumerate() {
            let gap = places.get(place + 1).map_or(&[][..], |next| &text[span.end..next.0.start]);
            // The last token has the empty gap, and no other may.
            (gap.is_empty() == (place + 1 == places.len())).then_some(())?;
            indices.push(keys.len());
            keys.push((
                (!is_cell).then(|| &text[span.clone()]),
                if *is_padded { &[] } else { gap },
            ));
            let pieces = gap.split(|&byte| byte == b' ').filter(|_| *is_padded);
            let pieces = pieces.flat_map(|piece| {
                piece.chunk_by(|a, b| PUNCTUATION.contains(a) == PUNCTUATION.contains(b))
            });
            keys.extend(pieces.map(|piece| (Some(piece), &[][..])));
        }

        let mut low_nibbles = [0; 16];
        let gaps = keys.iter().flat_map(|key| key.1).chain([tail.first()?]);
        for &byte in gaps.chain(PUNCTUATION.iter().filter(|_| *is_padded)) {
            low_nibbles[usize::from(byte & 15)] |=
                HIGH_NIBBLES[usize::from(byte.is_ascii().then_some(byte >> 4)?)];
        }
        // Number the classes, and then enter every key that each class allows.
        let (mut distinct, mut classes, mut fixed) = (Vec::new(), Vec::new(), Vec::new());
        for (index, &(token, gap)) in keys.iter().enumerate() {
            let value = legend.iter().position(|cell| Some(&cell[..]) == token);
            fixed.extend(value.map(|value| (index, value as u8)));
            let key = (token.filter(|_| value.is_none()), gap);
            let class = distinct.iter().position(|known| *known == key).unwrap_or(distinct.len());
            distinct.extend((class == distinct.len()).then_some(key));
            classes.push(u8::try_from(class).ok().filter(|&class| class != NO_MATCH.class)?);
        }
        let mut entries = Vec::new();
        for (&(token, gap), class) in distinct.iter().zip(0_u8..) {
            let tokens =
                token.map_or(Vec::from_iter(legend.iter().map(Vec::as_slice)), |token| vec![token]);
            let entry =
                |(token, value): (&[u8], u8)| ([token, gap].concat(), KeyInfo { class, value });
            entries.extend(tokens.into_iter().zip(0..u8::MAX).map(entry));
        }
        let is_sound = !legend.iter().flatten().any(|&byte| is_gap(&low_nibbles, byte))
            && entries.iter().all(|entry| entry.0.len() <= MAX_KEY)
            && distinct.iter().filter(|key| key.0.is_none()).count() <= MAX_GAPS;
        is_sound.then(|| Self {
            head: head.into(),
            tail: tail.into(),
            low_nibbles,
            classes,
            fixed,
            padded: is_padded.then_some(indices),
            keys: KeyTable::new(entries, legend.len()),
        })
    }

    pub(super) fn places(&self) -> usize {
        self.padded.as_ref().map_or(self.classes.len(), Vec::len)
    }

    /// Matches one board, and appends its values.
    #[inline(always)]
    pub(super) fn stage<S: Simd>(&self, simd: S, bytes: &[u8], staged: &mut Vec<u8>) -> Matched {
        let is_padded = self.padded.is_some();
        let mut first = match_padded(&self.head, is_padded, bytes)?;
        first += if is_padded { spaces(&bytes[first..]) } else { 0 };
        let before = staged.len();
        staged.resize(before + self.classes.len(), 0);
        let values = &mut staged[before..];
        let last = values.len() - 1;
        let start = self.read(simd, bytes, first, &mut values[..last])?;

        let token: &[u8; MAX_KEY] = bytes[start..].first_chunk().ok_or(start)?;
        let len =
            token.iter().take_while(|&&byte| byte != 0 && !is_gap(&self.low_nibbles, byte)).count();
        let KeyInfo { class, value } = self.keys.borrowed().get(token, len);
        values[last] = value;
        if class != self.classes[last]
            || self.fixed.iter().any(|&(key, value)| values[key] != value)
        {
            return Err(start);
        }
        if let Some(keys) = &self.padded {
            keys.iter().enumerate().for_each(|(place, &key)| values[place] = values[key]);
            staged.truncate(before + keys.len());
        }
        let end = start + len;
        match_padded(&self.tail, is_padded, &bytes[end..])
            .map(|len| end + len)
            .map_err(|at| end + at)
    }

    /// Fills in `values` from the tokens at `start`, and returns where the next token starts. It is a
    /// function of its own so that its loop has all the registers.
    #[inline(never)]
    fn read<S: Simd>(&self, simd: S, bytes: &[u8], start: usize, values: &mut [u8]) -> Matched {
        simd.vectorize(
            #[inline(always)]
            || match self.padded {
                Some(_) => self.read_windows::<S, true>(simd, bytes, start, values),
                None => self.read_windows::<S, false>(simd, bytes, start, values),
            },
        )
    }

    /// Returns two bit masks of a window: where keys start, apart from byte 0, and where the
    /// padding is.
    #[inline(always)]
    fn starts<S: Simd, const PADDED: bool>(&self, simd: S, window: &Window) -> (u64, u64) {
        let vector = u8x64::from_slice(simd, &window[..64]);
        let classes =
            lookup(simd, &self.low_nibbles, vector & 15) & lookup(simd, &HIGH_NIBBLES, vector >> 4);
        let in_tokens = classes.simd_eq(0).to_bitmask();
        let padding = if PADDED { vector.simd_eq(b' ').to_bitmask() } else { 0 };
        let in_pieces = if PADDED { !in_tokens & !padding } else { 0 };
        ((in_tokens & !(in_tokens << 1) | in_pieces & !(in_pieces << 1)) & !1, padding)
    }

    /// The loop of [`Self::read`], which takes the keys that end within each 64 bytes.
    #[inline(always)]
    fn read_windows<S: Simd, const PADDED: bool>(
        &self,
        simd: S,
        bytes: &[u8],
        mut start: usize,
        mut values: &mut [u8],
    ) -> Matched {
        let (keys, mut classes) = (self.keys.borrowed(), &self.classes[..]);
        let mut window: &Window = bytes[start..].first_chunk().ok_or(start)?;
        let (mut starts, mut padding) = self.starts::<S, PADDED>(simd, window);
        while !values.is_empty() {
            // The next window begins at the last token of this one. Scanning it now hides its
            // latency behind the mispredicted exit of the loop below.
            let next_window = bytes[start + starts.checked_ilog2().ok_or(start)? as usize..]
                .first_chunk()
                .unwrap_or(window);
            let next_starts = self.starts::<S, PADDED>(simd, next_window);
            let (now, later) = values.split_at_mut(values.len().min(starts.count_ones() as usize));
            let mut at = 0;
            for (value, &class) in now.iter_mut().zip(classes) {
                let next = starts.trailing_zeros() as usize;
                starts &= starts - 1;
                let len = (next - at).min((padding >> (at % 64)).trailing_zeros() as usize);
                let len = if PADDED { len } else { next - at };
                let info = keys.get(window[at % 64..].first_chunk().expect("a key fits"), len);
                if info.class != class {
                    return Err(start + at);
                }
                (*value, at) = (info.value, next);
            }
            (classes, values) = (&classes[now.len()..], later);
            (start, window, (starts, padding)) = (start + at, next_window, next_starts);
        }
        Ok(start)
    }
}
