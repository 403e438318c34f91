//! Volumes for groups of sounds.

use std::collections::BTreeMap;

use safi_core::ecs::Component;
use serde::{Deserialize, Serialize};

/// The singleton that holds the volume of everything, and of each bus.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(path = "safi_audio::mixer::Mixer")]
#[serde(default)]
#[non_exhaustive]
pub struct Mixer {
    /// Applies to every sound.
    pub master: Bus,
    /// At first `effects` and `music`. A bus that is not listed is at full volume.
    pub buses: BTreeMap<String, Bus>,
}

impl Default for Mixer {
    fn default() -> Self {
        Self {
            master: Bus::default(),
            buses: ["effects", "music"]
                .map(|name| (name.to_owned(), Bus::default()))
                .into(),
        }
    }
}

impl Mixer {
    /// The bus of this name, which is added if it is new.
    pub fn bus(&mut self, name: &str) -> &mut Bus {
        self.buses.entry(name.to_owned()).or_default()
    }

    /// What the samples of a sound on this bus are multiplied by, the master included.
    pub fn gain(&self, bus: &str) -> f32 {
        self.master.gain() * self.buses.get(bus).map_or(1.0, Bus::gain)
    }
}

/// The volume of a group of sounds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Bus {
    /// Multiplies the samples.
    pub volume: f32,
    /// Silences it and keeps the volume for later.
    pub muted: bool,
}

impl Default for Bus {
    fn default() -> Self {
        Self {
            volume: 1.0,
            muted: false,
        }
    }
}

impl Bus {
    fn gain(&self) -> f32 {
        if self.muted {
            0.0
        } else {
            self.volume.max(0.0)
        }
    }
}
