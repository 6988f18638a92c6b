//! Edmonds' primal-dual blossom algorithm, run on the graph itself and not on the distances between all terminals,
//! as in Higgott and Gidney's *sparse blossom*.
//!
//! A *node* is a terminal or a blossom, which is an odd cycle of nodes. Its dual variable is the width of a moat
//! round it. A terminal's *radius* is the sum of the moats that hold it, and it owns the vertices within that radius.
//! Every unmatched node is the root of an alternating tree. As time passes, the outer nodes of all trees grow and the
//! inner ones shrink, until two regions touch or a moat is used up.
//!
//! Two things keep deeply nested blossoms cheap. A blossom takes over the [`Offset`] of its largest child, so making or
//! expanding it touches only the other children. And vertices are scanned breadth first, so the matching starts as a
//! greedy one on tight edges, and a scan is dropped if its tree is matched before its turn.
//!
//! Lengths are in halves of a weight, which keeps every event at a whole time.

use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;
use std::collections::{BinaryHeap, VecDeque};
use std::mem::{replace, take};

use super::moats::Moat;
use super::{Edge, Graph};

/// Poll after visiting about this many vertices and edges.
const POLL_STEPS: usize = 1 << 15;
const NONE: usize = usize::MAX;
const NEVER: i64 = i64::MAX;
/// How fast the moat of a node grows: outer in a tree, matched and in no tree, or inner.
const OUTER: i64 = 1;
const IDLE: i64 = 0;
const INNER: i64 = -1;

/// A shortest path between two terminals whose regions touch.
#[derive(Clone, Copy)]
struct Link {
    from: usize,
    to: usize,
    path: usize,
}

impl Link {
    fn reversed(self) -> Self {
        Self { from: self.to, to: self.from, ..self }
    }
}

/// Two earlier paths and a column, any of which may be [`NONE`].
struct Path([usize; 2], usize);

#[derive(Clone, Copy)]
struct Vertex {
    /// The terminal whose region it is in, or [`NONE`]; and the way from there.
    owner: usize,
    distance: i64,
    path: usize,
}

struct Terminal {
    /// The label of the outermost node that holds it. Its radius is `base` plus that label's offset.
    label: usize,
    base: i64,
    /// The vertices that it owns, nearest first.
    region: Vec<usize>,
    /// The terminals of a node are consecutive in this linked list.
    next: usize,
}

/// What an outermost node adds to the radii of all its terminals: `start + rate * time`.
#[derive(Clone, Copy)]
struct Offset {
    node: usize,
    start: i64,
    rate: i64,
}

#[derive(Default)]
struct Node {
    /// The width of its moat, less its offset if it is outermost.
    width: i64,
    blossom: Option<usize>,
    /// The children of a blossom, each with the link to the next.
    cycle: Vec<(usize, Link)>,
    /// The index of its offset.
    label: usize,
    /// Its first and last terminal, and how many it has.
    first: usize,
    last: usize,
    size: usize,
    mate: Option<Link>,
    /// The terminal that its tree started from; and for an inner node, the link towards the root.
    tree: Option<usize>,
    parent: Option<Link>,
}

/// A vertex to scan, or an inner blossom whose moat may be used up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Vertex(u32),
    Blossom(u32),
}

struct Matcher<'a> {
    graph: &'a Graph,
    vertices: Vec<Vertex>,
    /// The last is the ground, which never grows and takes any number of mates.
    terminals: Vec<Terminal>,
    offsets: Vec<Offset>,
    /// First one for each terminal, and then the blossoms, of which `spare` are not in use.
    nodes: Vec<Node>,
    spare: Vec<usize>,
    /// For each tree, at least the nodes that are in it.
    trees: Vec<Vec<usize>>,
    unmatched: usize,
    paths: Vec<Path>,
    now: i64,
    /// The events of this moment, those to come, and when each vertex is next scanned.
    ready: VecDeque<Event>,
    later: BinaryHeap<Reverse<(i64, Event)>>,
    due: Vec<i64>,
    /// The time of each vertex's newest entry in `later`, which need not be added twice.
    queued: Vec<i64>,
    steps: usize,
}

