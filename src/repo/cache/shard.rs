//! One file of a store.
//!
//! ```text
//! table's length, table's checksum
//! table    each value's key, length and checksum, the least recently used first
//! values
//! ```
//!
//! Only the table of a large file is held in memory. Another run may replace the file at any time, and
//! a value is then missed, because its checksum no longer fits.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Key;
use crate::base::disk::Disk;

/// So much of a file is read at once and kept. That is all of it in most repositories.
const HEAD_BYTES: usize = 32 << 10;
const PREFIX_BYTES: usize = 16;
const ROW_BYTES: usize = 32;
/// The rank of a record that this run has used.
const USED: usize = usize::MAX;

pub struct Shard {
    path: PathBuf,
    /// The first bytes of the file.
    head: Vec<u8>,
    records: FxHashMap<Key, Record>,
    is_changed: bool,
}

struct Record {
    value: Value,
    checksum: u64,
    /// Its place in the file, or [`USED`].
    rank: usize,
}

enum Value {
    New(Vec<u8>),
    Stored(Range<usize>),
}

impl Shard {
    /// A file that is missing or damaged gives an empty shard.
    pub fn load(path: PathBuf) -> Self {
        let head = read(&path, 0..HEAD_BYTES).unwrap_or_default();
        let mut shard = Self { path, head, records: FxHashMap::default(), is_changed: false };
        shard.records = shard.read_table().unwrap_or_default();
        shard
    }

    pub fn contains(&self, key: Key) -> bool {
        self.records.contains_key(&key)
    }

    pub fn get(&mut self, key: Key) -> Option<Vec<u8>> {
        let record = Record { rank: USED, ..self.records.remove(&key)? };
        let bytes = match &record.value {
            Value::New(bytes) => bytes.clone(),
            Value::Stored(range) => self.read_checked(range.clone(), record.checksum)?,
        };
        self.records.insert(key, record);
        Some(bytes)
    }

    pub fn put(&mut self, key: Key, bytes: Vec<u8>) {
        let checksum = xxh3_64(&bytes);
        if let Some(same) = self.records.get_mut(&key).filter(|old| old.checksum == checksum) {
            same.rank = USED;
            return;
        }
        self.records.insert(key, Record { value: Value::New(bytes), checksum, rank: USED });
        self.is_changed = true;
    }

    /// Writes the file if it has new values. It keeps all that this run used, and the most recently
    /// used of the rest up to `capacity`.
    pub fn save(&mut self, disk: &Disk, capacity: usize) -> io::Result<()> {
        if !std::mem::take(&mut self.is_changed) {
            return Ok(());
        }
        let bytes = self.encode(capacity);
        fs::create_dir_all(self.path.parent().unwrap_or(&self.path))?;
        disk.replace(&self.path, &bytes)?;
        // The new values need no longer be held.
        let mut saved = Self::load(self.path.clone());
        for (key, record) in &mut saved.records {
            if self.records.get(key).is_some_and(|old| old.rank == USED) {
                record.rank = USED;
            }
        }
        *self = saved;
        Ok(())
    }

    fn encode(&self, capacity: usize) -> Vec<u8> {
        let mut records: Vec<(&Key, &Record)> = self.records.iter().collect();
        records.sort_by_key(|(key, record)| (record.rank, key.0));
        let unused = records.partition_point(|(_, record)| record.rank != USED);
        let kept = &records[records.len().saturating_sub(capacity).min(unused)..];
        let needs_old = kept.iter().any(|(_, record)| matches!(record.value, Value::Stored(_)));
        let old = if needs_old { fs::read(&self.path).unwrap_or_default() } else { Vec::new() };
        let (mut table, mut values) = (Vec::new(), Vec::new());
        for (key, record) in kept {
            let value = match &record.value {
                Value::New(bytes) => Some(bytes.as_slice()),
                Value::Stored(range) => old.get(range.clone()).filter(|it| xxh3_64(it) == record.checksum),
            };
            let Some(value) = value else { continue };
            table.extend(key.0.to_le_bytes());
            table.extend((value.len() as u64).to_le_bytes());
            table.extend(record.checksum.to_le_bytes());
            values.push(value);
        }
        let prefix = [(table.len() as u64).to_le_bytes(), xxh3_64(&table).to_le_bytes()].concat();
        [vec![prefix.as_slice(), table.as_slice()], values].concat().concat()
    }

