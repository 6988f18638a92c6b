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

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use super::cells::Spelling;
use super::{Matched, text};
use crate::random::Random;
use crate::simd::lookup;

/// The most bytes of a key, and the most different gaps.
const MAX_KEY: usize = 16;
const MAX_GAPS: usize = 16;

/// For each length, a mask of so many bytes. A longer key becomes the empty one, which means nothing.
static MASKS: [u128; MAX_KEY + 2] = {
    let mut masks = [0; MAX_KEY + 2];
    let mut len = 1;
    while len <= MAX_KEY {
        masks[len] = u128::MAX >> (8 * (MAX_KEY - len));
        len += 1;
    }
    masks
};

/// A key's value in the low byte, and in the high one its gap and whether it is a hole.
type Meaning = u16;
const NOTHING: Meaning = u16::MAX;

pub(crate) struct Tokens {
    head: Vec<u8>,
    tail: Vec<u8>,
    /// A byte is part of a gap if the entries of its two halves share a bit.
    low_halves: [u8; 16],
    /// For each place, the least meaning that it may have, and how much greater.
    expected: Vec<[Meaning; 2]>,
    keys: Keys,
}

/// Open addressing, with a multiplier under which few keys collide.
struct Keys {
    multiplier: u64,
    shift: u32,
    /// Whether any key is longer than a word.
    are_long: bool,
    slots: Vec<([u64; 2], Meaning)>,
}

const HIGH_HALVES: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

fn is_gap(low_halves: &[u8; 16], byte: u8) -> bool {
    low_halves[usize::from(byte & 15)] & HIGH_HALVES[usize::from(byte >> 4)] != 0
}

fn key(bytes: &[u8]) -> Option<[u64; 2]> {
    let mut padded = [0; MAX_KEY];
    padded.get_mut(..bytes.len())?.copy_from_slice(bytes);
    let key = u128::from_le_bytes(padded);
    Some([key as u64, (key >> 64) as u64])
}

impl Keys {
    /// The commonest keys come first, and there are `common` of them.
    fn new(entries: &[([u64; 2], Meaning)], common: usize) -> Self {
        const TRIES: usize = 64;
        let bits = (2 * entries.len()).max(4 * common).next_power_of_two().ilog2();
        let are_long = entries.iter().any(|entry| entry.0[1] != 0);
        let mut random = Random::new(0);
        let mut keys = Self { multiplier: 0, shift: 64 - bits, are_long, slots: Vec::new() };
        let mut best = (usize::MAX, 0);
        for _ in 0..TRIES {
            keys.multiplier = random.word() | 1;
            let mut is_taken = vec![false; 1 << bits];
            let collides =
                |entry: &&([u64; 2], _)| std::mem::replace(&mut is_taken[keys.home(entry.0)], true);
            best = best.min((entries[..common].iter().filter(collides).count(), keys.multiplier));
            if best.0 == 0 {
                break;
            }
        }
        keys.multiplier = best.1;
        // Probes run off the end into spare slots, and never wrap round.
        keys.slots = vec![([0; 2], NOTHING); (1 << bits) + entries.len()];
        for &(key, meaning) in entries {
            let home = keys.home(key);
            let free = keys.slots[home..].iter_mut().find(|slot| slot.1 == NOTHING);
            *free.expect("there is a spare slot for every key") = (key, meaning);
        }
        keys
    }

    #[inline(always)]
    fn home(&self, [low, high]: [u64; 2]) -> usize {
        ((low ^ high.rotate_left(29)).wrapping_mul(self.multiplier) >> self.shift) as usize
    }

    /// The meaning of the first `len` bytes. Unless `LONG`, no key is longer than a word.
    #[inline(always)]
    fn get<const LONG: bool>(&self, bytes: &[u8; MAX_KEY], len: usize) -> Meaning {
        let len = if len > if LONG { MAX_KEY } else { 8 } { MAX_KEY + 1 } else { len };
        let masked = u128::from_le_bytes(*bytes) & MASKS[len];
        let key = [masked as u64, if LONG { (masked >> 64) as u64 } else { 0 }];
        let home = self.home(key);
        let (found, meaning) = &self.slots[home];
        if found[0] == key[0] && found[1] == key[1] { *meaning } else { self.probe(key, home) }
    }

    #[cold]
    fn probe(&self, key: [u64; 2], home: usize) -> Meaning {
        let slot = self.slots[home..].iter().find(|slot| slot.0 == key || slot.1 == NOTHING);
        slot.map_or(NOTHING, |slot| slot.1)
    }
}

