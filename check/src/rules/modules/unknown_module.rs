//! Modules that `module.xml` or `routes.xml` names, and that do not exist.

use magesnap_analysis::{Result, Shop};
use magesnap_format::records::file::FileKind;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::xml::Element;

use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};
use crate::{places, slip};

pub const RULE: Rule = Rule {
    id: "unknown-module",
    severity: Severity::Warning,
    meaning: "A `<sequence>` or a route names a module that does not exist",
    explanation: "Magento passes over such an entry, so the module loads in no certain order, or \
        the route lacks its controllers. Naming an optional module is usual, so in a `<sequence>` \
        only a near miss of an installed module is a warning, and any other name a note.",
    examples: &[
        r#"
--- Lab_One/etc/module.xml
<module name="Lab_One"><sequence><module name="Kettle_«Catalgo¦Catalog»"/></sequence></module>
"#,
        r#"
--- Lab_One/etc/frontend/routes.xml
<router id="standard"><route id="lab" frontName="lab"><module name="«Old_Name¦Lab_One»"/></route></router>
"#,
    ],
    judge: Judge::File(judge),
};

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    let holder = match file.name() {
        _ if file.class.kind != FileKind::Config => return Ok(()),
        "module.xml" => "sequence",
        "routes.xml" => "route",
        _ => return Ok(()),
    };
    let components = shop.snapshot.components()?;
    let Some(own) = components.of_file(file) else { return Ok(()) };
    let mut missing = components.packages.iter().flat_map(|packages| &packages.missing);
    // The module may be in a package that is not installed, which is reported once.
    let is_complete = places::is_whole_shop(shop)?
        && !missing.any(|it| it.place.file == own.join("composer.json"));
    let holders = file.xml()?.into_iter().flat_map(Element::descendants);
    for element in holders.filter(|it| it.name == holder).flat_map(|it| it.children_named("module"))
    {
        for attribute in ["name", "before", "after"] {
            let Some(name) = element.attribute(attribute) else { continue };
            let meant =
                slip::module(components, name).filter(|it| holder == "route" || *it != own.name);
            let severity = match holder {
                _ if meant.is_some() => Severity::Warning,
                _ if components.named(name).is_some() || attribute != "name" || !is_complete => {
                    continue;
                }
                "route" => Severity::Warning,
                _ => Severity::Note,
            };
            let outcome = match (holder, attribute) {
                ("route", "name") => "the route gets no controllers from it",
                _ => "this entry orders nothing",
            };
            let message = format!("no module is named {name}, so {outcome}");
            report
                .add(severity, places::of_value(**file, element, attribute), message)
                .with_correction(name, meant);
        }
    }
    Ok(())
}
