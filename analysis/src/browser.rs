//! Alpine components, browser events and customer data, in the files that a theme really uses.

use itertools::Itertools;
use magesnap_format::records::browser::{BrowserName, BrowserRole};
use magesnap_format::records::code::{GAP, Value};
use magesnap_format::records::declaration::SECTIONS;
use magesnap_format::records::facts::{BROWSER_NAMES, CODE, Index, OUTLINE};
use magesnap_format::records::place::Place;
use magesnap_format::{FileRef, Snapshot};
use magesnap_lookup::design::{Design, ViewId};

use crate::files::{holding, own_first};
use crate::layout::{Remark, conditions};
use crate::{Result, Shop};

const MAX_NAME: usize = 120;
const MAX_QUOTED_SITES: usize = 8;
const MAX_QUOTED_LINES: usize = 12;

/// A line that does something with a name.
pub struct Site {
    pub role: BrowserRole,
    pub name: String,
    /// The function that holds the line, or else the only component of its file.
    pub holder: Option<String>,
    pub place: Place,
    /// For an event with few sites: the statement, and the function that a listener calls.
    pub code: Vec<String>,
    /// And the settings without which a listener's template is not drawn.
    pub conditions: Vec<Remark>,
}

/// A component or an event.
pub struct Named {
    pub name: String,
    pub sites: Vec<Site>,
    /// The id of the template or script that declares a component, and what it does there.
    pub declared_in: Option<String>,
    pub behaviour: Behaviour,
    /// The files that have the name too, but are overridden, of another theme or of a module that is off.
    pub unused_files: Vec<String>,
}

/// What a template or a script does in the browser.
#[derive(Default)]
pub struct Behaviour {
    pub browser: Vec<Site>,
    /// The classes that it asks Hyvä's `$viewModels` for.
    pub required_view_models: Vec<String>,
}

impl Named {
    pub fn is_component(&self) -> bool {
        self.sites.iter().any(|it| !is_of_event(it.role))
    }

    pub fn is_in(&self, file: &str) -> bool {
        self.sites.iter().any(|it| it.place.file == file)
    }
}

fn is_of_event(role: BrowserRole) -> bool {
    matches!(role, BrowserRole::Dispatch | BrowserRole::Listener)
}

/// Whether any theme has such a component or event.
pub fn is_known(shop: &Shop<'_>, name: &str) -> Result<bool> {
    Ok(!with_name(shop, name, |role| role != BrowserRole::Section)?.is_empty())
}

pub fn named(shop: &Shop<'_>, design: &Design<'_>, name: &str) -> Result<Option<Named>> {
    let (mut sites, mut unused_files, mut declaring) = (Vec::new(), Vec::new(), None);
    for (file, found) in with_name(shop, name, |role| role != BrowserRole::Section)? {
        if !design.draws_on(file)? {
            unused_files.push(file.path.clone());
            continue;
        }
        let declares =
            |it: &Site| matches!(it.role, BrowserRole::Function | BrowserRole::Registration);
        declaring = declaring.or(found.iter().any(declares).then_some(file));
        sites.extend(found);
    }
    sites.sort_by_key(|it| it.role as u8);
    let Some(name) = sites.first().map(|it| it.name.clone()) else { return Ok(None) };
    let components = shop.snapshot.components()?;
    if sites.len() <= MAX_QUOTED_SITES {
        for site in sites.iter_mut().filter(|it| is_of_event(it.role)) {
            let Some(file) = shop.snapshot.file(&site.place.file)? else { continue };
            site.code = quoted(&file.text()?, site);
            if let Some(id) =
                ViewId::of_file(components, &file).filter(|_| site.role == BrowserRole::Listener)
            {
                site.conditions = conditions(design, &id)?;
            }
        }
    }
    let declared_in =
        declaring.and_then(|it| ViewId::of_file(components, &it)).map(|it| it.to_string());
    let behaviour = declaring.map(|it| Behaviour::of(shop.snapshot, it)).transpose()?;
    let mut behaviour = behaviour.unwrap_or_default();
    behaviour.browser.retain(|it| it.name != name);
    Ok(Some(Named { name, sites, declared_in, behaviour, unused_files }))
}

