//! Reads a unified diff, from git or from `diff -u`. It is a pure function of the text.
//!
//! Diffs are often pasted or written by hand, so the counts in a hunk's header are only a hint.

const PREFIXES: [&str; 3] = ["a/", "b/", "./"];

#[derive(Debug, Default, PartialEq)]
pub struct FileDiff<'a> {
    /// `None` for a file that is created.
    pub old_path: Option<String>,
    /// `None` for a file that is deleted.
    pub new_path: Option<String>,
    /// Whether the paths were written with `a/`, `b/` or `./` before them.
    pub has_prefix: bool,
    pub hunks: Vec<Hunk<'a>>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Hunk<'a> {
    pub old_start: u32,
    pub new_start: u32,
    pub lines: Vec<(Sign, &'a str)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Kept,
    Removed,
    Added,
}

impl FileDiff<'_> {
    fn between(old: &str, new: &str) -> Self {
        let written = [old, new].map(|it| it.trim_start_matches([' ', '"']));
        let has_prefix =
            written.iter().any(|it| PREFIXES.iter().any(|start| it.starts_with(start)));
        Self { old_path: path(old), new_path: path(new), has_prefix, hunks: Vec::new() }
    }

    pub fn path(&self) -> &str {
        self.new_path.as_deref().or(self.old_path.as_deref()).unwrap_or_default()
    }
}

pub fn read(text: &str) -> Vec<FileDiff<'_>> {
    let lines: Vec<&str> = text.lines().collect();
    let mut files: Vec<FileDiff<'_>> = Vec::new();
    // Whether git has announced the last file, so that the next `---` is its own.
    let mut is_announced = false;
    // The old and the new lines that the open hunk has yet to give.
    let mut owed: Option<(u32, u32)> = None;
    let mut next = 0;
    while let Some(&line) = lines.get(next) {
        next += 1;
        let ahead = |skip: usize, prefix| lines.get(next + skip)?.strip_prefix(prefix);
        let is_owed = owed.is_some_and(|owed| owed != (0, 0));
        if let Some(paths) = line.strip_prefix("diff --git ") {
            files.push(announced(paths));
            (is_announced, owed) = (true, None);
        } else if let Some((old, new)) = line.strip_prefix("--- ").zip(ahead(0, "+++ "))
            && (!is_owed || ahead(1, "@@").is_some())
        {
            files.truncate(files.len() - usize::from(is_announced));
            files.push(FileDiff::between(old, new));
            (is_announced, owed, next) = (false, None, next + 1);
        } else if let Some(file) = files.last_mut() {
            if let Some(ranges) = line.strip_prefix("@@") {
                let [(old_start, old), (new_start, new)] = ['-', '+'].map(|it| range(ranges, it));
                file.hunks.push(Hunk { old_start, new_start, lines: Vec::new() });
                (is_announced, owed) = (false, Some((old, new)));
            } else if let Some(((old, new), hunk)) = owed.zip(file.hunks.last_mut()) {
                owed = match content(line, is_owed) {
                    Some((sign, text)) => {
                        hunk.lines.push((sign, text));
                        let less =
                            |count: u32, unless| count.saturating_sub((sign != unless).into());
                        Some((less(old, Sign::Added), less(new, Sign::Removed)))
                    }
                    None => owed.filter(|_| line.is_empty() || line.starts_with('\\')),
                };
            } else if is_announced {
                extend_header(file, line);
            }
        }
    }
    files.retain(|file| !file.path().is_empty());
    files
}

fn content(line: &str, is_owed: bool) -> Option<(Sign, &str)> {
    match line.split_at_checked(1) {
        // Editors strip the space of an empty line.
        None if line.is_empty() && is_owed => Some((Sign::Kept, "")),
        Some((" ", text)) => Some((Sign::Kept, text)),
        Some(("+", text)) => Some((Sign::Added, text)),
        // `git format-patch` ends with a signature after `-- `.
        Some(("-", text)) if is_owed || text.trim_end() != "-" => Some((Sign::Removed, text)),
        _ => None,
    }
}

