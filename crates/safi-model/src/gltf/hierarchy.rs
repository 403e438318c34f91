//! A scene's nodes as a flat list with parents first.

use super::document::Document;
use super::json::Json;
use crate::error::{Problem, Result};

const DEEPEST: usize = 10_000;

/// One of the file's nodes, in its place in the list.
pub(super) struct Placed<'a> {
    pub(super) json: Json<'a>,
    /// Its index in the file.
    pub(super) source: usize,
    pub(super) parent: Option<usize>,
    /// False for a node outside the scene that is listed only because a skin needs it.
    pub(super) in_scene: bool,
    depth: usize,
}

pub(super) struct Hierarchy<'a> {
    pub(super) placed: Vec<Placed<'a>>,
    /// Where each of the file's nodes is in `placed`.
    pub(super) position: Vec<Option<usize>>,
    nodes: Vec<Json<'a>>,
}

impl<'a> Hierarchy<'a> {
    /// With no scene, every node is listed.
    pub(super) fn of_scene(document: &Document<'a>, scene: Option<&Json>) -> Result<Self> {
        let root = &document.root;
        let nodes = root.items("nodes")?;
        let count = nodes.len();
        let children: Vec<Vec<usize>> = nodes
            .iter()
            .map(|node| node.node_links("children", count))
            .collect::<Result<_>>()?;
        let parents = first_parents(&children)?;
        let mut roots = match scene {
            Some(scene) => scene.node_links("nodes", count)?,
            None => (0..count).filter(|&node| parents[node].is_none()).collect(),
        };
        // Some exporters list children among the scene's roots too. Those stay children.
        let mut is_descendant = vec![false; count];
        let mut pending = roots.clone();
        pending.sort_unstable();
        pending.dedup();
        while let Some(node) = pending.pop() {
            let unseen = |&&child: &&usize| !std::mem::replace(&mut is_descendant[child], true);
            pending.extend(children[node].iter().filter(unseen));
        }
        roots.retain(|&node| !is_descendant[node]);

        let mut hierarchy = Self {
            placed: Vec::new(),
            position: vec![None; count],
            nodes,
        };
        let mut pending: Vec<_> = roots.iter().rev().map(|&node| (node, None)).collect();
        while let Some((node, parent)) = pending.pop() {
            if hierarchy.position[node].is_some() {
                let warning = format!("nodes[{node}]: it is listed twice, and is shown once");
                document.warnings.add(warning);
                continue;
            }
            let position = hierarchy.place(node, parent, true)?;
            pending.extend(
                children[node]
                    .iter()
                    .rev()
                    .map(|&child| (child, Some(position))),
            );
        }
        hierarchy.place_outside_joints(root, &parents)?;
        Ok(hierarchy)
    }

    fn place(&mut self, source: usize, parent: Option<usize>, in_scene: bool) -> Result<usize> {
        let json = self.nodes[source].clone();
        let depth = parent.map_or(1, |parent| self.placed[parent].depth + 1);
        if depth > DEEPEST {
            let problem = Problem::too_large("the hierarchy passes the limit of 10,000 deep");
            return Err(problem.at(json.place()).advise("flatten the hierarchy"));
        }
        self.position[source] = Some(self.placed.len());
        self.placed.push(Placed {
            json,
            source,
            parent,
            in_scene,
            depth,
        });
        Ok(self.placed.len() - 1)
    }

    /// Adds the joints, and their ancestors, that the scene's skins use but the scene leaves out.
    fn place_outside_joints(&mut self, root: &Json, parents: &[Option<usize>]) -> Result<()> {
        let skin_of = |node: &Placed| node.json.link("skin", root, "skins").ok()?;
        let skins: std::collections::BTreeSet<usize> =
            self.placed.iter().filter_map(skin_of).collect();
        for skin in skins {
            let joints = root
                .item("skins", skin)
                .and_then(|s| s.node_links("joints", parents.len()));
            for joint in joints.unwrap_or_default() {
                let lineage = std::iter::successors(Some(joint), |&node| parents[node]);
                let absent: Vec<usize> = lineage
                    .take_while(|&node| self.position[node].is_none())
                    .collect();
                for &node in absent.iter().rev() {
                    self.place(node, parents[node].and_then(|p| self.position[p]), false)?;
                }
            }
        }
        Ok(())
    }
}

/// The first node that lists each node as a child. Fails if any node is its own ancestor.
fn first_parents(children: &[Vec<usize>]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; children.len()];
    let mut waiting_for = vec![0_usize; children.len()];
    let edges = || {
        children
            .iter()
            .enumerate()
            .flat_map(|(p, c)| c.iter().map(move |&c| (p, c)))
    };
    for (parent, child) in edges() {
        parents[child].get_or_insert(parent);
        waiting_for[child] += 1;
    }
    let mut free: Vec<usize> = (0..children.len())
        .filter(|&n| waiting_for[n] == 0)
        .collect();
    while let Some(node) = free.pop() {
        for &child in &children[node] {
            waiting_for[child] -= 1;
            if waiting_for[child] == 0 {
                free.push(child);
            }
        }
    }
    let Some(mut node) = waiting_for.iter().position(|&count| count > 0) else {
        return Ok(parents);
    };
    // What is left hangs from a cycle. Climbing for long enough ends inside it.
    for (parent, child) in edges().filter(|&(parent, _)| waiting_for[parent] > 0) {
        parents[child] = Some(parent);
    }
    for _ in children {
        node = parents[node].unwrap_or(node);
    }
    Err(
        Problem::malformed("it is its own ancestor, so the nodes form a cycle")
            .at(format!("nodes[{node}]")),
    )
}
