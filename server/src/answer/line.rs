//! One line of an answer: its words, and what some of them stand for.

use std::fmt::{self, Display};
use std::ops::Range;

use magesnap_format::records::place::Place;

use magesnap_analysis::clip;

#[derive(Debug, Clone, Default)]
pub struct Line {
    /// In columns. A line belongs to the last one above it that is indented less.
    pub indent: usize,
    pub style: Style,
    text: String,
    /// By the bytes of `text` that stand for them, in order.
    links: Vec<(Range<usize>, Link)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Style {
    #[default]
    Plain,
    /// Opens one of several answers.
    Title,
    Heading,
    /// A line of a file, after its number.
    Code,
}

#[derive(Debug, Clone)]
pub enum Link {
    Place(Place),
    /// A place in a tree, written with the number of its file.
    Numbered(Place),
    /// The same question, from this offset on.
    Offset(usize),
}

impl Line {
    /// Spaces that open the words indent the line.
    pub fn new(words: impl Display) -> Self {
        let words = words.to_string();
        let text = words.trim_start_matches(' ');
        Self { indent: words.len() - text.len(), ..Self::default() }.then(text)
    }

    pub fn styled(self, style: Style) -> Self {
        Self { style, ..self }
    }

    /// Line breaks and other controls become spaces, so that the shop's text cannot pose as lines
    /// of the answer.
    pub fn then(mut self, words: impl Display) -> Self {
        self.text += &words.to_string().replace(|c: char| c.is_control() && c != '\t', " ");
        self
    }

    pub fn link(self, label: impl Display, link: Link) -> Self {
        let start = self.text.len();
        let mut line = self.then(label);
        line.links.push((start..line.text.len(), link));
        line
    }

    /// Adds ` @ file:line`.
    pub fn at(self, place: &Place) -> Self {
        self.at_label(place, place)
    }

    /// The same, with the place written in a shorter way.
    pub fn at_label(self, label: impl Display, place: &Place) -> Self {
        self.then(" ").link(format_args!("@ {label}"), Link::Place(place.clone()))
    }

    /// Cut to at most `chars` characters after its indent.
    pub fn clipped(mut self, chars: usize) -> Self {
        self.text = clip(&self.text, chars).into_owned();
        let whole = self.text.trim_end_matches('…').len();
        self.links.retain(|(range, _)| range.end <= whole);
        self
    }

    /// Its words in order, each run with what it stands for.
    pub fn runs(&self) -> Vec<(&str, Option<&Link>)> {
        let (mut runs, mut end) = (Vec::new(), 0);
        for (range, link) in &self.links {
            runs.push((&self.text[end..range.start], None));
            runs.push((&self.text[range.clone()], Some(link)));
            end = range.end;
        }
        runs.push((&self.text[end..], None));
        runs
    }

    pub(super) fn words(&self) -> &str {
        &self.text
    }

    pub(super) fn cites(&self, place: &Place) -> bool {
        self.links.iter().any(|(_, link)| matches!(link, Link::Place(own) if own == place))
    }

    /// Whether `other` is the same fact at another line of the same file.
    pub(super) fn is_repeated_by(&self, other: &Self, place: &Place) -> bool {
        let [(first, Link::Place(own)), ..] = &self.links[..] else { return false };
        (self.indent, self.style, &own.file) == (other.indent, other.style, &place.file)
            && self.text[..first.start].trim_end() == other.text
    }

    /// As a terminal would show it with those words.
    pub(super) fn with_text(&self, text: &str) -> String {
        let mark = if self.style == Style::Title { "## " } else { "" };
        match text.trim_end() {
            "" => String::new(),
            text => format!("{}{mark}{text}", " ".repeat(self.indent)),
        }
    }
}

impl Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.with_text(&self.text))
    }
}
