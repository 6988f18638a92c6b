//! The vector type of bit-sliced kernels, and the few operations for which a backend has an instruction
//! that the compiler does not find by itself.

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

/// A native vector, used as independent bits.
pub(crate) type Bits<S> = <S as Simd>::u32s;

/// A vector with `word` in every lane.
#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, word: u32) -> Bits<S> {
    Bits::<S>::splat(simd, word)
}

/// All ones if the lowest bit of `bits` is set, and otherwise all zeros.
#[inline(always)]
pub(crate) fn mask_of(bits: u32) -> u32 {
    (bits & 1).wrapping_neg()
}

/// `a ^ b ^ c`.
#[inline(always)]
pub(crate) fn xor3<S: Simd>(simd: S, a: Bits<S>, b: Bits<S>, c: Bits<S>) -> Bits<S> {
    ternary_logic::<S, 0x96>(simd, a, b, c).unwrap_or(a ^ b ^ c)
}

/// `a | b | c`.
#[inline(always)]
pub(super) fn or3<S: Simd>(simd: S, a: Bits<S>, b: Bits<S>, c: Bits<S>) -> Bits<S> {
    ternary_logic::<S, 0xfe>(simd, a, b, c).unwrap_or(a | b | c)
}

/// The bits that are set in at least two of the three: the carry of a full adder.
#[inline(always)]
pub(crate) fn majority<S: Simd>(simd: S, a: Bits<S>, b: Bits<S>, c: Bits<S>) -> Bits<S> {
    ternary_logic::<S, 0xe8>(simd, a, b, c).unwrap_or(a & b | (a ^ b) & c)
}

/// The bits where `a - b - c` is negative: the borrow of a full subtractor.
#[inline(always)]
pub(crate) fn borrow<S: Simd>(simd: S, a: Bits<S>, b: Bits<S>, c: Bits<S>) -> Bits<S> {
    ternary_logic::<S, 0x8e>(simd, a, b, c).unwrap_or(select(simd, a ^ b, b, c))
}

/// The bits of `yes` where `mask` is set, and those of `no` elsewhere.
#[inline(always)]
pub(crate) fn select<S: Simd>(simd: S, mask: Bits<S>, yes: Bits<S>, no: Bits<S>) -> Bits<S> {
    ternary_logic::<S, 0xca>(simd, mask, yes, no).unwrap_or((yes ^ no) & mask ^ no)
}

/// Applies a truth table to three vectors, if the backend does that in one instruction.
#[inline(always)]
#[allow(unused_variables, reason = "only x86 has the instruction")]
fn ternary_logic<S: Simd, const TABLE: i32>(
    simd: S,
    a: Bits<S>,
    b: Bits<S>,
    c: Bits<S>,
) -> Option<Bits<S>> {
    #[cfg(target_arch = "x86_64")]
    if let (16, Some(cpu)) = (Bits::<S>::LEN, simd.level().as_avx512()) {
        use fearless_simd::u32x16;
        let result = x86::ternary_logic::<TABLE>(
            cpu,
            u32x16::from_slice(cpu, a.as_slice()),
            u32x16::from_slice(cpu, b.as_slice()),
            u32x16::from_slice(cpu, c.as_slice()),
        );
        return Some(Bits::<S>::from_slice(simd, result.as_slice()));
    }
    None
}

/// Interleaves the bytes of two vectors within each 16-byte lane: first the low halves, then the high ones.
#[inline(always)]
#[allow(unused_variables, reason = "only x86 has vectors of several lanes")]
pub(super) fn interleave_in_lanes<S: Simd>(simd: S, a: S::u8s, b: S::u8s) -> [S::u8s; 2] {
    #[cfg(target_arch = "x86_64")]
    {
        use fearless_simd::{u8x32, u8x64};
        let (a, b) = (a.as_slice(), b.as_slice());
        if let (64, Some(cpu)) = (S::u8s::LEN, simd.level().as_avx512()) {
            let [low, high] =
                x86::unpack_512(cpu, u8x64::from_slice(cpu, a), u8x64::from_slice(cpu, b));
            return [S::u8s::from_slice(simd, &*low), S::u8s::from_slice(simd, &*high)];
        }
        if let (32, Some(cpu)) = (S::u8s::LEN, simd.level().as_avx2()) {
            let [low, high] =
                x86::unpack_256(cpu, u8x32::from_slice(cpu, a), u8x32::from_slice(cpu, b));
            return [S::u8s::from_slice(simd, &*low), S::u8s::from_slice(simd, &*high)];
        }
    }
    debug_assert_eq!(S::u8s::LEN, 16);
    [a.zip_low(b), a.zip_high(b)]
}

/// A vector of as many of these 16-byte lanes as it holds.
#[inline(always)]
pub(super) fn from_lanes<S: Simd>(simd: S, [a, b, c, d]: [u8x16<S>; 4]) -> S::u8s {
    let all = a.combine(b).combine(c.combine(d));
    S::u8s::from_slice(simd, &all.as_slice()[..S::u8s::LEN])
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{
        _mm256_unpackhi_epi8, _mm256_unpacklo_epi8, _mm512_ternarylogic_epi32,
        _mm512_unpackhi_epi8, _mm512_unpacklo_epi8,
    };

    use fearless_simd::prelude::*;
    use fearless_simd::{Avx2, Avx512, kernel, u8x32, u8x64, u32x16};

    kernel!(
        #[inline(always)]
        pub(super) fn ternary_logic<const TABLE: i32>(
            cpu: Avx512,
            a: u32x16<Avx512>,
            b: u32x16<Avx512>,
            c: u32x16<Avx512>,
        ) -> u32x16<Avx512> {
            _mm512_ternarylogic_epi32::<TABLE>(a.into(), b.into(), c.into()).simd_into(cpu)
        }
    );

    kernel!(
        #[inline(always)]
        pub(super) fn unpack_512(
            cpu: Avx512,
            a: u8x64<Avx512>,
            b: u8x64<Avx512>,
        ) -> [u8x64<Avx512>; 2] {
            let (a, b) = (a.into(), b.into());
            [_mm512_unpacklo_epi8(a, b).simd_into(cpu), _mm512_unpackhi_epi8(a, b).simd_into(cpu)]
        }
    );

    kernel!(
        #[inline(always)]
        pub(super) fn unpack_256(cpu: Avx2, a: u8x32<Avx2>, b: u8x32<Avx2>) -> [u8x32<Avx2>; 2] {
            let (a, b) = (a.into(), b.into());
            [_mm256_unpacklo_epi8(a, b).simd_into(cpu), _mm256_unpackhi_epi8(a, b).simd_into(cpu)]
        }
    );
}
