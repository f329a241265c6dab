//! Classes that the object manager cannot find or cannot build.

use std::collections::VecDeque;

use foldhash::HashSet;
use itertools::Itertools;
use magesnap_format::Scope;
use magesnap_format::generated::Generated;
use magesnap_format::records::di::Value;
use magesnap_format::records::facts::{CODE, Index, SYMBOLS};
use magesnap_format::records::file::Area;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;

use super::{Case, Diagnosis, LISTED_FACTS, REFRESH};
use crate::paths::file_name;
use crate::references::xml;
use crate::tools::wiring::di::di;
use crate::{Result, Shop, ToolError, classes};

const MOST_VISITED: usize = 600;

pub fn not_instantiable(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let (shop, name) = (case.shop, &names[0]);
    let Some(entry) = shop.types.entry(name)? else { return missing(case, names) };
    let name = &entry.name;
    let mut preferred = Vec::new();
    for &area in Area::ALL {
        preferred.extend(di(shop).setup(name, area)?.preference.map(|it| (area, it)));
    }
    let idle = di(shop).declarations(name)?.idle_redirects;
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
        .asking("find_implementors", &[("interfaceName", name)])
        .asking("trace_dependency", &[("className", name), ("direction", "dependents")]))
}

pub fn missing(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let (shop, name) = (case.shop, &names[0]);
    let mut diagnosis = why_missing(shop, name)?;
    for found in xml::naming_class(shop, name)? {
        diagnosis.fact(format!("named by {}", found.describe()), found.file.place(found.line));
    }
    let files = |index| shop.snapshot.files_with(index, name, Scope::Production);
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
    if let ToolError::Unknown { near, .. } =
        classes::unknown(shop, source.as_deref().unwrap_or(name))
    {
        diagnosis.names("Similar classes", near);
    }
    Ok(diagnosis)
}

/// A constructor's parameter, which needs the object that is built for `needs`.
struct Need {
    owner: String,
    parameter: String,
    needs: String,
    place: Place,
}

pub fn circular(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let Some(circle) = circle_from(case, &names[0])? else {
        let cause = "No circle of constructors leads back to it here, so a constructor calls the object \
                     manager, or the shop runs other code.";
        let fix =
            "Inject one of the two as a \\Proxy. If the files are already so, flush the cache.";
        return Ok(
            Diagnosis::new(cause, fix).asking("trace_dependency", &[("className", &names[0])])
        );
    };
    let Need { owner, parameter, needs, .. } = &circle[0];
    let fix = format!(
        "Break one link with a proxy in di.xml, such as <type name=\"{owner}\"> with <argument \
         name=\"{parameter}\" xsi:type=\"object\">{needs}\\Proxy</argument>, or move what both need to a third class."
    );
    let mut diagnosis = Diagnosis::new("These constructors need each other in a circle.", fix);
    for Need { owner, parameter, needs, place } in circle {
        diagnosis.fact(format!("{owner} takes ${parameter}: {needs}"), place);
    }
    Ok(diagnosis)
}

/// The shortest chain of constructors from `name` back to it.
fn circle_from(case: &Case<'_>, name: &str) -> Result<Option<Vec<Need>>> {
    let start = di(case.shop).built(name, case.area)?.type_name;
    // Each need comes with the position of the one that led to its owner.
    let mut steps: Vec<(Option<usize>, Need)> = Vec::new();
    let (mut pending, mut seen) = (VecDeque::from([(None, start.clone())]), HashSet::default());
    while let Some((from, owner)) = pending.pop_front().filter(|_| seen.len() < MOST_VISITED) {
        for need in needs_of(case, &owner)? {
            let built = di(case.shop).built(&need.needs, case.area)?.type_name;
            steps.push((from, need));
            if built == start {
                let mut circle = Vec::new();
                let mut next = Some(steps.len() - 1);
                // A step comes after the one that led to it, so taking it out moves no other of the chain.
                while let Some((from, need)) = next.map(|position| steps.swap_remove(position)) {
                    circle.insert(0, need);
                    next = from;
                }
                return Ok(Some(circle));
            }
            if seen.insert(built.clone()) {
                pending.push_back((Some(steps.len() - 1), built));
            }
        }
    }
    Ok(None)
}

fn needs_of(case: &Case<'_>, owner: &str) -> Result<Vec<Need>> {
    let class = di(case.shop).built(owner, case.area)?.class;
    let Some(constructor) = case.shop.types.method(&class, "__construct")? else {
        return Ok(Vec::new());
    };
    let mut arguments = di(case.shop).arguments(owner, case.area)?;
    let mut needs = Vec::new();
    for parameter in &constructor.parameters {
        let need = |needs: &str, place| Need {
            owner: owner.to_owned(),
            parameter: parameter.name.clone(),
            needs: needs.to_owned(),
            place,
        };
        let mut given = Vec::from_iter(arguments.extract_if(.., |it| it.name == parameter.name));
        if let Some(class) =
            parameter.class().filter(|_| given.is_empty() && parameter.default.is_none())
        {
            needs.push(need(class, Place::new(&constructor.owner.file, parameter.line)));
        }
        while let Some(argument) = given.pop() {
            match argument.value {
                Value::Object { instance, .. } => needs.push(need(&instance, argument.place)),
                Value::Array(items) => given.extend(items),
                _ => {}
            }
        }
    }
    Ok(needs)
}
