//! Every tool as a form, with what an agent would be told below it.

use itertools::Itertools;
use magesnap_analysis::{Result, resolve};
use magesnap_server::answer::{AnyAnswer, Line, Link, Style, Text};
use magesnap_server::tool::{Parameter, Tool};
use magesnap_server::tools::GROUPS;
use maud::{Markup, html};

use crate::ui::links::Links;
use crate::ui::page::Page;
use crate::ui::parts::findings::prose;
use crate::ui::subjects;
use crate::ui::visit::Visit;

/// A person scrolls where an agent would ask again.
const BUDGET: usize = 100_000;

pub fn list(visit: Visit<'_>) -> Page {
    let lead = html! { p.summary { "What a coding agent can ask, each as a form." } };
    let mut page = Page::new("Tools", lead);
    for (title, tools) in GROUPS {
        let row = |tool: &Tool| {
            html! {
                span.cell { a.name href=(visit.links.to(&format!("tool/{}", tool.name), &[])) { (tool.name) } }
                span { (prose(tool.description)) }
            }
        };
        page.add(title, html! { ul.rows { @for tool in tools() { li { (row(&tool)) } } } });
    }
    page
}

pub fn one(visit: Visit<'_>, name: &str) -> Result<Page> {
    let tool = visit.shop.tool(name)?;
    let takes_theme = tool.parameters().iter().any(|it| it.name == "theme");
    let theme = visit.links.theme.filter(|_| takes_theme).map(|theme| ("theme", theme));
    let given = visit.parameters.iter().map(|(name, value)| (&**name, &**value));
    let arguments = given.chain(theme).collect_vec();
    let value = |it: &Parameter| arguments.iter().find(|(name, _)| *name == it.name).map(|it| it.1);
    let fields = tool.parameters().iter().filter(|it| it.name != "offset");
    let (required, optional): (Vec<_>, Vec<_>) = fields.partition(|it| it.required);
    let links = Links { theme: visit.links.theme.filter(|_| !takes_theme), ..visit.links };
    let subject = required.first().and_then(|it| resolve::symbols(visit.shop, value(it)?).ok());
    let lead = html! {
        p.summary { (prose(tool.description)) }
        form.card {
            div.arguments { @for it in &required { (field(it, value(it))) } }
            @if !optional.is_empty() {
                details.more open[required.is_empty() || optional.iter().any(|it| value(it).is_some())] {
                    summary { "Options" }
                    div.arguments { @for it in &optional { (field(it, value(it))) } }
                }
            }
            (links.hidden_fields())
            p.meta {
                button.button { "Ask" }
                @for symbol in subject.iter().flatten().take(3) {
                    @if let Some(address) = visit.address(symbol) {
                        a href=(address) { "Page of the " (subjects::kind(symbol).noun) }
                    }
                }
            }
        }
    };
    let answer = match required.iter().find(|it| value(it).is_none()) {
        Some(missing) => html! { p.faint { "Fill in " code { (missing.name) } " to get one." } },
        None => {
            let arguments = arguments.iter().map(|&(name, value)| (name.to_owned(), value.into()));
            match tool.run(visit.shop, arguments.collect()) {
                Ok(answer) => lines(visit, &*answer),
                Err(error) => html! { p.notice { (prose(&error.to_string())) } },
            }
        }
    };
    let mut page = Page { kind: "tool".to_owned(), ..Page::new(tool.name, lead) };
    page.add("Answer", answer);
    Ok(page)
}

fn field(parameter: &Parameter, value: Option<&str>) -> Markup {
    let Parameter { name, description, required, .. } = parameter;
    let choices = match parameter.json_type.as_str() {
        "boolean" => vec!["true", "false"],
        _ => parameter.choices.iter().map(String::as_str).collect(),
    };
    html! {
        label.wide[*required] {
            (name)
            @if !choices.is_empty() {
                select name=(name) required[*required] {
                    option value="" { @if *required { "choose one" } @else { "default" } }
                    @for choice in choices { option selected[value == Some(choice)] { (choice) } }
                }
            } @else if ["error", "diff", "queries"].contains(&&**name) {
                textarea name=(name) rows="6" required[*required] { (value.unwrap_or_default()) }
            } @else {
                input name=(name) value=[value] required[*required];
            }
            small { (prose(description)) }
        }
    }
}

/// The answer says which of its words stand for a place. No other is taken for a link.
fn lines(visit: Visit<'_>, answer: &dyn AnyAnswer) -> Markup {
    let mut text = Text::new(BUDGET);
    answer.write_text(&mut text);
    let address = |link: &Link| match link {
        Link::Place(place) | Link::Numbered(place) => visit.line_address(place),
        Link::Offset(offset) => Some(visit.with(&[("offset", Some(&offset.to_string()))])),
    };
    let line = |line: &Line| {
        html! {
            p.code.heading[matches!(line.style, Style::Title | Style::Heading)] {
                span.indent { (" ".repeat(line.indent)) }
                span {
                    @for (words, link) in line.runs() {
                        @match link.and_then(address) {
                            Some(address) => a href=(address) { (words) },
                            None => (words),
                        }
                    }
                }
            }
        }
    };
    html! { div.answer { @for each in text.into_lines() { (line(&each)) } } }
}
