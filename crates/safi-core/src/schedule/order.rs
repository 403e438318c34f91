//! Sorting systems by their constraints.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// `first` must run before `then`. Both are places in the order without constraints.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) first: usize,
    pub(super) then: usize,
    /// Whether `first` asked for it. It then moves forward, instead of holding `then` back.
    pub(super) pulls: bool,
}

/// The order of `0..count` that satisfies the edges and otherwise stays as it is, or else a cycle.
pub(super) fn sort(count: usize, edges: &[Edge]) -> Result<Vec<usize>, Vec<usize>> {
    let mut outgoing = vec![Vec::new(); count];
    edges
        .iter()
        .for_each(|&edge| outgoing[edge.first].push(edge));
    let mut keys: Vec<usize> = (0..count).collect();
    for &system in sort_by_keys(&keys, &outgoing)?.iter().rev() {
        for edge in outgoing[system].iter().filter(|edge| edge.pulls) {
            keys[system] = keys[system].min(keys[edge.then]);
        }
    }
    sort_by_keys(&keys, &outgoing)
}

fn sort_by_keys(keys: &[usize], outgoing: &[Vec<Edge>]) -> Result<Vec<usize>, Vec<usize>> {
    let mut waits = vec![0; keys.len()];
    outgoing
        .iter()
        .flatten()
        .for_each(|edge| waits[edge.then] += 1);
    let ranked = |system: usize| Reverse((keys[system], system));
    let mut ready: BinaryHeap<_> = (0..keys.len())
        .filter(|&system| waits[system] == 0)
        .map(ranked)
        .collect();
    let mut order = Vec::with_capacity(keys.len());
    while let Some(Reverse((_, system))) = ready.pop() {
        order.push(system);
        for edge in &outgoing[system] {
            waits[edge.then] -= 1;
            if waits[edge.then] == 0 {
                ready.push(ranked(edge.then));
            }
        }
    }
    match waits.iter().position(|&waits| waits > 0) {
        None => Ok(order),
        Some(stuck) => Err(cycle_behind(stuck, &waits, outgoing)),
    }
}

/// A stuck system may only be downstream of a cycle, but walking upstream must end in one.
fn cycle_behind(stuck: usize, waits: &[usize], outgoing: &[Vec<Edge>]) -> Vec<usize> {
    let mut upstream = vec![0; waits.len()];
    for edge in outgoing
        .iter()
        .flatten()
        .filter(|edge| waits[edge.first] > 0)
    {
        upstream[edge.then] = edge.first;
    }
    let inside = (0..waits.len()).fold(stuck, |system, _| upstream[system]);
    let mut cycle = vec![inside];
    while upstream[cycle[cycle.len() - 1]] != inside {
        cycle.push(upstream[cycle[cycle.len() - 1]]);
    }
    cycle.reverse();
    let oldest = (0..cycle.len()).min_by_key(|&nth| cycle[nth]).unwrap_or(0);
    cycle.rotate_left(oldest);
    cycle
}
