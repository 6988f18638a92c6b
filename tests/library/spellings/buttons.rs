//! Matrices, wirings and graphs, each with a board.

use super::{Case, Dice, join, labels, markdown};

/// The case of some steps, described by `text` under `key`.
fn described(
    dice: &mut Dice,
    key: &'static str,
    text: String,
    steps: &[Vec<i32>],
    modulus: u8,
) -> Case {
    let board = dice.grid(1, steps[0].len(), modulus);
    let cells: Vec<String> = board[0].iter().map(u8::to_string).collect();
    let forward =
        |row: &Vec<i32>| row.iter().map(|steps| steps.rem_euclid(modulus.into()) as u8).collect();
    let mut case = Case {
        buttons: Some(steps.iter().map(forward).collect()),
        boards: vec![board],
        ..Case::default()
    };
    if dice.one_in(5) {
        case.text = format!(
            "{{\"mod\": {modulus}, \"{key}\": {text:?}, \"board\": [{}]}}",
            cells.join(",")
        );
    } else {
        case.flags = vec![("mod", modulus.to_string()), (key, text)];
        case.text = cells.join(if modulus > 10 { " " } else { dice.pick(&["", " ", "\n"]) });
    }
    case
}

/// Steps with no button and no cell left out.
fn steps(dice: &mut Dice, choices: &[i32]) -> Vec<Vec<i32>> {
    let (buttons, cells) = (dice.between(2, 6), dice.between(2, 8));
    let mut steps: Vec<Vec<i32>> =
        (0..buttons).map(|_| (0..cells).map(|_| dice.pick(choices)).collect()).collect();
    (0..buttons.max(cells)).for_each(|index| steps[index % buttons][index % cells] = 1);
    steps
}

pub fn matrix(dice: &mut Dice) -> Case {
    let modulus = dice.pick(&[2, 2, 3, 4, 12]);
    let is_signed = modulus > 2 && dice.one_in(2);
    let steps = steps(dice, if is_signed { &[0, 0, 1, -1, 2, 11] } else { &[0, 1] });
    let rows: Vec<Vec<String>> =
        steps.iter().map(|row| row.iter().map(i32::to_string).collect()).collect();
    let gap = if !is_signed && dice.one_in(3) { "" } else { dice.pick(&[" ", ",", ", ", "\t"]) };
    let (header, _) = labels(dice, rows[0].len());
    let mut causes = vec![];
    let lines = match dice.between(0, 6) {
        0 => join(&rows, gap),
        1 => {
            causes = vec!["packed digits"];
            let marks: &[&str] =
                if gap.is_empty() { &["/", ";", "|", " ", ","] } else { &["/", ";", "; ", " | "] };
            vec![join(&rows, gap).join(dice.pick(marks))]
        }
        2 => dice.nested(&rows).lines().map(String::from).collect(),
        3 => vec![format!("[{}]", join(&rows, " ").join("; "))],
        4 => {
            causes = vec!["size line"];
            [vec![format!("{} {}", rows.len(), rows[0].len())], join(&rows, gap)].concat()
        }
        5 => markdown(&header, &rows),
        _ => {
            causes = vec!["header"];
            [vec![header.join(",")], join(&rows, ",")].concat()
        }
    };
    let counts =
        |row: &[i32]| (0..2).any(|first| row.iter().copied().eq(first..first + row.len() as i32));
    if counts(&steps[0]) || counts(&Vec::from_iter(steps.iter().map(|row| row[0]))) {
        causes.push("no labels");
    }
    let text = dice.decorated(lines);
    Case { causes, ..described(dice, "matrix", text, &steps, modulus) }
}

/// Names in natural order.
fn names(dice: &mut Dice, count: usize) -> Vec<String> {
    let kinds = [
        "A B C D E F G H",
        "a b c d e f g h",
        "0 1 2 3 4 5 6 7",
        "1 2 3 4 5 6 7 8",
        "1 2 10 11 12 20 21 22",
        "L1 L2 L3 L4 L9 L10 L11 L20",
        "E N NE NW S SE SW W",
        "door fan gate hall lamp pump roof well",
        "0_0 0_1 0_2 1_0 1_1 1_2 2_0 2_1",
    ];
    dice.pick(&kinds).split(' ').take(count).map(String::from).collect()
}

