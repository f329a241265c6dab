//! A template: its file in the module and in every theme, and each way to name it.

use magesnap_analysis::paths::file_name;
use magesnap_analysis::references::{definitions, references};
use magesnap_analysis::{IdKind, Shop, Symbol, files};
use magesnap_format::records::component::ComponentKind;
use magesnap_format::{FileRef, Scope};
use magesnap_lookup::design::{ViewId, ViewKind};

use super::draft::{Draft, pattern};
use crate::{Cause, Result};

pub fn rename(draft: &mut Draft<'_>, old: &str, new: &str) -> Result<()> {
    let (shop, symbol) = (draft.shop, Symbol::Id(IdKind::Template, old.into()));
    let [from, to] = [old, new].map(|id| ViewId::parse(ViewKind::Static, id));
    let extension = |id: &ViewId| id.path.rsplit_once('.').map(|(_, end)| end.to_owned());
    if !extension(&from).is_some_and(|it| it.ends_with("html")) {
        return Cause::Name.refuse(format!("`{old}` is no template"));
    }
    if extension(&from) != extension(&to) {
        return Cause::Name.refuse(format!("`{new}` does not end as `{old}` does"));
    }
    if let Some(file) = files_of(shop, &to)?.first() {
        return Cause::Taken.refuse(format!("the name {new} is taken by {}", file.path));
    }
    let held = files_of(shop, &from)?;
    if held.is_empty() {
        return Cause::Name.refuse(format!("no file is the template {old}"));
    }
    for file in held {
        draft.own_file(&file.path, old)?;
        draft.move_to_free(&file.path, &destination(shop, file, &from, &to)?)?;
    }
    for it in references(shop, &symbol)? {
        let text = it.file.text()?;
        let written = it.span.text(&text);
        let (plugin, written) = written.split_at(written.rfind('!').map_or(0, |at| at + 1));
        match respelled(written, &from, &to).filter(|_| it.is_certain()) {
            Some(name) => draft.replace(it.file, it.span, format!("{plugin}{name}"))?,
            None if it.is_certain() => {
                return Cause::Entangled.refuse(format!("{} has no way to name {new}", it.place()));
            }
            None if it.file.class.own => draft.doubt(it.file, it.span),
            None => {}
        }
    }
    let names = [Some(from.path.clone()), from.knockout_name()].into_iter().flatten();
    let names = Vec::from_iter(names.map(|it| regex::escape(&it))).join("|");
    draft.traces.push(pattern(&format!(r#"(?:['":>]|templates/)({names})(?:$|[^\w/.-])"#)));
    draft.renames(old, new);
    draft.renames(&from.path, &to.path);
    draft.renames(file_name(old), file_name(new));
    draft
        .elsewhere
        .push("the database: widgets, layout updates and the directives in CMS content".into());
    Ok(())
}

/// Those of modules that are off count too.
fn files_of<'a>(shop: &Shop<'a>, id: &ViewId) -> Result<Vec<FileRef<'a>>> {
    let components = shop.snapshot.components()?;
    let found = definitions(shop, &Symbol::Id(IdKind::Template, id.to_string()))?;
    let mut all = shop.snapshot.files(Scope::Production)?;
    all.retain(|file| {
        let is_it = |it: ViewId| (&it.module, &it.path) == (&id.module, &id.path);
        file.path.ends_with(&id.path)
            && (found.iter().any(|it| it.file == file.path)
                || ViewId::of_file(components, file).is_some_and(is_it))
    });
    Ok(files::own_first(all))
}

fn destination(shop: &Shop<'_>, file: FileRef<'_>, from: &ViewId, to: &ViewId) -> Result<String> {
    let (components, folder) =
        (shop.snapshot.components()?, &file.path[..file.path.len() - from.path.len()]);
    if from.module == to.module {
        return Ok(format!("{folder}{}", to.path));
    }
    let target = to.module.as_deref().and_then(|it| components.named(it)).filter(|it| it.own);
    let (Some(holder), Some(target), Some(own)) =
        (components.of_file(&file), target, ViewId::of_file(components, &file))
    else {
        return Cause::Name.refuse(format!("{to} is in no module of the shop's own"));
    };
    Ok(match holder.kind {
        ComponentKind::Theme => holder.join(&ViewId { kind: own.kind, ..to.clone() }.in_theme()),
        _ => target.join(&format!("{}{}", &folder[holder.join("").len()..], to.path)),
    })
}

/// `to` in the way in which `written` names `from`.
fn respelled(written: &str, from: &ViewId, to: &ViewId) -> Option<String> {
    let ways = |id: &ViewId| {
        let (whole, knockout) = (id.to_string(), id.knockout_name());
        let short = if id.module == from.module { id.path.clone() } else { whole.clone() };
        let (url, with_end) =
            (whole.replacen("::", "/", 1), knockout.as_ref().map(|it| format!("{it}.html")));
        [Some(whole), Some(short), Some(url), knockout, with_end]
    };
    let written = written.replacen("::/", "::", 1);
    let is_it = |way: &Option<String>| way.as_deref() == Some(written.trim_start_matches('/'));
    ways(from).iter().zip(ways(to)).find(|(way, _)| is_it(way))?.1
}
