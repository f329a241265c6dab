//! The patches that Composer or a deployment applies to packages, and whether the files have them.

mod applier;
mod declarations;
mod definition;
mod hunks;
mod trial;

use std::sync::Arc;

use itertools::Itertools;
use magesnap_format::records::passed_over::is_hidden;
use magesnap_format::records::place::Place;

pub use self::applier::Applier;
use self::definition::Definition;
use self::hunks::Side;
use self::trial::{Misfit, Targets, Trial};
use crate::patch::unified;
use crate::{Result, Shop, contents, paths};

pub struct ComposerPatch {
    /// A URL, or a path from the shop's root.
    pub source: String,
    pub description: String,
    /// Nothing for a hotfix, or a patch to several packages.
    pub package: Option<String>,
    pub applier: Applier,
    pub state: State,
    /// What it has changed or would change, each once.
    pub changes: Vec<Patched>,
    /// Where it is declared.
    pub place: Place,
}

#[derive(Debug, Clone, PartialEq)]
pub enum State {
    Applied,
    /// It would apply, but the files do not have it.
    Pending,
    /// With the cause.
    Failing(String),
    Missing,
    /// With the cause.
    Unknown(&'static str),
}

impl State {
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::Applied => "applied",
            Self::Pending => "pending",
            Self::Failing(_) => "failing",
            Self::Missing => "missing",
            Self::Unknown(_) => "unknown",
        }
    }
}

pub struct Patched {
    /// `Class::method` without the namespace, unless the change lies outside methods.
    pub method: Option<String>,
    pub place: Place,
}

/// Whether the snapshot has any patch file. Unlike [`all`], this opens no segment.
pub fn has_files(shop: &Shop<'_>) -> bool {
    shop.snapshot.manifest().count("patch_files") > 0
}

/// In the order in which they are applied.
pub fn all(shop: &Shop<'_>) -> Result<Arc<Vec<ComposerPatch>>> {
    shop.cached(|| {
        let declared = declarations::read(shop.snapshot)?;
        let texts: Vec<_> = declared.patches.iter().map(|it| text(shop, it)).try_collect()?;
        let mut patches = tried(shop, &declared.patches, &texts)?;
        for list in &declared.unread {
            let invalid = State::Failing("it is not valid JSON".to_owned());
            patches.push(ComposerPatch::new(list, text(shop, list)?.err().unwrap_or(invalid)));
        }
        Ok(patches)
    })
}

impl ComposerPatch {
    fn new(definition: &Definition, state: State) -> Self {
        Self {
            source: definition.source.clone(),
            description: definition.description.clone(),
            package: definition.package.clone(),
            applier: definition.applier,
            state,
            changes: Vec::new(),
            place: definition.place.clone(),
        }
    }
}

/// A value, or the state of a patch that cannot be tried.
type OrState<T> = std::result::Result<T, State>;

fn text(shop: &Shop<'_>, patch: &Definition) -> Result<OrState<String>> {
    let source = &patch.source;
    Ok(match shop.snapshot.file(source)? {
        _ if source.contains("://") => Err(State::Unknown("it is fetched from a URL")),
        _ if patch.is_templated => Err(State::Unknown("patches-base gives its path")),
        _ if is_left_out(shop, source)? => Err(State::Unknown("the snapshot leaves it out")),
        Some(file) => Ok(file.text()?),
        // Format 1 has only the files that Magento reads.
        None if !shop.snapshot.has_spans() => Err(State::Unknown("the snapshot is too old")),
        None => Err(State::Missing),
    })
}

/// Whether the shop may have a text there that the snapshot lacks.
fn is_left_out(shop: &Shop<'_>, path: &str) -> Result<bool> {
    Ok(path.starts_with('/') || is_hidden(path) || paths::left_out(shop, path)?.is_some())
}

