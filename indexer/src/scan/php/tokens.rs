//! Splits PHP into rough tokens, which is many times faster than parsing it and never fails.

use std::ops::Range;

use memchr::memmem;

#[derive(Debug, Clone, Copy, Default)]
pub struct Token<'t> {
    pub kind: TokenKind,
    pub text: &'t str,
    pub start: usize,
    pub line: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum TokenKind {
    /// A keyword or a name, with its backslashes.
    Name,
    Variable,
    /// A whole string, with its quotes.
    String,
    /// A heredoc, or what lies around the `{$...}` in a string.
    StringPart,
    Comment,
    /// What lies outside PHP's tags.
    Markup,
    /// A number, `->`, `::`, `=>`, `#[`, `<?=`, `?>` or one other character.
    #[default]
    Other,
}

impl<'t> Token<'t> {
    pub fn is_name(self) -> bool {
        self.kind == TokenKind::Name
    }

    /// PHP ignores the case of keywords.
    pub fn is(self, keyword: &str) -> bool {
        self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn is_any(self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.is(keyword))
    }

    pub fn bytes(self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// What stands between the quotes of a whole string.
    pub fn content(self) -> Option<&'t str> {
        (self.kind == TokenKind::String).then(|| self.text.get(1..self.text.len() - 1))?
    }
}

/// A file's tokens, without spaces.
#[derive(Default)]
pub struct Tokens<'t> {
    pub code: Vec<Token<'t>>,
    /// The comments and the markup.
    pub aside: Vec<Token<'t>>,
}

impl<'t> Tokens<'t> {
    pub fn read(text: &'t str) -> Self {
        Lexer::new(text, Mode::Markup).run()
    }

    /// For a piece of code, which has no opening tag.
    pub fn read_code(text: &'t str) -> Self {
        Lexer::new(text, Mode::Code).run()
    }

    /// Past either end there are empty tokens.
    pub fn at(&self, position: usize) -> Token<'t> {
        self.code.get(position).copied().unwrap_or_default()
    }

    pub fn before(&self, position: usize, steps: usize) -> Token<'t> {
        self.at(position.wrapping_sub(steps))
    }
}

#[derive(Clone, Copy)]
enum Mode<'t> {
    Markup,
    Code,
    String(Closing<'t>),
}

/// What ends a string.
#[derive(Clone, Copy)]
enum Closing<'t> {
    Quote(u8),
    Label { label: &'t [u8], interpolates: bool },
}

struct Lexer<'t> {
    text: &'t str,
    start: usize,
    line: u32,
    mode: Mode<'t>,
    /// For each open brace, the mode to go on in after it closes.
    braces: Vec<Mode<'t>>,
    tokens: Tokens<'t>,
}

impl<'t> Lexer<'t> {
    fn new(text: &'t str, mode: Mode<'t>) -> Self {
        Self { text, start: 0, line: 1, mode, braces: Vec::new(), tokens: Tokens::default() }
    }

