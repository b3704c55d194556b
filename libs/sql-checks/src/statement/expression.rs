//! An expression followed through aliases and subqueries, down to the columns of tables.

use plumbline_sql::outline::expr::{self, Call, Item, Reference, Tokens};
use plumbline_sql::outline::{Select, Source};
use plumbline_sql::tokens::{at, before};
use plumbline_sql_lexer::identifier;

use super::{Known, Statement};

/// Aliases that use each other can make an expression grow exponentially.
const MAX_PIECES: usize = 1_000;
const MAX_DEPTH: usize = 20;
/// The aggregates that give one of the values of their first argument.
const PICKS: &[&str] = &["min", "max", "any", "anylast", "argmin", "argmax"];

/// A column of one read of a table.
#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    /// The first bytes of the sources that lead to the table. They tell two reads of it apart.
    pub scan: Vec<usize>,
    pub table: String,
    pub name: String,
}

#[derive(Clone, Debug)]
enum Piece {
    Text(String),
    Field(Field),
}

#[derive(Clone, Debug, Default)]
pub struct Expression {
    pieces: Vec<Piece>,
    /// An aggregate such as `max` was taken for its argument.
    pub is_picked: bool,
    pub has_subquery: bool,
}

impl Expression {
    pub fn fields(&self) -> Vec<&Field> {
        let fields = self.pieces.iter().filter_map(|piece| match piece {
            Piece::Field(field) => Some(field),
            Piece::Text(_) => None,
        });
        fields.collect()
    }

    /// Its first column, if all its columns are of one read of a table.
    pub fn of_one_scan(&self) -> Option<&Field> {
        let fields = self.fields();
        fields.first().copied().filter(|first| fields.iter().all(|it| it.scan == first.scan))
    }

    /// As SQL over its table.
    pub fn sql(&self) -> String {
        self.written(&|field| identifier(&field.name))
    }

    pub fn written(&self, name: &dyn Fn(&Field) -> String) -> String {
        let pieces = self.pieces.iter().map(|piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Field(field) => name(field),
        });
        pieces.collect()
    }

    /// The same, seen from a SELECT that reaches its own through these sources.
    pub(super) fn under(mut self, sources: &[usize]) -> Self {
        for piece in &mut self.pieces {
            if let Piece::Field(field) = piece {
                field.scan.splice(0..0, sources.iter().copied());
            }
        }
        self
    }

    fn push(&mut self, text: &str) {
        self.pieces.push(Piece::Text(text.to_owned()));
    }

    /// Adds an operand.
    fn nest(&mut self, other: Self) {
        let is_plain = other.pieces.len() == 1;
        self.is_picked |= other.is_picked;
        self.has_subquery |= other.has_subquery;
        self.pieces.extend((!is_plain).then(|| Piece::Text("(".to_owned())));
        self.pieces.extend(other.pieces);
        self.pieces.extend((!is_plain).then(|| Piece::Text(")".to_owned())));
    }
}

impl<'a> Statement<'a> {
    /// `None` if it depends on a sum or the like, a window function or a union.
    pub fn expand(&self, select: &Select<'a>, tokens: Tokens<'a>) -> Option<Expression> {
        self.expand_within(select, tokens, &[], 0)
    }

    /// The same for a column of the result.
    pub fn expand_item(&self, select: &Select<'a>, item: &Item<'a>) -> Option<Expression> {
        self.expand_within(select, item.expr, item.alias.as_slice(), 0)
    }

