//! The figures of language servers, which are all asked the same questions on the same shop.

mod editor;
mod places;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use self::editor::Editor;
use self::places::{Place, Places};
use crate::measure::{Times, compare, duration, megabytes, report};
use crate::shop;

const STARTS: usize = 3;
const KEYSTROKES: usize = 15;
/// Long enough for a server to finish and save what it builds in the background.
const WARMING_TIME: Duration = Duration::from_secs(10);
const LONGEST_START: Duration = Duration::from_secs(600);

/// Measures language servers on a copy of a shop. Each command runs in `sh`, in that copy.
#[derive(clap::Args)]
pub struct Options {
    /// The shop, which is only read
    root: PathBuf,

    /// Our server, such as "magesnap lsp"
    command: String,

    /// The server to compare it with
    peer: Option<String>,

    /// Where the copies go, best on the shop's file system [default: $TMPDIR]
    #[arg(long, value_name = "DIR")]
    scratch: Option<PathBuf>,
}

struct Figure {
    what: &'static str,
    seconds: f64,
}

pub fn measure(options: &Options) -> Result<()> {
    let places = Places::in_shop(&options.root)?;
    let ours = measure_server(options, &options.command, &places)?;
    let Some(peer) = &options.peer else { return Ok(()) };
    let theirs = measure_server(options, peer, &places)?;
    report("the peer's medians", "");
    for (ours, theirs) in ours.iter().zip(&theirs) {
        compare(ours.what, theirs.seconds, ours.seconds);
    }
    Ok(())
}

fn measure_server(options: &Options, command: &str, places: &Places) -> Result<Vec<Figure>> {
    let scratch = tempfile::tempdir_in(options.scratch.clone().unwrap_or_else(std::env::temp_dir))?;
    let root = scratch.path().canonicalize()?.join("shop");
    shop::copy(&options.root, &root)?;
    std::thread::sleep(WARMING_TIME);
    report(command, "");

    let start = || start_to_definition(command, &root, &places.plugin);
    // This start leaves the server's index or cache for the others.
    let (editor, seconds) = start()?;
    let cold = figure("first definition, first start", &Times::new(vec![seconds]), "");
    std::thread::sleep(WARMING_TIME);
    editor.quit()?;
    let restart = |_| start().and_then(|(editor, seconds)| editor.quit().map(|()| seconds));
    let starts = Times::new((0..STARTS).map(restart).collect::<Result<_>>()?);
    let later = figure("first definition, later starts", &starts, "");

    let (mut editor, _) = start()?;
    std::thread::sleep(WARMING_TIME);
    let figures = vec![
        cold,
        later,
        measure_request(&mut editor, "references", &places.types)?,
        measure_request(&mut editor, "hover", &places.types)?,
        measure_request(&mut editor, "codeLens", &places.classes)?,
        measure_keystrokes(&mut editor, &places.plugin)?,
    ];
    let private = megabytes(editor.process_id(), "RssAnon")?;
    report("  private memory after all these", format_args!("{private:.0} MB"));
    editor.quit()?;
    Ok(figures)
}

/// Asks until the answer is right, since a server may answer nothing while it loads.
fn start_to_definition(command: &str, root: &Path, plugin: &Place) -> Result<(Editor, f64)> {
    let started = Instant::now();
    let mut shell = Command::new("sh");
    let mut editor = Editor::start(shell.arg("-c").arg(format!("exec {command}")), root)?;
    editor.open(plugin)?;
    let class_file = format!("/{}.php", plugin.short_name());
    while !editor.ask("definition", plugin)?.to_string().contains(&class_file) {
        ensure!(started.elapsed() < LONGEST_START, "{command} does not find {}", plugin.name());
        std::thread::sleep(Duration::from_millis(10));
    }
    let seconds = started.elapsed().as_secs_f64();
    editor.close(plugin)?;
    Ok((editor, seconds))
}

/// Each place is asked about once, after the server has dealt with the opening of its file.
fn measure_request(editor: &mut Editor, what: &'static str, places: &[Place]) -> Result<Figure> {
    let (mut seconds, mut sizes) = (Vec::new(), Vec::new());
    for place in places {
        editor.open(place)?;
        editor.wait_for_quiet()?;
        let started = Instant::now();
        let answer = editor.ask(what, place)?;
        let items = answer.as_array().map_or(&[][..], Vec::as_slice);
        for lens in items.iter().filter(|item| what == "codeLens" && item["command"].is_null()) {
            editor.request("codeLens/resolve", lens)?;
        }
        seconds.push(started.elapsed().as_secs_f64());
        sizes.push(if answer.is_object() { 1 } else { items.len() });
        editor.close(place)?;
    }
    let answered = sizes.iter().filter(|size| **size > 0).count();
    let results: usize = sizes.iter().sum();
    let note = format!("({answered} of {} answered, {results} results)", places.len());
    Ok(figure(what, &Times::new(seconds), &note))
}

/// Each keystroke adds a letter to a plugin's class, and counts until a diagnostic has the new name.
fn measure_keystrokes(editor: &mut Editor, plugin: &Place) -> Result<Figure> {
    editor.open(plugin)?;
    let mut seconds = Vec::new();
    for count in 1..=KEYSTROKES {
        editor.wait_for_quiet()?;
        let (typed, mut text) = ("x".repeat(count), plugin.text.clone());
        text.insert_str(plugin.bytes.end, &typed);
        let name = format!("{}{typed}", plugin.short_name());
        let is_report = |message: &Value| {
            message["method"] == "textDocument/publishDiagnostics"
                && message["params"]["diagnostics"].to_string().contains(&name)
        };
        let document = json!({ "uri": editor.uri(plugin), "version": count });
        let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        let started = Instant::now();
        editor.notify("textDocument/didChange", &change)?;
        editor.wait_for(&format!("a diagnostic of {name}"), is_report)?;
        seconds.push(started.elapsed().as_secs_f64());
    }
    Ok(figure("keystroke in di.xml to diagnostics", &Times::new(seconds), ""))
}

/// Reports the times, and keeps their median.
fn figure(what: &'static str, times: &Times, note: &str) -> Figure {
    let (median, slow) = (duration(times.median()), duration(times.percentile(95)));
    report(format_args!("  {what}"), format!("p50 {median}, p95 {slow}  {note}").trim_end());
    Figure { what, seconds: times.median() }
}
