//! `--explain`: a rule, with the example that its test runs.

use itertools::Itertools;
use magesnap_check::{Rule, example_files};

const WIDTH: usize = 100;

pub fn page(Rule { id, severity, meaning, explanation, examples, .. }: &Rule) -> String {
    let mut parts = vec![format!("{id} ({severity} at worst)"), wrapped(&format!("{meaning}."))];
    parts.extend(explanation.split("\n\n").map(wrapped));
    if let Some(example) = examples.first() {
        let [faulty, sound] = [0, 1].map(|side| files(example, side));
        let mended = sound.iter().filter(|file| !faulty.contains(file)).map(shown);
        let gone = faulty.iter().filter(|(path, _)| sound.iter().all(|(other, _)| other != path));
        let gone = gone.map(|(path, _)| format!("  without {path}"));
        parts.push(format!("Faulty:\n\n{}", faulty.iter().map(shown).join("\n\n")));
        parts.push(format!("Sound:\n\n{}", mended.chain(gone).join("\n\n")));
    }
    parts.iter().filter(|part| !part.is_empty()).join("\n\n")
}

/// The paths and texts of the files, with the first or the second side of each choice.
fn files(example: &str, side: usize) -> Vec<(String, String)> {
    let chosen = example.split(['«', '»']).map(|part| part.split('¦').nth(side).unwrap_or(part));
    let files = example_files(&String::from_iter(chosen)).into_iter();
    let files = files.filter(|(_, text)| !text.trim().is_empty());
    files.map(|(path, text)| (in_shop(&path), text.trim().to_owned())).collect()
}

fn in_shop(path: &str) -> String {
    match path.split_once('/').filter(|(module, _)| module.contains('_')) {
        Some((module, inner)) => format!("app/code/{}/{inner}", module.replace('_', "/")),
        None => path.to_owned(),
    }
}

fn shown((path, text): &(String, String)) -> String {
    format!("  {path}\n{}", text.lines().map(|line| format!("    {line}")).join("\n"))
}

fn wrapped(paragraph: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in paragraph.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    lines.join("\n")
}
