//! One copy of a body, compiled and loaded into this process.
#![expect(unsafe_code, reason = "it loads a shared library, and calls into it")]

use super::{
    abi::Context,
    error::LoadError,
    program::Program,
    rewrite::{Reason, Rewritten, Variable},
};
use crate::execution::Site;

#[derive(Debug)]
pub(super) struct Library {
    pub sites: Vec<Site>,
    pub reasons: Vec<Reason>,
    /// Each global variable, with its initial value.
    pub variables: Vec<(Variable, &'static [u8])>,
    /// Gives the global variables their first values.
    pub construct: unsafe extern "C-unwind" fn(&Context),
    /// Runs one worker, and gives zero if it fails.
    pub compute: unsafe extern "C-unwind" fn(&Context, u32) -> u32,
}

impl Library {
    /// The library stays loaded for as long as the program runs.
    pub fn load(program: &Program, unit: usize, rewritten: Rewritten) -> Result<Self, LoadError> {
        let Rewritten { ir, is_large, sites, reasons, variables, .. } = rewritten;
        let path = program.toolchain.library(&ir, is_large, &program.sources.files[unit])?;
        let sites = sites.iter().map(|site| Site::new(site.file, site.line, site.column)).collect();
        // SAFETY: the library was compiled from `ir`, which has no code that runs on loading. It exports these three
        // symbols with these types, and its table has the address of each variable's bytes, in order. It is leaked, so
        // they stay valid.
        let loaded = unsafe {
            libloading::Library::new(&path).and_then(|library| {
                let library: &'static _ = Box::leak(Box::new(library));
                let table = *library.get::<*const *const u8>("vertex_variables")?;
                let with_bytes = |(at, variable): (usize, Variable)| {
                    let bytes = std::slice::from_raw_parts(*table.add(at), variable.bytes as usize);
                    (variable, bytes)
                };
                let variables = variables.into_iter().enumerate().map(with_bytes).collect();
                let (construct, compute) = (*library.get("vertex_construct")?, *library.get("vertex_compute")?);
                Ok(Self { sites, reasons, variables, construct, compute })
            })
        };
        loaded.map_err(|error| LoadError::io("load", path)(std::io::Error::other(error)))
    }
}
