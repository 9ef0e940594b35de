//! `llms-txt generate --twins --full`, beside `htmd` merely reading and converting the same files.
//!
//! Each argument is the folder of a built site. It is copied, so nothing is written into it.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs, process};

use llms_txt_peers::command;

const ROUNDS: usize = 3;

fn main() {
    let binary = command::built();
    let peer = htmd::HtmlToMarkdown::builder()
        .skip_tags(vec!["script", "style"])
        .build();
    let root = env::temp_dir().join(format!("llms-txt-generate-{}", process::id()));
    for folder in env::args().skip(1) {
        let mut best = [f64::INFINITY; 3];
        let mut pages = Vec::new();
        for round in 0..ROUNDS {
            // Each round starts without twins.
            let site = root.join(round.to_string());
            pages.clear();
            copy_pages(Path::new(&folder), &site, &mut pages);
            let [site, full] =
                [&site, &root.join("llms-full.txt")].map(|it| it.display().to_string());
            let flags = [
                "generate",
                &site,
                "--base-url",
                "https://example.com/",
                "--twins",
                "--full",
                &full,
            ];
            let ours = || drop(command::run(&binary, &flags));
            let theirs = || {
                for page in &pages {
                    black_box(peer.convert(fs::read_to_string(page).unwrap()).unwrap());
                }
            };
            for (best, work) in best.iter_mut().zip([&ours as &dyn Fn(), &ours, &theirs]) {
                let start = Instant::now();
                work();
                *best = best.min(start.elapsed().as_secs_f64());
            }
        }
        let [first, again, theirs] = best;
        let bytes: u64 = pages
            .iter()
            .map(|page| page.metadata().unwrap().len())
            .sum();
        println!(
            "{folder}: {} files, {:.1} MB, htmd {:.0} ms; first run {:.0} ms, {:.1}x; second run {:.0} ms, {:.1}x",
            pages.len(),
            bytes as f64 / 1e6,
            theirs * 1e3,
            first * 1e3,
            theirs / first,
            again * 1e3,
            theirs / again,
        );
        fs::remove_dir_all(&root).unwrap();
    }
}

fn copy_pages(from: &Path, to: &Path, pages: &mut Vec<PathBuf>) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (source, copy) = (entry.path(), to.join(entry.file_name()));
        if entry.file_type().unwrap().is_dir() {
            copy_pages(&source, &copy, pages);
        } else if source.extension().is_some_and(|it| it == "html") {
            fs::copy(&source, &copy).unwrap();
            pages.push(copy);
        }
    }
}
