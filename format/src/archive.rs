//! A snapshot as one file: a tar with the manifest first, compressed as its name says.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tar::EntryType;

use crate::digest::Digests;
use crate::manifest::{BLOBS_DIR, BlobEntry, MANIFEST_FILE};
use crate::store::check_type;
use crate::{Error, Manifest, Result, Store, files};

const ZSTD_LEVEL: i32 = 9;
/// Far above that of any shop, and low enough to read into memory.
const MAX_MANIFEST_SIZE: u64 = 64 << 20;

/// How an archive is packed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Compression {
    Zstd,
    Gzip,
    None,
}

impl Compression {
    fn from_name(path: &Path) -> Result<Self> {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("zst" | "tzst") => Ok(Self::Zstd),
            Some("gz" | "tgz") => Ok(Self::Gzip),
            Some("tar") => Ok(Self::None),
            _ => Err(Error::ArchiveName(path.to_owned())),
        }
    }

    fn from_head(head: &[u8]) -> Self {
        match head {
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Self::Zstd,
            [0x1f, 0x8b, ..] => Self::Gzip,
            _ => Self::None,
        }
    }
}

/// Fails if [`save`] would refuse to write `archive`. It replaces only an archive or an empty file.
pub fn check_destination(archive: &Path) -> Result<()> {
    Compression::from_name(archive)?;
    files::refuse_project_links(archive)?;
    check_type(archive, fs::Metadata::is_file)?;
    if !archive.metadata().is_ok_and(|found| found.len() > 0) {
        return Ok(());
    }
    match manifest(archive) {
        Ok(_) | Err(Error::NewerFormat { .. }) => Ok(()),
        Err(error @ Error::Read { .. }) => Err(error),
        Err(_) => Err(Error::Foreign(archive.to_owned())),
    }
}

/// Packs the snapshot at `dir`. The file appears whole or not at all, and equal snapshots give
/// equal bytes.
pub fn save(dir: &Path, archive: &Path) -> Result<Manifest> {
    check_destination(archive)?;
    let compression = Compression::from_name(archive)?;
    let manifest_bytes = Manifest::read_bytes(dir)?;
    let manifest = Manifest::parse(&manifest_bytes, &dir.join(MANIFEST_FILE))?;
    manifest.blobs().try_for_each(|blob| blob.check(dir))?;

    let pack = |out: &mut dyn Write| {
        let mut tar = tar::Builder::new(out);
        append(&mut tar, MANIFEST_FILE, manifest_bytes.len() as u64, manifest_bytes.as_slice())?;
        for (name, blob) in manifest.distinct_blobs() {
            append(
                &mut tar,
                &format!("{BLOBS_DIR}/{name}"),
                blob.size,
                File::open(blob.path(dir))?,
            )?;
        }
        tar.finish()
    };
    files::replace(archive, |file| {
        let mut out = BufWriter::new(file);
        match compression {
            Compression::Zstd => {
                let mut encoder = zstd::Encoder::new(&mut out, ZSTD_LEVEL)?;
                encoder.include_checksum(true)?;
                pack(&mut encoder)?;
                encoder.finish()?;
            }
            Compression::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(&mut out, Default::default());
                pack(&mut encoder)?;
                encoder.finish()?;
            }
            Compression::None => pack(&mut out)?,
        }
        out.flush()
    })?;
    Ok(manifest)
}

fn append(
    tar: &mut tar::Builder<impl Write>,
    name: &str,
    size: u64,
    data: impl Read,
) -> io::Result<()> {
    let mut header = tar::Header::new_ustar();
    header.set_entry_type(EntryType::Regular);
    header.set_size(size);
    header.set_mode(0o644);
    header.set_uid(0);
    header.set_gid(0);
    header.set_mtime(0);
    tar.append_data(&mut header, name, data)
}

/// Reads no further than the manifest.
pub fn manifest(archive: &Path) -> Result<Manifest> {
    let mut tar = open(archive)?;
    let mut entries = entries(archive, &mut tar)?;
    Ok(read_manifest(archive, &mut entries)?.0)
}

/// Refuses whatever [`load`] refuses, and writes nothing.
pub fn verify(archive: &Path) -> Result<Manifest> {
    Ok(read(archive, None)?.manifest)
}

/// Makes the archive's snapshot the one in `store`.
pub fn load(archive: &Path, store: &Store) -> Result<Manifest> {
    let contents = land(archive, store)?;
    store.publish_bytes(&contents.manifest, &contents.manifest_bytes)?;
    Ok(contents.manifest)
}

/// Puts the archive's blobs in `store`, for a build to start from, and publishes nothing.
pub fn unpack(archive: &Path, store: &Store) -> Result<Manifest> {
    Ok(land(archive, store)?.manifest)
}

fn land(archive: &Path, store: &Store) -> Result<Contents> {
    let contents = read(archive, Some(store))?;
    contents.drafts.iter().try_for_each(|(draft, blob)| store.land(draft, blob))?;
    Ok(contents)
}

struct Contents {
    manifest: Manifest,
    manifest_bytes: Vec<u8>,
    drafts: Vec<(PathBuf, BlobEntry)>,
}

