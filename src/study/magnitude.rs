//! Counts of boards and of solutions. These can have billions of digits, but are products of
//! factors of the modulus, so they are stored as exponents of primes.

use std::collections::BTreeMap;
use std::fmt;

use num_bigint::BigUint;

/// A positive whole number, kept as its prime factors.
///
/// It displays in full up to 15 digits, and as a product of powers beyond.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Magnitude {
    exponents: BTreeMap<u8, i64>,
}

impl Magnitude {
    /// Multiplies by `base^exponent`.
    pub(super) fn times(mut self, mut base: u8, exponent: i64) -> Self {
        for prime in 2..=u8::MAX {
            while base.is_multiple_of(prime) {
                *self.exponents.entry(prime).or_default() += exponent;
                base /= prime;
            }
        }
        self.exponents.retain(|_, exponent| *exponent != 0);
        self
    }

    /// Divides by one of its divisors.
    pub(super) fn over(self, divisor: &Self) -> Self {
        divisor
            .exponents
            .iter()
            .fold(self, |rest, (&prime, &exponent)| rest.times(prime, -exponent))
    }

    /// The base-2 logarithm.
    pub fn log2(&self) -> f64 {
        self.exponents
            .iter()
            .map(|(&prime, &exponent)| f64::from(prime).log2() * exponent as f64)
            .sum()
    }

    /// The decimal digits, unless there are more than `max_digits`.
    pub fn decimal(&self, max_digits: usize) -> Option<String> {
        if self.log2() * std::f64::consts::LOG10_2 > max_digits as f64 + 1.0 {
            return None;
        }
        let power = |(&prime, &exponent): (&u8, &i64)| {
            Some(BigUint::from(prime).pow(exponent.try_into().ok()?))
        };
        let digits = self.exponents.iter().map(power).product::<Option<BigUint>>()?.to_string();
        (digits.len() <= max_digits).then_some(digits)
    }
}

impl fmt::Display for Magnitude {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let powers = self.exponents.iter().map(|(prime, exponent)| format!("{prime}^{exponent}"));
        f.pad(&self.decimal(15).unwrap_or_else(|| powers.collect::<Vec<_>>().join(" * ")))
    }
}
