//! The `classify` example, on a tiny model that is made here, against the same model in `f64`.

#[path = "../../examples/classify/checkpoint.rs"]
mod checkpoint;
#[path = "../../examples/classify/model.rs"]
mod model;

use std::{collections::BTreeMap, f64::consts::FRAC_1_SQRT_2, fs, path::Path};

use checkpoint::Checkpoint;
use safetensors::{Dtype, tensor::TensorView};
use serde_json::{Value, json};
use tempfile::TempDir;
use vertex_runtime::{graph::Graph, prelude::*};

const IMAGE: usize = 8;
const PATCH: usize = 4;
const WIDTH: usize = 16;
const HIDDEN: usize = 24;
const HEADS: usize = 2;
const LAYERS: usize = 2;
const CLASSES: usize = 7;
const TOKENS: usize = 1 + (IMAGE / PATCH).pow(2);

type Matrix = Vec<Vec<f64>>;

/// The shape and the values of each tensor.
struct Weights(BTreeMap<String, (Vec<usize>, Vec<f32>)>);

impl Weights {
    fn new() -> Self {
        let mut shapes = vec![
            ("vit.embeddings.cls_token".to_owned(), vec![1, 1, WIDTH]),
            ("vit.embeddings.position_embeddings".to_owned(), vec![1, TOKENS, WIDTH]),
        ];
        let mut add = |key: String, shape: &[usize]| {
            shapes.extend([(format!("{key}.weight"), shape.to_vec()), (format!("{key}.bias"), shape[..1].to_vec())]);
        };
        add("vit.embeddings.patch_embeddings.projection".to_owned(), &[WIDTH, 3, PATCH, PATCH]);
        add("vit.layernorm".to_owned(), &[WIDTH]);
        add("classifier".to_owned(), &[CLASSES, WIDTH]);
        for layer in 0..LAYERS {
            let mut add = |part: &str, shape: &[usize]| add(format!("vit.encoder.layer.{layer}.{part}"), shape);
            for part in ["attention.query", "attention.key", "attention.value", "output.dense"] {
                add(&format!("attention.{part}"), &[WIDTH, WIDTH]);
            }
            add("layernorm_before", &[WIDTH]);
            add("layernorm_after", &[WIDTH]);
            add("intermediate.dense", &[HIDDEN, WIDTH]);
            add("output.dense", &[WIDTH, HIDDEN]);
        }
        let mut noise =
            (1_u32..).map(|at| (at.wrapping_mul(at).wrapping_mul(2_654_435_761) >> 24) as f32 / 256.0 - 0.5);
        let tensors = shapes.into_iter().map(|(key, shape)| {
            let offset = f32::from(key.contains("layernorm") && key.ends_with("weight"));
            let values = noise.by_ref().take(shape.iter().product()).map(|value| value + offset).collect();
            (key, (shape, values))
        });
        Self(tensors.collect())
    }

