//! A preference for a name that the object manager is never asked for.

use magesnap_analysis::classes::{self, Presence, Presences};
use magesnap_analysis::{Result, Shop, files, near};
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::Area;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::{Modifiers, TypeKind};
use magesnap_lookup::generated::factory;

use super::declarations;
use crate::file::JudgedFile;
use crate::places;
use crate::rule::{Judge, Report, Rule};

pub const IDLE_PREFERENCE: Rule = Rule {
    id: "idle-preference",
    severity: Severity::Warning,
    meaning: "A preference is for a name that does not exist, or that nothing asks for",
    explanation: "The object manager looks a preference up by the exact name that it is asked for, \
        so one for a misspelt name silently does nothing. Nor does a preference change what a \
        class extends, so one for an abstract class or a trait leaves its subclasses as they are: \
        use a plugin. A preference for a module that is not installed is only a note.",
    examples: &[
        r#"
--- Lab_One/Basket.php
class Basket extends \Kettle\Checkout\Model\Cart {}
--- Lab_One/etc/di.xml
<preference for="Kettle\Checkout\«Models¦Model»\Cart" type="Lab\One\Basket"/>
"#,
        r#"
--- Lab_One/Pot.php
«abstract ¦»class Pot {}
--- Lab_Two/Urn.php
class Urn extends \Lab\One\Pot {}
--- Lab_Two/etc/di.xml
<preference for="Lab\One\Pot" type="Lab\Two\Urn"/>
"#,
    ],
    judge: Judge::File(judge),
};

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for element in declarations(file)?.iter().filter(|it| it.name == "preference") {
        let name = element.attribute("for").unwrap_or_default().trim_start_matches('\\');
        let place = places::of_value(**file, element, "for");
        // Any name will do for an argument, a virtual type or another preference to ask for.
        let area = file.class.area.unwrap_or(Area::Global);
        if !shop.di().declarations(name)?.mentions.is_empty()
            || shop.di().setup(name, area)?.base.is_some()
        {
            continue;
        }
        match Presences::shared(shop)?.find(shop, name)? {
            Presence::Miscased(real) => {
                let message =
                    format!("the class is spelled {real}, so this preference does nothing");
                report.warning(place, message).with_correction(name, Some(real));
            }
            Presence::Missing if !is_named_elsewhere(shop, file, name)? => {
                let is_slip = classes::module_of(shop, name)?.is_some()
                    || name.starts_with(r"Magento\Framework\")
                    || near::class(shop.snapshot, name)?.is_some();
                let severity = if is_slip { Severity::Warning } else { Severity::Note };
                let message = format!("{name} does not exist, so this preference does nothing");
                report.add(severity, place, message).for_missing_class(name);
            }
            Presence::Likely if is_only_extended(shop, file, name)? => {
                let message = format!(
                    "nothing asks the object manager for {name}, and a preference does not change \
                     the classes that extend it"
                );
                report.warning(place, message);
            }
            _ => {}
        }
    }
    Ok(())
}

/// Whether a layout or a setting asks for the name, as for a class that has moved.
fn is_named_elsewhere(shop: &Shop<'_>, file: &JudgedFile<'_>, name: &str) -> Result<bool> {
    Ok(files::holding(shop, Index::Class, name)?.iter().any(|it| it.name() != file.name()))
}

fn is_only_extended(shop: &Shop<'_>, file: &JudgedFile<'_>, name: &str) -> Result<bool> {
    let Some(entry) = shop.types.entry(name)? else { return Ok(false) };
    if entry.kind != TypeKind::Trait && !entry.modifiers.has(Modifiers::ABSTRACT)
        || files::component_of(shop, &entry.file)? == file.class.component
    {
        return Ok(false);
    }
    let asked = [name.to_owned(), factory(name)];
    asked.iter().try_fold(true, |is_idle, it| {
        Ok(is_idle && files::holding(shop, Index::Injects, it)?.is_empty())
    })
}
