//! Reads the library's functions from its source, for the C++ and C# layers to be written from.

use std::fs;
use std::path::PathBuf;

use heck::ToSnakeCase;
use quote::ToTokens;
use syn::{Attribute, Expr, FnArg, Item, ItemFn, Lit, Meta};

/// The functions whose methods get a longer name, which includes the unit.
const RENAMED: [(&str, &str); 3] = [
    ("lagfair_editor_input_delay", "input_delay_ms"),
    ("lagfair_player_latency", "latency_ms"),
    ("lagfair_player_rewind", "rewind_ms"),
];

/// The type of a parameter or a result, in the detail that a wrapper needs.
#[derive(Debug, Clone, PartialEq)]
pub enum Type {
    /// A number or a bool, by its name in Rust.
    Primitive(String),
    Text,
    Vector,
    /// A struct of numbers, by its name without the prefix.
    Record(String),
    Handle {
        name: String,
        is_const: bool,
    },
    /// Anything else, such as a callback or a list, which has to be wrapped by hand.
    Other(String),
}

pub struct Parameter {
    pub name: String,
    pub kind: Type,
}

/// A function whose first parameter is a handle.
pub struct Method {
    pub function: String,
    pub name: String,
    pub doc: String,
    pub is_const: bool,
    pub parameters: Vec<Parameter>,
    pub result: Option<Type>,
}

impl Method {
    /// Returns true if the function can return the status `NOTHING`, which its doc then mentions.
    pub fn may_give_nothing(&self) -> bool {
        self.doc.contains("NOTHING")
    }
}

/// An opaque type of the C library, which becomes a class in C++ and in C#.
pub struct Handle {
    pub name: String,
    pub methods: Vec<Method>,
}

/// All that the C library exports.
pub struct Api {
    pub handles: Vec<Handle>,
    pub items: Vec<Item>,
}

pub fn source_files() -> Vec<PathBuf> {
    let mut paths: Vec<_> =
        fs::read_dir("src").unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Returns an item's doc comment as one line.
pub fn doc_of(attributes: &[Attribute]) -> String {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(pair) if pair.path.is_ident("doc") => match &pair.value {
            Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => {
                Some(text.value().trim().to_owned())
            }
            _ => None,
        },
        _ => None,
    };
    attributes.iter().filter_map(line).collect::<Vec<_>>().join(" ")
}

/// Returns a piece of syntax as text, with a space between its tokens.
pub fn source_text(code: &impl ToTokens) -> String {
    code.to_token_stream().to_string()
}

/// Breaks a doc into comment lines that start with `prefix`.
pub fn comment(prefix: &str, doc: &str) -> String {
    let options = textwrap::Options::new(100).initial_indent(prefix).subsequent_indent(prefix);
    textwrap::fill(doc, options) + "\n"
}

impl Api {
    pub fn read() -> Self {
        let parse = |path| syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap().items;
        let items: Vec<Item> = source_files().into_iter().flat_map(parse).collect();
        let functions: Vec<&ItemFn> = items
            .iter()
            .filter_map(|item| match item {
                Item::Fn(function) if function.sig.abi.is_some() => Some(function),
                _ => None,
            })
            .collect();
        // A handle is whatever can be freed.
        let mut names: Vec<String> = functions
            .iter()
            .filter_map(|function| {
                let name = function.sig.ident.to_string();
                let handle = name.strip_prefix("lagfair_")?.strip_suffix("_free")?;
                Some(heck::AsUpperCamelCase(handle).to_string())
            })
            .collect();
        names.sort();
        let handle = |name: &String| Handle {
            name: name.clone(),
            methods: functions
                .iter()
                .filter_map(|function| method(function, name, &names))
                .collect(),
        };
        Self { handles: names.iter().map(handle).collect(), items }
    }
}

/// Describes a function as a method of `handle`, or returns `None` if it is not one.
fn method(function: &ItemFn, handle: &str, handles: &[String]) -> Option<Method> {
    let full_name = function.sig.ident.to_string();
    let name = full_name.strip_prefix(&format!("lagfair_{}_", handle.to_snake_case()))?;
    let mut inputs: Vec<(String, String)> = function
        .sig
        .inputs
        .iter()
        .filter_map(|input| match input {
            FnArg::Typed(typed) => Some((source_text(&typed.pat), source_text(&typed.ty))),
            FnArg::Receiver(_) => None,
        })
        .collect();
    let Type::Handle { is_const, .. } = type_of(&inputs.first()?.1, handles) else { return None };
    if ["new", "free"].contains(&name) {
        return None;
    }
    let out = inputs.pop_if(|(name, _)| name == "out");
    let parameter = |(name, type_text): &(String, String)| Parameter {
        name: name.clone(),
        kind: type_of(type_text, handles),
    };
    let renamed = RENAMED.iter().find(|(function, _)| *function == full_name);
    Some(Method {
        name: renamed.map_or(name, |(_, name)| name).to_owned(),
        doc: doc_of(&function.attrs),
        is_const,
        parameters: inputs[1..].iter().map(parameter).collect(),
        result: out
            .map(|(_, type_text)| type_of(type_text.strip_prefix("* mut ").unwrap(), handles)),
        function: full_name.clone(),
    })
}

fn type_of(type_text: &str, handles: &[String]) -> Type {
    match type_text.split(' ').collect::<Vec<_>>()[..] {
        ["*", "const", "c_char"] => Type::Text,
        ["LagfairVec3"] => Type::Vector,
        ["*", access, name]
            if handles.iter().any(|handle| name.strip_prefix("Lagfair") == Some(handle)) =>
        {
            Type::Handle { name: name.replace("Lagfair", ""), is_const: access == "const" }
        }
        [name @ ("bool" | "f32" | "f64" | "i32" | "i64" | "u32" | "u64" | "usize")] => {
            Type::Primitive(name.to_owned())
        }
        [name @ ("LagfairControls" | "LagfairFrame")] => Type::Record(name.replace("Lagfair", "")),
        _ => Type::Other(type_text.to_owned()),
    }
}
