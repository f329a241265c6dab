//! What may be written at a cursor.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::place::Span;
use magesnap_format::records::requirejs::SCRIPT_IDS;
use magesnap_format::records::schema::DB_TABLES;
use magesnap_lookup::design::{ViewKind, is_module_name};

use super::{Candidate, markup, names, plugin_method};
use crate::references::{Expected, expected_at};
use crate::{IdKind, Result, Shop, SymbolKind, classes, templates};

/// An editor asks again as more is typed.
const MAX_CANDIDATES: usize = 200;

pub struct Completions {
    /// What a candidate replaces. It holds the cursor.
    pub span: Span,
    /// The best first.
    pub candidates: Vec<Candidate>,
}

/// `text` is the file as it is now, which may be later than the snapshot has it.
pub fn completions(
    shop: &Shop<'_>,
    file: FileRef<'_>,
    text: &str,
    offset: u32,
) -> Result<Option<Completions>> {
    let Some(expected) = expected_at(shop, file, text, offset)? else {
        if file.class.language != Language::Xml {
            return Ok(None);
        }
        let found = markup::allowed(shop, &file, text, offset as usize)?;
        return Ok(found.map(|(span, candidates)| Completions { span, candidates }));
    };
    let written = text.get(expected.span.start as usize..offset as usize).unwrap_or_default();
    let typed = written.trim_start_matches('\\');
    let span = Span { start: offset - typed.len() as u32, end: expected.span.end.max(offset) };
    let typed = typed.replace(r"\\", r"\");
    let all = match expected.kind {
        SymbolKind::PluginMethod => plugin_method::candidates(shop, &expected.owners, text, span)?,
        SymbolKind::Id(IdKind::Template) => {
            let before = text.get(..span.start as usize).unwrap_or_default();
            plain(expected.kind, template_names(shop, file, before)?)
        }
        _ => of_kind(shop, &expected, &typed)?,
    };
    let mut candidates = names::best(&typed, all, |it| &it.name, MAX_CANDIDATES);
    if file.class.language == Language::GraphQl {
        candidates.iter_mut().for_each(|it| it.name = it.name.replace('\\', r"\\"));
    }
    Ok(Some(Completions { span, candidates }))
}

fn plain(kind: SymbolKind, names: Vec<String>) -> Vec<Candidate> {
    names.into_iter().map(|name| Candidate::new(name, Some(kind))).collect()
}

fn of_kind(shop: &Shop<'_>, expected: &Expected, typed: &str) -> Result<Vec<Candidate>> {
    let (kind, owner) = (expected.kind, expected.owners.first().map(String::as_str));
    let detailed = |name: &str, detail| Candidate { detail, ..Candidate::new(name, Some(kind)) };
    Ok(match (kind, owner, typed.split_once("::")) {
        (SymbolKind::Constant, _, Some((class, _))) => {
            let lineage = shop.types.lineage(class)?;
            let constants = lineage.iter().flat_map(|it| &it.constants).unique_by(|it| &it.name);
            constants
                .map(|it| detailed(&format!("{class}::{}", it.name), it.value.to_text()))
                .collect()
        }
        (SymbolKind::Class | SymbolKind::Constant, ..) => {
            plain(SymbolKind::Class, names::classes(shop, typed, MAX_CANDIDATES)?)
        }
        (SymbolKind::Method, Some(class), _) => {
            let methods = shop.types.methods(class)?.into_iter();
            let open = methods.filter(|it| it.modifiers.is_public() && !it.name.starts_with("__"));
            open.map(|it| detailed(&it.name, Some(classes::signature(&it)))).collect()
        }
        (SymbolKind::Parameter, Some(class), _) => {
            let constructor = shop.types.method(class, "__construct")?;
            let parameters = constructor.iter().flat_map(|it| &it.parameters);
            parameters.map(|it| detailed(&it.name, it.hint.clone())).collect()
        }
        (SymbolKind::Id(IdKind::Column), Some(table), _) => {
            let columns =
                shop.snapshot.get(&DB_TABLES, table)?.into_iter().flat_map(|it| it.columns);
            columns.map(|it| detailed(&it.name, Some(it.definition.clone()))).collect()
        }
        (SymbolKind::Module, ..) => {
            plain(kind, shop.snapshot.components()?.modules().map(|it| it.name.clone()).collect())
        }
        (SymbolKind::Id(id), ..) => plain(kind, names::ids(shop, id, typed, MAX_CANDIDATES)?),
        (SymbolKind::Method | SymbolKind::Parameter | SymbolKind::PluginMethod, ..) => Vec::new(),
    })
}

/// A block takes a PHP template, a component a Knockout template, and an email a file of its own.
fn template_names(shop: &Shop<'_>, file: FileRef<'_>, before: &str) -> Result<Vec<String>> {
    let all = templates::all_template_ids(shop)?;
    let of_kind = |kind| all.0.iter().filter(move |id| id.kind == kind);
    let tag = before.rsplit('<').next().unwrap_or_default();
    let is_knockout = matches!(file.class.language, Language::JavaScript | Language::Html)
        || file.class.kind == FileKind::UiComponent && !tag.starts_with("block")
        || file.class.kind == FileKind::Layout && tag.starts_with("item");
    Ok(if file.name() == "email_templates.xml" {
        of_kind(ViewKind::Email).map(|id| id.path.clone()).unique().collect()
    } else if is_knockout {
        of_kind(ViewKind::Static).filter_map(|id| id.knockout_name()).collect()
    } else if tag.ends_with("src=\"") {
        let scripts = shop.snapshot.only(&SCRIPT_IDS)?.into_iter();
        let is_script = tag.starts_with("script") || tag.starts_with("link");
        let asset = |id: String| match id.split_once('/') {
            Some((module, path)) if is_module_name(module) => format!("{module}::{path}.js"),
            _ => id + ".js",
        };
        scripts.filter(|_| is_script).map(asset).collect()
    } else {
        of_kind(ViewKind::Template).map(ToString::to_string).collect()
    })
}
