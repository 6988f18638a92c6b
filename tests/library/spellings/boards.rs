//! Files of boards, and packs of levels.

use super::{Case, Dice, join, labels, markdown};

const TITLES: [&str; 14] = [
    "Level @",
    "Level @",
    "No. @",
    "Case #@:",
    "Puzzle @ (hard)",
    "A B C",
    "The garden",
    "# board @",
    "Stage @-2",
    "@. Warm up",
    "Día @",
    "[easy]",
    "Test @ of 12",
    "-- part @ --",
];

/// A modulus, and what stands for each state.
fn alphabet(dice: &mut Dice, case: &mut Case) -> Vec<String> {
    let modulus: u8 = dice.pick(&[2, 2, 2, 2, 3, 4, 7, 12, 100]);
    let pairs = [
        ["#", "O"],
        [".", "#"],
        [".", "*"],
        [".", "X"],
        ["-", "x"],
        ["□", "■"],
        ["off", "on"],
        ["False", "True"],
    ];
    let named = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    if modulus == 2 && dice.one_in(2) {
        return named(&dice.pick(&pairs));
    }
    if modulus == 3 && dice.one_in(2) {
        let states = dice.pick(&[["red", "green", "blue"], ["R", "G", "B"]]);
        case.flags.push(("states", states.join(",")));
        return named(&states);
    }
    case.flags.extend((modulus > 2).then(|| ("mod", modulus.to_string())));
    (0..modulus).map(|value| value.to_string()).collect()
}

/// Adds a board that shows two states, and returns its cells as text.
fn board(
    dice: &mut Dice,
    case: &mut Case,
    [rows, cols]: [usize; 2],
    states: &[String],
) -> Vec<Vec<String>> {
    let mut grid = dice.grid(rows, cols, states.len() as u8);
    grid[rows - 1][cols - 1] = u8::from(grid[0][0] == 0);
    let text =
        |row: &Vec<u8>| row.iter().map(|&value| states[usize::from(value)].clone()).collect();
    let cells = grid.iter().map(text).collect();
    case.boards.push(grid);
    cells
}

fn gap(dice: &mut Dice, states: &[String]) -> &'static str {
    let can_pack = states.iter().all(|state| state.chars().count() == 1);
    if can_pack && dice.one_in(2) {
        ""
    } else {
        dice.pick(&[" ", " ", ",", ", ", ";", "\t", " | "])
    }
}

pub fn file(dice: &mut Dice) -> Case {
    let mut case = Case::default();
    let states = alphabet(dice, &mut case);
    let mut size = [dice.between(2, 7), dice.between(2, 7)];
    let is_given = dice.one_in(4);
    case.flags.extend(is_given.then(|| ("size", format!("{}x{}", size[0], size[1]))));
    let (gap, form, count) = (gap(dice, &states), dice.between(0, 7), dice.between(1, 4));
    let title = dice.one_in(3).then(|| dice.pick(&TITLES));
    // These can pass for a mistyped row, or hold one.
    case.causes.extend(title.filter(|title| title.starts_with('D')).map(|_| "if it is a title"));
    case.causes.extend(
        title.filter(|title| title.starts_with(['@', '[', '-'])).map(|_| "if it is a title"),
    );
    case.causes.extend(title.filter(|&title| title == "A B C").map(|_| "3 labels"));
    let has_sizes = form < 3 && dice.one_in(3);
    if has_sizes && title.is_none() && dice.one_in(2) {
        case.text += &format!("{count}\n");
    }
    let first = dice.pick(&[1, 1, 9, 100]);
    for number in first..first + count {
        if !is_given && dice.one_in(3) {
            size = [dice.between(2, 7), dice.between(2, 7)];
        }
        let cells = board(dice, &mut case, size, &states);
        let mut lines: Vec<String> =
            title.iter().map(|title| title.replace('@', &number.to_string())).collect();
        if has_sizes {
            // Numbers that could be a row are one.
            let is_row = size[1] == 2 && size[0] < states.len() && states[0] == "0";
            let between = if is_row { "x" } else { dice.pick(&[" ", "x", " x "]) };
            lines.push(format!("{}{between}{}", size[0], size[1]));
        }
        let (header, is_numbered) = labels(dice, size[1]);
        // Numbers that count along the top or down the side may be labels.
        let counts = |cells: Vec<&String>| {
            (0..2).any(|first| cells.iter().zip(first..).all(|(cell, n)| **cell == n.to_string()))
        };
        let is_size = size[1] == 2 && cells[0][1] == "2";
        if counts(cells[0].iter().collect())
            || counts(cells.iter().map(|row| &row[0]).collect())
            || is_size
        {
            case.causes.extend(["no labels", "row too many"]);
        }
        match form {
            0..=2 => lines.extend(join(&cells, gap)),
            3 => lines.push(join(&cells, gap).join(dice.pick(&["/", " / "]))),
            4 => lines.push(dice.nested(&cells)),
            5 => lines.extend(markdown(&header, &cells)),
            6 if number == first && title.is_none() => {
                case.causes.extend(
                    is_numbered
                        .then_some(["header", "size above", "cut off"])
                        .into_iter()
                        .flatten(),
                );
                lines.push(header.join(","));
                lines.extend(join(&cells, ","));
            }
            _ => lines.extend(join(&cells, gap).into_iter().map(|row| format!("  {row} "))),
        }
        if form < 3 && states[0] == "0" && dice.one_in(8) {
            let at = lines.len() - dice.between(1, size[0]);
            lines[at] += &format!(" {}", dice.comment());
        }
        case.text += &(lines.join("\n") + dice.pick(&["\n\n", "\n\n", "\n\n\n"]));
    }
    case
}

pub fn pack(dice: &mut Dice) -> Case {
    let mut case = Case::default();
    let states = alphabet(dice, &mut case);
    let is_packed = states.iter().all(|state| state.chars().count() == 1);
    let form = dice.between(usize::from(!is_packed), 3);
    let mut levels = Vec::new();
    for number in 0..dice.between(1, 4) {
        let size = [dice.between(2, 6), dice.between(2, 6)];
        let cells = board(dice, &mut case, size, &states);
        let rows = join(&cells, if is_packed { "" } else { " " }).join("/");
        let name =
            dice.pick(&["cave@", "The first", "level-@", "@"]).replace('@', &number.to_string());
        let par = dice.between(1, 9);
        let [board_key, name_key] = dice.pick(&[
            ["board", "name"],
            ["board", "name"],
            ["Board", "Name"],
            ["BOARD", "NAME"],
        ]);
        let board = if dice.one_in(2) { format!("{rows:?}") } else { format!("{cells:?}") };
        levels.push(match form {
            0 => format!("{name} {par} {rows}{}", dice.pick(&["", "", " # hard"])),
            _ => format!("{{\"{name_key}\": {name:?}, \"{board_key}\": {board}, \"par\": {par}}}"),
        });
    }
    let between = dice.pick(&[", ", ",\n  "]);
    case.text = match form {
        0 | 1 => levels.join("\n"),
        2 => format!("[{}]", levels.join(between)),
        _ => format!("{{\"{}\": [{}]}}\n", dice.pick(&["levels", "Puzzles"]), levels.join(between)),
    };
    case
}
