//! Which job is asked for next, and how soon.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::job::Job;
use super::pace::{AfterRefusal, Pace};

/// The jobs that have no result yet.
pub(super) struct Queue<T> {
    waiting: VecDeque<Job<T>>,
    in_flight: BTreeMap<u64, Flight<T>>,
    /// The origins that have answered 429.
    slowed: BTreeMap<String, Slowed<T>>,
    /// The slowed origins that may have room again, because one of their requests has ended.
    freed: Vec<String>,
    requests: u64,
    /// It is true until the driver has turned down a request that has a delay.
    pub(super) can_wait: bool,
}

/// A job whose request is with the driver.
pub(super) struct Flight<T> {
    pub(super) job: Job<T>,
    pub(super) delay: Option<Duration>,
    /// It is set when the job's origin answers another request with 429.
    pub(super) postponed: Arc<AtomicBool>,
}

impl<T> Flight<T> {
    pub(super) fn is_postponed(&self) -> bool {
        self.postponed.load(Ordering::Relaxed)
    }
}

struct Slowed<T> {
    pace: Pace,
    in_flight: usize,
    /// Jobs whose turn came while the pace allowed no further request. They are kept apart so that
    /// other origins need not wait.
    held: VecDeque<Job<T>>,
}

impl<T> Slowed<T> {
    fn new(pace: Pace) -> Slowed<T> {
        Slowed {
            pace,
            in_flight: 0,
            held: VecDeque::new(),
        }
    }

    fn has_room(&self) -> bool {
        self.in_flight < self.pace.limit()
    }
}

impl<T> Queue<T> {
    pub(super) fn new() -> Queue<T> {
        Queue {
            waiting: VecDeque::new(),
            in_flight: BTreeMap::new(),
            slowed: BTreeMap::new(),
            freed: Vec::new(),
            requests: 0,
            can_wait: true,
        }
    }

    /// A queue without jobs that keeps each origin's pace and reuses no request's number.
    pub(super) fn emptied<U>(self) -> Queue<U> {
        let slowed = self.slowed.into_iter();
        Queue {
            slowed: slowed
                .map(|(origin, it)| (origin, Slowed::new(it.pace)))
                .collect(),
            requests: self.requests,
            can_wait: self.can_wait,
            ..Queue::new()
        }
    }

    pub(super) fn push_back(&mut self, job: Job<T>) {
        self.waiting.push_back(job);
    }

    pub(super) fn push_front(&mut self, job: Job<T>) {
        self.waiting.push_front(job);
    }

    pub(super) fn in_flight(&self) -> usize {
        self.in_flight.len()
    }

    /// Puts the next job that may start in flight, and gives the number of its request.
    pub(super) fn start(&mut self, timeout: Duration) -> Option<(u64, &Flight<T>)> {
        loop {
            let job = self.release().or_else(|| self.waiting.pop_front())?;
            let mut delay = job.retry.as_ref().map(|(delay, _)| *delay);
            if let Some(origin) = slowed(&mut self.slowed, &job) {
                if !origin.has_room() {
                    origin.held.push_back(job);
                    continue;
                }
                origin.in_flight += 1;
                let gap = origin.pace.next_delay(timeout);
                delay = delay.max((self.can_wait && !gap.is_zero()).then_some(gap));
            }
            self.requests += 1;
            let flight = Flight {
                job,
                delay,
                postponed: Arc::default(),
            };
            let flight = self.in_flight.entry(self.requests).or_insert(flight);
            return Some((self.requests, flight));
        }
    }

    /// A held job whose origin has room for it.
    fn release(&mut self) -> Option<Job<T>> {
        loop {
            let origin = self.slowed.get_mut(self.freed.last()?);
            match origin
                .filter(|it| it.has_room())
                .and_then(|it| it.held.pop_front())
            {
                Some(job) => return Some(job),
                None => drop(self.freed.pop()),
            }
        }
    }

    /// Takes the request `id` out of flight. `is_served` says that it got a response other than 429.
    pub(super) fn end(&mut self, id: u64, is_served: bool) -> Option<Flight<T>> {
        let flight = self.in_flight.remove(&id)?;
        if let Some(origin) = slowed(&mut self.slowed, &flight.job) {
            origin.in_flight -= 1;
            if is_served && !flight.is_postponed() {
                origin.pace.served();
            }
            self.freed.push(flight.job.location.as_url().origin());
        }
        Some(flight)
    }

    /// Pauses and slows the origin that has answered `flight` with 429.
    pub(super) fn slow_down(
        &mut self,
        flight: &Flight<T>,
        asked: Option<Duration>,
        timeout: Duration,
    ) -> AfterRefusal {
        let url = flight.job.location.as_url();
        let origin = self
            .slowed
            .entry(url.origin())
            .or_insert_with(|| Slowed::new(Pace::default()));
        if flight.is_postponed() {
            return origin.pace.refused_earlier(asked, timeout);
        }
        let others = self.in_flight.values();
        origin.in_flight = others
            .filter(|other| other.job.location.as_url().same_origin(url))
            .map(|other| other.postponed.store(true, Ordering::Relaxed))
            .count();
        origin.pace.refused(asked, timeout)
    }

    /// Takes out all that is not in flight and is `unwanted`.
    pub(super) fn remove(&mut self, unwanted: impl Fn(&Job<T>) -> bool) -> Vec<Job<T>> {
        let held = self.slowed.values_mut().map(|origin| &mut origin.held);
        let mut removed = Vec::new();
        for jobs in held.chain([&mut self.waiting]) {
            let (gone, kept): (VecDeque<_>, _) = jobs.drain(..).partition(&unwanted);
            removed.extend(gone);
            *jobs = kept;
        }
        removed
    }
}

fn slowed<'a, T>(
    origins: &'a mut BTreeMap<String, Slowed<T>>,
    job: &Job<T>,
) -> Option<&'a mut Slowed<T>> {
    if origins.is_empty() {
        return None;
    }
    origins.get_mut(&job.location.as_url().origin())
}
