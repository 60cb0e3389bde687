use std::io::{self, Write};

/// Writes one message as a line, in one piece so that other output cannot land inside it.
pub fn send(output: &mut impl Write, message: &impl serde::Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    output.write_all(&line)?;
    output.flush()
}
