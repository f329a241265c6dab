//! The commands, flags, variables and settings of both programs, as the programs tell them.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use magesnap_tests::binary;
use regex::Regex;

use super::list::Offer;
use super::{NONSENSE, folder, words_of};
use crate::support::{Outcome, Shop};

const PROGRAMS: [&str; 2] = ["magesnap", "magesnap-server"];

/// Values that a flag takes as other spellings, and that neither its help nor its refusal names.
const UNLISTED_VALUES: [&str; 3] = ["error", "warning", "note"];

#[test]
fn the_command_line_only_grows() {
    let mut builds = Builds::default();
    for program in PROGRAMS {
        builds.command(program);
    }
    let mut offer = builds.offer;
    settings_keys().iter().for_each(|key| offer.add(format!("magesnap.toml {key}")));
    variables().iter().for_each(|name| offer.add(format!("variable {name}")));
    offer.hold_to(&folder().join("commands.txt"));
}

#[derive(Default)]
struct Builds {
    offer: Offer,
    /// By a flag's refusal of nonsense, since many commands share a flag.
    values: HashMap<String, BTreeSet<String>>,
}

impl Builds {
    /// `command` is a program's name and any subcommands.
    fn command(&mut self, command: &str) {
        let help = help(command, None).succeeds().out;
        let usage = help.lines().find(|line| line.starts_with("Usage:")).unwrap();
        for section in help.split("\n\n") {
            let (heading, entries) = section.split_once('\n').unwrap_or_default();
            for (position, entry) in (1..).zip(entries.lines().map(str::trim)) {
                let name = entry.split(' ').next().unwrap();
                match heading {
                    "Commands:" if name == "help" => {}
                    "Commands:" => self.command(&format!("{command} {name}")),
                    "Arguments:" => self.positional(command, position, name, entry),
                    _ if name.starts_with('-') => self.flag(command, usage, entry),
                    _ => {}
                }
            }
        }
    }

    fn positional(&mut self, command: &str, position: usize, form: &str, entry: &str) {
        let bracketed = form.trim_end_matches("...");
        let argument = format!("argument {position} {}", &bracketed[1..bracketed.len() - 1]);
        self.offer.add_argument(command, &argument, form.starts_with('<'));
        if form != bracketed {
            self.offer.add(format!("{command} {argument} repeats"));
        }
        for value in remark(entry, "possible values") {
            self.offer.add(format!("{command} {argument} = {value}"));
        }
    }

    fn flag(&mut self, command: &str, usage: &str, entry: &str) {
        static FORM: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^(?:(-\w), )?(--[\w-]+)( <| \[<)?").unwrap());
        let form = FORM.captures(entry).unwrap_or_else(|| panic!("{command}: no flag in {entry}"));
        let (short, flag) = (form.get(1).map(|short| short.as_str()), &form[2]);
        let ways: &[&str] = match form.get(3).map(|opening| opening.as_str()) {
            None => &["switch"],
            Some(" <") => &["value"],
            Some(_) => &["switch", "value"],
        };
        for way in ways {
            self.offer.add_argument(command, &format!("{flag} {way}"), usage.contains(flag));
        }
        let aliases = remark(entry, "alias").chain(remark(entry, "aliases"));
        for alias in short.into_iter().chain(aliases) {
            self.offer.add(format!("{command} {alias} means {flag}"));
        }
        for variable in remark(entry, "env") {
            self.offer.add(format!("{command} {flag} reads {}", variable.trim_end_matches('=')));
        }
        if ways.contains(&"value") {
            for value in self.values(command, flag) {
                self.offer.add(format!("{command} {flag} = {value}"));
            }
        }
    }

    /// The values of a flag that takes only some words. Help lists them for some flags alone.
    fn values(&mut self, command: &str, flag: &str) -> BTreeSet<String> {
        let attempt = |value: &str| help(command, Some(format!("{flag}={value}")));
        let refusal = attempt(NONSENSE);
        if refusal.code == Some(0) {
            return BTreeSet::new();
        }
        let taken = |refusal: &String| {
            let words: BTreeSet<_> = words_of(refusal).chain(UNLISTED_VALUES).collect();
            let taken = words.into_iter().filter(|word| attempt(word).code == Some(0));
            taken.map(str::to_owned).collect()
        };
        self.values.entry(refusal.err).or_insert_with_key(taken).clone()
    }
}

/// A command checks `argument` and then prints its help, so it does nothing.
fn help(command: &str, argument: Option<String>) -> Outcome {
    let mut words = command.split(' ');
    let mut program = Command::new(binary(words.next().unwrap()));
    Outcome::run(program.env_clear().args(words).args(argument).arg("-h"))
}

/// The items of `[label: a, b]` in a line of help.
fn remark<'a>(entry: &'a str, label: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let rest = entry.split_once(&format!("[{label}: ")).map(|(_, rest)| rest);
    rest.and_then(|rest| rest.split(']').next()).into_iter().flat_map(|items| items.split(", "))
}

fn settings_keys() -> Vec<String> {
    let shop = Shop::empty();
    let refusal = shop.write("magesnap.toml", format!("{NONSENSE} = 1")).run(&["stats"]).err;
    let (_, keys) = refusal.split_once("the keys are ").unwrap_or_else(|| panic!("{refusal}"));
    words_of(keys).map(str::to_owned).collect()
}

/// Many variables belong to no flag. They count if the manual names them and a program holds them.
fn variables() -> BTreeSet<String> {
    let name = Regex::new(r"\b[A-Z]+(?:_[A-Z]+)+\b").unwrap();
    let manual =
        [include_str!("../../../docs/settings.md"), include_str!("../../../docs/serving.md")];
    let programs = PROGRAMS.map(|program| fs::read(binary(program)).unwrap());
    let is_held = |name: &&str| {
        let name = regex::bytes::Regex::new(name).unwrap();
        programs.iter().any(|program| name.is_match(program))
    };
    let named = manual.into_iter().flat_map(|page| name.find_iter(page)).map(|name| name.as_str());
    named.filter(is_held).map(str::to_owned).collect()
}
