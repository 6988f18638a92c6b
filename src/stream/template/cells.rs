//! The piece of a template that matches a board's cells, with fixed or variable width.

use fearless_simd::Simd;

use super::Matched;
use super::fixed::Fixed;
use super::sample::Sample;
use super::tokens::Tokens;
use crate::Batch;
use crate::simd::Cpu;

#[expect(clippy::large_enum_variant, reason = "a template has one or two")]
pub(crate) enum Cells {
    Fixed(Fixed),
    Tokens(Tokens),
}

impl Cells {
    /// Picks the faster matcher that fits the sample.
    pub(crate) fn new(sample: &Sample) -> Option<Self> {
        Fixed::new(sample).map(Self::Fixed).or_else(|| Tokens::new(sample).map(Self::Tokens))
    }

    /// The number of bytes that are staged for each record.
    pub(crate) fn stride(&self) -> usize {
        match self {
            Self::Fixed(fixed) => fixed.stride(),
            Self::Tokens(tokens) => tokens.places(),
        }
    }

    /// Matches one board, and appends it to `staged`. After a mismatch the caller must truncate
    /// `staged`.
    #[inline(always)]
    pub(super) fn stage<S: Simd>(&self, simd: S, bytes: &[u8], staged: &mut Vec<u8>) -> Matched {
        match self {
            Self::Fixed(fixed) => {
                fixed.matches(simd, bytes).inspect(|&len| staged.extend_from_slice(&bytes[..len]))
            }
            Self::Tokens(tokens) => tokens.stage(simd, bytes, staged),
        }
    }

    /// Moves staged boards into a batch.
    pub(crate) fn push(&self, cpu: Cpu, staged: &mut Vec<u8>, batch: &mut Batch) {
        let count = match self {
            _ if staged.is_empty() => return,
            Self::Fixed(fixed) => fixed.push(cpu, staged, batch),
            Self::Tokens(_) => batch.push_values_in_simd(cpu, staged),
        };
        assert_eq!(count * self.stride(), staged.len(), "what is staged has been checked");
        staged.clear();
    }

    /// The values of one staged record.
    pub(crate) fn values(&self, staged: &[u8]) -> Vec<u8> {
        match self {
            Self::Fixed(fixed) => fixed.values(staged),
            Self::Tokens(_) => staged.to_vec(),
        }
    }
}
