//! Restates the Rust side in C, so that the compiler finds any difference from the headers.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::mem::offset_of;
use std::path::Path;

use safi::engine::{EditorState, GamepadAxis, GamepadButton, Key, MouseButton, Time, Transform};

use crate::{PACKAGE, Sdk, files};

/// A C declaration of `name` with a Rust type.
fn declare(rust: &str, name: &str) -> String {
    let inside = |wrapper: &str| {
        rust.strip_prefix(wrapper)
            .map(|rest| rest.trim_end_matches('>'))
    };
    if let Some(target) = inside("In<").or(inside("Option<&")) {
        return format!("const {}", pointer_to(target, name));
    }
    if let Some(target) = inside("Out<").or(inside("Option<Box<")) {
        return pointer_to(target, name);
    }
    if let Some((item, length)) = rust
        .strip_prefix('[')
        .and_then(|rest| rest.split_once("; "))
    {
        return format!("{}[{length}", declare(item, name));
    }
    let c = match rust {
        "f32" => "float",
        "f64" => "double",
        "u32" => "uint32_t",
        "u64" => "uint64_t",
        "usize" => "size_t",
        "c_int" => "int",
        "c_char" => "char",
        "Id" => "ecs_entity_t",
        "Text" | "*const c_char" => "const char *",
        "Words" => "char **",
        "*const u8" => "const uint8_t *",
        "*mut c_void" => "void *",
        "WorldMut" => "ecs_world_t *",
        "WorldRef" => "const ecs_world_t *",
        same => same,
    };
    format!("{c} {name}")
}

fn pointer_to(rust: &str, name: &str) -> String {
    match rust.starts_with('[') {
        true => declare(rust, name),
        false => declare(rust, &format!("*{name}")),
    }
}

/// Parameters or fields, each as its name and type.
fn named_types(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split(',')
        .filter_map(|item| item.trim().split_once(": "))
}

/// What follows each `start`, up to `end`.
fn between<'a>(text: &'a str, start: &'a str, end: char) -> impl Iterator<Item = &'a str> {
    text.split(start)
        .skip(1)
        .map(move |rest| rest.split(end).next().unwrap())
}

fn assert_in(c: &mut String, claim: String) {
    writeln!(c, "_Static_assert({claim}, \"differs from Rust\");").unwrap();
}

fn restate_structs(c: &mut String, rust: &str) {
    for item in between(rust, "#[repr(C)]", '}') {
        let (name, fields) = item
            .split_once("struct ")
            .unwrap()
            .1
            .split_once(" {")
            .unwrap();
        let members: String = named_types(fields)
            .map(|(field, type_)| declare(type_, field) + ";")
            .collect();
        writeln!(c, "typedef struct {{ {members} }} Rust{name};").unwrap();
        assert_in(c, format!("sizeof({name}) == sizeof(Rust{name})"));
        for (field, _) in named_types(fields) {
            let [ours, theirs] =
                ["Rust", ""].map(|side| format!("__typeof__((({side}{name} *)0)->{field})"));
            assert_in(
                c,
                format!("offsetof({name}, {field}) == offsetof(Rust{name}, {field})"),
            );
            assert_in(c, format!("__builtin_types_compatible_p({ours}, {theirs})"));
        }
    }
}

fn restate_components(c: &mut String) {
    macro_rules! layout {
        ($type:ident: $($field:ident)*) => {
            let name = concat!("Safi", stringify!($type));
            assert_in(c, format!("sizeof({name}) == {} && _Alignof({name}) == {}", size_of::<$type>(), align_of::<$type>()));
            $(assert_in(c, format!("offsetof({name}, {}) == {}", stringify!($field), offset_of!($type, $field)));)*
        };
    }
    let padding = <Transform as safi::ecs::Component>::LEADING_PADDING;
    let fields = [
        ("position", offset_of!(Transform, position)),
        ("rotation", offset_of!(Transform, rotation)),
        ("scale", offset_of!(Transform, scale)),
    ];
    for (field, offset) in fields {
        assert_in(
            c,
            format!("offsetof(SafiTransform, {field}) == {}", padding + offset),
        );
    }
    let aligned = "offsetof(SafiTransform, rotation) % 16 == 0 && _Alignof(SafiTransform) == 16";
    assert_in(c, format!("sizeof(SafiTransform) == 48 && {aligned}"));
    layout!(Time: delta elapsed frame_count fixed_delta fixed_elapsed fixed_overshoot);
    layout!(EditorState:);
}

fn restate_buttons(c: &mut String) {
    let mut number = |device: &str, first: usize, names: Vec<&str>| {
        for (nth, name) in names.into_iter().enumerate() {
            let (mut constant, mut after_lower) = (format!("SAFI_{device}_"), false);
            for letter in name.trim_start_matches("Digit").chars() {
                constant.extend((after_lower && !letter.is_lowercase()).then_some('_'));
                constant.push(letter.to_ascii_uppercase());
                after_lower = letter.is_lowercase();
            }
            assert_in(c, format!("{constant} == {}", first + nth));
        }
    };
    number("KEY", 0, Key::ALL.iter().map(|key| key.name()).collect());
    number(
        "MOUSE",
        256,
        MouseButton::ALL
            .iter()
            .map(|button| button.name())
            .collect(),
    );
    number(
        "GAMEPAD",
        512,
        GamepadButton::ALL
            .iter()
            .map(|button| button.name())
            .collect(),
    );
    number(
        "AXIS",
        0,
        GamepadAxis::ALL.iter().map(|axis| axis.name()).collect(),
    );
}

fn read_all(folder: &Path) -> String {
    files(folder)
        .iter()
        .map(|file| fs::read_to_string(file).unwrap())
        .collect()
}

pub(crate) fn headers_match_the_library(sdk: &Sdk) {
    let rust = read_all(&Path::new(PACKAGE).join("src"));
    let mut c = String::from("#include <safi/safi.h>\n");
    let mut defined = BTreeSet::new();
    for signature in between(&rust, "extern \"C\" fn ", '{') {
        let (name, rest) = signature.split_once('(').unwrap();
        let (parameters, result) = rest.split_once(')').unwrap();
        let parameters: Vec<_> = named_types(parameters)
            .map(|(_, type_)| declare(type_, ""))
            .collect();
        let parameters = if parameters.is_empty() {
            "void".into()
        } else {
            parameters.join(", ")
        };
        let result = result.trim().strip_prefix("-> ").unwrap_or("void");
        writeln!(c, "{};", declare(result, &format!("{name}({parameters})"))).unwrap();
        defined.insert(name);
    }
    restate_structs(&mut c, &rust);
    restate_components(&mut c);
    restate_buttons(&mut c);
    fs::write(sdk.path("restated.c"), c).unwrap();
    sdk.shell("cc -std=c11 $STRICT -fsyntax-only restated.c $(pkg-config --cflags safi)");

    let headers = read_all(&sdk.path("sdk/include/safi"));
    let prototypes = headers
        .lines()
        .filter(|line| line.starts_with(char::is_alphabetic) && !line.starts_with("static"));
    let declared = prototypes.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next());
    assert_eq!(
        declared
            .filter(|name| name.starts_with("safi_"))
            .collect::<BTreeSet<_>>(),
        defined
    );
}
