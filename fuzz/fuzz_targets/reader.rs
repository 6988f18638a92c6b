//! Any text: no panic, and the fast reader agrees with the forgiving one.
#![no_main]

use douse::internals::oracle::compare_readers;
use douse::text::Settings;

const SETTINGS: [&[(&str, &str)]; 15] = [
    &[],
    &[("size", "2")],
    &[("size", "1x3")],
    &[("size", "10")],
    &[("preset", "safe")],
    &[("mod", "3")],
    &[("mod", "12")],
    &[("states", "1ab")],
    &[("on", "X")],
    &[("states", "12,3,red")],
    &[("turns", "both"), ("mod", "5"), ("ignore-keys", "id")],
    &[("matrix", "1 -1 0 2; 0 1 1 0")],
    &[("rule", "hex")],
    &[("rule", "ring")],
    &[("wiring", "A: A B; B->(C)")],
];

const KEYS: [&str; 8] =
    ["wiring", "matrix", "graph", "target", "shape", "stencil", "states", "size"];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [choice, chunk, text @ ..] = data else { return };
    let pairs = SETTINGS[usize::from(*choice) % SETTINGS.len()];
    let settings = pairs
        .iter()
        .fold(Settings::new(), |settings, (key, value)| settings.set(key, value).unwrap());
    compare_readers(text, &settings, usize::from(*chunk));

    // The fast reader starts at a repeat, so make one: the first half twice, then overlaid by the rest.
    let (record, changes) = text.split_at(text.len() / 2);
    let changed =
        record.iter().zip(changes).map(|(&old, &new)| if new < 0x80 { old } else { new - 0x80 });
    compare_readers(
        &[record, record, &changed.collect::<Vec<_>>(), record].concat(),
        &settings,
        1 << 20,
    );

    // Valid rows reach the SIMD path. The end of the input overwrites one of their bytes.
    if let [rows, cols, .., at, byte] = *text {
        let row = |row: u8| {
            (0..=cols % 16).map(move |col| b"#O"[usize::from((row ^ col).is_multiple_of(3))])
        };
        let record = (0..2 + rows % 15).flat_map(|index| row(index).chain([b'\n'])).chain([b'\n']);
        let mut boards = record.collect::<Vec<u8>>().repeat(4);
        let at = boards.len() - 1 - usize::from(at) % boards.len();
        boards[at] = byte;
        compare_readers(&boards, &Settings::new(), 1 << 20);
    }

    // What a symbol means can depend on the boards before it, whichever reader took those.
    let mut boards = Vec::new();
    for &byte in text.iter().take(6) {
        let [first, rest] = [byte & 7, byte >> 3 & 7].map(|at| b"#.O#.x-1"[usize::from(at)]);
        let mut board = [[rest; 10].as_slice(), b"\n"].concat().repeat(10);
        board[0] = first;
        boards.extend(board.into_iter().chain([b'\n']));
    }
    compare_readers(&boards, &Settings::new(), 1 << 20);

    // The same text as the value of a flag.
    let flag = settings.set_from(KEYS[usize::from(*chunk) % KEYS.len()], text);
    drop(flag.and_then(|settings| settings.puzzle()));
});
