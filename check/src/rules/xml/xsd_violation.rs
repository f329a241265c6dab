use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;
use magesnap_analysis::edit::Edit;
use magesnap_analysis::xsd::{self, Fault, Part, Reader, Validation};
use magesnap_analysis::{Result, Shop, etc};
use magesnap_format::FileRef;
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::{Area, Language};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::place::Span;
use magesnap_format::rules::MISREAD_VALUE;
use magesnap_lookup::dom::Node;
use magesnap_lookup::etc::{DB_SCHEMA, DI, SYSTEM, WEBAPI, config_type};
use rayon::prelude::*;

use crate::finding::Finding;
use crate::rule::{Judge, Report, Rule};

pub const RULE: Rule = Rule {
    id: "xsd-violation",
    severity: Severity::Error,
    meaning: "An XML file breaks the schema that Magento holds it to",
    explanation: "In developer mode Magento validates its XML files, layouts and UI components \
        too, and throws at the first fault. In other modes it reads on, and most often passes over \
        what it does not know. The schema is the one that the file's reader uses, as this shop has \
        it, whatever the file itself names. It is a warning for `module.xml` and `theme.xml`, which \
        Magento never validates, and for a kind of file that an extension reads.",
    examples: &[r#"
--- Lab_One/etc/events.xml
<event name="checkout_order_placed"><observer name="award_points" «disable¦disabled»="true"/></event>
--- vendor/magento/framework/Event/etc/events.xsd
<schema xmlns="http://www.w3.org/2001/XMLSchema"><element name="config"><complexType><sequence>
    <element name="event" maxOccurs="unbounded"><complexType><sequence>
        <element name="observer" maxOccurs="unbounded"><complexType>
            <attribute name="name"/><attribute name="instance"/><attribute name="disabled"/>
        </complexType></element>
    </sequence><attribute name="name"/></complexType></element>
</sequence></complexType></element></schema>
"#],
    judge: Judge::Shop(judge),
};

/// The warnings that say less of a line than the schema does.
const MILDER: [&str; 4] =
    [MISREAD_VALUE, "ignored-layout-instruction", "ignored-layout-attribute", "unreachable-route"];

/// Leaves one finding where a schema and another rule fault the same line.
pub(crate) fn drop_repeats(found: &mut Vec<Finding>) {
    let is_error = |it: &Finding| it.severity == Severity::Error;
    let lines = |found: &[Finding], is_ours: bool| -> HashSet<_> {
        let errors = found.iter().filter(|it| is_error(it) && (it.rule == RULE.id) == is_ours);
        errors.map(|it| it.place.clone()).collect()
    };
    let (ours, others) = (lines(found, true), lines(found, false));
    found.retain(|it| match it.rule.as_str() {
        id if id == RULE.id => !others.contains(&it.place),
        id => is_error(it) || !MILDER.contains(&id) || !ours.contains(&it.place),
    });
}

type Files<'a> = Vec<(FileRef<'a>, Node)>;

fn judge(shop: &Shop<'_>, selected: &[FileRef<'_>], report: &mut Report) -> Result<()> {
    let components = shop.snapshot.components()?;
    let paths: HashSet<&str> = selected.iter().map(|file| file.file.path.as_str()).collect();
    let mut by_reader: BTreeMap<Reader, Files<'_>> = BTreeMap::new();
    let mut seen = HashSet::default();
    for &file in selected.iter().filter(|file| file.class.language == Language::Xml) {
        let Some((file, root)) = as_read(shop, file)? else { continue };
        let hint = root.attribute("xsi:noNamespaceSchemaLocation");
        if let Some(reader) = xsd::reader_of(components, &file, hint)
            && seen.insert(file.path.clone())
        {
            by_reader.entry(reader).or_default().push((file, root));
        }
    }
    let found =
        by_reader.par_iter().map(|(reader, files)| Ok((reader, faults(shop, reader, files)?)));
    for (reader, faults) in found.collect::<Result<Vec<_>>>()? {
        for (schema, fault) in faults {
            add(shop, reader.validation, schema, blamed(fault, &paths), report)?;
        }
    }
    Ok(())
}

/// The file with its root, or for one that `system.xml` includes, that of its module.
fn as_read<'a>(shop: &Shop<'a>, file: FileRef<'a>) -> Result<Option<(FileRef<'a>, Node)>> {
    let Some(root) = etc::root(shop, file)? else { return Ok(None) };
    let module = shop.snapshot.components()?.of_file(&file).filter(|_| root.name == "include");
    let Some(module) = module else { return Ok(Some((file, root))) };
    let Some(form) = shop.snapshot.file(&module.join("etc/adminhtml/system.xml"))? else {
        return Ok(None);
    };
    Ok(etc::root(shop, form)?.map(|root| (form, root)))
}

