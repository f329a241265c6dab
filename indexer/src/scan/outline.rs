//! Outlines of the languages whose parts each start on a line of their own.

use magesnap_format::records::facts::Section;
use magesnap_format::records::place::Lines;

pub fn graphql(text: &str) -> Vec<Section> {
    const KEYWORDS: [&str; 6] = ["type", "interface", "input", "enum", "union", "extend"];
    sections(text, |line| {
        let (keyword, rest) = line.split_once(' ')?;
        let name = rest.trim_start_matches("type ").split([' ', '{', '@']).next()?;
        KEYWORDS.contains(&keyword).then(|| format!("{keyword} {name}"))
    })
}

pub fn markdown(text: &str) -> Vec<Section> {
    let mut in_code = false;
    sections(text, |line| {
        in_code ^= line.starts_with("```");
        let title = line.strip_prefix('#')?.trim_start_matches('#').strip_prefix(' ')?;
        (!in_code).then(|| title.trim().to_owned())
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
    }
}
