//! Matches the steps of a [`Layout`](super::layout::Layout) at one place in a file.

use std::borrow::Cow;

use super::field::{self, is_path, is_url, read_key};
use super::layout::{ELEMENTS, Holds, Key, Needs, Step, key};
use super::lines::{self, is_rule};
use crate::markdown::tag::start_tag_end;

/// What a marker says about its page.
#[derive(Clone, Default)]
pub(super) struct Marker<'a> {
    pub(super) title: Option<Cow<'a, str>>,
    pub(super) url: Option<Cow<'a, str>>,
    pub(super) description: Option<Cow<'a, str>>,
    /// The name of the element that wraps the page.
    pub(super) element: Option<&'static str>,
    /// Where the text goes on after the marker.
    pub(super) end: usize,
}

/// The marker that `steps` find at `start`.
pub(super) fn read<'a>(text: &'a str, start: usize, steps: &[Step]) -> Option<Marker<'a>> {
    let mut matcher = Matcher::new(text, start);
    matcher.matches(steps).then_some(matcher.marker)
}

/// Tries layouts at one place.
pub(super) struct Matcher<'a> {
    text: &'a str,
    start: usize,
    marker: Marker<'a>,
}

/// What one group of fields has given.
#[derive(Default)]
struct Given {
    title: bool,
    url: bool,
    place: bool,
    source: bool,
}

impl Given {
    fn meets(&self, needs: Needs) -> Option<()> {
        require(match needs {
            Needs::Nothing => true,
            Needs::Title => self.title,
            Needs::Place => self.place,
            Needs::Source => self.source,
            Needs::TitleOrPlace => self.title || self.place,
        })
    }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

impl<'a> Matcher<'a> {
    pub(super) fn new(text: &'a str, start: usize) -> Self {
        Matcher {
            text,
            start,
            marker: Marker::default(),
        }
    }

    #[inline]
    pub(super) fn matches(&mut self, steps: &[Step]) -> bool {
        self.marker = Marker::default();
        self.marker.end = self.start;
        steps.iter().all(|&step| self.step(step).is_some())
    }

    fn rest(&self) -> &'a str {
        &self.text[self.marker.end..]
    }

