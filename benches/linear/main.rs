//! Shows that time and memory grow in line with the input, on shapes made to break that.
//!
//! Each case runs on a thread with a 256 KiB stack. An argument selects the cases whose entry
//! point or shape contains it.

use std::time::Instant;

mod documents;
mod full;
mod html;
#[path = "../support/memory.rs"]
mod memory;
mod publish;
mod web;

/// The smaller input of each case, in bytes. The larger is ten times that.
const SMALL: usize = 200_000;

fn main() {
    println!(
        "{:22} {:34} {:>9} {:>9} {:>11}",
        "entry point", "shape", "MB/s", "10x time", "peak/input"
    );
    documents::run();
    full::run();
    html::run();
    web::run();
    publish::run();
}

/// `unit`, repeated to about `size` bytes.
fn repeat(unit: &str, size: usize) -> String {
    unit.repeat(size / unit.len())
}

/// `unit(0)`, `unit(1)` and so on, up to about `size` bytes.
fn series(size: usize, unit: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for number in 0.. {
        if text.len() >= size {
            break;
        }
        text += &unit(number);
    }
    text
}

/// Times `work` on `make(size)` at two sizes, and prints a row.
fn case(
    entry_point: &str,
    shape: &str,
    make: impl Fn(usize) -> String,
    work: impl Fn(&str) + Sync,
) {
    case_from(SMALL, entry_point, shape, make, work);
}

/// Like [`case`], from `small` bytes.
fn case_from(
    small: usize,
    entry_point: &str,
    shape: &str,
    make: impl Fn(usize) -> String,
    work: impl Fn(&str) + Sync,
) {
    let filter = std::env::args()
        .skip(1)
        .find(|word| !word.starts_with('-'))
        .unwrap_or_default();
    if !entry_point.contains(&filter) && !shape.contains(&filter) {
        return;
    }
    let inputs = [make(small), make(small * 10)];
    let measure = || {
        let mut best = [f64::INFINITY; 2];
        for _ in 0..5 {
            for (best, input) in best.iter_mut().zip(&inputs) {
                let start = Instant::now();
                work(input);
                *best = best.min(start.elapsed().as_secs_f64() / input.len() as f64);
            }
        }
        (best, memory::measure(|| work(&inputs[1])).1)
    };
    let ([small, large], peak) = std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .stack_size(256 << 10)
            .spawn_scoped(scope, measure);
        thread.expect("a thread").join().expect("no panic")
    });
    let (growth, memory) = (10.0 * large / small, peak as f64 / inputs[1].len() as f64);
    let verdict = if growth > 15.0 { "  over 15x" } else { "" };
    println!(
        "{entry_point:22} {shape:34} {:9.0} {growth:9.1} {memory:11.1}{verdict}",
        1e-6 / large
    );
}
