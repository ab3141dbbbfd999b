//! The vector kernels beside plain loops that take one number at a time.

use std::hint::black_box;

use walkon_math::{Kernels, Random};

use crate::{Outcome, seconds};

/// Buffers that lie a whole number of pages apart copy slowly on some processors, so this is no power of two.
const LENGTH: usize = 2500;

pub fn run() -> Outcome {
    let mut random = Random::new(0, 0);
    let values: Vec<_> = (0..LENGTH).map(|_| 0.1 + random.uniform()).collect();
    let mut room = values.clone();
    let mut time = |work: &dyn Fn(&mut [f32])| {
        let repeat = || {
            for _ in 0..200 {
                room.copy_from_slice(&values);
                work(black_box(&mut room));
            }
        };
        1e9 * seconds(21, repeat) / (200 * LENGTH) as f64
    };
    println!("  ns a number  scalar  baseline vectors  best vectors");
    let mut row = |name: &str, scalar: &dyn Fn(&mut [f32]), vector: &dyn Fn(Kernels, &mut [f32])| {
        let scalar = time(scalar);
        let [baseline, best] =
            [Kernels::baseline(), Kernels::best()].map(|kernels| time(&|room| vector(kernels, room)));
        println!("  {name:<11}{scalar:>8.2}{baseline:>18.2}{best:>14.2}  {:.1} times faster", scalar / best);
    };
    row("dot", &|room| room[0] = room.iter().zip(&values).map(|(a, b)| a * b).sum(), &|kernels, room| {
        room[0] = kernels.dot(room, &values);
    });
    row("exp", &|room| room.iter_mut().for_each(|value| *value = value.exp()), &Kernels::exp);
    row("ln", &|room| room.iter_mut().for_each(|value| *value = value.ln()), &Kernels::ln);
    Ok(())
}
