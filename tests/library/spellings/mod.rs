//! Random boards, packs, matrices, wirings and graphs, each in a random mix of spellings.

mod boards;
mod buttons;

use douse::internals::Random;

/// An input, and what it means.
#[derive(Debug, Default)]
pub struct Case {
    pub flags: Vec<(&'static str, String)>,
    pub text: String,
    /// The rows of each board.
    pub boards: Vec<Vec<Vec<u8>>>,
    /// For each button, its steps forward on each cell.
    pub buttons: Option<Vec<Vec<u8>>>,
    /// If it has a real doubt in it, words of which a message about that has one.
    pub causes: Vec<&'static str>,
}

pub fn case(random: &mut Random) -> Case {
    let mut dice = Dice(random);
    let draw = [
        boards::file,
        boards::file,
        boards::pack,
        buttons::matrix,
        buttons::wiring,
        buttons::graph,
    ];
    let mut case = dice.pick(&draw)(&mut dice);
    let ending = dice.pick(&["\n", "\n", "\r\n"]);
    case.text = format!("{}{}", dice.pick(&["", "", "", "\u{feff}", "\n"]), case.text)
        .replace('\n', ending);
    case.flags.iter_mut().for_each(|(_, value)| *value = value.replace('\n', ending));
    case
}

struct Dice<'a>(&'a mut Random);

impl Dice<'_> {
    fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.0.below(most + 1 - least)
    }

    fn one_in(&mut self, times: usize) -> bool {
        self.0.below(times) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.0.below(choices.len())].clone()
    }

    fn grid(&mut self, rows: usize, cols: usize, modulus: u8) -> Vec<Vec<u8>> {
        (0..rows).map(|_| (0..cols).map(|_| self.0.below(modulus.into()) as u8).collect()).collect()
    }

    fn comment(&mut self) -> String {
        format!(
            "{} {}",
            self.pick(&["#", "//", "%"]),
            self.pick(&["the left part", "easy", "made by hand"])
        )
    }

    /// Lines, perhaps with a comment above them or after one, or in a fence.
    fn decorated(&mut self, mut lines: Vec<String>) -> String {
        if self.one_in(6) {
            let at = self.0.below(lines.len());
            lines[at] += &format!("  {}", self.comment());
        }
        if self.one_in(6) {
            lines.insert(0, self.comment());
        }
        if self.one_in(10) {
            lines.insert(0, self.pick(&["```", "```text"]).into());
            lines.push("```".into());
        }
        lines.join("\n") + self.pick(&["", "\n"])
    }

    /// Rows as lists in a list, as some language writes them.
    fn nested(&mut self, rows: &[Vec<String>]) -> String {
        let [open, close] = self.pick(&[["[", "]"], ["[", "]"], ["{", "}"], ["(", ")"]]);
        let (gap, between) = self.pick(&[(",", ","), (", ", ", "), (", ", ",\n "), (" ", "\n ")]);
        let rows: Vec<String> =
            rows.iter().map(|row| format!("{open}{}{close}", row.join(gap))).collect();
        let last = if gap != " " { self.pick(&["", "", ","]) } else { "" };
        let list = format!("{open}{}{last}{close}", rows.join(between));
        match self.between(0, 5) {
            0 => format!("data = {list}"),
            1 if open == "[" => format!("np.array({list})"),
            _ => list,
        }
    }
}

fn join(rows: &[Vec<String>], gap: &str) -> Vec<String> {
    rows.iter().map(|row| row.join(gap)).collect()
}

fn markdown(header: &[String], rows: &[Vec<String>]) -> Vec<String> {
    let line = |row: &[String]| format!("| {} |", row.join(" | "));
    let top = [line(header), format!("|{}", "---|".repeat(header.len()))];
    top.into_iter().chain(rows.iter().map(|row| line(row))).collect()
}

/// Labels of columns: letters, names or numbers. Says whether they are numbers.
fn labels(dice: &mut Dice, count: usize) -> (Vec<String>, bool) {
    let kind = dice.between(0, 3);
    let label = |index: usize| match kind {
        0 => char::from(b'A' + index as u8).to_string(),
        1 => format!("col{}", index + 1),
        _ => (index + kind - 2).to_string(),
    };
    ((0..count).map(label).collect(), kind > 1)
}
