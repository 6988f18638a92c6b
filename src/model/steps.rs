//! A press on a grid as a stencil: a list of offsets from the button, each with a weight.
//!
//! Named rules, stencils and stamps all reduce to this one form.

use std::collections::HashMap;

use super::layout::Layout;
use super::rule::Rule;
use crate::model::fail;
use crate::{Board, Result};

/// The largest weight in a stencil, which is typed with a digit for each cell.
const MAX_WEIGHT: u8 = 9;

/// Where a press reaches, and how far it turns the cell there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Step {
    pub(crate) down: isize,
    pub(crate) right: isize,
    pub(crate) weight: u8,
}

/// The steps of a named rule that does not depend on the size, in reading order.
pub(super) fn of_rule(rule: Rule) -> Vec<Step> {
    rule.steps().into_iter().map(|(down, right)| Step { down, right, weight: 1 }).collect()
}

pub(super) fn of_ring(reach: isize) -> Vec<Step> {
    (-reach..=reach).map(|right| Step { down: 0, right, weight: 1 }).collect()
}

pub(super) fn of_stencil(cols: usize, pattern: &Board) -> Result<Vec<Step>> {
    let rows = pattern.len().checked_div(cols).unwrap_or(0);
    if rows * cols != pattern.len() || rows.is_multiple_of(2) || cols.is_multiple_of(2) {
        fail!(Invalid, "⟨stencil⟩ needs odd sides to have a centre, but it is {rows}x{cols}");
    }
    of_pattern("stencil", cols, pattern, (rows / 2, cols / 2))
}

/// The steps of a pattern, relative to the row and the column of its `button`. An error blames the
/// setting `key`.
pub(super) fn of_pattern(
    key: &str,
    cols: usize,
    pattern: &Board,
    button: (usize, usize),
) -> Result<Vec<Step>> {
    if pattern.ceiling() > MAX_WEIGHT {
        fail!(Invalid, "⟨{key}⟩ may hold only steps from 0 to {MAX_WEIGHT}");
    }
    let step = |(at, weight): (usize, u8)| Step {
        down: (at / cols) as isize - button.0 as isize,
        right: (at % cols) as isize - button.1 as isize,
        weight,
    };
    Ok(pattern.iter().enumerate().map(step).filter(|step| step.weight > 0).collect())
}

/// Reduces each offset modulo the size of a torus, so that none is negative. Steps that then
/// coincide count once, and it is an error if their weights differ.
pub(super) fn wrap(key: &str, steps: &mut Vec<Step>, layout: Layout) -> Result<()> {
    for step in steps.iter_mut() {
        step.down = step.down.rem_euclid(layout.rows() as isize);
        step.right = step.right.rem_euclid(layout.cols() as isize);
    }
    steps.sort_unstable();
    steps.dedup();
    if let Some([a, b]) =
        steps.array_windows().find(|[a, b]| (a.down, a.right) == (b.down, b.right))
    {
        fail!(
            Invalid,
            "wrapped round {layout}, ⟨{key}⟩ turns one cell by both {} and {}; use a smaller one",
            a.weight,
            b.weight
        );
    }
    Ok(())
}

/// The inverse of [`of_stencil`]: the text of the smallest stencil with these steps. On a `torus`,
/// each offset goes the shorter way round.
pub(super) fn to_stencil(steps: &[Step], torus: Option<Layout>) -> String {
    let nearest = |step: isize, len: Option<usize>| match len {
        Some(len) if step > len as isize / 2 => step - len as isize,
        _ => step,
    };
    let place = |step: &Step| {
        (nearest(step.down, torus.map(Layout::rows)), nearest(step.right, torus.map(Layout::cols)))
    };
    let weights: HashMap<_, _> = steps.iter().map(|step| (place(step), step.weight)).collect();
    let height = weights.keys().map(|(down, _)| down.abs()).max().unwrap_or(0);
    let width = weights.keys().map(|(_, right)| right.abs()).max().unwrap_or(0);
    let digit = |down, right| char::from(b'0' + weights.get(&(down, right)).unwrap_or(&0));
    let row = |down: isize| (-width..=width).map(|right| digit(down, right)).collect::<String>();
    (-height..=height).map(row).collect::<Vec<_>>().join("/")
}
