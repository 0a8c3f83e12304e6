//! Reading files, and writing results, pictures and other formats.

pub(crate) mod difference;
pub(crate) mod dlx;
pub(crate) mod explanation;
pub(crate) mod files;
pub(crate) mod messages;
pub(crate) mod model_file;
pub(crate) mod mzn;
pub(crate) mod read;
pub(crate) mod report;
pub(crate) mod solution;
pub(crate) mod status;
pub(crate) mod svg;
