//! JSON-RPC on standard input and output, one message a line.
//!
//! rmcp's own transport needs a thread pool, which WASI lacks, and knows neither the batches of revision 2025-03-26 nor
//! the reply to bad JSON.

use std::io::{self, BufRead, Read, Write};

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ErrorCode, ErrorData, JsonRpcMessage, RequestId, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc::Receiver;

/// Far above any real request: a pasted bug report with its stack trace is some tens of kilobytes.
pub const MAX_REQUEST_BYTES: usize = 1 << 20;

pub enum Line {
    Whole(Vec<u8>),
    /// The start of a line that is over the limit.
    TooLong(Vec<u8>),
}

/// Blocks for the next line. `None` is the end of the input.
pub fn read_line() -> Option<Line> {
    let mut input = io::stdin().lock();
    let mut line = Vec::new();
    let length = input.by_ref().take(MAX_REQUEST_BYTES as u64 + 1).read_until(b'\n', &mut line).ok()?;
    if length > MAX_REQUEST_BYTES && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        return Some(Line::TooLong(line));
    }
    (length > 0).then_some(Line::Whole(line))
}

pub struct Stdio {
    lines: Receiver<Line>,
    /// The messages of the last line that rmcp has not taken yet, last first.
    unread: Vec<ClientJsonRpcMessage>,
    batches: Vec<Batch>,
}

/// The replies to a batch go out together.
#[derive(Default)]
struct Batch {
    waiting: Vec<RequestId>,
    replies: Vec<Value>,
}

impl Stdio {
    pub fn new(lines: Receiver<Line>) -> Self {
        Self { lines, unread: Vec::new(), batches: Vec::new() }
    }

    fn accept(&mut self, line: Line) -> io::Result<()> {
        let bytes = match line {
            Line::Whole(bytes) => bytes,
            Line::TooLong(start) => {
                let message = format!("The request is over the limit of {MAX_REQUEST_BYTES} bytes.");
                return write_line(&refusal(&leading_id(&start), ErrorCode::INVALID_REQUEST, message));
            }
        };
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
        match serde_json::from_slice(text) {
            Ok(Value::Array(messages)) if !messages.is_empty() => {
                let mut batch = Batch::default();
                for message in messages.iter().rev() {
                    match parse(message) {
                        Ok(message) => {
                            if let JsonRpcMessage::Request(request) = &message {
                                batch.waiting.push(request.id.clone());
                            }
                            self.unread.push(message);
                        }
                        Err(reply) => batch.replies.extend(reply),
                    }
                }
                self.batches.push(batch);
                self.flush_batches()
            }
            Ok(message) => match parse(&message) {
                Ok(message) => {
                    self.unread.push(message);
                    Ok(())
                }
                Err(reply) => reply.iter().try_for_each(write_line),
            },
            Err(_) if text.is_empty() => Ok(()),
            Err(error) => write_line(&refusal(&Value::Null, ErrorCode::PARSE_ERROR, format!("Not JSON: {error}"))),
        }
    }

    fn write(&mut self, message: &ServerJsonRpcMessage) -> io::Result<()> {
        let id = match message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        match self.batches.iter_mut().find(|batch| id.is_some_and(|id| batch.waiting.contains(id))) {
            Some(batch) => {
                batch.waiting.retain(|waiting| Some(waiting) != id);
                batch.replies.push(serde_json::to_value(message)?);
                self.flush_batches()
            }
            None => write_line(message),
        }
    }

    fn flush_batches(&mut self) -> io::Result<()> {
        let complete = self.batches.extract_if(.., |batch| batch.waiting.is_empty());
        complete.filter(|batch| !batch.replies.is_empty()).try_for_each(|batch| write_line(&batch.replies))
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        std::future::ready(self.write(&message))
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.unread.is_empty() {
            let line = self.lines.recv().await?;
            self.accept(line).ok()?;
        }
        self.unread.pop()
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The error holds the reply, if one is due: a notification never gets one.
fn parse(message: &Value) -> Result<ClientJsonRpcMessage, Option<Value>> {
    ClientJsonRpcMessage::deserialize(message).map_err(|_| {
        let is_notification = message["method"].is_string() && message.get("id").is_none();
        let reason = "Not a JSON-RPC 2.0 request.".to_owned();
        (!is_notification).then(|| refusal(&message["id"], ErrorCode::INVALID_REQUEST, reason))
    })
}

fn refusal(id: &Value, code: ErrorCode, message: String) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "error": ErrorData::new(code, message, None) })
}

/// The id of a request that is cut off, if it came before the parameters. Without it the client waits in vain.
fn leading_id(start: &[u8]) -> Value {
    const PARAMS: &[u8] = b"\"params\"";
    let head = start.windows(PARAMS.len()).position(|window| window == PARAMS).map(|at| &start[..at + PARAMS.len()]);
    let request = head.and_then(|head| serde_json::from_slice::<Value>(&[head, b":null}"].concat()).ok());
    request.map(|request| request["id"].clone()).unwrap_or_default()
}

fn write_line(message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    io::stdout().lock().write_all(&line)
}
