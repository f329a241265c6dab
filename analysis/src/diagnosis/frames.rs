//! The frames of a trace in the shop's source, with the plugins behind its interceptors.

use itertools::Itertools;
use magesnap_format::FileRef;
use magesnap_format::records::facts::SYMBOLS;
use magesnap_format::records::file::Area;
use magesnap_format::records::place::Place;
use magesnap_lookup::di::Di;
use magesnap_lookup::generated::INTERCEPTOR;
use serde::Serialize;

use super::report::{Frame, Location, Report};
use crate::ClassName;
use crate::{Result, Shop, classes};

/// What a class or a word of the report says about the area, the most telling first.
const AREA_SIGNS: [(&str, Area); 9] = [
    (r"Webapi\Controller\Rest", Area::WebapiRest),
    (r"Webapi\Controller\Soap", Area::WebapiSoap),
    (r"GraphQl\", Area::Graphql),
    (r"Cron\Observer\", Area::Crontab),
    (r"Controller\Adminhtml\", Area::Adminhtml),
    (r"Backend\App\", Area::Adminhtml),
    (r"App\FrontController", Area::Frontend),
    ("REST", Area::WebapiRest),
    ("GraphQL", Area::Graphql),
];

#[derive(Serialize, PartialEq)]
pub struct Located {
    pub class: Option<String>,
    pub method: Option<String>,
    /// What else there is to know: its plugins, or the event that it observes.
    pub notes: Vec<String>,
    /// Whether its code is Magento's.
    pub core: bool,
    #[serde(flatten)]
    pub place: Option<Place>,
}

pub fn area_of(report: &Report) -> Option<Area> {
    let classes = report.frames.iter().filter_map(|frame| Some(&frame.call.as_ref()?.0));
    let text = classes.chain([&report.message]).join(" ");
    AREA_SIGNS.iter().find(|(sign, _)| text.contains(sign)).map(|(_, area)| *area)
}

/// Without the frames that only pass a call on, such as `___callPlugins`.
pub fn locate_all(shop: &Shop<'_>, report: &Report, area: Area) -> Result<Vec<Located>> {
    let mut all: Vec<Located> = Vec::new();
    for frame in &report.frames {
        let Some(mut located) = locate(shop, frame, area)? else { continue };
        match all.last_mut() {
            // An interceptor's method is followed by the method that it wraps.
            Some(last) if last.method == located.method && is_interceptor(frame) => {
                located.notes.retain(|note| !last.notes.contains(note));
                last.notes.append(&mut located.notes);
            }
            Some(last) if *last == located => {}
            _ => all.push(located),
        }
    }
    Ok(all)
}

fn is_interceptor(frame: &Frame) -> bool {
    frame.call.as_ref().is_some_and(|(class, _)| class.ends_with(INTERCEPTOR))
}

fn locate(shop: &Shop<'_>, frame: &Frame, area: Area) -> Result<Option<Located>> {
    let reached = frame.location.as_ref().map(|it| place_of(shop, it)).transpose()?.flatten();
    let Some((written, method)) = &frame.call else {
        return reached.map(|place| at(shop, place)).transpose();
    };
    if method.starts_with("___") || (is_interceptor(frame) && method.contains('{')) {
        return Ok(None);
    }
    let class = classes::candidates(&shop.types, written)?.into_iter().exactly_one().ok();
    let member = class.as_ref().map(|it| shop.types.method(it, method)).transpose()?.flatten();
    let mut notes = Vec::new();
    let place = match (reached, &member) {
        (Some(place), Some(member))
            if !(place.file == member.owner.file && member.lines.contains(place.line)) =>
        {
            if !is_interceptor(frame) {
                notes.push("its line in the trace is not in it, so the code differs".to_owned());
            }
            Some(member.place())
        }
        (reached, _) => reached.or_else(|| member.as_ref().map(|member| member.place())),
    };
    if let Some(class) = &class {
        if is_interceptor(frame) {
            notes.push(plugins(shop, class, method, area)?);
        }
        let entries = shop.snapshot.entry_points_of(class)?;
        let entries = entries.iter().filter(|entry| entry.method.eq_ignore_ascii_case(method));
        let entries =
            entries.map(|it| format!("the {} {}", it.kind, it.name)).unique().collect_vec();
        match entries.len() {
            0 => {}
            1..=3 => notes.push(format!("runs for {}", entries.join(", "))),
            count => notes.push(format!("runs for {count} events or other entry points")),
        }
    }
    let class = class.unwrap_or_else(|| written.clone());
    let core = class.starts_with(r"Magento\");
    Ok(Some(Located { class: Some(class), method: Some(method.clone()), notes, core, place }))
}

/// The method that holds a place.
pub fn at(shop: &Shop<'_>, place: Place) -> Result<Located> {
    let file = shop.snapshot.file(&place.file)?;
    let types = file.map(|file| file.facts(&SYMBOLS)).transpose()?.unwrap_or_default().types;
    let class = types.into_iter().find(|class| class.lines.contains(place.line));
    let mut methods = class.iter().flat_map(|class| &class.methods);
    let method = methods.find(|it| it.lines.contains(place.line)).map(|it| it.name.clone());
    let component = file.and_then(|file| file.file.class.component.as_deref()).unwrap_or_default();
    let core = component.split(['_', '/']).any(|part| part.eq_ignore_ascii_case("magento"));
    Ok(Located {
        class: class.map(|it| it.name),
        method,
        notes: Vec::new(),
        core,
        place: Some(place),
    })
}

fn plugins(shop: &Shop<'_>, class: &str, method: &str, area: Area) -> Result<String> {
    let di = Di::new(shop.snapshot, &shop.types);
    let chain = di.chain(class, method, area)?;
    // No request runs in the global scope, so there the trace did not tell the area.
    let mut further = String::new();
    for &other in Area::ALL.iter().filter(|_| area == Area::Global) {
        let names = di.chain(class, method, other)?.into_iter().map(|it| it.plugin.name);
        let added = names.filter(|name| chain.iter().all(|it| it.plugin.name != *name));
        let added = added.unique().join(", ");
        further.extend((!added.is_empty()).then(|| format!("; in {other} also {added}")));
    }
    let names = chain.chunk_by(|a, b| a.plugin.name == b.plugin.name).map(|calls| {
        let kinds = calls.iter().map(|it| it.hook.kind).join(" and ");
        format!("{kinds} {} ({})", calls[0].plugin.name, calls[0].plugin.class)
    });
    Ok(match names.collect_vec().join(", ") {
        names if names.is_empty() => {
            format!("generated interceptor, with no plugin in {area}{further}")
        }
        names => format!("generated interceptor; plugins in {area}: {names}{further}"),
    })
}

/// The line in the snapshot, if the file is there and is that long.
pub fn place_of(shop: &Shop<'_>, location: &Location) -> Result<Option<Place>> {
    let Some(file) = file_at(shop, &location.path)? else { return Ok(None) };
    let is_there = (1..=file.text()?.lines().count()).contains(&(location.line as usize));
    Ok(is_there.then(|| file.place(location.line)))
}

/// The file whose path ends `path`. A shop in the git layout has Magento's modules in `app/code`,
/// where one in the Composer layout has packages, so the class that the path spells counts too.
pub fn file_at<'a>(shop: &Shop<'a>, path: &str) -> Result<Option<FileRef<'a>>> {
    const MAX_FOLDERS: usize = 30;
    let parts = path.rsplit(['/', '\\']).take(MAX_FOLDERS).collect_vec();
    for length in (2..=parts.len()).rev() {
        let tail = parts[..length].iter().rev().join("/");
        let class = tail.strip_suffix(".php").map(ClassName::from_input);
        let declared = class.map(|class| shop.types.entry(&class)).transpose()?.flatten();
        if let Some(file) = shop.snapshot.file(declared.as_ref().map_or(&tail, |it| &it.file))? {
            return Ok(Some(file));
        }
    }
    Ok(None)
}

impl Located {
    pub fn name(&self) -> String {
        let name = self.class.iter().chain(&self.method).join("::");
        if name.is_empty() { "template or script".to_owned() } else { name }
    }
}
