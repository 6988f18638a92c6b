//! Parses a graph from a list of edges. Every vertex is a cell, and a button that turns that cell
//! and its neighbours.
//!
//! The first line can be ambiguous: `from to` may be a header, and `3 2` may count the vertices and
//! the edges.

use std::borrow::Cow;
use std::collections::HashSet;

use super::names::{self, Names};
use super::table;
use super::{WiringMeaning, wiring_meaning};
use crate::model::{excerpt, fail};
use crate::text::labels;
use crate::text::lex::tokens::{DASHES, is_digits, margin, whole_number, words};
use crate::{Error, Result, Wiring};

const ADVICE: &str = "a vertex is one word or number, not a pair, so write (0, 1) as 0_1";
const AS_EDGE: &str = "write it with a dash, as in `a -- b`";
/// What spreadsheets call the two columns.
const COLUMN_TITLES: [[&str; 2]; 2] = [["source", "target"], ["from", "to"]];

type Edge<'a> = [&'a str; 2];

/// Every meaning of an edge list with at most `most` vertices.
pub(crate) fn meanings(text: &str, most: usize) -> Result<Vec<WiringMeaning>> {
    let text = table::strip_comments(text, |_| false)?;
    if matches!(words(&text).next(), Some("graph" | "digraph" | "strict")) && text.contains('{') {
        fail!(Invalid, "this is a DOT file; leave only its edges, one a line, as in `a -- b`");
    }
    let (mut rows, mut listed) = (Vec::new(), None);
    table::for_each_row(&text, ADVICE, |mut row| {
        if let Some(list) = row.text.trim_start().strip_prefix("cells:") {
            let (list, edges) = list.split_once(';').unwrap_or((list, ""));
            (listed, row.text) = (Some(Names::listed(list, most)?), edges);
        }
        rows.extend(words(row.text).next().map(|_| row));
        Ok(())
    })?;
    let lead = rows.iter().take_while(|row| edges_of(row.text, &mut Vec::new()).is_err()).count();
    let mut rows = &rows[table::count_titles(&rows, lead)..];
    // A number alone counts the vertices.
    let count = rows.first().and_then(|row| Some((row.text.trim().parse::<usize>().ok()?, *row)));
    rows = &rows[usize::from(count.is_some())..];
    let mut labelling = labels::Labelling::default();
    if let [header, second, ..] = rows
        && margin(header.text) > margin(second.text)
    {
        labelling = table::labellings(rows)?[0];
        rows = &rows[usize::from(labelling.has_row_labels)..];
    }

    let mut edges = Vec::new();
    // The limit allows two extra names, since the first row may be a header.
    let mut seen = HashSet::new();
    for row in rows {
        let before = edges.len();
        edges_of(labelling.values(row.text), &mut edges)
            .map_err(|error| error.at(row.line, row.text))?;
        seen.extend(edges[before..].iter().flatten().copied());
        names::check_limit(seen.len().saturating_sub(2), most, "vertices")?;
    }
    let Some((first, below)) = edges.split_first() else {
        fail!(Invalid, "there are no edges; write one a line, as in `1 2`");
    };
    let graph = |edges: &[Edge], lone: &[String]| graph(edges, lone, listed.as_ref(), most);
    let shown = format!("`{} {}`", excerpt(first[0]), excerpt(first[1]));
    let below_header =
        |wiring| wiring_meaning(wiring, &format!("edges below the header {shown}"), "delete it");

    // An edge in brackets or with a dash is never a header.
    let is_plain = !below.is_empty()
        && rows[0].depth == 0
        && !rows[0].text.contains(DASHES)
        && count.is_none()
        && !labelling.has_row_labels;
    let is_vertex = |name: &&str| {
        is_digits(name)
            || below.iter().flatten().any(|other| other == name)
            || listed.as_ref().is_some_and(|listed| listed.get(name).is_some())
    };
    let are_words = is_plain
        && rows.len() > 1
        && !first.iter().any(|name| is_vertex(name) || whole_number(name).is_some());
    let is_underlined = is_plain && rows[0].is_underlined;
    let is_known = COLUMN_TITLES.iter().any(|titles| *titles == first.map(str::to_lowercase));
    let are_numbers = below.iter().flatten().all(|name| whole_number(name).is_some());
    if are_words && (is_underlined || is_known || are_numbers) {
        return Ok(vec![below_header(graph(below, &[])?)]);
    }

    let whole = graph(&edges, &[])?;
    if let Some((_, row)) = count.filter(|count| count.0 != whole.cells) {
        return Err(lone_vertex().at(row.line, row.text));
    }
    let mut meanings =
        vec![wiring_meaning(whole, &format!("edges that start with {shown}"), AS_EDGE)];
    if are_words || is_underlined {
        meanings.push(below_header(graph(below, &[])?));
    } else if let (true, [Ok(vertices), Ok(count)]) = (is_plain, first.map(str::parse::<usize>))
        && count == below.len()
    {
        meanings.extend(match uncounted_vertices(vertices, below, most) {
            Some(Ok(lone)) => Some(below_header(graph(below, &lone)?)),
            Some(Err(())) => Some(WiringMeaning::unsupported(
                Some(vertices),
                "a header that counts vertices with no edge",
                "delete it, and list the vertices in a `cells:` entry",
            )),
            None => None,
        });
    }
    Ok(meanings)
}

