//! The fast path.

#[cfg(feature = "tools")]
pub(crate) mod frame;
#[cfg(feature = "tools")]
pub(crate) mod framing;
#[cfg(feature = "tools")]
pub(crate) mod machine;
pub(crate) mod strict;
