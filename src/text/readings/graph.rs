//! Graphs as lists of edges. Every vertex is a cell and a button.

use std::collections::HashSet;

use super::names::Names;
use super::{Buttons, wired};
use crate::model::{excerpt, fail};
use crate::text::choose::{Odds, list};
use crate::text::lex::tokens::{DASHES, is_digits, words};
use crate::text::segment::table::{self, Row};
use crate::{Error, Message, Result, Wiring};

const ADVICE: &str = "a vertex is one word or number, not a pair, so write (0, 1) as 0_1";
/// What spreadsheets call the two columns.
const COLUMN_TITLES: [[&str; 2]; 2] = [["source", "target"], ["from", "to"]];

type Edge<'a> = [&'a str; 2];

pub(crate) fn readings(text: &str, most: usize) -> Result<Vec<Buttons>> {
    let text = table::uncommented(text, |_| false)?;
    if matches!(words(&text).next(), Some("graph" | "digraph" | "strict")) && text.contains('{') {
        fail!(Invalid, "this is a DOT file; leave only its edges, one a line, as in `a -- b`");
    }
    let dashed = Edges::read(&text, most, dashed_edges).ok().filter(|edges| edges.share_a_line);
    let dashed = dashed.and_then(|Edges { edges, .. }| {
        let reading = graph(&edges, &[], most, "an edge in each word", "part the edges with `;`");
        Some(reading.ok()?.strong_if(text.trim().lines().count() == 1))
    });
    let Edges { edges, first, count, .. } = match Edges::read(&text, most, edges_of) {
        Err(error) => return list(Err(error), dashed),
        Ok(edges) => edges,
    };
    let Some(first) = first else {
        fail!(Invalid, "there are no edges; write one a line, as in `1 2`");
    };
    let usual =
        graph(&edges, &[], most, "an edge on every line", "write its first edge with a dash");
    if let (Some((count, row)), Ok(usual)) = (count, &usual)
        && usual.cells != Some(count)
    {
        return Err(lone_vertex().at(row.line, row.text));
    }
    // An edge in brackets or with a dash is never a header.
    let is_plain = count.is_none() && first.depth == 0 && !first.text.contains(DASHES);
    let below = Some(&edges[1..]).filter(|below| is_plain && !below.is_empty());
    let headers =
        below.map(|below| [titled(first, edges[0], below, most), counted(edges[0], below, most)]);
    list(usual, headers.into_iter().flatten().flatten().chain(dashed))
}

struct Edges<'a> {
    edges: Vec<Edge<'a>>,
    /// The row of the first.
    first: Option<Row<'a>>,
    /// A number alone above them, which counts the vertices.
    count: Option<(usize, Row<'a>)>,
    share_a_line: bool,
}

impl<'a> Edges<'a> {
    fn read(
        text: &'a str,
        most: usize,
        of: fn(&'a str, &mut Vec<Edge<'a>>) -> Result<()>,
    ) -> Result<Self> {
        let mut read = Self { edges: Vec::new(), first: None, count: None, share_a_line: false };
        // Two more may be a header.
        let mut vertices = Names::new(most + 2);
        table::for_each_row(text, ADVICE, |row| {
            let before = read.edges.len();
            if let (0, None, Ok(count)) = (before, read.count, row.text.trim().parse()) {
                read.count = Some((count, row));
                return Ok(());
            }
            of(row.text, &mut read.edges)?;
            let added = &read.edges[before..];
            read.first = read.first.or(added.first().map(|_| row));
            read.share_a_line |= added.len() > 1 && !row.text.contains(';');
            let mut names = added.iter().flatten();
            names.try_for_each(|name| vertices.add(name).map(drop).or_else(|_| too_many(most)))
        })?;
        Ok(read)
    }
}

fn too_many(most: usize) -> Result<()> {
    super::names::check_limit(usize::MAX, most, "vertices")
}

fn lone_vertex() -> Error {
    Error::invalid("an edge needs two vertices; a vertex with no neighbour is joined to itself")
}

/// Up to three ends of `1 2`, `1,2`, `1-2`, `a -- b` or `| a | b |`.
fn ends(entry: &str) -> Vec<&str> {
    let joins = |c: char| DASHES.contains(&c) || c == '|';
    let ends: Vec<&str> = words(entry).filter(|word| !word.chars().all(joins)).take(3).collect();
    match ends[..] {
        [only] => only.split(joins).filter(|end| !end.is_empty()).take(3).collect(),
        _ => ends,
    }
}

