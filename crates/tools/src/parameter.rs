//! A tool's arguments: declared once with [`arguments!`](crate::arguments), then described, checked and read.

use serde_json::{Map, Value, json};

use crate::Error;

/// The most bytes in one argument. A long bug report with its stack trace fits several times over.
pub const MAX_ARGUMENT_BYTES: usize = 100_000;

/// The most bytes in an argument that may come from standard input, such as a patch.
pub const MAX_PIPED_BYTES: usize = 16 << 20;

/// One argument of a tool, with all that a schema or a command line needs to offer it.
#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    field: &'static str,
    help: &'static str,
    flag: Option<&'static str>,
    pub kind: Kind,
    pub required: bool,
    pub position: Position,
    pub short: Option<char>,
    /// The command takes `--stdin`, and reads the value from there: a list has one item a line.
    pub piped: bool,
    /// Only a command line may pass it, so no schema lists it.
    pub local: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Text,
    /// On a command line, its flag gives the opposite of the default.
    Switch {
        default: bool,
    },
    /// A value out of range is clamped.
    Number {
        default: Option<usize>,
        min: usize,
        max: usize,
    },
    Choice {
        default: Option<&'static str>,
        values: &'static [&'static str],
    },
    /// Any number of texts.
    List,
}

/// How a command line gives an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    Flag,
    /// One word, or for a list all the remaining words.
    Word,
    /// All the remaining words, joined by spaces.
    Words,
    /// Either a word or its flag.
    WordOrFlag,
}

impl Parameter {
    pub const fn of<T: Argument>(field: &'static str, help: &'static str) -> Self {
        let (kind, required, position) = (T::KIND, T::REQUIRED, Position::Flag);
        Self { field, help, flag: None, kind, required, position, short: None, piped: false, local: false }
    }

    pub const fn at(self, position: Position) -> Self {
        Self { position, ..self }
    }

    pub const fn short(self, letter: char) -> Self {
        Self { short: Some(letter), ..self }
    }

    /// Gives the flag another name than the argument's.
    pub const fn long(self, flag: &'static str) -> Self {
        Self { flag: Some(flag), ..self }
    }

    /// Refuses to fall back on the default.
    pub const fn required(self) -> Self {
        let kind = if let Kind::Choice { values, .. } = self.kind {
            Kind::Choice { default: None, values }
        } else {
            self.kind
        };
        Self { required: true, kind, ..self }
    }

    pub const fn piped(self) -> Self {
        Self { piped: true, ..self }
    }

    pub const fn local(self) -> Self {
        Self { local: true, ..self }
    }

    pub const fn on(self) -> Self {
        Self { kind: Kind::Switch { default: true }, ..self }
    }

    pub const fn range(self, min: usize, max: usize) -> Self {
        Self { kind: Kind::Number { default: None, min, max }, ..self }
    }

    pub const fn number(self, default: usize, min: usize, max: usize) -> Self {
        Self { kind: Kind::Number { default: Some(default), min, max }, ..self }
    }

    /// The key in a JSON request, such as `maxFiles`.
    pub fn name(&self) -> String {
        let mut words = self.field.trim_start_matches("r#").split('_');
        let first = words.next().unwrap_or_default().to_owned();
        words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..])
    }

    /// The long flag without its dashes, such as `max-files` or `no-code`.
    pub fn flag(&self) -> String {
        self.flag.map_or_else(|| self.field.trim_start_matches("r#").replace('_', "-"), str::to_owned)
    }

    pub fn help(&self) -> &'static str {
        self.help.trim()
    }

    pub(crate) fn schema(&self) -> Value {
        let (mut schema, default) = match self.kind {
            Kind::Text => (json!({"type": "string"}), Value::Null),
            Kind::Switch { default } => (json!({"type": "boolean"}), json!(default)),
            // The range is left out, or clients would refuse what the tool clamps.
            Kind::Number { default, .. } => (json!({"type": "integer"}), json!(default)),
            Kind::Choice { default, values } => (json!({"type": "string", "enum": values}), json!(default)),
            Kind::List => (json!({"type": "array", "items": {"type": "string"}}), Value::Null),
        };
        schema["description"] = self.help().into();
        if !default.is_null() {
            schema["default"] = default;
        }
        schema
    }

    /// The checked value, the default, or null.
    pub fn take(&self, arguments: &Map<String, Value>) -> Result<Value, Error> {
        let name = self.name();
        let wrong = |what: &str| Err(Error::Argument(format!("`{name}` {what}")));
        let most = if self.piped { MAX_PIPED_BYTES } else { MAX_ARGUMENT_BYTES };
        let too_long = || wrong(&format!("is longer than the limit of {most} bytes"));
        let value = arguments.get(&name).unwrap_or(&Value::Null);
        match (self.kind, value) {
            (_, Value::Null) if self.required => wrong("is required"),
            (Kind::Switch { default }, Value::Null) => Ok(default.into()),
            (Kind::Number { default, .. }, Value::Null) => Ok(default.into()),
            (Kind::Choice { default, .. }, Value::Null) => Ok(default.into()),
            (_, Value::Null) | (Kind::Switch { .. }, Value::Bool(_)) => Ok(value.clone()),
            (Kind::Switch { .. }, _) => wrong("must be true or false"),

            (Kind::Text, Value::String(text)) if text.len() > most => too_long(),
            (Kind::Text, Value::String(text)) if text.trim().is_empty() && !self.piped => {
                if self.required {
                    wrong("must not be empty")
                } else {
                    Ok(Value::Null)
                }
            }
            (Kind::Text, Value::String(_)) => Ok(value.clone()),
            (Kind::Text, _) => wrong("must be a string"),

            (Kind::Number { min, max, .. }, _) => match value.as_f64() {
                Some(number) => Ok((number as usize).clamp(min, max).into()),
                None => wrong("must be a number"),
            },
            (Kind::Choice { values, .. }, _) => match value.as_str() {
                Some(text) if values.contains(&text) => Ok(value.clone()),
                _ => wrong(&format!("must be one of: {}", values.join(", "))),
            },
            (Kind::List, _) => {
                let size = |items: &Vec<Value>| items.iter().map(|item| Some(item.as_str()?.len() + 1)).sum();
                match value.as_array().and_then::<usize, _>(size) {
                    Some(size) if size > most => too_long(),
                    Some(_) => Ok(value.clone()),
                    None => wrong("must be a list of strings"),
                }
            }
        }
    }
}

