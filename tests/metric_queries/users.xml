<roles>
    <world><grants><query>GRANT SELECT ON shop.*</query></grants></world>
    <germany><grants><query>GRANT SELECT ON shop.*</query></grants></germany>
</roles>
<users>
    <reader>
        <password>reader-secret</password>
        <profile>default</profile>
        <grants><query>GRANT world, germany</query></grants>
        <databases><shop><customers><filter>country = 'DE' OR NOT has(currentRoles(), 'germany')</filter></customers></shop></databases>
    </reader>
</users>
