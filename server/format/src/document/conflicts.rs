//! Git's conflict markers. Each block between them gets an error, so that neither side is sent.

use crate::{Block, Code, Problem, Span};

const MARKER_LENGTH: usize = 7;

struct Conflict {
    /// The lines of its markers.
    markers: Vec<Span>,
    /// The end of its last marker, or of the text if that marker is missing.
    end: usize,
}

pub(super) fn has_markers(text: &str) -> bool {
    text.contains("<<<<<<<") || text.contains(">>>>>>>")
}

/// `samples` are the code samples and comments, which may show a conflict without being one.
pub(super) fn mark(text: &str, samples: &[Span], blocks: &mut Vec<Block>) {
    for Conflict { markers, end } in conflicts(text) {
        let first = markers[0];
        if samples.iter().any(|sample| sample.start < first.start && markers.iter().all(|it| it.end < sample.end)) {
            continue;
        }
        let problem = Problem::error(Code::MergeConflict, first, "this is an unresolved merge conflict")
            .with_help("keep the lines that you want, and remove Git's markers");
        let from = blocks.partition_point(|block| block.span.end <= first.start);
        let to = blocks.partition_point(|block| block.span.start < end);
        for block in &mut blocks[from..to] {
            // What else is wrong with such a block comes from the markers.
            if markers.iter().any(|marker| block.span.contains(marker.start)) {
                block.problems.retain(|it| it.code == Code::MergeConflict);
            }
            block.problems.push(problem.clone());
            block.may_hide_blocks = true;
        }

        let starts_section = |marker: &Span| {
            let next = blocks.partition_point(|block| block.span.start < marker.start);
            blocks.get(next).is_none_or(|block| block.is_separator)
        };
        let starts_in_block = blocks.get(from).is_some_and(|block| block.span.contains(first.start));
        let spares_section_above = from < to && markers.iter().filter(|it| it.end < end).all(starts_section);
        if !starts_in_block && !spares_section_above {
            blocks.insert(from, Block::unreadable(problem, false));
        }
    }
}

fn conflicts(text: &str) -> Vec<Conflict> {
    let mut conflicts: Vec<Conflict> = Vec::new();
    let mut is_open = false;
    let mut start = 0;
    for line in text.split(['\r', '\n']) {
        let span = Span::new(start, start + line.len());
        start = span.end + 1;
        let Some(mark) = marker(line.trim_start_matches('\u{feff}')) else { continue };
        match conflicts.last_mut().filter(|_| is_open) {
            Some(open) => {
                open.markers.push(span);
                if mark == '>' {
                    (open.end, is_open) = (span.end, false);
                }
            }
            None if mark == '<' => {
                conflicts.push(Conflict { markers: vec![span], end: text.len() });
                is_open = true;
            }
            None if mark == '>' => conflicts.push(Conflict { markers: vec![span], end: span.end }),
            // On its own, a row of `=` underlines a heading.
            None => {}
        }
    }
    conflicts
}

fn marker(line: &str) -> Option<char> {
    let mark = line.chars().next().filter(|c| "<|=>".contains(*c))?;
    let rest = line.trim_start_matches(mark);
    let has_name = rest.starts_with(' ');
    (line.len() - rest.len() >= MARKER_LENGTH && (has_name || rest.is_empty())).then_some(mark)
}
