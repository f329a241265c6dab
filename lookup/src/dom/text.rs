//! How `Config\Dom` merges text, which depends on the comments and CDATA sections in it.

use magesnap_format::records::finding::Finding;
use magesnap_format::records::xml::Piece;
use magesnap_format::rules::MISREAD_VALUE;

use super::Node;
use super::node::PHP_BLANKS;

impl Node {
    /// The text as `Config\Converter\Dom\Flat` reads it: the first CDATA section or the first run of
    /// text that is not blank, trimmed. So a comment ends the value.
    pub fn first_text(&self) -> Option<&str> {
        let mut texts = self.pieces.iter().filter_map(|piece| match piece {
            Piece::Cdata(text) => Some(text.trim_matches(PHP_BLANKS)),
            Piece::Text(text) => Some(text.trim_matches(PHP_BLANKS)).filter(|t| !t.is_empty()),
            Piece::Comment => None,
        });
        texts.next().or(Some(self.text()).filter(|text| !text.is_empty()))
    }

    /// The text as `App\Config\Initial\Converter` reads it: the last CDATA section that is not empty
    /// or run of text that is not blank, untrimmed.
    pub fn last_text(&self) -> Option<&str> {
        if self.pieces.is_empty() {
            return Some(self.content.text.as_str()).filter(|_| !self.text().is_empty());
        }
        self.pieces.iter().rev().find_map(|piece| match piece {
            Piece::Cdata(text) if !text.is_empty() => Some(text.as_str()),
            Piece::Text(text) if !text.trim_matches(PHP_BLANKS).is_empty() => Some(text.as_str()),
            _ => None,
        })
    }

    /// Whether the element has exactly one DOM node in it, and that is text or CDATA.
    fn is_text(&self) -> bool {
        self.children.is_empty()
            && match self.pieces.as_slice() {
                [] => !self.content.text.is_empty(),
                [piece] => *piece != Piece::Comment,
                _ => false,
            }
    }

    fn cdata(&self) -> Option<&str> {
        self.pieces.iter().find_map(|piece| match piece {
            Piece::Cdata(text) => Some(text.as_str()),
            _ => None,
        })
    }
}

/// Takes the text of `later`, which has no child elements, where Magento would.
pub fn merge(node: &mut Node, later: &Node, findings: &mut Vec<Finding>) {
    if !node.children.is_empty() {
        return;
    }
    if later.is_text() {
        assign(node, &later.content.text, later, findings);
    } else if let Some(cdata) = later.cdata().filter(|_| node.is_text()) {
        assign(node, cdata, later, findings);
    } else if let Some(cdata) = later.cdata().filter(|_| node.cdata().is_some()) {
        replace_cdata(node, cdata, later);
    } else if !later.text().is_empty() && later.text() != node.text() {
        let message = format!(
            "Magento keeps the earlier value of <{}> from {}: text that has a comment or CDATA \
             beside it does not override",
            node.name,
            node.content.place()
        );
        findings.push(Finding::warning(MISREAD_VALUE, later.place(), message));
    }
}

/// Magento assigns `nodeValue`, which reads entities in the text for a second time.
fn assign(node: &mut Node, text: &str, later: &Node, findings: &mut Vec<Finding>) {
    let decoded = decode_again(text).unwrap_or_default();
    if decoded != text {
        let message = format!(
            "Magento decodes `&` twice in text that overrides an earlier value, so <{}> becomes \
             \"{:.60}\"",
            node.name,
            decoded.trim()
        );
        findings.push(Finding::warning(MISREAD_VALUE, later.place(), message));
    }
    node.content.set(decoded, &later.content.origin);
    node.pieces.clear();
}

/// libxml drops an unknown entity, and the whole text if an `&` has no `;` after it.
fn decode_again(text: &str) -> Option<String> {
    let (mut decoded, mut rest) = (String::new(), text);
    while let Some(start) = rest.find('&') {
        let end = start + rest[start..].find(';')? + 1;
        decoded.push_str(&rest[..start]);
        decoded.push_str(&quick_xml::escape::unescape(&rest[start..end]).unwrap_or_default());
        rest = &rest[end..];
    }
    Some(decoded + rest)
}

fn replace_cdata(node: &mut Node, cdata: &str, later: &Node) {
    if let Some(first) = node.pieces.iter_mut().find(|piece| matches!(piece, Piece::Cdata(_))) {
        *first = Piece::Cdata(cdata.to_owned());
    }
    let texts = node.pieces.iter().map(|piece| match piece {
        Piece::Text(text) | Piece::Cdata(text) => text.as_str(),
        Piece::Comment => "",
    });
    node.content.set(texts.collect(), &later.content.origin);
}
