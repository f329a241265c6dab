//! The paths that `di.xml` declares sensitive, and those whose field hides or encrypts its value.
//!
//! Every file counts, whatever its area and whether its module is on, and no file can take a path
//! off the list: the value may have been saved while it was on it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use magesnap_format::records::facts::XML;
use magesnap_format::records::setting::SENSITIVE;
use magesnap_format::records::xml::Element;
use magesnap_format::{FileRef, Result, Role, Table, encode};
use magesnap_lookup::types::Types;
use rayon::prelude::*;
use regex::Regex;

use crate::link::settings::HANDLING;
use crate::link::{Linked, Sources, Stage, TYPES};
use crate::scan::text::regex;

pub const SENSITIVE_STAGE: Stage = Stage {
    role: SENSITIVE.role,
    reads: |file| file.name() == "di.xml",
    takes: |file| Ok(encode(listed(file)?)),
    after: &[],
    link,
};
pub const HIDDEN_STAGE: Stage = Stage {
    role: HIDDEN.role,
    reads: |_| false,
    takes: Stage::ALL,
    after: &[TYPES, HANDLING.role],
    link: link_hidden,
};

/// The paths whose field is obscure or encrypted.
pub const HIDDEN: Table<BTreeSet<String>> = Table::new(Role("hidden_settings"), "hidden");

/// The input types that hide what is typed.
const HIDING_INPUTS: [&str; 2] = ["obscure", "password"];

/// The classes that hold such a list, each with the argument that it is.
const LISTS: [(&str, &str); 2] = [
    (r"Magento\Config\Model\Config\TypePool", "sensitive"),
    (r"Magento\Config\Model\Config\Export\ExcludeList", "configs"),
];

static ITEM: LazyLock<Regex> = LazyLock::new(|| regex(r#"name\s*=\s*["'](\w+/[\w/]+)"#));

fn link(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let lists = shop.files().par_iter().map(|&file| listed(file)).collect::<Result<Vec<_>>>()?;
    for (file, list) in shop.files().iter().zip(lists) {
        list.iter().for_each(|(path, line)| out.put(&SENSITIVE, path, &file.place(*line)));
    }
    Ok(())
}

fn link_hidden(shop: &Sources<'_>, out: &mut Linked) -> Result<()> {
    let mut hidden = BTreeSet::new();
    for path in shop.snapshot.keys(&HANDLING)? {
        for name in shop.snapshot.get(&HANDLING, path)?.unwrap_or_default() {
            if HIDING_INPUTS.contains(&name.as_str()) || encrypts(shop.types(), &name)? {
                hidden.insert(path.to_owned());
            }
        }
    }
    out.tables.put_only(&HIDDEN, &hidden);
    Ok(())
}

/// Whether a backend model is `Backend\Encrypted`, extends it, or takes an encryptor.
pub fn encrypts(types: &Types<'_>, model: &str) -> Result<bool> {
    let tells = |name: &str| name.contains("Encrypt");
    Ok(tells(model)
        || types.lineage(model)?.iter().any(|class| {
            let parameters = class.method("__construct").into_iter().flat_map(|it| &it.parameters);
            class.parent.as_deref().is_some_and(tells)
                || parameters.filter_map(|parameter| parameter.class()).any(tells)
        }))
}

/// Each path with its line.
fn listed(file: FileRef<'_>) -> Result<Vec<(String, u32)>> {
    let Some(root) = file.facts(&XML)? else {
        // In a malformed file, anything that could be on the list is.
        let text = file.text()?;
        let lines = text.lines().zip(1..).filter(|_| text.contains("TypePool"));
        let items =
            lines.flat_map(|(text, line)| ITEM.captures_iter(text).map(move |it| (it, line)));
        return Ok(items.map(|(item, line)| (item[1].to_owned(), line)).collect());
    };
    let is_named = |element: &Element, wanted: &str| {
        element.attribute("name").is_some_and(|name| name.trim_start_matches('\\') == wanted)
    };
    let arguments = LISTS.iter().flat_map(|&(class, argument)| {
        let types = root.children.iter().filter(move |it| is_named(it, class));
        types.flat_map(Element::descendants).filter(move |it| is_named(it, argument))
    });
    let items = arguments.flat_map(|argument| &argument.children);
    let items = items.filter(|item| !matches!(item.text.trim(), "0" | "false"));
    Ok(items.filter_map(|it| Some((it.attribute("name")?.to_owned(), it.lines.start))).collect())
}
