//! `llms-txt export` of local documents, beside `cp -r` and `sha256sum` on the same files;
//! `import` beside `sha256sum -c`; and a refresh beside curl.
//!
//! The arguments are the path of the `llms-txt` command, and a folder of Markdown to make them from.

use std::path::Path;
use std::process::{self, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::{env, fs};

use llms_txt_peers::timing::race;

#[path = "../../../../tests/support/server.rs"]
mod server;

fn main() {
    let [binary, pages] =
        [1, 2].map(|at| env::args().nth(at).expect("usage: export COMMAND PAGES"));
    let mut paths: Vec<_> = fs::read_dir(pages)
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let pages: Vec<_> = paths
        .iter()
        .map(|path| fs::read_to_string(path).unwrap())
        .collect();
    let root = env::temp_dir().join(format!("llms-txt-export-{}", process::id()));
    for (count, size) in [(1000, 100_000), (1000, 2_000), (10, 10_000)] {
        let site = root.join("site");
        let files = make_site(&site, &pages, count, size);
        // Each round writes a new folder, so that no removal is timed.
        let (exports, mut copies) = (root.join("exports"), 0);
        let [ours, theirs] = race([
            &mut || run(Command::new(&binary).arg("export").args([&site, &exports])),
            &mut || {
                copies += 1;
                run(Command::new("cp")
                    .arg("-r")
                    .arg(&site)
                    .arg(root.join(copies.to_string())));
                run(Command::new("sha256sum").current_dir(&site).args(&files));
            },
        ]);
        println!(
            "{count} documents of {size} bytes: {:.1} ms, cp and sha256sum {:.1} ms, {:.2} of their time",
            ours * 1e3,
            theirs * 1e3,
            ours / theirs,
        );
        let folder = exports.join("site-llms");
        let [ours, theirs] = race([
            &mut || run(Command::new(&binary).arg("import").arg(&folder)),
            &mut || {
                run(Command::new("sha256sum")
                    .current_dir(&folder)
                    .args(["-c", "checksums.sha256"]))
            },
        ]);
        println!(
            "  import: {:.1} ms, {:.2} of the time of sha256sum -c",
            ours * 1e3,
            ours / theirs
        );
        fs::remove_dir_all(&root).unwrap();
    }
    refresh(&binary, &root, &pages);
    fs::remove_dir_all(&root).unwrap();
}

/// Refreshes 200 unchanged pages from a loopback server, and counts the bodies that it sends.
fn refresh(binary: &str, root: &Path, pages: &[String]) {
    static BODIES: AtomicUsize = AtomicUsize::new(0);
    let site = root.join("site");
    let files = make_site(&site, pages, 200, 20_000);
    let server = server::serve_persistent(move |exchange| {
        if exchange.head.contains("If-None-Match: \"1\"") {
            return exchange.reply(304, "", "");
        }
        BODIES.fetch_add(usize::from(exchange.path().ends_with(".md")), Relaxed);
        let text = fs::read(site.join(&exchange.path()[1..]));
        exchange.reply(
            if text.is_ok() { 200 } else { 404 },
            "ETag: \"1\"\r\n",
            text.unwrap_or_default(),
        )
    });
    let url = |file: &str| format!("http://127.0.0.1:{}/{file}", server.port);
    let mut export = Command::new(binary);
    export
        .args(["export", &url("llms.txt"), "--on-collision=replace"])
        .arg(root);
    let mut curl = Command::new("curl");
    curl.args([
        "--parallel",
        "--parallel-max",
        "8",
        "-H",
        "If-None-Match: \"1\"",
    ]);
    curl.args(files.iter().map(|file| url(file)));
    run(export.env("no_proxy", "*"));
    BODIES.store(0, Relaxed);
    let [ours, theirs] = race([&mut || run(&mut export), &mut || {
        run(curl.env("no_proxy", "*"))
    }]);
    println!(
        "refresh of 200 pages: {:.1} ms and {} bodies; curl asking alone {:.1} ms",
        ours * 1e3,
        BODIES.load(Relaxed),
        theirs * 1e3,
    );
}

/// Writes an index and its documents, and returns their names.
fn make_site(site: &Path, pages: &[String], count: usize, size: usize) -> Vec<String> {
    fs::create_dir_all(site).unwrap();
    let files: Vec<_> = (0..count).map(|number| format!("{number}.md")).collect();
    let mut lines = pages
        .iter()
        .flat_map(|page| page.split_inclusive('\n'))
        .cycle();
    for file in &files {
        let mut text = format!("# {file}\n\n");
        while text.len() < size {
            text += lines.next().unwrap();
        }
        fs::write(site.join(file), text).unwrap();
    }
    let entries: String = files
        .iter()
        .map(|file| format!("- [Page {file}]({file})\n"))
        .collect();
    fs::write(
        site.join("llms.txt"),
        format!("# Site\n\n## Docs\n\n{entries}"),
    )
    .unwrap();
    files
}

fn run(command: &mut Command) {
    let status = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .unwrap();
    assert!(status.success(), "{:?}", command.get_program());
}
