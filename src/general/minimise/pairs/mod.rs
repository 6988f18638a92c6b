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
//! Cells that buttons of no cost join are contracted to one vertex first. A spanning forest then puts right whatever the
//! matching leaves: cells within such a vertex, for nothing, and the unmatched terminals of a search that was stopped.
//!
//! The matcher also gives a lower bound, which [`moats`] checks. A solution that costs just that is the least, whatever
//! the matcher did.

mod blossom;
mod moats;

use std::collections::VecDeque;

use crate::general::problem::Equations;

/// All weights together must be less than this, so that no sum of a few doubled lengths overflows.
const MAX_TOTAL_WEIGHT: u64 = 1 << 58;

#[derive(Clone, Copy)]
struct Edge {
    ends: [usize; 2],
    weight: i64,
    column: usize,
}

struct Graph {
    /// The last vertex.
    ground: usize,
    /// Each both ways, in order of their first end; and where those of each vertex start.
    edges: Vec<Edge>,
    starts: Vec<usize>,
}

impl Graph {
    /// Drops loops, and keeps the lightest of parallel edges.
    fn new(ground: usize, edges: impl Iterator<Item = Edge>) -> Self {
        let both_ways = |edge: Edge| [edge, Edge { ends: [edge.ends[1], edge.ends[0]], ..edge }];
        let mut edges: Vec<Edge> =
            edges.filter(|edge| edge.ends[0] != edge.ends[1]).flat_map(both_ways).collect();
        edges.sort_unstable_by_key(|edge| (edge.ends, edge.weight, edge.column));
        edges.dedup_by_key(|edge| edge.ends);
        let mut starts = vec![0; ground + 2];
        edges.iter().for_each(|edge| starts[edge.ends[0] + 1] += 1);
        (0..=ground).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
        Self { ground, edges, starts }
    }

    fn edges(&self, vertex: usize) -> &[Edge] {
        &self.edges[self.starts[vertex]..self.starts[vertex + 1]]
    }

    /// A spanning forest by 0-1 breadth-first search from the ground, each edge from parent to child and parents first.
    /// Vertices that edges of weight 0 connect are connected by those in the forest too.
    fn spanning_forest(&self) -> Vec<Edge> {
        let (mut forest, mut is_reached) = (Vec::new(), vec![false; self.ground + 1]);
        let mut queue = VecDeque::new();
        for root in (0..=self.ground).rev() {
            queue.push_back((root, None));
            while let Some((vertex, via)) = queue.pop_front() {
                if std::mem::replace(&mut is_reached[vertex], true) {
                    continue;
                }
                forest.extend(via);
                for edge in self.edges(vertex) {
                    let push =
                        if edge.weight == 0 { VecDeque::push_front } else { VecDeque::push_back };
                    push(&mut queue, (edge.ends[1], Some(edge)));
                }
            }
        }
        forest
    }
}

pub(super) struct Pairs {
    /// One for each column that flips any cell.
    edges: Vec<Edge>,
    forest: Vec<Edge>,
    /// The graph with its edges of weight 0 contracted, and the vertex there of each cell.
    graph: Graph,
    vertices: Vec<usize>,
}

impl Pairs {
    /// `None` unless the equations are of pairs, and the weights small enough.
    pub(super) fn new(equations: &Equations, weight: &dyn Fn(usize) -> u64) -> Option<Self> {
        (equations.ring.modulus() == 2).then_some(())?;
        let (ground, mut edges, mut total) = (equations.cells, Vec::new(), 0_u64);
        for column in 0..equations.columns() {
            let ends = match *equations.column(column) {
                [] => continue,
                [(a, _)] => [a as usize, ground],
                [(a, _), (b, _)] => [a as usize, b as usize],
                _ => return None,
            };
            total = total.checked_add(weight(column)).filter(|&sum| sum < MAX_TOTAL_WEIGHT)?;
            edges.push(Edge { ends, weight: weight(column) as i64, column });
        }
        let mut graph = Graph::new(ground, edges.iter().copied());
        let (forest, mut vertices) = (graph.spanning_forest(), Vec::from_iter(0..=ground));
        for edge in forest.iter().filter(|edge| edge.weight == 0) {
            vertices[edge.ends[1]] = vertices[edge.ends[0]];
        }
        if forest.iter().any(|edge| edge.weight == 0) {
            let contracted =
                |edge: &Edge| Edge { ends: edge.ends.map(|end| vertices[end]), ..*edge };
            graph = Graph::new(ground, edges.iter().map(contracted));
        }
        Some(Self { edges, forest, graph, vertices })
    }

    /// The estimated nanoseconds for a hard board, as a power of two.
    pub(super) fn time_log2(&self) -> f64 {
        1.5 * (self.graph.edges.len().max(1) as f64).log2() + 2.0
    }

