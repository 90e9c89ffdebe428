//! Converts between the types of `wasi:http` and those of the `http` crate.

use std::io::Write;

use codegraph_edge_api::{Refusal, with_safe_headers};
use http::request::Parts;
use http::{Request, Response, StatusCode, Uri};
use wasip2::exports::http::incoming_handler::Guest;
use wasip2::http::types::{Fields, IncomingRequest, Method, OutgoingBody, OutgoingResponse, ResponseOutparam};

struct Component;

wasip2::http::proxy::export!(Component);

impl Guest for Component {
    fn handle(request: IncomingRequest, out: ResponseOutparam) {
        let body = request.consume().expect("the body is taken once");
        let reply = head(&request)
            .map_err(|error| Refusal::new(StatusCode::BAD_REQUEST, error))
            .and_then(|head| crate::respond(&head, body.stream().expect("the stream is taken once")));
        let (head, body) = with_safe_headers(reply.map_or_else(Response::from, Response::from)).into_parts();

        let fields: Vec<_> = head.headers.iter().map(|(name, it)| (name.to_string(), it.as_bytes().into())).collect();
        let response = OutgoingResponse::new(Fields::from_list(&fields).expect("no header is a forbidden one"));
        response.set_status_code(head.status.as_u16()).expect("the status is valid");
        let outgoing = response.body().expect("the body is taken once");
        ResponseOutparam::set(out, Ok(response));
        let mut stream = outgoing.write().expect("the stream is taken once");
        // A failure means that the client has gone.
        if stream.write_all(&body).and_then(|()| Write::flush(&mut stream)).is_ok() {
            drop(stream);
            let _ = OutgoingBody::finish(outgoing, None);
        }
    }
}

fn head(request: &IncomingRequest) -> http::Result<Parts> {
    let method = match request.method() {
        Method::Get => "GET",
        Method::Head => "HEAD",
        Method::Post => "POST",
        Method::Delete => "DELETE",
        // No route takes any other.
        _ => "OTHER",
    };
    let uri = Uri::builder()
        .scheme("http")
        .authority(request.authority().unwrap_or_default())
        .path_and_query(request.path_with_query().unwrap_or_default());
    let start = Request::builder().method(method).uri(uri.build()?);
    let whole = request.headers().entries().into_iter().fold(start, |it, (name, value)| it.header(name, value));
    Ok(whole.body(())?.into_parts().0)
}
