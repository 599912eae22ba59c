//! A vertex whose body is not a macro's is registered, bound and checked like any other.

use std::sync::LazyLock;

use vertex_runtime::{
    descriptor::{Descriptor, FieldDescriptor, Form, LayoutKind, Placement, Role, VertexKind},
    finding::{Finding, Kind, Levels, Location},
    graph::{Graph, RunError},
    numbers::ElementType,
    prelude::*,
    registry::{self, LookupError},
    vertex::{DynamicBody, Fields, Instance, Site},
};

const DECLARED: Location = Location { file: "double.script", line: 1, column: 1 };

static DESCRIPTOR: Descriptor = Descriptor {
    family: "script::Double",
    arguments: &[],
    doc: "",
    location: DECLARED,
    fields: &[FieldDescriptor {
        name: "x",
        doc: "",
        location: DECLARED,
        element: ElementType::F32,
        role: Role::InOut,
        form: Form::Vector,
        outer: Placement { layout: LayoutKind::Span, align: 4, interleaved: false, len: None },
        rows: None,
        over_read: 0,
        values: None,
        levels: Levels::DEFAULT,
    }],
    requirements: &[],
    constraints: &[],
    cycles: None,
    tolerance: 0.0,
    assembly: false,
    levels: Levels::DEFAULT,
};

/// Each worker doubles the element with its number, taking for granted that there are six.
struct Double;

impl DynamicBody for Double {
    fn compute(&self, fields: Fields<'_>, worker: usize) -> bool {
        let [load, store] = [7, 8].map(|line| Site::new(DECLARED.file, line, 3));
        let x = fields.edge(0, 0, load);
        x.write(4 * worker, 2.0 * x.read::<f32>(4 * worker, load), store);
        true
    }
}

fn instance() -> Instance {
    Instance::dynamic(&DESCRIPTOR, VertexKind::MultiVertex, DECLARED, &Double)
}

static REGISTERED: LazyLock<&Instance> = LazyLock::new(|| registry::register(instance()).unwrap());

#[track_caller]
fn assert_is_the_overrun(finding: &Finding) {
    assert_eq!((finding.kind, finding.field, finding.element), (Kind::OutOfBounds, Some("x"), Some(5)));
    assert_eq!(
        (finding.access.worker, finding.access.location),
        (Some(5), Some(Location { line: 7, column: 3, ..DECLARED }))
    );
}

#[test]
fn it_is_found_by_name_and_cannot_be_registered_twice() {
    assert!(std::ptr::eq(*REGISTERED, registry::find("Double").unwrap()));
    assert!(matches!(registry::register(instance()), Err(LookupError::Duplicate { .. })));
}

#[test]
fn it_runs_on_a_tile_and_its_findings_are_located() -> Result<(), Error> {
    for mode in [Mode::Checked, Mode::Fast] {
        let mut tile = Tile::default().with(mode);
        let launch = tile.bind(Binding::new(*REGISTERED).set("x", [1.5; 6]))?;
        assert_eq!(tile.run(&launch)?.warnings, []);
        assert_eq!(tile.read(launch.buffer::<f32>("x")?), [3.0; 6]);
        let short = tile.bind(Binding::new(*REGISTERED).set("x", [1.5; 5]))?;
        assert_is_the_overrun(&tile.run(&short).unwrap_err().findings[0]);
    }
    Ok(())
}

#[test]
fn it_runs_in_a_graph_and_its_findings_are_located() {
    let run = |len: usize| {
        let mut graph = Graph::default();
        let (x, set) = (graph.variable::<f32>("x", [len]), graph.compute_set("double"));
        graph.map(&x, 3);
        graph.add_vertex(set, 3, Binding::new(*REGISTERED).set("x", &x));
        let mut engine = graph.compile(set, Mode::Checked).unwrap();
        engine.write(&x, &vec![1.5; len]).unwrap();
        engine.run().and_then(|_| engine.read(&x))
    };
    assert_eq!(run(6).unwrap(), [3.0; 6]);
    let Err(RunError::Fault { fault, .. }) = run(5) else { panic!("the overrun was not found") };
    assert_is_the_overrun(&fault.findings[0]);
    assert_eq!(fault.findings[0].tile, Some(3));
}
