//! Named arrays in a zip archive, as `numpy.savez` writes them.

use std::io::{self, Cursor, Read};

use zip::{CompressionMethod, ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::{
    array::{Array, Kept, NamedArray},
    error::{MAX_FILE_BYTES, in_array, invalid, too_big},
    npy,
};

fn open(bytes: &[u8]) -> io::Result<ZipArchive<Cursor<&[u8]>>> {
    ZipArchive::new(Cursor::new(bytes))
        .map_err(|error| invalid(format!("it is not an .npz archive, or is truncated ({error})")))
}

fn key_of(member: &str) -> &str {
    member.strip_suffix(".npy").unwrap_or(member)
}

pub(super) fn decode(bytes: &[u8]) -> io::Result<Vec<(String, Array)>> {
    let mut archive = open(bytes)?;
    if archive.has_duplicate_names() {
        return Err(invalid("it has two arrays of one name"));
    }
    let mut sizes = (0..archive.len()).map(|index| archive.by_index_data(index).map(|entry| entry.size()));
    if sizes.try_fold(0, |total, size| size.map(|size| size.saturating_add(total)))? > MAX_FILE_BYTES as u64 {
        return Err(too_big("it unpacks to"));
    }
    let (members, mut unpacked) = (0..archive.len(), Vec::new());
    let member = |index| {
        let member = archive.by_index(index)?;
        let name = member.name()?;
        let key = key_of(&name).to_owned();
        // One byte more than is declared reaches the checksum, and shows up a member that lies about its size.
        let size = member.size();
        unpacked.clear();
        let array = member.take(size + 1).read_to_end(&mut unpacked).and_then(|len| {
            if len as u64 == size {
                npy::decode(&unpacked)
            } else {
                Err(invalid("it does not unpack to its stated size"))
            }
        });
        let array = array.map_err(in_array(&key))?;
        Ok((key, array))
    };
    members.map(member).collect()
}

/// The arrays that are `kept` are copied as they are stored, compressed or not.
pub(super) fn encode(entries: &[NamedArray<'_>], kept: Option<Kept<'_>>) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    if let Some(Kept { file, keeps }) = kept {
        let mut old = open(file)?;
        for index in 0..old.len() {
            let member = old.by_index_raw(index)?;
            if keeps(key_of(&member.name()?)) {
                archive.raw_copy_file(member)?;
            }
        }
    }
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for NamedArray { key, shape, values } in entries {
        archive.start_file(format!("{key}.npy"), options)?;
        npy::encode(shape, values, &mut archive)?;
    }
    Ok(archive.finish()?.into_inner())
}
