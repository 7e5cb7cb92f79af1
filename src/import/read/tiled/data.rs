//! The tile numbers of a layer, in any of Tiled's encodings.

use std::io::Read;

use base64::Engine;
use serde_json::Value;

/// Exactly `count` numbers. No more than that is ever unpacked.
pub fn decode(data: &Value, layer: &Value, count: usize) -> Result<Vec<u32>, String> {
    let numbers = match data {
        Value::Array(items) => {
            items.iter().map(|item| item.as_f64().map(|number| number as u32)).collect()
        }
        Value::String(text) if layer["encoding"] == "base64" => {
            let bytes = unpack(text, layer["compression"].as_str().unwrap_or_default(), 4 * count)?;
            bytes.chunks(4).map(|word| Some(u32::from_le_bytes(word.try_into().ok()?))).collect()
        }
        Value::String(text) => {
            text.trim_end_matches(',').split(',').map(|item| item.trim().parse().ok()).collect()
        }
        _ => Some(Vec::new()),
    };
    let numbers: Vec<u32> = numbers.ok_or("it holds something other than tile numbers")?;
    if numbers.len() == count { Ok(numbers) } else { Err("it does not match its size".to_owned()) }
}

fn unpack(text: &str, compression: &str, length: usize) -> Result<Vec<u8>, String> {
    let text: String = text.split_whitespace().collect();
    let packed =
        base64::prelude::BASE64_STANDARD.decode(text).map_err(|error| error.to_string())?;
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(&packed[..])
                .map_err(|error| error.to_string())?,
        ),
        other => return Err(format!("its compression, {other}, is unknown")),
    };
    let mut bytes = Vec::new();
    reader.take(length as u64 + 4).read_to_end(&mut bytes).map_err(|error| error.to_string())?;
    Ok(bytes)
}
