//! Ids that a kind of `etc/` file names in vain, where no reader of its own would tell.

use magesnap_analysis::references::occurrences;
use magesnap_analysis::{Result, Shop, Symbol, resolve};
use magesnap_format::records::finding::Severity;
use magesnap_lookup::etc::{self, Names};

use crate::file::JudgedFile;
use crate::places;
use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "unknown-id",
    severity: Severity::Warning,
    meaning: "A file such as `import.xml` refers to an id that nothing declares",
    explanation: "The entry has no effect: an import does not invalidate an indexer that it names \
        wrongly. Correct the id, or enable the module that declares it.",
    examples: &[r#"
--- Lab_One/etc/indexer.xml
<indexer id="lab_stock"/>
--- Lab_One/etc/import.xml
<relatedIndexer entity="tea" name="lab_«stok¦stock»"/>
"#],
    judge: Judge::File(judge),
};

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    let Some(config) = etc::listed().find(|config| config.reads(file)) else { return Ok(()) };
    if !places::is_whole_shop(shop)? {
        return Ok(());
    }
    for found in occurrences(shop, **file)? {
        if let Symbol::Id(kind, id) = &found.symbol
            && config.values.iter().any(|value| value.kind == Names::Id(*kind))
            && found.is_certain()
            && !found.is_declaration()
            && !resolve::is_id(shop, *kind, id)?
        {
            let message = format!("nothing declares `{id}`, so this entry has no effect");
            report.warning(found.place(), message);
        }
    }
    Ok(())
}
