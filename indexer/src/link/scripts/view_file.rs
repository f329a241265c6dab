//! A script, a template or a layout, with what it loads.

use magesnap_format::FileRef;
use magesnap_format::records::script::Use;

pub struct ViewFile<'a> {
    pub file: FileRef<'a>,
    /// Its own id, if it is a script or a Knockout template.
    pub id: Option<String>,
    /// Each with the id that it asks for.
    pub uses: Vec<(String, Use)>,
    pub has_url: bool,
}
