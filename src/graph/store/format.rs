//! A snapshot as JSON Lines: a header that describes the file, then one record a line.

use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::records::{StoredFile, StoredPackage};
use super::{name_of, validate};
use crate::base::error::{Error, Result};
use crate::base::{stored, text};
use crate::graph::records::{Conflict, Directory, Graph, Origin, OwnerRule, Tombstone};
use crate::graph::scan::RETENTION;
use crate::repo::config::authority::Authority;

const SCHEMA: &str = "urn:forgeway:repository-asset-snapshot:v1";
/// The first number rises only when an older release would misread the records.
const SCHEMA_VERSION: &str = "1.1";

/// A snapshot that lacks any of these is refused.
#[derive(Serialize, Deserialize)]
struct Header {
    schema: String,
    schema_version: String,
    producer: String,
    validator: String,
    drift_policy: String,
    retirement_rule: String,
    layout: String,
    basis: Origin,
    /// Of the lines that follow, each with its line feed.
    sha256: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Record {
    File(StoredFile),
    Dir(Directory),
    Package(StoredPackage),
    Authority(Authority),
    OwnerRule(OwnerRule),
    Conflict(Conflict),
    Tombstone(Tombstone),
}

/// Why a file is not accepted.
pub enum Fault {
    Incompatible(String),
    Damaged(String),
}

pub fn write(graph: &Graph) -> Result<String> {
    let failed = |cause: serde_json::Error| Error::new(format!("cannot write JSON: {cause}"));
    let sections = [
        lines("file", &graph.files.par_iter().map(StoredFile::from).collect::<Vec<_>>()),
        lines("dir", &graph.dirs),
        lines("package", &graph.packages.iter().map(StoredPackage::from).collect::<Vec<_>>()),
        lines("authority", &graph.authorities),
        lines("owner_rule", &graph.owner_rules),
        lines("conflict", &graph.conflicts),
        lines("tombstone", &graph.tombstones),
    ];
    let body: String = sections.into_iter().collect::<Result<_, _>>().map_err(failed)?;
    let header = Header {
        schema: SCHEMA.into(),
        schema_version: SCHEMA_VERSION.into(),
        producer: concat!("pimap ", env!("CARGO_PKG_VERSION")).into(),
        validator: "pimap query coverage --snapshot ID".into(),
        drift_policy: "Never refreshed. Answers are labelled stale once the source tree differs.".into(),
        retirement_rule: RETENTION.into(),
        layout: "One record a line. An edge names a file by its place among the file records, \
                 and a symbol by that and its place in the file, both from 0."
            .into(),
        basis: graph.origin.clone(),
        sha256: text::sha256(body.as_bytes()),
    };
    Ok(format!("{}\n{body}", serde_json::to_string(&header).map_err(failed)?))
}

fn lines<T: Serialize + Sync>(tag: &str, records: &[T]) -> serde_json::Result<String> {
    records
        .par_iter()
        .map(|record| Ok(format!("{{\"{tag}\":{}}}\n", serde_json::to_string(record)?)))
        .collect()
}

/// `name` is what the store calls the snapshot.
pub fn read(bytes: &[u8], name: &str) -> Result<Graph, Fault> {
    let text = stored::decode(bytes).ok_or_else(|| Fault::Damaged("it is not text".into()))?;
    let (first, body) = text.split_once('\n').unwrap_or((&text, ""));
    let header = read_header(first)?;
    if header.sha256 != text::sha256(body.as_bytes()) {
        return Err(Fault::Damaged("its records do not match their digest".into()));
    }
    if name_of(&header.basis.id) != name {
        return Err(Fault::Damaged(format!("it holds {}", text::one_line(&header.basis.id))));
    }
    read_records(header.basis, body)
}

fn read_records(origin: Origin, body: &str) -> Result<Graph, Fault> {
    let records: Result<Vec<Record>, _> = body.par_lines().map(serde_json::from_str).collect();
    let mut graph = Graph { origin, ..Graph::default() };
    for record in
        records.map_err(|cause| Fault::Incompatible(format!("a record is unknown here: {cause}")))?
    {
        match record {
            Record::File(file) => graph.files.push(file.into()),
            Record::Dir(dir) => graph.dirs.push(dir),
            Record::Package(package) => graph.packages.push(package.into()),
            Record::Authority(authority) => graph.authorities.push(authority),
            Record::OwnerRule(rule) => graph.owner_rules.push(rule),
            Record::Conflict(conflict) => graph.conflicts.push(conflict),
            Record::Tombstone(tombstone) => graph.tombstones.push(tombstone),
        }
    }
    validate::issues(&graph).into_iter().next().map_or(Ok(graph), |issue| Err(Fault::Damaged(issue.message)))
}

fn read_header(line: &str) -> Result<Header, Fault> {
    let header: Value = serde_json::from_str(line).map_err(|_| Fault::Damaged("it has no header".into()))?;
    let major = |version: &str| version.split('.').next().map(str::to_owned);
    if header["schema"] != SCHEMA
        || header["schema_version"].as_str().and_then(major) != major(SCHEMA_VERSION)
    {
        return Err(Fault::Incompatible(format!(
            "it is {} version {}",
            header["schema"], header["schema_version"]
        )));
    }
    serde_json::from_value(header)
        .map_err(|cause| Fault::Incompatible(format!("its header is incomplete: {cause}")))
}

impl Fault {
    pub fn into_error(self, path: &Path) -> Error {
        let path = path.display();
        match self {
            Self::Incompatible(why) => Error::new(format!(
                "CAPABILITY_MISSING: repository.asset.query 1.0.0 reads {SCHEMA} version 1, and not {path}: {}",
                text::one_line(&why)
            ))
            .with_help("upgrade pimap, or store a new snapshot with `pimap scan`"),
            Self::Damaged(why) => Error::new(format!("the snapshot {path} is damaged: {why}"))
                .with_help("restore it from a copy, or store a new one with `pimap scan`"),
        }
    }
}

/// Reads any bytes as a header, and as records. Records that are accepted must be safe to walk.
#[cfg(any(test, feature = "fuzz"))]
pub fn fuzz(bytes: &[u8]) {
    use crate::graph::records::Endpoint;
    use crate::graph::walk::{Inbound, Matches, Subject};

    let _ = read(bytes, "");
    let text = String::from_utf8_lossy(bytes);
    let origin = Origin { id: "scan:0".into(), tree: "0".into(), ..Origin::default() };
    let Ok(graph) = read_records(origin, text.split_once('\n').unwrap_or_default().1) else { return };
    let inbound = Inbound::new(&graph);
    for (id, file) in graph.files.iter().enumerate() {
        let symbols = (0..file.symbols.len()).map(|at| Endpoint::Symbol(id, at));
        inbound.uses(&Subject::new(&graph, symbols), Matches::OfFilesToo, 1);
    }
    assert!(write(&graph).is_ok());
}
