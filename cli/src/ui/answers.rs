//! A tool's text as a nested list, in which each place and each known name is a link.

use std::iter::Peekable;
use std::sync::LazyLock;

use foldhash::HashMap;
use magesnap_format::records::place::Place;
use magesnap_server::answer::{AnyAnswer, Text};
use maud::{Markup, html};
use regex::Regex;

use super::visit::Visit;

/// A person scrolls where an agent would ask again.
const BUDGET: usize = 100_000;
/// Deeper lines are drawn at this depth.
const DEEPEST: usize = 60;

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let place = r"@ (?<file>[^\s@]+(?: [^\s@]+)*?):(?<line>\d+)|(?<alias>#\d+):(?<at>\d+)";
    let others = r"offset=(?<offset>\d+)|(?<word>[\w\\/](?:[\w\\/.:-]*\w)?)";
    Regex::new(&format!("{place}|{others}")).expect("the pattern is valid")
});

/// `tool` and `arguments` are the call that gave the answer, for the link to its next page.
pub fn outline(
    visit: &Visit<'_>,
    answer: &dyn AnyAnswer,
    tool: &str,
    arguments: &[(&str, &str)],
) -> Markup {
    let mut text = Text::new(BUDGET).repeating_files();
    answer.write_text(&mut text);
    let text = text.finish().0;
    let indented = |line| {
        let words = str::trim_start_matches(line, ' ');
        ((line.len() - words.len()).min(DEEPEST), words)
    };
    let mut reader = Reader { visit, tool, arguments, file: None, aliases: HashMap::default() };
    html! { div.answer { (reader.list(&mut text.lines().map(indented).peekable(), 0, false)) } }
}

struct Reader<'a> {
    visit: &'a Visit<'a>,
    tool: &'a str,
    arguments: &'a [(&'a str, &'a str)],
    /// The file that a numbered line of source is from.
    file: Option<&'a str>,
    /// The files that an answer has numbered, as `#1`.
    aliases: HashMap<&'a str, &'a str>,
}

impl<'a> Reader<'a> {
    /// The lines that are indented at least as far as `least`. If they are `numbered`, each
    /// starts with a line of the file.
    fn list(
        &mut self,
        lines: &mut Peekable<impl Iterator<Item = (usize, &'a str)>>,
        least: usize,
        numbered: bool,
    ) -> Markup {
        html! {
            ul {
                @while let Some((indent, line)) = lines.next_if(|(indent, _)| *indent >= least) {
                    li {
                        (self.line(line, numbered))
                        @if lines.peek().is_some_and(|(next, _)| *next > indent) {
                            (self.list(lines, indent + 1, line.ends_with("by line:")))
                        }
                    }
                }
            }
        }
    }

    fn line(&mut self, line: &'a str, numbered: bool) -> Markup {
        let number = line.split_once(if numbered { ' ' } else { '\t' });
        if let Some(((number, code), file)) = number.zip(self.file)
            && let Ok(number) = number.parse()
        {
            let address = self.visit.links.to_line(&Place::new(file, number));
            return html! { p.code { a.number href=(address) { (number) } (code) } };
        }
        if let Some(heading) = line.strip_prefix("## ") {
            return html! { h3 { (heading) } };
        }
        match line.split_once(' ') {
            Some((alias, file)) if alias.starts_with('#') => drop(self.aliases.insert(alias, file)),
            _ => {}
        }
        html! { p.label[line.ends_with(':')] { (self.linked(line)) } }
    }

    fn linked(&mut self, line: &'a str) -> Markup {
        let mut end = 0;
        html! {
            @for token in TOKEN.captures_iter(line) {
                @let whole = token.get_match();
                (line[std::mem::replace(&mut end, whole.end())..whole.start()])
                (self.link(&token).unwrap_or_else(|| html! { (whole.as_str()) }))
            }
            (line[end..])
        }
    }

    fn link(&mut self, token: &regex::Captures<'a>) -> Option<Markup> {
        let (links, part) = (self.visit.links, |name| token.name(name).map(|it| it.as_str()));
        if let Some((file, line)) = part("file").zip(part("line")) {
            let file = *self.aliases.get(file).unwrap_or(&file);
            let place = Place::new(file, line.parse().ok()?);
            let is_repeated = self.file.replace(file) == Some(file);
            return Some(if is_repeated { links.line(&place) } else { links.place(&place) });
        }
        if let Some((alias, line)) = part("alias").zip(part("at")) {
            return Some(links.place(&Place::new(*self.aliases.get(alias)?, line.parse().ok()?)));
        }
        if let Some(offset) = part("offset") {
            let others = self.arguments.iter().copied().filter(|(name, _)| *name != "offset");
            let arguments = Vec::from_iter(others.chain([("offset", offset)]));
            let address = links.to(&format!("tool/{}", self.tool), &arguments);
            return Some(html! { a href=(address) rel="next" { "offset=" (offset) } });
        }
        let word = part("word")?;
        let cited = word.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?)));
        let (name, line) = cited.unwrap_or((word, 1));
        let mut address = links.of_word(&self.visit.shop, name)?;
        if address.starts_with("/file/") {
            address = links.to_line(&Place::new(name, line));
            // An answer that opens a line with a path goes on to cite its lines.
            self.file = (token.get_match().start() == 0).then_some(name).or(self.file);
        }
        Some(html! { a href=(address) { (word) } })
    }
}
