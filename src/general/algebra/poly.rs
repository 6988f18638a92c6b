//! Polynomials over GF(2), with a bit for each coefficient.
//!
//! Large Lights Out boards are solved by the gcd of two Fibonacci polynomials, so this has what
//! that takes: those polynomials, long division, and the extended Euclidean algorithm.

use fearless_simd::prelude::*;

use crate::simd::{Cpu, dispatch};

/// The coefficients, lowest first, with no zero word at the top.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Poly(Vec<u64>);

impl Poly {
    pub(crate) fn from_words(words: Vec<u64>) -> Self {
        let mut poly = Self(words);
        poly.trim();
        poly
    }

    /// A polynomial of degree below 64: `0b10` is x, and `0b11` is x + 1.
    pub(crate) fn small(bits: u64) -> Self {
        Self::from_words(vec![bits])
    }

    #[inline(always)]
    fn trim(&mut self) {
        while self.0.pop_if(|word| *word == 0).is_some() {}
    }

    /// The degree plus one; 0 for the zero polynomial.
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.0.last().map_or(0, |top| 64 * self.0.len() - top.leading_zeros() as usize)
    }

    pub(crate) fn degree(&self) -> usize {
        self.len().saturating_sub(1)
    }

    #[inline(always)]
    pub(crate) fn coefficient(&self, power: usize) -> bool {
        self.0.get(power / 64).is_some_and(|word| word >> (power % 64) & 1 == 1)
    }

    /// `self += other · x^shift`.
    #[inline(always)]
    fn add_shifted<S: Simd>(&mut self, simd: S, other: &Self, shift: usize) {
        let (from, bits) = (&other.0[..], (shift % 64) as u32);
        let Some(&top) = from.last() else { return };
        let needed = shift / 64 + from.len() + 1;
        if self.0.len() < needed {
            self.0.resize(needed, 0);
        }
        let to = &mut self.0[shift / 64..needed];
        // The bits that move into the next word. It takes two shifts, since a shift by 64
        // overflows.
        let spill = |word: u64| word >> 1 >> (63 - bits);
        to[0] ^= from[0] << bits;
        to[from.len()] ^= spill(top);

        let lanes = S::u64s::LEN;
        let mut to = to[1..from.len()].chunks_exact_mut(lanes);
        let (mut here, mut below) = (from[1..].chunks_exact(lanes), from.chunks_exact(lanes));
        for ((to, here), below) in (&mut to).zip(&mut here).zip(&mut below) {
            let (here, below) = (S::u64s::from_slice(simd, here), S::u64s::from_slice(simd, below));
            let sum = S::u64s::from_slice(simd, to) ^ here << bits ^ below >> 1 >> (63 - bits);
            sum.store_slice(to);
        }
        let to = to.into_remainder();
        for (pair, to) in from[from.len() - to.len() - 1..].windows(2).zip(to) {
            *to ^= pair[1] << bits | spill(pair[0]);
        }
        self.trim();
    }

    /// `self + factor · other`, for a factor given as in [`Self::small`].
    pub(crate) fn plus_multiple(mut self, cpu: Cpu, other: &Self, factor: u64) -> Self {
        dispatch!(cpu, simd => for shift in (0..64).filter(|shift| factor >> shift & 1 == 1) {
            self.add_shifted(simd, other, shift);
        });
        self
    }

    /// The square. Cross terms cancel over GF(2), so squaring moves bit `i` to bit `2i`.
    fn squared(&self) -> Self {
        let spread = |half: u32| {
            [16, 8, 4, 2, 1].iter().fold(u64::from(half), |bits, &gap| {
                (bits | bits << gap) & (u64::MAX / ((1 << gap) + 1))
            })
        };
        let halves = self.0.iter().flat_map(|&word| [word as u32, (word >> 32) as u32]);
        Self::from_words(halves.map(spread).collect())
    }

    /// The Fibonacci polynomial `F(n)`, with `x` (given as in [`Self::small`]) put for its
    /// variable.
    ///
    /// Here `F(0) = 1`, `F(1) = x` and `F(n + 1) = x·F(n) + F(n - 1)`, so `F(n)` is the
    /// characteristic polynomial of a path of `n` nodes. It is computed by doubling.
    pub(crate) fn fibonacci(cpu: Cpu, n: usize, x: u64) -> Self {
        // From (F(m - 1), F(m)): F(2m - 1) = x·F(m - 1)², F(2m) = F(m)² + F(m - 1)², and
        // F(2m + 1) = x·F(m)².
        let (mut before, mut here) = (Self::default(), Self::small(1));
        for bit in (0..usize::BITS - n.leading_zeros()).rev() {
            let (low, high) = (before.squared(), here.squared());
            let even = high.clone().plus_multiple(cpu, &low, 1);
            (before, here) = match n >> bit & 1 {
                0 => (Self::default().plus_multiple(cpu, &low, x), even),
                _ => (even, Self::default().plus_multiple(cpu, &high, x)),
            };
        }
        here
    }

    /// The exact quotient, or `None` if there is a remainder. The divisor must not be zero.
    pub(crate) fn divided(mut self, cpu: Cpu, divisor: &Self) -> Option<Self> {
        let mut quotient = vec![0; self.0.len()];
        dispatch!(cpu, simd => while let Some(shift) = self.len().checked_sub(divisor.len()) {
            quotient[shift / 64] |= 1 << (shift % 64);
            self.add_shifted(simd, divisor, shift);
        });
        self.0.is_empty().then(|| Self::from_words(quotient))
    }

    pub(crate) fn gcd(cpu: Cpu, a: Self, b: Self) -> Self {
        Self::euclid(cpu, (a, Self::default()), (b, Self::default())).0
    }

    /// The gcd `g` of `a` and `b`, and a `u` with `u·a = g (mod b)`.
    pub(crate) fn extended_gcd(cpu: Cpu, a: Self, b: Self) -> (Self, Self) {
        Self::euclid(cpu, (a, Self::small(1)), (b, Self::default()))
    }

    /// Euclid's algorithm on `a.0` and `b.0`. The same steps are applied to `a.1` and `b.1`, which
    /// track a Bézout coefficient.
    fn euclid(cpu: Cpu, mut a: (Self, Self), mut b: (Self, Self)) -> (Self, Self) {
        dispatch!(cpu, simd => while b.0.len() > 0 {
            while let Some(shift) = a.0.len().checked_sub(b.0.len()) {
                a.0.add_shifted(simd, &b.0, shift);
                a.1.add_shifted(simd, &b.1, shift);
            }
            std::mem::swap(&mut a, &mut b);
        });
        a
    }
}
