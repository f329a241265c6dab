//! Text as PHP reads it where it expects a number.

/// PHP's `(int)`, which reads as much of a number as the text starts with.
pub fn php_int(text: &str) -> i64 {
    let text = text.trim_start();
    let length = text.bytes().take(64).take_while(|byte| b"0123456789+-.eE".contains(byte)).count();
    let parse = |end| text[..end].parse().ok().or(text[..end].parse().ok().map(|n: f64| n as i64));
    (1..=length).rev().find_map(parse).unwrap_or(0)
}

pub fn is_numeric(text: &str) -> bool {
    text.parse::<f64>().is_ok() && text.contains(|c: char| c.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cast_reads_the_longest_number_at_the_start() {
        let cases = [(" 10px", 10), ("-5.9", -5), ("1e2", 100), ("1e", 1), ("ten", 0), ("", 0)];
        for (text, number) in cases {
            assert_eq!(super::php_int(text), number, "{text:?}");
        }
        assert_eq!(super::php_int("99999999999999999999"), i64::MAX);
    }
}
