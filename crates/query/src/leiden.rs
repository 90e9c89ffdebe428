//! The Leiden method of finding communities (Traag, Waltman and van Eck, 2019), maximising modularity.
//!
//! It takes the best move where the paper draws one at random, so every host finds the same communities.

use std::collections::{BTreeMap, VecDeque};

/// An undirected graph: each edge is listed at both its ends.
pub type Neighbours = Vec<Vec<(usize, f64)>>;

/// A community for each node. A higher resolution gives more and smaller ones, and each is connected.
pub fn leiden(graph: &Neighbours, resolution: f64) -> Vec<usize> {
    let degrees: Vec<f64> = graph.iter().map(|edges| edges.iter().map(|edge| edge.1).sum()).collect();
    let scale = resolution / degrees.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let mut level = Level { graph: graph.clone(), degrees, scale };
    let mut communities: Vec<usize> = (0..graph.len()).collect();
    let mut node_of = communities.clone();
    loop {
        level.move_nodes(&mut communities);
        let (parts, count) = renumber(&level.refine(&communities));
        node_of.iter_mut().for_each(|node| *node = parts[*node]);
        if count == level.graph.len() {
            return node_of;
        }
        let mut carried = vec![0; count];
        parts.iter().zip(&communities).for_each(|(&part, &community)| carried[part] = community);
        (level, communities) = (level.aggregate(&parts, count), renumber(&carried).0);
    }
}

struct Level {
    graph: Neighbours,
    /// These count the edges inside a merged node too, which `graph` leaves out.
    degrees: Vec<f64>,
    scale: f64,
}

/// Gains below this are rounding, and would let a node move back and forth.
const MIN_GAIN: f64 = 1e-9;

impl Level {
    fn weights_to(&self, node: usize, group_of: impl Fn(usize) -> Option<usize>) -> BTreeMap<usize, f64> {
        let mut weights = BTreeMap::new();
        for &(other, weight) in &self.graph[node] {
            group_of(other).into_iter().for_each(|group| *weights.entry(group).or_default() += weight);
        }
        weights
    }

    fn totals(&self, groups: &[usize]) -> Vec<f64> {
        let mut totals = vec![0.0; groups.len()];
        groups.iter().zip(&self.degrees).for_each(|(&group, degree)| totals[group] += degree);
        totals
    }

    fn move_nodes(&self, communities: &mut [usize]) {
        let mut totals = self.totals(communities);
        let (mut queue, mut queued) = ((0..communities.len()).collect::<VecDeque<_>>(), vec![true; communities.len()]);
        while let Some(node) = queue.pop_front() {
            let (old, degree) = (communities[node], self.degrees[node]);
            queued[node] = false;
            totals[old] -= degree;
            let weights = self.weights_to(node, |other| Some(communities[other]));
            let gain = |group| weights.get(&group).unwrap_or(&0.0) - self.scale * degree * totals[group];
            let new =
                weights.keys().fold(old, |best, &group| if gain(group) > gain(best) + MIN_GAIN { group } else { best });
            totals[new] += degree;
            communities[node] = new;
            for &(other, _) in self.graph[node].iter().filter(|&&(other, _)| new != old && communities[other] != new) {
                queue.extend((!std::mem::replace(&mut queued[other], true)).then_some(other));
            }
        }
    }

    /// Splits each community into well-connected parts, by merging single nodes within it.
    fn refine(&self, communities: &[usize]) -> Vec<usize> {
        let (whole, mut totals) = (self.totals(communities), self.degrees.clone());
        let mut parts: Vec<usize> = (0..communities.len()).collect();
        let inside = |node: usize| self.graph[node].iter().filter(move |edge| communities[edge.0] == communities[node]);
        let mut outward: Vec<f64> = parts.iter().map(|&node| inside(node).map(|edge| edge.1).sum()).collect();
        let mut is_alone = vec![true; parts.len()];
        for node in 0..parts.len() {
            let community = communities[node];
            let is_tied =
                |part: usize| outward[part] >= self.scale * totals[part] * (whole[community] - totals[part]) - MIN_GAIN;
            if !is_alone[node] || !is_tied(node) {
                continue;
            }
            let weights = self.weights_to(node, |other| (communities[other] == community).then(|| parts[other]));
            let gain = |&(part, weight): &(usize, f64)| weight - self.scale * self.degrees[node] * totals[part];
            let best = weights
                .into_iter()
                .filter(|it| is_tied(it.0) && gain(it) >= 0.0)
                .max_by(|a, b| gain(a).total_cmp(&gain(b)));
            if let Some((part, weight)) = best {
                (parts[node], is_alone[part]) = (part, false);
                totals[part] += self.degrees[node];
                outward[part] += outward[node] - 2.0 * weight;
            }
        }
        parts
    }

    fn aggregate(&self, parts: &[usize], count: usize) -> Self {
        let mut merged = vec![BTreeMap::<usize, f64>::new(); count];
        for (node, &part) in parts.iter().enumerate() {
            for &(other, weight) in self.graph[node].iter().filter(|edge| parts[edge.0] != part) {
                *merged[part].entry(parts[other]).or_default() += weight;
            }
        }
        let graph = merged.into_iter().map(Vec::from_iter).collect();
        Self { graph, degrees: self.totals(parts)[..count].to_vec(), scale: self.scale }
    }
}

/// Numbers groups from zero in the order in which they appear, and counts them.
fn renumber(groups: &[usize]) -> (Vec<usize>, usize) {
    let mut numbers = BTreeMap::new();
    let renumbered = groups.iter().map(|&group| {
        let next = numbers.len();
        *numbers.entry(group).or_insert(next)
    });
    (renumbered.collect(), numbers.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ring_of_cliques_falls_into_its_cliques() {
        let mut graph: Neighbours = vec![Vec::new(); 31];
        let mut join = |a: usize, b: usize| {
            graph[a].push((b, 1.0));
            graph[b].push((a, 1.0));
        };
        // Node `n` is in clique `n % 6`, so that the order of the nodes gives nothing away.
        (0..30).for_each(|a| (a + 6..30).step_by(6).for_each(|b| join(a, b)));
        (0..6).for_each(|clique| join(clique, 6 + (clique + 1) % 6));
        let expected: Vec<usize> = (0..30).map(|node| node % 6).chain([6]).collect();
        assert_eq!(leiden(&graph, 1.0), expected);
    }
}
