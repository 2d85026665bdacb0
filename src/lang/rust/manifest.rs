//! Reads what a `Cargo.toml` declares about its package or workspace.

use serde_json::Value;

use crate::lang::layout::Dir;
use crate::lang::manifest::syntax::{entries, mentions_pairs, string, strings, toml};
use crate::lang::manifest::{Format, Manifest, ManifestFormat, Origin, Purpose, Target, TargetKind};
use crate::lang::toolchain::{Advice, ReadBeside};

pub static CARGO: Format = &ManifestFormat {
    name: "cargo",
    matches: |path| path.name() == "Cargo.toml",
    parse: |_, text| Ok(read(&toml(text)?)),
    purpose: Purpose::Project,
};

/// Among a manifest's tools if a file in `tests` is no target unless it is declared as one.
pub const LISTS_ITS_TESTS: &str = "autotests = false";

fn read(root: &Value) -> Manifest {
    let package = &root["package"];
    let tables = std::iter::once(root).chain(entries(&root["target"]).map(|(_, table)| table));
    let lists = tables.flat_map(|table| {
        ["dependencies", "dev-dependencies", "build-dependencies"]
            .map(|key| (&table[key], key.starts_with("dev")))
    });
    let private = package["publish"] == false || package["publish"].as_array().is_some_and(Vec::is_empty);
    let lists: Vec<(&Value, bool)> = lists.collect();
    let patches = entries(&root["patch"]).flat_map(|(_, table)| entries(table));
    let mut manifest = Manifest {
        origins: lists.iter().flat_map(|(list, _)| entries(list)).filter_map(origin).collect(),
        shared_origins: entries(&root["workspace"]["dependencies"])
            .chain(patches)
            .filter_map(origin)
            .collect(),
        targets: targets(root),
        members: root.get("workspace").map(|workspace| strings(&workspace["members"])),
        excluded: strings(&root["workspace"]["exclude"]),
        ships_pairs: package.is_object()
            && !private
            && !mentions_pairs(&package["exclude"])
            && !mentions_pairs(&package["include"]),
        tools: package.get("include").map(|_| "include".to_owned()).into_iter().collect(),
        ..Manifest::described_by(package)
    };
    if package["autotests"] == false {
        manifest.tools.insert(LISTS_ITS_TESTS.into());
    }
    for (list, is_development) in lists {
        entries(list).for_each(|(name, _)| manifest.depend_on(name, is_development));
    }
    manifest
}

pub fn advice(dir: &Dir, _: ReadBeside<'_>) -> Vec<Advice> {
    let line = |manifest: &Manifest| {
        if manifest.tools.contains("include") {
            r#"add "!.pi-map*.md" to `include` under [package]"#
        } else {
            r#"add `exclude = [".pi-map*.md"]` under [package]"#
        }
    };
    let shipping = dir.manifests_of(CARGO).filter(|file| file.content.ships_pairs);
    shipping.map(|file| (line(&file.content), file.path.clone())).collect()
}

fn origin((name, table): (&String, &Value)) -> Option<(String, Origin)> {
    // An empty path is the manifest's own directory.
    let origin =
        Origin { package: string(&table["package"]), path: table["path"].as_str().map(str::to_owned) };
    (origin != Origin::default()).then(|| (name.clone(), origin))
}

/// The declared targets, and the two that Cargo assumes if their files exist.
fn targets(root: &Value) -> Vec<Target> {
    let package = string(&root["package"]["name"]);
    if package.is_none() {
        return Vec::new();
    }
    let mut targets = vec![Target {
        kind: TargetKind::Library,
        name: string(&root["lib"]["name"]).or(package.clone()),
        path: string(&root["lib"]["path"]).unwrap_or("src/lib.rs".into()),
    }];
    for (key, kind) in [("bin", TargetKind::Program), ("test", TargetKind::Test)] {
        let tables = root[key].as_array().into_iter().flatten();
        targets.extend(tables.filter_map(|table| {
            let name = string(&table["name"]);
            let usual = || Some(format!("tests/{}.rs", name.as_ref().filter(|_| key == "test")?));
            Some(Target { kind, path: string(&table["path"]).or_else(usual)?, name })
        }));
    }
    targets.push(Target { kind: TargetKind::Program, name: package, path: "src/main.rs".into() });
    targets
}
