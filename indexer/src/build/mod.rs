//! The pipeline: walk, scan, embed, write segments, link, publish.

mod carried;
mod content;
mod hashed;
mod output;
mod plan;
mod progress;
mod queue;
mod saved;
mod segment;
mod settings;
mod stamps;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use magesnap_format::manifest::FORMAT;
use magesnap_format::records::component::{COMPONENTS, Components};
use magesnap_format::records::file::{SKIPPED, Skipped};
use magesnap_format::records::finding::Finding;
use magesnap_format::records::setting::LOCKED_SETTINGS;
use magesnap_format::{Manifest, Role, STACK_SIZE, Snapshot, Store};
use rayon::ThreadPool;

pub use self::content::Content;
pub(crate) use self::hashed::HashedFile;
pub use self::progress::Progress;
pub use self::saved::update_saved;
pub(crate) use self::segment::SegmentMaker;
use self::stamps::StampCache;
use crate::cache::{BuildCache, Destination};
use crate::descriptions::Descriptions;
use crate::embed::{Embedder, ModelOptions};
use crate::link::{self, Linked, Linking};
use crate::walk::{self, Root, Tree, WalkOptions};

#[derive(Debug, Clone)]
pub struct BuildOptions {
    pub root: PathBuf,
    pub output: PathBuf,
    /// A snapshot or archive whose work may be reused.
    pub base: Option<PathBuf>,
    pub threads: Option<NonZero<usize>>,
    /// `None` builds without vectors.
    pub model: Option<ModelOptions>,
    /// Reuse nothing.
    pub force: bool,
    pub walk: WalkOptions,
    /// The command that runs PHP, for Magento's own readers to judge the files.
    pub php: Option<String>,
    /// For [`Manifest::flags`].
    pub flags: BTreeMap<String, Vec<String>>,
    /// Keep what `php` gave the last build, as far as it still holds.
    pub carry_over: bool,
}

pub struct Built {
    pub manifest: Manifest,
    /// The files of the segments that had to be written.
    pub files_written: usize,
}

