//! The library's errors and messages, in the words of the page's controls.

use douse::Message;

/// Why a request was refused, as a sentence for the user.
pub struct Refusal(pub String);

pub type Result<T> = std::result::Result<T, Refusal>;

impl From<douse::Error> for Refusal {
    fn from(error: douse::Error) -> Self {
        Self(error.spelled(as_control))
    }
}

impl From<serde_json::Error> for Refusal {
    fn from(error: serde_json::Error) -> Self {
        Self(error.to_string())
    }
}

/// Refuses what only the command can take.
pub fn past_limit(what: &str) -> Refusal {
    Refusal(format!("this page takes {what}; the douse command takes far more"))
}

/// A setting as the label of its control. It is a [`douse::Spelling`].
pub fn as_control(key: &str, value: Option<&str>) -> String {
    let label = match key {
        "ignore-keys" => "Keys to ignore",
        "mod" => "States",
        "on" => "Lit symbols",
        "pressable" => "Buttons",
        "reach" => "Reach",
        "rule" => "Rule",
        "shape" => "Holes",
        "size" => "Size",
        "states" => "State names",
        "stencil" => "Pattern",
        "target" => "Target",
        "turns" => "One move is",
        "wrap" => "Wrap the edges",
        other => other,
    };
    match value {
        Some(value) => format!("“{label}: {value}”"),
        None => format!("“{label}”"),
    }
}

pub fn sentences(notes: &[Message]) -> Vec<String> {
    notes.iter().map(|note| note.spelled(as_control)).collect()
}
