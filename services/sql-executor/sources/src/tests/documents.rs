//! Searching and reading pages from the context repo and from a server on loopback.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use axum::Router;
use axum::response::{Html, Redirect};
use axum::routing::get;
use plumbline_context::Context;
use plumbline_proto::Passage;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::{context, places, serve};
use crate::documents::sections::split;
use crate::{Config, Opened, Sources};

const DELIVERY: &str = "\
# Delivery

## Home

Parcels arrive in 2 days.

### Limits

A parcel weighs at most 20 kg.

## Abroad

```sh
# not a heading
```

### Limits

Customs holds a parcel over 5 kg.
";
const RETURNS: &str = "\u{feff}---\r\ntitle: x\r\n---\r\nReturns\r\n===\r\n\r\n## `Refund` times\r\n\r\nWe pay in 14 days. 退款很快\r\n";

fn handbook() -> Context {
    let files = [
        ("docs/delivery.md", DELIVERY),
        ("docs/more/returns.md", RETURNS),
        ("docs/notes.yaml", "hidden"),
        ("docs-private/pay.md", "hidden"),
    ];
    context(json!({"documents": [{"name": "handbook", "path": "./docs/"}]}), &files)
}

fn site(address: &str, paths: &[&str]) -> Context {
    let urls: Vec<_> = paths.iter().map(|path| format!("http://{address}/{path}")).collect();
    context(json!({"documents": [{"name": "site", "urls": urls}]}), &[])
}

fn sources() -> Sources {
    Sources::new(Config::default()).unwrap()
}

fn headings(opened: &Opened) -> Vec<&str> {
    opened.passages.iter().map(|passage| &*passage.heading).collect()
}

#[tokio::test]
async fn the_best_section_comes_first_with_its_page_heading_and_lines() {
    let sources = sources();
    for (query, place, heading) in [
        ("When is a customer refunded?", "docs/more/returns.md:7-9", "Refund times"),
        ("退款", "docs/more/returns.md:7-9", "Refund times"),
        ("parcel limit abroad", "docs/delivery.md:17-19", "Delivery > Abroad > Limits"),
        ("arriving parcel", "docs/delivery.md:3-5", "Home"),
    ] {
        let opened = sources.search_documents(&handbook(), query).await.unwrap();
        assert_eq!((&*places(&opened)[0], headings(&opened)[0]), (place, heading), "{query}");
    }
    assert_eq!(
        sources.search_documents(&handbook(), "what is hidden").await,
        Ok(Opened::default())
    );
    assert_eq!(
        sources.search_documents(&handbook(), "the ?").await.unwrap_err().code,
        "INVALID_ARGUMENT"
    );
}

#[tokio::test]
async fn a_heading_is_read_with_its_subsections() {
    let sources = sources();
    for (page, heading, expected) in [
        ("docs/delivery.md", Some("## home"), "3-5 7-9"),
        ("delivery", Some("Limits"), "7-9 17-19"),
        ("Delivery.md", Some("Abroad > Limits"), "17-19"),
        ("delivery", None, "1-1 3-5 7-9 11-15 17-19"),
    ] {
        let opened = sources.read_document(&handbook(), page, heading).await.unwrap();
        assert_eq!(places(&opened).join(" ").replace("docs/delivery.md:", ""), expected);
    }
}

#[tokio::test]
async fn an_unknown_page_or_heading_lists_the_real_ones() {
    let sources = sources();
    for page in ["docs-private/pay.md", "docs/../docs-private/pay.md", "docs/notes.yaml", ""] {
        let error = sources.read_document(&handbook(), page, None).await.unwrap_err();
        assert!(
            error.message.ends_with("one of: docs/delivery.md; docs/more/returns.md"),
            "{error}"
        );
    }
    let error = sources.read_document(&handbook(), "returns", Some("Fees")).await.unwrap_err();
    assert!(error.message.ends_with("one of: Returns; Refund times"), "{error}");
    assert_eq!(
        sources.search_documents(&context(json!({}), &[]), "x").await.unwrap_err().code,
        "NOT_FOUND"
    );
}

#[tokio::test]
async fn a_long_page_is_cut_when_read_but_searched_to_its_end() {
    let page = format!("# Long\n\n{}needle", "Some filler.\n\n".repeat(3000));
    let context =
        context(json!({"documents": [{"name": "one", "path": "a.md"}]}), &[("a.md", &page)]);
    assert!(sources().read_document(&context, "a.md", None).await.unwrap().truncated);
    let found = sources().search_documents(&context, "needle").await.unwrap().passages.remove(0);
    assert_eq!((&*found.heading, found.last_line), ("Long", 6003));
}

