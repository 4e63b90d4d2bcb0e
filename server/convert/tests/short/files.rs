//! Generates `.void` files. Each value has a word of its own, such as `w17x`, which a test can change.

use proptest::prelude::*;

const TABLES: [&str; 9] = [
    "headers-table",
    "query-table",
    "path-table",
    "cookies-table",
    "options-table",
    "url-table",
    "multipart-table",
    "assertions-table",
    "runtime-variables",
];
const ODD_VALUES: [&str; 12] = [
    "",
    " é😀",
    " {{a b}}",
    ", [x]: #y",
    " \"q\" 'r'",
    "  // no description",
    "\nsecond",
    " = < |",
    " HTTP/1.1",
    "\\",
    " $\"x\"",
    " ??",
];
const ODD_LINES: [&str; 16] = [
    "",
    "  indented 😀",
    "### no section",
    "?? no equals assertion",
    "@capture no = x",
    "// comment",
    "# comment",
    "\\### escaped",
    "%}",
    "> {%",
    "< file",
    "GET http://a.test",
    "```",
    "---",
    "Name: value",
    "\ttab ",
];

/// Takes its choices from a list of numbers, which shrinks well.
struct Writer {
    choices: std::vec::IntoIter<usize>,
    words: usize,
}

pub(crate) fn file() -> impl Strategy<Value = String> {
    prop::collection::vec(0..5040_usize, 0..220)
        .prop_map(|choices| Writer { choices: choices.into_iter(), words: 0 }.file())
}

fn quoted(text: &str) -> String {
    voiden_ls_format::compose::quoted(text)
}

