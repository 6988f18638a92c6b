//! Files of many boards, answered at about the speed of reading them.
//!
//! The [`Reader`](crate::text::Reader) accepts many formats, and is far slower than the batch
//! solvers. But a program that writes a million boards writes them all alike. So the reader parses
//! one *record*, which is a board with the text around it, and a template is built from that. Later
//! records are only matched against the template. One that matches no template goes back to the
//! reader, which alone defines the grammar and reports errors.
//!
//! ```text
//! bytes --match templates--> a batch for each --solve--> answers --format, in input order--> text
//! ```
//!
//! | module | job |
//! | --- | --- |
//! | `template` | Builds a template from one record, and matches others against it. |
//! | `gather` | Sorts records into one batch for each template, and remembers their order. |
//! | `answers` | Formats a solved batch as JSON or in words. |
//! | `parallel` | Splits a file of fixed-width records among threads. |
//! | `pipeline` | The loop that drives them all. |

mod answers;
pub(crate) mod gather;
mod parallel;
mod pipeline;
mod template;

pub use answers::Printing;
pub use pipeline::Pipeline;
