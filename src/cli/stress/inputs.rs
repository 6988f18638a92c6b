//! Valid inputs for a judge or a puzzle: edge cases, random ones, and smaller versions of one.

use anyhow::{Result, bail};

use crate::cli::judge::{self, Framing, Judge, Sizing};
use crate::random::Random;
use crate::study::sample::solvable_board;
use crate::{Board, Control, Count, Entry, Options, Puzzle, Solver, Wiring, study};

/// One input: usually one board.
pub type Input = Vec<Entry>;

pub enum Format {
    Judge(&'static Judge),
    /// The text that `solve` reads and prints.
    Plain(Solver),
}

pub struct Inputs {
    pub format: Format,
    pub options: Options,
    pub control: Control,
}

fn entry(puzzle: &Puzzle, board: Board) -> Entry {
    Entry::new(puzzle.clone(), board)
}

/// The board that `times` presses of one button make from another.
fn pressed(puzzle: &Puzzle, board: &Board, slot: usize, times: u8) -> Option<Board> {
    let presses = (0..puzzle.slots()).map(|other| if other == slot { times } else { 0 });
    puzzle.apply(board, &presses.collect()).ok()
}

/// A board with one cell changed.
fn with_cell(board: &Board, place: usize, value: u8) -> Board {
    let mut board = board.clone();
    board.set(place, value);
    board
}

fn machine(lights: usize, buttons: Vec<Vec<usize>>) -> Option<Puzzle> {
    let valid = !buttons.is_empty() && buttons.iter().all(|button| !button.is_empty());
    Puzzle::builder().wiring(Wiring::new(lights, buttons)).build().ok().filter(|_| valid)
}

impl Inputs {
    pub fn text(&self, input: &Input) -> Result<String> {
        match &self.format {
            Format::Judge(judge) => Ok(judge.write(input)),
            Format::Plain(solver) => {
                Ok(format!("{}\n\n", solver.puzzle().display(&input[0].board)))
            }
        }
    }

    /// The right output, or `None` if it could not be proved in time.
    pub fn expected(&self, input: &Input) -> Result<Option<String>> {
        let Format::Judge(judge) = &self.format else {
            return self
                .count(&input[0])
                .map(|count| (!count.is_bound()).then(|| format!("{count}\n")));
        };
        let mut output = Vec::new();
        let proved = judge.answer(
            judge.write(input).as_bytes(),
            true,
            &self.options,
            &self.control,
            &mut output,
        )?;
        Ok(proved.then_some(String::from_utf8(output)?))
    }

    fn count(&self, entry: &Entry) -> Result<Count> {
        Ok(match &self.format {
            Format::Plain(solver) => solver.solve_with(&entry.board, &self.control)?.count(),
            Format::Judge(_) => Solver::new(&entry.puzzle)?.solve(&entry.board)?.count(),
        })
    }

    /// Whether the judge could give this board.
    fn allows(&self, entry: &Entry) -> bool {
        let only_solvable = matches!(self.format, Format::Judge(Judge { unsolvable: None, .. }));
        !only_solvable || self.count(entry).is_ok_and(|count| count.presses().is_some())
    }

    /// The puzzles that inputs can have, smallest first. Machines are random.
    fn puzzles(&self, random: &mut Random) -> Result<Vec<Puzzle>> {
        let judge = match &self.format {
            Format::Plain(solver) if solver.puzzle().places() > 1 << 20 => {
                bail!("stress takes boards of up to 2^20 cells")
            }
            Format::Plain(solver) => return Ok(vec![solver.puzzle().clone()]),
            Format::Judge(judge) => judge,
        };
        let mut sizes: Vec<(usize, usize)> = match judge.sizing {
            Sizing::Fixed(side) => vec![(side, side)],
            Sizing::Square(least, most) => (least..=most).map(|side| (side, side)).collect(),
            Sizing::Rectangle(most) => {
                (1..=most).flat_map(|rows| (1..=most).map(move |cols| (rows, cols))).collect()
            }
            Sizing::Machine => {
                let mut random_machine = |lights: usize| {
                    let count = 2 + random.below(lights + 2);
                    let masks = (0..count).map(|_| 1 + random.below((1 << lights) - 1));
                    machine(
                        lights,
                        masks
                            .map(|mask| {
                                (0..lights).filter(|light| mask >> light & 1 == 1).collect()
                            })
                            .collect(),
                    )
                };
                return Ok((3..=10).filter_map(&mut random_machine).collect());
            }
        };
        sizes.sort_by_key(|(rows, cols)| rows * cols);
        sizes.into_iter().map(|(rows, cols)| judge.grid(rows, cols)).collect()
    }

