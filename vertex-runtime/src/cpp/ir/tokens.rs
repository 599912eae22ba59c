//! Splits a line of IR into tokens.

use super::{Module, Parsed, unsupported};

/// Types and constants nest no deeper than this, which keeps the parser's own stack small.
const MAX_DEPTH: usize = 48;

/// What is left of one line. A token is a word with its sigil, a quoted string, or one mark of punctuation.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    pub module: &'a Module,
    rest: &'a str,
    depth: usize,
}

fn is_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "_.$-+".contains(letter)
}

/// The length of the token that `text` starts with.
pub(super) fn token_len(text: &str) -> usize {
    let sigil = usize::from(text.starts_with(['%', '@', '!', '#']) || text.starts_with("c\""));
    let body = &text[sigil..];
    match body.strip_prefix('"') {
        // A quote within a string is written as `\22`.
        Some(inside) => inside.find('"').map_or(text.len(), |end| sigil + end + 2),
        None => match sigil + body.find(|letter| !is_word(letter)).unwrap_or(body.len()) {
            0 => text.chars().next().map_or(0, char::len_utf8),
            len => len,
        },
    }
}

/// The bytes that a quoted token stands for.
pub(super) fn unquote(token: &str) -> Vec<u8> {
    let mut rest = token.split('"').nth(1).unwrap_or_default().as_bytes();
    let mut bytes = Vec::with_capacity(rest.len());
    while let Some(&first) = rest.first() {
        let escape = || u8::from_str_radix(str::from_utf8(rest.get(1..3)?).ok()?, 16).ok();
        let (byte, len) = match first {
            b'\\' => escape().map_or((first, 2), |byte| (byte, 3)),
            _ => (first, 1),
        };
        bytes.push(byte);
        rest = rest.get(len..).unwrap_or_default();
    }
    bytes
}

impl<'a> Tokens<'a> {
    pub fn new(module: &'a Module, line: &'a str) -> Self {
        Self { module, rest: line.trim_start(), depth: 0 }
    }

    /// The next token, which is empty at the end of the line.
    pub fn peek(&self) -> &'a str {
        &self.rest[..token_len(self.rest)]
    }

    pub fn take(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = self.rest[token.len()..].trim_start();
        token
    }

    /// Takes the next token if it is `token`.
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.peek() == token;
        if found {
            self.take();
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.unexpected() }
    }

    pub fn unexpected<T>(&self) -> Parsed<T> {
        unsupported(format!("IR that is not understood, at `{}`", self.rest.chars().take(40).collect::<String>()))
    }

    pub fn number(&mut self) -> Parsed<u32> {
        let number = self.peek().parse().or_else(|_| self.unexpected())?;
        self.take();
        Ok(number)
    }

    /// Takes a name that starts with `sigil`.
    pub fn name(&mut self, sigil: char) -> Parsed<&'a str> {
        if self.peek().starts_with(sigil) { Ok(self.take()) } else { self.unexpected() }
    }

    /// Takes a comma, unless it starts the alignment or the metadata at the end of a line.
    pub fn eat_operand_comma(&mut self) -> bool {
        let mut after = self.clone();
        after.eat(",") && !after.peek().starts_with('!') && after.peek() != "align" && self.eat(",")
    }

    /// Takes items with commas between, and then `closing`.
    pub fn list<T>(&mut self, closing: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closing) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Takes a group in parentheses, if one is next.
    pub fn skip_group(&mut self) {
        let mut open = usize::from(self.eat("("));
        while open > 0 {
            match self.take() {
                "(" => open += 1,
                ")" => open -= 1,
                "" => return,
                _ => {}
            }
        }
    }

    /// Parses something that can contain itself.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_DEPTH {
            return unsupported("a type or a constant that is nested too deeply");
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// The tokens of a definition that this line refers to.
    pub fn follow(&self, definition: &'a str) -> Self {
        Self { depth: self.depth, ..Self::new(self.module, definition) }
    }
}
