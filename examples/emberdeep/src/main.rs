//! Plays Emberdeep.

fn main() -> safi::Result<()> {
    emberdeep::app().run()
}