impl Tokens {
    pub(super) fn new(Spelling { text, places, legend }: &Spelling) -> Option<Self> {
        let (head, tail) = (&text[..places.first()?.0.start], &text[places.last()?.0.end..]);
        let mut gaps: Vec<&[u8]> = Vec::new();
        let mut holes: Vec<&[u8]> = Vec::new();
        let mut expected = Vec::new();
        for (place, (span, is_cell)) in places.iter().enumerate() {
            // The last token has the empty gap, and no other may.
            let gap = places.get(place + 1).map_or(&[][..], |next| &text[span.end..next.0.start]);
            (gap.is_empty() == (place + 1 == places.len())).then_some(())?;
            let token = &text[span.clone()];
            let is_hole = !is_cell && token != legend[0];
            if is_hole && !holes.contains(&token) {
                holes.push(token);
            }
            let kind = gaps.iter().position(|&known| known == gap).unwrap_or(gaps.len());
            gaps.extend((kind == gaps.len()).then_some(gap));
            (kind < MAX_GAPS && holes.len() <= 1).then_some(())?;
            expected.push([
                (2 * kind as u16 + u16::from(is_hole)) << 8,
                if *is_cell { 0xff } else { 0 },
            ]);
        }

        let mut low_halves = [0; 16];
        for &byte in gaps.iter().copied().flatten().chain([tail.first()?]) {
            low_halves[usize::from(byte & 15)] |=
                HIGH_HALVES[usize::from(byte.is_ascii().then_some(byte >> 4)?)];
        }
        let tokens = legend
            .iter()
            .map(Vec::as_slice)
            .zip(0..)
            .chain(holes.iter().map(|&hole| (hole, 1 << 8)));
        let mut entries = Vec::new();
        for (gap, kind) in gaps.iter().zip(0_u16..) {
            for (token, meaning) in tokens.clone() {
                (!token.iter().any(|&byte| is_gap(&low_halves, byte))).then_some(())?;
                entries.push((key(&[token, gap].concat())?, (kind << 9) + meaning));
            }
        }
        let keys = Keys::new(&entries, legend.len());
        Some(Self { head: head.into(), tail: tail.into(), low_halves, expected, keys })
    }

    pub(super) fn places(&self) -> usize {
        self.expected.len()
    }

    /// Matches one board, and appends its values.
    #[inline(always)]
    pub(super) fn stage<S: Simd>(&self, simd: S, bytes: &[u8], staged: &mut Vec<u8>) -> Matched {
        let first = if self.head.is_empty() { 0 } else { text(&self.head, bytes)? };
        let before = staged.len();
        staged.resize(before + self.places(), 0);
        let (last, others) = staged[before..].split_last_mut().expect("a board has a place");
        let start = match self.keys.are_long {
            true => self.all_but_last::<S, true>(simd, bytes, first, others),
            false => self.all_but_last::<S, false>(simd, bytes, first, others),
        }?;

        let token: &[u8; MAX_KEY] = bytes[start..].first_chunk().ok_or(start)?;
        let len =
            token.iter().take_while(|&&byte| byte != 0 && !is_gap(&self.low_halves, byte)).count();
        let (meaning, [least, span]) =
            (self.keys.get::<true>(token, len), self.expected[others.len()]);
        if meaning.wrapping_sub(least) > span {
            return Err(start);
        }
        *last = meaning as u8;
        let end = start + len;
        text(&self.tail, &bytes[end..]).map(|len| end + len).map_err(|at| end + at)
    }

    /// Fills in `values` from the tokens at `start`, and returns where the next token starts.
    #[inline(always)]
    fn all_but_last<S: Simd, const LONG: bool>(
        &self,
        simd: S,
        bytes: &[u8],
        mut start: usize,
        values: &mut [u8],
    ) -> Matched {
        let mut places = values.iter_mut().zip(&self.expected);
        let mut window = start;
        // The bit of the byte before the window. The first token is known already.
        let mut before = 1;
        while places.len() > 0 {
            let Some(vector) = bytes.get(window..window + 64).filter(|_| window <= start + MAX_KEY)
            else {
                return Err(start);
            };
            let vector = u8x64::from_slice(simd, vector);
            let classes = lookup(simd, &self.low_halves, vector & 15)
                & lookup(simd, &HIGH_HALVES, vector >> 4);
            let in_tokens = classes.simd_eq(0).to_bitmask();
            let mut starts = in_tokens & !(in_tokens << 1 | before);
            before = in_tokens >> 63;
            while starts != 0
                && let Some((value, &[least, span])) = places.next()
            {
                let next = window + starts.trailing_zeros() as usize;
                starts &= starts - 1;
                let Some(key) = bytes.get(start..start + MAX_KEY).and_then(|key| key.first_chunk())
                else {
                    return Err(start);
                };
                let meaning = self.keys.get::<LONG>(key, next - start);
                if meaning.wrapping_sub(least) > span {
                    return Err(start);
                }
                (*value, start) = (meaning as u8, next);
            }
            window += 64;
        }
        Ok(start)
    }
}
