//! Which of the answers for an entry is its text: its own, its Markdown twin's, or its HTML.
//!
//! Each function gives `None` while a reply that it needs is loading. The choice then starts again
//! when that has come, and finds the earlier replies waiting.

use std::sync::Arc;

use super::answers::{Answer, Answers, Reply};
use super::{Representation, twins};
use crate::fetch::{Error, ErrorKind, Location, Purpose, location};
use crate::judge::notice::Notice;
use crate::judge::{self, Verdict, address, catch_all, evidence};

/// A page with fewer bytes of content is only the frame around what a route in its fragment shows.
const FRAME: usize = 400;

type Chosen = Result<(Arc<Answer>, Representation), Error>;

pub(super) struct Choice<'a> {
    pub(super) answers: &'a mut Answers,
    /// Its number and name.
    pub(super) entry: (usize, &'a str),
    /// The caller's converter may find content where ours finds none.
    pub(super) has_converter: bool,
}

impl Choice<'_> {
    pub(super) fn of(&mut self, listed: &Location) -> Option<Chosen> {
        let first = self.answers.get(self.entry, listed, Purpose::Text, false)?;
        if let (Some(route), Ok(frame)) = (address::route(listed), &first.result)
            && (!frame.verdict.is_html() || frame.text.len() < FRAME)
        {
            return self.route(frame, &route);
        }
        if !first.may_be_wrong_for_markdown(listed) {
            return self.best(listed, first, Purpose::Text);
        }
        let second = self.get(listed, Purpose::Page)?;
        match (&first.result, &second.result) {
            (Ok(markdown), Ok(page)) if page.verdict == Verdict::Html => {
                let is_borne_out = evidence::is_twin(&page.text, &markdown.text);
                if is_borne_out && !self.is_catch_all(listed, &second, Purpose::Page)? {
                    return Some(Ok((markdown.clone(), Representation::AsServed)));
                }
            }
            (Ok(_), Ok(_)) if !self.is_catch_all(listed, &first, Purpose::Text)? => {
                return self.best(listed, first, Purpose::Text);
            }
            _ => {}
        }
        self.best(listed, second, Purpose::Page)
    }

    fn get(&mut self, location: &Location, purpose: Purpose) -> Option<Reply> {
        self.answers.get(self.entry, location, purpose, true)
    }

    /// The text for `reply`, which a request for `listed` with this `purpose` got.
    fn best(&mut self, listed: &Location, reply: Reply, purpose: Purpose) -> Option<Chosen> {
        let is_catch_all = self.is_catch_all(listed, &reply, purpose)?;
        Some(match reply.result {
            Ok(page) if page.verdict.is_html() => self.twin_or_html(page, is_catch_all)?,
            Ok(answer) if is_catch_all => Err(catch_all::error(&answer.location)),
            result => result.map(|answer| (answer, Representation::AsServed)),
        })
    }

    fn twin_or_html(&mut self, page: Arc<Answer>, is_catch_all: bool) -> Option<Chosen> {
        let has_content = page.verdict == Verdict::Html && !is_catch_all;
        let content = has_content.then_some(page.text.as_str());
        let mut outage = None;
        for (place, found_as) in &page.twins {
            // What a catch-all declares is the Markdown of the page that it stands in with.
            if is_catch_all && *found_as == Representation::Alternate {
                continue;
            }
            let mut reply = self.get(place, Purpose::Text)?;
            // Without content, the page cannot bear a guess out.
            reply.stands_out |= !has_content;
            match &reply.result {
                Ok(twin)
                    if twins::fits(
                        &page,
                        content,
                        (twin, *found_as),
                        self.answers.index.as_ref(),
                    ) =>
                {
                    let is_borne_out = has_content && *found_as == Representation::Twin;
                    if is_borne_out || !self.is_catch_all(place, &reply, Purpose::Text)? {
                        return Some(Ok((twin.clone(), *found_as)));
                    }
                }
                Err(error) if error.is_mendable() => {
                    outage.get_or_insert(error.clone());
                }
                _ => {}
            }
        }
        Some(match outage {
            _ if has_content && page.html.is_ok() => Ok((page, Representation::Converted)),
            _ if self.has_converter && !is_catch_all => Ok((page, Representation::Converted)),
            Some(error) => Err(error),
            None if is_catch_all => Err(catch_all::error(&page.location)),
            None => Err(match &page.html {
                Ok(_) => judge::error(Notice::Shell).at(&page.location),
                Err(unreadable) => unreadable.clone(),
            }),
        })
    }

    /// The Markdown that the script of `frame` would load for `route`.
    fn route(&mut self, frame: &Answer, route: &str) -> Option<Chosen> {
        let place = match location::resolve(Some(&frame.location), route) {
            Ok(place) => place,
            Err(error) => return Some(Err(error)),
        };
        let mut reply = self.get(&place, Purpose::Text)?;
        reply.stands_out = true;
        let is_catch_all = self.is_catch_all(&place, &reply, Purpose::Text)?;
        Some(reply.result.and_then(|answer| match answer.verdict {
            _ if is_catch_all => Err(catch_all::error(&answer.location)),
            Verdict::Markdown => Ok((answer, Representation::Twin)),
            _ => Err(Error::new(ErrorKind::Absent, "it gives no Markdown").at(&place)),
        }))
    }

    /// Whether `reply`, for `asked`, is a page that the server also gives for a made-up address.
    fn is_catch_all(&mut self, asked: &Location, reply: &Reply, purpose: Purpose) -> Option<bool> {
        let (Ok(answer), true) = (&reply.result, reply.is_suspect()) else {
            return Some(false);
        };
        // A folder that stands in for the site does not pass this purpose on to the web.
        let purpose = if purpose == Purpose::Text {
            Purpose::Existence
        } else {
            purpose
        };
        let made_up = catch_all::made_up(asked, self.answers.index.as_ref());
        let control = self.get(&made_up, purpose)?.result;
        Some(control.is_ok_and(|it| it.sample.fingerprint == answer.sample.fingerprint))
    }
}
