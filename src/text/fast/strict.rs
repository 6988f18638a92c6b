//! The fast reader. It has no grammar of its own: it takes the bytes of a board that the forgiving
//! reader has just read, and accepts only records that differ from them in the cells. So the two
//! cannot disagree, and CRLF, spacing and blank lines all come for free.
//!
//! Packed rows of Lights Out go into lanes as a [`RowFormat`], and any other record of a small puzzle
//! as a [`Format`].

use std::sync::OnceLock;

use crate::packed::{Field, Format, RowFormat, Store};
use crate::simd::Cpu;
use crate::text::cells::draft::Typed;
use crate::text::cells::symbols::Cell;
use crate::text::segment::units::Grammar;
use crate::{Batch, Puzzle};

const INVALID: u8 = u8::MAX;
const HOLE: u8 = b'_';
/// Fewer records than this are quicker one by one.
const FEW_RECORDS: usize = 4;

/// The form of a board's text.
#[derive(Clone, Debug)]
pub(crate) struct Template {
    puzzle: Puzzle,
    pub(crate) cpu: Cpu,
    record: Vec<u8>,
    /// The offsets of the places, and of every byte that is the same in all records. A hole is both.
    cells: Vec<u16>,
    fixed: Vec<u16>,
    /// The value of each byte as a cell.
    values: [u8; 256],
    lines: u64,
    /// If these are packed rows of Lights Out.
    rows: Option<RowFormat>,
    /// For any other record, worked out once a second one is met.
    format: OnceLock<Option<Format>>,
}

/// The line endings of a record, which does not end in a carriage return.
pub(crate) fn count_lines(record: &[u8]) -> u64 {
    let lone = record.windows(2).filter(|pair| pair[0] == b'\r' && pair[1] != b'\n');
    (lone.count() + record.iter().filter(|&&byte| byte == b'\n').count()) as u64
}

impl Template {
    pub(crate) fn learn(
        record: &[u8],
        typed: &Typed,
        puzzle: &Puzzle,
        grammar: &Grammar,
    ) -> Option<Self> {
        let alphabet = &grammar.alphabet;
        if record.len() > usize::from(u16::MAX) || alphabet.is_wide() || alphabet.words.is_some() {
            return None;
        }
        // With other digits, a line such as `01 10` could be the size line `10 10`.
        let digits = || String::from_utf8_lossy(record).replace('0', "1");
        if typed.layout.rows() == 2 && crate::text::lex::size::parse(&digits()).is_some() {
            return None;
        }
        let known: Vec<(Cell, u8)> =
            typed.legend.iter().copied().filter(|entry| entry.0 != Cell::Hole).collect();
        let legend: Vec<(char, u8)> = match (known.first()?.0, &alphabet.states) {
            (Cell::Number(_), _) => ('0'..='9').zip(0..alphabet.modulus).collect(),
            (_, Some(states)) => states.iter().copied().zip(0..alphabet.modulus).collect(),
            // One symbol alone may mean something else beside another.
            _ => match known[..] {
                [(Cell::Symbol(a), x), (Cell::Symbol(b), y)]
                    if x != y && !a.eq_ignore_ascii_case(&b) =>
                {
                    vec![(a, x), (b, y)]
                }
                _ => return None,
            },
        };
        let mut values = [INVALID; 256];
        for &(symbol, value) in &legend {
            values[symbol.is_ascii().then_some(symbol as usize)?] = value;
        }
        let is_hole = |at: &u16| record[usize::from(*at)] == HOLE;
        let value =
            |at: &u16| if is_hole(at) { 0 } else { values[usize::from(record[usize::from(*at)])] };
        let (cells, mut fixed): (Vec<u16>, Vec<u16>) =
            (0..record.len() as u16).partition(|at| value(at) != INVALID);
        let is_separator = |at: &u16| b" \t\r\n,;/|[]{}()\"'".contains(&record[usize::from(*at)]);
        if !cells.iter().map(value).eq(typed.board.iter()) || !fixed.iter().all(is_separator) {
            return None;
        }

        fixed.extend(
            (0..cells.len()).filter(|&place| !puzzle.has_cell(place)).map(|place| cells[place]),
        );

        let mut template = Self {
            puzzle: puzzle.clone(),
            cpu: Cpu::best(),
            record: record.to_vec(),
            cells,
            fixed,
            values,
            lines: count_lines(record),
            rows: None,
            format: OnceLock::new(),
        };
        template.rows = template.row_format();
        Some(template)
    }

    /// The same, to parse on this backend.
    pub(crate) fn on(self, cpu: Cpu) -> Self {
        Self { cpu, ..self }
    }

    /// For each symbol, the record that has it in every cell, and its value.
    pub(crate) fn uniform_records(&self) -> impl Iterator<Item = (Vec<u8>, u8)> {
        self.legend().map(|(symbol, value)| (self.filled_with(symbol), value))
    }

    /// The record that has one symbol in every cell.
    fn filled_with(&self, symbol: u8) -> Vec<u8> {
        let mut record = self.record.clone();
        self.places().for_each(|(_, at)| record[at] = symbol);
        record
    }

