//! The one seam to `rmatching`.

use rmatching::flooder::graph::MatchingGraph;
use rmatching::flooder::graph_flooder::GraphFlooder;
use rmatching::interop::MwpmEvent;
use rmatching::matcher::mwpm::Mwpm;
use rmatching::types::{NodeIdx, RegionIdx};

/// A set of terminals. Any two are disjoint, or one is within the other.
pub(super) struct Moat {
    /// In halves of a weight.
    pub(super) width: i64,
    /// The next set that holds it.
    pub(super) outer: Option<usize>,
}

pub(super) struct Matching {
    /// The second of each may be the ground.
    pub(super) pairs: Vec<[usize; 2]>,
    pub(super) moats: Vec<Moat>,
    /// For each terminal, the first moat round it.
    pub(super) innermost: Vec<Option<usize>>,
}

/// Matches the `terminals` with each other or with the ground, which is the last vertex. Each edge comes once, lower
/// end first, and weighs under 2^28.
pub(super) fn least(
    ground: usize,
    edges: impl Iterator<Item = ([usize; 2], u64)>,
    terminals: &[usize],
) -> Matching {
    let mut graph = MatchingGraph::new(ground, 0);
    for ([a, b], weight) in edges {
        let halves = 2 * weight as i32;
        if b == ground {
            graph.add_boundary_edge(a, halves, &[])
        } else {
            graph.add_edge(a, b, halves, &[])
        }
    }
    let mut matcher = Mwpm::new(GraphFlooder::new(graph));
    terminals.iter().for_each(|&terminal| matcher.create_detection_event(NodeIdx(terminal as u32)));
    loop {
        // When a blossom falls apart, the matcher forgets the vertices of the blossoms within it. It would then miss
        // collisions there, and about one matching in 500 would not be least.
        let event = matcher.flooder.run_until_next_mwpm_notification();
        let forgotten = match event {
            MwpmEvent::NoEvent => break,
            MwpmEvent::BlossomShatter { blossom, .. } => vertices_of(&matcher, blossom),
            _ => Vec::new(),
        };
        matcher.process_event(event);
        for vertex in forgotten {
            let flooder = &mut matcher.flooder;
            let region = flooder.graph.nodes[vertex.0 as usize].region_that_arrived_top;
            if region.is_some_and(|region| flooder.region_arena[region.0].match_.is_some()) {
                flooder.reschedule_events_at_detector_node(vertex);
            }
        }
    }

    let number = |region: Option<RegionIdx>| region.map(|region| region.0 as usize);
    let regions = matcher.flooder.region_arena.items().iter();
    let moats = regions
        .map(|region| Moat {
            width: region.radius.y_intercept(),
            outer: number(region.blossom_parent),
        })
        .collect();
    let innermost = terminals
        .iter()
        .map(|&terminal| number(matcher.flooder.graph.nodes[terminal].region_that_arrived))
        .collect();

    let (mut pairs, mut is_matched, mut edges) = (Vec::new(), vec![false; ground + 1], Vec::new());
    for &terminal in terminals {
        if let Some(top) = matcher.flooder.graph.nodes[terminal]
            .region_that_arrived_top
            .filter(|_| !is_matched[terminal])
        {
            matcher.shatter_blossom_and_extract_match_edges(top, &mut edges);
        }
        for edge in edges.drain(..) {
            let [a, b] =
                [edge.loc_from, edge.loc_to].map(|end| end.map_or(ground, |end| end.0 as usize));
            (is_matched[a], is_matched[b]) = (true, true);
            pairs.push([a.min(b), a.max(b)]);
        }
    }
    Matching { pairs, moats, innermost }
}

fn vertices_of(matcher: &Mwpm, blossom: RegionIdx) -> Vec<NodeIdx> {
    let (mut regions, mut vertices) = (vec![blossom], Vec::new());
    while let Some(region) = regions.pop().map(|region| &matcher.flooder.region_arena[region.0]) {
        vertices.extend(&region.shell_area);
        regions.extend(region.blossom_children.iter().map(|child| child.region));
    }
    vertices
}
