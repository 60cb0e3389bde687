//! What every page has in common.

use maud::{DOCTYPE, Markup, PreEscaped, html};

/// One HTML page that needs no other file.
pub fn page(subject: &str, kind: &str, summary: Markup, sections: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (subject) ": Lagfair " (kind) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header { p.kicker { "Lagfair " (kind) } h1 { (subject) } (summary) }
                (sections)
            }
        }
    };
    page.into_string()
}

/// What goes with every simulated result.
pub const A_MODEL: &str = "Simulated players are a model: results from people overrule them.";

/// Text in rows and columns, for a terminal or a page.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sheet {
    /// The columns' names.
    pub header: Vec<String>,
    /// The cells.
    pub rows: Vec<Vec<String>>,
}

impl maud::Render for Sheet {
    fn render(&self) -> Markup {
        html! {
            div.scroll { table {
                thead { tr { @for name in &self.header { th { (name) } } } }
                tbody { @for row in &self.rows { tr { @for cell in row { td { (cell) } } } } }
            } }
        }
    }
}
