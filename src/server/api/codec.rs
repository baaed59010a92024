//! tonic's protobuf codec with smaller buffers. Its own take 8 KiB each way for every call, and most need a tenth.

use std::marker::PhantomData;

use prost::Message;
use tonic::codec::BufferSettings;
use tonic_prost::{ProstDecoder, ProstEncoder};

/// A buffer grows to fit its message. Up to this size, the allocator takes its quickest path.
const FIRST_BYTES: usize = 1024;
/// A stream's ready messages are gathered up to this size: tonic's default.
const BATCH_BYTES: usize = 32 * 1024;

#[derive(Default)]
pub(super) struct Codec<Response, Request>(PhantomData<(Response, Request)>);

impl<Response: Message + 'static, Request: Message + Default + 'static> tonic::codec::Codec
    for Codec<Response, Request>
{
    type Encode = Response;
    type Decode = Request;
    type Encoder = ProstEncoder<Response>;
    type Decoder = ProstDecoder<Request>;

    fn encoder(&mut self) -> Self::Encoder {
        ProstEncoder::new(BufferSettings::new(FIRST_BYTES, BATCH_BYTES))
    }

    fn decoder(&mut self) -> Self::Decoder {
        ProstDecoder::new(BufferSettings::new(FIRST_BYTES, BATCH_BYTES))
    }
}
