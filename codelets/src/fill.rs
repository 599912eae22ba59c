//! One value in every element.

use vertex_runtime::prelude::*;

/// Stores one value in every element.
#[vertex(name = "popops::Fill", instances([f32, Half, i32, bool, u64]), assembly)]
pub struct Fill<T: Element> {
    /// The value.
    r#in: T,
    /// The elements. An infinity is a usual start for a maximum, so it draws no warning.
    #[edge(allow(non_finite))]
    out: Output<[T]>,
}

#[vertex]
impl<T: Element> Fill<T> {
    fn compute(&self) {
        lanes(self.out.len()).each(|i| self.out[i] = Lanes::splat(self.r#in));
    }
}
