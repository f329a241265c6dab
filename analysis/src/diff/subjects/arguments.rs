//! Constructor arguments that get other values.

use itertools::Itertools;
use magesnap_format::records::di::{Argument, Id, Setup, Value};
use magesnap_format::records::file::Area;

use super::inherited::{self, Inherited, Member, Sides};
use crate::Result;
use crate::diff::change::{Change, Kind};
use crate::diff::effects::{self, Effect};
use crate::diff::side::Side;

pub fn compare(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    inherited::compare::<Arguments>(old, new)
}

struct Arguments;

impl Inherited for Arguments {
    type Key = Vec<Id>;

    fn key(setup: &Setup) -> Self::Key {
        setup.arguments.clone()
    }

    fn differing(sides: Sides<'_>, name: &str, area: Area) -> Result<Vec<Member>> {
        let both = [sides[0].di().arguments(name, area)?, sides[1].di().arguments(name, area)?];
        let member = |name: &String| {
            let found =
                both.each_ref().map(|arguments| arguments.iter().find(|it| it.name == *name));
            let [before, after] = found.map(|it| it.map(|it| leaves(it, "")).unwrap_or_default());
            Some(Member {
                change: effects::between(
                    Kind::Argument,
                    &format!("${name}"),
                    sides,
                    [&before, &after],
                )?,
                declared_for: found.iter().flatten().filter_map(|it| it.owner.clone()).collect(),
            })
        };
        Ok(both
            .iter()
            .flatten()
            .map(|argument| &argument.name)
            .unique()
            .filter_map(member)
            .collect())
    }
}

/// Each value that is no array, after the keys that lead to it. The XML reader bounds the depth.
fn leaves(argument: &Argument, keys: &str) -> Vec<Effect> {
    match &argument.value {
        Value::Array(items) if !items.is_empty() => {
            items.iter().flat_map(|item| leaves(item, &format!("{keys}[{}]", item.name))).collect()
        }
        value => {
            let summary = match (value, &argument.constant) {
                (Value::Unknown, Some(constant)) => constant.clone(),
                _ => value.summary().replace("\\n", " ").split_whitespace().join(" "),
            };
            vec![Effect::new(format!("{keys} {summary}").trim_start(), &argument.place)]
        }
    }
}
