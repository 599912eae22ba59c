use vertex_runtime::prelude::*;

#[derive(Clone, Copy)]
enum Operation {
    Add,
    Subtract,
}

#[vertex(instances(Add))]
struct Scale<const OP: Operation> {
    x: InOut<[f32]>,
}

#[vertex]
impl<const OP: Operation> Scale<OP> {
    fn compute(&self) {
        if matches!(OP, Operation::Add) {
            self.x[0] += 1.0;
        }
    }
}

fn main() {}
