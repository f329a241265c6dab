//! `find_layout`: a handle's files, and the tree that its page gets.

pub mod handles;
mod page;
mod text;

use magesnap_format::design::Design;
use magesnap_format::records::route::ACTIONS;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::page::PageLayout;
use super::theme::{InTheme, Themed};
use crate::answer::{Answer, Diagram, Paging, Text};
use crate::tool::Tool;
use crate::tools::wiring::listing::{Listing, Query, labelled};
use crate::{Result, Shop, ToolError, routing};

/// A page has a handful.
const MAX_HANDLES: usize = 50;

pub fn tool() -> Tool {
    let description = "A layout handle's files in merge order and its page's merged tree of containers and blocks. For one block: find_block.";
    Tool::new("find_layout", description, run).with_diagram()
}

#[derive(Default, Deserialize, JsonSchema)]
pub struct Args {
    /// With `handle`, an element or words that narrow the tree. Alone, words that find handles.
    pub query: Option<String>,
    /// A handle or a URL, or several with commas between them.
    pub handle: Option<String>,
    #[serde(flatten)]
    pub theme: InTheme,
    #[serde(flatten)]
    pub paging: Paging,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Layout {
    Page(Box<PageLayout>),
    Handles(Box<Listing>),
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Themed<Layout>> {
    let Args { query, handle, mut theme, paging } = args;
    let is_search = handle.is_none();
    let (given, focus) = match (handle, query) {
        (Some(handle), focus) => (handle, focus),
        (None, Some(query)) => (query, None),
        (None, None) => {
            return Err(ToolError::invalid(
                "Give `handle`, such as catalog_product_view or a URL, or `query` to find handles.",
            ));
        }
    };
    let mut asked = Vec::new();
    let mut has_route = false;
    for name in given.split(',').map(str::trim).filter(|it| !it.is_empty()).take(MAX_HANDLES) {
        let routes = if name.contains('/') {
            routing::dispatches(shop, name, theme.area)?
        } else {
            Vec::new()
        };
        match routes.into_iter().find_map(|dispatch| dispatch.action) {
            Some(action) => {
                (theme.area, has_route) = (Some(action.area), true);
                asked.push(action.handle);
            }
            None => asked.push(name.trim_end_matches(".xml").to_owned()),
        }
    }

    let has_files = |design: &Design<'_>| -> Result<bool> {
        let handles = asked.iter().map(|name| design.handle(name));
        let handles = handles.collect::<Result<Vec<_>, _>>()?;
        Ok(handles.iter().flatten().any(|handle| !handle.files.is_empty()))
    };
    let query = Query::new(&given, None);
    let chosen = theme.choose(shop, |design| {
        Ok(has_files(design)? || is_search && !handles::search(design, &query)?.is_empty())
    })?;
    let design = &chosen.design;
    let answer = if has_route || has_files(design)? {
        Layout::Page(Box::new(PageLayout::new(design, asked, focus.as_deref(), paging)?))
    } else {
        let mut found =
            if is_search { handles::search(design, &query)? } else { handles::missed(design)? };
        handles::explain_absence(design, &query.text, &mut found)?;
        Layout::Handles(Box::new(found.into_listing("layout handle", &query, paging)?))
    };
    Ok(Themed { answer, note: chosen.note })
}

/// The route of the action whose page has `handle`, with its click path in the admin.
pub(super) fn opened_by(design: &Design<'_>, handle: &str) -> Result<Option<String>> {
    let actions = design.snapshot.scan(&ACTIONS, format!("{} ", design.area))?;
    let action = actions.into_iter().find(|action| action.handle == handle);
    Ok(action.map(|action| action.route + &labelled(", under ", action.menu.as_deref())))
}

impl Answer for Layout {
    fn render(&self, out: &mut Text) {
        match self {
            Self::Page(page) => text::write(page, out),
            Self::Handles(listing) => listing.render(out),
        }
    }

    fn diagram(&self) -> Option<Diagram> {
        let Self::Page(page) = self else { return None };
        let mut diagram = Diagram::default();
        let mut shown: Vec<_> = page.tree.iter().filter(|row| row.is_shown).collect();
        // The upper levels come first, since a diagram is cut at its end.
        shown.sort_by_key(|row| row.depth);
        for element in shown.into_iter().map(|row| &row.element) {
            match &element.parent {
                Some(parent) => diagram.edge(parent, &element.name, ""),
                None => drop(diagram.node(&element.name)),
            }
        }
        Some(diagram)
    }
}
