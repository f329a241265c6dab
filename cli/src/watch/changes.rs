//! Notices changes to a shop, by the system's file events or by polling.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};
use std::{io, thread};

use notify::event::{EventKind, ModifyKind};
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use rayon::prelude::*;

use super::stamps::Stamps;
use super::updates::{Change, Updates};
use crate::{SETTINGS_FILE, describe};
use magesnap_indexer::build::BuildOptions;
use magesnap_indexer::walk::{self, WalkOptions};

const VENDOR: &str = "vendor/";
const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Polling rests this many times as long as a look takes, which on a slow mount is seconds.
const POLL_REST: u32 = 4;
/// Folders that are made while they are being listed show in the next pass.
const LISTING_PASSES: usize = 4;

/// Without links in their paths, as the system reports them.
type Folders = BTreeSet<PathBuf>;

/// It notes changes for as long as it lives.
pub struct ChangeFeed {
    pub polled: Polled,
    _watcher: Option<RecommendedWatcher>,
    _polling: Option<Sender<()>>,
}

/// The part of the shop whose changes do not come by events.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Polled {
    Nothing,
    /// `vendor/` has most of the folders, and few of the edits.
    Vendor,
    All,
}

impl ChangeFeed {
    /// Made anew whenever folders change, because one that went and came back has lost its watch.
    pub fn events(
        options: &BuildOptions,
        polled: Polled,
        updates: &Arc<Updates>,
    ) -> notify::Result<Self> {
        let shop = WatchedShop::new(options, polled);
        let mut watched = shop.list();
        let mut watcher = watch(&shop, &watched, updates)?;
        for _ in 1..LISTING_PASSES {
            let now = shop.list();
            if now == watched {
                break;
            }
            (watcher, watched) = (watch(&shop, &now, updates)?, now);
        }
        updates.keep_stamps(watched.1);
        let polling = (polled == Polled::Vendor).then(|| shop.poll(updates));
        Ok(Self { polled, _watcher: Some(watcher), _polling: polling })
    }

    pub fn polling(options: &BuildOptions, updates: &Arc<Updates>) -> Self {
        let shop = WatchedShop::new(options, Polled::All);
        updates.keep_stamps(Stamps::read(shop.stamped()));
        Self { polled: Polled::All, _watcher: None, _polling: Some(shop.poll(updates)) }
    }
}

struct WatchedShop {
    root: PathBuf,
    options: WalkOptions,
    polled: Polled,
}

impl WatchedShop {
    fn new(options: &BuildOptions, polled: Polled) -> Self {
        let walk = WalkOptions { output: Some(options.output.clone()), ..options.walk.clone() };
        Self { root: options.root.clone(), options: walk, polled }
    }

    /// The root, and the files that a build reads beside those of its walk.
    fn stamped(&self) -> [PathBuf; 3] {
        [self.root.clone(), self.root.join(SETTINGS_FILE), self.root.join(describe::FILE)]
    }

    /// The folders that the walk enters, so not `var`, `generated` or `pub/media`, and its links.
    fn list(&self) -> (Folders, Stamps) {
        let (folders, links) = walk::folders_and_links(&self.root, &self.options);
        let real = folders.par_iter().filter_map(|it| self.root.join(it).canonicalize().ok());
        let vendor = self.root.join(VENDOR).canonicalize().ok();
        let vendor = vendor.filter(|_| self.polled == Polled::Vendor);
        let real = real.filter(|it| vendor.as_ref().is_none_or(|vendor| !it.starts_with(vendor)));
        let links = links.iter().map(|link| self.root.join(link));
        let links = links.filter(|link| !link.is_file() || change_of_file(link).is_some());
        (real.collect(), Stamps::read(links.chain(self.stamped())))
    }

