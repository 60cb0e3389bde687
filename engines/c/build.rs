//! Names the shared library, so that programs do not remember the path that they were linked from.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").as_deref() {
        Ok("linux") => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,liblagfair.so"),
        Ok("macos") => {
            println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/liblagfair.dylib")
        }
        _ => {}
    }
    println!("cargo::rerun-if-changed=build.rs");
}
