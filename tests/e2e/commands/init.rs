//! `magesnap init`.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use magesnap_tests::Client;
use serde_json::{Value, json};

use crate::support::running::observers;
use crate::support::{Outcome, Shop, assert_holds, config};

const FILES: [&str; 9] = [
    ".mcp.json",
    "CLAUDE.md",
    ".cursor/mcp.json",
    ".cursor/rules/magesnap.mdc",
    ".vscode/mcp.json",
    ".github/copilot-instructions.md",
    ".codex/config.toml",
    "AGENTS.md",
    ".gitignore",
];

fn init_in(shop: &Shop, folder: &Path, flags: &[&str]) -> Outcome {
    let mut command = shop.command("magesnap");
    command.env_remove("MAGENTO_ROOT").env_remove("MAGESNAP_SNAPSHOT").current_dir(folder);
    Outcome::run(command.args(["init", "--no-vectors"]).args(flags))
}

fn read(shop: &Shop, name: &str) -> String {
    fs::read_to_string(shop.root.join(name)).unwrap()
}

fn entry(file: &Path, list: &str) -> Value {
    serde_json::from_slice::<Value>(&fs::read(file).unwrap()).unwrap()[list]["magesnap"].take()
}

#[test]
fn from_any_folder_it_indexes_and_sets_up_every_agent() {
    let shop = Shop::new();
    let said = init_in(&shop, &shop.root.join("app/code/Teahouse/Loyalty"), &[]).succeeds().out;
    assert_holds(&said, &FILES);
    assert!(shop.root.join(".magesnap/snapshot/manifest.json").is_file());
    assert_eq!(read(&shop, ".gitignore"), ".magesnap/\n");
    let entry_of_codex = "[mcp_servers.magesnap]\ncommand = \"magesnap\"\nargs = [\"mcp\", \"--tools=core\"]\nenv_vars = [";
    assert_holds(
        &read(&shop, ".codex/config.toml"),
        &[entry_of_codex, "\"ALL_PROXY\"", "ANTHROPIC_API_KEY", "HF_TOKEN", "MAGESNAP_MODEL"],
    );
    assert!(read(&shop, ".cursor/rules/magesnap.mdc").starts_with("---\n"));
    for (name, list) in [(".cursor/mcp.json", "mcpServers"), (".vscode/mcp.json", "servers")] {
        assert_eq!(
            entry(&shop.root.join(name), list)["args"],
            json!(["mcp", "${workspaceFolder}", "--tools=core"])
        );
    }

    let entry = entry(&shop.root.join(".mcp.json"), "mcpServers");
    let mut command = shop.command(entry["command"].as_str().unwrap());
    command.args(entry["args"].as_array().unwrap().iter().filter_map(Value::as_str));
    command.env_remove("MAGENTO_ROOT").env_remove("MAGESNAP_SNAPSHOT").current_dir(&shop.root);
    let mut client = Client::connect(command.env("MAGESNAP_NO_VECTORS", "1")).unwrap();
    assert_holds(&observers(&mut client), &["award_points"]);
}

#[test]
fn cursor_takes_the_listed_tools_and_the_rules_name_no_other() {
    let shop = Shop::new();
    shop.run(&["init", "--no-index", "--agent", "codex"]).succeeds();
    assert!(!shop.root.join("CLAUDE.md").exists() && !shop.snapshot.exists());
    let mut server = shop.command("magesnap");
    let mut client = Client::connect(server.args(["mcp", "--tools=core", "--no-vectors"])).unwrap();
    let listing = client.request("tools/list", json!({})).unwrap();
    // Its limit of 40 is for all servers together.
    assert!(listing["tools"].as_array().unwrap().len() <= 30);
    let (rules, listing) = (read(&shop, "AGENTS.md"), listing.to_string());
    let named = regex::Regex::new("magento_[a-z_]+").unwrap();
    let named = Vec::from_iter(named.find_iter(&rules).map(|name| format!("{:?}", name.as_str())));
    assert!(named.len() > 5 && named.iter().all(|name| listing.contains(name)), "{named:?}");
}

