//! The commands that read one index, beside a process that renders it with pulldown-cmark.

use std::io::Write;
use std::process::{self, Command, Stdio};
use std::{env, fs, io};

use llms_txt_peers::{command, inputs, timing};

fn main() {
    if let Some(file) = env::args().nth(1) {
        let (text, mut page) = (fs::read_to_string(file).unwrap(), String::new());
        pulldown_cmark::html::push_html(&mut page, pulldown_cmark::Parser::new(&text));
        return io::stdout().write_all(page.as_bytes()).unwrap();
    }
    let binary = command::built();
    let file = env::temp_dir().join(format!("llms-txt-commands-{}.txt", process::id()));
    for entries in [20, 100_000] {
        let text = inputs::generate(1_000_003, entries);
        fs::write(&file, &text).unwrap();
        let run = |command: &mut Command| {
            let status = command
                .arg(&file)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .status();
            assert!(status.unwrap().success(), "{command:?}");
        };
        for line in [
            "parse",
            "lint",
            "lint --format json",
            "fmt --check",
            "html",
            "find https://example.com/kite/7 --index",
        ] {
            let [ours, peer] = timing::race([
                &mut || run(Command::new(&binary).args(line.split(' '))),
                &mut || run(&mut Command::new(env::current_exe().unwrap())),
            ]);
            println!(
                "{:8} bytes {line:40} {:7.2} ms {:5.2}x",
                text.len(),
                ours * 1e3,
                peer / ours
            );
        }
    }
    fs::remove_file(file).unwrap();
}
