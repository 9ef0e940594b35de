//! Tells a page from the notice that a server sends in its place, by what it says.

use std::cell::LazyCell;

use super::gist::{self, Gist, Topic};
use super::phrases::{self, PADDING};
use super::words::{self, Words};
use crate::html::text::decode;
use crate::html::token::{Token, Tokens};

/// A notice has a few sentences and links. An article about that error has more bytes than this.
const LONGEST: usize = 4096;
/// A text of more bytes is a notice only if its title says so.
const LONGEST_UNTITLED: usize = 1024;
/// In a page of at most this many words, one telling sentence is enough.
const FEW_LINES: usize = 60;
/// A sign-in form with its labels and links has at most this many words.
const FORM: usize = 25;
/// A page that has this many words under its title may explain an error and not report one.
const EXPLANATION: usize = 8;

/// What a server says in place of a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notice {
    NotFound,
    /// The server is failing, busy or being maintained.
    Outage,
    /// Access is denied, or the visitor must prove to be human.
    Blocked,
    SignIn,
    /// The page has no content until a script draws it.
    Shell,
}

/// What the address at the end of a redirect shows.
#[cfg(feature = "fetch")]
#[derive(Clone, Copy)]
pub(super) struct Redirect {
    /// It speaks of signing in, as the address that was asked for does not.
    pub(super) names_sign_in: bool,
    /// Its query says where to return to.
    pub(super) has_way_back: bool,
}

/// The notice that `markdown` is, if any.
pub(crate) fn of_text(markdown: &str, topic: &Topic<'_>) -> Option<Notice> {
    if markdown.len() > LONGEST {
        return of_long(markdown, topic);
    }
    let may_be_one =
        markdown.len() <= LONGEST_UNTITLED || gist::title(markdown).and_then(in_title).is_some();
    let gist = may_be_one.then(|| Gist::of(markdown))?;
    // No script draws a text that has both a title and a body.
    let is_drawn = gist.title.is_some() && !gist.body.is_empty();
    said(&gist, None, topic).filter(|&notice| notice != Notice::Shell || !is_drawn)
}

/// The notice that the page `html` is, if any. `markdown` is its converted content.
pub(crate) fn of_html(html: &str, markdown: &str, topic: &Topic<'_>) -> Option<Notice> {
    if markdown.len() > LONGEST {
        return of_long(markdown, topic);
    }
    let gist = Gist::of(markdown);
    let markup = Markup::of(html);
    let tab_title = markup.title.map(decode);
    let words = gist.words().count();
    if markup.asks_password && !gist.has_code {
        let titles = || gist.title.into_iter().chain(tab_title.as_deref());
        let says_so = titles().any(|title| matches!(in_title(title), Some((_, Notice::SignIn))));
        let is_wall = match titles().take(1).any(|title| topic.is_named_by(title)) {
            true => words < EXPLANATION,
            false => words <= FORM || says_so,
        };
        if is_wall || words == 0 {
            return Some(Notice::SignIn);
        }
    }
    // A shell shows a line such as `Loading…`, or only the name of its site.
    let is_waiting = || {
        let mut lines = gist.title.iter().chain(&gist.body);
        let trails_off =
            lines.any(|line| ["…", "..."].iter().any(|it| line.trim_end().ends_with(it)));
        let is_frame = words == 0 && gist.title.is_some_and(|it| !topic.is_named_by(it));
        markup.has_script
            && !gist.has_code
            && words < EXPLANATION
            && (trails_off || is_frame && !markdown.contains("]("))
    };
    said(&gist, tab_title.as_deref(), topic)
        .filter(|&notice| notice != Notice::Shell || markup.has_script)
        .or_else(|| (markdown.trim().is_empty() || is_waiting()).then_some(Notice::Shell))
}