/// Adds the edges of a row. What parts rows elsewhere parts edges, unless it is inside one.
fn edges_of<'a>(row: &'a str, edges: &mut Vec<Edge<'a>>) -> Result<()> {
    if row.contains(['>', '→', ':']) {
        fail!(Invalid, "an edge has no direction, and joins two vertices; for more, use ⟨wiring⟩");
    }
    let mark = [';', '\n', '/', '|'].into_iter().find(|&mark| row.contains(mark));
    match (&ends(row)[..], mark) {
        (&[a, b], _) if mark != Some(';') || !row.contains(DASHES) => edges.push([a, b]),
        ([], _) => {}
        ([_], _) => return Err(lone_vertex()),
        (_, Some(mark)) => row.split(mark).try_for_each(|entry| edges_of(entry, edges))?,
        _ => fail!(
            Invalid,
            "an edge is two vertices and nothing more; part edges with line breaks or `;`"
        ),
    }
    Ok(())
}

/// Adds the edges of `1-2, 2-3`.
fn dashed_edges<'a>(row: &'a str, edges: &mut Vec<Edge<'a>>) -> Result<()> {
    words(row).try_for_each(|word| edges_of(word, edges))
}

/// `lone` names more vertices.
fn graph(
    edges: &[Edge],
    lone: &[String],
    most: usize,
    sense: &str,
    remedy: &str,
) -> Result<Buttons> {
    let mut names = Names::new(most);
    let numbered = edges.iter().map(|[a, b]| Ok((names.add(a)?, names.add(b)?)));
    let mut numbered = numbered.collect::<Result<Vec<_>>>()?;
    lone.iter().try_for_each(|name| names.add(name).map(drop))?;
    let (vertices, places) = names.sorted();
    numbered.iter_mut().for_each(|(a, b)| (*a, *b) = (places[*a], places[*b]));

    let mut wiring = Wiring::of_graph(vertices.len(), &numbered);
    wiring.cell_names = vertices.into_iter().map(excerpt).collect();
    wiring.button_names = wiring.cell_names.clone();
    let order = names.surprising_order(&wiring);
    let mut reading = wired(wiring, sense, remedy);
    reading.remark = order.map(|order| Message(format!("the vertices are in the order {order}")));
    Ok(reading)
}

fn below_header(header: Edge) -> String {
    let [a, b] = header.map(excerpt);
    format!("edges below the header `{a} {b}`")
}

/// A first line of two words that are no vertices below it.
fn titled(row: Row, first: Edge, below: &[Edge], most: usize) -> Option<Buttons> {
    let mut vertices = below.iter().flatten();
    if first.into_iter().any(is_digits) || vertices.clone().any(|name| first.contains(name)) {
        return None;
    }
    let reading = graph(below, &[], most, &below_header(first), "drop that line").ok()?;
    let is_known = row.is_underlined
        || COLUMN_TITLES.iter().any(|titles| *titles == first.map(str::to_lowercase));
    Some(if is_known {
        reading.with_odds(Odds::Strong)
    } else if vertices.all(|name| is_digits(name)) {
        reading.strong_if(first.iter().all(|name| name.len() > 1))
    } else {
        let suspected = Buttons::suspected(below_header(first), "drop that line");
        suspected.with_cells(reading.cells?).with_odds(Odds::Remote)
    })
}

/// A first line that counts the vertices and the edges below it.
fn counted(first: Edge, below: &[Edge], most: usize) -> Option<Buttons> {
    let [Ok(vertices), Ok(edges)] = first.map(str::parse::<usize>) else { return None };
    let named: HashSet<&str> = below.iter().flatten().copied().collect();
    let with = |lone: &[String]| {
        Some(
            graph(below, lone, most, &below_header(first), "drop that line")
                .ok()?
                .with_odds(Odds::Strong),
        )
    };
    if vertices == named.len() && edges != below.len() {
        let sense = format!("a header that counts {edges} edges, above {}", below.len());
        return Some(
            Buttons::suspected(sense, "mend it, or drop it")
                .with_cells(vertices)
                .with_odds(Odds::Remote),
        );
    }
    (edges == below.len() && (named.len()..=most).contains(&vertices)).then_some(())?;
    if vertices == named.len() {
        return with(&[]);
    }

    // It counts some vertices that have no edge. They are known only if the numbering is.
    let numbers: HashSet<usize> =
        named.iter().map(|name| name.parse().ok()).collect::<Option<_>>()?;
    let numberings = [0..vertices, 1..vertices + 1].into_iter();
    let mut numberings = numberings.filter(|all| numbers.iter().all(|number| all.contains(number)));
    match (numberings.next()?, numberings.next()) {
        (all, None) if edges > vertices => {
            let lone = all.filter(|number| !numbers.contains(number));
            with(&lone.map(|number| number.to_string()).collect::<Vec<_>>())
        }
        _ => {
            let remedy = "drop it, and join each such vertex to itself; or write it with a dash if it is an edge";
            let suspected =
                Buttons::suspected("a header that counts vertices with no edge", remedy);
            Some(suspected.with_cells(vertices).with_odds(Odds::Strong))
        }
    }
}
