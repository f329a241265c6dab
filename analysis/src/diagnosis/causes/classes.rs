//! Classes that the object manager cannot find or cannot build.

use itertools::Itertools;
use magesnap_format::records::facts::{CODE, Index, SYMBOLS};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;
use magesnap_lookup::autoload::Autoloader;
use magesnap_lookup::generated::Generated;

use crate::diagnosis::case::{Case, Diagnosis, LISTED_FACTS, Question, REFRESH};
use crate::paths::file_name;
use crate::uses::xml;
use crate::{Error, Result, Shop, classes, files};

pub fn not_instantiable(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let (shop, name) = (case.shop, &names[0]);
    let Some(entry) = shop.types.entry(name)? else { return missing(case, names) };
    let name = &entry.name;
    let mut preferred = Vec::new();
    for &area in Area::ALL {
        preferred.extend(shop.di().setup(name, area)?.preference.map(|it| (area, it)));
    }
    let idle = shop.di().declarations(name)?.idle_redirects;
    let add = format!(
        "Add <preference for=\"{name}\" type=\"…\"/> to a module's etc/di.xml, then flush the cache."
    );
    let mut diagnosis = match &preferred[..] {
        [(Area::Global, _), ..] => {
            Diagnosis::new(format!("{name} has a preference here."), REFRESH)
        }
        [] if idle.is_empty() => {
            Diagnosis::new(format!("No di.xml has a preference for {name}."), add)
        }
        [] => Diagnosis::new(
            format!("The preference for {name} is in a module that is off."),
            "Enable that module, or declare the preference in another.",
        ),
        some => Diagnosis::new(
            format!("{name} has a preference only in {}.", some.iter().map(|it| it.0).join(", ")),
            "Move the preference to etc/di.xml, or repeat it for the area that fails.",
        ),
    };
    for (area, to) in preferred.into_iter().unique_by(|(_, it)| it.place.clone()) {
        diagnosis.fact(format!("preference in {area}: {}", to.to), to.place);
    }
    idle.into_iter()
        .for_each(|(_, it)| diagnosis.fact(format!("{} ({})", it.what, it.reason), it.place));
    diagnosis.fact(format!("{} {name}", entry.kind), Place::new(&entry.file, entry.line));
    Ok(diagnosis
        .asking(Question::Implementors(name.to_owned()))
        .asking(Question::Dependents(name.to_owned())))
}

pub fn missing(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let (shop, name) = (case.shop, &names[0]);
    if name.is_empty() {
        return Ok(Diagnosis::new(
            "The object manager was asked for a class with an empty name.",
            "Find where the first frame above it gets the name: often an attribute's source model, \
             a setting or an XML element that lacks its class.",
        ));
    }
    let mut diagnosis = why_missing(shop, name)?;
    for found in xml::naming_class(shop, name)? {
        diagnosis.fact(format!("named by {}", found.describe()), found.file.place(found.line));
    }
    let files = |index| files::holding(shop, index, name);
    for file in files(Index::Injects)?.into_iter().take(LISTED_FACTS) {
        let types = file.facts(&SYMBOLS)?.types;
        let parameters =
            types.iter().filter_map(|it| it.method("__construct")).flat_map(|it| &it.parameters);
        for parameter in
            parameters.filter(|it| it.class().is_some_and(|it| it.eq_ignore_ascii_case(name)))
        {
            diagnosis.fact(format!("injected as ${}", parameter.name), file.place(parameter.line));
        }
    }
    for file in files(Index::Class)?.into_iter().take(LISTED_FACTS) {
        let code = file.facts(&CODE)?;
        let mut uses = code.bodies.iter().flat_map(|body| body.classes_named(&code));
        if let Some((_, line)) = uses.find(|(class, _)| class.eq_ignore_ascii_case(name)) {
            diagnosis.fact("used in PHP", file.place(line));
        }
    }
    for subtype in
        shop.types.subtypes(name)?.iter().filter(|it| it.through.is_none()).take(LISTED_FACTS)
    {
        if let Some(entry) = shop.types.entry(&subtype.name)? {
            diagnosis
                .fact(format!("inherited by {}", entry.name), Place::new(entry.file, entry.line));
        }
    }
    Ok(diagnosis)
}

fn why_missing(shop: &Shop<'_>, name: &str) -> Result<Diagnosis> {
    if let Some(entry) = shop.types.entry(name)? {
        let expected = format!("{}.php", short_name(&entry.name));
        let mut diagnosis = if entry.name != name {
            let cause =
                format!("The class is spelled {}, and the autoloader heeds case.", entry.name);
            Diagnosis::new(cause, "Spell it so wherever it is named.")
        } else if file_name(&entry.file) != expected {
            let cause =
                format!("{name} is declared in a file that the autoloader does not look for.");
            Diagnosis::new(
                cause,
                format!("Name the file {expected}, in the folder of its namespace."),
            )
        } else if let Some(autoloader) = Autoloader::new(shop.snapshot.components()?)
            && autoloader.misses(name, &entry.file)
        {
            Diagnosis::new(
                format!("{name} lies in {}, but {}.", entry.file, autoloader.explain_miss(name)),
                "Move or rename its folder, or map its namespace under `autoload` in composer.json \
                 and run `composer dump-autoload`. No deployment or cache flush mends it.",
            )
        } else {
            let fix = format!("{REFRESH} For a package, also `composer dump-autoload`.");
            Diagnosis::new(format!("{name} exists in these files."), fix)
        };
        diagnosis.fact("declared", Place::new(entry.file, entry.line));
        return Ok(diagnosis);
    }
    if let Some(Generated { source, .. }) = Generated::find(&shop.types, name)? {
        return Ok(Diagnosis::new(
            format!("Magento generates {name} from {source}, and has not."),
            "Run `bin/magento setup:di:compile`, or make `generated/` writable in developer mode.",
        ));
    }
    let module = name.split('\\').take(2).join("_");
    let cause = match shop.snapshot.components()?.named(&module) {
        None if name.contains('\\') => {
            format!("No file declares {name}, and there is no module {module}.")
        }
        _ => format!("No file declares {name}."),
    };
    let fix = "Correct the name where it is used, or install the package that has it. If nothing here \
               names it, it is left in the cache, in `generated/` or in the database.";
    let mut diagnosis = Diagnosis::new(cause, fix);
    let source = Generated::parse(name).map(|it| it.source);
    if let Error::Unknown { near, .. } = classes::unknown(shop, source.as_deref().unwrap_or(name)) {
        diagnosis.names("Similar classes", near);
    }
    Ok(diagnosis)
}
