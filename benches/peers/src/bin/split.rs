//! Splitting the files in `$LLMS_TXT_DATA/corpus/full`, beside pulldown-cmark's event loop.

use std::hint::black_box;
use std::path::Path;
use std::{env, fs};

use llms_txt::full::split;
use llms_txt_peers::timing;

fn main() {
    let data = env::var_os("LLMS_TXT_DATA").expect("LLMS_TXT_DATA names the data folder");
    let folder = fs::read_dir(Path::new(&data).join("corpus/full")).expect("the folder is there");
    let mut paths: Vec<_> = folder.map(|file| file.expect("a file").path()).collect();
    paths.sort();
    println!("file                      ours MB/s  pulldown-cmark");
    let mut totals = (0, [0.0; 2]);
    for path in paths {
        let text = fs::read_to_string(&path).expect("UTF-8");
        let times = timing::race([
            &mut || {
                split(black_box(&text))
                    .pages()
                    .for_each(|page| drop(black_box(page)))
            },
            &mut || pulldown_cmark::Parser::new(&text).for_each(|event| drop(black_box(event))),
        ]);
        row(
            &path.file_name().unwrap_or_default().to_string_lossy(),
            text.len(),
            times,
        );
        totals = (
            totals.0 + text.len(),
            [0, 1].map(|at| totals.1[at] + times[at]),
        );
    }
    row("all", totals.0, totals.1);
}

fn row(name: &str, bytes: usize, [ours, peer]: [f64; 2]) {
    let megabytes = bytes as f64 / 1e6;
    println!(
        "{name:25} {:9.0}  {:7.0} {:5.2}x",
        megabytes / ours,
        megabytes / peer,
        peer / ours
    );
}
