//! Full text as pages, and the choice of pages and passages for a context.

#![cfg(feature = "cli")]

#[path = "../support/data.rs"]
mod data;
#[path = "../../src/collection/json.rs"]
mod json;
#[path = "../support/run.rs"]
mod run;
#[path = "../support/scratch.rs"]
mod scratch;
#[allow(dead_code, reason = "other tests use the rest")]
#[path = "../support/site.rs"]
mod site;

mod command;
mod context;
mod corpus;
mod laws;
mod properties;
mod query;
mod split;
