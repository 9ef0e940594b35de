//! How fast to ask an origin that has answered 429 Too Many Requests.

use std::time::Duration;

/// A refusal adds this much strain, and a served request takes at most one away. So in the long
/// run, the server starts refusing at most once in this many requests.
const STEP: u32 = 16;
/// The gap between requests at a strain of `STEP`. It doubles with each further `STEP`.
const SHORTEST_GAP: Duration = Duration::from_millis(25);
/// The first wait if the server names none. It doubles with each refusal in a row.
pub(super) const BACKOFF: Duration = Duration::from_millis(500);
/// The same for a server that names a wait, which may be 0.
const SHORTEST_PAUSE: Duration = Duration::from_millis(100);
/// The retries that a busy server always gets.
pub(super) const RETRIES: u32 = 2;
/// After this many pauses in a row, or fewer that add up to the timeout, waiting has not helped.
const MOST_PAUSES: u32 = 5;
/// From then on, this many URLs are tried once, in case the server refuses only some.
const LAST_TRIES: u32 = 8;

/// What becomes of a request that was answered with 429.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum AfterRefusal {
    Retry,
    Fail,
    /// The server has stopped serving, so all that waits for it fails too.
    FailAll,
}

#[derive(Default)]
pub(super) struct Pace {
    /// Above `STEP`, requests go one at a time with gaps. Below, ever more go side by side.
    strain: u32,
    /// How often the server has gone from serving to refusing. Each time, the return from one
    /// request at a time to full speed takes longer.
    setbacks: u32,
    /// The requests served since the strain last fell.
    credit: u32,
    /// The pause that the next request has to keep.
    pause: Duration,
    /// The number and total length of the pauses since the server last served a request.
    pauses: (u32, Duration),
    /// The requests that have failed since then.
    failures: u32,
}

impl Pace {
    /// How many requests may be in flight.
    pub(super) fn limit(&self) -> usize {
        match self.strain {
            0 => usize::MAX,
            strain => 1 + STEP.saturating_sub(strain) as usize,
        }
    }

    /// How long the next request waits. No gap is longer than `timeout`.
    pub(super) fn next_delay(&mut self, timeout: Duration) -> Duration {
        let gap = match self.strain.checked_sub(STEP) {
            Some(excess) => SHORTEST_GAP.mul_f64((f64::from(excess) / f64::from(STEP)).exp2()),
            None => Duration::ZERO,
        };
        std::mem::take(&mut self.pause).max(gap.min(timeout))
    }

    /// Notes any answer other than 429.
    pub(super) fn served(&mut self) {
        self.credit += 1;
        if self.strain > STEP || self.credit >= self.setbacks {
            (self.strain, self.credit) = (self.strain.saturating_sub(1), 0);
        }
        (self.pauses, self.failures) = Default::default();
    }

    /// Notes a 429 whose `Retry-After` gave `asked`.
    pub(super) fn refused(&mut self, asked: Option<Duration>, timeout: Duration) -> AfterRefusal {
        let (count, total) = self.pauses;
        if count == 0 && self.failures == 0 {
            self.setbacks += 1;
            // The upper bound keeps the gap finite, at about two minutes.
            self.strain = (self.strain + STEP).clamp(STEP + 4, 13 * STEP);
        }
        let least = asked.map_or(BACKOFF, |_| SHORTEST_PAUSE) * (1 << count);
        let pause = least.min(timeout).max(asked.unwrap_or_default());
        let total = total.saturating_add(pause);
        if pause <= timeout && (count < RETRIES || count < MOST_PAUSES && total <= timeout) {
            (self.pause, self.pauses) = (pause, (count + 1, total));
            return AfterRefusal::Retry;
        }
        self.failures += 1;
        match self.failures < LAST_TRIES {
            true => AfterRefusal::Fail,
            false => AfterRefusal::FailAll,
        }
    }

    /// Notes a 429 for a request that left before the present pause began. Such refusals come in
    /// bursts, and say nothing about the present pace.
    pub(super) fn refused_earlier(
        &mut self,
        asked: Option<Duration>,
        timeout: Duration,
    ) -> AfterRefusal {
        if asked > Some(timeout) {
            return AfterRefusal::Fail;
        }
        self.pause = self.pause.max(asked.unwrap_or_default());
        AfterRefusal::Retry
    }
}
