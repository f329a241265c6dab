use foldhash::HashSet;
use itertools::Itertools;
use magesnap_analysis::{Result, Shop, files, near, settings};
use magesnap_format::FileRef;
use magesnap_format::records::facts::Index;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::setting::Setting;
use magesnap_lookup::etc::CONFIG;

use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "unread-default",
    severity: Severity::Warning,
    meaning: "A default in `config.xml` just misses the path of a field, and nothing reads it",
    explanation: "The elements of `config.xml` spell a path, and Magento takes any. This one is no \
        field's, no code spells it, and it is a slip away from a field. That field does not get \
        the default.",
    examples: &[
        r#"
--- Lab_One/etc/adminhtml/system.xml
<system><section id="lab"><group id="banner"><field id="enabled"/></group></section></system>
--- Lab_One/etc/config.xml
<default><lab><banner><«enable¦enabled»>1</«enable¦enabled»></banner></lab></default>
"#,
        r#"
--- Lab_One/etc/adminhtml/system.xml
<system><section id="lab"><group id="banner"><field id="enabled"/></group></section></system>
--- Lab_One/etc/config.xml
<default><lab><«general¦banner»><enabled>1</enabled></«general¦banner»></lab></default>
"#,
    ],
    judge: Judge::Shop(judge),
};

fn judge(shop: &Shop<'_>, selected: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let chosen: HashSet<_> =
        selected.iter().filter(|it| CONFIG.reads(it)).map(|it| &it.file.path).collect();
    if chosen.is_empty() || !shop.snapshot.components()?.is_whole_shop() {
        return Ok(());
    }
    let settings = settings::all(shop)?;
    let fields = Vec::from_iter(settings.iter().filter(|it| !it.fields.is_empty()));
    let by_name = fields.iter().into_group_map_by(|it| group_and_name(&it.path).1);
    let by_group = fields.iter().into_group_map_by(|it| group_and_name(&it.path).0);
    for Setting { path, defaults, .. } in settings.iter().filter(|it| it.fields.is_empty()) {
        let Some(default) = defaults.iter().find(|it| chosen.contains(&it.place.file)) else {
            continue;
        };
        shop.check_time()?;
        let module = files::component_of(shop, &default.place.file)?;
        // A slip leaves either the field's name or its group whole.
        let (group, name) = group_and_name(path);
        let namesakes = by_name.get(name).into_iter().flatten();
        let alike = namesakes.clone().chain(by_group.get(group).into_iter().flatten());
        let mut meant = near::closest(path, alike.map(|it| &it.path));
        for field in
            namesakes.filter(|it| it.defaults.is_empty() && is_one_step_off(path, &it.path))
        {
            if meant.is_none() && files::component_of(shop, &field.fields[0].place.file)? == module
            {
                meant = Some(field.path.clone());
            }
        }
        if let Some(meant) = meant
            && !may_be_read(shop, path, &meant, &module)?
        {
            let message =
                format!("nothing reads the default of {path}; the field's path is {meant}");
            report.warning(default.place.clone(), message);
        }
    }
    Ok(())
}

fn group_and_name(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// Whether two paths differ in one step alone.
fn is_one_step_off(path: &str, other: &str) -> bool {
    let (ours, theirs) = (Vec::from_iter(path.split('/')), Vec::from_iter(other.split('/')));
    ours.len() == theirs.len() && ours.iter().zip(&theirs).filter(|(a, b)| a != b).count() == 1
}

/// Whether a file other than a `config.xml` spells the path, or a piece of it that tells it from `meant`.
fn may_be_read(shop: &Shop<'_>, path: &str, meant: &str, module: &Option<String>) -> Result<bool> {
    let slashes = || path.match_indices('/').map(|(at, _)| at);
    let starts = Vec::from_iter([0].into_iter().chain(slashes().flat_map(|at| [at, at + 1])));
    let ends = Vec::from_iter(slashes().flat_map(|at| [at, at + 1]).chain([path.len()]));
    let meant_steps = format!("/{meant}/");
    for (&start, &end) in starts.iter().flat_map(|start| ends.iter().map(move |end| (start, end))) {
        let piece = path.get(start..end).unwrap_or_default();
        let steps = piece.trim_matches('/');
        if steps.is_empty() || meant_steps.contains(&format!("/{steps}/")) {
            continue;
        }
        // A lone word is everywhere, so it counts only in the default's own module.
        let holders = files::holding(shop, Index::Text, piece)?;
        if holders
            .iter()
            .any(|it| !CONFIG.reads(it) && (piece.contains('/') || it.class.component == *module))
        {
            return Ok(true);
        }
    }
    Ok(false)
}
