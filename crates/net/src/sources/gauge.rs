use std::time::Duration;

use lagfair::listen::{Origin, Reading};
use ureq::Agent;
use ureq::http::Uri;

use crate::{Error, Sample};

const TIMEOUT: Duration = Duration::from_secs(2);
const LONGEST_PAGE: u64 = 8 << 20;
const MOST_SERIES: usize = 256;

/// Polls a Prometheus gauge of round trips in ms, such as Selkies' `latency`.
pub struct Gauge {
    agent: Agent,
    url: Uri,
    metric: String,
    /// Each set of labels is a client, numbered by its place here.
    series: Vec<String>,
}

impl Gauge {
    /// `url` is plain HTTP, and may hold a user and password.
    pub fn new(url: &str, metric: &str) -> Result<Self, Error> {
        let url = url.parse().ok().filter(|url: &Uri| url.scheme_str() == Some("http"));
        let url = url.ok_or_else(|| {
            Error::at("the gauge's address", "it must be a URL that starts with http://")
        })?;
        // Neither a proxy nor a redirect may take the password anywhere else.
        let agent = Agent::config_builder()
            .timeout_global(Some(TIMEOUT))
            .proxy(None)
            .max_redirects(0)
            .build()
            .into();
        Ok(Self { agent, url, metric: metric.to_owned(), series: Vec::new() })
    }

    /// Fetches the page once, and gives a sample for each of the gauge's series.
    pub fn poll(&mut self) -> Result<Vec<Sample>, Error> {
        let place = format!(
            "{}:{}{}",
            self.url.host().unwrap_or_default(),
            self.url.port_u16().unwrap_or(80),
            self.url.path()
        );
        let fetch = || {
            self.agent
                .get(&self.url)
                .call()?
                .body_mut()
                .with_config()
                .limit(LONGEST_PAGE)
                .lossy_utf8(true)
                .read_to_string()
        };
        let page = fetch().map_err(|error| Error::at(&place, error))?;
        let samples = self.parse(&page);
        if samples.is_empty() {
            return Err(Error::at(
                place,
                format_args!("there is no value for the gauge `{}`", self.metric),
            ));
        }
        Ok(samples)
    }

    /// The samples in a page of Prometheus' text format.
    pub fn parse(&mut self, page: &str) -> Vec<Sample> {
        page.lines().filter_map(|line| self.parse_line(line.trim())).collect()
    }

    fn parse_line(&mut self, line: &str) -> Option<Sample> {
        let rest =
            line.strip_prefix(&self.metric).filter(|rest| rest.starts_with(['{', ' ', '\t']))?;
        // A label may hold a brace, but a value or a time stamp cannot.
        let (labels, numbers) = rest.split_at(rest.rfind('}').map_or(0, |at| at + 1));
        let rtt_ms = numbers
            .split_whitespace()
            .next()?
            .parse()
            .ok()
            .filter(|ms: &f64| ms.is_finite() && *ms >= 0.0)?;
        let client = format!("{}{}", self.metric, labels.trim());
        let number =
            self.series.iter().position(|known| *known == client).unwrap_or(self.series.len());
        if number == self.series.len() {
            self.series.extend((number < MOST_SERIES).then(|| client.clone()));
        }
        let reading =
            Reading { origin: Origin::Gauge, client: number as u32, address: None, rtt_ms };
        (number < MOST_SERIES).then(|| Sample { at: crate::wall_clock(), client, reading })
    }
}
