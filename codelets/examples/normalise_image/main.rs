//! Normalises a PNG or JPEG with ImageNet's statistics, and holds the result against the same sums in float.

#[path = "../driver/mod.rs"]
mod driver;

use std::process::ExitCode;

use clap::Parser;
use codelets::ops::{self, Normalisation};
use driver::{Driver, Outcome};
use vertex_runtime::{
    graph::{Graph, Program},
    numbers::Half,
};

#[derive(Parser)]
struct Arguments {
    /// The picture.
    image: std::path::PathBuf,
    #[command(flatten)]
    driver: Driver,
}

fn main() -> ExitCode {
    driver::exit(run(Arguments::parse()))
}

const IMAGENET: Normalisation = Normalisation {
    in_scale: 1.0 / 255.0,
    offsets: [0.485, 0.456, 0.406],
    scales: [1.0 / 0.229, 1.0 / 0.224, 1.0 / 0.225],
};
/// What rounding each step to half can add up to.
const TOLERANCE: f32 = 0.01;

fn run(Arguments { image, driver }: Arguments) -> Outcome {
    let picture = driver::read_picture(&image)?;
    let (mut graph, mut steps) = (Graph::default(), Vec::new());
    let pixels = graph.variable::<u8>("image", [picture.height() as usize, picture.width() as usize, 3]);
    let output = ops::normalise_image::<u8, Half>(&mut graph, &mut steps, &pixels, IMAGENET)?;
    let mut engine = driver.compile(graph, Program::sequence(steps))?;
    engine.write(&pixels, picture.as_raw())?;
    driver.run(&mut engine)?;

    let (Normalisation { in_scale, offsets, scales }, mut sums) = (IMAGENET, [0.0; 3]);
    for (number, (given, made)) in picture.pixels().zip(engine.read(&output)?.chunks(4)).enumerate() {
        let error = |at: usize| made[at].to_f32() - (f32::from(given[at]) * in_scale - offsets[at]) * scales[at];
        if !(0..3).all(|channel| error(channel).abs() <= TOLERANCE) || made[3].to_f32() != 0.0 {
            return Err(format!("pixel {number} is wrong: {given:?} became {made:?}").into());
        }
        sums.iter_mut().zip(made).for_each(|(sum, channel)| *sum += f64::from(channel.to_f32()));
    }
    let means = sums.map(|sum| sum / (output.len() / 4) as f64);
    driver::say(format_args!("output {:?}, with channel means {means:.4?}", output.shape()))
}
