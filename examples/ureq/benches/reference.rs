//! Expands 500 loopback links with this example and with `llms_txt2ctx`, each as a process at its
//! defaults. `LLMS_TXT_REFERENCE` is the path of the latter.

#[path = "../../../tests/support/server.rs"]
mod server;
#[path = "../../../benches/support/timing.rs"]
mod timing;

use std::process::Command;
use std::sync::atomic::Ordering;
use std::{env, fs, io};

use server::{Exchange, serve_persistent};

fn index(host: &str) -> String {
    let entry = |page| format!("- [Page {page}](http://{host}/{page}.md): Notes\n");
    format!(
        "# Site\n\n> Summary\n\nDetails.\n\n## Docs\n\n{}",
        (0..500).map(entry).collect::<String>()
    )
}

fn answer(exchange: &mut Exchange) -> io::Result<()> {
    let host = exchange
        .head
        .lines()
        .find_map(|line| line.strip_prefix("host: "))
        .unwrap_or_default();
    match exchange.path() {
        "/llms.txt" => exchange.reply(200, "", index(host)),
        page => exchange.reply(
            200,
            "",
            format!("# {page}\n\n{}", "A line of the page's text.\n".repeat(200)),
        ),
    }
}

fn output(command: &mut Command) -> Vec<u8> {
    let output = command.env("no_proxy", "*").output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

fn main() {
    let Some(reference) = env::var_os("LLMS_TXT_REFERENCE") else {
        return eprintln!("skipped: LLMS_TXT_REFERENCE is not set");
    };
    let server = serve_persistent(answer);
    let host = format!("127.0.0.1:{}", server.port);
    let (url, file) = (
        format!("http://{host}/llms.txt"),
        concat!(env!("CARGO_TARGET_TMPDIR"), "/llms.txt"),
    );
    fs::write(file, index(&host)).unwrap();
    let ours = || output(Command::new(env!("CARGO_BIN_EXE_llms-txt-ureq")).args([&url, &url]));
    let (mut our_output, mut their_output) = (ours(), Vec::new());
    let connections = server.connections.load(Ordering::Relaxed);
    let [our_time, their_time] = timing::race([&mut || our_output = ours(), &mut || {
        their_output = output(Command::new(&reference).arg(file))
    }]);
    assert!(our_output == their_output, "the outputs differ");
    println!(
        "500 links: {:.0} ms over {connections} connections, reference {their_time:.1} s, {:.0}x",
        our_time * 1e3,
        their_time / our_time,
    );
}
