//! The folder fetcher.

use llms_txt::check::LinkCheck;
use llms_txt::discover::Index;
use llms_txt::expand::expand;
use llms_txt::fetch::{self, Download, ErrorKind, Fetch, Folder, Options, Request};

use crate::scratch::scratch;
use crate::site::{Site, html, index_of, redirect, text, url};

fn local(link: &str) -> Index {
    Index::new(llms_txt::parse(format!("# T\n## D\n- [A](<{link}>)")).unwrap()).in_folder()
}

fn read(index: &Index, fetcher: &(impl Fetch + Sync)) -> Result<String, ErrorKind> {
    let context = expand(index, fetcher);
    let text = context
        .documents()
        .next()
        .map(|document| document.text.clone());
    text.ok_or_else(|| context.failures[0].error.kind())
}

#[test]
fn only_text_files_beneath_the_root_are_served() {
    let files = [
        ("outside.md", "secret"),
        ("in/a.md", "A"),
        ("in/d/é b.TXT", "B"),
        ("in/.env", "secret"),
        ("in/dir.md/a", ""),
    ];
    let root = scratch("folder-paths", &files).join("in");
    let folder = Folder::new(&root);
    for link in ["a.md", "./d/../a.md#top", "%61.md?v=1"] {
        assert_eq!(read(&local(link), &folder).unwrap(), "A", "{link}");
    }
    assert_eq!(read(&local("d/é b.TXT"), &folder).unwrap(), "B");
    for link in [
        "../outside.md",
        "../a.md",
        "%2e%2E/a.md",
        "d/..%2f..%2foutside.md",
        "..%5Coutside.md",
        "../in/a.md",
        "/a.md",
        "%2Fa.md",
        "./C:/a.md",
        "a.md%00.md",
        "%FF.md",
        ".env",
        "dir.md",
        "https:../a.md",
        ".\t./a.md",
    ] {
        assert_eq!(
            read(&local(link), &folder),
            Err(ErrorKind::Denied),
            "{link}"
        );
    }
    assert_eq!(
        read(&local(root.join("a.md").to_str().unwrap()), &folder).ok(),
        None
    );
    assert_eq!(
        read(&local("C:/a.md"), &folder),
        Err(ErrorKind::UnsupportedScheme)
    );
    for link in ["a.md/b.md", "https://example.com/a.md"] {
        assert_eq!(
            read(&local(link), &folder),
            Err(ErrorKind::Absent),
            "{link}"
        );
    }
    assert_eq!(
        expand(&local("d/b.md"), &folder).failures[0].to_string(),
        "d/b.md: absent (no such file)"
    );
}

#[cfg(unix)]
#[test]
fn symbolic_links_may_not_lead_out_or_to_another_type() {
    let root = scratch(
        "folder-links",
        &[
            ("in-not/a.md", "secret"),
            ("in/a.md", "A"),
            ("in/.env", "secret"),
        ],
    )
    .join("in");
    for (link, target) in [
        ("out.md", "../in-not/a.md"),
        ("up", ".."),
        ("env.md", ".env"),
        ("same.md", "a.md"),
    ] {
        std::os::unix::fs::symlink(target, root.join(link)).unwrap();
    }
    let folder = Folder::new(root);
    assert_eq!(read(&local("same.md"), &folder).unwrap(), "A");
    for link in ["out.md", "up/in-not/a.md", "env.md"] {
        assert_eq!(
            read(&local(link), &folder),
            Err(ErrorKind::Denied),
            "{link}"
        );
    }
}

#[test]
fn a_folder_stands_in_front_of_one_base_url() {
    let root = scratch(
        "folder-front",
        &[("a.md", "local"), ("page.html.md", "local twin")],
    );
    let web = [
        "/docs/a.md",
        "/docs/b.md",
        "/docs/c.py",
        "/docs/page.html",
        "/a.md",
        "https://other.example/docs/a.md",
    ];
    let site = Site::new(web.map(|link| (link, text("web"))));
    let fetcher = Folder::new(root).at(&url("/docs/llms.txt")).or(&site);
    let texts = web.map(|link| read(&index_of(&[link]), &fetcher).unwrap());
    assert_eq!(texts, ["local", "web", "web", "local twin", "web", "web"]);
    assert_eq!(read(&local("b.md"), &fetcher), Err(ErrorKind::Absent));
}

