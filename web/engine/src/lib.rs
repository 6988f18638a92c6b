//! The library compiled to WebAssembly, for the web page and the JavaScript module.
//!
//! The page uses one function, [`call`], which takes a request and returns a reply, both in JSON.
//! `web/src/protocol.ts` declares the same types in TypeScript. The module's bindings are in `module.rs`.

mod errors;
mod flags;
mod module;
mod paste;
mod rules;
mod solving;
#[path = "../../../python/src/stored.rs"]
mod stored;
mod timing;
mod wiring;

use douse::Run;
use douse::study::{Random, solvable_board};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use crate::errors::Result;
use crate::flags::Flags;
use crate::solving::Question;
use crate::wiring::Wiring;

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Request {
    Describe { settings: Flags },
    Reach { settings: Flags, slot: usize },
    Play { settings: Flags, board: Vec<u8>, moves: Vec<Run> },
    Trail { settings: Flags, board: Vec<u8>, moves: Vec<Run> },
    Shuffle { settings: Flags, seed: u64 },
    QuickSearch(Question),
    Search(Question),
    Level { settings: Flags, par: u64, seed: u64 },
    Read { settings: Flags, text: String },
    ValidateSettings { settings: Flags },
    WiringText { wiring: Wiring },
    Time { engine: String },
}

/// Answers a request, or throws an error whose message is for the user.
#[wasm_bindgen]
pub fn call(request: &str) -> std::result::Result<String, JsError> {
    reply(request).map_err(|error| JsError::new(&error.0))
}

fn reply(request: &str) -> Result<String> {
    match serde_json::from_str(request)? {
        Request::Describe { settings } => json(rules::describe(&settings)?),
        Request::Reach { settings, slot } => json(rules::reach(&settings.puzzle()?, slot)),
        Request::Play { settings, board, moves } => {
            json(rules::play(&settings.puzzle()?, board.into(), &moves)?)
        }
        Request::Trail { settings, board, moves } => {
            json(rules::trail(&settings.puzzle()?, board.into(), &moves)?)
        }
        Request::Shuffle { settings, seed } => {
            json(solvable_board(&settings.puzzle()?, &mut Random::new(seed)).to_vec())
        }
        Request::QuickSearch(question) => json(question.quick_search()?),
        Request::Search(question) => json(question.search()?),
        Request::Level { settings, par, seed } => {
            json(solving::level(&settings.puzzle()?, par, seed)?)
        }
        Request::Read { settings, text } => json(paste::read(&settings, &text)?),
        Request::ValidateSettings { settings } => json(paste::validate_settings(settings)?),
        Request::WiringText { wiring } => json(wiring.text()?),
        Request::Time { engine } => json(timing::time(engine.parse()?)?),
    }
}

fn json(reply: impl Serialize) -> Result<String> {
    Ok(serde_json::to_string(&reply)?)
}
