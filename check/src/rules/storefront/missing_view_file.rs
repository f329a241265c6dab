//! Styles, scripts and templates that `<head>`, a widget or code names, and that do not exist.

use magesnap_analysis::{Result, Shop};
use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::place::Place;
use magesnap_format::records::spelling::{NameKind, NameRole};
use magesnap_format::records::xml::Element;
use magesnap_lookup::design::{ViewId, ViewKind};

use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};
use crate::views::Views;
use crate::{places, slip};

pub const RULE: Rule = Rule {
    id: "missing-view-file",
    severity: Severity::Warning,
    meaning: "A style or script of `<head>`, or a template of a widget or class, does not exist",
    explanation: "The browser gets a 404 for a static file, and a block with such a template fails \
        when it is drawn. A `.css` file may also be compiled from a `.less` file of that name.",
    examples: &[
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><head><css src="Lab_One::css/«taes¦teas».css"/></head></page>
--- Lab_One/view/frontend/web/css/teas.less
p {}
"#,
        r#"
--- Lab_One/view/frontend/layout/default.xml
<?xml version="1.0"?><page><head><script src="«¦Lab_One::»js/tea.js"/></head></page>
--- Lab_One/view/frontend/web/js/tea.js
brew();
"#,
        r"
--- Lab_One/Block/Cup.php
class Cup { protected $_template = 'Teahouse_Loyalty::«hnit¦hint».phtml'; }
",
        r#"
--- Lab_One/etc/widget.xml
<?xml version="1.0"?>
<widgets><widget id="lab" class="Kettle\Checkout\Block\CartSummary"><parameters>
    <parameter name="template"><options><option name="a" value="«¦cart/»summary.phtml"/></options></parameter>
</parameters></widget></widgets>
"#,
    ],
    judge: Judge::File(judge),
};

/// A name as it is written, and what it stands for.
type Naming<'f> = (&'f str, ViewId, Place);

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    let is_layout = matches!(file.class.kind, FileKind::Layout | FileKind::UiComponent);
    let named = match file.class.language {
        // `view.xml` only lists what not to bundle.
        _ if file.class.component.is_none() || file.name() == "view.xml" => return Ok(()),
        Language::Xml if is_layout => {
            file.xml()?.map(|root| in_layout(file, root)).unwrap_or_default()
        }
        Language::Xml if file.name() == "widget.xml" => {
            file.xml()?.map(|root| in_widgets(file, root)).unwrap_or_default()
        }
        Language::Php | Language::Template | Language::Xml => in_code(file)?,
        _ => return Ok(()),
    };
    if named.is_empty() {
        return Ok(());
    }
    let (views, components) = (Views::new(shop)?, shop.snapshot.components()?);
    let designs = match is_layout {
        true => views.xml(&[**file])?.pop().map(|it| it.designs).unwrap_or_default(),
        false => Vec::from_iter(&views.designs),
    };
    for (written, id, place) in named {
        let lacks = |id: &ViewId| -> Result<bool> {
            let less = id.path.strip_suffix(".css").map(|stem| format!("{stem}.less"));
            let less = ViewId { path: less.unwrap_or_else(|| id.path.clone()), ..id.clone() };
            Ok(views.lacks(&designs, id)? && views.lacks(&designs, &less)?)
        };
        // Code may wait for an optional module, and a build tool may make a theme's own files.
        let in_own = ViewId { module: file.class.component.clone(), ..id.clone() };
        let is_provable = match &id.module {
            Some(name) => {
                components.named(name).is_some() || slip::module(components, name).is_some()
            }
            None => !lacks(&in_own)? || views.meant(&designs, &id)?.is_some(),
        };
        if !is_provable || !lacks(&id)? {
            continue;
        }
        let outcome = match id.kind {
            ViewKind::Template => "a block that draws it fails",
            _ => "the browser gets a 404",
        };
        let finding =
            report.warning(place, format!("neither a theme nor a module has {id}, so {outcome}"));
        if id.module.is_none() && !lacks(&in_own)? {
            finding.with_correction(written, Some(in_own.to_string()));
        } else {
            views.offer_fix(finding, &designs, &id, written)?;
        }
    }
    Ok(())
}

/// Of other files, such as images, the snapshot knows nothing.
fn id_of(written: &str) -> Option<ViewId> {
    let kind = match written.rsplit_once('.')? {
        (stem, _) if stem.ends_with(".min") || stem.contains("//") || stem.contains("..") => {
            return None;
        }
        (_, "phtml") => ViewKind::Template,
        (_, "css" | "js") => ViewKind::Static,
        _ => return None,
    };
    let is_url = kind == ViewKind::Static && !written.contains("::");
    Some(if is_url { ViewId::of_url(written) } else { ViewId::parse(kind, written) })
}

fn in_layout<'f>(file: &JudgedFile<'_>, root: &'f Element) -> Vec<Naming<'f>> {
    let assets = root.children_named("head").flat_map(|head| &head.children);
    let assets = assets.filter(|it| {
        it.name != "remove" && it.attribute("src_type").is_none_or(|it| it == "resource")
    });
    let assets =
        assets.filter_map(|it| Some((it.attribute("src")?, places::of_value(**file, it, "src"))));
    // A block's own template has a rule of its own.
    let items = root.descendants().filter(|it| it.name == "item" && it.text.contains("::"));
    let items = items.map(|item| (item.text.trim(), places::of_text(**file, item)));
    assets
        .chain(items)
        .filter_map(|(written, place)| Some((written, id_of(written)?, place)))
        .collect()
}

fn in_widgets<'f>(file: &JudgedFile<'_>, root: &'f Element) -> Vec<Naming<'f>> {
    let mut named = Vec::new();
    for widget in root.children_named("widget") {
        let class = widget.attribute("class").unwrap_or_default();
        for element in widget.descendants() {
            let (written, place) = match element.attribute("value") {
                Some(value) => (value, places::of_value(**file, element, "value")),
                None => (element.text.trim(), places::of_text(**file, element)),
            };
            let id = ViewId::of_block_template(written, class);
            if written.ends_with(".phtml") && id.module.is_some() {
                named.push((written, id, place));
            }
        }
    }
    named
}

fn in_code<'f>(file: &'f JudgedFile<'_>) -> Result<Vec<Naming<'f>>> {
    let words = file
        .spellings()?
        .iter()
        .filter(|it| it.kind == NameKind::Word && it.role != NameRole::Text);
    // Code also names files outside `view/` so, such as the fixtures of sample data.
    let is_view_file = |name: &str| {
        name.contains("::")
            && (name.ends_with(".phtml") || name.contains("js/") || name.contains("css/"))
    };
    let named = words.filter(|it| is_view_file(it.name)).filter_map(|word| {
        Some((word.name, id_of(word.name)?, file.place(word.line).with_span(Some(word.span))))
    });
    Ok(named.collect())
}
