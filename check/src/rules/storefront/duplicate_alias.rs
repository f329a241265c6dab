use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;
use magesnap_analysis::layout::{DUPLICATE_ALIAS, PageFiles, Tree};
use magesnap_analysis::{Result, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::FileKind;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::layout::{ELEMENTS, FileId, LayoutFile};
use magesnap_format::records::xml::Element;
use magesnap_lookup::design::Design;
use magesnap_lookup::layouts;

use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: DUPLICATE_ALIAS,
    severity: Severity::Warning,
    meaning: "Two children of one block or container have the same alias",
    explanation: "Magento logs an exception and leaves the later block off the page. For a \
        `<move>` it does not catch the exception, and the page fails. Choose another `as`, or \
        change the first block with a `<referenceBlock>`. Removing it does not free its alias.",
    examples: &[
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><container name="lab">
    <block name="lab.one" as="extra"/>
    <block name="lab.two" as="«extra¦more»"/>
</container></body></page>
"#,
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><container name="lab"><block name="extra"/></container></body></page>
--- Lab_One/view/frontend/layout/«checkout_cart_index¦lab_index_index».xml
<?xml version="1.0"?><page><body><referenceContainer name="lab"><block name="«lab.two¦extra»" as="extra"/></referenceContainer></body></page>
"#,
    ],
    judge: Judge::Shop(judge),
};

/// Building a page is costly, so only the pages of files that give one alias twice are built.
fn judge(shop: &Shop<'_>, selected: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let mut layouts: HashMap<FileId, Rc<LayoutFile>> = HashMap::default();
    let mut suspects = BTreeSet::new();
    for file in selected.iter().filter(|file| file.class.kind == FileKind::Layout) {
        shop.check_time()?;
        let root = file.facts(&XML)?.unwrap_or_default();
        let handle = file.name().trim_end_matches(".xml");
        for (parent, name, alias) in aliases(&root) {
            for id in shop.snapshot.get(&ELEMENTS, parent)?.unwrap_or_default().files {
                let other = match layouts.get(&id) {
                    Some(known) => Rc::clone(known),
                    None => Rc::new(layouts::layout_file(shop.snapshot, id)?),
                };
                if has_rival(&other, parent, name, alias) {
                    let page = if handle == "default" { &other.handle } else { handle };
                    suspects.insert((page.to_owned(), other.handle.clone(), id));
                }
                layouts.insert(id, other);
            }
        }
    }
    for design in Design::all(shop.snapshot)? {
        let mut pages = BTreeSet::new();
        for (page, handle, id) in &suspects {
            if design.reads(*id, handle)? && pages.insert(page) {
                shop.check_time()?;
                let files = PageFiles::load(&design, std::slice::from_ref(page))?;
                let faults = Tree::build(&files)?.warnings.into_iter();
                for fault in faults.filter(|it| it.rule == DUPLICATE_ALIAS) {
                    report.warning(fault.place, fault.message);
                }
            }
        }
    }
    Ok(())
}

/// The parent, name and alias of each element that is given one.
fn aliases(root: &Element) -> impl Iterator<Item = (&str, &str, &str)> {
    root.descendants().flat_map(|parent| {
        parent.children.iter().filter_map(|child| {
            let parent = child.attribute("destination").or(parent.attribute("name"))?;
            let name = child.attribute("element").or(child.attribute("name")).unwrap_or_default();
            Some((parent, name, child.attribute("as")?))
        })
    })
}

fn has_rival(file: &LayoutFile, parent: &str, name: &str, alias: &str) -> bool {
    file.instructions.iter().filter(|it| it.tag.declares()).any(|it| {
        let above = it.parent.and_then(|at| file.instructions.get(at as usize));
        it.attribute("as").unwrap_or(&it.name) == alias
            && (it.name != name || name.is_empty())
            && above.is_some_and(|above| above.name == parent)
    })
}
