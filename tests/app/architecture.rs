//! The modules of a crate do not import one another in a circle.
//!
//! A folder counts as one module to those outside it, and its files are checked against each other.
//! A module and its own submodules may use each other.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::support::Sandbox;

/// The segments of a path, or of a module's place in its crate.
type Segments = Vec<String>;

/// The paths in one file.
#[derive(Default)]
struct Paths {
    /// Its own `use` items, through which other modules may reach a name.
    imports: Vec<Segments>,
    /// Those inside braces, and those spelled out from `crate` or `super`.
    others: Vec<Segments>,
}

#[derive(Default)]
struct Crate(BTreeMap<Segments, Paths>);

impl Crate {
    fn read(&mut self, folder: &Path, module: &[String]) {
        for entry in fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            let name = path.file_stem().unwrap().to_str().unwrap();
            let mut module = module.to_vec();
            if !["lib", "mod"].contains(&name) {
                module.push(name.to_owned());
            }
            if path.is_dir() {
                self.read(&path, &module);
            } else if path.extension().is_some_and(|ending| ending == "rs") {
                let text = fs::read_to_string(&path).unwrap();
                self.0.insert(module, paths_in(&text));
            }
        }
    }

    /// The module that declares what `path` names, through any re-exports. `None` for another crate.
    fn resolve(&self, from: &[String], path: &[String]) -> Option<Segments> {
        let mut module = from.to_vec();
        for (nth, name) in path.iter().enumerate() {
            let child = [&module[..], &path[nth..=nth]].concat();
            match name.as_str() {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ if nth == 0 => return None,
                _ => {
                    let imports = self.0[&module].imports.iter();
                    let mut named = imports.filter(|import| import.last() == Some(name));
                    let origin = named.find_map(|import| self.resolve(&module, import));
                    return origin.or(Some(module));
                }
            }
        }
        Some(module)
    }
}

/// Words, and single marks, without comments.
fn tokens(text: &str) -> Vec<&str> {
    let is_mark = |c: char| !c.is_alphanumeric() && c != '_';
    let code = text.lines().filter_map(|line| line.split("//").next());
    code.flat_map(|line| line.split_inclusive(is_mark))
        .flat_map(|piece| <[_; 2]>::from(piece.split_at(piece.find(is_mark).unwrap_or(0))))
        .filter(|token| !token.trim().is_empty())
        .collect()
}

fn paths_in(text: &str) -> Paths {
    let (tokens, mut paths, mut depth) = (tokens(text), Paths::default(), 0);
    let mut rest = &tokens[..];
    loop {
        rest = match rest {
            [] => return paths,
            ["use", tree @ ..] if depth == 0 => expand(tree, Vec::new(), &mut paths.imports),
            ["use", tree @ ..] | tree @ ["crate" | "super", ":", ":", ..] => {
                expand(tree, Vec::new(), &mut paths.others)
            }
            [token, later @ ..] => {
                depth += i32::from(*token == "{") - i32::from(*token == "}");
                later
            }
        };
    }
}

/// Adds the paths of a tree such as `a::{b, c::d}`, and returns the tokens after it.
fn expand<'a>(tree: &'a [&'a str], mut path: Segments, paths: &mut Vec<Segments>) -> &'a [&'a str] {
    match tree {
        [] | ["}", ..] => tree,
        ["{", branches @ ..] => {
            let mut rest = expand(branches, path.clone(), paths);
            while let [",", next @ ..] = rest {
                rest = expand(next, path.clone(), paths);
            }
            &rest[1..]
        }
        [name, rest @ ..] => {
            path.push((*name).to_owned());
            if let [":", ":", deeper @ ..] = rest {
                return expand(deeper, path, paths);
            }
            paths.push(path);
            match rest {
                ["as", _, after @ ..] | after => after,
            }
        }
    }
}

/// The imports that are part of a circle, leaving out those of the `exempt` names.
fn imports_in_circles(source: &Path, exempt: &[&str]) -> Vec<String> {
    let mut modules = Crate::default();
    modules.read(source, &[]);
    let mut imports = BTreeSet::new();
    for (from, paths) in &modules.0 {
        let counted = |path: &&Segments| !path.iter().any(|name| exempt.contains(&name.as_str()));
        for path in paths.imports.iter().chain(&paths.others).filter(counted) {
            if let Some(to) = modules.resolve(from, path)
                && let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b)
            {
                imports.insert((from[..=fork].join("::"), to[..=fork].join("::")));
            }
        }
    }
    // An import is in a circle only if one leads to its start and another leaves from its end.
    loop {
        let before = imports.clone();
        imports.retain(|(from, to)| {
            before.iter().any(|other| other.1 == *from) && before.iter().any(|other| other.0 == *to)
        });
        if imports == before {
            let describe = |(from, to)| format!("{from} uses {to}");
            return imports.into_iter().map(describe).collect();
        }
    }
}

#[track_caller]
fn assert_no_circles(package: &str, exempt: &[&str]) {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("crates");
    let found = imports_in_circles(&crates.join(package).join("src"), exempt);
    assert!(found.is_empty(), "{package} has a circle: {found:#?}");
}

#[test]
fn the_ecs_has_no_import_circle() {
    // `World` holds every part, and each part adds its methods to `World`.
    assert_no_circles("safi-ecs", &["World"]);
}

#[test]
fn the_editor_has_no_import_circle() {
    assert_no_circles("safi-editor", &[]);
}

#[test]
fn a_circle_is_found_through_re_exports_folders_and_full_paths() {
    let sandbox = Sandbox::new();
    sandbox.write("lib.rs", "mod a; mod b; mod c; pub use b::{Other, Thing};");
    sandbox.write("a.rs", "use crate::{\n    Thing as T,\n    c::Leaf,\n};");
    sandbox.write("b/mod.rs", "mod inner; pub use inner::Thing;");
    sandbox.write("b/inner.rs", "fn call() { crate::a::run() }");
    sandbox.write("c.rs", "use std::fmt; // Unlike crate::a::run.");
    let found = |exempt| imports_in_circles(&sandbox.path(""), exempt);
    assert_eq!(found(&[]), ["a uses b", "b uses a"]);
    assert!(found(&["Thing"]).is_empty());
}
