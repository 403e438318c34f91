//! Mends the slips in WAV headers that players forgive and the decoder does not.

/// A sound header and the samples that follow it, if `file` is a WAV that has both.
///
/// Tools get the sizes wrong, leave out padding and write odd metadata. So only the format is kept,
/// and the sizes are worked out from what is there.
pub(super) fn mended(file: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    // RF64 differs only in where it keeps the sizes.
    let mut rest = (file.strip_prefix(b"RIFF").or(file.strip_prefix(b"RF64")))?
        .get(4..)?
        .strip_prefix(b"WAVE")?;
    let (mut format, mut data) = (None, None);
    while let Some((&[a, b, c, d, size @ ..], body)) = rest.split_first_chunk::<8>() {
        let size = (u32::from_le_bytes(size) as usize).min(body.len());
        let (body, after) = body.split_at(size);
        match &[a, b, c, d] {
            b"fmt " => format = format.or(Some(body)),
            // A recorder that was stopped early never comes back to fill in the size.
            b"data" if size == 0 && !starts_with_chunk(after) => data = data.or(Some(after)),
            b"data" => data = data.or(Some(body)),
            _ => {}
        }
        let padding = usize::from(size % 2 == 1 && !starts_with_chunk(after));
        rest = after.get(padding..).unwrap_or_default();
    }
    let (mut format, data) = (format?, data?);
    if let [1 | 3, 0, ..] = format {
        // Plain integers and floats need no extension.
        format = format.get(..16)?;
    }
    let size = |bytes: usize| u32::try_from(bytes).ok().map(u32::to_le_bytes);
    let header = [
        b"RIFF".as_slice(),
        &size(20 + format.len() + data.len())?,
        b"WAVEfmt ",
        &size(format.len())?,
        format,
        b"data",
        &size(data.len())?,
    ];
    Some((header.concat(), data))
}

fn starts_with_chunk(bytes: &[u8]) -> bool {
    let Some((&[a, b, c, d, size @ ..], body)) = bytes.split_first_chunk::<8>() else {
        return false;
    };
    let is_name = [a, b, c, d]
        .iter()
        .all(|&letter| letter.is_ascii_alphanumeric() || letter == b' ');
    is_name && (&[a, b, c, d] == b"data" || u32::from_le_bytes(size) as usize <= body.len())
}
