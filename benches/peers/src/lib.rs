//! What the comparisons share with the crate's own benchmarks.

#[path = "../../support/timing.rs"]
pub mod timing;

#[path = "../../support/inputs.rs"]
pub mod inputs;

#[path = "../../../tests/support/server.rs"]
pub mod server;

pub mod command;