    /// Moves past the next line and gives it.
    fn line(&mut self) -> Option<&'a str> {
        require(!self.rest().is_empty())?;
        let line;
        (line, self.marker.end) = lines::line(self.text, self.marker.end);
        Some(line)
    }

    fn step(&mut self, step: Step) -> Option<()> {
        match step {
            Step::AfterBreak => {
                require(self.rest().starts_with(|c: char| c.is_ascii_alphabetic()))?;
                let above = lines::last_line(lines::without_line_end(&self.text[..self.start]));
                require(above.is_empty() || is_rule(above))
            }
            Step::AfterRule => require(lines::before_rule(&self.text[..self.start]).is_some()),
            Step::Heading(wanted, holds) => {
                let (level, content, next) = lines::heading(self.text, self.marker.end)?;
                self.marker.end = next;
                require(level == wanted)?;
                self.take(content, holds)
            }
            Step::Between(open, close, holds) => {
                require(self.rest().starts_with(open))?;
                let inside = self.line()?.strip_prefix(open)?.strip_suffix(close)?;
                self.take(inside.trim_matches([' ', '=', '-']), holds)
            }
            Step::Rule => self.rule().map(drop),
            Step::Blank => require(self.line()?.is_empty()),
            Step::Blanks => {
                self.marker.end = lines::skip_blank(self.text, self.marker.end);
                Some(())
            }
            Step::Summary => {
                let is_field = matches!(read_key(self.rest()), Some((Some(_), _)));
                require(!is_field && !self.rest().starts_with(['#', '`', '~', '<', '-']))?;
                self.marker.description = Some(self.line()?.trim_start_matches(['>', ' ']).into());
                Some(())
            }
            Step::Quote => {
                require(self.rest().starts_with("> ") && !self.rest().starts_with("> [!"))?;
                self.marker.description = Some(self.line()?[1..].trim_start().into());
                Some(())
            }
            Step::Fields(needs) => self.fields()?.meets(needs),
            Step::FrontMatter(length, needs) => self.front_matter(length)?.meets(needs),
            Step::Meta => self.meta(),
            Step::Element => self.element(),
            Step::Maybe(steps) => {
                self.maybe(steps);
                Some(())
            }
        }
    }

    fn maybe(&mut self, steps: &[Step]) {
        let before = self.marker.clone();
        if !steps.iter().all(|&step| self.step(step).is_some()) {
            self.marker = before;
        }
    }

    fn take(&mut self, content: &'a str, holds: Holds) -> Option<()> {
        match holds {
            Holds::Anything => {}
            Holds::Title => {
                require(!content.is_empty())?;
                self.marker.title = Some(content.into());
            }
            Holds::TitleAndUrl => {
                let (title, url) = field::title_and_url(content)?;
                (self.marker.title, self.marker.url) = (Some(title.into()), Some(url.into()));
            }
            Holds::Place => {
                require(field::may_end_place(content))?;
                let (key, value) = read_key(content).unwrap_or((Some(Key::File), 0));
                let mut given = Given::default();
                self.field(key?, content[value..].trim().into(), &mut given);
                given.meets(Needs::Place)?;
            }
        }
        Some(())
    }

    /// Records a field, and tells whether its value is of the sort that its key promises.
    fn field(&mut self, key: Key, value: Cow<'a, str>, given: &mut Given) -> bool {
        match key {
            _ if value.is_empty() => return false,
            Key::Title => (self.marker.title, given.title) = (Some(value), true),
            Key::Description => self.marker.description = Some(value),
            Key::Detail => {}
            Key::Url | Key::Source | Key::File => {
                let value = match value {
                    Cow::Borrowed(value) => field::unwrap_link(value).into(),
                    owned => owned,
                };
                if is_url(&value) || (key == Key::Url && !value.contains(' ')) {
                    // A `url` outranks a `source` of its own group, which may be a repository's.
                    let outranks = key == Key::Url && given.place && !given.url;
                    if self.marker.url.is_none() || outranks {
                        self.marker.url = Some(value);
                    }
                    given.url |= key == Key::Url;
                } else if !is_path(&value) {
                    return false;
                }
                given.place = true;
                given.source |= key == Key::Source;
            }
        }
        true
    }

    /// An unknown field after the place, and all that follows it, is left to the page's text.
    fn fields(&mut self) -> Option<Given> {
        let (mut given, mut end) = (Given::default(), None);
        while let Some((key, value)) = read_key(self.rest()) {
            if given.place && (key.is_none() || self.rest().starts_with('>')) {
                break;
            }
            let value = self.line()?.get(value..).unwrap_or_default();
            if key.is_some_and(|key| self.field(key, field::scalar(value), &mut given)) {
                end = Some(self.marker.end);
            }
        }
        self.marker.end = end?;
        Some(given)
    }

    fn rule(&mut self) -> Option<&'a str> {
        require(self.rest().starts_with(['-', '=', '*', '_']))?;
        self.line().filter(|line| is_rule(line))
    }

    fn front_matter(&mut self, length: usize) -> Option<Given> {
        let bytes = self.rest().as_bytes();
        require(bytes.get(length - 1) == bytes.first())?;
        let rule = self.rule().filter(|rule| rule.len() >= length)?;
        let mut given = Given::default();
        // Fern passes front matter through a formatter, which takes it for a rule and a heading.
        let is_reformatted =
            rule == "***" && self.rest().starts_with(['\n', '\r']) && self.line().is_some();
        if let Some((2, field, next)) = lines::heading(self.text, self.marker.end) {
            let (key, value) = read_key(field).filter(|_| is_reformatted)?;
            self.field(key?, field::scalar(&field[value..]), &mut given);
            self.marker.end = next;
            return Some(given);
        }
        require(is_reformatted || rule != "***")?;
        let closer = if is_reformatted { "---" } else { &rule[..3] };
        loop {
            let start = self.marker.end;
            let (key, value) = read_key(self.rest())?;
            let first = self.line()?;
            // Indented lines, list items and blank lines go on with the value.
            while self.rest().starts_with([' ', '\t', '\n', '\r']) || self.rest().starts_with("- ")
            {
                self.line()?;
            }
            let mut value = &self.text[start + value..self.marker.end];
            // Cloudflare gives `source_url` a mapping, whose first field is the page's URL.
            if let (Some(Key::Url), true) = (key, first.ends_with(':')) {
                let nested = lines::line(value.trim_start(), 0).0;
                value = &nested[read_key(nested).map_or(0, |(_, value)| value)..];
            }
            if let Some(key) = key {
                self.field(key, field::scalar(value), &mut given);
            }
            // After a blank line, `#` starts a heading and not a comment.
            while self.rest().starts_with("# ") && !lines::follows_blank(self.text, self.marker.end)
            {
                self.line()?;
            }
            if self.rest().starts_with(closer) {
                return self.rule().map(|_| given);
            }
        }
    }

    fn meta(&mut self) -> Option<()> {
        let mut line = self.line()?.trim_start().strip_prefix("meta: {")?;
        while line != "}" {
            line = self.line().filter(|line| line.starts_with([' ', '}']))?;
            // Deeper fields are not the page's own.
            if let Some((Some(key), value)) = line.strip_prefix("  \"").and_then(read_key) {
                let value = field::scalar(line[3 + value..].trim_end_matches(','));
                self.field(key, value, &mut Given::default());
            }
        }
        Some(())
    }

    fn element(&mut self) -> Option<()> {
        let tag = self.rest().strip_prefix('<')?;
        let is_named = |name: &&str| {
            tag.strip_prefix(name)
                .is_some_and(|rest| rest.starts_with([' ', '>']))
        };
        let name = ELEMENTS.into_iter().find(is_named)?;
        let end = start_tag_end(self.text.as_bytes(), self.marker.end)?;
        let attributes = &self.text[self.marker.end + 1 + name.len()..end];
        require(!attributes.ends_with("/>"))?;
        let mut given = Given::default();
        for (name, value) in field::attributes(attributes) {
            key(name.as_bytes()).map(|key| self.field(key, value, &mut given));
        }
        (self.marker.element, self.marker.end) = (Some(name), end);
        Some(())
    }
}
