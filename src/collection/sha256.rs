//! SHA-256, as FIPS 180-4 defines it.

use std::io::{self, Write};

#[rustfmt::skip]
const K: [u32; 64] = [
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
];

/// A hash of the bytes written so far.
pub(super) struct Sha256 {
    state: [u32; 8],
    /// The bytes after the last whole block.
    pending: Vec<u8>,
    length: u64,
}

/// The hash of `bytes`, in lower-case hexadecimal.
pub(super) fn sha256(bytes: &[u8]) -> String {
    let mut hash = Sha256::new();
    hash.update(bytes);
    hash.finish()
}

impl Sha256 {
    pub(super) fn new() -> Sha256 {
        Sha256 {
            state: [
                0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab,
                0x5be0cd19,
            ],
            pending: Vec::with_capacity(64),
            length: 0,
        }
    }

    fn update(&mut self, bytes: &[u8]) {
        self.length = self.length.wrapping_add(bytes.len() as u64);
        let (filling, rest) = bytes.split_at(bytes.len().min((64 - self.pending.len()) % 64));
        self.pending.extend_from_slice(filling);
        if let Some(block) = self.pending.first_chunk() {
            compress(&mut self.state, block);
            self.pending.clear();
        }
        let (blocks, rest) = rest.as_chunks();
        blocks
            .iter()
            .for_each(|block| compress(&mut self.state, block));
        self.pending.extend_from_slice(rest);
    }

    /// The hash, in lower-case hexadecimal.
    pub(super) fn finish(mut self) -> String {
        let bits = self.length.wrapping_mul(8);
        self.update(&[0x80]);
        self.update(&[0; 64][..(120 - self.pending.len()) % 64]);
        self.update(&bits.to_be_bytes());
        self.state.map(|word| format!("{word:08x}")).concat()
    }
}

impl Write for Sha256 {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn compress(state: &mut [u32; 8], block: &[u8; 64]) {
    let (words, _) = block.as_chunks();
    let mut schedule: [u32; 16] = std::array::from_fn(|at| u32::from_be_bytes(words[at]));
    let mut working = *state;
    for (group, constants) in K.as_chunks::<16>().0.iter().enumerate() {
        // Written out, each round has constant indices, and its variables stay in registers.
        macro_rules! rounds {
            ($($at:literal)*) => { $(
                if group > 0 {
                    extend(&mut schedule, $at);
                }
                working = round(working, constants[$at].wrapping_add(schedule[$at]));
            )* };
        }
        rounds!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    }
    for (word, worked) in state.iter_mut().zip(working) {
        *word = word.wrapping_add(worked);
    }
}

/// Replaces the oldest of the last sixteen words of the message schedule with the next.
#[inline(always)]
fn extend(schedule: &mut [u32; 16], at: usize) {
    let (early, late) = (schedule[(at + 1) % 16], schedule[(at + 14) % 16]);
    let sigma0 = (early.rotate_right(11) ^ early).rotate_right(7) ^ (early >> 3);
    let sigma1 = (late.rotate_right(2) ^ late).rotate_right(17) ^ (late >> 10);
    let sum = sigma0
        .wrapping_add(schedule[(at + 9) % 16])
        .wrapping_add(sigma1);
    schedule[at] = schedule[at].wrapping_add(sum);
}

#[inline(always)]
fn round([a, b, c, d, e, f, g, h]: [u32; 8], word: u32) -> [u32; 8] {
    let sum1 = e.rotate_right(6) ^ e.rotate_right(11) ^ e.rotate_right(25);
    let choice = g ^ (e & (f ^ g));
    let first = h.wrapping_add(word).wrapping_add(choice).wrapping_add(sum1);
    let sum0 = ((a.rotate_right(9) ^ a).rotate_right(11) ^ a).rotate_right(2);
    let majority = b ^ ((a ^ b) & (b ^ c));
    [
        first.wrapping_add(sum0).wrapping_add(majority),
        a,
        b,
        c,
        d.wrapping_add(first),
        e,
        f,
        g,
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_examples_of_nist() {
        let two_blocks = "abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq";
        for (message, hash) in [
            (
                "",
                "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
            ),
            (
                "abc",
                "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
            ),
            (
                two_blocks,
                "248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1",
            ),
            (
                &"a".repeat(1_000_000),
                "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0",
            ),
        ] {
            assert_eq!(sha256(message.as_bytes()), hash);
        }
    }

    #[test]
    fn the_hash_does_not_depend_on_how_the_bytes_come() {
        let message: Vec<u8> = (0..=255).collect();
        for size in 1..=130 {
            let mut hash = Sha256::new();
            message.chunks(size).for_each(|chunk| hash.update(chunk));
            assert_eq!(hash.finish(), sha256(&message), "{size}");
        }
    }
}
