//! The three ways that rows are written: compact, expanded, and as a list of maps under `attrs.rows`.

use crate::node::{invalid, joined_text, remove_markers};
use crate::yaml::{Value, Yaml};
use crate::{Code, Kind, Node, Problem, Shift, Span, Text};

const FLAGS: [&str; 2] = ["disabled", "omitIfUnresolved"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Row {
    pub span: Span,
    pub disabled: bool,
    /// Leave the row out, instead of failing, when one of its variables has no value.
    pub omit_if_unresolved: bool,
    /// Whether it is a `tableRow` node, whose cells are nodes too.
    pub is_expanded: bool,
    pub cells: Vec<Cell>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cell {
    /// All that is written for it.
    pub span: Span,
    /// Trimmed.
    pub text: Text,
    /// The paths of the files in the cell.
    pub files: Vec<Text>,
    /// A number or boolean without quotes, which Voiden reads as empty.
    pub unquoted: bool,
    /// Whether it is or holds a map without a `type`, which cannot be read.
    pub is_map: bool,
}

impl Row {
    /// The text of a column; empty where the row is too short.
    pub fn text(&self, column: usize) -> Text {
        self.cells.get(column).map_or_else(|| Text::new("", self.cells_span()), |cell| cell.text.clone())
    }

    pub fn cells_span(&self) -> Span {
        let mut written = self.cells.iter().filter(|cell| !cell.text.is_empty()).map(|cell| cell.text.span);
        let Some(first) = written.next() else { return self.span };
        Span::new(first.start, written.next_back().unwrap_or(first).end.max(first.end))
    }

    pub fn is_blank(&self) -> bool {
        self.cells.iter().all(|cell| cell.text.is_empty() && cell.files.is_empty())
    }

    fn with_flags(span: Span, attrs: Option<&Yaml>, problems: &mut Vec<Problem>) -> Self {
        let attrs_entries = attrs.map(Yaml::entries).unwrap_or_default();
        for (key, _) in attrs_entries.iter().filter(|(key, _)| !FLAGS.contains(&key.value.as_str())) {
            if let Some(name) = crate::closest(&key.value, FLAGS) {
                let message = format!("`{}` is not an attribute of a row", key.value);
                problems.push(Problem::error(Code::InvalidBlock, key.span, message).with_respelling(key.span, name));
            } else if key.value == "enabled" {
                problems.push(invalid(
                    key.span,
                    "`enabled` is not an attribute of a row",
                    "write `disabled: true` or `disabled: false`",
                ));
            }
        }
        let [disabled, omit_if_unresolved] = FLAGS.map(|name| flag(attrs, name, problems).unwrap_or(false));
        Self { span, disabled, omit_if_unresolved, ..Self::default() }
    }

    /// `place` stands for the text of a cell that has none.
    fn push_cell(&mut self, nodes: &[Node], span: Span, place: Span, problems: &mut Vec<Problem>) {
        for node in nodes.iter().flat_map(Node::descendants) {
            self.disabled |=
                node.is_named("checkbox") && node.attrs.get("checked").and_then(Yaml::as_bool) == Some(false);
            if node.is(Kind::LinkedBlock) {
                problems.push(invalid(
                    node.type_name.span,
                    "a cell cannot hold a link",
                    "link the whole table instead",
                ));
            }
        }
        let files = nodes.iter().flat_map(Node::file_paths).collect();
        self.cells.push(Cell { span, text: joined_text(nodes, place), files, ..Cell::default() });
    }

    fn push_compact_cell(&mut self, cell: &Yaml, problems: &mut Vec<Problem>) {
        if let Value::Scalar { text, .. } = &cell.value {
            let mut value = text.clone();
            remove_markers(&mut value);
            let text = Text::new(value.trim(), cell.span);
            self.cells.push(Cell { span: cell.span, text, unquoted: cell.is_number_or_bool(), ..Cell::default() });
        } else {
            let items = cell.as_list().unwrap_or(std::slice::from_ref(cell));
            if let Some(map) = items.iter().find(|item| item.is_map() && item.get("type").is_none()) {
                problems.push(invalid(map.span, "this cell is a map, not text", "put the whole cell in quotes"));
                let text = Text::new("", cell.span);
                self.cells.push(Cell { span: cell.span, text, is_map: true, ..Cell::default() });
                return;
            }
            let nodes: Vec<Node> = items.iter().filter_map(|item| Node::read_inline(item, problems)).collect();
            self.push_cell(&nodes, cell.span, cell.span, problems);
        }
    }
}

pub(crate) fn read_rows(node: &Node, yaml: &Yaml, problems: &mut Vec<Problem>) -> Vec<Row> {
    let row_keys = node.table().map(|table| table.rules().row_keys).unwrap_or_default();
    match (node.is(Kind::Table), yaml.get("rows"), node.attrs.get("rows")) {
        (true, Some(rows), _) => items(rows, problems).iter().filter_map(|it| compact_row(it, problems)).collect(),
        (true, None, _) => {
            node.children.iter().filter(|row| row.is_named("tableRow")).map(|row| expanded_row(row, problems)).collect()
        }
        (false, _, Some(rows)) if !row_keys.is_empty() => keyed_rows(rows, row_keys, problems),
        _ => Vec::new(),
    }
}

fn items<'a>(rows: &'a Yaml, problems: &mut Vec<Problem>) -> &'a [Yaml] {
    rows.as_list().unwrap_or_else(|| {
        problems.push(invalid(rows.span, "`rows` is not a list", "start each row with `- `"));
        &[]
    })
}

