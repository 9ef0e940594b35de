//! Requests, discovery, expansion and link checks: in memory, on folders, and through `curl`.

#[path = "../support/run.rs"]
mod run;
#[path = "../support/scratch.rs"]
mod scratch;
#[path = "../support/server.rs"]
mod server;
#[path = "../support/site.rs"]
mod site;

mod batches;
mod busy;
mod check;
mod command;
mod curl;
mod discover;
mod drivers;
mod expand;
mod folder;
mod laws;
mod output;
mod policy;
mod preview;
mod properties;
mod reference;
mod requests;
mod secrets;