/// The statement at a site. A listener that calls a method of the file has that method too.
fn quoted(text: &str, site: &Site) -> Vec<String> {
    let lines = text.lines().map(str::trim).collect_vec();
    let from = |start: usize| {
        let mut depth = 0;
        let statement =
            lines.iter().skip(start).take(MAX_QUOTED_LINES).take_while_inclusive(|line| {
                depth += line.matches(['(', '{']).count() as isize
                    - line.matches([')', '}']).count() as isize;
                depth > 0
            });
        statement.filter(|line| !line.is_empty() && !line.starts_with("//")).join(" ")
    };
    let statement = from((site.place.line as usize).saturating_sub(1));
    let called = statement.split_once("=\"").or_else(|| statement.split_once("this."));
    let handler = called.and_then(|(_, rest)| rest.split(['(', '"']).next());
    let handler = handler.filter(|_| site.role == BrowserRole::Listener).and_then(|name| {
        let is_it = |line: &&str| {
            line.strip_prefix(name).is_some_and(|it| it.starts_with('(') && it.ends_with('{'))
        };
        lines.iter().position(is_it)
    });
    [statement].into_iter().chain(handler.map(from)).collect()
}

/// The first line of each file that reads the section from the event `private-content-loaded`.
pub fn section_readers(shop: &Shop<'_>, design: &Design<'_>, section: &str) -> Result<Vec<Site>> {
    let mut readers = Vec::new();
    for (file, sites) in with_name(shop, section, |role| role == BrowserRole::Section)? {
        if design.draws_on(file)? {
            readers.extend(sites.into_iter().next());
        }
    }
    Ok(readers)
}

impl Behaviour {
    pub fn of(snapshot: &Snapshot, file: FileRef<'_>) -> Result<Self> {
        let mut browser = Vec::new();
        for site in sites_in(file)?.into_iter().unique_by(|it| (it.role, it.name.clone())) {
            if site.role != BrowserRole::Section || snapshot.get(&SECTIONS, &site.name)?.is_some() {
                browser.push(site);
            }
        }
        browser.sort_by_key(|it| it.role as u8);
        let code = file.facts(&CODE)?;
        let required = code.calls_of("require").filter(|(_, call)| {
            matches!(code.untyped(call.receiver), Value::Given(name) if name == "viewModels")
        });
        let required = required.filter_map(|(_, call)| code.text(call.argument(0))).unique();
        Ok(Self { browser, required_view_models: required.map(str::to_owned).collect() })
    }
}

/// Each file with its sites of that name, the shop's own first.
fn with_name<'a>(
    shop: &Shop<'a>,
    name: &str,
    counts: fn(BrowserRole) -> bool,
) -> Result<Vec<(FileRef<'a>, Vec<Site>)>> {
    let (spellings, mut files, mut found) = (spellings(name), Vec::new(), Vec::new());
    for spelling in &spellings {
        files.extend(holding(shop, Index::Browser, spelling)?);
    }
    for file in own_first(files) {
        let mut sites = sites_in(file)?;
        sites.retain(|it| counts(it.role) && spellings.contains(&it.name));
        found.extend((!sites.is_empty()).then_some((file, sites)));
    }
    Ok(found)
}

/// The name, and those with a computed end that it may mean: `update-prices-*` for
/// `update-prices` and for `update-prices-12`.
fn spellings(name: &str) -> Vec<String> {
    let name = name.trim_start_matches('@').trim_end_matches(".window").trim_end_matches("()");
    if name.len() > MAX_NAME || name.contains([' ', '/', '\\']) {
        return Vec::new();
    }
    let stem = name.trim_end_matches(GAP).trim_end_matches(|c: char| c.is_ascii_digit());
    let computed = ["", "-", "_"].map(|joint| format!("{stem}{joint}{GAP}"));
    computed.into_iter().chain([name.to_owned()]).unique().collect()
}

fn sites_in(file: FileRef<'_>) -> Result<Vec<Site>> {
    let names = file.facts(&BROWSER_NAMES)?;
    let outline = if names.is_empty() { Vec::new() } else { file.facts(&OUTLINE)? };
    let components = names.iter().filter(|it| it.role == BrowserRole::Component);
    let only = components.map(|it| &it.name).all_equal_value().ok().cloned();
    let site = |BrowserName { role, name, line }| {
        let holder = outline.iter().find(|it| (it.lines.start..=it.lines.end).contains(&line));
        let holder = holder.map(|it| it.name.clone()).or_else(|| only.clone());
        let (holder, (code, conditions)) = (holder.filter(|it| *it != name), Default::default());
        Site { role, holder, name, place: file.place(line), code, conditions }
    };
    Ok(names.into_iter().map(site).collect())
}
