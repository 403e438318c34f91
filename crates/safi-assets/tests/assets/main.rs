//! Tests of safi-assets through its public API.

mod samples;
