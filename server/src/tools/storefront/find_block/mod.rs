//! `find_block`: blocks and containers by name, class, template or words.

mod detail;

use itertools::Itertools;
use magesnap_analysis::layout::{BlockDetail, Handles, PageFiles, Statement, Statements};
use magesnap_analysis::query::{Fit, Query};
use magesnap_analysis::templates::Workings;
use magesnap_analysis::themes::Chosen;
use magesnap_analysis::{Error, Result, Shop, classes, layout};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::layout::Tag;
use magesnap_format::records::place::Place;
use magesnap_lookup::design::Design;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::theme::{Hits, InTheme, Themed};
use crate::answer::{Paging, Render, Text, json, labelled};
use crate::listing::{Entry, Found, Listing};
use crate::tool::Tool;

/// Each costs the merge of a page.
const DETAILED: usize = 3;

pub fn tool() -> Tool {
    let description = "A block or container by layout name, class or words: its class, template, arguments, parent and who changes it. For a page: find_layout.";
    Tool::new("find_block", description, run)
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct Args {
    /// A name in the layout, a block's or view model's class, a template, or words of those.
    pub query: String,
    /// The page to show it on, if several have it.
    pub handle: Option<String>,
    #[serde(flatten)]
    pub theme: InTheme,
    #[serde(flatten)]
    pub paging: Paging,
}

struct Block {
    name: String,
    tag: Tag,
    class: Option<String>,
    template: Option<String>,
    handle: String,
    place: Place,
    detail: Option<BlockDetail>,
    workings: Workings,
}

json::objects! { Block { name, tag as "type", class, template, handle, ..place, ..detail } }

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Themed<Listing>> {
    let query = Query::new(&args.query, None);
    let mut found = Found::default();
    let names = fitting_names(shop, &query, &mut found)?;
    let mut theme = args.theme;
    let handles = args.handle.map(|given| Handles::parse(shop, &given, theme.area)).transpose()?;
    theme.area = handles.as_ref().and_then(|handles| handles.route_area).or(theme.area);
    let page_in = |design: &Design<'_>| {
        handles.as_ref().map(|handles| PageFiles::load(design, &handles.names)).transpose()
    };
    let mut all = Vec::new();
    for chosen in choices(shop, &theme, handles.as_ref())? {
        let mut hits = declarations(&chosen.design, &names)?;
        if let Some(page) = page_in(&chosen.design)? {
            hits.retain(|(_, declaration)| page.reads(&declaration.file));
        }
        all.push(Hits { chosen, hits });
    }
    let best_fit =
        |it: &&Hits<'_, (Fit, _)>| (it.hits.is_empty(), it.hits.first().map(|(fit, _)| *fit));
    let best = all.iter().position_min_by_key(best_fit).unwrap_or(0);
    let Hits { chosen, mut hits } = Hits::take(all, best, "declaration", &mut found);

    let (design, page) = (&chosen.design, page_in(&chosen.design)?);
    if let [(fit, _)] = &mut hits[..] {
        *fit = Fit::Exact;
    }
    let mut statements = Statements::new(design);
    for (position, (fit, declaration)) in hits.iter().enumerate() {
        let mut block = Block::new(declaration);
        if *fit == Fit::Exact && position < DETAILED {
            block.detail =
                BlockDetail::new(shop, design, &mut statements, declaration, page.as_ref())?;
            if block.detail.is_none() {
                let reason = format!("{} by a later declaration", Ineffective::OVERRIDDEN);
                found.ineffective.push(Ineffective::new(block.name, reason, block.place));
                continue;
            }
        }
        if let Some(drawing) = block.detail.as_ref().and_then(|it| it.drawn_with.as_ref()) {
            let file = drawing.template_file.as_ref().map(|it| shop.snapshot.file(&it.file));
            block.workings =
                Workings::of(shop, design, file.transpose()?.flatten(), [&drawing.class])?;
        }
        found.add(*fit, block);
    }
    if hits.get(DETAILED).is_some_and(|(fit, _)| *fit == Fit::Exact) {
        found.notes.push("Pass `handle` for the detail of another page's declaration.".to_owned());
    }
    if hits.is_empty() {
        explain_absence(shop, &query, &mut found)?;
    }
    let answer = found.into_listing("block", &query, args.paging)?;
    Ok(Themed { answer, note: chosen.note })
}

