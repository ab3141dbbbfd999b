//! Adam (Kingma and Ba 2015) with decoupled weight decay.

use fearless_simd::dispatch;

use crate::Kernels;

const MEAN_KEPT: f32 = 0.9;
const SQUARE_KEPT: f32 = 0.99;

/// The running moments of the gradient of one block of parameters.
#[derive(Clone, Debug)]
pub struct Adam {
    mean: Vec<f32>,
    square: Vec<f32>,
    /// The shares of the two moments that are still their starting zeros.
    unfilled: (f32, f32),
}

impl Adam {
    /// For a block of `count` parameters.
    pub fn new(count: usize) -> Self {
        Self { mean: vec![0.0; count], square: vec![0.0; count], unfilled: (1.0, 1.0) }
    }

    /// Moves `parameters` against `gradient`, and shrinks them by `rate * decay`.
    pub fn step(&mut self, kernels: Kernels, parameters: &mut [f32], gradient: &[f32], rate: f32, decay: f32) {
        // Keeps moments and weights of dead units out of the subnormal range, which is slow.
        const FLOOR: f32 = 1e-15;
        self.unfilled = (self.unfilled.0 * MEAN_KEPT, self.unfilled.1 * SQUARE_KEPT);
        let step = rate * (1.0 - self.unfilled.1).sqrt() / (1.0 - self.unfilled.0);
        let kept = 1.0 - rate * decay;
        let moments = self.mean.iter_mut().zip(&mut self.square);
        dispatch!(kernels.0, _simd => {
            for ((parameter, slope), (mean, square)) in parameters.iter_mut().zip(gradient).zip(moments) {
                *mean = MEAN_KEPT * *mean + (1.0 - MEAN_KEPT) * slope + FLOOR;
                *square = SQUARE_KEPT * *square + (1.0 - SQUARE_KEPT) * slope * slope + FLOOR;
                *parameter = kept * *parameter - step * *mean / square.sqrt();
            }
        })
    }
}
