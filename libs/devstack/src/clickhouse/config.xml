<clickhouse>
    <timezone>UTC</timezone>
    <users_config>users.xml</users_config>
    <!-- text_log is filled only while the server logs. Local mode warns several times a second. -->
    <logger><console>1</console></logger>
    <log-level>error</log-level>
    <backups><allowed_path>backups</allowed_path></backups>
    <query_log>
        <database>system</database>
        <table>query_log</table>
        <flush_interval_milliseconds>2000</flush_interval_milliseconds>
        <ttl>event_date + INTERVAL 30 DAY DELETE</ttl>
    </query_log>
    <query_views_log>
        <database>system</database>
        <table>query_views_log</table>
        <flush_interval_milliseconds>2000</flush_interval_milliseconds>
        <ttl>event_date + INTERVAL 30 DAY DELETE</ttl>
    </query_views_log>
    <asynchronous_insert_log>
        <database>system</database>
        <table>asynchronous_insert_log</table>
        <flush_interval_milliseconds>2000</flush_interval_milliseconds>
        <ttl>event_date + INTERVAL 30 DAY DELETE</ttl>
    </asynchronous_insert_log>
    <part_log>
        <database>system</database>
        <table>part_log</table>
        <flush_interval_milliseconds>2000</flush_interval_milliseconds>
        <ttl>event_date + INTERVAL 30 DAY DELETE</ttl>
    </part_log>
    <session_log>
        <database>system</database>
        <table>session_log</table>
        <flush_interval_milliseconds>2000</flush_interval_milliseconds>
        <ttl>event_date + INTERVAL 30 DAY DELETE</ttl>
    </session_log>
    <error_log>
        <database>system</database>
        <table>error_log</table>
        <collect_interval_milliseconds>1000</collect_interval_milliseconds>
        <flush_interval_milliseconds>2000</flush_interval_milliseconds>
        <ttl>event_date + INTERVAL 30 DAY DELETE</ttl>
    </error_log>
    <crash_log>
        <database>system</database>
        <table>crash_log</table>
        <flush_interval_milliseconds>1000</flush_interval_milliseconds>
        <ttl>event_date + INTERVAL 30 DAY DELETE</ttl>
    </crash_log>
    <metric_log>
        <database>system</database>
        <table>metric_log</table>
        <collect_interval_milliseconds>5000</collect_interval_milliseconds>
        <flush_interval_milliseconds>60000</flush_interval_milliseconds>
        <ttl>event_date + INTERVAL 7 DAY DELETE</ttl>
    </metric_log>
    <text_log>
        <database>system</database>
        <table>text_log</table>
        <flush_interval_milliseconds>2000</flush_interval_milliseconds>
        <ttl>event_date + INTERVAL 7 DAY DELETE</ttl>
    </text_log>
</clickhouse>
