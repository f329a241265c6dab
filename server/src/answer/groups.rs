//! References under headings, such as the writers and the readers of a table.

use std::ops::Range;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use magesnap_format::records::php::short_name;
use serde::{Serialize, Serializer};

use super::{Answer, Paging, Reference, Render, Text};
use magesnap_analysis::{Result, Shop};

/// Text is bounded by its budget instead.
const DEFAULT_JSON_LIMIT: usize = 100;

/// What a reference does. An answer lists the groups in the order of their `rank`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Group {
    rank: u8,
    /// The `role` in JSON.
    pub role: &'static str,
    heading: &'static str,
}

impl Group {
    pub const fn new(rank: u8, role: &'static str, heading: &'static str) -> Self {
        Self { rank, role, heading }
    }
}

/// As JSON it is one page. As text the first page shows some of every group.
pub struct Groups {
    all: Vec<(Group, Reference)>,
    paging: Paging,
}

impl Groups {
    /// Drops repeats, and marks the references of modules that are off, which come last in a group.
    pub fn new(
        shop: &Shop<'_>,
        all: Vec<(impl Into<Group>, Reference)>,
        paging: Paging,
    ) -> Result<Self> {
        let all = all.into_iter().map(|(group, reference)| (group.into(), reference));
        let modules = shop.snapshot.components()?.modules();
        let off: foldhash::HashSet<_> =
            modules.filter(|it| !it.enabled).map(|it| &it.name).collect();
        let mut all = Vec::from_iter(IndexSet::<_, RandomState>::from_iter(all));
        for (_, reference) in &mut all {
            reference.module_off = reference.module.as_ref().is_some_and(|it| off.contains(it));
        }
        all.sort_by_key(|(group, reference)| (*group, reference.module_off));
        Ok(Self { all, paging })
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn count(&self, group: impl Into<Group>) -> usize {
        let group = group.into();
        self.all.iter().filter(|(own, _)| *own == group).count()
    }

    /// The rows of one group that lie in `part`, as far as they fit.
    fn write_part(&self, part: &Range<usize>, out: &mut Text) {
        let group = self.all[part.start].0;
        out.heading(format_args!("{} ({}):", group.heading, self.count(group)));
        out.nested(|out| {
            let rows = &self.all[part.clone()];
            let next = part.start + out.while_room(rows, |out, (_, it)| it.write(out));
            let left = self.all[next..].iter().take_while(|(own, _)| *own == group).count();
            if left > 0 {
                out.close_at(format_args!("... {left} more"), next);
            }
        });
    }

    /// Cuts `rows` where the group changes.
    fn parts(&self, rows: Range<usize>) -> Vec<Range<usize>> {
        let (mut parts, mut start) = (Vec::new(), rows.start);
        for part in self.all[rows].chunk_by(|a, b| a.0 == b.0) {
            parts.push(start..start + part.len());
            start += part.len();
        }
        parts
    }
}

impl Answer for Groups {
    fn render(&self, out: &mut Text) {
        let total = self.all.len();
        let start = self.paging.offset.unwrap_or(0).min(total);
        let end = start.saturating_add(self.paging.limit.unwrap_or(total)).min(total);
        let parts = self.parts(start..end);
        match start {
            0 => out.shared(&parts, |out, part| self.write_part(part, out)),
            _ if start == total => {
                out.line(format_args!("Nothing at this offset; there are {total} in all."));
            }
            _ => parts.iter().for_each(|part| self.write_part(part, out)),
        }
        // A group that the limit cuts has said so itself.
        if end < total && (parts.is_empty() || self.all[end - 1].0 != self.all[end].0) {
            out.close_at(format_args!("... {} more in other groups", total - end), end);
        }
    }
}

impl Serialize for Groups {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Row<'a> {
            role: &'static str,
            #[serde(flatten)]
            reference: &'a Reference,
        }
        let rows = self.all.iter().map(|(group, reference)| Row { role: group.role, reference });
        self.paging.page(rows, DEFAULT_JSON_LIMIT).serialize(serializer)
    }
}

impl Render for Reference {
    /// The path tells the namespace, so the class is short.
    fn write(&self, out: &mut Text) {
        let symbol = self.symbol.as_deref().map(|symbol| format!("{}: ", short_name(symbol)));
        let through = self.through.as_ref().map(|through| format!(", by {through}"));
        let (symbol, through) = (symbol.unwrap_or_default(), through.unwrap_or_default());
        let off = if self.module_off { " (module off)" } else { "" };
        out.fact(format_args!("{symbol}{}{through}{off}", self.usage), &self.place);
    }
}
