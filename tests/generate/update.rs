//! Keeping a hand-written index in step.

use crate::{BASE, named, site};

/// `old` after an update from a site with these pages.
fn updated(old: &str, paths: &[&str]) -> String {
    let pages: Vec<_> = paths
        .iter()
        .map(|&path| (path, format!("<h1>{path}</h1>")))
        .collect();
    let site = site(&pages);
    let old = llms_txt::parse(old).unwrap();
    let update = site.update(&old).unwrap();
    assert_eq!(site.unlisted(&old).len(), update.added.len());
    assert_eq!(
        site.update(&update.document).unwrap().document,
        update.document
    );
    update.document.source().replace(BASE, "~")
}

#[test]
fn a_new_page_goes_where_its_neighbours_are() {
    let old = "# T\r\n## Start\r\n* [Q](g/q)\r\n## Learn\r\n* [B](g/b)\r\n* [D](g/d)\r\n\r\nMore soon.\r\n\r\n## Optional\r\n* [Y](g/y)\r\n* [1](log/1)\r\n";
    let paths = [
        "g/a.html",
        "g/b.html",
        "g/c/deep.html",
        "g/d.html",
        "g/q.html",
        "g/y.html",
        "g/z.html",
        "log/1.html",
        "log/2.html",
        "new/n.html",
    ];
    let new = "# T\r\n## Start\r\n* [Q](g/q)\r\n## Learn\r\n* [g/a.html](~g/a.html)\r\n* [B](g/b)\r\n* [g/c/deep.html](~g/c/deep.html)\r\n\
        * [D](g/d)\r\n* [g/z.html](~g/z.html)\r\n\r\nMore soon.\r\n\r\n## New\r\n\r\n* [new/n.html](~new/n.html)\r\n\r\n\
        ## Optional\r\n* [Y](g/y)\r\n* [1](log/1)\r\n* [log/2.html](~log/2.html)\r\n";
    assert_eq!(updated(old, &paths), new);
}

#[test]
fn a_page_is_listed_under_any_of_its_names() {
    for url in [
        "a",
        "a/",
        "a.md",
        "a/index.html.md",
        "/docs/a/#x",
        "http://EXAMPLE.com/docs/%61/?q",
        "_sources/a.rst.txt",
    ] {
        let old = format!("# T\n## S\n- [A]({url})\n");
        assert_eq!(updated(&old, &["a/index.html"]), old);
    }
}

#[test]
fn only_entries_of_this_site_whose_page_is_gone_are_removed() {
    let kept = "# T\n## S\n- [A](a.html)\n- [Else](https://example.org/docs/x.md)\n- [Above](/docs2/x.md)\n\
        - [Top](/docs/)\n- [Full](llms-full.txt)\n- [Plan](plan.pdf)\n- [Error](404.html)\n- [Mail](mailto:a@example.com)\n";
    let old = format!("{kept}- [X](x.md): wrapped\n  notes\n- [Y]({BASE}v1.2/)\n");
    assert_eq!(updated(&old, &["a.html", "404.html"]), kept);
}

#[test]
fn an_entry_for_a_redirect_lists_its_target() {
    let pages = [
        (
            "old.html",
            "<meta http-equiv=refresh content=0;new.html>".into(),
        ),
        ("new.html", named("New")),
    ];
    let old = llms_txt::parse("# T\n## S\n- [Mine](old.html)\n").unwrap();
    assert_eq!(site(&pages).update(&old).unwrap().document, old);
}

#[test]
fn a_list_under_no_heading_gets_none() {
    assert_eq!(
        updated("# T\n\n- [A](a)\n", &["a.html", "g/b.html"]),
        "# T\n\n- [A](a)\n- [g/b.html](~g/b.html)\n"
    );
}