    /// Looks for changes until the sender is dropped.
    fn poll(self, updates: &Arc<Updates>) -> Sender<()> {
        let updates = Arc::clone(updates);
        let (alive, ended) = mpsc::channel();
        let mut built = self.digest();
        thread::spawn(move || {
            let (mut seen, mut rest) = (built, Duration::ZERO);
            while ended.recv_timeout(rest) == Err(RecvTimeoutError::Timeout) {
                let started = Instant::now();
                let now = self.digest();
                // Only a tree that looks the same twice has come to rest.
                if now == std::mem::replace(&mut seen, now) && now != built {
                    built = now;
                    updates.note(Change::File);
                }
                rest = POLL_INTERVAL.max(started.elapsed() * POLL_REST);
                if now != built {
                    rest /= POLL_REST;
                }
            }
        });
        alive
    }

    fn digest(&self) -> Option<u64> {
        let mut tree = walk::walk(&self.root, &self.options).ok()?;
        if self.polled == Polled::Vendor {
            tree.files.retain(|file| file.path.starts_with(VENDOR));
        }
        Some(tree.digest())
    }
}

fn watch(
    shop: &WatchedShop,
    (folders, stamps): &(Folders, Stamps),
    updates: &Arc<Updates>,
) -> notify::Result<RecommendedWatcher> {
    let (known, updates) = (folders.clone(), Arc::clone(updates));
    let root = shop.root.canonicalize().unwrap_or_else(|_| shop.root.clone());
    // What a link leads to has other paths in the shop, and the stamped files bear on all others.
    let targets = Vec::from_iter(stamps.targets().filter(|it| *it != root).map(Path::to_owned));
    let located = move |change, path: &Path| {
        let is_plain = change == Change::File && !targets.iter().any(|it| path.starts_with(it));
        walk::relative_to(path, &root).filter(|_| is_plain).map_or(change, Change::Saved)
    };
    let notice = move |event: notify::Result<notify::Event>| match event {
        Ok(event) if !event.need_rescan() => {
            for path in &event.paths {
                let change = change(event.kind, path, &known);
                change.into_iter().for_each(|change| updates.note(located(change, path)));
            }
        }
        _ => updates.note(Change::Folder),
    };
    // Reading is no change, and every build reads.
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(notice, config)?;
    for folder in folders {
        // Linux spends a watch on each folder anyway. The other systems watch whole trees cheaply.
        let watched = if cfg!(target_os = "linux") {
            watcher.watch(folder, RecursiveMode::NonRecursive)
        } else if folder.parent().is_none_or(|parent| !folders.contains(parent)) {
            watcher.watch(folder, RecursiveMode::Recursive)
        } else {
            continue;
        };
        if let Some(error) = watched.err().filter(|error| !is_unwatchable(error)) {
            // A watcher that is dropped frees its watches too late for the next attempt.
            folders.iter().for_each(|folder| drop(watcher.unwatch(folder)));
            return Err(error);
        }
    }
    Ok(watcher)
}

/// Whether the folder has gone or cannot be read, as opposed to the system being out of watches.
fn is_unwatchable(error: &notify::Error) -> bool {
    use io::ErrorKind::{NotFound, PermissionDenied};
    match &error.kind {
        notify::ErrorKind::Io(cause) => matches!(cause.kind(), NotFound | PermissionDenied),
        kind => matches!(kind, notify::ErrorKind::PathNotFound),
    }
}

fn change(kind: EventKind, path: &Path, folders: &Folders) -> Option<Change> {
    let is_about_name = matches!(
        kind,
        EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
    );
    if folders.contains(path) {
        return is_about_name.then_some(Change::Folder);
    }
    path.parent().filter(|folder| folders.contains(*folder))?;
    if is_about_name && (path.is_symlink() || path.is_dir()) {
        return Some(Change::Folder);
    }
    change_of_file(path)
}

fn change_of_file(path: &Path) -> Option<Change> {
    let name = path.file_name()?.to_str()?;
    if walk::is_ignore_file(name) || name == SETTINGS_FILE {
        return Some(Change::Folder);
    }
    walk::may_read(path.parent()?, name).then_some(Change::File)
}
