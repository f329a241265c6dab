//! The addresses of pages, and which page a name in an answer has.

use itertools::Itertools;
use magesnap_analysis::{IdKind, Shop, resolve};
use magesnap_format::records::place::Place;
use maud::{Markup, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// A browser grows slow past some thousands of lines.
pub const LINES_PER_PAGE: usize = 5000;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'_').remove(b'-').remove(b'.').remove(b'/');

#[derive(Clone, Copy)]
pub struct Links<'a> {
    /// Every link keeps to the snapshot that was chosen.
    pub snapshot: Option<&'a str>,
}

impl Links<'_> {
    /// `path` starts with a word of ours, so the shop's text in it cannot lead to another site.
    pub fn to(self, path: &str, parameters: &[(&str, &str)]) -> String {
        let escaped = |text| utf8_percent_encode(text, ESCAPED);
        let parameters =
            parameters.iter().copied().chain(self.snapshot.map(|name| ("snapshot", name)));
        let query = parameters
            .map(|(name, value)| format!("{}={}", escaped(name), escaped(value)))
            .join("&");
        format!("/{}{}{query}", escaped(path), if query.is_empty() { "" } else { "?" })
    }

    pub fn to_line(self, Place { file, line, .. }: &Place) -> String {
        let part = ((*line as usize).saturating_sub(1) / LINES_PER_PAGE + 1).to_string();
        let parameters = if part == "1" { &[][..] } else { &[("part", part.as_str())] };
        format!("{}#L{line}", self.to(&format!("file/{file}"), parameters))
    }

    /// The file's name and the line, with the whole path on hover. Every module has a `di.xml`, so
    /// such a file comes with the module's folder.
    pub fn place(self, place: &Place) -> Markup {
        let name = place.file.rsplit('/').next().unwrap_or_default();
        let above = ["/etc/", "/view/"].iter().find_map(|folder| place.file.split_once(folder));
        let module = above.and_then(|(above, _)| above.rsplit('/').next());
        html! {
            a.place href=(self.to_line(place)) title=(place) {
                @if let Some(module) = module { (module) " › " }
                (name) ":" (place.line)
            }
        }
    }

    /// A place whose file the reader knows already.
    pub fn line(self, place: &Place) -> Markup {
        html! { a.place href=(self.to_line(place)) title=(place) { "line " (place.line) } }
    }

    pub fn hidden_field(self) -> Markup {
        html! { @if let Some(name) = self.snapshot { input type="hidden" name="snapshot" value=(name); } }
    }

    /// The page of a word, if the shop has something of just that name.
    pub fn to_name(self, shop: &Shop<'_>, word: &str) -> Option<String> {
        if !word.contains(['\\', '/', '_']) {
            return None;
        }
        let name =
            word.split_once("::").filter(|_| word.contains('\\')).map_or(word, |(class, _)| class);
        match page_kind(shop, name).ok()? {
            Some(kind) => Some(self.to(&format!("{kind}/{name}"), &[])),
            // A template or an ACL resource.
            None => {
                let module = shop.snapshot.components().ok()?.named(word.split_once("::")?.0);
                module.map(|_| self.to("search", &[("q", word)]))
            }
        }
    }
}

pub fn page_kind(shop: &Shop<'_>, name: &str) -> magesnap_analysis::Result<Option<&'static str>> {
    const PAGES: [(IdKind, &str); 5] = [
        (IdKind::ApiRoute, "route"),
        (IdKind::Route, "route"),
        (IdKind::Table, "table"),
        (IdKind::Event, "event"),
        (IdKind::LayoutHandle, "layout"),
    ];
    let snapshot = shop.snapshot;
    // The router also takes a part of a URL, as which many paths and settings would pass.
    let is_whole = name.starts_with("/V1/") || [0, 2].contains(&name.matches('/').count());
    Ok(match name {
        _ if name.contains('\\') => {
            let is_configured = !shop.di().declarations(name)?.places.is_empty();
            (is_configured || shop.types.entry(name)?.is_some()).then_some("class")
        }
        _ if snapshot.components()?.named(name).is_some() => Some("module"),
        _ if name.contains('/') && snapshot.file(name)?.is_some() => Some("file"),
        _ if !is_whole => None,
        _ => {
            let pages = PAGES
                .iter()
                .map(|(kind, page)| Ok(resolve::is_id(shop, *kind, name)?.then_some(*page)));
            return pages.flatten_ok().next().transpose();
        }
    })
}
