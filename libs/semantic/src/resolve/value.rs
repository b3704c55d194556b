//! An expression over one row of a table, with its names looked up, and its English.

use plumbline_context::{Dimension, Unit};

use super::formula::{Formula, Rows};
use super::functions::{Binding, DatePart, Function, Phrase, length_words};
use super::selection::Selection;
use crate::sql::Unnested;

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub op: Op,
    pub arguments: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    Field(Box<Field>),
    /// The time by which the metric is placed.
    Time,
    /// An owner's SQL over the table.
    Sql {
        sql: String,
        words: String,
    },
    Number(String),
    Text(String),
    Function(&'static Function),
    /// The argument, which is a field, is one of some values.
    Among(Selection),
    Bucket(Unit),
    Part(&'static DatePart),
    /// The period of a calendar table that holds the argument, which is a bucket of the table's grain.
    Period {
        table: String,
        dimension: Box<Dimension>,
    },
    Later(i32, Unit),
    /// From the first argument to the second.
    Elapsed(Unit),
    /// The range between these edges that holds the argument.
    Band(Vec<String>),
    /// A metric over all time, for the group whose keys equal the arguments.
    Related {
        formula: Box<Formula>,
        words: String,
    },
    /// The entity, which the arguments identify, goes on to other events after this row.
    Followed(Box<Sequel>),
    /// The argument, under a shorter name than its own English.
    Called(&'static str),
}

/// A dimension or a column of the table, or of one that it is related to.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The joins that lead to its table.
    pub path: Vec<String>,
    pub table: String,
    pub dimension: Dimension,
    /// Over its own table.
    pub sql: String,
    pub label: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sequel {
    /// No step is before the one before it, and the last is within this long of the row.
    Steps(Vec<Step>, Option<(i32, Unit)>),
    /// There is a row in the bucket that is this many after this row's.
    Return(Rows, i32, Unit),
}

/// A step of a funnel, after its first.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// Their keys are the entity's.
    pub rows: Rows,
    /// The earlier steps over the same events, counted from the first, each with the tests that make
    /// its row one of this step too. A row can't follow itself, so this step must then be later.
    pub overlaps: Vec<(usize, Vec<Value>)>,
}

impl Value {
    pub fn of(op: Op) -> Self {
        Self { op, arguments: Vec::new() }
    }

    pub fn sql(sql: &str) -> Self {
        Self::of(Op::Sql { sql: sql.to_owned(), words: String::new() })
    }

    /// A call of one of the language's own functions.
    pub fn call(name: &str, arguments: Vec<Self>) -> Self {
        Self { op: Op::Function(Function::find(name).expect("a built-in function")), arguments }
    }

    pub fn under(self, op: Op) -> Self {
        Self { op, arguments: vec![self] }
    }

    pub fn field(&self) -> Option<&Field> {
        match &self.op {
            Op::Field(field) => Some(field),
            _ => None,
        }
    }

    /// Itself and all that is inside it.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.arguments.iter().flat_map(Self::all)).collect()
    }

    /// Replaces each part for which `change` gives something.
    pub fn changed(&self, change: &impl Fn(&Self) -> Option<Self>) -> Self {
        change(self).unwrap_or_else(|| Self {
            op: self.op.clone(),
            arguments: self.arguments.iter().map(|it| it.changed(change)).collect(),
        })
    }

    pub fn reads_time(&self) -> bool {
        self.all().iter().any(|it| it.op == Op::Time)
    }

    /// Whether it depends on the metric's time, and on nothing else of the row.
    pub fn is_of_time(&self) -> bool {
        self.reads_time() && !self.all().into_iter().any(Self::reads_row)
    }

    /// Whether it, and not just something inside it, is a value of the row other than its time.
    pub fn reads_row(&self) -> bool {
        matches!(self.op, Op::Field(_) | Op::Sql { .. } | Op::Related { .. } | Op::Followed(_))
    }

    /// The unit, if this is the bucket of the metric's time.
    pub fn time_bucket(&self) -> Option<Unit> {
        match (&self.op, &self.arguments[..]) {
            (Op::Bucket(unit), [time]) if time.op == Op::Time => Some(*unit),
            _ => None,
        }
    }

    /// The units of the metric's time that it reads.
    pub fn time_units(&self) -> Vec<Unit> {
        self.all().into_iter().filter_map(Self::time_bucket).collect()
    }

    pub fn unnested(&self) -> Option<Unnested> {
        self.all().into_iter().find_map(|it| Unnested::of(&it.field()?.sql))
    }

    /// As a condition, in which a flag alone means that it is true.
    pub fn test_words(&self) -> Phrase {
        match self.op {
            Op::Field(_) => Self::call("is true", vec![self.clone()]).words(),
            _ => self.words(),
        }
    }

    pub fn words(&self) -> Phrase {
        let argument = |at: usize| self.arguments[at].words().enclosed();
        // A part or a period is named for the time itself, not for the bucket that it is taken from.
        let of_time = |name: &str, time: &Self| match (&time.op, &time.arguments[..]) {
            (Op::Time, _) | (Op::Bucket(_), [Self { op: Op::Time, .. }]) => name.replace('_', " "),
            (Op::Bucket(_), [inner]) => {
                format!("{} of {}", name.replace('_', " "), inner.words().enclosed())
            }
            _ => format!("{} of {}", name.replace('_', " "), time.words().enclosed()),
        };
        Phrase::whole(match &self.op {
            Op::Field(field) => field.label.clone(),
            Op::Time => "the time".to_owned(),
            Op::Sql { words, .. } | Op::Related { words, .. } | Op::Number(words) => words.clone(),
            Op::Text(text) => format!("“{text}”"),
            Op::Function(function) => return self.function_words(function),
            Op::Among(selection) => {
                let text = selection.words(&argument(0));
                return Phrase { text, binding: Binding::Comparison };
            }
            Op::Bucket(unit) => of_time(unit.name(), &self.arguments[0]),
            Op::Part(part) => of_time(part.name, &self.arguments[0]),
            Op::Period { dimension, .. } => {
                of_time(dimension.label.as_ref().unwrap_or(&dimension.name), &self.arguments[0])
            }
            Op::Later(count, unit) => {
                let way = if *count < 0 { "before" } else { "after" };
                format!("{} {way} {}", length_words(count.abs(), *unit), argument(0))
            }
            Op::Elapsed(unit) => {
                let kind = if *unit >= Unit::Day { "calendar " } else { "" };
                format!("{kind}{}s from {} to {}", unit.name(), argument(0), argument(1))
            }
            Op::Band(_) => format!("band of {}", argument(0)),
            Op::Followed(_) => String::new(),
            Op::Called(name) => (*name).to_owned(),
        })
    }

    fn function_words(&self, function: &Function) -> Phrase {
        if let ("not", [flag @ Self { op: Op::Field(_), .. }]) =
            (function.name, &self.arguments[..])
        {
            return Self::call("is false", vec![flag.clone()]).words();
        }
        let of_tests = function.binding < Binding::Comparison;
        let labels = match self.arguments.first().map(|first| &first.op) {
            Some(Op::Part(part)) if function.is_test() => part.labels,
            _ => &[],
        };
        let words = |argument: &Self| match &argument.op {
            Op::Number(number) if let Some(label) = label_of(labels, number) => {
                Phrase::whole(label)
            }
            _ if of_tests => argument.test_words(),
            _ => argument.words(),
        };
        let arguments: Vec<_> = self.arguments.iter().map(words).collect();
        let mut phrase = function.words(&arguments);
        if self.arguments.iter().any(|it| matches!(&it.op, Op::Text(text) if is_time_text(text))) {
            for (of_amounts, of_times) in TIME_COMPARISONS {
                if function.name == of_amounts {
                    let [left, right] = [0, 1].map(|at| arguments[at].enclosed());
                    phrase.text = format!("{left} is {of_times} {right}");
                }
            }
        }
        phrase
    }
}

