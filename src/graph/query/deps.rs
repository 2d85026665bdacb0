//! `deps`: what a target uses.

use std::collections::{BTreeMap, BTreeSet};

use super::target::Target;
use super::{Asked, some_of};
use crate::graph::answer::{Asset, Group, Link};
use crate::graph::records::{Confidence, Edge, Endpoint, FileId, Graph, Relation};

/// The edges that end in one file, directory or external package.
type Inbound = Vec<(FileId, Edge)>;

impl Asked<'_> {
    pub(super) fn deps(&mut self, targets: &[Target]) {
        self.start(targets, "outbound");
        if let [Target::Package(package)] = targets {
            return self.declared_deps(*package);
        }
        let graph = self.graph;
        let whole = targets.iter().filter(|target| !matches!(target, Target::At(Endpoint::Symbol(..))));
        let mut seen: BTreeSet<Endpoint> =
            whole.flat_map(|target| target.files(graph)).map(Endpoint::File).collect();
        let dirs: Vec<_> = targets.iter().filter_map(|target| target.path(graph)).collect();
        let is_outside =
            |to: &Endpoint| !matches!(to, Endpoint::Dir(path) if dirs.iter().any(|dir| path.is_within(dir)));
        let mut frontier: Vec<Endpoint> =
            targets.iter().filter_map(|target| target.endpoint(graph)).collect();
        let mut found: Vec<(u8, Endpoint, Inbound)> = Vec::new();
        for depth in 1..=self.query.depth {
            let mut next: BTreeMap<Endpoint, Inbound> = BTreeMap::new();
            for (from, edge) in frontier.iter().flat_map(|start| self.edges_from(start)) {
                let to = edge.to.file().map_or_else(|| edge.to.clone(), Endpoint::File);
                if !seen.contains(&to) && is_outside(&to) {
                    next.entry(to).or_default().push((from, edge));
                }
            }
            // A package's files are reached through the names that are used from it.
            frontier = next.keys().filter(|to| to.file().is_some()).cloned().collect();
            seen.extend(next.keys().cloned());
            found.extend(next.into_iter().map(|(to, edges)| (depth, to, edges)));
        }
        let (external, local): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|(_, to, _)| matches!(to, Endpoint::External(_)));
        for (group, items) in [(Group::Dependency, local), (Group::External, external)] {
            let (graph, assets) = (self.graph, &self.assets);
            self.answer.add(group, &items, |(depth, to, edges)| {
                let asset = assets.at(to).map(|asset| dependency(asset, *depth, edges, graph));
                (asset, edges.iter().map(|(from, edge)| assets.edge(*from, edge)).collect())
            });
        }
        if let [target] = targets {
            self.answer.coverage.list_unresolved(graph, target.files(graph), self.query.limit());
        }
    }

    fn edges_from(&self, start: &Endpoint) -> Inbound {
        let graph = self.graph;
        let files = Target::At(start.clone()).files(graph);
        let edges = files.flat_map(|id| graph.files[id].edges.iter().map(move |edge| (id, edge.clone())));
        let &Endpoint::Symbol(file, at) = start else { return edges.collect() };
        let (symbols, symbol) = (&graph.files[file].symbols, &graph.files[file].symbols[at]);
        let parts: Vec<usize> = (0..symbols.len())
            .filter(|&other| {
                symbols[other].is_namesake(symbol) || symbols[other].parent.as_ref() == Some(&symbol.name)
            })
            .collect();
        let narrowed = edges.filter_map(|(id, mut edge)| {
            edge.lines.retain(|&line| parts.iter().any(|&part| symbols[part].spans(line)));
            let is_inner =
                matches!(edge.to, Endpoint::Symbol(other, at) if other == file && parts.contains(&at));
            (!edge.lines.is_empty() && !is_inner).then_some((id, edge))
        });
        narrowed.collect()
    }

    /// What a manifest lists, and beyond one step what those packages list.
    fn declared_deps(&mut self, package: usize) {
        let (graph, assets) = (self.graph, &self.assets);
        let in_dir = |to: &Endpoint| {
            (0..graph.packages.len()).find(|&at| Target::Package(at).endpoint(graph).as_ref() == Some(to))
        };
        let (mut seen, mut frontier, mut found) = (BTreeSet::new(), vec![package], Vec::new());
        for depth in 1..=self.query.depth {
            let listed = frontier
                .iter()
                .flat_map(|&from| graph.packages[from].depends_on.iter().map(move |to| (depth, from, to)));
            let new: Vec<_> = listed.filter(|(.., to)| seen.insert(*to)).collect();
            frontier = new.iter().filter_map(|(.., to)| in_dir(to)).collect();
            found.extend(new);
        }
        let (external, local): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|(.., to)| matches!(to, Endpoint::External(_)));
        for (group, items) in [(Group::Dependency, local), (Group::External, external)] {
            self.answer.add(group, &items, |&(depth, from, to)| {
                let from = assets.package(&graph.packages[from]);
                let asset = in_dir(to)
                    .map(|at| assets.package(&graph.packages[at]).because(&graph.packages[at].name))
                    .or_else(|| assets.at(to));
                let to = asset.as_ref().map_or_else(|| assets.id(to), |asset| asset.id.clone());
                (
                    asset.map(|asset| Asset { depth: Some(depth), ..asset }),
                    vec![Link::new(Relation::DependsOn, from.id, to, from.provenance)],
                )
            });
        }
    }
}

fn dependency(mut asset: Asset, depth: u8, edges: &Inbound, graph: &Graph) -> Asset {
    let names = some_of(edges.iter().filter_map(|(_, edge)| match edge.to {
        Endpoint::Symbol(file, at) => Some(graph.files[file].symbols[at].full_name()),
        _ => None,
    }));
    let what = match edges.iter().map(|(_, edge)| edge.relation).min() {
        _ if !names.is_empty() => names,
        Some(Relation::Contains) => "declared".into(),
        Some(Relation::LinksTo) => "linked".into(),
        Some(Relation::References) => "named".into(),
        _ => "imported".into(),
    };
    let via =
        edges.first().filter(|_| depth > 1).map(|(from, _)| format!(", through {}", graph.files[*from].path));
    asset.provenance.confidence =
        edges.iter().map(|(_, edge)| edge.confidence).min().unwrap_or(Confidence::High);
    Asset { depth: Some(depth), ..asset.because(what + &via.unwrap_or_default()) }
}
