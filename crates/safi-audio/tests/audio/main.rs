//! Sound through the public API, judged by the mixed samples.

mod files;
mod mixing;
mod support;
mod time;
