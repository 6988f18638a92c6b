//! From bytes in UTF-8, or in UTF-16 with a byte-order mark, to UTF-8.

pub(super) type Decoded<R> = encoding_rs_io::DecodeReaderBytes<R, Vec<u8>>;

pub(super) fn decode<R: std::io::Read>(source: R) -> Decoded<R> {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source)
}
