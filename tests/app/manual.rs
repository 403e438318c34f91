//! No Rust example in the manual escapes the compiler.

use std::fs;
use std::path::Path;

/// Its examples are excerpts from the starter game, and `starter.rs` checks them against that code.
const TUTORIAL: &str = "docs/tutorial.md";

/// Each page's path from the top of the repository, and its text.
fn pages() -> Vec<(String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let in_docs = root.join("docs").read_dir().unwrap();
    let in_docs = in_docs.map(|file| format!("docs/{}", file.unwrap().file_name().display()));
    let at_top = ["README.md", "ARCHITECTURE.md", "CONTRIBUTING.md"].map(String::from);
    let paths = in_docs.chain(at_top).filter(|path| path.ends_with(".md"));
    let read = |path: String| {
        let text = fs::read_to_string(root.join(&path)).unwrap();
        (path, text)
    };
    paths.map(read).collect()
}

#[test]
fn every_page_is_a_doctest() {
    let list = include_str!("../../src/manual.rs");
    for (path, _) in pages().iter().filter(|(path, _)| path != TUTORIAL) {
        let line = format!("#[doc = include_str!(\"../{path}\")]");
        assert!(
            list.lines().any(|other| other == line),
            "add {path} to src/manual.rs"
        );
    }
}

#[test]
fn no_example_is_hidden_from_the_compiler() {
    for (path, text) in pages() {
        for (line, text) in (1..).zip(text.lines()) {
            let tags = text.trim_start().strip_prefix("```").unwrap_or_default();
            // rustdoc skips a block that is tagged `rs`, as it does any other language.
            let is_skipped = |tag: &str| tag.starts_with("ignore") || tag == "rs";
            assert!(
                !tags.split([',', ' ']).any(is_skipped),
                "{path}:{line}: {text}"
            );
        }
    }
}

#[test]
fn an_example_that_is_a_test_has_a_harness() {
    for (path, text) in pages().iter().filter(|(path, _)| path != TUTORIAL) {
        for block in text.split("```").skip(1).step_by(2) {
            let (tags, code) = block.split_once('\n').unwrap_or_default();
            assert!(
                !code.contains("#[test]") || tags.contains("test_harness"),
                "{path}: rustdoc drops a #[test] function unless its block is `rust,test_harness`"
            );
        }
    }
}
