//! Values on the command line.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};

use anyhow::Context;
use lagfair::trial::Values;

pub fn number(text: &str) -> Result<f64, String> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("`{text}` is not a number"))
}

/// Milliseconds, with or without the unit.
pub fn latency(text: &str) -> Result<f64, String> {
    let latency_ms = number(text.strip_suffix("ms").unwrap_or(text))?;
    if latency_ms >= 0.0 { Ok(latency_ms) } else { Err("a latency cannot be negative".to_owned()) }
}

/// A latency that is to be made, and so has a limit.
pub fn delay(text: &str) -> Result<f64, String> {
    within(text.strip_suffix("ms").unwrap_or(text), 0.0..=lagfair::MAX_LATENCY_MS)
}

pub fn within(text: &str, range: std::ops::RangeInclusive<f64>) -> Result<f64, String> {
    let number = Some(number(text)?).filter(|number| range.contains(number));
    number.ok_or_else(|| format!("it must be from {} to {}", range.start(), range.end()))
}

pub fn seconds(text: &str) -> Result<std::time::Duration, String> {
    let duration = std::time::Duration::try_from_secs_f64(number(text)?)
        .ok()
        .filter(|duration| !duration.is_zero());
    duration.ok_or_else(|| "expected a number of seconds above 0".to_owned())
}

/// `name=1,2,3`
pub fn named_list(text: &str) -> Result<(String, Vec<f64>), String> {
    let (name, values) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.trim().to_owned(), values.split(',').map(number).collect::<Result<_, _>>()?))
}

/// `name=1`
pub fn named(text: &str) -> Result<(String, f64), String> {
    match named_list(text)? {
        (name, values) if values.len() == 1 => Ok((name, values[0])),
        _ => Err("expected one value, with a point before any fraction".to_owned()),
    }
}

/// `a=1,b=2`
pub fn values(text: &str) -> Result<Values, String> {
    text.split(',').map(named).collect()
}

/// A host, a port on loopback, or both. A name that has both kinds of address gives its IPv4 one.
pub fn resolve(text: &str) -> anyhow::Result<(IpAddr, Option<u16>)> {
    if let Ok(port) = text.strip_prefix(':').unwrap_or(text).parse() {
        return Ok((Ipv4Addr::LOCALHOST.into(), Some(port)));
    }
    let has_port = text.parse::<IpAddr>().is_err()
        && text.rsplit(']').next().is_some_and(|tail| tail.contains(':'));
    let found = if has_port {
        text.to_socket_addrs()
    } else {
        (text.trim_matches(['[', ']']), 0).to_socket_addrs()
    };
    let address = found
        .ok()
        .and_then(|found| found.min_by_key(SocketAddr::is_ipv6))
        .with_context(|| format!("`{text}` is not a known host or address"))?;
    Ok((address.ip(), has_port.then_some(address.port())))
}
