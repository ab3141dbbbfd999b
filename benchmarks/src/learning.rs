//! The default `learn`: time on 1 and 2 threads, and memory, as recordings grow.

use walkon::LearnOptions;

use crate::{MEMORY, Outcome, pilot, seconds};

pub fn run() -> Outcome {
    println!("     frames  1 thread  2 threads  peak memory");
    for frames in [10_800, 100_000, 300_000, 1_000_000] {
        let recording = pilot::record(frames)?;
        MEMORY.reset_peak_usage();
        let [one, two] = [1, 2].map(|threads| {
            let mut options = LearnOptions::default();
            options.threads = threads;
            seconds(3, || drop(walkon::learn(&recording, &options).expect("the recording is sound")))
        });
        println!("  {frames:>9}{one:>8.2} s{two:>9.2} s{:>10.0} MB", MEMORY.peak_usage_as_mb());
    }
    Ok(())
}
