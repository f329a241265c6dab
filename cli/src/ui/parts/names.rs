//! Names and places as links.

use magesnap_analysis::owners::Owner;
use magesnap_analysis::{ClassName, IdKind, MemberName, Symbol, classes, paths};
use magesnap_format::records::component::Component;
use magesnap_format::records::entry_point::{EntryPoint, Subject};
use magesnap_format::records::file::Area;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use maud::{Markup, Render, html};

use crate::ui::page::wrapping;
use crate::ui::visit::Visit;

impl<'a> Visit<'a> {
    /// `label`, as a link if the symbol has a page.
    pub fn link(self, symbol: &Symbol, label: impl Render) -> Markup {
        html! {
            @match self.address(symbol) {
                Some(address) => a.name href=(address) title=(symbol) { (label) },
                None => span.name title=(symbol) { (label) },
            }
        }
    }

    pub fn symbol(self, symbol: &Symbol) -> Markup {
        self.link(symbol, qualified(&symbol.to_string()))
    }

    pub fn class(self, name: &str) -> Markup {
        self.symbol(&Symbol::Class(ClassName::new(name)))
    }

    pub fn short_class(self, name: &str) -> Markup {
        self.link(&Symbol::Class(ClassName::new(name)), short_name(name))
    }

    /// Code outside a class has no page.
    pub fn method(self, class: Option<&str>, name: &str) -> Markup {
        match class {
            Some(class) if name.is_empty() => self.class(class),
            Some(class) => self.symbol(&Symbol::Method(MemberName::new(class, name))),
            None => html! { span.name { (magesnap_analysis::words::method(None, name)) } },
        }
    }

    /// `Class::method`, `Class::$parameter` or a class.
    pub fn code(self, name: &str) -> Markup {
        match classes::split_method(name) {
            (Some(class), member) => match member.strip_prefix('$') {
                Some(it) => self.symbol(&Symbol::Parameter(MemberName::new(class, it))),
                None => self.method(Some(class), member),
            },
            (None, class) => self.class(class),
        }
    }

    pub fn id(self, kind: IdKind, name: &str) -> Markup {
        self.link(&Symbol::Id(kind, name.to_owned()), wrapping(name))
    }

    /// A module, a theme or a library.
    pub fn module(self, name: &str) -> Markup {
        self.id(IdKind::Component, name)
    }

    /// The file's name and the line. Every module has a `di.xml`, so such a file comes with its module.
    pub fn place(self, place: &Place) -> Markup {
        self.place_in(self.holder(place).filter(|_| !place.file.ends_with(".php")), place)
    }

    /// The same where no class beside it tells the module.
    pub fn place_with_module(self, place: &Place) -> Markup {
        self.place_in(self.holder(place), place)
    }

    fn place_in(self, holder: Option<&Component>, place: &Place) -> Markup {
        let name = paths::file_name(&place.file);
        let label = html! { @if let Some(it) = holder { (it.name) " › " } (name) ":" (place.line) };
        self.place_as(place, label)
    }

    pub fn holder(self, place: &Place) -> Option<&'a Component> {
        let file = self.shop.snapshot.file(&place.file).ok()??;
        self.shop.snapshot.components().ok()?.named(file.class.component.as_deref()?)
    }

    /// Marks what is declared outside the stock code.
    pub fn owner_tag(self, place: &Place) -> Markup {
        let owner = self.holder(place).map(Owner::of).filter(|it| *it != Owner::Stock);
        html! { @if let Some(owner) = owner { " " span.tag.owner { (owner_word(owner)) } } }
    }

    /// A place whose file the reader knows already.
    pub fn line(self, place: &Place) -> Markup {
        self.place_as(place, html! { "line " (place.line) })
    }

    pub fn place_as(self, place: &Place, label: impl Render) -> Markup {
        html! {
            @match self.line_address(place) {
                Some(address) => a.place href=(address) title=(place) { (label) },
                None => span.place title=(place) { (label) },
            }
        }
    }

    /// The whole path, which leads to the line.
    pub fn path(self, place: &Place) -> Markup {
        html! { a.name href=[self.line_address(place)] { (qualified(&place.file)) } }
    }

    /// Some files are cited but not stored, such as `env.php`.
    pub fn line_address(self, place: &Place) -> Option<String> {
        self.shop.snapshot.file(&place.file).ok()?.map(|_| self.links.to_line(place))
    }

    /// One row of a list: a fact, and where it was read.
    pub fn row(self, fact: Markup, place: &Place) -> Markup {
        html! { span { (fact) } (self.place(place)) }
    }

    pub fn ineffective(self, it: &Ineffective) -> Markup {
        self.row(html! { (self.code(&it.what)) " " span.faint { (it.reason) } }, &it.place)
    }

    pub fn entry_point(self, it: &EntryPoint) -> Markup {
        let kind = match it.kind {
            Subject::Event => Some(IdKind::Event),
            Subject::Route => Some(IdKind::Route),
            Subject::Api => Some(IdKind::ApiRoute),
            Subject::GraphQl => Some(graphql_kind(&it.name)),
            Subject::Cron => Some(IdKind::CronJob),
            Subject::Consumer => Some(IdKind::Consumer),
            Subject::Topic => Some(IdKind::Topic),
            Subject::Command => Some(IdKind::Command),
            Subject::Indexer => Some(IdKind::Indexer),
            Subject::Total => Some(IdKind::TotalsCollector),
            Subject::Widget => Some(IdKind::Widget),
            Subject::ProductType => Some(IdKind::ProductType),
            Subject::Cache => Some(IdKind::CacheType),
            _ => None,
        };
        let name = kind.map_or(it.name.render(), |kind| self.in_area(it.area).id(kind, &it.name));
        let area = if it.kind == Subject::Api { Area::Global } else { it.area };
        self.row(html! { (tag(it.kind.as_str())) " " (name) (area_tag(area)) }, &it.place)
    }
}

pub fn owner_word(owner: Owner) -> String {
    owner.as_str().replace('_', "-")
}

pub fn graphql_kind(name: &str) -> IdKind {
    match name.split_once('.') {
        Some(("Query" | "Mutation", _)) => IdKind::GraphQlOperation,
        Some(_) => IdKind::GraphQlField,
        None => IdKind::GraphQlType,
    }
}

/// A name whose namespace or folder steps back, and which wraps between its parts.
pub fn qualified(name: &str) -> Markup {
    let (above, own) = name.split_at(name.rfind(['\\', '/']).map_or(0, |at| at + 1));
    html! { @if !above.is_empty() { span.faint { (wrapping(above)) } wbr; } (wrapping(own)) }
}

pub fn tag(words: impl Render) -> Markup {
    html! { span.tag { (words) } }
}

/// What holds everywhere goes unsaid.
pub fn area_tag(area: Area) -> Markup {
    html! { @if area != Area::Global { " " (tag(area.as_str())) } }
}

pub fn joined(all: impl IntoIterator<Item = Markup>) -> Markup {
    html! {
        @for (position, one) in all.into_iter().enumerate() { @if position > 0 { ", " } (one) }
    }
}
