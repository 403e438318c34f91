//! The text that lets a machine in: `safi:ADDRESS/KEY`, with `/ROOM` after it on a relay.

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::MatchError;

/// How an invite to a match starts.
pub(crate) const MATCH: &str = "safi:";
/// How the text starts with which one hosts on a relay.
pub(crate) const RELAY: &str = "safi-relay:";

/// Random bytes that cannot be guessed.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Secret(pub(crate) [u8; 16]);

impl PartialEq for Secret {
    fn eq(&self, other: &Self) -> bool {
        self.0.ct_eq(&other.0).into()
    }
}

/// A machine that listens.
#[derive(Clone)]
pub(crate) struct Endpoint {
    /// A name or a number, and a port.
    pub(crate) address: String,
    /// The SHA-256 hash of its certificate.
    pub(crate) fingerprint: [u8; 32],
}

#[derive(Clone)]
pub(crate) struct Invite {
    pub(crate) endpoint: Endpoint,
    pub(crate) secret: Secret,
    pub(crate) room: Option<String>,
}

impl Invite {
    /// Its errors do not repeat the text, which is secret.
    pub(crate) fn parse(text: &str, prefix: &str) -> Result<Self, MatchError> {
        let (text, wrong) = (text.trim(), MatchError::BadInvite);
        let rest = text
            .strip_prefix(prefix)
            .ok_or(wrong(match text.starts_with(RELAY) {
                true => "it is a relay's address, which is for hosting",
                false => "it does not start with `safi:`",
            }))?;
        let mut parts = rest.splitn(3, '/');
        let address = parts.next().unwrap_or_default();
        let is_address = |(name, port): (&str, &str)| {
            let is_allowed = |c: char| c.is_ascii_alphanumeric() || ".-:[]".contains(c);
            (1..256).contains(&name.len())
                && name.chars().all(is_allowed)
                && port.parse::<u16>().is_ok()
        };
        if !address.rsplit_once(':').is_some_and(is_address) {
            return Err(wrong("it has no address with a port"));
        }
        let key = BASE64
            .decode(parts.next().unwrap_or_default())
            .unwrap_or_default();
        let (&fingerprint, secret) = (key.split_first_chunk())
            .and_then(|(fingerprint, secret)| Some((fingerprint, Secret(secret.try_into().ok()?))))
            .ok_or(wrong("its key is cut off or damaged"))?;
        let room = parts.next().map(str::to_owned);
        if room.as_ref().is_some_and(|room| !is_room_code(room)) {
            return Err(wrong("its room code is damaged"));
        }
        let address = address.to_owned();
        let endpoint = Endpoint {
            address,
            fingerprint,
        };
        Ok(Self {
            endpoint,
            secret,
            room,
        })
    }

    pub(crate) fn text(&self, prefix: &str) -> String {
        let key = BASE64.encode([&self.endpoint.fingerprint[..], &self.secret.0].concat());
        let room = self.room.as_ref().map(|room| format!("/{room}"));
        format!(
            "{prefix}{}/{key}{}",
            self.endpoint.address,
            room.unwrap_or_default()
        )
    }
}

pub(crate) const ROOM_CHARS: usize = 6;

pub(crate) fn is_room_code(text: &str) -> bool {
    text.len() == ROOM_CHARS && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}
