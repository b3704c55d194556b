use crate::config::host_url;
use crate::{GroupRoles, PostgresConfig};

#[test]
fn a_bad_address_is_refused_without_repeating_it() {
    for host in [
        "http://ada:sesame@127.0.0.1:1",
        "127.0.0.1:1/sesame",
        "tcp://127.0.0.1/sesame",
        "http://127.0.0.1/?password=sesame",
    ] {
        let message = format!("{:#}", host_url(host).unwrap_err());
        assert!(message.contains("CLICKHOUSE_HOST") && !message.contains("sesame"), "{message}");
    }
    let error =
        PostgresConfig::new("postgres://ada:sesame@127.0.0.1/db?what=1", None, None).unwrap_err();
    assert!(!format!("{error:#}").contains("sesame"));
}

#[test]
fn groups_map_to_every_role_that_names_them() {
    let roles: GroupRoles = "a=one, a=two,b=three,*=basic,".parse().unwrap();
    assert_eq!(roles.of(&["a".into()]), ["one", "two", "basic"]);
    assert!(
        "a:one".parse::<GroupRoles>().unwrap_err().to_string().contains("PLUMBLINE_GROUP_ROLES")
    );
}
