//! Messages on standard input and output, one a line.
//!
//! rmcp's own transport is silent about a request that does not parse, which leaves its client
//! waiting, and takes no batch.

use std::collections::VecDeque;
use std::io::{self, BufRead, Read, Write};
use std::time::Duration;
use std::{future, thread};

use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ClientRequest, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use rmcp::{ErrorData, RoleServer};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};

use super::batch::{self, refusal};

const MAX_LINE_BYTES: usize = 16 << 20;
/// For a client that has ended the input to read the last replies.
const PARTING_TIME: Duration = Duration::from_secs(5);

pub struct Stdio {
    input: mpsc::Receiver<Line>,
    output: Option<mpsc::UnboundedSender<Value>>,
    output_ended: oneshot::Receiver<()>,
    takes_batches: bool,
    /// Read, and yet to be handed to rmcp.
    received: VecDeque<ClientJsonRpcMessage>,
    open_batches: Vec<OpenBatch>,
}

enum Line {
    Whole(Vec<u8>),
    TooLong(Option<RequestId>),
}

#[derive(Default)]
struct OpenBatch {
    awaited: Vec<RequestId>,
    replies: Vec<Value>,
}

/// What can be read of a message even if a value in it cannot, since the others are only skipped.
#[derive(Default, Deserialize)]
struct Envelope {
    id: Option<RequestId>,
    method: Option<String>,
    result: Option<IgnoredAny>,
    error: Option<IgnoredAny>,
}

impl Stdio {
    pub fn start() -> Self {
        let (lines, input) = mpsc::channel(1);
        thread::spawn(move || {
            while let Ok(Some(line)) = read_line(&mut io::stdin().lock())
                && lines.blocking_send(line).is_ok()
            {}
        });
        let (output, mut replies) = mpsc::unbounded_channel::<Value>();
        let (ended, output_ended) = oneshot::channel();
        thread::spawn(move || {
            while let Some(reply) = replies.blocking_recv()
                && io::stdout().write_all(format!("{reply}\n").as_bytes()).is_ok()
            {}
            ended.send(()).ok();
        });
        let (takes_batches, received, open_batches) = Default::default();
        Self { input, output: Some(output), output_ended, takes_batches, received, open_batches }
    }

    fn take_line(&mut self, line: &[u8]) {
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii();
        match self.takes_batches.then(|| batch::members(line)).flatten() {
            _ if line.is_empty() => {}
            None => match parse(line) {
                Ok(message) => self.received.extend(message),
                Err(refusal) => self.write(refusal),
            },
            Some(Err(refusal)) => self.write(refusal),
            Some(Ok(members)) => self.take_batch(&members),
        }
    }

    fn take_batch(&mut self, members: &[Value]) {
        let mut batch = OpenBatch::default();
        for member in members {
            match parse(member.to_string().as_bytes()) {
                Ok(message) => {
                    if let Some(JsonRpcMessage::Request(request)) = &message {
                        batch.awaited.push(request.id.clone());
                    }
                    self.received.extend(message);
                }
                Err(refusal) => batch.replies.push(refusal),
            }
        }
        self.open_batches.push(batch);
        self.write_finished_batches();
    }

    fn note(&mut self, message: &ClientJsonRpcMessage) {
        if let JsonRpcMessage::Request(request) = message
            && let ClientRequest::InitializeRequest(hello) = &request.request
        {
            self.takes_batches = hello.params.protocol_version == batch::VERSION;
        }
        // A cancelled request gets no reply, so its batch must not wait for one.
        if let JsonRpcMessage::Notification(notice) = message
            && let ClientNotification::CancelledNotification(cancelled) = &notice.notification
        {
            self.take_awaited(cancelled.params.request_id.as_ref());
            self.write_finished_batches();
        }
    }

    /// The batch that waited for this request, if one did.
    fn take_awaited(&mut self, id: Option<&RequestId>) -> Option<&mut OpenBatch> {
        let id = id?;
        let batch = self.open_batches.iter_mut().find(|batch| batch.awaited.contains(id))?;
        batch.awaited.retain(|other| other != id);
        Some(batch)
    }

    fn write_finished_batches(&mut self) {
        let finished = self.open_batches.extract_if(.., |batch| batch.awaited.is_empty());
        for batch in Vec::from_iter(finished.filter(|batch| !batch.replies.is_empty())) {
            self.write(batch.replies.into());
        }
    }

    /// If the output is closed, there is nobody to tell.
    fn write(&self, message: Value) {
        self.output.as_ref().and_then(|output| output.send(message).ok());
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let id = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        let sent = serde_json::to_value(&message).map(|reply| match self.take_awaited(id) {
            Some(batch) => batch.replies.push(reply),
            None => self.write(reply),
        });
        self.write_finished_batches();
        future::ready(sent.map_err(io::Error::from))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(message) = self.received.pop_front() {
                self.note(&message);
                return Some(message);
            }
            match self.input.recv().await? {
                Line::Whole(line) => self.take_line(&line),
                Line::TooLong(id) => {
                    let fault = format!("A message takes at most {} MiB.", MAX_LINE_BYTES >> 20);
                    self.write(refusal(id, ErrorData::invalid_request(fault, None)));
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        if self.output.take().is_some() {
            tokio::time::timeout(PARTING_TIME, &mut self.output_ended).await.ok();
        }
        Ok(())
    }
}

/// Nothing at the end of the input.
fn read_line(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut line)?;
    if line.len() < MAX_LINE_BYTES || line.ends_with(b"\n") {
        return Ok((!line.is_empty()).then_some(Line::Whole(line)));
    }
    // Some clients write the id last, so the rest is skimmed for it.
    let mut rest_of_line =
        Read::bytes(&mut *input).map_while(|byte| byte.ok().filter(|byte| *byte != b'\n')).fuse();
    let whole = line.as_slice().chain(ByteReader(&mut rest_of_line));
    let envelope = serde_json::from_reader::<_, Envelope>(whole).unwrap_or_default();
    rest_of_line.for_each(drop);
    Ok(Some(Line::TooLong(envelope.id)))
}

struct ByteReader<I>(I);

impl<I: Iterator<Item = u8>> Read for ByteReader<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(buffer.iter_mut().zip(&mut self.0).map(|(place, byte)| *place = byte).count())
    }
}

/// The message, or the reply that refuses it. A faulty notification or response gets neither.
fn parse(text: &[u8]) -> Result<Option<ClientJsonRpcMessage>, Value> {
    let cause = match serde_json::from_slice(text) {
        Ok(message) => return Ok(Some(message)),
        Err(cause) => cause,
    };
    // serde would read the fields of a struct from an array, too.
    let envelope = serde_json::from_slice(text).ok().filter(|_| text.starts_with(b"{"));
    let Envelope { id, method, result, error } = envelope.unwrap_or_default();
    if id.is_none() && method.is_some() || result.is_some() || error.is_some() {
        return Ok(None);
    }
    let error = if cause.is_data() {
        ErrorData::invalid_request("This is no request in the agreed version of MCP.", None)
    } else {
        ErrorData::parse_error(format!("The message does not parse: {cause}."), None)
    };
    Err(refusal(id, error))
}
