use crate::Response;
use crate::request::{self, Request};
use cookie_store::CookieStore;
use parking_lot::Mutex;
use url::Url;

/// Cookies that responses have set, which go back only where RFC 6265 lets them.
#[derive(Default)]
pub struct CookieJar(Mutex<CookieStore>);

/// Which cookie is sent where a row and the jar have the same name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Precedence {
    Typed,
    Jar,
}

impl CookieJar {
    pub(super) fn keep(&self, url: &Url, response: &Response) {
        for line in request::values_of(&response.headers, "set-cookie") {
            // A browser too drops a cookie that is malformed or meant for another domain.
            let _ = self.0.lock().parse(line, url);
        }
    }

    /// Longer paths come first, and servers take the first cookie of a name.
    fn cookies_for(&self, url: &Url) -> Vec<String> {
        let store = self.0.lock();
        let mut cookies = store.matches(url);
        cookies.sort_by_key(|cookie| std::cmp::Reverse(cookie.path.len()));
        cookies.iter().map(|cookie| format!("{}={}", cookie.name(), cookie.value())).collect()
    }

    pub(super) fn add_to(&self, request: &mut Request, precedence: Precedence) {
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
