//! Small symmetric matrices, for Newton's method and stepwise selection.

use std::ops::Index;

/// A dense symmetric matrix.
#[derive(Clone, Debug)]
pub struct Symmetric {
    size: usize,
    values: Vec<f64>,
}

impl Symmetric {
    /// A matrix of zeros.
    pub fn zeros(size: usize) -> Self {
        Self { size, values: vec![0.0; size * size] }
    }

    /// Adds to an element and its mirror image.
    pub fn add(&mut self, row: usize, column: usize, value: f64) {
        self.values[row * self.size + column] += value;
        if row != column {
            self.values[column * self.size + row] += value;
        }
    }

    /// Solves `self * x = right` by Cholesky's method. `None` unless it is positive definite.
    pub fn solve(&self, right: &[f64]) -> Option<Vec<f64>> {
        let n = self.size;
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let mut lower = self.values.clone();
        for i in 0..n {
            for j in 0..=i {
                let rest = lower[i * n + j] - dot(&lower[i * n..][..j], &lower[j * n..][..j]);
                if i == j && (rest <= 0.0 || rest.is_nan()) {
                    return None;
                }
                lower[i * n + j] = if i == j { rest.sqrt() } else { rest / lower[j * n + j] };
            }
        }
        let mut x = right.to_vec();
        for i in 0..n {
            x[i] = (x[i] - dot(&lower[i * n..][..i], &x[..i])) / lower[i * n + i];
        }
        for i in (0..n).rev() {
            x[i] /= lower[i * n + i];
            for j in 0..i {
                x[j] -= lower[i * n + j] * x[i];
            }
        }
        Some(x)
    }

    /// Goodnight's (1979) sweep, which brings one variable into a regression or takes it out again.
    ///
    /// With a set of pivots swept, their block is minus its own inverse and the rest of the matrix
    /// is what remains once they are accounted for.
    pub fn sweep(&mut self, pivot: usize) {
        let n = self.size;
        let column = self.values[pivot * n..][..n].to_vec();
        let diagonal = column[pivot];
        for (row, own) in self.values.chunks_exact_mut(n).zip(&column) {
            let factor = own / diagonal;
            for (value, other) in row.iter_mut().zip(&column) {
                *value -= factor * other;
            }
        }
        for (index, own) in column.iter().enumerate() {
            self.values[index * n + pivot] = own / diagonal.abs();
            self.values[pivot * n + index] = own / diagonal.abs();
        }
        self.values[pivot * n + pivot] = -1.0 / diagonal;
    }
}

impl Index<(usize, usize)> for Symmetric {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.values[row * self.size + column]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The system 4x + y = 6, x + 3y = 7, with its right side in the last row.
    fn system(size: usize) -> Symmetric {
        let mut matrix = Symmetric::zeros(size);
        for (row, column, value) in [(0, 0, 4.0), (1, 0, 1.0), (1, 1, 3.0), (2, 0, 6.0), (2, 1, 7.0)] {
            if row < size {
                matrix.add(row, column, value);
            }
        }
        matrix
    }

    #[test]
    fn solves_and_refuses_what_is_not_positive_definite() {
        let x = system(2).solve(&[6.0, 7.0]).unwrap();
        assert!((x[0] - 1.0).abs() < 1e-12 && (x[1] - 2.0).abs() < 1e-12);
        assert!(system(3).solve(&[0.0; 3]).is_none());
    }

    #[test]
    fn sweeping_solves_and_sweeping_again_undoes() {
        let mut matrix = system(3);
        matrix.sweep(0);
        matrix.sweep(1);
        assert!((matrix[(0, 2)] - 1.0).abs() < 1e-12 && (matrix[(1, 2)] - 2.0).abs() < 1e-12);
        matrix.sweep(0);
        matrix.sweep(1);
        for (found, expected) in matrix.values.iter().zip(system(3).values) {
            assert!((found - expected).abs() < 1e-12);
        }
    }
}
