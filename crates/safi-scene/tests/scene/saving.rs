//! Saving, autosaving, and files that change underneath.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use safi_core::{AssetRoot, Transform};
use safi_scene::{SaveOptions, Scene, SceneError, save_scene, write_atomically};
use tempfile::TempDir;

use crate::rig::*;

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::write(project.file(), Rig::with(LEVEL).text()).unwrap();
        project
    }

    fn file(&self) -> PathBuf {
        self.0.path().join(FILE)
    }

    fn start_untitled(&self) -> Rig {
        let mut rig = Rig::new();
        rig.engine
            .world_mut()
            .set_singleton(AssetRoot(self.0.path().into()));
        rig.doc.autosave_in(self.0.path().join("autosave"));
        rig
    }

    fn start(&self) -> Rig {
        let mut rig = self.start_untitled();
        Scene::read(self.file())
            .unwrap()
            .open(rig.engine.world_mut())
            .unwrap();
        rig.tick();
        rig
    }

    fn saved(&self) -> Rig {
        Rig::with(&fs::read_to_string(self.file()).unwrap())
    }
}

fn save(rig: &mut Rig, options: SaveOptions) -> Result<(), SceneError> {
    rig.doc.save(&mut rig.engine, options)
}

fn files_in(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn dirty_means_different_from_the_file() {
    let project = Project::new();
    let mut rig = project.start();
    assert_eq!(
        (rig.doc.path(), rig.doc.is_dirty()),
        (Some(&*project.file()), false)
    );
    rig.edit(rig.set("A", "Spin/speed", 7));
    assert!(rig.doc.is_dirty());
    save(&mut rig, SaveOptions::default()).unwrap();
    assert!(!rig.doc.is_dirty());
    assert_eq!(project.saved().get::<Spin>("A").speed, 7.0);
    rig.undo();
    assert!(rig.doc.is_dirty());
    rig.redo();
    assert!(!rig.doc.is_dirty());
}

#[test]
fn saving_during_a_run_writes_the_authored_scene_and_leaves_the_run_alone() {
    let project = Project::new();
    let (mut rig, mut twin) = (project.start(), project.start());
    let authored = fs::read_to_string(project.file()).unwrap();
    for rig in [&mut rig, &mut twin] {
        rig.play(10);
        rig.edit(rig.set("A", "Spin/speed", 7));
    }
    save_scene(&mut rig.engine, project.file()).unwrap();
    assert_eq!(fs::read_to_string(project.file()).unwrap(), authored);
    save(&mut rig, SaveOptions::default()).unwrap();
    assert_eq!(fs::read_to_string(project.file()).unwrap(), authored);
    assert!(rig.doc.is_dirty(), "the run's change is not saved yet");

    save(&mut rig, SaveOptions::default().with_run_changes(true)).unwrap();
    let saved = project.saved();
    assert_eq!(
        (
            saved.get::<Spin>("A").speed,
            saved.get::<Transform>("A").position.y
        ),
        (7.0, 4.0)
    );
    assert!(!rig.doc.is_dirty());
    rig.play(10);
    twin.play(10);
    assert_eq!(rig.engine.checksum(), twin.engine.checksum());
    rig.stop();
    rig.doc.keep(|_| true);
    rig.tick();
    assert!(!rig.doc.is_dirty());
}

#[test]
fn a_file_changed_by_another_program_is_not_overwritten_unasked() {
    let project = Project::new();
    let mut rig = project.start();
    let text = fs::read_to_string(project.file()).unwrap();
    fs::write(project.file(), &text).unwrap();
    rig.wait(2);
    assert!(!rig.doc.changed_on_disk(), "it was only touched");

    let theirs = format!("// Mine.\n{}", text.replace("\"A\"", "\"Theirs\""));
    fs::write(project.file(), &theirs).unwrap();
    assert!(matches!(
        save(&mut rig, SaveOptions::default()),
        Err(SceneError::ChangedOnDisk(_))
    ));
    assert_eq!(fs::read_to_string(project.file()).unwrap(), theirs);
    rig.wait(2);
    assert!(rig.doc.changed_on_disk());
    rig.doc.reload(&rig.engine).unwrap();
    rig.tick();
    rig.named("Theirs");
    assert!(!rig.doc.changed_on_disk() && rig.doc.has_comments());

    fs::write(project.file(), &text).unwrap();
    save(&mut rig, SaveOptions::default().overwriting()).unwrap();
    project.saved().named("Theirs");
    assert!(!rig.doc.has_comments());
}

#[test]
fn opening_stops_the_run_and_a_seek_back_returns_to_the_other_file() {
    let project = Project::new();
    let mut rig = project.start();
    rig.play(5);
    let other = project.file().with_file_name("other.scene.json");
    fs::write(
        &other,
        scene_of(&[r#"{"id": "x", "components": {"Spin": 1}}"#]),
    )
    .unwrap();
    assert!(rig.doc.open(&rig.engine, &other).is_err());
    rig.tick();
    assert!(rig.engine.in_run());

    let earlier = rig.engine.snapshot();
    fs::write(&other, scene_of(&[r#"{"id": "x"}"#])).unwrap();
    rig.doc.open(&rig.engine, &other).unwrap();
    rig.tick();
    assert_eq!(
        (
            rig.doc.path(),
            rig.engine.in_run(),
            rig.engine.world().entity_count()
        ),
        (Some(&*other), false, 1)
    );
    rig.engine.restore(&earlier).unwrap();
    rig.update();
    assert_eq!(rig.doc.path(), Some(&*project.file()));

    rig.doc.new_scene();
    rig.tick();
    assert_eq!(rig.engine.world().entity_count(), 0);
    assert!(matches!(
        save(&mut rig, SaveOptions::default()),
        Err(SceneError::NoPath)
    ));
}

#[test]
fn work_left_by_a_crash_is_offered_with_the_runs_changes() {
    let project = Project::new();
    let mut crashed = project.start();
    crashed.edit(create("Tower", None));
    crashed.play(10);
    crashed.edit(crashed.set("A", "Spin/speed", 7));
    crashed.wait(3600);
    assert!(
        project.start().doc.recovery().is_none(),
        "its owner is still alive"
    );
    drop(crashed);

    let mut rig = project.start();
    assert!(rig.doc.recovery().is_some());
    rig.doc.recover(&rig.engine).unwrap();
    rig.tick();
    rig.named("Tower");
    assert_eq!(
        (
            rig.get::<Spin>("A").speed,
            rig.get::<Transform>("A").position.y
        ),
        (7.0, 4.0)
    );
    assert_eq!(rig.get::<Picture>("C").path.as_str(), "art/c.png");
    assert_eq!(
        (rig.doc.is_dirty(), rig.doc.path()),
        (true, Some(&*project.file()))
    );
    assert!(rig.doc.recovery().is_none());
    save(&mut rig, SaveOptions::default()).unwrap();
    drop(rig);
    assert_eq!(files_in(&project.0.path().join("autosave")), 0);
}

#[test]
fn work_is_offered_once_a_dying_program_lets_go_of_it() {
    let project = Project::new();
    let mut dying = project.start();
    dying.edit(create("Tower", None));
    let mut rig = project.start();
    let folder = fs::read_dir(project.0.path().join("autosave")).unwrap();
    let files: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    drop(dying);
    // A killed program leaves its lock file too.
    let removed = files.iter().find(|path| !path.exists()).unwrap();
    fs::write(removed, "").unwrap();
    rig.wait(2);
    assert!(rig.doc.recovery().is_some());
}

#[test]
fn recovered_work_does_not_overwrite_a_newer_file_unasked() {
    let project = Project::new();
    project.start().edit(create("Tower", None));
    let file = fs::File::options()
        .write(true)
        .open(project.file())
        .unwrap();
    file.set_modified(SystemTime::now() + Duration::from_secs(60))
        .unwrap();
    let mut rig = project.start();
    rig.doc.recover(&rig.engine).unwrap();
    rig.tick();
    assert!(matches!(
        save(&mut rig, SaveOptions::default()),
        Err(SceneError::ChangedOnDisk(_))
    ));
}

#[test]
fn work_without_a_file_is_recovered_too_unless_it_was_closed() {
    let project = Project::new();
    for (close, discard) in [(true, false), (false, true)] {
        let mut first = project.start_untitled();
        first.edit(create("Tower", None));
        if close {
            first.doc.close();
        }
        drop(first);
        let mut second = project.start_untitled();
        second.tick();
        assert_eq!(second.doc.recovery().is_some(), discard);
        second.doc.discard_recovery();
        assert_eq!(files_in(&project.0.path().join("autosave")), 0);
    }
}

#[test]
fn a_reader_sees_the_old_file_or_the_new_and_never_a_part() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let contents = [vec![b'a'; 300_000], vec![b'b'; 200_000]];
    fs::write(&path, &contents[0]).unwrap();
    std::thread::scope(|scope| {
        let writer = scope
            .spawn(|| (0..10).for_each(|nth| write_atomically(&path, &contents[nth % 2]).unwrap()));
        while !writer.is_finished() {
            assert!(contents.contains(&fs::read(&path).unwrap()));
        }
    });
    assert_eq!(files_in(folder.path()), 1);
}

/// Runs itself again with a limit on the size of files, which fails a write as a full disk does, or
/// kills the process in the middle of it.
#[cfg(unix)]
#[test]
fn a_save_that_is_cut_short_leaves_the_old_file_whole() {
    if let Some(path) = std::env::var_os("SAFI_TEST_SAVE_TO") {
        let error = write_atomically(path, vec![b'x'; 1 << 20]).unwrap_err();
        return assert!(matches!(error, SceneError::Write { .. }));
    }
    let project = Project::new();
    let old = fs::read(project.file()).unwrap();
    for (trap, survives) in [("trap '' XFSZ;", true), ("", false)] {
        let output = std::process::Command::new("sh")
            .args([
                "-c",
                &format!("{trap} ulimit -c 0; ulimit -f 8; exec \"$0\" a_save_that_is_cut_short"),
            ])
            .arg(std::env::current_exe().unwrap())
            .env("SAFI_TEST_SAVE_TO", project.file())
            .output();
        assert_eq!(output.unwrap().status.success(), survives);
        assert_eq!(fs::read(project.file()).unwrap(), old);
        assert_eq!(
            files_in(project.0.path()) == 1,
            survives,
            "a failed save cleans up"
        );
    }
}

#[cfg(unix)]
#[test]
fn a_save_keeps_links_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let project = Project::new();
    let link = project.file().with_file_name("link");
    symlink(project.file(), &link).unwrap();
    fs::set_permissions(project.file(), fs::Permissions::from_mode(0o640)).unwrap();
    write_atomically(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(project.file()).unwrap(), b"new");
    assert_eq!(
        fs::metadata(project.file()).unwrap().permissions().mode() & 0o777,
        0o640
    );
    fs::set_permissions(project.file(), fs::Permissions::from_mode(0o440)).unwrap();
    assert!(
        write_atomically(&link, "newer")
            .unwrap_err()
            .to_string()
            .contains("read-only")
    );
}

#[test]
fn a_new_scenes_work_is_offered_at_the_next_start_and_stays_untitled() {
    let project = Project::new();
    let mut first = project.start();
    first.doc.new_scene();
    first.tick();
    first.edit(create("Tower", None));
    drop(first);

    let mut second = project.start();
    assert!(second.doc.recovery().unwrap().is_untitled);
    second.doc.recover(&second.engine).unwrap();
    second.tick();
    assert_eq!((second.doc.path(), second.doc.is_dirty()), (None, true));
    assert_eq!(
        second.engine.world().entities().collect::<Vec<_>>(),
        [second.named("Tower")]
    );
}

#[test]
fn a_save_removes_what_a_killed_one_left_but_not_a_living_ones_file() {
    let project = Project::new();
    let [left, in_use] = [".safi-a1.tmp", ".safi-b2.tmp"].map(|name| project.0.path().join(name));
    [&left, &in_use]
        .into_iter()
        .for_each(|path| fs::write(path, "{").unwrap());
    let lock = fs::File::open(&in_use).unwrap();
    lock.lock().unwrap();
    write_atomically(project.file(), "{}").unwrap();
    assert_eq!((left.exists(), in_use.exists()), (false, true));
}
