<profiles>
    <reading>
        <readonly>2</readonly>
        <max_threads>3</max_threads>
        <insert_deduplication_token>hunter2</insert_deduplication_token>
    </reading>
    <inspecting>
        <readonly>2</readonly>
        <allow_introspection_functions>1</allow_introspection_functions>
    </inspecting>
    <strict><readonly>1</readonly></strict>
</profiles>
<roles>
    <ops>
        <grants>
            <query>GRANT SELECT ON system.*</query>
            <query>GRANT SHOW ON *.*</query>
            <query>GRANT SHOW ACCESS ON *.*</query>
        </grants>
    </ops>
    <roaming><grants><query>GRANT REMOTE ON *.*</query></grants></roaming>
    <shopping><grants><query>GRANT SELECT ON shop.*</query></grants></shopping>
</roles>
<users>
    <reader>
        <password/><profile>reading</profile>
        <grants><query>GRANT ops, shopping</query></grants>
    </reader>
    <roamer>
        <password/><profile>reading</profile>
        <grants><query>GRANT ops, shopping, roaming</query></grants>
    </roamer>
    <narrow_roamer>
        <password/><profile>reading</profile>
        <grants><query>GRANT roaming</query><query>GRANT SELECT ON system.*</query></grants>
    </narrow_roamer>
    <strict>
        <password/><profile>strict</profile>
        <grants><query>GRANT ops, shopping</query></grants>
    </strict>
    <inspector>
        <password/><profile>inspecting</profile>
        <grants><query>GRANT ops</query><query>GRANT INTROSPECTION ON *.*</query></grants>
    </inspector>
    <shopper>
        <password/><profile>reading</profile>
        <grants><query>GRANT shopping</query></grants>
    </shopper>
    <blinkered>
        <password/><profile>reading</profile>
        <grants><query>GRANT SELECT ON system.*</query></grants>
    </blinkered>
    <partial>
        <password/><profile>reading</profile>
        <grants>
            <query>GRANT shopping</query>
            <query>GRANT SELECT ON system.errors</query>
            <query>GRANT SELECT ON system.processes</query>
            <query>GRANT SELECT ON system.replicas</query>
        </grants>
    </partial>
    <writer>
        <password/><profile>default</profile>
        <grants>
            <query>GRANT CREATE DATABASE, CREATE TABLE, INSERT, SELECT ON plumbline.*</query>
            <query>GRANT TABLE ENGINE ON MergeTree</query>
        </grants>
    </writer>
    <control>
        <password/><profile>default</profile>
        <grants>
            <query>GRANT KILL QUERY, OPTIMIZE, ALTER UPDATE, ALTER DELETE ON *.*</query>
            <query>GRANT SELECT ON system.processes</query>
            <query>GRANT SELECT ON system.mutations</query>
        </grants>
    </control>
</users>
