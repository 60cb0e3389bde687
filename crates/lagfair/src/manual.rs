//! Makes the Rust examples in the manual into doctests.

#[doc = include_str!("../../../README.md")]
struct Readme;

#[doc = include_str!("../../../docs/runtime.md")]
struct Runtime;

#[doc = include_str!("../../../docs/techniques.md")]
struct Techniques;

#[cfg(feature = "listen")]
#[doc = include_str!("../../../docs/probe.md")]
struct Probe;

#[cfg(feature = "edit")]
#[doc = include_str!("../../../docs/editor.md")]
struct Editor;
