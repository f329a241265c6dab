//! The shop's own Rector, kept warm and run dry, with a guard over what it would change.

mod common;
mod guard;
mod hunks;
mod installation;
mod parameters;
mod patch;
mod report;
mod signatures;
mod stand_ins;
mod wiring;
mod worker;

use std::path::Path;

use magesnap_analysis::paths::files_within;
use magesnap_format::Scope;
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::file::Language;

use self::common::common_classes;
pub use self::guard::Change;
pub use self::hunks::Hunk;
use self::installation::Installation;
pub use self::installation::Settings;
pub use self::report::Fault;
use self::report::Report;
use self::stand_ins::StandIns;
use self::worker::{CommonClass, Request, UnsavedFile, Worker};
use crate::{Cause, Checkout, Extent, Plan, Result, shop_path};

/// For fewer files, booting Rector's parallel jobs costs more than they save.
const MIN_PARALLEL_FILES: usize = 32;

/// Starts PHP at its first call, and ends it when it is dropped.
pub struct Rector {
    settings: Settings,
    session: Option<Session>,
}

/// A worker, and what it has been told of the shop.
struct Session {
    worker: Worker,
    stand_ins: StandIns,
    common: Vec<CommonClass>,
}

pub struct Outcome {
    /// By path, with those that are held back.
    pub changes: Vec<Change>,
    /// The others, and the XML that follows them.
    pub plan: Plan,
    pub faults: Vec<Fault>,
    /// What the shop's code printed beside Rector's report.
    pub printed: String,
    pub warm_boot: bool,
}

impl Rector {
    pub fn new(settings: Settings) -> Self {
        Self { settings, session: None }
    }

    /// What Rector would change in a file or folder. A `path` that is relative starts at the shop.
    pub fn process(
        &mut self,
        checkout: Checkout<'_>,
        path: &Path,
        extent: Extent,
    ) -> Result<Outcome> {
        let root = &checkout.options.root;
        let path = path_in_shop(checkout, &root.join(path))?;
        let installation = Installation::find(&self.settings, root)?;
        let mut session = match self.session.take() {
            Some(session) if session.worker.is_running() => session,
            _ => Session {
                worker: Worker::start(&self.settings.php, &installation.folder)?,
                stand_ins: StandIns::default(),
                common: common_classes(checkout, &installation)?,
            },
        };
        let files = files_within(checkout.shop, &path, Scope::All)?;
        let php_files = files.iter().filter(|file| file.class.language == Language::Php).count();
        let mut request = Request {
            rector: &installation.rector,
            config: &installation.config,
            watched: &installation.watched,
            common: &session.common,
            path: installation.path_to(&root.join(&path)),
            skipped: Vec::new(),
            is_parallel: php_files >= MIN_PARALLEL_FILES,
            seconds: self.settings.seconds,
            stand_ins: session.stand_ins.changes(checkout.shop)?,
            unsaved: unsaved_files(checkout, &installation)?,
        };
        let mut answer = session.worker.ask(&request)?;
        let warm_boot = answer.warm_boot;
        if report::met_bad_encoding(&answer) {
            let files = not_utf8(checkout, &path)?;
            request.skipped = files.iter().map(|it| installation.path_to(&root.join(it))).collect();
            answer = session.worker.ask(&request)?;
        }
        let skipped = request.skipped.into_iter().map(Fault::not_utf8);
        self.session = Some(session);

        let Report { diffs, mut faults, printed } = Report::read(&answer, self.settings.seconds)?;
        faults.extend(skipped);
        // Rector names a file by the way from its working folder, and knows an unsaved one by its copy.
        let located = |named: &str| match checkout.unsaved.contains_key(&path) {
            true => Ok(path.clone()),
            false => path_in_shop(checkout, &installation.folder.join(named)),
        };
        for fault in &mut faults {
            fault.file = located(&fault.file).unwrap_or_else(|_| fault.file.clone());
        }
        let changes =
            diffs.into_iter().map(|diff| Change::new(checkout, located(&diff.file), diff));
        let mut changes = changes.collect::<Result<Vec<_>>>()?;
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        changes.dedup_by(|a, b| a.path == b.path);
        changes.retain(|it| it.before != it.after || it.held_back.is_some());
        let plan = guard::settle(checkout, &mut changes, extent)?;
        Ok(Outcome { changes, plan, faults, printed, warm_boot })
    }
}

impl Outcome {
    /// As Rector has them: 1 for a fault, 2 for changes that are not made, and else 0.
    pub fn exit_code(&self, is_written: bool) -> u8 {
        let is_left = |change: &Change| !is_written || change.held_back.is_some();
        if self.faults.is_empty() { 2 * u8::from(self.changes.iter().any(is_left)) } else { 1 }
    }
}

fn path_in_shop(checkout: Checkout<'_>, file: &Path) -> Result<String> {
    let (root, shown) = (&checkout.options.root, file.display());
    let is_inside = |real: &Path| root.canonicalize().is_ok_and(|root| real.starts_with(root));
    let real = match file.canonicalize() {
        Ok(real) if is_inside(&real) => real,
        Ok(real) => return Cause::Files.refuse(format!("{} is outside the shop", real.display())),
        Err(cause) => return Cause::Files.refuse(format!("{shown}: {cause}")),
    };
    let path = shop_path(checkout.shop, root, &real)?;
    let path = path.map(|path| path.trim_end_matches('/').to_owned());
    path.map_or_else(|| Cause::Files.refuse(format!("the name of {shown} is not UTF-8")), Ok)
}

/// The PHP files and templates at `path` that are not UTF-8.
fn not_utf8(checkout: Checkout<'_>, path: &str) -> Result<Vec<String>> {
    let is_folder = checkout.options.root.join(path).is_dir();
    let all = if is_folder { checkout.contents(path, |_| true)?.files } else { vec![path.into()] };
    let mut found = Vec::new();
    for file in all.into_iter().filter(|it| it.ends_with(".php") || it.ends_with(".phtml")) {
        found.extend(str::from_utf8(&checkout.bytes(&file)?).is_err().then_some(file));
    }
    Ok(found)
}

fn unsaved_files(checkout: Checkout<'_>, installation: &Installation) -> Result<Vec<UnsavedFile>> {
    let mut all = Vec::new();
    for (path, bytes) in checkout.unsaved {
        let (Some(file), Some(bytes)) = (checkout.shop.snapshot.file(path)?, bytes) else {
            continue;
        };
        all.push(UnsavedFile {
            path: installation.path_to(&checkout.options.root.join(path)),
            text: String::from_utf8_lossy(bytes).into_owned(),
            classes: file.facts(&SYMBOLS)?.types.into_iter().map(|it| it.name).collect(),
        });
    }
    Ok(all)
}
