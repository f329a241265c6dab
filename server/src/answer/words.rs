//! Pieces of the sentences that answers are made of.

use std::fmt::Display;

use indexmap::IndexMap;
use magesnap_format::records::file::Area;

/// `text` after `prefix`, or nothing if there is no text.
pub fn labelled(prefix: &str, text: Option<&str>) -> String {
    text.map(|text| format!("{prefix}{}", text.trim())).unwrap_or_default()
}

/// ` (text)`, or nothing if there is no text.
pub fn bracketed(text: Option<impl Display>) -> String {
    text.map(|text| format!(" ({text})")).unwrap_or_default()
}

/// `in frontend`, `in the global scope`.
pub fn in_area(area: Area) -> String {
    if area == Area::Global { "in the global scope".to_owned() } else { format!("in {area}") }
}

/// ` (frontend)`, or nothing for the global scope.
pub fn area_tag(area: Area) -> String {
    bracketed((area != Area::Global).then_some(area))
}

/// Ids with slashes, where those of one folder name it once: `a/{b, c}, d`.
pub fn by_folder<'a>(ids: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = String> {
    let mut folders = IndexMap::<_, Vec<_>>::new();
    for id in ids {
        let (folder, name) = id.split_at(id.rfind('/').map_or(0, |slash| slash + 1));
        folders.entry(folder).or_default().push(name);
    }
    folders.into_iter().map(|(folder, names)| match (folder, &names[..]) {
        ("", _) | (_, [_]) => format!("{folder}{}", names.join(", ")),
        _ => format!("{folder}{{{}}}", names.join(", ")),
    })
}

/// ` (module off)`, or nothing.
pub fn off_tag(is_off: bool) -> &'static str {
    if is_off { " (module off)" } else { "" }
}
