//! Seeded numbers, which levels and recordings rely on never to change.

use safi_core::Rng;

#[test]
fn a_seed_gives_the_numbers_of_splitmix64() {
    let published = [
        0xe220_a839_7b1d_cdaf,
        0x6e78_9e6a_a1b9_65f4,
        0x06c4_5d18_8009_454f,
    ];
    let mut rng = Rng::new(0);
    assert_eq!([(); 3].map(|()| rng.u64()), published);

    // Each other kind of draw scales one of those, which are 0.883, 0.432 and 0.026 of the whole.
    let mut rng = Rng::new(0);
    assert_eq!(rng.int(-500..500), 383);
    assert_eq!(rng.f32(), 0x6e_789e as f32 / 16_777_216.0);
    assert_eq!(rng.choose(&['a', 'b']), Some(&'a'));
    let mut cards = [0, 1, 2, 3];
    Rng::new(0).shuffle(&mut cards);
    assert_eq!(cards, [2, 0, 1, 3]);
}

#[test]
fn whole_numbers_cover_their_range_evenly_and_no_more() {
    let (mut rng, mut counts) = (Rng::new(7), [0; 6]);
    for _ in 0..6000 {
        counts[rng.int(1..=6) as usize - 1] += 1;
    }
    assert!(
        counts.iter().all(|count| (900..1100).contains(count)),
        "{counts:?}"
    );
    assert_eq!(rng.int(i32::MAX..), i32::MAX);
    assert_ne!(rng.int(..), rng.int(..));
    assert_eq!(rng.choose::<u8>(&[]), None);
}
