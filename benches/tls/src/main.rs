//! Times the command and the two clients over TLS, beside one `curl --parallel` with 8 connections.
//!
//! `cargo run --release [ROUNDS]`, on Linux. Each figure is the best of ROUNDS (default 1), which
//! take about 25 s each. Every contender is a process that loads the system's certificates.
//! `LLMS_TXT_REFERENCE` is the path of `llms_txt2ctx`, `LLMS_TXT_COMMAND` that of another build to
//! time, and `SSL_CERT_FILE` that of the system's certificates if they are not where Debian has them.

mod clients;
mod server;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use std::{env, fs};

use server::{PAGES, Site};

/// A name, the program and its arguments, and a text that its output must hold this often.
struct Contender(&'static str, Vec<String>, (&'static str, usize));

const EVERY_PAGE: (&str, usize) = ("Step 99 of", PAGES);
const ONE_PAGE: (&str, usize) = ("Step 99 of", 1);

struct Bench {
    folder: PathBuf,
    rounds: usize,
}

impl Bench {
    /// Lets the contenders take turns, and prints each one's cost over that of the first.
    fn table(&self, title: &str, site: &Site, contenders: &[Contender]) {
        let mut best = vec![[f64::INFINITY; 4]; contenders.len()];
        for _ in 0..self.rounds {
            for (best, contender) in best.iter_mut().zip(contenders) {
                let cost = self.measure(site, contender);
                *best = std::array::from_fn(|at| best[at].min(cost[at]));
            }
        }
        println!(
            "\n{title}\n{:22}{:>16}{:>16}{:>13}{:>10}",
            "", "time", "CPU", "connections", "requests"
        );
        for (Contender(name, ..), [time, cpu, connections, requests]) in
            contenders.iter().zip(&best)
        {
            let (slower, dearer) = (time / best[0][0], cpu / best[0][1]);
            println!(
                "{name:22}{time:7.2} s{slower:6.2}x{cpu:7.2} s{dearer:6.2}x{connections:13}{requests:10}"
            );
        }
    }

    /// The seconds, seconds of CPU, connections and requests of one run.
    fn measure(&self, site: &Site, Contender(name, words, (text, count)): &Contender) -> [f64; 4] {
        let bundle = self.folder.join("certificates.pem");
        let mut command = Command::new(&words[0]);
        command
            .args(&words[1..])
            .current_dir(&self.folder)
            .env("no_proxy", "*");
        command
            .env("SSL_CERT_FILE", &bundle)
            .env("CURL_CA_BUNDLE", &bundle);
        let (cpu, start) = (cpu_of_children(), Instant::now());
        let output = command.output().unwrap();
        let (time, cpu) = (start.elapsed().as_secs_f64(), cpu_of_children() - cpu);
        let [out, err] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
        assert!(output.status.success(), "{name}: {err}");
        let saved = self.folder.join("saved");
        let all = [out, err, texts_in(&saved).into()].concat();
        let _ = fs::remove_dir_all(saved);
        assert_eq!(
            all.matches(text).count(),
            *count,
            "{name} gave a wrong result"
        );
        let [connections, requests] =
            [&site.connections, &site.requests].map(|it| it.swap(0, Relaxed));
        [time, cpu, connections as f64, requests as f64]
    }
}

/// Fields 16 and 17 of proc_pid_stat(5), which count hundredths of a second.
fn cpu_of_children() -> f64 {
    let stat = fs::read_to_string("/proc/self/stat").unwrap();
    let fields = stat.rsplit_once(')').unwrap().1.split_whitespace();
    fields
        .skip(13)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap() / 100.0)
        .sum()
}

fn texts_in(folder: &Path) -> String {
    let paths = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .map(|entry| entry.unwrap().path());
    paths
        .map(|path| fs::read_to_string(&path).unwrap_or_else(|_| texts_in(&path)))
        .collect()
}

/// The release build of `llms-txt`, brought up to date.
fn built_command() -> String {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    let mut build = Command::new(env!("CARGO"));
    build.args(["build", "--quiet", "--release", "--target-dir", "target"]);
    assert!(build.current_dir(root).status().unwrap().success());
    format!("{root}/target/release/llms-txt")
}

