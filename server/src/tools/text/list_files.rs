//! `list_files`: the files of a folder, module or kind, or why a path is not indexed.

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::records::file::{File, FileKind, Skipped};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::answer::{Answer, Page, Paging, Text, clip, counted};
use crate::tool::Tool;
use magesnap_analysis::{Error, Result, Shop, contents, paths};

pub fn tool() -> Tool {
    Tool::new(
        "list_files",
        "Files of a folder, module or kind, with role and size; or why a path was skipped.",
        run,
    )
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// A folder or a file.
    pub path: Option<String>,
    /// Names or patterns of modules or themes, such as `Acme_*`.
    pub module: Option<String>,
    /// A role, such as controller, plugin, layout or template. Tests are listed only for `test`, or
    /// for a path that holds nothing else.
    #[schemars(with = "Option<String>")]
    pub kind: Option<FileKind>,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
pub struct Files(Page<Entry>);

#[derive(Serialize, Default)]
struct Entry {
    path: String,
    module: Option<String>,
    role: Option<FileKind>,
    size: u32,
    /// Why it is not indexed.
    #[serde(skip_serializing_if = "Option::is_none")]
    skipped: Option<String>,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Files> {
    let place = paths::normalized(args.path.as_deref().unwrap_or_default())?;
    let modules = args
        .module
        .as_deref()
        .map(|patterns| contents::known_modules(shop, patterns))
        .transpose()?;
    let mut files = paths::files_within(shop, &place, Scope::All)?;
    if args.kind != Some(FileKind::Test) && files.iter().any(|file| !file.class.development) {
        files.retain(|file| !file.class.development);
    }
    let is_known_place = !files.is_empty();
    files.retain(|file| args.kind.is_none_or(|kind| file.class.kind == kind));
    if let Some(modules) = &modules {
        files
            .retain(|file| file.class.component.as_ref().is_some_and(|name| modules.matches(name)));
    }

    let mut skipped = Vec::from_iter(paths::left_out(shop, &place)?.filter(|_| !is_known_place));
    if skipped.is_empty() && args.path.is_some() && args.kind.is_none() && modules.is_none() {
        skipped = contents::skipped_under(shop, &format!("{place}/"))?;
    }
    if !is_known_place && skipped.is_empty() {
        return Err(Error::invalid(format!(
            "Nothing is indexed at `{}`: there is no such path, or it holds no text file.",
            clip(&place, 200)
        )));
    }
    let entries = files
        .iter()
        .map(|file| Entry::indexed(file))
        .chain(skipped.into_iter().map(Entry::left_out));
    Ok(Files(args.paging.page(entries, 200)))
}

impl Entry {
    fn indexed(file: &File) -> Self {
        Self {
            path: file.path.clone(),
            module: file.class.component.clone(),
            role: Some(file.class.kind),
            size: file.size,
            skipped: file.skipped.clone(),
        }
    }

    fn left_out(skipped: Skipped) -> Self {
        Self { path: skipped.path, skipped: Some(skipped.reason), ..Self::default() }
    }
}

impl Answer for Files {
    fn render(&self, out: &mut Text) {
        let folder =
            common_folder(self.0.results.iter().map(|entry| entry.path.trim_end_matches('/')));
        let under = if folder.is_empty() { String::new() } else { format!(", these in {folder}") };
        out.line(format_args!("{}{under}", counted(self.0.total, "file")));
        out.page(&self.0, |out, entry| {
            let name = &entry.path[folder.len()..];
            match &entry.skipped {
                Some(reason) => out.line(format_args!("{name}: skipped, {reason}")),
                None => out.line(format_args!(
                    "{name} ({}, {} B)",
                    entry.role.iter().join(""),
                    entry.size
                )),
            }
        });
    }
}

/// The longest folder, with its slash, that all of `paths` lie in.
fn common_folder<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'a str {
    let parent = |path: &'a str| path.rfind('/').map_or("", |slash| &path[..=slash]);
    let first = paths.next().map_or("", parent);
    paths.fold(first, |mut folder, path| {
        while !path.starts_with(folder) {
            folder = parent(&folder[..folder.len() - 1]);
        }
        folder
    })
}
