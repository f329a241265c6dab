//! Patterns in gitignore syntax, read as git's `dir.c` and `wildmatch.c` read them.
//!
//! Libraries of globs differ from git where it matters: they expand `{a,b}`, take `[x` for a name
//! and know no `[[:digit:]]`.

use foldhash::HashMap;

use super::split;

/// The patterns of one folder, of which the last that matches decides.
#[derive(Default)]
pub struct Patterns {
    all: Vec<Pattern>,
    /// The numbers of those that spell one path. A generated file has thousands.
    by_path: HashMap<Vec<u8>, Vec<usize>>,
    others: Vec<usize>,
}

pub struct Pattern {
    line: String,
    origin: String,
    pub is_negated: bool,
    is_for_folders: bool,
    /// Whether it is about the whole path, and not the last name.
    is_anchored: bool,
    /// The bytes before the first wildcard.
    prefix: Vec<u8>,
    tokens: Vec<Token>,
}

enum Token {
    Byte(u8),
    /// `?` or `[a-z]`.
    OneOf(Box<[bool; 256]>),
    /// `*`.
    WithinName,
    /// `/**` at the end.
    Anything,
    /// `**/`, which may also stand for nothing.
    Folders,
}

impl Patterns {
    pub fn add(&mut self, origin: &str, text: &str) {
        for pattern in text.lines().filter_map(|line| Pattern::parse(origin, line)) {
            let numbers = match pattern.is_anchored && pattern.tokens.is_empty() {
                true => self.by_path.entry(pattern.prefix.clone()).or_default(),
                false => &mut self.others,
            };
            numbers.push(self.all.len());
            self.all.push(pattern);
        }
    }

    /// Judges `path` itself, and not the folders above it.
    pub fn last_match(&self, path: &str, is_folder: bool) -> Option<&Pattern> {
        let last = |numbers: &Vec<usize>| {
            numbers.iter().copied().rfind(|&number| self.all[number].matches(path, is_folder))
        };
        let number = self.by_path.get(path.as_bytes()).and_then(last).max(last(&self.others))?;
        Some(&self.all[number])
    }
}

/// `path` and the folders above it, from the outermost, each with whether it is a folder.
pub fn from_the_top(path: &str) -> impl Iterator<Item = (&str, bool)> {
    let folders = path.match_indices('/').map(|(slash, _)| (&path[..slash], true));
    folders.chain((!path.ends_with('/')).then_some((path, false)))
}

impl Pattern {
    pub fn reason(&self) -> String {
        format!("ignored by `{}` in {}", self.line, self.origin)
    }

    /// Nothing for a comment, and for a malformed pattern, which matches nothing in git.
    fn parse(origin: &str, line: &str) -> Option<Self> {
        let line = without_trailing_spaces(line);
        let glob = line.strip_prefix('!').unwrap_or(line);
        let name = glob.strip_suffix('/').unwrap_or(glob);
        if line.starts_with('#') || name.is_empty() {
            return None;
        }
        let mut tokens = tokens(name.strip_prefix('/').unwrap_or(name).as_bytes())?;
        let literal =
            |token: &Token| if let Token::Byte(byte) = token { Some(*byte) } else { None };
        let prefix = Vec::from_iter(tokens.iter().map_while(literal));
        tokens.drain(..prefix.len());
        Some(Self {
            line: line.to_owned(),
            origin: origin.to_owned(),
            is_negated: glob.len() < line.len(),
            is_for_folders: name.len() < glob.len(),
            is_anchored: name.contains('/'),
            prefix,
            tokens,
        })
    }

    fn matches(&self, path: &str, is_folder: bool) -> bool {
        let subject = if self.is_anchored { path } else { split(path).1 };
        let Some(rest) = subject.as_bytes().strip_prefix(&self.prefix[..]) else { return false };
        let is_hopeless =
            matches!(self.tokens.last(), Some(Token::Byte(last)) if rest.last() != Some(last));
        if is_hopeless || self.is_for_folders && !is_folder {
            return false;
        }
        // Each offset at which the tokens so far can end. Unlike backtracking, this cannot explode.
        let mut ends = Vec::from_iter((0..=rest.len()).map(|offset| offset == 0));
        for token in &self.tokens {
            let (mut ended_just_before, mut ended_before, mut is_running) = (false, false, false);
            for (offset, end) in ends.iter_mut().enumerate() {
                let (ended, byte) = (*end, offset.checked_sub(1).map_or(0, |before| rest[before]));
                is_running = ended || is_running && byte != b'/';
                *end = match token {
                    Token::Byte(wanted) => ended_just_before && byte == *wanted,
                    Token::OneOf(set) => {
                        ended_just_before && byte != b'/' && set[usize::from(byte)]
                    }
                    Token::WithinName => is_running,
                    Token::Anything => ended || ended_before,
                    Token::Folders => ended || ended_before && byte == b'/',
                };
                (ended_just_before, ended_before) = (ended, ended_before || ended);
            }
        }
        ends[rest.len()]
    }
}

