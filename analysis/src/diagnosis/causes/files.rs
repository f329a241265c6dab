//! Templates, commands, XML files and layout elements that are missing or wrong.

use magesnap_format::Scope;
use magesnap_format::records::command::COMMANDS;
use magesnap_format::records::entry_point::Subject;
use magesnap_format::records::facts::XML;
use magesnap_format::records::file::{FileKind, Language};
use magesnap_format::records::finding::Severity;
use magesnap_format::records::xml::Element;

use crate::diagnosis::case::{Case, Diagnosis, Question};
use crate::diagnosis::frames;
use crate::files::each;
use crate::uses::Uses;
use crate::{Result, near};

pub fn missing_template(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let written = &names[0];
    let template = match names.get(1).filter(|module| !module.is_empty()) {
        Some(module) if !written.contains("::") => format!("{module}::{written}"),
        _ => written.clone(),
    };
    let mut diagnosis = Diagnosis::new(
        format!(
            "No file was found for {template} in the area and theme, or it lies outside the shop's root."
        ),
        "Put the file in the module's view/<area>/templates or in the theme, with the same letter case. \
         Name it `Vendor_Module::path`, since a bare path is looked up in the module of the block's class.",
    );
    let uses = Uses::find(case.shop, written)?;
    for found in &uses.xml {
        diagnosis.fact(format!("named by {}", found.describe()), found.file.place(found.line));
    }
    uses.sites().for_each(|site| diagnosis.fact("named in PHP", site.file.place(site.line)));
    uses.declarations
        .iter()
        .for_each(|it| diagnosis.fact(format!("named by {}", it.class), it.file.place(it.line)));
    let name = written.rsplit(['/', ':']).next().unwrap_or_default();
    let path = template.rsplit("::").next().unwrap_or_default().to_ascii_lowercase();
    for file in case.shop.snapshot.files(Scope::Production)? {
        if file.name().eq_ignore_ascii_case(name) && file.path.to_ascii_lowercase().ends_with(&path)
        {
            diagnosis.fact("a file of that name", file.place(1));
        }
    }
    Ok(diagnosis.asking(Question::Template(template)))
}

pub fn missing_command(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let (snapshot, name) = (case.shop.snapshot, &names[0]);
    let mut commands = snapshot.scan(&COMMANDS, name)?;
    commands.retain(|it| it.name == *name || it.name.starts_with(&format!("{name}:")));
    let off = snapshot.switched_off(Subject::Command, name)?;
    let mut diagnosis = match (commands.is_empty(), off.is_empty()) {
        (false, _) => Diagnosis::new(
            format!(
                "`{name}` is declared, so building the list of commands failed, or the cache is old."
            ),
            "Run `bin/magento list`, which ends with the real error: one command's constructor can hide them all.",
        ),
        (true, false) => {
            Diagnosis::new(format!("What declares `{name}` takes no effect."), "Enable its module.")
        }
        (true, true) => Diagnosis::new(
            format!("No enabled module declares `{name}`."),
            "Add the class to the `commands` argument of Magento\\Framework\\Console\\CommandListInterface in etc/di.xml.",
        ),
    };
    if commands.is_empty() {
        diagnosis.names("Similar commands", near::matches(name, snapshot.keys(&COMMANDS)?));
    }
    commands
        .into_iter()
        .for_each(|it| diagnosis.fact(format!("{}: {}", it.name, it.class), it.place));
    off.into_iter().for_each(|it| diagnosis.fact(format!("{} ({})", it.what, it.reason), it.place));
    Ok(diagnosis)
}

const XML_FIX: &str =
    "Correct the element against the schema that the file names, then flush the cache.";

pub fn invalid_file(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let Some(file) = frames::file_at(case.shop, &names[0])? else {
        return Ok(Diagnosis::new(
            format!("Magento rejects {}, which is not in the snapshot.", names[0]),
            XML_FIX,
        ));
    };
    let mut diagnosis = Diagnosis::new(format!("Magento rejects {}.", file.path), XML_FIX);
    file.diagnostics.iter().for_each(|it| diagnosis.fact(&it.message, file.place(it.line)));
    let after = case.report.message.split_once("Line: ").map_or("", |(_, after)| after);
    let line =
        after.split(|c: char| !c.is_ascii_digit()).next().and_then(|it| it.parse::<u32>().ok());
    let text = file.text()?;
    if let Some((number, line)) = (1..).zip(text.lines()).find(|(number, _)| Some(*number) == line)
    {
        diagnosis.fact(format!("the line that it names: {}", line.trim()), file.place(number));
    }
    Ok(diagnosis.asking(Question::Findings(file.path.clone())))
}

/// `names` are an element and perhaps its attribute. Magento often leaves out the file.
pub fn invalid_element(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let cause =
        "An XML file breaks its schema. The line in the message counts in the merged document.";
    let mut diagnosis = Diagnosis::new(cause, XML_FIX);
    let findings = case.shop.snapshot.findings()?.into_iter();
    for finding in findings.filter(|it| it.severity == Severity::Error && it.rule.ends_with("-xml"))
    {
        diagnosis.fact(finding.message, finding.place);
    }
    let Some(tag) = names.first() else { return Ok(diagnosis) };
    let mut files = case.shop.snapshot.files(Scope::Production)?;
    files.retain(|file| {
        file.class.language == Language::Xml && !file.path.starts_with("vendor/magento/")
    });
    let is_it = |element: &&Element| {
        element.name == *tag && names.get(1).is_none_or(|name| element.attribute(name).is_some())
    };
    let places = each(&files, |file| {
        let root = file.facts(&XML)?;
        Ok(root
            .iter()
            .flat_map(Element::descendants)
            .find(is_it)
            .map(|it| file.place(it.lines.start)))
    })?;
    places
        .into_iter()
        .for_each(|place| diagnosis.fact(format!("a <{tag}> outside Magento's own files"), place));
    Ok(diagnosis)
}

pub fn duplicate_element(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let cause = format!("Two elements of one page are named {}.", names[0]);
    let fix = "Rename one, or change the first with <referenceBlock>. In PHP, create the block without a name.";
    with_layouts(case, Diagnosis::new(cause, fix), &names[0])
}

pub fn misplaced_element(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let cause = format!(
        "{} is to stand before or after {}, which has another parent or is absent.",
        names[0], names[1]
    );
    let fix = "Name a sibling in `before` or `after`, or `-`. The page still renders.";
    with_layouts(case, Diagnosis::new(cause, fix), &names[0])
}

pub fn missing_element(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let cause = format!("A layout refers to {}, which this page does not have.", names[0]);
    let fix = "Refer to it only in handles that declare it, and check that no layout removes it or a parent.";
    with_layouts(case, Diagnosis::new(cause, fix), &names[0])
}

fn with_layouts(case: &Case<'_>, mut diagnosis: Diagnosis, name: &str) -> Result<Diagnosis> {
    let mut found = Uses::find(case.shop, name)?.xml;
    found.retain(|it| it.file.class.kind == FileKind::Layout);
    if !found.iter().any(|it| {
        matches!(it.tag(), "block" | "container") && it.attribute.as_deref() == Some("name")
    }) {
        diagnosis.cause += " No layout file declares it.";
    }
    found.iter().for_each(|it| diagnosis.fact(it.describe(), it.file.place(it.line)));
    Ok(diagnosis.asking(Question::Block(name.to_owned())))
}
