//! Names: shadowed, renamed, aliased, conditional and made by macros.

use vertex_runtime::{Plain, registry, tile::Tile};

/// Nothing is in scope but a renamed runtime, and things that have the names which an expansion might use.
#[no_implicit_prelude]
#[expect(dead_code, non_camel_case_types, unused_macros)]
mod hostile {
    use ::vertex_runtime as renamed;

    struct Option;
    struct Some;
    struct None;
    struct Self_;
    struct Span;
    struct Field;
    struct PhantomData;
    struct u8;
    struct u32;
    mod core {}
    mod std {}
    mod vertex_runtime {}
    macro_rules! panic {
        () => {};
    }

    #[renamed::vertex(crate = renamed, requires(frame < 9), instances(true))]
    pub struct Shadowed<const ON: bool> {
        #[edge(layout = OnePtr, align = if ON { 8 } else { 4 }, len = frame)]
        pub r#in: renamed::field::InOut<[f32]>,
        pub frame: usize,
        pub binding: f32,
    }

    #[renamed::vertex(crate = renamed)]
    impl<const ON: bool> Shadowed<ON> {
        fn compute(&self, team: renamed::vertex::Team) {
            let (value, old, index) = (self.binding, 1.0, self.frame);
            team.split(index).each(|i| self.r#in[i] += value + old);
        }
    }
}

#[test]
fn shadowed_names_and_a_renamed_runtime_change_nothing() {
    let mut tile = Tile::default();
    let launch = tile.bind(hostile::Shadowed::<true>::binding().r#in([1.0, 2.0]).frame(2).binding(0.5)).unwrap();
    assert_eq!(tile.run(&launch).unwrap().warnings, []);
    assert_eq!(tile.read(launch.r#in), [2.5, 3.5]);
}

type Real = f32;
type Vector<T> = vertex_runtime::field::InOut<[T]>;
type Count = usize;
type Bare = vertex_runtime::descriptor::layout::OnePtr;

/// A public vertex, whose generated items the lints about public items see.
#[vertex_runtime::vertex]
#[derive(Clone, Copy)]
pub struct Aliased {
    #[cfg(not(test))]
    #[edge(align = 8, len = absent)]
    absent: Missing,
    /// The values.
    #[edge(layout = Bare, len = count)]
    pub values: Vector<Real>,
    #[cfg(test)]
    #[state(stored = u8)]
    count: Count,
    #[cfg(not(test))]
    count: Real,
    #[edge(name = "by")]
    #[allow(clippy::struct_field_names)]
    factor: vertex_runtime::field::Input<Real>,
}

#[vertex_runtime::vertex]
impl Aliased {
    fn compute(&self) {
        for i in 0..self.count {
            self.values[i] *= self.factor.get();
        }
    }
}

#[test]
fn aliases_are_resolved_and_cfg_removes_fields() {
    let fields = registry::find("Aliased").unwrap().descriptor().fields;
    assert_eq!(fields.iter().map(|field| field.name).collect::<Vec<_>>(), ["values", "count", "by"]);
    let mut tile = Tile::default();
    let launch = tile.bind(Aliased::binding().values([1.0, 2.0]).count(2).factor(3.0)).unwrap();
    assert_eq!(tile.run(&launch).unwrap().warnings, []);
    assert_eq!((tile.read(launch.values), launch.as_ref().state().len()), (vec![3.0, 6.0], 12));
}

macro_rules! map {
    ($name:ident, $text:literal, $element:ty, $layout:ty, $align:expr, $field:ident, |$value:ident| $result:expr) => {
        #[vertex_runtime::vertex(name = $text, instances($element), requires(count > 0))]
        struct $name<T: vertex_runtime::numbers::Number> {
            #[edge(layout = $layout, align = $align, len = count)]
            $field: vertex_runtime::field::InOut<[T]>,
            count: usize,
        }

        #[vertex_runtime::vertex]
        impl<T: vertex_runtime::numbers::Number> $name<T> {
            fn compute(&self) {
                for i in 0..self.count {
                    let $value = self.$field[i];
                    self.$field[i] = $result;
                }
            }
        }
    };
}

map!(Square, "made::Square", i32, CompactPtr, 4 + 4, data, |i| [i, i][1] * i);

#[test]
fn a_macro_can_declare_a_vertex() {
    assert_eq!(registry::find("made::Square<int>").unwrap().descriptor().fields[0].outer.align, 8);
    let mut tile = Tile::default();
    let launch = tile.bind(Square::<i32>::binding().data([2, -3]).count(2)).unwrap();
    assert_eq!(tile.run(&launch).unwrap().warnings, []);
    assert_eq!(tile.read(launch.data), [4, 9]);
}

#[derive(Clone, Copy, Debug, PartialEq, Plain)]
#[plain(crate = ::vertex_runtime)]
#[repr(C, align(8))]
struct Tagged<T>(u8, [T; 2]);

#[test]
fn a_plain_struct_can_be_generic_and_unnamed() {
    use vertex_runtime::numbers::Plain;
    assert_eq!(Tagged::<u16>::read(&[1, 9, 2, 0, 0, 1, 9, 9]), Tagged(1, [2, 256]));
    assert_eq!(Tagged::<u16>::ALIGN, 8);
}
