//! The merge rules of modules, events, routes, APIs, cron, queues, the ACL and the menu.

use serde_json::{Value, json};

use crate::support::rivals::{FIRST, SECOND, results, rivals, rows};
use crate::support::{Shop, assert_holds, config};

fn config_type(name: &str, query: &str) -> Value {
    json!({"query": query, "configType": name})
}

#[test]
fn a_module_has_its_position_dependents_and_declarations() {
    let state =
        |name| results("module_structure", json!({"moduleName": name}), &["enabled", "position"]);
    assert_eq!([state("Rival_Second"), state("Rival_Off")], [["true 6"], ["false -"]]);
    assert_eq!(state(r"Rival\Second"), ["true 6"]);
}

#[test]
fn an_observer_keeps_its_turn_and_only_true_disables_it() {
    let arguments = json!({"eventName": "TEA_poured", "area": "global"});
    let expected = [("one", SECOND), ("two", FIRST), ("three", FIRST), ("five", SECOND)];
    assert_eq!(
        results("find_observer", arguments.clone(), &["name", "class"]),
        expected.map(|(name, class)| format!("{name} {class}"))
    );
    assert_holds(
        &rivals().text("find_observer", arguments),
        &["overridden", "module off", "disabled"],
    );
}

#[test]
fn an_area_switches_observers_off_but_never_on() {
    let arguments = json!({"eventName": "tea_poured", "area": "frontend"});
    assert_eq!(results("find_observer", arguments, &["name"]), ["one", "two", "five", "six"]);
}

#[test]
fn an_event_in_another_case_replaces_the_observers() {
    assert_eq!(results("find_observer", json!({"eventName": "tea_spilled"}), &["name"]), ["kept"]);
}

#[test]
fn the_first_module_of_a_route_that_has_the_action_wins() {
    let cases = [
        ("teas/pot/fill", "frontend", Some(r"Rival\Second\Controller\Pot\Fill")),
        ("teas/pot/pour", "frontend", Some(r"Rival\First\Controller\Pot\Pour")),
        ("teas/pot/new", "frontend", Some(r"Rival\First\Controller\Pot\NewAction")),
        ("teas/pot_lid/open", "frontend", Some(r"Rival\First\Controller\Pot\Lid\Open")),
        ("pots/pot/index", "adminhtml", Some(r"Rival\First\Controller\Adminhtml\Pot\Index")),
        ("teas/pot/warm", "frontend", None),
        ("pots/pot/index", "frontend", None),
    ];
    for (route, area, class) in cases {
        let found = results("find_controller", json!({"route": route, "area": area}), &["class"]);
        assert_eq!(found, Vec::from_iter(class), "{route} in {area}");
    }
    let by_id = rivals().text("find_controller", json!({"route": "tea/pot/fill"}));
    assert_holds(&by_id, &["teas/pot/fill", "`tea` is the route's id"]);
}

#[test]
fn a_route_of_another_area_is_pointed_to() {
    let ask = |area| json!({"query": "pots", "configType": "routes", "area": area});
    assert_holds(&rivals().text("find_config", ask("frontend")), &["With area=adminhtml"]);
    assert_eq!(results("find_config", ask("global"), &["area"]), ["adminhtml"]);
}

#[test]
fn a_missing_action_comes_with_those_of_its_route() {
    let routes = r#"<router id="admin"><route id="desk" frontName="desk"><module name="Acme_Desk"/></route></router>"#;
    let class = r"<?php namespace Acme\Desk\Controller\Adminhtml\Desk;
        class Open extends \Magento\Backend\App\Action {}";
    let shop = Shop::new();
    shop.add_module(
        "Acme_Desk",
        &[
            ("etc/adminhtml/routes.xml", &config(routes)),
            ("Controller/Adminhtml/Desk/Open.php", class),
        ],
    );
    let text = shop.serve().text("find_controller", json!({"route": "desk/desk/shut"}));
    assert_holds(&text, &["The 1 action of desk/ in adminhtml: desk/open"]);
}

