//! The Vision Transformer of Dosovitskiy and others (2020), as a graph of halves.

use std::{error::Error, fmt::Display};

use codelets::ops::{self, Normalisation};
use vertex_runtime::{
    graph::{Engine, Graph, Program, Tensor},
    numbers::Half,
};

use super::checkpoint::{Checkpoint, Config};

type Built<T = Tensor<Half>> = Result<T, Box<dyn Error>>;

/// Takes each channel from 0..=255 to -1..=1.
const PIXEL_RANGE: Normalisation = Normalisation { in_scale: 1.0, offsets: [127.5; 3], scales: [1.0 / 127.5; 3] };

pub struct Network {
    /// The picture, as rows of RGB pixels.
    pub pixels: Tensor<u8>,
    /// What the host must write once, before the first run.
    parameters: Vec<Parameter>,
    pub program: Program,
    pub logits: Tensor<Half>,
}

/// A variable, and the name of its values in the checkpoint.
struct Parameter {
    key: String,
    tensor: Tensor<Half>,
}

impl Network {
    /// Writes the weights to the tiles.
    pub fn load(&self, engine: &mut Engine, checkpoint: &Checkpoint) -> Built<()> {
        self.parameters
            .iter()
            .try_for_each(|Parameter { key, tensor }| Ok(engine.write(tensor, &checkpoint.read(key)?)?))
    }
}

pub fn build(graph: &mut Graph, checkpoint: &Checkpoint) -> Built<Network> {
    let (config, mut steps, mut parameters) = (&checkpoint.config, Vec::new(), Vec::new());
    let pixels = graph.variable("pixels", [config.image_size, config.image_size, 3]);
    let mut model = Module { graph, steps: &mut steps, parameters: &mut parameters, checkpoint, prefix: String::new() };

    let mut tokens = model.child("embedding", "vit.embeddings.", |embedding| embedding.embed(&pixels))?;
    for at in 0..config.num_hidden_layers {
        tokens =
            model.child(format!("layer {at}"), format!("vit.encoder.layer.{at}."), |layer| layer.encode(&tokens))?;
    }
    let class_token = model.norm("final norm", "vit.layernorm.", &tokens.slice(0..1))?;
    let logits = model.linear("classifier", "classifier.", &class_token, config.classes())?;

    graph.mark_all_transient();
    graph.keep(&logits);
    Ok(Network { pixels, parameters, program: Program::sequence(steps), logits })
}

/// A part of the network that is being added to the graph.
struct Module<'a> {
    graph: &'a mut Graph,
    steps: &'a mut Vec<Program>,
    parameters: &'a mut Vec<Parameter>,
    checkpoint: &'a Checkpoint,
    /// What the keys of its parameters start with in the checkpoint.
    prefix: String,
}

