use plumbline_proto::Code;

use crate::Allowed;
use crate::postgres::check;

fn allowed() -> Allowed {
    Allowed::new(&["app.users", "app.Plans", "open.*"], None)
}

#[test]
fn a_read_gives_its_tables() {
    for (sql, tables) in [
        ("SELECT count(*) FROM USERS;", "app.users"),
        ("SELECT * FROM app.\"Plans\" JOIN open.rates USING (id)", "app.Plans open.rates"),
        ("WITH secrets AS (SELECT 1) SELECT 'DROP TABLE x; --' FROM secrets", ""),
        ("SELECT * FROM generate_series(1, 3), pg_sleep(0)", ""),
    ] {
        assert_eq!(check(sql, &allowed()).unwrap().tables.join(" "), tables, "{sql}");
    }
}

#[test]
fn anything_else_is_refused_with_its_reason() {
    for (sql, code) in [
        ("DELETE FROM app.users", Code::NotARead),
        ("WITH gone AS (DELETE FROM app.users RETURNING *) SELECT * FROM gone", Code::NotARead),
        ("SELECT * INTO made FROM app.users", Code::NotARead),
        ("SELECT * FROM app.users FOR UPDATE", Code::NotARead),
        ("SELECT 1; COMMIT", Code::MultipleStatements),
        ("SELECT pg_read_file('made-up')", Code::OutsideSource),
        ("SELECT set_config('statement_timeout', '0', true)", Code::OutsideSource),
        ("SELECT query_to_xml('SELECT 1', true, true, '')", Code::OutsideSource),
        ("SELECT (SELECT 1 FROM app.secrets)", Code::TableNotAllowed),
        ("SELECT * FROM pg_catalog.pg_authid", Code::TableNotAllowed),
        ("SELECT * FROM pg_roles", Code::TableNotAllowed),
        ("SELEC 1", Code::SyntaxError),
    ] {
        assert_eq!(check(sql, &allowed()).unwrap_err().code, code, "{sql}");
    }
}
