//! The judged response for each URL. Entries and twins share these, so that each is asked for once.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Representation, clean, pages, source_code, twins};
use crate::fetch::{Error, ErrorKind, Location, Page, Purpose, Session};
use crate::index::{Index, Version};
use crate::judge::catch_all::Sample;
use crate::judge::{Asked, Verdict, Wanted, judge, may_be_index};

/// The characters of a text that a link check keeps.
const KEPT_IN_A_CHECK: usize = 1000;

/// A response that is no error.
pub(super) struct Answer {
    pub(super) verdict: Verdict,
    /// See [`Page::location`].
    pub(super) location: Location,
    /// See [`Page::exact`].
    pub(super) exact: Location,
    /// Cleaned, or converted if it is HTML.
    pub(super) text: Arc<String>,
    pub(super) code_extension: Option<&'static str>,
    /// Source code is never cleaned, and full text that is to be split is cleaned page by page.
    pub(super) is_cleaned: bool,
    pub(super) sample: Sample,
    pub(super) version: Option<Version>,
    /// For HTML: where its Markdown may be, most likely first.
    pub(super) twins: Vec<(Location, Representation)>,
    /// For HTML: the source if [`Answers::keeps_html`], or why it is no text.
    pub(super) html: Result<String, Error>,
}

/// What came of one request.
#[derive(Clone)]
pub(super) struct Reply {
    pub(super) result: Result<Arc<Answer>, Error>,
    /// Whether another address gave the same page, or it is tiny beside the others.
    pub(super) stands_out: bool,
    /// Whether a body came that is not HTML.
    is_text: bool,
}

impl Reply {
    fn is_not_modified(&self) -> bool {
        (self.result.as_ref()).is_err_and(|error| error.kind() == ErrorKind::NotModified)
    }

    /// Whether it may be the page that its server gives for any path.
    pub(super) fn is_suspect(&self) -> bool {
        (self.result.as_ref()).is_ok_and(|answer| answer.sample.is_suspect(self.stands_out))
    }

    /// Whether asking `listed` for Markdown may be why this is not its page. Servers redirect such
    /// a request to a route that is missing, or answer it with their index or home page.
    pub(super) fn may_be_wrong_for_markdown(&self, listed: &Location) -> bool {
        let has_one_form = listed.is_markdown() || may_be_index(listed) || listed.is_file();
        !has_one_form
            && match &self.result {
                Ok(answer) => !answer.verdict.is_html() && self.is_suspect(),
                Err(error) => match (error.kind(), error.status()) {
                    (ErrorKind::Absent, Some(_)) => error.location().is_some_and(|at| {
                        at.split('?').next() != listed.identity().split('?').next()
                    }),
                    (ErrorKind::Absent | ErrorKind::Empty, None) => self.is_text,
                    (_, status) => status == Some(406),
                },
            }
    }
}

struct Slot {
    location: Location,
    /// The name of the first entry that needed it.
    name: String,
    reply: Option<Reply>,
    /// The version that the request asked about, if it was conditional.
    condition: Option<Box<Version>>,
    /// The numbers of the entries that need it.
    users: Vec<usize>,
}

pub(super) struct Answers {
    pub(super) session: Session<usize>,
    pub(super) keeps_html: bool,
    /// See [`Loader::only_checking`](super::loader::Loader::only_checking).
    pub(super) only_checks: bool,
    /// Whether every page counts as one that stands out.
    pub(super) doubts_all: bool,
    pub(super) index: Option<Location>,
    /// The start of the index's title.
    site: String,
    slots: Vec<Slot>,
    /// The flag says that HTML was asked for.
    numbers: HashMap<(Location, bool), usize>,
    loading: usize,
    /// Whether anything has loaded since the answers were last compared.
    has_news: bool,
}

impl Answers {
    pub(super) fn new(session: Session<usize>, index: Option<&Index>) -> Answers {
        let site = index.and_then(|index| index.document().title());
        let entries = index.map_or(0, |index| index.document().entries().len().min(1024));
        Answers {
            session,
            keeps_html: false,
            only_checks: false,
            doubts_all: false,
            index: index.and_then(Index::base).cloned(),
            site: site.unwrap_or_default().chars().take(200).collect(),
            slots: Vec::with_capacity(entries),
            numbers: HashMap::with_capacity(entries),
            loading: 0,
            has_news: false,
        }
    }

    /// The reply for `location`, if it has come. Else it is asked for, ahead of others if the entry
    /// numbered `user` is under way, and [`Answers::advance`] will name `user` when it is there.
    pub(super) fn get(
        &mut self,
        (user, name): (usize, &str),
        location: &Location,
        purpose: Purpose,
        is_under_way: bool,
    ) -> Option<Reply> {
        let purpose = match purpose {
            Purpose::Text if self.only_checks => Purpose::Existence,
            other => other,
        };
        let (number, is_new) = self.slot((user, name), location, purpose);
        let slot = &mut self.slots[number];
        // A reply without a body is of use only to the entry that has the saved copy.
        let lacks_body = slot.reply.as_ref().is_some_and(Reply::is_not_modified);
        if is_new || lacks_body && slot.condition.take().is_some() {
            slot.reply = None;
            self.loading += 1;
            match is_under_way {
                true => self
                    .session
                    .load_next(number, slot.location.clone(), purpose),
                false => self.session.load(number, slot.location.clone(), purpose),
            }
        }
        slot.reply.clone()
    }

