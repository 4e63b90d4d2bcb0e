//! Random bytes and digests, for `crypto.js`.

use md5::{Digest, Md5};
use ring::rand::{SecureRandom, SystemRandom};
use ring::{digest, hmac};

/// As in a browser.
const MAX_RANDOM_BYTES: usize = 65_536;

pub(super) fn random_bytes(count: usize) -> Result<Vec<u8>, String> {
    if count > MAX_RANDOM_BYTES {
        return Err(format!("at most {MAX_RANDOM_BYTES} random bytes are given at once"));
    }
    let mut bytes = vec![0; count];
    SystemRandom::new().fill(&mut bytes).map_err(|_| "the system has no random bytes")?;
    Ok(bytes)
}

/// With a key, it is an HMAC.
pub(super) fn hash(name: &str, data: &[u8], key: Option<&[u8]>) -> Result<Vec<u8>, String> {
    let algorithm = match name {
        "MD5" if key.is_none() => return Ok(Md5::digest(data).to_vec()),
        "SHA-1" => hmac::HMAC_SHA1_FOR_LEGACY_USE_ONLY,
        "SHA-256" => hmac::HMAC_SHA256,
        "SHA-384" => hmac::HMAC_SHA384,
        "SHA-512" => hmac::HMAC_SHA512,
        _ => return Err(format!("the hash `{name}` is not supported here; the library crypto-js has more")),
    };
    Ok(match key {
        Some(key) => hmac::sign(&hmac::Key::new(algorithm, key), data).as_ref().to_vec(),
        None => digest::digest(algorithm.digest_algorithm(), data).as_ref().to_vec(),
    })
}