/// Matches the `terminals` with each other or with the ground, and flips `presses` along the paths. No edge may weigh
/// 0. If it is stopped, some terminals stay unmatched and there are no moats.
pub(super) fn least(
    graph: &Graph,
    terminals: &[usize],
    presses: &mut [u8],
    stopped: &dyn Fn() -> bool,
) -> Option<Vec<Moat>> {
    let mut matcher = Matcher::new(graph, terminals);
    let moats = matcher.run(stopped).map(|()| matcher.moats());
    matcher.press(presses);
    moats
}

impl<'a> Matcher<'a> {
    fn new(graph: &'a Graph, terminals: &[usize]) -> Self {
        let unowned = Vertex { owner: NONE, distance: 0, path: NONE };
        let mut matcher = Self {
            graph,
            vertices: vec![unowned; graph.ground + 1],
            terminals: Vec::new(),
            offsets: Vec::new(),
            nodes: Vec::new(),
            spare: Vec::new(),
            trees: vec![Vec::new(); terminals.len()],
            unmatched: terminals.len(),
            paths: Vec::new(),
            now: 0,
            ready: VecDeque::new(),
            later: BinaryHeap::new(),
            due: vec![NEVER; graph.ground + 1],
            queued: vec![NEVER; graph.ground + 1],
            steps: POLL_STEPS,
        };
        for (id, &vertex) in terminals.iter().chain([&graph.ground]).enumerate() {
            matcher.vertices[vertex].owner = id;
            matcher.terminals.push(Terminal { label: id, base: 0, region: vec![vertex], next: 0 });
            matcher.offsets.push(Offset { node: id, start: 0, rate: IDLE });
            matcher.nodes.push(Node { label: id, first: id, last: id, size: 1, ..Node::default() });
        }
        (0..terminals.len()).for_each(|id| matcher.set_role(id, OUTER, Some(id)));
        matcher
    }

    fn run(&mut self, stopped: &dyn Fn() -> bool) -> Option<()> {
        while self.unmatched > 0 {
            self.steps += 1;
            if self.steps > POLL_STEPS {
                self.steps = 0;
                (!stopped()).then_some(())?;
            }
            match self.ready.pop_front() {
                Some(Event::Vertex(vertex)) => self.scan(vertex as usize),
                Some(Event::Blossom(node)) => self.expand_if_used_up(node as usize),
                None => {
                    self.now = self.later.peek()?.0.0;
                    while let Some(next) = self.later.peek_mut().filter(|next| next.0.0 == self.now)
                    {
                        self.ready.push_back(PeekMut::pop(next).0.1);
                    }
                }
            }
        }
        Some(())
    }

    /// The outermost node that holds a terminal.
    fn top(&self, terminal: usize) -> usize {
        self.offsets[self.terminals[terminal].label].node
    }

    /// The present value of an offset, and its rate.
    fn offset(&self, label: usize) -> (i64, i64) {
        let Offset { start, rate, .. } = self.offsets[label];
        (start + rate * self.now, rate)
    }

    /// How far a vertex's region reaches past it, how fast that grows, and the label of its node.
    fn reach(&self, vertex: usize) -> (i64, i64, usize) {
        let Vertex { owner, distance, .. } = self.vertices[vertex];
        let Some(&Terminal { label, base, .. }) = self.terminals.get(owner) else {
            return (0, IDLE, NONE);
        };
        let (offset, rate) = self.offset(label);
        (base + offset - distance, rate, label)
    }

    fn schedule(&mut self, vertex: usize, time: i64) {
        self.steps += 1;
        if time < self.due[vertex] {
            self.due[vertex] = time;
            if time == self.now {
                self.ready.push_back(Event::Vertex(vertex as u32));
            } else if replace(&mut self.queued[vertex], time) != time {
                self.later.push(Reverse((time, Event::Vertex(vertex as u32))));
            }
        }
    }

