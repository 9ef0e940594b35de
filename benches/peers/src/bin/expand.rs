//! Expansion in memory beside pulldown-cmark, and the command beside `llms_txt2ctx`.
//!
//! `LLMS_TXT_PAGES` names a folder of Markdown pages, and `LLMS_TXT_REFERENCE` the path of
//! `llms_txt2ctx`. Each part runs if its variable is set.

use std::hint::black_box;
use std::path::Path;
use std::time::Duration;
use std::{env, fs, io, thread};

use llms_txt::discover::Index;
use llms_txt::expand::{Expansion, Format};
use llms_txt::fetch::{Options, Request, Response, run_serial};
use llms_txt_peers::{command, server, timing};

#[path = "../../../support/memory.rs"]
mod memory;

fn main() {
    if let Some(folder) = env::var_os("LLMS_TXT_PAGES") {
        in_memory(folder.as_ref());
    }
    if let Some(reference) = env::var_os("LLMS_TXT_REFERENCE") {
        on_loopback(reference.as_ref());
    }
}

fn index(origin: &str, sections: usize, links: usize) -> String {
    let mut text = String::from("# Site\n\n> A summary.\n\nDetails.\n");
    for section in 0..sections {
        text += &format!("\n## Part{section}\n\n");
        for page in section * links..(section + 1) * links {
            text += &format!("- [Page {page}]({origin}/{page}): Notes\n");
        }
    }
    text
}

fn in_memory(folder: &Path) {
    let files = fs::read_dir(folder).unwrap().flatten();
    let pages: Vec<_> = files
        .filter_map(|file| fs::read_to_string(file.path()).ok())
        .collect();
    let bytes = pages.iter().map(String::len).sum::<usize>() as f64;
    let index = Index::new(llms_txt::parse(index("https://example.com", 1, pages.len())).unwrap());
    let fetcher = |request: &Request| {
        let page: usize = request.url().path()[1..].parse().unwrap();
        Ok(Response::new(200, pages[page].as_str()))
    };
    println!(
        "{} pages     ours MB/s  pulldown-cmark  peak/fetched",
        pages.len()
    );
    for format in [Format::Ctx, Format::Xml, Format::Markdown] {
        let expand = |out: &mut dyn io::Write| {
            let context = run_serial(Expansion::new(&index, &Options::new()), &fetcher);
            assert!(context.failures.is_empty());
            context.write(format, out).unwrap();
        };
        let mut out = Vec::new();
        let [ours, peer] = timing::race([
            &mut || {
                out.clear();
                expand(black_box(&mut out));
            },
            &mut || {
                pages
                    .iter()
                    .flat_map(|page| pulldown_cmark::Parser::new(page))
                    .for_each(|event| drop(black_box(event)))
            },
        ]);
        let peak = memory::measure(|| expand(&mut io::sink())).1 as f64 / bytes;
        let (name, speed) = (format!("{format:?}"), |seconds| bytes / 1e6 / seconds);
        println!(
            "{name:12} {:9.0} {:8.0} {:5.1}x {peak:13.2}",
            speed(ours),
            speed(peer),
            peer / ours
        );
    }
}

fn on_loopback(reference: &Path) {
    let ours = command::built();
    let file = ours.with_file_name("bench-llms.txt");
    println!("command                     ours s  llms_txt2ctx s");
    for (name, sections, links, latency) in [
        ("start-up", 0, 0, 0),
        ("8 x 6 links at 100 ms", 8, 6, 100),
        ("500 links", 1, 500, 0),
    ] {
        let page = "A line of a page's text.\n".repeat(200);
        let origin = server::serve(move |exchange| {
            thread::sleep(Duration::from_millis(latency));
            // Each page is different, since identical text appears only once.
            exchange.reply(200, "", format!("{page}Page {}\n", exchange.path()))
        });
        fs::write(&file, index(&origin, sections, links)).unwrap();
        let (file, mut outputs) = (file.to_str().unwrap(), (Vec::new(), Vec::new()));
        let [ours, theirs] = timing::race([
            &mut || outputs.0 = command::run(&ours, &["ctx", file, "--allow-origin", &origin]),
            &mut || outputs.1 = command::run(reference, &[file]),
        ]);
        assert!(outputs.0 == outputs.1, "the outputs differ");
        println!("{name:24} {ours:9.4} {theirs:9.3} {:6.1}x", theirs / ours);
    }
}
