//! Games that are not deterministic.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::*;

#[test]
fn a_desync_is_named_within_a_second_and_recovered_from() {
    let is_faulty = Arc::new(AtomicBool::new(false));
    let app = |switch: Arc<AtomicBool>| {
        let drift = move |mut heroes: Query<(&Hero, &mut Transform)>| {
            let own = heroes
                .iter_mut()
                .filter(|one| one.0.0 == 1 && switch.load(Relaxed));
            own.for_each(|(_, mut place)| place.scale.y = 2.0);
        };
        game().add_system(Phase::FixedUpdate, drift.named("drift"))
    };
    let mut party = Party::host(app(Arc::default()), MatchOptions::named("Ada"));
    party.add(app(is_faulty.clone()), MatchOptions::named("Bo"), LAGGY());
    party.step(180);
    let first = party.games[1].online().stats().step + 1;
    is_faulty.store(true, Relaxed);
    party.step(45);
    is_faulty.store(false, Relaxed);

    let [hosts, clients] = [0, 1].map(|nth| party.games[nth].online().desyncs()[0].clone());
    assert!(
        hosts.starts_with(&format!("Bo is out of sync since step {first} ")),
        "{hosts}"
    );
    assert!(
        clients.contains(&format!("since step {first} of the match, in Transform")),
        "{clients}"
    );
    assert!(
        clients.contains("\"Hero 1\", Transform.scale[1]: on the host 1.0, here 2.0"),
        "{clients}"
    );
    for game in &party.games {
        let report = game
            .online()
            .recording()
            .unwrap()
            .with_added_extension("desync.txt");
        assert!(
            std::fs::read_to_string(report)
                .unwrap()
                .contains("out of sync")
        );
    }
    party.games[1].tap(Key::Space);
    party.assert_in_sync();
    assert_eq!(tally(&party.games[1]).jumps[1], 1);
}

#[test]
fn the_sync_test_names_what_a_save_loses() {
    #[derive(Component, Clone, Default)]
    struct Fuse(#[component(unsaved)] u32);
    fn burn(fuse: &mut Fuse, tally: &mut Tally) {
        fuse.0 += 1;
        tally.any_jumps += u32::from(fuse.0 == 10);
    }
    let run = |app: App| {
        let options = RunOptions::from_args(
            "game --headless --play --frames 30 --sync-test --key Space@5".split(' '),
        );
        let folder = tempfile::tempdir().unwrap();
        app.data_folder(folder.path())
            .start(options.unwrap())
            .unwrap()
            .run()
    };
    run(game()).unwrap();
    let error = run(game()
        .singleton(Fuse(0))
        .add_system(Phase::FixedUpdate, burn))
    .unwrap_err()
    .to_string();
    assert!(
        error.contains("step 10")
            && error.contains("Tally.any_jumps: in the game 2, after a save 1"),
        "{error}"
    );
}
