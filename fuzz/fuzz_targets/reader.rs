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

const FRAMED: [[&str; 3]; 4] = [
    ["Level 8\n110\n001\n010\n\n", "Level 9\n010\n011\n010\n\n", "Level 10\n111\n001\n000\n\n"],
    ["a cave 1 3 110/001\n", "a cave 2 4 010/001\n", "a cave 3 12 111/101\n"],
    [
        "{\"name\":\"a\",\"board\":[[0,1],[1,1]],\"par\":1,\"presses\":[[0,0],[0,1]]}\n",
        "{\"name\":\"\",\"board\":[[1,1],[1,1]],\"par\":4,\"presses\":[[1,1],[1,1]]}\n",
        "{\"name\":\"c d\",\"board\":[[0,1],[0,1]],\"par\":10,\"presses\":[[1,0],[1,0]]}\n",
    ],
    [
        "{\"buttons\":[[0,1],[1]],\"board\":[1,0],\"target\":[0,0]}\n",
        "{\"buttons\":[[2],[0,1]],\"board\":[1,0,1],\"target\":[0,1,1]}\n",
        "{\"buttons\":[[0,2],[1],[3, 1]],\"board\":\"#..#\",\"target\":[0,1,1,0]}\n",
    ],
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

    // So do records in a frame. The input changes, adds and drops bytes of the third.
    let mut edited =
        FRAMED[usize::from(*chunk) % FRAMED.len()].map(|record| record.as_bytes().to_vec());
    for &[at, byte] in text.as_chunks().0.iter().take(4) {
        let record = &mut edited[2];
        let at = usize::from(at) % record.len();
        match byte {
            0xff => _ = record.remove(at),
            0x80.. => record.insert(at, byte - 0x80),
            _ => record[at] = byte,
        }
    }
    compare_readers(&edited.concat(), &Settings::new(), 1 << 20);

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
