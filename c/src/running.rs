//! The keys of `douse_prepare` that say how to solve, and not what: `engine`, `simd` and `threads`.

use std::fmt;

use engine::{Engine, Options};
use rayon::{ThreadPool, ThreadPoolBuilder};
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::guard::{Failure, refused};

/// The same limit as the command's.
const MAX_THREADS: u64 = 1024;

/// Where a solver's work runs.
pub enum Threads {
    /// On the caller's thread, helped by the process's pool if the work is long.
    Shared,
    /// On the caller's thread alone.
    One,
    /// In a pool that lasts as long as the solver.
    Own(ThreadPool),
}

impl Threads {
    fn new(count: usize) -> Result<Self, Failure> {
        if count == 1 {
            return Ok(Self::One);
        }
        let pool = ThreadPoolBuilder::new().num_threads(count).build();
        pool.map(Self::Own).map_err(|error| {
            refused(format_args!("cannot start threads; try fewer `threads`: {error}"))
        })
    }

    #[inline(always)]
    pub fn run<T: Send>(&self, work: impl FnOnce() -> T + Send) -> T {
        match self {
            Self::Shared => work(),
            Self::One => engine::on_threads(1, work),
            Self::Own(pool) => pool.install(work),
        }
    }
}

/// Reads this module's keys, and returns the rest of the object too, which is the puzzle.
pub fn split(json: &str) -> Result<(Options, Threads, String), Failure> {
    let (mut options, mut threads) = (Options::new(), None);
    // The puzzle's reader says best what is wrong with malformed JSON.
    let Ok(Members(members)) = serde_json::from_str(json) else {
        return Ok((options, Threads::Shared, json.into()));
    };
    let (mut seen, mut rest) = (Vec::new(), Vec::new());
    for (key, raw) in members {
        if !matches!(&*key, "engine" | "simd" | "threads") {
            rest.push(format!("{}:{raw}", Value::String(key)));
            continue;
        }
        if seen.contains(&key) {
            return Err(refused(format_args!("duplicate key `{key}`")));
        }
        let wrong = |wanted: &str| {
            let value = engine::text::excerpt(raw.get());
            refused(format_args!("`{key}` is {value}; give {wanted}"))
        };
        let value: Value = serde_json::from_str(raw.get()).unwrap_or_default();
        match (&*key, value.as_str()) {
            ("threads", _) => {
                let count = value.as_u64().filter(|count| (1..=MAX_THREADS).contains(count));
                let wanted = format!("a whole number from 1 to {MAX_THREADS}");
                threads = Some(count.ok_or_else(|| wrong(&wanted))? as usize);
            }
            (_, None) => return Err(wrong("a name in quotes")),
            (_, Some("auto")) => {}
            ("engine", Some("batch")) => options = options.engine(Engine::Direct),
            ("engine", Some(name)) => options = options.engine(name.parse()?),
            (_, Some(name)) => options = options.backend(name.parse()?),
        }
        seen.push(key);
    }
    let threads = threads.map_or(Ok(Threads::Shared), Threads::new)?;
    Ok((options, threads, format!("{{{}}}", rest.join(","))))
}

/// An object's members as they were written. A map would hide a duplicate key.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
