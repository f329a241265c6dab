//! The methods that a plugin could have, each with the signature of its target.

use itertools::Itertools;
use magesnap_format::records::di::HookKind;
use magesnap_format::records::php::{Parameter, classes_in, short_name};
use magesnap_format::records::place::Span;
use magesnap_lookup::types::Member;

use super::Candidate;
use crate::{Result, Shop, SymbolKind, classes};

/// For the name at `span` in `text`. Those that the text already declares are left out.
pub fn candidates(
    shop: &Shop<'_>,
    targets: &[String],
    text: &str,
    span: Span,
) -> Result<Vec<Candidate>> {
    let before = text.get(..span.start as usize).unwrap_or_default();
    let after = text.get(span.end as usize..).unwrap_or_default();
    let mut all = Vec::new();
    for target in targets {
        for method in shop.types.methods(target)? {
            if shop.di().intercepted_name(target, &method.name)?.is_err() {
                continue;
            }
            let (first, rest) = method.name.split_at_checked(1).unwrap_or(("", &method.name));
            for &kind in HookKind::ALL {
                let name = format!("{kind}{}{rest}", first.to_ascii_uppercase());
                let declaration = format!("function {name}(");
                if before.contains(&declaration) || after.contains(&declaration) {
                    continue;
                }
                let tail = (!after.starts_with('(')).then(|| tail(kind, target, &method, before));
                all.push(Candidate {
                    detail: Some(classes::signature(&method)),
                    tail: tail.unwrap_or_default(),
                    ..Candidate::new(name, Some(SymbolKind::PluginMethod))
                });
            }
        }
    }
    Ok(all.into_iter().unique_by(|it| it.name.clone()).collect())
}

/// The parameters, and a body that changes nothing.
fn tail(kind: HookKind, target: &str, method: &Member, file: &str) -> (String, String) {
    let owner = &method.owner.name;
    let passed = method.parameters.iter().map(variable).join(", ");
    let (second, result) = match kind {
        HookKind::Before if passed.is_empty() => (None, "null".to_owned()),
        HookKind::Before => (None, format!("[{passed}]")),
        HookKind::Around => (Some("callable $proceed"), format!("$proceed({passed})")),
        HookKind::After => (Some("$result"), "$result".to_owned()),
    };
    let own = method.parameters.iter().map(|it| {
        let hint =
            it.hint.as_ref().map(|hint| qualified(hint, owner, file) + " ").unwrap_or_default();
        let default = it.default.as_ref().map(|value| format!(" = {value}")).unwrap_or_default();
        format!("{hint}{}{}", variable(it), default.replace("self::", &format!("\\{owner}::")))
    });
    let first =
        [qualified(target, owner, file) + " $subject"].into_iter().chain(second.map(str::to_owned));
    (format!("({})\n{{\n    ", first.chain(own).format(", ")), format!("return {result};\n}}"))
}

/// `$subject`, `$proceed` and `$result` are taken.
fn variable(parameter: &Parameter) -> String {
    let is_taken = ["subject", "proceed", "result"].contains(&parameter.name.as_str());
    let dots = if parameter.variadic { "..." } else { "" };
    format!("{dots}${}{}", parameter.name, if is_taken { "Argument" } else { "" })
}

/// A type hint of `owner` as `file` may write it.
fn qualified(hint: &str, owner: &str, file: &str) -> String {
    let part = |part: &str| {
        let class = classes_in(part).next();
        match (class, part.strip_prefix("self")) {
            (Some(class), _) if file.contains(&format!("use {class};")) => {
                short_name(part).to_owned()
            }
            (Some(_), _) => format!("\\{part}"),
            (None, Some(rest)) => format!("\\{owner}{rest}"),
            (None, None) => part.to_owned(),
        }
    };
    hint.split_inclusive(['?', '|', '&', '(', ')']).map(part).collect()
}
