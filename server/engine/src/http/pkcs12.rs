//! The keys and certificates in a PKCS#12 file, as RFC 7292 lays it out.
//!
//! The file's MAC is not checked. A wrong passphrase shows when a part does not decrypt, and the caller checks that the
//! key belongs to the certificate.

use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockModeDecrypt, InnerIvInit, KeyIvInit};
use pkcs8::der::asn1::{AnyRef, ObjectIdentifier};
use pkcs8::der::{self, Decode, Encode, Reader, SliceReader};
use pkcs8::pkcs5::EncryptionScheme;
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY as SHA1, digest};

const PLAIN_PART: &str = "1.2.840.113549.1.7.1";
const ENCRYPTED_PART: &str = "1.2.840.113549.1.7.6";
const PLAIN_KEY: &str = "1.2.840.113549.1.12.10.1.1";
const ENCRYPTED_KEY: &str = "1.2.840.113549.1.12.10.1.2";
const CERTIFICATE: &str = "1.2.840.113549.1.12.10.1.3";
const TRIPLE_DES: &str = "1.2.840.113549.1.12.1.3";
const RC2_40: &str = "1.2.840.113549.1.12.1.6";
/// Tools write a few thousand. A damaged count could otherwise take hours.
const MAX_ITERATIONS: u32 = 10_000_000;
const SHA1_BLOCK: usize = 64;

pub(super) enum Error {
    WrongPassphrase,
    Unreadable(String),
}

