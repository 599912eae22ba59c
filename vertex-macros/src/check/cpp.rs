//! The options that name a body in C++.

use crate::{ast::Options, errors::Errors};

pub fn check(options: &Options, errors: &mut Errors) {
    if let Some(file) = options.cpp.as_ref().filter(|file| file.value().is_empty()) {
        errors.at(file, "`cpp` is the path of a C++ file, from the crate's root");
    }
    if let (None, Some(flag), false) = (&options.cpp, options.cpp_flags.first(), options.incomplete) {
        errors.at(flag, "`cpp_flags` says how to compile a file: name that with `cpp = \"..\"`");
    }
    for flag in &options.cpp_flags {
        let text = flag.value();
        let is_option =
            ["-I", "-D", "-U"].iter().any(|option| text.strip_prefix(option).is_some_and(|it| !it.is_empty()));
        if !is_option && (text.is_empty() || text.starts_with('-')) {
            errors.at(flag, "a flag is \"-Idirectory\", \"-DNAME=VALUE\", \"-UNAME\", or the path of another file");
        }
    }
}