/// The vertices with no edge, if a header says that there are `vertices` in all. `None` if that
/// count is impossible, and `Err` if the answer depends on whether the numbers start from 0 or from
/// 1.
fn uncounted_vertices(
    vertices: usize,
    edges: &[Edge],
    most: usize,
) -> Option<Result<Vec<String>, ()>> {
    let named: HashSet<&str> = edges.iter().flatten().copied().collect();
    if !(named.len() + 1..=most).contains(&vertices) {
        return (vertices == named.len()).then_some(Ok(Vec::new()));
    }
    let lone = |first: usize| {
        let all = (first..first + vertices).map(|number| number.to_string());
        let lone: Vec<String> = all.filter(|name| !named.contains(name.as_str())).collect();
        (lone.len() + named.len() == vertices).then_some(lone)
    };
    match (lone(0), lone(1)) {
        (Some(_), Some(_)) => Some(Err(())),
        (from_0, from_1) => from_0.or(from_1).map(Ok),
    }
}

fn lone_vertex() -> Error {
    Error::invalid("an edge needs two vertices; a vertex with no neighbour is joined to itself")
}

/// The vertices of `1 2`, `1,2`, `1-2`, `a -- b` or `| a | b |`. It stops at three, which is one
/// too many.
fn ends(entry: &str) -> Vec<&str> {
    let joins = |c: char| DASHES.contains(&c) || c == '|';
    let ends: Vec<&str> = words(entry).filter(|word| !word.chars().all(joins)).take(3).collect();
    match ends[..] {
        [only] => only.split(joins).filter(|end| !end.is_empty()).take(3).collect(),
        _ => ends,
    }
}

/// Appends the edges in a row. `;`, `/`, `|` and line breaks separate edges, unless they stand
/// between the two ends of one.
fn edges_of<'a>(row: &'a str, edges: &mut Vec<Edge<'a>>) -> Result<()> {
    if row.contains(['>', '→', ':']) && !row.contains("<NA>") {
        fail!(Invalid, "an edge has no direction, and joins two vertices; for more, use ⟨wiring⟩");
    }
    let mark = [';', '\n', '/', '|'].into_iter().find(|&mark| row.contains(mark));
    let is_edge =
        |word: &str| word.trim_matches(DASHES).contains(DASHES) && word.parse::<f64>().is_err();
    match (&ends(row)[..], mark) {
        (&[a, b], None) if is_edge(a) && is_edge(b) && words(row).count() == 2 => fail!(
            Invalid,
            "this could be two edges or one; for the first, part them with `;`; for the second, write {} -- {}",
            excerpt(a),
            excerpt(b)
        ),
        (&[a, b], _) if mark != Some(';') || !row.contains(DASHES) => edges.push([a, b]),
        ([], _) => {}
        ([_], _) => return Err(lone_vertex()),
        (_, Some(mark)) => row.split(mark).try_for_each(|entry| edges_of(entry, edges))?,
        _ if words(row).all(is_edge) => words(row).try_for_each(|word| edges_of(word, edges))?,
        _ => fail!(
            Invalid,
            "an edge is two vertices and nothing more; part edges with line breaks or `;`"
        ),
    }
    Ok(())
}

/// Builds the wiring of a graph. `lone` names the vertices with no edge, and `listed` is from a
/// `cells:` entry.
fn graph(edges: &[Edge], lone: &[String], listed: Option<&Names>, most: usize) -> Result<Wiring> {
    // Programs that write every number as a float mean vertex 1 by `1.0`.
    let is_listed = |name: &str| listed.is_some_and(|listed| listed.get(name).is_some());
    let are_whole = edges.iter().flatten().all(|name| whole_number(name).is_some());
    let spelled = |name| match whole_number(name).filter(|_| are_whole && !is_listed(name)) {
        Some(number) if name.contains(['.', '+']) => Cow::from(number.to_string()),
        _ => Cow::from(name),
    };
    let ends: Vec<Cow<str>> = edges.iter().flatten().copied().map(spelled).collect();
    let mut names = listed.cloned().unwrap_or(Names::new(most));
    let numbers = ends.iter().map(|name| names.number(name)).collect::<Result<Vec<_>>>()?;
    lone.iter().try_for_each(|name| names.number(name).map(drop))?;
    let mut wiring = names.wire("graph", |vertices, places| {
        let pairs: Vec<_> =
            numbers.chunks(2).map(|ends| (places[ends[0]], places[ends[1]])).collect();
        Wiring::of_graph(vertices, &pairs)
    });
    wiring.button_names = wiring.cell_names.clone();
    Ok(wiring)
}
