//! A module: its name, which starts the ids of its templates, scripts and ACL resources, its
//! namespace, and the folders that bear its name.

use itertools::Itertools;
use magesnap_analysis::references::references_among;
use magesnap_analysis::{ModuleName, Symbol, files};
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::file::Language;
use magesnap_format::{FileRef, Scope};

use super::classes::{self, Mapping};
use super::draft::{Draft, matches, pattern};
use crate::{Cause, Result};

pub fn rename(draft: &mut Draft<'_>, old: &str, new: &str) -> Result<()> {
    let (shop, components) = (draft.shop, draft.shop.snapshot.components()?);
    let Some(module) = components.named(old) else {
        return Cause::Name.refuse(format!("the shop has no module {old}"));
    };
    draft.own_file(&module.registered_at.file, old)?;
    if let Some(other) =
        components.modules().find(|it| it.name != old && it.name.eq_ignore_ascii_case(new))
    {
        return Cause::Taken.refuse(format!("the name {new} is taken by {}", other.path));
    }
    for it in references_among(shop, &Symbol::Module(ModuleName::new(old)), |it| !it.class.own)? {
        draft.replace(it.file, it.span, new)?;
    }

    // No other thing is spelled `Vendor_Module`, so the word itself is the proof.
    let word = pattern(&format!(r"(?-u:\b)({})(?-u:\b)", regex::escape(old)));
    let all = shop.snapshot.files(Scope::All)?;
    // Lock files, patches and dumps are among the plain texts, which are only listed.
    let is_edited = |file: &FileRef<'_>| file.class.own && file.class.language != Language::Text;
    let own = all.iter().copied().filter(is_edited).collect_vec();
    let found = files::each(&own, |file| {
        Ok(matches(&word, &file.text()?).into_iter().map(move |span| (file, span)))
    })?;
    for (file, span) in found {
        draft.replace(file, span, new)?;
    }
    draft.traces.push(word);
    draft.renames(old, new);

    let namespaces = vec![(old.replace('_', "\\"), new.replace('_', "\\"))];
    classes::follow(draft, &Mapping { namespaces, ..Mapping::default() })?;
    if let Some(above) = module.path.strip_suffix(&format!("/{}", old.replace('_', "/"))) {
        draft.move_to_free(&module.path, &format!("{above}/{}", new.replace('_', "/")))?;
    }

    // A theme's folder for the module may hold only pictures, of which a snapshot knows nothing.
    let (inner, themes) = (format!("/{old}/"), components.all.iter());
    let themes = themes.filter(|it| it.kind == ComponentKind::Theme && draft.exists(&it.join(old)));
    let holders = all.iter().filter_map(|it| Some((it.path.split_once(&inner)?.0, it.class.own)));
    let holders = holders.chain(themes.map(|it| (it.path.as_str(), it.own))).unique().collect_vec();
    for (above, is_own) in holders {
        if !is_own {
            return Cause::Dependency.refuse(format!("a dependency has the folder {above}/{old}"));
        }
        draft.move_to_free(&format!("{above}/{old}"), &format!("{above}/{new}"))?;
    }
    draft.elsewhere.extend(
        [
            "the database: the module's row in setup_module, without which its install scripts run again",
            "the database: roles with its ACL resources, and its templates in widgets and CMS content",
            "the order of modules: setup:upgrade sorts those without a sequence by their names",
        ]
        .map(str::to_owned),
    );
    Ok(())
}
