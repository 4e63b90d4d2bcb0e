use std::time::{Duration, Instant};

use voiden_ls_xpath::{Error, check, select};

use crate::{check_html, check_xml};

#[test]
fn a_runaway_query_stops() {
    let document = format!("<r>{}</r>", "<a/>".repeat(3000));
    let deadline = Instant::now() + Duration::from_millis(200);
    assert_eq!(select(&document, false, "//*[count(//*[count(//*)>0])>0]", deadline), Err(Error::TimedOut));
}

#[test]
fn a_long_list() {
    let items: String = (0..10_000).map(|id| format!("<item id='{id}'><name>n{id}</name></item>")).collect();
    check_xml(
        &format!("<r>{items}</r>"),
        &[
            ("//item[@id='7']/name", "n7"),
            ("count(//item/following-sibling::item[1])", "9999"),
            ("//@id = //name", "false"),
        ],
    );
}

#[test]
fn entity_bombs_are_refused() {
    let refusal = [("/", "error: the document's entities expand too far")];
    let levels: String = (1..10).map(|n| format!("<!ENTITY e{n} '{}'>", format!("&e{};", n - 1).repeat(10))).collect();
    check_xml(&format!("<!DOCTYPE a [<!ENTITY e0 'ha'>{levels}]><a>&e9;</a>"), &refusal);
    check_xml(
        &format!("<!DOCTYPE a [<!ENTITY e '{}'>]><a b='{}'/>", "x".repeat(50_000), "&e;".repeat(50_000)),
        &refusal,
    );
    check_xml("<!DOCTYPE a [<!ENTITY e '&e;'>]><a>&e;</a>", &refusal);
}

#[test]
fn deep_documents_are_refused() {
    let nested = |depth: usize| "<div>".repeat(depth) + &"</div>".repeat(depth);
    let refusal = [("/", "error: the document is nested more than 1024 levels deep")];
    check_xml(&nested(1024), &[("count(//div)", "1024")]);
    check_xml(&nested(1025), &refusal);
    check_xml(&nested(100_000), &refusal);
    check_html(&nested(100_000), &refusal);
}

#[test]
fn markup_in_cdata_and_comments_is_not_depth() {
    let breaks = "<br>".repeat(2000);
    check_xml(&format!("<a><![CDATA[{breaks}]]><!--{breaks}--></a>"), &[("string-length(/a)", "8000")]);
}

#[test]
fn crowded_elements_are_refused() {
    let attributes: String = (0..1025).map(|n| format!(" a{n}=''")).collect();
    check_xml(&format!("<a{attributes}/>"), &[("/", "error: an element has more than 1024 attributes")]);
    let declarations: String = (0..513).map(|n| format!(" xmlns:p{n}='u'")).collect();
    check_xml(
        &format!("<a{declarations}/>"),
        &[("/", "error: an element is inside more than 512 namespace declarations")],
    );
}

#[test]
fn deep_queries_are_refused() {
    let nested = |depth: usize| "0 or 1 and 1 = 1 < 1 + 1 * -/self::node()[".repeat(depth) + "1" + &"]".repeat(depth);
    // The deepest query allowed fits in half of a caller's stack, even without optimisation.
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(1 << 20);
        thread.spawn_scoped(scope, || check_xml("<a>-1</a>", &[(&nested(32), "true")])).unwrap();
    });
    assert_eq!(check(&nested(33)), Err("the query is nested more than 32 levels deep".to_owned()));
    assert_eq!(check(&"(".repeat(70_000)), Err("the query is longer than 64 KiB".to_owned()));
}

#[test]
fn long_flat_queries_are_not_deep() {
    check_xml(
        "<a>1</a>",
        &[
            (&("1+".repeat(20_000) + "1"), "20001"),
            (&("-".repeat(20_000) + "1"), "1"),
            (&("a|".repeat(20_000) + "a"), "1"),
            (&("./".repeat(20_000) + "a"), "1"),
        ],
    );
}
