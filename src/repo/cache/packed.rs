//! Values that cost one copy to take from the cache, because they are decoded only when they are read.

use std::fmt;
use std::ops::Deref;
use std::sync::OnceLock;

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A list that stays encoded until something reads it.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Packed<T> {
    length: usize,
    bytes: Bytes,
    #[serde(skip)]
    items: OnceLock<Vec<T>>,
}

impl<T> Packed<T> {
    pub fn len(&self) -> usize {
        self.length
    }

    /// The encoding, in which each string of each item stands as it is. To search it for a name is much
    /// cheaper than to decode it.
    pub fn encoded(&self) -> &[u8] {
        &self.bytes.0
    }
}

impl<T: DeserializeOwned> Packed<T> {
    /// The items, for one who reads many lists once and so should not keep them all.
    pub fn decode(&self) -> Vec<T> {
        postcard::from_bytes(&self.bytes.0).unwrap_or_default()
    }
}

impl<T> Default for Packed<T> {
    fn default() -> Self {
        Self { length: 0, bytes: Bytes::default(), items: OnceLock::new() }
    }
}

impl<T: Serialize> From<&[T]> for Packed<T> {
    fn from(items: &[T]) -> Self {
        let mut bytes = postcard::to_stdvec(items).unwrap_or_default();
        bytes.shrink_to_fit();
        Self { length: items.len(), bytes: Bytes(bytes), items: OnceLock::new() }
    }
}

impl<T: DeserializeOwned> Deref for Packed<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        self.items.get_or_init(|| self.decode())
    }
}

impl<'a, T: DeserializeOwned> IntoIterator for &'a Packed<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// serde would read a plain `Vec<u8>` one byte at a time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Self::default())
    }
}

impl de::Visitor<'_> for Bytes {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("bytes")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(bytes.to_vec()))
    }
}
