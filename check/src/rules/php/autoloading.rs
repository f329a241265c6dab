//! A class that lies where the autoloader does not look for it.

use magesnap_analysis::classes::module_name;
use magesnap_analysis::edit::Edit;
use magesnap_analysis::{Result, Shop};
use magesnap_format::Scope;
use magesnap_format::records::component::ComponentKind;
use magesnap_format::records::facts::Index;
use magesnap_format::records::file::FileKind;
use magesnap_format::records::finding::Severity;
use magesnap_format::records::php::short_name;
use magesnap_format::records::spelling::{NameKind, NameRole};
use magesnap_lookup::autoload::Autoloader;

use super::source::is_parsed;
use crate::file::JudgedFile;
use crate::rule::{Judge, Report, Rule};

pub const MISPLACED_CLASS: Rule = Rule {
    id: "misplaced-class",
    severity: Severity::Error,
    meaning: "A class's namespace, name or letter case does not fit the path of its file",
    explanation: "Composer's autoloader makes a path of the class's name, and on Linux heeds its \
        case. When the two disagree, PHP reports that the class does not exist. It is a warning \
        if nothing names the class.",
    examples: &[
        r"
--- Lab_One/Model/Pot.php
<?php
namespace Lab\One\«Models¦Model»;
class Pot {}
--- Lab_One/Model/Teapot.php
class Teapot extends Pot {}
",
        r"
--- Lab_One/Model/«pot¦Pot».php
class Pot {}
",
    ],
    judge: Judge::File(judge),
};

fn judge(shop: &Shop<'_>, file: &JudgedFile<'_>, report: &mut Report) -> Result<()> {
    let components = shop.snapshot.components()?;
    let module = components.of_file(file).filter(|it| it.kind == ComponentKind::Module);
    let Some((module, autoloader)) = module.zip(Autoloader::new(components)) else { return Ok(()) };
    if !is_parsed(file) || !file.path.ends_with(".php") {
        return Ok(());
    }
    let types = &file.symbols()?.types;
    let Some(class) = types.first() else { return Ok(()) };
    if !types.iter().all(|it| autoloader.misses(&it.name, &file.path)) {
        return Ok(());
    }
    // A bundled library has a namespace of its own, and is included by hand.
    let is_of_module =
        |name: &str| module_name(name).is_some_and(|it| it.eq_ignore_ascii_case(&module.name));
    let expected = autoloader.class_in(&file.path).filter(|it| {
        is_of_module(&class.name) || it.split('\\').all(|word| word.starts_with(char::is_uppercase))
    });
    let mut loaders =
        shop.snapshot.files_with(Index::Call, "spl_autoload_register", Scope::Production)?;
    loaders.retain(|it| it.class.component == file.class.component);
    let Some(expected) = expected.filter(|_| loaders.is_empty()) else { return Ok(()) };

    let winner = shop.types.entry(&class.name)?.map(|it| it.file);
    let is_copy = winner.is_some_and(|it| !autoloader.misses(&class.name, &it));
    let is_named = |name: &str| -> Result<bool> {
        let files = shop.snapshot.files_spelling(NameKind::Class, name, Scope::Production)?;
        Ok(files.iter().any(|it| it.path != file.path && !it.path.ends_with(".md")))
    };
    // A class without a namespace is often included by hand.
    let is_needed = is_named(&expected)?
        || !is_copy
            && (file.class.kind == FileKind::Controller
                || class.name.contains('\\') && is_named(&class.name)?);
    // A stand-in for another module's type is included by hand where that is missing.
    if is_copy && !is_needed && !is_of_module(&class.name) {
        return Ok(());
    }
    let message = match is_copy {
        true => format!(
            "the file declares {}, which PHP takes from another file, and not {expected}",
            class.name
        ),
        false => format!(
            "PHP cannot find {}: {}, and takes this file for {expected}",
            class.name,
            autoloader.explain_miss(&class.name)
        ),
    };
    let severity = if is_needed { Severity::Error } else { Severity::Warning };
    let finding =
        report.add(severity, file.place(class.lines.start).with_span(class.name_span), message);

    if expected.eq_ignore_ascii_case(&class.name) && !is_named_exactly(shop, &expected)? {
        let to = autoloader
            .candidates(&class.name)
            .into_iter()
            .find(|it| it.eq_ignore_ascii_case(&file.path));
        if let Some(to) = to {
            finding.with_fix(
                format!("move the file to `{to}`"),
                vec![Edit::Move { file: file.path.clone(), to }],
            );
        }
        return Ok(());
    }
    let (namespace, name) = expected.rsplit_once('\\').unwrap_or_default();
    let mut declarations = file.spellings()?.iter().filter(|it| it.role == NameRole::Declaration);
    let Some(written) = declarations.find(|it| it.kind == NameKind::Namespace) else {
        return Ok(());
    };
    let parts = [
        (Some(written.span), written.name, namespace),
        (class.name_span, short_name(&class.name), name),
    ];
    let edits =
        parts.into_iter().filter(|(_, old, new)| old != new).filter_map(|(span, _, new)| {
            Some(Edit::Replace { file: file.path.clone(), span: span?, text: new.to_owned() })
        });
    finding.with_fix(format!("declare it as `{expected}`"), edits.collect());
    Ok(())
}

/// Whether some file writes the name in this very case.
fn is_named_exactly(shop: &Shop<'_>, class: &str) -> Result<bool> {
    for file in shop.snapshot.files_spelling(NameKind::Class, class, Scope::Production)? {
        if shop.snapshot.spellings(file)?.iter().any(|it| it.name == class) {
            return Ok(true);
        }
    }
    Ok(false)
}
