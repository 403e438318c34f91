//! Stop, history, recordings and the determinism check.

mod damage;
mod determinism;
mod exactness;
mod futures;
mod game;
mod histories;
mod recording;
mod rewind;
mod stop;
