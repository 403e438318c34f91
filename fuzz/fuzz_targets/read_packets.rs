//! Gives arbitrary packets to a match's host, its client and a relay, while those talk to one another.

#![no_main]

libfuzzer_sys::fuzz_target!(|packets: Vec<(u8, &[u8])>| safi_net::read_packets(&packets));
