//! Writes a C++ base class for each handle, with a method for each of its functions.

use heck::ToSnakeCase;

use crate::api::{Api, Method, Type, comment};

/// These take callbacks or lists, or have a better answer than zero when they fail.
const WRAPPED_BY_HAND: [&str; 18] = [
    "lagfair_editor_add_attribute",
    "lagfair_editor_add_object",
    "lagfair_editor_add_property",
    "lagfair_game_add_object",
    "lagfair_game_add_value",
    "lagfair_game_player",
    "lagfair_game_pop_input",
    "lagfair_game_push_input",
    "lagfair_game_scale",
    "lagfair_game_set_callback",
    "lagfair_listener_client",
    "lagfair_player_scale",
    "lagfair_player_scale_vector",
    "lagfair_player_select",
    "lagfair_player_set_override",
    "lagfair_reckoning_update",
    "lagfair_scaler_bind",
    "lagfair_scaler_bind_number",
];

const START: &str = "\
// The methods of Lagfair's C++ classes. Generated from the library's source. MIT OR Apache-2.0.
//
// Where a comment says NOTHING, the method gives std::nullopt or that Status.

#ifndef LAGFAIR_METHODS_HPP
#define LAGFAIR_METHODS_HPP

#include \"handle.hpp\"

namespace lagfair::detail {

";

/// Returns the text of `methods.hpp`.
pub fn methods(api: &Api) -> String {
    let mut text = START.to_owned();
    for handle in &api.handles {
        let name = &handle.name;
        text += &format!(
            "using {name}Handle = Handle<Lagfair{name}, lagfair_{}_free>;\n",
            name.to_snake_case()
        );
    }
    for handle in api.handles.iter().filter(|handle| !handle.methods.is_empty()) {
        let name = &handle.name;
        text += &format!("\nclass {name}Methods : public {name}Handle {{\n  public:\n");
        for each in
            handle.methods.iter().filter(|each| !WRAPPED_BY_HAND.contains(&each.function.as_str()))
        {
            text += &method(each);
        }
        text += &format!("  protected:\n    using {name}Handle::{name}Handle;\n}};\n");
    }
    text + "\n} // namespace lagfair::detail\n\n#endif\n"
}

fn method(method: &Method) -> String {
    let function = &method.function;
    let mut parameters = Vec::new();
    let mut arguments = vec!["get()".to_owned()];
    for parameter in &method.parameters {
        let name = &parameter.name;
        parameters.push(declare(&type_name(&parameter.kind, function), name));
        let is_handle = matches!(parameter.kind, Type::Handle { .. });
        arguments.push(if is_handle { format!("{name}.get()") } else { name.clone() });
    }
    let arguments = arguments.join(", ");
    let (returned, body) = match &method.result {
        None => ("LagfairStatus".to_owned(), format!("{function}({arguments})")),
        Some(kind) => {
            let name = type_name(kind, function);
            let call = format!("result<{name}>({function}, {arguments})");
            match kind {
                _ if method.may_give_nothing() => (format!("std::optional<{name}>"), call),
                Type::Text => (name, format!("{call}.value_or(\"\")")),
                _ => (name.clone(), format!("{call}.value_or({name}{{}})")),
            }
        }
    };
    let head = declare(&returned, &method.name);
    let constness = if method.is_const { " const" } else { "" };
    let doc = comment("    // ", &method.doc);
    format!(
        "{doc}    {head}({}){constness} {{\n        return {body};\n    }}\n\n",
        parameters.join(", ")
    )
}

/// Joins a type and a name, with no space after a `*` or a `&`.
fn declare(type_name: &str, name: &str) -> String {
    let space = if type_name.ends_with(['*', '&']) { "" } else { " " };
    format!("{type_name}{space}{name}")
}

fn type_name(kind: &Type, function: &str) -> String {
    match kind {
        Type::Primitive(name) => match name.as_str() {
            "bool" => "bool".to_owned(),
            "f32" => "float".to_owned(),
            "f64" => "double".to_owned(),
            "usize" => "size_t".to_owned(),
            integer => {
                let (sign, bits) = integer.split_at(1);
                let prefix = if sign == "u" { "u" } else { "" };
                format!("std::{prefix}int{bits}_t")
            }
        },
        Type::Text => "const char *".to_owned(),
        Type::Vector => "LagfairVec3".to_owned(),
        Type::Record(name) => format!("Lagfair{name}"),
        Type::Handle { name, is_const: true } => format!("const {name}Handle &"),
        Type::Handle { name, is_const: false } => format!("{name}Handle &"),
        Type::Other(name) => {
            panic!("{function} takes `{name}`: wrap it by hand for C++, and list it")
        }
    }
}
