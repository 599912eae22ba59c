//! The offsets and symbols that assembly codelets use.

use crate::driver::vertex;

/// Each field's offset, and then the size of the state.
fn layout(name: &str, target: &str) -> Vec<u64> {
    let described = vertex(&format!("describe {name} --target {target} --json")).json();
    let offsets = described["fields"].as_array().unwrap().iter().map(|field| &field["offset"]);
    offsets.chain([&described["state_bytes"]]).map(|number| number.as_u64().unwrap()).collect()
}

#[test]
fn compact_pointers_are_smaller_on_ipu1() {
    assert_eq!(layout("ReduceAdd<float,half,false,false>", "ipu2"), [0, 4, 8, 10, 12]);
    assert_eq!(layout("ReduceAdd<float,half,false,false>", "ipu1"), [0, 2, 4, 6, 8]);
    for name in ["ReduceAdd<half,float,true,false>", "ReduceAdd<half,half,true,true>"] {
        assert_eq!(layout(name, "ipu2"), [0, 4, 8, 10, 12, 16]);
        assert_eq!(layout(name, "ipu1"), [0, 2, 4, 6, 8, 10]);
    }
}

#[test]
fn the_other_layouts_are_the_same_on_each_target() {
    let layouts: [(_, &[_]); 9] = [
        ("ScalarMultiply1D<half,float>", &[0, 8, 12, 16, 20]),
        ("ScalarMultiply2D<half,float>", &[0, 8, 12, 16, 20]),
        ("ScalarMultiply1DInplace<half,float>", &[0, 8, 12, 16]),
        ("ScalarMultiply2DInplace<half,float>", &[0, 8, 12, 16]),
        ("NormaliseImage<u8,half>", &[0, 4, 8, 12, 16, 20, 24]),
        ("InverseStdDeviation<half,float,half,true>", &[0, 8, 12, 16, 20, 24]),
        ("LayerNormMoments", &[0, 4, 8, 12, 16, 20]),
        ("AddLayerNormMoments", &[0, 4, 8, 12, 16, 20, 24, 28]),
        ("LayerNormApply", &[0, 4, 8, 12, 16, 20, 24, 28, 32]),
    ];
    for (name, expected) in layouts {
        for target in ["ipu1", "ipu2"] {
            assert_eq!(layout(name, target), expected, "{name} on {target}");
        }
    }
}

#[test]
fn symbols_are_poplars_and_serve_as_names() {
    let symbols = [
        ("ReduceAdd<f32,f16,false,false>", "__runCodelet_poplin__ReduceAdd___float_half_false_false"),
        ("NormaliseImage<u8,Half>", "__runCodelet_popops__NormaliseImage___unsigned_char_half"),
        ("LayerNormMoments", "__runCodelet_LayerNormMoments"),
    ];
    for (name, symbol) in symbols {
        let described = vertex(&format!("describe {name} --json")).json();
        assert_eq!(described["symbol"], symbol);
        assert_eq!(vertex(&format!("describe {symbol} --json")).json(), described);
    }
}

#[test]
fn layouts_are_shown_as_the_target_resolves_them() {
    let command = "describe ReduceAdd<float,half,false,false> --target ipu1";
    let out = &vertex(&format!("{command} --json")).json()["fields"][1];
    assert!(out["name"] == "out" && out["bytes"] == 2 && out["edge"]["layout"] == "SCALED_PTR64", "{out}");
    let page = vertex(command).text();
    assert!(page.contains("SCALED_PTR32 of ONE_PTR") && page.contains("would run assembly"), "{page}");
    assert!(!vertex("describe InverseStdDeviation<half,half,half,true>").text().contains("assembly"));
}

#[test]
fn a_vector_list_has_one_layout_and_limits_for_each_target() {
    let expected = [
        ("ipu1", [0, 4, 10, 12, 18, 20, 24], "DELTAN", [4095, 16383]),
        ("ipu2", [0, 4, 12, 16, 24, 28, 32], "DELTANELEMENTS", [65535, 4095]),
    ];
    for (target, offsets, list, [rows, len]) in expected {
        assert_eq!(layout("DynamicSlice2D<half>", target), offsets);
        let field = &vertex(&format!("describe DynamicSlice2D<half> --target {target} --json")).json()["fields"][1];
        assert!(field["edge"]["layout"] == list && field["rows"]["layout"].is_null(), "{field}");
        assert!(field["edge"]["max_len"] == rows && field["rows"]["max_len"] == len, "{field}");
    }
}
