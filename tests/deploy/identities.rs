//! `deploy/clickhouse/identities.sql`. The embedded server can't store a user, so the file's users and
//! grants are given to it as XML.

use plumbline_testkit::ClickHouse;

const SQL: &str = include_str!("../../deploy/clickhouse/identities.sql");

/// The shop's warehouse, with the file's users. Each one's password is its name.
pub async fn warehouse() -> ClickHouse {
    let code: Vec<_> = SQL.lines().filter(|line| !line.starts_with("--")).collect();
    let code = code.join(" ").replace("analytics.", "shop.");
    let statements: Vec<_> = code.split(';').map(str::trim).filter(|it| !it.is_empty()).collect();
    let grants_of = |name: &str| {
        let own = statements.iter().filter_map(|it| it.strip_suffix(&format!(" TO {name}")));
        // A users file has no current user, whose grants could be passed on.
        let own =
            own.map(|it| it.replace("CURRENT GRANTS(SELECT ON system.*)", "SELECT ON system.*"));
        own.map(|grant| format!("<query>{grant}</query>")).collect::<String>()
    };
    let (mut roles, mut users) = (String::new(), String::new());
    for statement in statements.iter().filter(|it| it.starts_with("CREATE")) {
        let name = statement.split(' ').nth(5).unwrap();
        let grants = format!("<grants>{}</grants>", grants_of(name));
        if statement.starts_with("CREATE ROLE") {
            roles += &format!("<{name}>{grants}</{name}>");
        } else {
            let profile = if statement.ends_with("readonly = 2") { "reading" } else { "default" };
            let login = format!("<password>{name}</password><profile>{profile}</profile>");
            users += &format!("<{name}>{login}{grants}</{name}>");
        }
    }
    let profiles = "<profiles><reading><readonly>2</readonly></reading></profiles>";
    let admin = "<admin><access_management>1</access_management></admin>";
    let xml = format!("{profiles}<roles>{roles}</roles><users>{admin}{users}</users>");
    let clickhouse = ClickHouse::start(&xml).await;

    let passwords = ["reader", "writer", "control"].map(|it| format!("param_{it}_password"));
    let passwords = passwords.each_ref().map(|name| (name.as_str(), "a password"));
    for statement in statements {
        // Under other names, so that each is run as far as storing its user or finding its grantee.
        let statement = statement.replace("plumbline_", "another_");
        let error = clickhouse.server.admin(statement.clone(), &passwords).await.unwrap_err();
        let expected = ["ACCESS_STORAGE_FOR_INSERTION_NOT_FOUND", "UNKNOWN_ROLE"];
        assert!(expected.iter().any(|it| error.to_string().contains(it)), "{statement}: {error}");
    }
    clickhouse.script(include_str!("../shop/schema.sql")).await;
    clickhouse
}