/// The start and the length after `sign` in `-1,5 +1,6 @@`.
fn range(ranges: &str, sign: char) -> (u32, u32) {
    let Some(range) = ranges.split_whitespace().take(2).find_map(|it| it.strip_prefix(sign)) else {
        return (0, 0);
    };
    let (start, length) = range.split_once(',').unwrap_or((range, "1"));
    (start.parse().unwrap_or(0), length.parse().unwrap_or(0))
}

/// A rename, a binary file or an empty one has no other header than this.
fn announced(paths: &str) -> FileDiff<'static> {
    let middle = paths.rfind(" b/").or_else(|| paths.rfind(" \"b/")).or_else(|| paths.find(' '));
    let (old, new) = paths.split_at(middle.unwrap_or(0));
    FileDiff::between(old, new)
}

fn extend_header(file: &mut FileDiff<'_>, line: &str) {
    if line.starts_with("new file") {
        file.old_path = None;
    } else if line.starts_with("deleted file") {
        file.new_path = None;
    }
}

/// Without git's `a/` or `b/`, its quotes, or the time that `diff -u` adds.
fn path(written: &str) -> Option<String> {
    // A diff that was pasted has spaces for the tab.
    let written = written.trim_start().split('\t').next().unwrap_or_default();
    let written = written.split("  ").next().unwrap_or_default().trim();
    let path = match written.strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
        Some(quoted) => unquoted(quoted),
        None => written.to_owned(),
    };
    let bare = PREFIXES.iter().find_map(|prefix| path.strip_prefix(prefix));
    Some(bare.unwrap_or(&path).to_owned())
        .filter(|path| !["", "/dev/null"].contains(&path.as_str()))
}

/// Git writes the bytes outside ASCII as three octal digits.
fn unquoted(mut quoted: &str) -> String {
    let mut bytes = Vec::new();
    while let Some((plain, escaped)) = quoted.split_once('\\') {
        bytes.extend(plain.bytes());
        let octal = escaped.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        let backslash = escaped.starts_with('\\').then_some(b'\\');
        bytes.extend(octal.or(backslash));
        quoted = &escaped[if octal.is_some() { 3 } else { usize::from(backslash.is_some()) }..];
    }
    bytes.extend(quoted.bytes());
    String::from_utf8_lossy(&bytes).into_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Lines that look like headers are among them.
    fn text() -> impl Strategy<Value = Vec<String>> {
        prop::collection::vec("(-- a|\\+\\+ b|-|[a-c]|é|)", 0..25)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_hunks_turn_the_old_text_into_the_new(old in text(), new in text(), context in 1..4usize) {
            prop_assume!(old != new);
            let [before, after] = [&old, &new].map(|lines| lines.iter().map(|it| format!("{it}\n")).collect::<String>());
            let diff = similar::TextDiff::from_lines(&before, &after);
            let diff = diff.unified_diff().context_radius(context).header("a/x.php", "b/x.php").to_string().repeat(2);
            let files = read(&diff);
            prop_assert_eq!(files.len(), 2);
            let mut applied = old;
            for hunk in files[0].hunks.iter().rev() {
                let side = |other| hunk.lines.iter().filter(move |it| it.0 != other).map(|it| it.1.to_owned());
                let start = (hunk.old_start as usize).saturating_sub(1);
                applied.splice(start..start + side(Sign::Added).count(), side(Sign::Removed));
            }
            prop_assert_eq!(applied, new);
        }

        #[test]
        fn any_text_is_read(text in r#"((diff --git |--- |\+\+\+ |@@ -1,2 \+|[-+ \\]|new file|)["\\ab/0-9é ]{0,12}\n){0,20}"#) {
            prop_assert!(read(&text).iter().all(|file| !file.path().is_empty()));
        }
    }

    #[test]
    fn git_headers_give_the_paths() {
        let diff = "diff --git a/old.php b/new.php\nrename from old.php\n\
                    diff --git \"a/gr\\303\\274n.js\" \"b/gr\\303\\274n.js\"\ndeleted file mode 100644\n";
        let paths = Vec::from_iter(read(diff).into_iter().map(|it| (it.old_path, it.new_path)));
        assert_eq!(
            paths,
            [(Some("old.php".into()), Some("new.php".into())), (Some("grün.js".into()), None)]
        );
    }
}
