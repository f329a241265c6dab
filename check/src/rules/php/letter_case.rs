//! A class that PHP names in another letter case than its own.

use magesnap_analysis::classes::Presence;
use magesnap_analysis::{Result, Shop};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::spelling::{NameRole, Spelling};
use magesnap_lookup::autoload::Autoloader;

use super::class_names::{doubtful, is_judged_elsewhere};
use super::source::place_of;
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const MISCASED_CLASS: Rule = Rule {
    id: "miscased-class",
    severity: Severity::Warning,
    meaning: "PHP names a class in another letter case than its own",
    explanation: "PHP ignores the case of a class that is loaded already, but the autoloader heeds \
        it on Linux. So the code works on macOS, or until nothing has loaded the class before.",
    examples: &[r"
--- Lab_One/TeaPot.php
class TeaPot {}
--- Lab_One/Urn.php
class Urn extends «Teapot¦TeaPot» {}
"],
    judge: Judge::File(miscased),
};

fn miscased(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    for (presence, uses) in doubtful(shop, file)? {
        let Presence::Miscased(declared) = presence else { continue };
        let (class, symbols) = (uses[0].name, file.symbols()?);
        let loads = |it: &&Spelling<'_>| match it.role {
            NameRole::Instanceof | NameRole::Catch => false,
            NameRole::Hint => is_judged_elsewhere(symbols, it),
            _ => true,
        };
        // What lies where this spelling leads is a misplaced class.
        let entry = shop.types.entry(class)?.map(|it| it.file).unwrap_or_default();
        let autoloader = Autoloader::new(shop.snapshot.components()?);
        if entry == file.path || autoloader.is_some_and(|it| it.candidates(class).contains(&entry))
        {
            continue;
        }
        let Some(first) = uses.iter().find(loads) else { continue };
        let import =
            file.spellings()?.iter().find(|it| it.role == NameRole::Import && it.name == class);
        let at = import.as_ref().unwrap_or(first);
        let message = format!(
            "{class} is declared as {declared}, so the autoloader does not find it on Linux"
        );
        let finding = report.warning(place_of(file, at), message);
        let written = at.span.text(file.text()?);
        if let Some(mended) =
            format!("\\{declared}").get((declared.len() + 1).saturating_sub(written.len())..)
            && mended != written
            && mended.eq_ignore_ascii_case(written)
        {
            finding.with_replacement(mended);
        }
    }
    Ok(())
}
