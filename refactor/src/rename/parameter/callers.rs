//! The PHP that gives a constructor's parameter by its name: as a named argument, or as a key in the
//! array for a factory or the object manager.

use itertools::Itertools;
use magesnap_analysis::graph::methods;
use magesnap_analysis::references::{namesakes, references};
use magesnap_analysis::{ClassName, MemberName, Shop, Symbol, files};
use magesnap_format::records::file::Language;
use magesnap_format::records::place::Span;
use magesnap_format::records::spelling::NameRole;
use magesnap_indexer::scan::php::Tokens;
use magesnap_lookup::generated;

use crate::Result;
use crate::rename::draft::{Draft, matches, pattern};

/// The methods that take a class and then its arguments.
pub const BUILDERS: [&str; 2] = ["create", "getObject"];

/// `class` declares the constructor.
pub fn follow(
    draft: &mut Draft<'_>,
    shop: &Shop<'_>,
    class: &str,
    old: &str,
    new: &str,
) -> Result<()> {
    let (mut names, mut naming) = (Vec::new(), Vec::new());
    for heir in shop.types.subtypes(class)?.iter().map(|it| &*it.name).chain([class]) {
        if shop.types.method(heir, "__construct")?.is_some_and(|it| it.owner.name == class) {
            names.extend(methods::names_of(draft.shop, heir)?);
        }
    }
    for name in &names {
        naming.extend(references(draft.shop, &Symbol::Class(ClassName::new(name)))?);
    }
    naming.retain(|it| it.file.class.own || !it.file.class.development);
    let is_built = |name: &str| names.iter().any(|it| it.eq_ignore_ascii_case(name));
    let quoted = pattern(&format!(r#"['"]({})['"]"#, regex::escape(old)));
    for file in files::own_first(naming.iter().map(|it| it.file).collect()) {
        let text = file.text()?;
        let found = matches(&quoted, &text);
        if file.class.own && (file.name() != "di.xml") {
            found.iter().for_each(|span| draft.doubt(file, *span));
        }
        if !matches!(file.class.language, Language::Php | Language::Template) || !text.contains(old)
        {
            continue;
        }
        let tokens = &Tokens::read(&text);
        let after = |span: Span| tokens.code.partition_point(|it| it.start < span.end as usize);
        let (mut calls, mut arrays) = (Vec::new(), Vec::new());
        for it in
            naming.iter().filter(|it| it.file.path == file.path && is_built(&it.symbol.to_string()))
        {
            let next = after(it.span);
            match it.role {
                NameRole::New => calls.push(next),
                NameRole::ClassName if tokens.before(next, 3).is_any(&BUILDERS) => {
                    arrays.extend(items(tokens, next - 2).get(1));
                }
                NameRole::Declaration => {
                    let pairs = tokens.code.iter().tuple_windows();
                    let own =
                        pairs.positions(|(a, b)| a.is("new") && b.is_any(&["self", "static"]));
                    calls.extend(own.map(|at| at + 2));
                }
                _ => {}
            }
        }
        for spelling in shop.snapshot.spellings(file)?.iter() {
            let is_call = spelling.role == NameRole::Call && spelling.name == "__construct";
            calls.extend(
                (is_call && spelling.owner.is_some_and(is_built)).then(|| after(spelling.span)),
            );
        }
        if !found.is_empty() {
            let create = Symbol::Method(MemberName::new("", "create"));
            for it in namesakes(draft.shop, &create, |it| it.path == file.path)? {
                let Symbol::Method(MemberName { class, name }) = &it.symbol else { continue };
                let is_ours = class.strip_suffix(generated::FACTORY).is_some_and(is_built);
                if name == "create" && is_ours && shop.types.entry(class)?.is_none() {
                    arrays.extend(items(tokens, after(it.span)).first());
                }
            }
        }
        for at in calls.into_iter().flat_map(|open| items(tokens, open)) {
            if tokens.at(at).text == old && tokens.at(at + 1).text == ":" {
                draft.replace(file, tokens.at(at).bytes().into(), new)?;
            }
        }
        let opening = |at: usize| at + usize::from(tokens.at(at).is("array"));
        for at in arrays.into_iter().flat_map(|at| items(tokens, opening(at))) {
            let (key, bytes) = (tokens.at(at).content(), tokens.at(at).bytes());
            if key == Some(old) && tokens.at(at + 1).text == "=>" {
                draft.replace(file, Span::from(bytes.start + 1..bytes.end - 1), new)?;
            }
        }
    }
    Ok(())
}

/// The position of the bracket that closes the one at `open`.
pub fn closing(tokens: &Tokens<'_>, open: usize) -> usize {
    let mut depth = 0;
    let closes = |at: &usize| {
        match tokens.at(*at).text {
            "(" | "[" | "{" | "#[" => depth += 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
        depth <= 0
    };
    (open..tokens.code.len()).find(closes).unwrap_or(open)
}

/// Where each argument or item starts, if a list opens at `open`.
fn items(tokens: &Tokens<'_>, open: usize) -> Vec<usize> {
    let (end, mut at, mut starts) = (closing(tokens, open), open + 1, Vec::new());
    while at < end {
        starts.extend((at == open + 1 || tokens.before(at, 1).text == ",").then_some(at));
        at = closing(tokens, at) + 1;
    }
    starts
}
