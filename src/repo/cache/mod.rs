//! Values remembered by the IDs of their inputs.
//!
//! The cache may be shared, deleted or corrupted at any moment with no effect but time, so no
//! failure here is an error. A store is 256 `shard`s, each a file that is replaced whole: one new
//! value rewrites one of them, and a run reads only the values that it asks for. What is too large for
//! that is a `list`.

mod list;
mod packed;
mod shard;

use std::marker::PhantomData;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, io};

pub use list::ListFile;
pub use packed::{Bytes, Packed};
use serde::Serialize;
use serde::de::DeserializeOwned;
use shard::Shard;
use xxhash_rust::xxh3::Xxh3;

use crate::base::error::{Error, Result};
use crate::repo::git::Repo;

/// Changes with the extractors and the grammars.
pub const EXTRACTOR_ID: &str = env!("PIMAP_EXTRACTOR_ID");
/// Changes with any of pimap's code.
pub const BUILD_ID: &str = env!("PIMAP_BUILD_ID");

const SHARDS: usize = 256;
/// A store keeps about this many values for each one in use, for other branches and worktrees.
const SPARE_FACTOR: usize = 3;
const MIN_SHARD_CAPACITY: usize = 16;
/// A long run saves this often, unless that would take more than a twentieth of its time.
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(5);
const WORK_PER_SAVE: u32 = 20;
/// It also saves when it holds this much that is new.
const MAX_UNSAVED_BYTES: usize = 48 << 20;

/// A digest of everything that a value depends on, the code that computes it included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(u128);

impl Key {
    pub fn new(inputs: &[&[u8]]) -> Self {
        let mut hasher = Xxh3::new();
        for input in inputs {
            hasher.update(&(input.len() as u64).to_le_bytes());
            hasher.update(input);
        }
        Self(hasher.digest128())
    }

    /// Half of it, which is enough to tell the files of one repository apart.
    pub fn short(self) -> u64 {
        self.0 as u64
    }
}

/// One kind of value. New values are written when the store is dropped.
pub struct Store<'r, T> {
    repo: &'r Repo,
    dir: PathBuf,
    shard_capacity: usize,
    clone_key: Key,
    shards: Vec<Mutex<Option<Shard>>>,
    next_save: Mutex<Instant>,
    unsaved_bytes: AtomicUsize,
    value: PhantomData<fn() -> T>,
}

impl<'r, T> Store<'r, T> {
    /// `working_set` is about how many values one version of the repository needs.
    pub fn open(repo: &'r Repo, name: &str, working_set: usize) -> Self {
        Self {
            repo,
            dir: directory(repo).join(name),
            shard_capacity: (working_set * SPARE_FACTOR / SHARDS).max(MIN_SHARD_CAPACITY),
            clone_key: clone_key(repo),
            shards: (0..SHARDS).map(|_| Mutex::default()).collect(),
            next_save: Mutex::new(Instant::now() + CHECKPOINT_INTERVAL),
            unsaved_bytes: AtomicUsize::new(0),
            value: PhantomData,
        }
    }

    pub fn contains(&self, key: Key) -> bool {
        let key = self.full(key);
        self.with_shard(key, |shard| shard.contains(key))
    }

    /// Writes the new values now and then, so that a long run can be interrupted and needs little memory.
    pub fn checkpoint(&self) {
        let Ok(mut next_save) = self.next_save.try_lock() else { return };
        let start = Instant::now();
        if start > *next_save || self.unsaved_bytes.load(Ordering::Relaxed) > MAX_UNSAVED_BYTES {
            let _ = self.save();
            *next_save = Instant::now() + CHECKPOINT_INTERVAL.max(start.elapsed() * WORK_PER_SAVE);
        }
    }

    fn full(&self, key: Key) -> Key {
        Key(key.0 ^ self.clone_key.0)
    }

    fn with_shard<R>(&self, key: Key, work: impl FnOnce(&mut Shard) -> R) -> R {
        let number = (key.0 % SHARDS as u128) as usize;
        work(self.lock(number).get_or_insert_with(|| Shard::load(self.dir.join(format!("{number:02x}")))))
    }

    fn lock(&self, number: usize) -> MutexGuard<'_, Option<Shard>> {
        self.shards[number].lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn save(&self) -> io::Result<()> {
        self.unsaved_bytes.store(0, Ordering::Relaxed);
        for number in 0..SHARDS {
            if let Some(shard) = self.lock(number).as_mut() {
                shard.save(self.repo.disk(), self.shard_capacity)?;
            }
        }
        Ok(())
    }
}

impl<T: Serialize + DeserializeOwned> Store<'_, T> {
    pub fn get(&self, key: Key) -> Option<T> {
        let key = self.full(key);
        postcard::from_bytes(&self.with_shard(key, |shard| shard.get(key))?).ok()
    }

    pub fn put(&self, key: Key, value: &T) {
        let Ok(bytes) = postcard::to_stdvec(value) else { return };
        let key = self.full(key);
        self.unsaved_bytes.fetch_add(bytes.len(), Ordering::Relaxed);
        self.with_shard(key, |shard| shard.put(key, bytes));
    }
}

impl<T> Drop for Store<'_, T> {
    fn drop(&mut self) {
        let _ = self.save();
    }
}

/// Part of every key. `.git/info/attributes` decides what may be read, and no object ID covers it.
fn clone_key(repo: &Repo) -> Key {
    Key::new(&[repo.local_attributes().as_bytes()])
}

#[cfg(any(test, feature = "fuzz"))]
pub fn fuzz(bytes: &[u8]) {
    shard::fuzz(bytes);
    list::fuzz(bytes);
}

/// Removes every store.
pub fn clear(repo: &Repo) -> Result<()> {
    let dir = directory(repo);
    match fs::remove_dir_all(&dir) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
            Err(Error::io("remove", dir.display(), &cause))
        }
        _ => Ok(()),
    }
}

/// Where the cache is. Anything in it may vanish at any moment.
pub fn directory(repo: &Repo) -> PathBuf {
    repo.state_dir().join("cache")
}
