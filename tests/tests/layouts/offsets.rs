//! The offsets that the assembly of PopLibs and of other public codelets reads its fields from.

use codelets as _;
use vertex_runtime::{prelude::*, registry};

declare! {
    LikeMultiSlice {
        offsets: Input<[u32]>,
        #[edge(layout = OnePtr)]
        base: Input<[f32]>,
        #[edge(layout = OnePtr)]
        sub: Output<[f32]>,
        base_offset: u32,
        num_base_elements: u32,
        region_size: u16,
        indices_are_sorted: bool,
        split_single_region: bool,
        max_elements_per_worker: u32,
    }
    LikeScaledAddSupervisor {
        #[edge(layout = OnePtr, align = 8)]
        a: InOut<[Half]>,
        #[edge(layout = OnePtr, align = 8)]
        b: Input<[Half]>,
        #[edge(layout = ScaledPtr128)]
        scale: Input<[f32]>,
        #[state(stored = u16)]
        size: usize,
        tolerance: f32,
    }
    LikeDynamicSlice2D {
        offset: Input<u32>,
        #[edge(layout = CompactDeltaN)]
        base: Rows<Input<[Half]>>,
        num_base_elements: u16,
        #[edge(layout = CompactDeltaN)]
        sub: Rows<Output<[Half]>>,
        num_sub_elements: u16,
        num_regions: u32,
    }
    LikeNonLinearityGrad2D {
        #[edge(layout = OnePtr)]
        #[rows(layout = OnePtr, align = 8)]
        out_grad: Rows<Input<[f32]>>,
        #[edge(layout = OnePtr)]
        #[rows(layout = OnePtr, align = 8)]
        out: Rows<Input<[f32]>>,
        #[edge(layout = DeltaNElements)]
        #[rows(align = 8)]
        in_grad: Rows<Output<[f32]>>,
    }
    EveryScalar { a: bool, b: i64, c: u8, d: Half, e: [u8; 3], f: State<f32>, g: i16 }
}

#[vertex(instances([Half, f32, u64]))]
struct LikeFill<T: Element> {
    value: T,
    out: Output<[T]>,
}

#[vertex]
impl<T: Element> LikeFill<T> {
    fn compute(&self) {}
}

/// Asserts the offsets and the size of every instantiation that matches `pattern`.
#[track_caller]
fn laid_out(pattern: &str, targets: &[Target], offsets: &[usize], bytes: usize) {
    for instance in registry::matching(pattern).unwrap() {
        for &target in targets {
            let layout = instance.descriptor().state_layout(target);
            let starts: Vec<_> = layout.fields.iter().map(|field| field.start).collect();
            assert_eq!((&starts[..], layout.bytes), (offsets, bytes), "{instance:?} on {target}");
        }
    }
}

const MK1: &[Target] = &[Target::Ipu1];
const MK2: &[Target] = &[Target::Ipu2, Target::Ipu21];
const ALL: &[Target] = &Target::ALL;

#[test]
fn the_library_has_the_offsets_of_its_originals() {
    laid_out("ReduceAdd<*,false,false>", MK2, &[0, 4, 8, 10], 12);
    laid_out("ReduceAdd<*,false,false>", MK1, &[0, 2, 4, 6], 8);
    laid_out("ReduceAdd<*,true,", MK2, &[0, 4, 8, 10, 12], 16);
    laid_out("ReduceAdd<*,true,", MK1, &[0, 2, 4, 6, 8], 10);
    laid_out("ScalarMultiply*D<", ALL, &[0, 8, 12, 16], 20);
    laid_out("ScalarMultiply*Inplace", ALL, &[0, 8, 12], 16);
    laid_out("NormaliseImage", ALL, &[0, 4, 8, 12, 16, 20], 24);
    laid_out("InverseStdDeviation", ALL, &[0, 8, 12, 16, 20], 24);
    laid_out("__runCodelet_LayerNormMoments", ALL, &[0, 4, 8, 12, 16], 20);
    laid_out("AddLayerNormMoments", ALL, &[0, 4, 8, 12, 16, 20, 24], 28);
    laid_out("LayerNormApply", ALL, &[0, 4, 8, 12, 16, 20, 24, 28], 32);
}

#[test]
fn other_declarations_have_the_offsets_of_their_originals() {
    laid_out("LikeMultiSlice", ALL, &[0, 8, 12, 16, 20, 24, 26, 27, 28], 32);
    laid_out("LikeScaledAddSupervisor", ALL, &[0, 4, 8, 10, 12], 16);
    laid_out("LikeDynamicSlice2D", MK2, &[0, 4, 12, 16, 24, 28], 32);
    laid_out("LikeDynamicSlice2D", MK1, &[0, 4, 10, 12, 18, 20], 24);
    laid_out("LikeNonLinearityGrad2D", MK2, &[0, 4, 8], 16);
    laid_out("LikeFill<half>", ALL, &[0, 4], 12);
    laid_out("LikeFill<float>", ALL, &[0, 4], 12);
    laid_out("LikeFill<unsigned long long>", ALL, &[0, 8], 16);
}

#[test]
fn scalars_are_little_endian_and_naturally_aligned() -> Result<(), Error> {
    let mut tile = Tile::default();
    let binding = EveryScalar::binding().a(true).b(-2).c(3).d(Half::MAX).e([4, 5, 6]).f(1.0).g(-256);
    let state = tile.bind(binding)?.as_ref().state();
    let expected = [
        [1, 0, 0, 0, 0, 0, 0, 0],
        [0xFE, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF],
        [3, 0, 0xFF, 0x7B, 4, 5, 6, 0],
        [0, 0, 0x80, 0x3F, 0, 0xFF, 0, 0],
    ];
    assert_eq!((tile.read(state), state.address() % 8), (expected.concat(), 0));
    Ok(())
}

#[test]
fn symbols_are_mangled_as_poplar_does() {
    let symbol = |name| registry::find(name).unwrap().descriptor().symbol();
    assert_eq!(symbol("ReduceAdd<float,half,false,false>"), "__runCodelet_poplin__ReduceAdd___float_half_false_false");
    assert_eq!(symbol("NormaliseImage<u8,half>"), "__runCodelet_popops__NormaliseImage___unsigned_char_half");
    assert_eq!(symbol("LayerNormMoments"), "__runCodelet_LayerNormMoments");
}
