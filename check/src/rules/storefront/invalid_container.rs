use magesnap_analysis::{Result, Shop, files, near};
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::layout::{ELEMENTS, Instruction, Tag};
use magesnap_format::records::php::Expression;
use magesnap_format::records::xml::Element;
use magesnap_lookup::layouts;

use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "invalid-container",
    severity: Severity::Error,
    meaning: "A container has a forbidden tag, or an id or class but no tag",
    explanation: "Magento throws as it builds the page, in every mode. A container draws only the \
        tags that its generator lists, such as `div` and `section`, and it needs an `htmlTag` to \
        have an `htmlId` or `htmlClass`. That holds for a reference to a container without a tag too.",
    examples: &[
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><container name="lab" «¦htmlTag="div" »htmlClass="wide"/></body></page>
"#,
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><container name="lab"«¦ htmlTag="div"»/></body></page>
--- Lab_One/view/frontend/layout/checkout_cart_index.xml
<?xml version="1.0"?><page><body><referenceContainer name="lab" htmlId="lab"/></body></page>
"#,
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><body><container name="lab" htmlTag="«span¦div»"/></body></page>
--- vendor/magento/framework/View/Layout/Generator/Container.php
<?php namespace Magento\Framework\View\Layout\Generator;
class Container { protected $allowedTags = ['div', 'p']; }
"#,
    ],
    judge: Judge::File(judge),
};

const GENERATOR: &str = r"Magento\Framework\View\Layout\Generator\Container";
const TAG: &str = "htmlTag";

/// Mirrors `Generator\Container::validateOptions`.
fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if file.class.kind != FileKind::Layout {
        return Ok(());
    }
    let elements = file.xml()?.into_iter().flat_map(Element::descendants);
    for container in
        elements.filter(|it| matches!(it.name.as_str(), "container" | "referenceContainer"))
    {
        let given = |name| container.attribute(name).filter(|it| !it.is_empty());
        let place = |name| file.place(container.lines.start).with_span(container.value_span(name));
        let name = given("name").unwrap_or_default();
        if let Some(tag) = given(TAG) {
            let allowed = shop.cached(|| allowed_tags(shop))?;
            if !allowed.0.is_empty()
                && !allowed.0.iter().any(|it| it == tag)
                && is_built(&statements(shop, file, name)?)
            {
                let message =
                    format!("a container may not have the tag `{tag}`, so the page fails");
                report
                    .error(place(TAG), message)
                    .with_correction(tag, near::closest(tag, &allowed.0));
            }
        } else if let Some(attribute) =
            ["htmlClass", "htmlId"].into_iter().find(|it| given(it).is_some())
        {
            let all = statements(shop, file, name)?;
            let has_tag = |it: &Instruction| it.attribute(TAG).is_some_and(|it| !it.is_empty());
            if is_built(&all) && !all.iter().any(has_tag) {
                let message = format!(
                    "the container has an {attribute}, but no layout gives it an {TAG}, so the page fails"
                );
                report.error(place(attribute), message);
            }
        }
    }
    Ok(())
}

/// What any layout of the file's area says of `name`.
fn statements(shop: &Shop<'_>, file: &JudgedFile<'_>, name: &str) -> Result<Vec<Instruction>> {
    let mut found = Vec::new();
    for id in shop.snapshot.get(&ELEMENTS, name)?.unwrap_or_default().files {
        let layout = layouts::layout_file(shop.snapshot, id)?;
        let area = shop.snapshot.file(&layout.path)?.and_then(|it| it.class.area);
        if area.zip(file.class.area).is_none_or(|(theirs, ours)| theirs == ours) {
            found.extend(layout.instructions.into_iter().filter(|it| it.name == name));
        }
    }
    Ok(found)
}

/// One without a name has no statements, and is always built.
fn is_built(statements: &[Instruction]) -> bool {
    statements.is_empty()
        || statements.iter().any(|it| it.tag == Tag::Container)
            && statements.iter().all(|it| it.flag("remove") != Some(true))
}

/// Empty if they are not known.
struct AllowedTags(Vec<String>);

fn allowed_tags(shop: &Shop<'_>) -> Result<AllowedTags> {
    // Shops that want more tags put a class of their own in the generator's place.
    let mut naming = files::holding(shop, Index::Class, GENERATOR)?.into_iter();
    let is_rewired =
        naming.any(|it| it.class.language == Language::Xml && it.class.component.is_some());
    let class = shop.types.class(GENERATOR)?.filter(|_| !is_rewired);
    let list = class.as_ref().and_then(|class| class.property("allowedTags")?.default.as_ref());
    let tags = list.into_iter().flat_map(Expression::parts).filter_map(|it| match it {
        Expression::String(tag) => Some(tag.clone()),
        _ => None,
    });
    Ok(AllowedTags(tags.collect()))
}
