//! `llms-txt export` and `llms-txt import`, end to end.

use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;

#[path = "../support/run.rs"]
mod run;
#[path = "../support/server.rs"]
mod server;

const BINARY: &str = env!("CARGO_BIN_EXE_llms-txt");

/// The exit code, stdout and stderr.
fn run(directory: &Path, words: &[&str]) -> (i32, String, String) {
    let ran = run::finish(run::llms_txt(directory).args(words));
    (ran.code, ran.out, ran.err)
}

#[test]
fn a_saved_site_expands_offline_to_the_same_documents() {
    let requests = Arc::new(AtomicUsize::new(0));
    let counter = requests.clone();
    let origin = server::serve(move |exchange| {
        counter.fetch_add(1, Ordering::Relaxed);
        match exchange.path() {
            "/llms.txt" => exchange.reply(
                200,
                "",
                "# Site\n## Docs\n- [B](b.md): Notes\n- [Gone](gone.md)\n- [A](a)\n",
            ),
            "/b.md" => exchange.reply(200, "", "Text\r\n![](i.png)\r\n"),
            "/a" => exchange.reply(200, "", "<!doctype html><h1>A</h1>"),
            "/i.png" => exchange.reply(200, "", PNG),
            _ => exchange.reply(404, "", ""),
        }
    });
    let root = scratch("command");
    let (_, online, _) = run(&root, &["ctx", &origin]);
    let (code, path, messages) = run(&root, &["export", &origin, "out"]);
    assert_eq!(
        (code, Path::new(path.trim_end())),
        (0, Path::new("out/site-llms"))
    );
    assert!(messages.contains("gone.md"), "{messages}");

    let before = requests.load(Ordering::Relaxed);
    fs::rename(root.join("out/site-llms"), root.join("moved")).unwrap();
    let (_, offline, _) = run(&root, &["ctx", "moved"]);
    let documents =
        |ctx: &str| ctx[ctx.find("<doc ").unwrap()..ctx.rfind("</doc>").unwrap()].to_owned();
    assert_eq!(
        documents(&offline),
        documents(&online).replace("i.png", "../assets/i.png")
    );
    let listing =
        format!("llms.txt\tSite\ndocuments/b.md\tB\ndocuments/a.md\tA\n{origin}/gone.md\tGone\n");
    let verified = "llms-txt: 6 files match their checksums\n".to_owned();
    assert_eq!(run(&root, &["import", "moved"]), (0, listing, verified));
    assert_eq!(run(&root, &["export", "moved", "again"]).0, 0);
    assert_eq!(requests.load(Ordering::Relaxed), before);

    if cfg!(target_os = "linux") {
        let mut check = Command::new("sha256sum");
        let check = check
            .args(["-c", "--strict", "checksums.sha256"])
            .current_dir(root.join("moved"));
        assert!(check.output().unwrap().status.success());
    }
    put(&root, "moved/documents/a.md", "changed");
    let (code, _, messages) = run(&root, &["import", "moved"]);
    assert!(
        code == 1 && messages.contains("documents/a.md: changed"),
        "{messages}"
    );
}

/// A folder `site` of `count` documents, exported once into `out`.
fn exported_site(test: &str, count: usize) -> PathBuf {
    let root = scratch(test);
    let entries: String = (0..count)
        .map(|number| format!("- [{number}]({number}.md)\n"))
        .collect();
    put(&root, "site/llms.txt", format!("# T\n## Docs\n{entries}"));
    (0..count).for_each(|number| put(&root, &format!("site/{number}.md"), "Text\n".repeat(2000)));
    assert_eq!(run(&root, &["export", "site", "out"]).0, 0);
    root
}

const REPLACE: [&str; 4] = ["export", "site", "out", "--on-collision=replace"];

#[test]
fn failures_and_wrong_usage_have_their_exit_codes() {
    let root = exported_site("exit-codes", 1);
    assert_eq!(
        run(&root, &["export", "site", "out", "--on-collision=fail"]).0,
        1
    );
    assert_eq!(
        run(&root, &["export", "site", "out", "--on-collision=merge"]).0,
        2
    );
    // A file alone permits no local documents, so every entry fails.
    assert_eq!(run(&root, &["export", "site/llms.txt", "out"]).0, 1);
    assert_eq!(run(&root, &["import", "nowhere"]).0, 1);
    assert_eq!(names(root.join("out")), ["t-llms"]);
}

#[cfg(unix)]
#[test]
fn a_write_error_leaves_the_old_collection_and_nothing_else() {
    let root = exported_site("write-error", 1);
    let mut limited = Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 4; exec \"$@\"", "sh", BINARY])
        .args(REPLACE);
    let output = limited.current_dir(&root).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("0.md"));
    assert_eq!(names(root.join("out")), ["t-llms"]);
    assert_eq!(run(&root, &["import", "out/t-llms"]).0, 0);
}

#[test]
fn a_killed_replacement_leaves_a_whole_collection() {
    let root = exported_site("kill", 10);
    put(&root, "site/0.md", "Changed");
    let start = std::time::Instant::now();
    assert_eq!(run(&root, &REPLACE).0, 0);
    let whole_run = start.elapsed();
    for step in 1..=20 {
        put(&root, "site/0.md", format!("Changed {step} times"));
        let mut command = Command::new(BINARY);
        let mut child = command
            .current_dir(&root)
            .args(REPLACE)
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(whole_run * step / 20);
        child.kill().unwrap();
        child.wait().unwrap();
        let is_whole = |path: String| run(&root, &["import", &path]).2.contains("13 files match");
        let survives = match root.join("out/t-llms").exists() {
            true => is_whole("out/t-llms".into()),
            false => names(root.join("out"))
                .iter()
                .any(|aside| is_whole(format!("out/{aside}/t-llms"))),
        };
        assert!(survives, "killed at step {step}");
    }
    assert_eq!(run(&root, &REPLACE).0, 0);
    if cfg!(target_os = "linux") {
        assert!(!names(root.join("out")).concat().contains("partial"));
    }
}

