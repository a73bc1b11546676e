//! The file that holds a dictionary's text: plain, or in dictzip's form of gzip, whose header lists
//! pieces that can each be unpacked alone.

use std::{
    fs::File,
    io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom},
    path::Path,
};

use flate2::{Decompress, FlushDecompress, bufread::GzDecoder};

const MAX_ARTICLE_BYTES: u64 = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub start: u64,
    pub length: u64,
}

pub fn read(file: &Path, Span { start, length }: Span) -> io::Result<Vec<u8>> {
    if length > MAX_ARTICLE_BYTES {
        return Err(io::Error::other("the entry is over 4 MB"));
    }
    let (mut source, mut article) = (BufReader::new(File::open(file)?), vec![0; length as usize]);
    if file.extension().is_none_or(|it| it != "dz") {
        source.seek(SeekFrom::Start(start))?;
        return source.read_exact(&mut article).map(|()| article);
    }
    let gzip = GzDecoder::new(&mut source);
    let pieces = gzip.header().and_then(|header| pieces(header.extra()?));
    let (unpacked_size, packed_sizes) =
        pieces.ok_or_else(|| io::Error::other("dictzip did not pack it"))?;
    drop(gzip);
    let (first, skipped) = ((start / unpacked_size) as usize, (start % unpacked_size) as usize);
    source.seek_relative(packed_sizes.iter().take(first).map(|it| i64::from(*it)).sum())?;
    let (mut sizes, mut unpacked) = (packed_sizes.iter().skip(first), Vec::new());
    while unpacked.len() < skipped + article.len() {
        let mut packed = vec![0; usize::from(*sizes.next().ok_or(ErrorKind::UnexpectedEof)?)];
        source.read_exact(&mut packed)?;
        unpacked.reserve_exact(unpacked_size as usize);
        Decompress::new(false).decompress_vec(&packed, &mut unpacked, FlushDecompress::Sync)?;
    }
    Ok(unpacked[skipped..][..article.len()].into())
}

/// After the letters `RA` come 16-bit numbers: a length, a version, the size of a piece, the count of
/// pieces, and the packed size of each.
fn pieces(extra: &[u8]) -> Option<(u64, Vec<u16>)> {
    let numbers = extra.strip_prefix(b"RA")?.as_chunks().0.iter().map(|it| u16::from_le_bytes(*it));
    let [_, 1, size @ (1..), count, ref sizes @ ..] = Vec::from_iter(numbers)[..] else {
        return None;
    };
    Some((size.into(), sizes.get(..count.into())?.into()))
}
