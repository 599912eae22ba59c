//! A model's folder, as Hugging Face lays it out: its configuration, and its weights by name.

use std::{
    collections::BTreeMap,
    error::Error,
    fmt::Display,
    fs::{self, File},
    io::{Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

use half::{bf16, f16, slice::HalfFloatSliceExt};
use safetensors::{
    Dtype,
    tensor::{Metadata, TensorInfo},
};
use serde::Deserialize;
use vertex_runtime::numbers::Half;

/// What `config.json` says of a ViT classifier.
#[derive(Deserialize)]
pub struct Config {
    pub image_size: usize,
    pub patch_size: usize,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_attention_heads: usize,
    pub num_hidden_layers: usize,
    hidden_act: String,
    id2label: BTreeMap<usize, String>,
}

impl Config {
    fn parse(text: &str) -> Result<Self, Box<dyn Error>> {
        let json: serde_json::Value = serde_json::from_str(text)?;
        if json["model_type"] != "vit" {
            return Err(format!("`model_type` is {}, and only \"vit\" is supported", json["model_type"]).into());
        }
        let config: Self = serde_json::from_value(json)?;
        let divides = |part: usize, whole: usize| whole > 0 && whole.is_multiple_of(part);
        let demands = [
            (config.hidden_act == "gelu", "`hidden_act` must be \"gelu\""),
            (divides(config.patch_size, config.image_size), "`patch_size` must divide `image_size`"),
            (config.image_size <= 4096, "`image_size` must be at most 4096"),
            (
                divides(config.num_attention_heads, config.hidden_size),
                "`num_attention_heads` must divide `hidden_size`",
            ),
            (!config.id2label.is_empty(), "`id2label` must name the classes"),
        ];
        demands.into_iter().find(|(holds, _)| !holds).map_or(Ok(config), |(_, demand)| Err(demand.into()))
    }

    pub fn classes(&self) -> usize {
        self.id2label.len()
    }

    /// The name of a class, on one line.
    pub fn label(&self, class: usize) -> String {
        self.id2label.get(&class).map_or("unnamed".to_owned(), |label| label.replace(char::is_control, " "))
    }
}

/// The weights stay in their file until they are asked for, so that they are never all in memory twice.
pub struct Checkpoint {
    pub config: Config,
    path: PathBuf,
    file: File,
    tensors: Metadata,
    /// Where in the file the tensors' offsets count from.
    data_start: u64,
}

impl Checkpoint {
    pub fn open(folder: &Path) -> Result<Self, String> {
        let (config_path, path) = (folder.join("config.json"), folder.join("model.safetensors"));
        let unreadable = |path: &Path, why| {
            in_file(path, format_args!("{why}; a model is a folder with config.json and model.safetensors"))
        };
        let text = fs::read_to_string(&config_path).map_err(|why| unreadable(&config_path, why))?;
        let config = Config::parse(&text).map_err(|why| in_file(&config_path, why))?;
        let file = File::open(&path).map_err(|why| unreadable(&path, why))?;
        let (tensors, data_start) =
            read_header(&file).map_err(|why| in_file(&path, format_args!("not a whole safetensors file: {why}")))?;
        Ok(Self { config, path, file, tensors, data_start })
    }

    /// Refuses the model unless it has a tensor `key` of this shape.
    pub fn expect(&self, key: &str, shape: &[usize]) -> Result<(), String> {
        match &self.tensor(key)?.shape {
            found if found == shape => Ok(()),
            found => Err(in_file(
                &self.path,
                format_args!("`{key}` has shape {found:?}, but the configuration needs {shape:?}"),
            )),
        }
    }

    /// The elements of the tensor `key`, rounded to half.
    pub fn read(&self, key: &str) -> Result<Vec<Half>, String> {
        let &TensorInfo { dtype, data_offsets: (start, end), .. } = self.tensor(key)?;
        let (mut file, mut bytes) = (&self.file, vec![0; end - start]);
        let read = file.seek(SeekFrom::Start(self.data_start + start as u64)).and_then(|_| file.read_exact(&mut bytes));
        read.map_err(|why| in_file(&self.path, why))?;
        let floats: Vec<f32> = match dtype {
            Dtype::F32 => bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect(),
            Dtype::F16 => bytes.as_chunks().0.iter().map(|&bytes| f16::from_le_bytes(bytes).to_f32()).collect(),
            Dtype::BF16 => bytes.as_chunks().0.iter().map(|&bytes| bf16::from_le_bytes(bytes).to_f32()).collect(),
            _ => return Err(in_file(&self.path, format_args!("`{key}` is {dtype}, and must be F32, F16 or BF16"))),
        };
        let mut halves = vec![f16::ZERO; floats.len()];
        halves.convert_from_f32_slice(&floats);
        Ok(halves.into_iter().map(|half| Half::from_bits(half.to_bits())).collect())
    }

    fn tensor(&self, key: &str) -> Result<&TensorInfo, String> {
        let missing = || in_file(&self.path, format_args!("there is no tensor `{key}`, which a ViT classifier has"));
        self.tensors.info(key).ok_or_else(missing)
    }
}

/// A safetensors file starts with the length of a JSON header, and its data follows that header.
fn read_header(mut file: &File) -> Result<(Metadata, u64), Box<dyn Error>> {
    let mut length = [0; 8];
    file.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let tensors: Metadata = serde_json::from_reader(std::io::BufReader::new(file.take(length)))?;
    let (start, size) = (length.saturating_add(8), file.metadata()?.len());
    match start.saturating_add(tensors.data_len() as u64) {
        needed if needed == size => Ok((tensors, start)),
        needed => Err(format!("it has {size} bytes, and its header describes {needed}").into()),
    }
}

fn in_file(path: &Path, why: impl Display) -> String {
    format!("{}: {why}", path.display())
}