#[test]
fn what_is_there_survives_and_a_second_run_changes_nothing() {
    let shop = Shop::new();
    let vscode = "{\n\t// Ours.\n\t\"servers\": {\n\t\t\"other\": { \"command\": \"x\" }, /* Keep. */\n\t},\n}\n";
    let cursor = r#"{"mcpServers": {"magesnap": {"command": "docker"}}}"#;
    shop.write(".vscode/mcp.json", vscode)
        .write(".cursor/mcp.json", cursor)
        .write(".mcp.json", "\u{feff}{}")
        .write(".codex/config.toml", "model = 'm' # Ours.\n\n[mcp_servers.other]\ncommand = 'x'\n")
        .write("CLAUDE.md", "# Ours\r\nNo line end")
        .write(
            "AGENTS.md",
            "Before\n<!-- magesnap:start -->\nOutdated\n<!-- magesnap:end -->\nAfter\n",
        )
        .write(".gitignore", "/vendor");
    shop.run(&["init", "--no-index"]).succeeds();

    assert_holds(
        &read(&shop, ".vscode/mcp.json"),
        &["// Ours.", "\n\t\t\"magesnap\"", "},\n\t\t\"other", "/* Keep. */"],
    );
    assert_eq!(read(&shop, ".cursor/mcp.json"), cursor);
    assert_holds(&read(&shop, ".mcp.json"), &["\u{feff}{", "magesnap"]);
    assert_holds(&read(&shop, ".codex/config.toml"), &["'m' # Ours.", ".other]", ".magesnap]"]);
    assert_holds(&read(&shop, "CLAUDE.md"), &["No line end\r\n\r\n<!-- magesnap:start -->\r\n"]);
    assert_holds(&read(&shop, "AGENTS.md"), &["Before", "magento_search", "After"]);
    assert!(!read(&shop, "AGENTS.md").contains("Outdated"));
    assert_eq!(read(&shop, ".gitignore"), "/vendor\n.magesnap/\n");

    let before = FILES.map(|name| read(&shop, name));
    let said = shop.run(&["init", "--no-index"]).succeeds().out;
    assert_eq!(said.matches("unchanged").count(), FILES.len(), "{said}");
    assert_eq!(FILES.map(|name| read(&shop, name)), before);
}

#[test]
fn a_dry_run_writes_nothing() {
    let shop = Shop::new();
    let said = shop.write("CLAUDE.md", "Ours").run(&["init", "--dry-run"]).succeeds().out;
    assert_holds(&said, &["would create .mcp.json", "would update CLAUDE.md"]);
    assert_eq!(read(&shop, "CLAUDE.md"), "Ours");
    assert!(!shop.root.join(".mcp.json").exists() && !shop.snapshot.exists());
}

#[test]
fn one_file_that_cannot_be_parsed_stops_every_change() {
    let shop = Shop::new();
    for (name, content) in [
        (".vscode/mcp.json", "{ \"servers\": "),
        (".vscode/mcp.json", "{ \"servers\": [] }"),
        (".cursor/mcp.json", "[]"),
        (".codex/config.toml", "[mcp_servers"),
        (".codex/config.toml", "mcp_servers = 1"),
        ("AGENTS.md", "<!-- magesnap:start -->\nOurs"),
        ("AGENTS.md", "U\0T\0F\0"),
    ] {
        shop.write(name, content).run(&["init", "--no-index"]).fails_naming(name);
        assert_eq!(read(&shop, name), content);
        assert!(!shop.remove(name).root.join(".mcp.json").exists());
    }
    Shop::empty().run(&["init"]).fails_naming("no Magento component");
}

#[cfg(unix)]
#[test]
fn links_are_followed_inside_the_project_alone() {
    let shop = Shop::new();
    let link = shop.root.join("CLAUDE.md");
    fs::write(shop.beside("outside"), "Not the project's").unwrap();
    std::os::unix::fs::symlink(shop.beside("outside"), &link).unwrap();
    shop.run(&["init", "--no-index"]).fails_naming("a link out of the project");

    shop.remove("CLAUDE.md").write("AGENTS.md", "Ours\n");
    std::os::unix::fs::symlink("AGENTS.md", &link).unwrap();
    shop.run(&["init", "--no-index"]).succeeds();
    assert!(link.is_symlink());
    assert_eq!(read(&shop, "AGENTS.md").matches("magesnap:start").count(), 1);

    shop.remove("CLAUDE.md").write(".git/hooks/pre-commit", "true\n");
    std::os::unix::fs::symlink(".git/hooks/pre-commit", &link).unwrap();
    assert_holds(&shop.run(&["init", "--no-index"]).succeeds().out, &["skipped link CLAUDE.md"]);
    assert_eq!(read(&shop, "CLAUDE.md"), "true\n");
}

#[test]
fn a_repository_with_the_shop_in_a_folder_gets_the_files() {
    let shop = Shop::new();
    fs::create_dir(shop.beside(".git")).unwrap();
    init_in(&shop, &shop.beside(""), &["--no-index"]).succeeds();
    let entry = entry(&shop.beside(".vscode/mcp.json"), "servers");
    assert_eq!(entry["args"], json!(["mcp", "${workspaceFolder}/shop", "--tools=core"]));
}

