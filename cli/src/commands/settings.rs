//! `magesnap.toml`. Its keys are the names of flags and its values become their defaults, so a
//! flag beats the environment, and that beats the file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};
use itertools::Itertools;
use magesnap_analysis::near;
use magesnap_indexer::embed::DEFAULT_MODEL;
use magesnap_server::environment;
use toml::Value;

use super::root;

use crate::SETTINGS_FILE;
/// The file comes with a checkout, so no key may name a program or a library to run, a place to
/// write, or an address to send to.
const KEYS: [&str; 14] = [
    "notes",
    "ignore",
    "own",
    "threads",
    "no-vectors",
    "model",
    "pooling",
    "query-prefix",
    "engine",
    "poll",
    "describe-model",
    "tools",
    "max-chars",
    "vector-search",
];

/// Reads the command line, with the settings of the shop that it names. Wrong usage exits here.
pub fn matches(command: Command) -> Result<ArgMatches> {
    let command = environment::without_empty_variables(command);
    let matches = command.clone().get_matches();
    root_of(&command, &matches).map_or(Ok(matches), |root| matches_in(command, &root))
}

/// Reads the command line, with the settings of the shop at `root` as they are now.
pub fn matches_in(command: Command, root: &Path) -> Result<ArgMatches> {
    let mut command = environment::without_empty_variables(command);
    let (path, settings) = (root.join(SETTINGS_FILE), read(root)?);
    for (key, value) in &settings {
        let words = words(&command, key, value).with_context(|| path.display().to_string())?;
        command = with_default(command, key, &words);
    }
    Ok(command.get_matches())
}

/// The words that the file gives for a key that takes several.
pub fn list(root: &Path, key: &str) -> Vec<String> {
    match read(root).ok().and_then(|mut settings| settings.remove(key)) {
        Some(Value::String(word)) => vec![word],
        value => value.and_then(|value| value.try_into().ok()).unwrap_or_default(),
    }
}

fn read(root: &Path) -> Result<toml::Table> {
    let path = root.join(SETTINGS_FILE);
    // A link to a device or a pipe would be read without end.
    ensure!(path.is_file() || !path.exists(), "{} is no regular file", path.display());
    let text = match fs::read_to_string(&path) {
        Ok(text) => text,
        Err(cause) if is_absence(&cause) => return Ok(toml::Table::new()),
        Err(cause) => bail!("cannot read {}: {cause}", path.display()),
    };
    text.parse().map_err(|cause: toml::de::Error| {
        let before = text.bytes().take(cause.span().map_or(0, |span| span.start));
        let line = before.filter(|byte| *byte == b'\n').count() + 1;
        anyhow!("{}:{line} is not valid TOML: {}", path.display(), cause.message())
    })
}

fn is_absence(cause: &io::Error) -> bool {
    matches!(cause.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// The shop whose settings count, if the subcommand takes any.
fn root_of(command: &Command, matches: &ArgMatches) -> Option<PathBuf> {
    if let Some((name, matches)) = matches.subcommand() {
        return root_of(command.find_subcommand(name)?, matches);
    }
    command.get_arguments().filter_map(Arg::get_long).find(|long| KEYS.contains(long))?;
    let given = matches.try_get_one::<PathBuf>("root").ok().flatten().cloned();
    Some(root::seek(given))
}

/// A setting's value as the words that its flag would take.
fn words(command: &Command, key: &str, value: &Value) -> Result<Vec<&'static str>> {
    let Some(flag) = flag(command, key).filter(|_| KEYS.contains(&key)) else {
        ensure!(flag(command, key).is_none(), "`{key}` cannot be set here; pass --{key}");
        match near::matches(key, KEYS).first() {
            Some(near) => bail!("unknown key `{key}`; did you mean `{near}`?"),
            None => bail!("unknown key `{key}`; the keys are {}", KEYS.iter().format(", ")),
        }
    };
    let values = match (flag.get_action(), value) {
        (ArgAction::Append, Value::Array(values)) => values.as_slice(),
        (ArgAction::SetTrue, value) if !value.is_bool() => bail!("`{key}` must be true or false"),
        (_, value) => std::slice::from_ref(value),
    };
    let word = |value: &Value| {
        let word = match value {
            Value::String(text) => text.clone(),
            Value::Integer(number) => number.to_string(),
            Value::Boolean(truth) => truth.to_string(),
            other => bail!("`{key}` takes no {}", other.type_str()),
        };
        ensure!(
            key != "model" || word == DEFAULT_MODEL,
            "`model` cannot be {word:?}: a checkout may choose only {DEFAULT_MODEL}, whose files are \
             pinned by digest; name another with --model or MAGESNAP_MODEL"
        );
        check(flag, &word).map_err(|fault| anyhow!("`{key}` cannot be {word:?}: {fault}"))?;
        // clap keeps its defaults for as long as the program runs.
        Ok(&*word.leak())
    };
    values.iter().map(word).collect()
}

fn flag<'a>(command: &'a Command, long: &str) -> Option<&'a Arg> {
    let own = command.get_arguments().find(|arg| arg.get_long() == Some(long));
    own.or_else(|| command.get_subcommands().find_map(|command| flag(command, long)))
}

/// Tries the flag's own parser, so that a fault is blamed on the file, whichever command runs.
fn check(flag: &Arg, word: &str) -> Result<(), String> {
    let value = Arg::new("value").value_parser(flag.get_value_parser().clone());
    let Err(error) = Command::new("check").arg(value).try_get_matches_from(["", "--", word]) else {
        return Ok(());
    };
    let choices = flag.get_possible_values();
    Err(match std::error::Error::source(&error) {
        Some(cause) => cause.to_string(),
        None if error.kind() == ErrorKind::InvalidValue && !choices.is_empty() => {
            format!("it is one of {}", choices.iter().map(|choice| choice.get_name()).format(", "))
        }
        None => error.kind().to_string(),
    })
}

fn with_default(command: Command, key: &str, words: &[&'static str]) -> Command {
    let set = |arg: Arg| {
        if arg.get_long() == Some(key) { arg.default_values(words.iter().copied()) } else { arg }
    };
    command.mut_args(set).mut_subcommands(|command| with_default(command, key, words))
}