fn curl(urls: Vec<String>, expected: (&'static str, usize)) -> Contender {
    let words =
        "curl -q --silent --no-progress-meter --parallel --parallel-immediate --parallel-max 8";
    let mut words: Vec<_> = words.split(' ').map(String::from).collect();
    words.extend(urls);
    Contender("curl --parallel", words, expected)
}

fn main() {
    let arguments: Vec<_> = env::args().collect();
    if let [_, client, url] = &arguments[..] {
        return clients::print_context(client, url);
    }
    let bench = Bench {
        folder: env::temp_dir().join(format!("llms-txt-tls-bench-{}", std::process::id())),
        rounds: arguments
            .get(1)
            .map_or(1, |rounds| rounds.parse().expect("ROUNDS is a number")),
    };
    let (tls, authority) = server::certify();
    let system = env::var("SSL_CERT_FILE").unwrap_or("/etc/ssl/certs/ca-certificates.crt".into());
    let bundle = fs::read_to_string(system).unwrap() + &authority;
    fs::create_dir_all(&bench.folder).unwrap();
    fs::write(bench.folder.join("certificates.pem"), bundle).unwrap();

    let command = env::var("LLMS_TXT_COMMAND").unwrap_or_else(|_| built_command());
    let this = env::current_exe().unwrap().display().to_string();
    // In `line`, a word that starts with `/` is a path on the site.
    let run = |name, program: &str, site: &Site, line: &str, expected| {
        let prefix = |word: &str| {
            if word.starts_with('/') {
                &*site.origin
            } else {
                ""
            }
        };
        let words = line.split(' ').map(|word| [prefix(word), word].concat());
        Contender(
            name,
            [program.to_owned()].into_iter().chain(words).collect(),
            expected,
        )
    };
    let expansions = |site: &Site| {
        vec![
            curl(site.pages("md", ""), EVERY_PAGE),
            run("ctx", &command, site, "ctx /md/llms.txt", EVERY_PAGE),
            run(
                "lint --check-links",
                &command,
                site,
                "lint --check-links /md/llms.txt",
                ("-link", 0),
            ),
            run(
                "export",
                &command,
                site,
                "export /md/llms.txt saved",
                EVERY_PAGE,
            ),
            run(
                "llms-txt-ureq",
                &this,
                site,
                "ureq /md/llms.txt",
                EVERY_PAGE,
            ),
            run(
                "llms-txt-reqwest",
                &this,
                site,
                "reqwest /md/llms.txt",
                EVERY_PAGE,
            ),
        ]
    };

    let site = &*Site::start(tls.clone(), Duration::from_millis(50));
    bench.table("200 Markdown pages, 50 ms latency", site, &expansions(site));
    let both = [site.pages("html", ""), site.pages("html", ".md")].concat();
    let twins = [
        curl(both, (EVERY_PAGE.0, 2 * PAGES)),
        run("ctx", &command, site, "ctx /html/llms.txt", EVERY_PAGE),
    ];
    bench.table("200 HTML pages with twins, 50 ms latency", site, &twins);
    let one = [
        curl(site.pages("html", "")[..1].to_vec(), ONE_PAGE),
        run(
            "discover",
            &command,
            site,
            "discover /html/0.html",
            ("/html/llms.txt", 1),
        ),
        run("get", &command, site, "get /html/0.html", ONE_PAGE),
    ];
    bench.table("One HTML page, 50 ms latency", site, &one);

    let site = &*Site::start(tls, Duration::ZERO);
    let mut contenders = expansions(site);
    if let Ok(reference) = env::var("LLMS_TXT_REFERENCE") {
        fs::write(bench.folder.join("llms.txt"), site.index("md")).unwrap();
        contenders.push(run(
            "llms_txt2ctx",
            &reference,
            site,
            "llms.txt",
            EVERY_PAGE,
        ));
    }
    bench.table("200 Markdown pages, no latency", site, &contenders);
    fs::remove_dir_all(&bench.folder).unwrap();
}
