//! Blocks that switch the page cache off for the pages that need it most.

use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::xml::Element;
use magesnap_lookup::design::{Design, TWIN_PREFIX};

use crate::places;
use crate::rule::{Judge, Report, Rule};
use crate::views::Views;

pub const RULE: Rule = Rule {
    id: "uncacheable-page",
    severity: Severity::Warning,
    meaning: "`cacheable=\"false\"` takes every page, or the catalog, out of the page cache",
    explanation: "The attribute does not exempt one block: `Layout::isCacheable` is false for the \
        whole of any page that has the block. Load what differs by visitor as a customer data \
        section, or by a request of its own.",
    examples: &[
        r#"
--- Lab_One/view/frontend/layout/«default¦checkout_cart_index».xml
<?xml version="1.0"?><page><body>
    <block name="lab" template="Teahouse_Loyalty::hint.phtml" cacheable="false"/>
</body></page>
"#,
        r#"
--- Lab_One/view/frontend/layout/lab_badge.xml
<?xml version="1.0"?><page><body><block name="lab" cacheable="false"/></body></page>
--- Lab_One/view/frontend/layout/catalog_product_view.xml
<?xml version="1.0"?><page>«<update handle="lab_badge"/>¦»</page>
"#,
    ],
    judge: Judge::Shop(judge),
};

/// Each with the pages that have it.
const CACHED: [(&str, &str); 6] = [
    ("default", "every page"),
    ("default_head_blocks", "every page"),
    ("catalog_product_view", "product pages"),
    ("catalog_category_view", "category pages"),
    ("cms_index_index", "the home page"),
    ("cms_page_view", "CMS pages"),
];

fn judge(shop: &Shop<'_>, files: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let views = Views::new(shop)?;
    for layout in views.xml(files)? {
        let Some(design) = layout.designs.iter().find(|it| it.area == Area::Frontend) else {
            continue;
        };
        let is_it =
            |it: &&Element| it.name == "block" && it.attribute("cacheable") == Some("false");
        for block in layout.root.descendants().filter(is_it) {
            let Some(pages) = cached_pages(design, layout.name)? else { break };
            let name = block.attribute("name").unwrap_or_default();
            let message =
                format!("the block `{name}` switches the full page cache off for {pages}");
            report.warning(places::of_value(layout.file, block, "cacheable"), message);
        }
    }
    Ok(())
}

fn cached_pages(design: &Design<'_>, handle: &str) -> Result<Option<&'static str>> {
    let (mut handles, mut next) = (vec![handle.to_owned()], 0);
    while let Some(handle) = handles.get(next) {
        let plain = handle.strip_prefix(TWIN_PREFIX).unwrap_or(handle);
        let plain = plain.split("_type_").next().unwrap_or(plain);
        if let Some((_, pages)) = CACHED.iter().find(|(name, _)| *name == plain) {
            return Ok(Some(pages));
        }
        let mut includers = design.includers(handle)?;
        includers.retain(|it| !handles.contains(it));
        handles.extend(includers);
        next += 1;
    }
    Ok(None)
}
