//! The two runs of clang: from C++ to IR, and from rewritten IR to a shared library. Both go through the cache.

use std::{
    collections::BTreeSet,
    env,
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    thread,
    time::SystemTime,
};

use super::{
    cache::{self, Cache, digest},
    clang::Clang,
    error::LoadError,
    headers,
    sources::Sources,
    unit::{LineMarker, Unit},
};

/// The language that Poplar's compiler takes. `-fms-extensions` allows the casts from a pointer to 32 bits.
const LANGUAGE: &str = "-x c++ -std=c++17 -w -fno-exceptions -fno-rtti -fno-threadsafe-statics -fsigned-char \
    -fms-extensions -Wno-c++11-narrowing -Wno-register -Xclang -fnative-half-type \
    -Xclang -fnative-half-arguments-and-returns -D__POPC__ -D__IPU__ -D__IPU_ARCH_VERSION__=2 \
    -include vertex_prelude.hpp -o -";
/// IR with each access as it is written, and with debug information for every class, used or not.
const TO_IR: &str = "-S -emit-llvm -O0 -Xclang -disable-llvm-passes -fdiscard-value-names -ffp-contract=off \
    -fno-math-errno -fno-stack-protector -femit-all-decls -g -fstandalone-debug -fno-eliminate-unused-debug-types \
    -fdebug-compilation-dir=.";
const TO_LIBRARY: &str = "-x ir - -w -ffp-contract=off -fPIC -shared -nostdlib++ -lm";
/// The variables that add to clang's search for headers.
const SEARCH_VARIABLES: [&str; 2] = ["CPATH", "CPLUS_INCLUDE_PATH"];
/// Comes between the parts of a file's entry in the cache. None of them has one.
const SEPARATOR: char = '\0';

#[derive(Debug)]
pub(super) struct Toolchain {
    clang: Clang,
    cache: Cache,
    headers: PathBuf,
}

fn words(flags: &str) -> Vec<OsString> {
    flags.split(' ').map(OsString::from).collect()
}

impl Toolchain {
    pub fn find() -> Result<Self, LoadError> {
        let cache = Cache::open()?;
        Ok(Self { clang: Clang::find(&cache)?, headers: headers::install(&cache)?, cache })
    }

    pub fn unit(&self, file: &Path, sources: &Sources) -> Result<Unit, LoadError> {
        fs::read(file).map_err(LoadError::io("read", file))?;
        let ours = vec!["-isystem".into(), self.headers.clone().into()];
        // clang would take such a name for an option.
        let name = if file.to_string_lossy().starts_with(['-', '@']) { Path::new(".").join(file) } else { file.into() };
        let arguments = [words(LANGUAGE), ours, sources.arguments(), vec![name.into()]].concat();
        let key = (&self.clang, &arguments, TO_IR, env::current_dir().ok(), SEARCH_VARIABLES.map(env::var_os));
        let entry = self.cache.path(&key, "unit");

        let cached = fs::read_to_string(&entry).unwrap_or_default();
        if let [stamp, files, preprocessed, ir] = cached.split(SEPARATOR).collect::<Vec<_>>()[..]
            && stamp == stamp_of(files)
        {
            return Ok(Unit::new(ir.to_owned(), preprocessed.to_owned()));
        }

        let started = SystemTime::now();
        let (ir, preprocessed) = thread::scope(|scope| {
            let preprocessed = scope.spawn(|| self.clang.run(&[&arguments[..], &words("-E")].concat(), "", file));
            (self.translate(&arguments, file), preprocessed.join().expect("running clang does not panic"))
        });
        let (ir, preprocessed) = (ir?, preprocessed?);
        let (files, preprocessed) = (dependencies(&preprocessed, file, sources), without_system_headers(&preprocessed));
        let stamp = stamp_of(&files);
        // What clang read of a file that has been saved since is not known.
        let is_newer = |file| fs::metadata(file).and_then(|it| it.modified()).is_ok_and(|time| time >= started);
        if !files.lines().any(is_newer) {
            let parts = [&stamp, &files, &preprocessed, &ir].map(String::as_str).join(&SEPARATOR.to_string());
            self.cache.replace(&entry, |path| cache::write(path, &parts))?;
        }
        Ok(Unit::new(ir, preprocessed))
    }

    fn translate(&self, arguments: &[OsString], file: &Path) -> Result<String, LoadError> {
        let run = |more: &[OsString]| self.clang.run(&[arguments, &words(TO_IR), more].concat(), "", file);
        run(&[]).or_else(|error| match &error {
            // The elements of an Input were not `const` in early versions of Poplar.
            LoadError::Compile { messages, .. } if messages.contains("const") => {
                run(&["-DVERTEX_MUTABLE_INPUT".into()]).map_err(|_| error)
            }
            _ => Err(error),
        })
    }

    /// The shared library of rewritten IR, which came from `file`.
    pub fn library(&self, ir: &str, is_large: bool, file: &Path) -> Result<PathBuf, LoadError> {
        let arguments = [words(TO_LIBRARY), words(if is_large { "-O1" } else { "-O2" }), host_features()].concat();
        self.cache.entry(&(&self.clang, &arguments, ir), env::consts::DLL_EXTENSION, |path| {
            self.clang.run(&[&arguments[..], &["-o".into(), path.into()]].concat(), ir, file).map(drop)
        })
    }
}

/// Named one by one, and not as `-march=native`, since hosts that share a cache must not share what one cannot run.
fn host_features() -> Vec<OsString> {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("f16c") {
        return words("-mavx2 -mf16c");
    }
    Vec::new()
}

/// The files that clang read, one to a line, and those that it would read in their place if they came to exist.
fn dependencies(preprocessed: &str, file: &Path, sources: &Sources) -> String {
    let markers = || preprocessed.lines().filter_map(LineMarker::parse);
    let mut files: BTreeSet<_> = markers().map(|marker| marker.file).collect();
    let searched: Vec<_> = file.parent().into_iter().chain(sources.includes.iter().map(PathBuf::as_path)).collect();
    let own: BTreeSet<_> = markers().filter(|marker| !marker.is_system).map(|marker| marker.file).collect();
    for name in own.iter().flat_map(|file| searched.iter().filter_map(|directory| file.strip_prefix(directory).ok())) {
        files.extend(searched.iter().map(|directory| directory.join(name)));
    }
    files.iter().map(|file| format!("{}\n", file.display())).collect()
}

fn stamp_of(files: &str) -> String {
    digest(&files.lines().map(|file| fs::read(file).ok()).collect::<Vec<_>>())
}

fn without_system_headers(preprocessed: &str) -> String {
    let mut is_system = false;
    let lines = preprocessed.split_inclusive('\n').filter(|line| {
        is_system = LineMarker::parse(line).map_or(is_system, |marker| marker.is_system);
        !is_system
    });
    lines.flat_map(|line| line.split(SEPARATOR)).collect()
}
