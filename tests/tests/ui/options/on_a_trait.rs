use vertex_runtime::prelude::*;

#[vertex]
trait Scale {}

fn main() {}
