//! A C game's saves, from one process to another.

use crate::Sdk;

/// The line that starts with this word.
fn line<'a>(printed: &'a str, word: &str) -> &'a str {
    let found = printed.lines().find(|line| line.starts_with(word));
    found.unwrap_or_else(|| panic!("no `{word}` in:\n{printed}"))
}

pub(crate) fn saves_outlast_the_process_and_the_build(sdk: &Sdk) {
    sdk.shell(
        r#"mkdir arena; cd arena; flags="$STRICT $(pkg-config --cflags --libs safi)"
        cc "$PACKAGE/tests/arena.c" $flags -o first; cc -DLATER "$PACKAGE/tests/arena.c" $flags -o later"#,
    );
    let run = |command: &str| sdk.shell(&format!("cd arena; ./{command} --headless"));
    let whole = run("first --frames 400");
    let mut saved = String::new();
    for frames in [1, 37, 158, 301] {
        saved = run(&format!("first --frames {frames} --save-game slot"));
        let rest = run(&format!("first --frames {} --load-game slot", 400 - frames));
        for word in ["state:", "exactly:"] {
            assert_eq!(line(&rest, word), line(&whole, word), "from {frames}");
        }
    }
    assert!(!line(&saved, "state:").contains(" 0 hunters"), "{saved}");

    let later = run("later --frames 0 --load-game slot");
    assert_eq!(line(&later, "state:"), line(&saved, "state:"));
    assert_eq!(line(&later, "new:"), "new: armour 7, wind 2.5, tag 1");
    assert!(
        later.contains("the field `luck` of `Fighter`, which is gone"),
        "{later}"
    );
    run("later --frames 200 --load-game slot --check-determinism --save-game newer");
    let refused = sdk.shell("cd arena; ! ./first --headless --load-game newer");
    assert!(
        refused.contains("a newer build of the game wrote it"),
        "{refused}"
    );

    run("first --frames 50 --load-game slot --record run.rec --key F12@40");
    assert!(run("first --replay run.rec").contains("all 50 frames match"));
    assert!(run("first --replay run.rec --ignore Fighter").contains("all 50 frames match"));
    assert!(run("first --replay data/reports/*.rec").contains("frames match"));
    let differs = sdk.shell("cd arena; ! ./later --headless --replay run.rec");
    assert!(differs.contains("Fighter"), "{differs}");
}
