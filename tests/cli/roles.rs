//! What a pair says of a directory that nobody has described, and how little a new file changes.

use insta::assert_snapshot;

use crate::model::sections;
use crate::support::Repo;

const COMPONENT: &str = "import React from 'react';\nexport function Card() { return <p /> }\n";

fn root_role(files: &[(&str, &str)]) -> String {
    Repo::with(files).mapped().section(".pi-map.index.md", "role")
}

#[test]
fn a_directory_is_what_its_framework_makes_it() {
    let entity = "package shop;\nimport jakarta.persistence.Entity;\npublic class Owner {}\n";
    let controller = "package shop;\nimport org.springframework.stereotype.Controller;\npublic class A {}\n";
    assert_snapshot!(sections(
        &[
            ("rails/config/routes.rb", ""),
            ("rails/app/controllers/carts_controller.rb", ""),
            ("rails/app/views/carts/show.html.erb", ""),
            ("rails/app/views/shared/_menu.html.erb", ""),
            ("rails/db/migrate/2020_add_carts.rb", ""),
            ("not_rails/app/controllers/joystick.rb", ""),
            ("django/manage.py", ""),
            ("django/cart/__init__.py", ""),
            ("django/cart/apps.py", ""),
            ("django/cart/migrations/0001_initial.py", ""),
            ("spring/Owner.java", entity),
            ("spring/OwnerController.java", controller),
            ("web/package.json", r#"{"name": "web", "dependencies": {"react": "19"}}"#),
            ("web/src/main.ts", ""),
            ("web/src/cart/Card.tsx", COMPONENT),
            ("web/src/cart/Card.css", ""),
            ("web/src/state/useCart.ts", "import { useState } from 'react';\n"),
            ("web/src/money/round.ts", ""),
            ("web/src/app/(shop)/cart/page.tsx", COMPONENT),
            ("web/prisma/migrations/01_add_carts/migration.sql", ""),
            ("web/tests/cart/card.test.ts", ""),
            ("web/tests/helpers/render.ts", ""),
        ],
        "role"
    ));
}

#[test]
fn the_root_says_what_the_project_is() {
    let readme = ("README.md", "# Tea\n\nTea brews on demand.\n");
    let workspace =
        ("package.json", r#"{"name": "tea-monorepo", "description": "Our tools.", "workspaces": ["*"]}"#);
    let package = ("tea/package.json", r#"{"name": "tea", "description": "A kettle."}"#);
    let other = ("cup/package.json", r#"{"name": "cup", "description": "A cup."}"#);
    assert_eq!(root_role(&[readme, ("package.json", package.1)]), "A kettle.");
    assert_eq!(root_role(&[readme, workspace, package]), "Tea brews on demand.");
    assert_eq!(root_role(&[workspace, package, other]), "A kettle.");
    assert_eq!(root_role(&[(".github/README.md", readme.1)]), "Tea brews on demand.");
    let untitled = "Tea is a small kettle.\n\n# Features\n\nIt has a lid.\n";
    assert_eq!(root_role(&[("README.md", untitled)]), "Tea is a small kettle.");
    let banner =
        "<p><a href=x>Docs</a></p>\n<h2>A kettle for teams.<br>Free.</h2>\n\n## Install\n\nRun it now.\n";
    assert_eq!(root_role(&[("README.md", banner)]), "A kettle for teams.");
}

#[test]
fn a_workspace_names_its_packages_and_imports_are_rolled_up() {
    let app = r#"{"name": "app", "dependencies": {"core": "*"}, "devDependencies": {"kit": "*"}}"#;
    let imports = "import '../../../core/src/deep/b';\nimport '../data/sql/pool';\nimport '../main';\n";
    assert_snapshot!(sections(
        &[
            ("package.json", r#"{"workspaces": ["packages/*"]}"#),
            ("packages/app/package.json", app),
            ("packages/app/src/main.ts", ""),
            ("packages/app/src/cart/cart.ts", imports),
            ("packages/app/src/data/rows.ts", ""),
            ("packages/app/src/data/sql/pool.ts", ""),
            ("packages/core/package.json", r#"{"name": "core"}"#),
            ("packages/core/src/deep/b.ts", ""),
            ("packages/kit/package.json", r#"{"name": "kit", "dependencies": {"app": "*"}}"#),
        ],
        "arch"
    ));
}

#[test]
fn new_files_change_no_ancestor_and_two_branches_of_them_merge() {
    let repo = Repo::with(&[("app/main.py", ""), ("app/api/m.py", ""), ("app/api/v1/m.py", "")]).mapped();
    for n in 0..9 {
        repo.write(format!("app/api/v1/m{n}.py"), "def f(): pass\n");
        let written = &repo.json(&["patch"])["written"];
        assert_eq!(*written, serde_json::json!(["app/api/v1/.pi-map.index.md", "app/api/v1/.pi-map.md"]));
    }
    repo.write(".git/info/attributes", ".pi-map*.md merge=text\n");
    repo.commit("start");
    let start = repo.git(&["rev-parse", "HEAD"]);
    for name in ["a", "z"] {
        repo.git(&["checkout", "-qb", name, start.trim()]);
        repo.write(format!("app/api/v1/{name}.py"), "def g(): pass\n");
        repo.ok(&["patch"]);
        repo.commit(name);
    }
    repo.git(&["merge", "--no-edit", "a"]);
    repo.ok(&["validate"]);
}

#[test]
fn a_setup_script_is_described_by_its_metadata_and_a_header_by_what_follows_its_notice() {
    let script =
        "DESCRIPTION = 'Fits models.'\nclass Clean:\n    description = 'Removes files.'\nsetup(**metadata)\n";
    assert_eq!(root_role(&[("setup.py", script)]), "Fits models.");
    let header =
        "// Copyright 2011 Foo.\n//\n// A Status holds the result of an operation.\n\nclass Status {};\n";
    let licence =
        "// Copyright 2011 Foo.\n//\n// Use it as the licence in the top directory allows.\n\nint f();\n";
    let files = Repo::with(&[("a.h", header), ("b.h", licence)]).mapped().section(".pi-map.md", "files");
    assert_eq!(files, "- `a.h` A Status holds the result of an operation.\n- `b.h`");
}

#[test]
fn routes_come_first_with_their_handlers_and_the_sentences_of_their_own_directory() {
    let urls =
        "from django.urls import path\nfrom . import views\nurlpatterns = [path('cart/', views.cart)]\n";
    let users = "from fastapi import APIRouter\nrouter = APIRouter(prefix='/users')\n\
                 @router.delete('/me')\ndef delete_me():\n    \"\"\"Delete own user.\"\"\"\n";
    let repo = Repo::with(&[
        ("api/auth.py", "def check(): pass\n"),
        ("api/users.py", users),
        ("shop/urls.py", urls),
        ("shop/views.py", "def cart(request):\n    \"\"\"Shows the basket.\"\"\"\n"),
    ])
    .mapped();
    assert_eq!(repo.section("api/.pi-map.md", "role"), "HTTP routes.");
    let first = "- `users.py`\n  - route `DELETE /users/me` → `delete_me` Delete own user.\n";
    assert!(repo.section("api/.pi-map.md", "symbols").starts_with(first));
    assert!(repo.section("shop/.pi-map.md", "symbols").contains("→ `views.cart` Shows the basket."));
}

#[test]
fn a_remark_or_a_credit_is_no_summary() {
    let repo = Repo::with(&[
        ("a.rb", "# If you are reading this file because of an error, stop.\nclass A\nend\n"),
        (
            "b.rb",
            "# include a comment on where each token is used, so that we know when it can go again\n\nx = 1\n",
        ),
        ("c.py", "\"\"\"Much of this code has been taken from another project.\"\"\"\n"),
    ]);
    assert_eq!(repo.mapped().section(".pi-map.md", "files"), "- `a.rb`\n- `b.rb`\n- `c.py`");
}
