use vertex_runtime::prelude::*;

#[vertex(name = "<<", instances(,), requires(,), = =, constraints(elem), crate = 1, r#type, 'a)]
struct Scale {
    #[edge(,, align =, layout = [], len = "")]
    #[rows{}]
    __: Rows<>,
}

fn main() {}