#[test]
fn the_web_cannot_point_into_the_folder() {
    let folder = Folder::new(scratch("folder-web", &[("a.md", "secret")]));
    for target in ["/a.md", "a.md", "///a.md", "file:///a.md"] {
        let alternate = format!("<link rel=alternate type=text/markdown href={target}>");
        let refresh = format!("<base href={target}><meta http-equiv=refresh content='0;a.md'>");
        let site = Site::new([
            ("/redirect", redirect(target)),
            ("/alternate", html(&alternate)),
            ("/refresh", html(&refresh)),
        ]);
        let fetcher = folder.clone().or(&site);
        for path in ["/redirect", "/alternate", "/refresh"] {
            let text = read(&local(url(path).as_str()), &fetcher);
            assert_eq!(text.ok(), None, "{path} to {target}");
        }
    }
}

#[test]
fn a_file_is_asked_for_by_its_path_alone() {
    let folder = Folder::new(scratch("folder-start", &[("d/notes.txt", "Notes")]));
    let asked = std::sync::Mutex::new(Vec::new());
    let watched = |request: &Request| {
        asked.lock().unwrap().push(request.url().clone());
        folder.fetch(request)
    };
    assert_eq!(read(&local("d/notes.txt#top"), &watched).unwrap(), "Notes");
    assert!(read(&local("//example.com/a.md"), &watched).is_err());
    let [file, web] = asked.into_inner().unwrap().try_into().unwrap();
    assert_eq!(
        (file.as_str(), file.scheme(), file.host()),
        ("/d/notes.txt", "", "")
    );
    assert_eq!(web.as_str(), "https://example.com/a.md");

    // Only an index in a folder permits files.
    let downloaded = fetch::run(Download::new(&file, &Options::new()), &folder);
    assert_eq!(downloaded.unwrap_err().kind(), ErrorKind::Denied);
}

fn page(title: &str) -> String {
    format!("<!doctype html><main><h1>{title}</h1><p>All about {title}, and <a href=next>more</a>.")
}

fn no_web(request: &Request) -> Result<fetch::Response, fetch::Error> {
    panic!("{request:?} went to the web")
}

#[test]
fn html_pages_are_found_as_a_web_server_finds_them() {
    let pages = [
        "index.html",
        "a.html",
        "b/index.html",
        "é b.htm",
        "v1.2/index.html",
    ]
    .map(|path| (path, page(path)));
    let files = pages.each_ref().map(|(path, html)| (*path, html.as_str()));
    let folder = Folder::new(scratch("folder-html", &files)).at(&url("/docs/"));
    let fetcher = folder.or(&no_web);
    for (link, file, next) in [
        ("", "index.html", "next"),
        ("index.html", "index.html", "next"),
        ("a", "a.html", "next"),
        ("a/", "a.html", "next"),
        ("a.html?v=2#top", "a.html", "next"),
        ("b", "b/index.html", "b/next"),
        ("b/", "b/index.html", "b/next"),
        ("%C3%A9%20b", "é b.htm", "next"),
        ("v1.2", "v1.2/index.html", "v1.2/next"),
    ] {
        let text = read(&index_of(&[&format!("/docs/{link}")]), &fetcher).unwrap();
        assert!(text.starts_with(&format!("# {file}\n")), "{link}: {text}");
        assert!(
            text.contains(&format!("(https://example.com/docs/{next})")),
            "{link}: {text}"
        );
        let text = read(&local(&format!("./{link}")), &fetcher).unwrap();
        assert!(text.starts_with(&format!("# {file}\n")), "{link}: {text}");
    }
    assert!(
        read(&index_of(&["/docs"]), &fetcher)
            .unwrap()
            .starts_with("# index.html")
    );
    assert_eq!(read(&local("c/"), &fetcher), Err(ErrorKind::Absent));
}

#[test]
fn an_html_page_gives_way_to_its_twin_in_the_folder() {
    let twin = "# Knots\n\nAll about Knots, and *more*.\n";
    let files = [
        ("k/index.html", &*page("Knots")),
        ("k/index.md", twin),
        ("s.mdx", "Sails"),
    ];
    let folder = Folder::new(scratch("folder-twin", &files));
    assert_eq!(read(&local("k/"), &folder).unwrap(), twin);
    assert_eq!(read(&local("s.mdx"), &folder).unwrap(), "Sails");
}

#[test]
fn a_link_to_a_directory_without_a_page_is_broken() {
    let root = scratch("folder-no-page", &[("guide/knots.md", "Knots")]);
    let folder = Folder::new(root).at(&url("/"));
    let index = index_of(&["/guide/", "/guide", "/guide/knots.md"]);
    let checked = fetch::run(LinkCheck::new(&index, &Options::new()), &folder);
    assert_eq!((checked.broken, checked.unverified), (2, 0));
}
