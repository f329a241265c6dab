//! Less files that are meant for `@magento_import`, and that it does not find.

use magesnap_analysis::{Result, Shop};
use magesnap_format::Scope;
use magesnap_format::records::file::Language;
use magesnap_format::records::finding::Severity;
use magesnap_lookup::design::ViewId;

use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};
use crate::views::Views;
use crate::{places, slip};

pub const RULE: Rule = Rule {
    id: "unread-style",
    severity: Severity::Warning,
    meaning: "A Less file is almost named like one that Magento imports by itself",
    explanation: "Magento's themes gather `_module.less`, `_widgets.less` and `_extend.less` from \
        `web/css/source/` of every module and theme. Any other file is compiled only if one imports \
        it or `<head>` names it.",
    examples: &[
        "--- Lab_One/view/frontend/web/css/source/«¦_»module.less\np {}",
        "--- Lab_One/view/frontend/web/css/_module.less\np {}\n\
         --- Lab_One/view/frontend/web/css/tea.less\n«p {}¦@import '_module';»",
    ],
    judge: Judge::File(judge),
};

const GATHERED: [&str; 3] = ["_module.less", "_widgets.less", "_extend.less"];

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    if file.class.language == Language::Style
        && let Some(stem) = file.name().strip_suffix(".less")
        && let Some(name) = GATHERED.iter().find(|it| slip::is_or_slip(file.name(), it))
        && let Some(id) = ViewId::of_file(shop.snapshot.components()?, file)
        && let Some((component, inner)) = places::inside(shop, **file)?
        && let proper = format!("css/source/{name}")
        && id.path != proper
        && id.path.split('/').count() <= 3
    {
        let compiled = id.to_string().replace(".less", ".css");
        let mut is_used = places::is_named_elsewhere(shop, **file, [compiled])?;
        for design in Views::new(shop)?.drawing_on(**file)? {
            is_used |= design.resolve(&id, None)?.len() > 1;
        }
        for other in shop.snapshot.files_under(&component.join(""), Scope::Production)? {
            if !is_used && other.class.language == Language::Style && other.path != file.path {
                is_used =
                    other.text()?.lines().any(|it| it.contains("import") && it.contains(stem));
            }
        }
        if !is_used {
            let message = format!("nothing imports {}; Magento gathers {proper}", id.path);
            let target = inner.replace(&id.path, &proper);
            places::offer_move(shop, report.warning(file.place(1), message), component, &target)?;
        }
    }
    Ok(())
}
