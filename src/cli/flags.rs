//! The flags that several subcommands share: those that define the puzzle, and those that choose
//! how to run.
//!
//! The puzzle flags are built from the library's table of settings, so they match its JSON keys.

use std::fs::File;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Arg, ArgAction, ArgMatches, Command};

use super::output::shown;
use crate::text::{Lines, Setting, Settings, Takes};
use crate::{Backend, Control, Engine, Options, Puzzle, Solver};

/// The puzzle flags that were given. There is one for each row of the table of settings.
pub struct PuzzleFlags(Vec<(&'static Setting, String)>);

/// The flag for a setting, or `None` if the setting has no form on the command line.
fn flag(setting: &Setting) -> Option<Arg> {
    let flag = Arg::new(setting.key).long(setting.key).help(setting.help);
    Some(match setting.takes {
        Takes::Switch => flag.action(ArgAction::Set).num_args(0).default_missing_value("true"),
        Takes::Choice(names) => flag.value_name("NAME").value_parser(names()),
        Takes::Word(name) => flag.value_name(name),
        Takes::Symbols(name) | Takes::Text(name) => flag.value_name(name).allow_hyphen_values(true),
        _ => return None,
    })
}

impl clap::Args for PuzzleFlags {
    fn augment_args(command: Command) -> Command {
        command
            .next_help_heading("Puzzle (a long value may be @FILE)")
            .args(Setting::all().iter().filter_map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for PuzzleFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = |setting: &'static Setting| {
            Some((setting, matches.try_get_one::<String>(setting.key).ok()??.clone()))
        };
        Ok(Self(Setting::all().iter().filter_map(given).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

impl PuzzleFlags {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.iter().any(|(setting, _)| setting.key == key)
    }

    /// These flags as arguments, to pass the same puzzle to a child process.
    pub fn words(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(Setting { key, takes, .. }, value)| match takes {
            Takes::Switch => format!("--{key}"),
            _ => format!("--{key}={value}"),
        })
    }

    pub fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::new();
        for (Setting { key, takes, .. }, value) in &self.0 {
            settings = match takes {
                Takes::Text(_) => settings.set_owned(key, text(key, value)?)?,
                _ => settings.set(key, value)?,
            };
        }
        Ok(settings)
    }

    /// The puzzle, for a command that has no board to take a size from. The default is 10×10.
    pub fn puzzle(&self) -> Result<Puzzle> {
        let settings = self.settings()?;
        let sized = if settings.has_size()? { settings } else { settings.set("size", "10")? };
        Ok(sized.puzzle()?)
    }
}

/// A flag's value, or for `@FILE` the text of that file.
pub fn text(key: &str, value: &str) -> Result<String> {
    let Some(path) = value.strip_prefix('@').filter(|path| !path.is_empty()) else {
        return Ok(value.into());
    };
    let loaded = File::open(path).map_err(Into::into).and_then(|file| Lines::new(file).into_text());
    loaded.with_context(|| format!("--{key} {}", shown(value)))
}

/// Leaves flags out of the help of a command that has no use for them. They stay accepted.
pub fn hide(keys: &'static [&str]) -> impl Fn(Arg) -> Arg {
    |flag| if keys.contains(&flag.get_id().as_str()) { flag.hide(true) } else { flag }
}

/// Replaces the help text of a shared flag for one subcommand.
pub fn reword(key: &'static str, help: &'static str) -> impl Fn(Arg) -> Arg {
    move |flag| if flag.get_id() == key { flag.help(help) } else { flag }
}

/// Parses a number of seconds. Zero can mean "no limit", so a tiny positive number is rounded up to
/// a nanosecond.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let mut digits = text.chars().take_while(|symbol| !matches!(symbol, 'e' | 'E'));
    let least = Duration::from_nanos(digits.any(|digit| matches!(digit, '1'..='9')).into());
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let seconds = seconds.map(|seconds| seconds.max(least));
    seconds.ok_or_else(|| "expected a number of seconds, such as 0.5 or 60".into())
}

/// The seed that was given, or a fresh one.
pub fn seed(given: Option<u64>) -> u64 {
    use std::hash::BuildHasher;
    given.unwrap_or_else(|| std::hash::RandomState::new().hash_one(0) >> 32)
}

/// The values of `--engine`: the library's engines, and `batch`, which is `bench`'s name for the
/// direct engine on many boards.
pub fn engine_names() -> Vec<&'static str> {
    Engine::names().chain(["batch"]).collect()
}

fn backend_names() -> Vec<&'static str> {
    let native = Backend::names().filter(|&name| name != Backend::Simd128.to_string());
    std::iter::once("auto").chain(native).collect()
}

#[derive(clap::Args)]
#[command(next_help_heading = "Running")]
pub struct RunFlags {
    /// naive: cell by cell. sweep: every candidate, in SIMD lanes. sliced: every first row, one to a bit. direct, or batch: linear algebra
    #[arg(long, default_value = "auto", value_parser = engine_names())]
    pub engine: String,
    /// The instruction set
    #[arg(long, default_value = "auto", value_parser = backend_names())]
    pub simd: String,
    /// The number of threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub threads: Option<u16>,
    /// For preparing and searching one board; 0 is no limit [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
}

impl RunFlags {
    pub fn engine(&self) -> Engine {
        self.engine.parse().unwrap_or(Engine::Direct)
    }

    pub fn backend(&self) -> Result<Option<Backend>> {
        Ok((self.simd != "auto").then(|| self.simd.parse()).transpose()?)
    }

    /// The solver's options. This fails if the CPU lacks the backend, so that the error comes
    /// before any input is read.
    pub fn options(&self) -> Result<Options> {
        let options = Options::new().engine(self.engine());
        let Some(backend) = self.backend()? else { return Ok(options) };
        Solver::with_options(&Puzzle::lights(1, 1)?, &Options::new().backend(backend))?;
        Ok(options.backend(backend))
    }

    /// The time limit for one search, which is 60 seconds by default.
    pub fn control(&self) -> Control {
        self.control_or(Duration::from_secs(60))
    }

    /// Like [`Self::control`], with another default.
    pub fn control_or(&self, default: Duration) -> Control {
        match self.time_limit.unwrap_or(default) {
            Duration::ZERO => Control::new(),
            limit => Control::new().time_limit(limit),
        }
    }
}
