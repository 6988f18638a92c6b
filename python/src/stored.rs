//! Migrates settings that douse 0.1 stored as text, in a pickle or in a link.
//!
//! Where a text could be read in two ways, 0.1 picked one, but the library now refuses it. Each
//! function here recognises one such form, and rewrites it in a syntax that can only mean what 0.1
//! took it for. The page's engine includes this file too.

use std::collections::{BTreeMap, BTreeSet};

use douse::Puzzle;
use douse::text::Settings;

/// The text of each setting, by its key.
pub type Texts = BTreeMap<String, String>;

fn puzzle<'a>(texts: impl IntoIterator<Item = (&'a String, &'a String)>) -> Option<Puzzle> {
    let mut texts = texts.into_iter();
    texts.try_fold(Settings::new(), |all, (key, text)| all.set(key, text)).ok()?.puzzle().ok()
}

/// Splits each line into words, ignoring comments and blank lines. Returns the words with their line.
fn rows(text: &str) -> Vec<(Vec<&str>, &str)> {
    let row = |line| {
        let content = ["#", "%", "//", "```"]
            .iter()
            .fold(line, |line: &str, mark| line.split(mark).next().unwrap_or(line));
        let words = content.split(|c: char| c.is_whitespace() || ",;|\"'[](){}".contains(c));
        (Vec::from_iter(words.filter(|word| !word.is_empty())), line)
    };
    text.lines().map(row).filter(|(words, _)| !words.is_empty()).collect()
}

