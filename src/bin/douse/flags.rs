//! The flags that several commands share.

use std::fs::File;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use douse::text::Settings;
use douse::{Backend, Control, Engine, Options, Puzzle};

#[derive(clap::Args, Clone, Default, PartialEq)]
#[command(next_help_heading = "Puzzle (a mask, target, stencil or wiring may be @FILE)")]
pub struct PuzzleFlags {
    /// A well-known puzzle
    #[arg(long, value_name = "NAME", value_parser = ["safe", "lights-out", "mini", "lights-out-2000", "alien-tiles"])]
    preset: Option<String>,
    /// Rows and columns, as RxC or N. For hex, the side; for ring, the lamps
    #[arg(long, value_name = "RxC")]
    pub size: Option<String>,
    /// Which cells a press reaches [default: plus]
    #[arg(long, value_name = "NAME", value_parser = ["plus", "x", "block", "rowcol", "knight", "hex", "ring"])]
    rule: Option<String>,
    /// For a ring: the lamps that a press reaches to each side [default: 1]
    #[arg(long, value_name = "K")]
    reach: Option<String>,
    /// Any pattern with odd sides, centred on the pressed cell, such as 010/111/010
    #[arg(long, value_name = "ROWS")]
    stencil: Option<String>,
    /// Join opposite edges into a torus
    #[arg(long)]
    wrap: bool,
    /// The number of states, 2 to 255 [default: 2]
    #[arg(long = "mod", value_name = "M")]
    modulus: Option<String>,
    /// The symbols of states 0, 1, ..., such as NESW or 123. Sets the modulus
    #[arg(long, value_name = "SYMBOLS", allow_hyphen_values = true)]
    states: Option<String>,
    /// The lit symbols, where the text does not settle it
    #[arg(long, value_name = "CHARS")]
    on: Option<String>,
    /// One value for all cells, a board, or `uniform` for any one value [default: 0]
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    target: Option<String>,
    /// A board of 0 and 1: which cells exist
    #[arg(long, value_name = "MASK")]
    shape: Option<String>,
    /// A board of 0 and 1: which cells have a button
    #[arg(long, value_name = "MASK")]
    pressable: Option<String>,
    /// Buttons parted by `;`. `B: A C` turns A and C; `B->(A,C)` turns B too
    #[arg(long, value_name = "TEXT")]
    wiring: Option<String>,
}

impl PuzzleFlags {
    pub fn settings(&self) -> Result<Settings> {
        let wrap = self.wrap.then(|| "true".to_owned());
        let plain = [
            ("preset", &self.preset),
            ("size", &self.size),
            ("rule", &self.rule),
            ("reach", &self.reach),
            ("wrap", &wrap),
            ("mod", &self.modulus),
            ("states", &self.states),
            ("on", &self.on),
        ];
        let loadable = [
            ("stencil", &self.stencil),
            ("target", &self.target),
            ("shape", &self.shape),
            ("pressable", &self.pressable),
            ("wiring", &self.wiring),
        ];
        let mut settings = Settings::new();
        for (index, (key, value)) in plain.iter().chain(&loadable).enumerate() {
            let Some(value) = value else { continue };
            settings = match value
                .strip_prefix('@')
                .filter(|path| index >= plain.len() && !path.is_empty())
            {
                None => settings.set(key, value)?,
                Some(path) => {
                    let loaded = File::open(path)
                        .map_err(Into::into)
                        .and_then(|file| settings.set_from(key, file));
                    loaded.with_context(|| format!("--{key} {value}"))?
                }
            };
        }
        Ok(settings)
    }

    /// The puzzle, for a command that has no board to take a size from. The default is 10×10.
    pub fn puzzle(&self) -> Result<Puzzle> {
        let settings = self.settings()?;
        match settings.puzzle() {
            Err(_) if self.size.is_none() && self.preset.is_none() && self.wiring.is_none() => {
                Ok(settings.set("size", "10")?.puzzle()?)
            }
            puzzle => Ok(puzzle?),
        }
    }
}

/// Parses a number of seconds.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| "expected a number of seconds, such as 0.5 or 60".into())
}

/// The seed that was given, or a fresh one.
pub fn seed(given: Option<u64>) -> u64 {
    use std::hash::BuildHasher;
    given.unwrap_or_else(|| std::hash::RandomState::new().hash_one(0) >> 32)
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    /// naive: cell by cell. sweep: every candidate, in SIMD batches. direct: linear algebra
    #[arg(long, default_value = "auto", value_parser = PossibleValuesParser::new(["auto", "naive", "sweep", "direct"]).try_map(|name| name.parse::<Engine>()))]
    pub engine: Engine,
    /// The instruction set
    #[arg(long, default_value = "auto", value_parser = ["auto", "scalar", "avx2", "avx512", "neon"])]
    simd: String,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// For one board's search; 0 is no limit [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
}

impl RunFlags {
    pub fn backend(&self) -> Result<Option<Backend>> {
        Ok((self.simd != "auto").then(|| self.simd.parse()).transpose()?)
    }

    /// Sets up the threads, and checks the backend before any input is read.
    pub fn start(&self, default_threads: Option<u16>) -> Result<Options> {
        if let Some(threads) = self.threads.or(default_threads) {
            let pool =
                rayon::ThreadPoolBuilder::new().num_threads(threads.into()).use_current_thread();
            pool.build_global().context("cannot start the threads")?;
        }
        let Some(backend) = self.backend()? else { return Ok(Options::new().engine(self.engine)) };
        let options = Options::new().engine(self.engine).backend(backend);
        douse::Solver::with_options(&Puzzle::lights(1, 1)?, &options)?;
        Ok(options)
    }

    pub fn control(&self) -> Control {
        match self.time_limit.unwrap_or(Duration::from_secs(60)) {
            Duration::ZERO => Control::new(),
            limit => Control::new().time_limit(limit),
        }
    }
}
