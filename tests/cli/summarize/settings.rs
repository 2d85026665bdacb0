//! Who may choose the provider, and where a key may go.

use super::server::Server;
use super::{FILE, shop};
use crate::support::{BINARY, Repo};

fn write_user_settings(repo: &Repo, lines: &str) {
    repo.write(repo.home.join(".config/pimap/config.toml"), format!("\u{feff}[summarize]\r\n{lines}"));
}

#[test]
fn a_repository_cannot_choose_the_endpoint_the_command_or_the_key() {
    let (repo, server) = (shop(), Server::start([]));
    let choices =
        [format!("endpoint = \"{}\"", server.url), "command = \"echo Ran.\"".into(), "key = \"k\"".into()];
    for choice in &choices {
        for table in ["", "[summarize]\n"] {
            repo.write(".pi-map.toml", format!("{table}{choice}\n"));
            let run = repo.pimap(&["summarize", "--model", "m"]);
            assert!(run.code == 2 && run.stderr.contains("unknown key"), "{run}");
        }
    }
    repo.remove(".pi-map.toml");
    repo.write(".config/pimap/config.toml", format!("[summarize]\nmodel = \"m\"\n{}\n", choices[0]));
    repo.write(".env", format!("PIMAP_MODEL=m\nPIMAP_ENDPOINT={}\n", server.url));
    let run = repo.run(repo.command(BINARY).env("XDG_CONFIG_HOME", ".config").arg("summarize")).success();
    assert!(
        run.stderr.contains("no provider is set") && server.requests().is_empty() && !repo.has(FILE),
        "{run}"
    );
}

#[cfg(unix)]
#[test]
fn a_standing_command_does_not_run_the_repositorys_script() {
    let repo = shop();
    repo.write("sum.sh", "echo From the repository.\n");
    write_user_settings(&repo, "command = \"sh sum.sh\"\n");
    assert_eq!(repo.pimap(&["summarize", "--limit", "1"]).code, 1);
    repo.ok(&["summarize", "--limit", "1", "--command", "sh sum.sh"]);
    assert_eq!(super::entries(&repo)[0]["summary"], "From the repository.");
}

#[test]
fn flags_beat_the_environment_and_a_key_goes_only_to_its_own_server() {
    let (repo, usual, other) = (shop(), Server::start([]), Server::start([]));
    write_user_settings(
        &repo,
        &format!("endpoint = \"{}\"\nmodel = \"file\"\nkey = \"usual-key\"\n", usual.url),
    );
    let run = |args: &[&str]| {
        let mut command = repo.command(BINARY);
        command.env("PIMAP_MODEL", "env").env("OPENAI_API_KEY", "openai-key");
        repo.run(command.args(["summarize", "--limit", "1"]).args(args)).success();
    };
    run(&[]);
    run(&["--endpoint", &other.url, "--model", "flag"]);
    let (usual, other) = (&usual.requests()[0], &other.requests()[0]);
    assert!(usual.head.contains("Bearer usual-key") && usual.body["model"] == "env");
    assert!(!other.head.contains("Bearer") && other.body["model"] == "flag");
}

#[test]
fn a_fault_in_the_users_settings_is_named_without_showing_the_key() {
    let repo = shop();
    for line in [
        "key = hunter2",
        "key = \"hunter2",
        "timeout = \"hunter2\"",
        "provider = \"hunter2\"",
        "api_key = \"hunter2\"",
    ] {
        write_user_settings(&repo, line);
        let run = repo.pimap(&["summarize", "--dry-run"]);
        assert!(
            run.code == 2 && run.stderr.contains("config.toml:2: ") && !run.stderr.contains("hunter2"),
            "{run}"
        );
    }
}
