//! Patches and setup scripts that `setup:upgrade` never runs.

use magesnap_analysis::{Result, Shop, files};
use magesnap_format::records::component::{Component, ComponentKind};
use magesnap_format::records::facts::{Index, XML};
use magesnap_format::records::file::Language;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::{Modifiers, TypeKind};

use crate::file::JudgedFile;
use crate::places;
use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "patch-never-applied",
    severity: Severity::Warning,
    meaning: "`setup:upgrade` never finds a patch, or never runs an install script",
    explanation: "`PatchReader` takes the files right in `Setup/Patch/Data` and \
        `Setup/Patch/Schema`, and those that they depend on. `Setup/InstallData.php` and its like \
        run only if `module.xml` has a `setup_version`.",
    examples: &[
        r"
--- Lab_One/Setup/Patch/«¦Data/»AddTea.php
class AddTea implements \Magento\Framework\Setup\Patch\DataPatchInterface {}
--- vendor/magento/framework/Setup/Patch/DataPatchInterface.php
<?php namespace Magento\Framework\Setup\Patch; interface DataPatchInterface {}
",
        r#"
--- Lab_One/Setup/InstallData.php
class InstallData {}
--- Lab_One/etc/module.xml
<module name="Lab_One"«¦ setup_version="1.0.0"»/>
"#,
    ],
    judge: Judge::File(judge),
};

const PATCHES: [(&str, &str); 2] = [
    (r"Magento\Framework\Setup\Patch\DataPatchInterface", "Setup/Patch/Data"),
    (r"Magento\Framework\Setup\Patch\SchemaPatchInterface", "Setup/Patch/Schema"),
];
const SCRIPTS: [&str; 4] =
    ["InstallData.php", "InstallSchema.php", "UpgradeData.php", "UpgradeSchema.php"];

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if file.class.language != Language::Php {
        return Ok(());
    }
    let Some((module, inner)) = places::inside(shop, **file)? else { return Ok(()) };
    let folder = inner.rsplit_once('/').map_or("", |(folder, _)| folder);
    if module.kind != ComponentKind::Module || PATCHES.iter().any(|(_, home)| *home == folder) {
        return Ok(());
    }
    let Some(class) = file.symbols()?.types.first() else { return Ok(()) };
    let place = || file.place(class.lines.start).with_span(class.name_span);
    let is_unused = || -> Result<bool> {
        Ok(class.kind == TypeKind::Class
            && !class.modifiers.has(Modifiers::ABSTRACT)
            && shop.types.subtypes(&class.name)?.is_empty()
            && files::holding(shop, Index::Class, &class.name)?
                .iter()
                .all(|it| it.path == file.path)
            && files::holding(shop, Index::Injects, &class.name)?.is_empty())
    };
    if folder == "Setup"
        && SCRIPTS.contains(&file.name())
        && lacks_version(shop, module)?
        && is_unused()?
    {
        let message = format!("{inner} never runs, since module.xml has no `setup_version`");
        report.warning(place(), message);
    }
    let implemented = PATCHES.iter().find(|(it, _)| class.interfaces.iter().any(|name| name == it));
    if let Some((_, home)) = implemented
        && is_unused()?
    {
        let message =
            format!("this patch is never applied: `setup:upgrade` looks only right in {home}/");
        report.warning(place(), message);
    }
    Ok(())
}

fn lacks_version(shop: &Shop<'_>, module: &Component) -> Result<bool> {
    let Some(file) = shop.snapshot.file(&module.join("etc/module.xml"))? else { return Ok(false) };
    let root = file.facts(&XML)?;
    let declared = root.as_ref().and_then(|root| root.child("module"));
    Ok(declared.is_some_and(|it| it.attribute("setup_version").is_none()))
}
