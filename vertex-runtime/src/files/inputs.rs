//! Gathers what files and assignments give for each field, and makes a binding of it.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use super::{
    array::Array,
    contents::Contents,
    disk,
    error::{FileError, invalid},
    format::Format,
    key::{self, FieldIndex},
    literal::{self, Literal},
    metadata, npy,
};
use crate::{
    binding::{Argument, Binding, Mistake, MistakeKind},
    descriptor::{FieldDescriptor, FieldRow, Form, Role},
    numbers::{ElementType, Precision, QuarterFormat},
    target::Target,
    vertex::Instance,
};

/// No tile holds more elements, or more rows, than this.
const MAX_ELEMENTS: usize = Target::Ipu2.tile_bytes();

/// What files and assignments give for the fields of one vertex.
///
/// A key is a field's name in Poplar's spelling or Rust's, or `field.N` for one row. What comes later replaces what
/// came before: a file replaces whole fields, and an assignment replaces the field or the row that it names.
///
/// ```
/// use vertex_runtime::{files::Inputs, numbers::Precision, prelude::*, registry};
///
/// # #[vertex]
/// # struct FromText { x: InOut<[f32]> }
/// # #[vertex]
/// # impl FromText { fn compute(&self) { for i in 0..self.x.len() { self.x[i] *= 2.0; } } }
/// // `FromText` doubles its one field, `x: InOut<[f32]>`.
/// let inputs = Inputs::new(registry::find("FromText")?).set("x=[1, 2.5]")?;
/// let mut tile = Tile::default();
/// let launch = tile.bind(inputs.binding(Precision::Exact))?;
/// tile.run(&launch)?;
/// assert_eq!(tile.read(launch.buffer::<f32>("x")?), [2.0, 5.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Inputs {
    instance: &'static Instance,
    fields: Vec<Option<FieldData>>,
    unknown: Vec<String>,
    assigned: SeenKeys,
    /// The files that have been read, each with its format, or `None` for a .npy file.
    pub(super) files: Vec<(PathBuf, Option<Format>)>,
}

#[derive(Clone, Debug)]
enum FieldData {
    Whole(Contents),
    Rows(BTreeMap<usize, Contents>),
}

/// The keys that one file, or all the assignments, have given so far, as they were spelled.
#[derive(Clone, Debug, Default)]
struct SeenKeys(BTreeMap<FieldIndex, String>);

impl SeenKeys {
    fn of_field(&self, position: usize) -> Option<&String> {
        self.0.range((position, None)..(position + 1, None)).next().map(|(_, key)| key)
    }

    /// Refuses a key that overlaps an earlier one, since either might be the one that was meant.
    fn claim(&mut self, index @ (position, row): FieldIndex, key: &str) -> io::Result<()> {
        let earlier = match row {
            Some(_) => self.0.get(&index).or_else(|| self.0.get(&(position, None))),
            None => self.of_field(position),
        };
        if let Some(earlier) = earlier {
            return Err(invalid(format!("one field is given twice, as `{earlier}` and as `{key}`")));
        }
        self.0.insert(index, key.to_owned());
        Ok(())
    }
}

impl Inputs {
    /// Nothing, so far, for `instance`.
    pub fn new(instance: &'static Instance) -> Self {
        let fields = instance.descriptor().fields.iter().map(|_| None).collect();
        Self { instance, fields, unknown: Vec::new(), assigned: SeenKeys::default(), files: Vec::new() }
    }

    /// Takes every array of an .npz or a .safetensors file, of up to [`MAX_FILE_BYTES`](super::MAX_FILE_BYTES).
    ///
    /// # Errors
    /// If the file is missing, damaged or too big, or holds something other than arrays of numbers.
    pub fn read(mut self, path: impl AsRef<Path>) -> Result<Self, FileError> {
        let path = path.as_ref();
        let format = Format::of(path).map_err(FileError::reading(path))?;
        let arrays = disk::read(path).and_then(|bytes| format.decode(&bytes));
        self.files.push((path.to_owned(), Some(format)));
        let mut keys = SeenKeys::default();
        for (key, array) in arrays.map_err(FileError::reading(path))? {
            let Some(index @ (position, _)) = self.locate(&key) else { continue };
            if keys.of_field(position).is_none() {
                self.fields[position] = None;
            }
            keys.claim(index, &key).map_err(FileError::reading(path))?;
            self.give(index, array);
        }
        Ok(self)
    }

    /// Takes `KEY=VALUE`, where the value is a JSON number or list, `Unwritten(LEN)`, or `@` and the path of a .npy file.
    ///
    /// # Errors
    /// If the assignment is malformed or repeats an earlier one, or its file cannot be read.
    pub fn set(mut self, assignment: &str) -> Result<Self, FileError> {
        let Some((key, text)) = assignment.split_once('=') else {
            return Err(FileError::Set { key: assignment.to_owned(), cause: invalid("write it as FIELD=VALUE") });
        };
        let (key, text) = (key.trim(), text.trim());
        let refuse = |cause| FileError::Set { key: key.to_owned(), cause };
        let Some(index @ (position, row)) = self.locate(key) else { return Ok(self) };
        self.assigned.claim(index, key).map_err(refuse)?;
        if let Some(path) = text.strip_prefix('@').map(Path::new) {
            self.files.push((path.to_owned(), None));
            self.give(index, disk::read(path).and_then(|bytes| npy::decode(&bytes)).map_err(FileError::reading(path))?);
            return Ok(self);
        }
        if let Some(len) = literal::unwritten(text) {
            self.put(index, Contents::Unwritten(len.map_err(refuse)?));
            return Ok(self);
        }
        let literal = Literal::parse(text).map_err(refuse)?;
        if row.is_none() && self.field(position).form.is_nested() && literal.is_list_of_lists() {
            let rows =
                literal.items().into_iter().enumerate().map(|(row, item)| Ok((row, Contents::Array(item.to_array()?))));
            self.fields[position] = Some(FieldData::Rows(rows.collect::<io::Result<_>>().map_err(refuse)?));
        } else {
            self.give(index, literal.to_array().map_err(refuse)?);
        }
        Ok(self)
    }

