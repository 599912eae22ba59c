//! Classifies a photograph with a Vision Transformer, in half precision on the tiles of one chip.

mod checkpoint;
#[path = "../driver/mod.rs"]
mod driver;
mod model;

use std::{path::PathBuf, process::ExitCode};

use checkpoint::Checkpoint;
use clap::Parser;
use driver::{Driver, Outcome};
use image::imageops::{FilterType, resize};
use vertex_runtime::graph::Graph;

/// Prints the five likeliest classes of a photograph, as `INDEX LOGIT LABEL`.
#[derive(Parser)]
struct Arguments {
    /// A folder with the config.json and model.safetensors of a ViT classifier, such as google/vit-base-patch16-224.
    #[arg(long, value_name = "DIR")]
    model: PathBuf,
    /// A PNG or JPEG. It is resized unless it has the model's size.
    image: PathBuf,
    #[command(flatten)]
    driver: Driver,
}

fn main() -> ExitCode {
    driver::exit(run(Arguments::parse()))
}

fn run(Arguments { model, image, driver }: Arguments) -> Outcome {
    let (checkpoint, picture) = (Checkpoint::open(&model)?, driver::read_picture(&image)?);
    let mut graph = Graph::default();
    let network = model::build(&mut graph, &checkpoint)?;
    let mut engine = driver.compile(graph, network.program.clone())?;
    network.load(&mut engine, &checkpoint)?;
    let side = checkpoint.config.image_size as u32;
    engine.write(&network.pixels, resize(&picture, side, side, FilterType::Triangle).as_raw())?;
    let elapsed = driver.run(&mut engine)?;
    driver::say(format_args!("the run took {:.3} s on the host", elapsed.as_secs_f64()))?;

    let mut classes = Vec::from_iter(engine.read(&network.logits)?.into_iter().map(|logit| logit.to_f32()).enumerate());
    classes.sort_by(|a, b| b.1.total_cmp(&a.1));
    classes.iter().take(5).try_for_each(|&(class, logit)| {
        driver::say(format_args!("{class} {logit:.4} {}", checkpoint.config.label(class)))
    })
}
