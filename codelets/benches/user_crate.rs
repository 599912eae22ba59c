//! What a user's crate costs, with no settings of ours: building many instantiations, looking one up, and a sweep.

use std::{fs, path::Path, process::Command, time::Instant};

/// A small vertex with `INSTANCES` for its last parameter, and a program that times the runtime.
const SOURCE: &str = r#"
use std::{hint::black_box, time::Instant};
use vertex_runtime::{prelude::*, registry, sweep::sweep};

#[vertex(instances([f32, Half], INSTANCES))]
pub struct Shift<T: Float, const BY: u32> {
    x: Input<[T]>,
    #[edge(layout = OnePtr, align = 4, len = x.len())]
    y: Output<[T]>,
}

#[vertex]
impl<T: Float, const BY: u32> Shift<T, BY> {
    fn compute(&self, team: Team) {
        team.split(self.x.len()).each(|i| self.y[i] = (self.x[i].widen() + BY as f32).narrow());
    }
}

fn main() {
    let start = Instant::now();
    registry::find("Shift<half,0>").unwrap();
    let (first, start) = (start.elapsed(), Instant::now());
    (0..1000).for_each(|_| drop(black_box(registry::find(black_box("Shift<half,0>")))));
    let (later, start) = (start.elapsed() / 1000, Instant::now());
    sweep("Shift<half,0>").unwrap();
    println!("first look-up {first:.0?}, later ones {later:.0?}, a sweep of one {:.1?}", start.elapsed());
}
"#;

/// Runs cargo in `folder`, and gives the seconds that it took and what it printed.
fn cargo(folder: &Path, arguments: &[&str]) -> (f64, String) {
    let start = Instant::now();
    let output = Command::new(env!("CARGO"))
        .current_dir(folder)
        .env_remove("CARGO_TARGET_DIR")
        .args(arguments)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

fn main() -> std::io::Result<()> {
    let (folder, workspace) =
        (Path::new(env!("CARGO_TARGET_TMPDIR")).join("user"), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    let runtime =
        format!("vertex-runtime = {{ path = {:?}, default-features = false }}", workspace.join("vertex-runtime"));
    fs::create_dir_all(folder.join("src"))?;
    fs::write(
        folder.join("Cargo.toml"),
        format!("[package]\nname = 'user'\nedition = '2024'\n[workspace]\n[dependencies]\n{runtime}\n"),
    )?;
    fs::copy(workspace.join("Cargo.lock"), folder.join("Cargo.lock"))?;
    for count in [2, 100, 1000] {
        let instances = format!("{:?}", (0..count / 2).collect::<Vec<_>>());
        fs::write(folder.join("src/main.rs"), SOURCE.replace("INSTANCES", &instances))?;
        let (check, release) = (cargo(&folder, &["check"]).0, cargo(&folder, &["build", "--release"]).0);
        if count == 2 {
            println!("dev profile: {}", cargo(&folder, &["run"]).1);
        } else {
            let (each, runtime) = (release / f64::from(count), cargo(&folder, &["run", "--release"]).1);
            println!(
                "{count} instantiations: check {check:.1} s, release {release:.1} s ({each:.3} s each); {runtime}"
            );
        }
    }
    Ok(())
}
