//! Outlines of the languages whose parts each start on a line of their own.

use foldhash::HashSet;
use magesnap_format::records::facts::Section;
use magesnap_format::records::place::Lines;
use pulldown_cmark::Event::Start;
use pulldown_cmark::{Options, Parser, Tag};

pub fn graphql(text: &str) -> Vec<Section> {
    const KEYWORDS: [&str; 6] = ["type", "interface", "input", "enum", "union", "extend"];
    sections(text, |line| {
        let (keyword, rest) = line.split_once(' ')?;
        let name = rest.trim_start_matches("type ").split([' ', '{', '@']).next()?;
        KEYWORDS.contains(&keyword).then(|| format!("{keyword} {name}"))
    })
}

pub fn markdown(text: &str) -> Vec<Section> {
    let events = Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS);
    let headings =
        events.into_offset_iter().filter(|it| matches!(it.0, Start(Tag::Heading { .. })));
    let starts: HashSet<_> = headings.map(|(_, bytes)| text[bytes].trim_start().as_ptr()).collect();
    sections(text, |line| {
        let line = line.trim();
        starts.contains(&line.as_ptr()).then(|| line.trim_start_matches(['#', ' ']).to_owned())
    })
}

/// Each section runs from a line that `opens` names to the last line with text before the next.
fn sections(text: &str, mut opens: impl FnMut(&str) -> Option<String>) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        match (opens(line), sections.last_mut()) {
            (Some(name), _) => {
                sections.push(Section { name, lines: Lines { start: number, end: number } })
            }
            (None, Some(open)) => open.lines.end = number,
            (None, None) => {}
        }
    }
    sections
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed(sections: Vec<Section>) -> Vec<String> {
        sections.iter().map(|section| format!("{} {}", section.name, section.lines)).collect()
    }

    #[test]
    fn sections_end_before_the_next_one() {
        let schema = "type Query {\n  cart: Cart\n}\n\ninput CartInput{\n}\n";
        assert_eq!(listed(graphql(schema)), ["type Query 1-3", "input CartInput 5-6"]);
        let notes = "# Deploy\n```sh\n# not a heading\n```\n## Roll back\n";
        assert_eq!(listed(markdown(notes)), ["Deploy 1-4", "Roll back 5"]);
        let notes =
            "---\ntitle: x\n---\nDeploy\n======\n~~~\n# not a heading\n~~~\n  # Roll back\n";
        assert_eq!(listed(markdown(notes)), ["Deploy 4-8", "Roll back 9"]);
    }
}
