//! Cookies that responses have set, which go back only where RFC 6265 lets them.

use cookie_store::{Cookie, CookieStore};
use jiff::civil::DateTime;
use parking_lot::Mutex;
use url::Url;
use voiden_ls_model::{Request, Response, request};

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// The cookies that responses have set.
#[derive(Default)]
pub struct CookieJar(Mutex<Contents>);

/// The cookies, and the changes that nobody has taken yet.
#[derive(Default)]
struct Contents {
    store: CookieStore,
    changes: Vec<CookieChange>,
}

/// A cookie that a response has set or removed.
#[derive(Clone)]
pub struct CookieChange {
    cookie: Cookie<'static>,
    url: Url,
}

/// Which cookie is sent where a row and the jar have the same name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Precedence {
    Typed,
    Jar,
}

impl CookieChange {
    /// Whether it leaves nothing of `earlier`.
    pub fn replaces(&self, earlier: &Self) -> bool {
        let (new, old) = (&self.cookie, &earlier.cookie);
        new.name() == old.name() && new.domain.as_cow() == old.domain.as_cow() && *new.path == *old.path
    }
}

impl CookieJar {
    /// What responses have done to it since this was last asked.
    pub fn take_changes(&self) -> Vec<CookieChange> {
        std::mem::take(&mut self.0.lock().changes)
    }

    pub fn apply(&self, CookieChange { cookie, url }: &CookieChange) {
        // This fails where a cookie is removed that was never there.
        let _ = self.0.lock().store.insert(cookie.clone(), url);
    }

    pub(crate) fn keep(&self, url: &Url, response: &Response) {
        for line in request::values_of(&response.headers, "set-cookie") {
            self.keep_line(url, line);
        }
    }

    /// Takes what a `Set-Cookie` header from `url` would say.
    pub(crate) fn keep_line(&self, url: &Url, line: &str) {
        // A browser too drops a cookie that is meant for another domain.
        if let Ok(cookie) = Cookie::parse(with_standard_expiry(line), url)
            && cookie.domain.matches(url)
        {
            let change = CookieChange { cookie, url: url.clone() };
            self.apply(&change);
            self.0.lock().changes.push(change);
        }
    }

    /// The cookies that would go to `url`.
    pub(crate) fn matching(&self, url: &Url) -> Vec<Cookie<'static>> {
        self.0.lock().store.matches(url).into_iter().cloned().collect()
    }

    /// Longer paths come first, and servers take the first cookie of a name.
    fn cookies_for(&self, url: &Url) -> Vec<String> {
        let mut cookies = self.matching(url);
        cookies.sort_by_key(|cookie| std::cmp::Reverse(cookie.path.len()));
        cookies.iter().map(|cookie| format!("{}={}", cookie.name(), cookie.value())).collect()
    }

    pub(crate) fn add_to(&self, request: &mut Request, precedence: Precedence) {
        let kept = self.cookies_for(&request.url);
        if kept.is_empty() {
            return;
        }
        let typed = request::values_of(&request.headers, "cookie").flat_map(|line| line.split(';'));
        let typed: Vec<String> = typed.map(|cookie| cookie.trim().to_owned()).collect();
        let (mut all, mut weaker) = if precedence == Precedence::Typed { (typed, kept) } else { (kept, typed) };
        weaker.retain(|cookie| !all.iter().any(|other| other.split('=').next() == cookie.split('=').next()));
        all.append(&mut weaker);
        request.set_header("Cookie", all.join("; "));
    }
}

/// The library reads a few fixed date formats, where RFC 6265 takes nearly anything.
fn with_standard_expiry(line: &str) -> String {
    let mut attributes: Vec<String> = line.split(';').map(str::to_owned).collect();
    for attribute in &mut attributes[1..] {
        if let Some((name, value)) = attribute.split_once('=')
            && name.trim().eq_ignore_ascii_case("expires")
            && let Some(date) = cookie_date(value)
        {
            *attribute = format!(" Expires={}", date.strftime("%a, %d %b %Y %H:%M:%S GMT"));
        }
    }
    attributes.join(";")
}

/// Reads a date by RFC 6265, section 5.1.1: each token fills the first field that it fits and that is still open.
fn cookie_date(text: &str) -> Option<DateTime> {
    let (mut time, mut day, mut month, mut year) = (None, None, None, None);
    for token in text.split(|c: char| !c.is_alphanumeric() && c != ':') {
        let as_month = MONTHS.iter().position(|name| token.get(..3).is_some_and(|it| it.eq_ignore_ascii_case(name)));
        if time.is_none() && clock_time(token).is_some() {
            time = clock_time(token);
        } else if day.is_none() && leading_number(token, 1, 2).is_some() {
            day = leading_number(token, 1, 2);
        } else if month.is_none() && as_month.is_some() {
            month = as_month;
        } else if year.is_none() {
            year = leading_number(token, 2, 4);
        }
    }
    let year = match year? {
        year @ 0..70 => year + 2000,
        year @ 70..100 => year + 1900,
        year @ 1601.. => year,
        _ => return None,
    };
    let [hour, minute, second] = time?;
    DateTime::new(year, month? as i8 + 1, day? as i8, hour as i8, minute as i8, second as i8, 0).ok()
}

fn clock_time(token: &str) -> Option<[i16; 3]> {
    let mut fields = token.splitn(3, ':').map(|field| leading_number(field, 1, 2));
    Some([fields.next()??, fields.next()??, fields.next()??])
}

fn leading_number(token: &str, fewest_digits: usize, most_digits: usize) -> Option<i16> {
    let digits = token.bytes().take_while(u8::is_ascii_digit).count();
    if digits < fewest_digits || digits > most_digits {
        return None;
    }
    token[..digits].parse().ok()
}

#[cfg(test)]
mod tests {
    #[test]
    fn dates_are_read_as_browsers_read_them() {
        for written in [
            "Sun, 06 Nov 1994 08:49:37 GMT",
            "Sun, 6 Nov 1994 08:49:37 UTC",
            "Sunday, 06-Nov-94 08:49:37 -0000",
            "Sun Nov  6 8:49:37 1994",
            "6 NOVEMBER 1994 08:49:37+00:00",
        ] {
            assert_eq!(super::cookie_date(written), "1994-11-06T08:49:37".parse().ok(), "{written}");
        }
        for written in ["soon", "31 Feb 2020 00:00:00", "01 Jan 1600 00:00:00", "01 Jan 2020", "0"] {
            assert_eq!(super::cookie_date(written), None, "{written}");
        }
    }
}
