//! Sound files into samples. kira's own reader has no bound on memory, and loses a whole file for
//! a cut-off end.

use std::io::{self, Cursor, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use symphonia::core::codecs::CodecParameters;
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};

use super::wav;
use crate::files::LONGEST_FILE;
use crate::{Clip, SoundError};

impl Clip {
    /// Reads a WAV, MP3, FLAC or Ogg Vorbis file. One that is cut off gives the part that is there.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SoundError> {
        let path = path.as_ref();
        let read = || {
            if safi_host::fs::size(path)? > LONGEST_FILE {
                return Err(SoundError::TooLong);
            }
            Self::decode(&safi_host::fs::read(path)?)
        };
        read().map_err(|cause| SoundError::File {
            path: path.to_owned(),
            cause: Box::new(cause),
        })
    }

    /// Reads the contents of such a file, as from `include_bytes!`.
    pub fn decode(bytes: &[u8]) -> Result<Self, SoundError> {
        let source: Box<dyn MediaSource> = match wav::mended(bytes) {
            Some((header, data)) => Box::new(ReadOnlySource::new(Cursor::new(header).chain(data))),
            None => Box::new(Cursor::new(bytes)),
        };
        let is_known = bytes.starts_with(b"OggS") || bytes.get(8..12) == Some(b"WAVE");
        match catch_unwind(AssertUnwindSafe(|| decode(source))) {
            Ok(Err(SoundError::Format)) if is_known => Err(SoundError::Codec),
            Ok(result) => result,
            Err(_) => Err(SoundError::Damaged("the decoder gave up".to_owned())),
        }
    }
}

fn decode(source: Box<dyn MediaSource + '_>) -> Result<Clip, SoundError> {
    let stream = MediaSourceStream::new(source, Default::default());
    let mut reader = symphonia::default::get_probe()
        .probe(
            &Default::default(),
            stream,
            Default::default(),
            Default::default(),
        )
        .map_err(explain)?;
    let track = reader
        .default_track(TrackType::Audio)
        .ok_or(SoundError::Format)?;
    let Some(CodecParameters::Audio(parameters)) = &track.codec_params else {
        return Err(SoundError::Format);
    };
    let (track, sample_rate) = (track.id, parameters.sample_rate.unwrap_or(0));
    let mut decoder = symphonia::default::get_codecs()
        .make_audio_decoder(parameters, &Default::default())
        .map_err(explain)?;

    let (mut pairs, mut samples) = (Vec::new(), Vec::<f32>::new());
    loop {
        let packet = match reader.next_packet() {
            Ok(Some(packet)) if packet.track_id == track => packet,
            Ok(Some(_)) => continue,
            Ok(None) | Err(Error::ResetRequired) => break,
            Err(error) if is_cut_off(&error) && !pairs.is_empty() => break,
            Err(error) => return Err(explain(error)),
        };
        let decoded = match decoder.decode(&packet) {
            Ok(decoded) => decoded,
            // Files that were cut or joined have a bad packet at each joint, which players skip.
            Err(Error::DecodeError(_) | Error::IoError(_)) => continue,
            Err(error) => return Err(explain(error)),
        };
        let channels = decoded.num_planes();
        if !(1..=2).contains(&channels) {
            return Err(SoundError::Channels(channels));
        }
        if pairs.len() + decoded.frames() > Clip::MAX_SAMPLES {
            return Err(SoundError::TooLong);
        }
        decoded.copy_to_vec_interleaved(&mut samples);
        pairs.extend(
            samples
                .chunks_exact(channels)
                .map(|pair| [pair[0], pair[channels - 1]]),
        );
    }
    if pairs.is_empty() {
        return Err(SoundError::Damaged("it holds no samples".to_owned()));
    }
    Clip::from_samples(sample_rate, pairs)
}

fn is_cut_off(error: &Error) -> bool {
    matches!(error, Error::IoError(error) if error.kind() == io::ErrorKind::UnexpectedEof)
}

fn explain(error: Error) -> SoundError {
    match error {
        error if is_cut_off(&error) => SoundError::Damaged("it ends too early".to_owned()),
        Error::IoError(error) => error.into(),
        Error::Unsupported(_) => SoundError::Format,
        other => SoundError::Damaged(other.to_string()),
    }
}
