//! `printf`, for the conversions that a tile's has.

/// No field is wider or more precise than this.
const MAX_WIDTH: usize = 1024;

/// `arguments` are each widened to 64 bits, and a missing one is zero. `string` reads the text that one points at.
pub(super) fn format(template: &str, arguments: &[u64], string: impl Fn(u64) -> String) -> String {
    let mut arguments = arguments.iter().copied();
    let mut next = || arguments.next().unwrap_or(0);
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once('%') {
        rest = after;
        let flags = take(&mut rest, |letter| "-+ #0".contains(letter));
        let mut number = |rest: &mut &str| match take(rest, |letter| letter.is_ascii_digit() || letter == '*') {
            "*" => (next() as i32).unsigned_abs() as usize,
            digits => digits.parse().unwrap_or(0),
        };
        let width = number(&mut rest).min(MAX_WIDTH);
        let precision = (!take(&mut rest, |letter| letter == '.').is_empty()).then(|| number(&mut rest).min(MAX_WIDTH));
        let bits = match take(&mut rest, |letter| "hlzjtL".contains(letter)) {
            "hh" => 8,
            "h" => 16,
            "" => 32,
            _ => 64,
        };
        let mut letters = rest.chars();
        let conversion = letters.next().unwrap_or('%');
        rest = letters.as_str();

        let digits = precision.unwrap_or(1);
        let unsigned = |argument: u64| argument << (64 - bits) >> (64 - bits);
        let sign = |is_negative| {
            if is_negative { "-" } else { ["+", " "].into_iter().find(|it| flags.contains(it)).unwrap_or("") }
        };
        let (prefix, mut body) = match conversion.to_ascii_lowercase() {
            'd' | 'i' => {
                let value = (next() as i64) << (64 - bits) >> (64 - bits);
                (sign(value < 0), format!("{:0digits$}", value.unsigned_abs()))
            }
            'u' => ("", format!("{:0digits$}", unsigned(next()))),
            'o' => ("", format!("{:0digits$o}", unsigned(next()))),
            'x' => (if flags.contains('#') { "0x" } else { "" }, format!("{:0digits$x}", unsigned(next()))),
            'p' => ("0x", format!("{:x}", next() as u32)),
            'c' => ("", char::from(next() as u8).to_string()),
            's' => ("", string(next()).chars().take(precision.unwrap_or(usize::MAX)).collect()),
            style @ ('f' | 'e' | 'g') => {
                let value = f64::from_bits(next());
                (sign(value.is_sign_negative()), float(value.abs(), style, precision.unwrap_or(6)))
            }
            '%' => ("", "%".to_owned()),
            _ => ("", format!("%{conversion}")),
        };
        if "XFEG".contains(conversion) {
            body.make_ascii_uppercase();
        }
        let room = width.saturating_sub(prefix.len());
        text += before;
        text += &match (flags.contains('-'), flags.contains('0')) {
            (true, _) => format!("{prefix}{body:<room$}"),
            (_, true) => format!("{prefix}{body:0>room$}"),
            _ => format!("{:>width$}", prefix.to_owned() + &body),
        };
    }
    text + rest
}

fn take<'a>(rest: &mut &'a str, belongs: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|letter| !belongs(letter)).unwrap_or(rest.len()));
    taken
}

fn float(magnitude: f64, style: char, precision: usize) -> String {
    if !magnitude.is_finite() || style == 'f' {
        return format!("{magnitude:.precision$}").to_lowercase();
    }
    let decimals = if style == 'g' { precision.saturating_sub(1) } else { precision };
    let scientific = format!("{magnitude:.decimals$e}");
    let (mantissa, exponent) = scientific.split_once('e').expect("a finite number has an exponent");
    let exponent: i32 = exponent.parse().expect("the exponent is a number");
    let trim = |digits: &str| {
        if style == 'g' && digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.') } else { digits }
            .to_owned()
    };
    if style == 'g' && (-4..=decimals as i32).contains(&exponent) {
        return trim(&format!("{magnitude:.*}", (decimals as i32 - exponent) as usize));
    }
    format!("{}e{exponent:+03}", trim(mantissa))
}

#[cfg(test)]
mod tests {
    use super::format;

    fn printed(template: &str, arguments: &[u64]) -> String {
        format(template, arguments, |pointer| format!("text{pointer}"))
    }

    #[test]
    fn integers_and_text_are_as_in_c() {
        let minus_five = -5_i64 as u64;
        assert_eq!(printed("%d %u %hhu %lld", &[minus_five; 4]), "-5 4294967291 251 -5");
        assert_eq!(printed("[%5d|%-5d|%05d|%+.3d]", &[42, 42, minus_five, 7]), "[   42|42   |-0005|+007]");
        assert_eq!(printed("%#x %X %c %.3s %*s 100%%", &[255, 255, 65, 1, 7, 2]), "0xff FF A tex   text2 100%");
    }

    #[test]
    fn floats_are_as_in_c() {
        let arguments = [1.5, -1234.5678, 0.00001, 100_000.0, 1e6, f64::INFINITY].map(f64::to_bits);
        assert_eq!(printed("%f %.2e %g %g %G %f", &arguments), "1.500000 -1.23e+03 1e-05 100000 1E+06 inf");
    }

    #[test]
    fn a_broken_template_prints_something() {
        assert_eq!(printed("%d %y é%é %", &[]), "0 %y é%é %");
        assert_eq!(printed("%99999999999d", &[1]).len(), 1024);
    }
}
