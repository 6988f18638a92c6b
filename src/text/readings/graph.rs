//! Graphs as lists of edges. Every vertex is a cell and a button.

use std::collections::{HashMap, HashSet};

use super::names::{self, words};
use crate::model::{excerpt, fail};
use crate::problem::MAX_WIRED;
use crate::text::cells::row::is_space;
use crate::text::lex::remarks;
use crate::{Error, Message, Result, Wiring};

/// What spreadsheets call the two columns.
const COLUMN_TITLES: [[&str; 2]; 2] = [["source", "target"], ["from", "to"]];

type Edge<'a> = [&'a str; 2];

pub(crate) fn parse(text: &str) -> Result<(Wiring, Vec<Message>)> {
    remarks::refuse_spreadsheet_errors(text)?;
    let mut edges = edges(text)?;
    let mut notes = Vec::new();
    let mut counted = Vec::new();
    let is_listed = text.trim_start_matches(is_space).starts_with(['[', '(', '{']);
    if let Some((&first, below)) =
        edges.split_first().filter(|(_, below)| !is_listed && !below.is_empty())
    {
        let header = header(first, below)?;
        if header.is_some() || is_titles(first, below) {
            let [a, b] = first.map(excerpt);
            notes.push(Message(format!(
                "the first line of ⟨graph⟩, `{a} {b}`, is read as a header, not as an edge"
            )));
            edges.remove(0);
        }
        counted = header.unwrap_or_default();
    }

    let as_typed =
        names::distinct(edges.iter().flatten().copied().chain(counted.iter().map(String::as_str)));
    if as_typed.len() > MAX_WIRED {
        fail!(TooLarge, "the graph has {} vertices, past the limit of {MAX_WIRED}", as_typed.len());
    }
    let vertices = names::sorted(&as_typed);
    if !names::has_obvious_order(&vertices, &as_typed) {
        notes.push(Message(format!(
            "the vertices are in the order {}",
            excerpt(&vertices.join(" "))
        )));
    }
    let indices: HashMap<&str, usize> = vertices.iter().copied().zip(0..).collect();
    let edges: Vec<(usize, usize)> = edges.iter().map(|[a, b]| (indices[a], indices[b])).collect();
    let mut wiring = Wiring::of_graph(vertices.len(), &edges);
    wiring.cell_names = vertices.into_iter().map(excerpt).collect();
    wiring.button_names = wiring.cell_names.clone();
    Ok((wiring, notes))
}

/// The edges in order. A line break, a `;` or a closing bracket ends one.
fn edges(text: &str) -> Result<Vec<Edge<'_>>> {
    refuse_deep_brackets(text)?;
    let mut edges = Vec::new();
    // Inside nested lists, as JSON is often indented, a line break means nothing.
    let mut openers = text.chars().filter(|&c| !is_space(c));
    let is_nested = openers.by_ref().take(2).all(|c| "[({".contains(c));
    let ends_edge = |c: char| "])};".contains(c) || !is_nested && (c == '\n' || c == '\r');
    let mut line = 1;
    for whole in text.split_inclusive(|c| if is_nested { ends_edge(c) } else { c == '\n' }) {
        let content = whole.split(" #").next().unwrap_or("");
        let is_remark = remarks::is_comment(whole) && !is_nested
            || remarks::unfenced(whole).is_some_and(|rest| words(rest).count() < 2);
        // In `1;2`, the semicolon parts the vertices.
        let parts_edges =
            words(content).flat_map(|word| word.split(';')).filter(|word| !word.is_empty()).count()
                > 2
                || content.contains('-');
        for entry in
            content.split(|c| ends_edge(c) && (c != ';' || parts_edges)).filter(|_| !is_remark)
        {
            let at = line
                + whole[..whole.len() - whole.trim_start_matches(|c| is_space(c) || c == ',').len()]
                    .matches('\n')
                    .count() as u64;
            edges.extend(edge(entry).map_err(|error| error.at(at, entry))?);
        }
        line += whole.matches('\n').count() as u64;
    }
    if edges.is_empty() {
        fail!(Invalid, "there are no edges; write one a line, as in `1 2`");
    }
    Ok(edges)
}

