//! The Python literals in which the header of a .npy file is written.

/// How deeply brackets may nest. A header of plain numbers needs three levels, and the limit bounds the recursion.
const MAX_DEPTH: usize = 16;

#[derive(Debug, PartialEq)]
pub(super) enum PyValue {
    Str(String),
    /// One that is too big for the type is its maximum.
    Int(usize),
    Bool(bool),
    Tuple(Vec<Self>),
    /// Only a structured dtype has a list, so its items are not kept.
    List,
    Dict(Vec<(Self, Self)>),
}

/// The one value that `text` is, or `None` if it is malformed or of a type that no header has.
pub(super) fn parse(text: &str) -> Option<PyValue> {
    let mut parser = Parser { rest: text };
    let value = parser.value(0)?;
    parser.skip_space();
    parser.rest.is_empty().then_some(value)
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    /// Skips white space, comments, and the backslashes that join lines.
    fn skip_space(&mut self) {
        loop {
            self.rest = self.rest.trim_ascii_start();
            match self.rest.as_bytes() {
                [b'#', ..] => self.rest = self.rest.trim_start_matches(|letter| letter != '\n'),
                [b'\\', b'\n' | b'\r', ..] => self.rest = &self.rest[1..],
                _ => return,
            }
        }
    }

    /// Takes `token` if it is next.
    fn eat(&mut self, token: char) -> bool {
        self.skip_space();
        self.rest.strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn value(&mut self, depth: usize) -> Option<PyValue> {
        if depth > MAX_DEPTH {
            None
        } else if self.eat('{') {
            let entry = |parser: &mut Self| {
                let key = parser.value(depth + 1).filter(|_| parser.eat(':'))?;
                Some((key, parser.value(depth + 1)?))
            };
            Some(PyValue::Dict(self.items('}', entry)?.0))
        } else if self.eat('[') {
            self.items(']', |parser| parser.value(depth + 1)).map(|_| PyValue::List)
        } else if self.eat('(') {
            // Without a comma, brackets round one value only group it.
            match self.items(')', |parser| parser.value(depth + 1))? {
                (mut items, false) if items.len() == 1 => items.pop(),
                (items, _) => Some(PyValue::Tuple(items)),
            }
        } else if let Some(mut text) = self.string() {
            text.extend(std::iter::from_fn(|| self.string()));
            Some(PyValue::Str(text))
        } else {
            self.eat('+');
            match self.word() {
                "True" => Some(PyValue::Bool(true)),
                "False" => Some(PyValue::Bool(false)),
                number => {
                    // Python 2 writes a long integer as `2L`.
                    self.eat('L');
                    integer(number.strip_suffix('L').unwrap_or(number)).map(PyValue::Int)
                }
            }
        }
    }

    /// The items up to the bracket `close`, and whether a comma follows the last.
    fn items<T>(&mut self, close: char, item: impl Fn(&mut Self) -> Option<T>) -> Option<(Vec<T>, bool)> {
        let (mut items, mut has_comma) = (Vec::new(), false);
        while !self.eat(close) {
            if !items.is_empty() && !has_comma {
                return None;
            }
            items.push(item(self)?);
            has_comma = self.eat(',');
        }
        Some((items, has_comma))
    }

    /// Takes a quoted string, if one is next. Escapes are left as written, since no key or dtype needs one.
    fn string(&mut self) -> Option<String> {
        self.skip_space();
        let quoted = self.rest.strip_prefix(['u', 'U', 'r', 'R']).unwrap_or(self.rest);
        let quote = quoted.chars().next().filter(|letter| matches!(letter, '\'' | '"'))?;
        let (text, rest) = quoted[1..].split_once(quote)?;
        self.rest = rest;
        Some(text.to_owned())
    }

    fn word(&mut self) -> &'a str {
        self.skip_space();
        let end = self.rest.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let word;
        (word, self.rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        word
    }
}

fn integer(word: &str) -> Option<usize> {
    let word = word.replace('_', "").to_ascii_lowercase();
    let (radix, digits) = match word.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, &word[..]),
    };
    match usize::from_str_radix(digits, radix) {
        Err(error) if *error.kind() == std::num::IntErrorKind::PosOverflow => Some(usize::MAX),
        parsed => parsed.ok(),
    }
}