impl Module<'_> {
    /// A token for the class and one for each square patch of the picture, each with its position added.
    fn embed(&mut self, pixels: &Tensor<u8>) -> Built {
        let Config { image_size, patch_size: side, hidden_size: width, .. } = self.checkpoint.config;
        let (across, patch_len) = (image_size / side, 3 * side * side);
        let image = ops::normalise_image::<u8, Half>(self.graph, self.steps, pixels, PIXEL_RANGE)?;
        // A patch is ordered by channel, row and column, as the weights are. The fourth channel is only padding.
        let patches = image.slice_axis(2, 0..3).reshape([across, side, across, side, 3]).permute([0, 2, 4, 1, 3]);
        let patches = self.child("projection", "patch_embeddings.projection.", |projection| {
            let [weight, bias] = projection.weight_and_bias(&[width, 3, side, side])?;
            projection.affine(
                &patches.reshape([across * across, patch_len]),
                &weight.reshape([width, patch_len]),
                &bias,
            )
        })?;
        let class = self.parameter("cls_token", &[1, 1, width])?.index(0);
        let positions = self.parameter("position_embeddings", &[1, 1 + across * across, width])?.index(0);
        self.add(&Tensor::concat([&class, &patches], 0), &positions)
    }

    /// One layer: attention and then a perceptron, each of which adds to the tokens.
    fn encode(&mut self, tokens: &Tensor<Half>) -> Built {
        let normal = self.norm("first norm", "layernorm_before.", tokens)?;
        let update = self.child("attention", "attention.", |attention| attention.attend(&normal))?;
        let tokens = self.add(tokens, &update)?;

        let normal = self.norm("second norm", "layernorm_after.", &tokens)?;
        let wide = self.linear("mlp/up", "intermediate.dense.", &normal, self.checkpoint.config.intermediate_size)?;
        let wide = ops::gelu(self.graph, self.steps, &wide)?;
        let update = self.linear("mlp/down", "output.dense.", &wide, self.checkpoint.config.hidden_size)?;
        self.add(&tokens, &update)
    }

    fn attend(&mut self, tokens: &Tensor<Half>) -> Built {
        let Config { hidden_size: width, num_attention_heads: heads, .. } = self.checkpoint.config;
        let (count, head_width) = (tokens.shape()[0], width / heads);
        // The three projections read the same tokens, so they are one product.
        let mut project =
            |name| self.child(name, format!("attention.{name}."), |it| it.weight_and_bias(&[width, width]));
        let [query, key, value] = [project("query")?, project("key")?, project("value")?];
        let [weight, bias] = [0, 1].map(|at| Tensor::concat([&query[at], &key[at], &value[at]], 0));
        let projected = self.child("qkv", "", |qkv| qkv.affine(tokens, &weight, &bias))?;
        let projected = projected.reshape([count, 3, heads, head_width]).permute([1, 2, 0, 3]);
        let [queries, keys, values] = [0, 1, 2].map(|at| projected.index(at));

        let scale = self.graph.constant("scale", [], &[Half::from_f32(1.0 / (head_width as f32).sqrt())]);
        let queries = ops::multiply(self.graph, self.steps, &queries, &scale)?;
        let scores =
            self.graph.scope("scores", |graph| ops::matmul(graph, self.steps, &queries, &keys.permute([0, 2, 1])))?;
        let weights = ops::softmax(self.graph, self.steps, &scores, 2)?;
        let mixed = self.graph.scope("mix", |graph| ops::matmul(graph, self.steps, &weights, &values))?;
        self.linear("output", "output.dense.", &mixed.permute([1, 0, 2]).reshape([count, width]), width)
    }

    fn norm(&mut self, name: &str, key: &str, rows: &Tensor<Half>) -> Built {
        self.child(name, key, |norm| {
            let [scale, bias] = norm.weight_and_bias(&rows.shape()[1..])?;
            Ok(ops::layer_norm(norm.graph, norm.steps, rows, &scale, &bias)?)
        })
    }

    fn linear(&mut self, name: &str, key: &str, rows: &Tensor<Half>, outputs: usize) -> Built {
        self.child(name, key, |linear| {
            let [weight, bias] = linear.weight_and_bias(&[outputs, rows.shape()[1]])?;
            linear.affine(rows, &weight, &bias)
        })
    }

    /// `rows` times the transpose of `weight`, plus `bias`.
    fn affine(&mut self, rows: &Tensor<Half>, weight: &Tensor<Half>, bias: &Tensor<Half>) -> Built {
        let product = ops::matmul(self.graph, self.steps, rows, &weight.transpose())?;
        self.add(&product, bias)
    }

    fn add(&mut self, left: &Tensor<Half>, right: &Tensor<Half>) -> Built {
        Ok(ops::add(self.graph, self.steps, left, right)?)
    }

    /// Has `build` add a part of this one, which the profile calls `name` and the checkpoint calls `key`.
    fn child<R>(&mut self, name: impl Display, key: impl Display, build: impl FnOnce(&mut Module<'_>) -> R) -> R {
        let prefix = format!("{}{key}", self.prefix);
        let Self { graph, steps, parameters, checkpoint, .. } = self;
        graph.scope(name, |graph| build(&mut Module { graph, steps, parameters, checkpoint, prefix }))
    }

    /// Its weight, which has `shape`, and its bias, which has an element for each row of that.
    fn weight_and_bias(&mut self, shape: &[usize]) -> Built<[Tensor<Half>; 2]> {
        Ok([self.parameter("weight", shape)?, self.parameter("bias", &shape[..1])?])
    }

    fn parameter(&mut self, name: &str, shape: &[usize]) -> Built {
        let key = format!("{}{name}", self.prefix);
        self.checkpoint.expect(&key, shape)?;
        let tensor = self.graph.variable(name, shape);
        self.parameters.push(Parameter { key, tensor: tensor.clone() });
        Ok(tensor)
    }
}
