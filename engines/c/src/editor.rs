use std::ffi::c_char;

use lagfair::edit::{Catalogue, Component, EDITOR_PORT, EditorLink, Entry, Property};

use crate::boundary::*;
use crate::player::LagfairPlayer;
use crate::profile::LagfairObject;

/// Lets `lagfair edit` tune the running game. Any local program can then change the game's help,
/// so leave it out of shipped builds. It never blocks.
pub struct LagfairEditor {
    link: EditorLink,
    /// What has been listed since the last catalogue was sent.
    draft: Catalogue,
}

/// A number or a vector, for the editor's catalogue.
#[repr(C)]
pub struct LagfairProperty {
    pub name: *const c_char,
    /// Its base value: one, two or three numbers.
    pub values: *const f64,
    pub value_count: usize,
    /// Null, or why it cannot be scaled and what to do about it.
    pub fix: *const c_char,
}

unsafe fn property(property: *const LagfairProperty) -> Outcome<Property> {
    unsafe {
        let given = shared("property", property)?;
        Ok(Property {
            name: text("name", given.name)?.to_owned(),
            value: list("values", given.values, given.value_count)?.to_vec(),
            fix: optional_text("fix", given.fix)?.map(str::to_owned),
        })
    }
}

/// Looks for the editor from now on. With `port` 0, on the usual one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_editor_new(
    game: *const c_char,
    port: u16,
    out: *mut *mut LagfairEditor,
) -> LagfairStatus {
    unsafe {
        give_handle(out, || {
            let link = EditorLink::on_port(
                text("game", game)?,
                if port == 0 { EDITOR_PORT } else { port },
            );
            let link = link.map_err(|error| LagfairStatus::System.because(error))?;
            Ok(LagfairEditor { link, draft: Catalogue::default() })
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_editor_free(editor: *mut LagfairEditor) {
    unsafe { free(editor) }
}

/// Call it once a frame. It hands the editor's profile and sample latency to the player, and reports
/// the attributes' values. True means that the editor wants a catalogue: add to it, and send it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_editor_poll(
    editor: *mut LagfairEditor,
    now_s: f64,
    player: *mut LagfairPlayer,
    out: *mut bool,
) -> LagfairStatus {
    unsafe {
        give(out, || {
            let (link, player) =
                (&mut exclusive("editor", editor)?.link, &mut exclusive("player", player)?.0);
            link.poll([&mut *player]);
            link.report_if_due(time(now_s)?, player, Vec::new);
            Ok(link.wants_list())
        })
    }
}

/// How many milliseconds the game should hold its input, so that the sample latency can be felt.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_editor_input_delay(
    editor: *mut LagfairEditor,
    out: *mut f64,
) -> LagfairStatus {
    unsafe {
        give(out, || Ok(exclusive("editor", editor)?.link.input_delay().as_secs_f64() * 1000.0))
    }
}

/// Lists a name that the game's code asks for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_editor_add_attribute(
    editor: *mut LagfairEditor,
    attribute: *const LagfairProperty,
) -> LagfairStatus {
    call(|| unsafe {
        exclusive("editor", editor)?.draft.attributes.push(property(attribute)?);
        Ok(())
    })
}

/// Lists an object, after its parent if it has one. `fix` is null, or says why it cannot be resized.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_editor_add_object(
    editor: *mut LagfairEditor,
    object: *const LagfairObject,
    fix: *const c_char,
) -> LagfairStatus {
    call(|| unsafe {
        let (objects, object) =
            (&mut exclusive("editor", editor)?.draft.objects, shared("object", object)?);
        let above = object.parent.as_ref().map(|parent| text("path", parent.path)).transpose()?;
        let find = |path| objects.iter().rposition(|entry| entry.path == path);
        let parent =
            above.map(|path| find(path).ok_or_else(|| bad("object", "came before its parent")));
        let classes = texts("classes", object.classes, object.class_count)?;
        let components = texts("components", object.components, object.component_count)?;
        let component = |name: &str| Component { name: name.to_owned(), properties: Vec::new() };
        objects.push(Entry {
            path: text("path", object.path)?.to_owned(),
            parent: parent.transpose()?,
            classes: classes.into_iter().map(str::to_owned).collect(),
            components: components.into_iter().map(component).collect(),
            properties: Vec::new(),
            fix: optional_text("fix", fix)?.map(str::to_owned),
        });
        Ok(())
    })
}

/// Lists a property of the last object, or of its `component` if that is not null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_editor_add_property(
    editor: *mut LagfairEditor,
    component: *const c_char,
    value: *const LagfairProperty,
) -> LagfairStatus {
    call(|| unsafe {
        let object = exclusive("editor", editor)?.draft.objects.last_mut();
        let object = object.ok_or_else(|| bad("editor", "has no object yet"))?;
        let properties = match optional_text("component", component)? {
            None => &mut object.properties,
            Some(name) => {
                let found = object.components.iter_mut().find(|each| each.name == name);
                &mut found.ok_or_else(|| bad("component", "is not one of the object's"))?.properties
            }
        };
        properties.push(property(value)?);
        Ok(())
    })
}

/// Sends what has been listed, in place of the last catalogue.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lagfair_editor_send_catalogue(
    editor: *mut LagfairEditor,
) -> LagfairStatus {
    call(|| unsafe {
        let LagfairEditor { link, draft } = exclusive("editor", editor)?;
        let catalogue = std::mem::take(draft);
        link.relist();
        link.list_if_asked(|| catalogue);
        Ok(())
    })
}