#[test]
fn an_admin_action_needs_the_resource_that_its_code_asks_for() {
    let cases = [
        ("Plain", "", "Acme_Desk::constant"),
        (
            "Other",
            "return $this->_authorization->isAllowed('Acme_Desk::asked');",
            "Acme_Desk::asked",
        ),
        ("Stricter", "return parent::_isAllowed() && $this->isOpen();", "Acme_Desk::constant"),
        ("Open", "return true;", "null"),
    ];
    let routes = r#"<router id="admin"><route id="desk" frontName="desk"><module name="Acme_Desk"/></route></router>"#;
    let shop = Shop::new();
    shop.add_module("Acme_Desk", &[("etc/adminhtml/routes.xml", &config(routes))]);
    for (name, body, _) in cases {
        let method = if body.is_empty() {
            String::new()
        } else {
            format!("function _isAllowed() {{ {body} }}")
        };
        let class = format!(
            r"<?php namespace Acme\Desk\Controller\Adminhtml\Main;
            class {name} extends \Magento\Backend\App\Action {{
                const ADMIN_RESOURCE = 'Acme_Desk::constant';
                {method}
            }}"
        );
        shop.write(&format!("app/code/Acme/Desk/Controller/Adminhtml/Main/{name}.php"), class);
    }
    let server = shop.serve();
    for (name, _, resource) in cases {
        let arguments = json!({"route": format!("desk/main/{name}"), "area": "adminhtml"});
        assert_eq!(server.column("find_controller", arguments, "resource"), [resource], "{name}");
    }
}

#[test]
fn a_restated_api_route_changes_its_service_and_adds_resources() {
    let route = |url, verb| {
        results(
            "find_api",
            json!({"query": url, "method": verb}),
            &["class", "method", "resources"],
        )
    };
    assert_eq!(route("/V1/pots/:id", "GET"), [format!("{SECOND} execute Rival_First::pots,self")]);
    assert_eq!(route("/V1/pots/:id", "PUT"), [format!("{FIRST} run anonymous")]);
    assert_holds(&rivals().text("find_api", json!({"query": "/V1/warmers"})), &["module off"]);
}

#[test]
fn graphql_is_stitched_field_by_field() {
    let fields = |query: &str| {
        let mut fields =
            results("find_graphql", json!({"query": query}), &["type", "field", "resolver"]);
        fields.retain(|field| field.starts_with(query.split('.').next().unwrap()));
        fields.sort();
        fields
    };
    assert_eq!(fields("Query.pot"), [format!("Query pot {SECOND}")]);
    assert_eq!(fields("Query.cup"), [format!("Query cup {FIRST}")]);
    let inherited = [format!("Pot handle {SECOND}"), format!("Pot volume {FIRST}")];
    assert_eq!(fields("Pot"), [&["Pot colour -".to_owned()], &inherited[..]].concat());
    assert_eq!(fields("Saucer"), ["Saucer kept -"]);
    assert!(fields("Spoon").is_empty() && fields("Query.warmer").is_empty());
}

#[test]
fn cron_jobs_merge_within_their_group_and_config_xml_comes_last() {
    let job = |name| {
        let fields = ["group", "class", "method", "schedule", "config_path"];
        results("find_cron", json!({"jobName": name}), &fields)
    };
    assert_eq!(
        job("tea_boil"),
        [
            format!("default {SECOND} execute 0 7 * * * tea/brew/schedule"),
            format!("tea {SECOND} run - -")
        ]
    );
    assert_eq!(job("tea_rinse"), [format!("default {FIRST} run 5 5 * * * -")]);
    assert_eq!(job("tea_descale"), [format!("default {FIRST} run 0 0 1 * * -")]);
}

#[test]
fn a_lone_match_is_answered_like_its_exact_name() {
    let text = |name| rivals().text("find_cron", json!({"jobName": name}));
    assert_eq!(text("descale"), text("tea_descale"));
}