    fn save(&self, folder: &Path, config: &Value) {
        let bytes = Vec::from_iter(
            self.0.values().map(|(_, values)| Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes()))),
        );
        let views = self
            .0
            .iter()
            .zip(&bytes)
            .map(|((key, (shape, _)), bytes)| (key, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap()));
        fs::write(folder.join("model.safetensors"), safetensors::serialize(views, None).unwrap()).unwrap();
        fs::write(folder.join("config.json"), config.to_string()).unwrap();
    }

    fn get(&self, part: &str, name: &str) -> Vec<f64> {
        self.0[&format!("{part}.{name}")].1.iter().map(|&value| value.into()).collect()
    }

    fn linear(&self, key: &str, rows: &[Vec<f64>]) -> Matrix {
        let (weight, bias) = (self.get(key, "weight"), self.get(key, "bias"));
        let apply =
            |row: &Vec<f64>| weight.chunks(row.len()).zip(&bias).map(|(line, bias)| dot(line, row) + bias).collect();
        rows.iter().map(apply).collect()
    }

    fn norm(&self, key: &str, rows: &[Vec<f64>]) -> Matrix {
        let (scale, bias) = (self.get(key, "weight"), self.get(key, "bias"));
        let normalise = |row: &Vec<f64>| {
            let centred = Vec::from_iter(row.iter().map(|value| value - row.iter().sum::<f64>() / WIDTH as f64));
            let deviation = (dot(&centred, &centred) / WIDTH as f64).sqrt();
            (0..WIDTH).map(|at| centred[at] / deviation * scale[at] + bias[at]).collect()
        };
        rows.iter().map(normalise).collect()
    }

    fn attend(&self, key: &str, rows: &[Vec<f64>]) -> Matrix {
        let [queries, keys, values] =
            ["query", "key", "value"].map(|name| self.linear(&format!("{key}.attention.{name}"), rows));
        let mix = |query: &[f64], column: usize| {
            let each = WIDTH / HEADS;
            let head = column / each * each..(column / each + 1) * each;
            let weight = |key: &Vec<f64>| (dot(&query[head.clone()], &key[head.clone()]) / (each as f64).sqrt()).exp();
            let weighted = keys.iter().zip(&values).map(|(key, value)| weight(key) * value[column]);
            weighted.sum::<f64>() / keys.iter().map(weight).sum::<f64>()
        };
        let mixed = Vec::from_iter(queries.iter().map(|query| (0..WIDTH).map(|column| mix(query, column)).collect()));
        self.linear(&format!("{key}.output.dense"), &mixed)
    }

    fn logits(&self, pixels: &[u8]) -> Vec<f64> {
        let patch = |patch: usize| {
            let (top, left) = (patch / (IMAGE / PATCH) * PATCH, patch % (IMAGE / PATCH) * PATCH);
            let pixel =
                |at: usize| pixels[((top + at / PATCH % PATCH) * IMAGE + left + at % PATCH) * 3 + at / PATCH / PATCH];
            (0..3 * PATCH * PATCH).map(|at| f64::from(pixel(at)) / 127.5 - 1.0).collect()
        };
        let mut tokens =
            self.linear("vit.embeddings.patch_embeddings.projection", &Vec::from_iter((0..TOKENS - 1).map(patch)));
        tokens.insert(0, self.get("vit.embeddings", "cls_token"));
        add_to(&mut tokens, self.get("vit.embeddings", "position_embeddings"));
        for layer in 0..LAYERS {
            let key = |part: &str| format!("vit.encoder.layer.{layer}.{part}");
            let update = self.attend(&key("attention"), &self.norm(&key("layernorm_before"), &tokens));
            add_to(&mut tokens, update.concat());
            let mut wide = self.linear(&key("intermediate.dense"), &self.norm(&key("layernorm_after"), &tokens));
            wide.iter_mut()
                .flatten()
                .for_each(|x| *x *= 0.5 + 0.5 * f64::from(Float::erf((*x * FRAC_1_SQRT_2) as f32)));
            add_to(&mut tokens, self.linear(&key("output.dense"), &wide).concat());
        }
        self.linear("classifier", &self.norm("vit.layernorm", &tokens[..1])).concat()
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_to(rows: &mut Matrix, values: Vec<f64>) {
    rows.iter_mut().flatten().zip(values).for_each(|(sum, value)| *sum += value);
}

fn config() -> Value {
    let labels = BTreeMap::from_iter((0..CLASSES).map(|class| (class, format!("class\n{class}"))));
    json!({
        "model_type": "vit", "hidden_act": "gelu", "image_size": IMAGE, "patch_size": PATCH, "hidden_size": WIDTH,
        "intermediate_size": HIDDEN, "num_attention_heads": HEADS, "num_hidden_layers": LAYERS, "id2label": labels,
    })
}

#[test]
fn a_tiny_transformer_matches_f64_with_the_same_bits_in_both_modes() {
    let (weights, folder) = (Weights::new(), TempDir::new().unwrap());
    weights.save(folder.path(), &config());
    let checkpoint = Checkpoint::open(folder.path()).unwrap();
    let pixels = Vec::from_iter((0..3 * IMAGE * IMAGE).map(|at| (at * at % 251) as u8));
    let [checked, fast] = [Mode::Checked, Mode::Fast].map(|mode| {
        let mut graph = Graph::default();
        let network = model::build(&mut graph, &checkpoint).unwrap();
        let mut engine = graph.compile(network.program.clone(), mode).unwrap();
        network.load(&mut engine, &checkpoint).unwrap();
        engine.write(&network.pixels, &pixels).unwrap();
        let report = engine.run().unwrap();
        assert!(report.warnings.is_empty() && report.cycles.is_some(), "{report:?}");
        engine.read(&network.logits).unwrap()
    });
    assert_eq!((checked.len(), &checked), (CLASSES, &fast));
    for (logit, expected) in checked.iter().zip(weights.logits(&pixels)) {
        assert!((f64::from(logit.to_f32()) - expected).abs() < 0.02, "{logit} is not {expected}");
    }
    assert_eq!(checkpoint.config.label(3), "class 3");
}

#[test]
fn a_wrong_folder_or_model_is_refused_by_name() {
    let (weights, folder) = (Weights::new(), TempDir::new().unwrap());
    let refused = |reason: &str| {
        let built =
            Checkpoint::open(folder.path()).map_err(Into::into).and_then(|it| model::build(&mut Graph::default(), &it));
        let error = built.err().expect(reason).to_string();
        assert!(error.contains(reason), "{error}");
    };
    refused("config.json: ");
    for (field, value, reason) in [
        ("model_type", json!("bert"), "`model_type` is \"bert\""),
        ("hidden_act", json!("relu"), "`hidden_act` must be"),
        ("patch_size", json!(0), "`patch_size` must divide"),
        ("num_attention_heads", json!(3), "`num_attention_heads` must divide"),
        ("num_hidden_layers", json!(1_000_000), "there is no tensor `vit.encoder.layer.2."),
        ("intermediate_size", json!(8), "has shape [24, 16], but the configuration needs [8, 16]"),
    ] {
        let mut config = config();
        config[field] = value;
        weights.save(folder.path(), &config);
        refused(reason);
    }
    weights.save(folder.path(), &config());
    let file = folder.path().join("model.safetensors");
    fs::write(&file, &fs::read(&file).unwrap()[..9000]).unwrap();
    refused("not a whole safetensors file: it has 9000 bytes");
    fs::remove_file(file).unwrap();
    refused("model.safetensors: ");
}
