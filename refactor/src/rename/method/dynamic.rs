//! The calls whose method or object only the running shop knows, and the strings that may be a name.

use itertools::Itertools;
use magesnap_analysis::references::Occurrence;
use magesnap_analysis::{Shop, files};
use magesnap_format::FileRef;
use magesnap_format::records::code::Value;
use magesnap_format::records::facts::CODE;
use magesnap_format::records::file::Area;
use magesnap_format::records::spelling::NameRole;
use magesnap_indexer::scan::php::TokenKind;
use magesnap_lookup::context::Context;
use magesnap_lookup::receivers::Receivers;

use crate::Result;
use crate::rename::draft::{Draft, pattern};
use crate::rename::source::{Source, is_php};

/// `types` have the method, and `near` are the files that name one of them.
pub fn doubt<'a>(
    draft: &mut Draft<'a>,
    shop: &Shop<'_>,
    types: &[String],
    name: &str,
    near: &[FileRef<'a>],
) -> Result<()> {
    draft.trace(name);
    let word = regex::escape(name);
    // The second is a directive of an email.
    draft.traces.push(pattern(&format!(r"(?:::|\{{\{{[^{{}}]*\.)({word})\b")));
    if let Some(field) = name.strip_prefix("get").or_else(|| name.strip_prefix("set")) {
        let key = field.chars().map(|it| regex::escape(&it.to_string())).join("_?");
        draft.traces.push(pattern(&format!(r#"(?i)DataUsingMethod\(\s*['"]({key})['"]"#)));
    }

    let mut lineage = Vec::new();
    for class in types {
        for above in shop.types.lineage(class)?.iter() {
            lineage.extend(draft.shop.snapshot.file(&above.file)?);
        }
    }
    let read = files::own_first([&lineage, near].concat());
    for file in read.into_iter().filter(|it| it.class.own && is_php(it)) {
        let (text, spellings) = (file.text()?, shop.snapshot.spellings(file)?);
        let source = Source::read(&text, &spellings);
        let is_kin = lineage.iter().any(|it| it.path == file.path);
        for at in source.positions().filter(|at| is_computed_name(&source, *at)) {
            if is_kin || !source.is_of_this(at) {
                draft.doubt(file, source.at(at).bytes().into());
            }
        }
    }
    Ok(())
}

/// Whether a call is made on one of several values, of which one has no known class.
pub fn may_be_on_another(shop: &Shop<'_>, call: &Occurrence<'_>) -> Result<bool> {
    if call.role != NameRole::Call {
        return Ok(false);
    }
    let (code, area) = (&call.file.facts(&CODE)?, call.file.class.area.unwrap_or(Area::Global));
    let receivers = Receivers::wired(shop.snapshot, &shop.types, area);
    for body in &code.bodies {
        let found = body.calls.iter().find(|it| it.offset == Some(call.span.start));
        let Some(Value::Either(values)) = found.map(|it| &code[it.receiver]) else { continue };
        let context = Context::new(code, body).in_file(&call.file.path);
        for &value in values.iter().filter(|it| !matches!(code[**it], Value::Null | Value::Bool(_)))
        {
            if receivers.resolve(context, value)?.is_empty() {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// `->$name(`, `::{"get$name"}(`, or what follows `[$this, `.
fn is_computed_name(source: &Source<'_>, at: usize) -> bool {
    let (token, end) = (source.at(at), source.closing(at));
    let is_plain = |at: usize, next: &str| {
        source.at(at).content().is_some_and(|it| !it.contains('$')) && source.at(at + 1).is(next)
    };
    match source.before(at, 1).text {
        "->" | "::" if source.at(end + 1).is("(") => {
            token.kind == TokenKind::Variable || token.is("{") && !is_plain(at + 1, "}")
        }
        "," if source.is_of_this(at) && source.before(at, 3).is("[") => !is_plain(at, "]"),
        _ => false,
    }
}