/// Checks every entry against the manifest, and copies the blobs to drafts if there is a store.
/// An entry's own name never becomes a path.
fn read(archive: &Path, store: Option<&Store>) -> Result<Contents> {
    let refuse = |cause: String| Error::BadArchive { path: archive.to_owned(), cause };
    let mut tar = open(archive)?;
    let mut entries = entries(archive, &mut tar)?;
    let (manifest, manifest_bytes) = read_manifest(archive, &mut entries)?;
    let mut awaited: BTreeMap<String, Vec<&BlobEntry>> = BTreeMap::new();
    for blob in manifest.blobs() {
        awaited.entry(format!("{BLOBS_DIR}/{}", blob.sha256)).or_default().push(blob);
    }

    let mut drafts = Vec::new();
    while let Some((name, mut entry)) = next_file(archive, &mut entries)? {
        let Some(uses) = awaited.remove(&name) else {
            return Err(refuse(format!("the entry {name:?} is repeated or not in the manifest")));
        };
        let (blob, size) = (uses[0], entry.size());
        if size != blob.size {
            return Err(refuse(format!("{name} has {size} bytes in place of {}", blob.size)));
        }
        let found = match store {
            None => copy(archive, &mut entry, |_| Ok(()))?,
            Some(store) => {
                let draft = store.draft();
                let mut file = File::create(&draft).map_err(|cause| store.failed(cause))?;
                drafts.push((draft, blob.clone()));
                copy(archive, &mut entry, |bytes| {
                    file.write_all(bytes).map_err(|e| store.failed(e))
                })?
            }
        }
        .into_entry("");
        if uses.iter().any(|blob| BlobEntry { role: String::new(), ..(*blob).clone() } != found) {
            return Err(refuse(format!("{name} does not match its checksum")));
        }
    }
    if let Some(name) = awaited.keys().next() {
        return Err(refuse(format!("{name} is missing")));
    }
    // The compression's own checksum comes after the end of the tar.
    io::copy(&mut tar.into_inner(), &mut io::sink()).map_err(broken(archive))?;
    Ok(Contents { manifest, manifest_bytes, drafts })
}

fn copy(
    archive: &Path,
    entry: &mut Entry<'_>,
    mut write: impl FnMut(&[u8]) -> Result<()>,
) -> Result<Digests> {
    let mut digests = Digests::default();
    let mut buffer = vec![0; 1 << 17];
    loop {
        let count = entry.read(&mut buffer).map_err(broken(archive))?;
        if count == 0 {
            return Ok(digests);
        }
        digests.update(&buffer[..count]);
        write(&buffer[..count])?;
    }
}

type Stream = Box<dyn Read>;
type Entry<'a> = tar::Entry<'a, Stream>;
type Entries<'a> = tar::Entries<'a, Stream>;

fn open(archive: &Path) -> Result<tar::Archive<Stream>> {
    let mut file = BufReader::new(File::open(archive).map_err(Error::reading(archive))?);
    let head = file.fill_buf().map_err(Error::reading(archive))?;
    Ok(tar::Archive::new(match Compression::from_head(head) {
        Compression::Zstd => Box::new(zstd::Decoder::with_buffer(file).map_err(broken(archive))?),
        Compression::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(file)),
        Compression::None => Box::new(file) as Stream,
    }))
}

/// Raw, since the `tar` crate would otherwise read a long name or a pax header into memory, whatever
/// its size. Our names are short.
fn entries<'a>(archive: &Path, tar: &'a mut tar::Archive<Stream>) -> Result<Entries<'a>> {
    Ok(tar.entries().map_err(broken(archive))?.raw(true))
}

fn read_manifest(archive: &Path, entries: &mut Entries<'_>) -> Result<(Manifest, Vec<u8>)> {
    match next_file(archive, entries)? {
        Some((name, mut entry)) if name == MANIFEST_FILE && entry.size() <= MAX_MANIFEST_SIZE => {
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes).map_err(broken(archive))?;
            Ok((Manifest::parse(&bytes, archive)?, bytes))
        }
        _ => Err(Error::BadArchive {
            path: archive.to_owned(),
            cause: format!("it does not start with {MANIFEST_FILE}"),
        }),
    }
}

/// The next plain file. What `tar` itself would add, two folders and pax headers, is passed over.
fn next_file<'a>(archive: &Path, entries: &mut Entries<'a>) -> Result<Option<(String, Entry<'a>)>> {
    for entry in entries {
        let entry = entry.map_err(broken(archive))?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let name = path.strip_prefix("./").unwrap_or(&path);
        match entry.header().entry_type() {
            EntryType::Regular => return Ok(Some((name.to_owned(), entry))),
            EntryType::Directory if ["", ".", BLOBS_DIR].contains(&name.trim_end_matches('/')) => {}
            EntryType::XHeader => {}
            _ => {
                let cause = format!("the entry {name:?} is not a plain file");
                return Err(Error::BadArchive { path: archive.to_owned(), cause });
            }
        }
    }
    Ok(None)
}

fn broken(archive: &Path) -> impl Fn(io::Error) -> Error {
    // The tar reader quotes the bytes that it could not parse.
    move |cause| {
        let cause: String = cause.to_string().escape_debug().take(120).collect();
        Error::BadArchive { path: archive.to_owned(), cause }
    }
}