    fn for_each_terminal(&mut self, node: usize, mut visit: impl FnMut(&mut Self, usize)) {
        let Node { first: mut terminal, size, .. } = self.nodes[node];
        self.steps += size;
        for _ in 0..size {
            visit(self, terminal);
            terminal = self.terminals[terminal].next;
        }
    }

    /// Gives an outermost node a rate and a tree, and schedules whatever that may bring forward.
    fn set_role(&mut self, node: usize, rate: i64, tree: Option<usize>) {
        let Node { label, width, size, .. } = self.nodes[node];
        let (offset, old_rate) = self.offset(label);
        self.steps += 1;
        self.offsets[label] = Offset { node, start: offset - rate * self.now, rate };
        self.nodes[node].tree = tree;
        tree.inspect(|&tree| self.trees[tree].push(node));
        if rate == INNER && size > 1 {
            self.later.push(Reverse((self.now + width + offset, Event::Blossom(node as u32))));
        }
        if rate > old_rate || rate == INNER && old_rate != INNER {
            self.for_each_terminal(node, |this, terminal| {
                // A shrinking region touches nothing new, and loses its furthest vertex first.
                let len = this.terminals[terminal].region.len();
                for index in if rate == INNER { len - 1..len } else { 0..len } {
                    this.schedule(this.terminals[terminal].region[index], this.now);
                }
            });
        }
    }

    /// Acts on each edge of a vertex that has become tight, and schedules the next.
    fn scan(&mut self, vertex: usize) {
        if self.due[vertex] != self.now {
            return;
        }
        self.due[vertex] = NEVER;
        let (mut next, edges) = (NEVER, self.graph.edges(vertex));
        let (mut reach, mut rate, mut label) = self.reach(vertex);
        self.steps += edges.len();
        for &Edge { ends: [_, other], weight, column } in edges {
            if rate == INNER {
                break;
            }
            let (other_reach, other_rate, other_label) = self.reach(other);
            if label == other_label || rate + other_rate <= 0 {
                continue;
            }
            let slack = 2 * weight - reach - other_reach;
            if slack == 0 {
                let ends = if rate == OUTER { [vertex, other] } else { [other, vertex] };
                self.touch(ends, weight, column);
                (reach, rate, label) = self.reach(vertex);
            } else {
                next = next.min(self.now + if rate == other_rate { slack / 2 } else { slack });
            }
        }
        self.schedule(vertex, next);
        if rate == INNER {
            self.recede(self.vertices[vertex].owner);
        }
    }

    fn join(&mut self, paths: [usize; 2], column: usize) -> usize {
        self.paths.push(Path(paths, column));
        self.paths.len() - 1
    }

    /// Gives up the vertices that a shrinking terminal no longer reaches past.
    fn recede(&mut self, terminal: usize) {
        while let Some(&furthest) = self.terminals[terminal].region.last() {
            let reach = self.reach(furthest).0;
            if reach > 0 {
                return self.schedule(furthest, self.now + reach);
            }
            if self.terminals[terminal].region.len() == 1 {
                break;
            }
            self.terminals[terminal].region.pop();
            self.vertices[furthest].owner = NONE;
            self.schedule(furthest, self.now);
        }
        // With no radius left, its parent and its mate touch through it.
        if let Node { blossom: None, parent: Some(up), mate: Some(down), .. } = self.nodes[terminal]
        {
            let path = self.join([up.path, down.path], NONE);
            self.make_blossom(Link { from: up.to, to: down.to, path });
        }
    }

