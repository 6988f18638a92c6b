//! Mod 2, where no button flips more than two cells: least-weight matching, at any width.
//!
//! Cells are then vertices and buttons are edges. A button with one cell leads to the *ground*, which is a vertex
//! that any value suits.
//!
//! # Why the minimum is exact
//!
//! In a solution, just the wrong cells, the *terminals*, have an odd number of pressed edges. So its edges fall into
//! paths that pair terminals up or take them to the ground, and cycles that a cheapest one can do without. Pressing
//! along the shortest paths of a least matching is therefore a least solution (Edmonds and Johnson).
//!
//! The matcher also gives a lower bound, which [`moats`] checks. A solution that costs just that is the least, whatever
//! the matcher did.

mod blossom;
mod moats;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::problem::Equations;

/// The matcher's clock has 32 bits and runs up to twice the answer, and it looks an edge or two ahead. So a
/// spanning forest, which holds a solution of every board, must cost less than this.
const MAX_FOREST: u64 = 1 << 28;

#[derive(Clone, Copy)]
struct Edge {
    ends: [usize; 2],
    weight: u64,
    column: usize,
}

pub(super) struct Pairs {
    /// The last vertex.
    ground: usize,
    /// Those of each column that has any.
    ends: Vec<Option<[usize; 2]>>,
    /// Each both ways, in order of their first end; and where those of each vertex start.
    edges: Vec<Edge>,
    starts: Vec<usize>,
}

/// What the cheapest spanning forest costs.
fn forest_weight(edges: &[Edge], vertices: usize) -> u64 {
    let mut parents: Vec<usize> = (0..vertices).collect();
    let mut lightest_first = edges.to_vec();
    lightest_first.sort_by_key(|edge| edge.weight);
    let joins = |edge: &&Edge| {
        let [a, b] = edge.ends.map(|end| crate::minimise::classes::root(&mut parents, end));
        parents[a] = b;
        a != b
    };
    lightest_first.iter().filter(joins).map(|edge| edge.weight).sum()
}

impl Pairs {
    /// `None` unless the equations are of pairs, and the weights small enough.
    pub(super) fn new(equations: &Equations, weight: &dyn Fn(usize) -> u64) -> Option<Self> {
        (equations.ring.modulus() == 2).then_some(())?;
        let ground = equations.cells;
        let of_column = |column: usize| match *equations.column(column) {
            [] => Some(None),
            [(a, _)] => Some(Some([a as usize, ground])),
            [(a, _), (b, _)] => Some(Some([a as usize, b as usize])),
            _ => None,
        };
        let ends: Vec<Option<[usize; 2]>> =
            (0..equations.columns()).map(of_column).collect::<Option<_>>()?;
        let edge = |(column, ends): (usize, &Option<[usize; 2]>)| {
            Some(Edge { ends: (*ends)?, weight: weight(column), column })
        };
        let mut edges: Vec<Edge> = ends.iter().enumerate().filter_map(edge).collect();

        // An edge that costs more than the whole forest is in no cheapest solution, nor is one beside a cheaper.
        let forest = forest_weight(&edges, ground + 1);
        edges.retain(|edge| edge.weight <= forest);
        let common =
            edges.iter().fold(0, |common, edge| num_integer::gcd(common, edge.weight)).max(1);
        (forest / common < MAX_FOREST).then_some(())?;
        let both_ways = |edge: &Edge| {
            let ([a, b], weight) = (edge.ends, edge.weight / common);
            [[a, b], [b, a]].map(|ends| Edge { ends, weight, ..*edge })
        };
        let mut edges: Vec<Edge> = edges.iter().flat_map(both_ways).collect();
        edges.sort_unstable_by_key(|edge| (edge.ends, edge.weight, edge.column));
        edges.dedup_by_key(|edge| edge.ends);
        let starts = (0..=ground)
            .map(|vertex| edges.partition_point(|edge| edge.ends[0] < vertex))
            .collect();
        Some(Self { ground, ends, edges, starts })
    }

