<clickhouse>
    <backups><allowed_path>{folder}/backups</allowed_path></backups>
    <!-- A cluster of this server alone. With its own port named, it answers without connecting. -->
    <tcp_port>{port}</tcp_port>
    <remote_servers>
        <main><shard><replica><host>127.0.0.1</host><port>{port}</port></replica></shard></main>
    </remote_servers>
</clickhouse>
