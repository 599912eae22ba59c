//! What a launch leaves in the fields that it may write.

use std::{borrow::Cow, path::Path};

use super::{
    array::{Kept, NamedArray},
    disk,
    error::FileError,
    format::Format,
    key::{self, FieldIndex},
};
use crate::{
    binding::Launch,
    descriptor::{Descriptor, FieldDescriptor, FieldRow, Form},
    numbers::Values,
    tile::Tile,
};

/// A copy of every Output, InOut and `State` of a launch.
///
/// ```
/// use vertex_runtime::{files::Outputs, prelude::*};
///
/// # #[vertex]
/// # struct ToFile { x: InOut<[f32]> }
/// # #[vertex]
/// # impl ToFile { fn compute(&self) { for i in 0..self.x.len() { self.x[i] *= 2.0; } } }
/// // `ToFile` doubles its one field, `x: InOut<[f32]>`.
/// let mut tile = Tile::default();
/// let launch = tile.bind(ToFile::binding().x([1.0, 2.5]))?;
/// tile.run(&launch)?;
/// # let folder = tempfile::tempdir()?;
/// # let folder = folder.path();
/// Outputs::of(&tile, &launch).write(folder.join("out.npz"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Outputs {
    descriptor: &'static Descriptor,
    fields: Vec<(&'static FieldDescriptor, Vec<Values>)>,
}

impl Outputs {
    /// Copies them from the tile that bound `launch`. What has never been written reads as zero.
    ///
    /// # Panics
    /// If another tile bound the launch, or one of those fields was given a buffer that has been freed.
    pub fn of(tile: &Tile, launch: &impl AsRef<Launch>) -> Self {
        let launch = launch.as_ref();
        let fields = launch.instance().descriptor().fields.iter().enumerate();
        let read = |position| launch.extents(position).into_iter().map(|extent| tile.read_or_zero(extent)).collect();
        let writable = fields.filter(|(_, field)| field.role.is_writable());
        Self {
            descriptor: launch.instance().descriptor(),
            fields: writable.map(|(position, field)| (field, read(position))).collect(),
        }
    }

    /// Each field in order, with its one vector or with its rows.
    pub fn iter(&self) -> impl Iterator<Item = (&'static FieldDescriptor, &[Values])> {
        self.fields.iter().map(|(field, rows)| (*field, &rows[..]))
    }

    /// Writes an .npz or a .safetensors file, whole or not at all, that [`Inputs`](super::Inputs) can read back.
    ///
    /// It replaces all that a file at `path` had. [`update`](Self::update) keeps the other arrays.
    ///
    /// # Errors
    /// If the extension is neither of those, or the file cannot be written.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let path = path.as_ref();
        let bytes = Format::of(path).and_then(|format| format.encode(&self.entries(), None));
        bytes.and_then(|bytes| disk::replace(path, &bytes)).map_err(FileError::writing(path))
    }

    /// Like [`write`](Self::write), for a file that exists and whose other arrays must be kept, such as an input.
    ///
    /// Every array of a field that is written is replaced, in either spelling and with all its rows.
    ///
    /// # Errors
    /// As for [`write`](Self::write), or if the file cannot be read.
    pub fn update(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let path = path.as_ref();
        let is_written = |(position, _): FieldIndex| self.descriptor.fields[position].role.is_writable();
        let keeps = |key: &str| !key::parse(self.descriptor, key).is_some_and(is_written);
        let bytes = Format::of(path)
            .and_then(|format| format.encode(&self.entries(), Some(Kept { file: &disk::read(path)?, keeps: &keeps })));
        bytes.and_then(|bytes| disk::replace(path, &bytes)).map_err(FileError::writing(path))
    }

    fn entries(&self) -> Vec<NamedArray<'_>> {
        let mut entries = Vec::new();
        for (field, rows) in self.iter() {
            if rows.is_empty() {
                let values = Cow::Owned(Values::from_bytes(field.element, Vec::new()));
                entries.push(NamedArray { key: field.name.to_owned(), shape: vec![0, 0], values });
            }
            entries.extend(rows.iter().enumerate().map(|(row, values)| NamedArray {
                key: FieldRow(field, row).to_string(),
                shape: if field.form == Form::Value { Vec::new() } else { vec![values.len()] },
                values: Cow::Borrowed(values),
            }));
        }
        entries
    }
}
