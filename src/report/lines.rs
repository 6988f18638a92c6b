//! The path by which the pipeline imports [`super::answer_json`].

pub(crate) use super::answer_json::{CHUNK, JsonLines};
