//! Python, its packaging tools and its test runners.

mod commands;
mod conventions;
pub mod declarations;
mod frameworks;
mod imports;
mod jinja;
mod manifest;
mod references;
mod requirements;
mod skeleton;

pub use self::jinja::JINJA;
use crate::base::path::RepoPath;
use crate::lang::Facts;
use crate::lang::imports::dependency_by_name;
use crate::lang::language::{MainSymbol, Reader, Spec};
use crate::lang::layout::{Dir, View};
use crate::lang::testing::{Candidate, has_common_name};
use crate::lang::toolchain::{
    Directories, Discovery, FileRole, Files, Hazard, Packages, Runner, Tests, Toolchain,
};

pub static PYTHON: Spec = Spec {
    name: "python",
    title: "Python",
    tag: "python",
    extensions: &["py", "pyi", "pyw"],
    claims: None,
    interpreters: &["python", "pypy", "uv"],
    reader: Reader::Code(declarations::CODE),
    main_symbol: MainSymbol::Only,
};

pub static TOOLCHAIN: Toolchain = Toolchain {
    files: Files {
        directory_stems: &["__init__"],
        furniture_stems: &["__init__"],
        generated_names: &[],
        generated_endings: &["_pb2.py", "_pb2_grpc.py"],
        role: Some(role),
        is_about_its_command: Some(is_about_its_command),
        exposed: Some(frameworks::management_command),
        innermost_frame_is_last: true,
    },
    directories: Directories {
        is_package: Some(|layout, dir| layout.has(dir, "__init__.py")),
        module_file: Some("__init__.py"),
        spells_a_package: None,
        doc: Some(|layout, dir, doc| doc(layout.file(dir, "__init__.py")?)),
        companion_extension: None,
        hazard: Some(hazard),
        declared_hazards: Some(manifest::hazards),
        read_as_data: None,
    },
    packages: Packages {
        formats: &[
            manifest::PYPROJECT,
            manifest::SETUP_CFG,
            manifest::SETUP_PY,
            manifest::TOOL_INI,
            manifest::TOWNCRIER,
            manifest::SPHINX,
            manifest::TEST_SCRIPT,
            requirements::REQUIREMENTS,
        ],
        dependency: dependency_by_name,
        target_file: imports::target_file,
        advice: Some(manifest::advice),
    },
    resolve: imports::resolve,
    tests: Tests {
        is_named: |path| path.stem() == "conftest" || has_common_name(path),
        support_stems: &["conftest"],
        discovery: Discovery::ByName,
        may_be_a_library: true,
        is_case: Some(is_test_case),
    },
    runner: Runner {
        ecosystem: "Python",
        project: Some(commands::project),
        test_directory: Some(commands::test_directory),
        test_file: Some(commands::test_file),
        generate: None,
    },
    conventions: conventions::CONVENTIONS,
    frameworks: &[("django", "Django"), ("fastapi", "FastAPI"), ("flask", "Flask"), ("torch", "PyTorch")],
};

fn role(path: &RepoPath) -> Option<FileRole> {
    if path.name() == "__main__.py" {
        return Some(FileRole::Program);
    }
    (path.extension() == "pyi").then_some(FileRole::Stub)
}

/// One decorated function among many is a command too, and its help describes only itself.
fn is_about_its_command(facts: &Facts) -> bool {
    const FEW_SYMBOLS: usize = 3;
    facts.symbols.len() <= FEW_SYMBOLS
        || facts.is_entry
        || facts.symbols.iter().any(|symbol| symbol.name == "Command")
}

/// A Django app in a shop may be called `vendor`.
fn hazard(layout: View<'_>, dir: &Dir) -> Option<Hazard> {
    layout.has(dir, "models.py").then_some(Hazard::OwnFeature)
}

/// unittest runs the methods of a class of any name, so only the method's name is asked.
fn is_test_case(candidate: &Candidate<'_>) -> bool {
    candidate.is_callable()
        && candidate.name.starts_with("test")
        && !candidate.is_marked(&["fixture"])
        && (has_common_name(candidate.file) || !candidate.parents.is_empty() && is_in_test_class(candidate))
}

fn is_in_test_class(candidate: &Candidate<'_>) -> bool {
    candidate.parents.iter().any(|class| class.contains("Test"))
}
