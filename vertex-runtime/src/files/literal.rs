//! Numbers, and lists of them, written as text.

use std::io;

use serde_json::Value as Json;

use super::{array::Array, error::invalid};
use crate::numbers::Value;

/// JSON, in which a number may also be spelled as Python prints it: `nan`, `-inf`, `True`, `1.`.
pub(super) struct Literal(Json);

impl Literal {
    pub fn parse(text: &str) -> io::Result<Self> {
        // Each word goes through the parser as a string, since JSON has no NaN and its numbers may be read inexactly.
        const PUNCTUATION: [char; 3] = ['[', ']', ','];
        let mut quoted = String::new();
        for piece in text.split_inclusive(PUNCTUATION) {
            let word = piece.trim_end_matches(PUNCTUATION);
            if !word.trim().is_empty() {
                quoted += &Json::from(word.trim().trim_matches('"')).to_string();
            }
            quoted += &piece[word.len()..];
        }
        let expected = "write a number, a list such as [1, 2] or [[1, 2], [3, 4]], or @file.npy";
        serde_json::from_str(&quoted).map(Self).map_err(|_| invalid(format!("the value is not JSON: {expected}")))
    }

    /// The items of a list.
    pub fn items(self) -> Vec<Self> {
        if let Json::Array(items) = self.0 { items.into_iter().map(Self).collect() } else { Vec::new() }
    }

    pub fn is_list_of_lists(&self) -> bool {
        self.0.as_array().is_some_and(|items| items.iter().all(Json::is_array))
    }

    pub fn to_array(&self) -> io::Result<Array> {
        let firsts = std::iter::successors(Some(&self.0), |json| json.get(0));
        let shape: Vec<usize> = firsts.filter_map(Json::as_array).map(Vec::len).collect();
        let mut values = Vec::new();
        flatten(&self.0, &shape, &mut values)?;
        Ok(Array::from_text(shape, values))
    }
}

/// The length in `Unwritten(LEN)`, if `text` starts with that word in any case.
pub(super) fn unwritten(text: &str) -> Option<io::Result<usize>> {
    let text = text.to_ascii_lowercase();
    let rest = text.strip_prefix("unwritten")?.trim_start();
    let len = rest.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')?.trim().parse().ok());
    Some(len.ok_or_else(|| invalid("write a number of elements, as in Unwritten(8)")))
}

fn flatten(json: &Json, shape: &[usize], values: &mut Vec<Value>) -> io::Result<()> {
    match (json, shape) {
        (Json::String(word), []) => number(word).map(|value| values.push(value)),
        (Json::Array(items), [len, inner @ ..]) if items.len() == *len => {
            items.iter().try_for_each(|item| flatten(item, inner, values))
        }
        _ => Err(invalid("the lists are ragged: only the rows of a nested field may differ in length")),
    }
}

fn number(word: &str) -> io::Result<Value> {
    let refuse = |why| invalid(format!("`{}` is {why}", word.escape_debug()));
    let is_numeral = word.contains(|letter: char| letter.is_ascii_digit());
    match (word.to_ascii_lowercase().parse(), word.parse(), word.parse::<f64>()) {
        (Ok(flag), ..) => Ok(Value::Bool(flag)),
        // As an integer, -0 would lose its sign.
        (_, Ok(whole), _) if word != "-0" => Ok(Value::Integer(whole)),
        (.., Ok(float)) if float.is_infinite() && is_numeral => Err(refuse("too big for any float")),
        (.., Ok(float)) => Ok(Value::Float(float)),
        _ => Err(refuse("not a number")),
    }
}
