//! What a name may be, and what to ask about it. A new kind is one row.

use magesnap_format::records::admin::{ACL, MENU};
use magesnap_format::records::command::COMMANDS;
use magesnap_format::records::cron::CRON_JOBS;
use magesnap_format::records::declaration::{CACHE_TYPES, FIELDSETS, PRODUCT_TYPES, WIDGETS};
use magesnap_format::records::email::EMAIL_TEMPLATES;
use magesnap_format::records::indexer::INDEXERS;
use magesnap_format::records::layout::{ELEMENTS, HANDLES};
use magesnap_format::records::queue::{CONSUMERS, TOPICS};
use magesnap_format::records::schema::{COLUMN_TABLES, DB_TABLES, KEY_TABLES};
use magesnap_format::records::ui_component::UI_COMPONENTS;

use super::guess;
use super::recognise::{self as is, in_design, key_of};
use magesnap_analysis::{Result, Shop};

/// Gives the name as the tools take it, if it is of the kind.
type Recognise = fn(&Shop<'_>, &str) -> Result<Option<String>>;

/// A call is a tool with its arguments. `{}` is the name, and `{class}` and `{method}` are its halves.
pub struct Kind {
    pub noun: &'static str,
    pub recognise: Recognise,
    /// The calls whose answers are given, the most useful first.
    pub parts: &'static [&'static str],
    /// The calls that are only suggested.
    pub deeper: &'static [&'static str],
}

// These two parts are no other tool's answer.
pub const WAYS_IN: &str = "How it is reached";
pub const REFERENCES: &str = "Where it is named";

const fn kind(
    noun: &'static str,
    recognise: Recognise,
    parts: &'static [&'static str],
    deeper: &'static [&'static str],
) -> Kind {
    Kind { noun, recognise, parts, deeper }
}

