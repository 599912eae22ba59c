//! Declarations as C++ and as headers for assembly.

use vertex_runtime::{
    export::{self, ExportError},
    prelude::*,
    registry,
    vertex::Instance,
};

use crate::reference_classes::classes;

#[vertex(name = "zoo::expr::Op")]
#[derive(Clone, Copy)]
enum Op {
    Add,
    MulAdd,
}

/// A field of every form.
#[vertex(
    name = "zoo::Everything<T, OP, N>",
    instances(Half, [Op::Add, Op::MulAdd], 4),
    requires(count > 0),
    constraints(elem(short_span) != elem(rows), region(list) != region(scalar), elem(rows) != elem(list) if N > 4)
)]
struct Everything<T: Float, const OP: Op, const N: usize> {
    #[state(stored = u8)]
    count: usize,
    table: [i16; 3],
    total: State<i64>,
    #[state(layout = ShortSpan)]
    history: State<[u32]>,
    scalar: Input<T>,
    #[edge(align = 8)]
    aligned_scalar: Output<f32>,
    #[edge(layout = ShortSpan)]
    short_span: InOut<[bool]>,
    #[edge(layout = ScaledPtr128, interleaved)]
    scaled: Input<[i8]>,
    singles: Rows<Output<T>>,
    #[edge(layout = OnePtr)]
    #[rows(layout = CompactPtr, align = 16, interleaved, len = count)]
    rows: Rows<InOut<[T]>>,
    #[edge(layout = CompactDeltaN)]
    #[rows(align = 8)]
    list: Rows<Input<[T]>>,
}

#[vertex]
impl<T: Float, const OP: Op, const N: usize> Everything<T, OP, N> {
    fn compute(&self, _supervisor: Supervisor) {}
}

