//! Errors for the page. Their messages name the page's controls instead of the command's flags.

/// Why a request was refused, as a sentence for the user.
pub struct PageError(pub String);

pub type Result<T> = std::result::Result<T, PageError>;

impl From<douse::Error> for PageError {
    fn from(error: douse::Error) -> Self {
        Self(error.spelled(as_control))
    }
}

impl From<serde_json::Error> for PageError {
    fn from(error: serde_json::Error) -> Self {
        Self(error.to_string())
    }
}

/// The error for input that is too large for the page. `what` states the limit.
pub fn past_limit(what: &str) -> PageError {
    PageError(format!("this page takes {what}; the douse command takes far more"))
}

/// Writes a setting as the label of its control on the page. It is a [`douse::Spelling`].
pub fn as_control(key: &str, value: Option<&str>) -> String {
    let label = match (key, value) {
        ("preset", Some("safe")) => return "“The safe” under “Puzzles”".into(),
        ("preset", Some("plates")) => return "“Plates” under “Puzzles”".into(),
        ("size", None) => return "the size under “Rules”".into(),
        ("size", Some(size)) => {
            let (rows, columns) = size.split_once('x').unwrap_or((size, size));
            return format!("“Rows: {rows}” and “Columns: {columns}”");
        }
        ("time-limit", _) => return "search with the douse command,".into(),
        ("closest", _) => "Closest board",
        ("costs", _) => "Costs",
        ("equations", _) => "equations",
        ("graph", _) => "a graph",
        ("ignore-keys", _) => "Keys to ignore",
        ("matrix", _) => "a matrix",
        ("mod", _) => "States",
        ("on", _) => "Lit symbols",
        ("pressable", _) => "Buttons",
        ("reach", _) => "Reach",
        ("rule", _) => "Rule",
        ("shape", _) => "Holes",
        ("stamp", _) => "Stamp",
        ("states", _) => "State names",
        ("stencil", _) => "Pattern",
        ("stops", _) => "Stops",
        ("target", _) => "Target",
        ("turns", _) => "One move is",
        ("wiring", _) => "a wiring",
        ("wrap", _) => "Wrap the edges",
        // Any other setting has no control, so it came from pasted JSON and keeps its key.
        (key, _) => key,
    };
    match value {
        Some(value) => format!("“{label}: {value}”"),
        None => format!("“{label}”"),
    }
}
