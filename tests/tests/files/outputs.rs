//! Writing results.

use std::fs;

use tempfile::TempDir;
use vertex_runtime::{files::Outputs, numbers::ElementType};

use crate::{probes::probe, saved::*};

fn two_rows() -> Outputs {
    probe("Nested").set("myRows=[[1, 2], [3]]").outputs().unwrap()
}

#[test]
fn rows_are_saved_under_their_numbers() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("out.npz");
    two_rows().write(&path).unwrap();
    let row = |values: &[f32]| Loaded { dtype: "<f4".into(), shape: vec![values.len() as u64], values: values.into() };
    assert_eq!(load(&path), [("myRows.0".into(), row(&[1.0, 2.0])), ("myRows.1".into(), row(&[3.0]))].into());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn whatever_is_written_reads_back() {
    let flat = ElementType::ALL.map(|element| (format!("Flat<{element}>"), vec!["data=[1, 0, 1]"]));
    let others = [
        ("Flat<float>", vec!["data=[]"]),
        ("Nested", vec!["myRows=[]"]),
        ("Nested", vec!["myRows=[[], [1, -inf]]"]),
        ("Singles", vec!["singles=[1, 2]"]),
        ("Singles", vec!["singles=[]"]),
        ("Scalars", vec!["count=3", "gain=0.1"]),
    ];
    let folder = TempDir::new().unwrap();
    for (name, assignments) in flat.into_iter().chain(others.map(|(name, given)| (name.to_owned(), given))) {
        let given = || assignments.iter().fold(probe(&name), |probe, assignment| probe.set(assignment));
        for path in ["out.npz", "out.safetensors"].map(|file| folder.path().join(file)) {
            given().outputs().unwrap().write(&path).unwrap();
            assert_eq!(probe(&name).path(path).rows(), given().rows(), "{name}");
        }
    }
}

#[test]
fn a_refused_write_changes_nothing() {
    let folder = TempDir::new().unwrap();
    let [locked, directory] = ["locked.npz", "directory.npz"].map(|name| folder.path().join(name));
    fs::create_dir(&directory).unwrap();
    fs::write(&locked, "old").unwrap();
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    for path in [&locked, &directory, &folder.path().join("absent/out.npz"), &folder.path().join("out.npy")] {
        let message = two_rows().write(path).unwrap_err().to_string();
        assert!(message.starts_with(&format!("cannot write {}: ", path.display())), "{message}");
    }
    assert_eq!(fs::read(&locked).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_replaced_file_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = TempDir::new().unwrap();
    let [real, link] = ["real.npz", "link.npz"].map(|name| folder.path().join(name));
    fs::write(&real, "old").unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&real, &link).unwrap();
    two_rows().write(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!((load(&real).len(), fs::metadata(&real).unwrap().permissions().mode() & 0o777), (2, 0o640));
}

#[test]
fn an_update_replaces_every_spelling_and_row_of_a_field_and_keeps_the_rest() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("both.npz");
    let old = ["my_rows.0", "my_rows.1", "my_rows.2", "other"].map(|key| (key, floats(&[9.0])));
    fs::write(&path, npz_by(zip::CompressionMethod::Deflated, &old)).unwrap();
    two_rows().update(&path).unwrap();
    let arrays = Vec::from_iter(load(&path).into_iter().map(|(key, array)| (key, array.values)));
    let expected = [("myRows.0", vec![1.0, 2.0]), ("myRows.1", vec![3.0]), ("other", vec![9.0])];
    assert_eq!(arrays, expected.map(|(key, values)| (key.to_owned(), values)));

    let path = folder.path().join("both.safetensors");
    fs::write(&path, safetensors("other", "BF16", &[1, 1], b"ab")).unwrap();
    two_rows().update(&path).unwrap();
    let text = String::from_utf8_lossy(&fs::read(&path).unwrap()).into_owned();
    let kept = [r#""other":{"dtype":"BF16","shape":[1,1]"#, r#""format":"pt""#, "myRows.1"];
    assert!(kept.iter().all(|part| text.contains(part)) && text.ends_with("ab"), "{text}");

    fs::write(&path, "damaged").unwrap();
    assert!(two_rows().update(&path).is_err() && fs::read(&path).unwrap() == b"damaged");
}
