//! The trait for a blocking HTTP client.

use std::sync::Arc;

use super::{Error, Request, Response};

/// A blocking HTTP client. A closure that takes a `&Request` is a fetcher too, and so is a fetcher
/// in an `Arc` or a `Box<dyn Fetch>`.
///
/// The [module's page](super#writing-a-fetcher) says what a fetcher must do.
pub trait Fetch {
    /// Makes one GET request, and follows no redirect. An error status is a [`Response`].
    fn fetch(&self, request: &Request) -> Result<Response, Error>;
}

impl<F: Fn(&Request) -> Result<Response, Error>> Fetch for F {
    fn fetch(&self, request: &Request) -> Result<Response, Error> {
        self(request)
    }
}

impl<F: Fetch + ?Sized> Fetch for Arc<F> {
    fn fetch(&self, request: &Request) -> Result<Response, Error> {
        (**self).fetch(request)
    }
}

// A boxed closure is a closure, so one impl for every `Box<F>` would overlap with the first.
macro_rules! impl_for_boxes {
    ($($fetcher:ty),*) => {$(
        impl Fetch for Box<$fetcher> {
            fn fetch(&self, request: &Request) -> Result<Response, Error> {
                (**self).fetch(request)
            }
        }
    )*};
}

impl_for_boxes!(
    dyn Fetch + '_,
    dyn Fetch + Send + '_,
    dyn Fetch + Sync + '_,
    dyn Fetch + Send + Sync + '_
);
