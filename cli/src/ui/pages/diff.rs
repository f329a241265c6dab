//! What changes in effect between two of the served snapshots, the most serious first.

use std::sync::{Arc, Mutex, PoisonError};

use itertools::Itertools;
use magesnap_analysis::diff::{Change, Detail, Kind};
use magesnap_analysis::words::counted;
use magesnap_analysis::{IdKind, Result, Shop};
use magesnap_server::answer;
use magesnap_server::diff::{
    Report, action_word, detail_line, note, noun, relation_words, severity_word,
};
use maud::{Markup, html};

use crate::ui::links::Links;
use crate::ui::page::Page;
use crate::ui::parts::choices::{Filter, beside, filtered};
use crate::ui::parts::code::before_and_after;
use crate::ui::parts::findings::prose;
use crate::ui::parts::names::{graphql_kind, joined, tag};
use crate::ui::visit::Visit;

/// More details than this start folded.
const OPEN_DETAILS: usize = 6;
const NAMED_IN_A_RUN: usize = 3;

const FILTERS: [Filter<Change>; 4] = [
    ("severity", |it| severity_word(it.severity).to_owned()),
    ("owner", |it| if it.touches_own_code { "own" } else { "vendor" }.to_owned()),
    ("kind", |it| noun(it.kind).to_owned()),
    ("module", |it| match it.kind {
        Kind::Module => it.subject.clone(),
        _ => it.module.clone().unwrap_or_else(|| "none".to_owned()),
    }),
];

pub fn view(visit: Visit<'_>) -> Result<Page> {
    let (service, deadline) = (visit.service, &visit.shop.deadline);
    let names = service.mounts.iter().map(|mount| mount.name.as_str()).collect_vec();
    let old_name = visit.parameter("old").or(names.first().copied()).unwrap_or_default();
    let new_name = visit.parameter("new").or(names.last().copied()).unwrap_or_default();
    let (old, new) = (service.served(Some(old_name))?, service.served(Some(new_name))?);
    let [old, new] = [&old, &new].map(|served| service.begin_call(served, deadline.clone()));
    let side =
        |name, shop| Visit { shop, links: Links { snapshot: Some(name), ..visit.links }, ..visit };
    let sides = Sides { old: side(old_name, &old), new: side(new_name, &new) };

    let all = changes(&old, &new)?;
    let (passing, filters) = filtered(visit, &all, &FILTERS);
    let report = Report { page: answer::Page::whole(passing.iter().copied().cloned().collect()) };
    let has_runs = visit.parameter("kind").is_none();
    let entries = passing.chunk_by(|a, b| has_runs && are_alike(a, b)).collect_vec();
    let controls = html! {
        (filters)
        details.more { summary { "Other snapshots" } (form(visit, &names, [old_name, new_name])) }
    };
    let lead = html! {
        p.summary { (report.summary()) }
        (beside(visit, &controls, &entries, |it| Ok(sides.entry(visit, it)))?)
    };
    let titled = |name: &str, shop: &Shop<'_>| match &shop.snapshot.manifest().magento_version {
        Some(release) => format!("{name} ({release})"),
        None => name.to_owned(),
    };
    let title = format!("{} → {}", titled(old_name, &old), titled(new_name, &new));
    Ok(Page { kind: "changes in effect".to_owned(), ..Page::new(title, lead) })
}

fn are_alike(a: &Change, b: &Change) -> bool {
    let likeness = |it: &Change| (it.severity, it.touches_own_code, it.kind, it.action, it.reason);
    likeness(a) == likeness(b) && holder(a) == holder(b)
}

/// The module in which something changes, unless that is the module itself.
fn holder(change: &Change) -> Option<&str> {
    change.module.as_deref().filter(|_| change.kind != Kind::Module)
}

/// The last comparison is kept with the new snapshot, since each filter asks for it again.
fn changes(old: &Shop<'_>, new: &Shop<'_>) -> Result<Arc<Vec<Change>>> {
    #[derive(Default)]
    struct Last(Mutex<Option<(String, Arc<Vec<Change>>)>>);
    let (last, id) = (new.cached(|| Ok(Last::default()))?, old.snapshot.manifest().id());
    let mut last = last.0.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, changes)) = last.as_ref().filter(|(known, _)| *known == id) {
        return Ok(Arc::clone(changes));
    }
    let changes = magesnap_check::differences(old, new)?.into_iter();
    let changes = Arc::new(changes.sorted_by_key(|it| it.severity).collect_vec());
    *last = Some((id, Arc::clone(&changes)));
    Ok(changes)
}

fn form(visit: Visit<'_>, names: &[&str], [old, new]: [&str; 2]) -> Markup {
    html! {
        form.arguments action="/diff" {
            @for (field, chosen) in [("old", old), ("new", new)] {
                label {
                    (field)
                    select name=(field) { @for name in names { option selected[*name == chosen] { (name) } } }
                }
            }
            (visit.links.hidden_fields())
            button.button { "Compare" }
        }
    }
}

