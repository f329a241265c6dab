//! What Composer patches and hotfixes change.

use magesnap_format::records::file::Area;

use super::survey::{Kind, Survey, Target};
use crate::Result;
use crate::composer_patches::{self, Applier, State};
use crate::patch::Risk;
use crate::words::abridged;

const LISTED_TARGETS: usize = 3;

pub fn add(survey: &mut Survey<'_>) -> Result<()> {
    for patch in composer_patches::all(survey.shop)?.iter() {
        let Some(declared) = survey.declared(Kind::Patch, Area::Global, &patch.place)? else {
            continue;
        };
        let verdict = match &patch.state {
            State::Applied => (Risk::Medium, "is applied".to_owned()),
            State::Pending if patch.applier == Applier::CloudPatches => {
                (Risk::Medium, "is applied at deployment".to_owned())
            }
            State::Pending => (Risk::High, "is not applied".to_owned()),
            State::Failing(cause) => (Risk::High, format!("fails: {cause}")),
            State::Missing => (Risk::High, "is missing".to_owned()),
            State::Unknown(cause) => (Risk::Medium, format!("was not judged: {cause}")),
        };
        let changed = patch.changes.iter().map(|it| it.method.as_ref().unwrap_or(&it.place.file));
        let name = match patch.changes.len() {
            0 => patch.package.clone().unwrap_or_else(|| "the shop".to_owned()),
            _ => abridged(changed, LISTED_TARGETS),
        };
        let file = patch.changes.first().map(|it| it.place.file.as_str());
        survey.add(&declared, Target { name: &name, file }, &patch.source, verdict);
    }
    Ok(())
}
