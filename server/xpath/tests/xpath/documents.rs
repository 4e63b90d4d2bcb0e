use crate::{check_html, check_xml};

#[test]
fn prefixes_and_default_namespaces() {
    let soap = "<soap:Envelope xmlns:soap='urn:soap'><soap:Body><GetPriceResponse xmlns='urn:shop'>\
                <Price xmlns:m='urn:money' m:unit='EUR'>1.9</Price><n:Tax xmlns:n='urn:money'>0.3</n:Tax>\
                </GetPriceResponse></soap:Body></soap:Envelope>";
    check_xml(
        soap,
        &[
            ("//soap:Body/GetPriceResponse/Price", "1.9"),
            ("//@m:unit", "EUR"),
            ("//@unit", ""),
            ("//Body", ""),
            ("//m:*", "0.3"),
            ("name(//m:Tax)", "n:Tax"),
            ("namespace-uri(//Price)", "urn:shop"),
            ("//Price/namespace::m", "urn:money"),
            ("count(//Price/namespace::*)", "4"),
            ("/missing[s:Body]", "error: the document does not declare the prefix `s`; it declares `m`, `n`, `soap`"),
        ],
    );
    check_xml(
        "<feed xmlns='http://www.w3.org/2005/Atom'><entry><title>One</title></entry></feed>",
        &[
            ("//feed/entry/title", "One"),
            ("//a:feed", "error: the document does not declare the prefix `a`; it declares none"),
        ],
    );
    check_xml("<r><p:a xmlns:p='urn:1'>1</p:a><p:a xmlns:p='urn:2'>2</p:a></r>", &[("//p:a", "1|2")]);
}

#[test]
fn the_text_is_already_decoded() {
    for encoding in ["UTF-16", "ISO-8859-1"] {
        check_xml(&format!("\u{FEFF}\n <?xml version='1.0' encoding='{encoding}'?><a>é€</a>"), &[("/a", "é€")]);
    }
}

#[test]
fn entities_and_cdata_are_text() {
    check_xml("<!DOCTYPE a [<!ENTITY e 'x'>]><a>&e;&amp;<![CDATA[<b>]]>&#233;</a>", &[("/a/text()", "x&<b>é")]);
    check_xml("<!DOCTYPE a [<!ENTITY e '<b c=\"1\"/>'>]><a>&e;</a>", &[("/a/b/@c", "1")]);
}

#[test]
fn nothing_external_is_read() {
    check_xml("<!DOCTYPE a SYSTEM 'a.dtd'><a>1</a>", &[("/a", "1")]);
    check_xml(
        "<!DOCTYPE a [<!ENTITY e SYSTEM 'Cargo.toml'>]><a>&e;</a>",
        &[("/a", "error: the document is not well-formed XML at line 1: unknown entity reference 'e'")],
    );
}

#[test]
fn malformed_xml_is_an_error_with_its_line() {
    let at = "error: the document is not well-formed XML at line";
    check_xml("\n\n<a>\n<b></a>", &[("/", &format!("{at} 4: expected 'b' tag, not 'a'"))]);
    check_xml("<a>\n<b/>", &[("/", &format!("{at} 2: the root node was opened but never closed"))]);
    check_xml(" ", &[("/", "error: the document is empty")]);
}

#[test]
fn html_under_another_content_type() {
    for start in ["<!doctype html>", "<HTML lang=en>", "<?xml version='1.0'?>\n<!-- x --><html>"] {
        check_xml(&format!("{start}<title>Oops</title><br>"), &[("//title", "Oops")]);
    }
}

#[test]
fn tag_soup() {
    let page = "<TITLE>A &amp; B&nbsp;&copy</TITLE><script>if (a<b) w('<td>')</script><body lang=en>\
                <INPUT NAME=csrf value=t0k disabled><p>one<p>two<br><table>stray<tr><td>1<td>2</table>\
                <b>x<div>y</b>z</div><noscript><img src=n.png></noscript><o:p>w</o:p>\
                <svg viewBox='0 1'><use xlink:href='#i'/></svg><template><em>t</em></template>";
    check_html(
        page,
        &[
            ("/html/head/title", "A & B\u{A0}©"),
            ("//script", "if (a<b) w('<td>')"),
            ("//input[@name='csrf']/@value", "t0k"),
            ("count(//INPUT[@disabled])", "1"),
            ("//p/text()", "one|two|stray"),
            ("//table//td", "1|2"),
            ("//table/tbody/tr", "12"),
            ("//b", "x|y"),
            ("//noscript/img/@src", "n.png"),
            ("//o:p", "w"),
            ("//svg/@viewBox", "0 1"),
            ("//use/@xlink:href", "#i"),
            ("//template/em[lang('en')]", "t"),
            ("//x:p", "error: the document does not declare the prefix `x`; it declares `o`, `xlink`"),
        ],
    );
}

#[test]
fn long_html_text_stays_one_node() {
    check_html(&format!("<p>{}", "é&euro;\u{FEFF}".repeat(2000)), &[("string-length(//p/text())", "6000")]);
}
