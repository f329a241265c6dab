//! The ways into the code, and the settings that govern them.

use itertools::Itertools;
use magesnap_format::Role;
use magesnap_format::records::admin::ACL;
use magesnap_format::records::cron::CRON_JOBS;
use magesnap_format::records::di::{DI, SETUPS};
use magesnap_format::records::entry_point::ROLE;
use magesnap_format::records::event::{EVENTS, Observer};
use magesnap_format::records::file::Area;
use magesnap_format::records::graphql::{GRAPHQL_TYPES, GraphQlKind};
use magesnap_format::records::queue::CONSUMERS;
use magesnap_format::records::route::ACTIONS;
use magesnap_format::records::setting::{SETTINGS, SETTINGS_ROLE};
use magesnap_format::records::webapi::{ANONYMOUS, API_ROUTES};

use crate::Result;
use crate::diff::change::{Action, Change, Kind, Reason, Severity};
use crate::diff::effects::{self, Describe, Effect, Effects, labelled, listed};
use crate::diff::side::Side;

const SUBJECTS: &[(Kind, Role, Describe)] = &[
    (Kind::Preference, DI, preferences),
    (Kind::Observer, ROLE, observers),
    (Kind::Route, ROLE, routes),
    (Kind::Api, ROLE, api_routes),
    (Kind::Graphql, ROLE, graphql_fields),
    (Kind::Cron, ROLE, cron_jobs),
    (Kind::Consumer, ROLE, consumers),
    (Kind::Acl, ROLE, acl),
    (Kind::Config, SETTINGS_ROLE, defaults),
];

pub fn compare(old: &Side<'_>, new: &Side<'_>) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    for (kind, _, describe) in SUBJECTS.iter().filter(|(_, role, _)| !old.shares(new, *role)) {
        changes.extend(effects::compare(*kind, describe, old, new)?.into_iter().map(rate));
    }
    Ok(changes)
}

fn rate(change: Change) -> Change {
    let is_root = ["Query.", "Mutation."].iter().any(|root| change.subject.starts_with(root));
    match (change.kind, change.action) {
        (Kind::Graphql, Action::Added) if is_root => change.because(Reason::UnguardedField),
        (Kind::Preference | Kind::Observer, _) => Change { severity: Severity::Medium, ..change },
        (Kind::Acl | Kind::Config, Action::Removed) => Change { severity: Severity::Low, ..change },
        _ => change,
    }
}

fn preferences(side: &Side<'_>, _: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for name in side.snapshot.keys(&SETUPS)? {
        let setups = side.snapshot.get(&SETUPS, name)?.unwrap_or_default();
        if setups.iter().all(|(_, setup)| setup.preference.is_none() && setup.base.is_none()) {
            continue;
        }
        for &area in Area::ALL {
            let built = side.di().built(name, area)?;
            let Some((_, last)) = built.steps.last() else { continue };
            let is_virtual = built.type_name != built.class && built.type_name != name;
            let through =
                if is_virtual { format!(" as {}", built.type_name) } else { String::new() };
            let effect = Effect::new(format!("builds {}{through}", built.class), &last.place);
            effects.add_in(name, area, vec![effect]);
        }
    }
    Ok(())
}

fn observers(side: &Side<'_>, _: &Side<'_>, effects: &mut Effects) -> Result<()> {
    let effect = |Observer { name, class, place, .. }: &Observer| {
        Effect::new(format!("{name}: {}", class.as_deref().unwrap_or("no class")), place)
    };
    for event in side.snapshot.scan(&EVENTS, "")? {
        for &area in Area::ALL {
            effects.add_in(&event.name, area, event.observers(area).iter().map(effect).collect());
        }
    }
    Ok(())
}

fn routes(side: &Side<'_>, _: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for action in side.snapshot.scan(&ACTIONS, "")? {
        let texts = [
            labelled("runs", Some(&action.class)),
            listed("takes", &action.verbs),
            labelled("needs", action.resource.as_ref()),
        ];
        let texts = texts.into_iter().flatten().map(|text| Effect::new(text, &action.place));
        effects.add_in(&action.route, action.area, texts.collect());
    }
    Ok(())
}

