//! The press matrix, which says what each button adds to each cell. Chasing uses it in compressed
//! sparse row form ([`Links`]), and elimination uses it dense ([`Problem::matrix`]).

use std::ops::Range;

use super::lower::Problem;
use crate::general::algebra::Matrix;
use crate::model::interrupt::polled;
use crate::model::nonzero_bits;

/// One entry of the press matrix.
#[derive(Clone, Copy, Default)]
pub(crate) struct Link {
    /// The button's slot.
    pub(crate) button: u32,
    /// What a press adds to the cell. It may be 0.
    pub(crate) weight: u8,
}

/// For each cell that counts, the buttons that reach it, each once.
pub(crate) struct Links {
    starts: Vec<u32>,
    links: Vec<Link>,
}

impl Links {
    /// The problem must be [within the limits](Problem::check_limits).
    pub(crate) fn new(problem: &Problem) -> Self {
        let mut starts = vec![0; problem.places() + 1];
        problem.for_each_coefficient(|_, cell, _| starts[cell + 1] += 1);
        for cell in 1..starts.len() {
            starts[cell] += starts[cell - 1];
        }

        // If a button reaches a cell twice, as on a small torus, both weights go into one link. The
        // spare link keeps a weight of 0.
        let mut links = vec![Link::default(); starts[problem.places()] as usize];
        let mut ends = starts.clone();
        problem.for_each_coefficient(|slot, cell, weight| {
            let button = slot as u32;
            let end = &mut ends[cell];
            if *end == starts[cell] || links[*end as usize - 1].button != button {
                *end += 1;
            }
            let link = &mut links[*end as usize - 1];
            *link = Link { button, weight: problem.ring.add(link.weight, weight) };
        });
        Self { starts, links }
    }

    /// No links for any cell, for a puzzle that is not chased.
    pub(crate) fn none(places: usize) -> Self {
        Self { starts: vec![0; places + 1], links: Vec::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.links.len()
    }

    #[inline(always)]
    fn range(&self, cell: u32) -> Range<usize> {
        self.starts[cell as usize] as usize..self.starts[cell as usize + 1] as usize
    }

    #[inline(always)]
    pub(crate) fn of(&self, cell: u32) -> &[Link] {
        &self.links[self.range(cell)]
    }

    /// A cell's links, to be put in another order.
    pub(crate) fn of_mut(&mut self, cell: u32) -> &mut [Link] {
        let range = self.range(cell);
        &mut self.links[range]
    }
}

impl Problem {
    /// The dense press matrix, with a row for each of the [buttons](Self::buttons) and a column for
    /// each place.
    pub(crate) fn matrix(&self) -> Matrix {
        let ring = &self.ring;
        let mut matrix = Matrix::zeros(ring, self.buttons().count(), self.places());
        let mut values = vec![0; self.places()];
        let wiring = self.puzzle().wiring().filter(|_| self.counted.is_none());
        for (row, slot) in self.buttons().enumerate() {
            let row = matrix.row_mut(row);
            // A button that is stored as a dense row is copied whole, and not term by term.
            let is_copied = wiring
                .is_some_and(|wiring| wiring.buttons[slot].write_row(ring.modulus(), &mut values));
            if ring.modulus() > 2 {
                if !is_copied {
                    values.fill(0);
                    self.for_each_turned(slot, |cell, weight| {
                        values[cell] = ring.add(values[cell], weight)
                    });
                }
                ring.fill(row, &values, |&value| value);
                continue;
            }
            let mut flush = |word: usize, bits: u64| row[word / 8].0[word % 8] ^= bits;
            if is_copied {
                values
                    .chunks(64)
                    .enumerate()
                    .for_each(|(word, values)| flush(word, nonzero_bits(values)));
                continue;
            }
            // Cells mostly come in order, so a word is gathered in a register.
            let (mut word, mut bits) = (0, 0);
            self.for_each_turned(slot, |cell, weight| {
                if cell / 64 != word {
                    flush(word, bits);
                    (word, bits) = (cell / 64, 0);
                }
                bits ^= u64::from(weight) << (cell % 64);
            });
            flush(word, bits);
        }
        matrix
    }

    /// [`Self::matrix`] with an extra first row: the difference between one aim and the next, or
    /// zeros if there is only one aim. Its rows span the needs of all the solvable boards.
    pub(crate) fn matrix_with_aim_step(&self) -> Matrix {
        let free = |place| u8::from(self.has_choice_of_aims && self.counts(place));
        let mut moves = Matrix::from_fn(&self.ring, 1, self.places(), |_, place| free(place));
        let buttons = self.matrix();
        (0..buttons.rows()).for_each(|row| moves.push_row(buttons.row(row)));
        moves
    }

    fn for_each_coefficient(&self, mut visit: impl FnMut(usize, usize, u8)) {
        for slot in polled(self.buttons()) {
            self.for_each_turned(slot, |cell, weight| visit(slot, cell, weight));
        }
    }
}
