//! Writing JSON as it is made, with a user's text kept inert.

use std::io::{self, BufWriter, Write};

use serde::{Serialize, Serializer};
use serde_json::ser::{Formatter, PrettyFormatter};

use crate::text::inert_json;

pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let formatter = Inert(PrettyFormatter::new());
    // Most writes are of a byte or two, which `out` would take one dynamic call at a time.
    let mut out = BufWriter::new(out);
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut out, formatter))?;
    writeln!(out)?;
    out.flush()
}

/// An array whose items are made as they are written.
pub(super) struct OneByOne<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for OneByOne<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

struct Inert(PrettyFormatter<'static>);

macro_rules! as_pretty {
    ($($method:ident($($first:ident)?)),*) => {$(
        fn $method<W: Write + ?Sized>(&mut self, out: &mut W $(, $first: bool)?) -> io::Result<()> {
            self.0.$method(out $(, $first)?)
        }
    )*};
}

impl Formatter for Inert {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        out.write_all(inert_json(text).as_bytes())
    }

    as_pretty! {
        begin_array(), begin_array_value(first), end_array_value(), end_array(),
        begin_object(), begin_object_key(first), begin_object_value(), end_object_value(), end_object()
    }
}