    /// The cheapest presses found that do what these do, and whether they are proved least. `None` if the matcher's
    /// answer is no solution.
    pub(super) fn solve(&self, presses: &[u8]) -> Option<(Vec<u8>, bool)> {
        let wrong = self.flipped(presses);
        let terminals: Vec<usize> = (0..self.ground).filter(|&cell| wrong[cell] == 1).collect();
        let edges = self.edges.iter().filter(|edge| edge.ends[0] < edge.ends[1]);
        let matching =
            blossom::least(self.ground, edges.map(|edge| (edge.ends, edge.weight)), &terminals);

        let (mut least, mut length) = (vec![0; presses.len()], 0);
        let mut paths = Paths::new(self);
        for &[from, to] in &matching.pairs {
            length += paths.from(from).find(|&(vertex, _)| vertex == to)?.1;
            paths.edges_to(to).for_each(|edge| least[edge.column] ^= 1);
        }
        (self.flipped(&least) == wrong)
            .then(|| (least, moats::bound(self, &terminals, &matching) == Some(2 * length as i64)))
    }

    /// A 1 for each cell that some presses flip.
    fn flipped(&self, presses: &[u8]) -> Vec<u8> {
        let mut cells = vec![0; self.ground + 1];
        for (ends, &press) in self.ends.iter().zip(presses) {
            ends.iter().flatten().for_each(|&end| cells[end] ^= press);
        }
        cells.pop();
        cells
    }
}

/// Dijkstra's search, from one vertex after another. No path goes on from the ground.
struct Paths<'a> {
    pairs: &'a Pairs,
    /// For each vertex, the shortest way found and its last edge.
    ways: Vec<(u64, usize)>,
    touched: Vec<usize>,
    heap: BinaryHeap<Reverse<(u64, usize)>>,
}

const NO_WAY: (u64, usize) = (u64::MAX, usize::MAX);

impl<'a> Paths<'a> {
    fn new(pairs: &'a Pairs) -> Self {
        Self {
            pairs,
            ways: vec![NO_WAY; pairs.ground + 1],
            touched: Vec::new(),
            heap: BinaryHeap::new(),
        }
    }

    /// Each vertex with its distance, nearest first.
    fn from(&mut self, start: usize) -> impl Iterator<Item = (usize, u64)> {
        let Self { pairs: Pairs { ground, edges, starts, .. }, ways, touched, heap } = self;
        touched.drain(..).for_each(|vertex| ways[vertex] = NO_WAY);
        heap.clear();
        ways[start].0 = 0;
        touched.push(start);
        heap.push(Reverse((0, start)));
        std::iter::from_fn(move || {
            let Reverse((distance, vertex)) =
                std::iter::from_fn(|| heap.pop()).find(|Reverse(way)| way.0 == ways[way.1].0)?;
            for index in if vertex == *ground { 0..0 } else { starts[vertex]..starts[vertex + 1] } {
                let Edge { ends: [_, next], weight, .. } = edges[index];
                if distance + weight < ways[next].0 {
                    ways[next] = (distance + weight, index);
                    touched.push(next);
                    heap.push(Reverse((distance + weight, next)));
                }
            }
            Some((vertex, distance))
        })
    }

    /// The path to a vertex that has been reached, from its end.
    fn edges_to(&self, end: usize) -> impl Iterator<Item = &Edge> {
        let last = |vertex: usize| self.pairs.edges.get(self.ways[vertex].1);
        std::iter::successors(last(end), move |edge| last(edge.ends[0]))
    }
}

#[cfg(test)]
mod tests {
    use super::blossom::{Matching, Moat};
    use super::*;
    use crate::algebra::Ring;
    use crate::random::Random;

    fn pairs(edges: &[(Vec<u32>, u64)]) -> Pairs {
        let mut equations = Equations::new(&Ring::new(2));
        edges.iter().for_each(|(ends, _)| {
            equations.push((0, 0), &mut Vec::from_iter(ends.iter().map(|&end| (end, 1))))
        });
        Pairs::new(&equations, &|column| edges[column].1).unwrap()
    }

