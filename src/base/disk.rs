//! Changes files safely: whole or not at all, and never through a symlink.
//!
//! That is enough for generated files. One that a person owns is changed through `edits`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{env, fs};

use rustc_hash::FxHashSet;
use tempfile::NamedTempFile;

use crate::base::error::{Error, Result};
use crate::base::path::RepoPath;
use crate::base::text;

const TEMPORARY_PREFIX: &str = ".pimap-tmp-";
/// A temporary file this old belongs to a run that was killed.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// The files of one work tree.
pub struct Disk {
    root: PathBuf,
    /// Temporary files wait here, outside the work tree, so that a kill leaves no litter in it.
    scratch: PathBuf,
    /// Directories found to be no symlinks. Asking again for each file is quadratic in depth.
    real_dirs: Mutex<FxHashSet<RepoPath>>,
}

/// Keeps other runs waiting until it is dropped or the process ends.
pub struct Lock {
    _file: Option<fs::File>,
}

impl Disk {
    pub fn new(root: PathBuf, scratch: PathBuf) -> Self {
        Self { root, scratch, real_dirs: Mutex::default() }
    }

    pub fn locate(&self, path: &RepoPath) -> PathBuf {
        path.under(&self.root)
    }

    /// Waits for this work tree's lock. On a file system with no locks, writes are still atomic.
    pub fn lock(&self) -> Lock {
        let open = || {
            fs::create_dir_all(&self.scratch)?;
            // Locking the directory itself leaves no file behind, but only Unix can do it.
            if cfg!(unix) {
                return fs::File::open(&self.scratch);
            }
            let name = text::sha256(self.scratch.as_os_str().as_encoded_bytes());
            fs::File::create(env::temp_dir().join(format!("pimap-{name}.lock")))
        };
        Lock { _file: open().ok().filter(|file| file.lock().is_ok()) }
    }

    /// The bytes of a regular file, or `None` if nothing is there.
    pub fn read(&self, path: &RepoPath) -> Result<Option<Vec<u8>>> {
        self.refuse_symlinks(path)?;
        match fs::read(path.under(&self.root)) {
            Ok(bytes) => Ok(Some(bytes)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(cause) => Err(Error::io("read", path, &cause)),
        }
    }

    /// Replaces a file, or a symlink itself. Its directory must exist.
    pub fn write(&self, path: &RepoPath, bytes: &[u8]) -> Result<()> {
        self.refuse_symlinks(&path.dir())?;
        self.replace(&path.under(&self.root), bytes).map_err(|cause| Error::io("write", path, &cause))
    }

    /// Removes a file and the directories that this leaves empty, as `git rm` does.
    pub fn remove(&self, path: &RepoPath) -> Result<()> {
        self.refuse_symlinks(&path.dir())?;
        match fs::remove_file(path.under(&self.root)) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                return Err(Error::io("remove", path, &cause));
            }
            _ => {}
        }
        self.remove_empty_dirs(&path.dir());
        Ok(())
    }

    /// Removes `dir` and those above it for as long as they are empty.
    pub fn remove_empty_dirs(&self, dir: &RepoPath) {
        let current = env::current_dir().unwrap_or_default();
        for dir in dir.ancestors().filter(|dir| !dir.is_root()).map(|dir| dir.under(&self.root)) {
            if dir == current || fs::remove_dir(dir).is_err() {
                break;
            }
        }
    }

    /// Whether `dir` is a real directory, reached through no symlink.
    pub fn has_dir(&self, dir: &RepoPath) -> bool {
        dir.under(&self.root).is_dir() && self.refuse_symlinks(dir).is_ok()
    }

    /// Fails if `path`, or a directory above it, is a symlink.
    pub fn refuse_symlinks(&self, path: &RepoPath) -> Result<()> {
        let known = || self.real_dirs.lock().unwrap_or_else(PoisonError::into_inner);
        let unchecked: Vec<RepoPath> =
            path.ancestors().take_while(|part| !part.is_root() && !known().contains(part)).collect();
        match unchecked.iter().find(|part| part.under(&self.root).is_symlink()) {
            None => {
                known().extend(unchecked.into_iter().filter(|part| part != path));
                Ok(())
            }
            Some(link) => Err(Error::new(format!("{link} is a symlink, which pimap never follows"))
                .with_help("replace it with a real file or directory, or make the change by hand")),
        }
    }

    /// Atomically puts `bytes` at any path, keeping the permissions of a file already there.
    pub fn replace(&self, target: &Path, bytes: &[u8]) -> io::Result<()> {
        self.replace_with_permissions(target, bytes, |usual| usual)
    }

    /// Like [`Self::replace`], for content that is too large to hold at once. `write` may be called again.
    pub fn replace_by(&self, target: &Path, write: impl Fn(&fs::File) -> io::Result<()>) -> io::Result<()> {
        self.put(target, write, |usual| usual)
    }

    /// Like [`Self::replace`], with what `permit` makes of the permissions that the file would have.
    pub fn replace_with_permissions(
        &self,
        target: &Path,
        bytes: &[u8],
        permit: impl Fn(fs::Permissions) -> fs::Permissions,
    ) -> io::Result<()> {
        self.put(target, |mut file| file.write_all(bytes), permit)
    }

    fn put(
        &self,
        target: &Path,
        write: impl Fn(&fs::File) -> io::Result<()>,
        permit: impl Fn(fs::Permissions) -> fs::Permissions,
    ) -> io::Result<()> {
        let from = |dir: &Path| {
            let file = temporary_in(dir)?;
            write(file.as_file())?;
            let own = file.as_file().metadata()?.permissions();
            let old = fs::symlink_metadata(target).ok().filter(fs::Metadata::is_file);
            let wanted = permit(old.map_or_else(|| own.clone(), |old| old.permissions()));
            if wanted != own {
                file.as_file().set_permissions(wanted)?;
            }
            file.persist(target).map(drop).map_err(|failure| failure.error)
        };
        // The scratch directory may not exist yet, be read-only or lie on another file system.
        from(&self.scratch)
            .or_else(|_| fs::create_dir_all(&self.scratch).and_then(|()| from(&self.scratch)))
            .or_else(|cause| {
                let beside = target.parent().ok_or(cause)?;
                sweep_beside(beside);
                // Another run's sweep may have taken the first before it was locked.
                from(beside).or_else(|_| from(beside))
            })
    }

    /// Removes what killed runs left in the scratch directory.
    pub fn sweep(&self) {
        for entry in fs::read_dir(&self.scratch).into_iter().flatten().flatten() {
            let age =
                entry.metadata().and_then(|meta| meta.modified()).ok().and_then(|time| time.elapsed().ok());
            if age.is_some_and(|age| age > ABANDONED_AFTER) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// A directory for copies of the user's files, which may not be for others to read.
pub fn create_private_dir(dir: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(dir)
}

fn temporary_in(dir: &Path) -> io::Result<NamedTempFile> {
    // Plain options, so that the umask decides who may read the finished file.
    let file =
        tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(dir, |path| fs::File::create_new(path))?;
    // The lock ends with the process, so it tells a sweep that the file is in use.
    let _ = file.as_file().try_lock();
    Ok(file)
}

/// Removes the temporary files that killed runs left in a directory of the user's.
fn sweep_beside(dir: &Path) {
    for entry in fs::read_dir(dir).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_str().is_some_and(is_temporary)
            && entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_ours && fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Whether a file of this name is a write in progress, or what a kill left of one.
pub fn is_temporary(name: &str) -> bool {
    name.starts_with(TEMPORARY_PREFIX)
}
