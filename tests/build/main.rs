//! Writes the bodies of the export's tests that are made and not written: an export reads a vertex from its file, so a
//! macro cannot make them.

mod expressions;

use std::{env, fs, io, path::Path};

const INTEGERS: &str = include_str!("integers.rs.in");
const SEED: &str = "VERTEX_EXPORT_SEED";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    println!("cargo::rerun-if-env-changed={SEED}");
    let seed = env::var(SEED).map_or(0, |seed| seed.parse().expect("the seed is a number"));
    let folder = env::var_os("OUT_DIR").expect("cargo sets it");
    // Types that C++ promotes, and each of the others. In C++ the last two are the same as `u32` and `i32`.
    let types = ["u8", "i16", "u64", "i64", "usize", "isize"];
    let header = "use vertex_runtime::prelude::*;\n";
    fs::write(Path::new(&folder).join("integers.rs"), header.to_owned() + &types.map(integer_methods).concat())?;
    fs::write(Path::new(&folder).join("expressions.rs"), header.to_owned() + &expressions::vertices(seed))
}

/// The template for one type. A line that ends in a comment is only for the kinds of integer that it names.
fn integer_methods(ty: &str) -> String {
    let kinds =
        [if ty.starts_with('i') { "signed" } else { "unsigned" }, if ty.ends_with("size") { "sized" } else { "fixed" }];
    let applies = |line: &&str| {
        line.split_once(" // only ").is_none_or(|(_, only)| only.split(' ').all(|it| kinds.contains(&it)))
    };
    let lines: String = INTEGERS.lines().filter(applies).map(|line| format!("{line}\n")).collect();
    lines.replace("$NAME", &ty.to_uppercase()).replace("$T", ty).replace("$SIGNED", &format!("i{}", &ty[1..]))
}
