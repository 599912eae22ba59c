//! Builds the C++ twins with clang, and runs them. `cpp/stand_in/driver.hpp` describes what passes to and fro.

use std::{
    env,
    fmt::Write as _,
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use tempfile::TempDir;
use vertex_runtime::{cpp, lanes::InstructionSet, numbers::Values, prelude::*, registry};

use crate::{
    Fallible,
    cases::contents,
    timing::{BATCH, Measurement, TOTAL},
};

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/plain_loops/cpp");
const FLAGS: [&str; 4] = ["-std=c++17", "-O3", "-ffp-contract=off", "-fexcess-precision=16"];
/// ThreadSanitizer does not see an access that is wider than 16 bytes, or AVX-512's gathers and scatters.
pub const THREAD_SANITIZER: &[&str] = &["-fsanitize=thread", "-mprefer-vector-width=128", "-mno-avx512f"];

/// A program that measures the twins of some cases.
pub struct Twins<'a> {
    cases: &'a [Binding],
    folder: TempDir,
}

impl<'a> Twins<'a> {
    /// Compiles for `instruction_set`, or for all that this host has.
    pub fn build(cases: &'a [Binding], instruction_set: Option<InstructionSet>, flags: &[&str]) -> Fallible<Self> {
        let twins = Self { cases, folder: TempDir::new()? };
        let main = twins.folder.path().join("main.cpp");
        fs::write(&main, main_source(cases)?)?;
        let compiler = env::var("CXX").unwrap_or_else(|_| "clang++".to_owned());
        let mut command = Command::new(&compiler);
        command.args(FLAGS).args(architecture(instruction_set)).args(flags);
        command.arg("-I").arg(SOURCES).arg("-I").arg(Path::new(SOURCES).join("stand_in"));
        let status = command.arg(main).arg("-o").arg(twins.program()).status();
        let status = status.map_err(|error| format!("cannot run `{compiler}`: {error}; set CXX to a clang++"))?;
        if status.success() { Ok(twins) } else { Err(format!("`{compiler}` could not build the twins").into()) }
    }

    fn program(&self) -> PathBuf {
        self.folder.path().join("twins")
    }

    /// One measurement for each case.
    pub fn measure(&self) -> Fallible<Vec<Measurement>> {
        let inputs = self.cases.iter().map(bound_contents).collect::<Result<Vec<_>, _>>()?;
        let input = self.folder.path().join("input");
        fs::write(&input, encode(&inputs))?;
        let output = Command::new(self.program()).stdin(File::open(input)?).stderr(Stdio::inherit()).output()?;
        if !output.status.success() {
            return Err(format!("the twins ended with {}", output.status).into());
        }
        let mut results = output.stdout.as_slice();
        inputs.into_iter().map(|contents| decode(contents, &mut results)).collect()
    }
}

fn architecture(instruction_set: Option<InstructionSet>) -> Option<&'static str> {
    match instruction_set.map(|set| set.to_string()).as_deref() {
        None => Some("-march=native"),
        Some("avx512") => Some("-march=x86-64-v4"),
        Some("avx2") => Some("-march=x86-64-v3"),
        Some(_) => None,
    }
}

fn files() -> Fallible<Vec<PathBuf>> {
    let mut files = fs::read_dir(SOURCES)?.map(|entry| Ok(entry?.path())).collect::<Fallible<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "cpp"));
    files.sort();
    Ok(files)
}

/// The same cases, with their twins as the emulator's bodies.
pub fn load(cases: &[Binding]) -> Fallible<Vec<Binding>> {
    cpp::load(&files()?.into_iter().fold(cpp::Sources::default(), cpp::Sources::file))?;
    cases.iter().map(|case| Ok(case.clone().with_body(registry::find(&case.instance().name())?))).collect()
}

fn main_source(cases: &[Binding]) -> Fallible<String> {
    let mut source = String::from("#include <driver.hpp>\n");
    for file in files()? {
        writeln!(source, "#include <{}>", file.display())?;
    }
    source += "int main() {\n";
    let [batch, total] = [BATCH, TOTAL].map(|duration| duration.as_secs_f64());
    for case in cases {
        let (name, fields) = (case.instance().name(), case.instance().descriptor().fields.len());
        writeln!(source, "  driver::measure<{name}>(std::make_index_sequence<{fields}>(), {batch}, {total});")?;
    }
    Ok(source + "}\n")
}

/// What the fields hold before the first launch.
fn bound_contents(binding: &Binding) -> Result<Vec<Vec<Values>>, Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(binding.clone())?;
    Ok(contents(&tile, &launch))
}

fn encode(cases: &[Vec<Vec<Values>>]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for rows in cases.iter().flatten() {
        bytes.extend((rows.len() as u32).to_ne_bytes());
        for row in rows {
            bytes.extend((row.bytes().len() as u32).to_ne_bytes());
            bytes.extend(row.bytes());
        }
    }
    bytes
}

/// Replaces each row of `contents` with as many bytes of `results`, and then reads the time.
fn decode(mut contents: Vec<Vec<Values>>, results: &mut impl Read) -> Fallible<Measurement> {
    for row in contents.iter_mut().flatten() {
        let mut bytes = vec![0; row.bytes().len()];
        results.read_exact(&mut bytes)?;
        *row = Values::from_bytes(row.element(), bytes);
    }
    let mut seconds = [0; 8];
    results.read_exact(&mut seconds)?;
    Ok(Measurement { contents, seconds: f64::from_ne_bytes(seconds) })
}
