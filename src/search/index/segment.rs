//! The inverted index of up to a few thousand documents, as one file that never changes.
//!
//! ```text
//! header's length, header's checksum
//! header   each document's key and profile; each block's length and checksum
//! blocks   lists in the order of their terms: term, aspect, then each document and its count
//! ```
//!
//! A term is a hash, so its value says which block holds it, and a search reads only those blocks.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::document::{ASPECTS, Document, Profile};
use crate::search::bag::Bag;
use crate::search::terms::Term;

/// This bounds the memory of a first run, and the work that an interrupted one loses.
pub const MAX_DOCUMENTS: usize = 4096;
const POSTINGS_PER_BLOCK: usize = 512;
const PREFIX_BYTES: usize = 16;

/// A document's terms with their counts, for each aspect.
type Counts = [Vec<(Term, u8)>; ASPECTS];

pub struct Segment {
    /// Each document's key and profile. A document's place here is its number.
    pub documents: Vec<(u64, Profile)>,
    /// Where each block lies, and its checksum.
    blocks: Vec<(Range<u64>, u64)>,
    storage: Storage,
}

enum Storage {
    Memory(Vec<u8>),
    /// It stays open, so another run may remove it at any time.
    Disk(Mutex<File>),
}

#[derive(Serialize, Deserialize)]
struct Header {
    documents: Vec<(u64, Profile)>,
    blocks: Vec<(u32, u64)>,
}

/// A document has a term so many times in one aspect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Posting {
    pub term: Term,
    pub aspect: u8,
    pub document: u16,
    pub count: u8,
}

impl Segment {
    /// Inverts at most [`MAX_DOCUMENTS`] documents, each given with its key.
    pub fn new(documents: Vec<(u64, Document)>) -> Self {
        let profiles: Vec<_> = documents.iter().map(|(key, document)| (*key, document.profile())).collect();
        let postings = invert(documents);
        let mut blocks = vec![Vec::new(); postings.len() / POSTINGS_PER_BLOCK + 1];
        for list in postings.chunk_by(|a, b| (a.term, a.aspect) == (b.term, b.aspect)) {
            let number = block_of(list[0].term, blocks.len());
            write_list(&mut blocks[number], list);
        }
        let header = Header {
            documents: profiles,
            blocks: blocks.iter().map(|block| (block.len() as u32, xxh3_64(block))).collect(),
        };
        let encoded = postcard::to_stdvec(&header).unwrap_or_default();
        let mut bytes = [(encoded.len() as u64).to_le_bytes(), xxh3_64(&encoded).to_le_bytes()].concat();
        bytes.extend(&encoded);
        blocks.iter().for_each(|block| bytes.extend(block));
        Self::assemble(header, encoded.len() as u64, Storage::Memory(bytes))
    }

    /// `None` if the file is gone or its header is damaged.
    pub fn open(path: &Path) -> Option<Self> {
        Self::load(Storage::Disk(Mutex::new(File::open(path).ok()?)))
    }

    fn load(storage: Storage) -> Option<Self> {
        let prefix = storage.read(0..PREFIX_BYTES as u64)?;
        let [length, checksum] = prefix.as_chunks().0 else { return None };
        let (length, start) = (u64::from_le_bytes(*length), PREFIX_BYTES as u64);
        let encoded =
            storage.read_checked(start..start.checked_add(length)?, u64::from_le_bytes(*checksum))?;
        Some(Self::assemble(postcard::from_bytes(&encoded).ok()?, length, storage))
    }

    fn assemble(header: Header, header_length: u64, storage: Storage) -> Self {
        let mut end = PREFIX_BYTES as u64 + header_length;
        let mut blocks = Vec::with_capacity(header.blocks.len());
        for (length, checksum) in header.blocks {
            blocks.push((end..end + u64::from(length), checksum));
            end += u64::from(length);
        }
        Self { documents: header.documents, blocks, storage }
    }

    /// The whole file, if it was made in this run.
    pub fn bytes(&self) -> Option<&[u8]> {
        match &self.storage {
            Storage::Memory(bytes) => Some(bytes),
            Storage::Disk(_) => None,
        }
    }

    /// The postings of `terms`, which are sorted. `None` if a block that they need is damaged.
    pub fn postings(&self, terms: &[Term]) -> Option<Vec<Posting>> {
        let block = |term: &Term| block_of(*term, self.blocks.len());
        let mut postings = Vec::new();
        for terms in terms.chunk_by(|a, b| block(a) == block(b)) {
            self.read_block(block(&terms[0]), |term| terms.binary_search(&term).is_ok(), &mut postings)?;
        }
        Some(postings)
    }

    /// The documents that it was made from. `None` if any block is damaged.
    pub fn take_apart(&self) -> Option<Vec<(u64, Document)>> {
        let mut counts = vec![Counts::default(); self.documents.len()];
        let mut postings = Vec::new();
        for number in 0..self.blocks.len() {
            self.read_block(number, |_| true, &mut postings)?;
            for it in postings.drain(..) {
                counts[usize::from(it.document)][usize::from(it.aspect)].push((it.term, it.count));
            }
        }
        let document = |(&(key, profile), counts): (&(u64, Profile), Counts)| {
            let bags = std::array::from_fn(|aspect| Bag::new(profile.lengths[aspect], &counts[aspect]));
            (key, Document { bags, generated: profile.generated })
        };
        Some(self.documents.iter().zip(counts).map(document).collect())
    }

