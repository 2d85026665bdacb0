//! Where web frameworks keep things, and how a component is told from other code.

use crate::lang::conventions::Sign::{Both, Extension, Imports, StemEnds, Test};
use crate::lang::conventions::{ANY_COMPONENTS, Conventions, Kind, Project, Sign, depends_on, imports};
use crate::lang::layout::Entry;
use crate::lang::{Facts, SymbolKind};

const NEST: &Sign = &Imports(&["@nestjs"]);
const ANGULAR: &Sign = &Imports(&["@angular"]);

pub const CONVENTIONS: Conventions = Conventions {
    projects: &[NEXT, NUXT, FILE_ROUTER, DOCUSAURUS],
    kinds: &[
        Kind { name: "Storybook stories", sign: StemEnds(&[".stories"]) },
        Kind { name: "email components", sign: Imports(&["@react-email", "react-email"]) },
        Kind { name: "Vue components", sign: Extension("vue") },
        Kind { name: "Svelte components", sign: Extension("svelte") },
        Kind { name: "Astro components", sign: Extension("astro") },
        Kind { name: "Next.js pages", sign: Test(is_page) },
        Kind { name: "Vue composables", sign: Both(&Test(is_hook), &Imports(&["vue", "@vueuse"])) },
        Kind { name: "React hooks", sign: Both(&Test(is_hook), &Test(uses_react)) },
        Kind { name: "React components", sign: Both(&Test(is_component), &Test(uses_react)) },
        Kind { name: ANY_COMPONENTS, sign: Test(is_component) },
        Kind { name: "Angular components", sign: Both(&StemEnds(&[".component"]), ANGULAR) },
        Kind { name: "Angular services", sign: Both(&StemEnds(&[".service"]), ANGULAR) },
        Kind { name: "NestJS controllers", sign: Both(&StemEnds(&[".controller"]), NEST) },
        Kind { name: "NestJS services", sign: Both(&StemEnds(&[".service"]), NEST) },
        Kind { name: "data transfer objects", sign: StemEnds(&[".dto"]) },
        Kind { name: "state stores", sign: Imports(&["@reduxjs/toolkit", "pinia", "zustand"]) },
        Kind { name: "type declarations", sign: StemEnds(&[".d"]) },
    ],
};

fn uses_react(_: &Entry, facts: &Facts) -> bool {
    let is_react = |spec: &str| spec.split(['/', '-', '@']).any(|word| word == "react");
    facts.imports.iter().any(|import| is_react(&import.spec)) || imports(facts, "next")
}

fn is_page(entry: &Entry, _: &Facts) -> bool {
    matches!(entry.path().name(), "page.tsx" | "page.jsx")
        && entry.path().components().any(|name| name == "app")
}

/// `useCart.ts` or `use-cart.ts`.
fn is_hook(entry: &Entry, _: &Facts) -> bool {
    let rest = entry.path().stem().strip_prefix("use");
    rest.is_some_and(|rest| rest.starts_with(|c: char| c.is_uppercase() || c == '-'))
}

/// A file that may hold JSX, and is named as a component or exports something that is.
fn is_component(entry: &Entry, facts: &Facts) -> bool {
    let extension = entry.path().extension();
    let is_capitalised =
        |name: &str| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    let mut values = facts
        .symbols
        .iter()
        .filter(|symbol| !matches!(symbol.kind, SymbolKind::Type | SymbolKind::Interface));
    (matches!(extension, "tsx" | "jsx") || extension == "js" && imports(facts, "react"))
        && (is_capitalised(entry.path().stem()) || values.any(|symbol| is_capitalised(&symbol.name)))
}

const NEXT: Project = Project {
    starts_in: |_, dir| depends_on(dir, &["next"]),
    places: &[
        ("app/api/**", "Next.js route handlers"),
        ("src/app/api/**", "Next.js route handlers"),
        ("pages/api/**", "Next.js API routes"),
        ("src/pages/api/**", "Next.js API routes"),
        ("app", "Next.js routes, one directory a path segment"),
        ("src/app", "Next.js routes, one directory a path segment"),
        ("pages/**", "Next.js pages, routed by file name"),
        ("src/pages/**", "Next.js pages, routed by file name"),
    ],
    owners: &[],
};

const NUXT: Project = Project {
    starts_in: |layout, dir| ["nuxt.config.ts", "nuxt.config.js"].iter().any(|name| layout.has(dir, name)),
    places: &[
        ("pages/**", "Nuxt pages, routed by file name"),
        ("app/pages/**", "Nuxt pages, routed by file name"),
        ("server/api/**", "Nuxt API routes"),
    ],
    owners: &[],
};

const FILE_ROUTER: Project = Project {
    starts_in: |_, dir| {
        depends_on(
            dir,
            &["@sveltejs/kit", "@tanstack/router-plugin", "@remix-run/react", "@react-router/dev"],
        )
    },
    places: &[
        ("src/routes/**", "The application's pages and their routes"),
        ("app/routes/**", "The application's pages and their routes"),
    ],
    owners: &[],
};

const DOCUSAURUS: Project = Project {
    starts_in: |_, dir| depends_on(dir, &["@docusaurus/core"]),
    places: &[
        ("", "A documentation site, built with Docusaurus"),
        ("src/pages/**", "The site's pages that are not documents"),
        ("src/theme/**", "Overrides of the Docusaurus theme"),
    ],
    owners: &[],
};