fn is_digits(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// 0.1 never took the first row or column of a table of numbers for labels. This rewrites such a
/// table as nested lists, which cannot have labels.
fn unlabelled_table(text: &str) -> Option<String> {
    let rows = rows(text);
    let width = rows.first()?.0.len();
    let is_plain = |(words, line): &(Vec<&str>, &str)| {
        let are_numbers = words.iter().all(|word| word.parse::<f64>().is_ok());
        are_numbers && words.len() == width && !line.contains(['[', '(', '{'])
    };
    let lists = rows.iter().map(|(words, _)| format!("[{}]", words.join(",")));
    (width > 1 && rows.len() > 1 && rows.iter().all(is_plain))
        .then(|| format!("[{}]", Vec::from_iter(lists).join(",")))
}

/// 0.1 read `110 111` as two rows of packed digits, unless both numbers were below the modulus, in
/// which case they were one row. This rewrites it as `110/111` or `[[110,111]]`.
fn packed_rows(text: &str, modulus: u8) -> Option<String> {
    let [(words, line)] = &rows(text)[..] else { return None };
    let is_row = |word: &&str| {
        let are_states = word.bytes().all(|byte| byte.wrapping_sub(b'0') < modulus.min(10));
        are_states && word.len() > 1 && word.len() == words[0].len()
    };
    let is_step =
        |word: &&str| !word.starts_with('0') && word.parse().is_ok_and(|steps: u8| steps < modulus);
    let is_flat = words.len() > 1 && !line.contains(';') && line.matches('[').count() < 2;
    (is_flat && words.iter().all(is_row)).then(|| match words.iter().all(is_step) {
        true => format!("[[{}]]", words.join(",")),
        false => words.join("/"),
    })
}

/// The first line of an edge list can be a header or an edge. If 0.1 took it for the numbers of
/// vertices and edges, this removes it. If 0.1 took it for an edge, this writes it as `a -- b`.
fn edge_list(text: &str) -> Option<String> {
    let rows = rows(text);
    let ((first, line), rest) = rows.split_first()?;
    let below = Vec::from_iter(first.iter().skip(2).chain(rest.iter().flat_map(|row| &row.0)));
    let &[a, b, ..] = &first[..] else { return None };
    if below.is_empty() && [a, b].iter().all(|word| word.trim_matches('-').contains('-')) {
        return Some(format!("{a}; {b}"));
    }
    let is_underlined = below.first()?.contains("--");
    (!is_underlined && !line.contains(['-', '[', '(', '{', ':', '/'])).then_some(())?;
    let vertices = BTreeSet::from_iter(below.iter().map(|&&word| word.to_owned()));
    let numbers = Option::<Vec<usize>>::from_iter(vertices.iter().map(|word| word.parse().ok()));

    // What stands before the first edge, and after it.
    let (before, from_first) = text.split_at(a.as_ptr().addr() - text.as_ptr().addr());
    let after = &from_first[b.as_ptr().addr() - a.as_ptr().addr() + b.len()..];
    let (before, after) =
        (before.trim_end_matches(['"', '\'']), after.trim_start_matches(['"', '\'']));
    match [a, b].map(str::parse::<usize>) {
        [Ok(count), Ok(edges)] if edges == below.len() / 2 && count >= vertices.len() => {
            // The header may count isolated vertices. Each is kept by joining it to itself.
            let start = usize::from(!vertices.contains("0"));
            let all = numbers.filter(|_| count > vertices.len()).map(|_| start..start + count);
            let lone = all
                .into_iter()
                .flatten()
                .take(1 << 16)
                .filter(|n| !vertices.contains(&n.to_string()));
            let loops = String::from_iter(lone.map(|n| format!("{n} -- {n}\n")));
            let below = after.trim_start_matches([';', ' ', '\r', '\n']);
            // A loop changes nothing, and keeps the next edge from being taken for a header.
            Some(format!("{0} -- {0}\n{loops}{below}", vertices.first()?))
        }
        _ if ["source target", "from to"].contains(&&*format!("{a} {b}").to_lowercase()) => None,
        _ if numbers.is_some() && [a, b].iter().all(|word| word.len() > 1 && !is_digits(word)) => {
            None
        }
        _ => Some(format!("{before}{a} -- {b}{after}")),
    }
}

/// 0.1 read lists of integers under `key` as cell indices from 0, never as the rows of a matrix.
/// This adds the `size` that says so, or else writes the matrix out.
fn index_lists(texts: &mut Texts, key: &str) -> Option<()> {
    let words = rows(texts.get(key)?).into_iter().flat_map(|row| row.0);
    let indices = Option::<Vec<u32>>::from_iter(words.map(|word| word.parse().ok()))?;
    let cells = indices.iter().max()?.checked_add(1)?;
    texts.entry("size".into()).or_insert(cells.to_string());
    let lists = texts.iter().filter(|(other, _)| [key, "size"].contains(&other.as_str()));
    if indices.len().is_multiple_of(cells as usize) && puzzle(lists).is_none() {
        // Each list is as long as a board, so only a matrix says what they are.
        let steps = |list: &[u32], cell| list.iter().filter(|&&at| at == cell).count();
        let row = |list| Vec::from_iter((0..cells).map(|cell| steps(list, cell)));
        texts.remove(key);
        texts.insert(
            "matrix".into(),
            format!("{:?}", Vec::from_iter(indices.chunks(cells as usize).map(row))),
        );
    }
    Some(())
}

/// Rewrites every ambiguous setting. The order of the cells is left to [`list_cells`].
pub fn upgrade(texts: &mut Texts) {
    let states = texts.iter().filter(|(key, _)| ["mod", "states"].contains(&key.as_str()));
    let modulus =
        puzzle(states.chain([(&"size".into(), &"1".into())])).map_or(2, |one| one.modulus());
    for (key, text) in texts.iter_mut() {
        let rewritten = match key.as_str() {
            "matrix" => unlabelled_table(text).or_else(|| packed_rows(text, modulus)),
            "costs" => unlabelled_table(text),
            "graph" => edge_list(text),
            _ => None,
        };
        if let Some(rewritten) = rewritten {
            *text = rewritten;
        }
    }
    for key in ["wiring", "buttons"] {
        index_lists(texts, key);
    }
    // If a target had as many digits as there were cells, 0.1 read one digit for each cell.
    if let Some(digits) = texts.get("target").filter(|text| is_digits(text) && text.len() <= 3)
        && puzzle(texts.iter().filter(|(key, _)| *key != "target"))
            .is_some_and(|puzzle| puzzle.places() == digits.len())
    {
        let cells = Vec::from_iter(digits.chars().map(String::from)).join(",");
        texts.insert("target".into(), cells);
    }
}

/// Adds a `cells:` entry in natural order, if the order of the cells is in doubt, or one has a name such as `None`.
pub fn list_cells(texts: &mut Texts) {
    /// A suffix that hides a name from the check for missing values. It sorts before any letter, so it
    /// leaves the order unchanged.
    const MARK: &str = "!!";
    const MISSING: [&str; 8] = ["NaN", "nan", "NA", "N/A", "n/a", "null", "NULL", "None"];
    for key in ["wiring", "graph"].map(String::from) {
        let Some(text) = texts.get_mut(&key) else { continue };
        let mark = |text: String, name: &&str| text.replace(name, &format!("{name}{MARK}"));
        let (named, mark) = match puzzle([(&key, &*text)]) {
            Some(plain) => (plain.check_cell_order(None).is_err().then_some(plain), ""),
            None => (puzzle([(&key, &MISSING.iter().fold(text.clone(), mark))]), MARK),
        };
        if let Some(named) = named {
            let names = (0..named.places()).map(|place| named.cell_name(place).replace(mark, ""));
            *text = format!("cells: {}\n{text}", Vec::from_iter(names).join(" "));
        }
    }
}
