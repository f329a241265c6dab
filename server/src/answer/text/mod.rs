//! An answer's lines, within a budget of characters. The terminal and the page each render them.

mod room;
mod shorthand;

use std::cmp::min_by_key;
use std::fmt::Display;
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use magesnap_format::records::php::short_name;
use magesnap_format::records::place::Place;

use self::shorthand::{Form, KEY};
pub use self::shorthand::{StockModules, spelled_out};
use super::line::{Line, Link, Style};

/// Kept free for the line that says what was left out.
const RESERVE: usize = 110;
const MIN_BRIEF: usize = 5000;
const MAX_LINE_CHARS: usize = 1000;

/// Takes lines until its budget is spent, and then says that the rest was cut.
pub struct Text {
    lines: Vec<Line>,
    /// In characters, as the budget is.
    length: usize,
    budget: usize,
    /// The most that a [brief](Self::briefly) part takes.
    brief: usize,
    form: Form,
    stock: Arc<StockModules>,
    state: State,
    /// Whether [asides](Self::aside) are left out.
    is_terse: bool,
    depth: usize,
    cited: IndexSet<String>,
    /// The class that the answer is about, once it has been named with its file.
    subject: Option<String>,
    /// The position in `cited` of the file that `@ line N` would mean.
    last_cited: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Open,
    /// A line did not fit.
    Full,
    /// And the reader has been told.
    Closed,
}

impl Text {
    pub fn new(budget: usize) -> Self {
        Self {
            lines: Vec::new(),
            length: 0,
            budget,
            brief: (budget / 5 * 3).max(MIN_BRIEF),
            form: Form::Full,
            stock: Arc::default(),
            state: State::Open,
            depth: 0,
            is_terse: false,
            cited: IndexSet::new(),
            subject: None,
            last_cited: None,
        }
    }

    /// A text for a reader who pays by the word.
    pub fn short(budget: usize, stock: Arc<StockModules>) -> Self {
        Self { form: Form::Keyed, stock, ..Self::new(budget.saturating_sub(KEY.len() + 1)) }
    }

    pub fn line(&mut self, line: impl Display) {
        if self.state != State::Open {
            return;
        }
        let mut words = line.to_string();
        if let Some(class) = &self.subject {
            words = words.replace(&format!("{class}::"), &format!("{}::", short_name(class)));
        }
        self.write(Line::new(words));
    }

    /// Later sentences name the methods of this class by its short name.
    pub fn introduce(&mut self, class: &str) {
        self.subject = Some(class.to_owned());
    }

    pub fn write(&mut self, mut line: Line) {
        if self.state != State::Open {
            return;
        }
        line.indent += 2 * self.depth;
        let chars = MAX_LINE_CHARS.saturating_sub(line.indent);
        if !self.push(line.clipped(chars), self.room()) {
            self.state = State::Full;
        }
    }

    /// One fact with its place. The file is left out when it is that of the fact before, and the
    /// same fact again only adds its line.
    pub fn fact(&mut self, fact: impl Display, place: &Place) {
        self.write_fact(Line::new(fact), place);
    }

    /// A fact that an earlier part of the answer may have given, as its place tells.
    pub fn new_fact(&mut self, fact: impl Display, place: &Place) {
        if !self.has_cited(place) {
            self.fact(fact, place);
        }
    }

    pub fn has_cited(&self, place: &Place) -> bool {
        self.lines.iter().any(|line| line.style != Style::Code && line.cites(place))
    }

    pub fn ends_with_heading(&self) -> bool {
        self.lines.last().is_none_or(|line| line.style == Style::Heading)
    }

    /// A line that one answer needs only once, however many of its parts have it.
    pub fn hint(&mut self, hint: impl Display) {
        let hint = Line::new(hint);
        if self.lines.iter().all(|line| line.words() != hint.words()) {
            self.write(hint);
        }
    }