    /// Whether `location` still gives `version`, once that is known. If it does not, its new
    /// content is the reply that [`Answers::get`] finds.
    pub(super) fn is_unchanged(
        &mut self,
        entry: (usize, &str),
        location: &Location,
        version: &Version,
    ) -> Option<bool> {
        let (number, is_new) = self.slot(entry, location, Purpose::Text);
        let slot = &mut self.slots[number];
        if is_new {
            self.loading += 1;
            slot.condition = Some(Box::new(version.clone()));
            self.session.load_if_changed(
                number,
                slot.location.clone(),
                Purpose::Text,
                version.clone(),
            );
        }
        Some(slot.reply.as_ref()?.is_not_modified() && slot.condition.as_deref() == Some(version))
    }

    /// What a request for the text at `location` gave, if that is no error.
    pub(super) fn answer(&self, location: &Location) -> Option<&Answer> {
        let number = self
            .numbers
            .get(&(location.clone().without_fragment(), false))?;
        self.slots[*number].reply.as_ref()?.result.as_deref().ok()
    }

    /// The number of the slot for a request, which now counts `user`, and whether it is new.
    fn slot(
        &mut self,
        (user, name): (usize, &str),
        location: &Location,
        purpose: Purpose,
    ) -> (usize, bool) {
        let key = (
            location.clone().without_fragment(),
            purpose == Purpose::Page,
        );
        let next = self.slots.len();
        let number = *self.numbers.entry(key).or_insert_with_key(|(location, _)| {
            self.slots.push(Slot {
                location: location.clone(),
                name: name.to_owned(),
                reply: None,
                condition: None,
                users: Vec::new(),
            });
            next
        });
        let users = &mut self.slots[number].users;
        if users.last() != Some(&user) {
            users.push(user);
        }
        (number, number == next)
    }

    /// Takes in one thing that is new, and gives the entries that it concerns.
    pub(super) fn advance(
        &mut self,
        splits_pages: bool,
        absolute_links: bool,
    ) -> Option<Vec<usize>> {
        let Some((number, page)) = self.session.take() else {
            // Comparing only when all has loaded keeps the order of the responses from mattering.
            let is_due = self.loading == 0 && std::mem::take(&mut self.has_news);
            return is_due.then(|| self.compare());
        };
        (self.loading, self.has_news) = (self.loading - 1, true);
        let is_text = page.as_ref().is_ok_and(|page| !page.is_html());
        let result = page
            .and_then(|page| self.read(&self.slots[number], page, splits_pages, absolute_links));
        let slot = &mut self.slots[number];
        slot.reply = Some(Reply {
            result: result.map(Arc::new),
            stands_out: self.doubts_all,
            is_text,
        });
        Some(std::mem::take(&mut slot.users))
    }

    /// Forgets every reply.
    pub(super) fn clear(&mut self) {
        self.slots.clear();
        self.numbers.clear();
    }

    fn read(
        &self,
        slot: &Slot,
        mut page: Page,
        splits_pages: bool,
        absolute_links: bool,
    ) -> Result<Answer, Error> {
        let asked = Asked {
            wanted: Wanted::Page,
            location: &slot.location,
            name: &slot.name,
            index: self.index.as_ref(),
        };
        let (verdict, mut text) = judge(&mut page, &asked)?;
        let sample = Sample::of((verdict, &text), &asked, &page.location, &self.site);
        let (mut twins, mut html, mut code_extension) = (Vec::new(), Ok(String::new()), None);
        let mut is_cleaned = true;
        if self.only_checks {
            text = text.chars().take(KEPT_IN_A_CHECK).collect();
        } else if verdict.is_html() {
            twins = twins::places(&page, &asked);
            html = page.take_text();
            if !self.keeps_html {
                html = html.map(|_| String::new());
            }
        } else {
            code_extension = source_code::extension(&page);
            text = clean::normalize(text);
            // A comment may be the marker of a page. The test costs much, so it is left out where
            // the text would stay as it is either way.
            let has_pages = splits_pages
                && (absolute_links || clean::may_change(&text))
                && pages::of_entry(&page.location, &text).is_some();
            is_cleaned = code_extension.is_none() && !has_pages;
            if is_cleaned {
                text = clean::page(text);
            }
        }
        Ok(Answer {
            verdict,
            version: page.take_version(),
            location: page.location,
            exact: page.exact,
            text: Arc::new(text),
            code_extension,
            is_cleaned,
            sample,
            twins,
            html,
        })
    }

    /// Marks the pages that stand out, and gives the entries that need them.
    fn compare(&mut self) -> Vec<usize> {
        // For each fingerprint: the first address that gave it, and whether another did too.
        let mut seen = HashMap::with_capacity(self.slots.len());
        let mut longest = 0;
        let answer = |slot: &Slot| slot.reply.as_ref()?.result.as_ref().ok().cloned();
        for answer in self.slots.iter().filter_map(answer) {
            let (first, is_repeated) = seen
                .entry(answer.sample.fingerprint)
                .or_insert_with(|| (answer.clone(), false));
            longest = longest.max(answer.sample.length);
            *is_repeated |= first.exact != answer.exact;
        }
        let mut users = Vec::new();
        for slot in &mut self.slots {
            let (Some(answer), Some(reply)) = (answer(slot), &mut slot.reply) else {
                continue;
            };
            // Where every address gives one untitled text, nothing shows it to be the wrong one.
            let can_tell = seen.len() > 1 || answer.sample.has_title || answer.verdict.is_html();
            let is_repeated = can_tell && seen[&answer.sample.fingerprint].1;
            if !reply.stands_out && (is_repeated || answer.sample.is_tiny_beside(longest)) {
                reply.stands_out = true;
                users.append(&mut slot.users);
            }
        }
        users
    }
}
