//! Vertices that do nothing, so that their results show what was read.

use std::{error::Error, fs, path::PathBuf};

use tempfile::TempDir;
use vertex_runtime::{
    files::{Inputs, Outputs},
    numbers::Precision,
    prelude::*,
    registry,
};

macro_rules! idle {
    ($($name:ident),*) => {$(
        #[vertex]
        impl $name {
            fn compute(&self) {}
        }
    )*};
}

#[vertex(instances([bool, u8, i8, u16, i16, u32, i32, u64, i64, Quarter, Half, f32]))]
struct Flat<T: Element> {
    data: InOut<[T]>,
}

#[vertex]
impl<T: Element> Flat<T> {
    fn compute(&self) {}
}

#[vertex]
struct Nested {
    my_rows: Rows<InOut<[f32]>>,
}

#[vertex]
struct Singles {
    singles: Rows<InOut<f32>>,
}

#[vertex]
struct Scalars {
    count: State<u16>,
    gain: State<Half>,
}

#[vertex]
struct TwoFormats {
    left: InOut<[Quarter]>,
    right: Rows<InOut<[Quarter]>>,
    left_metadata: Input<u8>,
    meta_right: Input<[u8]>,
}

#[vertex]
struct OneFormat {
    data: InOut<[Quarter]>,
    metadata: u8,
}

idle!(Nested, Singles, Scalars, TwoFormats, OneFormat);

/// One use of the readers, with a folder for its files.
pub struct Probe {
    inputs: Result<Inputs, Box<dyn Error>>,
    precision: Precision,
    folder: TempDir,
}

pub fn probe(name: &str) -> Probe {
    let inputs = Ok(Inputs::new(registry::find(name).unwrap()));
    Probe { inputs, precision: Precision::Exact, folder: TempDir::new().unwrap() }
}

impl Probe {
    fn save(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let path = self.folder.path().join(name);
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn path(self, path: PathBuf) -> Self {
        Self { inputs: self.inputs.and_then(|inputs| Ok(inputs.read(path)?)), ..self }
    }

    pub fn file(self, name: &str, bytes: &[u8]) -> Self {
        let path = self.save(name, bytes);
        self.path(path)
    }

    pub fn npz(self, arrays: &[(&str, Vec<u8>)]) -> Self {
        self.file("in.npz", &crate::saved::npz(arrays))
    }

    pub fn set(self, assignment: &str) -> Self {
        Self { inputs: self.inputs.and_then(|inputs| Ok(inputs.set(assignment)?)), ..self }
    }

    pub fn npy(self, key: &str, bytes: &[u8]) -> Self {
        let path = self.save("an array.npy", bytes);
        self.set(&format!("{key}=@{}", path.display()))
    }

    pub fn rounded(self) -> Self {
        Self { precision: Precision::Rounded, ..self }
    }

    pub fn outputs(self) -> Result<Outputs, Box<dyn Error>> {
        let mut tile = Tile::default();
        let launch = tile.bind(self.inputs?.binding(self.precision))?;
        Ok(Outputs::of(&tile, &launch))
    }

    /// Every row of every field.
    #[track_caller]
    pub fn rows(self) -> Vec<Vec<f64>> {
        let outputs = self.outputs().unwrap();
        let rows = outputs.iter().flat_map(|(_, rows)| rows);
        rows.map(|row| row.iter().map(|value| value.to_f64()).collect()).collect()
    }

    #[track_caller]
    pub fn refuses(self, causes: &[&str]) {
        let message = self.outputs().expect_err("it should be refused").to_string();
        assert!(causes.iter().all(|cause| message.contains(cause)), "{causes:?} should all be in: {message}");
    }
}
