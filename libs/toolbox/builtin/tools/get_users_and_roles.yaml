description: The database's users and roles, how each signs in, and what each is granted.
group: audit
parameters:
  user: {type: string, description: One user or role.}
  limit: {type: integer, default: 100, min: 1, max: 500}
sql: |
  SELECT
    kind,
    name,
    max(auth) AS signs_in_by,
    max(hosts) AS from_hosts,
    arrayStringConcat(arraySort(groupArrayIf(role, role != '')), ', ') AS roles,
    countIf(privilege != '') AS privilege_count,
    arrayStringConcat(arraySlice(arraySort(groupArrayIf(privilege, privilege != '')), 1, 30), ', ')
      || if(privilege_count > 30, ', …', '') AS privileges
  FROM (
    SELECT 'user' AS kind, name, replaceRegexpAll(toString(auth_type), '[^\\w,]', '') AS auth,
      arrayStringConcat(arrayConcat(host_ip, host_names, host_names_regexp, host_names_like), ', ') AS hosts,
      '' AS role, '' AS privilege
    FROM system.users
    UNION ALL
    SELECT 'role', name, '', '', '', '' FROM system.roles
    UNION ALL
    SELECT if(user_name IS NULL, 'role', 'user'), coalesce(user_name, role_name, ''), '', '', granted_role_name, ''
    FROM system.role_grants
    UNION ALL
    SELECT if(user_name IS NULL, 'role', 'user'), coalesce(user_name, role_name, ''), '', '', '',
      concat(if(is_partial_revoke, 'EXCEPT ', ''), toString(access_type), ifNull('(' || column || ')', ''),
        ' ON ', ifNull(database, '*'), '.', ifNull(table, '*'), if(grant_option, ' WITH GRANT OPTION', ''))
    FROM system.grants
  )
  WHERE true
    AND name = {user:String} -- if given
  GROUP BY kind, name
  ORDER BY kind DESC, name
  LIMIT {limit:UInt32}
phrases:
  - users roles|grants|privileges|permissions [and|their|roles|grants|database|exist]
  - users|accounts database|clickhouse|server [exist]
  - roles|grants|privileges|permissions [database|exist]
  - grants|privileges|permissions|roles|rights|access <user>
  - who|users admin|permission|privileges|rights|grants [access|full]
  - users list|exist|defined|configured all|which|what
  - users password without|no