    /// Converts everything to the types of the fields. The tile that takes the binding reports every mistake.
    ///
    /// `precision` is for arrays from files. Numbers in an assignment, and scalar state, always round.
    pub fn binding(self, precision: Precision) -> Binding {
        let mut binding = Binding::new(self.instance);
        binding.unknown = self.unknown;
        let mut stated_formats = Vec::new();
        for (position, (field, given)) in self.instance.descriptor().fields.iter().zip(self.fields).enumerate() {
            // A file has no key for zero rows, so the declared count decides whether that is what was meant.
            let may_be_empty = field.form.is_nested() && field.role == Role::Input && field.outer.len.is_some();
            let given = given.or(may_be_empty.then(|| FieldData::Rows(BTreeMap::new())));
            if let (ElementType::Quarter, Some(given)) = (field.element, &given) {
                stated_formats.push((position, given.quarter_formats()));
            }
            let converted = given.map(|given| given.into_argument(field, precision));
            binding.arguments[position] =
                converted.map(|it| it.unwrap_or_else(|mistake| Argument::Refused(mistake.into())));
        }
        for (position, formats) in stated_formats {
            if let Some(mistake) = metadata::check(&binding, position, &formats) {
                binding.arguments[position] = Some(Argument::Refused(mistake.into()));
            }
        }
        binding
    }

    fn field(&self, position: usize) -> &'static FieldDescriptor {
        &self.instance.descriptor().fields[position]
    }

    /// What `key` names. One that names nothing is kept, for the tile to report with the other mistakes.
    fn locate(&mut self, key: &str) -> Option<FieldIndex> {
        let index = key::parse(self.instance.descriptor(), key);
        if index.is_none() {
            self.unknown.push(key.escape_debug().to_string());
        }
        index
    }

    fn give(&mut self, (position, row): FieldIndex, array: Array) {
        let has_rows = match (self.field(position).form, array.shape()) {
            (_, [rows, ..]) if *rows > MAX_ELEMENTS => false,
            (Form::ScalarRows, _) | (Form::Rows, [0] | [_, _, ..]) => true,
            _ => false,
        };
        if has_rows && row.is_none() {
            self.fields[position] = Some(FieldData::Rows(array.rows().map(Contents::Array).enumerate().collect()));
        } else {
            self.put((position, row), Contents::Array(array));
        }
    }

    fn put(&mut self, (position, row): FieldIndex, contents: Contents) {
        match (&mut self.fields[position], row) {
            (Some(FieldData::Rows(rows)), Some(row)) => drop(rows.insert(row, contents)),
            (given, Some(row)) => *given = Some(FieldData::Rows([(row, contents)].into())),
            (given, None) => *given = Some(FieldData::Whole(contents)),
        }
    }
}

impl FieldData {
    /// The format that each row's dtype states, if any.
    fn quarter_formats(&self) -> Vec<Option<QuarterFormat>> {
        match self {
            Self::Whole(contents) => vec![contents.quarter_format()],
            Self::Rows(rows) => rows.values().map(Contents::quarter_format).collect(),
        }
    }

    fn into_argument(self, field: &'static FieldDescriptor, precision: Precision) -> Result<Argument, Mistake> {
        let refuse = |kind, given: String, needed: &str| Err(Mistake::new(kind, field.name, given, needed));
        let len = match &self {
            Self::Whole(contents) => contents.len(),
            Self::Rows(rows) => rows.values().map(Contents::len).fold(0, usize::saturating_add),
        };
        match self {
            _ if len > MAX_ELEMENTS => {
                refuse(MistakeKind::Memory, format!("{len} elements"), "no more than a tile holds")
            }
            Self::Whole(contents) if field.form.is_nested() => {
                let needed = format!("rows that fit a tile: a 2-d array, or `{0}.0`, `{0}.1`, ..", field.name);
                refuse(MistakeKind::Nesting, contents.to_string(), &needed)
            }
            Self::Whole(contents) => contents.convert(FieldRow(field, 0), precision),
            Self::Rows(_) if !field.form.is_nested() => refuse(MistakeKind::Nesting, "rows".into(), "one array"),
            Self::Rows(rows) => {
                let convert = |(next, (row, contents)): (usize, (usize, Contents))| {
                    if row != next {
                        let needed = format!("a row, since there is a `{}`", FieldRow(field, row));
                        return Err(Mistake::new(MistakeKind::Missing, FieldRow(field, next), "nothing", needed));
                    }
                    contents.convert(FieldRow(field, row), precision)
                };
                rows.into_iter().enumerate().map(convert).collect::<Result<_, _>>().map(Argument::Rows)
            }
        }
    }
}
