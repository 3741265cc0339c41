//! The version that packaging compiles into each program.

#[doc(hidden)]
pub use const_format::concatcp;

/// `AC_RELEASE_VERSION` at build time, else the crate's version.
///
/// It is a macro so that the binary reads the variable, and a new version does not rebuild this library.
/// The binary keeps the text `agentcloud-version=<version>;`, which packaging reads where it cannot run it.
#[macro_export]
macro_rules! version {
    () => {{
        const VERSION: &str = match option_env!("AC_RELEASE_VERSION") {
            Some(version) => version,
            None => env!("CARGO_PKG_VERSION"),
        };
        static MARK: &str = $crate::concatcp!("agentcloud-version=", VERSION, ";");
        std::hint::black_box(MARK);
        VERSION
    }};
}
