//! `read`: a file's lines, from the snapshot.

use magesnap_format::FileRef;
use magesnap_format::records::facts::Section;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::excerpt::Excerpt;
use crate::answer::{Answer, Page, Text};
use crate::tool::Tool;
use magesnap_analysis::{Error, Result, Shop, classes, contents, files, paths};

pub fn tool() -> Tool {
    let description = "Exact numbered lines, to copy for an edit: a file, a range or Class::method. To understand code, explain is shorter and resolves more.";
    Tool::new("read", description, run).core()
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    /// Relative to the shop's root. The end of a path is enough if only one file has it, and so is a class or `Class::method`.
    pub path: String,
    /// Counted from 1.
    pub start_line: Option<usize>,
    pub end_line: Option<usize>,
    /// Read just this method or function, with its doc comment.
    pub method_name: Option<String>,
}

#[derive(Serialize)]
pub struct Reading(Page<Part>);

#[derive(Serialize)]
struct Part {
    file: String,
    total_lines: usize,
    #[serde(flatten)]
    excerpt: Excerpt,
    #[serde(skip)]
    outline: Vec<Section>,
    #[serde(skip)]
    is_whole_file: bool,
    #[serde(skip)]
    is_range: bool,
}

pub fn run(shop: &Shop<'_>, args: Args) -> Result<Reading> {
    let (file, its_method) = file_named(shop, &args.path)?;
    let is_range = args.start_line.is_some() || args.end_line.is_some();
    let method_name = args.method_name.as_deref().or(its_method.filter(|_| !is_range));
    if let Some(reason) = &file.skipped {
        return Err(Error::invalid(format!(
            "{} has no text in the snapshot: {reason}.",
            file.path
        )));
    }
    let (text, outline) = (file.text()?, contents::outline(file)?);
    let total_lines = text.lines().count();
    let (start, end) = (args.start_line.unwrap_or(1).max(1), args.end_line.unwrap_or(usize::MAX));
    let excerpt = match method_name {
        Some(name) => {
            Excerpt::with_comment(&file.path, &text, contents::named_section(&outline, name)?.lines)
        }
        None if start > total_lines.max(1) || end < start => {
            return Err(Error::invalid(format!(
                "{} has lines 1 to {total_lines}; ask for a range within them.",
                file.path
            )));
        }
        None => Excerpt::new(&file.path, &text, start, end),
    };
    let is_whole_file = method_name.is_none() && !is_range;
    Ok(Reading(Page::whole(vec![Part {
        file: file.path.clone(),
        total_lines,
        excerpt,
        outline,
        is_whole_file,
        is_range: is_range && method_name.is_none(),
    }])))
}

/// Answers name a file by its class too. `Class::method` gives the method as well.
fn file_named<'a, 'g>(shop: &Shop<'a>, given: &'g str) -> Result<(FileRef<'a>, Option<&'g str>)> {
    let (class, method) = given.split_once("::").map_or((given, None), |(a, b)| (a, Some(b)));
    if !class.contains(['/', '.'])
        && (class.contains('\\') || method.is_some())
        && let Ok(class) = classes::resolve(shop, class)
        && let Some(file) = files::declaring(shop, &class)?
    {
        return Ok((file, method));
    }
    Ok((paths::find_file(shop, given)?, None))
}

impl Answer for Reading {
    fn render(&self, out: &mut Text) {
        for part in &self.0.results {
            let Excerpt { start_line, end_line, text, .. } = &part.excerpt;
            if part.is_whole_file {
                out.line(format_args!("{} ({} lines)", part.file, part.total_lines));
            } else {
                out.line(format_args!(
                    "{}, lines {start_line}-{end_line} of {}",
                    part.file, part.total_lines
                ));
                if part.is_range {
                    out.aside(|out| part.write_neighbours(out));
                }
            }
            out.cite(&part.file);
            // Each line gains a number and a tab.
            if part.is_whole_file && text.len() + 5 * part.total_lines > out.room() {
                out.within(out.room() / 3, |out| {
                    out.section("Outline:", &part.outline, |out, section| out.line(label(section)));
                });
            }
            match part.is_range {
                _ if out.is_terse() && !part.is_whole_file => part.excerpt.render_compact(out),
                true => part.excerpt.render(out),
                false => part.excerpt.render_without_preamble(out),
            }
        }
    }
}

impl Part {
    fn write_neighbours(&self, out: &mut Text) {
        let (start, end) = (self.excerpt.start_line as u32, self.excerpt.end_line as u32);
        let sections = || self.outline.iter();
        let around = sections().rfind(|it| it.lines.contains(start) && it.lines.contains(end));
        let previous = sections().rfind(|it| it.lines.end < start);
        let next = sections().find(|it| it.lines.start > end);
        let mut named = Vec::new();
        for (word, section) in [("in", around), ("after", previous), ("before", next)] {
            named.extend(section.map(|section| format!("{word} {}", label(section))));
        }
        if !named.is_empty() {
            out.line(format_args!("({})", named.join("; ")));
        }
    }
}

fn label(section: &Section) -> String {
    format!("{} {}", section.name.rsplit("::").next().unwrap_or_default(), section.lines)
}
