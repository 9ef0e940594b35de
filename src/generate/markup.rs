//! What an HTML page says about itself, and its menus, gathered while it is converted.

use std::borrow::Cow;

use crate::html::text::decode;
use crate::html::token::{Tag, Token};
use crate::markdown::scan::starts_with_ignore_case;

type Text<'a> = Option<Cow<'a, str>>;

#[derive(Default)]
pub(super) struct Markup<'a> {
    pub(super) title: Text<'a>,
    pub(super) site_name: Text<'a>,
    pub(super) canonical: Text<'a>,
    /// The page that follows this one.
    pub(super) next: Text<'a>,
    /// The site's search page.
    pub(super) search: Text<'a>,
    pub(super) is_noindex: bool,
    pub(super) is_rustdoc: bool,
    pub(super) has_refresh: bool,
    pub(super) has_tags: bool,
    pub(super) menus: Vec<Menu<'a>>,
    description: Text<'a>,
    social_description: Text<'a>,
    menu: Open<'a>,
    content: Open<'a>,
    picture: Open<'a>,
    in_title: bool,
}

/// Navigation, or a list outside the main content.
pub(super) struct Menu<'a> {
    /// As they are written.
    pub(super) links: Vec<&'a str>,
    /// Whether its markup says that it is navigation.
    pub(super) is_declared: bool,
}

/// Tells whether the tokens are inside one element, by counting the tags of its name.
#[derive(Default)]
struct Open<'a> {
    name: &'a str,
    depth: usize,
}

impl<'a> Open<'a> {
    /// Whether `tag` opens the element, which it does if none is open and it `is_wanted`.
    #[inline]
    fn start(&mut self, tag: &Tag<'a>, is_wanted: impl FnOnce() -> bool) -> bool {
        let opens = self.depth == 0 && is_wanted();
        if opens {
            self.name = tag.name;
        }
        self.depth +=
            usize::from((opens || self.is_open()) && tag.is(self.name) && !tag.self_closing);
        opens
    }

    #[inline]
    fn end(&mut self, name: &str) {
        self.depth -= usize::from(self.is_open() && name.eq_ignore_ascii_case(self.name));
    }

    fn is_open(&self) -> bool {
        self.depth > 0
    }
}

impl<'a> Markup<'a> {
    #[inline]
    pub(super) fn see(&mut self, token: &Token<'a>) {
        match token {
            // Most tags of a manual are the spans of highlighted code.
            Token::Start(tag) if tag.name != "span" => self.start(tag),
            Token::End(name) if *name != "span" => {
                self.menu.end(name);
                self.content.end(name);
                self.picture.end(name);
            }
            Token::Text(text) if self.in_title => {
                (self.title, self.in_title) = (Some(decode(text)), false);
            }
            _ => {}
        }
    }

    /// The page's description for search engines, else the one for social media.
    pub(super) fn description(&self) -> Option<&str> {
        (self.description.as_deref()).or(self.social_description.as_deref())
    }

    fn start(&mut self, tag: &Tag<'a>) {
        self.has_tags = true;
        if tag.is("a") {
            return self.anchor(tag);
        }
        let role = || tag.is("div").then(|| tag.attributes.raw("role")).flatten();
        let in_content = self.content.is_open();
        let is_list = || tag.is("ul") || tag.is("ol");
        let is_menu = || {
            tag.is("nav")
                || tag.is("aside")
                || (is_list() && (!in_content || is_named_menu(tag)))
                || (!in_content && role() == Some("navigation"))
        };
        if self.menu.start(tag, is_menu) {
            self.menus.push(Menu {
                links: Vec::new(),
                is_declared: !is_list() || is_named_menu(tag),
            });
        }
        let is_content = || tag.is("main") || tag.is("article") || role() == Some("main");
        self.content.start(tag, is_content);
        self.picture.start(tag, || tag.is("svg"));
        if tag.is("title") {
            self.in_title = self.title.is_none() && !self.picture.is_open() && !tag.self_closing;
        } else if tag.is("meta") {
            self.meta(tag);
        } else if tag.is("link") {
            self.relation(tag);
        }
    }

    fn anchor(&mut self, tag: &Tag<'a>) {
        if self.next.is_none() {
            self.relation(tag);
        }
        if self.menu.is_open()
            && let Some(menu) = self.menus.last_mut()
        {
            menu.links.extend(tag.attributes.raw("href"));
        }
    }

    fn relation(&mut self, tag: &Tag<'a>) {
        let relations = tag.attributes.raw("rel").unwrap_or_default();
        for relation in relations.to_ascii_lowercase().split_ascii_whitespace() {
            let target = match relation {
                "canonical" => &mut self.canonical,
                "next" => &mut self.next,
                "search" => &mut self.search,
                _ => continue,
            };
            *target = target.take().or_else(|| tag.attributes.get("href"));
        }
    }

    fn meta(&mut self, tag: &Tag<'a>) {
        let mut names = ["name", "property", "http-equiv"].into_iter();
        let name = names.find_map(|name| tag.attributes.raw(name));
        let content = || {
            tag.attributes
                .get("content")
                .filter(|it| !it.trim().is_empty())
        };
        let field = match name.unwrap_or_default().to_ascii_lowercase().as_str() {
            "description" => &mut self.description,
            "og:description" => &mut self.social_description,
            "og:site_name" => &mut self.site_name,
            "refresh" => return self.has_refresh = true,
            "robots" => return self.is_noindex |= content().is_some_and(|it| forbids_index(&it)),
            "generator" => {
                let is_rustdoc =
                    |it: Cow<'_, str>| starts_with_ignore_case(it.as_bytes(), "rustdoc");
                return self.is_rustdoc |= content().is_some_and(is_rustdoc);
            }
            _ => return,
        };
        *field = field.take().or_else(content);
    }
}

/// Whether the directives for robots, such as `noindex, follow`, keep the page out of indexes.
pub(super) fn forbids_index(directives: &str) -> bool {
    let directives = directives.to_ascii_lowercase();
    directives.contains("noindex") || directives.split(',').any(|it| it.trim() == "none")
}

fn is_named_menu(tag: &Tag<'_>) -> bool {
    let class = tag.attributes.raw("class").unwrap_or_default();
    ["nav", "menu", "sidebar"]
        .iter()
        .any(|it| class.contains(it))
}
