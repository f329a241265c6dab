//! References under headings, such as the writers and the readers of a table.

use itertools::Itertools;
use serde::{Serialize, Serializer};

use super::Reference;
use crate::answer::{Answer, Paging, Text};
use crate::{Result, Shop};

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
    pub fn new(shop: &Shop<'_>, all: Vec<(Group, Reference)>, paging: Paging) -> Result<Self> {
        let modules = shop.snapshot.components()?.modules();
        let off: foldhash::HashSet<_> =
            modules.filter(|it| !it.enabled).map(|it| &it.name).collect();
        let mut all = all.into_iter().unique().collect_vec();
        for (_, reference) in &mut all {
            reference.module_off = reference.module.as_ref().is_some_and(|it| off.contains(it));
        }
        all.sort_by_key(|(group, reference)| (*group, reference.module_off));
        Ok(Self { all, paging })
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn count(&self, group: Group) -> usize {
        self.all.iter().filter(|(own, _)| *own == group).count()
    }

    /// The group that lies at `start..end`, as far as it fits.
    fn write_part(&self, (start, end): (usize, usize), out: &mut Text) {
        let group = self.all[start].0;
        out.heading(format_args!("{} ({}):", group.heading, self.count(group)));
        out.nested(|out| {
            let next = start + out.while_room(&self.all[start..end], |out, (_, it)| it.write(out));
            let left = self.all[next..].iter().take_while(|(own, _)| *own == group).count();
            if left > 0 {
                out.close(format_args!("... {left} more; pass offset={next}"));
            }
        });
    }
}

impl Answer for Groups {
    fn render(&self, out: &mut Text) {
        let Paging { limit, offset } = self.paging;
        let first = offset.unwrap_or(0).min(self.all.len());
        let shown = &self.all[first..][..limit.unwrap_or(usize::MAX).min(self.all.len() - first)];
        let sizes = shown.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len);
        let starts =
            sizes.scan(first, |next, size| Some((std::mem::replace(next, *next + size), *next)));
        let parts = starts.collect_vec();
        match first {
            0 => out.shared(&parts, |out, part| self.write_part(*part, out)),
            _ if parts.is_empty() => {
                out.line(format_args!(
                    "Nothing at this offset; there are {} in all.",
                    self.all.len()
                ));
            }
            _ => parts.into_iter().for_each(|part| self.write_part(part, out)),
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
