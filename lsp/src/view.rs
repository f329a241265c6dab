//! What one request sees: a state of the shop, in the editor's URIs and positions.

use std::sync::Arc;

use anyhow::Result;
use lsp_types::{Location, TextDocumentPositionParams, Uri};
use magesnap_analysis::references::{Occurrence, symbol_at};
use magesnap_analysis::{Deadline, Shop};
use magesnap_format::FileRef;
use magesnap_format::records::place::Place;
use magesnap_refactor::shop_path;
use rayon::prelude::*;

use crate::client::Client;
use crate::text::Text;
use crate::uri;
use crate::workspace::{Document, State, Workspace};

pub struct View<'a> {
    pub shop: Shop<'a>,
    pub state: &'a State,
    pub workspace: &'a Workspace,
    pub client: &'a Client,
    /// The document of the request, as it was when the request came.
    pub document: Option<Arc<Document>>,
}

impl<'a> View<'a> {
    pub fn new(workspace: &'a Workspace, state: &'a State, deadline: Deadline) -> Self {
        let shop = state.analysis().shop(deadline);
        Self { shop, state, workspace, client: &workspace.client, document: None }
    }

    /// Nothing for a file that is no part of the shop.
    pub fn file(&self, uri: &Uri) -> Result<Option<(FileRef<'a>, Arc<Text>)>> {
        let Some(file) = uri::file_of(&uri.0) else { return Ok(None) };
        let saved = self.state.saved().shop(Deadline::never());
        let Some(path) = shop_path(&saved, &self.workspace.root, &file)? else {
            return Ok(None);
        };
        let Some(file) = self.shop.snapshot.file(&path)? else { return Ok(None) };
        Ok(Some((file, self.text(&path)?)))
    }

    pub fn symbol_at(&self, at: &TextDocumentPositionParams) -> Result<Option<Occurrence<'a>>> {
        let Some((file, text)) = self.file(&at.text_document.uri)? else { return Ok(None) };
        Ok(symbol_at(&self.shop, file, text.offset(at.position))?)
    }

    /// It is empty for a file that the snapshot does not hold.
    pub fn text(&self, path: &str) -> Result<Arc<Text>> {
        if let Some(document) = self.state.documents.get(path) {
            return Ok(Arc::clone(&document.text));
        }
        let text = self.shop.snapshot.file(path)?.map(|file| file.text()).transpose()?;
        Ok(Arc::new(Text::new(text.unwrap_or_default(), self.client.encoding)))
    }

    pub fn uri(&self, path: &str) -> Uri {
        let open = self.state.documents.get(path).map(|document| document.uri.clone());
        open.unwrap_or_else(|| uri::of_file(&self.workspace.root.join(path)))
    }

    pub fn location(&self, place: &Place) -> Result<Location> {
        Ok(Location { uri: self.uri(&place.file), range: self.text(&place.file)?.range_of(place) })
    }

    /// A file is read once for the places in it that come together.
    pub fn locations(&self, places: &[Place]) -> Result<Vec<Location>> {
        let by_file = places.par_chunk_by(|a, b| a.file == b.file).map(|places| {
            self.shop.check_time()?;
            let (uri, text) = (self.uri(&places[0].file), self.text(&places[0].file)?);
            let location = |place| Location { uri: uri.clone(), range: text.range_of(place) };
            Ok(places.iter().map(location).collect())
        });
        Ok(by_file.collect::<Result<Vec<Vec<_>>>>()?.concat())
    }
}