macro_rules! idle {
    ($($(#[$attribute:meta])* struct $name:ident $fields:tt)*) => {$(
        $(#[$attribute])*
        struct $name $fields

        #[vertex]
        impl $name {
            fn compute(&self) {}
        }
    )*};
}

idle! {
    #[vertex]
    struct OnlyMk1 {
        #[edge(layout = ScaledPtr32)]
        by_four: Input<[u16]>,
        #[edge(layout = ScaledPtr64)]
        by_eight: Input<[u64]>,
        #[edge(layout = DeltaN)]
        list: Rows<Output<[f32]>>,
    }

    #[vertex]
    struct OnlyMk2 {
        #[edge(layout = DeltaNElements)]
        list: Rows<InOut<[Quarter]>>,
    }

    #[vertex]
    #[doc = "ends in \\\n*/ int escaped; /*\rint escaped;\ntrigraph ??/\nspaced \\ "]
    struct Awkward {
        #[doc = "C:\\"]
        kept: u8,
    }

    #[vertex]
    struct Keyword { default: u8 }

    #[vertex(name = "zoo::Shift<-1>")]
    struct ShiftDown { by: u8 }

    #[vertex(name = "zoo::Shift<2>")]
    struct ShiftUp { by: u16 }

    #[vertex(name = "zoo::Shift<true>")]
    struct ShiftOfAnotherKind { by: u8 }
}

#[vertex]
struct MayFail {}

#[vertex]
impl MayFail {
    fn compute(&self, worker: usize) -> bool {
        worker < WORKERS
    }
}

fn cpp(names: &[&str], target: Target) -> Result<String, ExportError> {
    export::cpp(&names.iter().map(|name| registry::find(name).unwrap()).collect::<Vec<_>>(), target)
}

fn asm(name: &str, target: Target) -> Result<String, ExportError> {
    export::asm(registry::find(name).unwrap(), target)
}

/// The base class and the data members of the one class in `text`.
fn outline(text: &str) -> String {
    let (_, class) = text.split_once(": public ").unwrap();
    let code = class.lines().map(|line| line.split("//").next().unwrap().trim()).take_while(|line| *line != "};");
    let members = code.filter(|line| !line.contains('(') && !line.starts_with("static"));
    let members: Vec<_> = members.filter_map(|line| line.strip_suffix(';').or(line.strip_suffix(" {"))).collect();
    members.join("; ").replace("VectorLayout::", "").replace("const ", "")
}

#[test]
fn the_thirty_have_the_fields_layouts_and_alignments_of_their_cpp() {
    for (name, expected) in classes() {
        assert_eq!(outline(&cpp(&[&name], Target::Ipu2).unwrap()), expected, "{name}");
    }
}

#[test]
fn every_form_as_cpp() {
    insta::assert_snapshot!(cpp(&["Everything<half,Add,4>", "OnlyMk1", "OnlyMk2"], Target::Ipu1).unwrap());
}

#[test]
fn every_form_as_assembly() {
    insta::assert_snapshot!(asm("Everything<half,MulAdd,4>", Target::Ipu1).unwrap());
}

#[test]
fn compute_is_declared_as_the_body_is() {
    for (name, declaration) in [
        ("OnlyMk1", "\n\n  void compute();"),
        ("MayFail", "\n\n  bool compute(unsigned workerId);"),
        ("Everything<half,Add,4>", "__attribute__((target(\"supervisor\")))\n#endif\n  void compute();"),
    ] {
        let text = cpp(&[name], Target::Ipu1).unwrap();
        assert!(text.contains(declaration), "{text}");
    }
}

#[test]
fn specialisations_share_one_template_however_they_are_exported() {
    let template = "template <int> class Shift;";
    assert!(cpp(&["Shift<2>"], Target::Ipu2).unwrap().contains(template));
    let both = cpp(&["Shift<2>", "Shift<-1>", "Shift<2>"], Target::Ipu2).unwrap();
    for once in [template, "template class Shift<-1>;", "template class Shift<2>;", "char by;", "short by;"] {
        assert_eq!(both.matches(once).count(), 1, "{once}");
    }
}

#[test]
fn doc_comments_stay_comments() {
    for text in [cpp(&["Awkward"], Target::Ipu2).unwrap(), asm("Awkward", Target::Ipu2).unwrap()] {
        assert!(text.contains("escaped") && text.contains("C:\\"));
        for line in text.split(['\n', '\r']).map(str::trim) {
            assert!(!line.ends_with('\\') && !line.ends_with("??/"), "{line}");
            assert!(line.starts_with("//") || !line.contains("escaped"), "{line}");
        }
    }
}

#[test]
fn what_cannot_be_expressed_refuses() {
    assert!(matches!(cpp(&["Keyword"], Target::Ipu2), Err(ExportError::Reserved { name, .. }) if name == "default"));
    assert!(asm("Keyword", Target::Ipu2).is_ok());
    assert!(matches!(cpp(&["Shift<2>", "Shift<true>"], Target::Ipu2), Err(ExportError::Parameters { .. })));
    assert!(matches!(asm("OnlyMk1", Target::Ipu2), Err(ExportError::Layout { field: "byFour", .. })));
    assert!(asm("OnlyMk1", Target::Ipu1).is_ok());
    assert!(matches!(asm("Shift<-1>", Target::Ipu2), Err(ExportError::Symbol { .. })));
    assert!(asm("Shift<2>", Target::Ipu2).is_ok());
}

const PAGE: &str = include_str!("../../../docs/export.md");

/// Clips a vector, and counts the elements that were too big.
#[vertex(name = "demo::Clip")]
struct Clip {
    #[edge(align = 8)]
    x: InOut<[Half]>,
    clipped: Output<u32>,
    limit: Half,
}

#[vertex]
impl Clip {
    fn compute(&self) {
        let mut count = 0;
        for value in self.x {
            count += u32::from(value > self.limit);
        }
        self.clipped.set(count);
        // Four halves at a time.
        lanes(self.x.len()).each(|i| self.x[i] = self.x[i].min(self.limit));
    }
}

fn whole(name: &str) -> Result<export::Codelets, ExportError> {
    export::codelets(&[registry::find(name).unwrap()], Target::Ipu2)
}

#[test]
fn the_manual_shows_what_its_example_exports_as() {
    let block = |language: &str| PAGE.split_once(&format!("```{language}\n")).unwrap().1.split_once("```").unwrap().0;
    assert!(include_str!("export.rs").contains(block("rust").split_once("\n\n").unwrap().1));
    let text = whole("demo::Clip").unwrap().text;
    assert!(text.contains(block("cpp")), "{text}");
}

#[test]
fn the_manual_lists_the_table() {
    let rows = export::table().0;
    assert!(PAGE.contains(&format!("|---|---|\n{rows}\n")), "docs/export.md should have:\n{rows}");
}

#[test]
fn a_file_has_only_the_support_code_that_it_uses() {
    let (lanes, assembly) = (whole("demo::Clip").unwrap().text, whole("ScalarMultiply1D<half,float>").unwrap().text);
    assert!(lanes.contains("struct LaneIndex") && !lanes.contains("struct Team") && assembly.contains("struct Team"));
    assert!(!assembly.contains("isExternalCodelet"));
}

#[test]
fn lanes_on_a_weakly_aligned_edge_draw_a_warning() {
    let warnings = whole("LayerNormMoments").unwrap().warnings;
    let [warning] = &warnings[..] else { panic!("{warnings:#?}") };
    assert!(warning.message.contains("`source`") && warning.remedy.contains("align = 8"), "{warning}");
    assert_eq!(whole("demo::Clip").unwrap().warnings, []);
}

#[test]
fn the_library_exports_but_for_supervisors_random_numbers_and_quarters() {
    let in_library = |instance: &&Instance| instance.descriptor().location.file.starts_with("codelets");
    let library: Vec<_> = registry::all().unwrap().into_iter().filter(in_library).collect();
    let Err(ExportError::Refused(refusals)) = export::codelets(&library, Target::Ipu2) else {
        panic!("it all exports")
    };
    for refusal in refusals {
        let message = refusal.message.to_lowercase();
        assert!(["supervisor", "random", "quarter"].iter().any(|word| message.contains(word)), "{refusal}");
    }
}
