//! One measurement, as `--json` saves it and as the table shows it.

use std::io::Write;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::bench::{Ceilings, Timing, show_time};
use crate::cli::output::{Output, say};

/// A spread above this is noise worth a warning.
const NOISY: f64 = 0.1;

/// The boards in a call from bytes, unless `--batch` says otherwise or the solver is slow.
pub const DEFAULT_BATCH: u32 = 4096;

/// Where a row's boards come from. Only rows that agree in this can be ranked.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Pipe,
    Bytes,
    #[default]
    Cache,
}

/// A key that an older release did not save is `None`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Row {
    pub puzzle: String,
    pub engine: String,
    pub backend: Option<String>,
    /// The boards in a call, if `--batch` chose that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch: Option<u32>,
    pub ns_per_board: f64,
    #[serde(default)]
    pub boards_per_second: f64,
    pub spread: Option<f64>,
    pub source: Option<Source>,
    /// The limit that binds it, and the least time that this allows, as a share of its own.
    pub ceiling: Option<String>,
    pub share: Option<f64>,
    pub threads: Option<u16>,
    pub rules: Option<Value>,
    pub cpu: Option<String>,
    pub version: Option<String>,
}

/// The CPU's model where the system tells it, and otherwise its architecture.
fn cpu() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(':'));
    model.map_or(std::env::consts::ARCH, |model| model.1.trim()).to_owned()
}

impl Row {
    /// What the rows of one puzzle share.
    pub fn blank(puzzle: &str, rules: Value, threads: u16, source: Source) -> Self {
        Self {
            puzzle: puzzle.into(),
            source: Some(source),
            threads: Some(threads),
            rules: Some(rules),
            cpu: Some(cpu()),
            version: Some(env!("CARGO_PKG_VERSION").into()),
            ..Self::default()
        }
    }

    /// With the time for one board.
    pub fn timed(&self, engine: &str, timing: Timing) -> Self {
        Self {
            engine: engine.into(),
            ns_per_board: timing.nanoseconds,
            boards_per_second: 1e9 / timing.nanoseconds,
            spread: Some(timing.spread),
            ..self.clone()
        }
    }

    /// Held to a limit that allows a board in `least_ns`.
    pub fn under(self, ceiling: &str, least_ns: f64) -> Self {
        Self { ceiling: Some(ceiling.into()), share: Some(least_ns / self.ns_per_board), ..self }
    }
}

/// A fraction as a percentage, with two digits that count if it is small.
pub fn percent(fraction: f64) -> String {
    let decimals = (1.0 - (100.0 * fraction).log10().floor()).clamp(0.0, 4.0);
    format!("{:.*}%", if fraction > 0.0 { decimals as usize } else { 0 }, 100.0 * fraction)
}

pub fn print_table(rows: &[Row], ceilings: &Ceilings, out: &mut Output) -> Result<()> {
    let width = |least: usize, of: fn(&Row) -> usize| {
        rows.iter().map(|row| of(row) + 2).fold(least, usize::max)
    };
    let (puzzles, engines) =
        (width(14, |row| row.puzzle.len()), width(17, |row| row.engine.chars().count()));
    let has_batches = rows.iter().any(|row| row.batch.is_some());
    let line = |[a, b, c, batch, d, e, f, g, h]: [&str; 9]| {
        let batch = if has_batches { format!("{batch:>10}") } else { String::new() };
        format!("{a:<puzzles$}{b:<engines$}{c:<8}{batch}{d:>12}{e:>16}{f:>13}{g:>8}  {h}")
            .trim_end()
            .to_owned()
    };
    let heads = [
        "puzzle",
        "engine",
        "backend",
        "batch",
        "per board",
        "boards/s",
        "vs naive",
        "spread",
        "share of ceiling",
    ];
    writeln!(out, "{}", line(heads))?;
    for (index, rows) in rows.chunk_by(|a, b| a.source == b.source).enumerate() {
        if index > 0 {
            writeln!(
                out,
                "\nWith no process to start and nothing to read, so not to be ranked with those above:"
            )?;
        }
        for row in rows {
            let naive = rows.iter().find(|naive| {
                (&naive.puzzle, naive.batch) == (&row.puzzle, row.batch)
                    && naive.engine == "naive"
                    && !row.engine.starts_with("parse")
            });
            let ratio = naive.map(|naive| format!("{:.1}x", naive.ns_per_board / row.ns_per_board));
            let share = row
                .share
                .zip(row.ceiling.as_ref())
                .map(|(share, name)| format!("{:>7} {name}", percent(share)));
            let cells = [
                &row.puzzle,
                &row.engine,
                row.backend.as_deref().unwrap_or("-"),
                &row.batch.unwrap_or_default().to_string(),
                &show_time(row.ns_per_board),
                &format!("{:.0}", row.boards_per_second),
                &ratio.unwrap_or_default(),
                &format!("{:.1}%", 100.0 * row.spread.unwrap_or(0.0)),
                &share.unwrap_or_default(),
            ];
            writeln!(out, "{}", line(cells))?;
        }
    }
    let [cache, memory, operations] =
        [ceilings.cache, ceilings.memory, ceilings.operation].map(|each| 1.0 / each.nanoseconds);
    Ok(writeln!(
        out,
        "\nCeilings of one core: cache {cache:.1} GB/s, memory {memory:.1} GB/s, vector {operations:.1} billion {}-bit operations/s.",
        ceilings.vector_bits
    )?)
}

/// Says so if the ceilings, which are steady loops, or most rows were not steady.
pub fn warn_of_noise(rows: &[Row], ceilings: &Ceilings) {
    let mut spreads = Vec::from_iter(rows.iter().filter_map(|row| row.spread));
    spreads.sort_by(f64::total_cmp);
    let median = spreads.get(spreads.len() / 2).copied().unwrap_or(0.0);
    let spread = median.max(ceilings.operation.spread.min(ceilings.cache.spread));
    if spread > NOISY {
        say!(
            "this machine is noisy: times spread by {}; stop other work, or raise --duration",
            percent(spread)
        );
    }
}
