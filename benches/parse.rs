//! The parser's speed beside std's line search, and its memory.

use std::hint::black_box;

#[path = "support/inputs.rs"]
mod inputs;
#[path = "support/memory.rs"]
mod memory;
#[path = "support/timing.rs"]
mod timing;

fn main() {
    println!(
        "class        files  parse MB/s  lines() MB/s  peak/input (worst file)  allocations (most)"
    );
    for (class, files) in inputs::classes() {
        let bytes = files.iter().map(String::len).sum::<usize>() as f64;
        let [ours, lines] = timing::race([
            &mut || files.iter().for_each(|file| inputs::parse_and_read(file)),
            &mut || {
                files
                    .iter()
                    .for_each(|file| _ = black_box(black_box(file).lines().count()))
            },
        ]);
        let (mut calls, mut most_calls, mut peaks, mut worst) = (0, 0, 0, 0f64);
        for file in &files {
            let (allocations, peak) = memory::measure(|| inputs::parse_and_read(file));
            calls += allocations;
            most_calls = most_calls.max(allocations);
            peaks += peak;
            worst = worst.max(peak as f64 / file.len() as f64);
        }
        println!(
            "{class:12} {:5} {:11.0} {:13.0} {:11.2} ({worst:.2}) {:18.1} ({most_calls})",
            files.len(),
            bytes / ours / 1e6,
            bytes / lines / 1e6,
            peaks as f64 / bytes,
            calls as f64 / files.len() as f64,
        );
    }
}
