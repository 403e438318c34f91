//! The reader of saved values, against what rmp-serde writes.

use std::collections::BTreeMap;

use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use safi_ecs::save::derived::from_message_pack;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Unit;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Loose {
    Whole(i64),
    Real(f64),
    Words(Vec<String>),
    Named { on: bool },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Tree {
    Leaf,
    Unsigned(u8, u16, u32, u64, u128),
    Signed(i8, i16, i32, i64, i128),
    Reals([f32; 17], f64),
    Small(Unit, (), bool, char, Option<u8>),
    Text(String),
    Loose(Loose),
    List(Vec<Tree>),
    Map {
        by_number: BTreeMap<i32, Tree>,
        more: Option<Box<Tree>>,
    },
}

fn trees() -> impl Strategy<Value = Tree> {
    let loose = prop_oneof![
        any::<i64>().prop_map(Loose::Whole),
        any::<f64>().prop_map(Loose::Real),
        vec(".*", 0..3).prop_map(Loose::Words),
        any::<bool>().prop_map(|on| Loose::Named { on }),
    ];
    // The shift gives numbers of every width.
    let bits = || (any::<i128>(), 0..128).prop_map(|(bits, shift)| bits >> shift);
    let leaf = prop_oneof![
        Just(Tree::Leaf),
        bits().prop_map(|n| Tree::Unsigned(n as _, n as _, n as _, n as _, n as _)),
        bits().prop_map(|n| Tree::Signed(n as _, n as _, n as _, n as _, n)),
        any::<([f32; 17], f64)>().prop_map(|(a, b)| Tree::Reals(a, b)),
        any::<(bool, char, Option<u8>)>().prop_map(|(a, b, c)| Tree::Small(Unit, (), a, b, c)),
        ".{0,200}".prop_map(Tree::Text),
        loose.prop_map(Tree::Loose),
    ];
    leaf.prop_recursive(3, 60, 20, |tree| {
        let more = proptest::option::of(tree.clone().prop_map(Box::new));
        prop_oneof![
            vec(tree.clone(), 0..20).prop_map(Tree::List),
            (btree_map(any::<i32>(), tree, 0..20), more)
                .prop_map(|(by_number, more)| Tree::Map { by_number, more }),
        ]
    })
}

fn read_as<T: Deserialize<'static>>(value: impl Serialize) -> Result<T, String> {
    from_message_pack(&rmp_serde::to_vec_named(&value).unwrap()).map_err(|cause| cause.to_string())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn it_reads_what_was_written_and_refuses_a_part(tree in trees(), place: prop::sample::Index) {
        let bytes = rmp_serde::to_vec_named(&tree).unwrap();
        prop_assert_eq!(from_message_pack::<Tree>(&bytes).unwrap(), tree);
        prop_assert!(from_message_pack::<Tree>(&bytes[..place.index(bytes.len())]).is_err());
    }

    #[test]
    fn damaged_bytes_give_nothing_that_rmp_serde_would_not(
        tree in trees(),
        place: prop::sample::Index,
        byte: u8,
    ) {
        let mut bytes = rmp_serde::to_vec_named(&tree).unwrap();
        *place.get_mut(&mut bytes) = byte;
        if let Ok(ours) = from_message_pack::<Tree>(&bytes) {
            let theirs = rmp_serde::from_slice::<Tree>(&bytes).unwrap();
            prop_assert_eq!(format!("{ours:?}"), format!("{theirs:?}"));
        }
    }
}

#[test]
fn long_values_are_read() {
    let text = "a".repeat(70_000);
    assert_eq!(read_as::<String>(&text).unwrap(), text);
    let map: BTreeMap<u32, u8> = (0..70_000).map(|key| (key, 200)).collect();
    assert_eq!(read_as(&map), Ok(map));
    assert_eq!(read_as(vec![-1; 70_000]), Ok(vec![-1_i8; 70_000]));
}

#[test]
fn a_number_may_change_its_type_if_it_fits() {
    assert_eq!(
        read_as((3, -3, 0.5, 0.25_f32)),
        Ok((3_f32, -3_f64, 0.5_f32, 0.25_f64))
    );
    assert_eq!(read_as((300_i16, 7_u64, -1)), Ok((300_u32, 7_i8, -1_i128)));
    assert_eq!(
        read_as::<u8>(300).unwrap_err(),
        "invalid value: integer `300`, expected u8"
    );
    assert!(read_as::<u32>(-1).is_err() && read_as::<i64>(u64::MAX).is_err());
    assert!(read_as::<u128>(-1).is_err());
    assert!(read_as::<[u8; 2]>([1, 2, 3]).is_err());
}

#[test]
fn flattened_and_borrowing_types_are_read() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Odd {
        name: &'static str,
        #[serde(flatten)]
        rest: BTreeMap<i32, u8>,
    }
    let odd = || Odd {
        name: "a",
        rest: [(-1, 2), (3, 4)].into(),
    };
    assert_eq!(read_as(vec![odd()]), Ok(vec![odd()]));
}

#[test]
fn a_unit_struct_may_gain_fields() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Grown {
        #[serde(default)]
        count: u8,
    }
    assert_eq!(read_as(Unit), Ok(Grown { count: 0 }));
}

#[test]
fn bytes_are_read_as_a_list_too() {
    let read = from_message_pack::<Vec<u8>>(&[0xc4, 3, 1, 0xc0, 0xff]);
    assert_eq!(read.unwrap(), [1, 0xc0, 0xff]);
}

#[test]
fn endless_depth_is_refused() {
    #[derive(Debug, Deserialize)]
    struct Endless(#[expect(dead_code)] Option<Box<Endless>>);
    assert!(read_as::<Endless>(1).unwrap_err().contains("levels"));

    let bytes = b"\x81\xa4List\x91".repeat(100_000);
    let refusal = from_message_pack::<Tree>(&bytes).unwrap_err();
    assert_eq!(refusal.to_string(), "it has more than 256 levels");
}
