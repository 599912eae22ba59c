use vertex_runtime::prelude::*;

#[vertex]
struct Scale {
    x: Input<[f32]>,
}

#[vertex]
impl Scale {
    fn compute(&self, team: Team) {
        team.split(self.x.len()).each(|i| self.x[i] = self.x[i] * 2.0);
    }
}

fn main() {}
