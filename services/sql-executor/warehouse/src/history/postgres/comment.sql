SELECT obj_description(to_regclass('plumbline.conversations'), 'pg_class')
