//! Pairs runs of `*` and `_` by CommonMark's rules.

use std::ops::Range;

/// A run that may still open emphasis.
struct Opener {
    /// Its unused characters in the output.
    unused: Range<usize>,
    marker: u8,
    length: usize,
    can_close: bool,
}

#[derive(Default)]
pub(super) struct Emphasis {
    openers: Vec<Opener>,
    /// For each sort of closer, the output position before which no opener suits it. Without
    /// this, `*a_ ` repeated is quadratic.
    floors: [usize; 12],
    /// The characters of the output that tags replace.
    tags: Vec<(Range<usize>, &'static str)>,
}

impl Emphasis {
    /// Takes the `run` of `text`, which is written to the output at `at`. It closes nothing that
    /// was written before `scope`.
    pub(super) fn run(&mut self, text: &str, run: Range<usize>, at: usize, scope: usize) {
        let marker = text.as_bytes()[run.start];
        let before = text[..run.start].chars().next_back().unwrap_or(' ');
        let after = text[run.end..].chars().next().unwrap_or(' ');
        let (left, right) = (flanks(before, after), flanks(after, before));
        let can_open = left && (marker == b'*' || !right || is_punctuation(before));
        let can_close = right && (marker == b'*' || !left || is_punctuation(after));
        let mut own = Opener {
            unused: at..at + run.len(),
            marker,
            length: run.len(),
            can_close,
        };
        while can_close && !own.unused.is_empty() && self.close(&mut own, can_open, scope) {}
        if can_open && !own.unused.is_empty() {
            self.openers.push(own);
        }
    }

    /// Pairs `closer` with the nearest opener that suits it, if there is one.
    fn close(&mut self, closer: &mut Opener, can_open: bool, scope: usize) -> bool {
        let floor = &mut self.floors[usize::from(closer.marker == b'*') * 6
            + usize::from(can_open) * 3
            + closer.length % 3];
        let suits = |opener: &Opener| {
            let by_three = (opener.length + closer.length).is_multiple_of(3)
                && !closer.length.is_multiple_of(3);
            opener.marker == closer.marker && !(by_three && (opener.can_close || can_open))
        };
        let lowest = scope.max(*floor);
        let Some(above) = self
            .openers
            .iter()
            .rev()
            .take_while(|it| it.unused.start >= lowest)
            .position(suits)
        else {
            *floor = closer.unused.start;
            return false;
        };
        self.openers.truncate(self.openers.len() - above);
        let Some(mut opener) = self.openers.pop() else {
            return false;
        };
        let used = opener.unused.len().min(closer.unused.len()).min(2);
        let (open, close) = if used == 2 {
            ("<strong>", "</strong>")
        } else {
            ("<em>", "</em>")
        };
        self.tags
            .push((opener.unused.end - used..opener.unused.end, open));
        self.tags
            .push((closer.unused.start..closer.unused.start + used, close));
        opener.unused.end -= used;
        closer.unused.start += used;
        if !opener.unused.is_empty() {
            self.openers.push(opener);
        }
        true
    }

    /// Starts the name of a link. Give the result to [`leave`](Self::leave) at its end.
    pub(super) fn enter(&self) -> Scope {
        Scope {
            openers: self.openers.len(),
            floors: self.floors,
        }
    }

    pub(super) fn leave(&mut self, scope: Scope) {
        self.openers.truncate(scope.openers);
        self.floors = scope.floors;
    }

    /// Ends a paragraph: puts the tags into `out`.
    pub(super) fn finish(&mut self, out: &mut String, scratch: &mut String) {
        self.openers.clear();
        self.tags.sort_unstable_by_key(|(span, _)| span.start);
        let Some(start) = self.tags.first().map(|(span, _)| span.start) else {
            return;
        };
        scratch.clear();
        scratch.push_str(&out[start..]);
        out.truncate(start);
        let mut copied = 0;
        for (span, tag) in self.tags.drain(..) {
            out.push_str(&scratch[copied..span.start - start]);
            out.push_str(tag);
            copied = span.end - start;
        }
        out.push_str(&scratch[copied..]);
    }
}

/// The state outside a link.
pub(super) struct Scope {
    openers: usize,
    floors: [usize; 12],
}

/// Whether a run between `outer` and `inner` leans toward `inner`.
fn flanks(outer: char, inner: char) -> bool {
    !inner.is_whitespace()
        && (!is_punctuation(inner) || outer.is_whitespace() || is_punctuation(outer))
}

/// Unicode's punctuation and symbols, as nearly as std can tell.
fn is_punctuation(character: char) -> bool {
    !character.is_alphanumeric() && !character.is_whitespace()
}
