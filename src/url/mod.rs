//! http(s) URLs.
