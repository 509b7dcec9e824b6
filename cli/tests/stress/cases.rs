//! `--cases`.

use crate::folder::Folder;

#[test]
fn files_are_read_as_people_save_them() {
    let folder = Folder::new();
    let utf_16 = Vec::from_iter(
        "\u{feff}1 2\r\n3\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes),
    );
    folder
        .file("d/plain.in", "1 2\n3\n")
        .file("d/plain.out", "6\n")
        .file("d/plain.ans", "6");
    folder
        .file("d/marked.IN", "\u{feff}1 2\r\n3")
        .file("d/marked.Ans", "\u{feff}6\r\n\r\n");
    folder
        .file("d/more/wide.in", utf_16)
        .file("d/more/wide.out", " 6");
    folder.file("d/old.in", "1 2\r4\r").file("d/old.out", "7\r");
    folder.file("d/._plain.in", "junk").file("d/README", "junk");
    folder.script("sum", "set -e; read a b; read c; echo $((a + b + c))");
    folder
        .stress("--cases d sum --check-only", 0)
        .says("on 4 cases")
        .says("README left out");
    folder
        .stress("--cases d sum --check-only --count 3", 0)
        .says("ended after 3 of 4 cases");
}

#[test]
fn the_shortest_failing_file_is_named_and_a_tolerance_is_for_decimals() {
    let folder = Folder::new();
    folder
        .file("d/a.in", "0.33333 and more")
        .file("d/a.out", "0.333333 and more");
    folder.file("d/b.in", "0.66667").file("d/b.out", "0.666667");
    let failure = folder
        .stress("--cases d cat", 1)
        .says("shape `cases/b`")
        .says("expected: 0.666667\ngot: 0.66667\n");
    folder.replay(&failure, 1);
    folder
        .stress("--cases d cat --tolerance 1e-5", 0)
        .says("Start-up");
    folder.stress("--cases d cat --tolerance 1e-6", 1);
}

#[test]
fn an_input_is_a_file_that_has_its_length() {
    let folder = Folder::new();
    folder.file("d/a.in", "1 2").file("d/a.out", "regular");
    folder.script("asks", "[ -f /dev/stdin -a -s /dev/stdin ] && echo regular");
    folder.stress("--cases d asks", 0);
}

#[test]
fn a_limit_is_a_failure() {
    let folder = Folder::new();
    folder.file("d/a.in", "1").file("d/a.out", "1");
    folder
        .stress("--cases d 'sleep 10' --time-limit 100ms", 1)
        .says(": timeout")
        .says("--time-limit 0.1");
    folder.stress("--cases d yes", 1).says("it was cut off");
    if cfg!(target_os = "linux") {
        folder
            .stress("--cases d 'tail /dev/zero' --memory-limit 20", 1)
            .says("used more than 20 MiB");
    }
}

#[test]
fn a_folder_that_leaves_a_doubt_is_refused() {
    for (files, cause) in [
        (&[][..], "d: No such file"),
        (&["notes.txt"], "has no file called NAME.in"),
        (&["a.in"], "a.in has no .out or .ans"),
        (&["a.in", "a.out", "b.out"], "b.out: there is no .in"),
        (&["a.in", "a.out", "a.ans"], "either may be the answer"),
    ] {
        let folder = Folder::new();
        files
            .iter()
            .for_each(|name| _ = folder.file(&format!("d/{name}"), name));
        folder.stress("--cases d cat", 2).says(cause);
    }
}