/// A long page is a notice only if it opens as one for a missing page, above teasers for others.
fn of_long(markdown: &str, topic: &Topic<'_>) -> Option<Notice> {
    let (_, notice) = gist::title(markdown).and_then(in_title)?;
    let opens_so = || addresses_visitor(&Gist::of(markdown).words().take(FORM).collect());
    let is_about = topic.mentions_any(phrases::topics(notice));
    (notice == Notice::NotFound && !is_about && opens_so()).then_some(notice)
}

/// Whether the page that a redirect led to is a sign-in wall. `html` is empty if it is no HTML.
#[cfg(feature = "fetch")]
pub(super) fn is_wall(html: &str, markdown: &str, topic: &Topic<'_>, signs: Redirect) -> bool {
    if signs.names_sign_in && signs.has_way_back {
        return true;
    }
    let gist = (markdown.len() <= LONGEST).then(|| Gist::of(markdown));
    let Some(gist) = gist.filter(|gist| !gist.has_code) else {
        return false;
    };
    let (markup, is_short) = (Markup::of(html), gist.words().nth(FORM).is_none());
    if gist.title.is_some_and(|title| topic.is_named_by(title)) {
        return signs.names_sign_in && markup.asks_password;
    }
    let has_sentence = gist
        .body
        .iter()
        .any(|it| it.trim_end().ends_with(['.', '。']));
    markup.asks_password
        || markup.asks_user && (signs.names_sign_in || signs.has_way_back)
        || signs.names_sign_in && is_short && !has_sentence
}

/// The notice that the words of a page amount to. `tab_title` is its `<title>`.
fn said(gist: &Gist<'_>, tab_title: Option<&str>, topic: &Topic<'_>) -> Option<Notice> {
    let count = LazyCell::new(|| gist.words().take(FEW_LINES + 1).count());
    let is_short = !gist.has_code && *count <= FEW_LINES;
    let is_expected = gist.title.is_some_and(|title| topic.is_named_by(title));
    let first_line = || gist.body.first().filter(|_| is_short)?.lines().next();
    // Scripts often set the right `<title>` late, so a heading that fits the topic outweighs it.
    let titled = (gist.title.or_else(first_line).and_then(in_title)).or_else(|| {
        let counts = !is_expected && (is_short || gist.title.is_none());
        in_title(tab_title.filter(|_| counts)?)
    });
    let is_about = |phrase: &Words, notice| {
        topic.mentions(phrase) || topic.mentions_any(phrases::topics(notice))
    };
    if let Some((phrase, notice)) = titled {
        let explains = || {
            let body: Words = gist.words().take(FORM).collect();
            let may_be_one = *count < EXPLANATION || !topic.mentions(&phrase);
            let is_notice = may_be_one && phrases::within(&body).is_some();
            *count >= 3 && !is_notice && !addresses_visitor(&body)
        };
        let is_explained = match notice {
            _ if is_about(&phrase, notice) && (gist.has_code || explains()) => true,
            Notice::NotFound => gist.has_code && !phrase.contains(&Words::of("page")),
            Notice::SignIn | Notice::Shell => gist.has_code || *count > FORM / 2,
            Notice::Outage | Notice::Blocked => !is_short,
        };
        return (!is_explained).then_some(notice);
    }
    if !is_short || is_expected {
        return None;
    }
    // The heading may be the site's name, or a joke.
    let lines = gist.body.iter().take(2).filter(|_| *count < EXPLANATION);
    let line = lines.filter_map(|line| in_title(line)).next();
    let all = gist.title.into_iter().flat_map(words::split);
    let all: Words = all.chain(gist.words()).collect();
    let is_bare = *count <= FORM / 2
        && gist
            .title
            .is_none_or(|it| PADDING.iter().any(|word| it.eq_ignore_ascii_case(word)));
    let is_source = || gist.body.iter().any(|it| it.contains(['{', '(', '=']));
    let line = line.or_else(|| (is_bare && !is_source()).then(|| phrases::denial(&all))?);
    let (phrase, notice) = phrases::within(&all).or(line.as_ref())?;
    let may_be_one = *count <= FORM || !matches!(notice, Notice::SignIn | Notice::Shell);
    (may_be_one && (!is_about(phrase, *notice) || addresses_visitor(&all))).then_some(*notice)
}

