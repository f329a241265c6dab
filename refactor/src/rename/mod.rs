//! Renames a symbol wherever the shop's own code is proved to name it.

mod classes;
mod conventions;
mod draft;
mod ids;
mod kind;
mod method;
mod module;
mod moves;
mod parameter;
mod setting;
mod source;
mod sweep;
mod template;

use itertools::Itertools;
use magesnap_analysis::classes::symbol as symbol_of;
use magesnap_analysis::diff::{Change, Detail};
use magesnap_analysis::edit::Edit;
use magesnap_analysis::{IdKind, Symbol};

pub use self::draft::Doubt;
use self::draft::Draft;
pub use self::kind::{Kind, symbol_named};
pub(crate) use self::parameter::callers_following;
use crate::{Cause, Checkout, Extent, Plan, Renamed, Result, Verdict};

/// A refusal cites no more findings or changes than this.
const MAX_REASONS: usize = 5;

/// A rename that has passed its judgement.
pub struct Rename {
    /// The same change as `plan`, for an editor to make.
    pub edits: Vec<Edit>,
    pub plan: Plan,
    /// The places that may mean the symbol, and stay as they are.
    pub doubts: Vec<Doubt>,
    /// What may hold the old name beyond the code, such as the database.
    pub elsewhere: Vec<String>,
}

impl Checkout<'_> {
    /// `new` may leave out what stays: a class's namespace, a member's class, a template's module.
    pub fn rename(&self, symbol: &Symbol, new: &str) -> Result<Rename> {
        judged(drafted(*self, symbol, new)?)
    }

    /// What must follow as an editor moves files or folders. Those moves are not among its `edits`.
    pub fn follow_moves(&self, moved: &[(String, String)]) -> Result<Option<Rename>> {
        let mut draft = Draft::new(*self);
        moves::follow(&mut draft, moved)?;
        if draft.renamed.is_empty() {
            return Ok(None);
        }
        let is_moved = |edit: &Edit| match edit {
            Edit::Move { file, .. } => moves::is_among(file, moved),
            _ => false,
        };
        draft.edits.retain(|edit| !is_moved(edit));
        moved.iter().for_each(|(from, to)| draft.move_to(from, to));
        let mut rename = judged(draft)?;
        rename.edits.retain(|edit| !is_moved(edit));
        Ok(Some(rename))
    }
}

fn drafted<'a>(checkout: Checkout<'a>, symbol: &Symbol, new: &str) -> Result<Draft<'a>> {
    let (new, mut draft) = (&Kind::of(symbol)?.new_name(symbol, new)?, Draft::new(checkout));
    match symbol {
        Symbol::Class(old) => classes::rename_class(&mut draft, old, new)?,
        // `di.xml` also knows generated classes, and those that are missing.
        Symbol::VirtualType(old) if symbol_of(checkout.shop, old)? != *symbol => {
            classes::rename_class(&mut draft, old, new)?;
        }
        Symbol::VirtualType(old) if old.contains('\\') && new.contains('\\') => {
            classes::rename_virtual_type(&mut draft, old, new)?;
        }
        Symbol::VirtualType(_) => ids::rename_virtual_type(&mut draft, symbol, new)?,
        Symbol::Namespace(old) => classes::rename_namespace(&mut draft, old, new)?,
        Symbol::Module(old) => module::rename(&mut draft, old, new)?,
        Symbol::Method(old) => method::rename(&mut draft, old, new)?,
        Symbol::Parameter(old) => parameter::rename(&mut draft, old, new)?,
        Symbol::Id(IdKind::Event, old) => ids::rename_event(&mut draft, old, new)?,
        Symbol::Id(IdKind::Block, old) => ids::rename_block(&mut draft, old, new)?,
        Symbol::Id(IdKind::AclResource, old) => ids::rename_resource(&mut draft, old, new)?,
        Symbol::Id(IdKind::Template, old) => template::rename(&mut draft, old, new)?,
        _ => setting::rename(&mut draft, &symbol.to_string(), new)?,
    }
    Ok(draft)
}

fn judged(mut draft: Draft<'_>) -> Result<Rename> {
    let checkout = draft.checkout;
    draft.edits = draft.edits.drain(..).sorted().dedup().collect();
    let plan = checkout.plan(&draft.edits)?;
    let on_disk = sweep::own_contents(checkout)?;
    checkout.keep_links(&plan, &on_disk.links)?;
    checkout.keep_names_apart(&plan)?;

    draft.awaited.extend(checkout.unsaved.clone());
    let after = Checkout { unsaved: &draft.awaited, ..checkout }.after(&plan)?;
    let after = after.shop(checkout.shop.deadline.clone());
    for event in &draft.events {
        ids::ensure_not_dispatched(&after, event)?;
    }
    let renamed = Renamed::new(draft.renamed.iter().cloned());
    let Verdict { failing, changes } = renamed.verdict(checkout.shop, &after, Extent::Nearby)?;
    let findings = failing.iter().map(|it| format!("{}: {} ({})", it.place, it.message, it.rule));
    let reasons = findings.chain(changes.iter().map(described)).take(MAX_REASONS).join("\n  ");
    if !reasons.is_empty() {
        return Cause::Effect.refuse(format!("more than the name would change:\n  {reasons}"));
    }
    let doubts = sweep::doubts(&draft, &[on_disk.files, on_disk.links].concat())?;
    let elsewhere = draft.elsewhere.into_iter().unique().collect();
    Ok(Rename { edits: draft.edits, plan, doubts, elsewhere })
}

fn described(Change { kind, subject, details, place, .. }: &Change) -> String {
    let details = details.iter().filter_map(|detail| match detail {
        Detail::Removed(text) => Some(format!("loses `{text}`")),
        Detail::Added(text) => Some(format!("gains `{text}`")),
        Detail::Reordered(text) => Some(format!("has `{text}` in another turn")),
        _ => None,
    });
    format!("{place}: {} {subject} {}", format!("{kind:?}").to_lowercase(), details.format(", "))
}