/// A patch may change what an earlier one wrote. So those that are applied are found by reverting
/// from the last, and the others are then applied from the first.
fn tried(
    shop: &Shop<'_>,
    definitions: &[Definition],
    texts: &[OrState<String>],
) -> Result<Vec<ComposerPatch>> {
    let mut reverting = Trial::new(shop.snapshot, Side::After);
    let mut reverted = Vec::new();
    for (patch, text) in definitions.iter().zip(texts).rev() {
        shop.check_time()?;
        let targets =
            text.as_ref().map_or_else(|it| Ok(Err(it.clone())), |it| aim(shop, patch, it))?;
        let mut places = None;
        if let Ok(targets) = &targets {
            let fuzz = patch.applier.max_fuzz();
            // Two patches may hold the same fix, and reverting one takes it from the other.
            places = match reverting.turn(targets, fuzz)? {
                Ok(places) => Some(places),
                Err(_) => Trial::new(shop.snapshot, Side::After).turn(targets, fuzz)?.ok(),
            };
        }
        reverted.push((patch, targets, places));
    }
    let (mut applying, mut patches) = (Trial::new(shop.snapshot, Side::Before), Vec::new());
    for (patch, targets, places) in reverted.into_iter().rev() {
        let (state, places) = match (targets, places) {
            (Err(state), _) => (state, Vec::new()),
            (_, Some(places)) => (State::Applied, places),
            _ if patch.is_conditional => (
                State::Unknown("it is not applied, and perhaps not meant for this shop"),
                Vec::new(),
            ),
            (Ok(targets), None) => apply(shop, &mut applying, patch, &targets)?,
        };
        let changes = methods_at(shop, places)?;
        patches.push(ComposerPatch { changes, ..ComposerPatch::new(patch, state) });
    }
    Ok(patches)
}

fn aim<'t>(shop: &Shop<'_>, patch: &Definition, text: &'t str) -> Result<OrState<Targets<'t>>> {
    let is_installed = match patch.package.as_ref().filter(|_| !patch.folder.is_empty()) {
        Some(package) => shop.snapshot.file(&format!("vendor/{package}/composer.json"))?.is_some(),
        None => {
            let framework = shop.snapshot.components()?.named("magento/framework");
            framework.is_some_and(|it| it.path.starts_with("vendor/"))
        }
    };
    if !is_installed {
        return Ok(Err(State::Unknown("its package is not installed")));
    }
    let mut diffs = unified::read(text.trim_start_matches('\u{feff}'));
    diffs.retain(|diff| !diff.hunks.is_empty());
    let mut targets = Targets::new(shop.snapshot, diffs, &patch.folder, &patch.levels)?;
    for (path, diff) in std::mem::take(&mut targets.files) {
        if !is_left_out(shop, &path)? {
            targets.files.push((path, diff));
        }
    }
    let nothing = State::Unknown("it changes no text that the snapshot has");
    Ok(if targets.files.is_empty() { Err(nothing) } else { Ok(targets) })
}

fn apply(
    shop: &Shop<'_>,
    trial: &mut Trial<'_>,
    patch: &Definition,
    targets: &Targets<'_>,
) -> Result<(State, Vec<Place>)> {
    if !patch.levels.contains(&targets.level) {
        let tried = patch.levels.iter().map(|level| format!("-p{level}")).join(", ");
        let cause = format!("its paths need -p{}, and it is tried with {tried}", targets.level);
        return Ok((State::Failing(cause), Vec::new()));
    }
    let Misfit { path, number, is_turned } = match trial.turn(targets, patch.applier.max_fuzz())? {
        Ok(places) => return Ok((State::Pending, places)),
        Err(misfit) => misfit,
    };
    let files = [shop.snapshot.file(&path)?, shop.snapshot.file(&patch.source)?];
    let state = match files[0] {
        _ if files.iter().flatten().any(|it| it.masked) => State::Unknown("a secret is masked"),
        None => State::Failing(format!("there is no {path}")),
        Some(_) if is_turned => State::Failing(format!("{path} has hunk {number} already")),
        Some(_) => State::Failing(format!("hunk {number} does not fit {path}")),
    };
    Ok((state, Vec::new()))
}

/// `places` are sorted. A file that does not exist has none to cite.
fn methods_at(shop: &Shop<'_>, places: Vec<Place>) -> Result<Vec<Patched>> {
    let mut changes = Vec::new();
    for in_file in places.chunk_by(|a, b| a.file == b.file) {
        let Some(file) = shop.snapshot.file(&in_file[0].file)? else { continue };
        let outline = if file.path.ends_with(".php") { contents::outline(file)? } else { vec![] };
        let patched = in_file.iter().map(|place| {
            let around = outline.iter().rfind(|it| it.lines.contains(place.line));
            let method = around.map(|it| it.name.clone()).filter(|name| name.contains("::"));
            Patched { method, place: place.clone() }
        });
        let mut patched = patched.unique_by(|it| it.method.clone()).collect_vec();
        if patched.len() > 1 {
            patched.retain(|it| it.method.is_some());
        }
        changes.extend(patched);
    }
    Ok(changes)
}
