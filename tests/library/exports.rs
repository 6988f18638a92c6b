//! Tables as programs export them give the clean result or an error, and each remedy that an error
//! offers gives the clean result.

use douse::internals::Random;
use douse::internals::oracle::compare_readers;
use douse::text::{Reader, Settings};

use crate::reading::flagged;

type Table = Vec<Vec<String>>;

/// How some program writes a table.
#[derive(Clone, Copy, Debug)]
struct Style {
    /// The label of each column and of each row, from its index.
    header: Option<fn(usize) -> String>,
    index: Option<fn(usize) -> String>,
    /// What stands above the row labels, if anything.
    corner: Option<&'static str>,
    number: fn(&str) -> String,
    layout: Layout,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Delimited(&'static str),
    Aligned,
    Markdown,
    Boxed,
}

fn some_style(random: &mut Random) -> Style {
    use Layout::{Aligned, Boxed, Delimited, Markdown};
    let from_0: fn(usize) -> String = |index| index.to_string();
    let from_1: fn(usize) -> String = |index| (index + 1).to_string();
    let letters: fn(usize) -> String = |index| char::from(b'A' + index as u8).into();
    let quoted: fn(usize) -> String = |index| format!("\"{}\"", index + 1);
    let r_names: fn(usize) -> String = |index| format!("\"V{}\"", index + 1);
    let words: fn(usize) -> String =
        |index| ["red", "tan", "sky", "ash", "fig", "elm", "yew", "fir"][index].into();
    let styles = [
        // pandas: to_csv, with a named index too, print and to_markdown.
        (from_0, from_0, Some(""), Delimited(",")),
        (from_0, from_0, Some(""), Delimited("\t")),
        (words, from_0, Some("id"), Delimited(",")),
        (from_0, from_0, None, Aligned),
        (words, from_0, None, Aligned),
        (from_0, from_0, Some(""), Markdown),
        // R: write.csv and write.table.
        (r_names, quoted, Some("\"\""), Delimited(",")),
        (r_names, quoted, None, Delimited(" ")),
        // Spreadsheets, Markdown and terminals.
        (letters, from_1, Some(""), Delimited(";")),
        (from_1, from_1, Some("row"), Delimited(",")),
        (from_1, letters, Some(""), Delimited("\t")),
        (letters, from_1, Some("n"), Markdown),
        (from_1, from_1, Some(""), Boxed),
        (from_0, from_1, None, Delimited(" ")),
    ];
    let (header, index, corner, layout) = styles[random.below(styles.len())];
    // NumPy's savetxt, and a column of floats.
    let numbers: [fn(&str) -> String; 3] = [
        |number| number.into(),
        |number| format!("{number}.0"),
        |number| format!("{:.18e}", number.parse::<f64>().unwrap()).replace('e', "e+0"),
    ];
    Style {
        header: (layout == Markdown || random.below(2) == 0).then_some(header),
        index: (random.below(2) == 0).then_some(index),
        corner,
        number: numbers[random.below(8).saturating_sub(5)],
        layout,
    }
}

fn export(values: &Table, style: Style) -> String {
    let labelled = |(index, row): (usize, &Vec<String>)| {
        let numbers = row.iter().map(|number| (style.number)(number));
        style.index.map(|label| label(index)).into_iter().chain(numbers).collect()
    };
    let mut table: Table = values.iter().enumerate().map(labelled).collect();
    if let Some(label) = style.header {
        let corner = style.corner.or((style.layout == Layout::Aligned).then_some(""));
        let corner = corner.filter(|_| style.index.is_some()).map(String::from);
        table.insert(0, corner.into_iter().chain((0..values[0].len()).map(label)).collect());
    }
    let width = table.iter().flatten().map(String::len).max().unwrap();
    let line = |row: &Vec<String>| {
        let padded = Vec::from_iter(row.iter().map(|field| format!("{field:>width$}")));
        match style.layout {
            Layout::Delimited(delimiter) => row.join(delimiter),
            Layout::Aligned => padded.join("  "),
            Layout::Markdown => format!("| {} |", padded.join(" | ")),
            Layout::Boxed => format!("│ {} │", padded.join(" │ ")),
        }
    };
    let mut lines: Vec<String> = table.iter().map(line).collect();
    match style.layout {
        Layout::Markdown => lines.insert(1, format!("|{}", "---:|".repeat(table[1].len()))),
        Layout::Boxed => lines.insert(0, format!("┌{}┐", "───".repeat(table[1].len()))),
        _ => {}
    }
    lines.join("\n") + "\n"
}

/// A question, of which one part is a table.
#[derive(Clone, Debug)]
struct Question {
    /// The setting that has the table, or "board".
    key: &'static str,
    settings: Vec<(&'static str, String)>,
    board: String,
}

impl Question {
    /// The puzzle and the board as JSON, or the error.
    fn ask(&self, table: &str) -> Result<String, String> {
        let set = |all: Settings, (key, value): &(&str, String)| all.set(key, value).unwrap();
        let settings = self.settings.iter().fold(Settings::new(), set);
        let (settings, board) = match self.key {
            "board" => (settings, table),
            key => (settings.set(key, table).unwrap(), &*self.board),
        };
        compare_readers(format!("{board}\n").repeat(3).as_bytes(), &settings, 64);
        let mut json = Vec::new();
        for entry in Reader::new(board.as_bytes(), &settings).map_err(|error| flagged(&error))? {
            entry.map_err(|error| flagged(&error))?.write_json(&mut json).unwrap();
        }
        Ok(String::from_utf8(json).unwrap())
    }
}

fn on_one_line(table: &Table) -> String {
    Vec::from_iter(table.iter().map(|row| row.join(" "))).join("/")
}

fn some_question(random: &mut Random) -> (Question, Table) {
    let key = ["board", "board", "matrix", "equations", "costs", "graph"][random.below(6)];
    let modulus = [2, 2, 3, 4, 7, 12, 100][random.below(7)];
    let (mut rows, mut cols) = (2 + random.below(5), 2 + random.below(5));
    let mut numbers = |rows: usize, cols: usize, end: usize| -> Table {
        (0..rows).map(|_| (0..cols).map(|_| random.below(end).to_string()).collect()).collect()
    };
    let mut table = numbers(rows, cols, if key == "costs" { 5 } else { modulus });
    if key == "graph" {
        // A tree, numbered from 1.
        cols = 4 + rows;
        let parents = numbers(cols, 1, 1000);
        let parent = |vertex: usize| 1 + parents[vertex][0].parse::<usize>().unwrap() % vertex;
        table = (1..cols)
            .map(|vertex| vec![(vertex + 1).to_string(), parent(vertex).to_string()])
            .collect();
    }
    (rows, cols) = match key {
        "matrix" | "graph" => (1, cols),
        "equations" => (1, rows),
        _ => (rows, cols),
    };
    let board = on_one_line(&numbers(rows, cols, modulus));
    let mut settings = vec![("mod", modulus.to_string())];
    settings.extend(
        (key == "board" && random.below(4) == 0).then(|| ("size", format!("{rows}x{cols}"))),
    );
    (Question { key, settings, board }, table)
}

/// Does what an error says for the meaning that the table has. `None` if it offers nothing for that.
fn remedied(
    error: &str,
    question: &mut Question,
    values: &Table,
    style: &mut Style,
) -> Option<String> {
    let has_numbered_header = style.header.is_some_and(|label| label(0).parse::<u8>().is_ok());
    if has_numbered_header
        && (error.contains("delete its first line") || error.contains("delete it\n"))
    {
        style.header = None;
        style.index = style.index.filter(|_| !error.contains("line and column"));
    } else if style.index.is_some() && error.contains("delete its first column") {
        style.index = None;
    } else if let Some((_, size)) = error.split_once("first, give --size ") {
        question.settings.push(("size", size.split(';').next()?.into()));
    } else if error.contains("first, write its rows on one line") {
        return Some(on_one_line(values));
    } else if error.contains("first, write it with a dash") {
        return Some(export(values, Style { layout: Layout::Delimited(" -- "), ..*style }));
    } else {
        return None;
    }
    Some(export(values, *style))
}

#[test]
fn an_export_gives_the_clean_result_or_a_remedy_that_does() {
    let cases = std::env::var("DOUSE_SPELLINGS").map_or(10_000, |cases| cases.parse().unwrap());
    let mut random = Random::new(1);
    let (mut read, mut remedies, mut faults) = (0, 0, Vec::new());
    for _ in 0..cases {
        let (mut question, values) = some_question(&mut random);
        let mut style = some_style(&mut random);
        let clean = match question.key {
            "graph" => Vec::from_iter(values.iter().map(|edge| edge.join("-"))).join(";"),
            _ => on_one_line(&values),
        };
        let clean = question.ask(&clean).unwrap();
        let mut text = export(&values, style);
        let mut result = question.ask(&text);
        read += usize::from(result.is_ok());
        for _ in 0..2 {
            let Some(error) = result.as_ref().err() else { break };
            let Some(mended) = remedied(error, &mut question, &values, &mut style) else { break };
            (result, text) = (question.ask(&mended), mended);
            remedies += 1;
        }
        // An edge list with a first column of labels and no header could as well have weights, and
        // letters beside rows with no header could be mistyped cells.
        let has_bare_labels = style.index.is_some_and(|label| match style.header {
            Some(_) => {
                question.key == "graph"
                    && !style.corner.is_some_and(|corner| corner.trim_matches('"').is_empty())
            }
            None => question.key == "graph" || label(0) == "A" || question.settings.len() > 1,
        });
        // An edge list that begins with numbers is too ordinary to refuse, though pandas heads one so.
        let starts_with_edge = question.key == "graph"
            && style.header.is_some_and(|label| label(0).parse::<u8>().is_ok());
        if result.as_ref().map_or(!has_bare_labels && !starts_with_edge, |json| {
            *json != clean && !starts_with_edge
        }) {
            faults.push(format!(
                "{} {:?} {:?} {text:?}: {result:?}",
                question.key, question.settings, question.board
            ));
        }
    }
    faults.sort_by_key(String::len);
    assert!(
        faults.is_empty(),
        "{} faults:\n{}",
        faults.len(),
        faults[..faults.len().min(30)].join("\n")
    );
    assert!(read > cases * 2 / 3 && remedies > cases / 50, "{read} read, {remedies} remedies");
}
