//! An area's array argument replaces the global one, where files of one scope would merge.

use itertools::Itertools;
use magesnap_analysis::{Result, Shop, files};
use magesnap_format::records::di::{Argument, Value};
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Severity;

use super::configured_types;
use crate::file::JudgedFile;
use crate::places;
use crate::rule::{Judge, Report, Rule};

pub const HIDDEN_ARRAY_ITEMS: Rule = Rule {
    id: "hidden-array-items",
    severity: Severity::Warning,
    meaning: "An area's array argument wipes the items of the global one",
    explanation: "Arrays merge between the files of one scope, but an area's argument replaces the \
        global one whole. So one item in `etc/adminhtml/di.xml` removes every other module's from \
        the admin, as with \"Not registered handle\" in all grids. Declare the item in the scope \
        that the others use.",
    examples: &[r#"
--- Lab_One/Shelf.php
class Shelf { public function __construct(array $teas = []) {} }
--- Lab_One/etc/di.xml
<type name="Lab\One\Shelf"><arguments><argument name="teas" xsi:type="array">
    <item name="green" xsi:type="string">Sencha</item>
</argument></arguments></type>
--- Lab_Two/etc/«adminhtml/¦»di.xml
<type name="Lab\One\Shelf"><arguments><argument name="teas" xsi:type="array">
    <item name="black" xsi:type="string">Assam</item>
</argument></arguments></type>
"#],
    judge: Judge::File(judge),
};

const NAMED_ITEMS: usize = 3;

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for (owner, arguments) in configured_types(file)? {
        for element in
            arguments.children.iter().filter(|it| it.attribute("xsi:type") == Some("array"))
        {
            let Some(name) = element.attribute("name") else { continue };
            let array = |area| -> Result<Option<(String, Vec<Argument>)>> {
                let found =
                    shop.di().arguments(owner, area)?.into_iter().find(|it| it.name == name);
                Ok(found.and_then(|it| match it.value {
                    Value::Array(items) => Some((it.place.file, items)),
                    _ => None,
                }))
            };
            let Some((_, global)) = array(Area::Global)? else { continue };
            let place = places::of_value(**file, element, "name");
            let is_global = file.class.area == Some(Area::Global);
            let areas =
                Area::ALL[1..].iter().filter(|it| is_global || file.class.area == Some(**it));
            for &area in areas {
                let Some((first_file, kept)) = array(area)? else { continue };
                let lost = global.iter().filter(|it| kept.iter().all(|kept| kept.name != it.name));
                if is_global {
                    let is_reported =
                        shop.snapshot.file(&first_file)?.is_some_and(|it| it.class.own);
                    // Where the area's module has global items too, it means to hide them all.
                    let hider = files::component_of(shop, &first_file)?;
                    let mut is_meant = false;
                    for item in &global {
                        is_meant |= files::component_of(shop, &item.place.file)? == hider;
                    }
                    let own = lost.filter(|it| it.place.file == file.path).collect_vec();
                    if !own.is_empty() && !is_reported && !is_meant && file.class.own {
                        let message = format!(
                            "{first_file} replaces `{name}` in the {area} area, so {} is not there",
                            listed(&own)
                        );
                        report.warning(place.clone(), message);
                    }
                    continue;
                }
                // A module may well replace its own items, and the first file of an area is the cause.
                let mut foreign = Vec::new();
                for item in lost.filter(|_| first_file == file.path) {
                    let module = files::component_of(shop, &item.place.file)?;
                    foreign.extend((module != file.class.component).then_some(item));
                }
                if !foreign.is_empty() {
                    let message = format!(
                        "this replaces the global `{name}` of {owner}, so the {area} area loses {}",
                        listed(&foreign)
                    );
                    report.warning(place.clone(), message);
                }
            }
        }
    }
    Ok(())
}

fn listed(items: &[&Argument]) -> String {
    let names = items.iter().take(NAMED_ITEMS).map(|it| format!("`{}`", it.name)).join(", ");
    if items.len() > NAMED_ITEMS { names + " and more" } else { names }
}
