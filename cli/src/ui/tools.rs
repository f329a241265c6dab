//! Every tool, as a form with its answer below.

use magesnap_analysis::Result;
use magesnap_server::tool::Parameter;
use magesnap_server::tools::GROUPS;
use maud::{Markup, html};

use super::visit::{Page, Visit};
use super::{answers, pictures};

pub fn list(visit: &Visit<'_>, _: &str) -> Result<Page> {
    let body = html! {
        @for (title, tools) in GROUPS {
            section {
                h2 { (title) }
                table {
                    @for tool in tools() {
                        tr {
                            th scope="row" { a href=(visit.links.to(&format!("tool/{}", tool.name), &[])) { (tool.name) } }
                            td { (tool.description) }
                        }
                    }
                }
            }
        }
    };
    Ok(Page { kind: "", title: "Tools".to_owned(), body })
}

pub fn one(visit: &Visit<'_>, name: &str) -> Result<Page> {
    let tool = visit.shop.tool(name)?;
    let arguments =
        Vec::from_iter(visit.parameters.iter().map(|(name, value)| (&**name, &**value)));
    let is_asked =
        !arguments.is_empty() || tool.parameters().iter().all(|parameter| !parameter.required);
    let body = html! {
        p { (tool.description) }
        form.arguments {
            @for parameter in tool.parameters().iter().filter(|parameter| parameter.name != "offset") {
                (field(parameter, visit.parameter(&parameter.name)))
            }
            (visit.links.hidden_field())
            button.button { "Ask" }
        }
        @match is_asked.then(|| visit.ask(tool.name, &arguments)) {
            None => {},
            Some(Err(error)) => p.notice { (error) },
            Some(Ok(answer)) => section {
                (answers::outline(visit, &*answer, tool.name, &arguments))
                (pictures::flow(visit, &*answer).unwrap_or_default())
            },
        }
    };
    Ok(Page { kind: "tool", title: tool.name.to_owned(), body })
}

fn field(parameter: &Parameter, value: Option<&str>) -> Markup {
    let Parameter { name, description, required, .. } = parameter;
    let choices = match parameter.json_type.as_str() {
        "boolean" => vec!["true", "false"],
        _ => parameter.choices.iter().map(String::as_str).collect(),
    };
    html! {
        label title=(description) {
            (name)
            @if !choices.is_empty() {
                select name=(name) {
                    option {}
                    @for choice in choices { option selected[value == Some(choice)] { (choice) } }
                }
            } @else if ["error", "diff", "queries"].contains(&&**name) {
                textarea name=(name) rows="6" cols="90" required[*required] { (value.unwrap_or_default()) }
            } @else {
                input name=(name) value=[value] required[*required] size=(if *required { 48 } else { 14 });
            }
        }
    }
}
