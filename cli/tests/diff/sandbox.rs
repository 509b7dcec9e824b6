//! Generated calls harm nothing.

use std::fs;
use std::io::ErrorKind;
use std::net::TcpListener;

use crate::{library, status};

#[test]
fn no_file_is_changed_no_socket_is_opened_and_no_program_is_started() {
    let (folder, server) = (
        tempfile::tempdir().unwrap(),
        TcpListener::bind("127.0.0.1:0").unwrap(),
    );
    let ([kept, made, started], address) = (
        ["kept", "made", "started"].map(|it| folder.path().join(it)),
        server.local_addr().unwrap(),
    );
    fs::write(&kept, "a secret").unwrap();
    let it = library(&format!(
        r#"pub fn delete() -> bool {{ std::fs::remove_file({kept:?}).is_ok() }}
        pub fn empty() -> bool {{ std::fs::File::create({kept:?}).is_ok() }}
        pub fn write() -> bool {{ std::fs::write({made:?}, "").is_ok() }}
        pub fn connect() -> bool {{ std::net::TcpStream::connect("{address}").is_ok() }}
        pub fn start() -> bool {{ std::process::Command::new("/usr/bin/touch").arg({started:?}).status().is_ok() }}
        pub fn read() -> String {{ std::fs::read_to_string({kept:?}).unwrap_or_default() + "old" }}
        pub fn on_a_thread(x: u8) -> u8 {{ std::thread::spawn(move || x).join().unwrap() }}"#
    ));
    it.edit("src/lib.rs", "old", "new");
    let ended = it
        .bakeoff("diff --budget 1")
        .exits(1)
        .never_says("a secret");
    for item in ["delete", "empty", "write", "connect", "start"] {
        assert_eq!(
            status(&ended, item),
            "skipped: it writes files, opens sockets or starts programs"
        );
    }
    assert_eq!(status(&ended, "on_a_thread"), "same");
    assert_eq!(
        (
            fs::read_to_string(kept).unwrap(),
            made.exists(),
            started.exists()
        ),
        ("a secret".into(), false, false)
    );
    server.set_nonblocking(true).unwrap();
    assert_eq!(server.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}
