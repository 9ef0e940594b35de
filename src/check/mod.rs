//! Link checks.
