//! Mod 2, where no button flips more than two cells: least-weight matching, at any width.
//!
//! Cells are then vertices and buttons are edges. A button with one cell leads to the *ground*, which is a vertex
//! that any value suits.
//!
//! # Why the minimum is exact
//!
//! In a solution, just the wrong cells have an odd number of pressed edges. So its edges fall into paths that pair
//! those cells up or take them to the ground, and cycles that a cheapest one can do without. No path is cheaper
//! than a shortest one, so no solution is cheaper than the least matching by distance. And pressing along that
//! matching's shortest paths is a solution that costs no more (Edmonds and Johnson).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rmatching::Matching;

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
        let [a, b] = edge.ends.map(|end| super::classes::root(&mut parents, end));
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

    /// The cheapest presses that do what these do. `None` if the matcher's answer is no solution.
    pub(super) fn solve(&self, presses: &[u8]) -> Option<Vec<u8>> {
        let wrong = self.flipped(presses);
        let mut matching = Matching::new();
        for &Edge { ends: [a, b], weight, .. } in
            self.edges.iter().filter(|edge| edge.ends[0] < edge.ends[1])
        {
            match b == self.ground {
                true => matching.add_boundary_edge(a, weight as f64, &[], 0.0),
                false => matching.add_edge(a, b, weight as f64, &[], 0.0),
            }
        }
        let mut least = vec![0; presses.len()];
        let mut arrivals = vec![None; self.ground + 1];
        for (a, b) in matching.decode_to_edges(&wrong) {
            let [a, b] = [a, b].map(|end| usize::try_from(end).unwrap_or(self.ground));
            self.press_shortest_path([a.min(b), a.max(b)], &mut arrivals, &mut least)?;
        }
        (self.flipped(&least) == wrong).then_some(least)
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

    /// Dijkstra's search. `arrivals` has the last edge to each vertex, and is all `None` before and after.
    fn press_shortest_path(
        &self,
        [from, to]: [usize; 2],
        arrivals: &mut [Option<usize>],
        presses: &mut [u8],
    ) -> Option<()> {
        let mut reached = Vec::new();
        let mut heap = BinaryHeap::from([Reverse((0, from, usize::MAX))]);
        while arrivals[to].is_none() {
            let Reverse((distance, vertex, edge)) = heap.pop()?;
            if arrivals[vertex].is_some() {
                continue;
            }
            arrivals[vertex] = Some(edge);
            reached.push(vertex);
            // Two cells whose way leads over the ground are matched with it instead.
            for edge in if vertex == self.ground {
                0..0
            } else {
                self.starts[vertex]..self.starts[vertex + 1]
            } {
                let Edge { ends: [_, next], weight, .. } = self.edges[edge];
                heap.extend(arrivals[next].is_none().then_some(Reverse((
                    distance + weight,
                    next,
                    edge,
                ))));
            }
        }
        let mut vertex = to;
        while let Some(edge) = self.edges.get(arrivals[vertex]?) {
            presses[edge.column] ^= 1;
            vertex = edge.ends[0];
        }
        reached.into_iter().for_each(|vertex| arrivals[vertex] = None);
        Some(())
    }
}
