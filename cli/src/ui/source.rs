//! A file's text, with an anchor for each line.

use magesnap_analysis::{Result, contents, paths};
use maud::html;

use super::links::LINES_PER_PAGE;
use super::visit::{Page, Visit};

pub fn view(visit: &Visit<'_>, path: &str) -> Result<Page> {
    let (file, links) = (paths::find_file(&visit.shop, path)?, visit.links);
    let (text, outline) = (file.text()?, contents::outline(file)?);
    let parts = text.lines().count().div_ceil(LINES_PER_PAGE).max(1);
    let part =
        visit.parameter("part").and_then(|part| part.parse().ok()).unwrap_or(1).clamp(1, parts);
    let lines =
        (1_usize..).zip(text.lines()).skip((part - 1) * LINES_PER_PAGE).take(LINES_PER_PAGE);
    let body = html! {
        div.bar {
            nav aria-label="About the file" {
                @if let Some(module) = &file.class.component {
                    a href=(links.to(&format!("module/{module}"), &[])) { (module) }
                }
                a href=(links.to("search", &[("q", &file.path)])) { "What touches this file" }
            }
            @if parts > 1 {
                nav.choices aria-label="Part" {
                    @for each in 1..=parts {
                        a href=(links.to(&format!("file/{}", file.path), &[("part", &each.to_string())]))
                            aria-current=[(each == part).then_some("true")] { "part " (each) }
                    }
                }
            }
        }
        @if let Some(reason) = &file.skipped { p.notice { "It was skipped: " (reason) } }
        @for diagnostic in &file.diagnostics {
            p.notice { (diagnostic.message) " " (links.place(&file.place(diagnostic.line))) }
        }
        div.file {
            div.source {
                @for (number, line) in lines {
                    p.code.comment[is_comment(line)] id={ "L" (number) } {
                        a.number href={ "#L" (number) } tabindex="-1" { (number) } (line)
                    }
                }
            }
            nav.outline aria-label="Outline" {
                @for section in outline.iter().take(LINES_PER_PAGE) {
                    a href=(links.to_line(&file.place(section.lines.start))) {
                        (section.name.rsplit("::").next().unwrap_or_default())
                    }
                }
            }
        }
    };
    Ok(Page { kind: file.class.kind.as_str(), title: file.path.clone(), body })
}

fn is_comment(line: &str) -> bool {
    ["/*", "*", "//", "<!--"].iter().any(|mark| line.trim_start().starts_with(mark))
}
