<users>
    <reader>
        <password>reader-secret</password>
        <profile>default</profile>
        <grants>
            <query>GRANT SELECT ON shop.*</query>
            <query>GRANT SELECT ON system.*</query>
            <query>GRANT SELECT, dictGet ON mart.*</query>
        </grants>
    </reader>
    <writer>
        <password>writer-secret</password>
        <profile>default</profile>
        <grants>
            <query>GRANT CREATE DATABASE, CREATE TABLE, INSERT, SELECT ON plumbline.*</query>
            <query>GRANT CREATE DATABASE, CREATE TABLE, INSERT, SELECT ON counted.*</query>
            <query>GRANT TABLE ENGINE ON MergeTree, TABLE ENGINE ON ReplacingMergeTree</query>
        </grants>
    </writer>
    <control>
        <password>control-secret</password>
        <profile>default</profile>
        <grants><query>GRANT OPTIMIZE ON shop.*</query></grants>
    </control>
</users>
