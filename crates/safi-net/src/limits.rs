//! How much a match takes. A machine that goes past one of these is dropped, and the match goes on.

use std::time::Duration;

/// Players in a match.
pub const PLAYERS: u8 = 8;
/// Machines that have joined a match, spectators included.
pub const MACHINES: usize = 24;
/// Connections to a host that have yet to show the invite. The oldest makes room.
pub const STRANGERS: usize = 16;
/// The time that a connection has to show the invite.
pub const GREETING: Duration = Duration::from_secs(5);
/// How long a host waits for a machine that sends nothing.
pub const SILENCE: Duration = Duration::from_secs(10);
/// Characters in a name. Safi cuts a longer one before it is sent.
pub const NAME_CHARS: usize = 32;
/// Characters in a line of chat. Safi cuts a longer one before it is sent.
pub const CHAT_CHARS: usize = 200;
/// Bytes in a HUD's message, as JSON.
pub const HUD_MESSAGE_BYTES: usize = 4 << 10;
/// Bytes in any one message from a client.
pub const MESSAGE_BYTES: usize = 32 << 10;
/// Bytes in a snapshot.
pub const SNAPSHOT_BYTES: usize = 64 << 20;
/// Bytes of messages that wait for a client to take them.
pub const UNREAD_BYTES: usize = SNAPSHOT_BYTES + (16 << 20);
/// Bytes a second from a client. Like the other rates, it may save up for [`SILENCE`].
pub const BYTES_A_SECOND: u32 = 32 << 10;
/// Packets a second from a client.
pub const PACKETS_A_SECOND: u32 = 300;
/// Messages a second from a client: chat, HUD messages and changes of bindings.
pub const MESSAGES_A_SECOND: u32 = 20;
/// Changes of input from one client that wait for their step.
pub const WAITING_CHANGES: usize = 4096;
/// Steps of input delay.
pub const INPUT_DELAY: u32 = 30;
/// Matches on a relay.
pub const ROOMS: usize = 1024;
/// Connections to a relay.
pub const RELAY_CONNECTIONS: usize = 8192;