/// Whether it speaks of "this page" or "the page you are looking for", as no article does.
fn addresses_visitor(words: &Words) -> bool {
    let phrases = "page you|sorry|this page could|this page does|on this server|to continue";
    phrases.split('|').any(|it| words.contains(&Words::of(it)))
}

/// The phrase that `title` is, apart from the site's name at one end, and what it means.
fn in_title(title: &str) -> Option<(Words, Notice)> {
    if title.len() > 300 {
        return None;
    }
    let parts = || words::parts(title);
    let first_sentence = title
        .split_once('.')
        .filter(|(_, rest)| rest.starts_with(' '));
    let first_sentence = first_sentence.map(|(first, _)| first);
    let ends = parts().next().into_iter().chain(parts().skip(1).last());
    // `Not found: /a.md` names what was asked for.
    let before_path = title
        .split_once('/')
        .map(|(before, _)| before)
        .filter(|it| it.ends_with(' '));
    let mut parts = ends.chain(first_sentence).chain(before_path);
    parts.find_map(|part| phrase(&Words::of(part)))
}

fn phrase(words: &Words) -> Option<(Words, Notice)> {
    let is_padding = |word: &&str| PADDING.contains(word);
    let is_status =
        |word: &&str| matches!(word.as_bytes(), [b'4' | b'5', b'0' | b'2', b'0'..=b'9']);
    let mut phrase: Words = words
        .iter()
        .filter(|it| !is_padding(it) && !is_status(it))
        .collect();
    if phrase.is_empty() {
        phrase = words.iter().filter(is_status).collect();
    }
    let mut first = words.iter();
    let notice = match [first.next(), first.next(), first.next()] {
        [Some("sign" | "log"), Some("in"), Some("to")] | [Some("login"), Some("to"), _] => {
            Notice::SignIn
        }
        [Some("cannot"), Some("get"), None] => Notice::NotFound,
        _ => phrases::whole(&phrase)?,
    };
    Some((phrase, notice))
}

/// What the conversion of a page leaves out.
#[derive(Default)]
struct Markup<'a> {
    title: Option<&'a str>,
    has_script: bool,
    asks_password: bool,
    asks_user: bool,
}

impl<'a> Markup<'a> {
    fn of(html: &'a str) -> Markup<'a> {
        // Many sites have a small sign-in form in these parts of every page.
        let is_aside = |name: &str| {
            let mut parts = ["header", "nav", "aside", "footer", "dialog", "template"].iter();
            parts.any(|part| name.eq_ignore_ascii_case(part))
        };
        let (mut markup, mut aside, mut in_title) = (Markup::default(), 0_usize, false);
        for token in Tokens::new(html) {
            match token {
                Token::Text(text) if in_title => markup.title = markup.title.or(Some(text)),
                Token::Start(tag) if tag.is("script") => markup.has_script = true,
                Token::Start(tag) if is_aside(tag.name) => aside += 1,
                Token::End(name) if is_aside(name) => aside = aside.saturating_sub(1),
                Token::Start(tag) if tag.is("input") && aside == 0 => {
                    let has = |name, values: &[&str]| {
                        let value = tag.attributes.raw(name).unwrap_or_default();
                        values.iter().any(|it| value.eq_ignore_ascii_case(it))
                    };
                    markup.asks_password |= has("type", &["password"]);
                    markup.asks_user |= has("type", &["email"])
                        || has(
                            "name",
                            &["username", "user", "login", "email", "identifier"],
                        );
                }
                _ => {}
            }
            in_title = matches!(token, Token::Start(tag) if tag.is("title"));
        }
        markup
    }
}
