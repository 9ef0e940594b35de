//! Finds the layouts that match at one place. Quick tests rule out most of them, so that an
//! ordinary heading, rule or tag costs little.

use super::field::{may_end_place, read_key};
use super::layout::{
    ANY_H1, ANY_H2, DESCRIBED_H1, FIELD_OPENINGS, FRONT_MATTER, LAYOUTS, RULED_H1, RULED_H2, Step,
    WRITTEN,
};
use super::marker::{self, Matcher};
use super::scan::is_stop;
use super::{counted, lines};
use crate::markdown::scan::{find, is_line_end};

/// One bit for each of the [`LAYOUTS`] whose marker is at `at`. If that is front matter, `next` is
/// moved past it, since no other marker starts inside.
#[inline]
pub(super) fn layouts_at(text: &str, at: usize, next: &mut usize) -> u32 {
    let possible = match text.as_bytes()[at..] {
        [b'#', b'#', b'#', ..] | [b'-', b'-', b'-', b'\n', b'\n', ..] => return 0,
        [b'#', ..] => return at_heading(text, at),
        [b'<', b'a'..=b'z' | b'!' | b'|', ..] => const { starting_with(Start::Tag) },
        [first @ (b'-' | b'=' | b'*'), _, third, ..] if third == first => {
            let rules = const { starting_with(Start::Rule) };
            let Some(front_matter) = marker::read(text, at, LAYOUTS[FRONT_MATTER].steps) else {
                return matching(text, at, rules);
            };
            *next = front_matter.end;
            let others = const { starting_with(Start::FrontMatter) & !(1 << FRONT_MATTER) };
            return 1 << FRONT_MATTER | matching(text, at, others);
        }
        [one, two, ..] if FIELD_OPENINGS.contains(&[one | 0x20, two | 0x20]) => {
            const { starting_with(Start::Field) }
        }
        _ => return 0,
    };
    matching(text, at, possible)
}

/// Whether one of the `wanted` layouts may match below the first line. If none does, none of them
/// gives `text` a second page. This is cheaper than a scan, since it does not follow fences.
pub(super) fn may_match_later(text: &str, wanted: u32) -> bool {
    let (bytes, mut at) = (text.as_bytes(), 0);
    loop {
        at = 1 + find(bytes, at, |byte| is_line_end(byte) | (byte == b'<'));
        let is_marker = match bytes[at - 1..] {
            [] | [_] | [_, _] => return false,
            // Only a `<doc>` or `<document>` may start within a line.
            [b'<', ..] => bytes[at..].starts_with(b"doc"),
            [before, first, second, ..] => {
                is_stop(before, first, second) && layouts_at(text, at, &mut 0) & wanted != 0
            }
        };
        if is_marker {
            return true;
        }
    }
}

fn at_heading(text: &str, at: usize) -> u32 {
    let Some((level, title, next)) = lines::heading(text, at) else {
        return 0;
    };
    if level == 1
        && text[next..].starts_with(['S', '>', '<'])
        && counted::marker(text, at).is_some()
    {
        return 1 << WRITTEN | 1 << ANY_H1;
    }
    let below = lines::skip_blank(text, next);
    let below_summary = || lines::skip_blank(text, lines::line(text, below).1);
    let may_have_place = may_end_place(title)
        || may_give_place(&text[below..])
        || level == 1 && may_give_place(&text[below_summary()..]);
    let possible = match level {
        1 if may_have_place => const { starting_with(Start::H1) },
        _ if may_have_place => const { starting_with(Start::H2) },
        _ if title.is_empty() => return 0,
        _ => {
            let is_ruled = u32::from(lines::before_rule(&text[..at]).is_some());
            if level != 1 {
                return 1 << ANY_H2 | is_ruled << RULED_H2;
            }
            let described = u32::from(text[below..].starts_with('>')) << DESCRIBED_H1;
            return 1 << ANY_H1 | is_ruled << RULED_H1 | matching(text, at, described);
        }
    };
    matching(text, at, possible)
}

/// Whether `text` starts with a URL, a known field or several fields.
fn may_give_place(text: &str) -> bool {
    matches!(
        text.as_bytes(),
        [b'/' | b'[', ..] | [b'h', b't', ..] | [b'<', b'h', b't', ..]
    ) || read_key(text).is_some_and(|(key, _)| {
        key.is_some() || read_key(&text[lines::line(text, 0).1..]).is_some()
    })
}

fn matching(text: &str, at: usize, possible: u32) -> u32 {
    let mut matcher = Matcher::new(text, at);
    let matching = members(possible).filter(|&layout| matcher.matches(LAYOUTS[layout].steps));
    matching.map(|layout| 1 << layout).sum()
}

/// The sorts of line that a marker starts with.
#[derive(Clone, Copy)]
enum Start {
    H1,
    H2,
    Tag,
    Rule,
    FrontMatter,
    Field,
}

/// One bit for each layout that has this `start`.
const fn starting_with(start: Start) -> u32 {
    let (mut layouts, mut index) = (0, 0);
    while index < LAYOUTS.len() {
        let own = match LAYOUTS[index].steps[0] {
            Step::Heading(1, _) => Start::H1,
            Step::Heading(..) => Start::H2,
            Step::Between(open, ..) if open.as_bytes()[0] == b'<' => Start::Tag,
            Step::Element => Start::Tag,
            Step::Between(..) | Step::Rule => Start::Rule,
            Step::FrontMatter(..) => Start::FrontMatter,
            _ => Start::Field,
        };
        let fits = own as u8 == start as u8;
        layouts |= (fits as u32) << index;
        index += 1;
    }
    layouts
}

/// The positions of the bits that are set.
pub(super) fn members(mut layouts: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (layouts != 0).then(|| layouts.trailing_zeros())?;
        layouts &= layouts - 1;
        Some(first as usize)
    })
}