pub fn wiring(dice: &mut Dice) -> Case {
    let modulus = dice.pick(&[2, 3, 4, 12]);
    let choices: &[i32] = if dice.one_in(3) { &[0, 0, 0, 1, -1, 2, -2] } else { &[0, 1] };
    let steps = steps(dice, choices);
    let cells = names(dice, steps[0].len());
    let terms = |row: &Vec<i32>| -> Vec<String> {
        let term = |(cell, steps): (&String, &i32)| match steps {
            0 => None,
            1 => Some(cell.clone()),
            -1 => Some(format!("-{cell}")),
            _ => Some(format!("{steps}*{cell}")),
        };
        cells.iter().zip(row).filter_map(term).collect()
    };
    let lines = if choices.len() == 2 && dice.one_in(4) {
        let indices = |row: &Vec<i32>| {
            (0..row.len()).filter(|&at| row[at] == 1).map(|at| at.to_string()).collect()
        };
        dice.nested(&steps.iter().map(indices).collect::<Vec<_>>())
            .lines()
            .map(String::from)
            .collect()
    } else {
        let (name, list) = (dice.pick(&["p@", "lever @", "#@"]), dice.pick(&["@", "[@]", "(@)"]));
        let gap = dice.pick(&[" ", ", ", ","]);
        let entry = |(index, row): (usize, &Vec<i32>)| {
            format!(
                "{}: {}",
                name.replace('@', &index.to_string()),
                list.replace('@', &terms(row).join(gap))
            )
        };
        let mut entries: Vec<String> = steps.iter().enumerate().map(entry).collect();
        if dice.one_in(5) {
            entries.insert(0, format!("cells: {}", cells.join(gap)));
        }
        if dice.one_in(2) { entries } else { vec![entries.join("; ")] }
    };
    let text = dice.decorated(lines);
    let mut case = described(dice, "wiring", text, &steps, modulus);
    case.causes
        .extend(cells.iter().any(|name| ["NE", "fan"].contains(&&**name)).then_some("cells:"));
    // A cell a line could be several boards, of a wiring whose names run together.
    if case.text.contains('\n') || steps.iter().all(|row| terms(row).len() == 1) {
        case.causes.push("run together");
    }
    case
}

pub fn graph(dice: &mut Dice) -> Case {
    let count = dice.between(3, 8);
    let vertices = names(dice, count);
    let mut edges: Vec<[usize; 2]> =
        (1..count).map(|vertex| [vertex, dice.between(0, vertex - 1)]).collect();
    for _ in 0..dice.between(0, 3) {
        edges
            .insert(dice.between(0, edges.len()), [dice.between(0, 1), dice.between(2, count - 1)]);
    }
    let mut steps = vec![vec![0; count]; count];
    for [a, b] in edges.iter().copied().chain((0..count).map(|vertex| [vertex; 2])) {
        (steps[a][b], steps[b][a]) = (1, 1);
    }
    let rows: Vec<Vec<String>> =
        edges.iter().map(|edge| edge.map(|end| vertices[end].clone()).into()).collect();
    let gap = dice.pick(&[" ", ",", "\t", "-", " -- ", " - "]);
    let titles =
        dice.pick(&[["source", "target"], ["u", "v"], ["node1", "node2"]]).map(String::from);
    let form = dice.between(0, 6);
    let lines = match form {
        0 => join(&rows, gap),
        1 => vec![join(&rows, gap).join(dice.pick(&["; ", ";", " / "]))],
        2 => dice.nested(&rows).lines().map(String::from).collect(),
        3 => vec![join(&rows, "-").join(dice.pick(&[", ", " "]))],
        4 => [vec![format!("{count} {}", edges.len())], join(&rows, gap)].concat(),
        5 => [vec![titles.join(" ")], join(&rows, gap)].concat(),
        _ => markdown(&titles, &rows),
    };
    let text = dice.decorated(lines);
    // Two numbers on the first line can count what is below them, but never with a dash.
    let is_doubtful = form == 4 || form == 5 || form < 2 && !gap.contains('-');
    let modulus = dice.pick(&[2, 3]);
    let has_words = vertices.iter().any(|name| ["NE", "fan"].contains(&&**name));
    let causes = [
        (is_doubtful, "header"),
        (has_words, "cells:"),
        (form == 3 && edges.len() == 2, "two edges"),
    ];
    Case {
        causes: causes
            .into_iter()
            .filter_map(|(applies, cause)| applies.then_some(cause))
            .collect(),
        ..described(dice, "graph", text, &steps, modulus)
    }
}
