//! Product kernels, for any modulus: fix a few generators, and the rest falls apart.
//!
//! Under `rowcol` and `block`, a quiet pattern is something for each column plus something for each row.
//! Call a row (or else a column) a *line*, and what it can add by itself its *locals*. Fix the rest, the
//! *key*, and each line takes its cheapest local alone. So one try for each key stands in for all the
//! members that have it: for `rowcol`, M^n tries for M^2n.
//!
//! ```text
//!            key:  b0  b1  b2  b3
//! line 0, + a0   │ x │ x │ x │ x │ ─▶ least over a0 ──╮
//! line 1, + a1   │ x │ x │ x │ x │ ─▶ least over a1 ──+──▶ cost of the key
//! ```
//!
//! On the `block` torus the lines fall into three *classes*, each of which sees only half of the key. Each
//! class is then a part of the [list search](super::lists). All of this is found from the code and the
//! positions of its columns, never from the rule.
//!
//! # Why the bound is sound
//!
//! A local need not be a codeword: under `rowcol` the rows and columns must add up to 0. So the search is
//! of a *relaxed* code, the sum of the code and all locals. It holds the code, so the cost of a key there is
//! no more than that of any true member with that key. Each key that could win is then *settled*: a small
//! dynamic program picks the cheapest locals that do make a codeword.

mod class;
mod lines;
mod residues;
mod search;

#[cfg(test)]
pub(super) use search::Product;
pub(super) use search::offer;