    /// An edge from a growing region has become tight.
    fn touch(&mut self, ends: [usize; 2], weight: i64, column: usize) {
        let [near, far] = ends.map(|end| self.vertices[end]);
        if far.owner == NONE {
            let path = self.join([near.path, NONE], column);
            self.vertices[ends[1]] = Vertex { distance: near.distance + 2 * weight, path, ..near };
            self.terminals[near.owner].region.push(ends[1]);
            return self.schedule(ends[1], self.now);
        }
        let path = self.join([near.path, far.path], column);
        let link = Link { from: near.owner, to: far.owner, path };
        let (node, other, ground) = (self.top(link.from), self.top(link.to), self.trees.len());
        let tree = self.nodes[node].tree;
        match self.nodes[other] {
            Node { tree: own, .. } if own == tree => self.make_blossom(link),
            Node { tree: None, mate: Some(mate), .. } if mate.to != ground => {
                self.nodes[other].parent = Some(link.reversed());
                self.set_role(other, INNER, tree);
                self.set_role(self.top(mate.to), OUTER, tree);
            }
            _ => [link, link.reversed()].into_iter().for_each(|link| self.augment(link)),
        }
    }

    /// Matches a node along a link. If it is in a tree, flips the path to the root and dissolves the tree.
    fn augment(&mut self, mut link: Link) {
        let mut node = self.top(link.from);
        let Some(tree) = self.nodes[node].tree else {
            let is_ground = node == self.trees.len();
            self.nodes[node].mate = (!is_ground).then_some(link);
            return;
        };
        while let Some(mate) = self.nodes[node].mate.replace(link) {
            let inner = self.top(mate.to);
            let up = self.nodes[inner].parent.expect("an outer node's mate is inner");
            self.nodes[inner].mate = Some(up);
            (node, link) = (self.top(up.to), up.reversed());
        }
        self.unmatched -= 1;
        for node in take(&mut self.trees[tree]) {
            if self.nodes[node].tree == Some(tree) {
                self.nodes[node].parent = None;
                self.set_role(node, IDLE, None);
            }
        }
    }

    /// Makes a blossom of the cycle that a link closes between two outer nodes of a tree.
    fn make_blossom(&mut self, link: Link) {
        // Climb from both ends in turn, taking nodes out of the tree, until one side meets the other's trail.
        let mut tips = [link.from, link.to].map(|end| Some(self.top(end)));
        let tree = self.nodes[self.top(link.from)].tree;
        let mut trails: [Vec<(usize, Option<Link>)>; 2] = Default::default();
        let mut side = 0;
        let base = loop {
            if let Some(node) = tips[side] {
                if self.nodes[node].tree.take().is_none() {
                    break node;
                }
                let up = self.nodes[node].parent.or(self.nodes[node].mate);
                trails[side].push((node, up));
                tips[side] = up.map(|up| self.top(up.to));
            }
            side ^= 1;
        };
        while let Some((node, _)) = trails[side ^ 1].pop().filter(|&(node, _)| node != base) {
            self.nodes[node].tree = tree;
        }
        let [down, up] = trails.map(|trail| trail.into_iter().filter_map(|(n, up)| Some((n, up?))));
        let mut cycle: Vec<_> =
            down.rev().map(|(_, up)| (self.top(up.to), up.reversed())).collect();
        cycle.push((self.top(link.from), link));
        cycle.extend(up);

        let blossom = self.spare.pop().unwrap_or(self.nodes.len());
        self.nodes.resize_with(self.nodes.len().max(blossom + 1), Node::default);
        let children = cycle.iter().map(|&(child, _)| &self.nodes[child]);
        let label = children.max_by_key(|child| child.size).map_or(NONE, |child| child.label);
        let (offset, first) = (self.offset(label).0, self.nodes[base].first);
        let (mut last, mut size) = (NONE, 0);
        for &(child, _) in &cycle {
            self.set_role(child, OUTER, None);
            let own_offset = self.offset(self.nodes[child].label).0;
            if self.nodes[child].label != label {
                self.for_each_terminal(child, |this, terminal| {
                    this.terminals[terminal].label = label;
                    this.terminals[terminal].base += own_offset - offset;
                });
            }
            let child = &mut self.nodes[child];
            (child.blossom, child.parent) = (Some(blossom), None);
            child.width += own_offset;
            size += child.size;
            if let Some(before) = self.terminals.get_mut(replace(&mut last, child.last)) {
                before.next = child.first;
            }
        }
        let mate = self.nodes[base].mate;
        self.nodes[blossom] =
            Node { width: -offset, cycle, label, first, last, size, mate, ..Node::default() };
        self.set_role(blossom, OUTER, tree);
    }

