//! Where the results of a run go, decided before it starts so that a long run does not fail at its end.

use std::{fs, io, path::Path};

use super::{
    error::{FileError, invalid},
    format::Format,
    inputs::Inputs,
    outputs::Outputs,
};

/// An output file whose name has a format, and whose folder exists.
pub(crate) struct Destination<'a> {
    path: &'a Path,
    /// Whether it is also an input, by any name, and so must keep its other arrays.
    is_input: bool,
}

impl<'a> Destination<'a> {
    /// Refuses `path` if it cannot be written, or if writing it would destroy one of the files of `inputs`.
    pub fn new(path: &'a Path, inputs: &Inputs) -> Result<Self, FileError> {
        Self::check(path, inputs).map_err(FileError::writing(path))
    }

    fn check(path: &'a Path, inputs: &Inputs) -> io::Result<Self> {
        let (format, mut is_input) = (Format::of(path)?, false);
        std::path::absolute(path)?.parent().map(fs::metadata).transpose()?;
        // Comparing two files opens them, which for a pipe could wait for ever.
        for (input, its_format) in inputs.files.iter().filter(|(input, _)| input.is_file() && path.is_file()) {
            if same_file::is_same_file(input, path)? {
                if *its_format != Some(format) {
                    let input = input.display();
                    return Err(invalid(format!(
                        "it is the input {input}, which has another format and would be lost"
                    )));
                }
                is_input = true;
            }
        }
        Ok(Self { path, is_input })
    }

    pub fn write(&self, outputs: &Outputs) -> Result<(), FileError> {
        if self.is_input { outputs.update(self.path) } else { outputs.write(self.path) }
    }
}
