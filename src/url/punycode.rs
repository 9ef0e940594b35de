//! The encoder of RFC 3492.

const BASE: u32 = 36;
const T_MIN: u32 = 1;
const T_MAX: u32 = 26;

/// No longer label fits in the DNS. The bound also keeps the arithmetic within `u32`, and a host
/// of many different characters from taking quadratic time.
const MAX_LABEL: usize = 63;

/// Appends `xn--` and the encoding of `label`, unless that is too long.
pub(super) fn encode(out: &mut String, label: &str) -> Option<()> {
    if label.chars().nth(MAX_LABEL).is_some() {
        return None;
    }
    let points = || label.chars().map(u32::from);
    out.push_str("xn--");
    out.extend(label.chars().filter(char::is_ascii));
    let basic = label.chars().filter(char::is_ascii).count() as u32;
    if basic > 0 {
        out.push('-');
    }
    let (mut next, mut delta, mut bias, mut done) = (128, 0, 72, basic);
    while let Some(least) = points().filter(|&point| point >= next).min() {
        delta += (least - next) * (done + 1);
        for point in points() {
            if point < least {
                delta += 1;
            } else if point == least {
                push_number(out, delta, bias);
                bias = adapt(delta, done + 1, done == basic);
                delta = 0;
                done += 1;
            }
        }
        delta += 1;
        next = least + 1;
    }
    Some(())
}

/// Section 3.3: generalized variable-length integers.
fn push_number(out: &mut String, mut number: u32, bias: u32) {
    let digit = |value: u32| char::from(b"abcdefghijklmnopqrstuvwxyz0123456789"[value as usize]);
    for k in (BASE..).step_by(BASE as usize) {
        let threshold = k.saturating_sub(bias).clamp(T_MIN, T_MAX);
        if number < threshold {
            break;
        }
        out.push(digit(threshold + (number - threshold) % (BASE - threshold)));
        number = (number - threshold) / (BASE - threshold);
    }
    out.push(digit(number));
}

/// Section 6.1: bias adaptation.
fn adapt(mut delta: u32, points: u32, first: bool) -> u32 {
    delta /= if first { 700 } else { 2 };
    delta += delta / points;
    let mut k = 0;
    while delta > (BASE - T_MIN) * T_MAX / 2 {
        delta /= BASE - T_MIN;
        k += BASE;
    }
    k + (BASE - T_MIN + 1) * delta / (delta + 38)
}