fn without_trailing_spaces(line: &str) -> &str {
    let trimmed = line.trim_end_matches(' ');
    let backslashes = trimmed.len() - trimmed.trim_end_matches('\\').len();
    &line[..line.len().min(trimmed.len() + backslashes % 2)]
}

fn tokens(mut glob: &[u8]) -> Option<Vec<Token>> {
    let mut tokens = Vec::new();
    while let Some(&byte) = glob.split_off_first() {
        tokens.push(match byte {
            b'\\' => Token::Byte(*glob.split_off_first()?),
            b'?' => Token::OneOf(Box::new([true; 256])),
            b'[' => Token::OneOf(Box::new(byte_set(&mut glob)?)),
            b'*' => {
                let more = glob.iter().take_while(|byte| **byte == b'*').count();
                let opens_name =
                    matches!(tokens.last(), None | Some(Token::Byte(b'/') | Token::Folders));
                glob = &glob[more..];
                match glob {
                    _ if more == 0 || !opens_name => Token::WithinName,
                    [] | [b'\\', b'/', ..] => Token::Anything,
                    [b'/', rest @ ..] => {
                        glob = rest;
                        Token::Folders
                    }
                    _ => Token::WithinName,
                }
            }
            _ => Token::Byte(byte),
        });
    }
    Some(tokens)
}

/// Reads what follows a `[`, with its `]`.
fn byte_set(glob: &mut &[u8]) -> Option<[bool; 256]> {
    let is_negated = matches!(glob.first(), Some(b'!' | b'^'));
    *glob = &glob[usize::from(is_negated)..];
    let (mut set, mut previous) = ([false; 256], None);
    let member = |glob: &mut &[u8]| match *glob.split_off_first()? {
        b'\\' => glob.split_off_first().copied(),
        byte => Some(byte),
    };
    // The first member may be a `]`.
    loop {
        let class = glob.strip_prefix(b"[:").and_then(|rest| {
            rest[..rest.iter().position(|byte| *byte == b']')?].strip_suffix(b":")
        });
        if let Some(name) = class {
            let holds = named_class(name)?;
            (0..=u8::MAX).filter(holds).for_each(|byte| set[usize::from(byte)] = true);
            (*glob, previous) = (&glob[name.len() + 4..], None);
        } else if let Some(low) = previous.take()
            && matches!(**glob, [b'-', next, ..] if next != b']')
        {
            *glob = &glob[1..];
            (low..=member(glob)?).for_each(|byte| set[usize::from(byte)] = true);
        } else {
            set[usize::from(*previous.insert(member(glob)?))] = true;
        }
        if let Some(rest) = glob.strip_prefix(b"]") {
            *glob = rest;
            return Some(set.map(|is_member| is_member != is_negated));
        }
    }
}

fn named_class(name: &[u8]) -> Option<fn(&u8) -> bool> {
    Some(match name {
        b"alnum" => u8::is_ascii_alphanumeric,
        b"alpha" => u8::is_ascii_alphabetic,
        b"blank" => |byte| b" \t".contains(byte),
        b"cntrl" => u8::is_ascii_control,
        b"digit" => u8::is_ascii_digit,
        b"graph" => u8::is_ascii_graphic,
        b"lower" => u8::is_ascii_lowercase,
        b"print" => |byte| (b' '..=b'~').contains(byte),
        b"punct" => u8::is_ascii_punctuation,
        b"space" => u8::is_ascii_whitespace,
        b"upper" => u8::is_ascii_uppercase,
        b"xdigit" => u8::is_ascii_hexdigit,
        _ => return None,
    })
}
