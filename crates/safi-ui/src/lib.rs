//! HUDs and menus for Safi games.
