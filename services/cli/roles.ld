/* Keeps together the code that only some roles run. Linux maps 64 KB around each page of a program that is touched,
   so scattered code would count towards the memory of every service, whether or not it runs it. */
SECTIONS {
  .text.roles : {
    *(.text.*parquet* .text.*thrift* .text.*snap*)
    *(.text.*sqlparser*)
    *(.text.*2h2* .text.*h2..* .text.*tonic*)
    *(.text.*plumbline_gateway* .text.*axum* .text.*rmcp* .text.*jsonwebtoken*)
    *(.text.*plumbline_surgeon*)
    *(.text.*plumbline_onboarding* .text.*plumbline_eval* .text.*plumbline_bench* .text.*plumbline_devstack* .text.*comfy_table*)
    *(.text.*plumbline_slack* .text.*tungstenite*)
    *(.text.*plumbline_drift_detector*)
    *(.text.*plumbline_feedback_ingestor*)
    *(.text.*plumbline_ops*)
    *(.text.*plumbline_query_log* .text.*plumbline_sql_expression*)
    *(.text.*postgres*)
    *(.text.*plumbline_sources* .text.*html5ever*)
    *(.text.*plumbline_sql_executor* .text.*plumbline_warehouse* .text.*clickhouse*)
    *(.text.*plumbline_critic* .text.*plumbline_evidence*)
    *(.text.*plumbline_specialist*)
    *(.text.*rustls* .text.*webpki*)
  }
} INSERT AFTER .text;