/// A type that a field of [`arguments!`](crate::arguments) can have.
pub trait Argument: Sized {
    const KIND: Kind;
    const REQUIRED: bool = false;

    /// Converts what [`Parameter::take`] gave.
    fn from_checked(value: Value) -> Self;
}

impl Argument for String {
    const KIND: Kind = Kind::Text;
    const REQUIRED: bool = true;

    fn from_checked(value: Value) -> Self {
        if let Value::String(text) = value { text } else { Self::new() }
    }
}

impl Argument for bool {
    const KIND: Kind = Kind::Switch { default: false };

    fn from_checked(value: Value) -> Self {
        value == true
    }
}

impl Argument for usize {
    const KIND: Kind = Kind::Number { default: None, min: 0, max: u32::MAX as usize };

    fn from_checked(value: Value) -> Self {
        value.as_u64().unwrap_or_default() as usize
    }
}

impl Argument for Vec<String> {
    const KIND: Kind = Kind::List;

    fn from_checked(value: Value) -> Self {
        if let Value::Array(items) = value {
            items.into_iter().map(String::from_checked).collect()
        } else {
            Self::new()
        }
    }
}

impl<T: Argument> Argument for Option<T> {
    const KIND: Kind = match T::KIND {
        Kind::Choice { values, .. } => Kind::Choice { default: None, values },
        kind => kind,
    };

    fn from_checked(value: Value) -> Self {
        (!value.is_null()).then(|| T::from_checked(value))
    }
}

/// Declares a struct of arguments, with its `PARAMETERS` and a `read` that checks a request.
///
/// Each field has a one-line doc comment, which users see, and may go on with calls of [`Parameter`]'s builders.
#[macro_export]
macro_rules! arguments {
    ($visibility:vis struct $name:ident {
        $(#[doc = $help:literal] $field:ident: $type:ty $(=> $($builder:ident($($input:expr),*)).+)?,)*
    }) => {
        $visibility struct $name {
            $(#[doc = $help] pub $field: $type,)*
        }

        impl $name {
            pub const PARAMETERS: &'static [$crate::Parameter] =
                &[$($crate::Parameter::of::<$type>(stringify!($field), $help)$($(.$builder($($input),*))+)?),*];

            pub fn read(call: &$crate::Call<'_>) -> Result<Self, $crate::Error> {
                let [$($field),*] = Self::PARAMETERS else { unreachable!("there is a parameter for each field") };
                Ok(Self { $($field: $crate::Argument::from_checked($field.take(call.request.arguments)?),)* })
            }
        }
    };
}

/// Declares an enum that is an [`Argument`]. Its first value is the default.
#[macro_export]
macro_rules! choice {
    ($visibility:vis enum $name:ident { $first:ident = $default:literal $(, $variant:ident = $text:literal)* $(,)? }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name {
            $first,
            $($variant,)*
        }

        #[allow(dead_code, reason = "only a choice that is stored needs these")]
        impl $name {
            pub const fn as_str(self) -> &'static str {
                match self {
                    Self::$first => $default,
                    $(Self::$variant => $text,)*
                }
            }

            pub fn parse(text: &str) -> Result<Self, $crate::Error> {
                let all = [Self::$first $(, Self::$variant)*];
                all.into_iter().find(|it| it.as_str() == text).ok_or_else(|| {
                    $crate::Error::Argument(format!("`{text:.60}` is none of: {}", all.map(Self::as_str).join(", ")))
                })
            }
        }

        impl $crate::Argument for $name {
            const KIND: $crate::Kind =
                $crate::Kind::Choice { default: Some($default), values: &[$default $(, $text)*] };

            fn from_checked(value: $crate::Value) -> Self {
                match value.as_str() {
                    $(Some($text) => Self::$variant,)*
                    _ => Self::$first,
                }
            }
        }
    };
}
