//! Every way that git can keep a repository gives the same pairs.

use crate::hooks::{PAY, PAY_MAP, assert_head_is_valid, export, project, try_git, write_project};
use crate::support::Repo;

/// Commits a new export through the hooks, and compares the result with a plain repository's.
#[track_caller]
fn assert_works(repo: &Repo) {
    repo.ok(&["validate"]);
    repo.ok(&["install", "git"]);
    for (name, how) in [("refund", "-a"), ("void", PAY)] {
        export(repo, PAY, name);
        assert_eq!(repo.pimap(&["validate"]).code, 1);
        repo.git(&["commit", "-qm", name, how]);
        assert_eq!(repo.status(), "");
    }
    repo.ok(&["validate", "--since", "HEAD~2"]);
    let plain = project();
    ["refund", "void"].iter().for_each(|name| export(&plain, PAY, name));
    let committed = |repo: &Repo| repo.git(&["grep", "", "HEAD", "--", "*.pi-map*.md"]);
    assert_eq!(committed(repo), committed(&plain.mapped()));
}

/// The project, mapped in a repository made by `git init OPTION`. `None` if this git is too old.
fn made_with(option: &str) -> Option<Repo> {
    let repo = Repo::blank();
    (try_git(&repo, &["init", "-q", option]).code == 0).then(|| {
        write_project(&repo);
        repo.mapped()
    })
}

/// A mapped project that serves partial clones.
fn origin() -> Repo {
    let repo = project().mapped();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    repo
}

fn missing_objects(repo: &Repo) -> Vec<String> {
    let objects = repo.git(&["rev-list", "--objects", "--missing=print", "--all"]);
    objects.lines().filter(|line| line.starts_with('?')).map(String::from).collect()
}

#[test]
fn a_split_index_stays_split() {
    let repo = project().mapped();
    repo.git(&["config", "splitIndex.maxPercentChange", "100"]);
    repo.git(&["update-index", "--split-index"]);
    assert_works(&repo);
    assert!(repo.git(&["rev-parse", "--shared-index-path"]).contains("sharedindex"));
}

#[test]
fn a_split_index_with_added_and_removed_entries() {
    let repo = project().mapped();
    repo.git(&["config", "splitIndex.maxPercentChange", "100"]);
    repo.git(&["update-index", "--split-index"]);
    repo.ok(&["install", "git"]);
    repo.write("app/main.py", "def run(): ...\n");
    repo.remove("docs/guide.md");
    repo.commit("reshape");
    assert_eq!((repo.status(), repo.pairs()), (String::new(), repo.fresh_pairs()));
    repo.ok(&["validate"]);
}

#[test]
fn a_version_4_index_with_no_checksum_keeps_its_version() {
    let repo = project().mapped();
    repo.git(&["config", "feature.manyFiles", "true"]);
    repo.git(&["config", "index.skipHash", "true"]);
    repo.git(&["update-index", "--index-version", "4"]);
    assert_works(&repo);
    assert_eq!(std::fs::read(repo.root.join(".git/index")).unwrap()[..8], *b"DIRC\0\0\0\x04");
}

#[test]
fn sha_256() {
    assert_works(&made_with("--object-format=sha256").unwrap());
}

#[test]
fn reftable() {
    // Git has had it since 2.45.
    made_with("--ref-format=reftable").iter().for_each(assert_works);
}

#[test]
fn a_separate_git_directory() {
    assert_works(&made_with("--separate-git-dir=../home/git").unwrap());
}

#[test]
fn a_worktree_of_a_bare_repository() {
    let bare = origin().clone_with(&["--bare"]);
    let run = bare.pimap(&["validate"]);
    assert!(run.code == 2 && run.stderr.contains("bare repository"), "{run}");
    assert_works(&crate::hooks::linked_worktree(&bare, "side"));
}

#[test]
fn a_shallow_clone() {
    let clone = origin().clone_with(&["--depth=1"]);
    let run = clone.pimap(&["validate", "--since", "HEAD~1"]);
    assert!(run.code == 2 && run.stderr.contains("fetch it first"), "{run}");
    assert_works(&clone);
}

#[test]
fn a_first_commit() {
    let repo = Repo::new();
    write_project(&repo);
    repo.ok(&["init"]);
    repo.ok(&["install", "git"]);
    repo.write("src/late.rs", "");
    repo.commit("first");
    assert_eq!(repo.status(), "");
    assert_head_is_valid(&repo);
}

#[test]
fn an_autocrlf_clone() {
    let clone = origin().clone_with(&["-c", "core.autocrlf=true"]);
    assert!(clone.read(PAY).contains("\r\n") && !clone.read(PAY_MAP).contains('\r'));
    assert_works(&clone);
    clone.ok(&["init"]);
    assert_eq!(clone.status(), "");
}

#[test]
fn an_autocrlf_clone_with_no_attributes_block() {
    let origin = origin();
    origin.remove(".gitattributes");
    origin.ok(&["patch"]);
    origin.commit("no attributes");
    let clone = origin.clone_with(&["-c", "core.autocrlf=true"]);
    clone.write(PAY_MAP, clone.read(PAY_MAP));
    assert!(clone.read(PAY_MAP).contains("\r\n"));
    clone.ok(&["validate"]);
}

#[test]
fn partial_clones_fetch_nothing() {
    for filter in ["--filter=blob:none", "--filter=tree:0"] {
        let clone = origin().clone_with(&[filter]);
        let missing = missing_objects(&clone);
        assert_works(&clone);
        assert_eq!(missing_objects(&clone), missing);
    }
}