impl From<der::Error> for Error {
    fn from(error: der::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

/// Each is in DER, and a key in PKCS#8.
#[derive(Default)]
pub(super) struct Contents {
    pub(super) keys: Vec<Vec<u8>>,
    pub(super) certificates: Vec<Vec<u8>>,
}

pub(super) fn read(file: &[u8], passphrase: &str) -> Result<Contents, Error> {
    let mut contents = Contents::default();
    let [_version, safe] = first_fields(AnyRef::from_der(file)?)?;
    for part in fields(AnyRef::from_der(tagged(safe)?.1.value())?)? {
        let (kind, content) = tagged(part)?;
        let bags = match kind.as_str() {
            PLAIN_PART => content.value().to_vec(),
            ENCRYPTED_PART => {
                let [_version, encrypted] = first_fields(content)?;
                let [_kind, scheme, data] = first_fields(encrypted)?;
                decrypt(scheme, data.value(), passphrase)?
            }
            _ => return Err(Error::Unreadable("a part is not protected by a passphrase, but by a key".to_owned())),
        };
        for bag in fields(AnyRef::from_der(&bags)?)? {
            let (kind, value) = tagged(bag)?;
            match kind.as_str() {
                PLAIN_KEY => contents.keys.push(value.to_der()?),
                ENCRYPTED_KEY => {
                    let [scheme, data] = first_fields(value)?;
                    contents.keys.push(decrypt(scheme, data.value(), passphrase)?);
                }
                CERTIFICATE => contents.certificates.push(tagged(value)?.1.value().to_vec()),
                // Revocation lists and other secrets have no part in a login.
                _ => {}
            }
        }
    }
    Ok(contents)
}

fn fields(sequence: AnyRef<'_>) -> Result<Vec<AnyRef<'_>>, Error> {
    let (mut reader, mut fields) = (SliceReader::new(sequence.value())?, Vec::new());
    while !reader.is_finished() {
        fields.push(reader.decode()?);
    }
    Ok(fields)
}

fn first_fields<const N: usize>(sequence: AnyRef<'_>) -> Result<[AnyRef<'_>; N], Error> {
    fields(sequence)?.first_chunk().copied().ok_or_else(|| Error::Unreadable("a field is missing".to_owned()))
}

/// Most structures are an identifier, and then a value of that kind inside a wrapper.
fn tagged(sequence: AnyRef<'_>) -> Result<(String, AnyRef<'_>), Error> {
    let [kind, wrapper] = first_fields(sequence)?;
    Ok((kind.decode_as::<ObjectIdentifier>()?.to_string(), AnyRef::from_der(wrapper.value())?))
}

fn decrypt(scheme: AnyRef<'_>, data: &[u8], passphrase: &str) -> Result<Vec<u8>, Error> {
    let [name, parameters] = first_fields(scheme)?;
    let name = name.decode_as::<ObjectIdentifier>()?.to_string();
    // A wrong key gives valid padding now and then, but not DER.
    let is_der = |plain: &Vec<u8>| AnyRef::from_der(plain).is_ok();
    if name != TRIPLE_DES && name != RC2_40 {
        let scheme = EncryptionScheme::from_der(&scheme.to_der()?)
            .map_err(|_| Error::Unreadable(format!("its cipher, {name}, is not supported")))?;
        let derivation = scheme.pbes2().and_then(|it| it.kdf.pbkdf2());
        within_limit(derivation.map_or(0, |it| it.iteration_count))?;
        return scheme.decrypt(passphrase, data).ok().filter(is_der).ok_or(Error::WrongPassphrase);
    }
    let [salt, iterations] = first_fields(parameters)?;
    let iterations = within_limit(iterations.decode_as()?)?;
    let attempt = |password: &[u8]| {
        let derive = |purpose, length| derive(password, salt.value(), iterations, purpose, length);
        let plain = if name == TRIPLE_DES {
            let cipher = cbc::Decryptor::<des::TdesEde3>::new_from_slices(&derive(1, 24), &derive(2, 8)).ok()?;
            cipher.decrypt_padded_vec::<Pkcs7>(data)
        } else {
            let cipher = rc2::Rc2::new_with_eff_key_len(&derive(1, 5), 40);
            cbc::Decryptor::inner_iv_slice_init(cipher, &derive(2, 8)).ok()?.decrypt_padded_vec::<Pkcs7>(data)
        };
        plain.ok().filter(is_der)
    };
    let password: Vec<u8> = passphrase.encode_utf16().chain([0]).flat_map(u16::to_be_bytes).collect();
    let mut plain = attempt(&password);
    // Some tools take no passphrase as no bytes at all.
    if plain.is_none() && passphrase.is_empty() {
        plain = attempt(&[]);
    }
    plain.ok_or(Error::WrongPassphrase)
}

fn within_limit(iterations: u32) -> Result<u32, Error> {
    if iterations > MAX_ITERATIONS {
        return Err(Error::Unreadable(format!("its key takes more than {MAX_ITERATIONS} iterations")));
    }
    Ok(iterations)
}

/// The key derivation of appendix B.2. `purpose` is 1 for a key and 2 for an initialisation vector.
fn derive(password: &[u8], salt: &[u8], iterations: u32, purpose: u8, length: usize) -> Vec<u8> {
    let repeated = |bytes: &[u8]| -> Vec<u8> {
        bytes.iter().copied().cycle().take(bytes.len().next_multiple_of(SHA1_BLOCK)).collect()
    };
    let (mut input, mut derived) = ([repeated(salt), repeated(password)].concat(), Vec::new());
    while derived.len() < length {
        let mut hash = digest(&SHA1, &[&[purpose; SHA1_BLOCK][..], &input].concat());
        for _ in 1..iterations {
            hash = digest(&SHA1, hash.as_ref());
        }
        derived.extend(hash.as_ref());
        // The repeated hash, plus one, is added to each block as a big-endian number.
        let addend = repeated(hash.as_ref());
        for block in input.chunks_mut(SHA1_BLOCK) {
            let mut carry = 1;
            for (byte, other) in block.iter_mut().zip(&addend).rev() {
                [carry, *byte] = (u16::from(*byte) + u16::from(*other) + u16::from(carry)).to_be_bytes();
            }
        }
    }
    derived.truncate(length);
    derived
}
