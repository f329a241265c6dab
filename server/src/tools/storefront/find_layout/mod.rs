//! `find_layout`: a handle's files, and the tree that its page gets.

pub mod search;
mod text;

use magesnap_analysis::layout::{HandleFile, Handles, PageLayout, PageRow};
use magesnap_analysis::query::Query;
use magesnap_analysis::{Error, Result, Shop};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::theme::{InTheme, Themed};
use crate::answer::{Answer, Diagram, Page, Paging, Text, json};
use crate::listing::Listing;
use crate::tool::Tool;

pub fn tool() -> Tool {
    let description = "A layout handle's files in merge order and its page's merged tree of containers and blocks. For one block: find_block.";
    Tool::new("find_layout", description, run).with_diagram()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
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

pub struct PageAnswer {
    files: Page<HandleFile>,
    layout: PageLayout,
}

json::answers! {
    PageAnswer { ..files, ..layout }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Layout {
    Page(Box<PageAnswer>),
    Handles(Box<Listing>),
}

json::objects! {
    PageLayout {
        asked, handles, page_layout, opened_by, tree, lost, undeclared as "strays", assets, ineffective as "losers",
        included_by, variants, warnings,
    }
    HandleFile { handle, module, folder, ..place }
    PageRow { ..element, depth }
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Themed<Layout>> {
    let Args { query, handle, mut theme, paging } = args;
    let is_search = handle.is_none();
    let (given, focus) = match (handle, query) {
        (Some(handle), focus) => (handle, focus),
        (None, Some(query)) => (query, None),
        (None, None) => {
            return Err(Error::invalid(
                "Give `handle`, such as catalog_product_view or a URL, or `query` to find handles.",
            ));
        }
    };
    let handles = Handles::parse(shop, &given, theme.area)?;
    theme.area = handles.route_area.or(theme.area);
    let query = Query::new(&given, None);
    let chosen = theme.choose(shop, |design| {
        Ok(handles.is_page_in(design)?
            || (is_search && !search::fitting(design, &query)?.is_empty()))
    })?;
    let design = &chosen.design;
    let answer = if handles.is_page_in(design)? {
        let layout = PageLayout::new(design, handles, focus.as_deref())?;
        Layout::Page(Box::new(PageAnswer { files: paging.page(layout.files.clone(), 200), layout }))
    } else {
        let mut found =
            if is_search { search::fitting(design, &query)? } else { search::missed(design)? };
        search::explain_absence(shop, design, &query.text, &mut found)?;
        Layout::Handles(Box::new(found.into_listing("layout handle", &query, paging)?))
    };
    Ok(Themed { answer, note: chosen.note })
}

impl Answer for Layout {
    fn render(&self, out: &mut Text) {
        match self {
            Self::Page(page) => text::write(&page.layout, out),
            Self::Handles(listing) => listing.render(out),
        }
    }

    fn diagram(&self) -> Option<Diagram> {
        let Self::Page(page) = self else { return None };
        let mut diagram = Diagram::default();
        let mut shown: Vec<_> = page.layout.tree.iter().filter(|row| row.is_shown).collect();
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