    /// Makes a blossom's children outermost, and matches them in pairs but for the one that has the blossom's mate.
    /// Returns its cycle, from that one on.
    fn open(&mut self, blossom: usize) -> Vec<(usize, Link)> {
        let Node { mut cycle, label, mate, first, .. } = take(&mut self.nodes[blossom]);
        self.spare.push(blossom);
        let (shared, offset) = (self.offsets[label], self.offset(label).0);
        for &(child, _) in &cycle {
            let own = self.nodes[child].label;
            self.offsets[own] = Offset { node: child, ..shared };
            self.nodes[child].blossom = None;
            self.nodes[child].width -= offset;
            if own != label {
                self.for_each_terminal(child, |this, terminal| {
                    this.terminals[terminal].label = own
                });
            }
        }
        let base = self.top(mate.map_or(first, |mate| mate.from));
        let start = cycle.iter().take_while(|&&(child, _)| child != base).count();
        cycle.rotate_left(start);
        self.nodes[base].mate = mate;
        for &[(a, link), (b, _)] in cycle[1..].as_chunks().0 {
            (self.nodes[a].mate, self.nodes[b].mate) = (Some(link), Some(link.reversed()));
        }
        cycle
    }

    /// Expands an inner blossom with no moat left. The even way round its cycle stays in the tree.
    fn expand_if_used_up(&mut self, blossom: usize) {
        let Node { parent: Some(up), tree, width, label, .. } = self.nodes[blossom] else { return };
        if width + self.offset(label).0 > 0 {
            return;
        }
        let cycle = self.open(blossom);
        let (entered, len) = (self.top(up.from), cycle.len());
        let entry = cycle.iter().take_while(|&&(child, _)| child != entered).count();
        let is_forward = entry % 2 == 0;
        for step in 0..len {
            let at = if is_forward { step } else { (len - step) % len };
            let (child, onward) = cycle[at];
            if step > if is_forward { entry } else { len - entry } {
                self.set_role(child, IDLE, None);
            } else if step % 2 == 1 {
                self.set_role(child, OUTER, tree);
            } else {
                let back = cycle[(at + len - 1) % len].1.reversed();
                let link = if is_forward { onward } else { back };
                self.nodes[child].parent = Some(if at == entry { up } else { link });
                self.set_role(child, INNER, tree);
                if child < self.trees.len() {
                    // Its radius may have run out while it was inside.
                    self.schedule(self.terminals[child].region[0], self.now);
                }
            }
        }
    }

    fn moats(&self) -> Vec<Moat> {
        let moat = |node: &Node| Moat {
            width: node.width + if node.blossom.is_none() { self.offset(node.label).0 } else { 0 },
            outer: node.blossom,
        };
        self.nodes.iter().map(moat).collect()
    }

    /// Opens every blossom, and flips the columns on the paths between mates.
    fn press(mut self, presses: &mut [u8]) {
        let outermost = |&node: &usize| self.nodes[node].blossom.is_none();
        let mut closed: Vec<usize> = (0..self.nodes.len()).filter(outermost).collect();
        let mut is_used = vec![false; self.paths.len()];
        while let Some(node) = closed.pop() {
            if self.nodes[node].size > 1 {
                closed.extend(self.open(node).into_iter().map(|(child, _)| child));
            } else if let Some(mate) = self.nodes[node].mate {
                is_used[mate.path] = true;
            }
        }
        for (index, Path(parts, column)) in self.paths.into_iter().enumerate().rev() {
            if is_used[index] {
                parts.iter().filter(|&&part| part != NONE).for_each(|&part| is_used[part] ^= true);
                presses.get_mut(column).into_iter().for_each(|press| *press ^= 1);
            }
        }
    }
}
