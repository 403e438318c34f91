//! Serving a web build to this machine's own browser.

use std::fs::File;
use std::net::Ipv4Addr;
use std::path::{Component, Path, PathBuf};

use safi::Result;
use tiny_http::{Header, Request, Response, Server};

use super::failure;

pub(super) fn listen(port: u16) -> Result<Server> {
    Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
        failure(format!(
            "cannot serve on port {port}: {cause}. Name another after --serve"
        ))
    })
}

pub(super) fn serve(server: &Server, folder: &Path) -> Result<()> {
    crate::print(format!(
        "Serving it at http://{}/ until Ctrl+C\n",
        server.server_addr()
    ))?;
    for request in server.incoming_requests() {
        let file = file_for(request.url()).filter(|_| is_for_this_machine(&request));
        let file = file
            .map(|file| folder.join(file))
            .filter(|file| file.is_file());
        // A browser that has gone needs no answer.
        _ = match file.and_then(|path| Some((File::open(&path).ok()?, content_type(&path)?))) {
            Some((file, header)) => request.respond(Response::from_file(file).with_header(header)),
            None => request.respond(Response::empty(404)),
        };
    }
    Ok(())
}

/// Another site could otherwise read the game, by pointing its own name at this machine.
fn is_for_this_machine(request: &Request) -> bool {
    let host = request
        .headers()
        .iter()
        .find(|header| header.field.equiv("Host"));
    let name = host.and_then(|host| host.value.as_str().split(':').next());
    matches!(name, Some("localhost" | "127.0.0.1"))
}

/// The path inside the folder; `None` for one that leads out of it.
fn file_for(url: &str) -> Option<PathBuf> {
    let path = url.split('?').next()?.strip_prefix('/')?;
    let path = percent_encoding::percent_decode_str(path)
        .decode_utf8()
        .ok()?;
    let path = Path::new(if path.is_empty() { "index.html" } else { &path });
    let is_inside = path
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    is_inside.then(|| path.to_owned())
}

fn content_type(path: &Path) -> Option<Header> {
    let kind = match path.extension().and_then(|ending| ending.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("wasm") => "application/wasm",
        _ => "application/octet-stream",
    };
    Header::from_bytes("Content-Type", kind).ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_address_leads_out_of_the_folder() {
        let file = |url| super::file_for(url).map(|path| path.display().to_string());
        assert_eq!(file("/?play").unwrap(), "index.html");
        assert_eq!(file("/assets/a%20b.png").unwrap(), "assets/a b.png");
        for url in [
            "/../x",
            "/assets/%2e%2e/%2e%2e/x",
            "//x",
            "/%2Fx",
            "x",
            "/%ff",
        ] {
            assert_eq!(file(url), None, "{url}");
        }
    }
}