fn flag(attrs: Option<&Yaml>, name: &str, problems: &mut Vec<Problem>) -> Option<bool> {
    let value = attrs?.get(name)?;
    value.as_bool().or_else(|| {
        problems.push(invalid(value.span, format!("`{name}` is not a boolean"), "write `true` or `false`"));
        None
    })
}

fn compact_row(yaml: &Yaml, problems: &mut Vec<Problem>) -> Option<Row> {
    let is_row = yaml.is_map() && yaml.get("row").is_none_or(|cells| cells.as_list().is_some());
    let stray = yaml.entries().iter().find(|(key, _)| !matches!(key.value.as_str(), "row" | "attrs" | "type"));
    if !yaml.is_null() && (!is_row || stray.is_some()) {
        let span = stray.map_or(yaml.span, |(key, _)| key.span);
        let help = "write it as `- row: [name, value]`, with flags such as `disabled` under its `attrs`";
        problems.push(invalid(span, "this is not a table row", help));
        return None;
    }
    let mut row = Row::with_flags(yaml.span, yaml.get("attrs"), problems);
    for cell in yaml.get("row")?.as_list()? {
        row.push_compact_cell(cell, problems);
    }
    Some(row)
}

fn expanded_row(node: &Node, problems: &mut Vec<Problem>) -> Row {
    let mut row = Row::with_flags(node.span, Some(&node.attrs), problems);
    row.is_expanded = true;
    for cell in &node.children {
        row.push_cell(std::slice::from_ref(cell), cell.span, cell.type_name.span, problems);
    }
    row
}

fn keyed_rows(rows: &Yaml, columns: &[&str], problems: &mut Vec<Problem>) -> Vec<Row> {
    let read = |yaml: &Yaml| {
        if !yaml.is_null() && !columns.iter().any(|column| yaml.entries().iter().any(|(key, _)| key.value == *column)) {
            let message = format!("this row has none of the keys {}", crate::quoted_list(columns));
            problems.push(invalid(yaml.span, message, "name each value, or move the rows to a `table` child"));
        }
        let cell = |column: &&str| Cell {
            span: yaml.get(column).map_or(yaml.span, |value| value.span),
            text: yaml.get(column).and_then(Yaml::to_text).unwrap_or_else(|| Text::new("", yaml.span)),
            ..Cell::default()
        };
        let disabled = flag(Some(yaml), "enabled", problems) == Some(false);
        Row { span: yaml.span, disabled, cells: columns.iter().map(cell).collect(), ..Row::default() }
    };
    let mut list_problems = Vec::new();
    let rows = items(rows, &mut list_problems).iter().map(read).collect();
    problems.append(&mut list_problems);
    rows
}

impl Shift for Row {
    fn shift(&mut self, by: isize) {
        self.span.shift(by);
        for cell in &mut self.cells {
            cell.span.shift(by);
            cell.text.shift(by);
            cell.files.shift(by);
        }
    }
}