    /// Solved and full boards, single cells and single buttons, at the extreme and the odd sizes.
    pub fn edge_cases(&self, random: &mut Random) -> Result<Vec<Input>> {
        let puzzles = self.puzzles(random)?;
        // Sizes with quiet patterns are where a first solution is not the shortest.
        let has_kernel =
            |puzzle: &&Puzzle| study::analyze(puzzle).is_ok_and(|found| found.nullity != Some(0));
        let square = |puzzle: &&Puzzle| puzzle.rows().len().pow(2) == puzzle.places();
        let strips = puzzles
            .iter()
            .rev()
            .filter(|p| p.rows().len() == 1 || p.rows().len() == p.places())
            .take(2);
        let mut chosen: Vec<&Puzzle> = puzzles[..1]
            .iter()
            .chain(puzzles.iter().filter(square).filter(has_kernel).take(2))
            .collect();
        chosen.extend(strips.chain(puzzles.last()));
        chosen.dedup();

        let mut entries = Vec::new();
        for puzzle in chosen {
            let (aim, last, top) = (puzzle.first_aim(), puzzle.slots() - 1, puzzle.modulus() - 1);
            let mut boards = vec![aim.clone(), puzzle.all_on()];
            for times in [top, puzzle.modulus() / 2, 1] {
                boards.extend(
                    [0, last / 2, last]
                        .into_iter()
                        .filter_map(|slot| pressed(puzzle, &aim, slot, times)),
                );
            }
            let corners =
                [0, puzzle.places() - 1].into_iter().filter(|&place| puzzle.has_cell(place));
            boards.extend(
                corners.map(|place| with_cell(&aim, place, u8::from(aim.get(place) == Some(0)))),
            );
            let mut seen = std::collections::HashSet::new();
            entries.extend(
                boards
                    .into_iter()
                    .filter(|board| seen.insert(board.clone()))
                    .map(|board| entry(puzzle, board)),
            );
        }
        Ok(entries
            .into_iter()
            .filter(|entry| self.allows(entry))
            .map(|entry| vec![entry])
            .collect())
    }

    pub fn random(&self, random: &mut Random) -> Result<Input> {
        let several = matches!(self.format, Format::Judge(judge) if judge.framing != Framing::One);
        let (count, mut input) = (if several { 1 + random.below(10) } else { 1 }, Vec::new());
        while input.len() < count {
            let puzzles = self.puzzles(random)?;
            let puzzle = &puzzles[random.below(puzzles.len())];
            let board = match random.below(3) {
                0 => study::random_boards(puzzle, random.word()).next(),
                _ => Some(solvable_board(puzzle, random)),
            };
            input
                .extend(board.map(|board| entry(puzzle, board)).filter(|entry| self.allows(entry)));
        }
        Ok(input)
    }

    /// Shrinking goes down this order: fewer boards, a smaller puzzle, a lower par, fewer lights.
    pub fn size(&self, input: &Input) -> Result<[u64; 4]> {
        let mut size = [input.len() as u64, 0, 0, 0];
        for entry in input {
            size[1] += (entry.puzzle.places() + entry.puzzle.buttons()) as u64;
            size[2] += self.count(entry)?.presses().unwrap_or(u32::MAX.into());
            size[3] += entry.board.sum();
        }
        Ok(size)
    }

    /// Inputs that may be smaller, boldest first.
    pub fn variants<'a>(
        &'a self,
        input: &'a Input,
        random: &mut Random,
    ) -> Result<impl Iterator<Item = Input> + use<'a>> {
        let indices = 0..if input.len() > 1 { input.len() } else { 0 };
        let alone = indices.clone().map(|index| vec![input[index].clone()]);
        let without = indices.map(|index| [&input[..index], &input[index + 1..]].concat());

        let mut others = Vec::new();
        for (index, old) in input.iter().enumerate() {
            let smaller = self.smaller_puzzles(old, random)?.into_iter().chain(simpler_boards(old));
            others.push(
                smaller
                    .filter(|new| self.allows(new))
                    .map(move |new| [&input[..index], &[new], &input[index + 1..]].concat()),
            );
        }
        Ok(alone.chain(without).chain(others.into_iter().flatten()))
    }

    fn smaller_puzzles(
        &self,
        Entry { puzzle, board, .. }: &Entry,
        random: &mut Random,
    ) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        if let Format::Plain(_) = self.format {
            return Ok(entries);
        }
        // A fault seldom survives cropping, so smaller sizes also get boards of their own.
        let width = |puzzle: &Puzzle| puzzle.places() / puzzle.rows().len();
        for small in self.puzzles(random)?.iter().filter(|small| small.places() < puzzle.places()) {
            let cell = |place: usize| {
                board.get(place / width(small) * width(puzzle) + place % width(small)).unwrap_or(0)
            };
            entries.push(entry(small, (0..small.places()).map(cell).collect()));
            entries.extend((0..4).map(|_| entry(small, solvable_board(small, random))));
        }
        let buttons = if puzzle.is_wiring() { judge::buttons(puzzle) } else { Vec::new() };
        for dropped in 0..buttons.len() {
            let fewer =
                machine(board.len(), [&buttons[..dropped], &buttons[dropped + 1..]].concat());
            entries.extend(fewer.map(|fewer| entry(&fewer, board.clone())));
        }
        Ok(entries)
    }
}

/// The solved board; then one button pressed, each way; then one cell put right.
fn simpler_boards(Entry { puzzle, board, .. }: &Entry) -> impl Iterator<Item = Entry> + '_ {
    let (aim, top) = (puzzle.first_aim(), puzzle.modulus() - 1);
    let times = (1..=top).rev().filter(move |&times| times <= 3 || times == top);
    let presses =
        (0..puzzle.slots()).flat_map(move |slot| times.clone().map(move |times| (slot, times)));
    let presses = presses.filter_map(|(slot, times)| pressed(puzzle, board, slot, times));
    let wrong = aim
        .to_vec()
        .into_iter()
        .enumerate()
        .filter(|&(place, value)| board.get(place) != Some(value));
    let cells = wrong.map(|(place, value)| with_cell(board, place, value));
    [aim].into_iter().chain(presses).chain(cells).map(|board| entry(puzzle, board))
}
