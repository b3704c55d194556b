<profiles>
    <strict><readonly>1</readonly></strict>
    <settable><readonly>2</readonly></settable>
    <bounded>
        <readonly>2</readonly>
        <max_execution_time>5</max_execution_time>
        <max_result_rows>3</max_result_rows>
        <result_overflow_mode>break</result_overflow_mode>
        <constraints>
            <max_execution_time><max>5</max></max_execution_time>
            <max_rows_to_read><readonly/></max_rows_to_read>
        </constraints>
    </bounded>
</profiles>
<roles>
    <clerk><grants><query>GRANT SELECT ON shop.*</query></grants></clerk>
    <manager><grants><query>GRANT SELECT ON shop.*</query></grants></manager>
    <outsider><grants><query>GRANT SELECT ON shop.items</query></grants></outsider>
</roles>
<users>
    <full><password>sesame</password><profile>default</profile></full>
    <granted>
        <password>sesame</password><profile>default</profile>
        <grants><query>GRANT SELECT ON shop.*</query></grants>
    </granted>
    <strict>
        <password>sesame</password><profile>strict</profile>
        <grants>
            <query>GRANT SELECT ON shop.*</query>
            <query>GRANT SELECT ON system.processes</query>
        </grants>
    </strict>
    <bare>
        <password>sesame</password><profile>strict</profile>
        <grants><query>GRANT SELECT ON shop.*</query></grants>
    </bare>
    <settable>
        <password>sesame</password><profile>settable</profile>
        <grants><query>GRANT SELECT ON shop.*</query></grants>
    </settable>
    <bounded>
        <password>sesame</password><profile>bounded</profile>
        <grants><query>GRANT SELECT ON shop.*</query></grants>
    </bounded>
    <by_role>
        <password>sesame</password><profile>strict</profile>
        <grants><query>GRANT clerk, manager, outsider</query></grants>
        <databases><shop><orders><filter>id &lt; 2 OR has(currentRoles(), 'manager')</filter></orders></shop></databases>
    </by_role>
</users>
