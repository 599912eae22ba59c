//! Simulates a driven flow in a closed box by the D2Q9 lattice Boltzmann method.

#[path = "../driver/mod.rs"]
mod driver;
mod program;
mod vertices;

use std::process::ExitCode;

use clap::Parser;
use driver::{Driver, Outcome};
use image::{ImageFormat, Rgb, RgbImage};
use program::Lattice;
use vertex_runtime::graph::Graph;

#[derive(Parser)]
struct Arguments {
    /// The side of the grid, walls included.
    #[arg(long, default_value_t = 128, value_parser = clap::value_parser!(u16).range(3..))]
    size: u16,
    /// How many time steps to take.
    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..))]
    steps: u32,
    /// Draw the speed of the final flow here.
    #[arg(long, value_name = "FILE.png")]
    image: Option<std::path::PathBuf>,
    #[command(flatten)]
    driver: Driver,
}

fn main() -> ExitCode {
    driver::exit(run(Arguments::parse()))
}

fn run(Arguments { size, steps, image, driver }: Arguments) -> Outcome {
    let mut graph = Graph::default();
    let (program, lattice) = Lattice::new(&mut graph, size.into(), steps.into());
    let mut engine = driver.compile(graph, program)?;
    lattice.start(&mut engine)?;
    driver.run(&mut engine)?;
    driver::say(format_args!("mean speed at step {}: {:.6e}", steps - 1, lattice.mean_speed(&engine)?))?;
    if let Some(path) = image {
        let picture = draw(&lattice.cells(&engine)?, size.into());
        picture.save_with_format(&path, ImageFormat::Png).map_err(|why| format!("{}: {why}", path.display()))?;
    }
    Ok(())
}

/// Black where the fluid is still, through red and yellow to white where it is fastest. The first row is the lowest.
fn draw(cells: &[[f32; 9]], size: u32) -> RgbImage {
    let speed = |x: u32, y: u32| {
        let f = cells[(y * size + x) as usize];
        let (east, north) = (f[1] + f[5] + f[8] - f[3] - f[6] - f[7], f[2] + f[5] + f[6] - f[4] - f[7] - f[8]);
        let is_fluid = [x, y].iter().all(|at| (1..size - 1).contains(at));
        if is_fluid { east.hypot(north) / f.iter().sum::<f32>() } else { 0.0 }
    };
    let fastest = (0..size * size).map(|cell| speed(cell % size, cell / size)).fold(f32::MIN_POSITIVE, f32::max);
    RgbImage::from_fn(size, size, |x, y| {
        let heat = 3.0 * (speed(x, size - 1 - y) / fastest).sqrt();
        Rgb([0.0, 1.0, 2.0].map(|threshold| (255.0 * (heat - threshold)) as u8))
    })
}
