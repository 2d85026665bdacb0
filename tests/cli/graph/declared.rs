//! Owners, authorities and packages.

use insta::assert_snapshot;
use serde_json::json;

use super::{body, group, query};
use crate::support::Repo;

const PAYMENTS: &str = "[[authorities]]\nname = 'Payments API'\npath = './pay/api/'\nrole = 'contract'\n\
                        service = 'payments'\nalias = 'pay-v2'\n";

fn repo(settings: &str) -> Repo {
    Repo::with(&[
        (".pi-map.toml", settings),
        (
            ".github/CODEOWNERS",
            "# Teams\r\n* @acme/all\r\n/pay/ @acme/pay ops@example.com # money\r\ndocs/* @acme/docs\r\n/pay/free.js\r\n",
        ),
        ("docs/a.md", ""),
        ("docs/deep/b.md", ""),
        ("pay/package.json", r#"{"name": "@acme/pay"}"#),
        ("pay/free.js", ""),
        ("pay/api/pay.proto", "syntax = \"proto3\";\n"),
        ("web/package.json", r#"{"name": "web", "dependencies": {"@acme/pay": "*", "react": "19"}}"#),
    ])
}

#[test]
fn the_four_kinds_of_owner_stay_apart() {
    let repo = repo(PAYMENTS);
    let asset = |target: &str| query(&repo, &["lookup", target])["assets"][0].clone();
    let contract = asset("pay/api/pay.proto");
    assert_eq!(
        ["class", "source_owner", "build_owner", "service", "alias", "authority_for"]
            .map(|key| &contract[key]),
        json!([
            "contract",
            ["@acme/pay", "ops@example.com"],
            "@acme/pay",
            "payments",
            "pay-v2",
            ["Payments API"]
        ])
        .as_array()
        .unwrap()
        .iter()
        .collect::<Vec<_>>()[..]
    );
    assert_eq!(asset("pay-v2")["id"], "contract:Payments API");
    assert_eq!(asset("docs/a.md")["source_owner"], json!(["@acme/docs"]));
    assert_eq!(asset("docs/deep/b.md")["source_owner"], json!(["@acme/all"]));
    assert_eq!(asset("pay/free.js")["source_owner"], json!(null));
    assert_eq!(repo.pimap(&["query", "conflicts"]).code, 0);
}

#[test]
fn packages_depend_on_packages() {
    let repo = repo("");
    assert_eq!(group(&query(&repo, &["consumers", "@acme/pay"]), "package"), ["web"]);
    let answer = query(&repo, &["deps", "package:web"]);
    let ends: Vec<_> = answer["relations"].as_array().unwrap().iter().map(|link| &link["to"]).collect();
    assert_eq!(ends, ["package:pay/package.json", "external:react"]);
}

#[test]
fn a_cargo_member_depends_on_the_package_at_the_workspaces_root() {
    let repo = Repo::with(&[
        ("Cargo.toml", "[package]\nname = 'top'\n[workspace.dependencies]\ntop = { path = '' }\n"),
        ("xtask/Cargo.toml", "[package]\nname = 'xtask'\n[dependencies]\ntop.workspace = true\n"),
    ]);
    assert_eq!(group(&query(&repo, &["consumers", "top"]), "package"), ["xtask"]);
}

#[test]
fn a_maven_module_depends_on_its_siblings_and_on_no_strangers_namesake() {
    let pom = |name: &str, dependencies: &[(&str, &str)]| {
        let listed = dependencies.iter().map(|(group, artifact)| {
            format!("<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId></dependency>")
        });
        format!(
            "<project><parent><groupId>io.shop</groupId></parent><artifactId>{name}</artifactId>\
             <dependencies>{}</dependencies></project>",
            listed.collect::<String>()
        )
    };
    let repo = Repo::with(&[
        ("core/pom.xml", &pom("core", &[])),
        ("web/pom.xml", &pom("web", &[("io.shop", "core")])),
        ("batch/pom.xml", &pom("batch", &[("${project.groupId}", "core")])),
        ("scan/pom.xml", &pom("scan", &[("com.google.zxing", "core")])),
    ]);
    assert_eq!(group(&query(&repo, &["consumers", "package:core/pom.xml"]), "package"), ["batch", "web"]);
    let answer = query(&repo, &["deps", "package:scan/pom.xml"]);
    assert_eq!(answer["relations"][0]["to"], "external:com.google.zxing:core");
}

#[test]
fn conflicts_are_typed_findings_and_nothing_is_repaired() {
    let rivals = "[[authorities]]\nname = 'payments api'\npath = 'docs/a.md'\nsource_owner = '@acme/pay'\n\
                  [[authorities]]\nname = 'Ledger'\npath = 'gone'\nservice = 'ledger'\nalias = 'pay-v2'\n";
    let repo = repo(&format!("{PAYMENTS}{rivals}"));
    repo.write("old/package.json", r#"{"name": "web"}"#);
    repo.commit("more");
    assert_snapshot!(body(&repo, &["conflicts"]));
    assert_eq!(repo.pimap(&["query", "conflicts"]).code, 1);
    assert_eq!(query(&repo, &["lookup", "docs"])["validation"]["valid"], false);
    assert_eq!(repo.status(), "");
}

#[test]
fn an_authority_with_no_name_or_outside_the_repository_is_refused() {
    let run = repo("[[authorities]]\nname = ' '\npath = 'pay'\n").pimap(&["scan"]);
    assert!(run.code == 2 && run.stderr.contains("this cannot be empty"), "{run}");

    let run = repo("[[authorities]]\nname = 'x'\npath = '../x'\n").pimap(&["scan"]);
    assert!(run.code == 2 && run.stderr.contains("the path ../x leaves the repository"), "{run}");
}