fn api_routes(side: &Side<'_>, _: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for route in side.snapshot.scan(&API_ROUTES, "")?.into_iter().flatten() {
        let runs = Some(format!("runs {}::{}", route.class, route.method));
        let parameters = route.parameters.iter().map(|it| {
            let verb = if it.forced { "forces" } else { "defaults" };
            Some(format!("{verb} {} to {}", it.name, it.value))
        });
        effects.add(route.name(), &route.place, [runs]);
        if let Some(needs) = listed("needs", &route.resources) {
            // A caller needs every resource that is listed.
            let reason = (route.resources == [ANONYMOUS]).then_some(Reason::NowAnonymous);
            effects.push(route.name(), Effect { reason, ..Effect::new(needs, &route.place) });
        }
        effects.add(route.name(), &route.place, parameters.sorted());
    }
    Ok(())
}

fn graphql_fields(side: &Side<'_>, _: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for owner in side.snapshot.scan(&GRAPHQL_TYPES, "")? {
        // The field of an interface stands for its copies.
        for field in owner.fields.iter().filter(|field| field.interface.is_none()) {
            let arguments = field.arguments.iter().map(|it| format!("{}: {}", it.name, it.takes));
            let texts = [
                labelled("gives", Some(&field.returns)),
                listed("takes", &arguments.collect_vec()),
                labelled("resolved by", field.resolver.as_ref()),
                field.deprecated.as_ref().map(|_| "deprecated".to_owned()),
            ];
            effects.add(format!("{}.{}", owner.name, field.name), &field.place, texts);
        }
        if let (GraphQlKind::Enum, Some(place)) = (owner.kind, owner.places.last()) {
            let values = owner.members.iter().sorted().map(|value| labelled("may be", Some(value)));
            effects.add(&owner.name, place, values);
        }
    }
    Ok(())
}

fn cron_jobs(side: &Side<'_>, _: &Side<'_>, effects: &mut Effects) -> Result<()> {
    let jobs = side.snapshot.scan(&CRON_JOBS, "")?.into_iter().flatten();
    for job in jobs.sorted_by_key(|job| job.group.clone()) {
        let schedule = job.schedule.as_ref().map(|it| it.split_whitespace().join(" "));
        let texts = [
            labelled("runs", Some(job.class.iter().chain(&job.method).join("::"))),
            labelled("in the group", Some(&job.group)),
            labelled("at", schedule),
            labelled("as set by", job.config_path.as_ref()),
        ];
        effects.add(&job.name, job.scheduled_at.as_ref().unwrap_or(&job.place), texts);
    }
    Ok(())
}

fn consumers(side: &Side<'_>, _: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for consumer in side.snapshot.scan(&CONSUMERS, "")? {
        let texts = [
            labelled("reads", Some(consumer.queue.as_deref().unwrap_or("no queue"))),
            labelled("on", consumer.connection.as_ref()),
            labelled("through", consumer.instance.as_ref()),
            listed("gets", &consumer.topics),
        ];
        let handlers = consumer.handlers.iter().map(|handler| labelled("runs", Some(handler)));
        effects.add(&consumer.name, &consumer.place, texts.into_iter().chain(handlers));
    }
    Ok(())
}

fn acl(side: &Side<'_>, _: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for resource in side.snapshot.scan(&ACL, "")?.into_iter().flatten() {
        let parent = labelled("under", Some(resource.parent.as_deref().unwrap_or("the root")));
        effects.add(&resource.id, &resource.place, [parent, labelled("titled", resource.title)]);
    }
    Ok(())
}

fn defaults(side: &Side<'_>, _: &Side<'_>, effects: &mut Effects) -> Result<()> {
    for setting in side.snapshot.scan(&SETTINGS, "")? {
        for default in setting.defaults.iter().sorted_by_key(|it| (it.scope, &it.scope_code)) {
            let value = default.value.as_deref().unwrap_or_default().split_whitespace().join(" ");
            let scope = labelled(" for", default.scope_code.as_ref()).unwrap_or_default();
            effects.add(&setting.path, &default.place, [Some(format!("\"{value}\"{scope}"))]);
        }
    }
    Ok(())
}
