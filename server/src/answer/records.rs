//! The JSON of stored records. Programs rely on these names, which a change of storage must keep.

use magesnap_analysis::layout::{Element, MergedArgument, Remark};
use magesnap_format::records::admin::{AclResource, Guarded, MenuItem};
use magesnap_format::records::command::Command;
use magesnap_format::records::cron::CronJob;
use magesnap_format::records::declaration::{
    CopyRule, Declaration, ExtensionAttribute, Fieldset, Join, Part, Total,
};
use magesnap_format::records::dispatch::{Dispatch, PayloadKey};
use magesnap_format::records::email::{Directive, EmailTemplate};
use magesnap_format::records::entry_point::EntryPoint;
use magesnap_format::records::event::Observer;
use magesnap_format::records::finding::Finding;
use magesnap_format::records::graphql::{GraphQlArgument, GraphQlField};
use magesnap_format::records::indexer::{Indexer, Subscription, Trigger, View};
use magesnap_format::records::ineffective::Ineffective;
use magesnap_format::records::layout::TemplateUse;
use magesnap_format::records::queue::{Binding, Consumer, Handler, Publisher, Topic};
use magesnap_format::records::requirejs::{Mixin, RequireConfig, Rule};
use magesnap_format::records::route::{Action, Route, RouteModule};
use magesnap_format::records::schema::{Column, DbIndex, DbTable, ForeignKey};
use magesnap_format::records::setting::{DefaultValue, Field, SavedValue};
use magesnap_format::records::webapi::{ApiParameter, ApiRoute};
use magesnap_lookup::layouts::TemplateMention;

use super::json::{self, ToJson};

impl ToJson for Handler {
    fn to_json(&self) -> serde_json::Value {
        self.to_string().into()
    }
}

json::objects! {
    AclResource { id, title, parent, children, click_path, ..place }
    Guarded { kind, name, ..place }
    MenuItem {
        id, click_path, parent, children, route, resource, depends_on_config, ..place, updated_at,
    }
    Command { name, class, description, ..place }
    CronJob { name, group, class, method, schedule, config_path, ..place, scheduled_at, ineffective as "losers" }
    Fieldset { id, scope, rules, ..place, ineffective as "losers" }
    CopyRule { aspect, field, target, ..place }
    Total { name, section, position, sort_order, class, ..place, ineffective as "losers" }
    ExtensionAttribute { code, interface, kind as "type", resources, join, ..place, ineffective as "losers" }
    Join { reference_table, reference_field, join_on_field, columns, ..place }
    Declaration { name, label, description, class, parts, ..place, ineffective as "losers" }
    Part { kind, value, ..place }
    Dispatch { event, class, method, ..place, objects, payload, through }
    PayloadKey { key, class }
    Directive { name, arguments, line }
    EmailTemplate { id, label, template, module, area, kind as "type", ..place, ineffective as "losers" }
    EntryPoint { kind, name, area, class, method, ..place }
    Observer { name, class, area, ..place }
    Finding { severity, ..place, rule, message }
    GraphQlField {
        name as "field", returns, arguments, resolver, cache_identity, cacheable, description,
        deprecated, interface, ..place, ineffective as "losers",
    }
    GraphQlArgument { name, takes as "type", default }
    Indexer {
        id, title, description, class, view_id, shared_index, position, dependencies, dependents,
        ..place, ineffective as "losers",
    }
    View { id, class, group, subscriptions, ..place }
    Subscription { table, column, view_id, changelog, indexers, model, ..place }
    Trigger { name, table, time, event, subscriptions, created_by, ..place }
    TemplateUse { block, classes, view_models, argument, handle, area, ..place }
    Ineffective { what, reason, ..place }
    Topic { name, request, response, handlers, publisher, bindings, ..place, ineffective as "losers" }
    Publisher { exchange, connection, ..place }
    Binding { pattern, exchange, connection, queue, consumers, ..place }
    Consumer { name, queue, connection, handlers, instance, topics, ..place, ineffective as "losers" }
    RequireConfig { files, map, paths, packages, shim, deps, mixins, idle, warnings }
    Rule { values, is_conditional, ..place, ineffective as "losers" }
    Mixin { id, is_conditional, ..place, switched_off_at }
    Route { id, area, front_name, modules, ..place, ineffective as "losers" }
    RouteModule { name, ..place }
    Action {
        route, area, class, module, ..place, handle, verbs, resource, menu, ineffective as "losers",
        access_decided_at,
    }
    DbTable {
        name as "table", comment, resource, engine, module, ..place, columns, indexes, foreign_keys,
        referenced_by, ineffective as "losers",
    }
    Column {
        name, kind as "type", definition, nullable, identity, default, comment, module, ..place,
        changed_at,
    }
    DbIndex { name, reference_id, kind as "type", columns, module, ..place }
    ForeignKey {
        name, reference_id, table, column, reference_table, reference_column, on_delete, module,
        ..place,
    }
    DefaultValue { scope, scope_code, value, backend_model, ..place, ineffective as "losers" }
    Field {
        id, click_path, label, kind as "type", scopes, comment, source_model, backend_model,
        frontend_model, depends, resource, ..place, changed_at,
    }
    SavedValue { environment, scope, scope_code, value, ..place }
    ApiRoute { url, verb, class, method, resources, parameters, ..place, ineffective as "losers" }
    ApiParameter { name, value, forced }
    TemplateMention { class, is_default, ..place }
    Element {
        name, tag as "type", parent, alias, class, template, html, conditions, hidden, uncacheable,
        handle, ..place, changes, arguments, has_js_layout, actions, detached,
    }
    Remark { what, ..place }
    MergedArgument { name, kind as "type", value?, ..place, overridden?, items? }
}
