//! Trees of boxes, in the form that trace.wgsl walks.
//!
//! A node is four `Words`: the two corners of each child's box, with the children's links in the
//! last lanes of the first two. A link is a node's place, or `LEAF`, a count less one in bits 28 and
//! 29, and the place of the first item. The items come first, and the nodes after them.

use glam::Vec3A;

use crate::volume::Aabb;

pub(crate) type Words = [u32; 4];

/// The link to nothing.
pub(crate) const NO_NODE: u32 = u32::MAX;
const LEAF: u32 = 1 << 31;
/// Two trees of this depth fill the shader's stack.
const MAX_DEPTH: u32 = 31;
const BINS: usize = 8;

pub(crate) fn words(point: Vec3A, last: u32) -> Words {
    [
        point.x.to_bits(),
        point.y.to_bits(),
        point.z.to_bits(),
        last,
    ]
}

/// Something in a tree, with a number by which its owner knows it.
pub(crate) type Item = (Aabb, u32);

pub(crate) struct Builder {
    /// Where the items start, and how many words each has.
    pub(crate) first: u32,
    pub(crate) stride: u32,
    /// The most items in a leaf, up to 4.
    pub(crate) leaf_size: usize,
}

impl Builder {
    /// Sorts the items into the order in which they must be stored. Gives the root and the nodes.
    pub(crate) fn build(&self, items: &mut [Item]) -> (u32, Vec<Words>) {
        let mut nodes = Vec::new();
        let first_node = self.first + self.stride * items.len() as u32;
        let root = match items {
            [] => NO_NODE,
            _ => self.link(items, 0, MAX_DEPTH, (first_node, &mut nodes)),
        };
        (root, nodes)
    }

    fn link(
        &self,
        items: &mut [Item],
        before: usize,
        levels: u32,
        out: (u32, &mut Vec<Words>),
    ) -> u32 {
        if items.len() <= self.leaf_size {
            return LEAF
                | (items.len() as u32 - 1) << 28
                | (self.first + self.stride * before as u32);
        }
        let (first_node, nodes) = out;
        let (at, middle) = (nodes.len(), split(items, levels));
        nodes.extend([[0; 4]; 4]);
        let (left, right) = items.split_at_mut(middle);
        let [a, b] = [bounds(left), bounds(right)];
        let left = self.link(left, before, levels - 1, (first_node, nodes));
        let right = self.link(right, before + middle, levels - 1, (first_node, nodes));
        let node = [
            words(a.min, left),
            words(a.max, right),
            words(b.min, 0),
            words(b.max, 0),
        ];
        nodes[at..at + 4].copy_from_slice(&node);
        first_node + at as u32
    }
}

pub(crate) fn bounds(items: &[Item]) -> Aabb {
    items.iter().fold(Aabb::EMPTY, |all, one| all.union(one.0))
}

/// What it costs a ray to pass these many items in this box.
fn cost((aabb, count): (Aabb, usize)) -> f32 {
    let half = aabb.half();
    (half.x * half.y + half.y * half.z + half.z * half.x) * count as f32
}

/// Moves the items of one child before those of the other, and gives their count.
fn split(items: &mut [Item], levels: u32) -> usize {
    let centres = (items.iter()).fold(Aabb::EMPTY, |all, one| all.including(one.0.centre()));
    let axis = centres.half().max_position();
    let scale = BINS as f32 / (2.0 * centres.half()[axis]);
    let bin = |item: &Item| {
        (((item.0.centre()[axis] - centres.min[axis]) * scale) as usize).min(BINS - 1)
    };
    let mut bins = [(Aabb::EMPTY, 0); BINS];
    for item in &*items {
        let (aabb, count) = &mut bins[bin(item)];
        (*aabb, *count) = (aabb.union(item.0), *count + 1);
    }
    let join = |bins: &[(Aabb, usize)]| {
        (bins.iter()).fold((Aabb::EMPTY, 0), |all, one| {
            (all.0.union(one.0), all.1 + one.1)
        })
    };
    let best = (1..BINS)
        .map(|cut| (join(&bins[..cut]), join(&bins[cut..])))
        .filter(|(left, right)| left.1.min(right.1) > 0 && left.1.max(right.1) <= 1 << (levels - 1))
        .map(|(left, right)| (cost(left) + cost(right), left.1))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    let middle = best.map_or(items.len() / 2, |best| best.1);
    items.select_nth_unstable_by(middle, |a, b| {
        a.0.centre()[axis].total_cmp(&b.0.centre()[axis])
    });
    middle
}