    #[test]
    fn only_true_moats_give_a_bound() {
        // A triangle of terminals, one of which is 5 from the ground.
        let pairs = pairs(&[(vec![0, 1], 2), (vec![1, 2], 2), (vec![0, 2], 2), (vec![2], 5)]);
        let bound = |widths: [i64; 4], inside: usize| {
            let moat = |(index, width)| Moat { width, outer: (index < inside).then_some(3) };
            let moats = widths.into_iter().enumerate().map(moat).collect();
            moats::bound(
                &pairs,
                &[0, 1, 2],
                &Matching { pairs: Vec::new(), moats, innermost: vec![Some(0), Some(1), Some(2)] },
            )
        };
        assert_eq!(bound([2, 2, 2, 8], 3), Some(14));
        assert_eq!(bound([2, 2, 2, 9], 3), None);
        assert_eq!(bound([3, 2, 1, 0], 3), None);
        assert_eq!(bound([1, 1, 1, 1], 2), None);
        assert_eq!(bound([2, 2, 2, -1], 3), None);
    }

    #[test]
    fn random_moats_never_give_more_than_the_least() {
        let (random, mut tight) = (&mut Random::new(2), 0);
        for _ in 0..20_000 {
            let mut edge = |at: usize| {
                let ends = [at, at + 1 + random.below(5)].map(|end| (end % 6) as u32);
                (ends[..if at < 7 { 2 } else { 1 }].to_vec(), 1 + random.below(3) as u64)
            };
            let mut edges: Vec<_> = (0..9).map(&mut edge).collect();
            edges[0].1 = 1;
            let pairs = pairs(&edges);
            let presses = |set: usize| Vec::from_iter((0..9).map(|edge| (set >> edge & 1) as u8));
            let wrong = pairs.flipped(&presses(random.below(512)));
            let terminals: Vec<usize> = (0..6).filter(|&cell| wrong[cell] == 1).collect();

            // A moat for each terminal, within a choice of two more, which may nest.
            let mut moat = |index: usize| {
                let outer = Some(6 + random.below(3)).filter(|&outer| index < outer && outer < 8);
                Moat { width: random.below(4) as i64, outer }
            };
            let moats = (0..8).map(&mut moat).collect();
            let innermost = terminals.iter().copied().map(Some).collect();
            let matching = Matching { pairs: Vec::new(), moats, innermost };
            let Some(bound) = moats::bound(&pairs, &terminals, &matching) else { continue };
            let cost = |presses: Vec<u8>| -> u64 {
                edges.iter().zip(presses).map(|(edge, press)| edge.1 * u64::from(press)).sum()
            };
            let solutions = (0..512).map(presses).filter(|set| pairs.flipped(set) == wrong);
            let least = 2 * solutions.map(cost).min().unwrap() as i64;
            assert!(bound <= least, "{edges:?} {terminals:?}");
            tight += usize::from(bound == least && least > 0);
        }
        assert!(tight > 100, "{tight}");
    }

    #[test]
    fn matchings_with_blossoms_in_blossoms_are_proved() {
        let random = &mut Random::new(1);
        for _ in 0..600 {
            let (vertices, dearest) = (300, [3, 1000, 100_000][random.below(3)]);
            let mut edge = |at: usize| {
                let ends =
                    [at, at + 1 + random.below(vertices - 1)].map(|end| (end % vertices) as u32);
                (
                    ends[..if at == 0 { 1 + random.below(2) } else { 2 }].to_vec(),
                    random.below(dearest) as u64,
                )
            };
            let edges: Vec<_> = (0..3 * vertices).map(&mut edge).collect();
            let presses: Vec<u8> = edges.iter().map(|_| random.below(2) as u8).collect();
            assert!(pairs(&edges).solve(&presses).is_some_and(|(_, is_proved)| is_proved));
        }
    }
}