    /// The fact that was asked for. Its path is never left to be told by its class.
    pub fn headline(&mut self, fact: impl Display, place: &Place) {
        self.write_fact(Line::new(fact).styled(Style::Heading), place);
    }

    fn write_fact(&mut self, line: Line, place: &Place) {
        // The place must survive the clipping of the line.
        let line = line.clipped(MAX_LINE_CHARS * 2 / 3);
        if self.add_to_last(&line, place) {
            return;
        }
        if self.last_cited.is_some_and(|last| self.cited[last] == place.file) {
            self.write(line.at_label(format_args!("line {}", place.line), place));
        } else {
            self.write(line.at(place));
            self.cite(&place.file);
        }
    }

    fn add_to_last(&mut self, fact: &Line, place: &Place) -> bool {
        let (number, mut fact) = (place.line.to_string(), fact.clone());
        fact.indent += 2 * self.depth;
        let may_grow = self.state == State::Open && number.len() < self.room();
        let Some(last) = self.lines.pop_if(|last| may_grow && last.is_repeated_by(&fact, place))
        else {
            return false;
        };
        if last.cites(place) {
            self.lines.push(last);
        } else {
            self.length += number.len() + 1;
            self.lines.push(last.then(",").link(number, Link::Place(place.clone())));
        }
        true
    }

    /// A line of a file, as its number, `separator` and `code`.
    pub fn code(&mut self, place: Place, separator: char, code: impl Display) {
        let number = format!("{}{separator}", place.line);
        self.write(Line::default().styled(Style::Code).link(number, Link::Place(place)).then(code));
    }

    /// A fact if it has a place, and otherwise a plain line.
    pub fn fact_or_line(&mut self, fact: impl Display, place: Option<&Place>) {
        match place {
            Some(place) => self.fact(fact, place),
            None => self.line(fact),
        }
    }

    /// A line that opens a part which can be read alone, so the next fact names its file.
    pub fn heading(&mut self, heading: impl Display) {
        self.write(Line::new(heading).styled(Style::Heading));
        self.last_cited = None;
    }

    /// The heading of one of several answers.
    pub fn title(&mut self, title: impl Display) {
        self.write(Line::new(title).styled(Style::Title));
        self.last_cited = None;
    }

    /// Notes that the answer rests on a file which it names in some other way than by a fact.
    pub fn cite(&mut self, file: &str) {
        if self.state == State::Open {
            self.last_cited = Some(self.cited.insert_full(file.to_owned()).0);
        }
    }

    /// What `write` adds is indented one step.
    pub fn nested(&mut self, write: impl FnOnce(&mut Self)) {
        self.depth += 1;
        write(self);
        self.depth -= 1;
    }

    /// The characters that are left.
    pub fn room(&self) -> usize {
        self.budget.saturating_sub(self.length + RESERVE)
    }

    /// The characters that a line would take, with its line break.
    pub fn size_of(&self, line: &Line) -> usize {
        self.form.render(line, &self.stock).chars().count() + 1
    }

    /// The text, and the files that it cites.
    pub fn finish(mut self) -> (String, IndexSet<String>) {
        self.note_cut();
        let text =
            |form: Form| self.lines.iter().map(|line| form.render(line, &self.stock)).join("\n");
        let text = match self.form {
            // The key must save more than it costs.
            Form::Keyed => min_by_key(text(Form::Short), text(Form::Keyed) + "\n" + KEY, |it| {
                it.chars().count()
            }),
            form => text(form),
        };
        (text.trim_end().to_owned(), self.cited)
    }

    pub fn into_lines(mut self) -> Vec<Line> {
        self.note_cut();
        self.lines
    }

    fn note_cut(&mut self) {
        if self.state == State::Full {
            self.close("... cut for length; ask for this alone, or for less");
        }
    }

    /// Adds the line if it fits in `room` with its line break.
    fn push(&mut self, line: Line, room: usize) -> bool {
        let length = self.size_of(&line);
        if length <= room {
            self.lines.push(line);
            self.length += length;
        }
        length <= room
    }
}
