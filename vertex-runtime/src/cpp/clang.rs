//! Finds clang and runs it.

use std::{
    env,
    ffi::OsStr,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::SystemTime,
};

use super::{
    cache::{self, Cache},
    error::{LoadError, OLDEST_CLANG},
};

/// A compiler. Its hash changes when it is upgraded.
#[derive(Clone, Debug, Hash)]
pub(super) struct Clang {
    path: PathBuf,
    size: u64,
    modified: Option<SystemTime>,
}

impl Clang {
    /// The one that `VERTEX_CLANG` names, or else `clang++`, or else the newest `clang++-N`.
    pub fn find(cache: &Cache) -> Result<Self, LoadError> {
        const NEWEST_TRIED: u32 = 40;
        let chosen = env::var_os("VERTEX_CLANG").filter(|name| !name.is_empty());
        let mut found = chosen.as_ref().map_or("there is none on the PATH".to_owned(), |name| {
            format!("VERTEX_CLANG is `{}`, which is not a program", name.display())
        });
        let numbered = (OLDEST_CLANG..=NEWEST_TRIED).rev().map(|version| format!("clang++-{version}").into());
        let names = chosen.map_or_else(|| ["clang++".into()].into_iter().chain(numbered).collect(), |name| vec![name]);
        for path in names.into_iter().filter_map(|name| which::which(name).ok()) {
            let metadata = fs::metadata(&path).map_err(LoadError::io("read", &path))?;
            let clang = Self { path, size: metadata.len(), modified: metadata.modified().ok() };
            match clang.version(cache)? {
                Some(version) if version >= OLDEST_CLANG => return Ok(clang),
                Some(version) => found = format!("{} is version {version}", clang.path.display()),
                None => found = format!("{} is not clang", clang.path.display()),
            }
        }
        Err(LoadError::NoClang { found })
    }

    /// Asking takes longer than all the rest of a load from the cache, so the answer is kept there.
    fn version(&self, cache: &Cache) -> Result<Option<u32>, LoadError> {
        let entry = cache.entry(self, "version", |path| {
            let output =
                Command::new(&self.path).arg("--version").output().map_err(LoadError::io("run", &self.path))?;
            cache::write(path, &String::from_utf8_lossy(&output.stdout))
        })?;
        let text = fs::read_to_string(&entry).map_err(LoadError::io("read", entry))?;
        Ok(text.split_once("clang version ").and_then(|(_, rest)| rest.split('.').next()?.parse().ok()))
    }

    /// Gives what clang prints, when it has `input` to read. A failure is blamed on `source`.
    pub fn run(&self, arguments: &[impl AsRef<OsStr>], input: &str, source: &Path) -> Result<String, LoadError> {
        let run = || {
            let mut command = Command::new(&self.path);
            command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            let mut child = command.spawn()?;
            // clang reads all of its input before it prints. If it ends sooner, its status says why.
            let _ = child.stdin.take().expect("it is piped").write_all(input.as_bytes());
            child.wait_with_output()
        };
        let output = run().map_err(LoadError::io("run", &self.path))?;
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        let messages = String::from_utf8_lossy(&output.stderr).trim_end().to_owned();
        let messages = if messages.is_empty() { format!("clang ended with {}", output.status) } else { messages };
        Err(LoadError::Compile { path: source.to_owned(), messages })
    }
}
