//! Reads what `curl --include` prints.

use std::io::{BufRead, BufReader, Read};

use llms_txt::fetch::{Error, Request, Response};

const MAX_HEADER_BYTES: u64 = 256 << 10;

/// The response, or `None` if the output ends before its headers do.
pub fn read(request: &Request, output: impl Read) -> Result<Option<Response>, Error> {
    let mut head = BufReader::new(output).take(MAX_HEADER_BYTES);
    let mut status = None;
    let mut headers: Vec<(String, Vec<u8>)> = Vec::new();
    let status = loop {
        let mut line = Vec::new();
        if head.read_until(b'\n', &mut line)? == 0 {
            let is_cut = head.limit() == 0;
            return if is_cut {
                Err(Error::transport("the headers are too long"))
            } else {
                Ok(None)
            };
        }
        match (status, line.trim_ascii_end()) {
            (None, line) => status = Some(status_code(line)?),
            // An interim response, such as 103 Early Hints, comes before the real one.
            (Some(100..200), []) => (status, headers) = (None, Vec::new()),
            (Some(status), []) => break status,
            (_, folded @ [b' ' | b'\t', ..]) => headers
                .iter_mut()
                .rev()
                .take(1)
                .for_each(|last| last.1.extend(folded)),
            (_, line) => headers.extend(header(line)),
        }
    };
    let mut body = request.read_body(head.into_inner())?;
    remove_trailers(&mut body, &headers);
    Ok(Some(Response::new(status, body).with_headers(headers)))
}

fn status_code(line: &[u8]) -> Result<u16, Error> {
    let code = line.split(|&byte| byte == b' ').nth(1);
    let code = code.and_then(|code| str::from_utf8(code).ok()?.parse().ok());
    code.ok_or_else(|| Error::transport("the response has no status"))
}

fn header(line: &[u8]) -> Option<(String, Vec<u8>)> {
    let colon = line.iter().position(|&byte| byte == b':')?;
    Some((
        str::from_utf8(&line[..colon]).ok()?.to_owned(),
        line[colon + 1..].to_vec(),
    ))
}

/// curl prints the fields that `Trailer` announces straight after the body.
fn remove_trailers(body: &mut Vec<u8>, headers: &[(String, Vec<u8>)]) {
    let announced = headers
        .iter()
        .filter(|(name, _)| name.eq_ignore_ascii_case("trailer"));
    let names = announced.flat_map(|(_, value)| value.split(|&byte| byte == b','));
    let fields: Vec<_> = names
        .take(16)
        .map(|name| [name.trim_ascii(), b":"].concat())
        .collect();
    for _ in &fields {
        let Some(rest) = body.strip_suffix(b"\r\n") else {
            return;
        };
        let line = rest
            .iter()
            .rev()
            .take(4096)
            .take_while(|&&byte| byte != b'\n')
            .count();
        let opens = |at: usize, field: &Vec<u8>| {
            rest.get(at..at + field.len())
                .is_some_and(|it| it.eq_ignore_ascii_case(field))
        };
        match (rest.len() - line..rest.len())
            .rfind(|&at| fields.iter().any(|field| opens(at, field)))
        {
            Some(start) => body.truncate(start),
            None => return,
        }
    }
}