#[test]
fn the_acl_is_sorted_and_a_disabled_resource_takes_its_children_along() {
    let resource = |id| rivals().json("find_config", config_type("acl", id));
    let pots = resource("Rival_First::pots");
    assert_eq!(
        rows(&pots["results"], &["title", "children"])[0],
        "Teapots Rival_Second::wash,Rival_First::fill,Rival_First::pour"
    );
    let guarded = rows(&pots["results"][0]["guards"], &["kind", "name"]);
    assert!(guarded.contains(&"settings section Kitchen > Tea".to_owned()), "{guarded:?}");
    let sweep = resource("Rival_First::sweep");
    assert_eq!(
        (&sweep["total"], rows(&sweep["losers"], &["reason"])),
        (&json!(0), vec!["disabled".into()])
    );
}

#[test]
fn the_menu_applies_updates_and_removals() {
    let item = |id, fields| results("find_config", config_type("menu", id), fields);
    assert_eq!(item("Rival_First::pots", &["click_path", "route"]), ["Kitchen > Teapots pots/pot"]);
    assert_eq!(
        item("Rival_First::kitchen", &["children"]),
        ["Rival_First::cups,Rival_First::pots"]
    );
    assert_holds(
        &rivals().text("find_config", config_type("menu", "Rival_First::spoons")),
        &["removed"],
    );
}

#[test]
fn queue_xml_adds_only_the_consumers_that_are_not_declared() {
    let consumer =
        |name| results("find_config", config_type("queue_consumer", name), &["queue", "handlers"]);
    assert_eq!(consumer("tea.brewer"), [format!("orders {SECOND}::execute")]);
    assert_eq!(consumer("tea.plain"), ["orders "]);
    assert_eq!(consumer("tea.waiter"), [format!("trays {FIRST}::execute")]);
    assert_holds(
        &rivals().text("find_config", config_type("queue_topic", "tea.ordered")),
        &["exchange magento-db on connection db", "queue orders, read by tea.brewer, tea.plain"],
    );
}

#[test]
fn an_answer_warns_first_of_a_file_that_magento_rejects() {
    let cases = [
        ("crontab.xml", "find_cron", json!({"jobName": "loyalty"})),
        ("events.xml", "find_observer", json!({"eventName": "checkout_order_placed"})),
        ("webapi.xml", "find_api", json!({"query": "products"})),
        ("acl.xml", "find_config", config_type("acl", "products")),
        ("db_schema.xml", "find_db_schema", json!({"tableName": "tea_pot"})),
        ("config.xml", "trace_config", json!({"configPath": "carriers/flatrate/price"})),
        ("fieldset.xml", "find_fieldset", json!({})),
        ("mview.xml", "find_trigger", json!({})),
    ];
    let shop = Shop::new();
    shop.add_module("Acme_Broken", &[]);
    for (file, ..) in &cases {
        shop.write(&format!("app/code/Acme/Broken/etc/{file}"), config("<open>"));
    }
    let server = shop.serve();
    for (file, tool, arguments) in cases {
        let text = server.text(tool, arguments);
        assert_holds(text.lines().next().unwrap(), &["Warning", &format!("Broken/etc/{file}")]);
    }
}

#[test]
fn an_alias_leads_to_its_route_for_its_http_method_alone() {
    let server = crate::support::sketch::serve(
        r#"--- Lab_One/etc/webapi.xml
<?xml version="1.0"?><routes>
<route url="/V1/pots" method="POST"><service class="Lab\One\Pots" method="save"/></route>
<route url="/V1/urns" method="POST"><service class="Lab\One\Urns" method="save"/></route>
<route url="/V1/urns" method="GET"><service class="Lab\One\Urns" method="get"/></route></routes>
--- Lab_One/etc/webapi_async.xml
<?xml version="1.0"?><services>
<route url="async/bulk/V1/pots" method="POST" alias="/loadPots"/>
<route url="V1/pots" method="POST" alias="V1/urns"/></services>"#,
    );
    let classes = |query: &str| server.column("find_api", json!({ "query": query }), "class");
    for query in ["loadPots", "/rest/loadPots", "POST /rest/de/loadPots", "POST /V1/urns"] {
        assert_eq!(classes(query), [r"Lab\One\Pots"], "{query}");
    }
    assert_eq!(classes("GET /V1/urns"), [r"Lab\One\Urns"]);
    assert_holds(
        &server.text("find_api", json!({ "query": "PUT /loadPots" })),
        &["has only: POST"],
    );
}