fn indented(text: &str, by: usize) -> String {
    let line = |line: &str| if line.is_empty() { String::new() } else { " ".repeat(by) + line };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

impl Writer {
    fn below(&mut self, limit: usize) -> usize {
        self.choices.next().unwrap_or(0) % limit
    }

    fn pick(&mut self, options: &[&'static str]) -> &'static str {
        options[self.below(options.len())]
    }

    fn word(&mut self) -> String {
        self.words += 1;
        format!("w{}x", self.words)
    }

    /// Uids repeat, as in real files.
    fn uid(&mut self) -> String {
        if self.below(4) == 3 { "id-same".to_owned() } else { self.word().replace('w', "id-") }
    }

    fn scalar(&mut self) -> String {
        let word = self.word();
        match self.below(4) {
            0 => word,
            1 => format!("'{word} it''s'"),
            _ => quoted(&(word + self.pick(&ODD_VALUES))),
        }
    }

    fn text(&mut self, indent: usize) -> String {
        let mut lines = vec![format!("{}{}", self.pick(&["{ ", "<", "", "// "]), self.word())];
        for _ in 0..self.below(4) {
            lines.push(self.pick(&ODD_LINES).to_owned());
        }
        lines.push(self.pick(&["}", "# end", "\\"]).to_owned());
        match self.below(4) {
            0 => quoted(&lines.join(self.pick(&["\n", "\r\n"]))),
            1 => format!(">-\n{}", indented(&format!("{} folded\n{} text", self.word(), self.word()), indent)),
            style => format!("{}\n{}", ["|", "|-"][style - 2], indented(&lines.join("\n"), indent)),
        }
    }

    fn cells(&mut self, kind: &str, width: usize) -> Vec<String> {
        let mut cells = match kind {
            "assertions-table" => {
                let field = format!(
                    "body.{}{}",
                    self.word(),
                    self.pick(&["", "[?@.a == 'b c']", " | count", " | regex a in b", " c"])
                );
                vec![self.scalar(), quoted(&field), quoted(self.pick(&["equals", "==", "exists", ""])), self.scalar()]
            }
            "runtime-variables" => {
                let cell =
                    self.pick(&["{{$res.body.W}}", "{{$.W}}", "a {{$res.body.W}}", "W"]).replace('W', &self.word());
                vec![self.word(), quoted(&cell)]
            }
            "auth" => vec![self.word(), self.scalar()],
            _ => vec![if self.below(5) == 4 { self.scalar() } else { self.word() }, self.scalar()],
        };
        cells.resize(width.max(cells.len()), quoted("some note"));
        cells
    }

    fn table(&mut self, kind: &str) -> String {
        let (shape, width) = (self.below(6), 2 + self.below(3));
        let is_keyed = shape == 5 && ["assertions-table", "runtime-variables"].contains(&kind);
        let mut rows = Vec::new();
        for _ in 0..=self.below(3) {
            let (mut cells, is_disabled) = (self.cells(kind, width), self.below(4) == 3);
            match self.below(9) {
                7 if !rows.is_empty() => cells.fill("null".to_owned()),
                8 if kind == "multipart-table" => {
                    cells[1] = format!(
                        "[{{ type: fileLink, attrs: {{ filePath: {}/a.png, filename: a.png }} }}]",
                        self.word()
                    );
                }
                _ => {}
            }
            rows.push(match shape {
                _ if is_keyed => {
                    let keys = if kind == "runtime-variables" { &["key", "value"][..] } else { &["description", "field", "operator", "expectedValue"] };
                    let entries: String = keys.iter().zip(&cells).map(|(key, cell)| format!("{key}: {cell}\n  ")).collect();
                    format!("- {entries}enabled: {}", !is_disabled)
                }
                0 if !is_disabled => format!("- row: [{}]{}", cells.join(", "), self.pick(&["", " # kept"])),
                1 => format!("{{ attrs: {{ disabled: {is_disabled} }}, row: [{}] }}", cells.join(", ")),
                2 => {
                    let cell = |cell: &String| format!("\n    - type: tableCell\n      content:\n        - type: paragraph\n          content: {cell}");
                    format!("- type: tableRow\n  attrs:\n    disabled: {is_disabled}\n  content:{}", cells.iter().map(cell).collect::<String>())
                }
                3 => format!("- attrs:\n    disabled: {is_disabled}\n  row:\n    - {}", cells.join("\n    - ")),
                _ => format!("- attrs: {{ disabled: {is_disabled} }}\n  row: [{}]", cells.join(", ")),
            });
        }
        let lines = rows.join("\n");
        match shape {
            _ if is_keyed => format!("  rows:\n{}\n", indented(&lines, 4)),
            1 => format!("content: [{{ type: table, rows: [{}] }}]\n", rows.join(", ")),
            2 => format!("content:\n  - type: table\n    content:\n{}\n", indented(&lines, 6)),
            _ => format!("content:\n  - type: table\n    rows:\n{}\n", indented(&lines, 6)),
        }
    }

    fn fence(&mut self, kind: &str, rest: &str) -> String {
        let stamp = self.pick(&["", "", "  pluginId: voiden-rest-api\n  pluginVersion: 1.4.14\n"]);
        format!(
            "```void\n---\ntype: {kind}\nattrs:\n  uid: {}\n{stamp}{rest}---\n```{}",
            self.uid(),
            self.pick(&["\n\n", "\n", "\n\n\n"])
        )
    }

    fn request(&mut self) -> String {
        let (url, name) = (quoted(&format!("http://a.test/{}", self.word())), self.word());
        let (kind, children) = match self.below(8) {
            4 => (
                "gqlquery",
                format!(
                    "\n  - type: gqlurl\n    content: {url}\n  - type: gqlbody\n    attrs:\n      body: {}",
                    self.text(8)
                ),
            ),
            5 => (
                "socket-request",
                format!(
                    "\n  - {{ type: smethod, content: GRPC }}\n  - {{ type: surl, content: {url} }}\n  - type: proto\n    attrs: {{ selectedService: {name} }}"
                ),
            ),
            6 => (
                "mcp-connection",
                format!(
                    "\n  - {{ type: mcpurl, content: {url} }}\n  - type: mcpoperation\n    attrs: {{ capabilityType: prompt, promptName: {name} }}"
                ),
            ),
            7 => (
                "api",
                format!(
                    " [{{ type: method, content: PUT }}, {{ type: url, content: [{{ type: text, text: {url} }}] }}]"
                ),
            ),
            _ => ("request", format!("\n  - type: method\n    content: POST\n  - type: url\n    content: {url}")),
        };
        self.fence(kind, &format!("content:{children}\n"))
    }

    fn part(&mut self) -> String {
        let (kind, rest) = match self.below(12) {
            0..=4 => {
                let kind = self.pick(&TABLES);
                (kind, self.table(kind))
            }
            5 => ("auth", format!("  authType: bearer\n{}", self.table("auth"))),
            6 | 7 => (
                self.pick(&["json_body", "xml_body", "yml_body", "gqlvariables", "codeBlock"]),
                format!("  body: {}\n", self.text(4)),
            ),
            8 => (
                self.pick(&["pre_script", "post_script"]),
                format!("  language: {}\n  body: {}\n", self.pick(&["javascript", "python"]), self.text(4)),
            ),
            9 => {
                return "## Response recorded\n\n".to_owned()
                    + &self.fence("response", "  status: 200\n  body: |-\n    ### kept\n");
            }
            10 => (
                self.pick(&["linkedBlock", "of-a-plugin", "stitch"]),
                "  originalFile: /a b.void\n  blockUid: target\n".to_owned(),
            ),
            _ => {
                return format!(
                    "{} {}{}\n\n",
                    self.pick(&["#", "Some", "###", "?? 😀"]),
                    self.word(),
                    self.pick(&["", "  \nmore", "\n\n@x\n\n```js\ny\n```"])
                );
            }
        };
        self.fence(kind, &rest)
    }

    fn file(mut self) -> String {
        let mut text = self.pick(&["", "", "\u{feff}", "---\nversion: 2\n---\n\n"]).to_owned();
        let line_end = self.pick(&["\n", "\n", "\r\n"]);
        for index in 0..=self.below(4) {
            if index > 0 || self.below(2) == 0 {
                let label = if self.below(3) == 2 { "Same".to_owned() } else { self.scalar() };
                text += &self.fence("request-separator", &format!("  label: {label}\n"));
            }
            let (count, request) = (1 + self.below(6), self.below(8).saturating_sub(5));
            for position in 0..count {
                text += &if position == request { self.request() } else { self.part() };
            }
        }
        text.replace('\n', line_end)
    }
}
