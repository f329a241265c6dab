//! The kinds of list that answers have. Each writes nothing if it is empty.

use std::fmt::Display;

use itertools::Itertools;
use magesnap_analysis::words::abridged;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::place::Place;

use super::line::{Line, Style};
use super::text::Text;
use super::words::bracketed;

const MAX_WARNINGS: usize = 5;

/// Whether it is in Magento's own code, which a first look counts where there is much of it.
pub fn is_stock(place: &Place) -> bool {
    const FOLDERS: [&str; 4] =
        ["vendor/magento/", "vendor/mage-os/", "app/code/Magento/", "lib/internal/Magento/"];
    FOLDERS.iter().any(|folder| place.file.starts_with(folder))
}

impl Text {
    /// A line for each item.
    pub fn lines(&mut self, lines: impl IntoIterator<Item = impl Display>) {
        lines.into_iter().for_each(|line| self.line(line));
    }

    /// One line: `label a, b, c`.
    pub fn list(&mut self, label: impl Display, items: impl IntoIterator<Item = impl Display>) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.line(format_args!("{label} {}", items.join(", ")));
        }
    }

    /// The same with the first `most` items, and a count of the others.
    pub fn abridged_list(&mut self, label: impl Display, items: &[impl Display], most: usize) {
        self.list(label, (!items.is_empty()).then(|| abridged(items, most)));
    }

    /// A heading with its items below it.
    pub fn section<T>(
        &mut self,
        heading: impl Display,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        let mut items = items.into_iter().peekable();
        if items.peek().is_some() {
            self.write(Line::new(heading).styled(Style::Heading));
            self.nested(|out| items.for_each(|item| write(out, item)));
        }
    }

    /// The first `most` of `items`, and a count of the others.
    pub fn some<T>(&mut self, items: &[T], most: usize, mut write: impl FnMut(&mut Self, &T)) {
        items.iter().take(most).for_each(|item| write(self, item));
        if items.len() > most {
            self.line(format_args!("... and {} more", items.len() - most));
        }
    }

    /// A heading with [`Self::some`] of its items below it.
    pub fn short_section<T>(
        &mut self,
        heading: impl Display,
        items: &[T],
        most: usize,
        write: impl FnMut(&mut Self, &T),
    ) {
        if !items.is_empty() {
            self.write(Line::new(heading).styled(Style::Heading));
            self.nested(|out| out.some(items, most, write));
        }
    }

    /// Of several like warnings for one file, the first stands for the others.
    pub fn warnings(&mut self, warnings: &[Finding]) {
        let alike = warnings.chunk_by(|a, b| (&a.place.file, &a.rule) == (&b.place.file, &b.rule));
        self.some(&alike.collect_vec(), MAX_WARNINGS, |out, alike| {
            let more =
                bracketed((alike.len() > 1).then(|| format!("and {} more", alike.len() - 1)));
            out.new_fact(format_args!("Warning: {}{more}", alike[0].message), &alike[0].place);
        });
    }

    /// The declarations that take no effect, each with its reason.
    pub fn ineffective<'a>(&mut self, ineffective: impl IntoIterator<Item = &'a Ineffective>) {
        self.section("Not in effect:", ineffective, Self::ignored);
    }

    pub fn ignored(&mut self, Ineffective { what, reason, place }: &Ineffective) {
        self.fact(format_args!("{what} ({reason})"), place);
    }
}
