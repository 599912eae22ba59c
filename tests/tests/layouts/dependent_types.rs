//! A field whose element type depends on a parameter.

use vertex_runtime::{numbers::ElementType, prelude::*};

trait Summable: Number {
    type Sum: Number;
}

impl Summable for Half {
    type Sum = f32;
}

impl Summable for u8 {
    type Sum = u32;
}

#[vertex(instances([Half, u8]))]
struct WideTotal<T: Summable> {
    x: Input<[T]>,
    total: Output<T::Sum>,
}

#[vertex]
impl<T: Summable> WideTotal<T> {
    fn compute(&self) {
        self.total.set(lanes(self.x.len()).sum(|i| self.x[i].cast()));
    }
}

#[test]
fn an_associated_type_gives_each_instantiation_its_own_element() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(WideTotal::<u8>::binding().x([200; 3]))?;
    tile.run(&launch)?;
    assert_eq!(tile.read(launch.total), [600_u32]);
    assert_eq!(vertex_runtime::registry::find("WideTotal<half>")?.descriptor().fields[1].element, ElementType::F32);
    Ok(())
}
