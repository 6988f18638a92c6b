//! The lower bound that a matching's moats give. Nothing that the matcher says is taken on trust.
//!
//! # Why it is a bound
//!
//! A *moat* is a set of terminals, with a width. An odd set cannot be paired within itself, so every pairing crosses
//! every odd moat. If no path is shorter than the moats between its ends, every solution costs at least all the widths
//! together.
//!
//! Moats nest, so they form a tree, with the ground at its root and a branch as long as each moat is wide. Each
//! terminal lies at the tip of its innermost moat, and the moats between two terminals are the branches between them.
//! Give every other vertex some point of that tree too. If no edge is shorter than the way through the tree between its
//! ends, then nor is any path. That is one test for each edge, and not one for each pair of terminals.
//!
//! Lengths are in halves of a weight.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::Graph;
use crate::general::minimise::classes::root;

/// A set of terminals. Any two are disjoint, or one is within the other. A list of moats starts with the innermost
/// one of each terminal.
pub(super) struct Moat {
    pub(super) width: i64,
    /// The next set that holds it.
    pub(super) outer: Option<usize>,
}

/// A point of the tree: how far from the root, on the way to the tip of which moat.
#[derive(Clone, Copy, Default)]
struct Point {
    depth: i64,
    moat: usize,
}

/// The widths of the moats together, unless they are no bound.
pub(super) fn bound(graph: &Graph, terminals: &[usize], moats: &[Moat]) -> Option<i64> {
    let tips = tips(terminals.len(), moats)?;
    let points = place(graph, terminals, &tips)?;

    // An edge is long enough if the ways to its ends fork deep enough. Going up from the deepest fork, join each moat
    // to the next round it, and see that the ends of each edge are joined in time. All these depths are doubled.
    let forks = tips.iter().zip(moats).enumerate().filter_map(|(index, (tip, moat))| {
        let outer = tip.and(moat.outer)?;
        Some((2 * tips[outer]?, true, [index, outer]))
    });
    let needs = graph.edges.iter().filter_map(|edge| {
        let [a, b] = edge.ends.map(|end| points[end]);
        let depth = a.depth + b.depth - 2 * edge.weight;
        (depth > 0 && a.moat < b.moat).then_some((depth, false, [a.moat, b.moat]))
    });
    let mut events: Vec<_> = forks.chain(needs).collect();
    events.sort_unstable_by_key(|&(depth, is_fork, _)| Reverse((depth, is_fork)));
    let mut joined: Vec<usize> = (0..tips.len()).collect();
    for (_, is_fork, moats) in events {
        let [inner, outer] = moats.map(|moat| root(&mut joined, moat));
        (is_fork || inner == outer).then_some(())?;
        joined[inner] = outer;
    }
    Some(tips.iter().zip(moats).filter_map(|(tip, moat)| tip.and(Some(moat.width))).sum())
}

/// The depth of the tip of each moat that holds a terminal. `None` if one of those is even or has a negative width.
fn tips(terminals: usize, moats: &[Moat]) -> Option<Vec<Option<i64>>> {
    let (mut is_odd, mut is_listed) = (vec![false; moats.len()], vec![false; moats.len()]);
    let mut outer_first = Vec::new();
    is_odd[..terminals].fill(true);
    for terminal in 0..terminals {
        let start = outer_first.len();
        let round = std::iter::successors(Some(terminal), |&moat| moats[moat].outer);
        outer_first
            .extend(round.take_while(|&moat| !std::mem::replace(&mut is_listed[moat], true)));
        outer_first[start..].reverse();
    }
    for &moat in outer_first.iter().rev() {
        (is_odd[moat] && moats[moat].width >= 0).then_some(())?;
        moats[moat].outer.inspect(|&outer| is_odd[outer] ^= true);
    }
    let mut tips = vec![None; moats.len()];
    for &moat in &outer_first {
        tips[moat] =
            Some(moats[moat].outer.map_or(Some(0), |outer| tips[outer])? + moats[moat].width);
    }
    Some(tips)
}

/// Gives each vertex the least depth at which no edge is shorter than the depths of its ends are apart. `None` if that
/// would move a terminal or the ground.
fn place(graph: &Graph, terminals: &[usize], tips: &[Option<i64>]) -> Option<Vec<Point>> {
    let mut points = vec![Point::default(); graph.ground + 1];
    let mut is_fixed = vec![false; graph.ground + 1];
    terminals.iter().chain([&graph.ground]).for_each(|&vertex| is_fixed[vertex] = true);
    let mut deepest_first = BinaryHeap::new();
    for (moat, &vertex) in terminals.iter().enumerate() {
        points[vertex] = Point { depth: tips[moat]?, moat };
        deepest_first.push((points[vertex].depth, vertex));
    }
    while let Some((depth, vertex)) = deepest_first.pop() {
        if depth < points[vertex].depth {
            continue;
        }
        for edge in graph.edges(vertex) {
            let (next, depth) = (edge.ends[1], depth - 2 * edge.weight);
            if depth > points[next].depth {
                (!is_fixed[next]).then_some(())?;
                points[next] = Point { depth, ..points[vertex] };
                deepest_first.push((depth, next));
            }
        }
    }
    Some(points)
}
