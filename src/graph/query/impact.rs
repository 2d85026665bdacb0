//! `impact`: the direct users of something, then the few tests that would notice a change to it.

use super::Responder;
use super::consumers::user_asset;
use crate::base::error::Result;
use crate::base::path::RepoPath;
use crate::graph::answer::{Assets, Group, Link};
use crate::graph::change::Diff;
use crate::graph::records::{Confidence, Endpoint, FileId, Relation};
use crate::graph::removal::Removal;
use crate::graph::target::Root;
use crate::graph::walk::{self, Impact, Inbound, TestFile};

impl Responder<'_> {
    pub(super) fn impact(&mut self, targets: &[Root]) {
        self.start(targets, "inbound");
        self.dependent_packages(targets);
        let endpoints = targets.iter().filter_map(|target| target.endpoint(self.graph)).collect();
        self.impact_of(endpoints, &[]);
    }

    pub(super) fn impact_since(&mut self, since: &str, within: &RepoPath) -> Result<()> {
        let diff = Diff::since(self.graph, &self.codebase.source, since, within)?;
        let changed = diff.touched();
        self.start(&changed.iter().cloned().map(Root::At).collect::<Vec<_>>(), "inbound");
        let mut stranded = Vec::new();
        if let Some(removal) = Removal::of(&diff, self.graph, &self.codebase.source, since)? {
            let (old, assets) = (&removal.old, Assets::new(&removal.old));
            let gone = removal.gone.iter().filter_map(|endpoint| assets.at(endpoint));
            self.answer.scope.request.roots.extend(gone.map(|asset| asset.because("removed")));
            self.answer.add(Group::Stranded, &removal.stranded, |user| user_asset(old, &assets, user));
            stranded = removal.stranded_files(self.graph);
        }
        if !changed.is_empty() || !stranded.is_empty() {
            self.impact_of(changed, &stranded);
        }
        Ok(())
    }

    fn impact_of(&mut self, changed: Vec<Endpoint>, stranded: &[FileId]) {
        let inbound = Inbound::new(self.graph);
        let impact = Impact::of(&inbound, self.codebase, changed, stranded, self.query.depth);
        self.note_doubts(&impact.subject, &impact.direct);
        if !impact.subject.is_empty() {
            self.add_direct(&impact.direct.users);
        }
        self.add_kin(
            Group::Implementation,
            &self.root_id(),
            &inbound.kin.descendants(impact.subject.symbols.iter().copied()),
        );
        self.add_tests(&impact.tests);
        self.answer.scope.request.run = walk::commands(self.graph, self.codebase, &impact);
        self.add_users(Group::Indirect, impact.indirect);
    }

    fn add_tests(&mut self, tests: &[TestFile]) {
        let (graph, assets) = (self.graph, &self.assets);
        let root = self.root_id();
        self.answer.add(Group::Test, tests, |TestFile { user, reason }| {
            let (Some(mut asset), mut links) = user_asset(graph, assets, user) else {
                return (None, Vec::new());
            };
            if let Some(reason) = reason {
                let confidence = if user.depth == 0 { Confidence::High } else { Confidence::Medium };
                asset = asset.because(reason);
                asset.provenance = assets.seen_in(user.file, confidence, &user.lines());
            } else if user.depth > 1 {
                asset.why = asset.why.map(|why| format!("{why}, {} steps away", user.depth));
            }
            links.push(Link::new(Relation::Tests, asset.id.clone(), root.clone(), asset.provenance.clone()));
            (Some(asset), links)
        });
    }
}
