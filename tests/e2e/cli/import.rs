use crate::support::*;

#[test]
fn it_adds_to_a_file_from_words_or_standard_input() {
    let sandbox = Sandbox::with(&[("command.txt", "\u{feff}curl http://h/two \\\r\n -I\r\n")]);
    assert_eq!(
        sandbox.cli(&["import", "curl", "--into", "new/a.void", "--label", "One", "-X", "PUT", "http://h/one"]).code,
        0
    );
    let input = std::fs::File::open(sandbox.root.join("command.txt")).unwrap();
    Finished::of(sandbox.command(&["import", "curl", "--into", "new/a.void"]).stdin(input));
    let listed = sandbox.agent().ok("list_requests", &serde_json::json!({ "filePath": "new/a.void" }));
    assert_eq!(each(listed.as_array().unwrap(), "sectionLabel"), ["One", "HEAD /two"]);
    assert_has(sandbox.cli(&["import", "curl", "--into", "command.txt", "http://h"]).stderr, "is not a `.void` file");
}

#[test]
fn what_cannot_be_carried_over_is_refused_by_name() {
    let sandbox = Sandbox::new();
    for (command, reason) in [
        ("curl h --cert a.pem", "`--cert` has no counterpart"),
        ("curl h?a=1&b=2", "`&` stands outside quotes"),
        ("curl h -H \"X: $(id)\"", "another command"),
        ("curl h -d 'open", "never closed"),
        ("curl ^\"h", "never closed"),
        ("curl h -H X: y z", "two URLs"),
        ("curl h\n  -d a=1", "more follows"),
        ("curl h -d a -F b=c", "several kinds of body"),
        ("curl h -X get", "as `get`, and a section only in capitals; write `-X GET`"),
        ("curl h -X $METHOD", "its method is a variable"),
        ("curl h -H Host:", "removes `Host`"),
        ("curl h -d a=1 -H Content-Length:", "removes `Content-Length`"),
        ("curl h -F a=1 -H Content-Type:", "without a type"),
        ("curl h -d a=%20 --data-urlencode \"b=$B\"", "encodes a variable"),
        ("curl -s", "no URL"),
        ("curl h -u 'a:b '", "blanks at an end"),
        ("curl '#top'", "no URL"),
        ("curl h -F a=1 -H 'Content-Type: text/xml'", "as `text/xml`"),
        ("curl h\ncurl h --proxy p", "in command 2, `--proxy`"),
        ("curl h -G -d @query.txt", "query from a file"),
        ("curl h -F 'a=1;headers=X: y'", "`;headers=`"),
        ("curl 'h/[1-999]'", "more than 100 requests"),
        ("curl h -d @- <<EOF", "here-document"),
        ("curl h -H “A: b”", "typographic"),
    ] {
        let refused = sandbox.cli(&["import", "curl", command]);
        assert_eq!((refused.code, refused.stdout.as_str()), (2, ""));
        assert_has(refused.stderr, reason);
    }
}
