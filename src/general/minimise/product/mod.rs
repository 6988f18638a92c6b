//! Searches a code with a product structure, for any modulus: once a few generators are fixed, the
//! rest splits into independent small problems.
//!
//! Under the `rowcol` and `block` rules, a quiet pattern is a term for each column of the grid plus
//! a term for each row. Call a row (or else a column) a *line*, and the vectors that it can add by
//! itself its *locals*. The rest of a codeword is its *key*. Given the key, each line takes its
//! cheapest local independently. So one try for each key covers all the members that have it: for
//! `rowcol`, M^n tries cover M^2n members.
//!
//! ```text
//!            key:  b0  b1  b2  b3
//! line 0, + a0   │ x │ x │ x │ x │ ─▶ least over a0 ──╮
//! line 1, + a1   │ x │ x │ x │ x │ ─▶ least over a1 ──+──▶ cost of the key
//! ```
//!
//! On the `block` torus the lines fall into three *classes*, each of which depends on only half of
//! the key. Each class is then a part in the [list search](super::lists). All this structure is
//! found from the code and the positions of its columns, never from the rule's name.
//!
//! # Why the bound is sound
//!
//! A local need not be a codeword: under `rowcol`, the terms of the rows and columns must add up to
//! 0. So the scan is of a *relaxed* code, which is spanned by the code and all the locals. It
//! contains the code, so a key's cost there is a lower bound on the cost of every true member with
//! that key. For each key that could win, a small dynamic program ([`residues`]) then picks the
//! cheapest locals that do make a codeword.

mod class;
mod lines;
mod residues;
mod search;

#[cfg(test)]
pub(super) use search::Product;
pub(super) use search::offer;
