//! Names that C++ can take.

/// The keywords of C++, the macros in lower case that a compiler or its library may have, and the names that a class uses.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue \
    decltype default delete do double dynamic_cast else enum explicit export extern false float for friend goto if \
    inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public \
    register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct switch \
    template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void volatile \
    wchar_t while xor xor_eq errno i386 linux math_errhandling stderr stdin stdout unix \
    compute half quarter Input Output InOut Vector VectorList";

pub(super) fn is_reserved(name: &str) -> bool {
    RESERVED.split_whitespace().any(|word| word == name)
}

/// Whether the C library has a function that a namespace or a class outside any namespace might be named after.
pub(super) fn is_global(name: &str) -> bool {
    const FUNCTIONS: &str = "abs clock cos div erf exp floor free gamma index log pow rand random remainder remove round \
                             select signal sin sqrt system tanh time";
    FUNCTIONS.split_whitespace().any(|word| word == name)
}

#[cfg(feature = "export")]
pub(super) use in_bodies::{Names, identifier, is_used_by_bodies};

#[cfg(feature = "export")]
mod in_bodies {
    use std::collections::HashSet;

    /// Whether the C++ of a body needs `name` to keep its meaning.
    pub fn is_used_by_bodies(name: &str) -> bool {
        name.starts_with("VX_") || ["vx", "own", "int8_t", "uint8_t", "int16_t", "uint16_t"].contains(&name)
    }

    /// A Rust identifier as one that C++ can take. No two give the same.
    pub fn identifier(name: &str) -> String {
        // These are macros that take arguments, so they matter only to a function, and members of every struct.
        const ALSO_TAKEN: [&str; 8] = ["alloca", "assert", "major", "minor", "offsetof", "is_large", "variant", "NULL"];
        let stem = name.trim_end_matches('_');
        let is_taken = super::is_reserved(stem) || is_used_by_bodies(stem) || ALSO_TAKEN.contains(&stem);
        // C++ keeps names with two underscores, or one before a capital, for itself.
        let is_plain = name.is_ascii() && !name.contains("__") && !name.starts_with("u0_") && !name.starts_with("VX_");
        if !is_plain || name.strip_prefix('_').is_some_and(|rest| rest.starts_with(|it: char| !it.is_lowercase())) {
            let letter =
                |it: char| if it.is_ascii_alphanumeric() { it.to_string() } else { format!("_{:x}_", it as u32) };
            return format!("u0_{}", name.chars().map(letter).collect::<String>()).replace("__", "_x");
        }
        if is_taken { format!("{name}_") } else { name.to_owned() }
    }

    /// The names of a scope and of those around it.
    #[derive(Default)]
    pub struct Names {
        visible: Vec<String>,
        /// Those that no scope may have again.
        lasting: HashSet<String>,
        ever: HashSet<String>,
    }

    impl Names {
        fn first_free(&mut self, wanted: &str, is_free: impl Fn(&Self, &String) -> bool) -> String {
            let stem = identifier(wanted);
            let numbered = (2..).map(|number| format!("{}_{number}", stem.trim_end_matches('_')));
            let name = [stem.clone()]
                .into_iter()
                .chain(numbered)
                .find(|name| is_free(self, name))
                .expect("there is no end to them");
            self.ever.insert(name.clone());
            name
        }

        /// `wanted`, with a number if that is in use. So a name never hides another.
        pub fn claim(&mut self, wanted: &str) -> String {
            let name =
                self.first_free(wanted, |names, name| !names.visible.contains(name) && !names.lasting.contains(name));
            self.visible.push(name.clone());
            name
        }

        /// A name that nothing else has or will have, so that it can be declared anywhere.
        pub fn claim_for_good(&mut self, wanted: &str) -> String {
            let name = self.first_free(wanted, |names, name| !names.ever.contains(name));
            self.lasting.insert(name.clone());
            name
        }

        pub fn mark(&self) -> usize {
            self.visible.len()
        }

        /// Frees the names that have been claimed since `mark`.
        pub fn release(&mut self, mark: usize) {
            self.visible.truncate(mark);
        }
    }
}
