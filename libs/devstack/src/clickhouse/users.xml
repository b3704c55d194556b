<clickhouse>
    <profiles>
        <default/>
        <one_session><max_sessions_for_user>1</max_sessions_for_user></one_session>
    </profiles>
    <quotas><default/></quotas>
    <users>
        <!-- Local mode signs in as this user, with no password. That takes its only session, so no
             client can sign in as it. -->
        <default>
            <password/>
            <profile>one_session</profile>
            <grants><query>GRANT SYSTEM LISTEN ON *.*</query></grants>
        </default>
        <admin>
            <password>{password}</password>
            <networks><ip>127.0.0.1</ip></networks>
            <profile>default</profile>
        </admin>
    </users>
</clickhouse>