    fn read_table(&self) -> Option<FxHashMap<Key, Record>> {
        let [length, checksum] = self.head.get(..PREFIX_BYTES)?.as_chunks().0 else { return None };
        let mut end = PREFIX_BYTES.checked_add(size(*length)?)?;
        let table = self.read_checked(PREFIX_BYTES..end, u64::from_le_bytes(*checksum))?;
        let mut records = FxHashMap::default();
        for (rank, row) in table.as_chunks::<ROW_BYTES>().0.iter().enumerate() {
            let (key, rest) = row.split_first_chunk()?;
            let [length, checksum] = rest.as_chunks().0 else { return None };
            let start = end;
            end = end.checked_add(size(*length)?)?;
            let record =
                Record { value: Value::Stored(start..end), checksum: u64::from_le_bytes(*checksum), rank };
            records.insert(Key(u128::from_le_bytes(*key)), record);
        }
        Some(records)
    }

    fn read_checked(&self, range: Range<usize>, checksum: u64) -> Option<Vec<u8>> {
        let bytes = match self.head.get(range.clone()) {
            Some(held) => held.to_vec(),
            None => read(&self.path, range).ok()?,
        };
        (xxh3_64(&bytes) == checksum).then_some(bytes)
    }
}

fn size(bytes: [u8; 8]) -> Option<usize> {
    usize::try_from(u64::from_le_bytes(bytes)).ok()
}

/// As much of `range` as the file has. A damaged length cannot decide how much memory is asked for.
fn read(path: &Path, range: Range<usize>) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let available = file.metadata()?.len().saturating_sub(range.start as u64);
    let mut bytes = vec![0; range.len().min(usize::try_from(available).unwrap_or(usize::MAX))];
    file.seek(SeekFrom::Start(range.start as u64))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

/// Reads any table. It is given a right checksum, which a fuzzer could not find.
#[cfg(any(test, feature = "fuzz"))]
pub fn fuzz(table: &[u8]) {
    let head = [&(table.len() as u64).to_le_bytes(), &xxh3_64(table).to_le_bytes(), table, table].concat();
    let mut shard = Shard { path: PathBuf::new(), head, records: FxHashMap::default(), is_changed: false };
    shard.records = shard.read_table().unwrap_or_default();
    shard.encode(1);
    for key in shard.records.keys().copied().collect::<Vec<_>>() {
        shard.get(key);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tempfile::TempDir;

    use super::*;

    /// Every third value lies beyond the head of the file.
    fn value(n: u128) -> Vec<u8> {
        vec![n as u8; if n % 3 == 2 { HEAD_BYTES } else { 3 }]
    }

    /// A saved shard with the keys below `count`, which no run has used.
    fn stored(count: u128) -> (TempDir, Shard) {
        let dir = TempDir::new().unwrap();
        let mut shard = Shard::load(dir.path().join("00"));
        (0..count).for_each(|n| shard.put(Key(n), value(n)));
        fs::write(&shard.path, shard.encode(9)).unwrap();
        (dir, Shard::load(shard.path))
    }

    fn kept(shard: &Shard, capacity: usize) -> Vec<u128> {
        fs::write(&shard.path, shard.encode(capacity)).unwrap();
        let mut saved = Shard::load(shard.path.clone());
        (0..9).filter(|&n| saved.get(Key(n)) == Some(value(n))).collect()
    }

    #[test]
    fn a_full_shard_drops_its_oldest_unused_records() {
        let (_dir, mut shard) = stored(4);
        shard.get(Key(0));
        assert_eq!(kept(&shard, 2), [0, 3]);
        let (_dir, mut shard) = stored(3);
        shard.get(Key(2));
        shard.put(Key(5), value(5));
        assert_eq!(kept(&shard, 1), [2, 5]);
    }

    #[test]
    fn a_value_is_missed_if_another_run_has_moved_it() {
        let (_dir, mut shard) = stored(6);
        let mut other = Shard::load(shard.path.clone());
        other.get(Key(0));
        kept(&other, 3);
        assert_eq!((shard.get(Key(1)), shard.get(Key(5))), (Some(value(1)), None));
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn damage_is_never_read_as_data(at in 0..400usize, bit in 0..8u8, is_cut in any::<bool>()) {
            let (_dir, shard) = stored(5);
            let mut bytes = fs::read(&shard.path).unwrap();
            if is_cut { bytes.truncate(at) } else { bytes[at] ^= 1 << bit }
            fs::write(&shard.path, bytes).unwrap();
            let mut damaged = Shard::load(shard.path);
            let read: Vec<_> = (0..5).filter_map(|n| Some((n, damaged.get(Key(n))?))).collect();
            prop_assert!(read.len() < 5 && read.iter().all(|(n, bytes)| *bytes == value(*n)));
        }
    }
}