#[tokio::test]
async fn a_listed_web_page_is_turned_to_text_and_kept_for_a_while() {
    let html = "<head><title>Site</title><style>p{}</style></head><nav>Menu</nav><script>let x = 900</script>\
        <h2>Prices<a href='#p'>¶</a></h2><p>Now <s>9</s> 10<sup>2</sup> &amp; <a href='/7'>more</a></p>\
        <table><tr><th>Size<th>Price<tr><td>Small<td>4.50</table><table><tr><td>1<td>2</table>";
    let fetches = Arc::new(AtomicUsize::new(0));
    let counted = fetches.clone();
    let page = get(async move || {
        counted.fetch_add(1, Ordering::Relaxed);
        Html(html)
    });
    let routes = Router::new()
        .route("/new", page)
        .route("/prices", get(async || Redirect::permanent("/new")));
    let address = serve(routes).await;
    let (context, sources) = (site(&address, &["prices"]), sources());
    let found = sources.search_documents(&context, "small price").await.unwrap();
    assert_eq!(sources.read_document(&context, "prices", Some("Prices")).await.unwrap(), found);
    assert_eq!(headings(&found), ["Prices"]);
    let text = found.passages[0].text.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(
        text.starts_with("## Prices¶ Now ~~9~~ 10^2 & more | Size")
            && text.contains("| Small | 4.50 |"),
        "{text}"
    );
    assert!(!text.contains("12"), "{text}");

    let unlisted = sources.read_document(&context, &format!("http://{address}/new"), None).await;
    assert_eq!((&*unlisted.unwrap_err().code, fetches.load(Ordering::Relaxed)), ("NOT_FOUND", 1));
    let forgetful =
        Sources::new(Config { page_cache: Duration::ZERO, ..Config::default() }).unwrap();
    for expected in [2, 3] {
        assert_eq!(forgetful.status(&context).await[0].detail, "1 page");
        assert_eq!(fetches.load(Ordering::Relaxed), expected);
    }
}

#[tokio::test]
async fn a_page_that_cannot_be_had_is_named_and_never_reads_as_no_match() {
    let other = format!("http://{}/", serve(Router::new().fallback(async || "Elsewhere")).await);
    let routes = Router::new()
        .route("/good", get(async || Html(format!("{}Parcels", "<div>".repeat(95)))))
        .route("/away", get(async move || Redirect::temporary(&other)))
        .route("/loop", get(async || Redirect::temporary("/loop")))
        .route("/huge", get(async || "x".repeat(3 << 20)))
        .route("/deep", get(async || Html("<div>".repeat(500))))
        .route("/tags", get(async || Html("<div>".repeat(200_000))))
        .route("/blank", get(async || Html("<script>draw()</script>")))
        .route("/binary", get(async || vec![0_u8]));
    let (address, sources) = (serve(routes).await, sources());
    for (path, why) in [
        ("away", "redirects"),
        ("loop", "redirects"),
        ("huge", "2 MiB"),
        ("deep", "nest over"),
        ("tags", "over 100000 tags"),
        ("blank", "no text"),
        ("binary", "isn't HTML"),
        ("missing", "HTTP 404"),
    ] {
        let context = site(&address, &["good", path]);
        let error = sources.search_documents(&context, "elsewhere").await.unwrap_err();
        assert!(error.code == "SOURCE_UNAVAILABLE" && error.message.contains(why), "{error}");
        let partial = sources.search_documents(&context, "parcels").await.unwrap();
        assert_eq!((partial.passages.len(), partial.truncated), (1, true));
        assert!(!sources.status(&context).await[0].reachable);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn sections_hold_the_whole_page_at_the_lines_that_they_cite(
        page in "(\n|\n\n|\n# |\n### |\n===|\n---|\n```|\n> # |\n- |é| |[a-z0-9]{1,9}|@){0,40}",
    ) {
        let page = page.replace('@', &"lông 12.5 ".repeat(300));
        let (sections, lines) = (split(&page, &Passage::default()), page.split('\n').collect::<Vec<_>>());
        for Passage { first_line, last_line, text, .. } in sections.iter().map(|section| &section.passage) {
            prop_assert!(lines[*first_line as usize - 1..*last_line as usize].join("\n").contains(text));
            prop_assert!(text.len() <= 4000);
        }
        let kept: String = sections.iter().flat_map(|section| section.passage.text.split_whitespace()).collect();
        prop_assert_eq!(kept, page.split_whitespace().collect::<String>());
    }
}
