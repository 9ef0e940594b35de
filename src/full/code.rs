//! Tells which markers stand in fenced code, in a file whose pages may leave a fence open.
//!
//! A marker inside a fence is either an example or the start of the page after a broken one, and
//! only the fences that follow can tell. So a few readings of the file are kept side by side, each
//! with a cost for the faults that it has to assume, and the cheapest one wins.

use std::ops::Range;

use crate::markdown::line::{Kind, Line};
use crate::markdown::scan::skip;

const READINGS: usize = 4;
/// The cost of a fence that its page never closes.
const UNCLOSED: u64 = 64;
/// The cost of a fence in a fence of the same length, which the author meant to nest.
const NESTED: u64 = 40;
/// The cost of a line that can only open a fence, where it is taken as code.
const STRAY_OPENER: u64 = 72;
/// A reading that costs this much more than the best one is given up.
const HOPELESS: u64 = 3 * UNCLOSED;

/// A line that opens or closes fenced code.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Fence {
    character: u8,
    length: usize,
    column: usize,
    /// Whether nothing but the fence is on the line, so that it can close one.
    is_bare: bool,
}

impl Fence {
    /// The fence that the backticks or tildes at `run` are, on the line that starts at `start`.
    #[inline]
    pub(super) fn read(text: &str, start: usize, run: Range<usize>) -> Option<Fence> {
        let bytes = text.as_bytes();
        let rest = &bytes[skip(bytes, run.end, |byte| byte == b' ' || byte == b'\t')..];
        // llms_txt2ctx writes its end tag on a page's last line.
        let ends_line = matches!(rest, [] | [b'\n' | b'\r', ..]) || rest.starts_with(b"</doc>");
        let mut fence = Fence {
            character: bytes[run.start],
            length: run.len(),
            column: 0,
            is_bare: ends_line,
        };
        if ends_line && run.start == start {
            return Some(fence).filter(|_| run.len() >= 3);
        }
        let line = Some(Line::read(text, start)).filter(|line| line.kind == Kind::Fence)?;
        fence.column = line.indent(text) + line.content - line.mark;
        fence.is_bare &= line.content == line.mark;
        Some(fence)
    }

    /// Whether `self` would close `opener` if it were bare.
    fn answers(self, opener: Fence) -> bool {
        self.character == opener.character
            && self.length >= opener.length
            && self.column < opener.column + 4
    }
}

/// How likely a marker is to be meant, if it seems to stand in code.
#[derive(Clone, Copy)]
pub(super) enum Weight {
    /// It looks like a comment in code, and never ends a fence.
    None = 0,
    /// It is a heading between blank lines.
    Light = 1,
    Heavy = 8,
}

#[derive(Clone, Copy, Default)]
struct Reading {
    open: Option<Fence>,
    is_nested: bool,
    cost: u64,
    /// Which of the readings at the last marker this one goes on from.
    parent: u8,
}

impl Reading {
    /// The cost of the fences that are left open if the page ends here.
    fn cost_of_ending(&self) -> u64 {
        UNCLOSED * (u64::from(self.open.is_some()) + u64::from(self.is_nested))
    }
}

/// For each reading at a marker: its parent, and whether the marker is outside code.
type Trace = [(u8, bool); READINGS];

/// Takes a file's fences and markers in order.
pub(super) struct Readings {
    /// The cheapest comes first.
    current: Vec<Reading>,
    next: Vec<Reading>,
    traces: Vec<Trace>,
}

impl Readings {
    pub(super) fn new() -> Self {
        Readings {
            current: vec![Reading::default()],
            next: Vec::new(),
            traces: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn fence(&mut self, fence: Fence) {
        // Nearly always there is one reading, in which the fence opens or closes code.
        if let [
            only @ Reading {
                is_nested: false, ..
            },
        ] = &mut self.current[..]
            && only
                .open
                .is_none_or(|opener| fence.is_bare && fence.answers(opener))
        {
            only.open = only.open.xor(Some(fence));
            return;
        }
        self.advance(|reading, add| match reading.open {
            None => add(Some(fence), false, 0),
            Some(opener) if !fence.answers(opener) => add(reading.open, reading.is_nested, 0),
            Some(_) if fence.is_bare => add(reading.open.filter(|_| reading.is_nested), false, 0),
            Some(_) => {
                add(reading.open, reading.is_nested, STRAY_OPENER);
                if !reading.is_nested {
                    add(reading.open, true, NESTED);
                }
            }
        });
    }

    pub(super) fn marker(&mut self, weight: Weight) {
        if !matches!(weight, Weight::None) && self.current.iter().any(|it| it.open.is_some()) {
            self.advance(|reading, add| {
                if reading.open.is_none() {
                    return add(None, false, 0);
                }
                add(reading.open, reading.is_nested, weight as u64);
                add(None, false, reading.cost_of_ending());
            });
        }
        let mut trace = Trace::default();
        for ((reading, step), index) in self.current.iter_mut().zip(&mut trace).zip(0..) {
            *step = (reading.parent, reading.open.is_none());
            reading.parent = index;
        }
        self.traces.push(trace);
    }

    /// Replaces each reading by those that `follow` adds.
    #[cold]
    fn advance(&mut self, follow: impl Fn(Reading, &mut dyn FnMut(Option<Fence>, bool, u64))) {
        let next = &mut self.next;
        next.clear();
        for &reading in &self.current {
            follow(reading, &mut |open, is_nested, cost| {
                let new = Reading {
                    open,
                    is_nested,
                    cost: reading.cost + cost,
                    parent: reading.parent,
                };
                let is_same = |old: &&mut Reading| (old.open, old.is_nested) == (open, is_nested);
                match next.iter_mut().find(is_same) {
                    Some(old) if new.cost < old.cost => *old = new,
                    Some(_) => {}
                    None => next.push(new),
                }
            });
        }
        if next.len() > 1 {
            next.sort_by_key(|reading| reading.cost);
            let limit = next[0].cost + HOPELESS;
            next.truncate(next.partition_point(|it| it.cost < limit).min(READINGS));
        }
        std::mem::swap(&mut self.current, next);
    }

    /// For each marker, from the last to the first, whether it is outside code.
    pub(super) fn finish(self) -> impl Iterator<Item = bool> {
        let total = |it: &&Reading| it.cost + it.cost_of_ending();
        let mut index = self
            .current
            .iter()
            .min_by_key(total)
            .map_or(0, |it| it.parent);
        self.traces.into_iter().rev().map(move |trace| {
            let is_outside;
            (index, is_outside) = trace[usize::from(index)];
            is_outside
        })
    }

    /// Whether every fence so far is closed, with no fault in any way of reading them.
    pub(super) fn is_sound(&self) -> bool {
        self.current[0].open.is_none() && self.current[0].cost < NESTED
    }
}