/// The designs to look in. With handles, only those that have such a page.
fn choices<'a>(
    shop: &Shop<'a>,
    theme: &InTheme,
    handles: Option<&Handles>,
) -> Result<Vec<Chosen<'a>>> {
    let choices = theme.choices(shop)?;
    let Some(handles) = handles else { return Ok(choices) };
    let (mut with_page, mut known) = (Vec::new(), Vec::new());
    for chosen in choices {
        if handles.is_page_in(&chosen.design)? {
            with_page.push(chosen);
        } else {
            known.extend(layout::handle_names(&chosen.design)?.into_iter().map(str::to_owned));
        }
    }
    if with_page.is_empty() {
        return Err(Error::unknown("layout handle", &handles.names.join(","), known));
    }
    Ok(with_page)
}

/// The best fit first. A whole class or template leaves out those that only hold its words.
fn fitting_names(shop: &Shop<'_>, query: &Query, found: &mut Found) -> Result<Vec<(Fit, String)>> {
    let ending = format!("\\{}", query.text).to_lowercase();
    let is_whole = |text: &String| {
        text.eq_ignore_ascii_case(&query.text)
            || query.text.contains('\\') && text.to_lowercase().ends_with(&ending)
    };
    let (mut whole, mut partial) = (Vec::new(), Vec::new());
    for (name, texts) in layout::element_names(shop)? {
        match found.weigh(query, name, &texts) {
            Some(fit) if texts.iter().any(is_whole) => {
                whole.push((fit.min(Fit::Name), name.into()))
            }
            Some(fit) => partial.push((fit, name.to_owned())),
            None => {}
        }
    }
    let mut names = if whole.is_empty() { partial } else { whole };
    names.sort_by_key(|(fit, name)| (*fit, name.len()));
    Ok(names)
}

fn declarations(design: &Design<'_>, names: &[(Fit, String)]) -> Result<Vec<(Fit, Statement)>> {
    let (mut statements, mut hits) = (Statements::new(design), Vec::new());
    for (fit, name) in names {
        hits.extend(statements.declarations(name)?.into_iter().map(|it| (*fit, it)));
    }
    Ok(hits)
}

fn explain_absence(shop: &Shop<'_>, query: &Query, found: &mut Found) -> Result<()> {
    for (tag, place) in layout::naming_instructions(shop, &query.text)? {
        found.notes.push(if tag.declares() {
            format!("It is declared at {place}, which this theme or page does not read.")
        } else {
            format!("It is referred to at {place}.")
        });
    }
    if query.text.contains('\\') && !classes::candidates(&shop.types, &query.text)?.is_empty() {
        let note = "The class exists, so PHP or a widget may create it; impact_analysis tells.";
        found.notes.push(note.to_owned());
    }
    Ok(())
}

impl Block {
    fn new(declaration: &Statement) -> Self {
        let instruction = declaration.instruction();
        Self {
            name: instruction.name.clone(),
            tag: instruction.tag,
            class: instruction.class().map(str::to_owned),
            template: instruction.templates().last().map(|(template, _)| template.to_owned()),
            handle: declaration.file.handle.clone(),
            place: declaration.place(),
            detail: None,
            workings: Workings::default(),
        }
    }
}

impl Entry for Block {
    fn summary(&self, out: &mut Text) {
        let Self { name, tag, class, template, handle, place, detail, .. } = self;
        let parts = [class, template].map(|it| labelled(", ", it.as_deref())).concat();
        let parts = if detail.is_some() { "" } else { &parts };
        out.fact(format_args!("{name} ({tag} on {handle}{parts})"), place);
    }

    fn detail(&self, out: &mut Text) {
        self.detail.iter().for_each(|detail| detail.write(out));
        self.workings.write(out);
    }
}