/// Runs a build, and runs it again if it has had to wait for another writer of the snapshot.
pub fn in_turn(
    options: &BuildOptions,
    progress: &Progress,
    build: impl Fn(&BuildOptions, &Progress) -> Result<Built>,
) -> Result<Built> {
    let is_locked =
        |error: &magesnap_format::Error| matches!(error, magesnap_format::Error::Locked(_));
    loop {
        match build(options, progress) {
            Err(error) if error.downcast_ref().is_some_and(is_locked) => progress.enter("waiting"),
            outcome => return outcome,
        }
        while Store::lock(&options.output).is_err_and(|error| is_locked(&error)) {
            progress.check_stop()?;
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

/// Indexes the shop and publishes its snapshot.
pub fn build(options: &BuildOptions, progress: &Progress) -> Result<Built> {
    attempt(options, progress, true).or_else(|error| match error.downcast_ref() {
        // A failing disk damages a blob without a new stamp.
        Some(magesnap_format::Error::DamagedBlob { .. }) => attempt(options, progress, false),
        _ => Err(error),
    })
}

fn attempt(options: &BuildOptions, progress: &Progress, trusts_stamps: bool) -> Result<Built> {
    let (pool, root) = (&workers(options)?, Root::saved(&options.root));
    // The walk comes before the lock, so that a wrong root leaves no folder behind.
    options.check_output()?;
    let walked = Walked::new(options, root, pool, progress)?;
    let mut store = Store::lock(&options.output)?;
    let embedder = options.model.as_ref().map(Embedder::prepare).transpose()?;
    let cache = &match options.force {
        true => BuildCache::default(),
        false => BuildCache::gather(&store, options.base.as_deref())?,
    };
    if let Some(last) = cache.snapshots().first().filter(|_| trusts_stamps) {
        let sound = pool.install(|| stamps::sound_blobs(store.dir(), last.manifest()));
        store.trust(sound.into_iter().cloned());
    }
    let (destination, embedder) = (Destination::Disk(&store), embedder.as_ref());
    let descriptions = &Descriptions::read(&root)?;
    let maker = SegmentMaker { root, destination, cache, embedder, descriptions, progress };
    let empty = Snapshot::new(store.dir(), Manifest::default());
    let (draft, files_written) = assemble(options, walked, &maker, &empty, pool)?;

    let mut manifest = draft.manifest().clone();
    manifest.model = embedder.map(|embedder| embedder.store(&store, cache.model())).transpose()?;
    Ok(Built { manifest: publish(options, manifest, &store, progress)?, files_written })
}

fn publish(
    options: &BuildOptions,
    mut manifest: Manifest,
    store: &Store,
    progress: &Progress,
) -> Result<Manifest> {
    if options.carry_over {
        carried::add_to(&mut manifest, store);
    }
    progress.enter("publishing");
    progress.check_stop()?;
    let manifest = summed_up(manifest);
    store.publish(&manifest)?;
    Ok(manifest)
}

/// The same without writing: the snapshot has the blobs of `base` that still hold, and the others
/// in memory.
pub(crate) fn in_memory(
    options: &BuildOptions,
    root: Root<'_>,
    base: Option<&Snapshot>,
    progress: &Progress,
) -> Result<Snapshot> {
    let pool = &workers(options)?;
    let walked = Walked::new(options, root, pool, progress)?;
    let (destination, cache) = (Destination::Memory, &BuildCache::reading(base));
    let descriptions = &Descriptions::read(&root)?;
    let maker = SegmentMaker { root, destination, cache, embedder: None, descriptions, progress };
    let empty = Snapshot::new(&options.output, Manifest::default());
    let (draft, _) = assemble(options, walked, &maker, base.unwrap_or(&empty), pool)?;
    Ok(draft.successor(summed_up(draft.manifest().clone())))
}

/// Threads with the stack that scanning, linking and judging need.
pub fn workers(options: &BuildOptions) -> Result<ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads.map_or(0, NonZero::get))
        .stack_size(STACK_SIZE)
        .build()
        .context("cannot start the worker threads; try a lower --threads")
}

/// Runs `work` on the caller's pool, which must have that stack, or else on new [`workers`].
pub(crate) fn on_workers<T: Send>(
    options: &BuildOptions,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    if rayon::current_thread_index().is_some() { work() } else { workers(options)?.install(work) }
}

struct Walked {
    tree: Tree,
    stamps: StampCache,
    at: SystemTime,
}

impl Walked {
    fn new(
        options: &BuildOptions,
        root: Root<'_>,
        pool: &ThreadPool,
        progress: &Progress,
    ) -> Result<Self> {
        progress.enter("walking");
        let (at, output) = (SystemTime::now(), Some(options.output.clone()));
        let walk = || walk::walk_root(root, &WalkOptions { output, ..options.walk.clone() });
        let (tree, mut stamps) = pool.join(walk, || StampCache::open(&root));
        if options.force {
            stamps.forget();
        }
        Ok(Self { tree: tree?, stamps, at })
    }
}

/// Scans and links the files into a successor of `earlier`, and counts those of its new segments.
fn assemble(
    options: &BuildOptions,
    Walked { tree, stamps, at }: Walked,
    maker: &SegmentMaker<'_>,
    earlier: &Snapshot,
    pool: &ThreadPool,
) -> Result<(Snapshot, usize)> {
    let &SegmentMaker { root, destination, cache, progress, .. } = maker;
    progress.enter("hashing");
    let files = pool.install(|| hashed::hash_all(root, tree.files, &stamps, at));
    let (settings, code) = files.into_iter().partition(|file| file.tier.has_settings());

    progress.enter("indexing");
    let (segments, code_written) = queue::segments(maker, code, pool)?;
    let mut shop = shop_blob(&tree.components, &tree.skipped, tree.findings);
    shop.tables.put_only(&LOCKED_SETTINGS, &link::locked_settings(tree.env_php.as_ref()));
    let draft = earlier.successor(Manifest {
        format: FORMAT,
        tool_version: env!("CARGO_PKG_VERSION").to_owned(),
        analyzer: magesnap_models::ANALYZER_VERSION,
        magento_version: tree.magento_version,
        flags: options.flags.clone(),
        segments,
        linked: vec![pool.install(|| shop.store(Role::SHOP, cache, destination))?],
        ..Manifest::default()
    });

    progress.enter("linking");
    let mut linking = Linking::new(draft.manifest(), cache, destination);
    let draft = pool.install(|| linking.early(&draft))?;
    let (settings, settings_written) = settings::segments(maker, &draft, settings, pool)?;
    let draft = settings::added_to(&draft, settings);
    let draft = pool.install(|| linking.late(&draft))?;

    let mut manifest = draft.manifest().clone();
    if let Some(command) = &options.php {
        progress.enter("asking Magento");
        manifest.linked.push(link::native::judge(command, &root, &draft, destination)?);
    }
    Ok((draft.successor(manifest), code_written + settings_written))
}

/// The blob of what the walk found.
pub(crate) fn shop_blob(
    components: &Components,
    skipped: &[Skipped],
    findings: Vec<Finding>,
) -> Linked {
    let mut linked = Linked { findings, ..Linked::default() };
    linked.tables.put_only(&COMPONENTS, components);
    skipped.iter().for_each(|skipped| linked.put(&SKIPPED, &skipped.path, skipped));
    linked.count("modules", components.modules().count());
    linked.count("enabled_modules", components.enabled_modules().count());
    linked.count("skipped_files", skipped.iter().filter(|skipped| !skipped.by_rule).count());
    linked
}

pub(crate) fn summed_up(mut manifest: Manifest) -> Manifest {
    manifest.counts.clear();
    let of_segments = manifest.segments.iter().flat_map(|segment| &segment.counts);
    for (name, count) in of_segments.chain(manifest.linked.iter().flat_map(|linked| &linked.counts))
    {
        *manifest.counts.entry(name.clone()).or_default() += count;
    }
    let roles = manifest.blobs().map(|blob| blob.role.clone());
    manifest.capabilities = Vec::from_iter(roles.collect::<std::collections::BTreeSet<_>>());
    manifest
}
