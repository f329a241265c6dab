//! New files that an editor offers to write.

use magesnap_format::FileRef;
use magesnap_format::records::file::Area;
use magesnap_lookup::autoload::Autoloader;
use magesnap_lookup::design::{Design, ViewId};
use magesnap_lookup::generated::Generated;

use crate::edit::Edit;
use crate::references::{symbol_at, view_files_in};
use crate::{IdKind, Result, Shop, Symbol, classes};

const OBSERVER: &str = r" implements \Magento\Framework\Event\ObserverInterface
{
    public function execute(\Magento\Framework\Event\Observer $observer): void
    {
    }
}";

pub struct Action {
    /// What to do, as an order.
    pub title: String,
    pub edits: Vec<Edit>,
}

/// A file for a class that `named_in` misses, if it belongs in a module of the shop's own.
pub fn class_creation(shop: &Shop<'_>, class: &str, named_in: &str) -> Result<Option<Action>> {
    let components = shop.snapshot.components()?;
    let class = &Generated::parse(class).map_or(class.to_owned(), |it| it.source);
    let is_name = |part: &str| {
        part.starts_with(char::is_alphabetic)
            && part.chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let Some((namespace, name)) =
        class.rsplit_once('\\').filter(|_| class.split('\\').all(is_name))
    else {
        return Ok(None);
    };
    let inner = class.splitn(3, '\\').last().unwrap_or_default().replace('\\', "/") + ".php";
    let by_name = classes::module_of(shop, class)?.map(|module| module.join(&inner));
    let tried = Autoloader::new(components).into_iter().flat_map(|it| it.candidates(class));
    let by_folder = components.by_folder();
    let is_own = |path: &String| by_folder.holding(path).is_some_and(|it| it.own);
    let Some(file) = tried.chain(by_name).find(is_own) else { return Ok(None) };
    if shop.snapshot.file(&file)?.is_some() {
        return Ok(None);
    }
    let keyword = if name.ends_with("Interface") { "interface" } else { "class" };
    let body = if named_in.ends_with("/events.xml") { OBSERVER } else { "\n{\n}" };
    let text = format!(
        "<?php\n\ndeclare(strict_types=1);\n\nnamespace {namespace};\n\n{keyword} {name}{body}\n"
    );
    let title = format!("create {keyword} `{class}`");
    Ok(Some(Action { title, edits: vec![Edit::Create { file, text }] }))
}

/// A copy of the template under the cursor, or else of the file itself, in each theme of the shop's
/// own that has none.
pub fn template_overrides(shop: &Shop<'_>, file: FileRef<'_>, offset: u32) -> Result<Vec<Action>> {
    let components = shop.snapshot.components()?;
    let id = match symbol_at(shop, file, offset)?.map(|it| it.symbol) {
        Some(Symbol::Id(IdKind::Template, id)) => Some(id),
        _ => ViewId::of_file(components, &file)
            .map(|it| it.to_string())
            .filter(|it| it.ends_with("html")),
    };
    let (Some(id), mut all) = (id, Vec::new()) else { return Ok(Vec::new()) };
    let area = file.class.area.filter(|area| *area != Area::Global);
    for design in Design::all(shop.snapshot)? {
        if let Some(theme) = design.theme().filter(|it| it.own && area.is_none_or(|area| area == it.area))
            && let Some(winner) = view_files_in(&design, IdKind::Template, &id)?.first()
            // A copy of masked text would be another template.
            && !winner.masked
            && winner.class.component != Some(theme.full_name())
            && let Some(id) = ViewId::of_file(components, winner)
        {
            let copy =
                Edit::Create { file: theme.folder.clone() + &id.in_theme(), text: winner.text()? };
            all.push(Action {
                title: format!("override {id} in {}", theme.name),
                edits: vec![copy],
            });
        }
    }
    Ok(all)
}