struct Sides<'a> {
    old: Visit<'a>,
    new: Visit<'a>,
}

impl Sides<'_> {
    /// One change in full, or the first subjects of several like ones and a link to them all.
    fn entry(&self, visit: Visit<'_>, all: &[&Change]) -> Markup {
        let (first, is_one) = (all[0], all.len() == 1);
        let (severity, side) = (severity_word(first.severity), self.citing(first));
        let [_, _, (_, kind), (_, module)] = FILTERS;
        let (kind, module) = (kind(first), (first.kind != Kind::Module).then(|| module(first)));
        let filters =
            [("severity", Some(severity)), ("kind", Some(&kind)), ("module", module.as_deref())];
        let subjects = all.iter().unique_by(|it| &it.subject).take(NAMED_IN_A_RUN);
        html! {
            article.item {
                p {
                    span.tag.(severity) { (severity) } " "
                    b {
                        @if is_one { (kind) } @else { (counted(all.len(), &kind)) }
                        @if first.kind != Kind::UpgradeRisk { " " (action_word(first.action)) }
                    }
                    @if let Some(module) = holder(first) { " in " (side.module(module)) }
                    @if first.touches_own_code { " " span.tag.owner { "own" } }
                    @if let Some(reason) = first.reason { " " span.faint { (note(reason)) } }
                }
                @if is_one {
                    (self.change(first))
                } @else {
                    p {
                        (joined(subjects.map(|it| subject(self.citing(it), it)))) " "
                        a.tag href=(visit.with(&filters)) { "list all " (all.len()) }
                    }
                }
            }
        }
    }

    /// What only goes is in the old snapshot, and its links lead there.
    fn citing(&self, change: &Change) -> Visit<'_> {
        if change.is_cited_from_old { self.old } else { self.new }
    }

    fn change(&self, change: &Change) -> Markup {
        let side = self.citing(change);
        let fact =
            html! { (subject(side, change)) @for scope in &change.scopes { " " (tag(scope)) } };
        let (first, rest) = change.details.split_at(change.details.len().min(OPEN_DETAILS));
        html! {
            p.head { (side.row(fact, &change.place)) }
            (details(side, first))
            @if !rest.is_empty() {
                details.more { summary { (counted(rest.len(), "more line")) } (details(side, rest)) }
            }
        }
    }
}

fn subject(side: Visit<'_>, Change { kind, subject, .. }: &Change) -> Markup {
    let kind = match kind {
        Kind::UpgradeRisk | Kind::Preference | Kind::Plugin | Kind::Argument => {
            return side.code(subject);
        }
        Kind::Finding => {
            return html! { a href=(side.links.to("findings", &[("rule", subject)])) { (subject) } };
        }
        Kind::Table => IdKind::Table,
        Kind::Column => IdKind::Column,
        Kind::Key => {
            let (table, key) = subject.split_once('.').unwrap_or_default();
            return html! { (side.id(IdKind::Table, table)) "." span.name { (key) } };
        }
        Kind::Module => IdKind::Component,
        Kind::Api => IdKind::ApiRoute,
        Kind::Observer => IdKind::Event,
        Kind::Route => IdKind::Route,
        Kind::Graphql => graphql_kind(subject),
        Kind::Cron => IdKind::CronJob,
        Kind::Consumer => IdKind::Consumer,
        Kind::Acl => IdKind::AclResource,
        Kind::Config => IdKind::ConfigPath,
        Kind::Template => IdKind::Template,
        Kind::Mixin => IdKind::Script,
    };
    side.id(kind, subject)
}

/// One line that gives way to one other has the words marked in which they differ.
fn details(side: Visit<'_>, all: &[Detail]) -> Markup {
    let is_one_edit = |a: &Detail, b: &Detail| {
        matches!(
            (a, b),
            (Detail::Removed(_), Detail::Removed(_) | Detail::Added(_))
                | (Detail::Added(_), Detail::Added(_))
        )
    };
    html! {
        @for run in all.chunk_by(is_one_edit) {
            @if let [Detail::Removed(before), Detail::Added(after)] = run {
                (before_and_after(before, after))
            } @else {
                @for detail in run {
                    @match detail {
                        Detail::Removed(text) => p.code.gone { (text) },
                        Detail::Added(text) => p.code.come { (text) },
                        Detail::Message(text) => p { (prose(text)) },
                        Detail::Target(relation, name) => p {
                            span.faint { (relation_words(*relation)) } " " (side.code(name))
                        },
                        other => p.faint { (detail_line(other)) },
                    }
                }
            }
        }
    }
}