    /// The cheapest presses found that do what these do, and whether they are proved least. `None` if they
    /// turn out to be no solution.
    pub(super) fn solve(
        &self,
        presses: &[u8],
        stopped: &dyn Fn() -> bool,
    ) -> Option<(Vec<u8>, bool)> {
        let mut is_odd = vec![0; self.vertices.len()];
        self.flip(presses, |cell| is_odd[self.vertices[cell]] ^= 1);
        let terminals: Vec<usize> = (0..self.graph.ground).filter(|&at| is_odd[at] == 1).collect();
        let mut least = vec![0; presses.len()];
        let moats = blossom::least(&self.graph, &terminals, &mut least, stopped);

        // What is left is the effect of some presses, so it cancels at every root but the ground.
        let mut left = vec![0; self.vertices.len()];
        [presses, &least].into_iter().for_each(|set| self.flip(set, |cell| left[cell] ^= 1));
        for &Edge { ends: [parent, child], column, .. } in self.forest.iter().rev() {
            least[column] ^= left[child];
            left[parent] ^= std::mem::take(&mut left[child]);
        }
        (!left[..self.graph.ground].contains(&1)).then_some(())?;
        let cost: i64 = self.pressed(&least).map(|edge| edge.weight).sum();
        let bound = moats.and_then(|moats| moats::bound(&self.graph, &terminals, &moats));
        Some((least, bound == Some(2 * cost)))
    }

    fn pressed(&self, presses: &[u8]) -> impl Iterator<Item = &Edge> {
        self.edges.iter().filter(|edge| presses[edge.column] == 1)
    }

    /// Visits both ends of each pressed edge.
    fn flip(&self, presses: &[u8], visit: impl FnMut(usize)) {
        self.pressed(presses).flat_map(|edge| edge.ends).for_each(visit);
    }
}

#[cfg(test)]
mod tests {
    use super::moats::Moat;
    use super::*;
    use crate::general::algebra::Ring;
    use crate::model::random::Random;

    fn pairs(edges: &[(Vec<u32>, u64)]) -> Pairs {
        let mut equations = Equations::new(&Ring::new(2));
        edges.iter().for_each(|(ends, _)| {
            equations.push((0, 0), &mut Vec::from_iter(ends.iter().map(|&end| (end, 1))))
        });
        Pairs::new(&equations, &|column| edges[column].1).unwrap()
    }

    /// A 1 for each cell that some presses flip.
    fn flipped(pairs: &Pairs, presses: &[u8]) -> Vec<u8> {
        let mut cells = vec![0; pairs.vertices.len()];
        pairs.flip(presses, |cell| cells[cell] ^= 1);
        cells.pop();
        cells
    }

    #[test]
    fn only_true_moats_give_a_bound() {
        // A triangle of terminals, one of which is 5 from the ground.
        let pairs = pairs(&[(vec![0, 1], 2), (vec![1, 2], 2), (vec![0, 2], 2), (vec![2], 5)]);
        let bound = |widths: [i64; 4], inside: usize| {
            let moat = |(index, width)| Moat { width, outer: (index < inside).then_some(3) };
            let moats: Vec<_> = widths.into_iter().enumerate().map(moat).collect();
            moats::bound(&pairs.graph, &[0, 1, 2], &moats)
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
            let edges: Vec<_> = (0..9).map(&mut edge).collect();
            let pairs = pairs(&edges);
            let presses = |set: usize| Vec::from_iter((0..9).map(|edge| (set >> edge & 1) as u8));
            let wrong = flipped(&pairs, &presses(random.below(512)));
            let terminals: Vec<usize> = (0..6).filter(|&cell| wrong[cell] == 1).collect();

            // A moat for each terminal, within a choice of two more, which may nest.
            let mut moat = |index: usize| {
                let outer = Some(6 + random.below(3)).filter(|&outer| index < outer && outer < 8);
                Moat { width: random.below(4) as i64, outer }
            };
            let moats: Vec<_> = (0..8).map(&mut moat).collect();
            let Some(bound) = moats::bound(&pairs.graph, &terminals, &moats) else { continue };
            let cost = |presses: Vec<u8>| -> u64 {
                edges.iter().zip(presses).map(|(edge, press)| edge.1 * u64::from(press)).sum()
            };
            let solutions = (0..512).map(presses).filter(|set| flipped(&pairs, set) == wrong);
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
            let pairs = pairs(&edges);
            let (least, is_proved) = pairs.solve(&presses, &|| false).unwrap();
            assert!(is_proved && flipped(&pairs, &least) == flipped(&pairs, &presses));
        }
    }

    #[test]
    fn a_matching_that_is_stopped_at_any_poll_is_an_unproved_solution() {
        let random = &mut Random::new(3);
        let mut edge = |_| {
            (vec![random.below(3000) as u32, random.below(3000) as u32], random.below(100) as u64)
        };
        let pairs = pairs(&Vec::from_iter((0..9000).map(&mut edge)));
        let presses = vec![1; 9000];
        let is_proved_within = |allowed: &u32| {
            let polls = std::cell::Cell::new(0);
            let stopped = || polls.replace(polls.get() + 1) >= *allowed;
            let (least, is_proved) = pairs.solve(&presses, &stopped).unwrap();
            assert_eq!(flipped(&pairs, &least), flipped(&pairs, &presses));
            assert_eq!(is_proved, polls.get() <= *allowed);
            is_proved
        };
        assert!((0..12).map(|log2| (1 << log2) - 1).find(is_proved_within) > Some(1));
    }
}
