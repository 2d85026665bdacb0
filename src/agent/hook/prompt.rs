//! The code that a prompt is about, if it can be had without keeping a person waiting.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, fs, thread};

use super::given::Given;
use crate::agent::fit::{HOOK_CHARS, Room};
use crate::base::error::{Error, Result};
use crate::repo::git::Repo;
use crate::show::{self, Answer, Request, Wanted};

/// With the time to start and to exit, a prompt waits a second at most.
const WAIT_MS: u64 = 900;
const WAIT_VARIABLE: &str = "PIMAP_HOOK_WAIT_MS";
const HEADING: &str = "pimap chose this code for the prompt. It is the present source, verbatim.\n\n";

/// Empty for chatter, for code that was given before, and if the caches are cold.
pub fn text(repo: &Repo, prompt: &str, given: Option<&Given<'_>>) -> Result<String> {
    let already_given = given.map(Given::digests).unwrap_or_default();
    let Some(answer) = answer_in_time(repo, prompt, already_given)? else {
        warm_in_background(repo);
        return Ok(String::new());
    };
    if answer.text.is_empty() {
        return Ok(answer.text);
    }
    if let Some(given) = given {
        given.add(&answer.given);
    }
    Ok(Room::chars(HOOK_CHARS).fit_source(&format!("{HEADING}{}", answer.text)))
}

/// Work that is late is abandoned with the process. Caches are replaced whole, so that harms none.
fn answer_in_time(repo: &Repo, prompt: &str, already_given: BTreeSet<u64>) -> Result<Option<Answer>> {
    let wait = env::var(WAIT_VARIABLE).ok().and_then(|wait| wait.parse().ok()).unwrap_or(WAIT_MS);
    let request = Request { already_given, ..Request::new(Wanted::Task(prompt.to_owned())) };
    let (root, (sender, receiver)) = (repo.root().to_owned(), mpsc::channel());
    thread::Builder::new()
        .spawn(move || sender.send(Repo::discover(&root).and_then(|repo| show::run(&repo, &request))).is_ok())
        .map_err(|cause| Error::io("start", "a thread", &cause))?;
    receiver.recv_timeout(Duration::from_millis(wait)).ok().transpose()
}

/// Leaves a process behind that runs [`warm`]. If it cannot be started, a later command does the work.
pub fn warm_in_background(repo: &Repo) {
    let Ok(program) = env::current_exe() else { return };
    let mut command = Command::new(program);
    command.args(["hook", "warm"]).current_dir(repo.root());
    // A client waits for as long as the hook's streams are open, and may kill its process group.
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let _ = command.spawn();
}

/// Fills the caches that a prompt needs, unless another process is doing so.
pub fn warm(repo: &Repo) -> Result<()> {
    let path = repo.state_dir().join("warming.lock");
    let lock = fs::create_dir_all(repo.state_dir())
        .and_then(|()| fs::File::create(&path))
        .map_err(|cause| Error::io("create", path.display(), &cause))?;
    if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
        return Ok(());
    }
    show::warm(repo)
}
