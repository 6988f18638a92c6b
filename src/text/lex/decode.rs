//! From bytes in UTF-8, or in UTF-16 with a byte-order mark, to UTF-8.
//!
//! The web page is built with `--cfg douse_only_utf8`. The browser hands it decoded text, and the decoder's tables
//! would be a quarter of its size.

#[cfg(not(douse_only_utf8))]
pub(super) type Decoded<R> = encoding_rs_io::DecodeReaderBytes<R, Vec<u8>>;

#[cfg(not(douse_only_utf8))]
pub(super) fn decode<R: std::io::Read>(source: R) -> Decoded<R> {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source)
}

#[cfg(douse_only_utf8)]
pub(super) use std::convert::identity as decode;
#[cfg(douse_only_utf8)]
pub(super) type Decoded<R> = R;
