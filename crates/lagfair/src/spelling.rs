/// A name that is not among the known ones. Its message suggests the nearest, or lists them.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("unknown {kind} `{name}`: {advice}")]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    advice: String,
}

const MOST_LISTED: usize = 20;

impl UnknownName {
    /// Reports that `name` is not one of the `known` things of this `kind`, such as "level".
    pub fn new<'a>(
        kind: &'static str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let name: String = name.chars().take(100).collect();
        let known: Vec<&str> = known.into_iter().collect();
        let lowercase = name.to_lowercase();
        let nearest = known
            .iter()
            .map(|candidate| {
                (strsim::jaro_winkler(&lowercase, &candidate.to_lowercase()), candidate)
            })
            .filter(|(likeness, _)| *likeness > 0.8)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let advice = match nearest {
            Some((_, candidate)) => format!("did you mean `{candidate}`?"),
            None if known.is_empty() => "there are none".to_owned(),
            None if known.len() > MOST_LISTED => {
                format!("expected one of `{}`, ...", known[..MOST_LISTED].join("`, `"))
            }
            None => format!("expected one of `{}`", known.join("`, `")),
        };
        Self { kind, name, advice }
    }
}

impl UnknownName {
    /// A TOML parser's message, with a suggestion if it is about an unknown key or choice.
    #[doc(hidden)]
    pub fn reword(message: &str) -> String {
        // The parser words the keys of a curve's formula in its own way.
        let formula_keys = message.strip_prefix("unexpected keys in table: ");
        if let Some((unknown, known)) =
            formula_keys.and_then(|keys| keys.split_once(", available keys: "))
        {
            let first = unknown.split(", ").next().unwrap_or_default();
            return Self::new("key", first, known.split(", ")).to_string();
        }
        let kind = match message {
            _ if message.starts_with("unknown field") => "key",
            _ if message.starts_with("unknown variant") => "choice",
            _ => return message.trim_end().to_owned(),
        };
        // Serde quotes the unknown name, and then each known one.
        let mut quoted = message.split('`').skip(1).step_by(2);
        Self::new(kind, quoted.next().unwrap_or_default(), quoted).to_string()
    }
}
