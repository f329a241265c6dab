//! Notices changes to a shop, by the system's file events or by polling.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use notify::event::{EventKind, ModifyKind};
use notify::{EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use rayon::prelude::*;

use super::Event;
use super::board::{Board, Change, Pending};
use crate::describe;
use magesnap_indexer::build::BuildOptions;
use magesnap_indexer::walk::{self, Tree, WalkError, WalkOptions};

const POLL_INTERVAL: Duration = Duration::from_secs(1);
/// Polling rests this many times as long as a look takes, which on a slow mount is seconds.
const POLL_REST: u32 = 4;
/// Folders that are made while they are being listed show in the next pass.
const LISTING_PASSES: usize = 4;

#[derive(Default, PartialEq)]
struct Folders {
    /// Without links in their paths, as the system reports them.
    real: BTreeSet<PathBuf>,
    /// The links by which the shop reaches some of them.
    links: BTreeSet<PathBuf>,
}

pub struct Changes {
    shop: Shop,
    board: Arc<Board>,
    poll: bool,
    source: Source,
}

enum Source {
    None,
    Events { _watcher: RecommendedWatcher },
    Polling,
}

#[derive(Clone)]
struct Shop {
    root: PathBuf,
    options: WalkOptions,
}

impl Changes {
    pub fn new(options: &BuildOptions, poll: bool, board: &Arc<Board>) -> Self {
        let walk = WalkOptions { output: Some(options.output.clone()), ..options.walk.clone() };
        let shop = Shop { root: options.root.clone(), options: walk };
        Self { shop, board: Arc::clone(board), poll, source: Source::None }
    }

    /// Comes before each build, so that whatever the build does not see is noticed.
    pub(super) fn follow_folders(&mut self, pending: &Pending, tell: &dyn Fn(Event<'_>)) {
        let is_first = matches!(self.source, Source::None);
        if matches!(self.source, Source::Polling) || !is_first && !pending.folders_changed {
            return;
        }
        if self.poll {
            self.start_polling();
        } else if let Err(cause) = self.watch_folders() {
            tell(Event::Polling(cause.to_string()));
            self.start_polling();
        }
        if is_first {
            tell(Event::Watching);
        }
    }

    /// A new watcher each time, because a folder that went and came back has lost its watch.
    fn watch_folders(&mut self) -> notify::Result<()> {
        let mut watched = Arc::default();
        for _ in 0..LISTING_PASSES {
            let folders = Arc::new(self.shop.folders());
            if folders == watched {
                break;
            }
            self.source = Source::Events { _watcher: watcher(&folders, &self.board)? };
            watched = folders;
        }
        Ok(())
    }

    fn start_polling(&mut self) {
        self.source = Source::Polling;
        let (shop, board) = (self.shop.clone(), Arc::clone(&self.board));
        let mut built = shop.digest();
        thread::spawn(move || {
            let mut seen = built;
            loop {
                let started = Instant::now();
                let now = shop.digest();
                // Only a tree that looks the same twice has come to rest.
                if now == std::mem::replace(&mut seen, now) && now != built {
                    built = now;
                    board.note(Change::File);
                }
                let rest = POLL_INTERVAL.max(started.elapsed() * POLL_REST);
                thread::sleep(if now == built { rest } else { rest / POLL_REST });
            }
        });
    }
}

impl Shop {
    fn walk(&self) -> Result<Tree, WalkError> {
        walk::walk(&self.root, &self.options)
    }

    /// Those that the walk enters, so not `var`, `generated` or `pub/media`.
    fn folders(&self) -> Folders {
        let folders = walk::folders(&self.root, &self.options);
        let paths = || folders.par_iter().map(|folder| self.root.join(folder));
        let place =
            |link: PathBuf| Some(link.parent()?.canonicalize().ok()?.join(link.file_name()?));
        Folders {
            real: paths().filter_map(|path| path.canonicalize().ok()).collect(),
            links: paths().filter(|path| path.is_symlink()).filter_map(place).collect(),
        }
    }

    fn digest(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        for file in self.walk().iter().flat_map(|tree| &tree.files) {
            (&file.path, file.stamp).hash(&mut hasher);
        }
        let descriptions = fs::metadata(self.root.join(describe::FILE));
        descriptions.and_then(|file| file.modified()).ok().hash(&mut hasher);
        hasher.finish()
    }
}

fn watcher(folders: &Arc<Folders>, board: &Arc<Board>) -> notify::Result<RecommendedWatcher> {
    let (known, board) = (Arc::clone(folders), Arc::clone(board));
    let notice = move |event: notify::Result<notify::Event>| match event {
        Ok(event) if !event.need_rescan() => {
            let changes = event.paths.iter().filter_map(|path| change(event.kind, path, &known));
            changes.for_each(|change| board.note(change));
        }
        _ => board.note(Change::Folder),
    };
    // Reading is no change, and every build reads.
    let config = notify::Config::default().with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(notice, config)?;
    for folder in &folders.real {
        // Linux spends a watch on each folder anyway. The other systems watch whole trees cheaply.
        let watched = if cfg!(target_os = "linux") {
            watcher.watch(folder, RecursiveMode::NonRecursive)
        } else if folder.parent().is_none_or(|parent| !folders.real.contains(parent)) {
            watcher.watch(folder, RecursiveMode::Recursive)
        } else {
            continue;
        };
        watched.or_else(|error| if is_unwatchable(&error) { Ok(()) } else { Err(error) })?;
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
    if folders.real.contains(path) || folders.links.contains(path) {
        return is_about_name.then_some(Change::Folder);
    }
    let folder = path.parent().filter(|folder| folders.real.contains(*folder))?;
    let name = path.file_name()?.to_str()?;
    if walk::is_ignore_file(name) || is_about_name && path.is_dir() {
        return Some(Change::Folder);
    }
    (name == describe::FILE || walk::may_read(folder, name)).then_some(Change::File)
}
