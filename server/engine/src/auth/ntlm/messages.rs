//! The three messages of MS-NLMP, for authentication alone: nothing is signed or sealed.

use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use md4::{Digest, Md4};
use md5::Md5;

const SIGNATURE: &[u8] = b"NTLMSSP\0";
/// Unicode, request target, NTLM, always sign, extended session security, and 128 and 56 bits.
const FLAGS: u32 = 0x1 | 0x4 | 0x200 | 0x8000 | 0x8_0000 | 0x2000_0000 | 0x8000_0000;
const HAS_TARGET_INFO: u32 = 0x80_0000;
const TIMESTAMP_PAIR: usize = 7;
const AUTHENTICATE_HEAD: usize = 64;

/// The user who logs in.
pub(super) struct Account {
    pub(super) user: String,
    pub(super) password: String,
    pub(super) domain: String,
    pub(super) workstation: String,
}

/// The server's `CHALLENGE_MESSAGE`.
pub(super) struct Challenge<'a> {
    flags: u32,
    nonce: &'a [u8],
    target_info: &'a [u8],
}

pub(super) fn negotiate() -> Vec<u8> {
    // No domain and no workstation: empty fields that point at the end of the message.
    let empty = [0, 0, 0, 0, 32, 0, 0, 0];
    [SIGNATURE, &1_u32.to_le_bytes(), &FLAGS.to_le_bytes(), &empty, &empty].concat()
}

/// Tenths of a microsecond since 1601.
pub(super) fn file_time(time: Timestamp) -> [u8; 8] {
    ((time.as_microsecond() + 11_644_473_600_000_000) * 10).to_le_bytes()
}

impl<'a> Challenge<'a> {
    pub(super) fn read(message: &'a [u8]) -> Option<Self> {
        message.strip_prefix(SIGNATURE).filter(|_| u32_at(message, 8) == Some(2))?;
        let flags = u32_at(message, 20)?;
        let target_info = match flags & HAS_TARGET_INFO {
            0 => &[],
            _ => message.get(usize::try_from(u32_at(message, 44)?).ok()?..)?.get(..u16_at(message, 40)?)?,
        };
        Some(Self { flags, nonce: message.get(24..32)?, target_info })
    }

    /// The message that answers the challenge, or nothing if a field is too long for it.
    pub(super) fn authenticate(&self, account: &Account, client_nonce: [u8; 8], now: [u8; 8]) -> Option<Vec<u8>> {
        let [lm, nt] = self.responses(account, client_nonce, now);
        let fields = [lm, nt, utf16(&account.domain), utf16(&account.user), utf16(&account.workstation), Vec::new()];
        let mut message = [SIGNATURE, &3_u32.to_le_bytes()].concat();
        let mut offset = AUTHENTICATE_HEAD;
        for field in &fields {
            let length = u16::try_from(field.len()).ok()?.to_le_bytes();
            message.extend([&length[..], &length, &u32::try_from(offset).ok()?.to_le_bytes()].concat());
            offset += field.len();
        }
        message.extend((self.flags & (FLAGS | HAS_TARGET_INFO)).to_le_bytes());
        message.extend(fields.concat());
        Some(message)
    }

    /// The LMv2 and the NTLMv2 response.
    fn responses(&self, account: &Account, client_nonce: [u8; 8], now: [u8; 8]) -> [Vec<u8>; 2] {
        let identity = utf16(&(account.user.to_uppercase() + &account.domain));
        let key = hmac_md5(&Md4::digest(utf16(&account.password)), &identity);
        let proven = |data: &[u8]| [&hmac_md5(&key, &[self.nonce, data].concat()), data].concat();
        let server_time = self.server_time();
        let time = server_time.unwrap_or(&now);
        let blob = [&[1, 1, 0, 0, 0, 0, 0, 0], time, &client_nonce, &[0; 4], self.target_info, &[0; 4]].concat();
        // A server that tells its time expects no LM response.
        [if server_time.is_some() { vec![0; 24] } else { proven(&client_nonce) }, proven(&blob)]
    }

    fn server_time(&self) -> Option<&[u8]> {
        let mut pairs = self.target_info;
        loop {
            let (value, rest) = pairs.get(4..)?.split_at_checked(u16_at(pairs, 2)?)?;
            if u16_at(pairs, 0)? == TIMESTAMP_PAIR {
                return Some(value);
            }
            pairs = rest;
        }
    }
}

fn u16_at(bytes: &[u8], offset: usize) -> Option<usize> {
    Some(u16::from_le_bytes(*bytes.get(offset..)?.first_chunk()?).into())
}

fn u32_at(bytes: &[u8], offset: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(offset..)?.first_chunk()?))
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn hmac_md5(key: &[u8], message: &[u8]) -> Vec<u8> {
    let mac = Hmac::<Md5>::new_from_slice(key).expect("HMAC takes a key of any length");
    mac.chain_update(message).finalize().into_bytes().to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::auth::signing::hex;

    /// MS-NLMP 4.2.4.3.
    fn challenge() -> Vec<u8> {
        let text = "4e544c4d53535000020000000c000c003800000033828ae20123456789abcdef\
            00000000000000002400240044000000060070170000000f530065007200760065007200\
            02000c0044006f006d00610069006e0001000c0053006500720076006500720000000000";
        (0..text.len()).step_by(2).map(|at| u8::from_str_radix(&text[at..at + 2], 16).unwrap()).collect()
    }

    #[test]
    fn ms_nlmp_section_4_2_4() {
        let [user, password, domain, workstation] = ["User", "Password", "Domain", "COMPUTER"].map(str::to_owned);
        let account = Account { user, password, domain, workstation };
        let [lm, nt] = Challenge::read(&challenge()).unwrap().responses(&account, [0xaa; 8], [0; 8]);
        assert_eq!(hex(lm), "86c35097ac9cec102554764a57cccc19aaaaaaaaaaaaaaaa");
        assert_eq!(hex(&nt[..16]), "68cd0ab851e51c96aabc927bebef6a1c");
    }

    #[test]
    fn a_challenge_that_is_cut_short_is_refused() {
        let whole = challenge();
        assert!((0..whole.len()).all(|length| Challenge::read(&whole[..length]).is_none()));
    }
}
