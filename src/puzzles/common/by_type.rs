//! Fields that take values of several JSON types.

/// Reads an enum whose variants have different JSON types. A derived untagged one would lose the
/// place and the cause of a fault inside it.
macro_rules! by_type {
    ($name:ident, $expected:literal $(, number: $number:path)? $(, text: $text:path)?
        $(, list: $list:path)? $(, object: $object:path)?) => {
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                use serde::de;

                struct Reader;

                impl<'de> de::Visitor<'de> for Reader {
                    type Value = $name;

                    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                        f.write_str($expected)
                    }

                    $(fn visit_i64<E: de::Error>(self, number: i64) -> Result<$name, E> {
                        let unfit = |_| E::invalid_value(de::Unexpected::Signed(number), &self);
                        number.try_into().map($number).map_err(unfit)
                    }

                    fn visit_u64<E: de::Error>(self, number: u64) -> Result<$name, E> {
                        let unfit = |_| E::invalid_value(de::Unexpected::Unsigned(number), &self);
                        number.try_into().map($number).map_err(unfit)
                    })?

                    $(fn visit_str<E>(self, text: &str) -> Result<$name, E> {
                        Ok($text(text.into()))
                    })?

                    $(fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<$name, A::Error> {
                        de::Deserialize::deserialize(de::value::SeqAccessDeserializer::new(list)).map($list)
                    })?

                    $(fn visit_map<A: de::MapAccess<'de>>(self, map: A) -> Result<$name, A::Error> {
                        de::Deserialize::deserialize(de::value::MapAccessDeserializer::new(map)).map($object)
                    })?
                }

                deserializer.deserialize_any(Reader)
            }
        }
    };
}

pub(crate) use by_type;