    fn run(mut self) -> Tokens<'t> {
        while self.start < self.text.len() {
            let rest = &self.text.as_bytes()[self.start..];
            match self.mode {
                Mode::Markup => self.markup(rest),
                Mode::Code => self.code(rest),
                Mode::String(closing) => self.string(rest, 0, closing),
            }
        }
        self.tokens
    }

    fn markup(&mut self, rest: &[u8]) {
        let mut tags = memmem::find_iter(rest, b"<?");
        let length = tags.find(|&at| !rest[at..].starts_with(b"<?xml")).unwrap_or(rest.len());
        self.take(length, TokenKind::Markup);
        match &rest[length..] {
            [_, _, b'=', ..] => self.take(3, TokenKind::Other),
            [_, _, b'p' | b'P', b'h' | b'H', b'p' | b'P', ..] => _ = self.skip(5),
            _ => _ = self.skip(2),
        }
        self.mode = Mode::Code;
    }

    fn code(&mut self, rest: &'t [u8]) {
        match rest {
            [first, ..] if first.is_ascii_whitespace() => {
                _ = self.skip(run(rest, u8::is_ascii_whitespace))
            }
            [b'0'..=b'9', ..] => self.take(run(rest, is_word), TokenKind::Other),
            [first, ..] if is_word(first) => self.take(run(rest, is_word), TokenKind::Name),
            [b'$', name @ ..] => self.take(1 + run(name, is_word), TokenKind::Variable),
            [b'?', b'>', ..] => {
                self.take(2, TokenKind::Other);
                self.mode = Mode::Markup;
            }
            [b'/', b'*', inner @ ..] => {
                let length = memmem::find(inner, b"*/").map_or(rest.len(), |end| end + 4);
                self.take(length, TokenKind::Comment);
            }
            [b'#', b'[', ..] | [b'-' | b'=', b'>', ..] | [b':', b':', ..] => {
                self.take(2, TokenKind::Other)
            }
            [b'#', ..] | [b'/', b'/', ..] => {
                let mut stops = memchr::memchr3_iter(b'\n', b'\r', b'?', rest);
                let end = stops.find(|&at| rest[at] != b'?' || rest[at..].starts_with(b"?>"));
                self.take(end.unwrap_or(rest.len()), TokenKind::Comment);
            }
            [b'<', b'<', b'<', inner @ ..] => {
                let (opening, label) = inner.split_at(run(inner, |byte| b" \t'\"".contains(byte)));
                let (label, interpolates) =
                    (&label[..run(label, is_word)], !opening.contains(&b'\''));
                self.string(rest, 3, Closing::Label { label, interpolates });
            }
            [quote @ (b'\'' | b'"' | b'`'), ..] => self.string(rest, 1, Closing::Quote(*quote)),
            _ => {
                match rest[0] {
                    b'{' => self.braces.push(Mode::Code),
                    b'}' => self.mode = self.braces.pop().unwrap_or(Mode::Code),
                    _ => {}
                }
                self.take(1, TokenKind::Other);
            }
        }
    }

    /// Reads to the end of a string or to its next `{$`. `opening` is the length of its quote.
    fn string(&mut self, rest: &[u8], opening: usize, closing: Closing<'t>) {
        let interpolates = match closing {
            Closing::Quote(quote) => quote != b'\'',
            Closing::Label { interpolates, .. } => interpolates,
        };
        self.mode = Mode::Code;
        let mut at = opening;
        while at < rest.len() {
            match (&rest[at..], closing) {
                ([b'\\', next, ..], _) if *next != b'\n' => at += 1,
                ([b'{', b'$', ..], _) if interpolates => {
                    self.take(at, TokenKind::StringPart);
                    self.braces.push(Mode::String(closing));
                    return self.take(1, TokenKind::Other);
                }
                ([byte, ..], Closing::Quote(quote)) if *byte == quote => {
                    let kind = if opening > 0 { TokenKind::String } else { TokenKind::StringPart };
                    return self.take(at + 1, kind);
                }
                ([b'\n', line @ ..], Closing::Label { label, .. }) => {
                    let after = line[run(line, |byte| b" \t".contains(byte))..].strip_prefix(label);
                    if let Some(after) = after.filter(|after| !after.first().is_some_and(is_word)) {
                        return self.take(rest.len() - after.len(), TokenKind::StringPart);
                    }
                }
                _ => {}
            }
            at += 1;
        }
        self.take(rest.len(), TokenKind::StringPart);
    }

    fn take(&mut self, length: usize, kind: TokenKind) {
        let (start, line) = (self.start, self.line);
        let token = Token { kind, text: self.skip(length), start, line };
        match kind {
            TokenKind::Comment | TokenKind::Markup => self.tokens.aside.push(token),
            _ => self.tokens.code.push(token),
        }
    }

    fn skip(&mut self, length: usize) -> &'t str {
        let skipped = self.text.get(self.start..self.start + length).unwrap_or_default();
        self.line += skipped.bytes().filter(|byte| *byte == b'\n').count() as u32;
        self.start += length;
        skipped
    }
}

fn run(bytes: &[u8], belongs: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().take_while(|byte| belongs(byte)).count()
}

fn is_word(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'\\' | 0x80..)
}
