use voiden_ls_xpath::Selected;

use crate::{check_xml, run};

const LISTS: &str = "<r xml:lang='en-GB'><l id='a'><i n='x'>1</i><i>2</i><i>3</i></l><!--note--><?go now?>\
                     <l id='b' xml:lang='de'><i>4</i><i>5</i></l><div>6</div></r>";

#[test]
fn each_type_comes_back_as_itself() {
    assert_eq!(run(LISTS, false, "//@id"), Ok(Selected::Nodes(vec!["a".into(), "b".into()])));
    assert_eq!(run(LISTS, false, "//missing"), Ok(Selected::Nodes(Vec::new())));
    assert_eq!(run(LISTS, false, "string(//i)"), Ok(Selected::Text("1".into())));
    assert_eq!(run(LISTS, false, "count(//i)"), Ok(Selected::Number(5.0)));
    assert_eq!(run(LISTS, false, "//i = 5"), Ok(Selected::Boolean(true)));
}

#[test]
fn paths_and_axes() {
    check_xml(
        LISTS,
        &[
            ("/", "123456"),
            ("/..", ""),
            ("//i[1]", "1|4"),
            ("(//i)[1]", "1"),
            ("//i[last()]", "3|5"),
            ("//i[0]", ""),
            ("//i[. > 1][1]", "2|4"),
            ("//div | //i[1] | //i[@n]", "1|4|6"),
            ("//i/..", "123|45"),
            ("//i[3]/preceding-sibling::i[1]", "2"),
            ("//div/preceding-sibling::*", "123|45"),
            ("//i[1]/following-sibling::*", "2|3|5"),
            ("//i[. = 4]/preceding::*", "123|1|2|3"),
            ("//i[. = 3]/following::*", "45|4|5|6"),
            ("//@n/following::text()[1]", "1"),
            ("//@id/following-sibling::node()", ""),
            ("//@n/ancestor::*[2]/@id", "a"),
            ("//div/ancestor-or-self::*", "123456|6"),
            ("/descendant::i[4]", "4"),
            ("//*/self::div", "6"),
            ("//comment()", "note"),
            ("//processing-instruction('go')", "now"),
            ("count(/r/node())", "5"),
        ],
    );
}

#[test]
fn operators() {
    check_xml(
        LISTS,
        &[
            ("1 + 2 * 3 - 4", "3"),
            ("8 div 2 div 2", "2"),
            ("-5 mod 2", "-1"),
            ("--.5", "0.5"),
            ("r/div div r/div * *", "123456"),
            ("1 or 0 and 0", "true"),
            ("0 and 0 or 1", "true"),
            ("3 > 2 > 1", "false"),
            ("//i != //i", "true"),
            ("//div != //div", "false"),
            ("//i = //div", "false"),
            ("//i = //i[1]", "true"),
            ("//i < //i", "true"),
            ("//i >= //div", "false"),
            ("//missing != 1", "false"),
            ("//missing = false()", "true"),
            ("'1.0' = 1", "true"),
            ("'1.0' = '1'", "false"),
            ("2 > true()", "true"),
            ("0 div 0 != 0 div 0", "true"),
        ],
    );
}

#[test]
fn functions() {
    check_xml(
        LISTS,
        &[
            ("concat(1 div 0, -0, 0 div 0, 1.50, true())", "Infinity0NaN1.5true"),
            ("substring('12345', 1.5, 2.6)", "234"),
            ("substring('12345', -1 div 0, 1 div 0)", ""),
            ("substring('añb', 2)", "ñb"),
            ("string-length('añb')", "3"),
            ("substring-before('a/b/c', '/')", "a"),
            ("substring-after('a/b/c', '/')", "b/c"),
            ("translate('--aaa--', 'abc-', 'ABC')", "AAA"),
            ("normalize-space('  a \n b ')", "a b"),
            ("//l[starts-with(., '4') and contains(., '5')]/@id", "b"),
            ("//i[position() = 2][not(@n)]", "2|5"),
            ("sum(//i)", "15"),
            ("sum(//missing)", "0"),
            ("round(-2.5)", "-2"),
            ("round(2.5)", "3"),
            ("floor(-1.5) + ceiling(1.2)", "0"),
            ("number(' -1.5 ')", "-1.5"),
            ("number('1e3')", "NaN"),
            ("//i[number() = 2]", "2"),
            ("id('b a')/i[1]", "1|4"),
            ("//i[lang('EN')]", "1|2|3"),
            ("name(/r/@*)", "xml:lang"),
            ("local-name(/r/@*)", "lang"),
            ("boolean('')", "false"),
        ],
    );
}