/// Every one that fits counts.
#[rustfmt::skip]
pub const KINDS: &[Kind] = &[
    kind("module", is::module, &["module_structure moduleName={}", "impact_analysis className={}"], &["list_files module={}", "validate_config path={}"]),
    kind("theme or library", is::component, &["module_structure moduleName={}"], &["list_files module={}"]),
    kind("class", is::class,
        &["find_class className={}", "find_di_wiring className={}", "impact_analysis className={}"],
        &["find_plugin targetClass={}", "trace_dependency className={}", "find_test className={}"]),
    kind("method", is::method,
        &["find_method methodName={}", "find_plugin targetClass={class} targetMethod={method}", "find_callers className={class} methodName={method}", WAYS_IN],
        &["trace_call_chain className={class} methodName={method}", "find_test className={class} methodName={method}"]),
    kind("constant", is::constant, &[r"grep pattern=\b{method}\b include=*.{php,phtml,xml} context=0"], &["find_class className={class}"]),
    kind("template", is::template, &["find_template query={}", REFERENCES], &["find_block query={}"]),
    kind("script", is::script, &["find_js query={}"], &[]),
    kind("event", is::event, &["find_event_flow eventName={}"], &["trace_flow entryPoint={} entryType=event depth=deep"]),
    kind("web API route", is::api_route, &["trace_api url={}", "find_api query={}"], &["trace_flow entryPoint={} depth=deep"]),
    kind("page", is::page, &["find_controller route={}", "trace_flow entryPoint={} entryType=route", REFERENCES], &["find_layout handle={}", "trace_flow entryPoint={} depth=deep"]),
    kind("setting", is::setting, &["trace_config configPath={}"], &[]),
    kind("table", |shop, name| key_of(shop, &DB_TABLES, name), &["find_db_schema tableName={}", "find_table_usage tableName={}"], &["find_trigger tableName={}"]),
    kind("key or index of a table", |shop, name| key_of(shop, &KEY_TABLES, name), &["find_db_schema tableName={}"], &[]),
    kind("column", is::column, &["trace_data_flow attributeKey={}"], &[]),
    kind("attribute", is::attribute, &["find_attribute code={}", "trace_data_flow attributeKey={}"], &[]),
    kind("column", |shop, name| key_of(shop, &COLUMN_TABLES, name), &["trace_data_flow attributeKey={}"], &[]),
    kind("GraphQL operation", is::operation, &["find_graphql query={}", "trace_flow entryPoint={} entryType=graphql"], &["trace_flow entryPoint={} entryType=graphql depth=deep"]),
    kind("GraphQL type or field", is::graphql, &["find_graphql query={}"], &[]),
    kind("ACL resource", |shop, name| key_of(shop, &ACL, name), &["find_config query={} configType=acl", REFERENCES], &[]),
    kind("menu item", |shop, name| key_of(shop, &MENU, name), &["find_config query={} configType=menu", REFERENCES], &[]),
    kind("topic", |shop, name| key_of(shop, &TOPICS, name), &["find_config query={} configType=queue_topic", "trace_flow entryPoint={} entryType=queue", REFERENCES], &[]),
    kind("consumer", |shop, name| key_of(shop, &CONSUMERS, name), &["find_config query={} configType=queue_consumer", "trace_flow entryPoint={} entryType=queue"], &[]),
    kind("cron job", |shop, name| key_of(shop, &CRON_JOBS, name), &["find_cron jobName={}", "trace_flow entryPoint={} entryType=cron"], &["trace_flow entryPoint={} entryType=cron depth=deep"]),
    kind("command", |shop, name| key_of(shop, &COMMANDS, name), &["find_config query={} configType=command", "trace_flow entryPoint={} entryType=command"], &[]),
    kind("indexer", |shop, name| key_of(shop, &INDEXERS, name), &["find_config query={} configType=indexer", REFERENCES], &[]),
    kind("layout handle", |shop, name| in_design(shop, &HANDLES, name), &["find_layout handle={}", REFERENCES], &[]),
    kind("UI component", |shop, name| in_design(shop, &UI_COMPONENTS, name), &["find_ui_component name={}"], &[]),
    kind("block or container", |shop, name| key_of(shop, &ELEMENTS, name), &["find_block query={}", REFERENCES], &[]),
    kind("email", |shop, name| key_of(shop, &EMAIL_TEMPLATES, name), &["find_config query={} configType=email", REFERENCES], &[]),
    kind("fieldset", |shop, name| key_of(shop, &FIELDSETS, name), &["find_fieldset fieldset={}", REFERENCES], &[]),
    kind("payment method", |shop, name| is::model_in(shop, "payment", name), &["trace_config configPath=payment/{}/", REFERENCES],
        &[r"trace_call_chain className=Magento\Payment\Model\MethodList methodName=getAvailableMethods"]),
    kind("carrier", |shop, name| is::model_in(shop, "carriers", name), &["trace_config configPath=carriers/{}/", "trace_shipping_chain carrier={}", REFERENCES], &[]),
    kind("product type", |shop, name| key_of(shop, &PRODUCT_TYPES, name), &["find_config query={} configType=product_type", REFERENCES], &[]),
    kind("totals collector", is::total, &["find_config query={} configType=total"], &["find_config query=* configType=total"]),
    kind("widget", |shop, name| key_of(shop, &WIDGETS, name), &["find_config query={} configType=widget"], &[]),
    kind("cache type", |shop, name| key_of(shop, &CACHE_TYPES, name), &["find_config query={} configType=cache", REFERENCES], &[]),
    kind("method of several classes", is::common_method, &["find_method methodName={}", "find_callers methodName={}"], &["find_plugin targetMethod={}"]),
    kind("file", is::file, &["read path={}"], &["validate_config path={}"]),
    kind("error", guess::error, &["error_parser error={}"], &[]),
];

/// The first that fits counts, where none of the [`KINDS`] does.
#[rustfmt::skip]
pub const GUESSES: &[Kind] = &[
    kind("several classes have this name", is::some_classes, &["find_class className={}"], &[]),
    kind("method", is::some_methods, &["find_method methodName={}", "find_callers methodName={}"], &["find_plugin targetMethod={}"]),
    kind("label of a setting", guess::label, &["trace_config keyword={}"], &["find_translation phrase={}"]),
    kind("title in the admin", guess::title, &["find_config query={}"], &["find_translation phrase={}"]),
    kind("message", guess::message, &["error_parser error={}"], &["find_translation phrase={}"]),
    kind("visible text", guess::visible_text, &["find_translation phrase={}"], &[]),
    kind("group of settings", is::settings_group, &["trace_config configPath={}"], &[]),
    kind("key of the deployment configuration (env.php)", guess::deployment_key, &[REFERENCES], &[]),
    kind("key of a model", is::accessor, &["trace_data_flow attributeKey={}"], &[]),
    kind("name of a plugin", guess::plugin, &["find_config query={} configType=di", REFERENCES], &[]),
    kind("end of a script's id", guess::script, &["find_js query={}", REFERENCES], &[]),
    kind("a name in code or XML", guess::mentioned, &[REFERENCES], &["grep pattern={} include=*"]),
    kind("URL without an action", guess::url, &["find_controller route={}"], &[]),
    kind("perhaps a CSS class or id", guess::selector, &["grep pattern={} include=*.{phtml,html,xml,js,less,css} context=0"], &[]),
];

/// For a text in which nothing is a name.
pub const WORDS: Kind =
    kind("no name, so these are files with its words", guess::words, &["search query={}"], &[]);