    /// Each symbol, with its value.
    fn legend(&self) -> impl Iterator<Item = (u8, u8)> {
        (0..=u8::MAX).zip(self.values).filter(|&(_, value)| value != INVALID)
    }

    /// Each place that has a cell, with its offset.
    fn places(&self) -> impl Iterator<Item = (usize, usize)> {
        let offsets = self.cells.iter().map(|&at| usize::from(at)).enumerate();
        offsets.filter(|&(place, _)| self.puzzle.has_cell(place))
    }

    fn format(&self) -> Option<Format> {
        let mut fields: Vec<Field> = self.record.iter().map(|&byte| Field::Fixed(byte)).collect();
        self.places().for_each(|(place, at)| fields[at] = Field::Cell(place as u16));
        Format::new(fields, &self.legend().collect::<Vec<_>>())
    }

    fn row_format(&self) -> Option<RowFormat> {
        if self.puzzle.is_list() {
            return None;
        }
        let Store::Lights { shape, .. } = Batch::new(&self.puzzle).store else { return None };
        let filled = |wanted: u8| {
            let (symbol, _) = self.legend().find(|&(_, value)| value == wanted)?;
            Some(self.filled_with(symbol))
        };
        RowFormat::new(shape, &self.cells, &filled(0)?, &filled(1)?)
    }

    /// The puzzle of its boards.
    pub(crate) fn puzzle(&self) -> &Puzzle {
        &self.puzzle
    }

    /// The bytes of a record.
    pub(crate) fn stride(&self) -> usize {
        self.record.len()
    }

    pub(crate) fn lines(&self) -> u64 {
        self.lines
    }

    /// Whether `bytes` is the start of a record, and not yet all of one.
    pub(crate) fn is_prefix(&self, bytes: &[u8]) -> bool {
        let is_cell = |byte: u8| self.values[usize::from(byte)] != INVALID;
        let agree = |(&byte, &known): (&u8, &u8)| byte == known || is_cell(byte) && is_cell(known);
        bytes.len() < self.stride() && bytes.iter().zip(&self.record).all(agree)
    }

    /// Appends the records at the start of `bytes` to a batch of this puzzle, and returns how many
    /// there were.
    pub(crate) fn parse(&self, bytes: &[u8], batch: &mut Batch) -> usize {
        assert_eq!(batch.puzzle(), &self.puzzle);
        let before = batch.len();
        self.parse_in_simd(bytes, batch);
        for record in bytes.chunks_exact(self.stride()).skip(batch.len() - before) {
            let value = |&at: &u16| match record[usize::from(at)] {
                HOLE if self.record[usize::from(at)] == HOLE => 0,
                symbol => self.values[usize::from(symbol)],
            };
            let values = self.cells.iter().map(value);
            let same = |&at: &u16| record[usize::from(at)] == self.record[usize::from(at)];
            if values.clone().fold(0, u8::max) == INVALID || !self.fixed.iter().all(same) {
                break;
            }
            batch.push_values(values);
        }
        batch.len() - before
    }

    /// Takes as many records as the SIMD path can, which may be none.
    fn parse_in_simd(&self, bytes: &[u8], batch: &mut Batch) {
        // A transposed block costs the same however few records it has.
        let are_many = bytes.len() >= FEW_RECORDS * self.stride();
        if let Some(format) = &self.rows {
            batch.push_row_records(self.cpu, format, bytes);
        } else if are_many
            && batch.has_lanes()
            && let Some(format) = self.format.get_or_init(|| self.format())
        {
            batch.push_records(self.cpu, format, bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Backend, Board};

    #[test]
    fn every_backend_parses_in_simd() {
        let grid = |side: usize| Puzzle::builder().size(side);
        let holes = (0..25).map(|place| u8::from(place % 7 > 0)).collect();
        let others =
            [grid(17), grid(3).modulus(4), grid(5).states("NESW"), grid(5).modulus(3).shape(holes)];
        for builder in [grid(3), grid(10), grid(16)].into_iter().chain(others) {
            let puzzle = builder.build().unwrap();
            let boards: Vec<Board> = crate::study::random_boards(&puzzle, 1).take(300).collect();
            let records: Vec<String> =
                boards.iter().map(|board| format!("{}\n\n", puzzle.display(board))).collect();
            let grammar = puzzle.grammar();
            let typed = grammar.parse(&records[0]).unwrap();
            let mut template =
                Template::learn(records[0].as_bytes(), &typed, &puzzle, &grammar).unwrap();
            for backend in Backend::available() {
                template.cpu = Cpu::new(backend).unwrap();
                let mut batch = Batch::new(&puzzle);
                template.parse_in_simd(records.concat().as_bytes(), &mut batch);
                let parsed: Vec<Board> = (0..).map_while(|index| batch.get(index)).collect();
                assert_eq!(parsed, boards, "{backend}, {puzzle:?}");
            }
        }
    }
}