/// In `[((0,0),(0,1))]` or `(0,0) -- (0,1)`, the pairs are vertices, but would be read as edges.
fn refuse_deep_brackets(text: &str) -> Result<()> {
    let mut depth = 0_usize;
    for (line, whole) in (1..).zip(text.lines()).filter(|(_, whole)| !remarks::is_comment(whole)) {
        let content = whole.split(" #").next().unwrap_or("");
        let mut is_deep = false;
        for c in content.chars() {
            depth += usize::from("[({".contains(c));
            depth = depth.saturating_sub(usize::from("])}".contains(c)));
            is_deep |= depth > 2;
        }
        let mut after_brackets = content.split([']', ')', '}']).skip(1);
        if is_deep || after_brackets.any(|rest| rest.trim_start().starts_with(['-', '–', '—']))
        {
            let message = "a vertex is one word or number, not a pair; write (0, 1) as 0_1";
            return Err(Error::invalid(message).at(line, whole));
        }
    }
    Ok(())
}

/// `1 2`, `1,2`, `1-2` or `a -- b`, unless there is nothing.
fn edge(entry: &str) -> Result<Option<Edge<'_>>> {
    if entry.contains(['>', '→', ':']) {
        fail!(Invalid, "an edge has no direction, and joins two vertices; for more, use ⟨wiring⟩");
    }
    let is_dash = |word: &str| word.chars().all(|c| "-–—".contains(c));
    let mut ends: Vec<&str> = words(entry)
        .flat_map(|word| word.split(';'))
        .filter(|word| !is_dash(word))
        .take(3)
        .collect();
    if let [only] = ends[..] {
        ends = only.split(['-', '–', '—']).filter(|end| !end.is_empty()).take(3).collect();
    }
    match ends[..] {
        [] => Ok(None),
        [a, b] => Ok(Some([a, b])),
        [_] => fail!(
            Invalid,
            "an edge needs two vertices; a vertex with no neighbour is joined to itself"
        ),
        _ => fail!(
            Invalid,
            "an edge is two vertices and nothing more; part edges with line breaks or `;`"
        ),
    }
}

fn is_titles(first: Edge, below: &[Edge]) -> bool {
    let is_number = |name: &&str| name.parse::<usize>().is_ok();
    let is_known = COLUMN_TITLES.iter().any(|titles| *titles == first.map(str::to_lowercase));
    let are_words = first.iter().all(|name| name.len() > 1 && !is_number(name));
    is_known && !below.iter().flatten().any(|name| first.contains(name))
        || are_words && below.iter().flatten().all(is_number)
}

/// If the first line counts the vertices and the edges below it, every vertex that it counts and
/// that has to be numbered for want of an edge.
fn header(first: Edge, below: &[Edge]) -> Result<Option<Vec<String>>> {
    let [Ok(vertices), Ok(edges)] = first.map(str::parse::<usize>) else { return Ok(None) };
    let named: HashSet<&str> = below.iter().flatten().copied().collect();
    if edges != below.len() || vertices < named.len() {
        return Ok(None);
    }
    if vertices == named.len() {
        return Ok(Some(Vec::new()));
    }

    // It may count some vertices that have no edge.
    let numbers: Option<HashSet<usize>> = named.iter().map(|name| name.parse().ok()).collect();
    let Some(numbers) = numbers else { return Ok(None) };
    let fits = |start: usize| {
        numbers.iter().all(|number| number.checked_sub(start).is_some_and(|index| index < vertices))
    };
    match (fits(0), fits(1)) {
        (false, false) => Ok(None),
        (from_0, from_1) if from_0 != from_1 && edges > vertices && vertices <= MAX_WIRED => {
            let all = (0..vertices).map(|index| index + usize::from(from_1));
            Ok(Some(
                all.filter(|number| !numbers.contains(number))
                    .map(|number| number.to_string())
                    .collect(),
            ))
        }
        _ => Err(Error::invalid(
            "the first line could be an edge, or a header that counts vertices with no edge; move it down if it is an \
             edge, or else drop it and join each such vertex to itself",
        )),
    }
}