const TIME_COMPARISONS: [(&str, &str); 4] =
    [(">", "after"), (">=", "on or after"), ("<", "before"), ("<=", "on or before")];

/// The label of a part's number, which counts from 1.
pub fn label_of(labels: &[&'static str], number: &str) -> Option<&'static str> {
    labels.get(number.parse::<usize>().ok()?.checked_sub(1)?).copied()
}

/// Whether the text is a date, with or without a time of day.
pub fn is_time_text(text: &str) -> bool {
    // The parser would also take any words in square brackets, as an annotation.
    text.get(4..5) == Some("-")
        && !text.contains('[')
        && text.parse::<jiff::civil::DateTime>().is_ok()
}

/// What each band is called, lowest first.
pub fn band_labels(edges: &[String]) -> Vec<String> {
    let first = edges.first().map(|edge| format!("under {edge}"));
    let middle = edges.windows(2).map(|pair| format!("{} to under {}", pair[0], pair[1]));
    first
        .into_iter()
        .chain(middle)
        .chain(edges.last().map(|edge| format!("{edge} or more")))
        .collect()
}

/// Makes the first `count` keys of several tables match each other: if one ignores letter case, all do.
pub fn fold_alike(count: usize, mut lists: Vec<&mut Vec<Value>>) {
    for at in 0..count {
        let fields = lists.iter_mut().filter_map(|keys| match &mut keys.get_mut(at)?.op {
            Op::Field(field) => Some(field),
            _ => None,
        });
        let fields: Vec<_> = fields.collect();
        let ignore_case = fields.iter().any(|field| field.dimension.ignore_case);
        fields.into_iter().for_each(|field| field.dimension.ignore_case = ignore_case);
    }
}
