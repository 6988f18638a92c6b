//! From bytes in UTF-8 or UTF-16 to UTF-8.
//!
//! The web page is built with `--cfg douse_only_utf8`. The browser hands it decoded text, and the decoder's tables
//! would be a quarter of its size.

use std::io::{self, Read};

/// A source's first bytes, and then the rest of it, as UTF-8.
#[cfg(not(douse_only_utf8))]
pub(super) type Decoded<R> =
    encoding_rs_io::DecodeReaderBytes<io::Chain<io::Cursor<Vec<u8>>, io::Take<R>>, Vec<u8>>;

/// Transcodes by the byte-order mark. With none, two ASCII characters in UTF-16 stand for one.
#[cfg(not(douse_only_utf8))]
pub(super) fn decode<R: Read>(mut source: R) -> io::Result<Decoded<R>> {
    let mut head = Vec::new();
    let mut ended = source.by_ref().take(3).read_to_end(&mut head)? < 3;
    // Three bytes of UTF-8 may be a whole board, which must not wait for a fourth.
    if !ended && head.contains(&0) {
        ended = source.by_ref().take(1).read_to_end(&mut head)? == 0;
    }
    let unmarked = match head[..] {
        [b'\t'..=b'~', 0, b'\t'..=b'~', 0] => Some(encoding_rs::UTF_16LE),
        [0, b'\t'..=b'~', 0, b'\t'..=b'~'] => Some(encoding_rs::UTF_16BE),
        _ => None,
    };
    // A terminal would wait for a second end of input.
    let whole = io::Cursor::new(head).chain(source.take(if ended { 0 } else { u64::MAX }));
    Ok(encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(unmarked)
        .utf8_passthru(true)
        .build(whole))
}

#[cfg(douse_only_utf8)]
pub(super) type Decoded<R> = R;

#[cfg(douse_only_utf8)]
pub(super) fn decode<R: Read>(source: R) -> io::Result<R> {
    Ok(source)
}