#[test]
fn a_base_that_a_partial_clone_lacks_still_gives_the_right_verdict() {
    let origin = origin();
    export(&origin, PAY, "refund");
    origin.commit("without the maps");
    for filter in ["--filter=blob:none", "--filter=tree:0"] {
        let clone = origin.clone_with(&[filter]);
        let missing = missing_objects(&clone);
        let run = clone.pimap(&["validate", "--since", "HEAD~1"]);
        let is_refused = run.code == 2 && run.stderr.contains("fetch");
        assert!(is_refused || run.code == 1 && run.stdout.contains(PAY_MAP), "{run}");
        assert_eq!(missing_objects(&clone), missing);
    }
}

fn sparse(origin: &Repo, options: &[&str], cone: &[&str]) -> Repo {
    let clone = origin.clone_with(&[&["--sparse"], options].concat());
    clone.git(&[&["sparse-checkout", "set"], cone].concat());
    assert!(!clone.has("docs"));
    clone
}

#[test]
fn a_sparse_checkout_keeps_the_pairs_outside_its_cone() {
    for cone in [["--sparse-index", "src/pay"], ["--no-sparse-index", "src/pay"], ["--no-cone", "/src/pay/"]]
    {
        let clone = sparse(&origin(), &[], &cone);
        assert_works(&clone);
        assert!(!clone.has("docs"));
    }
}

#[test]
fn a_sparse_index_stays_sparse() {
    let clone = sparse(&origin(), &[], &["--sparse-index", "src/pay"]);
    assert_works(&clone);
    assert!(clone.git(&["ls-files", "--sparse"]).contains("docs/\n"));
}

#[test]
fn drift_outside_the_cone_is_named_and_nothing_is_written_there() {
    let origin = origin();
    origin.write("docs/faq.md", "# FAQ\n");
    origin.commit("without the maps");
    let clone = sparse(&origin, &[], &["--sparse-index", "src"]);
    let run = clone.pimap(&["patch"]).success();
    assert!(run.stderr.contains("not verified") && run.stderr.contains("docs/.pi-map.md"), "{run}");
    assert!(!clone.has("docs"));
    clone.git(&["sparse-checkout", "disable"]);
    assert_eq!(clone.pimap(&["validate"]).code, 1);
}

#[test]
fn a_conflicted_pair_outside_the_cone_is_resolved() {
    let origin = origin();
    origin.ok(&["install", "git"]);
    origin.git(&["switch", "-qc", "side"]);
    origin.remove("docs/guide.md");
    origin.commit("side");
    origin.git(&["switch", "-q", "main"]);
    origin.write("docs/faq.md", "# FAQ\n");
    origin.commit("main");
    let clone = sparse(&origin, &[], &["--sparse-index", "src"]);
    assert_eq!(try_git(&clone, &["merge", "origin/side"]).code, 1);
    clone.ok(&["validate", "--fix"]);
    clone.git(&["commit", "-q", "--no-edit"]);
    assert_head_is_valid(&clone);
}

#[test]
fn a_sparse_partial_clone_maps_its_cone_and_says_what_it_could_not_verify() {
    let origin = origin();
    let clone = sparse(&origin, &["--filter=blob:none"], &["--sparse-index", "src/pay"]);
    let missing = missing_objects(&clone);
    let run = clone.pimap(&["validate"]).success();
    assert!(run.stderr.contains("not verified"), "{run}");
    assert_works_in_cone(&clone);
    assert_eq!(missing_objects(&clone), missing);
    clone.git(&["sparse-checkout", "disable"]);
    clone.ok(&["validate"]);
}

fn assert_works_in_cone(clone: &Repo) {
    clone.ok(&["install", "git"]);
    export(clone, PAY, "refund");
    clone.git(&["commit", "-qam", "refund"]);
    assert_eq!(clone.git(&["diff", "--name-only", "HEAD~1"]), "src/pay/.pi-map.md\nsrc/pay/mod.rs\n");
}

#[test]
fn a_submodule_is_listed_checked_out_or_not_and_maps_itself_apart() {
    let (library, repo) = (origin(), Repo::new());
    repo.write("main.py", "def run(): ...\n");
    let url = format!("file://{}", library.root.display());
    repo.git(&["-c", "protocol.file.allow=always", "submodule", "add", "-q", &url, "libs/till"]);
    let repo = repo.mapped();
    assert!(repo.section("libs/.pi-map.md", "files").contains("till"));
    assert_eq!(repo.status(), "");
    assert_head_is_valid(&repo);

    assert!(
        repo.ok(&["-C", "libs/till", "install", "git"]).contains(".git/modules/libs/till/hooks/pre-commit")
    );
    export(&repo, "libs/till/src/pay/mod.rs", "refund");
    repo.git(&["-C", "libs/till", "commit", "-qam", "refund"]);
    assert!(repo.read("libs/till/src/pay/.pi-map.md").contains("`refund`"));
    repo.ok(&["validate"]);
}

#[test]
fn attributes_missing_from_a_partial_clone_leave_the_pairs_above_them_alone() {
    let files =
        [("src/a.py", ""), ("vendor/t.csv", "1\n"), ("vendor/.gitattributes", "* -linguist-vendored\n")];
    let repo = Repo::with(&files).mapped();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let clone = repo.clone_with(&["--filter=blob:none", "--sparse"]);
    assert!(clone.pimap(&["patch"]).success().stderr.contains("not verified"));
    assert_eq!(clone.status(), "");
}