    fn read_block(
        &self,
        number: usize,
        is_wanted: impl Fn(Term) -> bool,
        out: &mut Vec<Posting>,
    ) -> Option<()> {
        let (range, checksum) = self.blocks.get(number)?;
        let block = self.storage.read_checked(range.clone(), *checksum)?;
        let mut rest = block.as_slice();
        while let Some((&[a, b, c, d, aspect, low, high], tail)) = rest.split_first_chunk() {
            let (term, length) = (Term::from_le_bytes([a, b, c, d]), u16::from_le_bytes([low, high]));
            let (list, tail) = tail.split_at_checked(usize::from(length) * 3)?;
            rest = tail;
            if !is_wanted(term) {
                continue;
            }
            for &[low, high, count] in list.as_chunks().0 {
                let document = u16::from_le_bytes([low, high]);
                if usize::from(document) >= self.documents.len() || usize::from(aspect) >= ASPECTS {
                    return None;
                }
                out.push(Posting { term, aspect, document, count });
            }
        }
        Some(())
    }
}

impl Storage {
    fn read(&self, range: Range<u64>) -> Option<Vec<u8>> {
        /// A damaged length must not decide how much memory is asked for.
        const MAX_RESERVED: usize = 1 << 20;
        let (start, end) = (usize::try_from(range.start).ok()?, usize::try_from(range.end).ok()?);
        match self {
            Self::Memory(bytes) => bytes.get(start..end).map(<[u8]>::to_vec),
            Self::Disk(file) => {
                let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
                let mut bytes = Vec::with_capacity((end - start).min(MAX_RESERVED));
                file.seek(SeekFrom::Start(range.start)).ok()?;
                file.by_ref().take(range.end - range.start).read_to_end(&mut bytes).ok()?;
                Some(bytes)
            }
        }
    }

    fn read_checked(&self, range: Range<u64>, checksum: u64) -> Option<Vec<u8>> {
        self.read(range).filter(|bytes| xxh3_64(bytes) == checksum)
    }
}

fn invert(documents: Vec<(u64, Document)>) -> Vec<Posting> {
    let bags = documents.iter().flat_map(|(_, document)| &document.bags);
    let mut postings = Vec::with_capacity(bags.map(|bag| bag.counts().len()).sum());
    for (document, (_, Document { bags, .. })) in (0..).zip(documents) {
        for (aspect, bag) in (0..).zip(bags) {
            postings.extend(bag.counts().map(|(term, count)| Posting { term, aspect, document, count }));
        }
    }
    postings.par_sort_unstable_by_key(|it| {
        u64::from(it.term) << 32 | u64::from(it.aspect) << 16 | u64::from(it.document)
    });
    postings
}

fn write_list(block: &mut Vec<u8>, list: &[Posting]) {
    block.extend(list[0].term.to_le_bytes());
    block.push(list[0].aspect);
    block.extend((list.len() as u16).to_le_bytes());
    for posting in list {
        block.extend(posting.document.to_le_bytes());
        block.push(posting.count);
    }
}

/// Blocks divide the range of terms evenly, so sorted terms are in sorted blocks.
fn block_of(term: Term, blocks: usize) -> usize {
    ((u64::from(term) * blocks as u64) >> Term::BITS) as usize
}

/// Reads any bytes as a header, and as a block. They get right checksums, which a fuzzer could not find.
#[cfg(any(test, feature = "fuzz"))]
pub fn fuzz(bytes: &[u8]) {
    let file = [&(bytes.len() as u64).to_le_bytes(), &xxh3_64(bytes).to_le_bytes(), bytes].concat();
    let with_block = Segment {
        documents: vec![Default::default(); 3],
        blocks: vec![(0..bytes.len() as u64, xxh3_64(bytes))],
        storage: Storage::Memory(bytes.to_vec()),
    };
    for segment in Segment::load(Storage::Memory(file)).into_iter().chain([with_block]) {
        segment.postings(&[0, Term::MAX]);
        segment.take_apart();
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn documents() -> impl Strategy<Value = Vec<(u64, Document)>> {
        let term = (0..300u32).prop_map(|n| n.wrapping_mul(0x9e37_79b9));
        let bag = prop::collection::vec(term, 0..60).prop_map(Bag::from_iter);
        let document = (prop::array::uniform(bag), any::<bool>());
        let document = document.prop_map(|(bags, generated)| Document { bags, generated });
        prop::collection::vec((any::<u64>(), document), 0..8)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn a_segment_gives_back_what_it_was_made_from(documents in documents()) {
            let bytes = Segment::new(documents.clone()).bytes().unwrap().to_vec();
            let segment = Segment::load(Storage::Memory(bytes)).unwrap();
            prop_assert_eq!(segment.take_apart().unwrap(), documents.clone());
            let mut expected = invert(documents);
            expected.retain(|posting| posting.term % 3 == 0);
            let mut terms: Vec<Term> = expected.iter().map(|posting| posting.term).collect();
            terms.dedup();
            prop_assert_eq!(segment.postings(&terms).unwrap(), expected);
        }

        #[test]
        fn damage_is_never_read_as_data(documents in documents(), at in any::<prop::sample::Index>(), bit in 0..8u8) {
            let read = |bytes: &[u8]| Segment::load(Storage::Memory(bytes.to_vec()))?.take_apart();
            let mut bytes = Segment::new(documents).bytes().unwrap().to_vec();
            let at = at.index(bytes.len());
            prop_assert!(read(&bytes[..at]).is_none());
            bytes[at] ^= 1 << bit;
            prop_assert!(read(&bytes).is_none());
        }
    }
}