/// Mirrors `Config\Reader\Filesystem`: each file, and if all pass, the merged files of each area.
fn faults<'r>(
    shop: &Shop<'_>,
    reader: &'r Reader,
    files: &Files<'_>,
) -> Result<Vec<(&'r str, Fault)>> {
    let alone = |schema: &str| {
        let faults = xsd::with_schema(shop, schema, |validator| {
            files
                .iter()
                .map(|(_, root)| shop.check_time().map(|()| validator.faults(root)))
                .collect()
        });
        faults.map(Option::<Vec<_>>::unwrap_or_default)
    };
    let mut found = Vec::new();
    let mut rejected = HashSet::default();
    if let Some(schema) = reader.per_file.as_deref() {
        for ((file, _), faults) in files.iter().zip(alone(schema)?) {
            rejected.extend(faults.first().map(|_| file.class.area));
            found.extend(faults.into_iter().map(|fault| (schema, fault)));
        }
    }
    let Some(schema) = reader.merged.as_deref() else { return Ok(found) };
    let config =
        config_type(files[0].0.name()).filter(|_| reader.validation != Validation::Unknown);
    let is_merged = |file: &FileRef<'_>| config.is_some() && file.class.component.is_some();
    // These two take long to merge, and so are merged only for a file that cannot stand alone.
    let is_large = config.is_some_and(|it| [DI.file, SYSTEM.file].contains(&it.file));
    let mut areas = BTreeSet::new();
    if is_large || reader.per_file.is_none() {
        for ((file, _), faults) in files.iter().zip(alone(schema)?) {
            if is_merged(file) {
                areas.extend(faults.first().and(file.class.area));
            } else {
                let lasting =
                    faults.into_iter().filter(|it| !matches!(it.part, Part::Structure | Part::Key));
                found.extend(lasting.map(|fault| (schema, fault)));
            }
        }
    }
    let Some(config) = config else { return Ok(found) };
    if !is_large {
        areas.extend(files.iter().filter(|it| is_merged(&it.0)).filter_map(|it| it.0.class.area));
    }
    areas.retain(|area: &Area| !rejected.contains(&Some(*area)));
    for area in areas {
        let mut merged = etc::merged(shop, config, area)?;
        // A shop has hundreds of tables and routes, and their schemas judge each by itself.
        if [DB_SCHEMA.file, WEBAPI.file].contains(&config.file) {
            let paths: HashSet<_> = files.iter().map(|(file, _)| file.file.path.as_str()).collect();
            merged.children.retain(|child| {
                child.restated.iter().chain([&child.origin]).any(|it| paths.contains(it.file()))
            });
        }
        let faults = xsd::with_schema(shop, schema, |it| Ok(it.faults(&merged)))?;
        found.extend(faults.into_iter().flatten().map(|fault| (schema, fault)));
    }
    Ok(found)
}

/// A fault of a merged element that shows in a dependency is put on the last selected file that
/// changes the element, if that makes an attribute unknown by giving it another type.
fn blamed(fault: Fault, selected: &HashSet<&str>) -> Fault {
    let last = fault.declared.last().filter(|it| selected.contains(it.file()));
    match (last, &fault.part) {
        (Some(last), Part::Attribute(_))
            if last.file() != fault.place.file && fault.message.contains("xsi:type") =>
        {
            let message = format!("{}, which it keeps from {}", fault.message, fault.place);
            Fault { part: Part::Structure, place: last.place(), message, meant: None, ..fault }
        }
        _ => fault,
    }
}

fn add(
    shop: &Shop<'_>,
    validation: Validation,
    schema: &str,
    fault: Fault,
    report: &mut Report,
) -> Result<()> {
    let Some(file) = shop.snapshot.file(&fault.place.file)? else { return Ok(()) };
    let spans = spans(file, &fault)?;
    let schema = schema.rsplit('/').next().unwrap_or_default();
    let (severity, outcome) = match validation {
        Validation::InDeveloperMode => {
            (Severity::Error, format!("so {schema} stops Magento in developer mode"))
        }
        // A module that stands twice in a `<sequence>` does no harm.
        Validation::Never if fault.part == Part::Key => return Ok(()),
        Validation::Never => (
            Severity::Warning,
            format!("says {schema}, though Magento does not validate this file"),
        ),
        Validation::Unknown => (Severity::Warning, format!("says {schema}, which the file names")),
    };
    let place = fault.place.with_span(spans.first().copied());
    let finding = report.add(severity, place, format!("{}, {outcome}", fault.message));
    if let Some(meant) = fault.meant.filter(|_| !spans.is_empty()) {
        let edit = |span| Edit::Replace { file: file.path.clone(), span, text: meant.clone() };
        finding.with_fix(format!("write `{meant}`"), spans.into_iter().map(edit).collect());
    }
    Ok(())
}

/// Where the faulty part is written: for an element, its closing tag too.
fn spans(file: FileRef<'_>, fault: &Fault) -> Result<Vec<Span>> {
    let Some(span) = fault.place.span else { return Ok(Vec::new()) };
    let text = file.text()?;
    let last_before = |end: u32, name: &str| {
        let start = text.get(..end as usize)?.rfind(name)?;
        Some(Span::from(start..start + name.len()))
    };
    Ok(match &fault.part {
        Part::Attribute(name) => Vec::from_iter(last_before(span.start, name)),
        Part::Element => {
            let root = file.facts(&XML)?.unwrap_or_default();
            let whole =
                root.descendants().find(|it| it.name_span() == Some(span)).and_then(|it| it.span());
            let closed = whole.filter(|it| !it.text(&text).ends_with("/>"));
            [span]
                .into_iter()
                .chain(closed.and_then(|it| last_before(it.end, span.text(&text))))
                .collect()
        }
        Part::Value | Part::Structure | Part::Key => vec![span],
    })
}
