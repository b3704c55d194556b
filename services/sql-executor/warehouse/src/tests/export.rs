use bytes::Bytes;
use futures::TryStreamExt;
use parquet::file::reader::{FileReader, SerializedFileReader};

use super::{job, reader, server};
use crate::{Export, Format, Result};

const MIXED: &str = "SELECT toUInt256('1000000000000000000001') AS big, toUInt64(-1) AS n, \
    toDecimal64(-1.5, 2) AS n2, toDate('2026-03-01') AS day, '=1+1' AS `@f`, 'a,\"b\"' AS t, '' AS e, NULL AS z";

async fn export(sql: &str, format: Format) -> Result<Export> {
    let warehouse = reader("strict").await;
    warehouse.export(&job(), &warehouse.guard(&job(), sql).await?, format).await
}

pub(super) async fn bytes(export: Result<Export>) -> Bytes {
    export.unwrap().try_collect::<Vec<_>>().await.unwrap().concat().into()
}

#[tokio::test]
async fn csv_is_exact_and_holds_no_formula() {
    let expected = "\"big\",\"n\",\"n2\",\"day\",\"'@f\",\"t\",\"e\",\"z\"\r\n\
        1000000000000000000001,18446744073709551615,-1.5,2026-03-01,\"'=1+1\",\"a,\"\"b\"\"\",\"\",\r\n";
    assert_eq!(bytes(export(MIXED, Format::Csv).await).await, expected);
    assert_eq!(bytes(export("SELECT 1 AS a WHERE 0", Format::Csv).await).await, "\"a\"\r\n");
}

#[tokio::test]
async fn json_lines_keep_every_digit_and_every_column() {
    let file =
        bytes(export("SELECT 9007199254740993 AS a, a, '' AS e, NULL AS z", Format::Jsonl).await)
            .await;
    assert_eq!(
        file,
        "{\"a\":\"9007199254740993\",\"a_2\":\"9007199254740993\",\"e\":\"\",\"z\":null}\n"
    );
}

#[tokio::test]
async fn parquet_is_exact_and_typed() {
    let file =
        SerializedFileReader::new(bytes(export(MIXED, Format::Parquet).await).await).unwrap();
    let expected = "{big: \"1000000000000000000001\", n: 18446744073709551615, n2: -1.50, \
        day: 2026-03-01, @f: \"=1+1\", t: \"a,\"b\"\", e: \"\", z: null}";
    assert_eq!(file.get_row_iter(None).unwrap().next().unwrap().unwrap().to_string(), expected);
}

#[tokio::test]
async fn another_program_reads_the_parquet() {
    let file = bytes(export(MIXED, Format::Parquet).await).await;
    let hex: String = file.iter().map(|byte| format!("{byte:02x}")).collect();
    let sql = format!("SELECT big, n, n2, day FROM format(Parquet, unhex('{hex}'))");
    assert_eq!(
        server().await.sql(&sql).await,
        "1000000000000000000001\t18446744073709551615\t-1.5\t2026-03-01\n"
    );
}

#[tokio::test]
async fn a_long_export_is_whole_and_comes_in_batches() {
    let file = bytes(export("SELECT number FROM numbers(200000)", Format::Parquet).await).await;
    let file = SerializedFileReader::new(file).unwrap();
    assert!(file.num_row_groups() > 1);
    assert_eq!(
        file.get_row_iter(None).unwrap().last().unwrap().unwrap().to_string(),
        "{number: 199999}"
    );
}

#[tokio::test]
async fn an_export_that_fails_part_way_ends_in_an_error() {
    let stream =
        export("SELECT number, throwIf(number = 400000) FROM numbers(500000)", Format::Csv).await;
    let error = stream.unwrap().try_collect::<Vec<_>>().await.unwrap_err();
    assert!(error.message.contains("throwIf"), "{error}");
}
