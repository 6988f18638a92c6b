//! The fast path.

pub(crate) mod frame;
pub(crate) mod framing;
pub(crate) mod machine;
pub(crate) mod strict;
