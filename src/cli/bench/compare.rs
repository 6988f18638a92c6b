//! `douse bench --compare`.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::row::{DEFAULT_BATCH, Row, Source, percent};
use crate::Preset;
use crate::bench::show_time;
use crate::cli::output::{self, Output, say, shown};
use crate::text::{Lines, excerpt};

/// Two runs differ by about this much, however steady each is.
const LEAST_NOISE: f64 = 0.03;

/// Whether two rows measure the same thing. What one of them does not say does not count against it.
fn is_same(a: &Row, b: &Row) -> bool {
    let has_same_rules = match (&a.rules, &b.rules) {
        (Some(a), Some(b)) => a == b,
        _ => a.puzzle != "puzzle",
    };
    // Before rows named their source, `douse judge` was timed with no process.
    let source = |row: &Row| {
        row.source.unwrap_or(if row.engine == "your program" {
            Source::Pipe
        } else {
            Source::Cache
        })
    };
    // The same rules may have been given as a preset, or flag by flag.
    let is_unnamed_preset = |a: &Row, b: &Row| {
        a.puzzle == "puzzle"
            && a.rules.is_some()
            && b.rules.is_some()
            && b.puzzle.parse::<Preset>().is_ok()
    };
    has_same_rules
        && (a.puzzle == b.puzzle || is_unnamed_preset(a, b) || is_unnamed_preset(b, a))
        && a.batch.unwrap_or(DEFAULT_BATCH) == b.batch.unwrap_or(DEFAULT_BATCH)
        && (&a.engine, &a.backend, source(a)) == (&b.engine, &b.backend, source(b))
        && a.threads.zip(b.threads).is_none_or(|(a, b)| a == b)
}

/// The rows of a saved output. Where several runs were saved together, a row has their best time, and their spread.
fn read(path: &Path) -> Result<Vec<Row>> {
    let (file, _) = output::open(path)?;
    let text = Lines::new(output::reader(&file)).into_text().with_context(|| shown(path))?;
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    let mut rows: Vec<Row> = Vec::new();
    while let Some(value) = values.next() {
        let blame = |cause: String| {
            anyhow::anyhow!(
                "{}: {}; save the output of `douse bench --json`",
                shown(path),
                excerpt(&cause)
            )
        };
        let items = match value.map_err(|error| blame(error.to_string()))? {
            Value::Array(items) => items,
            item => vec![item],
        };
        let blame = |cause| {
            blame(format!("line {}: {cause}", text[..values.byte_offset()].lines().count()))
        };
        for item in items {
            let row: Row =
                serde_json::from_value(item).map_err(|error| blame(error.to_string()))?;
            if row.ns_per_board <= 0.0 || row.spread.is_some_and(|spread| spread < 0.0) {
                return Err(blame("a time must be above 0".into()));
            }
            let Some(known) = rows.iter_mut().find(|known| is_same(known, &row)) else {
                rows.push(row);
                continue;
            };
            let slowest =
                [&*known, &row].map(|row| row.ns_per_board * (1.0 + row.spread.unwrap_or(0.0)));
            known.ns_per_board = known.ns_per_board.min(row.ns_per_board);
            known.spread = Some(slowest[0].max(slowest[1]) / known.ns_per_board - 1.0);
        }
    }
    if rows.is_empty() {
        bail!("{}: it has no rows; save the output of `douse bench --json`", shown(path));
    }
    Ok(rows)
}

/// A row's puzzle, engine and backend, safe to print. One with no name is told by its rules.
fn label(row: &Row) -> String {
    let rules = row.rules.as_ref().filter(|_| row.puzzle == "puzzle").and_then(Value::as_object);
    let plain = |(key, value): (&String, &Value)| {
        format!("{key}={}", value.as_str().map_or(value.to_string(), Into::into))
    };
    let puzzle =
        rules.map_or(row.puzzle.clone(), |rules| Vec::from_iter(rules.iter().map(plain)).join(","));
    let [puzzle, engine, backend] =
        [&puzzle, &row.engine, row.backend.as_deref().unwrap_or("-")].map(excerpt);
    let batch = row.batch.map(|batch| format!(" {batch:>8}")).unwrap_or_default();
    format!("{puzzle:<13} {engine:<16} {backend:<7}{batch}")
}

pub fn run(old: &Path, new: &Path, is_json: bool, out: &mut Output) -> Result<()> {
    let (olds, news) = (read(old)?, read(new)?);
    let find = |row: &Row, others: &[Row]| others.iter().position(|other| is_same(row, other));
    let pairs = Vec::from_iter(news.iter().filter_map(|new| Some((&olds[find(new, &olds)?], new))));
    for (path, rows, others) in [(old, &olds, &news), (new, &news, &olds)] {
        for row in rows.iter().filter(|row| find(row, others).is_none()) {
            let cause = if row.rules.is_none() && row.puzzle == "puzzle" {
                ", which saved no rules"
            } else {
                ""
            };
            say!("only in {}{cause}: {}", shown(path), label(row).trim_end());
        }
    }
    if pairs.is_empty() {
        bail!("no row has the same rules, engine, backend and threads in both");
    }
    if let Some((old, new)) = pairs
        .iter()
        .filter_map(|(old, new)| old.cpu.as_ref().zip(new.cpu.as_ref()))
        .find(|(a, b)| a != b)
    {
        say!("the CPUs differ: {} and {}", excerpt(old), excerpt(new));
    }

    for (old, new) in pairs {
        let ratio = new.ns_per_board / old.ns_per_board;
        let noise = (old.spread.unwrap_or(0.0) + new.spread.unwrap_or(0.0)).max(LEAST_NOISE);
        let (times, verdict) =
            if ratio < 1.0 { (1.0 / ratio, "faster") } else { (ratio, "slower") };
        let is_real = times > 1.0 + noise;
        if is_json {
            let verdict = if is_real { verdict } else { "within the noise" };
            out.write_json(&json!({"old": old, "new": new, "ratio": ratio, "noise": noise, "verdict": verdict}))?;
            continue;
        }
        let verdict = match is_real {
            true => format!("{times:.2}x {verdict}"),
            false => format!("within the noise of {}", percent(noise)),
        };
        let [old_time, new_time] = [old, new].map(|row| show_time(row.ns_per_board));
        writeln!(out, "{} {old_time:>10} -> {new_time:>10}  {verdict}", label(new))?;
    }
    Ok(())
}
