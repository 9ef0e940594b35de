//! Spreads the work on many files over the processor's cores.

use std::sync::mpsc;
use std::thread;

/// Each thread holds one whole file, so this bounds the memory.
const MOST_THREADS: usize = 8;
/// Files differ much in size, so a thread may get this far ahead of the others.
const AHEAD: usize = 32;

/// Gives `take` the result of `work` for each number below `count`, in order. Threads work a few
/// numbers ahead.
pub(crate) fn in_parallel<T: Send, R>(
    count: usize,
    work: impl Fn(usize) -> T + Sync,
    take: impl FnOnce(&mut dyn Iterator<Item = T>) -> R,
) -> R {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let threads = cores.min(MOST_THREADS).min(count.div_ceil(AHEAD));
    thread::scope(|scope| {
        let start = |first: usize| {
            let ((sender, receiver), work) = (mpsc::sync_channel(AHEAD), &work);
            let run = move || {
                (first..count)
                    .step_by(threads)
                    .try_for_each(|it| sender.send(work(it)).ok())
            };
            // If no thread can be started, the channel closes, and the work is done below.
            let _ = thread::Builder::new().spawn_scoped(scope, run);
            receiver
        };
        let receivers: Vec<_> = (0..threads).map(start).collect();
        take(&mut (0..count).map(|it| receivers[it % threads].recv().unwrap_or_else(|_| work(it))))
    })
}
