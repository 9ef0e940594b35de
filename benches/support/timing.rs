//! Times several contenders within one run.

use std::time::{Duration, Instant};

/// The best time, in seconds, of each contender.
///
/// They take turns for about a second in all, and at least five rounds, so that a busy spell of
/// the machine falls on all of them.
pub fn race<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    let start = Instant::now();
    let mut rounds = 0;
    while rounds < 5 || start.elapsed() < Duration::from_secs(1) {
        for (best, contender) in best.iter_mut().zip(&mut contenders) {
            let turn = Instant::now();
            contender();
            *best = best.min(turn.elapsed().as_secs_f64());
        }
        rounds += 1;
    }
    best
}
