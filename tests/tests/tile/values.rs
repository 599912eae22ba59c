//! The contract `values = ..`.

use vertex_runtime::{finding::Kind, graph::Graph, prelude::*, tile::MistakeKind};

use crate::outcome::{findings, findings_on, kinds, only};

/// Takes the entry at each index, or `weight` for -1.
#[vertex]
struct Worklist {
    table: Input<[f32]>,
    #[edge(values = -1..table.len())]
    indices: Rows<Input<[i16]>>,
    #[edge(values = 0.0..)]
    total: Output<f32>,
    #[state(values = 0.0..=0.3)]
    weight: Half,
    #[state(values = ..2)]
    launches: State<u8>,
}

#[vertex]
impl Worklist {
    fn compute(&self) {
        let mut total = 0.0;
        for row in self.indices.iter() {
            for index in row {
                total += if index < 0 { self.weight.widen() } else { self.table[index as usize] };
            }
        }
        self.total.set(total);
        self.launches.set(self.launches.get() + 1);
    }
}

fn worklist(indices: [i16; 3]) -> Binding {
    let binding = Binding::named("Worklist").unwrap().set("table", [1.0, 2.0]).set("weight", 0.3).set("launches", 0);
    binding.set("indices", [vec![0], indices.to_vec()])
}

#[test]
fn both_ends_of_a_range_are_exact() {
    assert_eq!(kinds(worklist([-1, 0, 1])), []);
    let above = only(Kind::OutOfRange, findings(worklist([0, 2, 2])));
    assert_eq!((above.field, above.row, above.element, above.count), (Some("indices"), Some(1), Some(1), 2));
    assert_eq!(above.message, "`indices[1][1]` is 2, outside `values = -1..table.len()`, which is -1 to 1");
    assert_eq!(kinds(worklist([-2, 0, 0])), [Kind::OutOfRange]);
}

#[test]
fn fast_mode_does_not_look_at_edges() {
    assert_eq!(findings_on(&mut Tile::default().with(Mode::Fast), worklist([-2, 0, 0])), []);
}

#[test]
fn an_output_is_checked_after_the_launch() {
    for table in [[-1.0, 0.0], [f32::NAN, 0.0]] {
        let found = findings(worklist([0; 3]).set("table", table));
        assert!(found.iter().any(|it| (it.kind, it.field) == (Kind::OutOfRange, Some("total"))), "{found:?}");
    }
    assert_eq!(kinds(worklist([0; 3]).set("table", [-0.0, 0.0])), []);
}

#[test]
fn state_is_checked_when_it_is_bound() {
    let refusal = Tile::default().with(Mode::Fast).bind(worklist([0; 3]).set("weight", 0.5)).unwrap_err();
    assert_eq!(refusal.mistakes[0].kind, MistakeKind::Range);
    assert_eq!(
        refusal.mistakes[0].to_string(),
        "`weight`: given 0.5; needs `values = 0.0..=0.3`, which is 0.0 to 0.30004883"
    );
}

#[test]
fn what_changes_after_binding_is_checked_at_each_launch() -> Result<(), Error> {
    let mut tile = Tile::default();
    let launch = tile.bind(worklist([0; 3]))?;
    tile.run(&launch)?;
    tile.write(launch.rows::<i16>("indices")?[0], &[7_i16])?;
    assert_eq!(tile.run(&launch).unwrap_err().findings[0].field, Some("indices"));
    tile.write(launch.rows::<i16>("indices")?[0], &[1_i16])?;
    tile.run(&launch)?;
    assert_eq!(tile.run(&launch).unwrap_err().findings[0].field, Some("launches"));
    Ok(())
}

#[test]
fn an_unwritten_element_has_no_value_to_check() {
    let binding = worklist([0; 3]).set("indices", vertex_runtime::tile::Argument::Rows(vec![Unwritten(1).into()]));
    assert!(!kinds(binding).contains(&Kind::OutOfRange));
}

#[test]
fn a_graph_checks_what_its_tensors_hold() -> Result<(), Box<dyn std::error::Error>> {
    let mut graph = Graph::new(Target::Ipu2);
    let (table, total) = (graph.variable::<f32>("table", [2]), graph.variable::<f32>("total", [1]));
    let indices = graph.variable::<i16>("indices", [1, 2]);
    graph.map(&table, 0);
    graph.map(&total, 0);
    graph.map(&indices, 1);
    let set = graph.compute_set("sum");
    let binding = Worklist::binding().table(&table).indices(indices.rows()).total(&total).weight(0.0).launches(0);
    graph.add_vertex(set, 0, binding);
    let mut engine = graph.compile(set, Mode::Checked)?;
    engine.write(&table, &[1.0_f32, 2.0])?;
    engine.write(&indices, &[-1_i16, 1])?;
    engine.run()?;
    engine.write(&indices, &[-5_i16, 1])?;
    assert!(engine.run().unwrap_err().to_string().contains("out_of_range"));
    Ok(())
}