    pub fn known(&self, field: &Field) -> &Known<'a> {
        &self.tables[field.table.as_str()]
    }

    /// `aliases` are those being defined, inside which their names mean columns.
    fn expand_within(
        &self,
        select: &Select<'a>,
        tokens: Tokens<'a>,
        aliases: &[String],
        depth: usize,
    ) -> Option<Expression> {
        let (mut expression, mut index) = (Expression::default(), 0);
        while let Some(token) = tokens.get(index) {
            if token.is("OVER") || depth > MAX_DEPTH || expression.pieces.len() > MAX_PIECES {
                return None;
            }
            if index > 0 && tokens[index - 1].end() < token.start {
                expression.push(" ");
            }
            let name = token.value().to_ascii_lowercase();
            let call = (token.is_name() && at(tokens, index + 1, &["("])).then(|| Call {
                name,
                arguments: expr::inside(tokens, index + 1),
                window: None,
            });
            if token.is("(") && at(tokens, index + 1, &["SELECT", "WITH"]) {
                expression.push(self.text(&tokens[index..=index + token.span]));
                expression.has_subquery = true;
                index += token.span + 1;
            } else if let Some(call) = call.filter(Call::aggregates) {
                let first = *expr::split(call.arguments, &[","]).first()?;
                PICKS.contains(&call.name.as_str()).then_some(())?;
                expression.nest(self.expand_within(select, first, aliases, depth + 1)?);
                expression.is_picked = true;
                index += tokens[index + 1].span + 2;
            } else if let Some((length, column)) = self.column_at(select, tokens, index) {
                match self.meaning(select, &column, aliases, depth + 1) {
                    Some(meaning) => expression.nest(meaning?),
                    None => expression.push(self.text(&tokens[index..index + length])),
                }
                index += length;
            } else {
                expression.push(token.text);
                index += 1;
            }
        }
        Some(expression)
    }

    /// The name that starts at a token, and its length. In `device.os`, the column is `device`.
    fn column_at(
        &self,
        select: &Select,
        tokens: Tokens,
        index: usize,
    ) -> Option<(usize, Reference)> {
        let (token, name) = (tokens[index], tokens[index].value().into_owned());
        if before(tokens, index, &["."]) || !token.is_name() {
            return None;
        }
        match tokens.get(index + 2).filter(|it| at(tokens, index + 1, &["."]) && it.is_name()) {
            Some(column) if select.sources.iter().any(|source| source.name == name) => {
                Some((3, Reference { qualifier: Some(name), name: column.value().into_owned() }))
            }
            Some(_) => Some((1, Reference { qualifier: None, name })),
            None => Some((1, expr::reference(tokens, index)?)),
        }
    }

    /// `None` for a word that names nothing, and `Some(None)` for what can't be followed.
    fn meaning(
        &self,
        select: &Select<'a>,
        column: &Reference,
        aliases: &[String],
        depth: usize,
    ) -> Option<Option<Expression>> {
        let name = &column.name;
        if column.qualifier.is_none() && !aliases.contains(name) {
            let inner = [aliases, std::slice::from_ref(name)].concat();
            let expand = |item: &Item<'a>| self.expand_within(select, item.expr, &inner, depth);
            if let Some(array) =
                select.array_joins.iter().find(|it| it.name().as_ref() == Some(name))
            {
                return Some(expand(array).map(|array| {
                    let mut element = Expression::default();
                    element.push("arrayJoin(");
                    element.nest(array);
                    element.push(")");
                    element
                }));
            }
            let mut defined = select.items.iter().chain(&self.outline.scalars);
            if let Some(item) = defined.find(|item| item.alias.as_ref() == Some(name)) {
                return Some(expand(item));
            }
        }
        let source = &select.sources[self.source_of(select, column)?];
        let start = source.tokens[0].start;
        Some(self.column_of(source, name, depth).map(|it| it.under(&[start])))
    }

    fn column_of(&self, source: &Source, name: &str, depth: usize) -> Option<Expression> {
        if let Some(known) = self.table_of(source) {
            let (table, name) = (known.file.table.clone(), name.to_owned());
            let pieces = vec![Piece::Field(Field { scan: Vec::new(), table, name })];
            return Some(Expression { pieces, ..Default::default() });
        }
        let inner = self.select_of(source)?;
        match inner.items.iter().find(|item| item.name().as_deref() == Some(name)) {
            Some(item) => self.expand_within(inner, item.expr, item.alias.as_slice(), depth + 1),
            None => {
                let column = Reference { qualifier: None, name: name.to_owned() };
                self.meaning(inner, &column, &[], depth + 1)?
            }
        }
    }
}
