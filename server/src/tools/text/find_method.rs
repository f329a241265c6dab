//! `find_method`: where a method is defined.

use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::records::facts::{Index, SYMBOLS};
use magesnap_format::records::php::{Method, Modifiers};
use magesnap_format::records::place::{Lines, Place};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::excerpt::Excerpt;
use crate::answer::{Answer, Page, Paging, Text, counted};
use crate::tool::Tool;
use magesnap_analysis::{Error, Result, Shop, classes};

pub fn tool() -> Tool {
    let description = "Definitions of a method, inherited ones too, with the body when one is meant. For its uses: find_callers.";
    Tool::new("find_method", description, run).core()
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Args {
    /// A method or function, or `Class::method`.
    method_name: String,
    /// Only the definitions that this class has, the one that runs first.
    class_name: Option<String>,
    #[serde(flatten)]
    paging: Paging,
}

#[derive(Serialize)]
struct Definitions {
    #[serde(flatten)]
    page: Page<Definition>,
    /// The class that was asked about, if it was one. Later results are then overridden ones.
    #[serde(skip)]
    class: Option<String>,
}

#[derive(Serialize)]
struct Definition {
    /// Absent for a function.
    class: Option<String>,
    method: String,
    signature: String,
    summary: String,
    deprecated: bool,
    /// Declared by a `@method` tag, and so without a body.
    magic: bool,
    #[serde(flatten)]
    place: Place,
    #[serde(skip)]
    lines: Lines,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<Excerpt>,
}

fn run(shop: &Shop<'_>, args: Args) -> Result<Definitions> {
    let (owner, name) = classes::split_method(&args.method_name);
    let (class, all) = match args.class_name.as_deref().or(owner) {
        Some(class) => in_class(shop, class, name)?,
        None => (None, anywhere(shop, name)?),
    };
    let mut page = args.paging.page(all, 50);
    let starts_with_the_one_meant = page.offset == 0 && (page.total == 1 || class.is_some());
    if let Some(first) = page.results.first_mut().filter(|_| starts_with_the_one_meant)
        && !first.magic
        && let Some(file) = shop.snapshot.file(&first.place.file)?
    {
        first.body = Some(Excerpt::of_declaration(file, first.lines)?);
    }
    Ok(Definitions { page, class })
}

/// Of several classes with that name, those that have the method are the ones meant.
fn in_class(shop: &Shop<'_>, given: &str, name: &str) -> Result<(Option<String>, Vec<Definition>)> {
    let candidates = classes::candidates(&shop.types, given)?;
    let mut having = Vec::new();
    for class in &candidates {
        let definitions = reached_from(shop, class, name)?;
        having.extend((!definitions.is_empty()).then_some((class, definitions)));
    }
    let Some(likeliest) = candidates.first() else { return Err(classes::unknown(shop, given)) };
    match having.len() {
        0 => {
            let known = shop.types.methods(likeliest)?;
            Err(Error::unknown("method of this class", name, known.iter().map(|it| &it.name)))
        }
        1 => {
            let (class, definitions) = having.remove(0);
            Ok((Some(class.clone()), definitions))
        }
        _ => {
            let running = having.into_iter().filter_map(|(_, all)| all.into_iter().next());
            Ok((None, running.unique_by(|definition| definition.place.clone()).collect()))
        }
    }
}

/// Real definitions in the order in which PHP looks, and then those of `@method` tags.
fn reached_from(shop: &Shop<'_>, class: &str, name: &str) -> Result<Vec<Definition>> {
    let lineage = shop.types.lineage(class)?;
    let mut definitions = Vec::new();
    for magic in [false, true] {
        for owner in &lineage {
            let methods = if magic { &owner.magic_methods } else { &owner.methods };
            let named = methods.iter().filter(|method| method.name.eq_ignore_ascii_case(name));
            definitions.extend(named.map(|method| Definition {
                magic,
                ..Definition::new(Some(&owner.name), method, &owner.file)
            }));
        }
    }
    Ok(definitions)
}

/// Tests are searched only for a name that nothing else has.
fn anywhere(shop: &Shop<'_>, name: &str) -> Result<Vec<Definition>> {
    let mut files = shop.snapshot.files_with(Index::Method, name, Scope::Production)?;
    if files.is_empty() {
        files = shop.snapshot.files_with(Index::Method, name, Scope::Development)?;
    }
    if files.is_empty() {
        return Err(classes::unknown_method_anywhere(shop, name)?);
    }
    let mut definitions = Vec::new();
    for file in files {
        let symbols = file.facts(&SYMBOLS)?;
        for owner in &symbols.types {
            let method = owner.method(name);
            definitions.extend(method.map(|it| Definition::new(Some(&owner.name), it, &file.path)));
        }
        let functions = symbols.functions.iter().filter(|it| it.name.eq_ignore_ascii_case(name));
        definitions.extend(functions.map(|it| Definition::new(None, it, &file.path)));
    }
    Ok(definitions)
}

impl Definition {
    fn new(class: Option<&str>, method: &Method, file: &str) -> Self {
        Self {
            class: class.map(str::to_owned),
            method: method.name.clone(),
            signature: classes::signature(method),
            summary: method.summary.clone(),
            deprecated: method.modifiers.has(Modifiers::DEPRECATED),
            magic: false,
            place: Place::new(file, method.lines.start),
            lines: method.lines,
            body: None,
        }
    }

    fn write(&self, prefix: &str, out: &mut Text) {
        let owner = self.class.as_deref().unwrap_or("function");
        let deprecated = if self.deprecated { " (deprecated)" } else { "" };
        let magic = if self.magic { " (a @method tag; __call answers it)" } else { "" };
        let signature = &self.signature;
        out.fact(format_args!("{prefix}{owner}: {signature}{deprecated}{magic}"), &self.place);
    }
}

impl Answer for Definitions {
    fn render(&self, out: &mut Text) {
        let is_meant = |it: &Definition| it.body.is_some() || (it.magic && self.class.is_some());
        let Some((first, overridden)) =
            self.page.results.split_first().filter(|(first, _)| is_meant(first))
        else {
            out.line(format_args!(
                "{}; pass className to see one's body.",
                counted(self.page.total, "definition")
            ));
            return out.page(&self.page, |out, definition| definition.write("", out));
        };
        let is_inherited = self.class.is_some() && self.class != first.class;
        first.write(if is_inherited { "Inherited from " } else { "" }, out);
        out.nested(|out| {
            out.some(overridden, 8, |out, definition| definition.write("also declared by ", out))
        });
        first.body.iter().for_each(|body| body.render(out));
    }
}
