//! A value too large for a store: a head and a long list, in a file of their own.
//!
//! The file is a row of frames, each a length, a checksum and that many bytes. The first holds the head.
//! Only a few frames are in memory at a time, so reading or writing costs little more than the list does.

use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64;

use super::Key;
use crate::repo::git::Repo;

const ITEMS_A_FRAME: usize = 64;
const FRAMES_AT_ONCE: usize = 16;

pub struct ListFile<'r> {
    repo: &'r Repo,
    path: PathBuf,
}

impl<'r> ListFile<'r> {
    pub fn new(repo: &'r Repo, kind: &str, key: Key) -> Self {
        let name = format!("{:032x}", key.0 ^ super::clone_key(repo).0);
        Self { repo, path: super::directory(repo).join(kind).join(name) }
    }

    /// `None` if the file is missing or damaged, or another build of pimap wrote it.
    pub fn load<H: DeserializeOwned, T: DeserializeOwned + Send>(&self) -> Option<(H, Vec<T>)> {
        read(BufReader::new(File::open(&self.path).ok()?))
    }

    /// A cache that cannot be written costs only time, so no failure is reported.
    pub fn save<H: Serialize, T: Serialize + Sync>(&self, head: &H, items: &[T]) {
        let _ = fs::create_dir_all(self.path.parent().unwrap_or(&self.path));
        let _ = self.repo.disk().replace_by(&self.path, |file| write(BufWriter::new(file), head, items));
    }
}

fn read<H: DeserializeOwned, T: DeserializeOwned + Send>(mut input: impl Read) -> Option<(H, Vec<T>)> {
    let first = Frame::read(&mut input)?;
    let ((build, count), head): ((String, usize), &[u8]) =
        postcard::take_from_bytes(first.checked()?).ok()?;
    if build != super::BUILD_ID {
        return None;
    }
    let mut items = Vec::new();
    while items.len() < count {
        let frames: Vec<Frame> = (0..FRAMES_AT_ONCE).map_while(|_| Frame::read(&mut input)).collect();
        let decode = |frame: &Frame| postcard::from_bytes::<Vec<T>>(frame.checked()?).ok();
        let parts: Vec<Vec<T>> = frames.par_iter().map(decode).collect::<Option<_>>()?;
        if parts.is_empty() {
            return None;
        }
        items.extend(parts.into_iter().flatten());
    }
    Some((postcard::from_bytes(head).ok()?, items))
}

fn write<H: Serialize, T: Serialize + Sync>(mut output: impl Write, head: &H, items: &[T]) -> io::Result<()> {
    Frame::of(&((super::BUILD_ID, items.len()), head))?.write(&mut output)?;
    for batch in items.chunks(ITEMS_A_FRAME * FRAMES_AT_ONCE) {
        let frames: Vec<Frame> = batch.par_chunks(ITEMS_A_FRAME).map(Frame::of).collect::<io::Result<_>>()?;
        frames.iter().try_for_each(|frame| frame.write(&mut output))?;
    }
    output.flush()
}

struct Frame {
    bytes: Vec<u8>,
    checksum: u64,
}

impl Frame {
    fn of(value: &(impl Serialize + ?Sized)) -> io::Result<Self> {
        let bytes = postcard::to_stdvec(value).map_err(io::Error::other)?;
        Ok(Self { checksum: xxh3_64(&bytes), bytes })
    }

    fn read(input: &mut impl Read) -> Option<Self> {
        let mut numbers = [[0; 8]; 2];
        input.read_exact(numbers.as_flattened_mut()).ok()?;
        let [length, checksum] = numbers.map(u64::from_le_bytes);
        // A damaged length must not decide how much memory is asked for.
        let mut bytes = Vec::with_capacity(length.min(1 << 20) as usize);
        input.take(length).read_to_end(&mut bytes).ok()?;
        Some(Self { bytes, checksum })
    }

    fn write(&self, output: &mut impl Write) -> io::Result<()> {
        output.write_all([self.bytes.len() as u64, self.checksum].map(u64::to_le_bytes).as_flattened())?;
        output.write_all(&self.bytes)
    }

    fn checked(&self) -> Option<&[u8]> {
        (xxh3_64(&self.bytes) == self.checksum).then_some(&self.bytes)
    }
}

/// Any bytes may follow a good head.
#[cfg(any(test, feature = "fuzz"))]
pub fn fuzz(rest: &[u8]) {
    let mut bytes = Vec::new();
    let _ = Frame::of(&(super::BUILD_ID, 3_usize)).and_then(|frame| frame.write(&mut bytes));
    read::<(), String>([&bytes, rest].concat().as_slice());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_comes_back_whole_or_not_at_all() {
        let items: Vec<u32> = (0..2 * ITEMS_A_FRAME * FRAMES_AT_ONCE + 1).map(|n| n as u32).collect();
        let mut bytes = Vec::new();
        write(&mut bytes, &"head", &items).unwrap();
        assert_eq!(read(bytes.as_slice()), Some(("head".to_owned(), items)));
        for at in (0..bytes.len()).step_by(37) {
            assert_eq!(read::<String, u32>(&bytes[..at]), None, "cut at {at}");
            let mut damaged = bytes.clone();
            damaged[at] ^= 0x40;
            assert!(
                read::<String, u32>(damaged.as_slice()).is_none_or(|(_, it)| it.iter().copied().eq(0..2049))
            );
        }
    }
}
