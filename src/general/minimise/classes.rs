//! Simplifies a generator matrix before any search: drops its zero columns, merges equal columns
//! into *classes*, and splits the code into a direct sum.

use std::collections::HashMap;

use crate::general::algebra::{Howell, Matrix};

const NONE: u32 = u32::MAX;

/// A grouping of a matrix's columns, in which zero columns have no class.
pub(super) struct Classes {
    /// The class of each column, or `NONE`.
    of: Vec<u32>,
    /// The first column of each class.
    pub(super) first: Vec<usize>,
}

impl Classes {
    /// A class for each column that is not zero.
    pub(super) fn single(matrix: &Matrix) -> Self {
        let mut labels = vec![0; matrix.cols()];
        for row in 0..matrix.rows() {
            matrix.support(row).for_each(|(col, _)| labels[col] = col + 1);
        }
        Self::from_labels(&labels, matrix.cols() + 1)
    }

    /// A class for each distinct column that is not zero.
    pub(super) fn merged(matrix: &Matrix) -> Self {
        // Partition refinement: split the classes by one word of each column at a time.
        let per_word = matrix.ring().per_word();
        let (mut labels, mut used) = (vec![0; matrix.cols()], 1);
        for top in (0..matrix.rows()).step_by(per_word) {
            let mut words = vec![0_u64; matrix.cols()];
            for row in top..matrix.rows().min(top + per_word) {
                let shift = (row - top) * (64 / per_word);
                matrix
                    .support(row)
                    .for_each(|(col, value)| words[col] |= u64::from(value) << shift);
            }
            let mut fresh = HashMap::new();
            for (label, word) in labels.iter_mut().zip(words).filter(|pair| pair.1 != 0) {
                let next = used + fresh.len();
                *label = *fresh.entry((*label, word)).or_insert(next);
            }
            used += fresh.len();
        }
        Self::from_labels(&labels, used)
    }

    /// Numbers the labels by first appearance. Label 0 marks a zero column.
    fn from_labels(labels: &[usize], used: usize) -> Self {
        let (mut numbers, mut first) = (vec![NONE; used], Vec::new());
        let class = |(col, &label): (usize, &usize)| {
            if label != 0 && numbers[label] == NONE {
                numbers[label] = first.len() as u32;
                first.push(col);
            }
            numbers[label]
        };
        let of = labels.iter().enumerate().map(class).collect();
        Self { of, first }
    }

    /// The class of each column.
    pub(super) fn iter(&self) -> impl Iterator<Item = Option<usize>> + '_ {
        self.of.iter().map(|&class| (class != NONE).then_some(class as usize))
    }

    /// The columns of each class.
    pub(super) fn members(&self) -> Vec<Vec<usize>> {
        let mut members = vec![Vec::new(); self.first.len()];
        self.iter()
            .zip(0..)
            .for_each(|(class, col)| class.into_iter().for_each(|class| members[class].push(col)));
        members
    }

    /// The symmetries of the grid, other than the identity, that permute the classes in the sorted
    /// list `among`. Each is given as the position in `among` of each class's image.
    pub(super) fn reflections(&self, width: usize, among: &[usize]) -> Vec<Vec<usize>> {
        let height = self.of.len() / width;
        let reflection = |bits: usize| {
            let image = |col: usize| {
                let (row, col) = (col / width, col % width);
                let row = if bits & 1 == 0 { row } else { height - 1 - row };
                let col = if bits & 2 == 0 { col } else { width - 1 - col };
                if bits & 4 == 0 { row * width + col } else { col * width + row }
            };
            let of_class = |class: u32| {
                self.first.get(class as usize).map_or(NONE, |&col| self.of[image(col)])
            };
            let keeps_classes =
                (0..self.of.len()).all(|col| self.of[image(col)] == of_class(self.of[col]));
            let index =
                |&class: &usize| among.binary_search(&(of_class(class as u32) as usize)).ok();
            keeps_classes.then(|| among.iter().map(index).collect())?
        };
        let count = if height * width != self.of.len() {
            0
        } else if height == width {
            8
        } else {
            4
        };
        (1..count).filter_map(reflection).collect()
    }

    /// The matrix with one column for each class.
    pub(super) fn columns(&self, matrix: &Matrix) -> Matrix {
        let mut columns = Matrix::zeros(matrix.ring(), matrix.rows(), self.first.len());
        for row in 0..matrix.rows() {
            matrix
                .support(row)
                .for_each(|(col, value)| columns.set(row, self.of[col] as usize, value));
        }
        columns
    }
}

/// The "find" of a union-find forest, with path halving: the root of the tree that holds `row`.
pub(super) fn root(parents: &mut [usize], mut row: usize) -> usize {
    while parents[row] != row {
        parents[row] = parents[parents[row]];
        row = parents[row];
    }
    row
}

/// Splits a code with no zero column into a direct sum. Each summand comes with its columns.
pub(super) fn split(code: &Howell) -> Vec<(Vec<usize>, Howell)> {
    // Join the rows that share a column.
    let matrix = &code.matrix;
    let mut parents: Vec<usize> = (0..matrix.rows()).collect();
    let mut owners = vec![None; matrix.cols()];
    for row in 0..matrix.rows() {
        for (col, _) in matrix.support(row) {
            if let Some(owner) = owners[col].replace(row) {
                let joined = root(&mut parents, owner);
                parents[joined] = row;
            }
        }
    }

    let mut groups = vec![(Vec::new(), Vec::new()); matrix.rows()];
    (0..matrix.rows()).for_each(|row| groups[root(&mut parents, row)].0.push(row));
    let mut new_col = vec![0; matrix.cols()];
    for (col, owner) in owners.into_iter().enumerate() {
        let columns = &mut groups[root(&mut parents, owner.expect("no column is zero"))].1;
        new_col[col] = columns.len();
        columns.push(col);
    }
    let extract = |(rows, columns): (Vec<usize>, Vec<usize>)| {
        let mut part = Matrix::zeros(matrix.ring(), rows.len(), columns.len());
        let mut pivots: Vec<_> = rows.iter().map(|&row| code.pivots[row]).collect();
        pivots.iter_mut().for_each(|pivot| pivot.col = new_col[pivot.col]);
        for (new_row, &row) in rows.iter().enumerate() {
            matrix.support(row).for_each(|(col, value)| part.set(new_row, new_col[col], value));
        }
        (columns, Howell { matrix: part, pivots })
    };
    groups.into_iter().filter(|group| !group.0.is_empty()).map(extract).collect()
}
