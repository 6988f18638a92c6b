//! The sweep: chase every first row, one to each `u16` lane of a vector. A 10×10 board has 1,024.
//!
//! ```text
//! lane                0      1      2      3    …     31
//! first row        0000   0001   0010   0011    …  11111
//!                     ↓      ↓      ↓      ↓           ↓     a shift-xor for each row of the board
//! residue          0110   1011   0000   1101    …   0101
//!                                   ↑ a solution
//! ```
//!
//! Few lanes end dark, so presses are counted only for those, by chasing them again.

use fearless_simd::prelude::*;

use super::row::{Rows, Shape, weight};

/// The least presses that put out `lit`, if any do.
#[inline(always)]
pub(super) fn sweep<S: Simd>(simd: S, shape: Shape, lit: &Rows) -> Option<(Rows, u32)> {
    // One chase is a chain of dependent steps, so it takes several to keep the CPU busy. Each needs two
    // registers: AVX-512 has 32, and AVX2 only 16. WebAssembly is built for size, and would not unroll them.
    if S::u16s::LEN == 32 {
        sweep_by::<S, 8>(simd, shape, lit)
    } else if cfg!(target_arch = "wasm32") {
        sweep_by::<S, 1>(simd, shape, lit)
    } else {
        sweep_by::<S, 4>(simd, shape, lit)
    }
}

/// Chases `N` vectors of first rows side by side.
#[inline(always)]
fn sweep_by<S: Simd, const N: usize>(simd: S, shape: Shape, lit: &Rows) -> Option<(Rows, u32)> {
    let lanes = S::u16s::LEN;
    let lane_numbers = S::u16s::from_fn(simd, |lane| lane as u16);
    let mut least = None;
    for start in (0..1 << shape.cols).step_by(N * lanes) {
        let mut firsts = [lane_numbers; N];
        for (index, first) in firsts.iter_mut().enumerate() {
            *first += (start + index * lanes) as u16;
        }
        for (index, residues) in chase(simd, shape, lit, firsts).into_iter().enumerate() {
            let dark = residues.simd_eq(0);
            if dark.any_true() {
                keep_least(shape, lit, start + index * lanes, dark.to_bitmask(), &mut least);
            }
        }
    }
    least
}

/// The residues of one board under many first rows.
#[inline(always)]
fn chase<S: Simd, const N: usize>(
    simd: S,
    shape: Shape,
    lit: &Rows,
    firsts: [S::u16s; N],
) -> [S::u16s; N] {
    let mask = S::u16s::splat(simd, shape.mask());
    let (mut above, mut here) = ([S::u16s::splat(simd, 0); N], firsts);
    for &lit in &lit[..shape.rows] {
        let lit = S::u16s::splat(simd, lit);
        for index in 0..N {
            // `p + p` is `p << 1`, on more execution ports.
            let p = here[index];
            here[index] = (lit ^ above[index] ^ p) ^ ((p + p) ^ (p >> 1)) & mask;
            above[index] = p;
        }
    }
    here
}

/// Offers some solutions to `least`. Bit `n` of `dark` says that the first row `start + n` is one.
#[inline(always)]
pub(super) fn keep_least(
    shape: Shape,
    lit: &Rows,
    start: usize,
    mut dark: u64,
    least: &mut Option<(Rows, u32)>,
) {
    while dark != 0 {
        let first = start + dark.trailing_zeros() as usize;
        dark &= dark - 1;
        // A narrow board has fewer first rows than there are lanes.
        if first >> shape.cols == 0 {
            let (presses, _) = shape.chase(lit, first as u16);
            let count = weight(&presses);
            if least.is_none_or(|(_, fewest)| count < fewest) {
                *least = Some((presses, count));
            }
        }
    }
}