#[test]
fn an_entry_starts_the_package_that_the_project_has() {
    let composer = "shop/vendor/magesnap/magesnap/bin/magesnap";
    let npm = "node_modules/magesnap/magesnap.mjs";
    for (launcher, before) in [(composer, ""), (npm, "node ")] {
        let shop = Shop::new();
        shop.write("../.git/HEAD", "").write(&format!("../{launcher}"), "");
        let outcome =
            init_in(&shop, &shop.beside(""), &["--no-index", "--tools", "all"]).succeeds();
        assert_eq!(outcome.err, "");
        let words = |file: &str| {
            let entry = entry(&shop.beside(file), "mcpServers");
            let words = [&entry["command"]].into_iter().chain(entry["args"].as_array().unwrap());
            words.filter_map(Value::as_str).join(" ")
        };
        assert_eq!(words(".mcp.json"), format!("{before}{launcher} mcp"));
        assert_eq!(
            words(".cursor/mcp.json"),
            format!("{before}${{workspaceFolder}}/{launcher} mcp ${{workspaceFolder}}/shop")
        );
        assert_holds(&read(&shop, "../.codex/config.toml"), &[launcher]);
    }
}

#[test]
fn it_ends_with_three_questions_about_the_teams_own_code() {
    let shop = Shop::new();
    let hostile = "<event name=\"a'b\"><observer name=\"N\" instance=\"X\"/></event>";
    let observers = String::from_iter((0..3).map(|n| hostile.replace('N', &n.to_string())));
    shop.add_module("Acme_Odd", &[("etc/events.xml", &config(&observers))]);
    let said = shop.run(&["init", "--no-vectors"]).succeeds().out;
    let commands = said.lines().filter_map(|line| line.trim().strip_prefix("magesnap query "));
    let answers = commands.map(|command| {
        let (tool, argument) = command.split_once(' ').unwrap();
        shop.run(&["query", tool, &argument.replace('\'', "")]).succeeds().out
    });
    let (plugins, observers, module) = answers.collect_tuple().unwrap();
    assert_holds(&plugins, &["app/code/Teahouse/"]);
    assert_holds(&observers, &["award_points"]);
    assert_holds(&module, &["app/code/"]);
}

#[test]
fn no_byte_outside_its_own_lines_changes() {
    let shop = Shop::new();
    let mention = b"See <!-- magesnap:start --> below.\r\nCaf\xe9\n\
        ```md\n<!-- magesnap:start -->\nAn example\n<!-- magesnap:end -->\n```\n\
        <!-- magesnap:start -->\n";
    // Each is what must stay before the addition, and after it.
    let files: [(&str, &[u8], &[u8]); 9] = [
        ("CLAUDE.md", mention, b"<!-- magesnap:end -->\nAfter\r\n"),
        ("AGENTS.md", b"One\r\nTwo\nThree\n```\nNever closed\n", b""),
        (".gitignore", b"# Caf\xe9\r\n/var\n/vendor\n", b""),
        (".codex/config.toml", b"a.x = 1\r\nb = 2\na.y = 3\nmcp_servers.other.command = 'x'", b""),
        (".codex/config.toml", b"mcp_servers = {", b" other = { command = 'x' } }\r\n"),
        (".codex/config.toml", b"mcp_servers = {", b"}"),
        (".mcp.json", b"{\r\n  \"mcpServers\": { // Ours\n", b"    \"other\": {  }\n  }\n}\r\n"),
        (".mcp.json", b"{\"mcpServers\": {", b"\"other\": {\"args\":[1]}},  \"b\": 1}"),
        (".mcp.json", b"{", b"\"b\":1}"),
    ];
    for (name, before, after) in files {
        shop.write(name, [before, after].concat()).run(&["init", "--no-index"]).succeeds();
        let bytes = fs::read(shop.root.join(name)).unwrap();
        let added = bytes.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
        let added = added.unwrap_or_else(|| panic!("{name}: {}", bytes.escape_ascii()));
        assert!(str::from_utf8(added).unwrap().contains("magesnap"), "{name}");
        shop.run(&["init", "--no-index"]).succeeds();
        assert!(fs::read(shop.root.join(name)).unwrap() == bytes, "{name}");
    }
}

#[test]
fn no_new_claude_md_hides_the_projects_agents_md() {
    let shop = Shop::new();
    shop.write("AGENTS.md", "Ours\n").run(&["init", "--no-index", "--agent", "claude"]).succeeds();
    assert!(!shop.root.join("CLAUDE.md").exists());
    assert_eq!(read(&shop, "AGENTS.md"), "Ours\n");
    assert_holds(&read(&shop, ".claude/rules/magesnap.md"), &["magento_search"]);
}
