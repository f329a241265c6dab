//! The types in a doc block as Laminas reads them: as written, without imports.

use magesnap_format::records::php::Method;
use magesnap_format::records::place::Span;

/// The alternatives of each `tag` in the method's doc block.
pub fn types(text: &str, method: &Method, tag: &str) -> Vec<Vec<Span>> {
    let above = method.name_span.and_then(|it| text.get(..it.start as usize)).unwrap_or_default();
    let start = above.rfind("/**").filter(|_| method.doc.is_some()).unwrap_or(above.len());
    let is_in_type = |it: char| it.is_ascii_alphanumeric() || "_\\|[]".contains(it);
    let tags = above[start..].match_indices(tag).map(|(at, _)| start + at + tag.len());
    let tags = tags.filter(|&at| above[at..].starts_with(char::is_whitespace));
    let alternatives = tags.map(|at| {
        let line = above[at..].lines().next().unwrap_or_default();
        let rest = line.trim_start_matches(|it: char| !is_in_type(it) || "[]".contains(it));
        let written = rest.split(|it| !is_in_type(it)).next().unwrap_or_default();
        let mut offset = at + line.len() - rest.len();
        Vec::from_iter(written.split('|').map(|one| {
            offset += one.len() + 1;
            Span::from(offset - one.len() - 1..offset - 1)
        }))
    });
    alternatives.collect()
}

/// A doc block for a method whose declared types say all that is needed, indented by `indent`.
pub fn block_for(method: &Method, indent: &str) -> Option<String> {
    let spelled = |hint: &Option<String>| {
        let hint = hint.as_deref()?;
        let (name, null) = hint.strip_prefix('?').map_or((hint, ""), |name| (name, "|null"));
        let is_plain =
            !name.contains(['|', '&']) && !["array", "iterable", "object"].contains(&name);
        let name = if ["self", "static"].contains(&name) { "$this" } else { name };
        is_plain.then(|| format!("{}{name}{null}", if name.contains('\\') { "\\" } else { "" }))
    };
    let mut block = format!("{indent}/**\n");
    for parameter in &method.parameters {
        block += &format!("{indent} * @param {} ${}\n", spelled(&parameter.hint)?, parameter.name);
    }
    Some(format!("{block}{indent} * @return {}\n{indent} */\n", spelled(&method.returns)?))
}