#[test]
fn a_changed_collection_is_not_exported_and_expands_with_a_warning() {
    let root = exported_site("changed", 1);
    put(&root, "out/t-llms/documents/0.md", "Changed");
    for (line, code) in [
        ("export out/t-llms again", 1),
        ("ctx out/t-llms", 0),
        ("ctx out/t-llms --strict", 1),
    ] {
        let ran = run::run_in(&root, line);
        assert!(
            ran.code == code && ran.err.contains("0.md: changed"),
            "{line}: {}",
            ran.err
        );
    }
    assert!(!root.join("again").exists());
    put(&root, "site/checksums.sha256", "Another program's");
    assert_eq!(run::run_in(&root, "ctx site --strict").code, 0);
}

#[test]
fn an_export_from_a_folder_makes_no_request_even_with_a_base_url() {
    let requests = Arc::new(AtomicUsize::new(0));
    let counter = requests.clone();
    let origin = server::serve(move |exchange| {
        counter.fetch_add(1, Ordering::Relaxed);
        exchange.reply(200, "", "Web")
    });
    let root = scratch("offline");
    put(
        &root,
        "site/llms.txt",
        format!("# T\n## D\n- [W]({origin}/w.md)\n- [A](a.md)\n- [B](b.md)"),
    );
    put(&root, "site/a.md", "![](i.png)");
    for flags in [String::new(), format!(" --base-url {origin}/docs/")] {
        let ran = run::run_in(&root, &format!("export site out{flags}"));
        let first = ran.err.lines().next().unwrap();
        assert!(
            ran.code == 0 && first.ends_with("makes no request)"),
            "{}",
            ran.err
        );
    }
    assert_eq!(requests.load(Ordering::Relaxed), 0);
}

#[test]
fn import_warns_of_a_newer_format() {
    let root = exported_site("newer", 1);
    let manifest = read(&root, "out/t-llms/manifest.json");
    put(
        &root,
        "out/t-llms/manifest.json",
        manifest.replace("version\": 1", "version\": 12"),
    );
    assert!(
        run::run_in(&root, "import out/t-llms")
            .err
            .contains("format version 12")
    );
}

#[test]
fn an_outage_is_exit_1_and_a_replacement_reports_the_old_copy() {
    let down = Arc::new(std::sync::Mutex::new(""));
    let broken = down.clone();
    let origin = server::serve(move |exchange| match exchange.path() {
        path if path == *broken.lock().unwrap() => exchange.reply(502, "", "Bad Gateway"),
        "/llms.txt" => exchange.reply(200, "", "# T\n## D\n- [A](a.md)\n- [B](b.md)\n"),
        _ if exchange.head.contains("If-None-Match: \"1\"") => exchange.reply(304, "", ""),
        "/a.md" => exchange.reply(200, "ETag: \"1\"\r\n", "# A\n\n![I](i.png)\n"),
        "/b.md" => exchange.reply(200, "ETag: \"1\"\r\n", "# B\n\nSaved.\n"),
        "/i.png" => exchange.reply(200, "", PNG),
        _ => exchange.reply(404, "", ""),
    });
    let root = scratch("outage");
    for (path, flag, code, message) in [
        ("", "", 0, "2 added, 0 changed, 0 removed"),
        ("", "", 0, "0 added, 0 changed, 0 removed, 2 unchanged"),
        ("/b.md", "", 1, "b.md: kept the old copy"),
        ("/b.md", " --best-effort", 0, "1 kept as an old copy"),
        ("/i.png", "", 1, "some images did not load"),
        ("/i.png", " --best-effort", 0, "i.png: server error"),
    ] {
        *down.lock().unwrap() = path;
        let line = format!("export {origin}/llms.txt out --on-collision replace{flag}");
        let ran = run::run_in(&root, &line);
        assert!(
            ran.code == code && ran.err.contains(message),
            "{path}{flag}: {}",
            ran.err
        );
        assert_eq!(names(root.join("out/t-llms/assets")), ["i.png"]);
        let ctx = run::run_in(&root, "ctx out/t-llms --strict");
        assert!(ctx.code == 0 && ctx.out.contains("Saved."), "{}", ctx.err);
    }
}

#[cfg(unix)]
#[test]
fn the_output_replaces_no_page_and_no_file_of_a_collection() {
    let root = exported_site("own-output", 1);
    put(
        &root,
        "site/llms.txt",
        "# T\n## D\n- [0](0.md)\n- [Page](page/)\n",
    );
    put(
        &root,
        "site/page/index.html",
        "<!doctype html><h1>Page</h1><p>Its text.",
    );
    fs::hard_link(root.join("site/0.md"), root.join("hard")).unwrap();
    std::os::unix::fs::symlink("out/t-llms/documents", root.join("soft")).unwrap();
    for (command, output) in [
        ("ctx site", "hard"),
        ("ctx site", "./site/page/../page/index.html"),
        ("ctx out/t-llms", "soft/0.md"),
        ("ctx out/t-llms", "out/t-llms/llms.txt"),
        ("ctx out/t-llms", "out/t-llms/manifest.json"),
        ("import out/t-llms", "out/t-llms/checksums.sha256"),
        ("import site", "site/0.md"),
    ] {
        let before = read(&root, output);
        let ran = run::run_in(&root, &format!("{command} -o {output}"));
        assert!(
            ran.code == 1 && ran.err.contains("would replace"),
            "{output}: {}",
            ran.err
        );
        assert_eq!(read(&root, output), before);
    }
}
