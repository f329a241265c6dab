//! The files that wire classes together and lead into the code.

use super::{AppEtc, ConfigType, Id, class, declares, id, method, module};
use crate::IdKind::*;

/// `ModuleList\Loader` reads each file by itself.
pub const MODULE: ConfigType = ConfigType::new("module.xml", &[])
    .naming(&[declares(module("config/module@name")), module("sequence/module@name")]);

/// Mirrors `ObjectManager\Config\Reader\Dom`.
pub const DI: ConfigType = ConfigType::new(
    "di.xml",
    &[
        ("/config/preference", Id::One("for")),
        ("/config/(type|virtualType)", Id::One("name")),
        ("/config/(type|virtualType)/plugin", Id::One("name")),
        ("/config/(type|virtualType)/arguments/argument(/item)*", Id::One("name")),
    ],
)
.with_type_attribute("xsi:type")
.with_areas()
.with_app_etc(AppEtc::Apart)
.naming(&[
    class("preference@for"),
    class("preference@type"),
    class("config/type@name"),
    declares(class("virtualType@name")),
    class("virtualType@type"),
    class("plugin@type"),
])
.with_nouns(&[
    ("preference@for", "preference"),
    ("plugin@name", "plugin"),
    ("virtualType@name", "virtual type"),
]);

pub const EVENTS: ConfigType = ConfigType::new(
    "events.xml",
    &[("/config/event", Id::One("name")), ("/config/event/observer", Id::One("name"))],
)
.with_areas()
.naming(&[id(Event, "event@name"), class("observer@instance")])
.with_nouns(&[("event@name", "observed event")]);

pub const ROUTES: ConfigType = ConfigType::new(
    "routes.xml",
    &[
        ("/config/router", Id::One("id")),
        ("/config/router/route", Id::One("id")),
        ("/config/router/route/module", Id::One("name")),
    ],
)
.with_areas()
.naming(&[module("module@name"), module("module@before"), module("module@after")])
.with_nouns(&[("route@id", "route")]);

/// Resources merge by `ref`, so restating a route adds to them and never replaces them.
pub const WEBAPI: ConfigType = ConfigType::new(
    "webapi.xml",
    &[
        ("/routes/route", Id::All(&["url", "method"])),
        ("/routes/route/resources/resource", Id::One("ref")),
        ("/routes/route/data/parameter", Id::One("name")),
    ],
)
.naming(&[
    declares(id(ApiRoute, "route@url")),
    class("service@class"),
    method("service@method"),
    id(AclResource, "resource@ref"),
])
.with_nouns(&[("route@url", "API route")]);

pub const WEBAPI_ASYNC: ConfigType = ConfigType::new(
    "webapi_async.xml",
    &[
        ("/services/service", Id::All(&["class", "method"])),
        ("/services/route", Id::All(&["url", "method"])),
    ],
)
.naming(&[class("service@class"), method("service@method")]);

pub const ACL: ConfigType =
    ConfigType::new("acl.xml", &[("/config/acl/resources(/resource)+", Id::One("id"))])
        .naming(&[declares(id(AclResource, "resource@id"))]);

pub const MENU: ConfigType = ConfigType::new("menu.xml", &[("/config/menu/.+", Id::Never)])
    .with_areas()
    .naming(&[
        declares(id(MenuItem, "add@id")),
        id(MenuItem, "add@parent"),
        id(AclResource, "add@resource"),
        id(Route, "add@action"),
        module("add@module"),
        module("add@dependsOnModule"),
        id(ConfigPath, "add@dependsOnConfig"),
        id(MenuItem, "update@id"),
        id(MenuItem, "update@parent"),
        id(AclResource, "update@resource"),
        id(Route, "update@action"),
        id(MenuItem, "remove@id"),
    ])
    .with_nouns(&[("add@id", "menu item")]);

pub const CRONTAB: ConfigType = ConfigType::new(
    "crontab.xml",
    &[("/config/group", Id::One("id")), ("/config/group/job", Id::One("name"))],
)
.naming(&[
    declares(id(CronJob, "job@name")),
    class("job@instance"),
    method("job@method"),
    id(ConfigPath, "job/config_path"),
])
.with_nouns(&[("job@name", "cron job")]);

pub const CRON_GROUPS: ConfigType =
    ConfigType::new("cron_groups.xml", &[("/config/group", Id::One("id"))]);

pub const COMMUNICATION: ConfigType = ConfigType::new(
    "communication.xml",
    &[("/config/topic", Id::One("name")), ("/config/topic/handler", Id::One("name"))],
)
.naming(&[
    declares(id(Topic, "topic@name")),
    class("topic@request"),
    class("topic@response"),
    class("topic@schema"),
    class("handler@type"),
    method("handler@method"),
])
.with_nouns(&[("topic@name", "topic")]);

pub const QUEUE: ConfigType = ConfigType::new("queue.xml", &[("/config/broker", Id::One("topic"))])
    .naming(&[
        id(Topic, "broker@topic"),
        declares(id(Consumer, "queue@consumer")),
        class("queue@consumerInstance"),
        class("queue@handler"),
    ]);

pub const QUEUE_CONSUMER: ConfigType =
    ConfigType::new("queue_consumer.xml", &[("/config/consumer", Id::One("name"))])
        .naming(&[
            declares(id(Consumer, "consumer@name")),
            class("consumer@handler"),
            class("consumer@consumerInstance"),
        ])
        .with_nouns(&[("consumer@name", "consumer")]);

pub const QUEUE_PUBLISHER: ConfigType = ConfigType::new(
    "queue_publisher.xml",
    &[("/config/publisher", Id::One("topic")), ("/config/publisher/connection", Id::One("name"))],
)
.naming(&[id(Topic, "publisher@topic")]);

pub const QUEUE_TOPOLOGY: ConfigType = ConfigType::new(
    "queue_topology.xml",
    &[
        ("/config/exchange", Id::All(&["name", "connection"])),
        ("/config/exchange/binding", Id::One("id")),
        ("/config/exchange(/binding)?/arguments/argument(/item)*", Id::One("name")),
    ],
)
.naming(&[id(Topic, "binding@topic")]);
